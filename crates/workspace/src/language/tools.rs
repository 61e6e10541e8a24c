//! The commands' names, parameters and usage: what the parser, `help` and `describe` share.

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    /// The first is the usual one.
    pub(crate) shorthands: &'static [&'static str],
    pub(crate) usage: &'static str,
    pub(crate) summary: &'static str,
    /// Each parameter's name and meaning.
    pub(crate) parameters: &'static [(&'static str, &'static str)],
}

pub(crate) const READ: Tool = Tool {
    name: "read_file",
    shorthands: &["read", "cat"],
    usage: "read PATH [START [LIMIT]], read PATH:FIRST-LAST",
    summary: "Lines of a file",
    parameters: &[
        ("path", "the file"),
        ("start_line", "from 1; -N gives the last N lines"),
        ("limit", "how many lines; default all"),
        ("bypass_cache", "true gives the text even if it was sent before"),
    ],
};

pub(crate) const SEARCH: Tool = Tool {
    name: "file_search",
    shorthands: &["search", "grep", "find"],
    usage: "search PATTERN [PATH,..] [--ext .py] [--exclude GLOB] [-C N] [--max N] [--mode path] \
            [--literal] [--count] [-w]",
    summary: "Paths and lines that match, ignoring case",
    parameters: &[
        ("pattern", "text or a regex; in a path, * and ? are wildcards"),
        ("mode", "auto (paths and content), path, content, both"),
        ("regex", "true or false; unset, either reading matches"),
        ("filter", "{paths, extensions, exclude}, each a list"),
        ("path", "one file or folder to search"),
        ("context_lines", "default 0"),
        ("max_results", "default 50"),
        ("whole_word", "default false"),
        ("count_only", "totals alone"),
    ],
};

pub(crate) const TREE: Tool = Tool {
    name: "get_file_tree",
    shorthands: &["tree"],
    usage: "tree [PATH] [--depth N] [--folders | --full | --selected]",
    summary: "Folders and files",
    parameters: &[
        ("type", "files (default) or roots"),
        ("mode", "auto (about 10,000 tokens), full, folders, selected"),
        ("path", "the folder to start from"),
        ("max_depth", "1 is direct children"),
    ],
};

pub(crate) const STRUCTURE: Tool = Tool {
    name: "get_code_structure",
    shorthands: &["structure", "struct", "map"],
    usage: "structure [PATH..] [--expand uses|used_by|both] [--depth 1-4] \
            [--signatures false] [--size small|medium|large]",
    summary: "Imports and declarations, and what components and schemas hold",
    parameters: &[
        ("paths", "files or folders; default the selection"),
        ("expand", "also related files: uses, used_by, both"),
        ("depth", "how far to expand, 1 to 4"),
        ("signatures", "false lists the files alone"),
        ("size", "how much to show: small, medium (default), large"),
    ],
};

pub(crate) const DEF: Tool = Tool {
    name: ":def",
    shorthands: &["def"],
    usage: "def NAME, def Owner.name, def PATH:LINE",
    summary: "Where a name is defined, with its body",
    parameters: &[("target", "a name, or the place of a use")],
};

pub(crate) const IMPLS: Tool = Tool {
    name: ":impls",
    shorthands: &["impls"],
    usage: "impls TYPE, impls Owner.method, impls PATH:LINE",
    summary: "What implements or extends a type, or overrides a method",
    parameters: DEF.parameters,
};

pub(crate) const REFS: Tool = Tool {
    name: ":refs",
    shorthands: &["refs"],
    usage: "refs NAME, refs Owner.name, refs PATH:LINE",
    summary: "Where a name is used, and in which function",
    parameters: DEF.parameters,
};

pub(crate) const VERIFY: Tool = Tool {
    name: ":verify",
    shorthands: &["verify"],
    usage: "verify [REV] [--staged]",
    summary: "What the changes broke, and how deeply each file was checked",
    parameters: &[
        ("base", "the revision to compare with; default your own edits in Pi, and HEAD elsewhere"),
        ("staged", "check what the next commit would hold"),
    ],
};

pub(crate) const EDIT: Tool = Tool {
    name: "apply_edits",
    shorthands: &["edit", "replace"],
    usage: "edit PATH OLD NEW [--all]",
    summary: "Replaces exact text in a file, all or nothing",
    parameters: &[
        ("path", "the file"),
        ("search", "text that occurs once"),
        ("replace", "its replacement"),
        ("all", "replace every match"),
        ("edits", "[{search, replace, all}], applied in order"),
        ("rewrite", "the whole new text"),
        ("on_missing", "with rewrite: error (default) or create"),
        ("verbose", "show the diff"),
    ],
};

