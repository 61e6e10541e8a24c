//! `tsconfig.json` and `jsconfig.json`: which projects hold a file, and what each says of modules.

use std::sync::Arc;

use elsa::sync::FrozenMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::Dialect;
use sextant_index::tree::{join, split};
use sextant_index::{File, Snapshot};
use sextant_resolve::language::{ancestors, normalise};

use super::json::Json;
use super::packages::Packages;
use crate::globs;

/// More files than this under one config's `extends` are a cycle.
const MAX_EXTENDED: usize = 32;

/// One project, with all that it inherits. Every path starts at the root.
pub(crate) struct Config {
    path: String,
    pub(crate) base_url: Option<String>,
    /// The table `paths`, with its targets made to start at the root.
    pub(crate) paths: Json,
    /// Folders merged into one, so that a relative import may be in any of them.
    pub(crate) root_dirs: Vec<String>,
    pub(crate) module_suffixes: Vec<String>,
    pub(crate) custom_conditions: Vec<String>,
    /// Whether the condition `node` applies; none where the config leaves that to a default.
    pub(crate) is_for_node: Option<bool>,
    /// Where the compiler writes, and the folder whose layout it copies there.
    pub(crate) out_dirs: Vec<String>,
    pub(crate) root_dir: Option<String>,
    /// It has no usual name and lists no files, so it is only there to be extended, unless
    /// `references` name it.
    is_base: bool,
    takes_javascript: bool,
    files: Vec<String>,
    include: Vec<String>,
    exclude: Vec<String>,
    references: Vec<String>,
}

/// A config file and those that it extends, strongest first, each with its folder.
struct Layers<'s>(Vec<(&'s str, Json)>);

impl<'s> Layers<'s> {
    fn read(snapshot: &'s Snapshot<'_>, file: &'s File) -> Self {
        let (mut layers, mut waiting) = (Vec::new(), vec![file]);
        while let Some(file) = waiting.pop().filter(|_| layers.len() < MAX_EXTENDED) {
            let Some(json) = snapshot.text(file).and_then(Json::parse) else { continue };
            waiting
                .extend(json.get("extends").texts().filter_map(|it| extended(snapshot, file, it)));
            layers.push((file.folder(), json));
        }
        Self(layers)
    }

    /// The value at a path of keys, with the folder of the file that sets it. `null` unsets one.
    fn get(&self, keys: &[&str]) -> (&'s str, &Json) {
        let mut values = (self.0.iter())
            .map(|(folder, json)| (*folder, keys.iter().fold(json, |it, key| it.get(key))));
        values.find(|(_, it)| **it != Json::Absent).unwrap_or(("", &Json::Absent))
    }

    fn option(&self, name: &str) -> &Json {
        self.get(&["compilerOptions", name]).1
    }

    fn paths(&self, keys: &[&str]) -> Vec<String> {
        let (folder, value) = self.get(keys);
        value.texts().filter_map(|it| self.path(folder, it)).collect()
    }

    fn path(&self, folder: &str, written: &str) -> Option<String> {
        let written = written.replace('\\', "/");
        match written.strip_prefix("${configDir}") {
            Some(rest) => normalise(self.0.first()?.0, rest),
            None => normalise(folder, &written),
        }
    }
}

/// The file that `extends` names, by its path or through a package of the tree.
fn extended<'s>(snapshot: &'s Snapshot<'_>, from: &File, specifier: &str) -> Option<&'s File> {
    let paths = if specifier.starts_with("./") || specifier.starts_with("../") {
        Vec::from_iter(normalise(from.folder(), specifier))
    } else {
        let packages = Packages::of(snapshot);
        let (package, subpath) = packages.providing(snapshot, from.folder(), specifier).local()?;
        let mut paths = package.exported(&subpath).map(|it| it.all()).unwrap_or_default();
        paths.extend(normalise(&package.folder, &subpath));
        paths
    };
    paths.iter().find_map(|path| {
        let forms = [path.clone(), format!("{path}.json"), join(path, "tsconfig.json")];
        forms.iter().filter_map(|it| snapshot.file(it)).find(|it| it.dialect() == Dialect::Json)
    })
}

impl Config {
    fn read(snapshot: &Snapshot<'_>, file: &File) -> Self {
        let (layers, folder) = (Layers::read(snapshot, file), file.folder());
        let folders = |name| layers.paths(&["compilerOptions", name]);
        let texts = |name| layers.option(name).texts().map(str::to_owned).collect();
        let base_url = folders("baseUrl").pop();
        let (written_in, table) = layers.get(&["compilerOptions", "paths"]);
        let start = base_url.as_deref().unwrap_or(written_in);
        let paths = table.entries().iter().map(|(pattern, targets)| {
            let targets = targets.texts().filter_map(|it| layers.path(start, it)).map(Json::Text);
            (pattern.clone(), Json::List(targets.collect()))
        });
        let lists_files = ["files", "include"].iter().any(|key| layers.get(&[key]).1.is_given());
        let resolution =
            layers.option("moduleResolution").text().or(layers.option("module").text());
        let references = layers.0.first().map_or(&[][..], |(_, own)| own.get("references").items());
        let references =
            references.iter().filter_map(|it| layers.path(folder, it.get("path").text()?));
        // What SvelteKit's generated base lists, where it has yet to be generated.
        let mut bases = layers.0.iter().flat_map(|(_, json)| json.get("extends").texts());
        let by_default = match bases.any(|it| it.contains(".svelte-kit/")) {
            true => ["src", "test", "tests", "vite.config.*"].map(|it| join(folder, it)).to_vec(),
            false => vec![folder.to_owned()],
        };
        Self {
            path: file.path().to_owned(),
            paths: Json::Table(paths.collect()),
            root_dirs: folders("rootDirs"),
            module_suffixes: texts("moduleSuffixes"),
            custom_conditions: texts("customConditions"),
            is_for_node: match resolution.map(str::to_ascii_lowercase).as_deref() {
                Some("node16" | "node18" | "node20" | "nodenext") => Some(true),
                Some("bundler" | "preserve") => Some(false),
                _ => None,
            },
            out_dirs: [folders("outDir"), folders("declarationDir")].concat(),
            root_dir: folders("rootDir").pop(),
            is_base: !lists_files && !is_default(file.name()),
            takes_javascript: file.name().starts_with("jsconfig")
                || ["allowJs", "checkJs"].iter().any(|it| *layers.option(it) == Json::Flag(true)),
            files: layers.paths(&["files"]),
            include: if lists_files { layers.paths(&["include"]) } else { by_default },
            exclude: layers.paths(&["exclude"]),
            references: references
                .map(|it| if it.ends_with(".json") { it } else { join(&it, "tsconfig.json") })
                .collect(),
            base_url,
        }
    }

