//! Which variants a `match` must cover.

use sextant_facts::{Expr, Kind, Node, Reference};
use sextant_resolve::Definition;
use sextant_resolve::language::Value;
use sextant_verify::checks::MatchChecks;
use sextant_verify::names::spelling;
use sextant_verify::view::{FileFacts, TreeFacts};

use super::declarations::{has_cfg, is_as_written, is_meant_in_every_build};
use crate::rust::Rust;

/// How many types deep a variant's fields are searched for one that has no values.
const MAX_DEPTH: usize = 3;

impl MatchChecks for Rust {
    fn is_settled<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        name: &'s Reference,
        variant: Definition<'s>,
    ) -> bool {
        variant
            .parent()
            .is_some_and(|of| is_as_written(of) && is_meant_in_every_build(tree, file, name, of))
    }

    fn needs_arm<'s>(&self, tree: TreeFacts<'_, 's>, variant: Definition<'s>) -> bool {
        !has_cfg(variant) && !may_be_empty(tree, variant, MAX_DEPTH)
    }
}

/// Whether a type or a variant may have no values, so that the compiler asks for no arm.
fn may_be_empty<'s>(tree: TreeFacts<'_, 's>, of: Definition<'s>, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    if of.kind() == Kind::Enum {
        return of
            .children_of_kind(Kind::Variant)
            .all(|it| has_cfg(it) || may_be_empty(tree, it, depth));
    }
    of.children_of_kind(Kind::Field).any(|field| {
        let value = field.symbol().value;
        let written = match value {
            Expr::Node(id) if let Node::Instance(written) = field.facts[id] => written,
            _ => value,
        };
        matches!(spelling(field.facts, written), "Infallible" | "Never" | "Void")
            || match tree.evaluate(field.file, value) {
                Value::Object(inner, _) => may_be_empty(tree, inner, depth),
                Value::Nothing | Value::Generic(_) => true,
                _ => false,
            }
    })
}