pub(crate) const RENAME: Tool = Tool {
    name: ":rename",
    shorthands: &["rename"],
    usage: "rename TARGET NEW_NAME [--dry-run] [--likely]",
    summary: "Renames a definition, its overrides and its uses, all or nothing",
    parameters: &[
        ("target", "NAME, Owner.name or PATH:LINE[:COLUMN]"),
        ("new_name", "the name alone"),
        ("dry_run", "show the lines, and change nothing"),
        ("likely", "also change the uses that are only likely"),
    ],
};

pub(crate) const MOVE: Tool = Tool {
    name: ":move",
    shorthands: &["move", "mv"],
    usage: "move OLD NEW [--dry-run]",
    summary: "Moves a file or folder and mends its imports, all or nothing",
    parameters: &[
        ("path", "the file or folder"),
        ("new_path", "its new path, or a folder to move it into"),
        ("dry_run", "show the lines, and change nothing"),
    ],
};

pub(crate) const FILE: Tool = Tool {
    name: "file_actions",
    shorthands: &["file"],
    usage: "file create PATH [CONTENT], file move OLD NEW, file delete PATH",
    summary: "Creates, moves or deletes, and mends no import",
    parameters: &[
        ("action", "create, move, delete"),
        ("path", "the file; to move or delete, also a folder"),
        ("content", "for create"),
        ("new_path", "for move"),
        ("if_exists", "for create: error (default) or overwrite"),
    ],
};

pub(crate) const SELECT: Tool = Tool {
    name: "manage_selection",
    shorthands: &["select", "sel", "state"],
    usage: "select add|remove|set|promote|demote PATH[:FIRST-LAST].. [--codemap], \
            select get [--files | --content], select clear",
    summary: "The files, slices and codemaps that make up the context",
    parameters: &[
        ("op", "get (default), add, remove, set, clear, preview, promote, demote"),
        ("paths", "files or folders"),
        ("slices", "[{path, ranges: [{start_line, end_line}]}]"),
        ("mode", "full (default), slices, codemap_only"),
        ("view", "summary (default), files, content, codemaps"),
        ("strict", "fail if any path does not resolve"),
        ("path_display", "relative (default) or full"),
    ],
};

pub(crate) const CONTEXT: Tool = Tool {
    name: "workspace_context",
    shorthands: &["context", "ctx"],
    usage: "context [--files] [--tree] [--all] [--include A,B]",
    summary: "The prompt and the selection, with token counts",
    parameters: &[
        ("include", "any of prompt, selection, code, tokens, files, tree"),
        ("op", "snapshot (default) or export"),
        ("path", "the file to export to"),
        ("path_display", "relative (default) or full"),
    ],
};

pub(crate) const PROMPT: Tool = Tool {
    name: "prompt",
    shorthands: &["prompt"],
    usage: "prompt [set TEXT | append TEXT | clear | export PATH]",
    summary: "The task, which goes with the selection",
    parameters: &[("op", "get (default), set, append, clear"), ("text", "for set and append")],
};

pub(crate) const BUILDER: Tool = Tool {
    name: "context_builder",
    shorthands: &["builder"],
    usage: "builder TASK [--type question|plan|review [--model PROVIDER/ID]]",
    summary: "Selects the files that a task is about, and makes the task the prompt",
    parameters: &[
        ("instructions", "the task"),
        ("task", "same as instructions"),
        ("prompt", "same as instructions"),
        ("query", "same as instructions"),
        ("text", "same as instructions"),
        ("message", "same as instructions"),
        ("response_type", "clarify (default); in Pi, question, plan and review then ask a model"),
        ("model", "the model to ask; one that `models` lists"),
    ],
};

pub(crate) const CHAT: Tool = Tool {
    name: "oracle_send",
    shorthands: &["chat", "newchat", "plan", "review"],
    usage: "chat|newchat MESSAGE, plan MESSAGE, review [MESSAGE] [--staged] [--compare REV], each with \
            [--continue] [--chat-id N] [--name NAME] [--model PROVIDER/ID]",
    summary: "In Pi, asks a second model about the selection; a review also sends the diff",
    parameters: &[
        ("message", "what to ask; the model sees nothing of your own conversation"),
        ("mode", "chat (default), plan, review"),
        ("new_chat", "start a chat, as newchat, plan and review do; default false"),
        ("chat_id", "the number or name of the chat to continue; default the latest"),
        ("chat_name", "a name for the chat"),
        ("model", "one that `models` lists"),
        ("compare", "the diff to send, as for `git diff`; for a review, default uncommitted"),
    ],
};

