//! All that a checker may read under the root: the tree, and what git ignores beside it.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};

use sextant_facts::Dialect;
use sextant_index::tree::{join, lineage, split};
use sextant_index::{BlobId, Folder, Tree, disk};
use sextant_secrets::is_secret_file;
use sextant_syntax::dialect_of;

use crate::checker::Family;
use crate::paths;

/// An ignored folder is copied if it has at most this many entries, and this many bytes.
const MAX_COPIED_ENTRIES: usize = 5000;
const MAX_COPIED_BYTES: u64 = 64 << 20;
/// What tools write in `node_modules`.
const PACKAGE_CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];

/// Texts that stand in place of what the disk has. None stands for no file.
pub(crate) type Texts = [(String, Option<String>)];

/// How a copy of the tree comes by an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source<'t> {
    /// From the file on disk.
    File,
    Text(&'t str),
    /// By a link to the original, which is large, secret or installed.
    Borrowed,
    /// It is a link to this path, which starts at the root unless it is absolute.
    Link(PathBuf),
}

#[derive(Clone)]
struct Input {
    source: Source<'static>,
    /// It changes when the contents do. None if they have no bearing.
    version: Option<u64>,
}

pub(crate) struct Inputs(BTreeMap<String, Input>);

pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Changes when the file does, or when an entry of the folder comes or goes.
pub(crate) fn stamp(path: &Path) -> u64 {
    hash(fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok(), it.created().ok())))
}

impl Inputs {
    /// Leaves out the folder `ours`, should it lie under the root.
    pub(crate) fn survey(root: &Path, tree: &Tree, family: &Family, ours: &Path) -> Self {
        let mut survey = Survey { root, family, ours, found: Vec::new() };
        survey.tree_folder(tree.top());
        Self(survey.found.into_iter().collect())
    }

    /// The same for the same inputs, whether a text is on disk or among `texts`.
    pub(crate) fn fingerprint(&self, family: &Family, texts: &Texts) -> u64 {
        let versions = self.0.iter().filter_map(|(path, it)| Some((&**path, it.version?)));
        let mut versions: BTreeMap<_, _> = versions.collect();
        for (path, text) in texts.iter().filter(|(path, _)| (family.reads)(path)) {
            match text {
                Some(text) => versions.insert(path, hash(BlobId::of(text.as_bytes()))),
                None => versions.remove(&**path),
            };
        }
        hash(versions)
    }

    /// What a copy with `texts` holds.
    pub(crate) fn with<'t>(&'t self, texts: &'t Texts) -> BTreeMap<&'t str, Source<'t>> {
        let mut all: BTreeMap<_, _> =
            self.0.iter().map(|(path, it)| (&**path, it.source.clone())).collect();
        texts.iter().for_each(|(path, _)| _ = all.remove(&**path));
        for (path, text) in texts {
            // To write below a link would be to write in the user's tree.
            if let Some(text) =
                text.as_ref().filter(|_| !lineage(path).any(|it| all.contains_key(it)))
            {
                all.insert(path, Source::Text(text));
            }
        }
        all
    }
}

struct Survey<'s> {
    root: &'s Path,
    family: &'s Family,
    ours: &'s Path,
    found: Vec<(String, Input)>,
}

