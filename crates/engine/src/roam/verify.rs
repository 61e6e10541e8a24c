//! `roam verify`, narrowed to one turn's changes.

use serde::{Deserialize, Serialize};
use sextant_index::{Index, Root, Skipped};
use sextant_secrets::{MASK, MASK_NOTE, is_secret_file, redact};
use sextant_syntax::printable;
use sextant_verify::{ChangedFile, Reaction, Severity, Turn};
use ts_rs::TS;

use crate::Error;

const FIX_TAG: &str = "[roam-verify-auto-fix]";
const MAX_ERRORS_SENT: usize = 20;
const MAX_MESSAGE_BYTES: usize = 400;

/// What roam makes of a turn.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoamVerdict {
    /// Its violations, errors first.
    pub findings: Vec<RoamFinding>,
    /// The changed files, if roam could not finish.
    pub skipped: Vec<Skipped>,
    /// The same, for people.
    pub text: String,
    /// What to do about it.
    #[serde(flatten)]
    pub reaction: Reaction,
    /// Once a turn that changed files is over: those that are still changed.
    pub changed: Option<Vec<String>>,
}

/// One of roam's violations.
#[derive(Debug, Serialize, TS)]
pub struct RoamFinding {
    /// roam's category.
    pub rule: String,
    /// An error for `FAIL`.
    pub severity: Severity,
    /// From the root; empty when roam names no file.
    pub path: String,
    /// 1 when roam names none.
    pub line: u32,
    /// What is wrong, and roam's remedy.
    pub message: String,
}

#[derive(Deserialize)]
struct Answer {
    summary: Summary,
    #[serde(default)]
    violations: Vec<Violation>,
}

#[derive(Deserialize)]
struct Summary {
    verification_complete: Option<bool>,
    state: Option<String>,
}

#[derive(Deserialize)]
struct Violation {
    category: String,
    severity: String,
    file: Option<String>,
    line: Option<u32>,
    message: String,
    fix: Option<String>,
}

/// None if there is nothing new to check.
pub(crate) fn verify(
    turn: &mut Turn,
    index: &Index,
    timeout_ms: u32,
    may_ask: bool,
) -> Result<Option<RoamVerdict>, Error> {
    let (root, Some(changes)) = (index.root(), turn.changes(index)?) else { return Ok(None) };
    let (findings, skipped) = check(root, &changes, timeout_ms)?;
    let mut rows: Vec<_> = findings.iter().map(|finding| row(root, finding)).collect();
    rows.extend(skipped.iter().map(|Skipped { path, reason }| {
        printable(&format!("{}: not checked: {reason}", root.display(path))).into_owned()
    }));
    let (errors, notes) =
        rows.split_at(findings.partition_point(|finding| finding.severity == Severity::Error));
    let reaction =
        turn.react(errors.iter().cloned().collect(), notes.to_vec(), may_ask, |standing| {
            fix_request(
                &errors.iter().filter(|it| !standing.contains(*it)).cloned().collect::<Vec<_>>(),
            )
        });
    let still_changed = changes.into_iter().map(|file| file.path);
    let changed =
        turn.take_changed().map(|paths| still_changed.filter(|it| paths.contains(it)).collect());
    Ok(Some(RoamVerdict { findings, skipped, text: rows.join("\n"), reaction, changed }))
}

fn check(
    root: &Root,
    changes: &[ChangedFile],
    timeout_ms: u32,
) -> Result<(Vec<RoamFinding>, Vec<Skipped>), Error> {
    if changes.is_empty() {
        return Ok(Default::default());
    }
    let lines = changes.iter().map(changed_lines).collect::<Vec<_>>().join(",");
    let mut arguments = vec!["verify", "--auto", "--diff-only", "--changed-lines", &lines, "--"];
    // Without the files, roam would look only at what differs from `HEAD`, and miss a commit.
    arguments.extend(changes.iter().map(|file| file.path.as_str()));
    let Answer { summary, violations } = super::run(root, &arguments, timeout_ms)?;

    // roam fails closed: when it cannot check, its violations are about itself.
    let is_complete = summary.verification_complete != Some(false);
    let mut findings: Vec<_> =
        violations.into_iter().filter(|_| is_complete).filter_map(|it| finding(root, it)).collect();
    findings.sort_by_key(|finding| finding.severity != Severity::Error);
    let reason = format!("roam could not finish ({})", summary.state.unwrap_or_default());
    let skipped: Vec<_> = (changes.iter().filter(|_| !is_complete))
        .map(|file| Skipped { path: file.path.clone(), reason: reason.clone() })
        .collect();
    Ok((findings, skipped))
}

/// A file with no range would be judged whole, so one that is gone gets its first line.
fn changed_lines(ChangedFile { path, lines, .. }: &ChangedFile) -> String {
    let ranges: Vec<_> =
        lines.iter().map(|run| format!("{path}:{}-{}", run.start, run.end)).collect();
    if ranges.is_empty() { format!("{path}:1") } else { ranges.join(",") }
}

fn finding(root: &Root, violation: Violation) -> Option<RoamFinding> {
    let Violation { category, severity, file, line, message, fix } = violation;
    let severity = match severity.as_str() {
        "FAIL" if category != "verification" => Severity::Error,
        "FAIL" | "WARN" => Severity::Warning,
        _ => return None,
    };
    let path = file.unwrap_or_default();
    let remedy = fix.filter(|fix| !fix.is_empty()).map(|fix| format!(" (fix: {fix})"));
    let message = message + &remedy.unwrap_or_default();
    let names_withheld =
        message.split([' ', '`', '\'', '(', ')', ',']).any(|it| super::is_withheld(root, it));
    let message = if root.withholds(&path) || names_withheld {
        "not described, as the user withholds the file's text".to_owned()
    } else if is_secret_file(&path) {
        "not quoted, as the file holds secrets".to_owned()
    } else {
        redact("", &message).replace('\n', " ")
    };
    let message = super::head(&message, MAX_MESSAGE_BYTES).to_owned();
    Some(RoamFinding { rule: category, severity, path, line: line.unwrap_or(1), message })
}

fn row(root: &Root, RoamFinding { rule, severity, path, line, message }: &RoamFinding) -> String {
    let place =
        if path.is_empty() { String::new() } else { format!("{}:{line}: ", root.display(path)) };
    let label = if *severity == Severity::Error { "error" } else { "warning" };
    printable(&format!("{place}{label}[{rule}]: {message}")).into_owned()
}

fn fix_request(errors: &[String]) -> String {
    let (sent, rest) = errors.split_at(errors.len().min(MAX_ERRORS_SENT));
    let mut more =
        if rest.is_empty() { String::new() } else { format!("\nand {} more", rest.len()) };
    if sent.iter().any(|error| error.contains(MASK)) {
        more += &format!("\n{MASK_NOTE}");
    }
    format!(
        "{FIX_TAG} roam found these errors in what you changed. Fix them, or say why they are intended \
         or no errors.\n\n{}{more}",
        sent.join("\n")
    )
}
