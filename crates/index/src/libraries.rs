//! Files outside the tree that its code depends on: installed packages and standard libraries.
//!
//! They are only ever read. Each request looks at the disk afresh, and parses what it needs unless
//! an earlier one did and the file's stamp is the same. Paths start at the root, or else are absolute.

use std::any::{Any, TypeId};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use elsa::sync::FrozenMap;
use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::Facts;
use sextant_syntax::{decode, dialect_of};

use crate::file::State;
use crate::ignores::NEVER_INDEXED;
use crate::platform::Stamp;
use crate::tree::join;
use crate::{File, Folder, Root};

/// Where tools and people put a project's Python environment.
pub const PYTHON_ENVIRONMENTS: [&str; 7] =
    [".venv", "venv", "env", ".env", ".conda", "envs", ".pixi/envs/default"];
/// These name the one that the user has activated.
pub const PYTHON_VARIABLES: [&str; 2] = ["VIRTUAL_ENV", "CONDA_PREFIX"];

/// Bundled declarations run to several megabytes.
const MAX_BYTES: u64 = 16 << 20;
/// How much source is kept between requests, with its facts.
const CACHED_BYTES: u64 = 24 << 20;
/// A search of more files than this is given up.
const MAX_SEARCHED: usize = 20_000;

pub(crate) struct Parsed {
    stamp: Stamp,
    pub(crate) text: String,
    pub(crate) facts: Facts,
}

#[derive(Clone)]
struct BySize;

impl Weighter<String, Arc<Parsed>> for BySize {
    fn weight(&self, _: &String, parsed: &Arc<Parsed>) -> u64 {
        parsed.stamp.size + 1
    }
}

/// The files that earlier requests parsed.
pub(crate) struct ParsedFiles(Cache<String, Arc<Parsed>, BySize>);

impl Default for ParsedFiles {
    fn default() -> Self {
        Self(Cache::with_weighter(32, CACHED_BYTES, BySize))
    }
}

/// What one request has seen of the libraries.
pub struct Libraries<'i> {
    root: &'i Root,
    cache: &'i ParsedFiles,
    files: FrozenMap<String, Box<Option<File>>>,
    folders: FrozenMap<String, Box<Option<Folder>>>,
    parsed: FrozenMap<String, Box<Option<Arc<Parsed>>>>,
    names: FrozenMap<String, Box<str>>,
    remembered: Mutex<FxHashMap<(TypeId, String), Remembered>>,
}

type Remembered = Arc<dyn Any + Send + Sync>;

impl<'i> Libraries<'i> {
    pub(crate) fn new(root: &'i Root, cache: &'i ParsedFiles) -> Self {
        let (files, folders, parsed, names, remembered) = Default::default();
        Self { root, cache, files, folders, parsed, names, remembered }
    }

    /// The regular file at `path`, links followed.
    pub fn file(&self, path: &str) -> Option<&File> {
        once(&self.files, path, || self.root.path().join(path).is_file().then(|| file_at(path)))
    }

    /// Whether anything is at `path`.
    pub fn exists(&self, path: &str) -> bool {
        self.root.path().join(path).exists()
    }

