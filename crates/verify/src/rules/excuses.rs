//! Reasons to drop or soften a finding, whichever rule made it.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{MarkKind, Span};

use super::{Issue, Rule, log_dropped};
use crate::Severity;
use crate::change::Change;
use crate::checks::{self, Comments};

/// A comment that speaks for a whole file starts within this many bytes.
const HEADING_BYTES: usize = 2000;
/// Folders of inputs to tests and generators, which are often broken on purpose.
const SPECIMEN_FOLDERS: &str = "fixtures fixture testdata testfixtures testcases snapshots golden corpus \
    compilefail invalid broken malformed";

pub(super) fn apply<'s>(change: &Change<'s>, mut issues: Vec<Issue<'s>>) -> Vec<Issue<'s>> {
    let place = |issue: &Issue<'s>| (issue.source.file, issue.source.line_of(issue.span.start));
    let of = |rule| issues.iter().filter(move |issue| issue.rule == rule);
    let conflicted: FxHashSet<_> =
        of(Rule::ConflictMarker).map(|issue| issue.source.file).collect();
    // Some parsers also reject a second declaration, or an export of an undefined name.
    let explained: FxHashSet<_> = of(Rule::DuplicateDefinition)
        .chain(of(Rule::UndefinedName))
        .chain(of(Rule::RemovedName))
        .map(place)
        .collect();
    let proven: FxHashSet<_> =
        issues.iter().filter(|it| it.severity == Severity::Error).map(place).collect();
    let keys: FxHashSet<_> =
        of(Rule::LiteralMismatch).map(|it| (it.source.file, it.span.start)).collect();
    issues.retain(|issue| {
        let why = match issue.rule {
            Rule::ConflictMarker | Rule::MaskWrittenBack | Rule::Secret => return true,
            _ if conflicted.contains(issue.source.file) => "the file has a merge conflict",
            Rule::Syntax if explained.contains(&place(issue)) => "another rule says it better",
            Rule::LeftoverName
                if proven.contains(&place(issue)) || explained.contains(&place(issue)) =>
            {
                "another rule says it better"
            }
            Rule::RemovedName if keys.contains(&(issue.source.file, issue.span.start)) => {
                "it is reported as a key"
            }
            _ if is_waived(issue) => "a comment waives it",
            _ => return true,
        };
        log_dropped(issue.rule, issue.source, issue.span.start, why);
        false
    });
    for issue in &mut issues {
        let path = issue.source.file.path();
        let is_about_form = matches!(
            issue.rule,
            Rule::Syntax | Rule::BrokenConfig | Rule::ConflictMarker | Rule::Placeholder
        );
        // A specimen that was sound, and no longer is, was not meant to be broken.
        let was_spoiled = issue.rule == Rule::RemovedName
            || change.edit(path).is_none_or(|edit| is_about_form && edit.old.is_some());
        // A project template refers to files that exist only once it is filled in.
        let is_template = || {
            (is_about_form || issue.rule == Rule::MissingModule)
                && path.split('/').any(|folder| matches!(folder, "template" | "templates"))
        };
        let may_be_meant = || {
            is_specimen(path)
                || is_template()
                || checks::of(issue.source.file).expects_broken_code(path)
        };
        if issue.severity == Severity::Error && !was_spoiled && may_be_meant() {
            let (line, why) = (place(issue).1, "the file is a specimen or a template");
            tracing::debug!(rule = %issue.rule, path, line, why, "softened a finding");
            issue.severity = Severity::Warning;
        }
    }
    issues
}

/// Whether a comment tells the language's own checker to expect this fault.
fn is_waived(issue: &Issue<'_>) -> bool {
    let source = issue.source;
    let comments_in = |within: Span| {
        let started = source.facts.marked(MarkKind::Comment).take_while(|it| it.start < within.end);
        let mut parts = started.filter(|it| it.end > within.start).map(|it| {
            Span::new(it.start.max(within.start), it.end.min(within.end)).of(source.text)
        });
        parts.join("\n")
    };
    let on_line = |line| comments_in(source.facts.lines.span(line).unwrap_or_default());
    let line = source.line_of(issue.span.start);
    let heading = Span::from(0..source.text.floor_char_boundary(HEADING_BYTES));
    let comments =
        Comments { beside: on_line(line), above: on_line(line - 1), heading: comments_in(heading) };
    checks::of(source.file).is_waived(issue.rule, &comments)
}

fn is_specimen(path: &str) -> bool {
    let plain = |part: &str| part.to_ascii_lowercase().replace(['_', '-', '.'], "");
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let in_tests = folders.split('/').any(|folder| plain(folder).starts_with("test"));
    let says_broken = ["invalid", "broken", "malformed", "syntaxerror", "bad"]
        .iter()
        .any(|word| plain(name).contains(word));
    let is_listed = |part: &str| SPECIMEN_FOLDERS.split(' ').contains(plain(part).as_str());
    folders.split('/').any(is_listed)
        || (in_tests && folders.split(['/', '_', '-']).any(is_listed))
        || (in_tests && name.ends_with(".json") && name != "package.json")
        || path.contains("{{")
        || (in_tests && says_broken && !name.starts_with("test_") && !name.contains(".test."))
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn only_a_comment_in_the_languages_own_words_waives_a_fault() {
        check_change(
            "
=== __init__.py
=== a.py (after)
print(one)  # noqa: F821
print(two, 'noqa')
#^ error undefined-name
print(three)  # eslint-disable-line
#^ error undefined-name
=== a.ts (after)
export function fee(weight: number) {}
// @ts-expect-error
fee();
console.log('@ts-nocheck');
fee();
//^ error call-mismatch
",
        );
    }
}
