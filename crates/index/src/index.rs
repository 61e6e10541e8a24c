//! The index's face: answers that are fresh, from a store that mends itself.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;

use crate::ingest::Deadlines;
use crate::live::{Failure, Live, Reading};
use crate::store::StoreError;
use crate::{Error, Root, Snapshot, Totals, Tree, folders, threads};

/// How often an answer is worked out again because files changed under it.
const STALE_RETRIES: usize = 5;
/// How often a request starts over on the store before it turns to memory.
const STORE_RETRIES: usize = 3;

/// How an [`Index`] behaves.
#[derive(Clone)]
pub struct Options {
    /// Where to keep it; none for memory alone.
    pub cache: Option<PathBuf>,
    /// Watch for changes, where the system allows, so that requests need no scan.
    pub watch: bool,
    /// How long a request may spend parsing a large tree before it answers in part and leaves the
    /// rest to [`Index::work_off_batch`]. None to always finish.
    pub patience: Option<Duration>,
    /// Scan for the first request alone, since all of this process's are about the same moment.
    pub scans_once: bool,
    /// The user asked for this very folder, so it may be the home folder or `/`.
    pub is_explicit: bool,
    /// Told of each file that a request indexes.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache: folders::cache(),
            watch: false,
            patience: None,
            scans_once: false,
            is_explicit: false,
            on_progress: None,
        }
    }
}

/// How far indexing has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Files indexed.
    pub done: usize,
    /// Files to index in all.
    pub total: usize,
}

/// The state of an [`Index`].
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// The store's file; none while the index is in memory.
    pub store: Option<PathBuf>,
    /// What is indexed.
    pub totals: Totals,
    /// Files waiting to be indexed.
    pub pending: usize,
    /// Files that this process has parsed.
    pub parsed: usize,
    /// Whether a watcher is saving requests the scan.
    pub is_watching: bool,
}

/// The index of one root. It serves one caller at a time; the others wait.
pub struct Index {
    root: Root,
    state: Mutex<State>,
    /// Held during a batch, which a second thread would only repeat.
    working: Mutex<()>,
}

struct State {
    options: Options,
    /// Opened by the first request, and again whenever its store is damaged or replaced.
    live: Option<Live>,
    warnings: Vec<String>,
}

impl Index {
    /// An index of `root`. It does nothing until it is asked.
    pub fn new(root: Root, options: Options) -> Self {
        Self {
            root,
            state: Mutex::new(State { options, live: None, warnings: Vec::new() }),
            working: Mutex::default(),
        }
    }

    /// The root, and the working folder.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// Brings the index up to date, then asks `question` of it.
    ///
    /// The question is asked again if the cache proves damaged, or a file that it read had changed
    /// unseen. So it should change nothing that it cannot change twice, and must not use the index.
    /// If files go on changing under it, the result is an error and never a stale answer.
    pub fn query<T: Send>(
        &self,
        mut question: impl FnMut(&Snapshot<'_>) -> T + Send,
    ) -> Result<T, Error> {
        self.with_live(|live, options| {
            let (mut spoilers, mut restless) = (Vec::new(), Vec::new());
            for _ in 0..=STALE_RETRIES {
                live.refresh(&self.root, options, Reading::Contents)?;
                let (answer, stale) = live.ask(&self.root, &restless, &mut question)?;
                if stale.is_empty() {
                    return Ok(answer);
                }
                tracing::debug!(?stale, "files changed under an answer; asking again");
                // A second spoiled answer means that something goes on writing.
                let is_repeat = !spoilers.is_empty();
                spoilers.extend(stale);
                if is_repeat {
                    restless = spoilers.iter().unique().cloned().collect();
                }
            }
            Err(Failure::Fatal(Error::Restless(spoilers.pop().unwrap_or_default())))
        })
    }

    /// The files as they are now, without opening any. Those that changed are left pending.
    pub fn listing(&self) -> Result<Tree, Error> {
        self.with_live(|live, options| {
            live.refresh(&self.root, options, Reading::Nothing)?;
            Ok(live.tree.clone())
        })
    }

    /// Indexes some of the pending files, at low priority and without holding up requests. Returns
    /// whether there were any.
    pub fn work_off_batch(&self) -> bool {
        let _one_at_a_time = self.working.lock();
        let Some(backlog) =
            self.state.lock().live.as_ref().and_then(|live| live.backlog(&self.root))
        else {
            return false;
        };
        let batch = threads::background(|| backlog.run_until(Deadlines::default(), &|| {}));
        self.tend(|live| live.absorb(&self.root, batch));
        true
    }

    /// Changes [`Options::scans_once`], as before work during which the files may change.
    pub fn set_scans_once(&self, scans_once: bool) {
        self.state.lock().options.scans_once = scans_once;
    }

    /// Stores the tree, so that the next process need not read the files that changed.
    pub fn save(&self) {
        self.tend(|live| live.save(&self.root));
    }

    /// The state as of the last request.
    pub fn status(&self) -> Status {
        self.state.lock().live.as_ref().map(Live::status).unwrap_or_default()
    }

    /// What the user should hear of, once.
    pub fn take_warnings(&self) -> Vec<String> {
        mem::take(&mut self.state.lock().warnings)
    }

    /// Does upkeep that nobody waits for. After a fault or a panic, the next request starts afresh.
    fn tend(&self, work: impl FnOnce(&mut Live) -> Result<(), StoreError>) {
        self.state
            .lock()
            .live
            .take_if(|live| !matches!(catch_unwind(AssertUnwindSafe(|| work(live))), Ok(Ok(()))));
    }

    /// Runs `work`, again and again until it gets through without a fault in the store.
    fn with_live<T: Send>(
        &self,
        mut work: impl FnMut(&mut Live, &Options) -> Result<T, Failure> + Send,
    ) -> Result<T, Error> {
        let state = &mut *self.state.lock();
        if state.live.is_none() && !state.options.is_explicit && self.root.is_home_or_top() {
            return Err(Error::NotAProject(self.root.path().to_owned()));
        }
        let mut failures = 0;
        loop {
            let State { options, live, .. } = state;
            let attempt = threads::foreground(|| match live {
                Some(live) => work(live, options),
                None => work(live.insert(Live::open(&self.root, options)?), options),
            });
            match attempt {
                Ok(answer) => return Ok(answer),
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Store(error)) => state.recover(&error, failures < STORE_RETRIES)?,
            }
            failures += 1;
        }
    }
}

impl State {
    /// Starts over: on the store, or a new one if it is damaged, while that may help; else in memory.
    fn recover(&mut self, error: &StoreError, may_retry: bool) -> Result<(), Error> {
        tracing::warn!(%error, "the store failed; starting over");
        if let Some(live) = self.live.take().filter(|_| error.is_damage()) {
            live.discard();
        }
        if !(may_retry && (error.is_damage() || error.may_pass())) {
            let cache = self.options.cache.take().ok_or_else(|| Error::Store(error.to_string()))?;
            let cache = cache.display();
            self.warnings
                .push(format!("cannot use the cache in {cache} ({error}); indexing in memory"));
        }
        Ok(())
    }
}
