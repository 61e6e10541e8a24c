//! Runs a project's own checkers, and tells their new errors from their old ones.
//!
//! A checker runs where the user would run it. Only if it finds errors are the baseline's needed.
//! They come from an earlier run on the very same inputs, or else from a run in a copy of the tree.
//!
//! This is the only crate that runs the repository's code, so its caller must have [`Consent`].

mod checker;
mod compare;
mod consent;
mod copy;
mod diagnostic;
mod inputs;
mod job;
mod output;
mod paths;
mod patterns;
mod platform;
mod repeats;
mod session;
mod site;
mod store;
mod tools;
mod upgrades;

pub use consent::{Consent, Invocation};
pub use repeats::ShellResult;
pub use session::{Effort, Host, News, Round, Session, Timeouts};
pub use store::CACHE_FOLDER;
