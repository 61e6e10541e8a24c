//! `tsc` for each `tsconfig.json`, or `vue-tsc` or `svelte-check` where a package has components.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use globset::GlobSet;
use itertools::Itertools;
use serde_json::Value;
use sextant_index::tree::{ancestors, join, split};

use super::{Project, Scope, is_in_any, reachable};
use crate::checker::{Checker, Family, Tool, typed};
use crate::diagnostic::{Diagnostic, Pass, Reading};
use crate::paths::{self, entries, extension, strings};
use crate::patterns::{matcher, stem};
use crate::site::{Failure, Site};

static FAMILY: Family = Family {
    name: "typescript",
    reads: is_read,
    outputs: &[],
    writes_anywhere: false,
    variables: &["NODE"],
};
/// Projects that use each other's output, which they write wherever their settings say.
static BUILT: Family = Family { name: "typescript-build", writes_anywhere: true, ..FAMILY };

const CONFIG: &str = "tsconfig.json";
const TYPED: [&str; 4] = ["ts", "tsx", "mts", "cts"];
const UNTYPED: [&str; 4] = ["js", "jsx", "mjs", "cjs"];
const MAX_EXTENDS: usize = 8;
const TSC: &str = "tsc";
const SVELTE_CHECK: &str = "svelte-check";

fn is_read(path: &str) -> bool {
    [TYPED, UNTYPED].concat().contains(&extension(path))
        || ["json", "vue", "svelte"].contains(&extension(path))
}

/// A `tsconfig.json`, with what it extends. Its paths start at the root.
#[derive(Default)]
struct Config {
    path: String,
    files: Option<Vec<String>>,
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    aliased: Vec<String>,
    extended: Vec<String>,
    references: Vec<String>,
    options: serde_json::Map<String, Value>,
}

impl Config {
    fn read(project: &Project<'_>, path: &str) -> Self {
        let mut config = Self { path: path.to_owned(), ..Self::default() };
        let own = config.inherit(project, &project.place(path), 0);
        let references = own["references"].as_array().into_iter().flatten();
        let targets =
            references.filter_map(|it| paths::follow(split(path).0, it["path"].as_str()?));
        config.references =
            targets.map(|it| if it.ends_with(".json") { it } else { join(&it, CONFIG) }).collect();
        config
    }

    /// Takes in what the file at `place` sets, over what it extends, and returns its own settings.
    fn inherit(&mut self, project: &Project<'_>, place: &Path, depth: usize) -> Value {
        let (own, folder) = (paths::json(place), place.parent().unwrap_or(place));
        for base in strings(&own["extends"]).filter(|_| depth < MAX_EXTENDS) {
            let installed = folder.ancestors().map(|it| it.join("node_modules"));
            let starts = [folder.to_owned()].into_iter().chain(installed);
            let names = [base.to_owned(), format!("{base}.json"), format!("{base}/{CONFIG}")];
            let mut places = starts.cartesian_product(names).map(|(start, name)| start.join(name));
            if let Some(base) =
                places.find(|it| it.is_file()).and_then(|it| dunce::canonicalize(it).ok())
            {
                self.extended.extend(paths::below(project.root, &base));
                self.inherit(project, &base, depth + 1);
            }
        }
        let home = project.place(split(&self.path).0);
        let from = |start: &Path, it: &str| {
            let place =
                it.strip_prefix("${configDir}/").map_or_else(|| start.join(it), |it| home.join(it));
            paths::below(project.root, &paths::normal(&place))
        };
        for (key, list) in [
            ("files", &mut self.files),
            ("include", &mut self.include),
            ("exclude", &mut self.exclude),
        ] {
            if own[key].is_array() {
                *list = Some(strings(&own[key]).filter_map(|it| from(folder, it)).collect());
            }
        }
        let options = &own["compilerOptions"];
        let base = folder.join(options["baseUrl"].as_str().unwrap_or("."));
        let targets = entries(&options["paths"]).flat_map(|(_, it)| strings(it));
        self.aliased.extend(targets.filter_map(|it| from(&base, it)));
        self.options.extend(entries(options).map(|(key, value)| (key.clone(), value.clone())));
        own
    }

    fn folder(&self) -> &str {
        split(&self.path).0
    }

    fn patterns(&self) -> Vec<String> {
        match (&self.files, &self.include) {
            (None, None) => vec![self.folder().to_owned()],
            (files, include) => files.iter().chain(include).flatten().cloned().collect(),
        }
    }

    fn is_on(&self, option: &str) -> bool {
        self.options.get(option) == Some(&Value::Bool(true))
    }
}

struct Tsc {
    name: &'static str,
    config: Config,
    /// The `tsconfig.json` that led to it, which is itself unless that only lists projects.
    solution: String,
    args: Vec<String>,
    scope: Scope,
    /// Where its own files lie.
    stems: Vec<String>,
    matchers: std::sync::OnceLock<(GlobSet, GlobSet)>,
    is_incremental: bool,
    /// SvelteKit's program, which writes the types of routes.
    kit: Option<PathBuf>,
}

