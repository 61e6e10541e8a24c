//! Windows, tabs, workspaces and RepoPrompt's chat.

use itertools::Itertools;

use super::git::STAGED;
use super::{call, with_flags};
use crate::language::flags::Flags;
use crate::language::{Call, ParseError, Result};

const TOOL: &str = "manage_workspaces";

pub(super) fn use_window(words: &[&str]) -> Result<Call> {
    match words.first().and_then(|id| id.parse::<i64>().ok()) {
        Some(id) => Ok(call!("bind_context", "op": "bind", "window_id": id)),
        None => Err(ParseError::InvalidArgument("`use` takes a window's number".to_owned())),
    }
}

/// Reads `ACTION [FLAGS]`, where no action means `list` and every action may name a window.
fn with_action(
    words: &[&str],
    read: impl FnOnce(&str, &Flags<'_>) -> Result<Call>,
) -> Result<Call> {
    let (action, rest) = words.split_first().unwrap_or((&"list", &[]));
    with_flags(rest, |flags| {
        let mut call = read(action, flags)?;
        let window = flags.integer(&["window-id", "window"]);
        call.args.extend(window.map(|id| ("window_id".to_owned(), id.into())));
        Ok(call)
    })
}

fn select_tab(flags: &Flags<'_>) -> Call {
    let tab = flags.text_or_positional(&["tab", "t"], 0);
    call!(TOOL, "action": "select_tab", "tab": tab, "focus": flags.switch(&["focus"]))
}

pub(super) fn tabs(words: &[&str]) -> Result<Call> {
    with_action(words, |action, flags| match action.to_lowercase().as_str() {
        "list" | "ls" => Ok(call!("bind_context", "op": "list")),
        "select" => Ok(select_tab(flags)),
        "create" => {
            let source = flags.text(&["source-tab", "source"]);
            Ok(call!(TOOL,
                "action": "create_tab",
                "name": flags.text_or_positional(&["name"], 0),
                "mode": flags.text(&["mode"]).or(source.map(|_| "fork")),
                "source_tab": source,
                "bind": flags.switch(&["bind"]),
                "focus": flags.switch(&["focus"]),
            ))
        }
        "close" => Ok(call!(TOOL,
            "action": "close_tab",
            "tab": flags.text_or_positional(&["tab"], 0),
            "allow_active": flags.switch(&["allow-active"]),
        )),
        _ => Err(ParseError::InvalidArgument(format!(
            "`tabs` has no action {action:?}; it takes list, select, create or close"
        ))),
    })
}

pub(super) fn workspace(words: &[&str]) -> Result<Call> {
    with_action(words, |word, flags| {
        let named = |index| flags.text_or_positional(&["workspace"], index);
        let folder = |index| flags.text_or_positional(&["folder-path", "path"], index);
        let hidden = || flags.switch(&["include-hidden"]);
        let new_window = || flags.switch(&["new-window"]);
        let switch = |name: Option<&str>| {
            call!(TOOL,
                "action": "switch",
                "workspace": name,
                "open_in_new_window": new_window(),
                "include_hidden": hidden(),
            )
        };
        Ok(match word.to_lowercase().as_str() {
            "list" | "ls" => call!(TOOL, "action": "list", "include_hidden": hidden()),
            "tabs" => call!(TOOL, "action": "list_tabs"),
            "tab" => select_tab(flags),
            "switch" => switch(named(0)),
            action @ ("hide" | "unhide") => call!(TOOL, "action": action, "workspace": named(0)),
            "create" => call!(TOOL,
                "action": "create",
                "name": flags.text_or_positional(&["name"], 0),
                "folder_path": folder(1),
                "open_in_new_window": new_window(),
                "switch_to_created": flags.switch(&["switch", "activate"]),
            ),
            action @ ("add-folder" | "add_folder" | "remove-folder" | "remove_folder") => {
                call!(TOOL,
                    "action": action.replace('-', "_"),
                    "folder_path": folder(0),
                    "workspace": named(1),
                )
            }
            "delete" => call!(TOOL,
                "action": "delete",
                "workspace": named(0),
                "close_window": flags.switch(&["close-window"]),
                "include_hidden": hidden(),
            ),
            _ => switch(Some(word)),
        })
    })
}

pub(super) fn chat(command: &str, flags: &Flags<'_>) -> Result<Call> {
    let mut message = flags.positionals().join(" ");
    // What `rp-cli` would refuse, or read in another way, reaches it as JSON.
    let is_addition = message.is_empty();
    if is_addition {
        let after_flag =
            ["new", "continue"].iter().chain(STAGED).find_map(|it| flags.swallowed(&[it]));
        let usual = (command == "review").then_some("Review the changes.");
        let usage = ParseError::MissingArgument("chat|newchat|plan|review MESSAGE");
        after_flag.or(usual).ok_or(usage)?.clone_into(&mut message);
    }
    let chat_mode = || flags.text(&["mode"]).unwrap_or("chat");
    let (mode, is_new) = match command {
        "chat" => (chat_mode(), flags.has(&["new"])),
        "newchat" => (chat_mode(), true),
        _ => (command, !flags.has(&["continue", "c"])),
    };
    let compare = match (flags.has(STAGED), flags.text(&["compare"])) {
        (true, Some(base)) => Some(format!("staged:{base}")),
        (true, None) => Some("staged".to_owned()),
        (false, compare) => compare.map(str::to_owned),
    };
    let call = call!("oracle_send",
        "message": message,
        "new_chat": flags.boolean(&["new-chat"]).unwrap_or(is_new),
        "mode": mode,
        "model": flags.text(&["model", "m"]),
        "chat_name": flags.text(&["chat-name", "name", "n"]),
        "chat_id": flags.text(&["chat-id"]).or_else(|| flags.swallowed(&["c"])),
        "compare": compare,
    );
    Ok(Call { is_addition, ..call })
}

pub(super) fn oracle(command: &str, flags: &Flags<'_>) -> Call {
    let asked = flags.positional(0).or_else(|| flags.text(&["op"])).map(str::to_lowercase);
    match (command, asked.as_deref()) {
        ("models", _) | ("oracle", None | Some("models")) => call!("oracle_utils", "op": "models"),
        _ => call!("oracle_utils", "op": "sessions", "limit": flags.integer(&["limit", "l"])),
    }
}
