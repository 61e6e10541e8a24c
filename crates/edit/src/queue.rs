//! A queue, across processes, of the changes in flight.
//!
//! Each change has a folder under `claims/` that names its paths, and waits for the earlier ones
//! that overlap it. Its process holds a lock there, which the system drops if the process dies.
//!
//! A change can wait on a permission hook for minutes, and must hold nobody up meanwhile. So an
//! impatient rival may withdraw the [ticket](crate::journal) of its first step. Once that step is
//! made, rivals wait for the whole plan.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use sextant_index::disk::children;

use crate::journal::Entry;
use crate::undo::{Cause, Undo, Undone};
use crate::{Cannot, KEPT_FOR, Result, State, Target, age, fail, platform};

const CLAIMS: &str = "claims";
const LOCK: &str = "lock";
const RECORD: &str = "record.json";
/// Marks a plan whose every step was made.
const DONE: &str = "done";

/// How long a change may keep its ticket while another waits.
const PATIENCE: Duration = Duration::from_secs(3);
/// How long to wait for one that has begun to write.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(1);

#[derive(Serialize, Deserialize)]
struct Record {
    /// The working folder of the process.
    origin: OsString,
    paths: Vec<OsString>,
}

impl Record {
    fn read(entry: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(Path::new)
    }

    fn overlaps(&self, path: &Path) -> bool {
        self.paths().any(|own| {
            own.starts_with(path) || path.starts_with(own) || platform::are_hard_links(own, path)
        })
    }
}

/// A place in the queue, given up on drop.
pub(crate) struct Claim {
    pub(crate) entry: PathBuf,
    lock: Option<File>,
}

impl Claim {
    /// Joins the queue, and lists the entries ahead.
    pub(crate) fn join(
        state: &State,
        origin: &Path,
        targets: &[&impl Target],
    ) -> Result<(Self, Vec<PathBuf>)> {
        let queue = state.folder(CLAIMS)?;
        let paths = targets.iter().map(|target| target.path().into()).collect();
        let record = Record { origin: origin.into(), paths };
        let join = || {
            let _door = lock_door(&queue)?;
            let ahead = children(&queue).collect();
            let entry = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(&queue)?;
            let lock = File::create(entry.path().join(LOCK))?;
            lock.lock()?;
            fs::write(entry.path().join(RECORD), serde_json::to_vec(&record)?)?;
            io::Result::Ok((Self { entry: entry.keep(), lock: Some(lock) }, ahead))
        };
        join().cannot("write to", queue.display())
    }

    /// Waits for its turn. Returns what to say of any killed change that it found in its way.
    pub(crate) fn wait(
        &self,
        state: &State,
        ahead: &[PathBuf],
        targets: &[&impl Target],
    ) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for entry in ahead {
            let Some(record) = Record::read(entry) else { continue };
            let Some(target) = targets.iter().find(|it| record.overlaps(it.path())) else {
                continue;
            };
            let (first_step, since) = (Entry::new(entry, 0), Instant::now());
            while entry.join(RECORD).exists() && !first_step.is_forfeited() {
                if let Some(abandoned) = Self::adopt(entry) {
                    notices.extend(abandoned.recover(state));
                } else if age(&first_step.ticket()) > PATIENCE {
                    first_step.withdraw_ticket();
                }
                if since.elapsed() > LONGEST_WAIT {
                    fail!("another process is still writing `{target}`; try again");
                }
                thread::sleep(POLL);
            }
        }
        Entry::new(&self.entry, 0).issue_ticket().cannot("write to", self.entry.display())?;
        Ok(notices)
    }

    /// From here on, a kill undoes nothing.
    pub(crate) fn mark_done(&self) {
        _ = File::create(self.entry.join(DONE));
    }

    /// Takes back what the journal holds. `claimed` is the first of the claim's paths.
    pub(crate) fn undo(&self, state: &State, claimed: &Path, cause: Cause) -> Undone {
        Undo { state, claim: &self.entry, claimed, scratch_name: &self.scratch_name(), cause }.run()
    }

    pub(crate) fn scratch_name(&self) -> String {
        format!(".sextant-{}", self.entry.file_name().unwrap_or_default().display())
    }

    /// The claim of a process that has died.
    fn adopt(entry: &Path) -> Option<Self> {
        let lock = File::create(entry.join(LOCK)).ok()?;
        lock.try_lock().ok().map(|()| Self { entry: entry.to_owned(), lock: Some(lock) })
    }

    fn recover(self, state: &State) -> Vec<String> {
        let record = Record::read(&self.entry).filter(|_| !self.entry.join(DONE).exists());
        let Some(claimed) = record.as_ref().and_then(|it| it.paths().next()) else {
            return Vec::new();
        };
        // A step that could not be put on record may have left one too.
        _ = fs::remove_file(claimed.with_file_name(self.scratch_name()));
        self.undo(state, claimed, Cause::Killed).notices
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // The record goes first: without it, what is left means nothing.
        _ = fs::remove_file(self.entry.join(RECORD));
        // On Windows, an open file can keep its folder from being removed.
        drop(self.lock.take());
        _ = fs::remove_dir_all(&self.entry);
    }
}

/// Held while the queue is listed or joined, so that nobody sees half an entry.
fn lock_door(queue: &Path) -> io::Result<File> {
    let door = File::create(queue.with_extension("lock"))?;
    door.lock().map(|()| door)
}

/// Clears up after the changes that were killed in the tree at `root`, and says what came of them.
/// Another tree's are left for whoever works there, unless nobody has for a long time.
pub fn recover_abandoned(state: &State, root: &Path) -> Vec<String> {
    let Some(queue) = state.path(CLAIMS).filter(|it| children(it).next().is_some()) else {
        return Vec::new();
    };
    let Ok(entries) = lock_door(&queue).map(|_door| children(&queue).collect_vec()) else {
        return Vec::new();
    };
    let is_here =
        |record: Record| record.overlaps(root) || Path::new(&record.origin).starts_with(root);
    entries
        .iter()
        .filter(|entry| Record::read(entry).is_none_or(is_here) || age(entry) > KEPT_FOR)
        .filter_map(|entry| Claim::adopt(entry))
        .flat_map(|claim| claim.recover(state))
        .collect()
}
