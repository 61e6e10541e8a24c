//! One checker of one package, and what a kind of checker must supply.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use sextant_index::tree::ancestors;

use crate::consent::Invocation;
use crate::diagnostic::Reading;
use crate::paths;
use crate::site::{Failure, Site};

/// What the checkers of one toolchain have in common. They share a copy of the tree.
pub(crate) struct Family {
    pub(crate) name: &'static str,
    /// Whether a file may bear on what they find.
    pub(crate) reads: fn(&str) -> bool,
    /// The names of the folders that they write, which a copy must have of its own.
    pub(crate) outputs: &'static [&'static str],
    /// They may write to any folder, so a copy borrows none but the dependencies.
    pub(crate) writes_anywhere: bool,
    /// How the names of the environment variables that they heed begin.
    pub(crate) variables: &'static [&'static str],
}

pub(crate) struct Checker {
    /// The start of its findings' rule.
    pub(crate) name: String,
    pub(crate) family: &'static Family,
    /// Where it runs, from the root.
    pub(crate) folder: String,
    /// None if it is not installed.
    pub(crate) program: Option<PathBuf>,
    /// As a person would type it there. It leaves out what only sets the format or the cache.
    pub(crate) command: String,
    pub(crate) tool: Box<dyn Tool>,
}

pub(crate) trait Tool: Send + Sync {
    /// Whether a change to this file calls for a run.
    fn concerns(&self, path: &str) -> bool;

    /// Whether a run checks this file.
    fn covers(&self, path: &str) -> bool;

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure>;

    /// Whether a command that passed, in the checker's folder, checked all that a run does.
    fn is_run_by(&self, program: &str, args: &[&str]) -> bool;

    /// What a run would have found, from the output of such a command that failed.
    fn read(&self, _output: &str, _site: &Site<'_>) -> Option<Reading> {
        None
    }

    /// What changes when the tool or a library is installed, besides the tree and the program.
    fn installed(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether it writes what it compiles, and so never runs in the user's tree.
    fn emits(&self) -> bool {
        false
    }

    /// Whether the file at `path` belongs to a diagnostic's unit.
    fn holds(&self, unit: &str, path: &str) -> bool {
        paths::is_within(path, unit)
    }
}

impl Checker {
    pub(crate) fn invocation(&self) -> Invocation {
        Invocation { command: self.command.clone(), folder: self.folder.clone() }
    }

    /// Its name, with its folder unless that is the root.
    pub(crate) fn title(&self) -> String {
        let name = &self.name;
        let folder = sextant_syntax::printable(&self.folder);
        if folder.is_empty() { name.clone() } else { format!("{name} in {folder}") }
    }
}

/// A command line for `folder`. A program that the project brings is named by its path.
pub(crate) fn typed(
    root: &Path,
    folder: &str,
    name: &str,
    program: Option<&Path>,
    args: &[impl AsRef<str>],
) -> String {
    let path = program.and_then(|program| {
        let (up, rest) = (ancestors(folder).enumerate())
            .find_map(|(up, it)| Some((up, paths::below(&root.join(it), program)?)))?;
        let start = if up == 0 && !rest.contains('/') { "./" } else { "" };
        Some(format!("{start}{}{rest}", "../".repeat(up)))
    });
    let words = [path.as_deref().unwrap_or(name)].into_iter().chain(args.iter().map(AsRef::as_ref));
    words.map(quoted).join(" ")
}

fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "./_-=:@+,*".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
