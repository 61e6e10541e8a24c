//! The files in which a change may have left a type short of its interface. They are found by
//! name, from the members that the change added, removed or reshaped.

use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind, Role};
use sextant_index::File;
use sextant_resolve::Definition;

use super::reach::type_name;
use crate::checks::{self, InterfaceChecks};
use crate::names::spelling;
use crate::view::{ChangeFacts, FileFacts, TreeFacts};

/// Each type costs a search for those that name it.
const MAX_TYPES: usize = 200;

/// All that decides whether a type or a member meets an interface.
#[derive(PartialEq, Eq, Hash)]
struct Shape<'s> {
    owner: &'s str,
    name: &'s str,
    kind: Kind,
    flags: u64,
    has_body: bool,
    parameters: Vec<(&'s str, u64, &'s str)>,
    results: Option<usize>,
    bases: Vec<&'s str>,
}

pub(crate) fn disturbed_files<'s>(change: ChangeFacts<'_, 's>) -> FxHashSet<&'s File> {
    let now = change.now();
    let edited = change.edits().filter_map(|edit| Some((edit.before()?, Some(edit.now()))));
    let mut types = Vec::new();
    for (old, new) in edited.chain(change.deleted().map(|old| (old, None))) {
        if let Some(language) = checks::of(old.file).interfaces()
            && new.is_none_or(|new| !new.facts.has_syntax_errors)
        {
            types.extend(reshaped_types(now, language, old, new));
        }
    }
    let (mut seen, mut files) = (FxHashSet::default(), FxHashSet::default());
    while let Some(of) = types.pop().filter(|_| seen.len() < MAX_TYPES) {
        let Some(language) = checks::of(of.file).interfaces() else { continue };
        if !seen.insert(of.name()) {
            continue;
        }
        let users = |name| {
            now.files_using(name).into_iter().filter(|it| it.language() == of.file.language())
        };
        for file in users(of.name()).chain(now.file(of.file.path())) {
            files.insert(file);
            for (holder, role) in declarations_naming(now.source(file), of.name()) {
                if role == Role::Inherit && holder.kind().is_type() {
                    types.push(holder);
                } else if language.is_met_by_use() && language.is_interface(of) {
                    files.extend(users(holder.name()));
                }
            }
        }
    }
    files
}

/// The types whose members or bases differ, and the interfaces that a lost member may have served.
fn reshaped_types<'s>(
    now: TreeFacts<'_, 's>,
    language: &dyn InterfaceChecks,
    old: FileFacts<'s>,
    new: Option<FileFacts<'s>>,
) -> Vec<Definition<'s>> {
    let missing_from = |one: Option<FileFacts<'s>>, other: Option<FileFacts<'s>>| {
        let kept: FxHashSet<_> = other.into_iter().flat_map(parts).map(shape).collect();
        one.into_iter().flat_map(parts).filter(move |&it| !kept.contains(&shape(it)))
    };
    let interface_of = |it: Definition<'s>| it.owner().filter(|&it| language.is_interface(it));
    let mut types = Vec::new();
    for lost in missing_from(Some(old), new) {
        let served = now.named(lost.name()).into_iter().filter(|_| lost.owner().is_some());
        let served = served.filter(|it| it.file.language() == lost.file.language());
        let before = types.len();
        types.extend(served.filter_map(interface_of).chain(interface_of(lost)));
        match lost.owner() {
            Some(owner) if types.len() > before => types.push(owner),
            None if new.is_some() => types.push(lost),
            _ => {}
        }
    }
    types.extend(missing_from(new, Some(old)).filter_map(interface_of));
    types.retain(|it| !it.name().is_empty());
    types
}

/// A file's types and their members.
fn parts(file: FileFacts<'_>) -> impl Iterator<Item = Definition<'_>> {
    let all = file.facts.symbols().map(move |(id, _)| file.definition(id));
    all.filter(|it| !it.has(Flags::LOCAL) && (it.kind().is_type() || it.owner().is_some()))
}

fn shape(of: Definition<'_>) -> Shape<'_> {
    let (facts, symbol) = (of.facts, of.symbol());
    let parameters = of.children_of_kind(Kind::Parameter);
    Shape {
        owner: of.owner().map_or("", Definition::name),
        name: of.name(),
        kind: symbol.kind,
        flags: symbol.flags.bits(),
        has_body: symbol.header_end < symbol.span.end,
        parameters: parameters
            .map(|it| (it.name(), it.symbol().flags.bits(), type_name(it)))
            .collect(),
        results: facts.result_count(symbol),
        bases: facts[symbol.bases].iter().map(|&base| spelling(facts, base)).collect(),
    }
}

/// The declarations that have `name` in their header, each with the role that it has there.
fn declarations_naming<'s>(file: FileFacts<'s>, name: &str) -> Vec<(Definition<'s>, Role)> {
    let (facts, name) = (file.facts, file.facts.names.find(name));
    let uses = facts.references.iter().filter(|it| Some(it.name) == name);
    uses.filter_map(|used| {
        let holder = facts.enclosing(used.at)?;
        let is_in_header = used.role == Role::Inherit || used.at < facts[holder].header_end;
        is_in_header.then(|| (file.definition(holder), used.role))
    })
    .collect()
}
