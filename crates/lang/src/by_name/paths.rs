//! Which file a path in an import names. No build file is read, so where two fit, the nearer wins.

use itertools::Itertools;
use sextant_facts::ImportKind;
use sextant_index::File;
use sextant_index::tree::split;
use sextant_resolve::Resolver;
use sextant_resolve::language::{ancestors, normalise};

/// Folders that are commonly put on a search path.
const SEARCH_ROOTS: [&str; 7] = ["include", "inc", "src", "lib", "lua", "spec", "test"];

/// The file at `path` from the importer's folder, from one above it, or from a search path.
/// A bare name is looked for in the first two only if it `may_be_near`.
pub(crate) fn by_path<'s>(
    resolver: &Resolver<'s>,
    from: &File,
    path: &str,
    kind: ImportKind,
    may_be_near: bool,
) -> Option<&'s File> {
    let snapshot = resolver.snapshot;
    let within = |folder: &str| {
        snapshot.file_in_any_form(&normalise(folder, path)?).filter(|it| *it != from)
    };
    let is_relative = kind == ImportKind::File;
    // `<errno.h>` and `require "json"` do not mean the file of that name next door.
    let is_near_allowed = is_relative || path.contains('/') || may_be_near;
    if let Some(near) = ancestors(from.folder()).filter(|_| is_near_allowed).find_map(within) {
        return Some(near);
    }
    let folders = snapshot.tree().top().all_folders();
    let fitting = folders.filter_map(|folder| folder.file(split(path).1)).filter_map(|file| {
        let root = file.path().strip_suffix(path)?;
        let root = if root.is_empty() { root } else { root.strip_suffix('/')? };
        (is_relative || root.is_empty() || SEARCH_ROOTS.contains(&split(root).1)).then_some(file)
    });
    nearest(from, fitting)
}

/// The one file that shares the most folders with the importer.
pub(crate) fn nearest<'s>(from: &File, files: impl Iterator<Item = &'s File>) -> Option<&'s File> {
    let shared = |file: &&File| {
        let pairs = from.folder().split('/').zip(file.folder().split('/'));
        pairs.take_while(|(ours, theirs)| ours == theirs).count()
    };
    files.max_set_by_key(shared).into_iter().exactly_one().ok()
}
