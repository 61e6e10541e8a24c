//! The type checkers that a Python package is configured for.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;
use sextant_index::tree::{ancestors, join, split};
use sextant_index::{Folder, PYTHON_ENVIRONMENTS, PYTHON_VARIABLES};

use super::{Project, Scope};
use crate::checker::{Checker, Family, Tool};
use crate::diagnostic::{Pass, Reading};
use crate::inputs::children;
use crate::paths::{self, extension, strings};
use crate::patterns::matcher;
use crate::platform::{self, SCRIPTS};
use crate::site::{Failure, Site};

static FAMILY: Family = Family {
    name: "python",
    reads: |path| ["py", "pyi", "typed", "toml", "ini", "cfg", "json"].contains(&extension(path)),
    outputs: &[".mypy_cache"],
    writes_anywhere: false,
    variables: &["PYTHON", "PYRIGHT", "MYPY", "TY_", "VIRTUAL_ENV", "CONDA_PREFIX"],
};

struct Kind {
    /// Its program, and its table in `pyproject.toml`.
    name: &'static str,
    /// Its own settings files.
    files: &'static [&'static str],
    verb: Option<&'static str>,
    format: &'static [&'static str],
    /// The setting that lists what it checks.
    included: &'static str,
}

const MYPY: &str = "mypy";
/// The modules beside the packages. Naming each would change the command that was agreed to.
const MODULES: &str = "*.py";
#[rustfmt::skip]
static KINDS: [Kind; 5] = [
    Kind {
        name: MYPY, files: &["mypy.ini", ".mypy.ini"], verb: None, included: "files",
        format: &["--show-column-numbers", "--show-error-codes", "--hide-error-context", "--no-pretty"],
    },
    Kind { name: "basedpyright", files: &[], verb: None, included: "include", format: &[] },
    Kind { name: "pyright", files: &["pyrightconfig.json"], verb: None, included: "include", format: &[] },
    Kind {
        name: "ty", files: &["ty.toml"], verb: Some("check"), included: "include",
        format: &["--output-format", "concise"],
    },
    Kind {
        name: "pyrefly", files: &["pyrefly.toml"], verb: Some("check"), included: "project-includes",
        format: &["--output-format", "min-text"],
    },
];

struct TypeChecker {
    kind: &'static Kind,
    args: Vec<String>,
    scope: Scope,
    selection: Selection,
    environment: Option<PathBuf>,
    program: Option<PathBuf>,
}

/// The files that a checker's settings and arguments give it.
struct Selection {
    folder: String,
    /// Patterns from the root. With none, it checks all.
    included: Vec<String>,
    excluded: Vec<String>,
    /// Mypy's exclusions are regular expressions instead.
    excluded_by_mypy: Vec<String>,
}

impl Selection {
    fn of(kind: &Kind, folder: &str, settings: &Value, args: &[String]) -> Self {
        let values = |key: &str| strings(&settings[key]).map(str::trim).collect_vec();
        let listed =
            |key: &str| values(key).into_iter().flat_map(|it| it.split(',')).map(str::trim);
        let modules = listed("packages").chain(listed("modules")).map(|it| it.replace('.', "/"));
        let modules = modules.flat_map(|it| [format!("**/{it}"), format!("**/{it}.py")]);
        let included = listed(kind.included).map(str::to_owned).chain(modules).chain(args.to_vec());
        let excluded = ["exclude", "ignore", "project-excludes"].into_iter().flat_map(values);
        let (excluded_by_mypy, excluded): (_, Vec<_>) =
            excluded.map(str::to_owned).partition(|_| kind.name == MYPY);
        let from_root = |it: String| paths::follow(folder, &it);
        Self {
            folder: folder.to_owned(),
            included: included.filter_map(from_root).collect(),
            excluded: excluded.into_iter().filter_map(from_root).collect(),
            excluded_by_mypy,
        }
    }

    fn holds(&self, path: &str) -> bool {
        let within = path[self.folder.len()..].trim_start_matches('/');
        let excludes = |it: &String| Regex::new(it).is_ok_and(|it| it.is_match(within));
        (self.included.is_empty() || matcher(&self.included).is_match(path))
            && !matcher(&self.excluded).is_match(path)
            && !self.excluded_by_mypy.iter().any(excludes)
    }
}

