//! The files of a root at one moment.
//!
//! A tree never changes. A newer one shares every folder that stayed the same, so keeping a
//! baseline is free and comparing two trees costs only what differs.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};

use crate::File;
use crate::ignores::{self, Rules};
use crate::platform::Stamp;

/// The files of a root at one moment. Cloning is free.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub(crate) top: Arc<Folder>,
}

/// A folder that is not ignored.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub(crate) path: String,
    pub(crate) stamp: Stamp,
    /// Present if the folder has ignore files or is the top of a repository.
    pub(crate) rules: Option<Arc<Rules>>,
    pub(crate) is_unreadable: bool,
    pub(crate) is_library: bool,
    /// In order of name.
    pub(crate) files: Vec<Arc<File>>,
    /// In order of name.
    pub(crate) folders: Vec<Arc<Folder>>,
}

/// A path whose file differs between two trees. At least one side is present.
#[derive(Clone, Debug)]
pub struct FileChange {
    /// The file in the older tree; none if it was added.
    pub before: Option<Arc<File>>,
    /// The file in the newer tree; none if it was removed.
    pub after: Option<Arc<File>>,
}

impl FileChange {
    /// The path that changed.
    pub fn path(&self) -> &str {
        self.after.as_ref().or(self.before.as_ref()).map_or("", |file| file.path())
    }
}

/// Told of each path whose record differs, with the old record and the new.
pub type FileVisitor<'v> = dyn FnMut(Option<&Arc<File>>, Option<&Arc<File>>) + 'v;

impl Tree {
    /// The root folder.
    pub fn top(&self) -> &Folder {
        &self.top
    }

    /// The folder at `path`; the empty path is the root.
    pub fn folder(&self, path: &str) -> Option<&Folder> {
        path.split_terminator('/').try_fold(self.top(), |folder, name| folder.folder(name))
    }

    /// The file at `path`.
    pub fn file(&self, path: &str) -> Option<&File> {
        let (folder, name) = split(path);
        self.folder(folder)?.file(name)
    }

    /// Every file, each folder's own before those of its subfolders.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.top.all_files()
    }

    /// The paths whose contents differ from `older`'s, in order.
    pub fn changes_since(&self, older: &Self) -> Vec<FileChange> {
        let mut changes = Vec::new();
        self.compare(older, &mut |before, after| {
            if !before.zip(after).is_some_and(|(before, after)| before.has_same_content(after)) {
                changes.push(FileChange { before: before.cloned(), after: after.cloned() });
            }
        });
        changes.sort_by(|a, b| a.path().cmp(b.path()));
        changes
    }

    /// Visits every path whose record is not the very one that `older` holds.
    pub fn compare(&self, older: &Self, visit: &mut FileVisitor<'_>) {
        compare(&older.top, &self.top, visit);
    }

    /// Whether the ignore rules would leave out a file at `path`, were it there.
    pub fn would_ignore(&self, path: &str) -> bool {
        ignores::is_ignored(path, false, &|folder| self.folder(folder)?.rules.clone())
    }

    /// A name that ends in `ending` for each pattern that would leave such a file out of `folder`.
    pub fn ignored_names(&self, folder: &str, ending: &str) -> impl Iterator<Item = String> {
        let above = [""].into_iter().chain(lineage(folder));
        let rules = above.filter_map(|it| self.folder(it)?.rules.as_deref());
        let names = rules.flat_map(Rules::sample_names).filter(move |name| name.ends_with(ending));
        names.filter(move |name| self.would_ignore(&join(folder, name)))
    }

    /// Whether this very record is in the tree, and not just one for the same path.
    pub(crate) fn holds(&self, file: &File) -> bool {
        self.file(&file.path).is_some_and(|held| std::ptr::eq(held, file))
    }

    /// Adds or replaces a file.
    pub(crate) fn insert(&mut self, file: Arc<File>) {
        let folder = self.folder_mut(file.folder());
        match folder.file_position(file.name()) {
            Ok(position) => folder.files[position] = file,
            Err(position) => folder.files.insert(position, file),
        }
    }

    /// Removes a file. Its folder stays.
    pub(crate) fn remove(&mut self, path: &str) {
        if self.file(path).is_some() {
            self.folder_mut(split(path).0).files.retain(|file| file.path != path);
        }
    }

    /// The folder at `path`, made if need be, and no longer shared with any other tree.
    pub(crate) fn folder_mut(&mut self, path: &str) -> &mut Folder {
        path.split_terminator('/').fold(Arc::make_mut(&mut self.top), |folder, name| {
            let position = folder.folder_position(name).unwrap_or_else(|position| {
                let path = join(&folder.path, name);
                folder.folders.insert(position, Arc::new(Folder { path, ..Folder::default() }));
                position
            });
            Arc::make_mut(&mut folder.folders[position])
        })
    }
}

