//! What git did while tools ran: which texts it may have put into the tree, and which it took away.

use std::fs;
use std::path::PathBuf;

use bitcode::{Decode, Encode};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_index::git::Git;
use sextant_index::{BlobId, Root};
use sextant_syntax::decode;

use super::ledger::{Content, Step, is_same};
use crate::baseline::folders_above;
use crate::baseline::revision::Revision;
use crate::diff;

const OWN_COMMITS: [&str; 3] = ["commit:", "commit (amend):", "commit (initial):"];
/// Each word of a command that may name a revision costs a process to look up.
const MAX_NAMED_REVISIONS: usize = 8;

/// Where a repository stands. Reading it starts no process.
#[derive(Default, Encode, Decode)]
pub(super) struct Position {
    head: Option<String>,
    /// The size of `HEAD`'s reflog.
    logged_bytes: u64,
    /// Oldest first.
    stashes: Vec<String>,
}

impl Position {
    pub(super) fn read(root: &Root) -> Self {
        let Some(git) = root.git() else { return Self::default() };
        let log = fs::read(git.repository.common_dir.join("logs/refs/stash")).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        Self {
            head: git.commit("HEAD").ok().flatten(),
            logged_bytes: fs::metadata(reflog(git)).map_or(0, |log| log.len()),
            stashes: log.lines().filter_map(|line| Some(line.split(' ').nth(1)?.into())).collect(),
        }
    }
}

/// What happened in a repository between two positions.
#[derive(Default)]
pub(super) struct Activity {
    /// Git may have made the change from the first revision to the second in the tree.
    applied: Vec<(String, String)>,
    /// Commits and stashes that were made, each after the revision that it was made on.
    stored: Vec<(String, String)>,
}

impl Activity {
    /// `revisions` are the words of the commands that fill the tree, if any ran.
    pub(super) fn since(root: &Root, start: &Position, revisions: Option<&[&str]>) -> Self {
        let mut activity = Self::default();
        let Some(git) = root.git() else { return activity };
        let end = Position::read(root);
        let of_stash = |stash: &String| (format!("{stash}^"), stash.clone());
        for Move { from, to, is_own } in moves(git, start, &end) {
            if is_own { &mut activity.stored } else { &mut activity.applied }.push((from, to));
        }
        let new_stashes = end.stashes.iter().filter(|stash| !start.stashes.contains(stash));
        for stash in new_stashes {
            // A stash keeps untracked files in a third parent, a commit with no parent of its own.
            activity.stored.extend([of_stash(stash), ("--root".to_owned(), format!("{stash}^3"))]);
        }
        if let Some((revisions, head)) = revisions.zip(start.head.as_ref()) {
            let popped = start.stashes.iter().filter(|stash| !end.stashes.contains(stash));
            activity.applied.extend(popped.chain(start.stashes.last()).unique().map(of_stash));
            let files = root.working_path();
            let names = revisions.iter().filter(|word| !files.join(word).is_file());
            let named = names.take(MAX_NAMED_REVISIONS).filter_map(|it| git.commit(it).ok()?);
            // A commit that was made just now holds the agent's own work.
            let older = named.filter(|it| !activity.stored.iter().any(|(_, made)| made == it));
            let older = older.chain([head.clone()]).unique().map(|it| (head.clone(), it));
            activity.applied.extend(older.collect_vec());
        }
        activity
    }

    /// For each path and its earlier text, the texts that git may have left there.
    pub(super) fn arrivals(
        &self,
        root: &Root,
        files: &[(&str, Option<&str>)],
    ) -> Vec<Vec<Option<String>>> {
        let mut arrivals = vec![Vec::new(); files.len()];
        for (from, to) in &self.applied {
            let at = |commit| texts_at(root, commit, files.iter().map(|(path, _)| *path));
            let versions = at(from).into_iter().zip(at(to));
            for (((_, before), (old, new)), found) in files.iter().zip(versions).zip(&mut arrivals)
            {
                if let (Some(before), Some(old), Some(new)) = (before, &old, &new)
                    && before != old
                {
                    found.push(Some(diff::merge(old, before, new)));
                }
                if old.is_some() || new.is_some() {
                    found.push(new);
                }
            }
        }
        arrivals
    }

