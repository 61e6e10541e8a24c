//! Remembers what each file held, so that its text is still to be had after it is overwritten.
//!
//! Git holds the texts of `HEAD`. The rest are kept in memory. Nothing here waits for parsing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io};

use bitcode::{Decode, Encode};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_index::{BlobId, File, Index, Root, Skip, Tree};
use sextant_syntax::decode;

use super::head::Head;
use super::shelf::Shelf;
use crate::Error;
use crate::baseline::is_read;

/// How long one look at the tree may spend reading. What is left is read by the next.
const READING_TIME: Duration = Duration::from_secs(2);
const MAX_KEPT_BYTES: usize = 512 << 20;
/// So few files are read on one thread, and kept whatever else is.
const FEW_FILES: usize = 32;

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(super) enum Content {
    /// With no `kept` copy, the text is the shelf's or git's to give.
    Text { id: BlobId, kept: Option<Arc<str>> },
    /// Not text that a rule reads.
    Opaque,
    /// Not read in time.
    Unread,
}

impl Content {
    pub(super) fn of(text: &str) -> Self {
        Self::Text { id: BlobId::of(text.as_bytes()), kept: Some(text.into()) }
    }

    pub(super) fn id(&self) -> Option<BlobId> {
        if let Self::Text { id, .. } = self { Some(*id) } else { None }
    }

    pub(super) fn kept(&self) -> Option<&str> {
        if let Self::Text { kept, .. } = self { kept.as_deref() } else { None }
    }

    fn kept_bytes(&self) -> usize {
        self.kept().map_or(0, str::len)
    }
}

/// Whether both are the same text, or both are no file.
pub(super) fn is_same(a: Option<&Content>, b: Option<&Content>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.id().is_some() && a.id() == b.id(),
        _ => a.is_none() && b.is_none(),
    }
}

/// Where the texts are that are not in memory.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    root: &'a Root,
    shelf: &'a Shelf,
}

impl Sources<'_> {
    /// The text of each content, where it can be had.
    pub(super) fn texts(self, contents: &[&Content]) -> Vec<Option<String>> {
        let in_git = |content: &&Content| match content {
            Content::Text { id, kept: None } if !self.shelf.has(*id) => Some(id.to_string()),
            _ => None,
        };
        let ids: Vec<_> = contents.iter().filter_map(in_git).collect();
        let ids = ids.iter().map(String::as_str).collect_vec();
        let blobs = self.root.git().and_then(|git| git.blobs(&ids).ok());
        let mut blobs = blobs.unwrap_or_default().into_iter();
        let text = |content: &&Content| match content {
            Content::Text { kept: Some(text), .. } => Some(text.to_string()),
            Content::Text { id, .. } if self.shelf.has(*id) => self.shelf.get(*id),
            Content::Text { .. } => Some(decode(&blobs.next()??)?.into_owned()),
            Content::Opaque | Content::Unread => None,
        };
        contents.iter().map(text).collect()
    }

    /// Fetches the texts of `steps` into memory.
    pub(super) fn keep_texts(self, steps: &mut [Step]) {
        let contents = steps.iter_mut().flat_map(|it| [&mut it.before, &mut it.after]).flatten();
        let contents = contents.filter(|content| content.kept().is_none()).collect_vec();
        let texts = self.texts(&contents.iter().map(|content| &**content).collect_vec());
        for (content, text) in contents.into_iter().zip(texts) {
            if let Content::Text { kept, .. } = content {
                *kept = text.map(Arc::from);
            }
        }
    }
}

/// One file's change between two looks at the tree. None stands for no file.
pub(super) struct Step {
    pub(super) path: String,
    pub(super) before: Option<Content>,
    pub(super) after: Option<Content>,
}

impl Step {
    /// Both texts, if they are at hand. No file counts as an empty one.
    pub(super) fn texts(&self) -> Option<(&str, &str)> {
        let [before, after] =
            [&self.before, &self.after].map(|it| it.as_ref().map_or(Some(""), Content::kept));
        before.zip(after)
    }

    /// The steps to and from `between`, where they change anything.
    pub(super) fn through(self, between: Option<Content>) -> (Option<Self>, Option<Self>) {
        let Self { path, before, after } = self;
        let step = |before: Option<Content>, after: Option<Content>| {
            (!is_same(before.as_ref(), after.as_ref())).then(|| Self {
                path: path.clone(),
                before,
                after,
            })
        };
        (step(before, between.clone()), step(between, after))
    }
}

#[derive(Default, Encode, Decode)]
pub(super) struct Ledger {
    #[bitcode(skip)]
    pub(super) tree: Tree,
    has_looked: bool,
    pub(super) shelf: Shelf,
    /// Only where a file's record in `tree` does not imply it.
    contents: FxHashMap<String, Content>,
    /// Files to read again whatever their stamps say: unread, or written a moment before a look.
    doubtful: Vec<String>,
    #[bitcode(skip)]
    pub(super) head: Head,
    #[bitcode(skip)]
    kept_bytes: AtomicUsize,
}

impl Ledger {
    pub(super) fn content(&self, path: &str) -> Option<Content> {
        self.contents.get(path).cloned().or_else(|| self.tree.file(path).map(implied))
    }

    pub(super) fn sources<'a>(&'a self, root: &'a Root) -> Sources<'a> {
        Sources { root, shelf: &self.shelf }
    }

