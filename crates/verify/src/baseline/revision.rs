//! A git revision as the baseline.
//!
//! Git says what the revision holds, and nothing more. What differs from it follows from the
//! index's own hashes, because git can call an edited file clean.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fs, io};

use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::git::lfs::Pointer;
use sextant_index::git::{Committed, Git, GitError, Staged};
use sextant_index::{BlobId, File, MAX_FILE_BYTES, Overlay, Root, Skip, Skipped, Snapshot, Tree};
use sextant_syntax::dialect_of;

use super::{Baseline, MAX_UNINDEXED_FILES, folders_above, is_code, is_dependency, is_read};
use crate::Error;
use crate::words::near_miss;

/// A file too large to index is still hashed up to this size, to tell whether it changed.
const MAX_HASHED_BYTES: u64 = 64 << 20;

/// The files of one repository at one commit.
pub(crate) struct Revision {
    repository: Root,
    /// The repository's folder with a final `/`; empty for the root's own.
    prefix: String,
    /// None before the first commit.
    commit: Option<String>,
    /// With paths from the root, in order.
    entries: Arc<[Committed]>,
}

/// What may differ between a tree and a revision.
struct Doubts<'a> {
    untracked: Vec<&'a File>,
    entries: Vec<&'a Committed>,
}

/// A server's last comparison. The next looks only at its doubts, and at what has changed since.
struct Comparison {
    entries: Arc<[Committed]>,
    tree: Tree,
    doubtful: Vec<String>,
}

/// What stands at a committed path now.
enum Present {
    Same,
    /// As committed, but left out of the index.
    SameIgnored,
    Gone,
    Indexed,
    Ignored(Vec<u8>),
    Unchecked(Skip),
}

impl Revision {
    pub(crate) fn read(root: &Root, base: &str) -> Result<Self, Error> {
        let git = root.git().ok_or_else(|| Error::no_repository(root))?;
        let commit = git.commit(base)?;
        let entries = match &commit {
            Some(commit) => git.files_at(commit).map_err(|error| match error {
                GitError::Failed(_) if git.repository.is_partial_clone() => {
                    Error::NotFetched { folder: root.path().to_owned(), commit: commit.clone() }
                }
                error => error.into(),
            })?,
            None if base == "HEAD" => Arc::default(),
            None => {
                return Err(Error::NoSuchRevision {
                    base: base.into(),
                    near_miss: similar_ref(git, base),
                });
            }
        };
        Ok(Self { repository: root.clone(), prefix: String::new(), commit, entries })
    }

    /// What comes before a first commit.
    pub(crate) fn empty(root: &Root) -> Self {
        Self { repository: root.clone(), prefix: String::new(), commit: None, entries: [].into() }
    }

    /// A submodule at its recorded commit or, failing that, a nested repository at its `HEAD`.
    pub(crate) fn nested(root: &Root, folder: &str, recorded: Option<&str>) -> Option<Self> {
        let repository = root.nested(folder)?;
        let git = repository.git()?;
        let commit =
            recorded.into_iter().chain(["HEAD"]).find_map(|name| git.commit(name).ok()?)?;
        let prefix = format!("{folder}/");
        let from_root =
            |it: &Committed| Committed { path: format!("{prefix}{}", it.path), ..it.clone() };
        let entries = git.files_at(&commit).ok()?.iter().map(from_root).collect();
        Some(Self { repository, prefix, commit: Some(commit), entries })
    }

    /// These files, with some written and others removed.
    pub(crate) fn edited(&self, written: Vec<Committed>, removed: &[String]) -> Self {
        let all = self.entries.iter().chain(&written);
        let mut entries: BTreeMap<_, _> = all.map(|entry| (&entry.path, entry)).collect();
        removed.iter().for_each(|path| _ = entries.remove(path));
        Self {
            repository: self.repository.clone(),
            prefix: self.prefix.clone(),
            commit: self.commit.clone(),
            entries: entries.into_values().cloned().collect(),
        }
    }

    pub(crate) fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    pub(crate) fn prefix(&self) -> &str {
        &self.prefix
    }

    pub(crate) fn entries(&self) -> &[Committed] {
        &self.entries
    }

    pub(crate) fn entry(&self, path: &str) -> Option<&Committed> {
        Some(&self.entries[self.entries.binary_search_by(|it| it.path.as_str().cmp(path)).ok()?])
    }

