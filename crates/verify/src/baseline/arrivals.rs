//! Tells what a tool wrote from what git brought in while it ran: by checkout, pull, merge, reset
//! or stash. When in doubt the change is put down to git, so that nobody is blamed wrongly.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::git::Git;
use sextant_index::{BlobId, Root};
use sextant_syntax::decode;

use super::folders_above;
use super::ledger::{Content, Step, is_same};
use super::revision::Revision;

/// Each of these exists only while git is replaying someone's changes.
const REPLAY_FILES: [&str; 6] = [
    "MERGE_HEAD",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "REBASE_HEAD",
    "SQUASH_MSG",
    "rebase-apply/next",
];
const OWN_COMMITS: [&str; 3] = ["commit:", "commit (amend):", "commit (initial):"];
const MAX_REFLOG_ENTRIES: &str = "--max-count=500";
/// Files are stamped from a clock that ticks this coarsely, and so lags.
const STAMP_LAG: Duration = Duration::from_millis(16);

/// Who made a [`Step`].
pub(super) enum Author {
    Agent,
    Other,
    /// Git put this in place, and the agent then changed it.
    AgentAfter(Option<Content>),
}

/// Where a repository stands. Reading it starts no process.
#[derive(Default, PartialEq)]
pub(super) struct Position {
    head: Option<String>,
    /// Every git command that writes to the working tree writes its index too.
    index_written: Option<SystemTime>,
    /// The stashes, and any merge, rebase or pick that is under way.
    replays: Vec<Option<Vec<u8>>>,
}

impl Position {
    pub(super) fn read(root: &Root) -> Self {
        let Some(git) = root.git() else { return Self::default() };
        let (own, common) = (&git.repository.git_dir, &git.repository.common_dir);
        let replays =
            REPLAY_FILES.iter().map(|name| own.join(name)).chain([common.join("logs/refs/stash")]);
        Self {
            head: git.commit("HEAD").ok().flatten(),
            index_written: modified(&own.join("index")),
            replays: replays.map(|path| fs::read(path).ok()).collect(),
        }
    }
}

/// The author of each step, all of which were made since the repository stood at `start`.
pub(super) fn authors(root: &Root, start: &Position, steps: &[Step]) -> Vec<Author> {
    let end = Position::read(root);
    let mut authors = match root.git().filter(|_| end != *start) {
        None => steps.iter().map(|_| Author::Agent).collect(),
        Some(git) => (end.replays == start.replays)
            .then(|| by_history(root, git, (start, &end), steps))
            .flatten()
            .unwrap_or_else(|| steps.iter().map(|_| Author::Other).collect_vec()),
    };
    excuse_nested_checkouts(root, steps, &mut authors);
    authors
}

/// Whether a file was last written in this period. A deleted one is dated by its folder.
pub(super) fn was_saved_during(root: &Root, path: &str, period: &Range<SystemTime>) -> bool {
    let written = root.path().join(path).ancestors().find_map(modified);
    written.is_some_and(|at| period.start <= at && at + STAMP_LAG < period.end)
}

fn by_history(
    root: &Root,
    git: Git<'_>,
    (start, end): (&Position, &Position),
    steps: &[Step],
) -> Option<Vec<Author>> {
    let mut committed = FxHashSet::default();
    let mut checked_out = FxHashMap::default();
    for Move { from, to, is_own } in moves(git, start.head.as_deref(), end.head.as_deref()) {
        for (path, old, new) in differences(git, from.as_deref(), &to)? {
            if is_own {
                committed.insert(path);
            } else {
                checked_out.entry(path).or_insert((old, None)).1 = new;
            }
        }
    }
    let restored = restored_texts(root, git, steps)?;
    let is_blob = |content: Option<&Content>, id: &Option<String>| {
        content.map(Content::id) == id.as_deref().map(BlobId::from_hex)
    };
    let author = |step: &Step| match checked_out.get(&step.path) {
        Some((old, new))
            if is_blob(step.before.as_ref(), old) && !is_blob(step.after.as_ref(), new) =>
        {
            let Some(new) = new else { return Author::AgentAfter(None) };
            let blob = git.blobs(&[new]).ok().and_then(|mut blobs| blobs.pop()?);
            let text = blob.as_deref().and_then(decode);
            text.map_or(Author::Other, |text| Author::AgentAfter(Some(Content::of(&text))))
        }
        Some(_) => Author::Other,
        None if !committed.contains(&step.path) && restored.contains(step.path.as_str()) => {
            Author::Other
        }
        None => Author::Agent,
    };
    Some(steps.iter().map(author).collect())
}

/// A run of changes to `HEAD`: all the agent's own commits, or none.
struct Move {
    from: Option<String>,
    to: String,
    is_own: bool,
}