    /// Each file that a new commit or stash changes, with its text there.
    pub(super) fn stored(&self, root: &Root) -> Vec<(String, Option<String>)> {
        let Some(git) = root.git() else { return Vec::new() };
        let files = |(from, to): &(String, String)| {
            let listing =
                git.run(&["diff-tree", "-r", "-z", "--name-only", "--no-commit-id", from, to]);
            let listing = String::from_utf8(listing.unwrap_or_default()).unwrap_or_default();
            let paths = listing.split_terminator('\0');
            paths.clone().map(str::to_owned).zip(texts_at(root, to, paths)).collect_vec()
        };
        self.stored.iter().flat_map(files).collect()
    }
}

fn texts_at<'p>(
    root: &Root,
    commit: &str,
    paths: impl Iterator<Item = &'p str>,
) -> Vec<Option<String>> {
    // Git takes one name a line.
    let names = paths.map(|path| format!("{commit}:{}", path.replace('\n', "?"))).collect_vec();
    let blobs =
        root.git().and_then(|git| git.blobs(&names.iter().map(|it| &**it).collect_vec()).ok());
    let blobs = blobs.into_iter().flatten().pad_using(names.len(), |_| None);
    blobs.map(|blob| Some(decode(&blob?)?.into_owned())).collect()
}

/// A run of changes to `HEAD`: all by commits made on the spot, or none.
struct Move {
    from: String,
    to: String,
    is_own: bool,
}

fn reflog(git: Git<'_>) -> PathBuf {
    git.repository.git_dir.join("logs/HEAD")
}

/// How `HEAD` got from `start` to `end`, oldest first.
fn moves(git: Git<'_>, start: &Position, end: &Position) -> Vec<Move> {
    let has_grown = end.logged_bytes > start.logged_bytes;
    let log = has_grown.then(|| fs::read(reflog(git)).ok()).flatten().unwrap_or_default();
    let log = String::from_utf8_lossy(log.get(start.logged_bytes as usize..).unwrap_or_default());
    let mut moves: Vec<Move> = Vec::new();
    for (details, action) in log.lines().filter_map(|line| line.split_once('\t')) {
        let Some((from, to)) = details.split(' ').map(str::to_owned).next_tuple() else { continue };
        let is_own = OWN_COMMITS.iter().any(|own| action.starts_with(own));
        match moves.last_mut() {
            Some(last) if last.is_own == is_own => last.to = to,
            _ => moves.push(Move { from, to, is_own }),
        }
    }
    if let Some((from, to)) = start.head.clone().zip(end.head.clone()).filter(|_| moves.is_empty())
    {
        moves.push(Move { from, to, is_own: false });
    }
    moves.retain(|it| it.from != it.to);
    moves
}

/// Tells the files of a submodule or a fresh clone that are as its `HEAD` has them.
#[derive(Default)]
pub(super) struct NestedCheckouts(FxHashMap<String, Option<FxHashMap<String, Content>>>);

impl NestedCheckouts {
    pub(super) fn hold(&mut self, root: &Root, step: &Step) -> bool {
        let read = |folder: &str| {
            let revision = Revision::nested(root, folder, None)?;
            let content = |id: &str| {
                BlobId::from_hex(id).map_or(Content::Opaque, |id| Content::Text { id, kept: None })
            };
            Some(revision.entries().iter().map(|it| (it.path.clone(), content(&it.id))).collect())
        };
        let in_repository = |folder: &str| {
            let head =
                self.0.entry(String::from(folder)).or_insert_with(|| read(folder)).as_ref()?;
            Some(step.after.is_some() && is_same(head.get(&step.path), step.after.as_ref()))
        };
        folders_above(&step.path).find_map(in_repository).unwrap_or(false)
    }
}
