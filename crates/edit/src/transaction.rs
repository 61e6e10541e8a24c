//! The layer around every [`Writer`]: wait for the turn, save what could be lost, then write.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use sextant_index::disk::exists;

use crate::copies::{self, Copy};
use crate::journal::Entry;
use crate::queue::Claim;
use crate::undo::Cause;
use crate::{Cannot, EditPlan, Failure, Permit, Result, State, Step, Target, Writer, fail};

/// The right to change some paths by one plan. Plan while holding it, so that the plan is not stale.
pub struct Transaction<'a, T> {
    state: &'a State,
    writer: &'a dyn Writer<T>,
    paths: Vec<PathBuf>,
    /// Without a state folder there is no queue, and only a plan of one step is safe.
    claim: Result<Claim>,
    is_spent: bool,
}

impl<'a, T: Target> Transaction<'a, T> {
    /// Waits until no other process is changing `targets`, or anything beneath them. If this one is
    /// killed, whoever next works in the folder `origin` clears up.
    pub fn begin(
        state: &'a State,
        origin: &Path,
        writer: &'a dyn Writer<T>,
        targets: &[&T],
    ) -> Result<Self> {
        let claim = match Claim::join(state, origin, targets) {
            Ok((claim, ahead)) => {
                state.notify(claim.wait(state, &ahead, targets)?);
                Ok(claim)
            }
            Err(why) => Err(why),
        };
        let paths = targets.iter().map(|target| target.path().to_owned()).collect();
        Ok(Self { state, writer, paths, claim, is_spent: false })
    }

    /// Makes every step of `plan`, or else undoes those that were made. Returns the paths of the
    /// copies that its steps keep, in order. Others go on waiting until `self` is dropped.
    pub fn apply(&mut self, plan: &EditPlan<T>) -> Result<Vec<PathBuf>> {
        assert!(!std::mem::replace(&mut self.is_spent, true), "a transaction has one journal");
        let mut targets = plan.targets().into_iter();
        if let Some(stray) =
            targets.find(|it| !self.paths.iter().any(|own| it.path().starts_with(own)))
        {
            fail!("`{stray}` was not claimed for this edit, so nothing was changed");
        }
        let mut copies = Vec::new();
        let made = thread::scope(|scope| {
            // Each step waits on the disk twice, so the journal is written beside the steps before.
            let (count, (send, staged)) = (plan.steps.len(), mpsc::channel());
            // Only the first writes, to files that exist, rest on no step before them.
            let is_plain = |step: &&Step<T>| {
                matches!(step, Step::Write { before: Some(_), keeps_copy: false, .. })
            };
            let plain = plan.steps.iter().take_while(is_plain).count();
            if let Some(claim) = self.claim.as_ref().ok().filter(|_| plain > 1) {
                let stage = move |at: usize| {
                    Entry::staged(&claim.entry, at, &plan.steps[at], at + 1 == count)
                };
                scope.spawn(move || (1..plain).try_for_each(|at| send.send(stage(at))).is_ok());
            } else {
                drop(send);
            }
            let mut entries = [None].into_iter().chain(staged);
            (0..count).try_for_each(|at| self.make(plan, at, entries.next().flatten(), &mut copies))
        });
        if let Err(why) = made {
            return Err(self.roll_back(why, copies));
        }
        self.claim.iter().for_each(Claim::mark_done);
        Ok(copies.into_iter().map(Copy::keep).collect())
    }

    fn make(
        &self,
        plan: &EditPlan<T>,
        number: usize,
        staged: Option<Entry>,
        copies: &mut Vec<Copy>,
    ) -> Result<()> {
        let step = &plan.steps[number];
        let entry = self.claim.as_ref().map(|claim| Entry::new(&claim.entry, number));
        let is_recorded = staged
            .zip(entry.as_ref().ok())
            .is_some_and(|(staged, entry)| fs::rename(staged.folder, &entry.folder).is_ok());
        // The first step's was issued when its turn came.
        if let (Ok(entry), 1.., false) = (&entry, number, is_recorded) {
            entry.issue_ticket().cannot("write to", entry.folder.display())?;
        }
        let copy = self.prepare(step)?;
        let saved = entry.as_ref().map_err(|&why| why.clone()).and_then(|entry| {
            let is_last = number + 1 == plan.steps.len();
            let save = || entry.save(step, copy.as_ref().map(Copy::path), is_last);
            if is_recorded { Ok(()) } else { save() }.cannot("write to", entry.folder.display())
        });
        copies.extend(copy);
        if let Err(why) = &saved
            && (plan.steps.len() > 1 || matches!(step, Step::Delete(_)))
        {
            fail!("the edit was not made, as it could not have been undone: {why}");
        }
        let permit = Permit {
            ticket: entry.as_ref().ok().map(Entry::ticket),
            scratch_name: match &self.claim {
                Ok(claim) => claim.scratch_name(),
                Err(_) => format!(".sextant-{}", std::process::id()),
            },
            unsaved: saved.err(),
        };
        self.writer.apply(step, &permit)?;
        // A host's tool may have ignored it, and rivals must now wait for the other steps.
        _ = permit.ticket().map(fs::remove_file);
        if let (Step::Write { file, .. }, false) = (step, self.writer.syncs()) {
            // The old bytes will be dropped.
            _ = OpenOptions::new().write(true).open(file.path()).and_then(|it| it.sync_all());
        }
        Ok(())
    }

    /// Makes sure that the step could be undone, and makes its copy.
    fn prepare(&self, step: &Step<T>) -> Result<Option<Copy>> {
        match step {
            Step::Move { from, .. } if !exists(from.path()) => fail!("`{from}` does not exist"),
            Step::Move { to, .. } if exists(to.path()) => fail!("`{to}` already exists"),
            Step::Write { file: target, keeps_copy: true, .. } | Step::Delete(target) => {
                copies::make(self.state, target).map(Some)
            }
            Step::Write { .. } | Step::Move { .. } => Ok(None),
        }
    }

    fn roll_back(&self, why: Failure, copies: Vec<Copy>) -> Failure {
        let (Ok(claim), Some(claimed)) = (&self.claim, self.paths.first()) else { return why };
        let undone = claim.undo(self.state, claimed, Cause::Failed);
        if undone.is_partial {
            copies.into_iter().for_each(|copy| _ = copy.keep());
        }
        Failure(undone.notices.iter().fold(why.0, |text, notice| text + "\n\nWarning: " + notice))
    }
}
