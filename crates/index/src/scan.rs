//! Compares the disk with a tree, in parallel and without opening a file.
//!
//! A folder whose stamp is unchanged has the same names in it, so it is not listed again.

use std::fs::{self, Metadata};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::Dialect;

use crate::file::State;
use crate::ignores::{Chain, GENERATED_FOLDER_MARKERS, RULE_SOURCES, Rules};
use crate::platform::{OpenFolder, Stamp, Watcher};
use crate::tree::{join, split};
use crate::{Error, File, Folder, MAX_FILE_BYTES, Skip, Tree, root};

/// The most files that a root may hold.
pub const MAX_FILES: usize = 500_000;

/// Where changes may be. Everything else is taken to be as the tree has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Suspects {
    /// To be read again, whatever their stamps say.
    files: FxHashSet<String>,
    /// To be checked to the bottom.
    subtrees: FxHashSet<String>,
    /// Those that hold a suspect, directly or not.
    folders: FxHashSet<String>,
}

impl Suspects {
    pub(crate) fn add_file(&mut self, path: &str) {
        self.files.insert(path.to_owned());
        self.add_ancestors(path);
    }

    pub(crate) fn add_subtree(&mut self, path: &str) {
        self.subtrees.insert(path.to_owned());
        self.add_ancestors(path);
    }

    /// Has the scan look at the folder itself, and at its ignore rules.
    pub(crate) fn add_folder(&mut self, path: &str) {
        self.folders.insert(path.to_owned());
        self.add_ancestors(path);
    }

    fn add_ancestors(&mut self, mut path: &str) {
        while !path.is_empty() {
            path = split(path).0;
            if !self.folders.insert(path.to_owned()) {
                return;
            }
        }
    }
}

/// What a scan found.
pub(crate) struct Scanned {
    pub(crate) tree: Tree,
    /// The files of `tree` that are new or may have changed, and so are pending.
    pub(crate) unread: Vec<Arc<File>>,
}

pub(crate) fn scan(
    root: &Path,
    old: &Tree,
    suspects: &Suspects,
    watcher: Option<&Watcher>,
) -> Result<Scanned, Error> {
    let scan = Scan {
        root,
        suspects,
        watcher,
        now: SystemTime::now(),
        listed: AtomicUsize::new(0),
        unread: Mutex::default(),
        departed: Mutex::default(),
        open_folders: AtomicUsize::new(0),
    };
    let missing = |source| Error::Folder { path: root.to_owned(), source };
    let top = scan.folder(&old.top, Depth::Suspects, None, None).map_err(missing)?;
    if scan.listed.into_inner() > MAX_FILES {
        return Err(Error::TooManyFiles(root.to_owned()));
    }
    if let Some(watcher) = watcher {
        if watcher.take_new_link() && !suspects.subtrees.contains("") {
            let mut everything = suspects.clone();
            everything.add_subtree("");
            return self::scan(root, old, &everything, Some(watcher));
        }
        let departed = scan.departed.into_inner();
        departed
            .iter()
            .flat_map(|gone| gone.all_folders())
            .for_each(|gone| watcher.unwatch(&gone.path));
    }
    Ok(Scanned { tree: Tree { top }, unread: scan.unread.into_inner() })
}

/// How much of a subtree to look at.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    Suspects,
    Stamps,
    /// The ignore rules changed, so every name must be judged again.
    Names,
}

struct Scan<'a> {
    root: &'a Path,
    suspects: &'a Suspects,
    watcher: Option<&'a Watcher>,
    now: SystemTime,
    listed: AtomicUsize,
    unread: Mutex<Vec<Arc<File>>>,
    departed: Mutex<Vec<Arc<Folder>>>,
    open_folders: AtomicUsize,
}

/// An open folder, by which the stamps beneath it are checked.
struct Anchor<'s> {
    folder: OpenFolder,
    /// Where the paths beneath it leave its own.
    start: usize,
    count: &'s AtomicUsize,
}

impl Anchor<'_> {
    /// A smaller folder does not repay its opening.
    const MIN_ENTRIES: usize = 8;
    /// A process may be allowed as few as 256 open files.
    const MAX_OPEN: usize = 24;

    fn finds_unchanged(&self, path: &str, stamp: Stamp) -> bool {
        stamp.still_holds(&self.folder, &path[self.start..])
    }
}

