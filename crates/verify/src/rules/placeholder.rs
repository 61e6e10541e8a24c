//! `placeholder`: a comment that stands in for code which the change deleted.
//!
//! ```text
//! def save(order):
//!     # ... rest of the function unchanged ...
//! ```
//!
//! The comment must be new, must read as an elision, and must sit where lines of code were removed.

use std::ops::Range;

use sextant_facts::MarkKind;
use sextant_syntax::counted;

use super::{Evidence, Found, Rule, log_dropped};
use crate::analysis::Review;
use crate::analysis::elision::{Elision, is_comment};
use crate::change::{Edit, Source};

/// A diff splits one replacement wherever a blank line or a brace happens to match.
const NEARBY_LINES: u32 = 3;
/// Fewer lines than this may be tidied away under a comment that only looks like an elision.
const MIN_CLEAR_LOSS: usize = 3;

/// Lines of code that went where an elision came.
struct Loss {
    lines: usize,
}

impl Evidence for Loss {}

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in review.change.edits.iter().filter(|edit| !edit.new.file.dialect().is_prose()) {
        let Some(old) = edit.old else { continue };
        for line in edit.hunks.iter().flat_map(|hunk| hunk.after.clone()).map(|index| index + 1) {
            let text = edit.new.line(line).trim();
            let Some(elision) = Elision::of(text) else { continue };
            let Some(span) = edit.new.facts.lines.span(line) else { continue };
            if edit.new.is_marked(span.start, &[MarkKind::MultilineString, MarkKind::Docstring])
                || old.text.contains(text)
            {
                continue;
            }
            let Some(loss) = loss(edit, old, line, elision) else {
                log_dropped(Rule::Placeholder, edit.new, span.start, "no code was lost there");
                continue;
            };
            let message = "a placeholder comment replaced real code".to_owned();
            found.proven(&loss, edit.new, span, message).help = Some(format!(
                "the change deleted {} of code here; put back what should have stayed",
                counted(loss.lines, "line")
            ));
        }
    }
}

/// Weighs the code that was removed around a new line against what was added there.
fn loss(edit: &Edit<'_>, old: Source<'_>, line: u32, elision: Elision) -> Option<Loss> {
    let is_code = |text: &str| {
        text.contains(char::is_alphanumeric) && !is_comment(text) && Elision::of(text).is_none()
    };
    let count = |source: Source<'_>, lines: &Range<u32>| {
        lines.clone().filter(|index| is_code(source.line(index + 1).trim())).count()
    };
    let nearby = edit.hunks.iter().filter(|hunk| {
        hunk.after.start < line + NEARBY_LINES && line <= hunk.after.end + NEARBY_LINES
    });
    let removed: usize = nearby.clone().map(|hunk| count(old, &hunk.before)).sum();
    let added: usize = nearby.map(|hunk| count(edit.new, &hunk.after)).sum();
    let is_loss = match elision {
        // Dots alone say less, so they must stand where more is missing.
        Elision::Dots => removed >= added + MIN_CLEAR_LOSS,
        Elision::Words => removed > added,
        Elision::WordsAndDots => removed > added || removed >= MIN_CLEAR_LOSS,
    };
    is_loss.then_some(Loss { lines: removed })
}

#[cfg(test)]
mod tests {
    use crate::analysis::elision::Elision;
    use sextant_fixture::check_change;

    #[test]
    fn elisions_are_told_from_ordinary_comments() {
        for comment in [
            "// ... existing code ...",
            "# ... rest of the method unchanged ...",
            "/* ... (rest of the function remains the same) */",
            "// rest of the implementation",
            "# Existing logic goes here",
            "// (other methods unchanged)",
            "{/* … remaining fields … */}",
            "// implementation omitted for brevity",
            "pass  # keep existing implementation",
            "<!-- ... same as before -->",
        ] {
            assert!(Elision::of(comment).is_some(), "{comment}");
        }
        for comment in [
            "// ... and then we retry",
            "# The rest of the line is a comment",
            "// Keep existing behaviour for old clients",
            "// Other fields are ignored",
            "// Leave the input unchanged",
            "# wait for it...",
            "call(...existing)",
        ] {
            assert!(Elision::of(comment).is_none(), "{comment}");
        }
    }

    #[test]
    fn only_a_comment_that_replaced_code_is_an_error() {
        check_change(
            "
=== a.py (before)
def save(order):
    order.check()
    order.write()
=== a.py (after)
def save(order):
    order.check()
    # ... rest of the function unchanged ...
#^ error placeholder: deleted 1 line
=== b.py (before)
a = 1
=== b.py (after)
a = 1
# ... existing code ...
",
        );
    }
}
