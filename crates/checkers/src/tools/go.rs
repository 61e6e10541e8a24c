//! `go vet`, for each module.

use std::collections::HashMap;
use std::panic::resume_unwind;
use std::path::Path;
use std::thread;

use itertools::Itertools;
use serde_json::Value;
use sextant_index::tree::{join, split};

use super::{Project, Scope, reachable};
use crate::checker::{Checker, Family, Tool};
use crate::diagnostic::{Diagnostic, Level, Pass, Reading};
use crate::paths::{self, entries, strings};
use crate::site::{Failure, Printed, Site};

static FAMILY: Family = Family {
    name: "go",
    reads: |_| true,
    outputs: &[],
    writes_anywhere: false,
    variables: &["GO", "CGO"],
};
/// Vet names only a package's first type error. This compiles without linking, and names them all.
const COMPILE: [&str; 8] = [
    "list",
    "-e",
    "-export",
    "-test",
    "-gcflags=-e",
    "-f",
    "{{with .Error}}{{.}}{{else}}{{if .Export}}built\t{{.ImportPath}}\t{{.Dir}}{{end}}{{end}}",
    "./...",
];
/// The files that the platform and the build tags let in, without loading what they import.
const LIST: [&str; 5] =
    ["list", "-e", "-find", "-json=Dir,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles", "./..."];
/// Ends the name of the unit of a package's tests.
const TESTS: &str = "_test.go";

struct Vet(Scope);

pub(super) fn detect(project: &Project<'_>) -> Vec<Checker> {
    let read = |file: &sextant_index::File| {
        (file.folder().to_owned(), paths::text(&project.place(file.path())).unwrap_or_default())
    };
    let modules = project.files_named("go.mod").map(read).collect_vec();
    let name_of = |text: &str| {
        text.lines()
            .find_map(|it| Some(it.strip_prefix("module")?.split_whitespace().next()?.to_owned()))
    };
    let named =
        modules.iter().filter_map(|(folder, text)| Some((name_of(text)?, folder))).collect_vec();
    let has_workspace = project.files_named("go.work").next().is_some();
    // Outside a workspace, a module gets the published version of any that it does not replace.
    let used = |text: &str| {
        let replaced = || text.lines().filter_map(|it| Some(it.split_once("=>")?.0));
        let is_used = |name: &str| {
            has_workspace || replaced().flat_map(str::split_whitespace).any(|it| it == name)
        };
        named.iter().filter(|it| is_used(&it.0)).map(|it| it.1.clone()).collect_vec()
    };
    let other =
        |folder: &String, text| used(text).into_iter().filter(|it| it != folder).collect_vec();
    let uses: HashMap<_, _> =
        modules.iter().map(|(it, text)| (it.clone(), other(it, text))).collect();
    let checker = |(folder, _): &(String, String)| {
        let scope = Scope::among(folder, modules.iter().map(|it| &*it.0));
        let tool = Vet(Scope { used: reachable(uses[folder].clone(), &uses), ..scope });
        project.checker(
            ("go-vet", &FAMILY),
            folder,
            ("go", paths::on_path("go")),
            &["vet", "./..."],
            tool,
        )
    };
    modules.iter().map(checker).collect()
}

fn unit_of(path: &str) -> String {
    let folder = split(path).0;
    if path.ends_with(TESTS) { join(folder, TESTS) } else { folder.to_owned() }
}

impl Tool for Vet {
    fn concerns(&self, path: &str) -> bool {
        let is_source = path.ends_with(".go") && !path.split('/').contains(&"testdata");
        (is_source || split(path).1 == "go.mod")
            && (self.0.owns(path) || self.0.reaches(path) && !path.ends_with(TESTS))
    }

