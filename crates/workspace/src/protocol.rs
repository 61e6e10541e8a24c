//! What callers send and get back.
//!
//! In Pi one request may take several round trips: the engine decides what to do, and asks the
//! extension for each thing that only Pi may do, such as writing a file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use sextant_refactor::Refactoring;
use sextant_syntax::printable;
use ts_rs::TS;

use crate::truncate::truncate;

/// Who is asking, which decides how a refusal names its override.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// `sextant exec`, which takes flags and runs one line.
    CommandLine,
    /// A model's tool call, which takes parameters.
    Tool,
}

impl Caller {
    pub(crate) fn pick<T>(self, flag: T, parameter: T) -> T {
        if self == Self::CommandLine { flag } else { parameter }
    }
}

fn yes() -> bool {
    true
}

/// One command line, and what it is allowed to do.
#[derive(Clone, Debug, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExecRequest {
    /// A command line, such as `search retry src && read src/net.py 10 40`. `help` lists them all.
    pub cmd: String,
    /// Let the line delete files or workspaces.
    #[serde(default)]
    pub allow_delete: bool,
    /// Let the line switch the current window to another workspace.
    #[serde(default)]
    pub allow_workspace_switch_in_place: bool,
    /// Treat an edit that changes nothing as an error.
    #[serde(default = "yes")]
    pub fail_on_noop_edits: bool,
}

impl ExecRequest {
    /// `cmd`, with every gate shut.
    pub fn new(cmd: impl Into<String>) -> Self {
        Self {
            cmd: cmd.into(),
            allow_delete: false,
            allow_workspace_switch_in_place: false,
            fail_on_noop_edits: true,
        }
    }
}

/// What a command line came to.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct ExecResponse {
    /// Whether every command of the line succeeded.
    pub ok: bool,
    /// Their output, as Markdown.
    pub text: String,
}

impl ExecResponse {
    /// Keeps the head of the text, with a note of what was cut and how to get it.
    pub fn cut_to(self, max_chars: usize) -> Self {
        let cut = truncate(&self.text, max_chars.max(1), !self.ok);
        Self { text: cut.map_or(self.text, |cut| cut.text), ..self }
    }

    /// The text for a terminal, which must not obey escapes that a file holds.
    pub fn printable_text(&self) -> String {
        self.text.lines().map(|line| printable(line) + "\n").collect()
    }
}

/// A `rename` or a `move`, as the command line asks for it.
#[derive(Clone, Debug)]
pub struct RefactorRequest {
    /// What is to change. The paths of a move start at the working folder.
    pub refactoring: Refactoring,
    /// Only say what would change.
    pub is_dry_run: bool,
}

/// What a `rename` or a `move` came to.
#[derive(Clone, Debug, Serialize)]
pub struct RefactorResponse {
    /// Whether it was made, and what to say.
    #[serde(flatten)]
    pub reply: ExecResponse,
    /// The same as data.
    #[serde(flatten)]
    pub refactored: Refactored,
}

/// What a `rename` or a `move` touched. Paths start at the root.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Refactored {
    /// What was edited, moved or created. A move gives both its paths.
    pub files: Vec<String>,
    /// What may need the change too, and was left alone. The likeliest comes first.
    pub unsure: Vec<Unsure>,
}

/// A line that a `rename` or a `move` was not sure of.
#[derive(Clone, Debug, Serialize)]
pub struct Unsure {
    /// Its file.
    pub path: String,
    /// Its number.
    pub line: u32,
}

/// The parameters of Pi's `rp_exec` tool, with the defaults filled in.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RpExecParams {
    /// The line and its gates.
    #[serde(flatten)]
    pub line: ExecRequest,
    /// JSON in place of Markdown.
    pub raw_json: bool,
    /// No connection chatter from `rp-cli`.
    pub quiet: bool,
    /// A failure ends the line even before `;`.
    pub fail_fast: bool,
    /// How long the line may take.
    pub timeout_ms: f64,
    /// Where the output is cut.
    pub max_output_chars: f64,
    /// Another window, for this call only.
    #[ts(optional)]
    pub window_id: Option<u32>,
    /// Another tab, for this call only.
    #[ts(optional)]
    pub tab: Option<String>,
}