pub(super) fn detect(project: &Project<'_>) -> Vec<Checker> {
    let configured = project.folders.iter().map(|folder| (*folder, configured(project, folder)));
    let configured = configured.filter(|it| !it.1.is_empty()).collect_vec();
    let mut checkers = Vec::new();
    for (folder, kinds) in &configured {
        let (at, place) = (folder.path(), project.place(folder.path()));
        let environment = environment(project.root, at);
        let find = |name| {
            let own =
                environment.as_ref().and_then(|it| platform::program_in(&it.join(SCRIPTS), name));
            own.or_else(|| paths::in_node_modules(&place, name)).or_else(|| paths::on_path(name))
        };
        let mut scope = Scope::among(at, configured.iter().map(|it| it.0.path()));
        scope.used = environment.iter().flat_map(|it| editable_folders(project.root, it)).collect();
        let mut found = Vec::new();
        for (kind, settings) in kinds {
            // The fork reads pyright's settings.
            let fork = KINDS.iter().find(|it| it.name.strip_prefix("based") == Some(kind.name));
            let fork = fork.filter(|it| find(kind.name).is_none() && find(it.name).is_some());
            let kind = fork.unwrap_or(kind);
            let settings = settings.get("src").unwrap_or(settings);
            let mut args = Vec::from_iter(kind.verb.map(str::to_owned));
            if kind.name == MYPY
                && ["files", "packages", "modules"].iter().all(|it| settings.get(it).is_none())
            {
                args = packages(folder);
            }
            let selection = Selection::of(kind, at, settings, &args[kind.verb.iter().len()..]);
            let (program, scope, environment) =
                (find(kind.name), scope.clone(), environment.clone());
            let tool = TypeChecker {
                kind,
                args: args.clone(),
                scope,
                selection,
                environment,
                program: program.clone(),
            };
            found.push(project.checker(
                (kind.name, &FAMILY),
                at,
                (kind.name, program),
                &args,
                tool,
            ));
        }
        // Settings for a tool that is not installed, beside one that is, are an editor's.
        let has_any = found.iter().any(|it| it.program.is_some());
        found.retain(|it| it.program.is_some() == has_any);
        checkers.extend(found.into_iter().unique_by(|it| it.name.clone()));
    }
    checkers
}

/// The checkers that have settings in `folder`, with those.
fn configured(project: &Project<'_>, folder: &Folder) -> Vec<(&'static Kind, Value)> {
    let place = |name: &str| folder.file(name).map(|it| project.place(it.path()));
    let shared = place("pyproject.toml").map(|it| paths::toml(&it)).unwrap_or_default();
    let own = |name: &&str| {
        let file = place(name)?;
        match extension(name) {
            "json" => Some(paths::json(&file)),
            "toml" => Some(paths::toml(&file)),
            _ => Some(ini_section(&paths::text(&file)?, MYPY).unwrap_or_default()),
        }
    };
    let settings = |kind: &'static Kind| {
        let legacy =
            || ini_section(&paths::text(&place("setup.cfg").filter(|_| kind.name == MYPY)?)?, MYPY);
        let settings =
            kind.files.iter().find_map(own).or_else(|| shared["tool"].get(kind.name).cloned());
        Some((kind, settings.or_else(legacy)?))
    };
    KINDS.iter().filter_map(settings).collect()
}

fn ini_section(text: &str, name: &str) -> Option<Value> {
    let (_, rest) = text.split_once(&format!("[{name}]"))?;
    let section = rest.split("\n[").next()?.replace("\n ", " ").replace("\n\t", " ");
    let pairs = section.lines().filter_map(|it| it.split_once('='));
    Some(pairs.map(|(key, value)| (key.trim(), value.trim())).collect())
}

/// What to give mypy, which refuses a whole tree if two of its loose files have one name.
fn packages(folder: &Folder) -> Vec<String> {
    let has_code = |it: &Folder| it.all_files().any(|file| file.path().ends_with(".py"));
    let is_package = |it: &&Folder| match it.name() {
        "src" => has_code(it),
        name => {
            it.file("__init__.py").is_some()
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        }
    };
    let names = folder.folders().filter(is_package).map(|it| it.name().to_owned()).collect_vec();
    if names.iter().all(|it| it.starts_with("test")) {
        return vec![".".into()];
    }
    let has_modules = folder.files().any(|it| extension(it.name()) == "py");
    names.into_iter().chain(has_modules.then(|| MODULES.to_owned())).collect()
}

/// What [`packages`] stand for in one state of the tree, where some may not be yet.
fn present(packages: &[String], folder: &Path) -> Vec<PathBuf> {
    let is_module = |it: &PathBuf| {
        let Some(name) = it.file_stem().filter(|_| it.extension() == Some("py".as_ref())) else {
            return false;
        };
        let inner = folder.join("src").join(name);
        ![folder.join(name), inner.with_extension("py"), inner].iter().any(|it| it.exists())
    };
    let expanded = packages.iter().flat_map(|it| match &**it {
        MODULES => children(folder).into_iter().filter(is_module).collect(),
        name => vec![folder.join(name)],
    });
    let relative = |it: PathBuf| Some(Path::new(".").join(it.strip_prefix(folder).ok()?));
    expanded.filter(|it| it.exists()).filter_map(relative).collect()
}

