//! From a path to the files that it may mean: with an ending added, or as the source of a build.

use sextant_facts::Dialect;
use sextant_index::tree::{beneath, join, split};
use sextant_index::{File, Snapshot};
use sextant_resolve::language::{Words, ancestors};

use crate::typescript::resolve::settings::Configs;

/// In the order that the compiler tries them, and then bundlers.
const EXTENSIONS: [&str; 12] = [
    ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte",
    ".json",
];
/// The endings of what a compiler writes.
const BUILT_EXTENSIONS: [&str; 7] = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"];
const BUNDLER_SETTINGS: [&str; 4] =
    ["rollup.config.", "tsdown.config.", "tsup.config.", "vite.config."];
static BUILD_FOLDERS: Words = Words::new("dist build lib out esm cjs es types");
static GENERATED_FOLDERS: Words = Words::new(
    "dist build out target pkg gen generated __generated__ _generated node_modules +types",
);
/// What follows `a.` in the name of a file that stands in for `a`: React Native's platforms,
/// declarations, addons, and other languages that compile to JavaScript.
static STAND_INS: Words = Words::new(
    "ios android native web windows macos d node wasm coffee res civet mdx astro marko gjs gts",
);

/// How one importer completes paths.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'s, 'a> {
    pub(super) snapshot: &'s Snapshot<'s>,
    /// The importer is run as it is, so `./a.js` means `a.js` even where there is an `a.ts`.
    pub(super) is_javascript: bool,
    /// The project's `moduleSuffixes`.
    pub(super) suffixes: &'a [String],
}

