//! Comments that speak for a whole file, and strings that name another.

use sextant_facts::{MentionKind, Span};
use sextant_syntax::builder::Builder;

use crate::python::directives::{
    ALLOWS_UNDEFINED, ANY_FILE, DATABRICKS_HEADER, RUNS_NOTEBOOK, covers_undefined,
};

pub(super) fn note_comment(b: &mut Builder<'_>, text: &str, comment: Span) {
    let before = &text[..comment.start as usize];
    if !before.is_empty() && !before.ends_with('\n') {
        return;
    }
    let words = comment.of(text).trim_start_matches('#').trim();
    let directive = match words {
        DATABRICKS_HEADER => DATABRICKS_HEADER,
        _ if words.trim_start_matches("MAGIC ").starts_with(RUNS_NOTEBOOK) => RUNS_NOTEBOOK,
        _ if allows_undefined(words) => ALLOWS_UNDEFINED,
        _ => return,
    };
    b.mention(MentionKind::Directive, directive, comment.start);
}

fn allows_undefined(comment: &str) -> bool {
    let Some((tool, order)) = comment.split_once(':') else { return false };
    let words = || order.split([' ', ',', ':', '=', '"']).filter(|it| !it.is_empty());
    let lists = |codes: &[&str]| words().any(|it| codes.contains(&it));
    match (tool, words().next().unwrap_or_default()) {
        ("ruff" | "flake8", "noqa") => words().count() == 1 || words().any(covers_undefined),
        ("pylint", "disable") => lists(&["undefined-variable", "E0602", "all"]),
        ("pylint", "skip-file") | ("mypy", "ignore-errors") | ("type", "ignore") => true,
        ("mypy", "disable-error-code") => lists(&["name-defined"]),
        ("pyright", _) => lists(&["reportUndefinedVariable"]) && lists(&["false", "none"]),
        _ => false,
    }
}

/// Notes the file that a path ends in. For a pattern, that is any file of the folder before it.
pub(super) fn note_path(b: &mut Builder<'_>, path: &str, at: u32) {
    if !path.ends_with(".py") {
        return;
    }
    let is_literal =
        |part: &str| !part.starts_with('.') && !part.contains(['*', '?', '%', '{', '}']);
    let mut parts = path.rsplit(['/', '\\']);
    match (parts.next().filter(|it| is_literal(it)), parts.next().filter(|it| is_literal(it))) {
        (Some(name), _) => b.mention(MentionKind::Included, name, at),
        (None, Some(folder)) if !folder.is_empty() => {
            b.mention(MentionKind::Included, &format!("{folder}/{ANY_FILE}"), at);
        }
        (None, _) => b.mention(MentionKind::Included, ANY_FILE, at),
    }
}
