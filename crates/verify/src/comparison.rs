//! A change in full, for someone who reviews it: every file's hunks, and the findings.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::Dialect;
use sextant_index::Snapshot;
use sextant_index::comparison::{Between, Comparison, FileDiff, Hunk, Remark, Tip};
use sextant_syntax::{dialect_of, facts_of, without_outputs};

use crate::baseline::revision::Revision;
use crate::baseline::{Baseline, is_read};
use crate::change::{Moves, Version};
use crate::staged::NextCommit;
use crate::{Error, Finding, Report, Rule, Severity, check, diff};

/// A prompt waits for the comparison, so the rules do not run on a change of more source files
/// than this, or of more bytes in them.
const MAX_CHECKED_FILES: usize = 200;
const MAX_CHECKED_BYTES: usize = 4 << 20;

/// Compares two states of the tree, of which `disk` is the present one.
pub fn compare<'i>(
    disk: &Snapshot<'i>,
    Between { base, tip }: &Between,
    disabled_rules: &[String],
) -> Result<Comparison<'i>, Error> {
    let (root, rules) = (disk.root(), Rule::all_but(disabled_rules)?);
    let earlier = base.as_ref().map_or(Ok(Revision::empty(root)), |it| Revision::read(root, it))?;
    let commit = match tip {
        Tip::Disk => {
            let mut baseline = earlier.baseline(disk)?;
            earlier.confirm_opaque(disk, &mut baseline)?;
            let now = disk.with_texts(std::mem::take(&mut baseline.unindexed));
            return Ok(comparison(now, baseline, |now, baseline| Ok(check(now, baseline, &rules))));
        }
        Tip::Staged => NextCommit::read(root, base.as_deref().filter(|&it| it != "HEAD"))?,
        Tip::Commit(commit) => NextCommit::made(root, earlier, Revision::read(root, commit)?),
    };
    let (with_unstaged, now, baseline) = commit.view(disk)?;
    Ok(comparison(now, baseline, |now, baseline| {
        // What is on disk says nothing of a commit that is already made.
        let with_unstaged = (*tip == Tip::Staged).then_some(&with_unstaged);
        let report = crate::check_with_unstaged(now, with_unstaged, baseline, &rules);
        commit.own_faults(report, disk, &rules)
    }))
}

fn comparison<'i>(
    now: Snapshot<'i>,
    baseline: Baseline,
    check: impl FnOnce(&Snapshot<'i>, Baseline) -> Result<Report, Error>,
) -> Comparison<'i> {
    let files = file_diffs(&now, &baseline);
    let source = files.iter().filter(|it| dialect_of(&it.path).is_source());
    let size = |it: &FileDiff| {
        it.old_text.len().max(now.file(&it.path).map_or(0, |file| file.size() as usize))
    };
    let findings = if files.is_empty() {
        Ok(Vec::new())
    } else if now.is_partial() {
        Err(Error::IndexUnfinished.to_string())
    } else if source.clone().count() > MAX_CHECKED_FILES
        || source.map(size).sum::<usize>() > MAX_CHECKED_BYTES
    {
        Err("the change is too large to verify while a prompt waits".to_owned())
    } else {
        let remarks = |report: Report| report.findings.into_iter().map(remark).collect();
        check(&now, baseline).map(remarks).map_err(|error| error.to_string())
    };
    Comparison { now, files, findings }
}

pub(crate) fn file_diffs(now: &Snapshot<'_>, baseline: &Baseline) -> Vec<FileDiff> {
    let (present, gone): (Vec<_>, Vec<_>) =
        baseline.old_texts.iter().partition(|(path, _)| now.file(path).is_some());
    let gone = gone.into_iter().filter_map(|(path, text)| Some((&**path, text.as_deref()?)));
    let gone = gone.map(|(path, text)| Version { path, text }).collect_vec();
    let moves = Moves::new(&gone, present.iter().filter(|(_, old)| old.is_none()).count());
    let written = |(path, old): &(String, Option<String>)| {
        let file = now.file(path).filter(|file| is_read(file.dialect()));
        let text = file.and_then(|file| now.text(file));
        let old = old.as_ref().map(|text| Version { path, text });
        file_diff(path, old.or_else(|| moves.origin(Version { path, text: text? })), text)
    };
    let mut files: Vec<_> = present.into_par_iter().map(written).collect();
    let moved: FxHashSet<_> = files.iter().filter_map(|it| it.old_path.clone()).collect();
    let deleted = gone.iter().filter(|old| !moved.contains(old.path));
    files.extend(
        deleted.map(|&old| {
            file_diff(old.path, Some(old), is_read(dialect_of(old.path)).then_some(""))
        }),
    );
    let unread = baseline.opaque.iter().chain(baseline.skipped.iter().map(|it| &it.path));
    files.extend(unread.map(|path| file_diff(path, Some(Version { path, text: "" }), None)));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    files
}

fn file_diff(path: &str, old: Option<Version<'_>>, text: Option<&str>) -> FileDiff {
    let old_text = old.map_or("", |old| old.text);
    let is_notebook = dialect_of(path) == Dialect::Notebook;
    let cells =
        is_notebook.then(|| without_outputs(old_text, &facts_of(Dialect::Notebook, old_text)));
    let old_text = cells.as_deref().unwrap_or(old_text);
    let hunks = |text: &str| {
        let mut hunks = diff::hunks(old_text, text);
        if is_notebook {
            let [old, new] = [old_text, text].map(|it| it.lines().collect_vec());
            let has_code = |all: &[&str], lines: &Range<u32>| {
                lines.clone().any(|at| all.get(at as usize).is_some_and(|it| !it.trim().is_empty()))
            };
            hunks.retain(|it| has_code(&old, &it.before) || has_code(&new, &it.after));
        }
        hunks.into_iter().map(|diff::Hunk { before, after }| Hunk { before, after }).collect()
    };
    FileDiff {
        path: path.to_owned(),
        old_path: old.map(|old| old.path.to_owned()),
        old_text: old_text.to_owned(),
        hunks: text.map(hunks),
    }
}

fn remark(Finding { rule, severity, path, line, message, help, .. }: Finding) -> Remark {
    let severity = if severity == Severity::Error { "error" } else { "warning" };
    let help = help.map(|help| format!(" ({help})")).unwrap_or_default();
    Remark { path, line, text: format!("{severity}[{rule}]: {message}{help}") }
}
