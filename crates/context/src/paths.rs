//! From a path as someone wrote it to the files that it may mean.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::Dialect;
use sextant_index::tree::split;
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::{Conventions, is_test_path};

use sextant_syntax::dialect_of;

use crate::prompt::PathMention;

/// A name in passing, such as `__init__.py`, that fits more files than this points at none.
pub(crate) const MAX_FITTING: usize = 200;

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
        crate::kinds::Kind::of(file).part
    }

    pub(crate) fn judge(file: &File) -> Self {
        if is_test_path(file.path()) {
            Self::Test
        } else if !file.dialect().is_source() {
            Self::Other
        } else if is_aside_folder(file.folder()) || is_tooling(file) {
            Self::Aside
        } else {
            Self::Product
        }
    }
}

/// Whether a file builds the product, or is built from something else.
fn is_tooling(file: &File) -> bool {
    (Conventions::of(file.language()).is_tooling)(file.name())
        || [".config.", ".generated.", ".pb."].iter().any(|mark| file.name().contains(mark))
}

/// Whether the folder at `path` holds code that is not the product's own.
#[rustfmt::skip]
pub(crate) fn is_aside_folder(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or(path);
    matches!(top, "bin" | "tools" | "extras" | "release" | "ci" | ".github" | "deps")
        // Directly beneath `src`, it is a feature of the product.
        || (path.split('/').any(|name| name == "benchmark") && !path.contains("src/benchmark"))
        || path.split('/').any(|name| matches!(
            name,
            "doc" | "docs" | "scripts" | "example" | "examples" | "_examples" | "samples" | "demo" | "tutorials"
            | "bench" | "benches" | "benchmarks" | "extern"
            | "external" | "externals" | "vendor" | "_vendor" | "vendored" | "third_party"
            | "third-party" | "thirdparty" | "3rdparty"
        ))
}

/// Every path, by the lower-cased name that someone might call it.
#[derive(Default)]
struct Names {
    /// By file name, up to the last dot.
    files: FxHashMap<String, Vec<Box<str>>>,
    /// The files that stand for their folders, by the folder's name.
    packages: FxHashMap<String, Vec<Box<str>>>,
}

/// Whether a file of this name stands for its folder.
pub(crate) fn is_package_file(name: &str) -> bool {
    // Any language's will do: `index.md` stands for its folder too.
    static STEMS: LazyLock<Vec<&str>> =
        LazyLock::new(|| Conventions::all().flat_map(|(_, it)| it.folder_stems).copied().collect());
    STEMS.contains(&stem(name))
}

/// Finds files by the ends of their paths.
pub(crate) struct Finder<'s> {
    snapshot: &'s Snapshot<'s>,
}

