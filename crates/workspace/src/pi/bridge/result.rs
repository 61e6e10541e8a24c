//! What a run of `rp-cli` came to.

use itertools::Itertools;

use crate::args::Args;
use crate::embedded::Outcome;
use crate::gates;
use crate::language::{Call, Segment};
use crate::protocol::{Caller, DeliveredRead, ProgramExit, RpExecParams};
use crate::truncate::lines_field;

const NOT_FOUND: &str = "search block not found";

pub(super) fn text_of(exit: &ProgramExit) -> String {
    [exit.stdout.trim(), exit.stderr.trim()].into_iter().filter(|it| !it.is_empty()).join("\n")
}

/// `rp-cli` only warns when it cannot bind the tab, and then runs the line anyway.
pub(super) fn missed_tab(exit: &ProgramExit) -> bool {
    exit.stderr.lines().any(|line| line.starts_with("Warning: Failed to bind"))
}

pub(super) fn judge(run: &[Segment], exit: &ProgramExit, params: &RpExecParams) -> Outcome {
    let mut outcome = Outcome {
        ok: exit.code == 0,
        text: text_of(exit),
        exit_code: Some(exit.code),
        ..Outcome::default()
    };
    if run.iter().any(|segment| is_edit(&segment.call)) {
        judge_edits(run, exit, params, &mut outcome);
    }
    if missed_tab(exit) {
        outcome.ok = false;
        outcome.text.insert_str(0, "Error: RepoPrompt could not bind the tab, so the line may have run in another. Run `windows`, then rp_bind.\n\n");
    }
    if let [only] = run
        && only.call.tool == "read_file"
    {
        outcome.read = shown_lines(&outcome.text).or_else(|| requested_lines(&only.call));
    }
    outcome
}

fn is_edit(call: &Call) -> bool {
    call.tool == "apply_edits"
}

/// The numbers reported under a Markdown field's name, or a JSON key.
fn counts(report: &str, field: &str, key: &str) -> Vec<u32> {
    let number =
        |rest: &str| rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    let (field, key) = (format!("- **{field}**:"), format!("\"{key}\""));
    if report.trim_start().starts_with('{') {
        return report
            .split(&key)
            .skip(1)
            .filter_map(|rest| number(rest.trim_start().strip_prefix(':')?))
            .collect();
    }
    report.lines().filter_map(|line| number(line.strip_prefix(&field)?)).collect()
}

fn judge_edits(run: &[Segment], exit: &ProgramExit, params: &RpExecParams, outcome: &mut Outcome) {
    // What another command printed, such as a file's text, is no report of an edit.
    let mut reports = exit.stdout.split("\n---\n").collect_vec();
    let has_reached_end = reports.len() >= run.len();
    if reports.len() <= run.len() {
        reports = reports
            .into_iter()
            .zip(run)
            .filter(|(_, it)| is_edit(&it.call))
            .map(|it| it.0)
            .collect();
    }
    let mut partial = None;
    for report in reports {
        let requested = counts(report, "Requested", "edits_requested");
        let applied = counts(report, "Applied", "edits_applied");
        outcome.edit_noop |= applied.contains(&0)
            || counts(report, "Lines changed", "total_lines_changed").contains(&0);
        partial = partial
            .or(applied.into_iter().zip(requested).find(|&(done, asked)| 0 < done && done < asked));
    }
    let is_unmatched = exit.code != 0 && outcome.text.to_lowercase().contains(NOT_FOUND);
    outcome.edit_noop |= is_unmatched;

    if let Some((applied, requested)) = partial {
        outcome.ok = false;
        let news = format!(
            "Error: only {applied} of {requested} edits matched, and RepoPrompt kept those. Read the file before trying again.\n\n"
        );
        outcome.text.insert_str(0, &news);
    } else if outcome.edit_noop {
        let errors = exit.stderr.lines().filter(|line| line.starts_with("Error")).count();
        let is_only_fault =
            exit.code == 0 || (has_reached_end && errors <= 1 && (is_unmatched || run.len() == 1));
        outcome.ok = is_only_fault && !params.line.fail_on_noop_edits;
        outcome.text += &format!("\n\n{}", gates::noop_verdict(&params.line, Caller::Tool));
    }
}

/// The lines of a read, as its heading gives them.
fn shown_lines(text: &str) -> Option<DeliveredRead> {
    let heading = text.lines().take_while(|line| !line.starts_with("```")).collect_vec();
    let (first_line, last_line, total_lines) = heading.iter().find_map(|line| lines_field(line))?;
    let path = heading.iter().find_map(|line| line.strip_prefix("- **Path**: "))?.trim_matches('`');
    let body_line = heading.len() as u32 + 1;
    let is_all_there = text.lines().count() as u64
        > u64::from(body_line) + u64::from(last_line.saturating_sub(first_line));
    Some(DeliveredRead {
        path: path.to_owned(),
        first_line,
        last_line,
        total_lines,
        body_line: if is_all_there && (1..=last_line).contains(&first_line) {
            body_line
        } else {
            0
        },
        cacheable: !text.contains('\u{fffd}'),
    })
}

/// The lines that a read asked for, where the answer has no heading.
fn requested_lines(call: &Call) -> Option<DeliveredRead> {
    let args = Args::new(&call.args, None);
    let first_line = args.count("start_line").ok()?.unwrap_or(1);
    let last_line = match args.count("limit").ok()? {
        Some(limit) => first_line.checked_add(limit)?.checked_sub(1)?,
        None if first_line == 1 => u32::MAX,
        None => return None,
    };
    let path = args.required("path").ok()?;
    Some(DeliveredRead {
        path,
        first_line,
        last_line,
        total_lines: u32::MAX,
        body_line: 0,
        cacheable: false,
    })
}
