//! What a check found, as data, as diagnostics for people, and as a request to the model.

mod coverage;
mod diagnostics;
mod doubt;
mod fix_request;
mod foreign;
mod quote;
mod stranded;
mod tests_to_run;
mod withheld;

use std::ops::Range;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;
use sextant_facts::Span;
use sextant_index::{Root, Skipped};
use sextant_secrets::{MASK, Redactor, redact};
use sextant_syntax::printable;
use ts_rs::TS;

pub use self::coverage::{Coverage, Level};
pub use self::foreign::Finder;
pub(crate) use self::foreign::foreign_findings;
pub(crate) use self::quote::quote;
use self::stranded::Stranded;
pub use self::stranded::StrandedUses;
pub(crate) use self::stranded::Told;
use crate::Rule;
use crate::change::{Change, Source};
use crate::checkers::CheckerRun;
use crate::rules::Issue;

/// How much of a long line is quoted, in bytes on each side of the fault.
const EXCERPT_REACH: usize = 120;
const MAX_MESSAGE_BYTES: usize = 400;
/// A shorter secret is in a message by chance.
const MIN_REPEATED_BYTES: usize = 6;

/// How sure a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The change provably broke something.
    Error,
    /// Worth a look, but not worth a model's turn.
    Warning,
}

/// One fault that the change brought in.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct Finding {
    /// The rule or the checker that found it.
    pub rule: Finder,
    /// Whether it is proven.
    pub severity: Severity,
    /// The file's path from the root.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// What is wrong. Findings with one cause have one message.
    pub message: String,
    /// The change that caused it, or a name that was probably meant.
    pub help: Option<String>,
    /// The line, safe to show, and the part of that to underline.
    #[serde(skip)]
    pub(crate) source: String,
    #[serde(skip)]
    pub(crate) underlined: Range<usize>,
    /// Whether a secret was masked in it. A file may also hold the mask as its own text.
    #[serde(skip)]
    pub(crate) is_masked: bool,
    /// It would be an error if the agent were known to have caused it.
    #[serde(skip)]
    pub(crate) is_doubtful: bool,
    /// Set if it is a use that a change elsewhere left behind.
    #[serde(skip)]
    stranded: Option<Stranded>,
}

/// The outcome of a check.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Errors first, then by place.
    pub findings: Vec<Finding>,
    /// The changed source files that were not checked, or only in part.
    pub skipped: Vec<Skipped>,
    /// How many files the change added, edited or deleted.
    pub changed_files: usize,
    /// Each of those files with the deepest check that it got, in order of path.
    pub coverage: Vec<Coverage>,
    /// The project's own checkers that the change concerned, if they were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<CheckerRun>>", optional)]
    pub checkers: Vec<CheckerRun>,
    /// Compiler-style diagnostics, with paths from the working folder.
    pub text: String,
    #[serde(skip)]
    tests_to_run: Vec<String>,
}

impl Report {
    /// `skipped` and `opaque` are the changed files that `change` lacks.
    pub(crate) fn new<'s>(
        change: &Change<'s>,
        rules: &[Rule],
        issues: Vec<Issue<'s>>,
        skipped: Vec<Skipped>,
        opaque: &[String],
    ) -> Self {
        let root = change.now.snapshot.root();
        let mut report = Self::unchecked(root, skipped, opaque);
        report.skipped.extend(change.skipped());
        report.coverage.extend(coverage::of(change, rules));
        report.tests_to_run = tests_to_run::find(change, &issues);
        report.findings = Finding::all(change, issues);
        report.rendered(root)
    }

    /// The report on a change in which there is nothing to check.
    pub(crate) fn unchecked(root: &Root, skipped: Vec<Skipped>, opaque: &[String]) -> Self {
        let unread = skipped.iter().map(|it| &it.path).chain(opaque);
        Self {
            findings: Vec::new(),
            coverage: unread.map(|path| Coverage::unread(path)).collect(),
            skipped,
            changed_files: 0,
            checkers: Vec::new(),
            text: String::new(),
            tests_to_run: Vec::new(),
        }
        .rendered(root)
    }

    /// Puts its parts in order, and writes `text` anew. Call it after changing any of them.
    pub(crate) fn rendered(mut self, root: &Root) -> Self {
        self.coverage.sort_by(|a, b| (&a.path, a.is_unread).cmp(&(&b.path, b.is_unread)));
        self.coverage.dedup_by(|a, b| a.path == b.path);
        self.changed_files = self.coverage.len();
        self.findings.sort_by(|a, b| {
            (a.severity, &a.path, a.line, a.column).cmp(&(b.severity, &b.path, b.line, b.column))
        });
        self.skipped.sort_unstable();
        self.text = diagnostics::render(&self, root);
        self
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// The findings that are errors.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }
}

