//! What is written into a host's settings, and how it is known again.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sextant_engine::Error;
use sextant_workspace::find_program;

use crate::Host;

/// The name of the MCP server, and of the program.
pub(super) const NAME: &str = "sextant";

/// Codex gives a server only the variables that its entry names. These say where the rules are that
/// keep files from the model, and where the hooks look for the index.
pub(super) const VARIABLES: [&str; 6] = [
    "CODEX_HOME",
    "PI_CODING_AGENT_DIR",
    "SEXTANT_CACHE_DIR",
    "SEXTANT_STATE_DIR",
    "XDG_CACHE_HOME",
    "XDG_STATE_HOME",
];

/// An event that we need, and what must match for the host to tell us of it.
pub(super) type Subscription = (&'static str, Option<&'static str>);

const CLAUDE_CODE: [Subscription; 9] = [
    ("SessionStart", Some("compact|clear")),
    ("UserPromptSubmit", None),
    ("PreToolUse", Some("^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$")),
    ("PostToolUse", Some("^(Read|Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$")),
    ("PostToolUseFailure", Some("^(Bash|PowerShell|mcp__.*)$")),
    ("PostToolBatch", None),
    ("Stop", None),
    ("SubagentStop", None),
    ("SessionEnd", None),
];

/// Codex asks the user to trust each again if it changes.
const CODEX: [Subscription; 7] = [
    ("SessionStart", Some("compact|clear")),
    ("UserPromptSubmit", None),
    ("PreToolUse", Some("^(Bash|apply_patch|mcp__.*)$")),
    ("PostToolUse", Some("^(Bash|apply_patch|mcp__.*)$")),
    ("Stop", None),
    ("SubagentStop", None),
    ("SessionEnd", None),
];

pub(super) fn subscriptions(host: Host) -> &'static [Subscription] {
    host.pick(&CLAUDE_CODE[..], &CODEX[..])
}

/// This program's absolute path. A link to it on `PATH` is preferred, since that outlasts an upgrade.
pub(super) fn program() -> Result<String, Error> {
    let own = env::current_exe().and_then(dunce::canonicalize).map_err(Error::new)?;
    let is_own = |it: &PathBuf| dunce::canonicalize(it).is_ok_and(|it| it == own);
    let path = find_program(&[NAME]).filter(is_own).unwrap_or(own);
    let not_text = |it| Error::new(format!("this program's path is not UTF-8: {it:?}"));
    path.into_os_string().into_string().map_err(not_text)
}

/// The hook that runs `program`.
pub(super) fn handler(host: Host, program: &str) -> Value {
    let id = host.id();
    match host {
        // It would run a line with Git Bash or with PowerShell, which quote differently.
        Host::ClaudeCode if cfg!(windows) => {
            json!({ "type": "command", "command": program, "args": ["hook", id] })
        }
        Host::Codex if cfg!(windows) => {
            let line = format!("& '{}' hook {id}", program.replace('\'', "''"));
            json!({ "type": "command", "command": line })
        }
        // With `args`, a reader of these files that knows only `command` would get a usage error,
        // whose status blocks the prompt.
        _ => {
            let program = shlex::try_quote(program).unwrap_or_default();
            json!({ "type": "command", "command": format!("{program} hook {id}") })
        }
    }
}

/// The program that a hook runs, if the hook is ours.
pub(super) fn program_of_hook(host: Host, handler: &Value) -> Option<String> {
    let command = handler["command"].as_str()?;
    let program = match command.strip_suffix(&format!(" hook {}", host.id())) {
        _ if handler["args"] == json!(["hook", host.id()]) => command.to_owned(),
        Some(quoted) => match quoted.strip_prefix("& '").and_then(|it| it.strip_suffix('\'')) {
            Some(inside) => inside.replace("''", "'"),
            None => shlex::split(quoted)?.pop()?,
        },
        None => return None,
    };
    is_ours(&program).then_some(program)
}

pub(super) fn is_ours(program: &str) -> bool {
    Path::new(program).file_name().is_some_and(|it| it.to_string_lossy().contains(NAME))
        || self::program().is_ok_and(|own| own == program)
}

pub(super) fn server_is_taken() -> String {
    format!("its MCP server `{NAME}` is some other program")
}
