//! The fields that a struct's or a variant's literal, or its pattern, must name.

use sextant_facts::{Expr, Flags, Kind};
use sextant_resolve::language::Value;
use sextant_resolve::{Definition, Field, Fields};
use sextant_verify::checks::{LiteralChecks, WrittenLiteral};

use super::declarations::{has_cfg, is_as_written, is_meant_in_every_build, may_have_twin};
use crate::rust::Rust;

/// The names by which a tuple's first fields go.
const POSITIONS: [&str; 12] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"];

impl LiteralChecks for Rust {
    fn takes_type_from_context(&self) -> bool {
        false
    }

    fn fields_wanted<'s>(&self, written: WrittenLiteral<'_, 's>) -> Vec<Fields<'s>> {
        let Some(of) = named_type(written) else { return Vec::new() };
        let fields = || of.children_of_kind(Kind::Field);
        let field = |(position, it): (usize, Definition<'s>)| {
            let name = if it.name().is_empty() { POSITIONS.get(position)? } else { it.name() };
            let is_required = !it.has(Flags::OPTIONAL) && !has_cfg(it);
            Some(Field { name, definition: Some(it), is_required })
        };
        // A function or a constant may bear the name of a struct with named fields.
        let is_meant = !written.literal.keys.is_empty()
            || of.kind() == Kind::Variant
            || fields().any(|it| it.name().is_empty());
        let is_open = fields().any(has_cfg);
        let is_shifted = is_open && fields().any(|it| it.name().is_empty());
        let known: Option<_> = fields().enumerate().map(field).collect();
        let known = known.filter(|_| is_meant && !is_shifted);
        known.map(|known| Fields { holders: vec![of], known, is_open }).into_iter().collect()
    }

    /// A key is a use of its field's name, so the rules about names judge it.
    fn allows_key<'s>(&self, _: WrittenLiteral<'_, 's>, _: &Fields<'s>, _: &str) -> bool {
        true
    }

    fn doubt_about_literal(&self, _: WrittenLiteral<'_, '_>) -> Option<&'static str> {
        None
    }
}

/// The struct or variant that a literal names, if it is as written and the same in every build.
fn named_type<'s>(
    WrittenLiteral { tree, source, literal }: WrittenLiteral<'_, 's>,
) -> Option<Definition<'s>> {
    let path = source.facts.without_arguments(literal.wanted);
    let name = if let Expr::Reference(name) = path { Some(name) } else { None };
    let named = match name {
        Some(name) => Some(tree.definition(source.file, name)?),
        None => None,
    };
    let of = match named {
        Some(it) if it.kind() != Kind::Type => it,
        _ if let Value::Object(it, _) = *tree.evaluate(source.file, path).as_instance() => it,
        _ => return None,
    };
    let whole = if of.kind() == Kind::Variant { of.parent()? } else { of };
    let has_twin = || may_have_twin(tree, source, whole);
    let is_settled = || match (name, named) {
        (Some(name), Some(named)) if named.kind() == Kind::Type => {
            is_meant_in_every_build(tree, source, &source.facts[name], named) && !has_twin()
        }
        (Some(name), _) => is_meant_in_every_build(tree, source, &source.facts[name], whole),
        _ => !has_twin(),
    };
    let is_alone = of.bindings().filter(|it| it.kind() == of.kind()).count() == 1;
    (matches!(of.kind(), Kind::Struct | Kind::Variant)
        && is_alone
        && is_as_written(whole)
        && is_settled())
    .then_some(of)
}