pub(crate) const CHATS: Tool = Tool {
    name: "oracle_utils",
    shorthands: &["chats", "models", "oracle"],
    usage: "chats [--limit N], models",
    summary: "In Pi, the chats of this branch, and the models that may be asked",
    parameters: &[("op", "models (default) or sessions"), ("limit", "how many chats; default 20")],
};

pub(crate) const GIT: Tool = Tool {
    name: "git",
    shorthands: &["git"],
    usage: "git status, git diff [REV] [PATH..] [--staged] [--files], git log [REV] [PATH..] \
            [--count N], git show REV [--files], git blame PATH [--lines A-B]",
    summary: "Read-only reports",
    parameters: &[
        ("op", "status (default), diff, log, show, blame"),
        ("compare", "uncommitted (default), staged, unstaged, back:N, mergebase:REV, REV, A..B"),
        ("detail", "patches (default), files, summary"),
        ("path", "one file or folder"),
        ("paths", "several"),
        ("ref", "the commit for show, log and blame"),
        ("count", "commits in the log; default 10"),
        ("lines", "for blame: A-B"),
        ("context_lines", "around each change; default 3"),
    ],
};

pub(crate) const WINDOWS: Tool = Tool {
    name: "bind_context",
    shorthands: &["windows", "w", "use"],
    usage: "windows",
    summary: "Windows, with their workspaces, roots and tabs",
    parameters: &[("op", "list or status")],
};

pub(crate) const WORKSPACE: Tool = Tool {
    name: "manage_workspaces",
    shorthands: &["workspace", "ws", "tabs"],
    usage: "workspace [list | switch NAME | create NAME | delete NAME] [--new-window], \
            tabs [list | select NAME | create NAME | close NAME]",
    summary: "Named sets of tabs; each tab has its own selection and prompt",
    parameters: &[
        ("action", "list, switch, create, delete, list_tabs, select_tab, create_tab, close_tab"),
        ("workspace", "for switch and delete"),
        ("name", "for create and create_tab"),
        ("tab", "for select_tab and close_tab"),
        ("open_in_new_window", "leave the current window alone"),
        ("switch_to_created", "default true"),
    ],
};

/// What the embedded backend serves.
pub(crate) const SERVED: [Tool; 21] = [
    READ, SEARCH, TREE, STRUCTURE, DEF, IMPLS, REFS, VERIFY, EDIT, RENAME, MOVE, FILE, SELECT,
    CONTEXT, PROMPT, BUILDER, CHAT, CHATS, GIT, WINDOWS, WORKSPACE,
];

const APP_TOOLS: [&str; 4] = ["manage_worktree", "app_settings", "agent_run", "agent_manage"];

/// The commands that `help` itself explains.
pub(crate) const BUILT_INS: [&str; 7] =
    ["help", "tools", "describe", "call", "refresh", "status", "pwd"];

/// The tool that a command word names, if it takes pairs or JSON.
pub(super) fn named(word: &str) -> Option<&'static str> {
    match word {
        "state" => Some(SELECT.name),
        "ask_oracle" => Some(CHAT.name),
        "ask_user" => Some("ask_user"),
        "agent_explore" => Some("agent_explore"),
        _ => tool_names().find(|&name| name == word && name.contains('_')),
    }
}

fn tool_names() -> impl Iterator<Item = &'static str> {
    SERVED.iter().map(|tool| tool.name).filter(|name| !name.starts_with(':')).chain(APP_TOOLS)
}

/// RepoPrompt also answers to `discover_` names for some tools.
pub(crate) fn canonical(tool: &str) -> &str {
    tool.strip_prefix("discover_").unwrap_or(tool)
}

pub(super) fn has_parameter(tool: &str, key: &str) -> bool {
    let mut parameters = SERVED.iter().filter(|it| it.name == tool).flat_map(|it| it.parameters);
    tool.starts_with(':') || parameters.any(|&(name, _)| name == key)
}

pub(crate) fn suggestion(unknown: &str) -> String {
    let shorthands = SERVED.iter().flat_map(|tool| tool.shorthands.iter().copied());
    let unknown = unknown.to_lowercase().replace('-', "_");
    shorthands
        .chain(tool_names())
        .chain(BUILT_INS)
        .filter(|name| name.len() > 2 && name.len().abs_diff(unknown.len()) <= 2)
        .map(|name| (strsim::damerau_levenshtein(&unknown, name), name))
        .filter(|&(edits, _)| edits <= 2)
        .min_by_key(|&(edits, _)| edits)
        .map_or("`help` lists the commands".to_owned(), |(_, name)| {
            format!("did you mean `{name}`?")
        })
}
