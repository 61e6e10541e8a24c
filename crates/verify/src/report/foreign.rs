//! The findings of a project's own checkers, among ours.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;
use sextant_facts::Span;
use sextant_index::Root;
use sextant_secrets::Redactor;
use ts_rs::TS;

use super::{Finding, Level, Report, Severity, withheld};
use crate::Rule;
use crate::change::{Change, Source};
use crate::checkers::{Checked, Fault, Outcome};

/// How far a call's arguments are followed.
const MAX_STATEMENT_LINES: usize = 40;

/// What made a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema, TS)]
#[serde(untagged)]
pub enum Finder {
    /// One of our rules.
    Rule(Rule),
    /// One of the project's checkers: `CHECKER/CODE`, or `CHECKER`.
    Checker(String),
}

impl Finder {
    /// Its name in output.
    pub fn name(&self) -> &str {
        match self {
            Self::Rule(rule) => rule.name(),
            Self::Checker(name) => name,
        }
    }
}

impl fmt::Display for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl PartialEq<Rule> for Finder {
    fn eq(&self, rule: &Rule) -> bool {
        *self == Self::Rule(*rule)
    }
}

/// A checker's finding, and the line of the bracket that encloses it.
pub(crate) struct Foreign {
    finding: Finding,
    enclosing_line: Option<u32>,
}

/// Leaves out the faults in files that are ignored or installed, which are not the change's to mend.
pub(crate) fn foreign_findings(change: &Change<'_>, faults: &[Fault]) -> Vec<Foreign> {
    let mut redactors = FxHashMap::default();
    let secrecy = withheld::Secrecy::of(change);
    let foreign = |fault: &Fault| {
        let source = change.now.source(change.now.snapshot.file(&fault.path)?)?;
        let span = word_at(source, fault.line, fault.column)?;
        let redactor = redactors.entry(source.file.path());
        let redactor = redactor.or_insert_with(|| Redactor::new(source.file.path(), source.text));
        let severity = if fault.is_new { Severity::Error } else { Severity::Warning };
        let rule = Finder::Checker(super::safe(&fault.rule, &[]));
        let said = (&*fault.message, fault.help.as_deref());
        let mut finding = Finding::at(rule, severity, source, span, said, redactor);
        secrecy.conceal(change, source, &mut finding);
        if !fault.is_new {
            finding.message += " (perhaps older than the change)";
        }
        Some(Foreign { finding, enclosing_line: enclosing_line(source, span.start) })
    };
    faults.iter().filter_map(foreign).collect()
}

/// The word or sign at a place, or with no column all of the line. An error at the end of a file
/// may be past its last line.
fn word_at(source: Source<'_>, line: u32, column: u32) -> Option<Span> {
    let last = source.line_of(source.text.trim_end().len() as u32);
    let line = source.facts.lines.span(line.min(last))?;
    let text = line.of(source.text);
    let rest = match column.checked_sub(1) {
        Some(skipped) => {
            text.char_indices().nth(skipped as usize).map_or("", |(at, _)| &text[at..])
        }
        None => text.trim_start(),
    };
    let word = rest.find(|c: char| column > 0 && !c.is_alphanumeric() && c != '_');
    let length = word.unwrap_or(rest.len()).max(rest.chars().next().map_or(0, char::len_utf8));
    let start = line.start as usize + text.len() - rest.len();
    Some((start..start + length).into())
}

/// The line on which the innermost bracket around `offset` opens, if there is one.
fn enclosing_line(source: Source<'_>, offset: u32) -> Option<u32> {
    let (mut depth, mut lines) = (0, 0);
    for (at, byte) in source.text.as_bytes()[..offset as usize].iter().enumerate().rev() {
        match byte {
            b')' | b'}' => depth += 1,
            b'(' | b'{' if depth == 0 => return Some(source.line_of(at as u32)),
            b'(' | b'{' => depth -= 1,
            b'\n' if lines == MAX_STATEMENT_LINES => break,
            b'\n' => lines += 1,
            _ => {}
        }
    }
    None
}

impl Report {
    /// Whether a checker that the change concerns has yet to run.
    pub(crate) fn awaits_checkers(&self) -> bool {
        self.checkers.iter().any(|it| it.outcome == Outcome::Pending)
    }

    /// Adds what the rules have not found. Where both found a fault, ours stays: it names the cause.
    pub(crate) fn with_checked(
        mut self,
        mut all: Vec<Foreign>,
        checked: Checked,
        root: &Root,
    ) -> Self {
        for own in self.errors() {
            drop_echoes(own, &mut all);
        }
        // Two checkers may read one file, as may two projects of one checker.
        let mut first_at = FxHashMap::default();
        let mut said = FxHashSet::default();
        let mut theirs: Vec<_> = all.into_iter().map(|it| it.finding).collect();
        theirs.sort_by_key(|it| it.severity);
        theirs.retain(|it| {
            let checker = it.rule.name().split('/').next().map(str::to_owned);
            *first_at.entry((it.path.clone(), it.line)).or_insert_with(|| checker.clone())
                == checker
                && said.insert((it.path.clone(), it.line, it.column, it.message.clone()))
        });
        // A checker's error settles what a rule only suspected.
        let is_settled = |own: &Finding| {
            let errors = theirs.iter().filter(|it| it.severity == Severity::Error);
            let mut here = errors.filter(|it| (&it.path, it.line) == (&own.path, own.line));
            own.rule != Rule::Secret && here.any(|it| overlaps(own, it))
        };
        self.findings.retain(|own| own.severity == Severity::Error || !is_settled(own));
        self.findings.extend(theirs);
        for file in self.coverage.iter_mut().filter(|it| !it.is_deleted && !it.is_unread) {
            if checked.covered.contains(&file.path) {
                file.level = Level::Types;
            }
        }
        self.checkers = checked.runs;
        self.rendered(root)
    }
}

/// Whether a checker's finding on the same line points at our fault, or names it.
fn overlaps(own: &Finding, theirs: &Finding) -> bool {
    let fault = &own.source[own.underlined.clone()];
    (own.column..own.column + fault.chars().count().max(1) as u32).contains(&theirs.column)
        || !fault.is_empty() && crate::words::mentions(&theirs.message, fault)
}

/// Removes what only repeats our error `own`.
fn drop_echoes(own: &Finding, all: &mut Vec<Foreign>) {
    let count = all.len();
    // What a checker says of a file that does not parse follows from that.
    let is_unparsed =
        [Rule::Syntax, Rule::ConflictMarker, Rule::BrokenConfig].iter().any(|it| own.rule == *it);
    all.retain(|Foreign { finding, .. }| {
        finding.path != own.path
            || !is_unparsed && (finding.line != own.line || !overlaps(own, finding))
    });
    // A checker may point at the argument, or at the closing bracket, where we point at the call.
    let is_near = |it: &Foreign| {
        let is_inside = own.rule == Rule::CallMismatch && it.enclosing_line == Some(own.line);
        it.finding.path == own.path && (it.finding.line == own.line || is_inside)
    };
    let distance =
        |it: &Foreign| (it.finding.line - own.line, it.finding.column.abs_diff(own.column));
    let nearest =
        all.iter().enumerate().filter(|(_, it)| is_near(it)).min_by_key(|(_, it)| distance(it));
    if let Some((at, _)) = nearest.filter(|_| all.len() == count) {
        all.remove(at);
    }
}
