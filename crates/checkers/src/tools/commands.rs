//! The user's `checkCommands`. Nothing is known of what they read or write.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use sextant_syntax::dialect_of;
use sextant_verify::checkers::simple_commands;

use crate::checker::{Checker, Family, Tool};
use crate::diagnostic::{Level, Reading};
use crate::repeats::{launched, program_name};
use crate::site::{Failure, Site};
use crate::{paths, platform};

static FAMILY: Family = Family {
    name: "commands",
    reads: |_| true,
    outputs: &[],
    writes_anywhere: true,
    variables: &["CARGO", "RUST", "GO", "PYTHON", "VIRTUAL_ENV", "CONDA", "NODE", "JAVA", "DOTNET"],
};

struct Script {
    text: String,
    /// The programs that it starts, and where.
    programs: Vec<String>,
    folders: Vec<String>,
}

pub(super) fn checker(text: &str) -> Option<Checker> {
    let text = Some(text.trim()).filter(|it| !it.is_empty())?;
    let (mut programs, mut folders) = (Vec::new(), vec![String::new()]);
    for (folder, words) in simple_commands(text, Path::new("")) {
        let words = words.iter().map_while(Option::as_deref).collect_vec();
        programs
            .extend(launched(&words).first().filter(|it| **it != "cd").map(|it| it.to_string()));
        folders.extend(folder.and_then(|it| paths::follow("", it.to_str()?)));
    }
    let name = programs.first().map_or("check", |it| program_name(it));
    Some(Checker {
        name: name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "-"),
        family: &FAMILY,
        folder: String::new(),
        program: Some(platform::shell("").get_program().into()),
        command: text.to_owned(),
        tool: Box::new(Script {
            text: text.into(),
            programs,
            folders: folders.into_iter().unique().collect(),
        }),
    })
}

impl Script {
    fn reading(&self, output: &str, has_failed: bool, site: &Site<'_>) -> Reading {
        // A tool in another folder starts its paths there.
        let by_ending = |word: &str| {
            let ending = format!("/{}", word.trim_start_matches("./"));
            dialect_of(word).is_source().then_some(())?;
            let files = site.tree.files().filter(|it| it.path().ends_with(&ending));
            Some(files.exactly_one().ok()?.path().to_owned())
        };
        let locate = |word: &str| {
            self.folders.iter().find_map(|it| site.locate(it, word)).or_else(|| by_ending(word))
        };
        let mut diagnostics = site.read_with(output, &locate);
        for unstated in diagnostics.iter_mut().filter(|it| it.level == Level::Unstated) {
            unstated.level = if has_failed { Level::Error } else { Level::Lesser };
        }
        Reading { is_opaque: true, ..Reading::of(diagnostics) }
    }
}

impl Tool for Script {
    fn concerns(&self, _: &str) -> bool {
        true
    }

    fn covers(&self, path: &str) -> bool {
        dialect_of(path).is_source()
    }

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure> {
        // A command that names the root must lead to the copy as well.
        let [root, top] = [site.root, site.top].map(Path::to_string_lossy);
        let is_plain = top.chars().all(|c| c.is_alphanumeric() || "/\\:._-".contains(c));
        let script = if is_plain { self.text.replace(&*root, &top) } else { self.text.clone() };
        let mut command = platform::shell(&script);
        if site.is_copy() {
            // In a folder that they shared, Cargo would take the copy's crates for the user's.
            let own = site.scratch.join("cargo");
            command.env("CARGO_TARGET_DIR", &own).env("CARGO_BUILD_BUILD_DIR", &own);
            super::python::lead_imports_to_copy(&mut command, site);
        }
        let printed = site.run(&mut command)?;
        printed.vouches_for(self.reading(&printed.both(), printed.status != 0, site))
    }

    fn is_run_by(&self, program: &str, args: &[&str]) -> bool {
        self.text.split_whitespace().eq([program].into_iter().chain(args.iter().copied()))
    }

    fn read(&self, output: &str, site: &Site<'_>) -> Option<Reading> {
        Some(self.reading(output, true, site))
    }

    fn installed(&self) -> Vec<PathBuf> {
        self.programs.iter().filter_map(|it| paths::on_path(it)).collect()
    }
}
