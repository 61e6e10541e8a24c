//! How many values a struct's literal gives, where it names no field.

use sextant_facts::Kind;
use sextant_resolve::language::Value;
use sextant_resolve::{Definition, Field, Fields};
use sextant_verify::checks::{LiteralChecks, WrittenLiteral};

use crate::go::Go;

impl LiteralChecks for Go {
    fn takes_type_from_context(&self) -> bool {
        false
    }

    fn fields_wanted<'s>(&self, written: WrittenLiteral<'_, 's>) -> Vec<Fields<'s>> {
        let field = |it: Definition<'s>| Field { is_required: false, ..Field::of(it) };
        match written.tree.evaluate(written.source.file, written.literal.wanted) {
            Value::Object(of, _) if of.kind() == Kind::Struct && of.source().is_whole() => {
                let known = of.children_of_kind(Kind::Field).map(field).collect();
                vec![Fields { holders: vec![of], known, is_open: false }]
            }
            _ => Vec::new(),
        }
    }

    /// A key is a use of its field's name, so the rules about names judge it.
    fn allows_key<'s>(&self, _: WrittenLiteral<'_, 's>, _: &Fields<'s>, _: &str) -> bool {
        true
    }

    fn doubt_about_literal(&self, _: WrittenLiteral<'_, '_>) -> Option<&'static str> {
        None
    }
}
