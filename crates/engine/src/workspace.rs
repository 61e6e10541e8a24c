//! Lends the workspace commands the ranker, `compile`, `def` and `refs`.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use sextant_index::{Index, folders};
use sextant_workspace::{Analysis, ExploreParams, Findings, Quotes, SWEEP_INTERVAL, Workspace};

use crate::cache::GIT_INDEXES;
use crate::navigate::{self, Lookup};
use crate::settings::Settings;
use crate::{Error, explore};

/// How many files `builder` selects.
const BUILDER_FILES: usize = 10;

pub(crate) fn open(index: &Arc<Index>, settings: Settings) -> Workspace {
    let folder = index.root().path().join(index.root().working_folder());
    let git_cache = folders::cache().map(|folder| folder.join(GIT_INDEXES));
    let services = Services { index: index.clone(), settings };
    Workspace::new(folder, folders::state(), git_cache, Arc::new(services))
}

/// A server may run for weeks, and be killed at the end of them.
pub(crate) fn keep_sweeping(workspace: &Workspace) {
    let sweep = workspace.sweeper();
    thread::spawn(move || {
        loop {
            sweep();
            thread::sleep(SWEEP_INTERVAL);
        }
    });
}

struct Services {
    index: Arc<Index>,
    settings: Settings,
}

fn sentence(error: impl Into<Error>) -> String {
    let Error { message, hint } = error.into();
    hint.into_iter().fold(message, |message, hint| format!("{message}; {hint}"))
}

fn lookup(target: &str) -> Lookup {
    Lookup { target: target.to_owned(), limit: None }
}

impl Analysis for Services {
    fn index(&self) -> Arc<Index> {
        self.index.clone()
    }

    fn rank(&self, task: &str) -> Result<Vec<String>, String> {
        self.index
            .query(|snapshot| sextant_context::rank(snapshot, task, BUILDER_FILES))
            .map_err(sentence)
    }

    fn definitions(&self, target: &str) -> Result<Quotes, String> {
        Ok(navigate::definitions(&self.index, &lookup(target)).map_err(sentence)?.quotes)
    }

    fn references(&self, target: &str) -> Result<Quotes, String> {
        Ok(navigate::references(&self.index, &lookup(target)).map_err(sentence)?.quotes)
    }

    fn explore(&self, params: &ExploreParams, without: &[PathBuf]) -> Result<Findings, String> {
        explore::explore(&self.index, &self.settings, params, without).map_err(sentence)
    }
}