    fn covers(&self, path: &str) -> bool {
        path.ends_with(".go") && self.concerns(path) && self.0.owns(path)
    }

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure> {
        let go = |args: &[&str]| site.run(site.command()?.args(args));
        // Vet starts by loading packages on one core, which leaves another for the list.
        let (vetted, listed) = thread::scope(|scope| {
            let listed = scope.spawn(|| go(&LIST));
            (go(&["vet", "-json", "./..."]), listed.join().unwrap_or_else(|it| resume_unwind(it)))
        });
        let vetted = vetted?;
        let mut reading = Reading::of(findings(&vetted.both(), site));
        reading.read = files_in(&listed?, site);
        if vetted.status == 0 {
            return Ok(reading);
        }
        let compiled = go(&COMPILE)?.both();
        for line in compiled.lines().filter_map(|it| it.strip_prefix("built\t")) {
            let Some((package, folder)) = line.split_once('\t') else { continue };
            let name = if package.ends_with(".test") { TESTS } else { "." };
            reading.passed.extend(
                paths::below(site.root, Path::new(folder)).map(|it| unit_of(&join(&it, name))),
            );
        }
        let mut errors = site.read(&compiled);
        // Of an import that cannot be found, only vet gives the place.
        let refusals = site.read(&vetted.stderr.replace("vet: ", ""));
        let is_named = |it: &Diagnostic| {
            errors.iter().any(|known| (&known.path, known.line) == (&it.path, it.line))
        };
        errors.extend(refusals.into_iter().filter(|it| !is_named(it)).collect_vec());
        reading.diagnostics.extend(errors.into_iter().map(|it| {
            let is_early = ["syntax error", "expected ", "package ", "no required module"];
            let is_early = is_early.iter().any(|start| it.message.starts_with(start));
            let pass = if is_early { Pass::Syntax } else { Pass::Types };
            Diagnostic {
                level: Level::Error,
                unit: unit_of(&it.path),
                pass,
                stops_dependents: true,
                ..it
            }
        }));
        // Status 1 is its own verdict, of which every line is part.
        match vetted.status {
            1 => vetted.vouches_or_refuses(reading, ""),
            _ => vetted.vouches_for(reading),
        }
    }

    fn is_run_by(&self, program: &str, args: &[&str]) -> bool {
        program == "go" && args == ["vet", "./..."]
    }

    fn holds(&self, unit: &str, path: &str) -> bool {
        unit == unit_of(path)
    }
}

fn files_in(listed: &Printed, site: &Site<'_>) -> Option<Vec<String>> {
    let mut files = Vec::new();
    for package in serde_json::Deserializer::from_str(&listed.stdout).into_iter::<Value>() {
        let package = package.ok()?;
        let folder = paths::below(site.root, Path::new(package["Dir"].as_str()?))?;
        let lists = entries(&package).filter(|it| it.1.is_array());
        files.extend(lists.flat_map(|it| strings(it.1)).map(|name| join(&folder, name)));
    }
    (listed.status == 0).then_some(files)
}

/// What the analyzers found: a JSON object for each package, among other lines.
fn findings(output: &str, site: &Site<'_>) -> Vec<Diagnostic> {
    let lines = output.lines().collect_vec();
    let objects = lines.split_inclusive(|it| *it == "}").filter_map(|lines| {
        let start = lines.iter().rposition(|it| *it == "{")?;
        serde_json::from_str::<Value>(&lines[start..].concat()).ok()
    });
    let mut text = String::new();
    for object in objects {
        for (analyzer, found) in entries(&object).flat_map(|(_, it)| entries(it)) {
            for finding in found.as_array().into_iter().flatten() {
                if let (Some(place), Some(message)) =
                    (finding["posn"].as_str(), finding["message"].as_str())
                {
                    text +=
                        &format!("{place}: error[{analyzer}]: {}\n", message.replace('\n', " "));
                }
            }
        }
    }
    let lint = |it: Diagnostic| Diagnostic { unit: unit_of(&it.path), pass: Pass::Lints, ..it };
    site.read(&text).into_iter().map(lint).collect()
}
