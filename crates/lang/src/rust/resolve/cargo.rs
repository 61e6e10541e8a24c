//! The packages of the tree, and what each depends on.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value as Toml};

use sextant_index::tree::join;
use sextant_index::{File, Snapshot};
use sextant_resolve::Module;
use sextant_resolve::language::{Located, ancestors, manifests, normalise};

use crate::versions::{self, Bare};

/// Every `Cargo.toml`, by folder.
type Tables<'s> = FxHashMap<&'s str, Table>;

#[derive(Debug)]
pub(super) struct Package {
    folder: String,
    pub(super) name: String,
    /// What code calls its library, and that library's root file.
    pub(super) library: (String, String),
    /// The root files that the manifest names outright.
    pub(super) targets: Vec<String>,
    /// Each dependency by the name that code uses, with its folder if that is in this tree.
    dependencies: FxHashMap<String, Option<String>>,
    pub(super) edition: u16,
}

impl PartialEq for Package {
    fn eq(&self, other: &Self) -> bool {
        self.folder == other.folder
    }
}

pub(super) struct Workspace {
    by_folder: FxHashMap<String, Package>,
    /// For each package's folder, the folders of the packages that it depends on, directly or not.
    reach: FxHashMap<String, FxHashSet<String>>,
}

impl Workspace {
    pub(super) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| Self::read(snapshot))
    }

    fn read(snapshot: &Snapshot<'_>) -> Self {
        let tables: Tables<'_> = manifests(snapshot, "Cargo.toml")
            .filter_map(|(folder, text)| Some((folder, text.parse().ok()?)))
            .collect();
        let packages = tables.keys().filter_map(|folder| Package::read(folder, &tables));
        let by_folder: FxHashMap<_, _> = packages.map(|it| (it.folder.clone(), it)).collect();
        let reach = by_folder.values().map(|package| {
            let (mut reached, mut waiting) = (FxHashSet::default(), vec![package]);
            while let Some(next) = waiting.pop() {
                let ours =
                    next.dependencies.values().flatten().filter_map(|folder| by_folder.get(folder));
                waiting.extend(ours.filter(|it| reached.insert(it.folder.clone())));
            }
            (package.folder.clone(), reached)
        });
        let reach = reach.collect();
        Self { by_folder, reach }
    }

    pub(super) fn package_of(&self, file: &File) -> Option<&Package> {
        ancestors(file.folder())
            .find_map(|folder| self.by_folder.get(folder))
            .filter(|_| !file.is_library())
    }

    /// Whether code in `file` can hold anything that `package` defines.
    pub(super) fn can_use(&self, file: &File, package: Option<&Package>) -> bool {
        let (Some(ours), Some(theirs)) = (self.package_of(file), package) else { return true };
        ours == theirs || self.reach[&ours.folder].contains(&theirs.folder)
    }

    /// The root of the crate that `name` means in `file`.
    pub(super) fn crate_named<'s>(
        &self,
        snapshot: &'s Snapshot<'_>,
        file: &File,
        name: &str,
    ) -> Located<'s> {
        if file.is_library() {
            return super::installed::crate_named(snapshot, file, name).unwrap_or(Located::Unknown);
        }
        let Some(own) = self.package_of(file) else { return Located::Unknown };
        let package = match own.dependencies.get(name) {
            Some(None) => None,
            Some(Some(folder)) => match self.by_folder.get(folder) {
                None => return Located::Unknown,
                package => package,
            },
            None => {
                let used =
                    own.dependencies.values().flatten().filter_map(|it| self.by_folder.get(it));
                [own].into_iter().chain(used).find(|it| it.library.0 == name)
            }
        };
        match package {
            Some(package) => snapshot
                .file(&package.library.1)
                .map_or(Located::Unknown, |root| Located::Module(Module::File(root))),
            None if own.dependencies.contains_key(name) => Located::External,
            // A library need not be called what its package is: `md-5` gives `md5`.
            None if own.dependencies.keys().any(|it| {
                it.split('_').any(|word| word == name)
                    || (name.len() > 2 && it.replace('_', "").contains(&name.replace('_', "")))
            }) =>
            {
                Located::Unknown
            }
            None => Located::Missing,
        }
    }
}

/// The edition in which a file is compiled; none outside any package.
pub(crate) fn edition_of(snapshot: &Snapshot<'_>, file: &File) -> Option<u16> {
    Workspace::of(snapshot).package_of(file).map(|it| it.edition)
}

