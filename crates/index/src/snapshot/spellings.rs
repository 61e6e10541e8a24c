//! Finds the tree's files by other spellings of their paths.

use std::path::Path;

use super::Snapshot;
use crate::disk::{exists, with_slashes};
use crate::spelling::{as_listed, folded, other_forms};
use crate::tree::{lineage, split};
use crate::{File, Folder};

impl Snapshot<'_> {
    /// Like [`Root::locate`](crate::Root::locate), for a path that may have been typed in any
    /// spelling that the disk takes.
    pub fn locate(&self, path: &Path) -> Option<String> {
        let (top, located) = (self.root().path(), self.root().locate(path)?);
        if !self.may_be_respelled(&located) {
            return Some(located);
        }
        Some(with_slashes(as_listed(top, located.as_ref()).strip_prefix(top).ok()?))
    }

    /// Whether the first name of `path` that the tree lacks has a likeness there.
    fn may_be_respelled(&self, path: &str) -> bool {
        let is_absent = |step: &&str| self.folder(step).is_none() && self.file(step).is_none();
        let Some((folder, name)) = lineage(path).find(is_absent).map(split) else { return false };
        let key = folded(name);
        self.folder(folder).is_some_and(|folder| {
            let mut names =
                folder.files().map(File::name).chain(folder.folders().map(Folder::name));
            names.any(|name| folded(name) == key)
        })
    }

    /// The file that a program would open at `path`; see [`Self::in_any_form`].
    pub fn file_in_any_form(&self, path: &str) -> Option<&File> {
        self.in_any_form(path, |path| self.file(path))
    }

    /// What `find` gives for `path` or else, where the disk ignores Unicode form, for another form of it.
    pub fn in_any_form<'f, Found>(&self, path: &str, find: impl Fn(&str) -> Found) -> Found
    where
        Found: IntoIterator<Item = &'f File> + Clone,
    {
        let first = |found: &Found| found.clone().into_iter().next();
        let exact = find(path);
        if path.is_ascii() || first(&exact).is_some() {
            return exact;
        }
        let mut others = other_forms(path).map(|form| find(&form));
        others.find(|found| first(found).is_some_and(|it| self.ignores_form(it))).unwrap_or(exact)
    }

    /// Git has tried the disk already, and its word holds for a file that has gone since.
    fn ignores_form(&self, file: &File) -> bool {
        other_forms(file.path()).any(|form| exists(&self.root().path().join(form)))
            || self.root().git().is_some_and(|git| git.repository.overlooked().form)
    }
}
