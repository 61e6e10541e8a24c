//! A small bit set of each file's trigrams, so that a server's searches open few files.
//!
//! A sieve may pass a file that does not match. It never stops one that does.

use memchr::memmem;
use parking_lot::{Mutex, MutexGuard};
use regex_syntax::hir::{Hir, HirKind};
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::BlobId;

use super::scope::Candidate;

const MAX_TOTAL_BYTES: usize = 64 << 20;

/// Its length is a power of two.
pub(super) struct Sieve(Box<[u64]>);

/// Sieves by [`sextant_index::File::version`].
#[derive(Default)]
pub(crate) struct Sieves(Mutex<Table>);

#[derive(Default)]
pub(super) struct Table {
    sieves: FxHashMap<u64, Sieve>,
    bytes: usize,
    /// How many sieves there were when those of old versions were last dropped.
    swept_at: usize,
}

fn version(candidate: &Candidate<'_>) -> Option<u64> {
    candidate.listed()?.version()
}

impl Sieves {
    pub(super) fn lock(&self, candidates: &[Candidate<'_>]) -> MutexGuard<'_, Table> {
        let mut table = self.0.lock();
        // Only a wide search can tell which sieves are of versions that no longer exist.
        let count = table.sieves.len();
        if count > 2 * table.swept_at && candidates.len() >= table.swept_at {
            if table.swept_at > 0 {
                let current: FxHashSet<_> = candidates.iter().filter_map(version).collect();
                table.sieves.retain(|version, _| current.contains(version));
                table.bytes = table.sieves.values().map(|sieve| size_of_val(&*sieve.0)).sum();
            }
            table.swept_at = table.sieves.len();
        }
        table
    }
}

impl Table {
    pub(super) fn has_room(&self) -> bool {
        self.bytes < MAX_TOTAL_BYTES
    }

    pub(super) fn get(&self, candidate: &Candidate<'_>) -> Option<&Sieve> {
        self.sieves.get(&version(candidate)?)
    }

    pub(super) fn insert(&mut self, candidate: &Candidate<'_>, sieve: Sieve) {
        if let Some(version) = version(candidate).filter(|_| self.has_room()) {
            self.bytes += size_of_val(&*sieve.0);
            self.sieves.insert(version, sieve);
        }
    }
}

/// Folds ASCII case, along with a few pairs of signs that it is harmless to confuse.
fn hash(trigram: &[u8]) -> usize {
    let folded = u32::from_le_bytes([trigram[0], trigram[1], trigram[2], 0]) | 0x20_2020;
    (folded.wrapping_mul(0x9e37_79b1) >> 16) as usize
}

/// The searcher turns such a file into UTF-8 first, so its own bytes say nothing.
pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// The sieve of a file, unless `bytes` are not the version that the index lists.
pub(super) fn make(candidate: &Candidate<'_>, bytes: &[u8]) -> Option<Sieve> {
    let file = candidate.listed().filter(|file| file.version().is_some())?;
    file.hash().is_none_or(|hash| hash == BlobId::of(bytes)).then(|| Sieve::new(bytes))
}

impl Sieve {
    fn new(bytes: &[u8]) -> Self {
        // These two letters are `k` and `s` in another case.
        if is_utf16(bytes)
            || ["\u{212a}", "\u{17f}"].iter().any(|it| memmem::find(bytes, it.as_bytes()).is_some())
        {
            return Self([u64::MAX].into());
        }
        let mut words = vec![0; (bytes.len() / 128).next_power_of_two().clamp(4, 1024)];
        let mask = words.len() - 1;
        for bit in bytes.windows(3).map(hash) {
            words[(bit / 64) & mask] |= 1 << (bit % 64);
        }
        Self(words.into())
    }

    fn has(&self, bit: usize) -> bool {
        self.0[(bit / 64) & (self.0.len() - 1)] & (1 << (bit % 64)) != 0
    }
}

/// The trigrams without which a pattern cannot match.
pub(super) enum Needs {
    Trigram(usize),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Needs {
    pub(super) fn of(hir: &Hir) -> Self {
        match hir.kind() {
            HirKind::Literal(literal) => {
                let is_plain = |bytes: &&[u8]| bytes.iter().all(|byte| matches!(byte, b' '..=b'~'));
                Self::All(
                    literal.0.windows(3).filter(is_plain).map(hash).map(Self::Trigram).collect(),
                )
            }
            HirKind::Concat(parts) => Self::All(parts.iter().map(Self::of).collect()),
            HirKind::Alternation(branches) => Self::Any(branches.iter().map(Self::of).collect()),
            HirKind::Capture(group) => Self::of(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => Self::of(&repeated.sub),
            _ => Self::All(Vec::new()),
        }
    }

    pub(super) fn are_met_by(&self, sieve: &Sieve) -> bool {
        match self {
            Self::Trigram(bit) => sieve.has(*bit),
            Self::All(needs) => needs.iter().all(|need| need.are_met_by(sieve)),
            Self::Any(needs) => needs.iter().any(|need| need.are_met_by(sieve)),
        }
    }
}
