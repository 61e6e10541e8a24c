//! Findings as a compiler would print them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;
use sextant_index::Root;
use sextant_syntax::counted;

use super::{Coverage, Finding, Report, Severity, coverage, shown};

/// Nobody reads more than this. The JSON has them all.
const MAX_SHOWN: usize = 100;

pub(super) fn render(report: &Report, root: &Root) -> String {
    let mut parts: Vec<_> =
        report.findings.iter().take(MAX_SHOWN).map(|f| diagnostic(f, root) + "\n").collect();
    if let Some(more @ 1..) = report.findings.len().checked_sub(MAX_SHOWN) {
        parts.push(format!("{more} more not shown; --json lists them all"));
    }
    parts.extend(extent(report, root));
    parts.push(summary(report));
    parts.join("\n")
}

/// The lines that say what was checked, and how deeply.
pub(super) fn extent(report: &Report, root: &Root) -> Vec<String> {
    let skipped = report.skipped.iter();
    let skipped = skipped.map(|it| format!("skipped {}: {}", shown(root, &it.path), it.reason));
    skipped.chain(coverage::lines(&unskipped(report), root)).collect()
}

fn unskipped(report: &Report) -> Vec<Coverage> {
    let is_skipped = |path| report.skipped.binary_search_by_key(&path, |it| &it.path).is_ok();
    report.coverage.iter().filter(|it| !is_skipped(&it.path)).cloned().collect()
}

fn diagnostic(finding: &Finding, root: &Root) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let snippet = Snippet::source(&finding.source)
        .line_start(finding.line as usize)
        .path(shown(root, &finding.path))
        .annotation(AnnotationKind::Primary.span(finding.underlined.clone()));
    let help = finding.help.iter().map(|help| Level::HELP.message(help));
    let group = level
        .primary_title(&finding.message)
        .id(finding.rule.name())
        .element(snippet)
        .elements(help);
    // The quoted line may be cut or masked, so the column worked out from it may be off.
    let column = finding.source[..finding.underlined.start].chars().count() + 1;
    let place = |column| format!(":{}:{column}\n", finding.line);
    Renderer::plain().render(&[group]).replacen(&place(column), &place(finding.column as usize), 1)
}

pub(super) fn summary(report: &Report) -> String {
    let checked = unskipped(report);
    let errors = report.errors().count();
    let files = counted(report.changed_files, "changed file");
    let outcome = match (errors, report.findings.len() - errors) {
        (0, 0) if report.skipped.is_empty() && report.changed_files == 0 => {
            "no changes to check".into()
        }
        (0, 0) if report.skipped.is_empty() => format!("no problems found in {files}"),
        (0, 0) if checked.is_empty() => "no file was checked in full".into(),
        (0, 0) => format!("{} passed", counted(checked.len(), "changed file")),
        (0, warnings) => format!("{} in {files}", counted(warnings, "warning")),
        (_, 0) => format!("{} from {files}", counted(errors, "error")),
        (_, warnings) => format!(
            "{} and {} from {files}",
            counted(errors, "error"),
            counted(warnings, "warning")
        ),
    };
    let outcome = outcome + &shortfall(&checked);
    match report.skipped.len() {
        0 => outcome,
        skipped => format!("{outcome}; {skipped} skipped"),
    }
}

/// Says how many files got less than a check of their names, if any did.
fn shortfall(checked: &[Coverage]) -> String {
    match &coverage::by_depth(checked)[..] {
        _ if checked.iter().all(Coverage::is_deep) => String::new(),
        [all] => format!(" ({})", all[0].label()),
        depths => {
            let shallow = depths.iter().filter(|files| !files[0].is_deep());
            let mut counts = shallow.map(|files| format!("{} {}", files.len(), files[0].label()));
            format!(" ({})", counts.join(", "))
        }
    }
}