pub(super) fn detect(project: &Project<'_>) -> Vec<Checker> {
    let found = project.files_named(CONFIG).map(|it| (it.path().to_owned(), it.path().to_owned()));
    let (mut waiting, mut seen, mut configs) = (found.collect_vec(), Vec::new(), Vec::new());
    waiting.reverse();
    while let Some((path, solution)) = waiting.pop() {
        if !seen.contains(&path) && project.tree.file(&path).is_some() {
            let config = Config::read(project, &path);
            waiting.extend(config.references.iter().rev().map(|it| (it.clone(), solution.clone())));
            seen.push(path);
            configs.extend((!config.patterns().is_empty()).then_some((config, solution)));
        }
    }
    if configs.is_empty() {
        return Vec::new();
    }
    let mut uses = packages_used(project);
    for (config, _) in &configs {
        let referenced = config.references.iter().map(|it| split(it).0.to_owned());
        let others = referenced.filter(|it| it != config.folder()).collect_vec();
        uses.entry(config.folder().to_owned()).or_default().extend(others);
    }
    let stems = configs
        .iter()
        .map(|it| it.0.patterns().iter().map(|it| stem(it)).collect_vec())
        .collect_vec();
    let checker = |(at, (config, solution)): (usize, (Config, String))| {
        let folder = config.folder().to_owned();
        let package =
            ancestors(&folder).find(|it| project.tree.file(&join(it, "package.json")).is_some());
        let linked = [Some(&*folder), package].into_iter().flatten().filter_map(|it| uses.get(it));
        let mut used = reachable(linked.flatten().cloned().collect(), &uses);
        used.extend(
            config.aliased.iter().map(|it| stem(it)).chain(config.extended.iter().cloned()),
        );
        // An import may reach any file of the folder, but hardly one that is another project's.
        let nested = stems.iter().flatten().filter(|it| !paths::is_within(&folder, it));
        let scope = Scope { nested: nested.cloned().collect(), folder, used };
        checker(project, config, solution, scope, stems[at].clone())
    };
    configs.into_iter().enumerate().map(checker).collect()
}

/// For the folder of each package, those of the tree's packages that it has installed as links.
fn packages_used(project: &Project<'_>) -> HashMap<String, Vec<String>> {
    let read =
        |it: &sextant_index::File| (it.folder().to_owned(), paths::json(&project.place(it.path())));
    let manifests = project.files_named("package.json").map(read).collect_vec();
    let own: HashSet<_> = manifests.iter().filter_map(|(_, it)| it["name"].as_str()).collect();
    let used = |folder: &str, manifest: &Value| {
        let linked = |name: &String| {
            let mut places =
                ancestors(folder).map(|it| project.place(it).join("node_modules").join(name));
            let real = places.find_map(|it| dunce::canonicalize(it).ok())?;
            paths::below(project.root, &real).filter(|it| !it.contains("node_modules/"))
        };
        let kinds = ["dependencies", "devDependencies", "peerDependencies"];
        let names = kinds.into_iter().flat_map(|it| entries(&manifest[it])).map(|it| it.0);
        names.filter(|it| own.contains(it.as_str())).filter_map(linked).collect()
    };
    manifests.iter().map(|(folder, it)| (folder.clone(), used(folder, it))).collect()
}

fn checker(
    project: &Project<'_>,
    config: Config,
    solution: String,
    scope: Scope,
    stems: Vec<String>,
) -> Checker {
    let (folder, file) = (config.folder().to_owned(), split(&config.path).1.to_owned());
    let place = project.place(&folder);
    let has_components = |ending: &str| {
        let files =
            stems.iter().filter_map(|it| project.tree.folder(it)).flat_map(|it| it.all_files());
        let mut components = files.filter(|it| it.path().ends_with(ending)).peekable();
        components.peek().is_some() && {
            let included = matcher(&config.patterns());
            components.any(|it| included.is_match(it.path()))
        }
    };
    let is_installed =
        |name: &str| place.ancestors().any(|it| it.join("node_modules").join(name).exists());
    // Plain `tsc` takes each import of a component for an error.
    let name = match () {
        () if is_installed("vue") && has_components(".vue") => "vue-tsc",
        () if is_installed("svelte") && has_components(".svelte") => SVELTE_CHECK,
        () => TSC,
    };
    let uses_output =
        name != SVELTE_CHECK && config.references.iter().any(|it| split(it).0 != folder);
    let args = match () {
        () if name == SVELTE_CHECK => vec!["--tsconfig".to_owned(), format!("./{file}")],
        () if uses_output => vec!["-b".into(), file],
        () if file == CONFIG => vec!["--noEmit".into()],
        () => vec!["-p".into(), file, "--noEmit".into()],
    };
    let manifest = place
        .ancestors()
        .map(|it| it.join("node_modules/typescript/package.json"))
        .find(|it| it.is_file());
    let major = manifest.and_then(|it| {
        paths::json(&it)["version"].as_str()?.split('.').next()?.parse::<u32>().ok()
    });
    let program = paths::in_node_modules(&place, name).or_else(|| paths::on_path(name));
    let tool = Tsc {
        name,
        solution,
        args: args.clone(),
        scope,
        stems,
        matchers: Default::default(),
        // Before 4.0 it could not both keep its work and emit nothing.
        is_incremental: major.is_none_or(|it| it >= 4) && !config.options.contains_key("outFile"),
        kit: paths::in_node_modules(&place, "svelte-kit").filter(|_| name == SVELTE_CHECK),
        config,
    };
    let sync = tool
        .kit
        .as_deref()
        .map(|it| typed(project.root, &folder, "svelte-kit", Some(it), &["sync"]));
    let family = if uses_output { &BUILT } else { &FAMILY };
    let checker = project.checker((name, family), &folder, (name, program), &args, tool);
    Checker { command: sync.iter().chain([&checker.command]).join(" && "), ..checker }
}

