//! The SQLite database that holds facts by content, the postings that find them, each root's last
//! tree, and git's history. Any number of processes may share it, and all of it can be rebuilt.

mod blob;
mod collect;
mod location;
mod manifest;
mod postings;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rusqlite::{
    Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior, params,
};
use sextant_facts::{Counts, Dialect, Facts, Term, Terms};
use sextant_syntax::Analysis;

use self::location::Location;
pub use self::location::{StoredIndex, stored_indexes};
use self::postings::Directory;
use crate::file::{ContentId, Summary};
use crate::{BlobId, History, Root, Tree, platform};

/// Raise it whenever the schema, or a type that is stored, changes.
const FORMAT: u32 = 4;
/// Encoded bytes of the facts kept in memory between requests. Decoded, they take thrice that.
const FACTS_CACHE_BYTES: u64 = 14 << 20;
/// Another process holds the write lock for one batch at most.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

const SCHEMA: &str = "
    CREATE TABLE state (generation INTEGER NOT NULL, revision INTEGER NOT NULL);
    INSERT INTO state VALUES (0, 0);
    CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT, facts BLOB NOT NULL);
    CREATE TABLE summaries (key BLOB PRIMARY KEY, content INTEGER NOT NULL, summary BLOB NOT NULL)
        WITHOUT ROWID;
    CREATE TABLE loose_terms (content INTEGER PRIMARY KEY, terms BLOB NOT NULL);
    CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, postings INTEGER NOT NULL);
    CREATE TABLE buckets (id INTEGER PRIMARY KEY, postings BLOB NOT NULL);
    CREATE TABLE manifests (root TEXT PRIMARY KEY, tree BLOB NOT NULL);
    CREATE TABLE history (id INTEGER PRIMARY KEY, commits BLOB NOT NULL);
    PRAGMA user_version = 1;
";

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a record fails its checksum")]
    Corrupt,
    #[error("another process rebuilt or trimmed it")]
    Replaced,
}

impl StoreError {
    /// Whether the file's contents are at fault, so that a new file would do better. Others may be
    /// using it, so a failure of the disk, a lock or the memory is no reason to delete it.
    pub(crate) fn is_damage(&self) -> bool {
        use ErrorCode::{
            ConstraintViolation, DatabaseCorrupt, NotADatabase, TypeMismatch, Unknown,
        };
        match self {
            // With our fixed statements, a general error means a schema that is not ours, and one
            // with no code a row that is missing or of the wrong type.
            Self::Sqlite(error) => matches!(
                error.sqlite_error_code(),
                None | Some(
                    DatabaseCorrupt | NotADatabase | ConstraintViolation | TypeMismatch | Unknown
                )
            ),
            Self::Corrupt => true,
            Self::Io(_) | Self::Replaced => false,
        }
    }

    /// Whether opening the store again may be enough.
    pub(crate) fn may_pass(&self) -> bool {
        use ErrorCode::{DatabaseLocked, FileLockingProtocolFailed, SystemIoFailure};
        match self {
            Self::Sqlite(error) => matches!(
                error.sqlite_error_code(),
                Some(DatabaseLocked | FileLockingProtocolFailed | SystemIoFailure)
            ),
            Self::Replaced => true,
            Self::Io(_) | Self::Corrupt => false,
        }
    }
}

/// What facts are a function of.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) hash: BlobId,
    pub(crate) dialect: Dialect,
}

impl Key {
    fn bytes(self) -> [u8; 21] {
        let mut bytes = [self.dialect as u8; 21];
        bytes[..20].copy_from_slice(&self.hash.0);
        bytes
    }
}

/// A parsed text, ready to be stored.
pub(crate) struct Content {
    key: Key,
    /// Its id is assigned on insertion.
    summary: Summary,
    facts: Vec<u8>,
    terms: Terms,
}

impl Content {
    pub(crate) fn new(key: Key, analysis: Analysis) -> Self {
        let summary = Summary::new(ContentId(0), &analysis);
        Self { key, summary, facts: blob::encode(&analysis.facts), terms: analysis.terms }
    }
}

#[derive(Clone)]
struct ByEncodedSize;

impl Weighter<ContentId, (Arc<Facts>, u64)> for ByEncodedSize {
    fn weight(&self, _: &ContentId, (_, size): &(Arc<Facts>, u64)) -> u64 {
        *size
    }
}

pub(crate) struct Store {
    connection: Mutex<Connection>,
    location: Option<Location>,
    /// Rises when contents are deleted. A tree from an earlier one may point at nothing.
    generation: AtomicI64,
    directory: Mutex<Arc<Directory>>,
    facts: Cache<ContentId, (Arc<Facts>, u64), ByEncodedSize>,
}

impl Store {
    /// Opens the store for `root` under `cache`, or one in memory, with the root's last tree.
    pub(crate) fn open(cache: Option<&Path>, root: &Root) -> Result<(Self, Tree), StoreError> {
        let Some(cache) = cache else {
            return Self::load(Connection::open_in_memory()?, "MEMORY", root);
        };
        Self::open_at(cache, platform::is_on_local_disk(cache), root)
    }

