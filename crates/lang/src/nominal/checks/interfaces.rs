//! Abstract members that a class leaves out, and overrides of nothing.

use sextant_facts::{Flags, Kind, Span};
use sextant_resolve::Definition;
use sextant_resolve::language::Value;
use sextant_verify::checks::{InterfaceChecks, Obligation, Supply, Wanted};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::calls::varies_by_build;
use crate::nominal::Names;

impl InterfaceChecks for Names {
    /// Any class may have members that others override.
    fn is_interface(&self, of: Definition<'_>) -> bool {
        matches!(of.kind(), Kind::Interface | Kind::Class)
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
        let heirs = file
            .facts
            .symbols()
            .filter(|(_, it)| it.kind.is_type() && it.bases.len > 0 && is_wanted(it.span));
        let heirs = heirs.filter(|_| (self.is_compiled)(tree, file.file));
        let mut found = Vec::new();
        for implementer in heirs.map(|(id, _)| file.definition(id)) {
            let at = implementer.symbol().at;
            let span = Span::new(at, at + implementer.name().len().max(1) as u32);
            // Another language's compiler writes members by rules of its own.
            if ancestors(tree, implementer).all(|it| it.file.language() == file.file.language()) {
                found.extend(ancestors(tree, implementer).map(|interface| Obligation {
                    implementer,
                    interface,
                    span,
                }));
            }
        }
        found
    }

    fn demands<'s>(&self, tree: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        let heir = of.implementer;
        let parts = || std::iter::once(heir).chain(tree.extensions_of(heir));
        let has_heirs_inside = heir.kind() == Kind::Enum
            && (heir.id.index() + 1..heir.symbol().descendants_end as usize)
                .any(|it| heir.facts.symbols[it].kind == Kind::Class);
        if heir.kind() == Kind::Interface
            || has_heirs_inside
            || parts().any(|it| it.has(Flags::ABSTRACT))
        {
            return Vec::new();
        }
        let is_demanded = |it: &Definition<'s>| {
            it.has(Flags::ABSTRACT)
                && !it.kind().is_type()
                && !it.has(Flags::CONDITIONAL | Flags::UNSCOPED | Flags::IMPLICIT)
        };
        let holders = std::iter::once(of.interface).chain(tree.extensions_of(of.interface));
        holders
            .filter(|it| it.source().is_whole())
            .flat_map(Definition::children)
            .filter(is_demanded)
            .collect()
    }

    fn supply<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        of: Obligation<'s>,
        demanded: Definition<'s>,
    ) -> Supply<'s> {
        match tree.implementations(of.implementer, demanded) {
            // Where several ancestors demand one member, the nearest speaks for all.
            Some(found)
                if found.iter().all(|it| it.has(Flags::ABSTRACT))
                    && found.first() == Some(&demanded)
                    && !varies_by_build(tree, demanded) =>
            {
                Supply::Lacking
            }
            _ => Supply::Excused,
        }
    }

    fn misfit<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        _: Definition<'s>,
        _: Definition<'s>,
    ) -> Option<String> {
        None
    }

    fn strays<'s>(&self, tree: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        let heir = of.implementer;
        // Each is told of once: against the base that has its name, or else the first.
        let is_against_it = |member: &Definition<'s>| {
            let has_namesake = |it: &Definition<'s>| it.members(member.name()).next().is_some();
            ancestors(tree, heir).find(has_namesake).or_else(|| ancestors(tree, heir).next())
                == Some(of.interface)
        };
        // A record's accessor may say that it overrides its component.
        let is_accessor = |it: &Definition<'s>| {
            heir.has(Flags::RECORD)
                && heir.members(it.name()).any(|other| other != *it && other.has(Flags::PROPERTY))
        };
        let claims = heir
            .children()
            .filter(|it| it.has(Flags::OVERRIDE) && !it.has(Flags::CONDITIONAL | Flags::IMPLICIT));
        claims
            .filter(|it| !is_accessor(it) && is_against_it(it) && tree.overrides_nothing(*it))
            .filter(|it| !varies_by_build(tree, *it))
            .collect()
    }
}

fn ancestors<'s>(
    tree: TreeFacts<'_, 's>,
    of: Definition<'s>,
) -> impl Iterator<Item = Definition<'s>> + use<'s> {
    tree.ancestors_of(of)
        .into_iter()
        .filter_map(|it| if let Value::Object(it, _) = it { Some(it) } else { None })
}
