//! `select`, `context`, `prompt` and `builder`.

use itertools::Itertools;
use serde_json::json;

use super::exploring::PATHS;
use super::{Rest, call, comma_list, line_suffix, non_empty, with_flags};
use crate::language::flags::Flags;
use crate::language::{Call, ParseError, Result, split, tools};

fn path_display<'a>(flags: &Flags<'a>) -> Option<&'a str> {
    let choices: [(&[&str], _); 2] = [(&["relative"], "relative"), (&["full-paths"], "full")];
    flags.text(&["path-display"]).or_else(|| flags.choice(&choices))
}

pub(super) fn select(words: &[&str]) -> Result<Call> {
    let (op, rest) = words.split_first().ok_or(ParseError::MissingArgument(tools::SELECT.usage))?;
    match op.to_lowercase().as_str() {
        op @ ("get" | "preview") => with_flags(rest, |flags| Ok(look(op, flags))),
        op @ ("add" | "remove" | "set") => with_flags(rest, |flags| Ok(change(op, flags))),
        op @ ("promote" | "demote") => with_flags(rest, |flags| {
            let listed = flags.text(PATHS).into_iter().flat_map(comma_list);
            let paths = non_empty(flags.positionals().chain(listed).collect());
            Ok(call!("manage_selection", "op": op, "paths": paths))
        }),
        "clear" => with_flags(rest, |flags| {
            Ok(call!("manage_selection", "op": "clear", "mode": mode(flags)))
        }),
        _ => with_flags(words, |flags| Ok(change("add", flags))),
    }
}

fn view<'a>(flags: &Flags<'a>) -> Option<&'a str> {
    let view = flags.choice(&[
        (&["codemaps"], "codemaps"),
        (&["summary", "s"], "summary"),
        (&["content", "c"], "content"),
        (&["files", "f"], "files"),
    ]);
    view.or_else(|| flags.text(&["view", "v"]))
}

fn look(op: &str, flags: &Flags<'_>) -> Call {
    call!("manage_selection", "op": op, "view": view(flags), "path_display": path_display(flags))
}

fn mode<'a>(flags: &Flags<'a>) -> Option<&'a str> {
    let choices: [(&[&str], _); 3] =
        [(&["slices"], "slices"), (&["full"], "full"), (&["codemap", "m"], "codemap_only")];
    flags.text(&["mode"]).or_else(|| flags.choice(&choices))
}

fn change(op: &str, flags: &Flags<'_>) -> Call {
    let (mut paths, mut slices) = (Vec::new(), Vec::new());
    for word in flags.positionals() {
        match line_suffix(word) {
            Some((path, first, last)) => {
                let range = json!({ "start_line": first, "end_line": last.unwrap_or(first) });
                slices.push(json!({ "path": path, "ranges": [range] }));
            }
            None => paths.push(word),
        }
    }
    paths.extend(flags.text(PATHS).into_iter().flat_map(comma_list));
    call!("manage_selection",
        "op": op,
        "mode": mode(flags).or((!slices.is_empty()).then_some("slices")),
        "paths": non_empty(paths),
        "slices": non_empty(slices),
        "view": view(flags),
        "strict": flags.boolean(&["strict"]),
        "path_display": path_display(flags),
    )
}

pub(super) fn context(flags: &Flags<'_>) -> Call {
    let listed = if flags.has(&["all", "a"]) {
        "prompt,selection,code,files,tree,tokens"
    } else {
        flags.text(&["include", "includes"]).unwrap_or("prompt,selection,code,tokens")
    };
    let include = comma_list(listed)
        .into_iter()
        .chain(flags.has(&["tree", "t"]).then_some("tree"))
        .chain(flags.has(&["files", "f"]).then_some("files"));
    call!("workspace_context",
        "include": include.unique().collect_vec(),
        "path_display": path_display(flags),
    )
}

pub(super) fn prompt(rest: &Rest<'_>) -> Result<Call> {
    if rest.raw_rest.starts_with(['{', '[']) {
        let message = "`prompt` takes no JSON; write `call prompt JSON`";
        return Err(ParseError::InvalidArgument(message.to_owned()));
    }
    let flags = Flags::new(rest.words);
    let (op, text, operand) = match flags.text(&["op"]) {
        Some(op) => {
            let text =
                flags.text(&["text"]).map_or_else(|| flags.positionals().join(" "), Into::into);
            (op.to_owned(), text, flags.positional(0))
        }
        None => {
            let op = rest.words.first().map_or("get".to_owned(), |op| op.to_lowercase());
            (op, split::after_first_word(rest.raw_rest).to_owned(), flags.positional(1))
        }
    };
    Ok(match op.as_str() {
        "set" | "append" => call!("prompt", "op": op, "text": (!text.is_empty()).then_some(text)),
        "export" => call!("workspace_context",
            "op": op,
            "path": flags.text(&["path", "p"]).or(operand),
            "copy_preset": flags.text(&["preset", "copy-preset"]),
        ),
        "presets" | "list_presets" => call!("workspace_context", "op": "list_presets"),
        "preset" | "select_preset" => call!("workspace_context",
            "op": "select_preset",
            "preset": flags.text(&["preset"]).or(operand),
        ),
        _ => call!("prompt", "op": op),
    })
}

pub(super) fn builder(flags: &Flags<'_>) -> Result<Call> {
    let names =
        ["instructions", "instruction", "task", "prompt", "query", "message", "text", "input"];
    let task = flags.text(&names).map_or_else(|| flags.positionals().join(" "), Into::into);
    if task.trim().is_empty() {
        return Err(ParseError::MissingArgument(tools::BUILDER.usage));
    }
    let response = flags.text(&["response-type", "type", "t"]);
    Ok(call!("context_builder",
        "instructions": task,
        "response_type": response,
        "model": response.and_then(|_| flags.text(&["model", "m"])),
        "export_response": flags.switch(&["export", "export-response"]),
    ))
}
