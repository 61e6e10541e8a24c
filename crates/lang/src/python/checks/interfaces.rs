//! Abstract methods. A class may leave them out, until something makes an instance of it.

use sextant_facts::{Flags, Kind, Role, Span};
use sextant_resolve::Definition;
use sextant_resolve::language::Value;
use sextant_verify::checks::{InterfaceChecks, Obligation, Supply, Wanted};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::names::is_fallback;
use crate::python::Python;

impl InterfaceChecks for Python {
    fn is_interface(&self, of: Definition<'_>) -> bool {
        of.children().any(|it| it.has(Flags::ABSTRACT))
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
        let mut all = Vec::new();
        for (id, used) in file.facts.references().filter(|(_, it)| it.role == Role::Call) {
            let name = &file.facts[used.name];
            let span = Span::new(used.at, used.at + name.len() as u32);
            if name.trim_start_matches('_').starts_with(char::is_uppercase)
                && is_wanted(span)
                && let Some(implementer) = tree.definition(file.file, id)
                && implementer.kind() == Kind::Class
                && implementer.bindings().count() == 1
                && let Some(lineage) = lineage(tree, implementer)
                && lineage.iter().any(|&it| self.is_interface(it))
                && !is_fallback(file.facts, name)
                // Tests empty this to make an instance of a base.
                && !tree.files_spelling("__abstractmethods__").contains(&file.file)
            {
                let interfaces = lineage.into_iter().filter(|&it| self.is_interface(it));
                all.extend(interfaces.map(|interface| Obligation { implementer, interface, span }));
            }
        }
        all
    }

    fn demands<'s>(&self, _: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        of.interface.children().filter(|it| it.has(Flags::ABSTRACT)).collect()
    }

    fn supply<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        of: Obligation<'s>,
        demanded: Definition<'s>,
    ) -> Supply<'s> {
        let lineage = lineage(tree, of.implementer).unwrap_or_default();
        let members = lineage.iter().flat_map(|it| it.members(demanded.name()));
        let mut members = members.filter(|it| !it.has(Flags::ASSIGNED_MEMBER));
        // An attribute that is only set on the instance comes too late.
        let is_abstract = members.next() == Some(demanded)
            && demanded.bindings().filter(|it| !it.has(Flags::ASSIGNED_MEMBER)).count() == 1
            && !demanded.has(Flags::DECORATED | Flags::CONDITIONAL)
            && enforces_below(tree, of.interface);
        if is_abstract { Supply::Lacking } else { Supply::Excused }
    }

    fn misfit<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        _: Definition<'s>,
        _: Definition<'s>,
    ) -> Option<String> {
        None
    }

    fn strays<'s>(&self, _: TreeFacts<'_, 's>, _: Obligation<'s>) -> Vec<Definition<'s>> {
        Vec::new()
    }
}

/// A class and its ancestors, in the order they are searched; none unless all show all their members.
fn lineage<'s>(tree: TreeFacts<'_, 's>, class: Definition<'s>) -> Option<Vec<Definition<'s>>> {
    let ancestors = tree.ancestors_of(class).into_iter().map(|it| match it {
        Value::Object(ancestor, _) => Some(ancestor),
        _ => None,
    });
    let is_plain = |it: &Definition<'s>| {
        it.shows_all_members()
            && it.members("__new__").chain(it.members("__init_subclass__")).next().is_none()
    };
    std::iter::once(Some(class)).chain(ancestors).map(|it| it.filter(is_plain)).collect()
}

/// Whether a class's own header makes it an abstract base.
fn enforces(class: Definition<'_>) -> bool {
    let (facts, header) = (class.facts, Span::new(class.symbol().at, class.symbol().header_end));
    let mut names = facts.references.iter().filter(|it| header.contains(it.at));
    names.any(|it| matches!(&facts[it.name], "ABC" | "ABCMeta" | "Protocol"))
}

/// `@abstractmethod` counts only in such a class, or below one.
fn enforces_below<'s>(tree: TreeFacts<'_, 's>, class: Definition<'s>) -> bool {
    lineage(tree, class).is_some_and(|all| all.into_iter().any(enforces))
}
