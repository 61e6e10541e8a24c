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

/// A folder, and a path from it that may have wildcards.
type Glob = (PathBuf, PathBuf);

impl Host {
    /// The request that withholds those files of `root`. The settings of the agent's own `folder`
    /// keep their say in any other tree.
    pub fn guards(self, root: &Root, folder: &Path) -> Request {
        let started = env::var_os("CLAUDE_PROJECT_DIR").filter(|_| self == Self::ClaudeCode);
        let others = [folder].into_iter().chain(started.as_deref().map(Path::new));
        let others = others.filter_map(|it| Root::find(it).ok()).flat_map(|it| it.pattern_bases());
        let projects = root.pattern_bases().into_iter().chain(others).unique().collect_vec();
        let denied = match self {
            Self::ClaudeCode => of_claude_code(&projects),
            Self::Codex => of_codex(root, &projects),
        };
        Request::Withhold(ReadGuards { denied, ..ReadGuards::default() })
    }
}

fn denials(globs: impl IntoIterator<Item = Glob>, reason: String) -> impl Iterator<Item = Denial> {
    globs.into_iter().map(move |(base, glob)| Denial { base, glob, reason: reason.clone() })
}

fn from_home(path: &str) -> Option<Glob> {
    Some((env::home_dir()?, Path::new(path).strip_prefix("~").ok()?.into()))
}

fn from_each(folders: &[PathBuf], glob: &str) -> Vec<Glob> {
    folders.iter().map(|folder| (folder.clone(), glob.into())).collect()
}

fn of_claude_code(projects: &[PathBuf]) -> Vec<Denial> {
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
            let rules = settings["permissions"][kind].as_array().into_iter().flatten();
            for rule in rules.filter_map(Value::as_str) {
                let reason = format!("Claude Code's `{kind}` rule `{rule}` covers it");
                denied.extend(denials(read_rule(rule.trim(), &file, projects), reason));
            }
        }
    }
    denied
}

/// What a rule of Claude Code's covers, if it is about `Read`.
fn read_rule(rule: &str, file: &Path, projects: &[PathBuf]) -> Vec<Glob> {
    let pattern = match rule.strip_prefix("Read") {
        Some("" | "()") => "**",
        rest => match rest.and_then(|it| it.strip_prefix('(')?.strip_suffix(')')) {
            Some(pattern) if !pattern.starts_with('!') => pattern,
            _ => return Vec::new(),
        },
    };
    if let Some(rest) = pattern.strip_prefix("//") {
        // On Windows, `//c/x` is `C:\x`.
        match rest.split_once('/').filter(|(drive, _)| cfg!(windows) && drive.len() == 1) {
            Some((drive, rest)) => vec![(format!("{drive}:/").into(), rest.into())],
            None => {
                let tops = projects.iter().filter_map(|it| it.ancestors().last()).unique();
                tops.map(|top| (top.into(), rest.into())).collect()
            }
        }
    } else if let Some(rest) = pattern.strip_prefix('/') {
        from_each(&[projects, &[file.with_file_name("")]].concat(), rest)
    } else if pattern.starts_with("../") {
        from_each(projects, pattern)
    } else if let Some(glob) = from_home(pattern) {
        vec![glob]
    } else {
        from_each(projects, &format!("**/{}", pattern.trim_start_matches("./")))
    }
}

fn of_codex(root: &Root, projects: &[PathBuf]) -> Vec<Denial> {
    let of_projects = projects.iter().map(|it| it.join(".codex/config.toml"));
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
            let globs = entries.flat_map(|(key, access)| denied_by(key, access, projects));
            // A narrower entry opens the project again, or Codex could not work in it.
            let globs = globs.filter(|(base, glob)| !root.path().starts_with(base.join(glob)));
            denied.extend(denials(globs, format!("Codex's permission profile `{name}` denies it")));
        }
    }
    denied
}

/// What one entry of a profile's `filesystem` denies.
fn denied_by(key: &str, access: &Value, projects: &[PathBuf]) -> Vec<Glob> {
    let denies = |access: &Value| access == "deny" || access == "none";
    let starts = match key {
        ":workspace_roots" | ":project_roots" => from_each(projects, ""),
        path if Path::new(path).has_root() => vec![(PathBuf::new(), path.into())],
        path => from_home(path).into_iter().collect(),
    };
    match access.as_object() {
        Some(below) => {
            let paths = below.iter().filter(|(_, access)| denies(access)).map(|(path, _)| path);
            let all = paths.cartesian_product(&starts);
            all.map(|(path, (base, start))| (base.clone(), start.join(path))).collect()
        }
        None if denies(access) => starts,
        None => Vec::new(),
    }
}
