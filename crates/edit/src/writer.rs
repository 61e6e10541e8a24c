//! What carries out a plan's steps.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Failure, Result, Step, Target, fail, failure};

const OVERTAKEN: &str = "the file changed after the edit was planned";

/// Makes one step at a time: on [the disk](crate::Disk), or through a host's tools.
///
/// A writer refuses a write whose file is not as the step says. It undoes nothing.
pub trait Writer<T> {
    /// Makes `step`. Only a [`Transaction`](crate::Transaction) has a permit to give.
    fn apply(&self, step: &Step<T>, permit: &Permit) -> Result<()>;

    /// Whether what it writes is on the disk when it returns. A host's tools do not sync.
    fn syncs(&self) -> bool {
        false
    }
}

/// The terms on which a writer may make one step.
pub struct Permit {
    pub(crate) ticket: Option<PathBuf>,
    /// What to call a temporary file beside the target, so that it is found after a kill.
    pub(crate) scratch_name: String,
    /// Why the journal does not hold the old bytes.
    pub(crate) unsaved: Option<Failure>,
}

impl Permit {
    /// A file to remove just before the tree is touched. If it is gone already, another process
    /// has gone ahead, and the step must not be made.
    pub fn ticket(&self) -> Option<&Path> {
        self.ticket.as_deref()
    }

    /// Removes the [ticket](Self::ticket), or fails.
    pub fn take_ticket(&self) -> Result<()> {
        if self.ticket().is_some_and(|ticket| fs::remove_file(ticket).is_err()) {
            fail!("{OVERTAKEN}");
        }
        Ok(())
    }

    /// For a writer that found the file changed and wrote nothing, so that nothing is undone.
    pub fn stand_down(&self) -> Failure {
        _ = self.ticket().map(fs::File::create);
        failure!("{OVERTAKEN}")
    }

    /// A write in place can be cut short, so it needs the old bytes to be safe elsewhere.
    pub fn allow_in_place(&self, file: &impl Target) -> Result<()> {
        match &self.unsaved {
            Some(why) => fail!("`{file}` was left alone, as no copy of it can be kept: {why}"),
            None => Ok(()),
        }
    }
}