/// The virtual environment in or above `folder`, or else the one that is active.
fn environment(root: &Path, folder: &str) -> Option<PathBuf> {
    let named = ancestors(folder).cartesian_product(PYTHON_ENVIRONMENTS);
    let mut own = named.map(|(folder, name)| root.join(join(folder, name)));
    let active = || PYTHON_VARIABLES.into_iter().find_map(env::var_os).map(PathBuf::from);
    own.find(|it| ["pyvenv.cfg", "conda-meta"].iter().any(|sign| it.join(sign).exists()))
        .or_else(active)
}

fn site_packages(environment: &Path) -> Vec<PathBuf> {
    let versions = children(&environment.join("lib")).into_iter();
    let versions = versions
        .filter(|it| it.file_name().is_some_and(|it| it.to_string_lossy().starts_with("py")));
    let all = versions.chain([environment.join("Lib")]).map(|it| it.join("site-packages"));
    all.filter(|it| it.is_dir()).collect()
}

/// The folders of the tree that are installed in place.
fn editable_folders(root: &Path, environment: &Path) -> Vec<String> {
    let files = site_packages(environment).into_iter().flat_map(|it| children(&it));
    let lists = files
        .filter(|it| it.extension().is_some_and(|it| it == "pth"))
        .filter_map(|it| paths::text(&it));
    let inside = |text: String| {
        text.lines().filter_map(|it| paths::below(root, Path::new(it.trim()))).collect_vec()
    };
    lists.flat_map(inside).collect()
}

/// A package that is installed in place would lead a run in the copy to the user's tree.
pub(super) fn lead_imports_to_copy(command: &mut Command, site: &Site<'_>) {
    let environment = environment(site.root, &site.checker.folder);
    let editable = environment.iter().flat_map(|it| editable_folders(site.root, it));
    let given = env::var_os("PYTHONPATH").unwrap_or_default();
    let given = env::split_paths(&given).filter(|it| !it.as_os_str().is_empty());
    let given = given.map(|it| paths::below(site.root, &it).map_or(it, |it| site.top.join(it)));
    let folders = given.chain(editable.map(|it| site.top.join(it))).collect_vec();
    if let Ok(folders) = env::join_paths(folders).as_deref()
        && !folders.is_empty()
    {
        command.env("PYTHONPATH", folders);
    }
}

fn is_source(path: &str) -> bool {
    ["py", "pyi"].contains(&extension(path))
}

impl Tool for TypeChecker {
    fn concerns(&self, path: &str) -> bool {
        let (folder, name) = split(path);
        let is_settings = name == "pyproject.toml" || self.kind.files.contains(&name);
        is_source(path) && self.scope.reaches(path) || is_settings && folder == self.scope.folder
    }

    fn covers(&self, path: &str) -> bool {
        is_source(path) && self.scope.owns(path) && self.selection.holds(path)
    }

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure> {
        let mut command = site.command()?;
        match self.kind.name {
            MYPY => command.args(present(&self.args, &site.folder())),
            _ => command.args(&self.args),
        };
        command.args(self.kind.format);
        if let Some(environment) = &self.environment {
            let (programs, others) =
                (environment.join(SCRIPTS), env::var_os("PATH").unwrap_or_default());
            let path =
                env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&others)));
            command.env("PATH", path.unwrap_or(others));
            if environment.join("pyvenv.cfg").is_file() {
                command.env("VIRTUAL_ENV", environment);
            }
            // From another environment, mypy would look for packages in its own.
            let is_apart = !self.program.as_ref().is_some_and(|it| it.starts_with(environment));
            if let Some(python) = platform::program_in(&programs, "python")
                .filter(|_| is_apart && self.kind.name == MYPY)
            {
                command.arg("--python-executable").arg(python);
            }
        }
        if site.is_copy() {
            lead_imports_to_copy(&mut command, site);
        }
        let printed = site.run(&mut command)?;
        // ty passes a project in which it finds nothing, as when an ignore file above hides it.
        if printed.stderr.contains("No python files found") {
            return Err(Failure::Crashed("it found no files".into()));
        }
        let mut diagnostics = site.read(&printed.both());
        // It is how mypy says that errors kept it from checking.
        if self.kind.name == MYPY && printed.status == 2 {
            diagnostics.iter_mut().for_each(|it| it.pass = Pass::Syntax);
        }
        printed.vouches_for(Reading::of(diagnostics))
    }

    fn is_run_by(&self, program: &str, args: &[&str]) -> bool {
        let args = args.iter().map(|it| it.trim_end_matches('/')).collect_vec();
        let is_all = args.strip_prefix(self.kind.verb.as_slice()) == Some(&["."]);
        program == self.kind.name && (is_all || args == self.args)
    }

    fn installed(&self) -> Vec<PathBuf> {
        let own = self.program.as_ref().and_then(|it| it.parent()?.parent());
        self.environment.as_deref().into_iter().chain(own).flat_map(site_packages).collect()
    }
}
