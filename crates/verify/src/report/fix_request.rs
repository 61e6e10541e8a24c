//! The messages that tell the model what it broke.

use std::collections::BTreeSet;

use itertools::Itertools;
use sextant_index::Root;
use sextant_secrets::{MASK, MASK_NOTE};
use sextant_syntax::counted;

use super::{Finding, Report, Severity, diagnostics, shown};

const TAG: &str = "[sextant-verify-auto-fix]";
/// In bytes, for the causes and their places.
const REQUEST_BUDGET: usize = 4000;
const LISTING_BUDGET: usize = 8000;
pub(super) const NOTE_BUDGET: usize = 1500;
/// Places shown with their source lines. The rest of a cause's places are only listed.
const QUOTED_PLACES: usize = 5;
const LISTED_FILES: usize = 15;
const LISTED_LINES: usize = 12;

impl Report {
    /// Sends a turn back, for the errors whose keys are not among `standing`.
    pub fn fix_request(&self, root: &Root, standing: &BTreeSet<String>) -> String {
        let errors = self.errors().filter(|error| !standing.contains(&error.key())).collect_vec();
        let mut text = format!(
            "{TAG} Your changes left {}. Fix each that you did not intend, then finish. If the task \
             calls for one, as with a test written before its code, leave it and say so. \
             Lines after `|` are quoted source.\n{}",
            counted(errors.len(), "error"),
            list(&errors, root, REQUEST_BUDGET)
        );
        if !self.tests_to_run.is_empty() {
            let tests = self.tests_to_run.iter().map(|path| shown(root, path)).join(", ");
            text += &format!("\nTests worth running: {tests}\n");
        }
        text
    }

    /// Goes with a later prompt; none if nothing is broken.
    pub(crate) fn reminder(&self, root: &Root) -> Option<String> {
        let errors = self.errors().chain(self.doubtful()).collect_vec();
        (!errors.is_empty()).then(|| {
            format!(
                "[sextant-verify] Earlier turns left {}, still there now. This is no request: the \
                 user's prompt decides what to do. Lines after `|` are quoted source.\n{}",
                counted(errors.len(), "error"),
                list(&errors, root, NOTE_BUDGET)
            )
        })
    }

    /// For a model that asked for the check. `scope` says which changes it covers.
    pub fn listing(&self, root: &Root, scope: &str) -> String {
        let mut text = format!("{}, {scope}\n", diagnostics::summary(self));
        if !self.findings.is_empty() {
            text += &list(&self.findings.iter().collect_vec(), root, LISTING_BUDGET);
            text += "\n";
        }
        (text + &diagnostics::extent(self, root).join("\n")).trim_end().to_owned()
    }
}

pub(super) fn list(errors: &[&Finding], root: &Root, budget: usize) -> String {
    let mut causes = (errors.iter().copied())
        .into_group_map_by(|error| (&error.rule, (error.severity, &error.message)))
        .into_iter()
        .collect_vec();
    // A file that does not parse hides the rest, so the rules' own order comes first.
    causes.sort_by_key(|((rule, _), places)| {
        (places[0].severity, *rule, &places[0].path, places[0].line, places[0].column)
    });

    let mut text = String::new();
    let quoted = (QUOTED_PLACES * 3 / causes.len().max(1)).clamp(1, QUOTED_PLACES);
    let mut spent = MASK_NOTE.len();
    for (number, (_, places)) in causes.iter().enumerate() {
        let part = cause(number + 1, places, quoted, root);
        spent += part.len();
        if spent > budget && number > 0 {
            let left: usize = causes[number..].iter().map(|(_, places)| places.len()).sum();
            text += &format!("\n{left} more will be listed once these are fixed.\n");
            break;
        }
        text += &part;
    }
    if text.contains(MASK) && errors.iter().any(|error| error.is_masked) {
        text += &format!("\n{MASK_NOTE}\n");
    }
    text
}

fn cause(number: usize, places: &[&Finding], quoted: usize, root: &Root) -> String {
    let Finding { rule, severity, message, help, .. } = places[0];
    let label = if *severity == Severity::Warning { "Warning: " } else { "" };
    let mut text = format!("\n{number}. {label}{message} [{rule}]\n");
    if let Some(help) = help {
        text += &format!("   {help}\n");
    }
    let places =
        places.iter().dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line)).collect_vec();
    let (quoted, rest) = places.split_at(quoted.min(places.len()));
    for place in quoted {
        text +=
            &format!("   {}:{} | {}\n", shown(root, &place.path), place.line, place.source.trim());
    }
    let further =
        places.iter().flat_map(|it| it.further_lines().iter().map(|&line| (&it.path, line)));
    let rest =
        rest.iter().map(|it| (&it.path, it.line)).chain(further).sorted().dedup().collect_vec();
    if !rest.is_empty() {
        let mut listed = 0;
        let files = rest.chunk_by(|a, b| a.0 == b.0).take(LISTED_FILES).map(|file| {
            listed += file.len().min(LISTED_LINES);
            let mut lines = file.iter().take(LISTED_LINES).map(|(_, line)| line);
            format!("{}:{}", shown(root, file[0].0), lines.join(","))
        });
        text += &format!("   Also at {}", files.collect_vec().join("; "));
        text += &if listed < rest.len() {
            format!("; and {} more\n", rest.len() - listed)
        } else {
            "\n".into()
        };
    }
    text
}
