//! What the settings of Ruff, flake8 and Pylint say of a file's undefined names.

use itertools::Itertools;
use sextant_index::tree::split;
use sextant_index::{File, Folder};
use sextant_resolve::language::ancestors;
use sextant_verify::view::TreeFacts;
use toml::{Table, Value};

use crate::globs::fits;
use crate::python::directives::covers_undefined;

/// Taken from every folder above the file, since one tool's settings may extend another's.
#[derive(Default)]
pub(super) struct Settings {
    builtins: Vec<String>,
    /// The rule on undefined names is off for this file.
    pub(super) allows_undefined: bool,
}

impl Settings {
    pub(super) fn of(tree: TreeFacts<'_, '_>, file: &File) -> Self {
        let mut settings = Self::default();
        for other in
            ancestors(file.folder()).filter_map(|it| tree.folder(it)).flat_map(Folder::files)
        {
            let read: fn(&str) -> Vec<Entry> = match other.name() {
                "pyproject.toml" | "pylintrc.toml" | ".pylintrc.toml" => tools_in_toml,
                "ruff.toml" | ".ruff.toml" => |text| entries(&text.parse().unwrap_or_default()),
                "setup.cfg" | "tox.ini" | ".flake8" | "pylintrc" | ".pylintrc" => ini,
                _ => continue,
            };
            let path = file.path()[other.folder().len()..].trim_start_matches('/');
            for (key, value) in tree.settings_text(other).map(read).unwrap_or_default() {
                settings.apply(&key, &value, path);
            }
        }
        settings
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.builtins.iter().any(|it| it == name)
    }

    fn apply(&mut self, key: &str, value: &str, path: &str) {
        match key.replace('_', "-").trim_start_matches("extend-") {
            "builtins" | "additional-builtins" => {
                self.builtins.extend(words(value).map(str::to_owned))
            }
            "ignore" => self.allows_undefined |= words(value).any(covers_undefined),
            "per-file-ignores" => self.allows_undefined |= ignores_for(value, path),
            _ => {}
        }
    }
}

/// A setting's key, and its value as flake8 would write it.
type Entry = (String, String);

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ', '\t', '\n']).filter(|it| !it.is_empty())
}

/// Reads `a.py, b/*.py: E501, F821  c.py: E402`, where each run of patterns ends in a colon.
fn ignores_for(list: &str, path: &str) -> bool {
    let is_code = |word: &str| word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let (mut applies, mut is_after_colon) = (false, false);
    for word in words(&list.replace(':', " : ")) {
        if word == ":" {
            is_after_colon = true;
        } else if !is_after_colon || !is_code(word) {
            applies = (applies && !is_after_colon) || takes_in(word, path);
            is_after_colon = false;
        } else if applies && covers_undefined(word) {
            return true;
        }
    }
    false
}

/// A pattern is tried on the path and on the file's name. Both tools let `*` cross folders.
fn takes_in(pattern: &str, path: &str) -> bool {
    if let Some(negated) = pattern.strip_prefix('!') {
        return !takes_in(negated.trim_start_matches('!'), path);
    }
    let pattern = pattern.trim_start_matches("./");
    fits(pattern, path)
        || fits(pattern, split(path).1)
        || pattern
            .split_once('*')
            .is_some_and(|(head, tail)| fits(&format!("{head}**/*{tail}"), path))
}

fn tools_in_toml(text: &str) -> Vec<Entry> {
    let manifest: Table = text.parse().unwrap_or_default();
    let tool = |name| manifest.get("tool")?.get(name)?.as_table();
    ["ruff", "flake8", "pylint"].into_iter().filter_map(tool).flat_map(entries).collect()
}

/// The settings of a table and of those inside it.
fn entries(table: &Table) -> Vec<Entry> {
    let of_key = |(key, value): (&String, &Value)| match value {
        Value::Table(inner) if !key.ends_with("per-file-ignores") => entries(inner),
        _ => vec![(key.clone(), flatten(value))],
    };
    table.iter().flat_map(of_key).collect()
}

fn flatten(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(flatten).join(" "),
        Value::Table(table) => {
            table.iter().map(|(key, it)| format!("{key}: {}", flatten(it))).join(" ")
        }
        _ => String::new(),
    }
}

/// The settings in flake8's section, and in those where Pylint keeps its built-ins.
fn ini(text: &str) -> Vec<Entry> {
    let (mut found, mut is_wanted) = (Vec::<Entry>::new(), false);
    for line in text.lines().filter_map(|it| it.split(['#', ';']).next()) {
        if line.starts_with('[') {
            let section = line.to_lowercase();
            is_wanted = ["flake8", "pylint", "variables", "main", "master"]
                .iter()
                .any(|it| section.contains(it));
        } else if !is_wanted {
            continue;
        } else if let Some((_, value)) = found.last_mut().filter(|_| line.starts_with([' ', '\t']))
        {
            value.push_str(line);
        } else if let Some((key, value)) = line.split_once(['=', ':']) {
            found.push((key.trim().to_owned(), value.to_owned()));
        }
    }
    found
}
