//! The files of a commit, those of its submodules included, and how to view the tree as it has them.

use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_index::git::Committed;
use sextant_index::{File, Overlay, Root, Skip, Skipped, Snapshot};
use sextant_syntax::dialect_of;

use crate::Error;
use crate::baseline::revision::{Revision, is_as_committed, stands_for};
use crate::baseline::{Baseline, MAX_UNINDEXED_FILES, folders_above, is_dependency, is_read};

pub(super) struct Contents {
    /// The repository's own files, then each submodule whose recorded commit is at hand.
    parts: Vec<Revision>,
}

/// Where two commits differ.
#[derive(Default)]
pub(super) struct Difference<'c> {
    /// The older entries, by the part that holds them.
    replaced: Vec<(&'c Revision, Vec<&'c Committed>)>,
    added: Vec<&'c str>,
    /// Submodules whose change cannot be followed.
    skipped: Vec<Skipped>,
}

impl Contents {
    pub(super) fn new(root: &Root, revision: Revision) -> Self {
        let (mut parts, mut waiting) = (Vec::new(), vec![revision]);
        while let Some(part) = waiting.pop() {
            let submodules = part.entries().iter().filter(|entry| entry.is_submodule());
            waiting.extend(submodules.filter_map(|entry| {
                let nested = Revision::nested(root, &entry.path, Some(&entry.id))?;
                (nested.commit() == Some(&entry.id)).then_some(nested)
            }));
            parts.push(part);
        }
        Self { parts }
    }

    pub(super) fn is_in_submodule(&self, path: &str) -> bool {
        folders_above(path).any(|it| self.parts[0].entry(it).is_some_and(Committed::is_submodule))
    }

    fn part_at(&self, prefix: &str) -> Option<&Revision> {
        self.parts.iter().find(|part| part.prefix() == prefix)
    }

    pub(super) fn difference_from<'c>(&'c self, older: &'c Self) -> Difference<'c> {
        let mut difference = Difference::default();
        for new in &self.parts {
            let Some(old) = older.part_at(new.prefix()) else { continue };
            let mut replaced = Vec::new();
            let files = |part: &'c Revision| part.entries().iter().filter(|it| !it.is_submodule());
            for pair in files(old).merge_join_by(files(new), |a, b| a.path.cmp(&b.path)) {
                match pair {
                    EitherOrBoth::Both(old, new) if old.id == new.id => {}
                    EitherOrBoth::Both(old, new) if old.is_link() && new.is_link() => {}
                    EitherOrBoth::Both(old, _) if old.is_link() => difference.added.push(&old.path),
                    EitherOrBoth::Both(old, _) | EitherOrBoth::Left(old) => replaced.push(old),
                    EitherOrBoth::Right(new) => difference.added.push(&new.path),
                }
            }
            difference.replaced.push((old, replaced));
            difference.skipped.extend(old.removed_submodules(|path| new.entry(path).is_none()));
            for entry in new.entries().iter().filter(|entry| entry.is_submodule()) {
                let has_moved =
                    old.entry(&entry.path).is_some_and(|it| it.is_submodule() && it.id != entry.id);
                let prefix = format!("{}/", entry.path);
                if has_moved && self.part_at(&prefix).and(older.part_at(&prefix)).is_none() {
                    let reason = "the submodule's commits are not at hand";
                    difference.skipped.push(Skipped::new(&entry.path, reason));
                }
            }
        }
        difference
    }

    /// Takes out of view each file on disk that is none of these.
    pub(super) fn strangers(&self, disk: &Snapshot<'_>) -> Vec<(String, Overlay)> {
        let entries = self.parts.iter().flat_map(Revision::entries);
        let held: FxHashSet<_> = entries.map(|entry| entry.path.as_str()).collect();
        let strangers = disk.files().filter(|file| !held.contains(file.path()));
        strangers.map(|file| (file.path().to_owned(), Overlay::Absent)).collect()
    }

