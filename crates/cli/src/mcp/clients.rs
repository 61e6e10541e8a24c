//! The engine's client for the server's own folder, and for each other that a call names.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use sextant_engine::{Client, Error, Options, Root};

/// Each holds an index in memory, and a watch on its tree.
const OTHERS_KEPT: usize = 3;

pub(super) struct Clients {
    first: Arc<Client>,
    /// The one used last comes last.
    others: Mutex<Vec<Arc<Client>>>,
    options: Options,
}

impl Clients {
    pub(super) fn open(folder: &Path, options: Options) -> Result<Self, Error> {
        let first = Arc::new(Client::open(folder, options.clone())?);
        Ok(Self { first, others: Mutex::default(), options })
    }

    pub(super) fn first_folder(&self) -> PathBuf {
        self.first.root().working_path()
    }

    /// A model may name only a folder of the same repository.
    pub(super) fn of(&self, folder: Option<&Path>) -> Result<Arc<Client>, Error> {
        let own = self.first.root();
        let Some(folder) = folder.map(|it| own.working_path().join(it)) else {
            return Ok(self.first.clone());
        };
        let root = own.enter(&folder).filter(|_| folder.is_dir());
        let root = root.map_or_else(|| Root::find(&folder), Ok)?;
        if !root.shares_repository(own) {
            let (folder, own) = (folder.display(), own.path().display());
            return Err(Error::new(format!("{folder} is not in {own}, nor in a worktree of it")));
        }
        let serves = |it: &Arc<Client>| it.root().working_path() == root.working_path();
        if serves(&self.first) {
            return Ok(self.first.clone());
        }
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        let known = others.iter().position(serves).map(|at| others.remove(at));
        let client = known.unwrap_or_else(|| Client::at(root, self.options.clone()).into());
        if others.len() == OTHERS_KEPT {
            others.remove(0).finish();
        }
        others.push(client.clone());
        Ok(client)
    }

    pub(super) fn finish(&self) {
        let others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        others.iter().chain([&self.first]).for_each(|client| client.finish());
    }
}
