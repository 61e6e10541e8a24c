//! Where each path ends up.

use sextant_index::tree::{beneath, join};
use sextant_index::{File, Snapshot};

/// The files and folders that move, each with its new path.
#[derive(Clone, Debug, Default)]
pub struct Moves(Vec<(String, String)>);

impl Moves {
    pub(crate) fn add(&mut self, from: &str, to: &str) {
        if self.moved(from).is_none() {
            self.0.push((from.to_owned(), to.to_owned()));
        }
    }

    /// Each that was named, and not what lies beneath it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(from, to)| (&**from, &**to))
    }

    /// The new path of a file or folder, if it has one.
    pub fn moved(&self, path: &str) -> Option<String> {
        self.iter().find_map(|(from, to)| match path == from {
            true => Some(to.to_owned()),
            false => Some(join(to, beneath(path, from)?)),
        })
    }

    /// The path that a file or folder will have.
    pub fn after(&self, path: &str) -> String {
        self.moved(path).unwrap_or_else(|| path.to_owned())
    }

    /// The present path of what will be at `path`.
    pub fn before(&self, path: &str) -> String {
        Self(self.0.iter().map(|(from, to)| (to.clone(), from.clone())).collect()).after(path)
    }

    /// Every file of the index that moves.
    pub fn files<'s>(&self, snapshot: &'s Snapshot<'_>) -> Vec<&'s File> {
        let under = |(from, _)| {
            let inside = snapshot.folder(from).into_iter().flat_map(|it| it.all_files());
            inside.chain(snapshot.file(from))
        };
        self.iter().flat_map(under).collect()
    }

    pub(crate) fn into_list(self) -> Vec<(String, String)> {
        self.0
    }
}