impl<'s> Lookup<'s, '_> {
    /// The files that `path` may mean, the likeliest first.
    pub(super) fn files(self, path: &str) -> Vec<&'s File> {
        self.snapshot.in_any_form(path, |path| self.files_as_spelled(path))
    }

    fn files_as_spelled(self, path: &str) -> Vec<&'s File> {
        let (folder, name) = split(path);
        let mut files = match name.rsplit_once('.') {
            Some((stem, "js" | "jsx")) => {
                self.ending_in(folder, stem, &[".ts", ".tsx", ".js", ".jsx", ".d.ts"])
            }
            Some((stem, "mjs")) => self.ending_in(folder, stem, &[".mts", ".mjs", ".d.mts"]),
            Some((stem, "cjs")) => self.ending_in(folder, stem, &[".cts", ".cjs", ".d.cts"]),
            Some(_) => Vec::from_iter(self.snapshot.file(path)),
            None => Vec::new(),
        };
        if let Some(&exact) = files.iter().find(|it| self.is_javascript && it.name() == name) {
            return vec![exact];
        }
        if files.is_empty() {
            files = self.ending_in(folder, name, &EXTENSIONS);
            // The compiler looks in the folder before it thinks of `a.json` or `a.vue`.
            if !files.iter().any(|it| is_typed(it) || it.dialect() == Dialect::JavaScript) {
                files.extend(self.index(path));
            }
        }
        self.as_compiled(files)
    }

    /// The files that a folder may mean.
    pub(super) fn index(self, folder: &str) -> Vec<&'s File> {
        let find = |folder: &str| self.ending_in(folder, "index", &EXTENSIONS);
        self.as_compiled(self.snapshot.in_any_form(folder, find))
    }

    /// The compiler takes a source of its own before anything that may have been built from it.
    fn as_compiled(self, mut files: Vec<&'s File>) -> Vec<&'s File> {
        if !self.is_javascript && files.first().is_some_and(|it| is_typed(it)) {
            files.truncate(1);
        }
        files
    }

    fn ending_in(self, folder: &str, stem: &str, endings: &[&str]) -> Vec<&'s File> {
        let rank = |file: &File| {
            let rest = &file.name()[stem.len()..];
            let suffixes = self.suffixes.iter().map(String::as_str).chain([""]);
            suffixes.enumerate().find_map(|(nth, suffix)| {
                let rest = rest.strip_prefix(suffix)?;
                Some((endings.iter().position(|&it| it == rest)?, nth))
            })
        };
        let named =
            self.snapshot.folder(folder).into_iter().flat_map(|it| it.files_starting_with(stem));
        let mut files: Vec<_> = named.filter(|it| rank(it).is_some()).collect();
        files.sort_by_key(|it| rank(it));
        files
    }

    /// Like [`Self::files`], but a built file yields to its source even if it is in the tree.
    pub(super) fn sources(self, path: &str) -> Vec<&'s File> {
        let files = self.files(path);
        // `lib/a.ts` and `types.ts` are sources themselves, whatever their names suggest.
        if files.first().is_some_and(|it| is_typed(it)) {
            return files;
        }
        self.source_of(path).map_or(files, |source| vec![source])
    }

    /// The source from which a file such as `dist/esm/a.d.ts` is built.
    pub(super) fn source_of(self, built: &str) -> Option<&'s File> {
        let stem = BUILT_EXTENSIONS.iter().find_map(|end| built.strip_suffix(end));
        let is_package =
            |folder: &&str| self.snapshot.file(&join(folder, "package.json")).is_some();
        let package = ancestors(split(built).0).find(is_package)?;
        let first =
            |path: &str| Self { is_javascript: false, ..self }.files(path).into_iter().next();
        let (is_file, stem) = (stem.is_some(), stem.unwrap_or(built));
        let configs = Configs::of(self.snapshot);
        for config in configs.in_folder(self.snapshot, package) {
            let root = config.root_dir.clone().unwrap_or_else(|| join(config.folder(), "src"));
            let mut sources =
                config.out_dirs.iter().filter_map(|out| first(&join(&root, beneath(stem, out)?)));
            if let Some(source) = sources.find(|it| is_typed(it)) {
                return Some(source);
            }
        }
        let mut inside = beneath(stem, package)?;
        loop {
            let (top, rest) = inside.split_once('/').or((!is_file).then_some((inside, "index")))?;
            if !BUILD_FOLDERS.contains(top) {
                return None;
            }
            let homes = ["src", "", "lib"].map(|folder| join(package, &join(folder, rest)));
            let is_source = |file: &&File| file.dialect() != Dialect::JavaScript || top != "lib";
            let homes = self.entries(package, rest).into_iter().chain(homes);
            if let Some(file) = homes.filter_map(|it| first(&it)).find(is_source) {
                return Some(file);
            }
            inside = rest;
        }
    }

    /// The paths that end in `stem`, and that the settings of a package's bundler spell.
    fn entries(self, package: &str, stem: &str) -> Vec<String> {
        let Some(folder) = self.snapshot.folder(package) else { return Vec::new() };
        let settings = BUNDLER_SETTINGS.iter().flat_map(|it| folder.files_starting_with(it));
        let texts: Vec<_> = settings.filter_map(|it| self.snapshot.text(it)).collect();
        let is_spelt = |path: &String| {
            let inside = beneath(path, package).unwrap_or(path);
            texts.iter().any(|text| text.contains(&format!("{inside}.")))
        };
        let inner = folder.folders().filter(|it| !BUILD_FOLDERS.contains(split(it.path()).1));
        inner.map(|it| join(it.path(), stem)).filter(is_spelt).collect()
    }

    /// Whether a build or a bundler may supply a path that the tree lacks, to `importer`.
    pub(super) fn may_be_built(self, path: &str, importer: &File) -> bool {
        let (snapshot, (folder, name)) = (self.snapshot, split(path));
        let stem = name.split('.').next().unwrap_or(name);
        let is_generated =
            |part: &str| GENERATED_FOLDERS.contains(part) || part.starts_with(['.', '$']);
        let variant = format!("{stem}.");
        let mut variants =
            snapshot.folder(folder).into_iter().flat_map(|it| it.files_starting_with(&variant));
        let bare = BUILT_EXTENSIONS.iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
        // A rule that also names every script beside the importer is about the compiler's output.
        let is_expected = |end: &str| {
            snapshot.may_exist(&[bare, end].concat())
                && !snapshot.tree().would_ignore(&join(importer.folder(), &["any", end].concat()))
        };
        path.split('/').any(is_generated)
            || name
                .split('.')
                .skip(1)
                .any(|part| matches!(part, "gen" | "generated" | "node" | "wasm"))
            || [".ts", ".tsx", "/index.ts"]
                .iter()
                .any(|end| snapshot.may_exist(&[bare, end].concat()))
            || [".js", ".jsx", ".mjs", ".cjs", ".json", ".d.ts", "/index.js"]
                .into_iter()
                .any(is_expected)
            || (bare == path && snapshot.may_exist(path))
            || variants
                .any(|it| it.name().split('.').nth(1).is_some_and(|it| STAND_INS.contains(it)))
            || has_density(snapshot, folder, name)
            || snapshot.unindexed_names(folder).any(|it| it.split('.').next() == Some(stem))
    }
}

/// Whether an image is there for some screen's density: React Native takes `a@2x.png` for `a.png`.
fn has_density(snapshot: &Snapshot<'_>, folder: &str, name: &str) -> bool {
    let Some((stem, ending)) = name.rsplit_once('.') else { return false };
    let is_variant = |other: &str| {
        let (scale, rest) = other.strip_prefix(stem)?.strip_prefix('@')?.split_once("x.")?;
        Some(scale.parse::<f32>().is_ok() && rest.rsplit('.').next() == Some(ending))
    };
    let indexed = snapshot.folder(folder).into_iter().flat_map(|it| it.files_starting_with(stem));
    let mut names = indexed.map(|it| it.name().to_owned()).chain(snapshot.unindexed_names(folder));
    names.any(|it| is_variant(&it) == Some(true))
}

pub(super) fn is_typed(file: &File) -> bool {
    matches!(file.dialect(), Dialect::TypeScript | Dialect::Tsx)
}
