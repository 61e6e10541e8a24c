//! The constructor that `@dataclass` writes.

use sextant_facts::{Call, Facts, Flags, Span, Symbol};
use sextant_resolve::Definition;
use sextant_verify::checks::Parameter;

use crate::python::imported::{source_of, source_of_decorator};

/// Its parameters; none unless the class has no base and no other decorator, and each field is plain.
pub(super) fn parameters(class: Definition<'_>) -> Option<Vec<Parameter<'_>>> {
    let (facts, symbol) = (class.facts, class.symbol());
    let [decorator] = facts.decorators_of(symbol) else { return None };
    let header = Span::new(symbol.at, symbol.header_end);
    let is_plain = source_of_decorator(facts, decorator) == Some(("dataclasses", "dataclass"))
        && symbol.bases.len == 0
        && !facts.references.iter().any(|it| header.contains(it.at))
        && uses(facts, symbol.span, "KW_ONLY").next().is_none()
        && uses(facts, symbol.span, "ClassVar")
            .all(|it| matches!(it, "typing" | "typing_extensions"))
        && facts.children_named(class.id, "__new__").next().is_none()
        && !facts.calls.iter().any(|call| may_set_options(class, call));
    if !is_plain {
        return None;
    }
    let is_declared = |it: &&Symbol| !it.flags.contains(Flags::ASSIGNED_MEMBER);
    let is_field = |it: &&Symbol| {
        !it.kind.is_callable()
            && it.flags.intersects(Flags::ANNOTATED | Flags::HAS_DEFAULT)
            && uses(facts, it.span, "ClassVar").next().is_none()
    };
    let parameter = |field: &Symbol| {
        let name = &facts[field.name];
        let namesakes =
            facts.children_named(class.id, name).map(|id| &facts[id]).filter(is_declared);
        let is_plain = namesakes.count() == 1
            && !field.flags.contains(Flags::CONDITIONAL)
            && !name.starts_with("__");
        let has_default = field.flags.contains(Flags::HAS_DEFAULT);
        let flags = if has_default { Flags::OPTIONAL } else { Flags::empty() };
        is_plain.then_some(Parameter { name, flags })
    };
    let members = facts.children(class.id).map(|(_, member)| member);
    members.filter(is_declared).filter(is_field).map(parameter).collect()
}

/// The module of each use of `name`, under any alias; empty where no import tells.
fn uses<'f>(facts: &'f Facts, within: Span, name: &'f str) -> impl Iterator<Item = &'f str> {
    let inside = facts.references().filter(move |(_, it)| within.contains(it.at));
    let sources = inside.map(|(id, it)| source_of(facts, id).unwrap_or(("", &facts[it.name])));
    sources.filter(move |it| it.1 == name).map(|it| it.0)
}

/// Whether a call in the class, such as `field(init=False)`, may change what the constructor takes.
fn may_set_options(class: Definition<'_>, call: &Call) -> bool {
    let facts = class.facts;
    let Some(name) = facts.called(call).map(|name| &facts[name]) else { return false };
    let is_in_method = || {
        facts.children(class.id).any(|(_, it)| it.kind.is_callable() && it.span.contains(name.at))
    };
    class.symbol().span.contains(name.at)
        && (call.has_spread
            || call.keywords.iter().any(|&it| matches!(&facts[it], "init" | "kw_only")))
        && !is_in_method()
}