/// The question of Pi's `explore` tool, and the conversation around it.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExploreParams {
    /// In the model's own words.
    pub question: String,
    /// The keys of what the model holds, oldest first.
    pub seen: Vec<String>,
    /// The files just read or edited, newest first.
    pub recent_files: Vec<String>,
}

/// Which backend the user asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum WorkspaceBackend {
    /// The bridge if RepoPrompt's command is on `PATH`, else the embedded backend.
    #[default]
    Auto,
    /// The engine itself.
    Embedded,
    /// The bridge to the app.
    RepoPrompt,
}

/// Pi's state as of this request, and the user's settings, which the engine fills in.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceSetup {
    /// The `workspaceBackend` setting.
    #[serde(skip)]
    pub backend: WorkspaceBackend,
    /// Whether what is read joins the selection.
    #[serde(skip)]
    pub auto_select: bool,
    /// Roots besides the working folder.
    #[serde(skip)]
    pub extra_roots: Vec<String>,
    /// The `oracleModel` setting.
    #[serde(skip)]
    pub oracle_model: Option<String>,
    /// The names of Pi's tools that are switched on.
    pub tools: Vec<String>,
    /// Those of them that an extension or an embedder has replaced.
    pub replaced: Vec<String>,
    /// They are known to act on another disk.
    pub is_elsewhere: bool,
}

/// The parameters of the serve method `workspace`.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum WorkspaceRequest {
    /// Begins an action, and abandons any that is unfinished.
    Start {
        /// What to do.
        action: WorkspaceAction,
        /// Under which settings.
        setup: WorkspaceSetup,
    },
    /// Carries on with the action that asked for something.
    Resume {
        /// What it asked for.
        answer: HostAnswer,
    },
}

/// Something that the extension wants done.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum WorkspaceAction {
    /// `rp_exec`.
    Exec {
        /// Its parameters.
        params: RpExecParams,
    },
    /// `explore`.
    Explore {
        /// What it asks.
        params: ExploreParams,
    },
    /// `rp_bind` or `/rpbind`.
    Bind {
        /// The window.
        window_id: u32,
        /// The tab's name or id.
        tab: String,
    },
    /// The session started, or moved to another branch.
    Restore,
}

/// The result of the serve method `workspace`.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "step", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum WorkspaceStep {
    /// The action is over.
    Done {
        /// How it went.
        reply: WorkspaceReply,
    },
    /// Send the session's entries.
    History,
    /// Call one of Pi's own tools, so that other extensions' hooks see it.
    Tool {
        /// `write`, `bash` or `powershell`.
        name: String,
        /// Its arguments.
        #[ts(type = "Record<string, string>")]
        args: Value,
        /// A file that must stay as it was until the tool writes it.
        unchanged: Option<PlannedFile>,
        /// What is about to be deleted. Nothing at or beneath it may change until then.
        doomed: Option<String>,
        /// A file to remove once the hooks have let the call pass. If it is gone already, another
        /// process has gone ahead, and the tool must not run.
        ticket: Option<String>,
        /// Stop the call before it acts, unless a hook asked the user about it.
        tentative: bool,
    },
    /// Put a call of `write` or a shell to the hooks, and stop it before it acts.
    Rehearse {
        /// The tool.
        name: String,
        /// Its arguments.
        #[ts(type = "Record<string, string>")]
        args: Value,
    },
    /// Call Pi's `read`.
    Read {
        /// From the working folder, or absolute.
        path: String,
        /// The first line.
        offset: Option<u32>,
        /// How many lines.
        limit: Option<u32>,
    },
    /// Run a program, with no shell.
    Run {
        /// The path of `rp-cli` or `rpce-cli`.
        program: String,
        /// Its arguments.
        args: Vec<String>,
        /// When to stop it.
        timeout_ms: f64,
    },
    /// Send Pi's models, and the chats of the current branch.
    Models,
    /// Call a model, and show its reply as it comes.
    Ask {
        /// The call.
        request: ModelRequest,
    },
}

