//! What implements an interface, extends a class or overrides a method, at any remove.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Kind, ReferenceId, Role, SymbolId};

use super::definition::SourceFile;
use super::semantics::Conformance;
use super::walk::Walk;
use super::{Definition, Resolver};

/// By how many of an interface's members the object literals that implement it are looked for.
const MAX_KEYS: usize = 8;

/// A type or member that stands in for another.
#[derive(Clone, Copy, Debug)]
pub struct Heir<'s> {
    /// The type or member. An object literal and an anonymous class have no name.
    pub definition: Definition<'s>,
    /// How it comes to.
    pub descent: Descent<'s>,
    /// What it stands in for; none if that is a library's.
    pub base: Option<Definition<'s>>,
}

/// How an [`Heir`] is related to its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent<'s> {
    /// It is declared to be one.
    Declared,
    /// It is declared to be an heir of this other heir.
    Through(Definition<'s>),
    /// Nothing says so, but it has the members that the interface asks for.
    ByShape,
}

impl<'s> Heir<'s> {
    fn new(definition: Definition<'s>, descent: Descent<'s>) -> Self {
        Self { definition, descent, base: None }
    }

    /// How it is related, in a few words, unless it names its base outright.
    pub fn note(self) -> Option<String> {
        match self.descent {
            Descent::Declared => None,
            Descent::Through(parent) => Some(format!("through {}", parent.name())),
            Descent::ByShape => Some("has its methods".to_owned()),
        }
    }
}

