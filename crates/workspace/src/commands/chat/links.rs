//! The other names of a file. A selection keeps only the real one, but `.env` may be a link to it.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::Folder;

use crate::embedded::Context;
use crate::failure::Result;

/// Ignored folders can be vast, so only this many are looked into, the shallowest first.
const MAX_IGNORED_FOLDERS: usize = 2000;

/// The names of the links in the roots, by the real path that they lead to.
#[derive(Default)]
pub(super) struct Links(FxHashMap<PathBuf, Vec<String>>);

impl Links {
    /// Looks at the disk, since the index leaves out ignored names, and a file of secrets has one.
    pub(super) fn find(cx: &Context<'_>) -> Result<Self> {
        let mut indexed = FxHashSet::default();
        for top in cx.roots.tops() {
            let index = cx.site.index(cx.roots, top.root)?;
            let listing = cx.site.listing(cx.roots, top)?;
            let folders = listing.folder().into_iter().flat_map(Folder::all_folders);
            indexed.extend(folders.map(|it| index.root().path().join(it.path())));
        }
        let (mut links, mut ignored) = (Self::default(), 0);
        let mut pending: VecDeque<_> = cx.roots.tops().into_iter().map(|it| it.real).collect();
        while let Some(folder) = pending.pop_front() {
            cx.options.check_deadline()?;
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(kind) = entry.file_type() else { continue };
                if kind.is_symlink() {
                    let place = cx.roots.anywhere(&entry.path());
                    links.0.entry(place.real).or_default().extend(place.link.map(|it| it.name));
                } else if kind.is_dir() && entry.file_name() != ".git" {
                    let is_indexed = indexed.contains(&entry.path());
                    ignored += usize::from(!is_indexed);
                    if is_indexed || ignored <= MAX_IGNORED_FOLDERS {
                        pending.push_back(entry.path());
                    }
                }
            }
        }
        Ok(links)
    }

    pub(super) fn names_of(&self, real: &Path) -> &[String] {
        self.0.get(real).map_or(&[], Vec::as_slice)
    }
}
