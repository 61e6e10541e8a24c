//! `cargo check`, for each workspace.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use sextant_index::tree::split;

use super::{Project, Scope, is_in_any, reachable};
use crate::checker::{Checker, Family, Tool};
use crate::diagnostic::{Diagnostic, Level, Pass, Reading};
use crate::inputs::children;
use crate::paths::{self, entries, strings};
use crate::site::{Failure, Site, distinct};

static FAMILY: Family = Family {
    name: "cargo",
    reads: |_| true,
    outputs: &["target"],
    writes_anywhere: false,
    variables: &["CARGO", "RUST"],
};
const ARGS: [&str; 4] = ["check", "--workspace", "--all-targets", "--keep-going"];
const MANIFEST: &str = "Cargo.toml";
/// The errors of name resolution, and those found only in a function whose types are sound.
const IMPORT_CODES: [u32; 9] = [364, 365, 405, 412, 428, 432, 433, 463, 583];
#[rustfmt::skip]
const FLOW_CODES: [u32; 23] = [
    4, 5, 133, 373, 381, 382, 384, 499, 500, 501, 502, 503, 505, 506, 507, 508, 509, 515, 521, 594,
    596, 597, 716,
];

struct Cargo {
    scope: Scope,
    /// Whether a bare `cargo check` takes in every member.
    needs_workspace_flag: bool,
    /// The names of all packages in the tree.
    packages: Vec<String>,
}

pub(super) fn detect(project: &Project<'_>) -> Vec<Checker> {
    let read = |file: &sextant_index::File| {
        (file.folder().to_owned(), paths::toml(&project.place(file.path())))
    };
    let manifests = project.files_named(MANIFEST).map(read).collect_vec();
    let is_member = |folder: &str| {
        manifests.iter().any(|(top, manifest)| {
            let excluded =
                strings(&manifest["workspace"]["exclude"]).filter_map(|it| paths::follow(top, it));
            manifest.get("workspace").is_some()
                && paths::is_within(folder, top)
                && !is_in_any(folder, &excluded.collect_vec())
        })
    };
    let is_top = |(folder, manifest): &&(String, Value)| {
        manifest.get("workspace").is_some()
            || manifest.get("package").is_some() && !is_member(folder)
    };
    let tops = manifests.iter().filter(is_top).collect_vec();
    let uses: HashMap<_, _> =
        manifests.iter().map(|(folder, it)| (folder.clone(), paths_used(folder, it))).collect();
    let names = manifests.iter().filter_map(|(_, it)| it["package"]["name"].as_str());
    let packages = names.unique().map(str::to_owned).collect_vec();
    let checker = |(folder, manifest): &&(String, Value)| {
        let mut scope = Scope::among(folder, tops.iter().map(|it| &*it.0));
        let members = uses.iter().filter(|(it, _)| scope.owns(it));
        scope.used = reachable(members.flat_map(|it| it.1.clone()).collect(), &uses);
        let needs_workspace_flag = manifest["workspace"].get("default-members").is_some()
            || manifest.get("package").is_some() && manifest.get("workspace").is_some();
        let tool = Cargo { scope, needs_workspace_flag, packages: packages.clone() };
        project.checker(("cargo", &FAMILY), folder, ("cargo", paths::on_path("cargo")), &ARGS, tool)
    };
    tops.iter().map(checker).collect()
}

/// The folders of the dependencies that a manifest names by their paths.
fn paths_used(folder: &str, table: &Value) -> Vec<String> {
    let used = |(key, value): (&String, &Value)| match (&**key, value.as_str()) {
        ("path", Some(path)) if !path.ends_with(".rs") => {
            Vec::from_iter(paths::follow(folder, path))
        }
        _ => paths_used(folder, value),
    };
    entries(table).flat_map(used).collect()
}

impl Cargo {
    /// Lets the copy use the dependencies that are built already. Cargo names a package's files by
    /// its path in the workspace and its profile, and would take the copy's for the user's. So the
    /// copy's packages get a profile that differs in a way that no check notices.
    fn share_dependencies(&self, command: &mut Command, site: &Site<'_>) {
        let built = site.root.join(&self.scope.folder).join("target");
        let chosen =
            ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"].into_iter().find_map(env::var_os);
        let chosen = chosen.map(|it| site.root.join(&self.scope.folder).join(it));
        if let Some(folder) = Some(chosen.unwrap_or(built)).filter(|it| it.is_dir()) {
            command.env("CARGO_TARGET_DIR", paths::normal(&folder));
        }
        // The baseline may have packages that are gone.
        let earlier = manifests_below(site.top);
        let earlier = earlier
            .iter()
            .filter_map(|it| Some(paths::toml(it)["package"]["name"].as_str()?.to_owned()));
        let is_name = |it: &String| it.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        for name in self.packages.iter().cloned().chain(earlier).unique().filter(is_name) {
            command
                .arg("--config")
                .arg(format!("profile.dev.package.\"{name}\".codegen-units=251"));
        }
    }
}

fn manifests_below(folder: &Path) -> Vec<PathBuf> {
    let is_own =
        |it: &PathBuf| it.is_dir() && !it.is_symlink() && !it.join("CACHEDIR.TAG").exists();
    let inner = children(folder).into_iter().filter(is_own).flat_map(|it| manifests_below(&it));
    inner.chain(Some(folder.join(MANIFEST)).filter(|it| it.is_file())).collect()
}

impl Tool for Cargo {
    fn concerns(&self, path: &str) -> bool {
        (path.ends_with(".rs") || [MANIFEST, "Cargo.lock"].contains(&split(path).1))
            && self.scope.reaches(path)
    }

