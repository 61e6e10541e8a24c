//! The tree as one request sees it.

mod quotable;
mod spellings;

use std::any::{Any, TypeId};
use std::cmp::Reverse;
use std::fs;
use std::sync::{Arc, LazyLock};

use elsa::sync::FrozenMap;
use parking_lot::{Mutex, RwLock};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Counts, Dialect, Facts, Term};
use sextant_syntax::{decode, dialect_of, terms, without_outputs};

use crate::catalog::Catalog;
use crate::file::{ContentId, Summary};
use crate::history::{CachedHistory, History};
use crate::overlay::Laid;
use crate::store::{Reader, StoreError};
use crate::tree::lineage;
use crate::{
    BlobId, File, Folder, Libraries, MAX_FILE_BYTES, Overlay, Root, Skip, Skipped, Totals, Tree,
    content,
};

static NO_FACTS: LazyLock<Facts> = LazyLock::new(Facts::default);

/// Values that depend only on which paths exist and on files that are not source.
pub(crate) type LayoutMemo = RwLock<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>;

/// What went wrong during a request. The index mends it and asks again, so that callers need no
/// error handling, and no wrong answer gets out.
#[derive(Default)]
pub(crate) struct Trouble {
    pub(crate) damage: Option<StoreError>,
    /// Files whose text turned out not to be what the tree says.
    pub(crate) stale: Vec<String>,
}

/// What a snapshot shares with those derived from it.
pub(crate) struct Shared<'i> {
    pub(crate) root: &'i Root,
    pub(crate) catalog: &'i Catalog,
    pub(crate) history: &'i Mutex<CachedHistory>,
    pub(crate) libraries: Libraries<'i>,
    pub(crate) reader: Reader<'i>,
    pub(crate) trouble: Mutex<Trouble>,
}

/// A read-only view of the tree and of everything known about its files.
pub struct Snapshot<'i> {
    shared: &'i Shared<'i>,
    tree: Tree,
    totals: Totals,
    layout: Arc<LayoutMemo>,
    /// Paths that differ from the disk, with what stands there instead.
    overlay: FxHashMap<String, Option<Arc<Laid>>>,
    /// The overlaid files of this view and of those beneath it, all of which it can describe.
    laid: Vec<Option<Arc<Laid>>>,
    facts: FrozenMap<ContentId, Arc<Facts>>,
    texts: FrozenMap<BlobId, Arc<str>>,
    /// The texts of notebooks, without their outputs.
    cells: FrozenMap<BlobId, Arc<str>>,
}

impl<'i> Snapshot<'i> {
    pub(crate) fn new(shared: &'i Shared<'i>, tree: Tree, layout: Arc<LayoutMemo>) -> Self {
        let (overlay, laid, facts, texts, cells) = Default::default();
        let totals = shared.catalog.totals;
        Self { shared, tree, totals, layout, overlay, laid, facts, texts, cells }
    }

    /// The root, and the working folder.
    pub fn root(&self) -> &Root {
        self.shared.root
    }

