//! Drops the texts that no root has any more, so that the store levels off.

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use super::{StoreError, manifest, postings};
use crate::Tree;
use crate::file::ContentId;

/// Unused texts are other branches' too, so this many are always spared, newest first.
const MIN_SPARED: usize = 1000;

/// Collects, if unused texts number twice what is spared. Returns whether it did.
pub(super) fn unused_contents(connection: &Connection, saved: &Tree) -> Result<bool, StoreError> {
    let stored = connection
        .query_row("SELECT count(*) FROM summaries", [], |row| row.get::<_, u32>(0))?
        as usize;
    let spared = |used: usize| MIN_SPARED.max(used / 2);
    let is_due = |used: usize| stored > used + 2 * spared(used);
    // The tree at hand usually settles it, without loading the others.
    if !is_due(contents_of(saved).count()) {
        return Ok(false);
    }
    let used: FxHashSet<_> =
        manifest::load_living(connection)?.iter().flat_map(contents_of).collect();
    if !is_due(used.len()) {
        return Ok(false);
    }
    let mut select =
        connection.prepare("SELECT content, key FROM summaries ORDER BY content DESC")?;
    let mut unused: Vec<(ContentId, Vec<u8>)> = select
        .query_map([], |row| Ok((ContentId(row.get(0)?), row.get(1)?)))?
        .collect::<Result<_, _>>()?;
    unused.retain(|(content, _)| !used.contains(content));
    let mut doomed = FxHashSet::default();
    for (content, key) in unused.into_iter().skip(spared(used.len())) {
        connection.prepare_cached("DELETE FROM contents WHERE id = ?")?.execute([content.0])?;
        connection.prepare_cached("DELETE FROM summaries WHERE key = ?")?.execute([key])?;
        doomed.insert(content);
    }
    postings::retain(connection, |content| !doomed.contains(&content))?;
    connection.execute("UPDATE state SET generation = generation + 1", [])?;
    Ok(true)
}

fn contents_of(tree: &Tree) -> impl Iterator<Item = ContentId> {
    tree.files().filter_map(|file| Some(file.summary()?.content))
}
