//! `package.json`: which package of the tree a name stands for, and which files it offers.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sextant_index::Snapshot;
use sextant_index::tree::join;
use sextant_resolve::is_test_path;
use sextant_resolve::language::{ancestors, manifests, normalise};

use super::json::Json;
use super::workspaces::Workspace;
use crate::typescript::resolve::package_of;
use crate::versions::{self, Bare};

/// In the order in which they decide what is installed.
const DEPENDENCY_TABLES: [&str; 4] =
    ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

pub(crate) struct Package {
    pub(crate) folder: String,
    pub(crate) manifest: Json,
}

/// What an entry of `exports` or `imports` leads to, by condition.
pub(crate) struct Target<'p> {
    folder: &'p str,
    value: &'p Json,
    star: &'p str,
}

impl Target<'_> {
    /// The paths under the first condition that applies, as Node chooses it.
    pub(crate) fn chosen(&self, applies: &dyn Fn(&str) -> bool) -> Vec<String> {
        match self.value {
            Json::Table(entries) => {
                let entries = entries.iter().filter(|(key, _)| key == "default" || applies(key));
                let mut paths = entries.map(|(_, value)| Self { value, ..*self }.chosen(applies));
                paths.find(|it| !it.is_empty()).unwrap_or_default()
            }
            Json::List(items) => {
                items.iter().flat_map(|value| Self { value, ..*self }.chosen(applies)).collect()
            }
            _ => self.all(),
        }
    }

    /// The paths under every condition.
    pub(crate) fn all(&self) -> Vec<String> {
        let within = |value| Self { value, ..*self }.all();
        match self.value {
            Json::Table(entries) => entries.iter().flat_map(|(_, value)| within(value)).collect(),
            Json::List(items) => items.iter().flat_map(within).collect(),
            // Any other string names another package.
            Json::Text(path) if path.starts_with("./") => {
                normalise(self.folder, &path.replace('*', self.star)).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Package {
    pub(crate) fn parse(folder: &str, text: &str) -> Option<Self> {
        Some(Self { folder: folder.to_owned(), manifest: Json::parse(text)? })
    }

    pub(crate) fn name(&self) -> &str {
        self.manifest.get("name").text().unwrap_or_default()
    }

    /// What `exports` gives for `.` or `./subpath`.
    pub(crate) fn exported<'p>(&'p self, subpath: &'p str) -> Option<Target<'p>> {
        let exports = self.manifest.get("exports");
        if exports.entries().iter().any(|(key, _)| key.starts_with('.')) {
            return self.entry(exports, subpath);
        }
        let main = Target { folder: &self.folder, value: exports, star: "" };
        (subpath == "." && exports.is_given()).then_some(main)
    }

    /// What `imports` gives for `#name`.
    pub(crate) fn imported<'p>(&'p self, specifier: &'p str) -> Option<Target<'p>> {
        self.entry(self.manifest.get("imports"), specifier)
    }

    fn entry<'p>(&'p self, table: &'p Json, specifier: &'p str) -> Option<Target<'p>> {
        let (_, value, star) = table.best_match(specifier)?;
        Some(Target { folder: &self.folder, value, star })
    }

    /// The paths that the fields older than `exports` give for its main file.
    pub(crate) fn mains(&self) -> Vec<String> {
        let fields = ["source", "module", "main", "types", "typings", "browser", "react-native"];
        let written = fields.iter().filter_map(|it| self.manifest.get(it).text());
        written.filter_map(|it| normalise(&self.folder, it)).collect()
    }

    /// Whether a bundler is told to put something else in place of the file at `path`.
    pub(crate) fn replaces(&self, path: &str) -> bool {
        let tables = ["browser", "react-native"].map(|it| self.manifest.get(it).entries());
        let mut replaced =
            tables.into_iter().flatten().filter_map(|it| normalise(&self.folder, &it.0));
        replaced.any(|it| {
            it.strip_prefix(path).is_some_and(|end| matches!(end, "" | ".js" | "/index.js"))
        })
    }

    pub(crate) fn has_dependencies(&self) -> bool {
        self.dependencies().next().is_some()
    }

    pub(crate) fn dependencies(&self) -> impl Iterator<Item = &str> {
        let entries = DEPENDENCY_TABLES.iter().flat_map(|it| self.manifest.get(it).entries());
        entries.map(|(name, _)| name.as_str())
    }

    /// The other names under which this package links to `other`.
    pub(crate) fn aliases_of(&self, other: &Self) -> impl Iterator<Item = &str> {
        let links = move |wanted: &str| {
            let place = wanted.split_once(':').map_or(wanted, |(_, place)| place);
            place.rsplit_once('@').is_some_and(|(name, _)| name == other.name())
                || normalise(&self.folder, place).is_some_and(|it| it == other.folder)
        };
        let entries = DEPENDENCY_TABLES.iter().flat_map(|it| self.manifest.get(it).entries());
        entries.filter(move |(_, it)| it.text().is_some_and(links)).map(|(name, _)| name.as_str())
    }

    /// The table that asks for `name`, and what it asks for.
    pub(crate) fn requirement(&self, name: &str) -> Option<(&'static str, &str)> {
        DEPENDENCY_TABLES
            .into_iter()
            .find_map(|it| Some((it, self.manifest.get(it).get(name).text()?)))
    }
}

/// Who answers an import of a package.
pub(crate) enum Provider<'p> {
    /// A package of the tree, and the subpath that is asked of it.
    Local(&'p Package, String),
    Installed,
    Unknown,
}

impl<'p> Provider<'p> {
    pub(crate) fn local(self) -> Option<(&'p Package, String)> {
        if let Self::Local(package, subpath) = self { Some((package, subpath)) } else { None }
    }
}

/// The packages of the tree.
pub(crate) struct Packages {
    by_folder: FxHashMap<String, Package>,
    /// The folders of those that bear each name, the shallowest first.
    by_name: FxHashMap<String, Vec<String>>,
    workspaces: FxHashMap<String, Workspace>,
}

impl Packages {
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let packages = manifests(snapshot, "package.json")
                .filter_map(|(folder, text)| Package::parse(folder, text));
            let by_folder: FxHashMap<_, _> = packages.map(|it| (it.folder.clone(), it)).collect();
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for package in by_folder.values() {
                by_name.entry(package.name().to_owned()).or_default().push(package.folder.clone());
            }
            by_name.values_mut().for_each(|it| it.sort_by_key(|it| (it.len(), it.clone())));
            let workspaces = snapshot.tree().top().all_folders().filter_map(|folder| {
                let manifest =
                    by_folder.get(folder.path()).map_or(&Json::Absent, |it| &it.manifest);
                Some((folder.path().to_owned(), Workspace::read(snapshot, folder, manifest)?))
            });
            Self { workspaces: workspaces.collect(), by_folder, by_name }
        })
    }

    pub(crate) fn at(&self, folder: &str) -> Option<&Package> {
        self.by_folder.get(folder)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Package> {
        self.by_folder.values()
    }

    /// The packages around a folder, innermost first.
    pub(crate) fn around(&self, folder: &str) -> impl Iterator<Item = &Package> {
        ancestors(folder).filter_map(|it| self.at(it))
    }

    /// What a package manager would put in `node_modules` for code in `folder`. A namesake in the
    /// tree counts only if it would be linked there.
    pub(crate) fn providing(
        &self,
        snapshot: &Snapshot<'_>,
        folder: &str,
        specifier: &str,
    ) -> Provider<'_> {
        let (name, rest) = specifier.split_at(package_of(specifier).len());
        let local = |package| Provider::Local(package, format!(".{rest}"));
        let own = self.around(folder).next().filter(|it| it.name() == name);
        if let Some(own) = own.filter(|it| it.manifest.get("exports").is_given()) {
            return local(own);
        }
        let asker = self.around(folder).find_map(|it| Some((it, it.requirement(name)?)));
        let Some((asker, (table, wanted))) = asker else {
            // A workspace links every member at its root, and a test runner maps a package's own name.
            let linked = ancestors(folder).find_map(|root| self.member_named(root, name));
            let linked = linked.or_else(|| self.around(folder).find(|it| it.name() == name));
            // With no release asked for and none installed, only the tree's own can be meant.
            let is_installed = || {
                ancestors(folder)
                    .any(|it| snapshot.exists_unindexed(&join(it, &format!("node_modules/{name}"))))
            };
            let is_fixture = |it: &Package| is_test_path(&join(&it.folder, "index.js"));
            let only = || self.named(name).find(|it| !is_fixture(it)).filter(|_| !is_installed());
            return match linked.or_else(only) {
                Some(package) if !name.is_empty() => local(package),
                _ if self.by_name.contains_key(name) => Provider::Unknown,
                _ => Provider::Installed,
            };
        };
        let workspace = ancestors(&asker.folder)
            .filter_map(|root| Some((root, self.workspaces.get(root)?)))
            .find(|(root, it)| *root == asker.folder || it.has_member(&asker.folder));
        let overridden = workspace.and_then(|(root, it)| Some((root, it.override_of(name)?)));
        let (start, wanted) = overridden.unwrap_or((&asker.folder, wanted));
        let member = |name| workspace.and_then(|(root, _)| self.member_named(root, name));
        let at_path = |path| self.at(&normalise(start, path)?).filter(|_| !path.starts_with('/'));
        let alias =
            wanted.strip_prefix("npm:").filter(|_| workspace.is_some_and(|it| it.1.links_aliases));
        let (name, wanted) = alias.map_or((name, wanted), |alias| {
            alias.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((alias, "*"))
        });
        let linked = match wanted.split_once(':') {
            Some(("file" | "link" | "portal", path)) => at_path(path),
            Some(("workspace", path)) if path.starts_with('.') => at_path(path),
            Some(("workspace", range)) => {
                let name = range.rsplit_once('@').map_or(name, |(other, _)| other);
                member(name).or_else(|| self.named(name).next())
            }
            None if wanted.starts_with('.') => at_path(wanted),
            None => {
                let links =
                    workspace.is_some_and(|it| it.1.links_by_range) || table == "peerDependencies";
                let fits = |it: &&Package| {
                    let version = it.manifest.get("version").text().unwrap_or_default();
                    versions::accepts(wanted, version, Bare::Exact)
                };
                return member(name)
                    .filter(|_| links)
                    .filter(fits)
                    .map_or(Provider::Installed, local);
            }
            Some(_) => return Provider::Installed,
        };
        linked.map_or(Provider::Unknown, local)
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Package> {
        self.by_name.get(name).into_iter().flatten().filter_map(|it| self.at(it))
    }

    fn member_named(&self, root: &str, name: &str) -> Option<&Package> {
        let workspace = self.workspaces.get(root)?;
        self.named(name).find(|it| workspace.has_member(&it.folder))
    }
}
