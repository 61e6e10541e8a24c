//! What a tree holds, looked up by something other than path.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::file::{ContentId, State};
use crate::{File, Tree};

/// Sums over the indexed files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Files of any kind whose words are indexed.
    pub files: usize,
    /// Those among them that are source.
    pub source_files: usize,
    /// Definitions.
    pub symbols: usize,
    /// Words in source files.
    pub body_words: usize,
    /// Words in their comments and docstrings.
    pub docs_words: usize,
    /// Words in the names that they define.
    pub names_words: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    by_content: FxHashMap<ContentId, SmallVec<[Arc<File>; 1]>>,
    pub(crate) pending: BTreeSet<Arc<File>>,
    pub(crate) totals: Totals,
}

/// How two trees differ, as far as the index cares.
#[derive(Default)]
pub(crate) struct Difference {
    pub(crate) records: usize,
    /// The texts of the records that were replaced or removed.
    pub(crate) displaced: Vec<ContentId>,
    /// A path came or went, or a file that is not source changed.
    pub(crate) touches_layout: bool,
}

impl Catalog {
    /// Follows the step from `old` to `new`.
    pub(crate) fn update(&mut self, old: &Tree, new: &Tree) -> Difference {
        let mut difference = Difference::default();
        new.compare(old, &mut |before, after| {
            before.inspect(|file| self.remove(file));
            after.inspect(|file| self.add(file));
            difference.records += 1;
            difference.displaced.extend(before.and_then(|file| Some(file.summary()?.content)));
            difference.touches_layout |= before.zip(after).is_none_or(|(before, after)| {
                !after.dialect.is_source()
                    && (before.hash, before.state) != (after.hash, after.state)
            });
        });
        difference
    }

    /// The files that hold this text.
    #[inline]
    pub(crate) fn holders(&self, content: ContentId) -> &[Arc<File>] {
        self.by_content.get(&content).map_or(&[], SmallVec::as_slice)
    }

    pub(crate) fn add(&mut self, file: &Arc<File>) {
        if let Some(summary) = file.summary() {
            self.by_content.entry(summary.content).or_default().push(file.clone());
            self.totals.count(file, usize::wrapping_add);
        } else if file.state == State::Pending {
            self.pending.insert(file.clone());
        }
    }

    fn remove(&mut self, file: &Arc<File>) {
        if let Some(summary) = file.summary() {
            let holders = self.by_content.entry(summary.content).or_default();
            holders.retain(|holder| !Arc::ptr_eq(holder, file));
            if holders.is_empty() {
                self.by_content.remove(&summary.content);
            }
            self.totals.count(file, usize::wrapping_sub);
        } else {
            self.pending.remove(file);
        }
    }
}

impl Totals {
    pub(crate) fn count(&mut self, file: &File, apply: fn(usize, usize) -> usize) {
        self.files = apply(self.files, 1);
        if file.dialect.is_source() {
            let lengths = file.lengths();
            self.source_files = apply(self.source_files, 1);
            self.symbols = apply(self.symbols, file.symbol_count() as usize);
            self.body_words = apply(self.body_words, lengths.body as usize);
            self.docs_words = apply(self.docs_words, lengths.docs as usize);
            self.names_words = apply(self.names_words, lengths.names as usize);
        }
    }
}
