//! What can be asked, and what comes back.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    BeginTurn, CacheReport, CheckNow, Checked, CheckerList, CompileRequest, CompileResponse,
    Definitions, Diagnosis, ExecRequest, ExecResponse, IndexReport, Invocation, ListCheckers,
    Lookup, Observation, Prompt, ReadGuards, RefactorRequest, RefactorResponse, References, Report,
    ShellResult, Status, Stop, StrandedUses, ToolCall, Verdict, WorkspaceRequest, WorkspaceStep,
};

/// Something to ask of the engine.
#[derive(Debug, Deserialize, TS)]
#[serde(
    tag = "method",
    content = "params",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Request {
    /// Bring the index up to date.
    Index {},
    /// Describe the engine and its index.
    Status {},
    /// Check each part, and give the remedy for each fault.
    Doctor {},
    /// List the stored indexes of all projects.
    Cache {
        /// Delete them too.
        clear: bool,
    },
    /// Build the context for a prompt.
    Compile(CompileRequest),
    /// Find where a symbol is defined.
    Def(Lookup),
    /// Find what implements, extends or overrides a symbol.
    Impls(Lookup),
    /// Find where a symbol is used.
    Refs(Lookup),
    /// Check what changed since a revision.
    Verify(VerifyRequest),
    /// Build the context for an agent's prompt, as the settings say.
    Context(Prompt),
    /// A prompt has arrived: take the baseline of the agent's turn.
    BeginTurn(BeginTurn),
    /// A tool that can write is about to run.
    ToolStarted(ToolCall),
    /// Such a call has been running, though its start may have gone unseen.
    #[serde(skip)]
    ToolRunning(ToolCall),
    /// The calls that are still running may go on for long, so account for those that are over.
    #[serde(skip)]
    LookBetweenCalls,
    /// The call with this id was cut short, or never ran.
    #[serde(skip)]
    ToolLost(String),
    /// A dialog kept the tools waiting, so what was saved meanwhile is not the agent's.
    DialogClosed {
        /// When it opened, in milliseconds since 1970.
        opened_at: u64,
        /// When it closed.
        closed_at: u64,
    },
    /// That call is over.
    ToolFinished {
        /// The call's id.
        id: String,
        /// False if it cannot have written anything.
        ran: bool,
        /// How it ended, if it was a call of this machine's shell.
        #[serde(default)]
        shell: Option<ShellResult>,
    },
    /// A round of calls is over: list the uses that the agent has left behind, and not yet heard of.
    StrandedUses {},
    /// The agent has stopped: check what it has changed since the baseline.
    VerifyTurn(Stop),
    /// The user asks for a check, at any moment.
    CheckNow(CheckNow),
    /// List the project's own checkers, with what to ask before they run.
    ListCheckers(ListCheckers),
    /// The user has said whether these may run in this project.
    AllowCheckers {
        /// Those of the question.
        checkers: Vec<Invocation>,
        /// The answer.
        is_allowed: bool,
    },
    /// List all the project's checkers, after allowing or refusing them if the user says so.
    #[serde(skip)]
    Consent(Option<bool>),
    /// Stop the checkers of the requests before this one. See [`crate::Client::interrupt`].
    Interrupt {},
    /// Run a line of workspace commands, writing to the disk. Pi uses `Workspace` instead, so that
    /// its own tools do the writing.
    #[serde(skip)]
    Exec(ExecRequest),
    /// The same for a model's tool call, whose output is bounded.
    #[serde(skip)]
    ExecCall(ExecCall),
    /// The same, for a line that must change nothing.
    #[serde(skip)]
    Inspect(InspectCall),
    /// Rename a definition or move a file, writing to the disk.
    #[serde(skip)]
    Refactor(RefactorRequest),
    /// Take the next step of a workspace action inside Pi.
    Workspace(WorkspaceRequest),
    /// Quote no file that Pi's `read` may not show.
    Withhold(ReadGuards),
    /// Say whether one of Pi's tools plainly acted on another disk.
    CompareDisks(Observation),
}

