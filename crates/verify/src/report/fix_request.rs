//! The message that sends a turn back to the model.

use itertools::Itertools;
use sextant_index::Root;
use sextant_syntax::printable;

use super::{Finding, Report, counted};

const TAG: &str = "[sextant-verify-auto-fix]";
/// In bytes, for the causes and their places.
const BUDGET: usize = 4000;
/// Places shown with their source lines. The rest of a cause's places are only listed.
const QUOTED_PLACES: usize = 5;
const LISTED_FILES: usize = 15;
const LISTED_LINES: usize = 12;

pub(super) fn write(report: &Report, root: &Root) -> String {
    let shown = |path: &str| printable(&root.display(path)).into_owned();
    let mut causes = report
        .errors()
        .into_group_map_by(|error| (error.rule, &error.message))
        .into_iter()
        .collect_vec();
    // A file that does not parse hides the rest, so the rules' own order comes first.
    causes.sort_by_key(|((rule, _), places)| {
        (*rule, &places[0].path, places[0].line, places[0].column)
    });

    let errors = counted(report.errors().count(), "error");
    let mut text = format!(
        "{TAG} Your changes in this turn left {errors}. Fix them, then finish. Lines after `|` are quoted source.\n"
    );
    let quoted = (QUOTED_PLACES * 3 / causes.len().max(1)).clamp(1, QUOTED_PLACES);
    let mut spent = 0;
    for (number, (_, places)) in causes.iter().enumerate() {
        let part = cause(number + 1, places, quoted, &shown);
        spent += part.len();
        if spent > BUDGET && number > 0 {
            let left: usize = causes[number..].iter().map(|(_, places)| places.len()).sum();
            text += &format!(
                "\n{} will be listed once these are fixed.\n",
                counted(left, "more error")
            );
            break;
        }
        text += &part;
    }
    if !report.tests_to_run.is_empty() {
        text += &format!(
            "\nTests worth running: {}\n",
            report.tests_to_run.iter().map(|path| shown(path)).join(", ")
        );
    }
    text
}

fn cause(
    number: usize,
    places: &[&Finding],
    quoted: usize,
    shown: &impl Fn(&str) -> String,
) -> String {
    let Finding { rule, message, help, .. } = places[0];
    let mut text = format!("\n{number}. {message} [{rule}]\n");
    if let Some(help) = help {
        text += &format!("   {help}\n");
    }
    let places =
        places.iter().dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line)).collect_vec();
    let (quoted, rest) = places.split_at(quoted.min(places.len()));
    for place in quoted {
        text += &format!("   {}:{} | {}\n", shown(&place.path), place.line, place.source.trim());
    }
    if !rest.is_empty() {
        let mut listed = 0;
        let files = rest.chunk_by(|a, b| a.path == b.path).take(LISTED_FILES).map(|file| {
            listed += file.len().min(LISTED_LINES);
            format!(
                "{}:{}",
                shown(&file[0].path),
                file.iter().take(LISTED_LINES).map(|place| place.line).join(",")
            )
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