/// Pi's models, each named as `PROVIDER/ID`.
#[derive(Debug, Deserialize, TS)]
pub struct ModelOffer {
    /// All that can be called.
    pub available: Vec<ModelInfo>,
    /// The one that the session uses.
    pub session: Option<String>,
    /// Those that the user cycles through.
    pub shortlist: Vec<String>,
}

/// One of Pi's models.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelInfo {
    /// `PROVIDER/ID`.
    pub name: String,
    /// How many tokens a request and its reply may have; 0 if that is unknown.
    pub context_window: f64,
    /// How many a reply may have; 0 if that is unknown.
    pub max_tokens: f64,
}

/// One call of a model, with no tools.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest {
    /// `PROVIDER/ID`.
    pub model: String,
    /// The system prompt.
    pub system: String,
    /// The chat, oldest first.
    pub messages: Vec<ModelMessage>,
    /// The room that was kept for the reply.
    pub max_tokens: f64,
    /// When to stop it.
    pub timeout_ms: f64,
}

/// One message of a [`ModelRequest`].
#[derive(Debug, Serialize, TS)]
pub struct ModelMessage {
    /// Who wrote it.
    pub speaker: Speaker,
    /// What it says.
    pub text: String,
}

/// Who wrote a [`ModelMessage`].
#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Speaker {
    /// Whoever asks.
    User,
    /// The model.
    Assistant,
}

/// What a call of a model came to.
#[derive(Debug, Deserialize, TS)]
pub struct ModelReply {
    /// How it ended.
    pub ending: Ending,
    /// What the model had written by then.
    pub text: String,
    /// The provider's words, if it failed.
    pub error: Option<String>,
}

/// How a call of a model ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// The model finished.
    Done,
    /// It reached the most that it may write.
    Length,
    /// The provider failed.
    Failed,
    /// The user stopped the run.
    Aborted,
    /// The line's time ran out.
    TimedOut,
}

/// A file as a change to it was planned.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlannedFile {
    /// Its absolute path.
    pub path: String,
    /// Its text, decoded lossily; none if it did not exist.
    pub text: Option<String>,
    /// The text that it is to have, decoded likewise.
    pub planned: String,
}

/// The extension's answer to a [`WorkspaceStep`].
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "step", rename_all = "camelCase")]
pub enum HostAnswer {
    /// The session's entries.
    History(SessionHistory),
    /// The tool ended.
    Tool {
        /// Why it failed or was blocked.
        error: Option<String>,
        /// What it printed, if it succeeded.
        output: String,
    },
    /// `read` ended.
    Read(ToolRead),
    /// The tool was stopped before it wrote, because someone else changed the planned file.
    Stale,
    /// The hooks let a rehearsed or tentative call through, and asked the user nothing.
    Passed,
    /// The program ended.
    Run(ProgramExit),
    /// What there is to ask, and what was asked.
    Models {
        /// Pi's models.
        offer: ModelOffer,
        /// The `sextant-chat` entries of the current branch, oldest first.
        chats: Vec<SessionEntry>,
    },
    /// The model ended.
    Ask(ModelReply),
}

/// How a call of Pi's `read` ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReadOutcome {
    /// With the file's text, or what a hook made of it.
    Shown,
    /// A hook would not have it.
    Refused,
    /// For a plain reason, such as a missing file.
    Failed,
    /// The user stopped the run.
    Aborted,
}

