//! Keeps the tree, the store and the disk in step.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use crate::catalog::Catalog;
use crate::file::State;
use crate::history::CachedHistory;
use crate::ingest::{Backlog, Batch, Deadlines, take_batch};
use crate::libraries::{Libraries, ParsedFiles};
use crate::platform::Watcher;
use crate::scan::{Scanned, Suspects, scan};
use crate::snapshot::{LayoutMemo, Shared, Trouble};
use crate::store::{Store, StoreError};
use crate::{Error, File, Options, Overlay, Progress, Root, Snapshot, Status, Tree, content};

/// Source bytes parsed between two writes to the store. This bounds the memory of a cold index.
const BATCH_BYTES: u64 = 16 << 20;
/// Smaller, as a request may have to wait for the write.
const BACKGROUND_BATCH_BYTES: u64 = 8 << 20;
/// With this many files to read or fewer, even a server waits for them all.
const ALWAYS_FINISHED: usize = 1000;
/// A server saves its tree after this many changes, or after one file in a hundred has changed.
const SAVE_EVERY: usize = 64;

/// Everything that refers to rows of one store, and goes when that store does.
pub(crate) struct Live {
    store: Arc<Store>,
    pub(crate) tree: Tree,
    catalog: Catalog,
    layout: Arc<LayoutMemo>,
    history: Mutex<CachedHistory>,
    libraries: ParsedFiles,
    watcher: Option<Watcher>,
    suspects: Suspects,
    /// The tree that the store holds for this root, and how many records have changed since.
    saved: Tree,
    unsaved: usize,
    parsed: usize,
    /// No request has read files yet.
    is_new: bool,
}

/// What a refresh does about the files that changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    Nothing,
    Contents,
}

