//! The latest commits, with the words of their messages and the files they changed.
//!
//! Asking git costs far more than a whole answer, so the log is kept in the store, and when `HEAD`
//! moves only the commits that are new to it are read. A reading that runs out of time is kept
//! too, and a later request goes on from there.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bitcode::{Decode, Encode};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::Term;
use sextant_syntax::terms;

use crate::Tree;
use crate::git::Git;
use crate::store::{Reader, Store, StoreError};
use crate::uncommitted::{Differing, Fingerprints};

/// The wait after an unfinished reading, so that one prompt pays for no more than one.
const PAUSE: Duration = Duration::from_secs(10);
const MAX_COMMITS: usize = 1000;
/// A commit that touches more is a sweep, and says nothing of any one file.
const MAX_FILES: usize = 30;
const MAX_MESSAGE_TERMS: usize = 40;

/// The latest commits that lead up to `HEAD`, merges aside.
#[derive(Debug, Default, Encode, Decode)]
pub struct History {
    /// The commit that it leads up to; empty while unfinished.
    head: String,
    /// Newest first.
    pub commits: Vec<Commit>,
    /// The files of `head`; none if git could not list them in time.
    pub(crate) files: Fingerprints,
}

/// What a commit says, and what it changed.
#[derive(Clone, Debug, Encode, Decode)]
pub struct Commit {
    id: String,
    /// The words that open its message, each once.
    pub terms: Vec<Term>,
    /// The files that it changed; none if there were very many.
    pub paths: Vec<String>,
}

/// This process's copy of the store's history.
#[derive(Default)]
pub(crate) struct CachedHistory {
    known: Arc<History>,
    interrupted: Option<Instant>,
    /// A request holds the store still, so what it read from git is written afterwards.
    is_unsaved: bool,
    differing: Option<Differing>,
}

impl CachedHistory {
    pub(crate) fn up_to(
        &mut self,
        head: String,
        git: &Git<'_>,
        reader: &Reader<'_>,
    ) -> Result<Arc<History>, StoreError> {
        let is_due = |known: &History| known.head != head;
        if is_due(&self.known) && self.interrupted.is_none_or(|at| at.elapsed() > PAUSE) {
            // Another process may have read it meanwhile.
            if let Some(stored) = reader.history()? {
                (self.known, self.differing) = (Arc::new(stored), None);
            }
            if is_due(&self.known) {
                let deadline = Instant::now() + History::PATIENCE;
                let files = git.until(Some(deadline)).files_at(&head);
                let files = files.map(|files| Fingerprints::of(&files)).unwrap_or_default();
                let (commits, is_whole) = self.known.commits_up_to(git, &head, deadline);
                let head = if is_whole { head } else { String::new() };
                *self = Self {
                    known: Arc::new(History { head, commits, files }),
                    interrupted: (!is_whole).then(Instant::now),
                    is_unsaved: true,
                    differing: None,
                };
            }
        }
        Ok(self.known.clone())
    }

    /// The paths in `tree` whose text is not that of the known commit.
    pub(crate) fn differing(&mut self, tree: &Tree) -> &[String] {
        let commit = &self.known.files;
        self.differing.get_or_insert_with(|| Differing::new(commit, tree)).in_tree(commit, tree)
    }

    /// A history that cannot be saved is only read again by the next process.
    pub(crate) fn save(&mut self, store: &Store) {
        if std::mem::take(&mut self.is_unsaved)
            && let Err(error) = store.save_history(&self.known)
        {
            tracing::warn!(%error, "git's history was not saved");
        }
    }
}

impl History {
    /// How long one question about the past may take, since a prompt waits for the answer.
    pub const PATIENCE: Duration = Duration::from_millis(1500);

    /// What can be read in time of a repository that has no store: one nested in the root.
    pub fn read(git: Git<'_>) -> Self {
        let deadline = Instant::now() + Self::PATIENCE;
        Self { commits: Self::default().commits_up_to(&git, "HEAD", deadline).0, ..Self::default() }
    }

    /// Those that are known or can be read in time, and whether that is all of them.
    fn commits_up_to(&self, git: &Git<'_>, head: &str, deadline: Instant) -> (Vec<Commit>, bool) {
        let limit = format!("--max-count={MAX_COMMITS}");
        let (ids, is_listed) =
            git.run_until(&["rev-list", "--no-merges", &limit, head, "--"], "", deadline);
        if !is_listed {
            return (self.commits.clone(), false);
        }
        let known: FxHashMap<_, _> =
            self.commits.iter().map(|commit| (commit.id.as_str(), commit)).collect();
        let missing: String =
            ids.lines().filter(|id| !known.contains_key(id)).flat_map(|id| [id, "\n"]).collect();
        let ask = [
            "diff-tree",
            "--stdin",
            "--always",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            "--format=%x01%H%n%B",
        ];
        let (log, is_whole) = if missing.is_empty() {
            (String::new(), true)
        } else {
            git.run_until(&ask, &missing, deadline)
        };
        // The last entry of an unfinished log may lack some of its files.
        let mut read: FxHashMap<_, _> = log
            .split('\x01')
            .dropping_back(usize::from(!is_whole))
            .filter_map(Commit::parse)
            .map(|commit| (commit.id.clone(), commit))
            .collect();
        let commits = ids
            .lines()
            .filter_map(|id| read.remove(id).or_else(|| known.get(id).copied().cloned()));
        (commits.collect(), is_whole)
    }

    /// How many commits changed `path`, and the files that most often changed in the same ones.
    pub fn companions(&self, path: &str) -> (usize, Vec<(&str, usize)>) {
        let commits = self
            .commits
            .iter()
            .filter(|commit| commit.paths.iter().any(|other| other == path))
            .collect_vec();
        let others = commits
            .iter()
            .flat_map(|commit| &commit.paths)
            .map(String::as_str)
            .filter(|&other| other != path);
        let counts = others
            .counts()
            .into_iter()
            .sorted_by_key(|&(other, count)| (std::cmp::Reverse(count), other));
        (commits.len(), counts.collect())
    }
}

impl Commit {
    fn parse(entry: &str) -> Option<Self> {
        let (header, listing) = entry.split_once('\0')?;
        let (id, message) = header.split_once('\n')?;
        let paths = listing.trim_start_matches('\n').split_terminator('\0');
        let paths = if paths.clone().nth(MAX_FILES).is_some() {
            Vec::new()
        } else {
            paths.map(str::to_owned).collect()
        };
        let opening = &message[..message.floor_char_boundary(MAX_MESSAGE_TERMS * 10)];
        let terms = terms::words_of(opening).into_iter().unique().take(MAX_MESSAGE_TERMS).collect();
        Some(Self { id: id.to_owned(), terms, paths })
    }
}