impl Finding {
    /// The same for one fault from check to check, though its line moves.
    pub(crate) fn key(&self) -> String {
        format!("{}\0{}\0{}", self.path, self.message, self.source)
    }

    pub(crate) fn all<'s>(change: &Change<'s>, issues: Vec<Issue<'s>>) -> Vec<Self> {
        let mut redactors = FxHashMap::default();
        let finding = |issue: Issue<'s>| {
            let Source { file, text, .. } = issue.source;
            let redactor = redactors.entry((file.path(), file.hash()));
            Self::new(change, redactor.or_insert_with(|| Redactor::new(file.path(), text)), issue)
        };
        issues.into_iter().map(finding).collect()
    }

    fn new<'s>(change: &Change<'s>, redactor: &Redactor<'_>, issue: Issue<'s>) -> Self {
        let stranded = Stranded::of(change, &issue);
        let Issue { rule, severity, source, span, message, help, .. } = issue;
        let said = (&*message, help.as_deref());
        let found = Self::at(Finder::Rule(rule), severity, source, span, said, redactor);
        let mut finding = Self { stranded, ..found };
        withheld::conceal(change, source, &mut finding);
        finding
    }

    /// Masks secrets, and takes no account of withheld files.
    fn at(
        rule: Finder,
        severity: Severity,
        source: Source<'_>,
        span: Span,
        (message, help): (&str, Option<&str>),
        redactor: &Redactor<'_>,
    ) -> Self {
        let at = source.text.floor_char_boundary(span.start as usize) as u32;
        let (quoted, fault) = quoted_part(source, Span::new(at, span.end));
        let (excerpt, underlined) = excerpt(source.text, redactor, quoted, fault);
        let secrets = redactor.secrets(quoted).map(|it| it.span.of(source.text));
        let secrets: Vec<_> = secrets.filter(|it| it.len() >= MIN_REPEATED_BYTES).collect();
        let shown = safe(message, &secrets);
        Self {
            rule,
            severity,
            path: source.file.path().to_owned(),
            line: source.line_of(at),
            column: source.facts.lines.column_of(at, source.text),
            is_masked: redactor.secrets(quoted).next().is_some()
                || shown.contains(MASK) && !message.contains(MASK),
            message: shown,
            help: help.map(|help| safe(help, &secrets)),
            source: excerpt,
            underlined,
            is_doubtful: false,
            stranded: None,
        }
    }
}

/// A path as it opens from the working folder, safe to show.
fn shown(root: &Root, path: &str) -> String {
    printable(&root.display(path)).into_owned()
}

/// `message` masked and cut. It may repeat, out of their context, the `secrets` of its line.
fn safe(message: &str, secrets: &[&str]) -> String {
    let message = secrets.iter().fold(message.to_owned(), |text, it| text.replace(it, MASK));
    let message = redact("", &message);
    let end = message.floor_char_boundary(MAX_MESSAGE_BYTES);
    printable(&message[..end]).into_owned() + if end < message.len() { "..." } else { "" }
}

/// What is quoted of the line on which `span` starts, and the part of `span` in that.
fn quoted_part(source: Source<'_>, span: Span) -> (Span, Span) {
    let line = source.facts.lines.span(source.line_of(span.start)).unwrap_or_default();
    let within = |offset: usize| {
        source.text.floor_char_boundary(offset.clamp(line.start as usize, line.end as usize))
    };
    let start = within(span.start as usize);
    let end = within((span.end as usize).clamp(start, start + EXCERPT_REACH));
    let quoted = within(start.saturating_sub(EXCERPT_REACH))..within(end + EXCERPT_REACH);
    (quoted.into(), (start..end).into())
}

/// The text of `quoted`, safe to show, and where `fault` falls in it.
fn excerpt(
    text: &str,
    redactor: &Redactor<'_>,
    quoted: Span,
    fault: Span,
) -> (String, Range<usize>) {
    let masked = redactor.excerpt(quoted);
    let parts = if masked == quoted.of(text) {
        [Span::new(quoted.start, fault.start), fault, Span::new(fault.end, quoted.end)]
            .map(|part| part.of(text))
    } else {
        let (indent, rest) = masked.split_at(masked.len() - masked.trim_start().len());
        [indent, rest, ""]
    };
    let [lead, fault, tail] = parts.map(printable);
    (format!("{lead}{fault}{tail}"), lead.len()..lead.len() + fault.len())
}
