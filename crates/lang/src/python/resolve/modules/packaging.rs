//! Where top-level packages are, from the layout and from what build back ends are told.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::tree::{join, split};
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::normalise;
use toml::{Table, Value as Toml};

const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.cfg", "setup.py"];

#[derive(Default)]
pub(crate) struct Layout {
    /// For each name, the folders that hold a top-level package of that name.
    roots: FxHashMap<String, Vec<String>>,
    /// The roots that belong to a project with a manifest, and so can be installed.
    installable: FxHashSet<String>,
    /// Folders with no `__init__.py` that are part of a package's dotted name (PEP 420), each
    /// with its own dotted name.
    namespaces: FxHashMap<String, String>,
    /// setuptools' `package-dir`: dotted names, each with the folder that holds that package.
    mapped: Vec<(String, String)>,
    /// The names of the distributions that the tree depends on, spelled as modules.
    required: FxHashSet<String>,
}

impl Layout {
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let (mut layout, mut waiting) = (Self::default(), vec![snapshot.tree().top()]);
            while let Some(folder) = waiting.pop() {
                if is_project(folder) {
                    layout.add_project(snapshot, folder);
                }
                let lists =
                    folder.files_starting_with("requirements").filter_map(|it| snapshot.text(it));
                layout.required.extend(lists.flat_map(str::lines).map(required_name));
                for child in folder.folders() {
                    if initialiser(child).is_some() || layout.is_namespace(child) {
                        layout
                            .roots
                            .entry(child.name().to_owned())
                            .or_default()
                            .push(folder.path().to_owned());
                    } else {
                        waiting.push(child);
                    }
                }
            }
            layout
        })
    }

    fn add_project(&mut self, snapshot: &Snapshot<'_>, project: &Folder) {
        let Declared { name, package_dirs, requirements } = Declared::read(snapshot, project);
        self.required.extend(requirements);
        let mut roots = vec![project.path().to_owned(), join(project.path(), "src")];
        for (package, written) in package_dirs {
            let Some(folder) = normalise(project.path(), &written) else { continue };
            if package.is_empty() {
                roots.push(folder)
            } else {
                self.mapped.push((package, folder))
            }
        }
        // A distribution in a namespace is named after it, as `google-cloud-storage` is (PEP 423).
        if let Some((first, _)) = name.to_lowercase().split_once(['-', '.', '_']) {
            let mut levels: Vec<_> =
                roots.iter().filter_map(|it| snapshot.folder(&join(it, first))).collect();
            while let Some(level) = levels.pop() {
                let is_marker = |file: &File| file.name() == "py.typed";
                let outer = self.namespaces.get(split(level.path()).0);
                let is_bare = level.files().all(is_marker)
                    || roots[1..].iter().any(|it| it == split(level.path()).0);
                if initialiser(level).is_none() && (outer.is_some() || is_bare) {
                    let dotted =
                        outer.map_or(first.to_owned(), |it| format!("{it}.{}", level.name()));
                    self.namespaces.insert(level.path().to_owned(), dotted);
                    levels.extend(level.folders());
                }
            }
        }
        self.installable.extend(roots);
    }

    pub(super) fn roots_of(&self, top: &str) -> &[String] {
        self.roots.get(top).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_installable(&self, root: &Folder) -> bool {
        self.installable.contains(root.path())
    }

    pub(super) fn is_required(&self, top: &str) -> bool {
        self.required.contains(&top.to_lowercase())
    }

    pub(crate) fn required(&self) -> impl Iterator<Item = &str> {
        self.required.iter().map(String::as_str)
    }

    pub(super) fn is_namespace(&self, folder: &Folder) -> bool {
        self.namespaces.contains_key(folder.path())
    }

    /// The folders, in every project, that make up the same namespace package as `folder`.
    pub(super) fn portions(&self, folder: &Folder) -> Vec<&str> {
        let Some(dotted) = self.namespaces.get(folder.path()) else { return Vec::new() };
        let same = self.namespaces.iter().filter(|(_, it)| *it == dotted);
        same.map(|(path, _)| path.as_str()).sorted().collect()
    }

    /// The folder that is installed as the top-level package `name`, or as `name` in `parent`.
    pub(super) fn mapped(&self, parent: Option<&Folder>, name: &str) -> Option<&str> {
        let is_parent = |dotted: &str, parent: &Folder| {
            dotted.rsplit('.').next() == Some(parent.name())
                || self.mapped.iter().any(|(it, folder)| it == dotted && folder == parent.path())
        };
        let fits = |dotted: &str| match (dotted.rsplit_once('.'), parent) {
            (Some((outer, last)), Some(parent)) => last == name && is_parent(outer, parent),
            (None, None) => dotted == name,
            _ => false,
        };
        self.mapped.iter().find(|(dotted, _)| fits(dotted)).map(|(_, folder)| folder.as_str())
    }

    /// Whether the folder is installed inside another package than the one around it.
    pub(super) fn is_moved(&self, folder: &str) -> bool {
        self.mapped.iter().any(|(dotted, it)| it == folder && dotted.contains('.'))
    }
}