    pub(crate) fn folder(&self) -> &str {
        split(&self.path).0
    }

    fn holds(&self, file: &File) -> bool {
        let path = file.path();
        let is_under = |pattern: &str| ancestors(path).any(|it| globs::fits(pattern, it));
        // `src` stands for all that is beneath it, and `src/*` does not.
        let includes = |pattern: &String| {
            if split(pattern).1.contains('*') {
                globs::fits(pattern, path)
            } else {
                is_under(pattern)
            }
        };
        self.files.iter().any(|it| it == path)
            || ((self.takes_javascript || file.dialect() != Dialect::JavaScript)
                && self.include.iter().any(includes)
                && !self.exclude.iter().any(|it| is_under(it)))
    }
}

/// The projects whose settings apply to one file, the likeliest first.
pub(crate) struct Projects<'c> {
    pub(crate) configs: Vec<&'c Config>,
    /// They list the file. If not, they are only the nearest, and something else may build it.
    pub(crate) hold_it: bool,
}

/// The configs of the tree, each read when it is first needed.
pub(crate) struct Configs {
    by_path: FrozenMap<String, Box<Config>>,
    /// The paths of those in each folder, the one that editors open first.
    by_folder: FxHashMap<String, Vec<String>>,
}

impl Configs {
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let mut by_folder = FxHashMap::default();
            for folder in snapshot.tree().top().all_folders() {
                let named = ["tsconfig", "jsconfig"].map(|it| folder.files_starting_with(it));
                let mut files: Vec<_> = named
                    .into_iter()
                    .flatten()
                    .filter(|it| it.dialect() == Dialect::Json)
                    .collect();
                files.sort_by_key(|it| !is_default(it.name()));
                let paths: Vec<_> = files.iter().map(|it| it.path().to_owned()).collect();
                if !paths.is_empty() {
                    by_folder.insert(folder.path().to_owned(), paths);
                }
            }
            Self { by_path: Default::default(), by_folder }
        })
    }

    fn at(&self, snapshot: &Snapshot<'_>, path: &str) -> Option<&Config> {
        self.by_path.get(path).or_else(|| {
            let config = Config::read(snapshot, snapshot.file(path)?);
            Some(self.by_path.insert(path.to_owned(), Box::new(config)))
        })
    }

    pub(crate) fn all(&self, snapshot: &Snapshot<'_>) -> Vec<&Config> {
        let named: Vec<_> =
            self.by_folder.keys().flat_map(|it| self.in_folder(snapshot, it)).collect();
        let mut others = self.referenced(snapshot, &named);
        others.extend(named);
        others
    }

    pub(crate) fn in_folder(&self, snapshot: &Snapshot<'_>, folder: &str) -> Vec<&Config> {
        let paths = self.by_folder.get(folder).into_iter().flatten();
        paths.filter_map(|path| self.at(snapshot, path)).collect()
    }

    /// As an editor finds them: going up, the first configs that list the file, or whose
    /// `references` do.
    pub(crate) fn projects_of(&self, snapshot: &Snapshot<'_>, file: &File) -> Projects<'_> {
        let mut nearest = Vec::new();
        for folder in ancestors(file.folder()) {
            let here = self.in_folder(snapshot, folder);
            let mut configs: Vec<_> =
                here.iter().copied().filter(|it| !it.is_base && it.holds(file)).collect();
            if configs.is_empty() {
                configs = self.referenced(snapshot, &here);
                configs.retain(|it| it.holds(file));
            }
            if !configs.is_empty() {
                // A solution file that lists everything yields to the projects that it refers to.
                configs.sort_by_key(|config| {
                    !here.iter().any(|it| it.references.contains(&config.path))
                });
                // What only an outer project lists may still be bundled with the inner one's aliases.
                configs.extend(nearest);
                return Projects { configs, hold_it: true };
            }
            if nearest.is_empty() {
                nearest = here;
            }
        }
        Projects { configs: nearest, hold_it: false }
    }

    fn referenced<'c>(&'c self, snapshot: &Snapshot<'_>, from: &[&'c Config]) -> Vec<&'c Config> {
        let mut waiting: Vec<_> = from.iter().flat_map(|it| &it.references).collect();
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(path) = waiting.pop() {
            if seen.insert(path)
                && let Some(config) = self.at(snapshot, path)
            {
                waiting.extend(&config.references);
                found.push(config);
            }
        }
        found
    }
}

fn is_default(name: &str) -> bool {
    matches!(name, "tsconfig.json" | "jsconfig.json")
}
