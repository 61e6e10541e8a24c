//! Knows a check that the model has just run, so that it is not run again.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sextant_index::Tree;
use sextant_verify::checkers::simple_commands;
use ts_rs::TS;

use crate::checker::Checker;
use crate::paths;

/// What runs the program that follows it, with the word that it may take first.
#[rustfmt::skip]
const LAUNCHERS: [(&str, &str); 14] = [
    ("npx", ""), ("bunx", ""), ("time", ""), ("nice", ""), ("npm", "exec"), ("pnpm", "exec"),
    ("yarn", "exec"), ("uv", "run"), ("poetry", "run"), ("pdm", "run"), ("python", "-m"),
    ("python3", "-m"), ("pnpm", ""), ("yarn", ""),
];
const SCRIPT_RUNNERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];
/// They hide a command's status, but not that it printed errors.
const PAGERS: [&str; 3] = ["head", "tail", "cat"];
/// How the last line of a run that passed begins.
const PASSES: [&str; 5] =
    ["(no output)", "Finished ", "Success: ", "0 errors", "All checks passed"];

/// How a call of the model's shell ended.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct ShellResult {
    /// Its status was 0.
    pub passed: bool,
    /// What it printed; none if that was cut short, or the command was.
    pub output: Option<String>,
}

/// A call during which no file changed.
pub(crate) struct ShellRun {
    pub(crate) script: String,
    pub(crate) folder: PathBuf,
    pub(crate) tree: Tree,
    pub(crate) result: ShellResult,
}

pub(crate) enum Repeat<'r> {
    Passed,
    Failed(&'r str),
}

struct Step {
    folder: PathBuf,
    words: Vec<String>,
}

impl ShellRun {
    /// How `checker` came out, if this call shows it.
    pub(crate) fn shows(&self, checker: &Checker, root: &Path) -> Option<Repeat<'_>> {
        let ShellResult { passed, output } = &self.result;
        let home = paths::normal(&root.join(&checker.folder));
        let script = self.script.trim().trim_end_matches("2>&1").trim_end();
        let (is_check, is_alone, is_paged) = if script == checker.command && self.folder == home {
            (true, true, false)
        } else {
            let mut steps = steps(script, &self.folder, 0)?;
            let count = steps.len();
            while steps
                .pop_if(|it| PAGERS.contains(&&*it.words[0]) && script.contains('|'))
                .is_some()
            {}
            let pipes = script.matches('|').count();
            let is_check = |Step { folder, words }: &Step| {
                let words: Vec<_> = words.iter().map(String::as_str).collect();
                let Some((program, args)) = launched(&words).split_first() else { return false };
                *folder == home && checker.tool.is_run_by(program_name(program), args)
            };
            let is_plain = pipes == count - steps.len() && (pipes == 0 || steps.len() == 1);
            (is_plain && steps.iter().any(is_check), steps.len() == 1, pipes > 0)
        };
        let says_it_passed = || {
            let last = output.as_ref().map(|it| it.trim().lines().last().map(str::trim));
            last.is_some_and(|it| {
                it.is_none_or(|it| PASSES.iter().any(|word| it.starts_with(word)))
            })
        };
        match (is_check, passed) {
            (true, true) => (!is_paged || says_it_passed()).then_some(Repeat::Passed),
            (true, false) if is_alone && !is_paged => output.as_deref().map(Repeat::Failed),
            _ => None,
        }
    }
}

/// The commands of a script in which each must pass for the next to run, less its `cd`s. A package's
/// script stands for its own commands.
fn steps(script: &str, folder: &Path, depth: usize) -> Option<Vec<Step>> {
    let rest = script.replace("2>&1", "").replace("&&", "");
    if depth > 2 || rest.contains([';', '\n', '&', '!', '>', '`', '$', '(']) || rest.contains("||")
    {
        return None;
    }
    let mut all = Vec::new();
    for (folder, words) in simple_commands(script, folder) {
        let (folder, words) =
            (paths::normal(&folder?), words.into_iter().collect::<Option<Vec<_>>>()?);
        let said: Vec<_> = words
            .iter()
            .map(String::as_str)
            .filter(|it| !["-s", "--silent"].contains(it))
            .collect();
        let inner = match said[..] {
            [] | ["cd", ..] => continue,
            [runner, "run", name] | [runner, name] if SCRIPT_RUNNERS.contains(&runner) => {
                paths::json(&folder.join("package.json"))["scripts"][name]
                    .as_str()
                    .map(str::to_owned)
            }
            _ => None,
        };
        match inner {
            Some(inner) if inner.contains('|') => return None,
            Some(inner) => all.extend(steps(&inner, &folder, depth + 1)?),
            None => all.push(Step { folder, words }),
        }
    }
    Some(all)
}

/// A command without what only launches it.
pub(crate) fn launched<'w, 'a>(words: &'w [&'a str]) -> &'w [&'a str] {
    let Some((first, rest)) = words.split_first() else { return words };
    let skip = |&(name, verb): &(&str, &str)| match verb {
        _ if name != program_name(first) => None,
        "" => Some(rest),
        verb => rest.split_first().filter(|it| *it.0 == verb).map(|it| it.1),
    };
    LAUNCHERS.iter().find_map(skip).filter(|it| !it.is_empty()).map_or(words, launched)
}

pub(crate) fn program_name(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word)
}
