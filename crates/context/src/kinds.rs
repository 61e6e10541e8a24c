//! What a file's path says of it, remembered: working that out costs more than scoring the file.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use sextant_index::File;
use xxhash_rust::xxh3::xxh3_64;

use crate::formats::{self, Format};
use crate::paths::Part;

/// Bounds what a thread remembers, at a few megabytes.
const MAX_REMEMBERED: usize = 200_000;

#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub(crate) part: Part,
    pub(crate) format: Format,
    /// It tells of past changes, as a changelog or a migration does. It holds the words of every
    /// feature, and is seldom where one is worked on.
    pub(crate) is_record: bool,
}

thread_local! {
    static KINDS: RefCell<FxHashMap<u64, Kind>> = RefCell::default();
}

impl Kind {
    pub(crate) fn of(file: &File) -> Self {
        let kind = KINDS.with_borrow_mut(|kinds| {
            if kinds.len() > MAX_REMEMBERED {
                kinds.clear();
            }
            let key = xxh3_64(file.path().as_bytes()) ^ file.dialect() as u64;
            *kinds.entry(key).or_insert_with(|| Self {
                part: Part::judge(file),
                format: Format::judge(file),
                is_record: formats::is_record(file),
            })
        });
        if kind.part == Part::Product && file.is_minified() {
            Self { part: Part::Other, ..kind }
        } else {
            kind
        }
    }
}