    fn git(&self) -> Result<Git<'_>, Error> {
        self.repository.git().ok_or_else(|| Error::no_repository(&self.repository))
    }

    /// The tracked paths that a sparse checkout leaves off the disk.
    fn sparse_paths(&self) -> Result<FxHashSet<String>, Error> {
        Ok(self.git()?.sparse_paths()?.iter().map(|path| [&*self.prefix, path].concat()).collect())
    }

    /// The submodules that are gone. Their files went with them, so what needed those is unknown.
    pub(crate) fn removed_submodules(
        &self,
        is_gone: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Skipped> {
        let removed = self.entries.iter().filter(move |it| it.is_submodule() && is_gone(&it.path));
        removed
            .map(|it| Skipped::new(&it.path, "a removed submodule, whose users were not checked"))
    }

    pub(crate) fn blobs_at_hand(
        &self,
        entries: &[&Committed],
    ) -> Result<Vec<Option<Vec<u8>>>, Error> {
        Ok(self.git()?.blobs(&entries.iter().map(|entry| entry.id.as_str()).collect_vec())?)
    }

    /// The blob of each entry. Without one of them, no check would be whole.
    pub(crate) fn blobs(&self, entries: &[&Committed]) -> Result<Vec<Vec<u8>>, Error> {
        let blobs = self.blobs_at_hand(entries)?;
        let missing = entries.iter().zip(&blobs).filter(|(_, blob)| blob.is_none());
        let paths = missing.map(|(entry, _)| entry.path.clone()).collect_vec();
        if paths.is_empty() {
            return Ok(blobs.into_iter().flatten().collect());
        }
        Err(match self.commit.clone() {
            Some(commit) if self.git()?.repository.is_partial_clone() => {
                Error::NotFetched { folder: self.repository.path().to_owned(), commit }
            }
            _ => Error::MissingObjects(paths),
        })
    }

    /// The file that a checkout of `blob` would put at `path`, as far as can be told here.
    pub(crate) fn checked_out(&self, path: &str, blob: &[u8]) -> Overlay {
        let fetched = || Pointer::parse(blob)?.fetched(self.repository.git()?.repository);
        Overlay::of(path, fetched().as_deref().unwrap_or(blob))
    }

    pub(crate) fn baseline(&self, snapshot: &Snapshot<'_>) -> Result<Baseline, Error> {
        let memo = snapshot.layout(Mutex::<Option<Comparison>>::default);
        let last = memo.lock().take().filter(|last| Arc::ptr_eq(&last.entries, &self.entries));
        let doubts = match last {
            None => {
                self.doubts(snapshot, snapshot.files().collect(), self.entries.iter().collect())
            }
            Some(Comparison { tree, mut doubtful, .. }) => {
                let changes = snapshot.tree().changes_since(&tree);
                doubtful.extend(changes.iter().map(|change| change.path().to_owned()));
                let paths = doubtful.iter().sorted().dedup();
                let files = paths.clone().filter_map(|path| snapshot.file(path)).collect();
                self.doubts(snapshot, files, paths.filter_map(|path| self.entry(path)).collect())
            }
        };
        let untracked = doubts.untracked.iter().map(|file| file.path().to_owned());
        let doubtful = untracked.chain(doubts.entries.iter().map(|it| it.path.clone())).collect();
        let (entries, tree) = (self.entries.clone(), snapshot.tree().clone());
        *memo.lock() = Some(Comparison { entries, tree, doubtful });

        let mut baseline = Baseline::default();
        let unchanged = self.compare(snapshot, doubts, &mut baseline)?;
        self.add_forced(snapshot, &mut baseline)?;
        // Git treats them as any other file, and they may use what changed or define what it uses.
        if !baseline.old_texts.is_empty() && unchanged.len() <= MAX_UNINDEXED_FILES {
            let texts = unchanged.into_iter().filter_map(|path| unindexed_text(snapshot, path));
            baseline.unindexed.extend(texts);
        }
        let is_gone =
            |path: &str| snapshot.folder(path).is_none() && !snapshot.exists_unindexed(path);
        baseline.skipped.extend(self.removed_submodules(is_gone));
        Ok(baseline)
    }

    /// Drops the opaque files that differ only in their line ends, or from a pointer to them.
    pub(crate) fn confirm_opaque(
        &self,
        snapshot: &Snapshot<'_>,
        baseline: &mut Baseline,
    ) -> Result<(), Error> {
        if baseline.opaque.is_empty() {
            return Ok(());
        }
        let entries = baseline.opaque.iter().filter_map(|path| self.entry(path)).collect_vec();
        let differs = |(entry, blob): &(&&Committed, Option<Vec<u8>>)| {
            let bytes = snapshot.file(&entry.path).and_then(|file| snapshot.bytes(file));
            blob.as_ref().zip(bytes).is_none_or(|(blob, bytes)| !stands_for(blob, &bytes))
        };
        let edited = entries.iter().zip(self.blobs_at_hand(&entries)?).filter(differs);
        baseline.opaque = edited.map(|(entry, _)| entry.path.clone()).collect();
        Ok(())
    }

    /// Adds the new files that are ignored, and that git tracks all the same.
    fn add_forced(&self, snapshot: &Snapshot<'_>, baseline: &mut Baseline) -> Result<(), Error> {
        for change in self.git()?.staged_changes(self.commit())? {
            if let Staged::Written(entry) = change
                && self.entry(&entry.path).is_none()
                && matches!(
                    self.present(snapshot, &entry),
                    Present::SameIgnored | Present::Ignored(_)
                )
                && !is_dependency(&entry.path)
                && let Some(text) = unindexed_text(snapshot, entry.path.clone())
            {
                baseline.unindexed.push(text);
                baseline.old_texts.push((entry.path, None));
            }
        }
        Ok(())
    }

    /// Those of `files` and `entries` that the index alone does not show to be as committed.
    fn doubts<'a>(
        &self,
        snapshot: &Snapshot<'_>,
        files: Vec<&'a File>,
        entries: Vec<&'a Committed>,
    ) -> Doubts<'a> {
        let is_settled = |entry: &Committed| {
            snapshot.file(&entry.path).is_some_and(|file| match file.hash() {
                Some(_) => is_as_committed(snapshot, file, entry),
                None => !is_code(file.dialect()) && file.skip() != Some(Skip::Pending),
            })
        };
        let is_untracked = |file: &&File| self.entry(file.path()).is_none();
        Doubts {
            untracked: files.into_par_iter().filter(is_untracked).collect(),
            entries: (entries.into_par_iter())
                .filter(|entry| !entry.is_submodule() && !is_settled(entry))
                .collect(),
        }
    }

    /// The path of each of `entries` that git takes one of the `untracked` files for, and the entry
    /// under that file's name. Once a new spelling is staged, it is a move like any other.
    fn respelled(
        &self,
        snapshot: &Snapshot<'_>,
        untracked: &[&File],
        entries: &[&Committed],
    ) -> Result<Vec<(String, Committed)>, Error> {
        let absent = entries.iter().filter(|it| snapshot.file(&it.path).is_none()).collect_vec();
        if absent.is_empty() || untracked.is_empty() {
            return Ok(Vec::new());
        }
        let git = self.git()?;
        let overlooked = git.repository.overlooked();
        let mut on_disk: FxHashMap<_, _> =
            untracked.iter().map(|file| (overlooked.key(file.path()), file.path())).collect();
        let pairs = absent.into_iter().filter_map(|&entry| {
            let path = on_disk.remove(&overlooked.key(&entry.path))?.to_owned();
            Some((entry.path.clone(), Committed { path, ..entry.clone() }))
        });
        let mut pairs = pairs.collect_vec();
        if !pairs.is_empty() {
            let removed: FxHashSet<_> = (git.staged_changes(self.commit())?.into_iter())
                .filter_map(|change| match change {
                    Staged::Removed(path) => Some([&*self.prefix, &path].concat()),
                    _ => None,
                })
                .collect();
            pairs.retain(|(path, _)| !removed.contains(path));
        }
        Ok(pairs)
    }

    /// Adds how the doubtful files differ from the revision. Returns the ignored ones that do not.
    fn compare(
        &self,
        snapshot: &Snapshot<'_>,
        Doubts { untracked: mut files, entries }: Doubts<'_>,
        baseline: &mut Baseline,
    ) -> Result<Vec<String>, Error> {
        let respelled = self.respelled(snapshot, &files, &entries)?;
        if !respelled.is_empty() {
            let (gone, written): (Vec<_>, Vec<_>) = respelled.into_iter().unzip();
            let on_disk = self.edited(written.clone(), &gone);
            let all = entries.into_iter().chain(&written);
            let entries = all.filter_map(|it| on_disk.entry(&it.path)).collect();
            return on_disk.compare(snapshot, on_disk.doubts(snapshot, files, entries), baseline);
        }
        let mut unchanged = Vec::new();
        let folders: FxHashSet<_> =
            files.iter().flat_map(|file| folders_above(file.path())).collect();
        for folder in folders.into_iter().filter(|folder| folder.len() > self.prefix.len()).sorted()
        {
            let recorded = self.entry(folder).map(|entry| entry.id.as_str());
            if let Some(nested) = Self::nested(snapshot.root(), folder, recorded) {
                let inside: Vec<_> =
                    files.extract_if(.., |file| file.path().starts_with(&nested.prefix)).collect();
                if !inside.is_empty() {
                    let doubts = nested.doubts(snapshot, inside, nested.entries.iter().collect());
                    unchanged.extend(nested.compare(snapshot, doubts, baseline)?);
                }
            }
        }
        baseline.old_texts.extend(files.iter().map(|file| (file.path().to_owned(), None)));
        let is_unread = |it: &&&File| it.skip() == Some(Skip::Unreadable) && is_code(it.dialect());
        baseline.unreadable.extend(files.iter().filter(is_unread).map(|it| it.path().to_owned()));

        let mut suspects: Vec<_> = (entries.into_par_iter())
            .map(|entry| (entry, self.present(snapshot, entry)))
            .filter(|(_, present)| !matches!(present, Present::Same))
            .collect();
        let same = suspects.extract_if(.., |(_, present)| matches!(present, Present::SameIgnored));
        unchanged.extend(same.map(|(it, _)| it.path.clone()).filter(|it| !is_dependency(it)));
        if suspects.iter().any(|(_, present)| matches!(present, Present::Gone)) {
            let left_out = self.sparse_paths()?;
            suspects.retain(|(entry, present)| {
                !(matches!(present, Present::Gone) && left_out.contains(&entry.path))
            });
        }
        let needs_text = |(entry, present): &(&Committed, Present)| {
            is_read(dialect_of(&entry.path)) && !matches!(present, Present::Unchecked(_))
        };
        self.drop_large_lfs_files(snapshot, &mut suspects)?;
        let (read, unread): (Vec<_>, Vec<_>) = suspects.into_iter().partition(needs_text);
        for (entry, present) in unread {
            match present {
                Present::Gone => baseline.old_texts.push((entry.path.clone(), Some(String::new()))),
                Present::Indexed => baseline.opaque.push(entry.path.clone()),
                Present::Unchecked(why) if is_code(dialect_of(&entry.path)) => {
                    baseline.skipped.push(Skipped::new(&entry.path, why));
                    baseline
                        .unreadable
                        .extend((why == Skip::Unreadable).then(|| entry.path.clone()));
                }
                _ => {}
            }
        }
        let blobs = self.blobs(&read.iter().map(|&(entry, _)| entry).collect_vec())?;
        for ((entry, present), blob) in read.into_iter().zip(blobs) {
            self.add_change(snapshot, baseline, &entry.path, &blob, present);
        }
        Ok(unchanged)
    }

    /// A disk that ignores case finds a file at a path that the index knows by another spelling.
    fn present(&self, snapshot: &Snapshot<'_>, entry: &Committed) -> Present {
        let found = present(snapshot, entry);
        if matches!(found, Present::Gone | Present::Indexed) {
            return found;
        }
        let listed = snapshot.locate(&snapshot.root().path().join(&entry.path));
        match listed.filter(|path| *path != entry.path && snapshot.file(path).is_some()) {
            // The commit has both names, and this disk has room for one.
            Some(path) if self.entry(&path).is_some() => Present::Same,
            Some(_) => Present::Gone,
            None => found,
        }
    }

    /// Drops the files, too large to index, that are just what their pointers describe.
    fn drop_large_lfs_files(
        &self,
        snapshot: &Snapshot<'_>,
        suspects: &mut Vec<(&Committed, Present)>,
    ) -> Result<(), Error> {
        let large = suspects.iter().filter(|it| matches!(it.1, Present::Unchecked(Skip::TooLarge)));
        let large = large.map(|&(entry, _)| entry).collect_vec();
        for (entry, blob) in large.iter().zip(self.blobs_at_hand(&large)?) {
            let path = snapshot.root().path().join(&entry.path);
            let pointer = blob.as_deref().and_then(Pointer::parse);
            if pointer.is_some_and(|it| it.describes_file(&path).unwrap_or(false)) {
                suspects.retain(|(other, _)| other.path != entry.path);
            }
        }
        Ok(())
    }

    fn add_change(
        &self,
        snapshot: &Snapshot<'_>,
        baseline: &mut Baseline,
        path: &str,
        blob: &[u8],
        present: Present,
    ) {
        let is_ignored = matches!(present, Present::Ignored(_));
        let bytes = match present {
            Present::Ignored(bytes) => Some(bytes),
            _ => snapshot.file(path).and_then(|file| snapshot.bytes(file)),
        };
        if bytes.as_ref().is_some_and(|bytes| stands_for(blob, bytes)) {
            return;
        }
        let Overlay::Text(old) = self.checked_out(path, blob) else {
            return baseline.add_unknown(path);
        };
        match bytes.filter(|_| is_ignored).map(|bytes| Overlay::of(path, &bytes)) {
            Some(Overlay::Text(text)) => baseline.unindexed.push((path.to_owned(), Some(text))),
            Some(Overlay::Skipped(why)) => return baseline.skipped.push(Skipped::new(path, why)),
            Some(Overlay::Absent) | None => {}
        }
        baseline.old_texts.push((path.to_owned(), Some(old)));
    }
}

