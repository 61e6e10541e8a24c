//! Why a check could not run.

use std::path::PathBuf;

use itertools::Itertools;
use sextant_index::Root;
use sextant_index::git::GitError;
use sextant_syntax::printable;

use crate::Rule;

/// Why a check could not run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The root has no repository, so there is no revision to compare with.
    #[error("cannot verify {0}: it is not in a git repository")]
    NoRepository(PathBuf),
    /// The root's history is jj's alone, and git cannot tell which commit is checked out.
    #[error("cannot verify {0}: this jj workspace has no git repository beside it")]
    NotColocated(PathBuf),
    /// A partial clone has yet to fetch objects that the check needs.
    #[error("cannot verify: this partial clone has not fetched the files of commit {commit:.12}")]
    NotFetched {
        /// The top of the clone.
        folder: PathBuf,
        /// The commit to compare with.
        commit: String,
    },
    /// The repository has lost the blobs of these files.
    #[error("cannot verify: git's copy of {} is missing", some_of(.0))]
    MissingObjects(Vec<String>),
    /// These files have conflicts, so there is no next commit yet.
    #[error("cannot verify what is staged: git still has a conflict in {}", some_of(.0))]
    Unmerged(Vec<String>),
    /// These files may have changed, and the system would not let us read them.
    #[error("cannot verify: {} cannot be read", some_of(.0))]
    Unreadable(Vec<String>),
    /// Files were still waiting to be indexed at the deadline.
    #[error("cannot verify yet: the index is unfinished")]
    IndexUnfinished,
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
    /// The user gave up waiting for a checker.
    #[error("the check was interrupted")]
    Interrupted,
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

fn some_of(paths: &[String]) -> String {
    const MAX_NAMED: usize = 5;
    let named = paths.iter().take(MAX_NAMED).map(|path| printable(path)).join(", ");
    match paths.len().saturating_sub(MAX_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

impl Error {
    pub(crate) fn no_repository(root: &Root) -> Self {
        let path = root.path().to_owned();
        if root.uses_jj() { Self::NotColocated(path) } else { Self::NoRepository(path) }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<String> {
        const DEFAULT: &str = "Without --base, changes since HEAD are checked.";
        Some(match self {
            Self::NoRepository(_) => "run `git init`; every file then counts as new".into(),
            Self::NotColocated(_) => {
                "run `jj git colocation enable` in the main workspace, and verify there".into()
            }
            Self::NotFetched { folder, commit } => format!(
                "Sextant never fetches. To get the blobs, run \
                 `git ls-tree -r {commit:.12} && git diff --stat {commit:.12}` in {}",
                folder.display()
            ),
            Self::MissingObjects(_) => "`git fsck` says what the repository has lost".into(),
            Self::Unmerged(_) => "resolve each conflict, and `git add` the file".into(),
            Self::Unreadable(_) => "give yourself permission to read it".into(),
            Self::IndexUnfinished => "indexing goes on in the background; try again".into(),
            Self::NoSuchRevision { near_miss: Some(name), .. } => {
                format!("did you mean `{}`? {DEFAULT}", printable(name))
            }
            Self::NoSuchRevision { .. } => format!("name a branch, tag or commit. {DEFAULT}"),
            Self::NoBaseline | Self::Interrupted => {
                "`sextant verify` checks everything since the last commit".into()
            }
            Self::NoSuchRule(_) => format!("the rules are {}", Rule::ALL.iter().join(", ")),
            Self::Git(GitError::Unavailable(_)) => "install git, and put it on PATH".into(),
            Self::Git(GitError::TimedOut) => "see whether `git status` answers here".into(),
            Self::Git(GitError::Failed(_) | GitError::Overflowed) => return None,
            Self::Index(error) => error.hint()?.into(),
        })
    }
}
