//! The texts that git does not hold, on disk, for a turn whose every moment is a new process.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use bitcode::{Decode, Encode};
use rustc_hash::FxHashMap;
use sextant_index::BlobId;
use sextant_secrets::is_secret_file;
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::Content;

/// Only a tree without git comes near it.
const MAX_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Encode, Decode)]
struct Place {
    start: u64,
    length: u64,
    checksum: u64,
}

/// A file that only grows, and where each text stands in it.
#[derive(Default, Encode, Decode)]
pub(super) struct Shelf {
    #[bitcode(skip)]
    pub(super) file: Option<PathBuf>,
    bytes: u64,
    places: FxHashMap<BlobId, Place>,
}

impl Shelf {
    /// How much more it should be given; none if it is not in use.
    pub(super) fn room(&self) -> Option<usize> {
        self.file.as_ref().map(|_| MAX_BYTES.saturating_sub(self.bytes as usize))
    }

    pub(super) fn has(&self, id: BlobId) -> bool {
        self.places.contains_key(&id)
    }

    pub(super) fn get(&self, id: BlobId) -> Option<String> {
        let Place { start, length, checksum } = *self.places.get(&id)?;
        let (mut file, mut text) = (File::open(self.file.as_ref()?).ok()?, String::new());
        file.seek(SeekFrom::Start(start)).ok()?;
        file.take(length).read_to_string(&mut text).ok()?;
        (xxh3_64(text.as_bytes()) == checksum).then_some(text)
    }

    /// Takes their texts out of `contents`. That of a file which exists to hold secrets is dropped.
    pub(super) fn put<'c>(
        &mut self,
        contents: impl Iterator<Item = (&'c String, &'c mut Content)>,
    ) -> io::Result<()> {
        let path = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let mut file = File::options().create(true).append(true).open(path)?;
        self.bytes = file.seek(SeekFrom::End(0))?;
        let mut file = BufWriter::with_capacity(1 << 16, file);
        for (path, content) in contents {
            if let Content::Text { id, kept } = content
                && let Some(text) = kept.take()
                && !self.has(*id)
                && !is_secret_file(path)
            {
                let (length, checksum) = (text.len() as u64, xxh3_64(text.as_bytes()));
                file.write_all(text.as_bytes())?;
                self.places.insert(*id, Place { start: self.bytes, length, checksum });
                self.bytes += length;
            }
        }
        file.flush()
    }
}
