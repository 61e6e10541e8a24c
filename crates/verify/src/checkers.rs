//! Where a project's own checkers join a check. They are given the change, and say what it broke.

use std::path::{Path, PathBuf};
use std::thread;

use schemars::JsonSchema;
use serde::Serialize;
use sextant_index::comparison::FileDiff;
use sextant_index::{Index, Snapshot, Tree};
use ts_rs::TS;

use crate::baseline::revision::Revision;
use crate::baseline::{Baseline, is_read};
use crate::change::Change;
use crate::comparison::file_diffs;
use crate::staged::NextCommit;
use crate::{Error, Report, with_whole_index};

/// Programs that look deeper than the rules do. No query of the index is under way when they run.
pub trait Checkers: Sync {
    /// Runs those that the change concerns.
    fn check(&self, difference: &Difference) -> Checked;
}

/// A change, as texts to lay over the disk. None stands for no file.
pub struct Difference {
    /// The files on disk.
    pub disk: Tree,
    /// What makes the baseline of them.
    pub before: Vec<(String, Option<String>)>,
    /// What makes the later state of them, which is nothing unless that is a commit.
    pub now: Vec<(String, Option<String>)>,
    /// In order of path.
    pub files: Vec<ChangedText>,
}

/// One file of a [`Difference`].
pub struct ChangedText {
    /// How it changed.
    pub diff: FileDiff,
    /// Empty if it is gone, or is not compared by line.
    pub new_text: String,
}

impl Difference {
    /// Each path that the change wrote or left.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let diffs = self.files.iter().map(|it| &it.diff);
        diffs.flat_map(|it| it.old_path.iter().chain([&it.path])).map(String::as_str)
    }

    fn new(disk: &Snapshot<'_>, now: &Snapshot<'_>, baseline: &Baseline, is_disk: bool) -> Self {
        let text = |path: &str| now.text(now.file(path)?).map(str::to_owned);
        let changed = |diff: FileDiff| {
            let new_text = diff.hunks.as_ref().and_then(|_| text(&diff.path)).unwrap_or_default();
            ChangedText { diff, new_text }
        };
        let unstaged = if is_disk { Vec::new() } else { now.tree().changes_since(disk.tree()) };
        let laid = unstaged.iter().filter_map(|change| match &change.after {
            Some(file) if is_read(file.dialect()) => {
                Some((file.path().into(), Some(text(file.path())?)))
            }
            Some(_) => None,
            None => Some((change.path().to_owned(), None)),
        });
        let laid: Vec<_> = laid.collect();
        let is_unchanged = |path: &str| !baseline.old_texts.iter().any(|it| it.0 == path);
        let before = laid.iter().filter(|it| is_unchanged(&it.0)).chain(&baseline.old_texts);
        Self {
            disk: disk.tree().clone(),
            before: before.cloned().collect(),
            now: laid,
            files: file_diffs(now, baseline).into_iter().map(changed).collect(),
        }
    }
}

/// What the checkers made of a change.
#[derive(Default)]
pub struct Checked {
    /// The errors that the baseline is not known to have had.
    pub faults: Vec<Fault>,
    /// The changed files that one of them read.
    pub covered: Vec<String>,
    /// Those that the change concerned.
    pub runs: Vec<CheckerRun>,
    /// The user gave up waiting.
    pub is_interrupted: bool,
}

/// A checker's error, before it is made safe to show.
pub struct Fault {
    /// `CHECKER/CODE`, or `CHECKER`.
    pub rule: String,
    /// From the root.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1; 0 if it is not known.
    pub column: u32,
    /// What is wrong.
    pub message: String,
    /// What might mend it.
    pub help: Option<String>,
    /// The baseline is known not to have had it.
    pub is_new: bool,
}

