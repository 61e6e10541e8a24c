//! Changes many files, all or nothing, and keeps every byte that it was not asked to change.
//!
//! Begin a [`Transaction`] on the paths, read them, and apply an [`EditPlan`]:
//!
//! ```no_run
//! # use sextant_edit::{Disk, EditPlan, Result, State, Target, Transaction};
//! # fn tidy<T: Target + Clone>(state: &State, old: T, new: T, stale: T) -> Result<()> {
//! let mut transaction = Transaction::begin(state, ".".as_ref(), &Disk, &[&old, &new, &stale])?;
//! transaction.apply(&EditPlan::new().rename(&old, &new).delete(&stale))?;
//! # Ok(()) }
//! ```
//!
//! A [`Writer`] makes each step. Around it are a queue that other processes share, and a journal
//! from which the plan is undone after a failure, or by [`recover_abandoned`] after a kill.

pub mod charset;
mod copies;
mod disk;
mod failure;
mod journal;
mod plan;
mod platform;
mod queue;
mod splice;
mod state;
mod transaction;
mod undo;
mod writer;

pub use copies::{COPIES, KEPT_FOR};
pub use disk::{Disk, is_real_folder};
pub use failure::{Cannot, Failure, Result};
pub use plan::{EditPlan, Step, Target};
pub use queue::recover_abandoned;
pub use splice::spliced;
pub use state::{State, age};
pub use transaction::Transaction;
pub use writer::{Permit, Writer};
