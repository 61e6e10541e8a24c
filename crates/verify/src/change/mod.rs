//! The change under review: the tree before and after, and each edited file in both.

mod edit;
mod moves;
mod source;

use rayon::prelude::*;
use sextant_index::{File, Skipped, Snapshot};

pub(crate) use self::edit::Edit;
pub(crate) use self::moves::{Moves, Version};
pub(crate) use self::source::{Source, View};

use crate::baseline::is_code;

pub(crate) struct Change<'s> {
    pub(crate) now: View<'s>,
    pub(crate) before: View<'s>,
    /// `now` and `before`, in which names are followed into installed libraries.
    pub(crate) with_libraries: [View<'s>; 2],
    /// Where the change is a commit: `now`, with the files on disk that it leaves out.
    pub(crate) with_unstaged: Option<View<'s>>,
    /// For a refactoring, the only names whose meaning it can change.
    pub(crate) only_names: Option<Vec<&'s str>>,
    /// In order of path.
    pub(crate) edits: Vec<Edit<'s>>,
    /// The files that are no longer at their paths, moved ones included.
    pub(crate) deleted: Vec<Source<'s>>,
    /// The changed files that are past the limits, or are not text.
    pub(crate) unchecked: Vec<&'s File>,
}

impl<'s> Change<'s> {
    pub(crate) fn new(now: &'s Snapshot<'s>, before: &'s Snapshot<'s>, paths: &[String]) -> Self {
        let with_libraries = [now, before].map(View::with_libraries);
        let (now, before) = (View::new(now), View::new(before));
        let old_source = |path: &str| before.source(before.snapshot.file(path)?);
        let gone = paths.iter().filter(|path| now.snapshot.file(path).is_none());
        let deleted: Vec<_> = gone.filter_map(|path| old_source(path)).collect();

        let present = paths.iter().filter_map(|path| now.snapshot.file(path));
        let (mut files, unchecked): (Vec<_>, Vec<_>) =
            present.partition(|file| file.skip().is_none());
        files.sort_unstable();
        let added = files.iter().filter(|file| before.snapshot.file(file.path()).is_none()).count();
        let version = |it: &Source<'s>| Version { path: it.file.path(), text: it.text };
        let moves = Moves::new(&deleted.iter().map(version).collect::<Vec<_>>(), added);
        let edit = |file: &'s File| {
            let new = now.source(file)?;
            let origin = || old_source(moves.origin(version(&new))?.path);
            Some(Edit::new(old_source(file.path()).or_else(origin), new))
        };
        let edits = files.into_par_iter().filter_map(edit).collect();
        Self {
            now,
            before,
            with_libraries,
            with_unstaged: None,
            only_names: None,
            edits,
            deleted,
            unchecked,
        }
    }

    pub(crate) fn edit(&self, path: &str) -> Option<&Edit<'s>> {
        let position = self.edits.binary_search_by_key(&path, |edit| edit.new.file.path()).ok()?;
        Some(&self.edits[position])
    }

    /// Where the deleted file at `path` went, if it was moved.
    pub(crate) fn moved_to(&self, path: &str) -> Option<&Edit<'s>> {
        self.edits.iter().find(|edit| {
            edit.old.is_some_and(|old| old.file.path() == path && old.file != edit.new.file)
        })
    }

    /// How to name a file to someone in the working folder.
    pub(crate) fn shown(&self, path: &str) -> String {
        self.now.snapshot.root().display(path)
    }

    /// The changed files that were not checked, or only in part.
    pub(crate) fn skipped(&self) -> Vec<Skipped> {
        let unchecked = self.unchecked.iter().filter(|file| is_code(file.dialect()));
        let mut skipped: Vec<_> =
            unchecked.filter_map(|file| Some(Skipped::new(file.path(), file.skip()?))).collect();
        skipped.extend(self.now.snapshot.unreadable_folders());
        for edit in self.edits.iter().filter(|edit| edit.new.file.dialect().is_source()) {
            let path = edit.new.file.path();
            if let Some(reason) = edit.why_unparsed() {
                skipped.push(Skipped::new(path, reason));
            } else if self.now.snapshot.is_partial() {
                skipped.push(Skipped::new(
                    path,
                    "the index is unfinished, so its names were not checked",
                ));
            }
        }
        skipped
    }
}
