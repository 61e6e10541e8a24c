//! `syntax`: source that the language's compiler would reject.
//!
//! ```text
//! def total(items:        # the bracket is never closed
//! ```
//!
//! Only a file's first fault is reported, as the rest usually follow from it. It is an error where
//! the parser accepts all valid code. A grammar that may lag its language proves nothing, so there
//! it takes a fault in the tokens, such as an unclosed bracket. A file that was already broken draws
//! a warning at most.

use sextant_facts::Span;
use sextant_syntax::SyntaxError;

use super::{Evidence, Found, Rule, log_dropped};
use crate::analysis::Review;
use crate::change::{Edit, Source};
use crate::checks::{self, Refusal};

/// A fault that no compiler of the language accepts, in a file that had none.
struct Rejection(SyntaxError);

impl Evidence for Rejection {}

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in &review.change.edits {
        let Some(first) = edit.syntax_errors().first() else { continue };
        let Source { file, text, .. } = edit.new;
        if checks::of(file).is_valid_as_built(&review.change.now.resolver, file, text) {
            log_dropped(
                Rule::Syntax,
                edit.new,
                first.span.start,
                "the project's settings allow it",
            );
            continue;
        }
        if let Some(rejection @ Rejection(error)) = &rejection(edit, first) {
            let remark = found.proven(rejection, edit.new, error.span, error.message.clone());
            remark.soften_if(is_template(edit, error), "the file may be a template");
            remark.help = nearest_change(edit, error.span);
            continue;
        }
        let (error, why) = match edit.old.filter(|_| !edit.old_syntax_errors().is_empty()) {
            None => (Some(first), "the grammar may lag its language"),
            Some(old) => (added_error(edit, old), "the file did not parse before either"),
        };
        let Some(SyntaxError { span, message }) = error else {
            log_dropped(Rule::Syntax, edit.new, first.span.start, why);
            continue;
        };
        tracing::debug!(path = edit.new.file.path(), why, "softened a finding");
        found.warning(edit.new, *span, message.clone()).help = nearest_change(edit, *span);
    }
}

fn rejection(edit: &Edit<'_>, first: &SyntaxError) -> Option<Rejection> {
    let weigh =
        |source: Source<'_>| checks::of(source.file).weigh_refusal(source.file, source.text);
    let broken_before = edit.old.filter(|_| !edit.old_syntax_errors().is_empty());
    match weigh(edit.new) {
        // Whatever was wrong before did not stop the parser, and this does.
        Refusal::Exact => broken_before
            .is_none_or(|old| !old.facts.has_syntax_errors && !edit.parses())
            .then(|| Rejection(first.clone())),
        // The scan must have read the old text aright, if there is one.
        Refusal::Tokens(fault) => edit
            .old
            .is_none_or(|old| !matches!(weigh(old), Refusal::Tokens(_)))
            .then_some(Rejection(fault)),
        Refusal::Unproven => None,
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
fn nearest_change(edit: &Edit<'_>, fault: Span) -> Option<String> {
    let line = edit.new.line_of(fault.start);
    edit.old_line(line)?;
    let hunk = edit.hunks.iter().rfind(|hunk| hunk.after.start < line)?;
    Some(format!("the nearest change above it is at line {}", hunk.after.start + 1))
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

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

    #[test]
    fn a_grammars_refusal_is_an_error_only_with_a_fault_in_the_tokens() {
        check_change(
            "
=== A.scala (after)
class A { def : = b }
//^ warning syntax
=== B.scala (after)
class B {
    def a() = {
        b(\"c);
//^ error syntax: this string is never closed
    }
}
=== feed.blade.php (after)
<?xml version=\"1.0\" encoding=\"UTF-8\"?>
<feed>{{ $title }}</feed>
=== a.rb (after)
class A
  def a
  end

  def b
    c.each do |d|
#^ error syntax: `do` is never closed
      d.save
  end
end
",
        );
    }

    #[test]
    fn a_gap_in_the_grammar_does_not_hide_a_later_fault() {
        check_change(
            "
=== A.scala (before)
class A { def : = b }
=== A.scala (after)
class A { def : = b }
}
//^ error syntax: `}` closes nothing
",
        );
    }
}
