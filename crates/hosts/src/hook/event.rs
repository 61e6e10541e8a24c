//! One event, as either host writes it. Fields that we do not know are passed over.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use sextant_engine::{Error, ToolCall};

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
    pub(super) fn parse(json: &str) -> Result<Self, Error> {
        serde_json::from_str(&well_formed(json.trim_start_matches('\u{feff}')))
            .map_err(|error| Error::new(format!("the hook's input is no event: {error}")))
    }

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

/// JavaScript writes half of a character where it has cut a text through one, which is no Rust string.
fn well_formed(mut json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok();
    let mut text = String::with_capacity(json.len());
    while let Some(at) = json.find('\\') {
        let (before, escape) = json.split_at(at);
        let (length, is_half) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (escape.ceil_char_boundary(2), false),
        };
        text.extend([before, if is_half { r"\ufffd" } else { &escape[..length] }]);
        json = &escape[length..];
    }
    text + json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_character_costs_only_itself() {
        let json = r#"{"session_id": "a\ud83d \ude00\ud83d\ude00\\ud83d\n", "cwd": "é", "hook_event_name": "x"}"#;
        assert_eq!(Event::parse(json).unwrap().session_id, "a\u{fffd} \u{fffd}😀\\ud83d\n");
        assert!([r"\", r"\é", r"\u", r"\ud83d\u"].iter().all(|it| Event::parse(it).is_err()));
    }
}