impl Tsc {
    fn includes(&self, path: &str) -> bool {
        is_in_any(path, &self.stems) && {
            let build = || {
                (
                    matcher(&self.config.patterns()),
                    matcher(self.config.exclude.as_deref().unwrap_or_default()),
                )
            };
            let (included, excluded) = self.matchers.get_or_init(build);
            included.is_match(path) && !excluded.is_match(path)
        }
    }

    fn reading(&self, output: &str, site: &Site<'_>) -> Reading {
        let staged = |it: Diagnostic| {
            // Codes of four digits that start so are the parser's, or are about the settings.
            let number = it.code.strip_prefix("TS").unwrap_or_default();
            let is_early = it.path.ends_with(".json")
                || number.len() == 4 && ("1002"..="1199").contains(&number)
                || number.len() == 5 && number.starts_with("170")
                || ["1381", "1382", "1434"].contains(&number);
            Diagnostic { pass: if is_early { Pass::Syntax } else { Pass::Types }, ..it }
        };
        let built = |it: Diagnostic| Diagnostic { stops_dependents: self.emits(), ..staged(it) };
        Reading {
            is_opaque: self.emits(),
            ..Reading::of(site.read(output).into_iter().map(built).collect())
        }
    }
}

impl Tool for Tsc {
    fn concerns(&self, path: &str) -> bool {
        let reads_scripts = self.config.is_on("allowJs") || self.config.is_on("checkJs");
        let is_foreign_config =
            split(path).1.starts_with("tsconfig") && !self.scope.used.iter().any(|it| it == path);
        path == self.config.path
            || is_read(path)
                && !is_foreign_config
                && (reads_scripts || !UNTYPED.contains(&extension(path)))
                && (self.includes(path) || self.scope.reaches(path))
    }

    fn covers(&self, path: &str) -> bool {
        let is_checked = match extension(path) {
            "vue" | "svelte" => self.name != TSC,
            ending => {
                TYPED.contains(&ending) || UNTYPED.contains(&ending) && self.config.is_on("checkJs")
            }
        };
        is_checked && self.includes(path)
    }

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure> {
        let mut command = site.command()?;
        command.args(&self.args);
        if let Some(kit) = &self.kit {
            site.run(Command::new(kit).arg("sync"))?.vouches_for(Reading::default())?;
        }
        if self.name == SVELTE_CHECK {
            command.args(["--output", "machine", "--threshold", "error"]);
        } else if self.emits() {
            // The times of the copy's files say nothing of which output is current.
            command.args(["--pretty", "false", "--force"]);
        } else {
            command.args(["--pretty", "false"]);
            if self.config.is_on("emitDeclarationOnly") {
                command.args(["--emitDeclarationOnly", "false"]);
            }
            if self.is_incremental {
                command
                    .args(["--incremental", "--tsBuildInfoFile"])
                    .arg(site.scratch.join("tsbuildinfo"));
            }
        }
        let printed = site.run(&mut command)?;
        printed.vouches_or_refuses(self.reading(&printed.both(), site), "error TS")
    }

    fn is_run_by(&self, program: &str, args: &[&str]) -> bool {
        let (folder, mut project, mut builds) = (self.config.folder(), ".", false);
        for arg in args {
            match *arg {
                "-b" | "--build" => builds = true,
                "-p" | "--project" | "--tsconfig" | "--noEmit" | "--pretty" | "true" | "false"
                | "--incremental" => {}
                flag if flag.starts_with('-') => return false,
                path => project = path,
            }
        }
        let named = paths::follow(folder, project)
            .map(|it| if it.ends_with(".json") { it } else { join(&it, CONFIG) });
        program == self.name
            && named.is_some_and(|it| it == self.config.path || builds && it == self.solution)
    }

    /// `tsc -b` of a solution also names the errors of its other projects, which would seem new.
    fn read(&self, output: &str, site: &Site<'_>) -> Option<Reading> {
        let is_alone = self.name != SVELTE_CHECK
            && self.solution == self.config.path
            && self.config.references.is_empty();
        is_alone.then(|| self.reading(output, site))
    }

    fn emits(&self) -> bool {
        self.args[0] == "-b"
    }
}