/// What a call of Pi's `read` came to.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolRead {
    /// How it ended.
    pub outcome: ReadOutcome,
    /// What a model would have got.
    pub text: String,
    /// What a replaced `read` found at that path before any hook changed it, where that is certain.
    pub unfiltered: Option<String>,
    /// No hook was seen to change the path or the text.
    pub is_verbatim: bool,
    /// How many dialogs opened meanwhile.
    pub dialogs: u32,
}

/// What a replaced tool of Pi's reported of a file.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    /// The file's absolute path.
    pub path: String,
    /// When the call began, in milliseconds since 1970.
    pub started_at: u64,
    /// What it reported.
    pub observed: Observed,
}

/// The report in an [`Observation`].
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Observed {
    /// It read the file.
    Read {
        /// From this line.
        first: u32,
        /// What it found, before any hook changed it.
        text: String,
    },
    /// It found no such file.
    Missing,
    /// It wrote to the file.
    Wrote {
        /// What the file should now hold, among other things.
        texts: Vec<String>,
    },
}

/// Custom entries, each list oldest first.
#[derive(Debug, Default, Deserialize, TS)]
pub struct SessionHistory {
    /// Those of the current branch. An `rp_bind` result counts as an entry of that type.
    pub branch: Vec<SessionEntry>,
    /// Those of every branch.
    pub session: Vec<SessionEntry>,
    /// Those of the session that this one was just forked from.
    pub parent: Vec<SessionEntry>,
}

/// A custom entry of a Pi session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionEntry {
    /// Its type.
    pub custom_type: String,
    /// Its data.
    #[serde(default)]
    #[ts(type = "unknown")]
    pub data: Value,
}

/// How a program ended.
#[derive(Debug, Default, Deserialize, TS)]
pub struct ProgramExit {
    /// What it printed.
    pub stdout: String,
    /// What it complained of.
    pub stderr: String,
    /// Its exit status.
    pub code: i32,
    /// Why it was stopped, or never started.
    pub stopped: Option<String>,
}

/// A window and tab, and the workspace that they showed when they were bound.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    /// The window.
    pub window_id: u32,
    /// The tab's name or id.
    pub tab: String,
    /// The app's id for the tab, which outlasts its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub context_id: Option<String>,
    /// The workspace's id.
    pub workspace_id: Option<String>,
    /// Its name.
    pub workspace_name: Option<String>,
    /// Its folders.
    #[serde(default)]
    pub workspace_roots: Vec<String>,
}

/// The gate that stopped a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Blocked {
    /// It deletes.
    Delete,
    /// It changes the workspace of a window.
    WorkspaceSwitchInPlace,
    /// It needs a window and tab.
    Unbound,
}

/// The lines of a file that a reply holds.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DeliveredRead {
    /// The file's absolute path.
    pub path: String,
    /// The first line delivered.
    pub first_line: u32,
    /// The last.
    pub last_line: u32,
    /// How many the file has.
    pub total_lines: u32,
    /// How many lines of the reply's text come before them.
    pub body_line: u32,
    /// Whether the read cache may shorten this reply, or a later one against it.
    pub cacheable: bool,
}

/// What an action came to.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceReply {
    /// Whether it succeeded.
    pub ok: bool,
    /// What to tell the model or the user.
    pub text: String,
    /// `rp-cli`'s exit status, or its like on the embedded backend. None if nothing ran.
    pub exit_code: Option<i32>,
    /// The text was cut.
    pub truncated: bool,
    /// An edit changed nothing.
    pub edit_noop: bool,
    /// A line that can write was run.
    pub writes: bool,
    /// Pi's tools act on another disk.
    pub is_elsewhere: bool,
    /// The gate that stopped the line.
    pub blocked: Option<Blocked>,
    /// Present if the line did nothing but read one file.
    pub read: Option<DeliveredRead>,
    /// What `explore` found, less its text.
    #[ts(type = "CompileResponse | null")]
    pub explored: Option<Value>,
    /// The binding from now on.
    pub binding: Option<Binding>,
    /// What to append to the session.
    pub entries: Vec<SessionEntry>,
}
