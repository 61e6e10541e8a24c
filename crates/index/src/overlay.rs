//! Files laid over a snapshot, in place of what the disk has.

use std::sync::Arc;

use sextant_facts::{Dialect, Facts, Terms};
use sextant_syntax::{analyze, decode, dialect_in, dialect_of};

use crate::file::{ContentId, State, Summary};
use crate::git::lfs::Pointer;
use crate::platform::Stamp;
use crate::{BlobId, File, MAX_FILE_BYTES, Skip};

/// What stands at a path in a view of the tree.
#[derive(Clone, Debug)]
pub enum Overlay {
    /// Nothing.
    Absent,
    /// A file with this text, from [`decode`].
    Text(String),
    /// A file whose text is unknown.
    Skipped(Skip),
}

impl Overlay {
    /// A file at `path` that holds `bytes`, judged as one on disk would be.
    pub fn of(path: &str, bytes: &[u8]) -> Self {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            Self::Skipped(Skip::TooLarge)
        } else if Pointer::parse(bytes).is_some() {
            Self::Skipped(Skip::LfsPointer)
        } else {
            let text = (dialect_of(path) != Dialect::Binary).then(|| decode(bytes)).flatten();
            text.map_or(Self::Skipped(Skip::Binary), |text| Self::Text(text.into_owned()))
        }
    }
}

/// An overlaid file, with all that the store and the disk would otherwise give.
pub(crate) struct Laid {
    pub(crate) file: Arc<File>,
    pub(crate) parsed: Option<Parsed>,
}

pub(crate) struct Parsed {
    pub(crate) content: ContentId,
    pub(crate) hash: BlobId,
    pub(crate) text: Arc<str>,
    pub(crate) facts: Arc<Facts>,
    pub(crate) terms: Terms,
}

impl Laid {
    /// `number` must be its own among the files of a view.
    pub(crate) fn new(path: &str, overlay: Overlay, number: usize) -> Option<Self> {
        let (mut dialect, mut stamp) = (dialect_of(path), Stamp::default());
        let (state, parsed) = match overlay {
            Overlay::Absent => return None,
            Overlay::Skipped(skip) => (State::Skipped(skip), None),
            Overlay::Text(text) => {
                let _span = tracing::error_span!("overlay", file = path).entered();
                dialect = dialect_in(path, text.as_bytes());
                // The store counts up from zero, so these are no row's ids.
                let content = ContentId(u32::MAX - number as u32);
                let (analysis, hash) = (analyze(dialect, &text), BlobId::of(text.as_bytes()));
                let state = State::Indexed(Summary::new(content, &analysis));
                let (facts, terms) = (Arc::new(analysis.facts), analysis.terms);
                stamp.size = text.len() as u64;
                (state, Some(Parsed { content, hash, text: text.into(), facts, terms }))
            }
        };
        let hash = parsed.as_ref().map(|parsed| parsed.hash);
        let file = Arc::new(File { path: path.to_owned(), dialect, stamp, hash, state });
        Some(Self { file, parsed })
    }
}