    /// The installed libraries, which are the same in every view.
    pub fn libraries(&self) -> &Libraries<'i> {
        &self.shared.libraries
    }

    /// The latest commits; none where git cannot say.
    pub fn history(&self) -> Arc<History> {
        let read = || {
            let git = self.root().git()?;
            let head = git.commit("HEAD").ok()??;
            self.or_damaged(self.shared.history.lock().up_to(head, &git, &self.shared.reader))
        };
        read().unwrap_or_default()
    }

    /// Up to `limit` files that are new or changed since the last commit, the latest saved first.
    /// It is meant for ranking: it leaves out nested repositories, and ignores git's filters.
    pub fn uncommitted(&self, limit: usize) -> Vec<&File> {
        let history = self.history();
        let is_nested = |path: &str| {
            lineage(path).filter_map(|it| self.folder(it)).any(|folder| folder.is_repository())
        };
        let mut cached = self.shared.history.lock();
        let differing = cached.differing(&self.tree).iter().filter_map(|path| self.file(path));
        let mut files: Vec<_> = differing.collect();
        drop(cached);
        files.sort_unstable_by_key(|&file| (Reverse(file.stamp.modified), file));
        let is_changed = |file: &&File| {
            self.bytes(file).is_some_and(|bytes| !history.files.has_bytes(&file.path, &bytes))
        };
        files
            .into_iter()
            .filter(|it| !is_nested(it.folder()))
            .take(limit)
            .filter(is_changed)
            .collect()
    }

    /// The files. Clone it to keep a baseline.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The file at `path`.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.tree.file(path)
    }

    /// The folder at `path`; the empty path is the root.
    pub fn folder(&self, path: &str) -> Option<&Folder> {
        self.tree.folder(path)
    }

    /// Every file.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.tree.files()
    }

    /// Sums over the files on disk, less those that this view withholds.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Whether some files are still waiting to be indexed, so that absence proves nothing.
    pub fn is_partial(&self) -> bool {
        !self.shared.catalog.pending.is_empty()
    }

    /// Whether something that the tree leaves out may stand at `path`: an ignored or generated
    /// file, one behind a link, or an [unseen](Self::is_unseen) one. Ask before calling a module missing.
    pub fn exists_unindexed(&self, path: &str) -> bool {
        let is_known = || self.overlay.contains_key(path) || self.folder(path).is_some();
        self.file(path).is_none()
            && (self.is_unseen(path) || (!is_known() && self.root().path().join(path).exists()))
    }

    /// The source files without facts, and the folders that could not be read.
    pub fn skipped(&self) -> Vec<Skipped> {
        let files = self.files().filter_map(|file| {
            let skip =
                file.skip().filter(|&skip| file.dialect.is_source() || skip == Skip::BadName)?;
            Some(Skipped::new(&file.path, skip))
        });
        files.chain(self.unreadable_folders()).collect()
    }

    /// The folders whose files, if they have any, are unknown.
    pub fn unreadable_folders(&self) -> impl Iterator<Item = Skipped> {
        let folders = self.tree.top.all_folders().filter(|folder| folder.is_unreadable);
        folders.map(|folder| Skipped::new(&folder.path, Skip::Unreadable))
    }

    /// The facts of one of this snapshot's files; empty if it has none.
    pub fn facts(&self, file: &File) -> &Facts {
        let Some(&Summary { content, .. }) = file.summary() else {
            return self.libraries().parsed(file).map_or(&NO_FACTS, |it| &it.facts);
        };
        self.facts.get(&content).unwrap_or_else(|| {
            self.or_damaged(self.shared.reader.facts(content))
                .map_or(&NO_FACTS, |facts| self.facts.insert(content, facts))
        })
    }

    /// The text that the facts of `file` describe; none if it is not text or is too large.
    /// A notebook's outputs are blank, so that no answer can quote them.
    pub fn text(&self, file: &File) -> Option<&str> {
        let text = self.whole_text(file)?;
        let Some(hash) = file.hash.filter(|_| file.dialect == Dialect::Notebook) else {
            return Some(text);
        };
        // Only its facts tell its cells from its outputs.
        file.skip().is_none().then(|| {
            let blank = || self.cells.insert(hash, without_outputs(text, self.facts(file)).into());
            self.cells.get(&hash).unwrap_or_else(blank)
        })
    }

    /// Like [`Self::text`], with a notebook's outputs.
    pub fn whole_text(&self, file: &File) -> Option<&str> {
        let Some(hash) = file.hash else { return Some(&self.libraries().parsed(file)?.text) };
        self.texts.get(&hash).or_else(|| {
            let bytes = self.bytes(file)?;
            Some(self.texts.insert(hash, decode(&bytes)?.into()))
        })
    }

    /// The bytes on disk, provided they are those that were indexed. If not, the request is run
    /// again on a newer snapshot.
    pub fn bytes(&self, file: &File) -> Option<Vec<u8>> {
        let hash = file.hash?;
        let bytes = content::read(&self.root().path().join(&file.path), file.size()).ok();
        let bytes = bytes.filter(|bytes| BlobId::of(bytes) == hash);
        if bytes.is_none() && !self.overlay.contains_key(&file.path) {
            self.shared.trouble.lock().stale.push(file.path.clone());
        }
        bytes
    }

    /// The text of a file that has no facts, such as an installed package's declarations. None if
    /// it is not a regular file, is not text, or is over twice the size that is indexed.
    pub fn unindexed_text(&self, path: &str) -> Option<String> {
        let is_unread =
            self.file(path).map_or_else(|| self.exists_unindexed(path), |it| it.skip().is_some());
        let place = self.root().path().join(path);
        let is_plain = |found: &fs::Metadata| found.is_file() && found.len() <= 2 * MAX_FILE_BYTES;
        fs::metadata(&place).ok().filter(|found| is_unread && is_plain(found))?;
        Some(decode(&fs::read(place).ok()?)?.into_owned())
    }

    /// The files that hold `term`, in no fixed order.
    pub fn postings(&self, term: Term) -> Vec<(&File, Counts)> {
        let mut found = Vec::new();
        self.or_damaged(self.shared.reader.postings(term, |content, counts| {
            found.extend(self.shared.catalog.holders(content).iter().map(|file| (&**file, counts)));
        }));
        if !self.overlay.is_empty() {
            found.retain(|(file, _)| !self.overlay.contains_key(&file.path));
            let overlaid = self.overlay.values().flatten();
            found.extend(
                overlaid.filter_map(|it| Some((&*it.file, it.parsed.as_ref()?.terms.get(term)?))),
            );
        }
        found
    }

    /// The files that may define `name`, in order of path.
    pub fn files_defining(&self, name: &str) -> Vec<&File> {
        self.files_holding(Term::defined(name))
    }

    /// The files that may use `name`, or have it in a module specifier, in order of path.
    pub fn files_using(&self, name: &str) -> Vec<&File> {
        self.files_holding(Term::used(name))
    }

    /// The files that may hold the identifier `word` anywhere in their text, in any case and with
    /// any ending, in no fixed order.
    pub fn files_spelling(&self, word: &str) -> Vec<&File> {
        // Single letters and stop words are not indexed.
        let Some(term) = terms::words_of(word).pop() else { return self.files().collect() };
        self.postings(term).into_iter().map(|(file, _)| file).collect()
    }

    fn files_holding(&self, term: Term) -> Vec<&File> {
        let mut files: Vec<_> = self.postings(term).into_iter().map(|(file, _)| file).collect();
        files.sort_unstable();
        files
    }

    /// Builds a value once, and keeps it across requests until a path is added or removed or a
    /// file that is not source changes. For tables of paths, manifests and settings.
    pub fn layout<T: Any + Send + Sync>(&self, build: impl FnOnce() -> T) -> Arc<T> {
        let known = self.layout.read().get(&TypeId::of::<T>()).cloned();
        known.and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(build());
            self.layout.write().insert(TypeId::of::<T>(), value.clone());
            value
        })
    }

    /// This view as it would be with these texts, from [`decode`], at these paths. A path
    /// with no text is absent. This is how a baseline is looked at.
    pub fn with_texts(&self, texts: Vec<(String, Option<String>)>) -> Self {
        let overlay = |text: Option<_>| text.map_or(Overlay::Absent, Overlay::Text);
        self.with(texts.into_iter().map(|(path, text)| (path, overlay(text))).collect())
    }

    /// This view with something else at each of these paths.
    pub fn with(&self, overlays: Vec<(String, Overlay)>) -> Self {
        let mut view = Self::new(self.shared, self.tree.clone(), self.layout.clone());
        (view.overlay, view.laid) = (self.overlay.clone(), self.laid.clone());
        view.totals = self.totals;
        let first = self.laid.len();
        let added: Vec<_> = (overlays.into_par_iter().enumerate())
            .map(|(at, (path, overlay))| {
                (Laid::new(&path, overlay, first + at).map(Arc::new), path)
            })
            .collect();
        for (laid, path) in added {
            if !dialect_of(&path).is_source() || laid.is_some() != self.file(&path).is_some() {
                view.layout = Arc::default();
            }
            match &laid {
                Some(laid) => view.tree.insert(laid.file.clone()),
                None => view.tree.remove(&path),
            }
            view.laid.push(laid.clone());
            view.overlay.insert(path, laid);
        }
        for parsed in view.laid.iter().flatten().filter_map(|laid| laid.parsed.as_ref()) {
            view.facts.insert(parsed.content, parsed.facts.clone());
            view.texts.insert(parsed.hash, parsed.text.clone());
        }
        view
    }

    fn or_damaged<T>(&self, result: Result<T, StoreError>) -> Option<T> {
        result.map_err(|error| self.shared.trouble.lock().damage = Some(error)).ok()
    }
}
