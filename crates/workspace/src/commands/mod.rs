//! The embedded backend's commands, one module each.

mod builder;
mod chat;
mod context;
mod edit;
mod file_actions;
mod git;
mod help;
mod prompt;
mod read;
mod refactor;
mod refusal;
pub(crate) mod search;
mod select;
mod selected;
mod structure;
mod tree;
mod verify;
mod workspaces;

use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Failure, Result};
use crate::guard::Guard;
use crate::language::Call;
use crate::site::Site;

/// Runs a command, and says what the guard kept out of its answer.
pub(crate) fn run(cx: &mut Context<'_>, call: &Call, args: Args<'_>) -> Result<Output> {
    let mut output = dispatch(cx, call, args);
    let left_out = cx.guard.take_left_out();
    if let (Ok(Output { text, data }), Some(note)) = (&mut output, left_out.note()) {
        // Under the heading, where a cut to length cannot take it away.
        let heading = text.starts_with("## ").then(|| text.find('\n').unwrap_or(text.len()));
        match heading {
            Some(end) => text.insert_str(end, &format!("\n- **Withheld**: {note}")),
            None => *text = format!("Withheld: {note}.\n{text}"),
        }
        data.iter_mut().for_each(|data| data["withheld"] = left_out.count().into());
    }
    output
}

fn dispatch(cx: &mut Context<'_>, call: &Call, args: Args<'_>) -> Result<Output> {
    match call.tool.as_str() {
        "read_file" => read::run(cx, args),
        "file_search" => search::run(cx, args),
        "get_file_tree" => tree::run(cx, args),
        "get_code_structure" => structure::run(cx, args),
        "manage_selection" => select::run(cx, args),
        "workspace_context" => context::run(cx, args),
        "prompt" => prompt::run(cx, args),
        "apply_edits" => edit::run(cx, args),
        "file_actions" => file_actions::run(cx, args),
        "context_builder" => builder::run(cx, args, &call.ignored_words),
        "oracle_send" | "ask_oracle" => chat::run(cx, args, &call.ignored_words),
        "oracle_utils" => chat::utils(cx, args),
        "git" => git::run(cx, args, &call.ignored_words),
        "bind_context" => workspaces::bind_context(cx, args),
        "manage_workspaces" => workspaces::manage(cx, args),
        ":def" | ":impls" | ":refs" => {
            look_up(cx.site, cx.guard, &call.tool, args).map(Output::from)
        }
        ":verify" => verify::run(cx, args),
        ":rename" => refactor::rename(cx, args),
        ":move" => refactor::move_path(cx, args),
        ":help" | ":tools" => Ok(help::overview(cx).into()),
        ":describe" => help::describe(cx, &args.required("tool")?).map(Output::from),
        ":refresh" => Ok(help::REFRESHED.to_owned().into()),
        ":status" => Ok(workspaces::status(cx)),
        ":pwd" => Ok(cx.roots.path(0).display().to_string().into()),
        other => Err(refusal::of_tool(other)),
    }
}

/// `def`, `impls` or `refs`.
fn look_up(site: &Site, guard: &Guard<'_>, tool: &str, args: Args<'_>) -> Result<String> {
    let target = args.required("target")?;
    let analysis = &site.analysis;
    guard.check_target(&target)?;
    let quotes = match tool {
        ":def" => analysis.definitions(&target),
        ":impls" => analysis.implementations(&target),
        _ => analysis.references(&target),
    };
    quotes.map_err(Failure)?.guarded(guard)
}

/// Whether a call is sure to leave the app state as it is.
pub(crate) fn only_looks(call: &Call) -> bool {
    let looking = ["read_file", "file_search", "get_file_tree", "get_code_structure", "git"];
    (call.is_builtin() && !call.is_refactoring()) || looking.contains(&call.tool.as_str())
}