impl Package {
    fn read(folder: &str, tables: &Tables<'_>) -> Option<Self> {
        let (manifest, root) = (tables.get(folder)?, Root::of(folder, tables)?);
        let text = |table: Option<&Toml>, key: &str| table?.get(key)?.as_str().map(str::to_owned);
        let (package, library) = (manifest.get("package"), manifest.get("lib"));
        let name = text(package, "name")?;
        let path_of = |target: Option<&Toml>| normalise(folder, &text(target, "path")?);
        let kinds = ["bin", "test", "example", "bench"]
            .into_iter()
            .filter_map(|kind| manifest.get(kind)?.as_array());
        let platforms = manifest
            .get("target")
            .and_then(Toml::as_table)
            .into_iter()
            .flat_map(Table::values)
            .filter_map(Toml::as_table);
        let lists =
            platforms.chain([manifest]).flatten().filter(|(key, _)| key.ends_with("dependencies"));
        let mut dependencies = FxHashMap::<_, Option<_>>::default();
        for (key, entry) in lists.filter_map(|(_, it)| it.as_table()).flatten() {
            let known = dependencies.entry(key.replace('-', "_")).or_default();
            *known = known.take().or_else(|| root.folder_of(key, entry, folder));
        }
        Some(Self {
            folder: folder.to_owned(),
            library: (
                text(library, "name").unwrap_or_else(|| name.replace('-', "_")),
                path_of(library).unwrap_or_else(|| join(folder, "src/lib.rs")),
            ),
            name,
            targets: kinds.flatten().filter_map(|it| path_of(Some(it))).collect(),
            dependencies,
            edition: root
                .package_field(manifest, "edition")
                .and_then(|it| it.parse().ok())
                .unwrap_or(2015),
        })
    }
}

/// The manifest at the top of a package's workspace, which alone may share settings and patch.
struct Root<'t> {
    folder: &'t str,
    manifest: &'t Table,
    tables: &'t Tables<'t>,
}

impl<'t> Root<'t> {
    fn of(package: &'t str, tables: &'t Tables<'t>) -> Option<Self> {
        let named = tables.get(package)?.get("package")?.get("workspace").and_then(Toml::as_str);
        let named = named.and_then(|it| Some(*tables.get_key_value(&*normalise(package, it)?)?.0));
        let is_root =
            |folder: &&str| tables.get(folder).is_some_and(|it| it.contains_key("workspace"));
        let folder = named.or_else(|| ancestors(package).find(is_root)).unwrap_or(package);
        Some(Self { folder, manifest: tables.get(folder)?, tables })
    }

    /// What `key.workspace = true` stands for.
    fn shared(&self, table: &str, key: &str) -> Option<&'t Toml> {
        self.manifest.get("workspace")?.get(table)?.get(key)
    }

    fn package_field(&self, manifest: &'t Table, key: &str) -> Option<&'t str> {
        let value = manifest.get("package")?.get(key)?;
        value.as_str().or_else(|| self.shared("package", key)?.as_str())
    }

    /// The folder of a dependency of the package at `from`, by its `path` or by a patch that fits.
    fn folder_of(&self, key: &str, entry: &'t Toml, from: &str) -> Option<String> {
        let (entry, from) = match entry.get("workspace") {
            Some(_) => (self.shared("dependencies", key)?, self.folder),
            None => (entry, from),
        };
        let text = |entry: &'t Toml, key| entry.get(key)?.as_str();
        if let Some(path) = text(entry, "path") {
            return normalise(from, path);
        }
        let name = text(entry, "package").unwrap_or(key);
        let source = text(entry, "git").or(text(entry, "registry")).unwrap_or("crates-io");
        let bare = |url: &'t str| url.trim_end_matches('/').trim_end_matches(".git");
        let sources = self.manifest.get("patch")?.as_table()?.iter();
        let patches =
            sources.filter(|(it, _)| bare(it) == bare(source)).filter_map(|it| it.1.as_table());
        let patches =
            patches.flatten().filter(|(key, it)| text(it, "package").unwrap_or(key) == name);
        let wanted = entry.as_str().or(text(entry, "version")).unwrap_or_default();
        patches.filter_map(|(_, it)| normalise(self.folder, text(it, "path")?)).find(|folder| {
            let version =
                self.tables.get(folder.as_str()).and_then(|it| self.package_field(it, "version"));
            version.is_none_or(|it| versions::accepts(wanted, it, Bare::Caret))
        })
    }
}
