//! RepoPrompt's command language, run natively or passed to the real app.
//!
//! One parser turns a line into calls, and the gates judge those calls before either backend sees
//! them. The embedded backend touches no path that has not been confined to the roots.

mod app_state;
mod args;
mod codemap;
mod commands;
mod contents;
mod embedded;
mod failure;
mod gates;
mod guard;
mod language;
mod markdown;
mod moves;
mod oracle;
mod output;
mod pi;
mod platform;
mod programs;
mod protocol;
mod quotes;
mod roots;
mod selection;
mod site;
mod state;
mod truncate;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sextant_edit::{Disk, State, recover_abandoned};
use sextant_index::Index;

use crate::app_state::{AppState, FIRST_WINDOW};
use crate::embedded::{Context, Outcome, RunOptions};
use crate::failure::{Result, failure};
use crate::guard::Guard;
pub use crate::programs::{REPOPROMPT_PROGRAMS, find_program};
pub use crate::protocol::*;
pub use crate::quotes::{Quote, Quotes};
use crate::roots::Roots;
use crate::site::Site;
use crate::state::app_states::Seat;
pub use crate::state::sweep::SWEEP_INTERVAL;

/// What the commands need from the rest of the engine. An error is a message for the caller.
pub trait Analysis: Send + Sync {
    /// The index of the tree that holds the working folder.
    fn index(&self) -> Arc<Index>;
    /// The files that a task is about, best first, by their paths in the index.
    fn rank(&self, task: &str) -> std::result::Result<Vec<String>, String>;
    /// Where `target` is defined.
    fn definitions(&self, target: &str) -> std::result::Result<Quotes, String>;
    /// What implements, extends or overrides `target`.
    fn implementations(&self, target: &str) -> std::result::Result<Quotes, String>;
    /// Where `target` is used.
    fn references(&self, target: &str) -> std::result::Result<Quotes, String>;
    /// What is broken since the revision `base`, on disk or in what `is_staged`. With neither, what
    /// the caller's own edits broke, where those are known.
    fn verify(
        &self,
        base: Option<&str>,
        is_staged: bool,
    ) -> std::result::Result<Verification, String>;
    /// The rules of `verify` that the user has switched off.
    fn disabled_rules(&self) -> &[String];
    /// The code that a question is about, with no part of it from the files `without`.
    fn explore(
        &self,
        params: &ExploreParams,
        without: &[PathBuf],
    ) -> std::result::Result<Findings, String>;
}

/// An answer to `explore` that the guard has yet to pass.
pub struct Findings {
    /// What the model would read.
    pub text: String,
    /// The absolute path of each file that it may draw on.
    pub files: Vec<PathBuf>,
    /// Goes to the extension as it is.
    pub details: serde_json::Value,
}

/// Says whether the file at an absolute path may be quoted.
pub type MayQuote<'a> = &'a dyn Fn(&Path) -> bool;