/// One of the project's checkers, and what became of it.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct CheckerRun {
    /// The start of its findings' rule.
    pub name: String,
    /// Where it runs, from the root.
    pub folder: String,
    /// As a person would type it there.
    pub command: String,
    /// Whether it gave a result.
    pub outcome: Outcome,
}

/// Whether a checker gave a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CheckerOutcome")]
pub enum Outcome {
    /// It ran to its end.
    Ran,
    /// It had run on these very files already.
    Reused,
    /// It has yet to run.
    Pending,
    /// It is not installed.
    Missing,
    /// It failed, and named no error.
    Failed,
    /// It missed the deadline.
    TimedOut,
}

/// [`crate::verify`] or, if `is_staged`, [`crate::verify_staged`], with what `checkers` find.
pub fn verify(
    index: &Index,
    base: Option<&str>,
    is_staged: bool,
    disabled_rules: &[String],
    checkers: Option<&dyn Checkers>,
) -> Result<Report, Error> {
    let verify = if is_staged { crate::verify_staged } else { crate::verify };
    let own = || verify(index, base, disabled_rules);
    let Some(checkers) = checkers else { return own() };
    crate::Rule::all_but(disabled_rules)?;
    if is_staged {
        let commit = NextCommit::read(index.root(), base)?;
        // Most of what a merge changes is its other parent's work.
        return if commit.is_merge() {
            own()
        } else {
            beside(own, index, &Sides::Commit(&commit), checkers)
        };
    }
    let revision = Revision::read(index.root(), base.unwrap_or("HEAD"))?;
    let baseline = with_whole_index(index, |disk| revision.baseline(disk))??;
    beside(own, index, &Sides::Disk(&baseline), checkers)
}

/// The later state, and the way to the baseline.
pub(crate) enum Sides<'s> {
    Disk(&'s Baseline),
    Commit(&'s NextCommit),
}

impl Sides<'_> {
    fn view<'i>(&self, disk: &Snapshot<'i>) -> Result<(Snapshot<'i>, Baseline), Error> {
        match self {
            Self::Disk(baseline) => {
                Ok((disk.with_texts(baseline.unindexed.clone()), (*baseline).clone()))
            }
            Self::Commit(commit) => {
                commit.view(disk).map(|(_, staged, baseline)| (staged, baseline))
            }
        }
    }
}

/// Runs `checkers` while `own` makes its report, and merges the two.
pub(crate) fn beside(
    own: impl FnOnce() -> Result<Report, Error> + Send,
    index: &Index,
    sides: &Sides<'_>,
    checkers: &dyn Checkers,
) -> Result<Report, Error> {
    let difference = with_whole_index(index, |disk| {
        let is_disk = matches!(sides, Sides::Disk(_));
        sides.view(disk).map(|(now, baseline)| Difference::new(disk, &now, &baseline, is_disk))
    })??;
    let (report, checked) = thread::scope(|scope| {
        let checking = scope.spawn(|| checkers.check(&difference));
        (own(), checking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    if checked.is_interrupted {
        return Err(Error::Interrupted);
    }
    let mut findings = Vec::new();
    if !checked.faults.is_empty() {
        findings = with_whole_index(index, |disk| {
            let (now, Baseline { old_texts, .. }) = sides.view(disk)?;
            let paths: Vec<_> = old_texts.iter().map(|it| it.0.clone()).collect();
            let before = now.with_texts(old_texts);
            Ok::<_, Error>(crate::report::foreign_findings(
                &Change::new(&now, &before, &paths),
                &checked.faults,
            ))
        })??;
    }
    Ok(report?.with_checked(findings, checked, index.root()))
}

/// Each command of a shell script that starts in `folder`: where it runs, and its words. None stands
/// for what only running it would tell.
pub fn simple_commands(script: &str, folder: &Path) -> Vec<(Option<PathBuf>, Vec<Option<String>>)> {
    let commands = crate::turn::shell::commands(script, Some(folder));
    commands.into_iter().map(|it| (it.folder, it.words)).collect()
}