    /// Puts into view each of these files that the disk lacks, or has otherwise.
    pub(super) fn overlays(
        &self,
        disk: &Snapshot<'_>,
        difference: &Difference<'_>,
    ) -> Result<Vec<(String, Overlay)>, Error> {
        let replaced = difference.replaced.iter().flat_map(|(_, entries)| entries);
        let changed: FxHashSet<_> =
            replaced.map(|it| it.path.as_str()).chain(difference.added.iter().copied()).collect();
        let mut overlays = Vec::new();
        for part in &self.parts {
            let differing: Vec<_> = (part.entries().par_iter())
                .filter(|it| !it.is_submodule() && differs(disk, it, changed.contains(&*it.path)))
                .collect();
            let mut texts = Vec::new();
            for entry in differing {
                match skip_of(entry) {
                    Some(skip) => overlays.push((entry.path.clone(), Overlay::Skipped(skip))),
                    None => texts.push(entry),
                }
            }
            let (mut unindexed, needed): (Vec<_>, Vec<_>) = (texts.into_iter())
                .partition(|it| disk.exists_unindexed(&it.path) && !changed.contains(&*it.path));
            if unindexed.len() > MAX_UNINDEXED_FILES {
                unindexed.clear();
            }
            let at_hand = unindexed.iter().zip(part.blobs_at_hand(&unindexed)?);
            let blobs = (needed.iter().zip(part.blobs(&needed)?))
                .chain(at_hand.filter_map(|(entry, blob)| Some((entry, blob?))));
            for (Committed { path, .. }, blob) in blobs {
                if !disk.file(path).is_some_and(|file| is_checkout_of(disk, file, &blob)) {
                    overlays.push((path.clone(), part.checked_out(path, &blob)));
                }
            }
        }
        Ok(overlays)
    }
}

fn is_checkout_of(disk: &Snapshot<'_>, file: &File, blob: &[u8]) -> bool {
    disk.bytes(file).is_some_and(|bytes| stands_for(blob, &bytes))
}

/// Why no rule would read the entry's blob.
fn skip_of(entry: &Committed) -> Option<Skip> {
    let is_opaque = !is_read(dialect_of(&entry.path));
    entry.is_link().then_some(Skip::Link).or(is_opaque.then_some(Skip::Binary))
}

/// Whether the disk's tree would give a wrong idea of `entry`. Unchanged dependencies, and files
/// too large to parse, stay unknown.
fn differs(disk: &Snapshot<'_>, entry: &Committed, is_changed: bool) -> bool {
    match disk.file(&entry.path) {
        None if is_changed || !disk.exists_unindexed(&entry.path) => true,
        None => !is_dependency(&entry.path),
        Some(file) if entry.is_link() => file.skip() != Some(Skip::Link),
        Some(file) if !is_read(file.dialect()) => false,
        Some(file) if file.skip() == Some(Skip::TooLarge) => is_changed,
        Some(file) => !is_as_committed(disk, file, entry),
    }
}

impl Difference<'_> {
    /// The older texts of what differs, to be laid over `newer`.
    pub(super) fn baseline(&self, newer: &Snapshot<'_>) -> Result<Baseline, Error> {
        let mut baseline = Baseline::default();
        baseline.old_texts.extend(self.added.iter().map(|&path| (path.to_owned(), None)));
        baseline.skipped.extend(self.skipped.iter().cloned());
        for (part, entries) in &self.replaced {
            let (read, opaque): (Vec<_>, Vec<_>) =
                entries.iter().copied().partition(|entry| skip_of(entry).is_none());
            for Committed { path, .. } in opaque {
                match newer.file(path) {
                    Some(_) => baseline.opaque.push(path.clone()),
                    None => baseline.old_texts.push((path.clone(), Some(String::new()))),
                }
            }
            for (Committed { path, .. }, blob) in read.iter().zip(part.blobs(&read)?) {
                let new = newer.file(path).and_then(|file| newer.text(file));
                match part.checked_out(path, &blob) {
                    Overlay::Text(old) if new == Some(&old) => {}
                    Overlay::Text(old) => baseline.old_texts.push((path.clone(), Some(old))),
                    _ => baseline.add_unknown(path),
                }
            }
        }
        Ok(baseline)
    }
}
