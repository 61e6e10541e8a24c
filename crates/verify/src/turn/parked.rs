//! A whole turn on disk, for a host whose every hook is a new process.
//!
//! The file holds a checksum, the length of the turn, the turn, and the tree of its last look. It is
//! a cache: one that cannot be read is a turn that has not begun.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sextant_index::{Tree, folders};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Turn;

/// Raise it with any change to a type that a [`Turn`] holds.
const FORMAT: u64 = 1;
const SHELF: &str = "texts";

impl Turn {
    /// The turn that was parked at `file`, or else a new one. The caller keeps other processes out.
    /// All turns in one tree can share `head_file`, a list of what its commit holds.
    pub fn unpark(file: &Path, head_file: Option<PathBuf>) -> Self {
        let mut turn = fs::read(file).ok().and_then(|it| Self::decode(&it)).unwrap_or_default();
        turn.ledger.head.file = head_file;
        turn.ledger.shelf.file = Some(file.with_extension(SHELF));
        turn
    }

    /// Leaves all of it for the next process.
    pub fn park(&mut self, file: &Path) -> io::Result<()> {
        self.ledger.shelve(self.baselines.contents())?;
        let turn = bitcode::encode(self);
        let header = [xxh3_64_with_seed(&turn, FORMAT), turn.len() as u64].map(u64::to_le_bytes);
        let bytes = [header.as_flattened(), &turn, &self.ledger.tree.to_bytes()].concat();
        folders::write_private(file, &bytes)
    }

    /// Removes what was parked at `file`.
    pub fn discard(file: &Path) {
        _ = [file, &file.with_extension(SHELF)].map(fs::remove_file);
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (checksum, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (turn, tree) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        (xxh3_64_with_seed(turn, FORMAT) == u64::from_le_bytes(*checksum)).then_some(())?;
        let mut turn: Self = bitcode::decode(turn).ok()?;
        turn.ledger.tree = Tree::from_bytes(tree)?;
        Some(turn)
    }
}