    /// Moves the texts that are in memory to the shelf, with those of `others`.
    pub(super) fn shelve<'c>(
        &'c mut self,
        others: impl Iterator<Item = (&'c String, &'c mut Content)>,
    ) -> io::Result<()> {
        *self.kept_bytes.get_mut() = 0;
        self.shelf.put(others.chain(&mut self.contents))
    }

    /// Whether the file holds a text that was committed when it was last looked at.
    pub(super) fn is_committed(&self, path: &str) -> bool {
        matches!(self.content(path), Some(Content::Text { id, kept: None }) if !self.shelf.has(id))
    }

    /// Looks at the tree, and gives what changed since the last look. The first look gives nothing.
    pub(super) fn advance(&mut self, index: &Index) -> Result<Vec<Step>, Error> {
        let (root, tree) = (index.root(), index.listing()?);
        let is_first = !self.has_looked;
        let mut paths: FxHashMap<_, _> = self.doubtful.drain(..).map(|it| (it, false)).collect();
        if is_first {
            self.head.follow(root);
        }
        tree.compare(&self.tree, &mut |before, after| match (before, after) {
            (Some(before), Some(after)) if before.has_same_content(after) => {
                // The index may have read it since, or have lost what it knew.
                if implied(before) != implied(after) {
                    let known =
                        self.contents.remove(after.path()).unwrap_or_else(|| implied(before));
                    note(&mut self.contents, after, known);
                }
            }
            (None, Some(new)) if is_first && needs_no_reading(new, &self.head) => {}
            _ => paths.extend(after.or(before).map(|it| (it.path().to_owned(), true))),
        });
        if !paths.is_empty() {
            self.head.follow(root);
        }
        let deadline = Instant::now() + READING_TIME;
        let is_few = paths.len() < FEW_FILES;
        let room = if is_few { usize::MAX } else { self.shelf.room().unwrap_or(MAX_KEPT_BYTES) };
        let read = |(path, is_restamped): (String, bool)| {
            let after = tree.file(&path).map(|file| (file, self.read(root, file, deadline, room)));
            (path, is_restamped, after)
        };
        // Waking the thread pool costs more than reading a few files.
        let paths = paths.into_iter().collect_vec();
        let looks: Vec<_> = if is_few {
            paths.into_iter().map(read).collect()
        } else {
            paths.into_par_iter().map(read).collect()
        };

        let mut steps = Vec::new();
        for (path, is_restamped, after) in looks {
            let before = self.contents.remove(&path).or_else(|| self.tree.file(&path).map(implied));
            *self.kept_bytes.get_mut() -= before.as_ref().map_or(0, Content::kept_bytes);
            if let Some((file, content)) = &after {
                let is_unsettled = file.version().is_none() && content.id().is_some();
                if is_unsettled || *content == Content::Unread {
                    self.doubtful.push(path.clone());
                }
                note(&mut self.contents, file, content.clone());
            }
            let after = after.map(|(_, content)| content);
            let was_read = before.as_ref().is_some_and(|content| content.id().is_some());
            if !is_first && !is_same(before.as_ref(), after.as_ref()) && (is_restamped || was_read)
            {
                steps.push(Step { path, before, after });
            }
        }
        (self.tree, self.has_looked) = (tree, true);
        Ok(steps)
    }

    /// Keeps the texts of files that are about to change. A large tree may have left no time or room
    /// for them, and git need not be asked.
    pub(super) fn keep<'p>(&mut self, root: &Root, paths: impl Iterator<Item = &'p str>) {
        for path in paths.take(FEW_FILES) {
            let Some(known @ (Content::Unread | Content::Text { kept: None, .. })) =
                self.content(path)
            else {
                continue;
            };
            let Ok(bytes) = fs::read(root.path().join(path)) else { continue };
            let id = BlobId::of(&bytes);
            if let Some(text) = decode(&bytes).filter(|_| known.id().is_none_or(|it| it == id)) {
                *self.kept_bytes.get_mut() += text.len();
                self.contents
                    .insert(path.to_owned(), Content::Text { id, kept: Some(text.into()) });
            }
        }
    }

    fn read(&self, root: &Root, file: &File, deadline: Instant, room: usize) -> Content {
        if needs_no_reading(file, &self.head) {
            return implied(file);
        }
        if Instant::now() > deadline {
            return Content::Unread;
        }
        let Ok(bytes) = fs::read(root.path().join(file.path())) else { return Content::Opaque };
        let id = BlobId::of(&bytes);
        if self.head.has(id) || self.kept_bytes.load(Ordering::Relaxed) > room {
            return Content::Text { id, kept: None };
        }
        let Some(text) = decode(&bytes) else { return Content::Opaque };
        self.kept_bytes.fetch_add(text.len(), Ordering::Relaxed);
        Content::Text { id, kept: Some(text.into()) }
    }
}

/// What a file holds, going by its record alone.
fn implied(file: &File) -> Content {
    match (file.skip(), file.hash()) {
        _ if !is_read(file.dialect()) => Content::Opaque,
        (None | Some(Skip::Pending | Skip::Unparsed(_)), None) => Content::Unread,
        (None | Some(Skip::Pending | Skip::Unparsed(_)), Some(id)) => {
            Content::Text { id, kept: None }
        }
        _ => Content::Opaque,
    }
}

fn needs_no_reading(file: &File, head: &Head) -> bool {
    let content = implied(file);
    content == Content::Opaque || content.id().is_some_and(|id| head.has(id))
}

fn note(contents: &mut FxHashMap<String, Content>, file: &File, content: Content) {
    if content != implied(file) {
        contents.insert(file.path().to_owned(), content);
    }
}
