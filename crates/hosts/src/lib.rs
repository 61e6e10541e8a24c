//! Sextant inside Claude Code and Codex: [`hook`] answers their events, and [`setup`] installs that.

mod denials;
pub mod hook;
mod host;
pub mod setup;

pub use host::Host;
