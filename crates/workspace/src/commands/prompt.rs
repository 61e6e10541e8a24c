//! `prompt`: the tab's prompt.

use serde_json::json;

use super::context;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::Result;
use crate::markdown::Page;

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let ops = ["get", "set", "append", "clear", "export", "list_presets", "select_preset"];
    let prompt = &mut cx.tab().prompt;
    match args.keyword("op", &ops)? {
        "get" => {}
        "clear" => prompt.clear(),
        "append" if !prompt.is_empty() => *prompt = format!("{prompt}\n{}", args.required("text")?),
        "set" | "append" => *prompt = args.required("text")?,
        _ => return context::run(cx, args),
    }
    let prompt = prompt.clone();
    let text =
        Page::new("Prompt").line(if prompt.is_empty() { "(empty)" } else { &prompt }).finish();
    Ok(cx.output(text, || json!({ "prompt": prompt })))
}