impl Drop for Anchor<'_> {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Scan<'_> {
    /// `old` brought up to date: the very same value if nothing in it changed.
    fn folder(
        &self,
        old: &Arc<Folder>,
        mut depth: Depth,
        outer: Option<&Chain<'_>>,
        anchor: Option<&Anchor<'_>>,
    ) -> std::io::Result<Arc<Folder>> {
        if depth == Depth::Suspects && self.suspects.subtrees.contains(&old.path) {
            depth = Depth::Stamps;
        }
        // The top is always looked at, as some of its ignore files lie outside every watch.
        if depth == Depth::Suspects && outer.is_some() && !self.suspects.folders.contains(&old.path)
        {
            return Ok(old.clone());
        }
        let absolute = self.root.join(&old.path);
        if let Some(watcher) = self.watcher.filter(|_| depth > Depth::Suspects) {
            watcher.watch(&absolute, &old.path);
        }
        let stamp = if anchor.is_some_and(|it| it.finds_unchanged(&old.path, old.stamp)) {
            old.stamp
        } else {
            let metadata = fs::symlink_metadata(&absolute)?;
            if !metadata.is_dir() {
                return Err(std::io::ErrorKind::NotADirectory.into());
            }
            Stamp::new(&metadata, self.now)
        };
        if depth == Depth::Suspects && stamp.inode != old.stamp.inode {
            return self.folder(old, Depth::Stamps, outer, anchor);
        }

        let has_same_names = depth < Depth::Names && stamp.proves_unchanged_since(old.stamp);
        let mut listing = (!has_same_names).then(|| Listing::read(&absolute, outer.is_none()));
        let has_rules = listing.as_ref().map_or(old.rules.is_some(), |listing| listing.has_rules);
        let mut rules = (has_rules || outer.is_none())
            .then(|| Arc::new(Rules::read(&absolute, outer.is_none())));
        if rules == old.rules {
            rules.clone_from(&old.rules);
        } else if depth == Depth::Suspects {
            return self.folder(old, Depth::Names, outer, anchor);
        } else {
            depth = Depth::Names;
            listing = listing.or_else(|| Some(Listing::read(&absolute, outer.is_none())));
        }
        let own = rules.as_deref().map(|rules| Chain::new(rules, old.name_start(), outer));
        let chain = own.as_ref().or(outer);

        let is_unreadable =
            listing.as_ref().map_or(old.is_unreadable, |listing| listing.is_unreadable);
        let own_anchor = (depth > Depth::Suspects).then(|| self.anchor(old, &absolute)).flatten();
        let anchor = own_anchor.as_ref().or(anchor);
        let (files, folders) = match listing {
            Some(listing) => self.listed_entries(old, listing, depth, chain),
            None => (self.known_files(old, depth, anchor), old.folders.clone()),
        };
        let visit = |child: &Arc<Folder>| self.folder(child, depth, chain, anchor).ok();
        let folders: Vec<_> = if depth == Depth::Suspects {
            folders.iter().filter_map(visit).collect()
        } else {
            folders.par_iter().filter_map(visit).collect()
        };

        if stamp == old.stamp
            && rules == old.rules
            && same(&files, &old.files)
            && same(&folders, &old.folders)
        {
            return Ok(old.clone());
        }
        let new = Folder {
            path: old.path.clone(),
            stamp,
            rules,
            is_unreadable,
            is_library: false,
            files,
            folders,
        };
        let departed = old.folders.iter().filter(|child| new.folder(child.name()).is_none());
        self.departed.lock().extend(departed.cloned());
        Ok(Arc::new(new))
    }

