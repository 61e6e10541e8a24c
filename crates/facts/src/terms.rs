//! The keys by which a file is found.

use bitcode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The hash of a word or name. Two may collide, so a match is only ever a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Term(pub u32);

impl Term {
    /// A lower-cased, stemmed word of the text.
    pub fn word(stem: &str) -> Self {
        Self::hash(stem, 0)
    }

    /// A name that the file defines, verbatim.
    pub fn defined(name: &str) -> Self {
        Self::hash(name, 1)
    }

    /// A name that the file uses, verbatim, or a segment of a module specifier.
    pub fn used(name: &str) -> Self {
        Self::hash(name, 2)
    }

    /// A package or namespace that the file declares, in full.
    pub fn package(name: &str) -> Self {
        Self::hash(name, 3)
    }

    /// Held by each file that has an [`ImportKind::Global`](crate::ImportKind::Global) import.
    pub fn global_imports() -> Self {
        Self::hash("", 4)
    }

    fn hash(text: &str, space: u64) -> Self {
        Self(xxh3_64_with_seed(text.as_bytes(), space) as u32)
    }
}

/// How often a file holds a [`Term`]. Counts stop at 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Counts {
    /// In the whole file.
    pub body: u8,
    /// For a word: in comments and docstrings.
    pub docs: u8,
    /// For a word: in defined names. For a defined name: as a top-level type or function.
    pub names: u8,
}

/// How many words a file holds, in each field of [`Counts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Lengths {
    /// In the whole file.
    pub body: u32,
    /// In comments and docstrings.
    pub docs: u32,
    /// In defined names.
    pub names: u32,
}

/// All the terms of one file.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Terms {
    /// Each term once, in order.
    pub counts: Vec<(Term, Counts)>,
    /// The totals.
    pub lengths: Lengths,
}

impl Terms {
    /// How often the file holds `term`, if at all.
    pub fn get(&self, term: Term) -> Option<Counts> {
        let index = self.counts.binary_search_by_key(&term, |&(term, _)| term).ok()?;
        Some(self.counts[index].1)
    }
}
