//! What is measured of how well a file's words fit a prompt's.

use std::sync::LazyLock;

use crate::model::{Model, features, fitted};

features! {
    Body "body" "holds the prompt's words",
    Topic "topic" "holds the first line's topic",
    Keywords "keywords" "holds the words that the project dwells on",
    Docs "docs" "its comments hold the words",
    Names "names" "its definitions are named with the words",
    Path "path" "its path holds the words",
    PathTitle "path_title" "its path holds the first line's words",
    OwnName "own_name" "the prompt holds the words of its name",
    RareName "rare_name" "the prompt holds all of its name, which few files share",
    Compound "compound" "holds a name that the prompt spells out in words",
    TopSymbol "top_symbol" "defines a name in the prompt at its top level",
    Noun "noun" "defines a type that is named after one of the words",
    CodeSymbol "code_symbol" "defines a name written as code",
    TitleSymbol "title_symbol" "defines a name in the first line",
    Frame "frame" "is in the stack trace",
    Mention "mention" "is named by path",
    Module "module" "is named as a module",
    Lead "lead" "holds a text, a label or a route that the prompt gives",
    Held "held" "holds most of the first line's words",
    Churn "churn" "changes often",
    Fresh "fresh" "changed lately",
    Messages "messages" "its commits use the words",
    Precedent "precedent" "a like commit changed it",
    KindShare "kind_share" "files of its kind are often changed by themselves",
    Chunk "chunk" "one definition holds the words",
    Coverage "coverage" "one definition lacks few of the first line's words",
    Heading "heading" "one definition is named with the words",
    HeadingTitle "heading_title" "one definition is named with the first line's words",
    Bigram "bigram" "holds pairs of the words",
    Verbatim "verbatim" "holds the names written as code",
    Qualified "qualified" "defines a member that is named with its owner",
    TitleBigram "title_bigram" "holds pairs of the first line's words",
    Run "run" "holds a run of the prompt's words",
    Line "line" "a few lines hold the first line's words",
    Users "users" "many files import it",
    Logic "logic" "is dense with branches",
    ChunkSize "chunk_size" "the best definition is long",
    Size "size" "is large",
    DocShare "doc_share" "is mostly comments",
    Aside "aside" "is an example, a script or vendored",
    Test "test" "is a test",
    Markup "markup" "is a template, a style sheet or a schema",
    Prose "prose" "is a document",
    Settings "settings" "holds settings",
    Labels "labels" "holds the application's texts",
    Translation "translation" "is a translation",
    Record "record" "tells of past changes",
    AskedKind "asked_kind" "is of the kind that the prompt asks about",
    AtTop "at_top" "is at the top of the project",
    Length "length" "",
    Strength "strength" "",
    HasHistory "has_history" "",
}

/// Scores a file from the index alone.
pub(super) static GLANCE: LazyLock<Model> = fitted!("glance");
/// Scores it from git's history too.
pub(super) static SHORTLIST: LazyLock<Model> = fitted!("shortlist");
/// Scores one that has been read.
pub(super) static RANK: LazyLock<Model> = fitted!("rank");

/// BM25's weight for a term that `holders` of `total` documents hold.
pub(super) fn rarity(holders: usize, total: usize) -> f32 {
    (1.0 + (total.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// BM25's usual credit for `count` uses in a document `relative_length` times the mean.
#[inline]
pub(crate) fn saturate(count: f32, relative_length: f32) -> f32 {
    count * 2.2 / (count + 1.2 * (0.25 + 0.75 * relative_length))
}
