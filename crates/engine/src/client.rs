//! One user of a project: a command, an MCP session or a Pi session.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use parking_lot::Mutex;
use sextant_checkers::Effort;
use sextant_index::Root;
use sextant_verify::Turn;
use sextant_workspace::{Caller, Workspace, WorkspaceRequest};

use crate::checkers::{Asker, ProjectCheckers};
use crate::compile::compile;
use crate::settings::Settings;
use crate::withholding::Withholding;
use crate::{
    Error, Options, Project, Request, Response, VerifyRequest, api, cache, doctor, error, explore,
    navigate, status, turn, workspace,
};

/// Answers requests from one working folder. Its turn, selection, settings and withheld files are
/// its own.
pub struct Client {
    project: Arc<Project>,
    settings: Settings,
    turn: Arc<Mutex<Turn>>,
    checkers: ProjectCheckers,
    withholding: Mutex<Withholding>,
    workspace: Workspace,
}

impl Client {
    /// A client of the project that holds `folder`.
    pub fn open(folder: &Path, options: Options) -> Result<Self, Error> {
        Ok(Self::at(Root::find(folder)?, options))
    }

    /// A client of `root`, in its working folder.
    pub fn at(root: Root, options: Options) -> Self {
        let project = Project::open(root, options);
        let settings = Settings::read();
        let turn = Arc::<Mutex<Turn>>::default();
        let workspace = workspace::open(&project.index, settings.clone(), turn.clone());
        workspace.recover(project.is_served()).into_iter().for_each(|it| project.warn(it));
        if project.is_served() {
            workspace::keep_sweeping(&workspace);
        }
        let checkers = ProjectCheckers::new(&settings);
        Self { project, settings, turn, checkers, withholding: Mutex::default(), workspace }
    }

    /// The tree that it serves.
    pub fn root(&self) -> &Root {
        self.project.index.root()
    }

    /// Whether its turn has a baseline.
    pub fn has_turn(&self) -> bool {
        self.turn.lock().has_begun()
    }