/// How `HEAD` got from `start` to `end`, oldest first.
fn moves(git: Git<'_>, start: Option<&str>, end: Option<&str>) -> Vec<Move> {
    let Some(end) = end.filter(|&end| Some(end) != start) else { return Vec::new() };
    let log =
        git.run(&["log", "--walk-reflogs", MAX_REFLOG_ENTRIES, "--format=%H %gs", "HEAD", "--"]);
    let log = log.unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let mut entries = log.lines().filter_map(|line| line.split_once(' ')).collect_vec();
    match entries.iter().position(|&(commit, _)| Some(commit) == start) {
        Some(newer) if newer > 0 => entries.truncate(newer),
        None if start.is_none() && !entries.is_empty() => {}
        _ => entries = vec![(end, "")],
    }
    let mut moves: Vec<Move> = Vec::new();
    for (commit, action) in entries.into_iter().rev() {
        let is_own = OWN_COMMITS.iter().any(|own| action.starts_with(own));
        match moves.last_mut() {
            Some(last) if last.is_own == is_own => commit.clone_into(&mut last.to),
            last => {
                let from = last.map(|last| last.to.clone()).or(start.map(str::to_owned));
                moves.push(Move { from, to: commit.to_owned(), is_own });
            }
        }
    }
    moves
}

/// A path, with its old and new object ids.
type Difference = (String, Option<String>, Option<String>);

fn differences(git: Git<'_>, from: Option<&str>, to: &str) -> Option<Vec<Difference>> {
    let Some(from) = from else {
        let entries = git.files_at(to).ok()?;
        return Some(
            entries.iter().map(|it| (it.path.clone(), None, Some(it.id.clone()))).collect(),
        );
    };
    let listing = git.run(&["diff-tree", "-r", "-z", "--raw", "--no-renames", from, to]).ok()?;
    let id = |hex: &str| hex.bytes().any(|digit| digit != b'0').then(|| hex.to_owned());
    let difference = |(details, path): (&str, &str)| {
        let (old, new) = details.split(' ').skip(2).next_tuple()?;
        Some((path.to_owned(), id(old), id(new)))
    };
    String::from_utf8_lossy(&listing).split('\0').tuples().map(difference).collect()
}

/// The paths now holding a text that git had before the file did, as after `git restore` or
/// `git stash apply`. After `git add` it is the other way round.
fn restored_texts<'s>(root: &Root, git: Git<'_>, steps: &'s [Step]) -> Option<FxHashSet<&'s str>> {
    // A file that the agent moved or emptied holds a text that git knows, too.
    let gone = steps.iter().filter(|step| step.after.is_none());
    let own: FxHashSet<_> =
        gone.filter_map(|step| step.before.as_ref()?.id()).chain([BlobId::of(b"")]).collect();
    let written = (steps.iter())
        .filter_map(|step| {
            Some((
                step.path.as_str(),
                step.after.as_ref()?.id().filter(|id| !own.contains(id))?.to_string(),
            ))
        })
        .collect_vec();
    let ids: String = written.iter().flat_map(|(_, id)| [id, "\n"]).collect();
    let answers = git.run_with_input(&["cat-file", "--batch-check=held"], ids.as_bytes()).ok()?;
    let answers = String::from_utf8_lossy(&answers);
    let is_older = |path: &str, id: &str| {
        let loose = git.repository.common_dir.join("objects").join(&id[..2]).join(&id[2..]);
        modified(&loose) <= modified(&root.path().join(path))
    };
    let held = written.iter().zip(answers.lines()).filter(|(_, answer)| *answer == "held");
    Some(held.filter(|((path, id), _)| is_older(path, id)).map(|((path, _), _)| *path).collect())
}

/// In a submodule or a fresh clone, a file that matches that repository's `HEAD` came from it.
fn excuse_nested_checkouts(root: &Root, steps: &[Step], authors: &mut [Author]) {
    let read = |folder| {
        let revision = Revision::nested(root, folder, None)?;
        let content = |id: &str| {
            BlobId::from_hex(id).map_or(Content::Opaque, |id| Content::Text { id, kept: None })
        };
        let entries = revision.entries().iter();
        Some(entries.map(|it| (it.path.clone(), content(&it.id))).collect::<FxHashMap<_, _>>())
    };
    let mut repositories = FxHashMap::default();
    for (step, author) in steps.iter().zip(authors) {
        for folder in folders_above(&step.path) {
            if let Some(head) = repositories.entry(folder).or_insert_with(|| read(folder)) {
                if is_same(head.get(&step.path), step.after.as_ref()) {
                    *author = Author::Other;
                }
                break;
            }
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
