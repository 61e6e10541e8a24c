//! What a file's path says of it, remembered: working that out costs more than scoring the file.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use sextant_facts::Dialect;
use sextant_index::File;
use xxhash_rust::xxh3::xxh3_64;

use crate::formats::{self, Format};
use crate::paths::Part;

/// Bounds what a thread remembers, at a few megabytes.
const MAX_REMEMBERED: usize = 200_000;
const MAX_MEAN_LINE_BYTES: u64 = 300;
const LARGE_BYTES: u64 = 16_000;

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
        if kind.part == Part::Product && is_minified(file) {
            Self { part: Part::Other, ..kind }
        } else {
            kind
        }
    }
}

/// Whether a file is what a bundler made of others: one long line, or very much in few.
pub(crate) fn is_minified(file: &File) -> bool {
    let (lines, size) = (u64::from(file.line_count()), file.size());
    let has_long_lines = lines > 0 && size > MAX_MEAN_LINE_BYTES * lines;
    // A notebook's long lines are its pictures.
    let is_large = size > LARGE_BYTES && file.dialect() != Dialect::Notebook;
    !file.dialect().is_prose() && has_long_lines && (lines <= 2 || is_large)
}
