//! A root's last tree, as one blob. It only saves work: every stamp in it is checked before use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bitcode::{Decode, Encode};
use rusqlite::{Connection, OptionalExtension, params};

use super::{StoreError, blob};
use crate::ignores::{Rules, Written};
use crate::platform::Stamp;
use crate::{File, Folder, Tree};

/// One folder. Its subfolders' rows follow it.
#[derive(Encode, Decode)]
struct Row {
    path: String,
    stamp: Stamp,
    rules: Option<Written>,
    is_unreadable: bool,
    files: Vec<Arc<File>>,
    folders: u32,
}

impl Tree {
    /// Bytes from which the same build of Sextant can make it again.
    pub fn to_bytes(&self) -> Vec<u8> {
        let row = |folder: &Folder| Row {
            path: folder.path.clone(),
            stamp: folder.stamp,
            rules: folder.rules.as_ref().map(|rules| rules.written.clone()),
            is_unreadable: folder.is_unreadable,
            files: folder.files.clone(),
            folders: folder.folders.len() as u32,
        };
        blob::encode(&self.top.all_folders().map(row).collect::<Vec<_>>())
    }

    /// None if the bytes are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Self { top: next_folder(&mut blob::decode::<Vec<Row>>(bytes).ok()?.into_iter())? })
    }
}

pub(super) fn save(connection: &Connection, root: &Path, tree: &Tree) -> Result<(), StoreError> {
    let upsert = "INSERT INTO manifests VALUES (?1, ?2) ON CONFLICT DO UPDATE SET tree = ?2";
    connection.execute(upsert, params![key(root), tree.to_bytes()])?;
    Ok(())
}

/// The tree last saved for `root`, or an empty one.
pub(super) fn load(connection: &Connection, root: &Path) -> Result<Tree, StoreError> {
    let select = "SELECT tree FROM manifests WHERE root = ?";
    let bytes: Option<Vec<u8>> =
        connection.query_row(select, [key(root)], |row| row.get(0)).optional()?;
    bytes.map_or(Some(Tree::default()), |it| Tree::from_bytes(&it)).ok_or(StoreError::Corrupt)
}

fn next_folder(rows: &mut impl Iterator<Item = Row>) -> Option<Arc<Folder>> {
    let Row { path, stamp, rules, is_unreadable, files, folders } = rows.next()?;
    let folders = (0..folders).map(|_| next_folder(rows)).collect::<Option<_>>()?;
    let rules = rules.map(|written| Arc::new(Rules::new(written)));
    Some(Arc::new(Folder { path, stamp, rules, is_unreadable, is_library: false, files, folders }))
}

/// The trees of the roots that still exist. The others' are deleted.
pub(super) fn load_living(connection: &Connection) -> Result<Vec<Tree>, StoreError> {
    let mut select = connection.prepare("SELECT root FROM manifests")?;
    let roots: Vec<String> = select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let (living, vanished): (Vec<_>, Vec<_>) =
        roots.into_iter().map(PathBuf::from).partition(|root| root.exists());
    for root in vanished {
        connection.execute("DELETE FROM manifests WHERE root = ?", [key(&root)])?;
    }
    living.iter().map(|root| load(connection, root)).collect()
}

fn key(root: &Path) -> String {
    root.to_string_lossy().into_owned()
}