    /// None under a watcher, which needs each file's whole metadata.
    fn anchor(&self, folder: &Folder, absolute: &Path) -> Option<Anchor<'_>> {
        let (count, entries) = (&self.open_folders, folder.files.len() + folder.folders.len());
        let has_room = || count.load(Ordering::Relaxed) < Anchor::MAX_OPEN;
        let is_wanted = self.watcher.is_none() && entries >= Anchor::MIN_ENTRIES && has_room();
        let open = is_wanted.then(|| OpenFolder::open(absolute))??;
        count.fetch_add(1, Ordering::Relaxed);
        Some(Anchor { folder: open, start: folder.name_start(), count })
    }

    /// The files of a folder whose names have not changed.
    fn known_files(
        &self,
        folder: &Folder,
        depth: Depth,
        anchor: Option<&Anchor<'_>>,
    ) -> Vec<Arc<File>> {
        let check = |old: &Arc<File>| {
            let is_unchanged = |it: &Anchor<'_>| it.finds_unchanged(&old.path, old.stamp);
            let is_trusted = match depth {
                Depth::Suspects => !self.suspects.files.contains(&old.path),
                _ => self.may_keep(old) && anchor.is_some_and(is_unchanged),
            };
            if is_trusted || old.state == State::Skipped(Skip::BadName) {
                return Some(old.clone());
            }
            let metadata = fs::symlink_metadata(self.root.join(&old.path)).ok()?;
            Some(self.file(&old.path, &metadata, Some(old)))
        };
        folder.files.iter().filter_map(check).collect()
    }

    /// The files of a folder that was listed anew, and its subfolders as last known.
    fn listed_entries(
        &self,
        old: &Folder,
        listing: Listing,
        depth: Depth,
        chain: Option<&Chain<'_>>,
    ) -> (Vec<Arc<File>>, Vec<Arc<Folder>>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, entry) in listing.entries {
            if self.listed.load(Ordering::Relaxed) > MAX_FILES {
                break;
            }
            let path = join(&old.path, &name);
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let old_folder =
                old.folder_position(&name).ok().filter(|_| is_folder).map(|at| &old.folders[at]);
            let old_file =
                old.file_position(&name).ok().filter(|_| !is_folder).map(|at| &old.files[at]);
            let was_admitted = depth < Depth::Names && (old_folder.is_some() || old_file.is_some());
            if !was_admitted && chain.is_some_and(|chain| chain.ignores(&path, is_folder)) {
                continue;
            }
            if name.contains(char::REPLACEMENT_CHARACTER) && entry.file_name().to_str().is_none() {
                let (stamp, state) = (Stamp::default(), State::Skipped(Skip::BadName));
                files.push(Arc::new(File {
                    dialect: sextant_syntax::dialect_of(&path),
                    path,
                    stamp,
                    hash: None,
                    state,
                }));
            } else if let Some(known) = old_folder {
                folders.push(known.clone());
            } else if is_folder {
                // No watch covers it yet, so it must be checked whatever the suspects are.
                let new = Arc::new(Folder { path, ..Folder::default() });
                if depth == Depth::Suspects && !self.suspects.subtrees.contains(&new.path) {
                    folders.extend(self.folder(&new, Depth::Stamps, chain, None));
                } else {
                    folders.push(new);
                }
            } else if let Ok(metadata) = entry.metadata() {
                self.listed.fetch_add(1, Ordering::Relaxed);
                files.push(self.file(&path, &metadata, old_file));
            }
        }
        (files, folders)
    }

    /// Whether an unchanged stamp is enough to keep this record.
    fn may_keep(&self, old: &File) -> bool {
        // The cause of that may have passed, and left no mark on the file.
        old.state != State::Skipped(Skip::Unreadable) && !self.suspects.files.contains(&old.path)
    }

    fn file(&self, path: &str, metadata: &Metadata, old: Option<&Arc<File>>) -> Arc<File> {
        let stamp = Stamp::new(metadata, self.now);
        if let Some(watcher) = self.watcher {
            watcher.saw(path, metadata, stamp);
        }
        if let Some(old) = old
            && stamp.proves_unchanged_since(old.stamp)
            && self.may_keep(old)
        {
            return old.clone();
        }
        let dialect = sextant_syntax::dialect_of(path);
        let state = if metadata.is_symlink() {
            State::Skipped(Skip::Link)
        } else if !metadata.is_file() {
            State::Skipped(Skip::Special)
        } else if dialect == Dialect::Binary {
            State::Skipped(Skip::Binary)
        } else if stamp.size > MAX_FILE_BYTES {
            State::Skipped(Skip::TooLarge)
        } else {
            State::Pending
        };
        let file = Arc::new(File { path: path.to_owned(), dialect, stamp, hash: None, state });
        if state == State::Pending {
            self.unread.lock().push(file.clone());
        }
        file
    }
}

fn same<T>(these: &[Arc<T>], those: &[Arc<T>]) -> bool {
    these.len() == those.len() && these.iter().zip(those).all(|(a, b)| Arc::ptr_eq(a, b))
}

/// The names in a folder, in order. There are none if the folder is no part of the project.
#[derive(Default)]
struct Listing {
    entries: Vec<(String, fs::DirEntry)>,
    has_rules: bool,
    is_unreadable: bool,
}

impl Listing {
    fn read(folder: &Path, is_top: bool) -> Self {
        let Ok(entries) = fs::read_dir(folder) else {
            return Self { is_unreadable: true, ..Self::default() };
        };
        let named = |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into_owned(), entry);
        let mut entries: Vec<_> = entries.flatten().map(named).collect();
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        let has =
            |name: &&str| entries.binary_search_by(|(other, _)| other.as_str().cmp(name)).is_ok();
        let is_worktree = || (has(&".git") || has(&".jj")) && root::is_worktree(folder);
        if !is_top && (is_worktree() || GENERATED_FOLDER_MARKERS.iter().any(has)) {
            return Self::default();
        }
        Self { has_rules: RULE_SOURCES.iter().any(has), entries, is_unreadable: false }
    }
}