    /// The folder at `path`. Those inside it have only their paths, until each is asked for too.
    pub fn folder(&self, path: &str) -> Option<&Folder> {
        once(&self.folders, path, || {
            let mut folder = folder_at(path.to_owned());
            for entry in fs::read_dir(self.root.path().join(path)).ok()?.flatten() {
                let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type())
                else {
                    continue;
                };
                if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
                    folder.folders.push(Arc::new(folder_at(join(path, &name))));
                } else {
                    folder.files.push(Arc::new(file_at(&join(path, &name))));
                }
            }
            folder.files.sort_unstable();
            folder.folders.sort_unstable_by(|a, b| a.path.cmp(&b.path));
            Some(folder)
        })
    }

    /// Where `path` leads once links are followed; none if nothing is there.
    pub fn real_path(&self, path: impl AsRef<Path>) -> Option<String> {
        let real = dunce::canonicalize(self.root.path().join(path)).ok()?;
        let path = real.strip_prefix(self.root.path()).unwrap_or(&real).to_str()?;
        Some(path.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The text of a manifest or the like.
    pub fn read(&self, path: &str) -> Option<String> {
        self.stamp(path)?;
        Some(decode(&fs::read(self.root.path().join(path)).ok()?)?.into_owned())
    }

    /// Those of `files` whose text holds `word`. One that cannot be read is taken to.
    pub fn holding<'f>(&self, files: Vec<&'f File>, word: &str) -> Vec<&'f File> {
        let finder = memchr::memmem::Finder::new(word);
        let holds = |file: &&File| {
            let bytes = self
                .stamp(&file.path)
                .and_then(|_| fs::read(self.root.path().join(&file.path)).ok());
            bytes.is_none_or(|bytes| finder.find(&bytes).is_some())
        };
        files.into_par_iter().filter(holds).collect()
    }

    /// The files at or beneath `paths`, less the libraries nested there. None if they are too many.
    pub fn beneath(&self, paths: impl IntoIterator<Item = String>) -> Option<Vec<&File>> {
        let (mut waiting, mut files, mut seen) = (Vec::from_iter(paths), Vec::new(), 0);
        while let Some(path) = waiting.pop() {
            let Some(folder) = self.folder(&path) else {
                files.extend(self.file(&path));
                continue;
            };
            files.extend(folder.files());
            let inner = folder.folders().filter(|it| !NEVER_INDEXED.contains(&it.name()));
            waiting.extend(inner.map(|it| it.path.clone()));
            // Counting the folders too ends a cycle of links.
            seen += folder.files.len() + 1;
            if seen > MAX_SEARCHED {
                return None;
            }
        }
        Some(files)
    }

    /// A copy of `name` that lasts as long as the request, to look up in a library.
    pub fn keep(&self, name: &str) -> &str {
        self.names.insert(name.to_owned(), name.into())
    }

    /// What was [remembered](Self::remember) under `key`.
    pub fn recall<T: Any + Send + Sync>(&self, key: &str) -> Option<Arc<T>> {
        self.remembered.lock().get(&(TypeId::of::<T>(), key.to_owned())).cloned()?.downcast().ok()
    }

    /// Builds a value once for this request.
    pub fn remember<T: Any + Send + Sync>(&self, key: &str, build: impl FnOnce() -> T) -> Arc<T> {
        self.recall(key).unwrap_or_else(|| {
            let value = Arc::new(build());
            self.remembered.lock().insert((TypeId::of::<T>(), key.to_owned()), value.clone());
            value
        })
    }

    /// None for a file of the tree, and one that is withheld, too large or not text.
    pub(crate) fn parsed(&self, file: &File) -> Option<&Parsed> {
        file.is_library().then_some(())?;
        let parsed = once(&self.parsed, &file.path, || {
            let stamp = self.stamp(&file.path).filter(|_| !self.root.withholds(&file.path))?;
            let cached = self.cache.0.get(&file.path);
            cached.filter(|it| stamp.proves_unchanged_since(it.stamp)).or_else(|| {
                let _span = tracing::error_span!("library", file = file.path).entered();
                let text = self.read(&file.path)?;
                let facts = sextant_syntax::facts_of(file.dialect, &text);
                let parsed = Arc::new(Parsed { stamp, text, facts });
                self.cache.0.insert(file.path.clone(), parsed.clone());
                Some(parsed)
            })
        });
        parsed.map(Arc::as_ref)
    }

    /// None unless it is a regular file that is small enough to read.
    fn stamp(&self, path: &str) -> Option<Stamp> {
        let now = SystemTime::now();
        let found = fs::metadata(self.root.path().join(path)).ok()?;
        (found.is_file() && found.len() <= MAX_BYTES).then(|| Stamp::new(&found, now))
    }
}

/// No lock is held during `find`. If two threads run it, both get the first one's answer.
fn once<'m, T>(
    known: &'m FrozenMap<String, Box<Option<T>>>,
    path: &str,
    find: impl FnOnce() -> Option<T>,
) -> Option<&'m T> {
    known.get(path).unwrap_or_else(|| known.insert(path.to_owned(), Box::new(find()))).as_ref()
}

fn file_at(path: &str) -> File {
    let (dialect, stamp) = (dialect_of(path), Stamp::default());
    File { path: path.to_owned(), dialect, stamp, hash: None, state: State::Library }
}

fn folder_at(path: String) -> Folder {
    Folder { path, is_library: true, ..Folder::default() }
}