/// A line of workspace commands, and how much of its output is wanted.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExecCall {
    /// The line and its gates.
    #[serde(flatten)]
    pub line: ExecRequest,
    /// Where the output is cut; 40000 by default.
    pub max_output_chars: Option<usize>,
}

/// A line of workspace commands that only look.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InspectCall {
    /// A command line, such as `search retry src && read src/net.py 10 40`.
    pub cmd: String,
    /// Where the output is cut; 40000 by default.
    pub max_output_chars: Option<usize>,
}

/// How many characters of an answer a model is given, unless it asks for more.
pub const DEFAULT_ROOM: usize = 40_000;

/// Some models fill in every optional parameter, with nothing.
pub(crate) fn room(max_output_chars: Option<usize>) -> usize {
    max_output_chars.filter(|&chars| chars > 0).unwrap_or(DEFAULT_ROOM)
}

/// What to check.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct VerifyRequest {
    /// The git revision to compare with; `HEAD` by default.
    pub base: Option<String>,
    /// Check what the next commit would hold, and not the files on disk.
    pub staged: bool,
    /// Rules not to run.
    pub disabled_rules: Vec<String>,
    /// Run the project's own checkers too. It is the user's consent, so no model can give it.
    #[serde(skip)]
    pub checkers: bool,
}

/// The answer to the [`Request`] of the same name.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant is documented by its type")]
pub enum Response {
    Index(IndexReport),
    Status(Status),
    Doctor(Diagnosis),
    Cache(CacheReport),
    Compile(CompileResponse),
    Def(Definitions),
    Refs(References),
    Verify(Report),
    Turn(Option<Verdict>),
    StrandedUses(Option<StrandedUses>),
    CheckNow(Checked),
    Checkers(CheckerList),
    Exec(ExecResponse),
    Refactor(RefactorResponse),
    Workspace(WorkspaceStep),
    CompareDisks(bool),
    /// The answer to a request that has nothing to say.
    Done(()),
}

impl Response {
    /// The answer as a person or a model reads it.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Index(report) => report.to_string().into(),
            Self::Status(status) => status.to_string().into(),
            Self::Doctor(diagnosis) => diagnosis.to_string().into(),
            Self::Cache(report) => report.to_string().into(),
            Self::Checkers(list) => list.to_string().into(),
            Self::Workspace(_)
            | Self::CompareDisks(_)
            | Self::Turn(_)
            | Self::StrandedUses(_)
            | Self::Done(()) => "".into(),
            Self::Verify(Report { text, .. })
            | Self::CheckNow(Checked { report: Report { text, .. }, .. })
            | Self::Exec(ExecResponse { text, .. })
            | Self::Refactor(RefactorResponse { reply: ExecResponse { text, .. }, .. })
            | Self::Def(Definitions { text, .. })
            | Self::Refs(References { text, .. })
            | Self::Compile(CompileResponse { text, explanation: None, .. }) => text.into(),
            Self::Compile(CompileResponse { text, explanation: Some(why), .. }) => {
                format!("{text}\n\n{why}").trim_start().to_owned().into()
            }
        }
    }

    /// Whether the answer is bad news: an error found, or a command that failed.
    pub fn is_failure(&self) -> bool {
        match self {
            Self::Verify(report) => report.has_errors(),
            Self::Exec(reply) | Self::Refactor(RefactorResponse { reply, .. }) => !reply.ok,
            _ => false,
        }
    }
}

/// Something that happened outside any answer.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "event", rename_all = "camelCase")]
pub enum Event {
    /// The first thing that a server says.
    Hello {
        /// The engine's version.
        version: String,
    },
    /// Many files are being indexed. The last report has `done` equal to `total`.
    Progress {
        /// Files indexed.
        done: usize,
        /// Files to index.
        total: usize,
    },
    /// The project's own checkers are at work.
    Checking {
        /// Those that are running now; none at the end.
        running: Vec<String>,
    },
    /// The engine works, but not as well as it might.
    Warning {
        /// What is wrong.
        message: String,
    },
}
