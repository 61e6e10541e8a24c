//! The files that differ from the last commit, found without asking git on each request.

use bitcode::{Decode, Encode};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::git::Committed;
use crate::{BlobId, File, Tree, content};

/// A number for each file of a commit, made from its path and its contents. In order.
#[derive(Clone, Debug, Default, Encode, Decode)]
pub(crate) struct Fingerprints(Vec<u64>);

impl Fingerprints {
    pub(crate) fn of(files: &[Committed]) -> Self {
        let known = files.iter().filter_map(|it| Some(print(&it.path, BlobId::from_hex(&it.id)?)));
        let mut prints: Vec<_> = known.collect();
        prints.sort_unstable();
        Self(prints)
    }

    fn has(&self, path: &str, id: BlobId) -> bool {
        self.0.binary_search(&print(path, id)).is_ok()
    }

    /// Whether the commit has these very bytes at `path`, `\r\n` and all.
    pub(crate) fn has_bytes(&self, path: &str, bytes: &[u8]) -> bool {
        self.has(path, BlobId(content::hash_blob::<sha1::Sha1>(bytes, false).into()))
    }

    fn lacks(&self, file: &File) -> bool {
        !self.0.is_empty() && file.hash.is_some_and(|id| !self.has(&file.path, id))
    }
}

fn print(path: &str, id: BlobId) -> u64 {
    xxh3_64_with_seed(path.as_bytes(), xxh3_64(&id.0))
}

/// The paths whose text is not that of one commit, kept up to date at the cost of what changes.
pub(crate) struct Differing {
    tree: Tree,
    paths: Vec<String>,
}

impl Differing {
    pub(crate) fn new(commit: &Fingerprints, tree: &Tree) -> Self {
        let lacking = tree.files().filter(|it| commit.lacks(it));
        Self { tree: tree.clone(), paths: lacking.map(|it| it.path.clone()).collect() }
    }

    pub(crate) fn in_tree(&mut self, commit: &Fingerprints, tree: &Tree) -> &[String] {
        let changes = tree.changes_since(&self.tree);
        self.paths.retain(|path| changes.binary_search_by(|it| it.path().cmp(path)).is_err());
        let present = changes.iter().filter_map(|it| it.after.as_deref());
        self.paths.extend(present.filter(|it| commit.lacks(it)).map(|it| it.path.clone()));
        self.tree = tree.clone();
        &self.paths
    }
}