    fn open_at(cache: &Path, is_local: bool, root: &Root) -> Result<(Self, Tree), StoreError> {
        // A write-ahead log needs memory that all its users share, which a network disk cannot
        // give. Nor do its locks always reach other machines, so each has a store of its own.
        let (journal, host) =
            if is_local { ("WAL", None) } else { ("DELETE", Some(platform::host_name())) };
        let mut location = Location::prepare(cache, root.origin(), host.as_deref())?;
        let (mut store, tree) =
            location.open(|path| Self::load(Connection::open(path)?, journal, root))?;
        store.location = Some(location);
        Ok((store, tree))
    }

    fn load(
        mut connection: Connection,
        journal: &str,
        root: &Root,
    ) -> Result<(Self, Tree), StoreError> {
        connection.busy_timeout(LOCK_TIMEOUT)?;
        if connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? == 0 {
            connection.execute_batch(&format!(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = {journal};"
            ))?;
            connection.execute_batch(&format!("BEGIN; {SCHEMA} COMMIT;"))?;
        }
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0;")?;
        let transaction = connection.transaction()?;
        let (generation, _) = state(&transaction)?;
        let tree = manifest::load(&transaction, root.path())?;
        drop(transaction);
        let store = Self {
            connection: Mutex::new(connection),
            location: None,
            generation: generation.into(),
            directory: Mutex::default(),
            facts: Cache::with_weighter(1024, FACTS_CACHE_BYTES, ByEncodedSize),
        };
        Ok((store, tree))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.location.as_ref().map(Location::path)
    }

    /// Fails if the file was deleted or replaced since it was opened.
    pub(crate) fn check_in_place(&self) -> Result<(), StoreError> {
        self.location
            .as_ref()
            .is_none_or(Location::is_in_place)
            .then_some(())
            .ok_or(StoreError::Replaced)
    }

    /// Deletes a damaged store.
    pub(crate) fn discard(&self) {
        // Some systems will not delete a file that is open.
        if let (Some(location), Ok(nothing)) = (&self.location, Connection::open_in_memory()) {
            *self.connection.lock() = nothing;
            location.discard();
        }
    }

    pub(crate) fn find(&self, key: Key) -> Result<Option<Summary>, StoreError> {
        find(&self.connection.lock(), key)
    }

    /// Frees the memory of facts that no file has any more. They stay in the store.
    pub(crate) fn forget(&self, content: ContentId) {
        self.facts.remove(&content);
    }

    /// Stores texts, all or none, and gives their summaries in the same order.
    pub(crate) fn insert(&self, contents: Vec<Content>) -> Result<Vec<Summary>, StoreError> {
        if contents.is_empty() {
            return Ok(Vec::new());
        }
        self.write(|transaction| {
            let mut add_facts =
                transaction.prepare_cached("INSERT INTO contents (facts) VALUES (?)")?;
            let mut add_summary =
                transaction.prepare_cached("INSERT INTO summaries VALUES (?, ?, ?)")?;
            let (mut summaries, mut added) = (Vec::new(), Vec::new());
            for Content { key, mut summary, facts, terms } in contents {
                // It may be twice in the batch, or have come from another process meanwhile.
                if let Some(known) = find(transaction, key)? {
                    summary = known;
                } else {
                    summary.content = ContentId(add_facts.insert([facts])? as u32);
                    add_summary.execute(params![
                        key.bytes(),
                        summary.content.0,
                        blob::encode(&summary)
                    ])?;
                    added.push((summary.content, terms));
                }
                summaries.push(summary);
            }
            postings::add(transaction, added)?;
            Ok(summaries)
        })
    }

    /// Stores a root's tree, and drops old texts if they have piled up.
    pub(crate) fn save(&self, root: &Root, tree: &Tree) -> Result<(), StoreError> {
        let has_collected = self.write(|transaction| {
            manifest::save(transaction, root.path(), tree)?;
            collect::unused_contents(transaction, tree)
        })?;
        self.generation.fetch_add(has_collected.into(), Ordering::Relaxed);
        Ok(())
    }

    /// Keeps one history for all worktrees, which have most commits in common.
    pub(crate) fn save_history(&self, history: &History) -> Result<(), StoreError> {
        self.write(|transaction| {
            transaction.execute("REPLACE INTO history VALUES (0, ?)", [blob::encode(history)])?;
            Ok(())
        })
    }

