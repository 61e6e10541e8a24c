//! The kinds of checker, one to a file. To add one, write its `detect` and call it below.

mod builds;
mod cargo;
mod commands;
mod go;
mod python;
mod typescript;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use sextant_index::{File, Folder, Tree};

use crate::checker::{Checker, Family, Tool, typed};
use crate::paths;

/// What these folders hold is installed, or is a test's input.
const FOREIGN_FOLDERS: [&str; 7] =
    ["node_modules", "vendor", "testdata", "fixtures", "__fixtures__", "site-packages", ".venv"];

/// The project's checkers, or else its `commands`. It runs nothing.
pub(crate) fn detect(root: &Path, tree: &Tree, commands: &[String]) -> Vec<Checker> {
    if !commands.is_empty() {
        return commands.iter().filter_map(|it| commands::checker(it)).collect();
    }
    let mut project = Project { root, tree, folders: Vec::new() };
    project.add(tree.top());
    let kinds = [typescript::detect, cargo::detect, go::detect, python::detect, builds::detect];
    kinds.into_iter().flat_map(|detect| detect(&project)).collect()
}

struct Project<'p> {
    root: &'p Path,
    tree: &'p Tree,
    /// The project's own, each before those in it.
    folders: Vec<&'p Folder>,
}

impl<'p> Project<'p> {
    fn add(&mut self, folder: &'p Folder) {
        self.folders.push(folder);
        let own = folder.folders().filter(|it| !FOREIGN_FOLDERS.contains(&it.name()));
        own.for_each(|it| self.add(it));
    }

    fn files_named(&self, name: &str) -> impl Iterator<Item = &'p File> {
        self.folders.iter().filter_map(move |it| it.file(name))
    }

    fn place(&self, path: &str) -> PathBuf {
        paths::normal(&self.root.join(path))
    }

    /// The checker that `program`, with `args`, is in `folder`.
    fn checker(
        &self,
        (name, family): (&str, &'static Family),
        folder: &str,
        (program_name, program): (&str, Option<PathBuf>),
        args: &[impl AsRef<str>],
        tool: impl Tool + 'static,
    ) -> Checker {
        let command = typed(self.root, folder, program_name, program.as_deref(), args);
        let (name, folder) = (name.to_owned(), folder.to_owned());
        Checker { name, family, folder, program, command, tool: Box::new(tool) }
    }
}

/// A package's folder, less the packages in it, and the folders that it uses.
#[derive(Clone, Default)]
struct Scope {
    folder: String,
    nested: Vec<String>,
    used: Vec<String>,
}

impl Scope {
    /// The scope of `folder`, which is one of `all`.
    fn among<'a>(folder: &str, all: impl IntoIterator<Item = &'a str>) -> Self {
        let nested = all.into_iter().filter(|it| *it != folder && paths::is_within(it, folder));
        Self { folder: folder.into(), nested: nested.map(Into::into).collect(), used: Vec::new() }
    }

    fn owns(&self, path: &str) -> bool {
        paths::is_within(path, &self.folder) && !is_in_any(path, &self.nested)
    }

    fn reaches(&self, path: &str) -> bool {
        self.owns(path) || is_in_any(path, &self.used)
    }
}

fn is_in_any(path: &str, folders: &[String]) -> bool {
    folders.iter().any(|it| paths::is_within(path, it))
}

/// All that `start` leads to along `edges`.
fn reachable(start: Vec<String>, edges: &HashMap<String, Vec<String>>) -> Vec<String> {
    let (mut reached, mut waiting) = (Vec::new(), start);
    while let Some(next) = waiting.pop() {
        if !reached.contains(&next) {
            waiting.extend(edges.get(&next).into_iter().flatten().cloned());
            reached.push(next);
        }
    }
    reached
}