fn compare(old: &Folder, new: &Folder, visit: &mut FileVisitor<'_>) {
    if std::ptr::eq(old, new) {
        return;
    }
    for pair in old.files.iter().merge_join_by(&new.files, |a, b| a.path.cmp(&b.path)) {
        if !matches!(pair, EitherOrBoth::Both(a, b) if Arc::ptr_eq(a, b)) {
            let (before, after) = pair.left_and_right();
            visit(before, after);
        }
    }
    let empty = Folder::default();
    for pair in old.folders().merge_join_by(new.folders(), |a, b| a.path.cmp(&b.path)) {
        let (before, after) = pair.or(&empty, &empty);
        compare(before, after, visit);
    }
}

impl Folder {
    /// The path from the root, with `/`; empty for the root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The last part of the path.
    pub fn name(&self) -> &str {
        split(&self.path).1
    }

    /// Whether it belongs to an installed library.
    pub fn is_library(&self) -> bool {
        self.is_library
    }

    /// Whether it is the top of a repository.
    pub fn is_repository(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.written.is_repository)
    }

    /// The files directly inside, in order of name.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &File> {
        self.files.iter().map(Arc::as_ref)
    }

    /// The folders directly inside, in order of name.
    pub fn folders(&self) -> impl ExactSizeIterator<Item = &Self> + DoubleEndedIterator {
        self.folders.iter().map(Arc::as_ref)
    }

    /// The file of this name directly inside.
    pub fn file(&self, name: &str) -> Option<&File> {
        Some(&self.files[self.file_position(name).ok()?])
    }

    /// The files directly inside whose names start with `start`, in order of name.
    pub fn files_starting_with(&self, start: &str) -> impl Iterator<Item = &File> {
        let (Ok(first) | Err(first)) = self.file_position(start);
        self.files[first..]
            .iter()
            .map(Arc::as_ref)
            .take_while(move |it| it.name().starts_with(start))
    }

    /// The folder of this name directly inside.
    pub fn folder(&self, name: &str) -> Option<&Self> {
        Some(&self.folders[self.folder_position(name).ok()?])
    }

    /// This folder and all beneath it, parents first.
    pub fn all_folders(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let folder = waiting.pop()?;
            waiting.extend(folder.folders().rev());
            Some(folder)
        })
    }

    /// Every file beneath this folder.
    pub fn all_files(&self) -> impl Iterator<Item = &File> {
        self.all_folders().flat_map(Self::files)
    }

    pub(crate) fn file_position(&self, name: &str) -> Result<usize, usize> {
        let start = self.name_start();
        self.files.binary_search_by(|file| file.path[start..].cmp(name))
    }

    pub(crate) fn folder_position(&self, name: &str) -> Result<usize, usize> {
        let start = self.name_start();
        self.folders.binary_search_by(|folder| folder.path[start..].cmp(name))
    }

    /// Where a child's name starts in its path.
    pub(crate) fn name_start(&self) -> usize {
        self.path.len() + usize::from(!self.path.is_empty())
    }
}

/// The path of `name` inside `folder`, which is empty for the root.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// The folders above `path`, outermost first and short of the root, and then `path` itself.
pub fn lineage(path: &str) -> impl Iterator<Item = &str> {
    let steps = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
    steps.filter(|step| !step.is_empty())
}

/// A folder and those above it, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| split(it).0))
}

/// A path's folder and last part.
#[inline]
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The rest of `path`, if it lies beneath `folder`.
pub fn beneath<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// How to reach `path` from `folder`, with no leading `./`. It is `.` for the folder itself.
pub fn relative(folder: &str, path: &str) -> String {
    let (from, to) = (folder.split_terminator('/'), path.split_terminator('/'));
    let shared = from.clone().zip(to.clone()).take_while(|(a, b)| a == b).count();
    let steps: Vec<_> = from.skip(shared).map(|_| "..").chain(to.skip(shared)).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}
