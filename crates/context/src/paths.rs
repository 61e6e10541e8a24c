//! From a path as someone wrote it to the files that it may mean.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Dialect, Language};
use sextant_index::resolve::is_test_path;
use sextant_index::{File, Folder, Snapshot};

use crate::prompt::Place;

/// The part that a file plays in a project, from most to least often asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Product,
    /// Source that is not the product: examples, scripts, other people's code.
    Aside,
    Test,
    /// Documents, settings and other text.
    Other,
}

impl Part {
    pub(crate) fn of(file: &File) -> Self {
        if is_test_path(file.path()) {
            Self::Test
        } else if !file.dialect().is_source() {
            Self::Other
        } else if is_aside_folder(file.folder()) || is_aside_name(file.name()) {
            Self::Aside
        } else {
            Self::Product
        }
    }
}

/// Whether a file of this name builds the product, or is built from something else.
#[rustfmt::skip]
fn is_aside_name(name: &str) -> bool {
    matches!(name, "build.rs" | "setup.py" | "noxfile.py" | "runtests.py" | "versioneer.py" | "ez_setup.py" | "setupext.py")
        || [".config.", ".generated.", ".pb.", "_pb2."].iter().any(|mark| name.contains(mark))
}

/// Whether the folder at `path` holds code that is not the product's own.
#[rustfmt::skip]
pub(crate) fn is_aside_folder(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or(path);
    matches!(top, "bin" | "tools" | "extras" | "release" | "ci" | ".github")
        || path.split('/').any(|name| matches!(
            name,
            "doc" | "docs" | "scripts" | "example" | "examples" | "samples" | "demo" | "galleries" | "tutorials"
            | "bench" | "benches" | "benchmark" | "benchmarks" | "asv_bench" | "extern" | "cextern"
            | "external" | "externals" | "vendor" | "_vendor" | "vendored" | "third_party"
        ))
}

/// Every path, under its lower-cased file name up to the last dot.
struct ByStem(FxHashMap<String, Vec<Box<str>>>);

/// Finds files by the ends of their paths.
pub(crate) struct Finder<'s> {
    snapshot: &'s Snapshot<'s>,
}

impl<'s> Finder<'s> {
    pub(crate) fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self { snapshot }
    }

    fn by_stem(&self) -> Arc<ByStem> {
        self.snapshot.layout(|| {
            let mut paths: FxHashMap<String, Vec<Box<str>>> = FxHashMap::default();
            for file in self.snapshot.files().filter(|file| file.dialect() != Dialect::Binary) {
                paths.entry(stem(file.name()).to_lowercase()).or_default().push(file.path().into());
            }
            ByStem(paths)
        })
    }

    /// The files whose name, less its extension, is `name` in any case.
    pub(crate) fn with_stem(&self, name: &str) -> Vec<&'s File> {
        let table = self.by_stem();
        let paths = table.0.get(&name.to_lowercase()).into_iter().flatten();
        paths
            .filter_map(|path| self.snapshot.file(path))
            .sorted_by_cached_key(|file| Part::of(file))
            .collect()
    }

    /// The file that a path opens from the working folder or from the root.
    pub(crate) fn exact(&self, path: &str) -> Option<&'s File> {
        let located = self.snapshot.root().locate(Path::new(path));
        located.and_then(|path| self.snapshot.file(&path)).or_else(|| self.snapshot.file(path))
    }

    /// The files that fit the longest end of a written path. It may come from another machine, or
    /// name what a source file was built into.
    pub(crate) fn files(&self, place: &Place) -> Vec<&'s File> {
        let name = place.path.rsplit('/').next().unwrap_or_default();
        let mut files = self.with_stem(stem(name));
        let is_named = |file: &&File| file.name().eq_ignore_ascii_case(name);
        if files.iter().any(is_named) {
            if let Some(file) = self.exact(&place.path) {
                return vec![file];
            }
            files.retain(is_named);
        } else {
            let is_built = [".js", ".mjs", ".cjs"].iter().any(|end| name.ends_with(end));
            files.retain(|file| {
                if is_built {
                    file.language() == Some(Language::TypeScript)
                } else {
                    !name.contains('.') && file.dialect().is_source()
                }
            });
        }
        let written: Vec<_> = folders(&place.path).collect();
        let shared =
            |file: &File| folders(file.path()).zip(&written).take_while(|(a, b)| a == *b).count();
        let mut best = files.into_iter().max_set_by_key(|file| shared(file));
        // A name alone is weak evidence once the folders disagree, unless the function is there too.
        best.retain(|file| {
            let holds =
                |name: &String| self.snapshot.facts(file).symbols_named(name).next().is_some();
            let is_foreign = ["node_modules/", "/go/src/", "/rustc/", "/lib/python"]
                .iter()
                .any(|part| place.path.contains(part));
            let is_whole =
                folders(file.path()).next().is_none() && !is_foreign && name.contains('.');
            written.is_empty()
                || shared(file) > 0
                || (is_whole && place.function.as_ref().is_none_or(holds))
        });
        best
    }

    /// The source files that a dotted module name such as `shop.tax` stands for.
    pub(crate) fn module(&self, dotted: &str) -> Vec<&'s File> {
        let path = dotted.trim_start_matches("crate.").replace('.', "/");
        let name = path.rsplit('/').next().unwrap_or_default();
        let packages = ["__init__", "mod", "index"].into_iter().flat_map(|index| {
            let table = self.by_stem();
            let paths = table.0.get(index).into_iter().flatten();
            let inside = paths.filter(|found| {
                found.rsplit_once('/').is_some_and(|(folder, _)| ends_with(folder, &path))
            });
            inside.filter_map(|found| self.snapshot.file(found)).collect_vec()
        });
        let modules =
            self.with_stem(name).into_iter().filter(|file| ends_with(stem(file.path()), &path));
        modules.chain(packages).filter(|file| file.dialect().is_source()).collect()
    }

    /// The folder at a written path, or else the shallowest whose path ends in it.
    pub(crate) fn folder(&self, path: &str) -> Option<&'s Folder> {
        let path = path.trim_start_matches("./").trim_matches('/');
        let located = self
            .snapshot
            .root()
            .locate(Path::new(path))
            .and_then(|path| self.snapshot.folder(&path));
        let found = located.or_else(|| {
            let fitting = self
                .snapshot
                .tree()
                .top()
                .all_folders()
                .filter(|folder| ends_with(folder.path(), path));
            fitting.min_by_key(|folder| {
                (
                    is_test_path(&format!("{}/a", folder.path())),
                    is_aside_folder(folder.path()),
                    folder.path().len(),
                )
            })
        });
        found.filter(|folder| !folder.path().is_empty())
    }

    /// The files whose name is one slip away from that of a written source file.
    pub(crate) fn misspelled(&self, path: &str) -> Vec<&'s File> {
        let name = path.rsplit('/').next().unwrap_or_default();
        if name.len() < 8 || !sextant_syntax::dialect_of(name).is_source() {
            return Vec::new();
        }
        let is_near = |file: &&File| {
            file.name().len().abs_diff(name.len()) <= 1
                && strsim::osa_distance(file.name(), name) == 1
        };
        self.snapshot.files().filter(is_near).collect()
    }
}

/// A file's name or path without its extension.
pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// The folders of a path from the inside out, less those that only tell source from its build.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/')
        .skip(1)
        .filter(|name| !matches!(*name, "" | "." | ".." | "src" | "dist" | "build"))
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
