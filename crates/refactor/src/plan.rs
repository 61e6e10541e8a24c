//! What a refactoring comes to, as data. Paths are the index's.

use std::fmt::Display;

use sextant_syntax::Splice;

/// How many lines have their text, of those that are left alone or that stand in the way.
pub const MAX_QUOTED: usize = 20;

/// A change to many files. The edits come first, then the moves, then the new files.
#[derive(Debug, Default)]
pub struct Plan {
    /// What is renamed, and to what, as the object of a sentence. Empty for a move.
    pub subject: String,
    /// In order of path.
    pub edits: Vec<Edit>,
    /// Each file or folder, and its new path.
    pub moves: Vec<(String, String)>,
    /// Each new file, and its text.
    pub created: Vec<(String, String)>,
    /// What may need the change too, and is left alone. The likeliest comes first.
    pub unsure: Vec<Line>,
    /// The comments and documents that keep the old name.
    pub prose: Vec<Line>,
    /// What else its reader should know, in sentences.
    pub notes: Vec<String>,
}

/// The change to one file's text.
#[derive(Debug)]
pub struct Edit {
    /// Where the file is now.
    pub path: String,
    /// Its bytes now.
    pub before: Vec<u8>,
    /// In order, and apart.
    pub splices: Vec<Splice>,
    /// The lines that are new or changed, as they will read.
    pub lines: Vec<Line>,
}

/// A line of a file, before and after a plan.
#[derive(Clone, Debug)]
pub struct Line {
    /// Where the file is now.
    pub path: String,
    /// The line's number now.
    pub number: u32,
    /// Where the file will be.
    pub new_path: String,
    /// The line's number there.
    pub new_number: u32,
    /// Its text, trimmed, if it is one that is quoted. Secrets are masked unless the plan wrote it.
    pub text: String,
    /// What is there, in a few words.
    pub note: String,
}

/// Why nothing is to change.
#[derive(Debug)]
pub struct Refusal {
    /// The cause, and any remedy.
    pub reason: String,
    /// The places in question.
    pub lines: Vec<Line>,
}

impl Refusal {
    /// One that points at no line.
    pub fn new(reason: impl Display) -> Self {
        Self { reason: reason.to_string(), lines: Vec::new() }
    }
}
