//! The members that Django gives a model.

use sextant_facts::{Call, Kind, MentionKind};
use sextant_index::File;
use sextant_resolve::language::Words;
use sextant_verify::view::TreeFacts;

use super::records::Record;
use crate::python::extract::COMPUTED_NAME;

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
    let is_for_field = |field: &str| {
        name.strip_prefix(field).is_some_and(|rest| rest.starts_with('_'))
            || (name.starts_with("get_") && words.contains(&format!("_{field}_")))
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
        || model.members().any(|it| it.kind() == Kind::Field && is_for_field(it.name()))
        || tree.files_spelling(name).into_iter().filter(is_python).any(attaches_it)
        || names_model(name)
        || (has_patterns() && holds_model())
}
