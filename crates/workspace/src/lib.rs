//! RepoPrompt's command language, run natively or passed to the real app.
//!
//! One parser turns a line into calls, and the gates judge those calls before either backend sees
//! them. The embedded backend touches no path that has not been confined to the roots.

mod args;
mod change;
mod codemap;
mod commands;
mod contents;
mod desk;
mod embedded;
mod failure;
mod gates;
mod language;
mod markdown;
mod pi;
mod platform;
mod programs;
mod protocol;
mod roots;
mod selection;
mod site;
mod state;

use std::path::PathBuf;
use std::sync::Arc;

use sextant_index::Index;

use crate::desk::FIRST_WINDOW;
use crate::embedded::{Context, Manner, Outcome};
use crate::failure::{Result, failure};
pub use crate::programs::{REPOPROMPT_PROGRAMS, find_program};
pub use crate::protocol::*;
use crate::roots::Roots;
use crate::site::Site;
use crate::state::State;

/// What the commands need from the rest of the engine. An error is a message for the caller.
pub trait Analysis: Send + Sync {
    /// The index of the tree that holds the working folder.
    fn index(&self) -> Arc<Index>;
    /// The files that a task is about, best first, by their paths in the index.
    fn rank(&self, task: &str) -> std::result::Result<Vec<String>, String>;
    /// Where `target` is defined, as text.
    fn definitions(&self, target: &str) -> std::result::Result<String, String>;
    /// Where `target` is used, as text.
    fn references(&self, target: &str) -> std::result::Result<String, String>;
}

/// The commands, for one working folder.
pub struct Workspace {
    site: Arc<Site>,
    pi: pi::Server,
}

impl Workspace {
    /// Commands that act in `folder`, and keep selections and deleted files in `state`.
    /// `git_cache` is a disposable folder for copies of git's index.
    pub fn new(
        folder: PathBuf,
        state: Option<PathBuf>,
        git_cache: Option<PathBuf>,
        analysis: Arc<dyn Analysis>,
    ) -> Self {
        Self {
            site: Arc::new(Site::new(folder, analysis, State(state), git_cache)),
            pi: pi::Server::default(),
        }
    }

    /// Runs a line on the embedded backend, writing to the disk itself.
    pub fn exec(&self, request: &ExecRequest, caller: Caller) -> ExecResponse {
        self.try_exec(request, caller)
            .unwrap_or_else(|failure| ExecResponse { ok: false, text: format!("Error: {failure}") })
    }

    /// Takes the next step of an action for the Pi extension.
    pub fn serve(&self, request: WorkspaceRequest) -> WorkspaceStep {
        self.pi.serve(&self.site, request)
    }

    fn try_exec(&self, request: &ExecRequest, caller: Caller) -> Result<ExecResponse> {
        let site = &*self.site;
        let roots = &Roots::new(&site.folder, &[])?;
        let line = language::parse(&request.cmd, roots).map_err(|error| failure!("{error}"))?;
        if let Some(gate) = gates::blocking(&line, request) {
            return Ok(ExecResponse { ok: false, text: gate.message(caller) });
        }
        let root = roots.path(0);
        let only_looks = !gates::writes(&line) && line.calls().all(commands::only_looks);
        let _lock = if only_looks { None } else { site.state.lock(root) };
        let (mut desk, warning) = site.state.load_desk(root);
        let saved = (!only_looks).then(|| desk.clone());
        let context = Context {
            site,
            roots,
            writer: &change::Direct,
            manner: Manner { request, caller, raw_json: false, fail_fast: true, deadline: None },
            window: desk.window(FIRST_WINDOW)?,
            desk: &mut desk,
            outcome: Outcome::default(),
        };
        let Outcome { mut ok, mut text, .. } = context.run(&line);
        if saved.is_some_and(|saved| saved != desk)
            && let Err(failure) = site.state.save_desk(root, &desk)
        {
            // A file that was written stays written, and must not be reported as a failure.
            ok &= gates::writes(&line);
            text += &format!("\n\nThe selection was not saved: {failure}");
        }
        if let Some(warning) = warning {
            text += &format!("\n\nWarning: {warning}");
        }
        Ok(ExecResponse { ok, text })
    }
}