    fn covers(&self, path: &str) -> bool {
        path.ends_with(".rs") && self.scope.owns(path)
    }

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure> {
        let mut command = site.command()?;
        command.args(ARGS).args(["--quiet", "--message-format=json"]);
        if site.is_copy() {
            self.share_dependencies(&mut command, site);
        }
        let printed = site.run(&mut command)?;
        let (mut reading, mut outputs) = (Reading::default(), Vec::new());
        for record in printed.stdout.lines().filter_map(|it| serde_json::from_str::<Value>(it).ok())
        {
            let first_file = record["target"]["src_path"].as_str().unwrap_or_default();
            let Some(unit) = paths::below(site.root, Path::new(first_file)) else { continue };
            match record["reason"].as_str() {
                Some("compiler-artifact") => {
                    reading.passed.push(unit);
                    outputs.extend(strings(&record["filenames"]).take(1).map(PathBuf::from));
                }
                Some("compiler-message") => {
                    reading.diagnostics.extend(error(&record["message"], unit, site))
                }
                _ => {}
            }
        }
        reading.read =
            outputs.iter().map(|it| sources_of(it, site)).flatten_ok().try_collect().ok();
        reading.diagnostics = distinct(reading.diagnostics);
        // A crate is checked twice, with its tests and without, and may pass only once.
        reading.passed.retain(|unit| !reading.diagnostics.iter().any(|it| it.unit == *unit));
        printed.vouches_or_refuses(reading, "error")
    }

    fn is_run_by(&self, program: &str, args: &[&str]) -> bool {
        let ["check" | "clippy" | "build" | "test", flags @ ..] = args else { return false };
        let is_harmless = |it: &&str| {
            ARGS.contains(it) || ["--all", "-q", "--quiet", "--locked", "--offline"].contains(it)
        };
        program == "cargo"
            && flags.iter().all(is_harmless)
            && (flags.contains(&"--all-targets") || args[0] == "test")
            && (flags.contains(&"--workspace")
                || flags.contains(&"--all")
                || !self.needs_workspace_flag)
    }

    fn installed(&self) -> Vec<PathBuf> {
        let home = |variable, name| {
            env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(name)))
        };
        let rustup = home("RUSTUP_HOME", ".rustup").unwrap_or_default();
        let compilers = children(&rustup.join("toolchains")).into_iter().map(|it| it.join("bin"));
        let settings = home("CARGO_HOME", ".cargo").map(|it| it.join("config.toml"));
        compilers.chain(settings).chain([rustup.join("settings.toml")]).collect()
    }

    fn holds(&self, first_file: &str, path: &str) -> bool {
        match split(first_file) {
            (folder, "lib.rs" | "main.rs") => paths::is_within(path, folder),
            _ => path == first_file,
        }
    }
}

/// The files from which `output` was made, by the list that the compiler leaves beside it.
fn sources_of(output: &Path, site: &Site<'_>) -> Result<Vec<String>, ()> {
    let name = output.file_stem().and_then(|it| it.to_str()).ok_or(())?;
    let folder = output.parent().ok_or(())?;
    // A build script's list is named for its folder.
    let hash = folder.file_name().and_then(|it| it.to_str()?.rsplit('-').next()).ok_or(())?;
    let names = [
        name.strip_prefix("lib").unwrap_or(name).to_owned(),
        format!("{}-{hash}", name.replace('-', "_")),
    ];
    let list = names.iter().find_map(|it| paths::text(&folder.join(format!("{it}.d")))).ok_or(())?;
    // Each source has a line to itself, as a target with no needs.
    let sources = list.lines().filter_map(|it| it.strip_suffix(':'));
    Ok(sources
        .filter_map(|it| site.locate(&site.checker.folder, &it.replace("\\ ", " ")))
        .collect())
}

fn error(message: &Value, unit: String, site: &Site<'_>) -> Option<Diagnostic> {
    (message["level"] == "error").then_some(())?;
    let primary = message["spans"].as_array()?.iter().find(|it| it["is_primary"] == true)?;
    // An error in a library's macro belongs to the line that calls it.
    let spans = std::iter::successors(Some(primary), |it| it["expansion"].get("span"));
    let located = |it: &'_ Value| {
        Some((site.locate(&site.checker.folder, it["file_name"].as_str()?)?, it.clone()))
    };
    let (path, span) =
        spans.filter_map(located).find_or_first(|it| Path::new(&it.0).is_relative())?;
    let code = message["code"]["code"].as_str().unwrap_or_default();
    let pass = match code.strip_prefix('E').and_then(|it| it.parse().ok()) {
        Some(number) if IMPORT_CODES.contains(&number) => Pass::Imports,
        Some(number) if FLOW_CODES.contains(&number) => Pass::Flow,
        Some(_) => Pass::Types,
        None if code.is_empty() => Pass::Syntax,
        None => Pass::Lints,
    };
    let said = [&message["message"], &primary["label"]].into_iter().filter_map(Value::as_str);
    let mut notes = message["children"].as_array().into_iter().flatten();
    let help = notes.find(|it| it["level"] == "help").and_then(|it| {
        let (text, fix) =
            (it["message"].as_str()?, it["spans"][0]["suggested_replacement"].as_str());
        let fix = fix.map(str::trim).filter(|it| !it.is_empty() && !it.contains('\n'));
        Some(fix.map_or_else(|| text.to_owned(), |fix| format!("{text}: `{fix}`")))
    });
    let number = |key: &str| span[key].as_u64().and_then(|it| u32::try_from(it).ok());
    Some(Diagnostic {
        path,
        line: number("line_start")?.max(1),
        column: number("column_start")?,
        level: Level::Error,
        code: code.to_owned(),
        message: said.filter(|it| !it.is_empty()).join(": "),
        help,
        unit,
        pass,
        stops_dependents: true,
    })
}
