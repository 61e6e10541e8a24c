//! The tree of modules: from `mod name;` down to a file, and from a file up to its crate.

use sextant_facts::{Expr, Import, ImportKind, Kind, Language, ScopeKind};

use super::cargo::Workspace;
use super::library::PRELUDE;
use sextant_index::File;
use sextant_index::tree::{join, split};
use sextant_resolve::language::{Located, SourceFile, file_names, normalise};
use sextant_resolve::{Definition, Module, Resolver};

/// Modules nest less deeply than this; `#[path]` can make a cycle.
const MAX_NESTING: usize = 32;

pub(super) fn locate<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    import: &Import,
) -> Located<'s> {
    let specifier = &source.facts[import.specifier];
    let inline = source
        .facts
        .scope_chain(import.scope)
        .filter(|&id| source.facts[id].kind == ScopeKind::Module);
    let mut inline: Vec<_> =
        inline.filter_map(|id| Some(source.definition(source.facts[id].owner?))).collect();
    inline.reverse();
    if matches!(import.kind, ImportKind::Child | ImportKind::File) {
        return child(resolver, source.file, &inline, specifier, import.kind);
    }
    let mut file = source.file;
    for step in specifier.split("::").map(str::trim) {
        match step {
            "self" => {}
            "super" if inline.pop().is_some() => {}
            "super" => {
                let Some(declaration) = parent(resolver, file) else { return Located::Unknown };
                file = declaration.file;
                inline = std::iter::successors(declaration.parent(), |it| it.parent())
                    .filter(|it| it.kind() == Kind::Module)
                    .collect();
                inline.reverse();
            }
            "crate" | "$crate" => {
                let Some(root) = crate_root(resolver, file).or_else(|| likely_root(resolver, file))
                else {
                    return Located::Unknown;
                };
                (file, inline) = (root, Vec::new());
            }
            name if PRELUDE.contains(name) => return Located::External,
            name => {
                return match Workspace::of(resolver.snapshot).crate_named(
                    resolver.snapshot,
                    file,
                    name,
                ) {
                    Located::Missing => Located::Unknown,
                    found => found,
                };
            }
        }
    }
    inline.pop().map_or(Located::Module(Module::File(file)), Located::Found)
}

fn child<'s>(
    resolver: &Resolver<'s>,
    file: &File,
    inline: &[Definition<'_>],
    name: &str,
    kind: ImportKind,
) -> Located<'s> {
    let snapshot = resolver.snapshot;
    if name.starts_with('/') {
        return Located::Unknown;
    }
    let own_folder = file.path().strip_suffix(".rs").filter(|_| file.name() != "mod.rs");
    let own_folder = own_folder.filter(|_| kind == ImportKind::Child || !inline.is_empty());
    let folder_of = |module: &Definition<'_>| match module.symbol().value {
        Expr::Text(path) => format!("./{}/", &module.facts[path]),
        _ => format!("{}/", module.name()),
    };
    let nested: String = inline.iter().map(folder_of).collect();
    let name = &*name.replace('\\', "/");
    let endings = if kind == ImportKind::File { &[""][..] } else { &[".rs", "/mod.rs"] };
    // A crate's root, or a file reached by `#[path]`, has its children beside it.
    let mut homes = [own_folder, Some(file.folder())];
    if matches!(file.name(), "lib.rs" | "main.rs") || nested.starts_with("./") {
        homes.reverse();
    }
    let paths: Vec<_> = homes
        .into_iter()
        .flatten()
        .flat_map(|home| {
            endings.iter().filter_map(|end| normalise(home, &[&nested, name, end].concat()))
        })
        .collect();
    match paths.iter().filter_map(|path| file_beside(resolver, file, path)).find(|&it| it != file) {
        Some(found) => Located::Module(Module::File(found)),
        None if paths.is_empty() || paths.iter().any(|path| snapshot.may_exist(path)) => {
            Located::Unknown
        }
        None => Located::Missing,
    }
}

