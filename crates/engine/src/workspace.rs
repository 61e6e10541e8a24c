//! Lends the workspace commands the ranker, `compile`, `def`, `impls`, `refs` and `verify`.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use sextant_index::{Index, folders};
use sextant_syntax::printable;
use sextant_verify::Turn;
use sextant_workspace::{
    Analysis, ExploreParams, Findings, Quotes, SWEEP_INTERVAL, Verification, Workspace,
};

use crate::cache::GIT_INDEXES;
use crate::navigate::{self, Lookup};
use crate::settings::Settings;
use crate::{Error, explore};

/// How many files `builder` selects.
const BUILDER_FILES: usize = 10;

pub(crate) fn open(index: &Arc<Index>, settings: Settings, turn: Arc<Mutex<Turn>>) -> Workspace {
    let folder = index.root().working_path();
    let git_cache = folders::cache().map(|folder| folder.join(GIT_INDEXES));
    let services = Services { index: index.clone(), settings, turn };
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
    turn: Arc<Mutex<Turn>>,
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

    fn implementations(&self, target: &str) -> Result<Quotes, String> {
        Ok(navigate::implementations(&self.index, &lookup(target)).map_err(sentence)?.quotes)
    }

    fn references(&self, target: &str) -> Result<Quotes, String> {
        Ok(navigate::references(&self.index, &lookup(target)).map_err(sentence)?.quotes)
    }

    fn verify(&self, base: Option<&str>, is_staged: bool) -> Result<Verification, String> {
        let (index, disabled) = (&*self.index, &self.settings.disabled_rules);
        let mut turn = self.turn.lock();
        let since = format!("since {}", printable(base.unwrap_or("HEAD")));
        // A turn that did not hear of this very call is not following the agent.
        let (report, scope) = if is_staged {
            (sextant_verify::verify_staged(index, base, disabled), format!("staged {since}"))
        } else if base.is_some() || !turn.is_in_call() {
            (sextant_verify::verify(index, base, disabled), since)
        } else {
            let scope =
                "counting only your own edits (`verify HEAD` counts all that is uncommitted)";
            (turn.check_now(index, disabled, None), scope.to_owned())
        };
        let (mut report, root) = (report.map_err(sentence)?, index.root().clone());
        turn.note_told(&report);
        Ok(Verification {
            has_errors: report.has_errors(),
            quoted: report
                .findings
                .iter()
                .map(|it| (root.path().join(&it.path), it.line))
                .collect(),
            text: Box::new(move |may_quote| {
                report.withhold(|path| !may_quote(&root.path().join(path)));
                report.listing(&root, &scope)
            }),
        })
    }

    fn disabled_rules(&self) -> &[String] {
        &self.settings.disabled_rules
    }

    fn explore(&self, params: &ExploreParams, without: &[PathBuf]) -> Result<Findings, String> {
        explore::explore(&self.index, &self.settings, params, without).map_err(sentence)
    }
}
