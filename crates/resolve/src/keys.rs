//! The keywords of calls and the keys of literals, where the facts hold no reference for them.

use itertools::Itertools;
use sextant_facts::{CallId, Facts, Flags, Kind, NameId};
use sextant_index::File;

use super::definition::SourceFile;
use super::meaning::Space;
use super::walk::Walk;
use super::{Definition, Resolver};

/// A name that says which parameter or field a value is for.
#[derive(Debug)]
pub struct Keyed<'s> {
    /// Where it is written.
    pub at: u32,
    /// What it names; none if that cannot be told.
    pub meant: Option<Vec<Definition<'s>>>,
}

/// The offset and the name of each keyword and key in a file.
pub(crate) fn written(facts: &Facts) -> impl Iterator<Item = (u32, NameId)> {
    let keys = facts.literals.iter().flat_map(|it| &it.keys).map(|it| (it.at, it.name));
    facts.keywords.iter().map(|it| (it.at, it.name)).chain(keys)
}

impl<'s> Resolver<'s> {
    /// The keywords and keys of a file that spell `name`.
    pub fn keys(&self, file: &'s File, name: &str) -> Vec<Keyed<'s>> {
        let (source, mut walk) = (self.source(file), Walk::new(self));
        let facts = source.facts;
        let Some(id) = facts.names.find(name) else { return Vec::new() };
        let (name, mut found) = (&facts[id], Vec::new());
        for keyword in facts.keywords.iter().filter(|it| it.name == id) {
            found.push(Keyed { at: keyword.at, meant: walk.taking(source, keyword.call, name) });
        }
        let used = facts.references.iter().filter(|it| it.name == id).map(|it| it.at);
        let used = used.sorted().collect_vec();
        for literal in &facts.literals {
            let keys = literal.keys.iter().filter(|it| it.name == id);
            for key in keys.filter(|it| used.binary_search(&it.at).is_err()) {
                let wanted = walk.evaluate(source, literal.wanted);
                let field = walk.member(source, &wanted, name, Space::Value);
                let meant = Some(field.definitions().to_vec()).filter(|it| !it.is_empty());
                found.push(Keyed { at: key.at, meant });
            }
        }
        // The call of a class is both, and its constructor has the first say.
        found.sort_by_key(|it| (it.at, it.meant.is_none()));
        found.dedup_by_key(|it| it.at);
        found
    }
}

impl<'s> Walk<'_, 's> {
    /// The parameters or fields that take the argument which a call passes as `name`.
    fn taking(
        &mut self,
        source: SourceFile<'s>,
        call: CallId,
        name: &'s str,
    ) -> Option<Vec<Definition<'s>>> {
        let called = source.facts.called(&source.facts[call])?;
        let meaning = self.reference(source, called);
        let mut takers = Vec::new();
        for &callee in meaning.definitions() {
            let constructor = callee.semantics().constructor.filter(|_| callee.kind().is_type());
            let constructors = constructor.map(|it| self.held_members(callee, it));
            match constructors.as_deref() {
                Some([]) => takers.extend(self.held_members(callee, name)),
                functions => takers.extend(
                    (functions.unwrap_or(&[callee]).iter().filter(|it| it.kind().is_callable()))
                        .flat_map(|it| it.bindings())
                        .flat_map(|it| it.members(name))
                        .filter(|it| it.kind() == Kind::Parameter)
                        .filter(|it| !it.has(Flags::VARIADIC | Flags::POSITIONAL_ONLY)),
                ),
            }
        }
        // What a library or `**rest` takes may be handed on to anything.
        Some(takers).filter(|it| !it.is_empty())
    }
}
