//! What a parsed line would do, judged before any of it runs.

use serde_json::Value;

use crate::language::{Call, Line, Object, as_boolean, tools};
use crate::protocol::{Blocked, Caller, ExecRequest};

/// The lower-case text of a keyword argument.
pub(crate) fn keyword(layer: &Object, key: &str) -> Option<String> {
    // Trims more than RepoPrompt does, whose idea of white space is wider than Rust's.
    Some(layer.get(key)?.as_str()?.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase())
}

pub(crate) fn says(call: &Call, key: &str, word: &str) -> bool {
    call.layers().any(|layer| keyword(layer, key).as_deref() == Some(word))
}

pub(crate) fn deletes(call: &Call) -> bool {
    says(call, "action", "delete")
}

pub(crate) fn switches_in_place(call: &Call) -> bool {
    // RepoPrompt merges some layers, so one of them can undo what another promises.
    let promises = |layer: &Object, key: &str, value: bool| {
        let mut stated = call.layers().filter_map(|other| other.get(key));
        layer.contains_key(key) && stated.all(|it| *it == Value::Bool(value))
    };
    call.tool == "manage_workspaces"
        && call.layers().any(|layer| {
            let switches = match keyword(layer, "action").as_deref() {
                Some("switch") => true,
                Some("create") => !promises(layer, "switch_to_created", false),
                _ => false,
            };
            switches && !promises(layer, "open_in_new_window", true)
        })
}

fn call_writes(call: &Call) -> bool {
    let asks_for = |key: &str| {
        call.layers().filter_map(|layer| layer.get(key)).any(|it| as_boolean(it) != Some(false))
    };
    let only_looks = |layer: &Object| {
        matches!(keyword(layer, "op").as_deref(), Some("list" | "show" | "status"))
    };
    let by_tool = match tools::canonical(&call.tool) {
        "apply_edits" | "file_actions" | ":snapshot" => true,
        ":rename" | ":move" => !asks_for("dry_run"),
        "git" => asks_for("artifacts"),
        "context_builder" => asks_for("export"),
        "manage_worktree" => !call.layers().all(only_looks),
        // A handoff goes to a file when `--output` names one.
        "agent_manage" => {
            ["output", "output_path"].into_iter().any(asks_for)
                || call.ignored_words.iter().any(|word| word == "-o")
        }
        _ => false,
    };
    by_tool || says(call, "op", "export") || asks_for("export_response")
}

/// The files that a call has the app write its answer to.
pub(crate) fn output_paths(call: &Call) -> Vec<&str> {
    let keys: &[&str] = match tools::canonical(&call.tool) {
        "agent_manage" => &["output", "output_path", "o"],
        tool if tool == ":snapshot" || says(call, "op", "export") => &["path"],
        _ => return Vec::new(),
    };
    let named = call.layers().flat_map(|it| keys.iter().filter_map(|key| it.get(*key)?.as_str()));
    let after_flag = call.ignored_words.windows(2).filter(|pair| pair[0] == "-o");
    named.chain(after_flag.map(|pair| pair[1].as_str())).collect()
}

pub(crate) fn writes(line: &Line) -> bool {
    line.redirect.is_some() || line.calls().any(call_writes)
}

/// Whether RepoPrompt can run this without a window and tab to run it in.
pub(crate) fn runs_unbound(line: &Line) -> bool {
    let mut for_app = line.calls().filter(|call| !call.stays_here()).peekable();
    line.redirect.is_none() && for_app.peek().is_some() && for_app.all(call_runs_unbound)
}

fn call_runs_unbound(call: &Call) -> bool {
    call.inner_layers.is_empty()
        && match call.tool.as_str() {
            ":help" | ":tools" | ":describe" | ":refresh" => true,
            "bind_context" => says(call, "op", "list"),
            "manage_workspaces" => match keyword(&call.args, "action").as_deref() {
                None => !call.args.contains_key("action"),
                Some("list" | "list_tabs") => true,
                Some("switch" | "create") => {
                    call.args.get("open_in_new_window") == Some(&Value::Bool(true))
                }
                Some(_) => false,
            },
            _ => false,
        }
}

/// The gate, of the two that both backends apply before running, that stops this line.
pub(crate) fn blocking(line: &Line, request: &ExecRequest) -> Option<Blocked> {
    if !request.allow_delete && line.calls().any(deletes) {
        Some(Blocked::Delete)
    } else if !request.allow_workspace_switch_in_place && line.calls().any(switches_in_place) {
        Some(Blocked::WorkspaceSwitchInPlace)
    } else {
        None
    }
}

impl Blocked {
    pub(crate) fn message(self, caller: Caller) -> String {
        match self {
            Self::Delete => format!(
                "Blocked: this line deletes something, so none of it ran. If the delete is \
                 wanted, send it again with {}.",
                caller.pick("--allow-delete", "allowDelete: true"),
            ),
            Self::WorkspaceSwitchInPlace => format!(
                "Blocked: this line would change the workspace of a window that may be in use, so \
                 none of it ran. Add `--new-window` to the command, or send it again with {}.",
                caller.pick(
                    "--allow-workspace-switch-in-place",
                    "allowWorkspaceSwitchInPlace: true"
                ),
            ),
            Self::Unbound => "Blocked: no RepoPrompt window and tab are bound, so nothing ran. \
                              Run `windows` to list them, then call rp_bind with a windowId and a tab."
                .to_owned(),
        }
    }
}

/// The fourth gate: what to say of an edit that changed nothing.
pub(crate) fn noop_verdict(request: &ExecRequest, caller: Caller) -> String {
    if request.fail_on_noop_edits {
        let allow = caller.pick("--allow-noop-edits", "failOnNoopEdits: false");
        format!("Nothing changed. That is an error unless {allow} is given.")
    } else {
        "Nothing changed.".to_owned()
    }
}
