//! Finds what a change broke: the faults of the tree as it is, less those of a baseline.
//!
//! [`verify`] takes a git revision as the baseline, and so does [`verify_staged`], for the next
//! commit. A [`Turn`] takes the tree as an agent's prompt found it,
//! and counts only what the agent's tools changed.
//!
//! An error must be provable. Where a rule cannot be sure, it warns or says nothing.

mod analysis;
mod baseline;
mod change;
pub mod checkers;
pub mod checks;
mod comparison;
mod diff;
mod error;
pub mod names;
mod planned;
mod report;
mod rules;
mod staged;
mod turn;
pub mod view;
mod words;

use std::time::{Duration, Instant};

use sextant_index::{Index, Snapshot};

pub use comparison::compare;
pub use error::Error;
pub use planned::{Planned, errors_between};
pub use report::{Coverage, Finder, Finding, Level, Report, Severity, StrandedUses};
pub use rules::Rule;
pub use turn::{ChangedFile, LineRange, Reaction, ToolCall, Turn, TurnReport};

use baseline::Baseline;
use baseline::revision::Revision;
use change::{Change, View};
use staged::NextCommit;

/// How long a check waits for a first index before it goes on with what there is.
const INDEX_PATIENCE: Duration = Duration::from_secs(60);

/// Checks what changed since the revision `base`, or `HEAD`, untracked files included.
pub fn verify(
    index: &Index,
    base: Option<&str>,
    disabled_rules: &[String],
) -> Result<Report, Error> {
    let rules = Rule::all_but(disabled_rules)?;
    let revision = Revision::read(index.root(), base.unwrap_or("HEAD"))?;
    with_whole_index(index, |snapshot| check_since(&revision, snapshot, &rules))?
}

/// Checks what the next commit would change, whatever is on disk. The baseline is the revision
/// `base`, or else the commit's parents.
pub fn verify_staged(
    index: &Index,
    base: Option<&str>,
    disabled_rules: &[String],
) -> Result<Report, Error> {
    let rules = Rule::all_but(disabled_rules)?;
    let commit = NextCommit::read(index.root(), base)?;
    with_whole_index(index, |snapshot| commit.check(whole(snapshot)?, &rules))?
}

/// A report without errors is a pass, so there is none while something stands in the check's way.
fn check_since(
    revision: &Revision,
    snapshot: &Snapshot<'_>,
    rules: &[Rule],
) -> Result<Report, Error> {
    let mut baseline = revision.baseline(whole(snapshot)?)?;
    revision.confirm_opaque(snapshot, &mut baseline)?;
    let unreadable = baseline.unreadable.clone();
    let report = check(snapshot, baseline, rules);
    if unreadable.is_empty() || report.has_errors() {
        Ok(report)
    } else {
        Err(Error::Unreadable(unreadable))
    }
}

fn whole<'a, 's>(snapshot: &'a Snapshot<'s>) -> Result<&'a Snapshot<'s>, Error> {
    if snapshot.is_partial() { Err(Error::IndexUnfinished) } else { Ok(snapshot) }
}

/// Asks `question` once no file is waiting to be indexed: a partial index proves nothing missing.
pub fn with_whole_index<T: Send>(
    index: &Index,
    question: impl Fn(&Snapshot<'_>) -> T + Sync,
) -> Result<T, Error> {
    let deadline = Instant::now() + INDEX_PATIENCE;
    loop {
        let is_ready =
            |snapshot: &Snapshot<'_>| !snapshot.is_partial() || Instant::now() > deadline;
        if let Some(answer) =
            index.query(|snapshot| is_ready(snapshot).then(|| question(snapshot)))?
        {
            return Ok(answer);
        }
        index.work_off_batch();
    }
}

fn check(snapshot: &Snapshot<'_>, baseline: Baseline, rules: &[Rule]) -> Report {
    check_with_unstaged(snapshot, None, baseline, rules)
}

/// Where `snapshot` shows a commit, `with_unstaged` adds the files on disk that it leaves out.
fn check_with_unstaged(
    snapshot: &Snapshot<'_>,
    with_unstaged: Option<&Snapshot<'_>>,
    baseline: Baseline,
    rules: &[Rule],
) -> Report {
    let Baseline { old_texts, unindexed, skipped, opaque, .. } = baseline;
    let paths: Vec<_> = old_texts.iter().map(|(path, _)| path.clone()).collect();
    let with_unindexed = (!unindexed.is_empty()).then(|| snapshot.with_texts(unindexed));
    let after = with_unindexed.as_ref().unwrap_or(snapshot);
    let before = after.with_texts(old_texts);
    let mut change = Change::new(after, &before, &paths);
    change.with_unstaged = with_unstaged.map(View::new);
    let issues = rules::run(&change, rules);
    Report::new(&change, rules, issues, skipped, &opaque)
}

#[cfg(test)]
mod tests {
    use sextant_fixture::Project;
    use sextant_index::Options;

    use super::*;

    #[test]
    fn an_unfinished_index_is_no_pass() {
        let project = Project::committed("=== tax.py\n");
        (0..1100).for_each(|n| project.write(&format!("many/{n}.py"), format!("x = {n}\n")));
        let options = Options { cache: None, patience: Some(Duration::ZERO), ..Options::default() };
        let server = Index::new(project.index.root().clone(), options);
        let revision = Revision::read(server.root(), "HEAD").unwrap();
        let at_the_deadline = server.query(|snapshot| check_since(&revision, snapshot, Rule::ALL));
        assert!(matches!(at_the_deadline, Ok(Err(Error::IndexUnfinished))));
    }
}
