//! What a class owes to the types that it implements, and to an abstract superclass.

use itertools::Itertools;
use sextant_facts::{Dialect, Expr, Flags, Kind, Span};
use sextant_resolve::Definition;
use sextant_syntax::counted;
use sextant_verify::checks::{CallChecks, InterfaceChecks, Obligation, Supply, Wanted};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::names::is_merged;
use super::properties::{is_on_every_object, is_typed};
use crate::typescript::TypeScript;

/// More superclasses than this are a cycle.
const MAX_SUPERCLASSES: usize = 32;

impl InterfaceChecks for TypeScript {
    fn is_interface(&self, of: Definition<'_>) -> bool {
        matches!(of.kind(), Kind::Interface | Kind::Type) || of.has(Flags::ABSTRACT)
    }

    fn is_met_by_use(&self) -> bool {
        false
    }

    fn obligations<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        is_wanted: Wanted<'_>,
    ) -> Vec<Obligation<'s>> {
        let classes =
            file.facts.symbols().filter(|(_, it)| it.kind == Kind::Class && it.bases.len > 0);
        let mut all = Vec::new();
        for (id, class) in classes.filter(|(_, it)| is_typed(file.file) && is_wanted(it.span)) {
            let implementer = file.definition(id);
            let span = Span::new(class.at, class.at + implementer.name().len() as u32);
            for (index, &base) in file.facts[class.bases].iter().enumerate() {
                let is_superclass = index == 0 && implementer.has(Flags::EXTENDS);
                let is_owed = |it: &Definition<'_>| {
                    !is_superclass || (it.has(Flags::ABSTRACT) && !implementer.has(Flags::ABSTRACT))
                };
                let interface = named(tree, implementer, base).filter(is_owed);
                all.extend(interface.map(|interface| Obligation { implementer, interface, span }));
            }
        }
        all.retain(|_| tree.is_type_checked(file.file));
        all
    }

    fn demands<'s>(&self, tree: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        let (lineage, _) = superclasses(tree, of.implementer);
        if lineage.contains(&of.interface) {
            let members = lineage.iter().flat_map(|it| it.children());
            let members = members.filter(|it| it.has(Flags::ABSTRACT) && !it.has(Flags::OPTIONAL));
            return members.unique_by(|it| it.name()).collect();
        }
        let Ok(fields) = tree.fields_of(of.interface).into_iter().exactly_one() else {
            return Vec::new();
        };
        fields.known.iter().filter(|it| it.is_required).filter_map(|it| it.definition).collect()
    }

    fn supply<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        of: Obligation<'s>,
        demanded: Definition<'s>,
    ) -> Supply<'s> {
        let ((lineage, is_whole), name) = (superclasses(tree, of.implementer), demanded.name());
        let mut members =
            lineage.iter().flat_map(|it| it.members(name)).filter(|it| !it.has(Flags::STATIC));
        let may_be_unseen = || {
            name.is_empty()
                || is_on_every_object(tree, name)
                || lineage.iter().any(|&it| !it.shows_all_members() || is_merged(tree, it))
        };
        match members.next() {
            Some(member) if !member.has(Flags::ABSTRACT) || of.implementer.has(Flags::ABSTRACT) => {
                Supply::Member(member)
            }
            Some(_) if lineage.contains(&of.interface) && !may_be_unseen() => Supply::Lacking,
            None if is_whole && !may_be_unseen() => Supply::Lacking,
            _ => Supply::Excused,
        }
    }

    fn misfit<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        member: Definition<'s>,
        demanded: Definition<'s>,
    ) -> Option<String> {
        let is_plain = |it: Definition<'s>| {
            it.kind() == Kind::Method
                && !it.name().is_empty()
                && !it.has(Flags::PROPERTY | Flags::DECORATED)
                && it.bindings().count() == 1
                && it.children_of_kind(Kind::Parameter).all(|it| !it.has(Flags::VARIADIC))
        };
        let is_required = |it: &Definition<'s>| {
            !it.has(Flags::OPTIONAL) && !self.is_optional_by_type(tree, member, it.symbol())
        };
        let needed = member.children_of_kind(Kind::Parameter).filter(is_required).count();
        let passed = demanded.children_of_kind(Kind::Parameter).count();
        (needed > passed && is_plain(member) && is_plain(demanded))
            .then(|| format!("requires {}, but is passed {passed}", counted(needed, "argument")))
    }

    fn strays<'s>(&self, _: TreeFacts<'_, 's>, _: Obligation<'s>) -> Vec<Definition<'s>> {
        Vec::new()
    }
}

/// The type that one of a class's bases names.
fn named<'s>(tree: TreeFacts<'_, 's>, class: Definition<'s>, base: Expr) -> Option<Definition<'s>> {
    let found = match class.facts.without_arguments(base) {
        Expr::Reference(name) => tree.definition(class.file, name)?,
        Expr::Symbol(id) => Definition { id, ..class },
        _ => return None,
    };
    (found.kind().is_type() && found.file.dialect() != Dialect::JavaScript).then_some(found)
}

/// A class and those that it extends, and whether that is all of them.
fn superclasses<'s>(tree: TreeFacts<'_, 's>, class: Definition<'s>) -> (Vec<Definition<'s>>, bool) {
    let above = |it: &Definition<'s>| {
        let base = *it.facts[it.symbol().bases].first().filter(|_| it.has(Flags::EXTENDS))?;
        named(tree, *it, base).filter(|it| it.kind() == Kind::Class)
    };
    let lineage = std::iter::successors(Some(class), above).take(MAX_SUPERCLASSES).collect_vec();
    let is_whole = lineage.last().is_some_and(|it| !it.has(Flags::EXTENDS));
    (lineage, is_whole)
}
