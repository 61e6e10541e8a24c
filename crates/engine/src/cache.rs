//! `cache`: see the stored indexes, or delete them.

use std::path::PathBuf;
use std::{fmt, fs};

use serde::Serialize;
use sextant_index::{Root, folders, stored_indexes};
use sextant_syntax::printable;
use ts_rs::TS;

use crate::Error;

/// Where in the cache the workspace commands keep their copies of git's own indexes.
pub(crate) const GIT_INDEXES: &str = "git-indexes";
/// Where sessions leave the changes that are unchecked or left errors.
pub(crate) const UNFINISHED_TURNS: &str = "turns";
/// Where the hooks of other agents keep each session from one event to the next.
pub const HOOK_SESSIONS: &str = "sessions";
/// Where they list the texts of each tree's commit.
const HEADS: &str = "heads";

pub(crate) fn head_file(root: &Root) -> Option<PathBuf> {
    Some(folders::cache()?.join(HEADS).join(folders::name_for(root.path())))
}

/// What the cache holds, or held until it was cleared.
#[derive(Debug, Serialize, TS)]
pub struct CacheReport {
    /// The cache folder.
    pub folder: String,
    /// One for each repository, or folder outside a repository.
    pub indexes: Vec<CachedIndex>,
    /// They have just been deleted.
    pub cleared: bool,
}

/// The stored index of one project.
#[derive(Debug, Serialize, TS)]
pub struct CachedIndex {
    /// What it is the index of.
    pub origin: String,
    /// Its size on disk.
    pub bytes: u64,
}

pub(crate) fn report(clear: bool) -> Result<CacheReport, Error> {
    let no_folder =
        || Error::new("there is no cache folder").with_hint(Some("set SEXTANT_CACHE_DIR"));
    let folder = folders::cache().ok_or_else(no_folder)?;
    let cannot_clear = |error| Error::new(format!("cannot clear {}: {error}", folder.display()));
    let mut indexes = Vec::new();
    for stored in stored_indexes(&folder) {
        indexes.push(CachedIndex {
            origin: stored.origin.display().to_string(),
            bytes: stored.bytes(),
        });
        if clear {
            stored.remove().map_err(cannot_clear)?;
        }
    }
    for other in
        [GIT_INDEXES, UNFINISHED_TURNS, HOOK_SESSIONS, HEADS, sextant_checkers::CACHE_FOLDER]
            .map(|name| folder.join(name))
    {
        if clear && other.exists() {
            fs::remove_dir_all(other).map_err(cannot_clear)?;
        }
    }
    indexes.sort_by(|a, b| a.origin.cmp(&b.origin));
    Ok(CacheReport { folder: folder.display().to_string(), indexes, cleared: clear })
}

impl fmt::Display for CacheReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let megabytes = |bytes: u64| bytes as f64 / 1e6;
        for CachedIndex { origin, bytes } in &self.indexes {
            writeln!(f, "{:>8.1} MB  {}", megabytes(*bytes), printable(origin))?;
        }
        let total = megabytes(self.indexes.iter().map(|index| index.bytes).sum());
        let place = if self.cleared { "deleted from" } else { "in" };
        write!(f, "{total:>8.1} MB  {place} {}", printable(&self.folder))
    }
}