/// An answer to `verify` that the guard has yet to pass.
pub struct Verification {
    /// Whether something is provably broken.
    pub has_errors: bool,
    /// The absolute path and the line of each finding.
    pub quoted: Vec<(PathBuf, u32)>,
    /// Writes what the model reads.
    pub text: Box<dyn FnOnce(MayQuote<'_>) -> String>,
}

/// The commands, for one working folder.
pub struct Workspace {
    site: Arc<Site>,
    pi: pi::Server,
    /// A server's, from the first line that needs a selection.
    seat: OnceLock<Seat>,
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
            site: Arc::new(Site::new(folder, analysis, State::new(state), git_cache)),
            pi: pi::Server::default(),
            seat: OnceLock::new(),
        }
    }

    /// Clears up after any change to this tree that was killed, and says what the user must know.
    /// A server tells its model too, with the next reply.
    pub fn recover(&self, is_server: bool) -> Vec<String> {
        let index = self.site.analysis.index();
        let notices = recover_abandoned(&self.site.state, index.root().path());
        if is_server {
            self.site.state.notify(notices.clone());
        }
        notices
    }

    /// A job that removes expired copies and selections. Nobody should have to wait for it.
    pub fn sweeper(&self) -> impl Fn() + Send + use<> {
        let (state, git_cache) = (self.site.state.path(""), self.site.git_cache.clone());
        move || state::sweep::sweep(state.as_deref(), git_cache.as_deref())
    }

    /// Runs a line on the embedded backend, writing to the disk itself.
    pub fn exec(&self, request: &ExecRequest, caller: Caller) -> ExecResponse {
        self.reply(self.try_exec(request, caller, &[])).reply
    }

    /// As [`Self::exec`] for a model, but a line that would change a file or the selection is refused.
    pub fn inspect(&self, cmd: &str) -> ExecResponse {
        let run = || {
            let roots = &Roots::new(&self.site.folder, &[])?;
            let line = language::parse(cmd, &Guard::new(&self.site, roots, None));
            let line = line.map_err(|error| failure!("{error}"))?;
            let looks = |it: &language::Call| commands::only_looks(it) || it.is_refactoring();
            if gates::writes(&line) || !line.calls().all(looks) {
                let text = "Blocked: this line may change a file or the selection, so none of it \
                            ran. Send it to `exec`.";
                return Ok(Outcome { text: text.to_owned(), ..Outcome::default() });
            }
            self.try_exec(&ExecRequest::new(cmd), Caller::Tool, &[])
        };
        self.reply(run()).reply
    }

    /// Renames or moves for the command line, which may change any file of the project.
    pub fn refactor(&self, request: &RefactorRequest) -> RefactorResponse {
        let (words, takes_likely) = match &request.refactoring {
            Refactoring::Rename { target, name, takes_likely } => {
                (["rename", target, name], *takes_likely)
            }
            Refactoring::Move { from, to } => (["move", from, to], false),
        };
        let flags = [(" --dry-run", request.is_dry_run), (" --likely", takes_likely)];
        let mut line =
            format!("{} {} {}", words[0], language::quoted(words[1]), language::quoted(words[2]));
        line.extend(flags.into_iter().filter_map(|(flag, is_on)| is_on.then_some(flag)));
        let root = self.site.analysis.index().root().path().to_string_lossy().into_owned();
        self.reply(self.try_exec(&ExecRequest::new(line), Caller::CommandLine, &[root]))
    }

    fn reply(&self, outcome: Result<Outcome>) -> RefactorResponse {
        let Outcome { ok, mut text, refactored, .. } = outcome.unwrap_or_else(|failure| Outcome {
            text: format!("Error: {failure}"),
            ..Outcome::default()
        });
        self.site.state.append_notices(&mut text);
        RefactorResponse { reply: ExecResponse { ok, text }, refactored }
    }

    /// Takes the next step of an action for the Pi extension.
    pub fn serve(&self, request: WorkspaceRequest) -> WorkspaceStep {
        let mut step = self.pi.serve(&self.site, request);
        if let WorkspaceStep::Done { reply } = &mut step {
            self.site.state.append_notices(&mut reply.text);
        }
        step
    }

    fn try_exec(
        &self,
        request: &ExecRequest,
        caller: Caller,
        more_roots: &[String],
    ) -> Result<Outcome> {
        let site = &*self.site;
        let roots = &Roots::new(&site.folder, more_roots)?;
        let guard = &Guard::new(site, roots, None);
        let line = language::parse(&request.cmd, guard).map_err(|error| failure!("{error}"))?;
        if let Some(gate) = gates::blocking(&line, request) {
            return Ok(Outcome { text: gate.message(caller), ..Outcome::default() });
        }
        let root = roots.path(0);
        let first = Seat::first(root);
        let seat = line.calls().any(uses_app_state).then(|| match caller {
            Caller::CommandLine => &first,
            Caller::Tool => self.seat.get_or_init(|| Seat::take_free(&site.state, root)),
        });
        let to_save = seat.filter(|_| !line.calls().all(commands::only_looks));
        let _lock = to_save.and_then(|seat| seat.lock(&site.state));
        let loaded = seat.map_or_else(|| Ok(AppState::default()), |seat| seat.load(&site.state));
        let mut app_state = loaded.as_ref().cloned().unwrap_or_default();
        let context = Context {
            site,
            roots,
            guard,
            writer: &Disk,
            oracle: None,
            options: RunOptions {
                request,
                caller,
                raw_json: false,
                fail_fast: true,
                deadline: None,
            },
            window: app_state.window(FIRST_WINDOW)?,
            app_state: &mut app_state,
            outcome: Outcome::default(),
        };
        let mut outcome = context.run(&line);
        let saving = match (loaded, to_save) {
            (Ok(old), Some(seat)) if old != app_state => seat.save(&site.state, root, app_state),
            (Err(failure), Some(_)) => Err(failure),
            _ => Ok(()),
        };
        if let Err(failure) = saving {
            // A file that was written stays written, and must not be reported as a failure.
            outcome.ok &= gates::writes(&line);
            outcome.text += &format!("\n\nThe selection was not saved: {failure}");
        }
        Ok(outcome)
    }
}

/// Whether a call may look at the selection or the prompt.
fn uses_app_state(call: &language::Call) -> bool {
    !matches!(
        &*call.tool,
        "read_file"
            | "file_search"
            | "git"
            | "apply_edits"
            | ":def"
            | ":impls"
            | ":refs"
            | ":verify"
            | ":pwd"
    )
}
