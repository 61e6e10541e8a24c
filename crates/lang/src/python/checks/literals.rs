//! What the keywords of a model, and the keys of a `TypedDict`, may and must be.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, LiteralForm, MentionKind, Node};
use sextant_resolve::{Definition, Field, Fields, is_test_path};
use sextant_verify::checks::{LiteralChecks, WrittenLiteral};
use sextant_verify::view::TreeFacts;

use super::records::{Maker, Record};
use crate::python::Python;
use crate::python::extract::UNUSUAL_CONSTRUCTOR;

/// Words of a Pydantic model that may take a field under another name.
const ALIASES: [&str; 3] = ["alias", "validation_alias", "fields"];

impl LiteralChecks for Python {
    fn takes_type_from_context(&self) -> bool {
        false
    }

    fn fields_wanted<'s>(&self, written: WrittenLiteral<'_, 's>) -> Vec<Fields<'s>> {
        Vec::from_iter(record_of(written).and_then(|record| fields(written, &record)))
    }

    fn allows_key<'s>(
        &self,
        written: WrittenLiteral<'_, 's>,
        fields: &Fields<'s>,
        key: &str,
    ) -> bool {
        let Some(record) = Record::of(written.tree, fields.holders[0]) else { return true };
        let is_quoted = |it: &Definition<'s>| it.facts.has_mention(MentionKind::Quoted, key);
        match record.maker {
            Maker::TypedDict => [MentionKind::Probed, MentionKind::Attached]
                .into_iter()
                .any(|kind| written.source.facts.has_mention(kind, key)),
            Maker::Django => {
                matches!(key, "defaults" | "create_defaults")
                    || record.has(key)
                    || record.rule_out_supplied(written.tree, key).is_err()
            }
            _ => {
                key.starts_with('_')
                    || (record.spells(&ALIASES) && record.classes.iter().any(is_quoted))
                    || (record.maker == Maker::SqlModel
                        && record.rule_out_supplied(written.tree, key).is_err())
            }
        }
    }

    fn doubt_about_literal(&self, written: WrittenLiteral<'_, '_>) -> Option<&'static str> {
        if record_of(written)?.maker != Maker::TypedDict {
            return None;
        }
        if written.literal.form == LiteralForm::Query {
            return Some("a dictionary may hold more keys than its type lists");
        }
        is_test_path(written.source.file.path())
            .then_some("only a type checker minds, and tests are seldom checked")
    }
}

fn record_of<'s>(
    WrittenLiteral { tree, source, literal }: WrittenLiteral<'_, 's>,
) -> Option<Record<'s>> {
    let class = match (literal.form, literal.wanted) {
        (LiteralForm::Value, _) => *tree
            .wanted_fields(source.file, literal)
            .into_iter()
            .exactly_one()
            .ok()?
            .holders
            .first()?,
        // A variable may hold a subclass.
        (_, Expr::Node(id)) if let Node::Instance(Expr::Reference(name)) = source.facts[id] => {
            tree.definition(source.file, name)?
        }
        _ => return None,
    };
    Record::of(tree, class)
}

fn fields<'s>(written: WrittenLiteral<'_, 's>, record: &Record<'s>) -> Option<Fields<'s>> {
    let literal = written.literal;
    let is_complete = match (record.maker, literal.form) {
        (Maker::TypedDict, _) if record.spells(&["extra_items"]) => return None,
        (Maker::TypedDict, form) => form != LiteralForm::Query,
        _ if record.has("__init__") => return None,
        (Maker::Django, LiteralForm::Query) if has_own_queries(written, record) => return None,
        (Maker::Django, LiteralForm::Keywords | LiteralForm::Query) => false,
        (Maker::Pydantic | Maker::Settings | Maker::SqlModel, LiteralForm::Keywords)
            if !record.allows_extra() && !rewrites_input(record) =>
        {
            record.maker == Maker::Pydantic && !record.spells(&ALIASES)
        }
        _ => return None,
    };
    let is_complete =
        is_complete && literal.spreads.len == 0 && !record.spells(&[UNUSUAL_CONSTRUCTOR]);
    let field = |it: Definition<'s>| Field {
        is_required: is_complete
            && it.has(Flags::ANNOTATED)
            && !it.has(Flags::OPTIONAL | Flags::CONDITIONAL)
            && (record.maker == Maker::TypedDict || needs_value(written.tree, record, it)),
        ..Field::of(it)
    };
    let known = record.fields().unique_by(|it| it.name()).map(field).collect();
    Some(Fields { holders: record.classes.clone(), known, is_open: written.tree.is_partial() })
}

fn rewrites_input(record: &Record<'_>) -> bool {
    record.spells(&["alias_generator"])
        || (record.spells(&["model_validator", "root_validator"])
            && record.spells(&["before", "wrap", "pre"]))
}

/// Pydantic 1 lets a field that may be `None` be left out, and an alias of a type may hold a default.
fn needs_value<'s>(tree: TreeFacts<'_, 's>, record: &Record<'s>, field: Definition<'s>) -> bool {
    let facts = field.facts;
    let is_plain = match field.symbol().value {
        Expr::Node(id) if let Node::Instance(written) = facts[id] => {
            match facts.without_arguments(written) {
                Expr::Reference(name) => {
                    tree.definition(field.file, name).is_none_or(|it| it.kind() == Kind::Class)
                }
                _ => true,
            }
        }
        value => value == Expr::Builtin,
    };
    is_plain
        && !field.name().starts_with('_')
        && record.members().filter(|it| it.name() == field.name()).count() == 1
        && !facts
            .mentions_of(field.name())
            .any(|it| it.kind == MentionKind::Optional && it.at == field.symbol().at)
}

/// Whether the model has a manager of its own, and the project defines the method that is called.
fn has_own_queries<'s>(written: WrittenLiteral<'_, 's>, model: &Record<'s>) -> bool {
    let facts = written.source.facts;
    let is_on_query = |method: Definition<'s>| {
        let owner = method.owner().map_or("", Definition::name);
        owner.contains("Manager") || owner.to_lowercase().contains("queryset")
    };
    let mut methods = facts.references.iter().filter(|it| it.at == written.literal.head.start);
    model.has("objects")
        && methods.any(|it| written.tree.named(&facts[it.name]).into_iter().any(is_on_query))
}
