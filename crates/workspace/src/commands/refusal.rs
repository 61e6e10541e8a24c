//! Commands that only the app can serve, each refused with an alternative.

use crate::failure::{Failure, failure};
use crate::language::tools;

pub(super) fn needs_app(what: &str, alternative: &str) -> Failure {
    failure!("{what} needs the RepoPrompt app, and this is the embedded backend. {alternative}.")
}

pub(super) fn of_tool(tool: &str) -> Failure {
    if let Some(meant) = tools::SERVED.iter().find(|it| it.shorthands.contains(&tool)) {
        return failure!(
            "`{tool}` is a shorthand, which `call` does not take; usage: {}",
            meant.usage
        );
    }
    let alternative = match tool {
        "ask_user" => "Ask in your reply instead",
        _ if tool.contains("oracle") || tool.starts_with("agent_") => {
            "Gather the code with `builder TASK && context --files`, and work from that"
        }
        "manage_worktree" => "Run `git worktree` in a shell instead",
        "app_settings" | ":set" => "Sextant's own settings are in its config.json",
        ":snapshot" => "`help > FILE` saves the list of commands",
        ":cd" => "Give paths from the root, which `pwd` shows",
        ":clear" => "`select clear` and `prompt clear` empty the tab",
        ":clear-window" => "`windows` lists what there is to bind",
        ":history" | ":exit" => "Each line stands alone here; `help` lists the commands",
        _ if tools::BUILT_INS.contains(&tool) => {
            return failure!("`{tool}` is a command of its own, which `call` does not take");
        }
        _ => {
            return failure!(
                "no tool `{tool}` is served without the RepoPrompt app; {}",
                tools::suggestion(tool)
            );
        }
    };
    needs_app(&format!("`{}`", tool.trim_start_matches(':')), alternative)
}