/// The file at `path`, in the tree or in the libraries, wherever `other` is.
fn file_beside<'s>(resolver: &Resolver<'s>, other: &File, path: &str) -> Option<&'s File> {
    if other.is_library() {
        resolver.snapshot.libraries().file(path)
    } else {
        resolver.snapshot.file_in_any_form(path)
    }
}

/// The `mod` declaration that brings a file in.
pub(crate) fn parent<'s>(resolver: &Resolver<'s>, file: &'s File) -> Option<Definition<'s>> {
    resolver.parent_module(file, || {
        if file.name() == "lib.rs" && split(file.folder()).1 == "src" {
            return None;
        }
        let declares = |it: &Definition<'s>| match (it.kind(), it.symbol().value) {
            (Kind::Module, Expr::Module(import)) => {
                resolver.locate(it.source(), import) == Located::Module(Module::File(file))
            }
            _ => false,
        };
        let declaration = |home: &'s File| resolver.source(home).symbols().find(declares);
        let folder = if file.name() == "mod.rs" { split(file.folder()).0 } else { file.folder() };
        let usual = [
            format!("{folder}.rs"),
            join(folder, "mod.rs"),
            join(folder, "lib.rs"),
            join(folder, "main.rs"),
        ];
        usual
            .iter()
            .filter_map(|path| file_beside(resolver, file, path))
            .find_map(declaration)
            .or_else(|| {
                let mentions = file_names(file, &["mod"])
                    .into_iter()
                    .flat_map(|name| resolver.snapshot.files_using(&name));
                mentions
                    .filter(|it| it.language() == Some(Language::Rust) && !file.is_library())
                    .find_map(declaration)
            })
    })
}

/// A file, and those of the modules above it.
pub(super) fn lineage<'s>(
    resolver: &Resolver<'s>,
    file: &'s File,
) -> impl Iterator<Item = &'s File> {
    std::iter::successors(Some(file), |it| parent(resolver, it).map(|it| it.file)).take(MAX_NESTING)
}

/// The root file of the crate that declares `file`.
pub(crate) fn crate_root<'s>(resolver: &Resolver<'s>, file: &'s File) -> Option<&'s File> {
    if file.is_library() {
        return super::installed::root_of(resolver.snapshot, file.path());
    }
    let top = lineage(resolver, file).last()?;
    let workspace = Workspace::of(resolver.snapshot);
    let is_named = workspace
        .package_of(top)
        .is_some_and(|it| it.targets.iter().chain([&it.library.1]).any(|path| path == top.path()));
    let is_usual = matches!(top.name(), "lib.rs" | "main.rs" | "build.rs")
        || matches!(split(top.folder()).1, "bin" | "tests" | "examples" | "benches");
    (is_named || is_usual).then_some(top)
}

/// Whether the compiler reads the file as a module, and not only through `include!`.
pub(crate) fn is_module<'s>(resolver: &Resolver<'s>, file: &'s File) -> bool {
    parent(resolver, file).is_some() || crate_root(resolver, file).is_some()
}

/// For a file whose `mod` line a macro hides, or that has none yet: the library that it lies in.
fn likely_root<'s>(resolver: &Resolver<'s>, file: &File) -> Option<&'s File> {
    let workspace = Workspace::of(resolver.snapshot);
    let root = resolver.snapshot.file(&workspace.package_of(file)?.library.1)?;
    file.path().starts_with(root.folder()).then_some(root)
}

pub(super) fn import_names<'s>(resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
    let mut names = file_names(file, &["mod"]);
    names.push("super".to_owned());
    match parent(resolver, file) {
        Some(declaration) => names.push(declaration.name().to_owned()),
        None => {
            names.push("crate".to_owned());
            names.extend(
                Workspace::of(resolver.snapshot).package_of(file).map(|it| it.library.0.clone()),
            );
        }
    }
    names
}