impl<'s> Resolver<'s> {
    /// The heirs of a type, or the members that replace a member, the nearest first. The search
    /// stops once it has followed `limit` types.
    pub fn heirs(&self, base: Definition<'s>, limit: usize) -> Vec<Heir<'s>> {
        let found = match base.owner() {
            _ if base.kind().has_members() => self.heirs_of_type(base, limit),
            Some(owner) => self.replacements(base, owner, limit),
            None => Vec::new(),
        };
        let others = found.into_iter().filter(|it| it.definition != base);
        others.unique_by(|it| it.definition).map(|it| Heir { base: Some(base), ..it }).collect()
    }

    /// The heirs of several namesakes, each once.
    pub fn heirs_of_any(&self, bases: &[Definition<'s>], limit: usize) -> Vec<Heir<'s>> {
        let all: Vec<_> = bases.par_iter().flat_map_iter(|&base| self.heirs(base, limit)).collect();
        all.into_iter().unique_by(|it| it.definition).collect()
    }

    /// The heirs of a library's type, which is known only by the last name of `target`.
    pub fn heirs_of_foreign(&self, target: &str, limit: usize) -> Vec<Heir<'s>> {
        let name = target.trim().rsplit(['.', ':', '\\']).next().unwrap_or_default();
        let in_file = |file| {
            let (source, mut walk) = (self.source(file), Walk::new(self));
            let facts = source.facts;
            let bases = facts.references().filter(|(_, it)| it.role == Role::Inherit);
            let heirs = bases.filter(|(_, it)| facts[it.name] == *name).filter_map(|(id, _)| {
                let is_foreign = walk.reference(source, id).definitions().is_empty();
                walk.heir_by(source, id).filter(|_| is_foreign)
            });
            heirs.filter(|it| it.kind().has_members()).collect_vec()
        };
        let direct: Vec<_> =
            self.snapshot.files_using(name).into_par_iter().flat_map_iter(in_file).collect();
        let direct = direct.into_iter().unique().collect_vec();
        let further = self.descendants(direct.clone(), limit, |_| true);
        direct.into_iter().map(|it| Heir::new(it, Descent::Declared)).chain(further).collect()
    }

    /// The heirs of the `roots` that are `wanted`, and theirs in turn, each with its parent.
    pub(crate) fn descendants(
        &self,
        roots: Vec<Definition<'s>>,
        mut limit: usize,
        is_wanted: impl Fn(Definition<'s>) -> bool + Sync,
    ) -> Vec<Heir<'s>> {
        let mut seen: FxHashSet<_> = roots.iter().copied().collect();
        let (mut parents, mut found) = (roots, Vec::new());
        while !parents.is_empty() {
            parents.retain(|it| {
                it.kind() == Kind::Trait || it.semantics().conformance != Conformance::PerBlock
            });
            parents.truncate(limit);
            limit -= parents.len();
            let children = parents.par_iter().flat_map_iter(|&parent| {
                let heirs = self.subtypes(parent).into_iter();
                let heirs = heirs.filter(|&it| it.kind().has_members() && is_wanted(it));
                heirs.map(move |it| Heir::new(it, Descent::Through(parent)))
            });
            let mut children: Vec<_> = children.collect();
            children.retain(|it| seen.insert(it.definition));
            parents = children.iter().map(|it| it.definition).collect();
            found.extend(children);
        }
        found
    }

    fn heirs_of_type(&self, base: Definition<'s>, limit: usize) -> Vec<Heir<'s>> {
        let mut found = self.descendants(vec![base], limit, |_| true);
        for heir in found.iter_mut().filter(|it| it.descent == Descent::Through(base)) {
            heir.descent = Descent::Declared;
        }
        found.extend(self.literals(base).map(|it| Heir::new(it, Descent::Declared)));
        found.extend(self.conformers(base).into_iter().map(|it| Heir::new(it, Descent::ByShape)));
        found
    }

    /// The object literals with methods that stand where an interface is wanted.
    fn literals(&self, base: Definition<'s>) -> impl Iterator<Item = Definition<'s>> {
        let keys =
            base.children().filter(move |it| base.kind() == Kind::Interface && it.is_invocable());
        let members = keys.take(MAX_KEYS).flat_map(|it| self.overrides(it));
        members.filter_map(Definition::owner).filter(|it| it.is_literal_type())
    }

    fn replacements(
        &self,
        member: Definition<'s>,
        owner: Definition<'s>,
        limit: usize,
    ) -> Vec<Heir<'s>> {
        let mut walk = Walk::new(self);
        let is_declared = member.semantics().conformance != Conformance::Structural;
        let declared = if is_declared { self.overrides(member) } else { Vec::new() };
        let mut found =
            declared.into_iter().map(|it| Heir::new(it, Descent::Declared)).collect_vec();
        if owner.kind() != Kind::Interface && walk.required_members(owner).is_empty() {
            return found;
        }
        // A type may meet an interface with a member that it has from a base which does not.
        for Heir { definition: heir, descent, .. } in self.heirs_of_type(owner, limit) {
            for own in walk.held_members(heir, member.name()) {
                let home = walk.type_with(own).filter(|it| it.kind() != Kind::Interface);
                if home.is_some_and(|it| !is_declared || !walk.derives(it, owner))
                    && self.can_serve_as(own, member)
                {
                    let is_inherited = descent != Descent::ByShape && home != Some(heir);
                    found.push(Heir::new(
                        own,
                        if is_inherited { Descent::Through(heir) } else { descent },
                    ));
                }
            }
        }
        found
    }
}

impl<'s> Walk<'_, 's> {
    /// The type that has a use in [`Role::Inherit`] among its bases.
    pub(crate) fn heir_by(
        &mut self,
        source: SourceFile<'s>,
        base: ReferenceId,
    ) -> Option<Definition<'s>> {
        let (facts, at) = (source.facts, source.facts[base].at);
        let names_it = |id: SymbolId| {
            facts[facts[id].bases]
                .iter()
                .any(|&it| facts.without_arguments(it) == Expr::Reference(base))
        };
        // An anonymous class starts after the name of its base, and a base may be part of a call.
        let heir = (facts.innermost(at, names_it))
            .or_else(|| facts.symbols().map(|(id, _)| id).find(|&id| names_it(id)))
            .or_else(|| facts.innermost(at, |id| facts[id].bases.len > 0));
        let heir = source.definition(heir?);
        self.extended(heir).or(Some(heir))
    }
}
