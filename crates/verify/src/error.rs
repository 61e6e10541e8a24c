//! Why nothing could be checked.

use std::path::PathBuf;

use itertools::Itertools;
use sextant_index::git::GitError;
use sextant_syntax::printable;

use crate::Rule;

/// Why nothing could be checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The root has no repository, so there is no revision to compare with.
    #[error("cannot verify {0}: it is not in a git repository")]
    NoRepository(PathBuf),
    /// The base names no commit.
    #[error("cannot verify against `{}`: no such revision", printable(.base))]
    NoSuchRevision {
        /// What was asked for.
        base: String,
        /// A branch or tag that is spelled much like it.
        near_miss: Option<String>,
    },
    /// The turn's start was not seen, as when the engine is restarted during it.
    #[error("cannot verify this turn: its start was not recorded")]
    NoBaseline,
    /// A rule to switch off does not exist.
    #[error("there is no rule called `{}`", printable(.0))]
    NoSuchRule(String),
    /// Git could not be run, or refused.
    #[error(transparent)]
    Git(#[from] GitError),
    /// The index could not answer.
    #[error(transparent)]
    Index(#[from] sextant_index::Error),
}

impl Error {
    /// What the user can do about it.
    pub fn hint(&self) -> Option<String> {
        const DEFAULT: &str = "Without --base, changes since HEAD are checked.";
        Some(match self {
            Self::NoRepository(_) => "run `git init`; every file then counts as new".into(),
            Self::NoSuchRevision { near_miss: Some(name), .. } => {
                format!("did you mean `{}`? {DEFAULT}", printable(name))
            }
            Self::NoSuchRevision { .. } => format!("name a branch, tag or commit. {DEFAULT}"),
            Self::NoBaseline => "`sextant verify` checks everything since the last commit".into(),
            Self::NoSuchRule(_) => format!("the rules are {}", Rule::ALL.iter().join(", ")),
            Self::Git(GitError::Unavailable(_)) => "install git, and put it on PATH".into(),
            Self::Git(GitError::Failed(_)) => return None,
            Self::Index(error) => error.hint()?.into(),
        })
    }
}