/// Whether `blob` is `bytes` but for its line ends, or is an LFS pointer to them.
pub(crate) fn stands_for(blob: &[u8], bytes: &[u8]) -> bool {
    BlobId::of(blob) == BlobId::of(bytes)
        || Pointer::parse(blob).is_some_and(|pointer| pointer.describes(bytes))
}

/// Whether `file` is known to hold the blob of `entry`.
pub(crate) fn is_as_committed(snapshot: &Snapshot<'_>, file: &File, entry: &Committed) -> bool {
    match BlobId::from_hex(&entry.id) {
        Some(id) => file.hash() == Some(id),
        // The index keeps no SHA-256 ids.
        None => snapshot.bytes(file).is_some_and(|bytes| entry.holds(&bytes)),
    }
}

fn present(snapshot: &Snapshot<'_>, entry: &Committed) -> Present {
    let file = snapshot.file(&entry.path);
    if file.is_some_and(|file| file.hash().is_some()) {
        return Present::Indexed;
    }
    let skip = file.and_then(File::skip);
    if file.is_some() && !is_code(dialect_of(&entry.path)) {
        return Present::Same;
    }
    let path = snapshot.root().path().join(&entry.path);
    let metadata = match fs::symlink_metadata(&path) {
        Ok(found) if !found.is_dir() => found,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return Present::Unchecked(Skip::Unreadable);
        }
        _ => return Present::Gone,
    };
    if !is_code(dialect_of(&entry.path)) || (metadata.is_symlink() && entry.is_link()) {
        return Present::Same;
    }
    // A link to a folder may have taken the place of one of the path's.
    let is_inside = || {
        fs::canonicalize(&path).is_ok_and(|real| {
            real.ends_with(&entry.path)
                && fs::canonicalize(snapshot.root().path()).is_ok_and(|root| real.starts_with(root))
        })
    };
    if !metadata.is_file() || !is_inside() {
        return Present::Unchecked(skip.unwrap_or(Skip::Link));
    }
    if metadata.len() > MAX_HASHED_BYTES {
        return Present::Unchecked(Skip::TooLarge);
    }
    match (fs::read(&path), skip) {
        (Ok(bytes), None) if entry.holds(&bytes) => Present::SameIgnored,
        (Ok(bytes), _) if entry.holds(&bytes) => Present::Same,
        (_, Some(why)) => Present::Unchecked(why),
        (Ok(bytes), None) if bytes.len() as u64 <= MAX_FILE_BYTES => Present::Ignored(bytes),
        (Ok(_), None) => Present::Unchecked(Skip::TooLarge),
        (Err(_), None) => Present::Unchecked(Skip::Unreadable),
    }
}

/// The text of a file that [`present`] found to be ignored.
fn unindexed_text(snapshot: &Snapshot<'_>, path: String) -> Option<(String, Option<String>)> {
    let bytes = fs::read(snapshot.root().path().join(&path)).ok()?;
    let Overlay::Text(text) = Overlay::of(&path, &bytes) else { return None };
    Some((path, Some(text)))
}

fn similar_ref(git: Git<'_>, name: &str) -> Option<String> {
    let listing = git.run(&["for-each-ref", "--format=%(refname:short)"]).ok()?;
    near_miss(name, String::from_utf8_lossy(&listing).lines()).map(str::to_owned)
}
