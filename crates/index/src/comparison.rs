//! Two states of the tree side by side, as plain data. Verify works it out and context shows it.

use std::ops::Range;

use crate::Snapshot;

/// The two states to compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Between {
    /// The earlier one: a commit, or else no files at all.
    pub base: Option<String>,
    /// The later one.
    pub tip: Tip,
}

/// The state that a change leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tip {
    /// The files on disk, untracked ones included.
    Disk,
    /// What the next commit would hold.
    Staged,
    /// This commit.
    Commit(String),
}

/// How two states differ. It takes no account of withheld files, except in `findings`.
pub struct Comparison<'i> {
    /// The later state.
    pub now: Snapshot<'i>,
    /// In order of path.
    pub files: Vec<FileDiff>,
    /// What the change broke, or why that was not checked.
    pub findings: Result<Vec<Remark>, String>,
}

/// One file that was added, edited, moved or deleted.
#[derive(Debug)]
pub struct FileDiff {
    /// Where it is now; for a deleted file, where it was.
    pub path: String,
    /// Where it was; none if it is new.
    pub old_path: Option<String>,
    /// Empty if it is new, or is not compared by line.
    pub old_text: String,
    /// None if it is not compared by line: it is data, or could not be read.
    pub hunks: Option<Vec<Hunk>>,
}

/// A run of lines, and those that took their place. Lines count from 0.
#[derive(Clone, Debug)]
pub struct Hunk {
    /// In the earlier text.
    pub before: Range<u32>,
    /// In the later text.
    pub after: Range<u32>,
}

/// Something said of one line, safe to show.
#[derive(Debug)]
pub struct Remark {
    /// The file's path from the root.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// One line of text.
    pub text: String,
}