impl<'s> Finder<'s> {
    pub(crate) fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self { snapshot }
    }

    fn names(&self) -> Arc<Names> {
        self.snapshot.layout(|| {
            let mut names = Names::default();
            for folder in self.snapshot.tree().top().all_folders() {
                for file in folder.files().filter(|file| file.dialect() != Dialect::Binary) {
                    names
                        .files
                        .entry(stem(file.name()).to_lowercase())
                        .or_default()
                        .push(file.path().into());
                    if is_package_file(file.name()) {
                        names
                            .packages
                            .entry(folder.name().to_lowercase())
                            .or_default()
                            .push(file.path().into());
                    }
                }
            }
            names
        })
    }

    /// The files at `paths`, the product's first.
    fn open<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Vec<&'s File> {
        let files = paths.into_iter().filter_map(|path| self.snapshot.file(path));
        files.sorted_by_cached_key(|file| Part::of(file)).collect()
    }

    /// The files whose name, less its extension, is `name` in any case.
    pub(crate) fn with_stem(&self, name: &str) -> Vec<&'s File> {
        self.open(listed(&self.names().files, name))
    }

    /// The file that a path opens from the working folder or from the root.
    pub(crate) fn exact(&self, path: &str) -> Option<&'s File> {
        let located = self.snapshot.locate(Path::new(path));
        located.and_then(|path| self.snapshot.file(&path)).or_else(|| self.snapshot.file(path))
    }

    /// The files that fit the longest end of a written path. It may come from another machine, or
    /// name what a source file was built into. None if more than `limit` fit equally well.
    pub(crate) fn files(&self, place: &PathMention, limit: usize) -> Vec<&'s File> {
        let name = place.path.rsplit('/').next().unwrap_or_default();
        let names = self.names();
        let mut paths = listed(&names.files, stem(name)).collect_vec();
        let is_named =
            |path: &&str| path.rsplit('/').next().is_some_and(|end| end.eq_ignore_ascii_case(name));
        if paths.iter().any(is_named) {
            if let Some(file) = self.exact(&place.path) {
                return vec![file];
            }
            paths.retain(is_named);
        } else if place.line.is_none()
            && !place.path.contains('/')
            && name.starts_with(char::is_uppercase)
            && name.contains('.')
        {
            // A product's name, such as Next.js, and not what some file was built into.
            return Vec::new();
        } else if let Some((language, _)) = Conventions::all()
            .find(|(_, it)| it.built_endings.iter().any(|end| name.ends_with(end)))
        {
            paths.retain(|path| dialect_of(path).language() == Some(language));
        } else {
            paths.retain(|path| !name.contains('.') && dialect_of(path).is_source());
        }
        let written: Vec<_> = folders(&place.path).collect();
        let shared = |path: &str| folders(path).zip(&written).take_while(|(a, b)| a == *b).count();
        let mut best = paths.into_iter().max_set_by_key(|path| shared(path));
        if best.len() > limit {
            return Vec::new();
        }
        // A name alone is weak evidence once the folders disagree, unless the function is there too.
        let is_foreign = Conventions::all()
            .flat_map(|(_, it)| it.library_paths)
            .any(|part| place.path.contains(part));
        best.retain(|&path| {
            let holds = |name: &String| {
                self.snapshot.file(path).is_some_and(|file| {
                    self.snapshot.facts(file).symbols_named(name).next().is_some()
                })
            };
            let is_whole = folders(path).next().is_none() && !is_foreign && name.contains('.');
            written.is_empty()
                || shared(path) > 0
                || (is_whole && place.function.as_ref().is_none_or(holds))
        });
        self.open(best)
    }

    /// The source files that a dotted module name such as `shop.tax` stands for.
    pub(crate) fn module(&self, dotted: &str) -> Vec<&'s File> {
        let path = dotted.trim_start_matches("crate.").replace('.', "/");
        let name = path.rsplit('/').next().unwrap_or_default();
        let names = self.names();
        let modules = listed(&names.files, name).filter(|found| ends_with(stem(found), &path));
        let packages = listed(&names.packages, name).filter(|found| {
            found.rsplit_once('/').is_some_and(|(folder, _)| ends_with(folder, &path))
        });
        self.open(modules.chain(packages).filter(|found| dialect_of(found).is_source()))
    }

    /// The folder at a written path, or else the shallowest whose path ends in it.
    pub(crate) fn folder(&self, path: &str) -> Option<&'s Folder> {
        let path = path.trim_start_matches("./").trim_matches('/');
        let located =
            self.snapshot.locate(Path::new(path)).and_then(|path| self.snapshot.folder(&path));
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
        if name.len() < 8 || !dialect_of(name).is_source() {
            return Vec::new();
        }
        let is_near = |file: &&File| {
            file.name().len().abs_diff(name.len()) <= 1
                && strsim::osa_distance(file.name(), name) == 1
        };
        self.snapshot.files().filter(is_near).collect()
    }
}

fn listed<'n>(
    table: &'n FxHashMap<String, Vec<Box<str>>>,
    name: &str,
) -> impl Iterator<Item = &'n str> + use<'n> {
    table.get(&name.to_lowercase()).into_iter().flatten().map(AsRef::as_ref)
}

/// Tells the files of one snapshot apart without touching their paths, for loops over postings.
#[inline]
pub(crate) fn address(file: &File) -> usize {
    std::ptr::from_ref(file).addr()
}

/// Whether `file` lies beneath the folder at `path`, which is empty for the root.
pub(crate) fn is_within(file: &File, path: &str) -> bool {
    path.is_empty() || file.path().strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
}

/// A file's name or path without its extension.
pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// What follows the last dot of a file's name, if anything does.
pub(crate) fn ending(path: &str) -> &str {
    let name = split(path).1;
    name.get(stem(name).len() + 1..).unwrap_or_default()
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
