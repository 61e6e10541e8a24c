//! `index` and `status`: what the index holds.

use std::fmt;

use serde::Serialize;
use sextant_index::{Index, Skipped};
use sextant_syntax::printable;
use ts_rs::TS;

use crate::{Error, VERSION};

/// What the index holds, once it is up to date.
#[derive(Debug, Serialize, TS)]
pub struct IndexReport {
    /// Files indexed: source, settings and prose.
    pub files: usize,
    /// Those that this process had to parse. The rest were in the cache.
    pub parsed: usize,
    /// Definitions.
    pub symbols: usize,
    /// Source files left out.
    pub skipped: Vec<Skipped>,
}

/// The state of the engine.
#[derive(Debug, Serialize, TS)]
pub struct Status {
    /// The engine's version.
    pub version: String,
    /// The folder that is indexed.
    pub root: String,
    /// The index's file; null while it is kept in memory.
    pub cache: Option<String>,
    /// Files indexed.
    pub files: usize,
    /// Definitions.
    pub symbols: usize,
    /// Files waiting to be indexed.
    pub pending: usize,
    /// Whether a watcher saves each request a scan of the tree.
    pub watcher: bool,
}

pub(crate) fn index(index: &Index) -> Result<IndexReport, Error> {
    let (totals, skipped) = index.query(|snapshot| (snapshot.totals(), snapshot.skipped()))?;
    Ok(IndexReport {
        files: totals.files,
        parsed: index.status().parsed,
        symbols: totals.symbols,
        skipped,
    })
}

pub(crate) fn status(index: &Index) -> Result<Status, Error> {
    index.query(|_| ())?;
    let status = index.status();
    Ok(Status {
        version: VERSION.to_owned(),
        root: index.root().path().display().to_string(),
        cache: status.store.map(|path| path.display().to_string()),
        files: status.totals.files,
        symbols: status.totals.symbols,
        pending: status.pending,
        watcher: status.is_watching,
    })
}

impl fmt::Display for IndexReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Skipped { path, reason } in &self.skipped {
            writeln!(f, "skipped {}: {reason}", printable(path))?;
        }
        write!(f, "{} files, {} symbols ({} files parsed)", self.files, self.symbols, self.parsed)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} files, {} symbols", printable(&self.root), self.files, self.symbols)
    }
}
