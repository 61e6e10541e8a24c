//! Modules that have no Python source in the tree, because a build makes them or puts them there.

use sextant_index::tree::join;
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::{Words, ancestors};

/// Endings of compiled modules, of their sources, and of templates for either.
static BUILT_FROM: Words = Words::new("so pyd pyc pyx pxd pyf f f90 c cpp cc cxx cu i in tp");
/// Where back ends are told of extensions, version files and packages that are kept elsewhere.
const BUILD_FILES: [&str; 7] = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "hatch.toml",
    "Cargo.toml",
    "meson.build",
    "CMakeLists.txt",
];

/// Whether the module `name` may be in the package at `folder` once the project is built.
pub(super) fn may_be_built(snapshot: &Snapshot<'_>, folder: &Folder, name: &str) -> bool {
    let is_private = |name: &str| name.starts_with('_') && !name.starts_with("__");
    let is_generated = (is_private(name) && !folder.files().any(|it| is_private(it.name())))
        || matches!(name, "version" | "_version" | "__version__")
        || name.contains("_pb2");
    let (path, stem) = (join(folder.path(), name), format!("{name}."));
    let builds_it = |file: &str| {
        file.strip_prefix(&stem).is_some_and(|end| end.split('.').any(|it| BUILT_FROM.contains(it)))
    };
    // Python heeds case even on a disk that does not.
    let may_exist = |path: String| {
        snapshot.may_exist(&path)
            && snapshot.locate(&snapshot.root().path().join(&path)) == Some(path)
    };
    is_generated
        || snapshot.has_unseen_within(&path)
        || [".py", ".pyi", "/__init__.py"].iter().any(|end| may_exist([&path, *end].concat()))
        || folder.files_starting_with(&stem).any(|it| builds_it(it.name()))
        || snapshot.unindexed_names(folder.path()).any(|it| it == name || builds_it(&it))
        || snapshot.tree().ignored_names(folder.path(), ".so").any(|it| it.starts_with(name))
        || is_extension(snapshot, name)
        || is_named_by_a_build_file(snapshot, folder, name)
}

/// Whether C, C++ or Rust anywhere in the tree declares a Python module of this name.
fn is_extension(snapshot: &Snapshot<'_>, name: &str) -> bool {
    let says = |file: &File, words: &str| snapshot.text(file).is_some_and(|it| it.contains(words));
    let declares = |binder| {
        let files = [snapshot.files_defining(binder), snapshot.files_using(binder)].concat();
        files
            .into_iter()
            .any(|it| [',', ')'].iter().any(|end| says(it, &format!("{binder}({name}{end}"))))
    };
    let is_pyo3 = |file: &File| snapshot.facts(file).names.find("pymodule").is_some();
    !snapshot.files_defining(&format!("PyInit_{name}")).is_empty()
        || snapshot.files_defining(name).into_iter().any(is_pyo3)
        || snapshot.files_using("pymodule").into_iter().any(|it| says(it, &format!("\"{name}\"")))
        || ["PYBIND11_MODULE", "NB_MODULE", "BOOST_PYTHON_MODULE"].into_iter().any(declares)
}

/// Whether a build file above spells out `package.name` or `package/name`, as maturin's
/// `module-name`, an `Extension` and Hatch's `force-include` do, or has a target of that name, as
/// in `extension_module('name'`. An entry point builds nothing.
fn is_named_by_a_build_file(snapshot: &Snapshot<'_>, package: &Folder, name: &str) -> bool {
    let spellings = ['.', '/'].map(|separator| format!("{}{separator}{name}", package.name()));
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let names_it = |text: &str| {
        spellings.iter().flat_map(|it| text.match_indices(it)).any(|(at, it)| {
            let after = &text[at + it.len()..];
            !text[..at].ends_with(is_in_word)
                && !after.starts_with(is_in_word)
                && !after.starts_with(':')
        })
    };
    let has_target = |text: &str| {
        let arguments =
            ["_module(", "_library("].into_iter().flat_map(|call| text.split(call).skip(1));
        let mut firsts =
            arguments.filter_map(|it| it.split(|c| !is_in_word(c)).find(|it| !it.is_empty()));
        firsts.any(|it| it == name)
    };
    build_files(snapshot, package).any(|text| names_it(text) || has_target(text))
}

/// Whether a `setup.py` may install the top-level package in `folder` inside another.
pub(super) fn may_move_packages(snapshot: &Snapshot<'_>, folder: &Folder) -> bool {
    let setup = folder.file("setup.py").filter(|_| folder.file("__init__.py").is_none());
    setup.and_then(|it| snapshot.text(it)).is_some_and(|it| it.contains("package_dir"))
}

fn build_files<'s>(
    snapshot: &'s Snapshot<'_>,
    package: &'s Folder,
) -> impl Iterator<Item = &'s str> {
    let folders = ancestors(package.path()).filter_map(|it| snapshot.folder(it));
    let files = folders.flat_map(|it| BUILD_FILES.iter().filter_map(|name| it.file(name)));
    files.filter_map(|it| snapshot.text(it))
}
