//! Our MCP server stays where the session began, so a call from a worktree must name that.

use std::env;

use serde_json::Value;
use sextant_engine::Root;

use super::event::{Event, Moment};
use crate::Host;

/// The call's arguments with the agent's `folder`, if it needs that. It waits for nothing, since a
/// late answer would send a write to the wrong checkout.
pub(super) fn at_worktree(host: Host, event: &Event) -> Option<Value> {
    // Codex takes new arguments only from a hook that also approves the call.
    let (Host::ClaudeCode, Moment::PreToolUse(call)) = (host, &event.moment) else { return None };
    call.own_tool().filter(|_| call.tool_input["folder"].as_str().is_none_or(str::is_empty))?;
    let first = Root::find(env::var_os("CLAUDE_PROJECT_DIR")?.as_ref()).ok()?;
    let mut around = event.cwd.ancestors().filter_map(|it| Root::find(it).ok());
    let now = around.find(|it| it.shares_repository(&first))?;
    let mut input = call.tool_input.as_object().filter(|_| now.path() != first.path())?.clone();
    input.insert("folder".into(), event.cwd.to_string_lossy().into());
    Some(input.into())
}