    /// Runs `work` on the turn that is parked at `file`, and parks it again. Also returns
    /// whether some of its work is unchecked or left errors.
    pub fn with_parked_turn<T>(
        &self,
        file: &Path,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<(T, bool), Error> {
        let (session, timeouts) = (&self.checkers.session, file.with_extension("timeouts"));
        let known = fs::read(&timeouts).ok().and_then(|it| serde_json::from_slice(&it).ok());
        session.resume(known.clone().unwrap_or_default());
        *self.turn.lock() = Turn::unpark(file, cache::head_file(self.root()));
        let answer = work()?;
        let mut turn = self.turn.lock();
        let cannot = |error| Error::new(format!("cannot write {}: {error}", file.display()));
        turn.park(file).map_err(cannot)?;
        if session.timeouts() != known.unwrap_or_default() {
            _ = serde_json::to_vec(&session.timeouts()).map(|it| fs::write(timeouts, it));
        }
        Ok((answer, turn.is_open()))
    }

    /// Answers a request. A panic ends that request and no other.
    pub fn handle(&self, request: Request) -> Result<Response, Error> {
        let answer = error::contain_panic(|| self.dispatch(request));
        self.project.after_request();
        answer
    }

    /// Stops any checker, from now until a [`Request::Interrupt`] is handled. A server calls this as
    /// that request arrives, and then lets it wait its turn.
    pub fn interrupt(&self) {
        self.checkers.interrupt();
    }

    /// Like [`Response::text`], for a model that asked, and would take silence for a fault.
    pub fn text_for_model<'r>(&self, response: &'r Response) -> Cow<'r, str> {
        match response {
            Response::Compile(compiled) if !compiled.inject => {
                let instead = explore::in_place_of_code(self.project.index.root(), compiled);
                format!("{instead}\n\n{}", response.text()).trim_end().to_owned().into()
            }
            _ => response.text(),
        }
    }

    /// Stores the tree, so that the next process need not read the files that changed.
    pub fn save_index(&self) {
        self.project.index.save();
    }

    /// Leaves the cache as useful as can be to the next process, and removes what has expired.
    pub fn finish(&self) {
        self.turn.lock().suspend(&self.project.index);
        self.save_index();
        self.workspace.sweeper()();
    }

    fn dispatch(&self, request: Request) -> Result<Response, Error> {
        let (index, settings) = (&*self.project.index, &self.settings);
        let (project, checkers) = (&*self.project, &self.checkers);
        if let Some(message) = self.withholding.lock().refresh(index.root()) {
            self.project.warn(message);
        }
        Ok(match request {
            Request::Index {} => Response::Index(status::index(index)?),
            Request::Status {} => Response::Status(status::status(index)?),
            Request::Doctor {} => Response::Doctor(doctor::diagnose(index)),
            Request::Cache { clear } => Response::Cache(cache::report(clear)?),
            Request::Def(lookup) => Response::Def(navigate::definitions(index, &lookup)?),
            Request::Impls(lookup) => Response::Def(navigate::implementations(index, &lookup)?),
            Request::Refs(lookup) => Response::Refs(navigate::references(index, &lookup)?),
            Request::Compile(request) => Response::Compile(compile(index, settings, &request)?),
            Request::Verify(VerifyRequest {
                base,
                staged,
                disabled_rules,
                checkers: is_wanted,
            }) => {
                let asker = if is_wanted { Asker::CommandLine } else { Asker::Nobody };
                Response::Verify(checkers.lend(project, asker, |checkers| {
                    sextant_verify::checkers::verify(
                        index,
                        base.as_deref(),
                        staged,
                        &disabled_rules,
                        checkers,
                    )
                })?)
            }
            Request::Exec(line) => Response::Exec(self.workspace.exec(&line, Caller::CommandLine)),
            Request::Refactor(request) => Response::Refactor(self.workspace.refactor(&request)),
            Request::ExecCall(call) => {
                let reply = self.workspace.exec(&call.line, Caller::Tool);
                Response::Exec(reply.cut_to(api::room(call.max_output_chars)))
            }
            Request::Inspect(call) => Response::Exec(
                self.workspace.inspect(&call.cmd).cut_to(api::room(call.max_output_chars)),
            ),

            Request::Context(prompt) => Response::Compile(turn::context(index, settings, prompt)?),
            Request::BeginTurn(prompt) => {
                checkers.session.begin();
                let asker = Asker::host(prompt.has_shell, Effort::Recall, 0);
                Response::Turn(checkers.lend(project, asker, |checkers| {
                    turn::begin(&mut self.turn.lock(), index, settings, checkers, prompt)
                })?)
            }
            Request::ToolStarted(call) => {
                if let Some(script) =
                    call.args["command"].as_str().filter(|_| checkers.are_allowed(index.root()))
                {
                    checkers.session.shell_started(index, &call.id, script);
                }
                Response::Done(self.turn.lock().tool_started(index, &call)?)
            }
            Request::ToolRunning(call) => {
                self.turn.lock().tool_running(index.root(), &call);
                Response::Done(())
            }
            Request::LookBetweenCalls => {
                Response::Done(self.turn.lock().look_between_calls(index)?)
            }
            Request::ToolLost(id) => Response::Done(self.turn.lock().tool_lost(index, &id)?),
            Request::DialogClosed { opened_at, closed_at } => {
                let time = |millis| UNIX_EPOCH + Duration::from_millis(millis);
                let open = time(opened_at)..time(closed_at);
                Response::Done(self.turn.lock().dialog_closed(index, open)?)
            }
            Request::ToolFinished { id, ran, shell } => {
                checkers.session.call_finished(index.root(), &id, shell);
                Response::Done(self.turn.lock().tool_finished(index, &id, ran)?)
            }
            Request::StrandedUses {} => {
                Response::StrandedUses(turn::stranded_uses(&mut self.turn.lock(), index, settings)?)
            }
            Request::CheckNow(asked) => {
                let asker = Asker::host(asked.has_shell, Effort::Afresh, asked.timeout_ms);
                Response::CheckNow(checkers.lend(project, asker, |checkers| {
                    turn::check_now(&mut self.turn.lock(), index, settings, checkers, asked)
                })?)
            }
            Request::VerifyTurn(stop) => {
                let asker = Asker::host(stop.has_shell, Effort::AsNeeded, stop.timeout_ms);
                Response::Turn(checkers.lend(project, asker, |checkers| {
                    turn::stop(&mut self.turn.lock(), index, settings, checkers, stop)
                })?)
            }
            Request::ListCheckers(which) => Response::Checkers(checkers.list(
                index,
                &self.turn.lock().changed_paths(),
                which,
            )?),
            Request::AllowCheckers { checkers: asked, is_allowed } => {
                checkers.answer(project, &asked, is_allowed);
                Response::Done(())
            }
            Request::Consent(answer) => {
                Response::Checkers(checkers.consent_to_all(project, answer)?)
            }
            Request::Interrupt {} => {
                checkers.resume();
                Response::Done(())
            }

            Request::Workspace(mut request) => {
                if let WorkspaceRequest::Start { setup, .. } = &mut request {
                    setup.backend = settings.workspace_backend;
                    setup.auto_select = settings.auto_select_read_slices;
                    setup.oracle_model.clone_from(&settings.oracle_model);
                    setup.extra_roots.clone_from(&settings.workspace_roots);
                }
                Response::Workspace(self.workspace.serve(request))
            }
            Request::Withhold(news) => {
                self.withholding.lock().hear(index.root(), news);
                Response::Done(())
            }
            Request::CompareDisks(seen) => Response::CompareDisks(seen.proves_another_disk()),
        })
    }
}
