//! `syntax`: source that the language's compiler would reject.
//!
//! ```text
//! def total(items:        # the bracket is never closed
//! ```
//!
//! Only a file's first fault is reported, as the rest usually follow from it. It is an error where
//! the parser is known to accept all valid code, and a warning elsewhere. A file that was already
//! broken draws a warning at most.

use sextant_facts::Language;
use sextant_syntax::SyntaxError;

use super::Found;
use crate::Severity;
use crate::analysis::Review;
use crate::change::{Edit, Source};

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in &review.change.edits {
        let Some(language) = edit.new.file.language() else { continue };
        let Some(first) = edit.syntax_errors().first() else { continue };
        let (error, severity) = match edit.old.filter(|_| !edit.old_syntax_errors().is_empty()) {
            None if is_trusted(language, edit) && !is_template(edit, first) => {
                (first, Severity::Error)
            }
            None => (first, Severity::Warning),
            // Whatever was wrong did not stop the parser, and this does.
            Some(old) if language.is_deep() && !old.facts.has_syntax_errors && !edit.parses() => {
                (first, Severity::Error)
            }
            Some(old) if let Some(added) = added_error(edit, old) => (added, Severity::Warning),
            Some(_) => continue,
        };
        let issue = found.add(severity, edit.new, error.span, error.message.clone());
        issue.help = nearest_change(edit, edit.new.line_of(error.span.start));
    }
}

/// Whether the parser flagged next to no valid file when it was measured on real projects.
fn is_trusted(language: Language, edit: &Edit<'_>) -> bool {
    match language {
        Language::Kotlin | Language::Swift | Language::Bash => false,
        // The grammar has a few gaps, which a file that parsed before is unlikely to meet.
        Language::Ruby => edit.old.is_some(),
        _ => true,
    }
}

/// A new file may be input to a template engine, whatever its name says.
fn is_template(edit: &Edit<'_>, error: &SyntaxError) -> bool {
    let line = edit.new.line_at(error.span.start);
    let has = |(opener, closer): &(&str, &str)| {
        line.split_once(opener)
            .is_some_and(|(lead, rest)| !lead.ends_with('=') && rest.contains(closer))
    };
    edit.old.is_none() && [("{{", "}}"), ("{%", "%}"), ("<%", "%>")].iter().any(has)
}

fn added_error<'e>(edit: &'e Edit<'_>, old: Source<'_>) -> Option<&'e SyntaxError> {
    let (before, now) = (edit.old_syntax_errors(), edit.syntax_errors());
    let is_old = |error: &SyntaxError| {
        let line = edit.new.line_at(error.span.start);
        before
            .iter()
            .any(|known| known.message == error.message && old.line_at(known.span.start) == line)
    };
    now.iter()
        .find(|error| now.len() > before.len() && edit.wrote(error.span.start) && !is_old(error))
}

/// A parser may notice an unclosed bracket only far below it.
fn nearest_change(edit: &Edit<'_>, line: u32) -> Option<String> {
    edit.old_line(line)?;
    let hunk = edit.hunks.iter().rfind(|hunk| hunk.after.start < line)?;
    Some(format!("the nearest change above it is at line {}", hunk.after.start + 1))
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

    #[test]
    fn each_deep_language_is_checked() {
        check_change(
            "
=== a.py (after)
def total(items:
#^ error syntax
=== a.ts (after)
const a = (1 + ;
//^ error syntax
=== a.go (after)
package a
func f() { g(1 2) }
//^ error syntax
=== a.rs (after)
fn f() { let = 1; }
//^ error syntax
",
        );
    }

    #[test]
    fn an_old_fault_is_not_new_when_it_moves_or_its_file_does() {
        check_change(
            "
=== a.py (before)
print 'old'
=== a.py (after)
import os
print 'old'
=== b.py (before)
def f(:
=== lib/c.py (after)
def f(:
",
        );
    }

    #[test]
    fn a_new_fixture_may_be_broken_on_purpose() {
        check_change("=== tests/fixtures/a.py (after)\ndef f(:\n#^ warning syntax\n");
    }
}
