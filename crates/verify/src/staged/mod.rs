//! Checks what the next commit would hold, whatever is on disk.
//!
//! The staged files are laid over the index's tree and the untracked ones taken out of it. The
//! rules then run on that view as they do on the disk.

mod contents;

use sextant_index::git::Staged;
use sextant_index::{Root, Skip, Skipped, Snapshot};

use self::contents::Contents;
use crate::baseline::revision::Revision;
use crate::baseline::{Baseline, is_code};
use crate::{Error, Finding, Report, Rule, check_with_unstaged};

type Views<'i> = (Snapshot<'i>, Snapshot<'i>, Baseline);

/// The commit that git would make now.
pub(crate) struct NextCommit {
    staged: Contents,
    base: Contents,
    /// A merge's further parents.
    merged: Vec<String>,
    bad_names: Vec<Skipped>,
}

impl NextCommit {
    /// With a `base`, it is compared with that alone, and otherwise with its parents.
    pub(crate) fn read(root: &Root, base: Option<&str>) -> Result<Self, Error> {
        let revision = Revision::read(root, base.unwrap_or("HEAD"))?;
        let git = root.git().ok_or_else(|| Error::no_repository(root))?;
        let (mut written, mut removed, mut unmerged, mut bad_names) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for change in git.staged_changes(revision.commit())? {
            match change {
                Staged::Written(entry) => written.push(entry),
                Staged::Removed(path) => removed.push(path),
                Staged::Unmerged(path) => unmerged.push(path),
                Staged::BadName(path) if is_code(sextant_syntax::dialect_of(&path)) => {
                    bad_names.push(Skipped::new(&path, Skip::BadName));
                }
                Staged::BadName(_) => {}
            }
        }
        if !unmerged.is_empty() {
            return Err(Error::Unmerged(unmerged));
        }
        Ok(Self {
            staged: Contents::new(root, revision.edited(written, &removed)),
            base: Contents::new(root, revision),
            merged: if base.is_none() { git.merge_heads()? } else { Vec::new() },
            bad_names,
        })
    }

    /// A commit that is already made, as if it were the next after `base`.
    pub(crate) fn made(root: &Root, base: Revision, commit: Revision) -> Self {
        let (staged, base) = (Contents::new(root, commit), Contents::new(root, base));
        Self { staged, base, merged: Vec::new(), bad_names: Vec::new() }
    }

    pub(crate) fn is_merge(&self) -> bool {
        !self.merged.is_empty()
    }

    pub(crate) fn check(&self, disk: &Snapshot<'_>, rules: &[Rule]) -> Result<Report, Error> {
        self.own_faults(self.check_against(&self.base, disk, rules)?, disk, rules)
    }

    /// The tree with the commit's files, that without any others, and what its base held.
    pub(crate) fn view<'i>(&self, disk: &Snapshot<'i>) -> Result<Views<'i>, Error> {
        self.view_against(&self.base, disk)
    }

    /// A report against the base, less what is not this commit's doing.
    pub(crate) fn own_faults(
        &self,
        mut report: Report,
        disk: &Snapshot<'_>,
        rules: &[Rule],
    ) -> Result<Report, Error> {
        let root = disk.root();
        // What a merge only brings along was committed before, and is not this commit's fault.
        for parent in &self.merged {
            if !report.findings.is_empty() {
                let parent = Contents::new(root, Revision::read(root, parent)?);
                let theirs = self.check_against(&parent, disk, rules)?.findings;
                report.findings.retain(|ours| theirs.iter().any(|it| is_same_fault(ours, it)));
            }
        }
        // A submodule's files matter only for what they break outside it.
        report.findings.retain(|finding| !self.staged.is_in_submodule(&finding.path));
        report.skipped.retain(|it| {
            let is_unreadable_folder = disk.unreadable_folders().any(|folder| folder == *it);
            !self.staged.is_in_submodule(&it.path) && !is_unreadable_folder
        });
        Ok(report.rendered(root))
    }

    fn check_against(
        &self,
        parent: &Contents,
        disk: &Snapshot<'_>,
        rules: &[Rule],
    ) -> Result<Report, Error> {
        let (with_unstaged, staged, baseline) = self.view_against(parent, disk)?;
        Ok(check_with_unstaged(&staged, Some(&with_unstaged), baseline, rules))
    }

    fn view_against<'i>(&self, parent: &Contents, disk: &Snapshot<'i>) -> Result<Views<'i>, Error> {
        let difference = self.staged.difference_from(parent);
        let with_unstaged = disk.with(self.staged.overlays(disk, &difference)?);
        let staged = with_unstaged.with(self.staged.strangers(disk));
        let mut baseline = difference.baseline(&staged)?;
        baseline.skipped.extend(self.bad_names.iter().cloned());
        Ok((with_unstaged, staged, baseline))
    }
}

/// Whether findings against two parents of a merge are one fault. It may be a removed name to one
/// parent and a missing name to the other. Where it takes two places, each blames the other's.
fn is_same_fault(ours: &Finding, theirs: &Finding) -> bool {
    let takes_two = ours.rule == Rule::DuplicateDefinition || ours.rule == Rule::ImportCycle;
    (ours.path == theirs.path && ours.line == theirs.line && ours.severity == theirs.severity)
        || (takes_two && ours.rule == theirs.rule)
}
