//! What is to change, as data.

use std::fmt::Display;
use std::path::Path;

/// A path that the caller has found fit to change. It displays as messages should name it.
pub trait Target: Display + Sync {
    /// Absolute, with no link before its last part. It need not exist.
    fn path(&self) -> &Path;
}

/// One change to the tree. It sees the result of the steps before it.
#[derive(Clone, Debug)]
pub enum Step<T> {
    /// Gives a file these bytes, and makes any folders above it.
    Write {
        /// The file.
        file: T,
        /// What the step rests on: the file's bytes, or none if it must not exist.
        before: Option<Vec<u8>>,
        /// Its new bytes.
        after: Vec<u8>,
        /// Whether a copy of the old file outlives the plan.
        keeps_copy: bool,
    },
    /// Moves a file, link or folder, and never over another.
    Move {
        /// Where it is.
        from: T,
        /// Its whole new path.
        to: T,
    },
    /// Deletes a file, link or folder. A copy of it outlives the plan.
    Delete(T),
}

impl<T> Step<T> {
    /// What is written, moved or deleted.
    pub fn subject(&self) -> &T {
        let (Self::Write { file: subject, .. }
        | Self::Move { from: subject, .. }
        | Self::Delete(subject)) = self;
        subject
    }

    /// Where a move ends.
    pub fn destination(&self) -> Option<&T> {
        if let Self::Move { to, .. } = self { Some(to) } else { None }
    }
}

/// Steps that are made in order, all or none.
#[derive(Clone, Debug)]
pub struct EditPlan<T> {
    /// The steps.
    pub steps: Vec<Step<T>>,
}

impl<T> Default for EditPlan<T> {
    fn default() -> Self {
        Self { steps: Vec::new() }
    }
}

impl<T> EditPlan<T> {
    /// Everything that the steps change, which a transaction must claim.
    pub fn targets(&self) -> Vec<&T> {
        self.steps
            .iter()
            .flat_map(|it| [it.subject()].into_iter().chain(it.destination()))
            .collect()
    }
}

impl<T: Clone> EditPlan<T> {
    /// A plan that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a write of bytes that were worked out from `before`.
    pub fn write(self, file: &T, before: Option<&[u8]>, after: &[u8]) -> Self {
        self.then_write(file, before, after, false)
    }

    /// Adds a write with no regard for what the file holds, which so keeps a copy of what is lost.
    pub fn overwrite(self, file: &T, before: Option<&[u8]>, after: &[u8]) -> Self {
        let is_lost = before.is_some_and(|before| !after.starts_with(before));
        self.then_write(file, before, after, is_lost)
    }

    /// Adds a move.
    pub fn rename(self, from: &T, to: &T) -> Self {
        self.then(Step::Move { from: from.clone(), to: to.clone() })
    }

    /// Adds a delete.
    pub fn delete(self, target: &T) -> Self {
        self.then(Step::Delete(target.clone()))
    }

    fn then_write(self, file: &T, before: Option<&[u8]>, after: &[u8], keeps_copy: bool) -> Self {
        let (before, after) = (before.map(Vec::from), after.into());
        self.then(Step::Write { file: file.clone(), before, after, keeps_copy })
    }

    fn then(mut self, step: Step<T>) -> Self {
        self.steps.push(step);
        self
    }
}
