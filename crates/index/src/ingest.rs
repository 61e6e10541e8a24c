//! Reads, hashes and parses pending files, in parallel.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;
use sextant_facts::{Dialect, Unparsed};
use sextant_syntax::{analyze, decode, dialect_in};

use crate::file::State;
use crate::git::lfs::Pointer;
use crate::store::{Content, Key, Store, StoreError};
use crate::{BlobId, File, MAX_FILE_BYTES, Skip, content};

/// When to stop doing each part of the work, and leave files pending.
#[derive(Clone, Copy, Default)]
pub(crate) struct Deadlines {
    pub(crate) parsing: Option<Instant>,
    /// Later than the other, as a hash is cheap and gives a file its baseline.
    pub(crate) hashing: Option<Instant>,
}

/// Pending files to work on while the index stays free to answer.
pub(crate) struct Backlog {
    pub(crate) root: PathBuf,
    pub(crate) store: Arc<Store>,
    pub(crate) files: Vec<Arc<File>>,
}

/// Files that were read, and have yet to be stored.
pub(crate) struct Batch {
    pub(crate) store: Arc<Store>,
    pub(crate) outcomes: Result<Vec<Outcome>, StoreError>,
}

pub(crate) struct Outcome {
    /// The pending record that this replaces.
    pub(crate) was: Arc<File>,
    /// None if the file has vanished.
    pub(crate) now: Option<File>,
    /// Present if the store has yet to hear of this text.
    pub(crate) content: Option<Content>,
}

impl Outcome {
    fn is_finished(&self) -> bool {
        self.content.is_some() || self.now.as_ref().is_none_or(|file| file.state != State::Pending)
    }
}

impl Backlog {
    pub(crate) fn run_until(self, deadlines: Deadlines, on_file: &(dyn Fn() + Sync)) -> Batch {
        let outcomes = (self.files.par_iter().with_max_len(8))
            .map(|file| {
                let outcome = contained(file, || self.read(file, deadlines))?;
                if outcome.is_finished() {
                    on_file();
                }
                Ok(outcome)
            })
            .collect();
        Batch { store: self.store, outcomes }
    }

    fn read(&self, file: &Arc<File>, deadlines: Deadlines) -> Result<Outcome, StoreError> {
        let outcome_as = |dialect, hash, state, content| {
            Ok(Outcome {
                was: file.clone(),
                now: Some(File { dialect, hash, state, ..File::clone(file) }),
                content,
            })
        };
        let outcome = |hash, state, content| outcome_as(file.dialect, hash, state, content);
        let has_passed = |deadline: Option<Instant>| deadline.is_some_and(|at| Instant::now() > at);
        if has_passed(deadlines.hashing) {
            return outcome(file.hash, State::Pending, None);
        }
        let bytes = match content::read(&self.root.join(&file.path), file.size()) {
            Ok(bytes) if bytes.len() as u64 <= MAX_FILE_BYTES => bytes,
            Ok(_) => return outcome(None, State::Skipped(Skip::TooLarge), None),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Outcome { was: file.clone(), now: None, content: None });
            }
            Err(_) => return outcome(None, State::Skipped(Skip::Unreadable), None),
        };
        let dialect = dialect_in(&file.path, &bytes);
        let outcome = |hash, state, content| outcome_as(dialect, hash, state, content);
        let key = Key { hash: BlobId::of(&bytes), dialect };
        let hash = Some(key.hash);
        if dialect == Dialect::Data {
            return outcome(hash, State::Hashed, None);
        }
        if Pointer::parse(&bytes).is_some() {
            return outcome(hash, State::Skipped(Skip::LfsPointer), None);
        }
        if let Some(summary) = self.store.find(key)? {
            return outcome(hash, State::Indexed(summary), None);
        }
        if has_passed(deadlines.parsing) {
            return outcome(hash, State::Pending, None);
        }
        match decode(&bytes) {
            Some(text) => {
                outcome(hash, State::Pending, Some(Content::new(key, analyze(dialect, &text))))
            }
            None => outcome(hash, State::Skipped(Skip::Binary), None),
        }
    }
}

/// Runs `read`. Its panic costs that file alone: left pending, it would spoil every later batch.
fn contained(
    file: &Arc<File>,
    read: impl FnOnce() -> Result<Outcome, StoreError>,
) -> Result<Outcome, StoreError> {
    let _span = tracing::error_span!("index", file = file.path).entered();
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        let state = State::Skipped(Skip::Unparsed(Unparsed::Failed));
        let now = Some(File { hash: None, state, ..File::clone(file) });
        Ok(Outcome { was: file.clone(), now, content: None })
    })
}

/// Takes files from the front until they hold about `bytes`.
pub(crate) fn take_batch(
    files: &mut impl Iterator<Item = Arc<File>>,
    bytes: u64,
) -> Vec<Arc<File>> {
    /// What opening and storing a file costs, in bytes parsed.
    const OVERHEAD: u64 = 512;
    let (mut batch, mut total) = (Vec::new(), 0);
    while total < bytes
        && let Some(file) = files.next()
    {
        total += file.size() + OVERHEAD;
        batch.push(file);
    }
    batch
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::Stamp;

    #[test]
    fn a_file_whose_reading_panics_is_skipped_and_not_left_pending() {
        let (path, stamp) = ("notes.bin".to_owned(), Stamp::default());
        let file = File { path, dialect: Dialect::Data, stamp, hash: None, state: State::Pending };
        let outcome = contained(&Arc::new(file), || panic!("a bug")).unwrap();
        assert_eq!(outcome.now.unwrap().skip(), Some(Skip::Unparsed(Unparsed::Failed)));
    }
}