pub(crate) enum Failure {
    Store(StoreError),
    Fatal(Error),
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl Live {
    pub(crate) fn open(root: &Root, options: &Options) -> Result<Self, StoreError> {
        let (store, saved) = Store::open(options.cache.as_deref(), root)?;
        let mut catalog = Catalog::default();
        catalog.update(&Tree::default(), &saved);
        let mut suspects = Suspects::default();
        suspects.add_subtree("");
        Ok(Self {
            store: Arc::new(store),
            tree: saved.clone(),
            catalog,
            layout: Arc::default(),
            history: Mutex::default(),
            libraries: ParsedFiles::default(),
            watcher: options.watch.then(Watcher::new).flatten(),
            suspects,
            saved,
            unsaved: 0,
            parsed: 0,
            is_new: true,
        })
    }

    /// Catches up with the disk.
    pub(crate) fn refresh(
        &mut self,
        root: &Root,
        options: &Options,
        reading: Reading,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        self.store.check_in_place()?;
        match &mut self.watcher {
            Some(watcher) => {
                watcher.drain(root.path(), &mut self.suspects);
                // A repository's settings and excludes lie outside every watch.
                let repositories = self.tree.top.all_folders().filter(|it| it.is_repository());
                repositories.for_each(|top| self.suspects.add_folder(&top.path));
            }
            None if options.scans_once => {}
            None => self.suspects.add_subtree(""),
        }
        let Scanned { mut tree, mut unread } =
            scan(root.path(), &self.tree, &self.suspects, self.watcher.as_ref())
                .map_err(Failure::Fatal)?;
        self.watcher.take_if(|watcher| !watcher.is_reliable());
        self.suspects = Suspects::default();
        if reading == Reading::Contents {
            // A long backlog is the background's work, but each process first has a go at it, or
            // a run of short sessions would never get through it.
            let is_new = std::mem::take(&mut self.is_new);
            if is_new || options.patience.is_none() || self.catalog.pending.len() <= ALWAYS_FINISHED
            {
                unread.extend(self.catalog.pending.iter().filter(|file| tree.holds(file)).cloned());
            }
            let patience = options.patience.filter(|_| unread.len() > ALWAYS_FINISHED);
            let deadlines = Deadlines {
                parsing: patience.map(|patience| started + patience),
                hashing: patience.map(|patience| started + patience * 2),
            };
            self.read(root, unread, deadlines, options, &mut tree)?;
        }
        self.advance(tree);
        if reading == Reading::Contents {
            self.save_if_due(root)?;
        }
        Ok(())
    }

    fn read(
        &mut self,
        root: &Root,
        mut files: Vec<Arc<File>>,
        deadlines: Deadlines,
        options: &Options,
        tree: &mut Tree,
    ) -> Result<(), StoreError> {
        let (done, total) = (AtomicUsize::new(0), files.len());
        let on_file = || {
            if let Some(report) = &options.on_progress {
                report(Progress { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            }
        };
        tracing::debug!(files = total, "reading what changed");
        files.sort_unstable();
        let mut files = files.into_iter();
        while let Some(backlog) = self.next_backlog(root, &mut files, BATCH_BYTES) {
            self.store_batch(backlog.run_until(deadlines, &on_file), tree)?;
        }
        Ok(())
    }

    /// An answer, and the files that it read which were not as the tree has them. Each of the
    /// `restless` files is read once beforehand, so that further writes cannot spoil the answer.
    pub(crate) fn ask<T>(
        &mut self,
        root: &Root,
        restless: &[String],
        question: impl FnOnce(&Snapshot<'_>) -> T,
    ) -> Result<(T, Vec<String>), StoreError> {
        let shared = Shared {
            root,
            catalog: &self.catalog,
            history: &self.history,
            libraries: Libraries::new(root, &self.libraries),
            reader: self.store.read()?,
            trouble: Default::default(),
        };
        let held = restless.iter().filter_map(|path| {
            let size = self.tree.file(path)?.size();
            let bytes = content::read(&root.path().join(path), size).ok()?;
            Some((path.clone(), Overlay::of(path, &bytes)))
        });
        let answer = {
            let on_disk = Snapshot::new(&shared, self.tree.clone(), self.layout.clone());
            let view = if restless.is_empty() { on_disk } else { on_disk.with(held.collect()) };
            question(&view)
        };
        let Trouble { damage, stale } = shared.trouble.into_inner();
        drop(shared.reader);
        self.history.lock().save(&self.store);
        for path in &stale {
            self.suspects.add_file(path);
            self.layout = Arc::default();
        }
        damage.map_or(Ok((answer, stale)), Err)
    }

    pub(crate) fn backlog(&self, root: &Root) -> Option<Backlog> {
        self.next_backlog(root, &mut self.catalog.pending.iter().cloned(), BACKGROUND_BATCH_BYTES)
    }

    fn next_backlog(
        &self,
        root: &Root,
        files: &mut impl Iterator<Item = Arc<File>>,
        bytes: u64,
    ) -> Option<Backlog> {
        let files = take_batch(files, bytes);
        (!files.is_empty()).then(|| Backlog {
            root: root.path().to_owned(),
            store: self.store.clone(),
            files,
        })
    }

    pub(crate) fn absorb(&mut self, root: &Root, batch: Batch) -> Result<(), StoreError> {
        if Arc::ptr_eq(&self.store, &batch.store) {
            let mut tree = self.tree.clone();
            self.store_batch(batch, &mut tree)?;
            self.advance(tree);
        }
        if self.catalog.pending.is_empty() { self.save_if_due(root) } else { Ok(()) }
    }

    /// Stores a batch's new texts, and puts its files into `tree`.
    fn store_batch(&mut self, batch: Batch, tree: &mut Tree) -> Result<(), StoreError> {
        let mut outcomes = batch.outcomes?;
        let (files, contents): (Vec<_>, Vec<_>) = (outcomes.iter_mut())
            .filter_map(|outcome| Some((outcome.now.as_mut()?, outcome.content.take()?)))
            .unzip();
        self.parsed += contents.len();
        for (file, summary) in files.into_iter().zip(self.store.insert(contents)?) {
            file.state = State::Indexed(summary);
        }
        for outcome in outcomes {
            // A request may have found a newer version while the batch ran.
            if tree.holds(&outcome.was) {
                match outcome.now {
                    Some(file) => tree.insert(Arc::new(file)),
                    None => tree.remove(&outcome.was.path),
                }
            }
        }
        Ok(())
    }

    fn advance(&mut self, tree: Tree) {
        let difference = self.catalog.update(&self.tree, &tree);
        self.tree = tree;
        for &content in
            difference.displaced.iter().filter(|&&id| self.catalog.holders(id).is_empty())
        {
            self.store.forget(content);
        }
        self.unsaved += difference.records;
        if difference.touches_layout {
            self.layout = Arc::default();
        }
    }

    /// Saving writes the whole tree, which is too much to do for each edit.
    fn save_if_due(&mut self, root: &Root) -> Result<(), StoreError> {
        let is_due = self.unsaved >= SAVE_EVERY.max(self.catalog.totals.files / 100);
        if is_due { self.save(root) } else { Ok(()) }
    }

    pub(crate) fn save(&mut self, root: &Root) -> Result<(), StoreError> {
        if !Arc::ptr_eq(&self.tree.top, &self.saved.top) {
            self.store.save(root, &self.tree)?;
            (self.saved, self.unsaved) = (self.tree.clone(), 0);
        }
        Ok(())
    }

    pub(crate) fn discard(self) {
        self.store.discard();
    }

    pub(crate) fn status(&self) -> Status {
        Status {
            store: self.store.path().map(ToOwned::to_owned),
            totals: self.catalog.totals,
            pending: self.catalog.pending.len(),
            parsed: self.parsed,
            is_watching: self.watcher.is_some(),
        }
    }
}