impl Survey<'_> {
    fn entries(&self, folder: &str) -> Vec<(String, DirEntry)> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let named = entries.filter_map(|it| Some((join(folder, it.file_name().to_str()?), it)));
        named.filter(|(_, it)| it.file_name() != ".git" && it.path() != self.ours).collect()
    }

    fn add(&mut self, path: String, source: Source<'static>, version: Option<u64>) {
        self.found.push((path, Input { source, version }));
    }

    fn tree_folder(&mut self, folder: &Folder) {
        for (path, entry) in self.entries(folder.path()) {
            let (Ok(kind), name) = (entry.file_type(), split(&path).1) else { continue };
            let is_plain = |it: &&Folder| {
                name != "node_modules"
                    && ["CACHEDIR.TAG", "pyvenv.cfg"].iter().all(|n| it.file(n).is_none())
            };
            if let Some(inner) = folder.folder(name).filter(|it| kind.is_dir() && is_plain(it)) {
                self.tree_folder(inner);
            } else if let Some(file) = folder.file(name).filter(|_| kind.is_file()) {
                let version = || file.hash().map_or_else(|| stamp(&entry.path()), hash);
                let version = (self.family.reads)(&path).then(version);
                let source = source_of(&path, file.size());
                self.add(path, source, version);
            } else if !self.is_settled(&path, &entry) {
                self.ignored_folder(path);
            }
        }
    }

    /// Deals with any entry outside the tree, except a folder that must be looked into.
    fn is_settled(&mut self, path: &str, entry: &DirEntry) -> bool {
        let (Ok(kind), name, place) = (entry.file_type(), split(path).1, entry.path()) else {
            return true;
        };
        let has = |name: &str| place.join(name).exists();
        if self.family.outputs.contains(&name) || name == "__pycache__" {
        } else if name == "node_modules" {
            self.packages(path);
        } else if kind.is_symlink() {
            self.link(path);
        } else if kind.is_file() {
            let is_read = !matches!(dialect_of(path), Dialect::Data | Dialect::Binary);
            let version = (is_read && (self.family.reads)(path)).then(|| stamp(&place));
            let size = entry.metadata().map_or(0, |it| it.len());
            self.add(path.to_owned(), source_of(path, size), version);
        } else if has("pyvenv.cfg") || has("conda-meta") {
            self.add(path.to_owned(), Source::Borrowed, None);
        } else {
            return !kind.is_dir() || has("CACHEDIR.TAG");
        }
        true
    }

    /// It may hold generated code, which is copied, or be too large for that.
    fn ignored_folder(&mut self, top: String) {
        let start = self.found.len();
        let (mut waiting, mut count, mut bytes) = (vec![top.clone()], 0, 0);
        while let Some(folder) = waiting.pop() {
            for (path, entry) in self.entries(&folder) {
                count += 1;
                bytes += entry.metadata().map_or(0, |it| it.len());
                if count > MAX_COPIED_ENTRIES || bytes > MAX_COPIED_BYTES {
                    let seen: Vec<_> =
                        self.found.drain(start..).filter_map(|it| it.1.version).collect();
                    if !self.family.writes_anywhere || split(&top).1 == "vendor" {
                        self.add(top, Source::Borrowed, Some(hash(seen)));
                    }
                    return;
                }
                if !self.is_settled(&path, &entry) {
                    waiting.push(path);
                }
            }
        }
    }

    /// Each package is borrowed by itself, since a link to one of the tree must lead to the copy's.
    fn packages(&mut self, folder: &str) {
        for (path, entry) in self.entries(folder) {
            let name = split(&path).1;
            if entry.file_type().is_ok_and(|it| it.is_symlink()) {
                self.link(&path);
            } else if name.starts_with('@') {
                self.packages(&path);
            } else if !PACKAGE_CACHES.contains(&name) {
                self.add(path, Source::Borrowed, Some(stamp(&entry.path())));
            }
        }
    }

    fn link(&mut self, path: &str) {
        let Ok(real) = dunce::canonicalize(self.root.join(path)) else { return };
        let inside = paths::below(self.root, &real).filter(|it| !it.contains("node_modules/"));
        let version = inside.as_ref().map_or_else(|| hash((&real, stamp(&real))), hash);
        self.add(path.to_owned(), Source::Link(inside.map_or(real, PathBuf::from)), Some(version));
    }
}

fn source_of(path: &str, size: u64) -> Source<'static> {
    if size > MAX_COPIED_BYTES || is_secret_file(path) { Source::Borrowed } else { Source::File }
}

/// What a folder holds, in order.
pub(crate) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut children: Vec<_> = disk::children(folder).collect();
    children.sort();
    children
}
