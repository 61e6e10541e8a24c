//! The members that Django gives a model.

use sextant_facts::{Call, Expr, Kind, MentionKind, Symbol};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;
use sextant_verify::view::{ChangeFacts, EditFacts, TreeFacts};

use super::records::Record;
use crate::python::extract::COMPUTED_NAME;
use crate::python::imported::package_of;

/// Those of `Model`, then those of a relation when it is read from its class.
static MEMBERS: Words = Words::new(
    "id pk objects Meta DoesNotExist MultipleObjectsReturned NotUpdated adelete arefresh_from_db asave \
    check clean clean_fields date_error_message delete from_db full_clean get_constraints \
    get_deferred_fields prepare_database_save refresh_from_db save save_base serializable_value \
    unique_error_message validate_constraints validate_unique save_without_historical_record \
    field related get_queryset is_cached RelatedObjectDoesNotExist",
);

/// Whether Django, another model or a query may give this model's rows the member.
pub(super) fn may_supply<'s>(tree: TreeFacts<'_, 's>, model: &Record<'s>, name: &str) -> bool {
    // `author_id`, `get_status_display`, and what other packages add for a field: `title_en`.
    let words = format!("_{name}_");
    let is_for_field = |field: Definition<'s>| {
        let value = field.symbol().value;
        let is_djangos = matches!(value, Expr::Node(_))
            || package_of(field.facts, value).is_some_and(|it| it.0 == "django");
        let ending = name.strip_prefix(field.name()).and_then(|rest| rest.strip_prefix('_'));
        ending.is_some_and(|it| !is_djangos || it.split('_').next().is_some_and(|it| it.len() == 2))
            || name.strip_prefix("get_").is_some_and(|rest| match is_djangos {
                true => {
                    let by_date =
                        rest.strip_prefix("next_by_").or(rest.strip_prefix("previous_by_"));
                    by_date.or(rest.strip_suffix("_display")) == Some(field.name())
                }
                false => words.contains(&format!("_{}_", field.name())),
            })
    };
    let is_python = |file: &&File| file.language() == model.classes[0].file.language();
    let attaches_it = |file: &File| {
        let facts = tree.facts(file);
        let is_keyword = |call: &Call| call.keywords.iter().any(|&it| facts[it] == *name);
        facts.has_mention(MentionKind::Attached, name)
            || (facts.has_mention(MentionKind::Quoted, name)
                && facts.names.find("default_related_name").is_some())
            || (facts.has_mention(MentionKind::Attached, COMPUTED_NAME)
                && (facts.has_mention(MentionKind::Quoted, name)
                    || facts.calls.iter().any(is_keyword)))
    };
    // A relation is followed backwards by the name of its model, or by a pattern that holds it.
    let names_model = |word: &str| {
        word.len() > 1
            && tree.files_spelling(word).into_iter().filter(is_python).any(|file| {
                let facts = tree.facts(file);
                facts
                    .symbols
                    .iter()
                    .any(|it| it.kind == Kind::Class && facts[it.name].eq_ignore_ascii_case(word))
            })
    };
    let has_patterns = || {
        let mut files = tree.files_spelling("related_name").into_iter().filter(is_python);
        files.any(|it| tree.facts(it).has_mention(MentionKind::Attached, COMPUTED_NAME))
    };
    let holds_model =
        || name.split('_').flat_map(|it| [it, it.strip_suffix('s').unwrap_or(it)]).any(names_model);
    MEMBERS.contains(name)
        || name.contains("__")
        || ["_set", "_ptr", "_ptr_id"].iter().any(|it| name.ends_with(it))
        || (name.ends_with("_order") && ["get_", "set_"].iter().any(|it| name.starts_with(it)))
        || model.fields().any(is_for_field)
        || tree.files_spelling(name).into_iter().filter(is_python).any(attaches_it)
        || names_model(name)
        || (has_patterns() && holds_model())
}

/// Whether something takes the place of a field that a change removed. Django lets no relation or
/// annotation share a field's name, so one would have to be new.
pub(super) fn may_replace<'s>(
    change: ChangeFacts<'_, 's>,
    model: &Record<'s>,
    field: &str,
) -> bool {
    let attaches_it = |edit: EditFacts<'_, 's>| {
        let facts = edit.now().facts;
        let mut mentions = facts.mentions_of(field).chain(facts.mentions_of(COMPUTED_NAME));
        let is_its_model = |it: &Symbol| {
            it.kind == Kind::Class
                && facts[it.name].eq_ignore_ascii_case(field)
                && facts[it.name] != *model.classes[0].name()
                && edit.touches(it.span)
        };
        mentions.any(|it| it.kind == MentionKind::Attached && edit.wrote(it.at))
            || facts.symbols.iter().any(is_its_model)
    };
    MEMBERS.contains(field)
        || field.strip_suffix("_id").is_some_and(|relation| model.has(relation))
        || change.edits().any(attaches_it)
}
