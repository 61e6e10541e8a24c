//! A copy of the tree in the cache, in which a checker sees another state than the disk's.
//!
//! It is kept from run to run, and only what differs is written, so that the checker's own caches
//! stay warm. Nothing here writes through a link.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{io, thread};

use rayon::prelude::*;
use sextant_index::tree::{join, lineage, split};
use sextant_index::{Root, Tree, folders};

use crate::checker::Family;
use crate::inputs::Source;
use crate::site::{Failure, Patience};
use crate::{paths, platform};

const LOCK_RETRY: Duration = Duration::from_millis(20);

/// It is this process's alone until it is dropped.
pub(crate) struct TreeCopy {
    pub(crate) top: PathBuf,
    _lock: File,
}

struct Wanted<'w> {
    entries: &'w BTreeMap<&'w str, Source<'w>>,
    folders: BTreeSet<&'w str>,
    tree: &'w Tree,
    family: &'w Family,
}

impl TreeCopy {
    /// Makes the copy in `home` hold `entries`.
    pub(crate) fn make(
        home: &Path,
        root: &Root,
        tree: &Tree,
        family: &Family,
        entries: &BTreeMap<&str, Source<'_>>,
        patience: Patience<'_>,
    ) -> Result<Self, Failure> {
        let failed = |error| Failure::Crashed(format!("the tree could not be copied: {error}"));
        let name = root.path().file_name().unwrap_or("root".as_ref());
        let top = home.join("tree").join(name);
        folders::create_private(&top).map_err(failed)?;
        let lock = File::create(home.join("lock")).map_err(failed)?;
        while let Err(TryLockError::WouldBlock) = lock.try_lock() {
            patience.check()?;
            thread::sleep(LOCK_RETRY);
        }
        let copy = Self { top: dunce::canonicalize(top).map_err(failed)?, _lock: lock };
        let folders = entries.keys().flat_map(|path| lineage(split(path).0)).collect();
        let wanted = Wanted { entries, folders, tree, family };
        copy.prune("", &wanted).map_err(failed)?;
        for folder in &wanted.folders {
            fs::create_dir_all(copy.top.join(folder)).map_err(failed)?;
        }
        entries.par_iter().try_for_each(|(path, source)| {
            patience.check()?;
            copy.fill(root.path(), path, source).map_err(failed)
        })?;
        copy.borrow_hoisted_packages(root.path());
        if family.writes_anywhere {
            copy.imitate_repository(root).map_err(failed)?;
            copy.outdate_output(&wanted);
        }
        Ok(copy)
    }

    /// Removes what is not wanted as it is, but for the checker's own output.
    fn prune(&self, folder: &str, wanted: &Wanted<'_>) -> io::Result<()> {
        for entry in fs::read_dir(self.top.join(folder))? {
            let (entry, is_link) =
                (entry?, |it: &Source<'_>| matches!(it, Source::Borrowed | Source::Link(_)));
            let (kind, name) = (entry.file_type()?, entry.file_name());
            let path = join(folder, &name.to_string_lossy());
            let is_output = || {
                let is_named = wanted.family.outputs.iter().any(|it| *it == name);
                let is_cache = is_named || entry.path().join("CACHEDIR.TAG").exists();
                let is_source =
                    wanted.tree.folder(&path).is_some_and(|it| it.file("CACHEDIR.TAG").is_none());
                is_cache && !is_source && !wanted.entries.contains_key(&*path)
            };
            if !kind.is_dir() {
                if wanted.entries.get(&*path).is_none_or(|it| is_link(it) != kind.is_symlink()) {
                    remove_entry(&entry.path())?;
                }
            } else if wanted.folders.contains(&*path) {
                self.prune(&path, wanted)?;
            } else if !is_output() {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }

    /// What is written gets the time of writing, by which a checker knows that it changed.
    fn fill(&self, root: &Path, path: &str, source: &Source<'_>) -> io::Result<()> {
        let (original, place) = (root.join(path), self.top.join(path));
        let link = |target: &Path| {
            if fs::read_link(&place).is_ok_and(|it| it == target) {
                return Ok(());
            }
            _ = remove_entry(&place);
            platform::link(target, &place, &original)
        };
        let write = |bytes: &[u8]| {
            if fs::read(&place).is_ok_and(|it| it == bytes) {
                return Ok(());
            }
            _ = fs::remove_file(&place);
            fs::write(&place, bytes)?;
            let file = fs::metadata(&original).ok().filter(fs::Metadata::is_file);
            file.map_or(Ok(()), |it| fs::set_permissions(&place, it.permissions()))
        };
        match source {
            Source::Borrowed => link(&original),
            Source::Link(target) => link(&paths::normal(&self.top.join(target))),
            Source::Text(text) => write(text.as_bytes()),
            Source::File => match fs::read(&original) {
                Ok(bytes) => write(&bytes),
                // The checker could not read it either.
                Err(_) => fs::remove_file(&place).or(Ok(())),
            },
        }
    }

    /// What the user has built was copied too, and a build that goes by times must not trust it.
    fn outdate_output(&self, wanted: &Wanted<'_>) {
        for (path, source) in wanted.entries {
            if *source == Source::File && wanted.tree.file(path).is_none() {
                let file = File::options().write(true).open(self.top.join(path));
                _ = file.and_then(|it| it.set_modified(UNIX_EPOCH + Duration::from_secs(1)));
            }
        }
    }

    /// Packages may be installed above the root.
    fn borrow_hoisted_packages(&self, root: &Path) {
        let place = self.top.with_file_name("node_modules");
        _ = remove_entry(&place);
        let mut above = root.ancestors().skip(1).map(|it| it.join("node_modules"));
        if let Some(packages) = above.find(|it| it.is_dir()) {
            _ = platform::link(&packages, &place, &packages);
        }
    }

    /// A script may ask git for the files. It gets a repository that reads the user's objects.
    fn imitate_repository(&self, root: &Root) -> io::Result<()> {
        let Some(git) = root.git() else { return Ok(()) };
        let (ours, theirs) = (self.top.join(".git"), git.repository);
        fs::create_dir_all(ours.join("objects/info"))?;
        fs::create_dir_all(ours.join("refs"))?;
        let objects = theirs.common_dir.join("objects");
        fs::write(ours.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
        let head = git.commit("HEAD").ok().flatten();
        fs::write(ours.join("HEAD"), head.as_deref().unwrap_or("ref: refs/heads/main"))?;
        _ = fs::copy(theirs.git_dir.join("index"), ours.join("index"));
        Ok(())
    }
}

/// Removes a file or a link. Windows takes a link to a folder for a folder.
fn remove_entry(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir(path))
}
