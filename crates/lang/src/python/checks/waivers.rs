//! How an author says that a fault is meant.

use sextant_verify::Rule;
use sextant_verify::checks::{Comments, WaiverChecks};

use crate::python::Python;

impl WaiverChecks for Python {
    fn is_waived(&self, rule: Rule, comments: &Comments) -> bool {
        match rule {
            Rule::MissingName | Rule::CallMismatch => quiets_checker(&comments.beside),
            Rule::LiteralMismatch | Rule::UnmetInterface | Rule::MissingAwait => {
                comments.beside.contains(": ignore") || quiets_checker(&comments.beside)
            }
            Rule::UndefinedName | Rule::DuplicateDefinition => {
                quiets_checker(&comments.beside) || quiets_linter(&comments.beside)
            }
            _ => false,
        }
    }

    fn expects_broken_code(&self, _: &str) -> bool {
        false
    }
}

/// `# type: ignore`, bare or with a code about names or calls, and its kin.
fn quiets_checker(comment: &str) -> bool {
    let is_relevant = |codes: &str| {
        !codes.starts_with('[')
            || ["defined", "call-arg", "redef", "union-attr", "misc"]
                .iter()
                .any(|code| codes.contains(code))
    };
    comment.split_once("type: ignore").is_some_and(|(_, codes)| is_relevant(codes))
        || comment.contains("pyright: ignore")
        || comment.contains("pylint: disable")
}

/// `# noqa`, bare or with one of Pyflakes' codes about names.
fn quiets_linter(comment: &str) -> bool {
    (comment.split_once("noqa").or(comment.split_once("NOQA"))).is_some_and(|(_, codes)| {
        !codes.starts_with(':') || codes.contains("F8") || codes.contains("F405")
    })
}
