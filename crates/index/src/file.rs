//! One entry of the tree.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};

use bitcode::{Decode, Encode};
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::Serialize;
use sextant_facts::{Dialect, Language, Lengths, Unparsed};
use sextant_syntax::Analysis;
use ts_rs::TS;

use crate::platform::Stamp;
use crate::{BlobId, MAX_FILE_BYTES};

/// A file, link or device that is not ignored. Two are equal, and ordered, by their paths.
#[derive(Clone, Debug, Encode, Decode)]
pub struct File {
    pub(crate) path: String,
    pub(crate) dialect: Dialect,
    pub(crate) stamp: Stamp,
    pub(crate) hash: Option<BlobId>,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(crate) enum State {
    /// Waiting to be read or parsed.
    Pending,
    Indexed(Summary),
    /// [`Dialect::Data`], of which the hash is all we keep.
    Hashed,
    Skipped(Skip),
    /// Outside the tree, and read when it is asked for.
    Library,
}

/// The row of the store that holds one text's facts and terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub(crate) struct ContentId(pub(crate) u32);

/// What is worth knowing of a text without loading its facts.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Summary {
    pub(crate) content: ContentId,
    pub(crate) symbols: u32,
    pub(crate) lines: u32,
    pub(crate) lengths: Lengths,
    pub(crate) unparsed: Option<Unparsed>,
}

impl Summary {
    pub(crate) fn new(content: ContentId, Analysis { facts, terms }: &Analysis) -> Self {
        Self {
            content,
            symbols: facts.symbols.iter().filter(|symbol| symbol.is_definition()).count() as u32,
            lines: facts.lines.count(),
            lengths: terms.lengths,
            unparsed: facts.unparsed,
        }
    }
}

impl File {
    /// The path from the root, with `/`.
    #[inline]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The last part of the path.
    #[inline]
    pub fn name(&self) -> &str {
        crate::tree::split(&self.path).1
    }

    /// The path of its folder; empty at the root.
    #[inline]
    pub fn folder(&self) -> &str {
        crate::tree::split(&self.path).0
    }

    /// How it is parsed.
    #[inline]
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Its programming language, if it is source.
    #[inline]
    pub fn language(&self) -> Option<Language> {
        self.dialect.language()
    }

    /// Equal for two files that can use each other's definitions.
    #[inline]
    pub fn family(&self) -> Option<Language> {
        self.language().map(Language::family)
    }

    /// Whether it belongs to an installed library. Only its path, facts and text are known then.
    #[inline]
    pub fn is_library(&self) -> bool {
        self.state == State::Library
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.stamp.size
    }

    /// The id of its contents, if they were read.
    pub fn hash(&self) -> Option<BlobId> {
        self.hash
    }

    /// A number that changes whenever the contents do; none while that cannot be promised.
    pub fn version(&self) -> Option<u64> {
        let of_hash = self.hash.map(|hash| FxBuildHasher.hash_one(hash));
        of_hash.or_else(|| self.stamp.is_settled.then(|| FxBuildHasher.hash_one(self.stamp)))
    }

    /// How many definitions it has.
    pub fn symbol_count(&self) -> u32 {
        self.summary().map_or(0, |summary| summary.symbols)
    }

    /// How many lines it has, if it is indexed.
    pub fn line_count(&self) -> u32 {
        self.summary().map_or(0, |summary| summary.lines)
    }

    /// Whether it is what a bundler made of others: one long line, or very much in few.
    pub fn is_minified(&self) -> bool {
        const MAX_MEAN_LINE_BYTES: u64 = 300;
        const LARGE_BYTES: u64 = 16_000;
        let (lines, size) = (u64::from(self.line_count()), self.size());
        let has_long_lines = lines > 0 && size > MAX_MEAN_LINE_BYTES * lines;
        // A notebook's long lines are its pictures.
        let is_large = size > LARGE_BYTES && self.dialect() != Dialect::Notebook;
        !self.dialect().is_prose() && has_long_lines && (lines <= 2 || is_large)
    }

    /// How many words it has.
    #[inline]
    pub fn lengths(&self) -> Lengths {
        self.summary().map(|summary| summary.lengths).unwrap_or_default()
    }

    /// Why its facts say nothing of what it holds, if they don't.
    pub fn skip(&self) -> Option<Skip> {
        match self.state {
            State::Pending => Some(Skip::Pending),
            State::Indexed(summary) => summary.unparsed.map(Skip::Unparsed),
            State::Hashed | State::Library => None,
            State::Skipped(skip) => Some(skip),
        }
    }

    /// Whether `other` holds the same text. Files that were never read are judged by their stamps.
    pub fn has_same_content(&self, other: &Self) -> bool {
        match (self.hash, other.hash) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.stamp.looks_like(other.stamp),
        }
    }

    #[inline]
    pub(crate) fn summary(&self) -> Option<&Summary> {
        match &self.state {
            State::Indexed(summary) => Some(summary),
            _ => None,
        }
    }
}

impl PartialEq for File {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.path == other.path
    }
}

impl Eq for File {}

impl PartialOrd for File {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for File {
    fn cmp(&self, other: &Self) -> Ordering {
        self.path.cmp(&other.path)
    }
}

impl Hash for File {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

/// Why an entry has no facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Skip {
    /// The index has not reached it yet.
    Pending,
    /// It is past [`MAX_FILE_BYTES`].
    TooLarge,
    /// It is not text, or is UTF-16 with no byte-order mark.
    Binary,
    /// It is a symbolic link.
    Link,
    /// It is a FIFO, socket or device.
    Special,
    /// The system would not let us read it.
    Unreadable,
    /// Its name is not UTF-8.
    BadName,
    /// It is text, but could not be parsed.
    Unparsed(Unparsed),
    /// It only stands for a file that Git LFS has not put there.
    LfsPointer,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pending => f.write_str("not indexed yet"),
            Self::TooLarge => write!(f, "larger than {} MiB", MAX_FILE_BYTES >> 20),
            Self::Binary => f.write_str("binary, or UTF-16 with no byte-order mark"),
            Self::Link => f.write_str("a symbolic link"),
            Self::Special => f.write_str("not a regular file"),
            Self::Unreadable => f.write_str("cannot be read"),
            Self::BadName => f.write_str("its name is not UTF-8"),
            Self::LfsPointer => f.write_str("a Git LFS pointer, without its file"),
            Self::Unparsed(reason) => reason.fmt(f),
        }
    }
}

/// A file that an answer leaves out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, TS)]
pub struct Skipped {
    /// Its path from the root.
    pub path: String,
    /// Why it was left out.
    pub reason: String,
}

impl Skipped {
    /// Records that `path` was left out.
    pub fn new(path: &str, reason: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), reason: reason.to_string() }
    }
}