    /// Holds the store still for one request.
    pub(crate) fn read(&self) -> Result<Reader<'_>, StoreError> {
        let connection = self.connection.lock();
        if !connection.is_autocommit() {
            return Err(StoreError::Replaced);
        }
        connection.prepare_cached("BEGIN")?.execute([])?;
        drop(connection);
        let mut reader = Reader { store: self, directory: Arc::default() };
        reader.directory = self.current_directory()?;
        Ok(reader)
    }

    fn current_directory(&self) -> Result<Arc<Directory>, StoreError> {
        let connection = self.connection.lock();
        let revision = self.revision(&connection)?;
        let mut directory = self.directory.lock();
        if directory.revision != revision {
            *directory = Arc::new(directory.reload(&connection, revision)?);
        }
        Ok(directory.clone())
    }

    fn write<T>(
        &self,
        work: impl FnOnce(&Transaction<'_>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut connection = self.connection.lock();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        self.revision(&transaction)?;
        let result = work(&transaction)?;
        transaction.prepare_cached("UPDATE state SET revision = revision + 1")?.execute([])?;
        transaction.commit()?;
        Ok(result)
    }

    /// The number of writes so far, provided that none has deleted contents behind our back.
    fn revision(&self, connection: &Connection) -> Result<i64, StoreError> {
        let (generation, revision) = state(connection)?;
        (generation == self.generation.load(Ordering::Relaxed))
            .then_some(revision)
            .ok_or(StoreError::Replaced)
    }
}

fn state(connection: &Connection) -> Result<(i64, i64), StoreError> {
    let mut select = connection.prepare_cached("SELECT generation, revision FROM state")?;
    Ok(select.query_row([], |row| row.try_into())?)
}

fn find(connection: &Connection, key: Key) -> Result<Option<Summary>, StoreError> {
    let mut select = connection.prepare_cached("SELECT summary FROM summaries WHERE key = ?")?;
    let bytes: Option<Vec<u8>> = select.query_row([key.bytes()], |row| row.get(0)).optional()?;
    bytes.as_deref().map(blob::decode).transpose()
}

/// A read transaction: other processes' writes do not show until it is dropped.
pub(crate) struct Reader<'s> {
    store: &'s Store,
    directory: Arc<Directory>,
}

impl Reader<'_> {
    pub(crate) fn facts(&self, content: ContentId) -> Result<Arc<Facts>, StoreError> {
        if let Some((facts, _)) = self.store.facts.get(&content) {
            return Ok(facts);
        }
        let bytes = self.fetch("SELECT facts FROM contents WHERE id = ?", content.0.into())?;
        let facts = Arc::new(blob::decode::<Facts>(&bytes)?);
        self.store.facts.insert(content, (facts.clone(), bytes.len() as u64));
        Ok(facts)
    }

    /// Visits each stored text that holds `term`, whether or not the tree has that text.
    pub(crate) fn postings(
        &self,
        term: Term,
        visit: impl FnMut(ContentId, Counts),
    ) -> Result<(), StoreError> {
        self.directory.lookup(term, |id| self.fetch(postings::SELECT_BUCKET, id), visit)
    }

    pub(crate) fn history(&self) -> Result<Option<History>, StoreError> {
        match self.fetch("SELECT commits FROM history WHERE id = ?", 0) {
            Err(StoreError::Sqlite(rusqlite::Error::QueryReturnedNoRows)) => Ok(None),
            bytes => blob::decode(&bytes?).map(Some),
        }
    }

    /// Copies a blob out, so that threads decode side by side.
    fn fetch(&self, select: &str, id: i64) -> Result<Vec<u8>, StoreError> {
        Ok(self
            .store
            .connection
            .lock()
            .prepare_cached(select)?
            .query_row([id], |row| row.get(0))?)
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        // If this fails, the next request finds the transaction open, and starts over.
        let _ = self.store.connection.lock().execute_batch("COMMIT");
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::ffi;

    use super::*;
    use sextant_fixture::Project;

    #[test]
    fn a_store_is_deleted_for_corruption_and_for_nothing_else() {
        let project = Project::new("");
        for (code, is_kept) in [
            (ffi::SQLITE_IOERR_READ, true),
            (ffi::SQLITE_IOERR_SHMMAP, true),
            (ffi::SQLITE_IOERR_LOCK, true),
            (ffi::SQLITE_PROTOCOL, true),
            (ffi::SQLITE_LOCKED, true),
            (ffi::SQLITE_BUSY, true),
            (ffi::SQLITE_FULL, true),
            (ffi::SQLITE_CORRUPT, false),
            (ffi::SQLITE_NOTADB, false),
        ] {
            let mut location =
                Location::prepare(&project.beside("cache"), project.path(), None).unwrap();
            std::fs::write(location.path(), "in use").unwrap();
            let failure = || rusqlite::Error::SqliteFailure(ffi::Error::new(code), None);
            assert!(location.open::<()>(|_| Err(failure().into())).is_err());
            assert_eq!(location.path().exists(), is_kept, "{}", failure());
        }
    }

    #[test]
    fn on_a_network_disk_the_store_is_this_machines_own_and_has_no_log() {
        let project = Project::new("");
        let [local, remote] = [true, false].map(|is_local| {
            let (store, tree) = Store::open_at(
                &project.beside("cache"),
                is_local,
                &Root::find(project.path()).unwrap(),
            )
            .unwrap();
            store.save(&Root::find(project.path()).unwrap(), &tree).unwrap();
            store
        });
        let has_log = |store: &Store| store.path().unwrap().with_extension("sqlite-shm").exists();
        assert!(has_log(&local) && !has_log(&remote));
        assert_ne!(local.path().unwrap().parent(), remote.path().unwrap().parent());
    }
}
