//! Sextant's one request and response API. The command line, MCP and Pi all go through it.
//!
//! ```no_run
//! # use sextant_engine::{Client, Options, Request};
//! let client = Client::open(".".as_ref(), Options::default())?;
//! println!("{}", client.handle(Request::Index {})?.text());
//! # Ok::<(), sextant_engine::Error>(())
//! ```

mod api;
mod background;
mod cache;
mod checkers;
mod client;
mod compile;
mod doctor;
mod error;
mod explore;
mod home;
mod log;
mod navigate;
mod progress;
mod project;
#[cfg(test)]
mod protocol;
mod roam;
mod settings;
mod status;
mod turn;
mod withholding;
mod workspace;

pub use api::{DEFAULT_ROOM, Event, ExecCall, InspectCall, Request, Response, VerifyRequest};
pub use cache::{CacheReport, HOOK_SESSIONS};
pub use checkers::{CheckerList, ListCheckers};
pub use client::Client;
pub use doctor::{Check, Diagnosis};
pub use error::{Error, contain_panic};
pub use log::start_logging;
pub use navigate::{Definitions, Lookup, References};
pub use project::{Life, Listener, Options, Project};
pub use roam::RoamVerdict;
pub use settings::{Settings, with_comments};
pub use sextant_checkers::{Invocation, ShellResult};
pub use sextant_context::{CompileRequest, CompileResponse};
pub use sextant_index::{Root, parent_process_id, survive_file_size_limit};
pub use sextant_verify::{Report, StrandedUses, ToolCall, TurnReport};
pub use sextant_workspace::{
    ExecRequest, ExecResponse, Observation, RefactorRequest, RefactorResponse, Refactoring,
    WorkspaceRequest, WorkspaceStep,
};
pub use status::{IndexReport, Status};
pub use turn::{BeginTurn, CheckNow, Checked, Outcome, Prompt, Stop, Verdict};
pub use withholding::{Denial, ReadGuards};

/// The version of the engine, which the extension expects to match its own.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
