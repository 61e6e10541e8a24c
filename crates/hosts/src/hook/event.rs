//! One event, as either host writes it. Fields that we do not know are passed over.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use sextant_engine::ToolCall;

/// What every event says, and what kind it is.
#[derive(Deserialize)]
pub(super) struct Event {
    pub(super) session_id: String,
    /// The agent's folder. For a call of Codex's, it is the call's own.
    pub(super) cwd: PathBuf,
    pub(super) transcript_path: Option<PathBuf>,
    /// Only in a subagent.
    pub(super) agent_id: Option<String>,
    /// Claude Code's and Codex's names for a prompt with all that follows from it.
    prompt_id: Option<String>,
    turn_id: Option<String>,
    #[serde(flatten)]
    pub(super) moment: Moment,
}

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
pub(super) enum Moment {
    SessionStart {
        source: String,
    },
    UserPromptSubmit {
        prompt: String,
    },
    PreToolUse(Call),
    PostToolUse(Call),
    PostToolUseFailure(Call),
    /// A round of calls is over.
    PostToolBatch {},
    Stop(Stop),
    SubagentStop(Stop),
    SessionEnd {},
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct Call {
    #[serde(default)]
    pub(super) tool_use_id: String,
    pub(super) tool_name: String,
    #[serde(default)]
    pub(super) tool_input: Value,
    #[serde(default)]
    pub(super) tool_response: Value,
    /// The shell call in which Codex found a patch. That call's own end is never reported.
    pub(super) parent_tool_use_id: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Stop {
    pub(super) last_assistant_message: Option<String>,
    pub(super) background_tasks: Option<Vec<Value>>,
}

impl Event {
    pub(super) fn turn_id(&self) -> Option<&String> {
        self.prompt_id.as_ref().or(self.turn_id.as_ref())
    }
}

impl Moment {
    /// The event's name, if its answer can hold a message for the model.
    pub(super) fn name(&self) -> Option<&'static str> {
        Some(match self {
            Self::UserPromptSubmit { .. } => "UserPromptSubmit",
            Self::PreToolUse(_) => "PreToolUse",
            Self::PostToolUse(_) => "PostToolUse",
            Self::PostToolUseFailure(_) => "PostToolUseFailure",
            Self::PostToolBatch {} => "PostToolBatch",
            Self::Stop(_) => "Stop",
            Self::SubagentStop(_) => "SubagentStop",
            Self::SessionStart { .. } | Self::SessionEnd {} | Self::Other => return None,
        })
    }

    pub(super) fn is_of_call(&self) -> bool {
        matches!(self, Self::PreToolUse(_) | Self::PostToolUse(_) | Self::PostToolUseFailure(_))
    }

    pub(super) fn is_stop(&self) -> bool {
        matches!(self, Self::Stop(_) | Self::SubagentStop(_))
    }
}

impl Call {
    /// Which tool of our own MCP server it is, whether `setup` or the plugin installed that.
    pub(super) fn own_tool(&self) -> Option<&str> {
        let (server, tool) = self.tool_name.strip_prefix("mcp__")?.rsplit_once("__")?;
        server.ends_with("sextant").then_some(tool)
    }

    /// The call in the engine's terms, which are Pi's. None if the tool only reads.
    pub(super) fn for_turn(&self) -> Option<ToolCall> {
        let name = match &*self.tool_name {
            "Read" | "Grep" | "Glob" | "Agent" | "Task" => return None,
            _ if self.own_tool().is_some_and(|tool| tool != "exec") => return None,
            "Edit" | "MultiEdit" => "edit",
            "Write" | "NotebookEdit" => "write",
            other => other,
        };
        let mut args = self.tool_input.clone();
        if let Some(args) = args.as_object_mut()
            && let Some(path) = args.remove("file_path").or_else(|| args.remove("notebook_path"))
        {
            args.insert("path".into(), path);
        }
        Some(ToolCall { id: self.tool_use_id.clone(), name: name.to_owned(), args, folder: None })
    }
}
