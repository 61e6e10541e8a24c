//! Tells a moved file from a new one.

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::Language;
use sextant_index::tree;

/// Past this many pairs of a deleted and an added file, only equal texts and names show a move.
const MAX_COMPARED_PAIRS: usize = 2500;

/// A file at one moment. It need not be parsed.
#[derive(Clone, Copy)]
pub(crate) struct Version<'s> {
    pub(crate) path: &'s str,
    pub(crate) text: &'s str,
}

impl<'s> Version<'s> {
    fn name(&self) -> &'s str {
        tree::split(self.path).1
    }

    fn language(&self) -> Option<Language> {
        sextant_syntax::dialect_of(self.path).language()
    }
}

/// Finds the deleted file that an added one came from, so that its old faults are not new.
pub(crate) struct Moves<'s> {
    by_name: FxHashMap<&'s str, Vec<Version<'s>>>,
    /// Every deleted file, if there are few enough to compare with every added one.
    all: Vec<Version<'s>>,
}

impl<'s> Moves<'s> {
    pub(crate) fn new(deleted: &[Version<'s>], added: usize) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        deleted.iter().for_each(|old| by_name.entry(old.name()).or_default().push(*old));
        let all =
            if deleted.len() * added <= MAX_COMPARED_PAIRS { deleted.to_vec() } else { Vec::new() };
        Self { by_name, all }
    }

    pub(crate) fn origin(&self, new: Version<'_>) -> Option<Version<'s>> {
        let namesakes = self.by_name.get(new.name()).map_or(&[][..], Vec::as_slice);
        let candidates = if self.all.is_empty() { namesakes } else { &self.all };
        let language = new.language();
        let candidates = || candidates.iter().filter(|old| old.language() == language);
        if let Some(same) = candidates()
            .find(|old| old.text == new.text && (!new.text.is_empty() || old.name() == new.name()))
        {
            return Some(*same);
        }
        candidates().next()?;
        let lines: FxHashSet<_> = new.text.lines().collect();
        let total = new.text.lines().count();
        let shared_percent = |old: &Version<'s>| {
            let shared = old.text.lines().filter(|line| lines.contains(line)).count();
            100 * shared / total.max(old.text.lines().count()).max(1)
        };
        let scored = candidates().take(MAX_COMPARED_PAIRS).map(|old| (shared_percent(old), *old));
        scored
            .filter(|&(percent, _)| percent >= 50)
            .max_by_key(|&(percent, _)| percent)
            .map(|(_, old)| old)
    }
}
