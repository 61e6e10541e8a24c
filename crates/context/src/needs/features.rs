//! What is known of a file when its chance of being needed is judged.

use std::sync::LazyLock;

use crate::model::{Model, features, fitted};

features! {
    Likely "likely" "fits the prompt's words",
    LogLikely "log_likely" "is among the best fits",
    Place "place" "ranks high",
    Named "named" "is named in the prompt",
    Subject "subject" "defines something that the prompt names",
    Lead "lead" "holds a text, a label or a route that the prompt gives",
    Coverage "coverage" "one definition lacks few of the words",
    Verbatim "verbatim" "holds the names written as code",
    OwnName "own_name" "the prompt holds the words of its name",
    Noun "noun" "defines a type that is named after one of the words",
    Sure "sure" "is the best fit, and a close one",
    PathFit "path_fit" "its path holds the words",
    Example "example" "belongs to what the prompt gives as an example",
    AnswerLikely "answer_likely" "fits the last answer's words",
    AnswerLogLikely "answer_log_likely" "is among the last answer's best fits",
    AnswerNamed "answer_named" "is named in the last answer",
    AnswerSymbol "answer_symbol" "defines a name in the last answer",
    AnswerClose "answer_close" "is in what the last answer offers",
    Opened "opened" "was opened in this session",
    Latest "latest" "was opened lately",
    Uncommitted "uncommitted" "has uncommitted changes",
    Nearby "nearby" "lies beside a file that was opened",
    Fresh "fresh" "changed lately",
    Churn "churn" "changes often",
    Used "used" "a likely file uses it",
    UsedByNamed "used_by_named" "a named file uses it",
    User "user" "uses a likely file",
    Twin "twin" "shares its name with a likely file",
    Companion "companion" "often changes with a likely file",
    Neighbour "neighbour" "lies beside a likely file",
    Size "size" "is large",
    Aside "aside" "is an example, a script or vendored",
    Test "test" "is a test",
    Markup "markup" "is a template, a style sheet or a schema",
    Prose "prose" "is a document",
    Settings "settings" "holds settings",
    Labels "labels" "holds the application's texts",
    Record "record" "tells of past changes",
    AskedKind "asked_kind" "is of the kind that the prompt asks about",
    IsFollowUp "is_follow_up" "",
    IsQuestion "is_question" "",
    IsOffer "is_offer" "",
    IsPicked "is_picked" "",
    NamesFiles "names_files" "",
    Words "words" "",
    Fit "fit" "",
    Share "share" "",
    Strength "strength" "",
    NamedWords "named_words" "",
    Best "best" "",
    OpenedFiles "opened_files" "",
    ProjectSize "project_size" "",
}

/// The log odds that the agent will read or edit a file, if it needs any.
pub(super) static NEED: LazyLock<Model> = fitted!("need");
/// The log odds that it will edit one, if it edits any.
pub(super) static EDIT: LazyLock<Model> = fitted!("edit");
