//! What each step leaves on record before it is made, so that the plan can be undone.
//!
//! The first step's folder is the claim's own. Step N has the folder `N` inside that.
//!
//! Each has a *ticket*: a file that the writer removes just before it writes, and that anyone else
//! may rename to withdraw it. Only one of the two can succeed, so it is known whether a step began.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sextant_index::disk::exists;

use crate::{Step, Target};

const HEADER: &str = "step.json";
const BEFORE: &str = "before";
const AFTER: &str = "after";
/// Holds the path of the copy of what is being deleted.
const COPY: &str = "copy";
const TICKET: &str = "ticket";
const FORFEITED: &str = "forfeited";

#[derive(Serialize, Deserialize)]
struct Header {
    path: OsString,
    moved_to: Option<OsString>,
    new_folders: Vec<OsString>,
    is_last: bool,
}

/// A step, as the journal has it.
pub(crate) struct Recorded {
    pub(crate) path: PathBuf,
    pub(crate) action: Action,
    /// The folders that it has to make, innermost first.
    pub(crate) new_folders: Vec<PathBuf>,
    pub(crate) is_last: bool,
}

pub(crate) enum Action {
    Write { before: Option<Vec<u8>>, after: Vec<u8> },
    Move { to: PathBuf },
    Delete { copy: PathBuf },
}

/// The folder of one step.
pub(crate) struct Entry {
    pub(crate) folder: PathBuf,
}

impl Entry {
    pub(crate) fn new(claim: &Path, step: usize) -> Self {
        Self { folder: if step == 0 { claim.to_owned() } else { claim.join(step.to_string()) } }
    }

    /// Records a write ahead of its turn, where nothing takes it for a step that was reached.
    pub(crate) fn staged(
        claim: &Path,
        number: usize,
        step: &Step<impl Target>,
        is_last: bool,
    ) -> Option<Self> {
        let entry = Self { folder: claim.join(format!("{number}.staged")) };
        entry.issue_ticket().and_then(|()| entry.save(step, None, is_last)).ok().map(|()| entry)
    }

    /// The steps that were reached, in order.
    pub(crate) fn all(claim: &Path) -> Vec<Self> {
        (0..).map(|step| Self::new(claim, step)).take_while(|it| it.folder.is_dir()).collect()
    }

    pub(crate) fn ticket(&self) -> PathBuf {
        self.folder.join(TICKET)
    }

    pub(crate) fn issue_ticket(&self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        File::create(self.ticket()).map(drop)
    }

    pub(crate) fn is_forfeited(&self) -> bool {
        self.folder.join(FORFEITED).exists()
    }

    /// Withdraws the ticket, and says whether the writer had taken it.
    pub(crate) fn withdraw_ticket(&self) -> bool {
        _ = fs::rename(self.ticket(), self.folder.join(FORFEITED));
        !self.is_forfeited()
    }

    /// The file that holds the old bytes of a write.
    pub(crate) fn old_bytes(&self) -> PathBuf {
        self.folder.join(BEFORE)
    }

    /// Records `step` whole, or not at all. A delete has a `copy`.
    pub(crate) fn save(
        &self,
        step: &Step<impl Target>,
        copy: Option<&Path>,
        is_last: bool,
    ) -> io::Result<()> {
        let end = step.destination().unwrap_or(step.subject()).path();
        let new_folders = end.ancestors().skip(1).take_while(|folder| !exists(folder));
        let header = Header {
            path: step.subject().path().into(),
            moved_to: step.destination().map(|to| to.path().into()),
            new_folders: new_folders.map(OsString::from).collect(),
            is_last,
        };
        let save = || {
            fs::write(self.folder.join(HEADER), serde_json::to_vec(&header)?)?;
            match (step, copy) {
                (Step::Write { before, after, .. }, _) => {
                    if let Some(before) = before {
                        let mut file = File::create(self.old_bytes())?;
                        file.write_all(before)?;
                        file.sync_all()?;
                    }
                    fs::write(self.folder.join(AFTER), after)
                }
                (Step::Delete(_), Some(copy)) => {
                    fs::write(self.folder.join(COPY), copy.as_os_str().as_encoded_bytes())
                }
                _ => Ok(()),
            }
        };
        save().inspect_err(|_| self.clear())
    }

    /// None if no step is on record. Version 0.1 wrote no header: its plans had one step, on the
    /// first path that they `claimed`.
    pub(crate) fn load(&self, claimed: &Path) -> Option<Recorded> {
        let read = |name| fs::read(self.folder.join(name)).ok();
        let Header { path, moved_to, new_folders, is_last } = match read(HEADER) {
            Some(header) => serde_json::from_slice(&header).ok()?,
            None => Header {
                path: claimed.into(),
                moved_to: None,
                new_folders: Vec::new(),
                is_last: true,
            },
        };
        let action = match (moved_to, read(COPY)) {
            (Some(to), _) => Action::Move { to: to.into() },
            (None, Some(copy)) => {
                Action::Delete { copy: (&*String::from_utf8_lossy(&copy)).into() }
            }
            (None, None) => Action::Write { after: read(AFTER)?, before: read(BEFORE) },
        };
        let new_folders = new_folders.into_iter().map(PathBuf::from).collect();
        Some(Recorded { path: path.into(), action, new_folders, is_last })
    }

    /// Forgets the step. What marks its kind goes first, so that no part is left that means another.
    pub(crate) fn clear(&self) {
        for name in [AFTER, COPY, HEADER, BEFORE] {
            _ = fs::remove_file(self.folder.join(name));
        }
    }
}
