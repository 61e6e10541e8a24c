//! `weakened-test`: an existing test is now skipped, or has lost all of its assertions.
//!
//! A warning: that is one way to make a failing suite pass.

use itertools::Itertools;
use sextant_facts::{Dialect, Flags, Language, MarkKind, Span, Symbol};

use super::Found;
use crate::analysis::Review;
use crate::change::Source;

const SKIPS: [&str; 11] = [
    "skip",
    "skipTest",
    "xfail",
    "expectedFailure",
    "xit",
    "xtest",
    "todo",
    "Skip",
    "Skipf",
    "SkipNow",
    "ignore",
];
/// How the names of assertions start.
const ASSERTIONS: [&str; 10] = [
    "assert",
    "debug_assert",
    "expect",
    "should",
    "require",
    "raises",
    "check",
    "Error",
    "Fatal",
    "Fail",
];

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in review.parsed_edits() {
        let Some(old) = edit.old else { continue };
        let earlier = tests(old).into_group_map();
        for (title, test) in tests(edit.new).filter(|(_, test)| edit.touches(test.span)) {
            // Tests in different groups may share a title.
            let Some(namesakes) = earlier.get(&title) else { continue };
            if let Some((name, at)) = skip(edit.new, test)
                && edit.wrote(at)
                && namesakes.iter().all(|was| skip(old, was).is_none())
            {
                found.warning(
                    edit.new,
                    Span::new(at, at + name.len() as u32),
                    format!("the test `{title}` is now skipped"),
                );
            } else if namesakes.iter().all(|was| asserts(old, was.span))
                && !asserts(edit.new, test.span)
            {
                found.warning(
                    edit.new,
                    Span::new(test.at, test.header_end),
                    format!("the test `{title}` no longer asserts anything"),
                );
            }
        }
    }
}

/// Where a test is told not to run. A skip with a condition, or inside a branch, still lets it.
fn skip<'s>(source: Source<'s>, test: &Symbol) -> Option<(&'s str, u32)> {
    let first_branch =
        source.facts.marked(MarkKind::Branch).find(|branch| branch.start > test.header_end);
    let is_rust = source.file.dialect() == Dialect::Rust;
    uses(source, test.span).find(|&(name, at)| {
        let is_in_head = at < test.header_end && !source.line_at(at).contains("cfg_attr");
        let is_plain_call = !is_rust
            && at > test.header_end
            && first_branch.is_none_or(|branch| at < branch.start)
            && source.file.language() != Some(Language::TypeScript);
        SKIPS.contains(&name) && (is_in_head || is_plain_call)
    })
}

/// Each test with its name or, for `it("title", ...)`, its title.
fn tests(source: Source<'_>) -> impl Iterator<Item = (String, &Symbol)> {
    let is_test = |symbol: &Symbol| symbol.flags.contains(Flags::TEST) && symbol.kind.is_callable();
    source.facts.symbols().filter(move |(_, symbol)| is_test(symbol)).filter_map(
        move |(id, symbol)| {
            if !symbol.flags.contains(Flags::IMPLICIT) {
                return Some((source.facts.qualified_name(id), symbol));
            }
            let title = Span::new(symbol.span.start, symbol.at)
                .of(source.text)
                .split(['"', '\'', '`'])
                .nth(1)?;
            Some((title.to_owned(), symbol))
        },
    )
}

fn uses(source: Source<'_>, within: Span) -> impl Iterator<Item = (&str, u32)> {
    let inside = source.facts.references.iter().filter(move |used| within.contains(used.at));
    inside.map(move |used| (&source.facts[used.name], used.at))
}

fn asserts(source: Source<'_>, test: Span) -> bool {
    source.facts.marked(MarkKind::Assertion).any(|span| test.contains(span.start))
        || uses(source, test).any(|(name, _)| {
            ASSERTIONS.iter().any(|start| name.trim_start_matches('_').starts_with(start))
        })
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

    #[test]
    fn a_skip_or_the_loss_of_every_assertion_is_reported() {
        check_change(
            "
=== test_a.py (before)
import pytest
def test_one(): assert 1
def test_two(): assert 2
=== test_a.py (after)
import pytest
@pytest.mark.skip
#^ warning weakened-test: `test_one` is now skipped
def test_one(): assert 1
def test_two(): print(2)
#^ warning weakened-test: no longer asserts
@pytest.mark.skip
def test_new(): pass
=== a.test.ts (before)
it('adds', () => { expect(1).toBe(1); });
=== a.test.ts (after)
it.skip('adds', () => { expect(1).toBe(1); });
//^ warning weakened-test: `adds`
",
        );
    }
}
