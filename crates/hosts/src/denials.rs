//! The files that a host's own settings keep from its model. No rule of the host's can see a hook's
//! context or an MCP answer, so we heed them ourselves. Where a rule is in doubt, it covers more.

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;
use sextant_engine::{Denial, ReadGuards, Request, Root};
use sextant_index::disk::children;

use crate::Host;
use crate::host::read_settings;

/// Where an administrator puts Claude Code's settings.
const MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

impl Host {
    /// The request that withholds those files of `root`.
    pub fn guards(self, root: &Root) -> Request {
        let denied = match self {
            Self::ClaudeCode => of_claude_code(root),
            Self::Codex => of_codex(root),
        };
        Request::Withhold(ReadGuards { denied, ..ReadGuards::default() })
    }
}

fn from_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(Path::new(path).strip_prefix("~").ok()?))
}

fn of_claude_code(root: &Root) -> Vec<Denial> {
    // The folder in which the session began keeps its say after a move into a worktree.
    let started = env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
    let projects = root.pattern_bases().into_iter().chain(started).unique().collect_vec();
    let managed = children(&Path::new(MANAGED).join("managed-settings.d"))
        .chain([Path::new(MANAGED).join("managed-settings.json")]);
    let of_projects = projects.iter().cartesian_product(["settings.json", "settings.local.json"]);
    let files = (managed.chain(Host::ClaudeCode.hooks_file()))
        .chain(of_projects.map(|(folder, name)| folder.join(".claude").join(name)));
    let mut denied = Vec::new();
    for file in files {
        let Ok(settings) = read_settings(&file) else { continue };
        // Nobody can be asked about context.
        for kind in ["deny", "ask"] {
            for rule in settings["permissions"][kind].as_array().into_iter().flatten() {
                let Some(rule) = rule.as_str() else { continue };
                let reason = format!("Claude Code's `{kind}` rule `{rule}` covers it");
                let globs = read_rule(rule.trim(), &file, root.path(), &projects);
                denied
                    .extend(globs.into_iter().map(|glob| Denial { glob, reason: reason.clone() }));
            }
        }
    }
    denied
}

/// What a rule of Claude Code's covers, if it is about `Read`.
fn read_rule(rule: &str, file: &Path, root: &Path, projects: &[PathBuf]) -> Vec<PathBuf> {
    let pattern = match rule.strip_prefix("Read") {
        Some("" | "()") => "**",
        rest => match rest.and_then(|it| it.strip_prefix('(')?.strip_suffix(')')) {
            Some(pattern) if !pattern.starts_with('!') => pattern,
            _ => return Vec::new(),
        },
    };
    let from_each = |rest| projects.iter().map(move |folder| folder.join(rest));
    if let Some(rest) = pattern.strip_prefix("//") {
        // On Windows, `//c/x` is `C:\x`.
        let on_drive = rest.split_once('/').filter(|(drive, _)| cfg!(windows) && drive.len() == 1);
        let top = root.ancestors().last().unwrap_or(root);
        vec![on_drive.map_or(top.join(rest), |(drive, rest)| format!("{drive}:/{rest}").into())]
    } else if let Some(rest) = pattern.strip_prefix('/') {
        from_each(rest).chain([file.with_file_name("").join(rest)]).collect()
    } else if pattern.starts_with("../") {
        from_each(pattern).collect()
    } else {
        let anywhere = || root.join("**").join(pattern.trim_start_matches("./"));
        vec![from_home(pattern).unwrap_or_else(anywhere)]
    }
}

fn of_codex(root: &Root) -> Vec<Denial> {
    let folders = root.pattern_bases();
    let of_projects = folders.iter().map(|it| it.join(".codex/config.toml"));
    let layers = of_projects.chain(Host::Codex.servers_file());
    let layers = layers.filter_map(|it| read_settings(&it).ok()).collect_vec();
    let mut profiles =
        layers.iter().filter_map(|it| it["default_permissions"].as_str()).collect_vec();
    let (mut denied, mut done) = (Vec::new(), Vec::new());
    while let Some(name) = profiles.pop() {
        if done.contains(&name) {
            continue;
        }
        done.push(name);
        for profile in layers.iter().map(|it| &it["permissions"][name]) {
            profiles.extend(profile["extends"].as_str());
            let entries = profile["filesystem"].as_object().into_iter().flatten();
            let globs = entries.flat_map(|(key, access)| denied_by(key, access, &folders));
            // A narrower entry opens the project again, or Codex could not work in it.
            let globs = globs.filter(|glob| !root.working_path().starts_with(glob));
            let reason = format!("Codex's permission profile `{name}` denies it");
            denied.extend(globs.map(|glob| Denial { glob, reason: reason.clone() }));
        }
    }
    denied
}

/// What one entry of a profile's `filesystem` denies.
fn denied_by(key: &str, access: &Value, folders: &[PathBuf]) -> Vec<PathBuf> {
    let denies = |access: &Value| access == "deny" || access == "none";
    let bases = match key {
        ":workspace_roots" | ":project_roots" => folders.to_vec(),
        path => {
            from_home(path).into_iter().chain([path.into()]).filter(|it| it.has_root()).collect()
        }
    };
    match access.as_object() {
        Some(below) => {
            let paths = below.iter().filter(|(_, access)| denies(access));
            paths.cartesian_product(&bases).map(|((path, _), base)| base.join(path)).collect()
        }
        None if denies(access) => bases,
        None => Vec::new(),
    }
}
