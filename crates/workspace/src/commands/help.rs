//! `help`, `tools` and `describe`.

use super::refusal;
use crate::embedded::Context;
use crate::failure::Result;
use crate::language::tools::{BUILT_INS, CHAT, CHATS, SERVED, Tool, WINDOWS, WORKSPACE};
use crate::markdown::Page;

pub(super) const REFRESHED: &str = "Nothing to refresh: every command sees the files as they are.";

const SYNTAX: &str = "
Join commands with `&&` or `;`, and end the line with `> FILE` or `>> FILE` to save its output \
to a new file, or over earlier output. Any other `>`, `;` or `&&` in text needs quotes. \
Quote with '...', or with \"...\" in which \\n, \\t, \\\" and \\\\ are escapes. There are no pipes, \
variables or globbing. A tool also takes `TOOL key=value` or `call TOOL {JSON}`; `describe TOOL` \
lists its parameters.";

/// Windows and tabs work with no app, but few have a use for them there.
fn is_listed(cx: &Context<'_>, tool: &Tool) -> bool {
    let needs_model = [CHAT.name, CHATS.name].contains(&tool.name);
    ![WINDOWS.name, WORKSPACE.name].contains(&tool.name) && (cx.oracle.is_some() || !needs_model)
}

pub(super) fn overview(cx: &Context<'_>) -> String {
    let mut page = Page::new("Commands");
    for tool in SERVED.iter().filter(|tool| is_listed(cx, tool)) {
        let name =
            if tool.name.starts_with(':') { String::new() } else { format!(" ({})", tool.name) };
        page.line(format_args!("- {}{name}: `{}`", tool.summary, tool.usage));
    }
    page.line("- Also: `help`, `describe TOOL`, `status`, `pwd`").line(SYNTAX).finish()
}

pub(super) fn describe(cx: &Context<'_>, name: &str) -> Result<String> {
    let name = name.to_lowercase();
    if BUILT_INS.contains(&name.as_str()) {
        return Ok(overview(cx));
    }
    let found = SERVED.iter().find(|it| it.name == name || it.shorthands.contains(&name.as_str()));
    let tool = found.ok_or_else(|| refusal::of_tool(&name))?;
    let mut page = Page::new(tool.name.trim_start_matches(':'));
    page.line(format_args!("{}: `{}`\n", tool.summary, tool.usage));
    for (parameter, meaning) in tool.parameters {
        page.line(format_args!("- `{parameter}`: {meaning}"));
    }
    Ok(page.finish())
}