pub(super) fn is_project(folder: &Folder) -> bool {
    MANIFESTS.iter().any(|name| folder.file(name).is_some())
}

/// `flask_login` of `Flask-Login[extra] >= 1`.
pub(crate) fn required_name(requirement: &str) -> String {
    let name =
        requirement.trim().split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_')).next();
    name.unwrap_or_default().to_lowercase().replace('-', "_")
}

pub(super) fn initialiser(folder: &Folder) -> Option<&File> {
    folder.file("__init__.py").or_else(|| folder.file("__init__.pyi"))
}

/// What a project's `pyproject.toml` and `setup.cfg` say. `setup.py` is code, and is not read.
#[derive(Default)]
struct Declared {
    name: String,
    package_dirs: Vec<(String, String)>,
    requirements: Vec<String>,
}

impl Declared {
    fn read(snapshot: &Snapshot<'_>, project: &Folder) -> Self {
        let text = |name| project.file(name).and_then(|it| snapshot.text(it)).unwrap_or_default();
        let mut declared = Self::default();
        let mut key = "";
        for line in text("setup.cfg").lines() {
            let mut value = line.trim();
            if !line.starts_with([' ', '\t']) {
                (key, value) = line.split_once('=').map_or(("", ""), |(a, b)| (a.trim(), b.trim()));
            }
            match (key, value.split_once('=')) {
                ("name", None) => value.clone_into(&mut declared.name),
                ("install_requires", _) => declared.requirements.push(required_name(value)),
                ("package_dir", Some((name, folder))) => {
                    declared.package_dirs.push((name.trim().to_owned(), folder.trim().to_owned()))
                }
                _ => {}
            }
        }
        let toml = Toml::Table(text("pyproject.toml").parse::<Table>().unwrap_or_default());
        let get = |keys: &[&str]| keys.iter().try_fold(&toml, |it, key| it.get(key));
        let name = get(&["project", "name"]).or(get(&["tool", "poetry", "name"]));
        if let Some(name) = name.and_then(Toml::as_str) {
            name.clone_into(&mut declared.name);
        }
        let dirs = get(&["tool", "setuptools", "package-dir"]).and_then(Toml::as_table);
        let dirs = dirs
            .into_iter()
            .flatten()
            .filter_map(|(name, it)| Some((name.clone(), it.as_str()?.to_owned())));
        declared.package_dirs.extend(dirs);
        let table = |keys: &[&str]| get(keys).and_then(Toml::as_table).into_iter().flatten();
        let groups =
            table(&["project", "optional-dependencies"]).chain(table(&["dependency-groups"]));
        let lists = groups.map(|(_, list)| list).chain(get(&["project", "dependencies"]));
        let listed = lists.filter_map(Toml::as_array).flatten().filter_map(Toml::as_str);
        let keyed = table(&["tool", "poetry", "dependencies"]).map(|(name, _)| name.as_str());
        declared.requirements.extend(listed.chain(keyed).map(required_name));
        declared
    }
}
