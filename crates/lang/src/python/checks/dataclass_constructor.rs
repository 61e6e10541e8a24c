//! The constructor that `@dataclass`, attrs or `NamedTuple` writes.

use sextant_facts::{Expr, Flags, Kind};
use sextant_resolve::Definition;
use sextant_verify::checks::Parameter;
use sextant_verify::view::TreeFacts;

use super::records::{Maker, Record};
use crate::python::extract::UNUSUAL_CONSTRUCTOR;
use crate::python::imported::package_of;

/// Its parameters; none unless each class of the lineage has one base, and each field is plain.
pub(super) fn parameters<'s>(
    tree: TreeFacts<'_, 's>,
    class: Definition<'s>,
) -> Option<Vec<Parameter<'s>>> {
    let record = Record::of(tree, class)?;
    let is_attrs = record.maker == Maker::Attrs;
    if record.has("__init__") || (is_attrs && record.spells(&["alias"])) {
        return None;
    }
    let mut parameters: Vec<Parameter<'s>> = Vec::new();
    for (index, &holder) in record.classes.iter().enumerate().rev() {
        let is_root = index + 1 == record.classes.len();
        if !is_root && holder.symbol().bases.len > 1 {
            return None;
        }
        if !declares_fields(holder, record.maker, is_root)? {
            continue;
        }
        for field in holder.children().filter(|it| !it.has(Flags::ASSIGNED_MEMBER)) {
            if field.kind().is_callable() || !field.has(Flags::ANNOTATED | Flags::HAS_DEFAULT) {
                // With one such field, attrs minds no annotation.
                if is_attrs
                    && field.kind() == Kind::Field
                    && matches!(field.symbol().value, Expr::Call(_))
                {
                    return None;
                }
                continue;
            }
            let namesakes = |of: &Definition<'s>| {
                of.members(field.name()).filter(|it| !it.has(Flags::ASSIGNED_MEMBER)).count()
            };
            if namesakes(&holder) > 1
                || field.has(Flags::CONDITIONAL)
                || field.name().starts_with("__")
            {
                return None;
            }
            let name = if is_attrs { field.name().trim_start_matches('_') } else { field.name() };
            let mut flags = field.symbol().flags & (Flags::OPTIONAL | Flags::KEYWORD_ONLY);
            let earlier = parameters.iter_mut().find(|it| it.name == name);
            // A base's attribute of that name serves as the default.
            if record.classes[index + 1..].iter().any(|it| namesakes(it) > 0) {
                flags |= Flags::OPTIONAL;
            }
            match earlier {
                Some(_) if is_attrs => return None,
                Some(earlier) => earlier.flags = flags,
                None => parameters.push(Parameter { name, flags }),
            }
        }
    }
    parameters.sort_by_key(|it| it.flags.contains(Flags::KEYWORD_ONLY));
    Some(parameters)
}

/// Whether a class's annotations become parameters; none if that is in doubt.
fn declares_fields(class: Definition<'_>, maker: Maker, is_root: bool) -> Option<bool> {
    let (facts, symbol) = (class.facts, class.symbol());
    let is_option = |at| symbol.span.contains(at);
    let mut options = facts.mentions_of(UNUSUAL_CONSTRUCTOR);
    if options.any(|it| is_option(it.at)) {
        return None;
    }
    let mut decorators =
        facts.decorators_of(symbol).iter().filter_map(|it| package_of(facts, it.value));
    match (maker, decorators.find(|&it| Maker::of_decorator(it).is_some())) {
        (Maker::NamedTuple, None) => Some(is_root),
        (Maker::Dataclass | Maker::Attrs, None) => Some(false),
        (Maker::Dataclass, Some(("dataclasses", _))) => Some(true),
        (Maker::Attrs, Some((_, "define" | "frozen" | "mutable" | "dataclass"))) => Some(true),
        (Maker::Attrs, Some(_)) => {
            facts.mentions_of("auto_attribs").any(|it| is_option(it.at)).then_some(true)
        }
        _ => None,
    }
}
