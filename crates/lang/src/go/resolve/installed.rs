//! Packages in the vendor folder, the module cache and the standard library.

use std::env;
use std::path::PathBuf;

use sextant_facts::{Import, Reference};
use sextant_index::tree::{join, split};
use sextant_index::{Libraries, Snapshot};
use sextant_resolve::language::{
    Installed, Located, Meaning, Release, SourceFile, Space, Walk, ancestors,
};
use sextant_resolve::{Definition, Module, Resolver, Searched};

use super::is_go;
use super::manifests::Modules;
use super::modules::is_standard_path;
use crate::go::Go;
use crate::versions::{self, Bare};

/// Where Go keeps what it has installed, found without running it.
struct Toolchain {
    /// The standard library's folder, and its version.
    standard: Option<(String, String)>,
    cache: Option<String>,
}

/// Under a library's folder: the folder of the project's module that first reached it.
struct User(String);

impl Toolchain {
    fn find(libraries: &Libraries<'_>) -> Self {
        let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let on_path = || {
            let mut programs = env::split_paths(&env::var_os("PATH")?)
                .map(|it| it.join("go").with_extension(env::consts::EXE_EXTENSION))
                .collect::<Vec<_>>()
                .into_iter();
            let program = PathBuf::from(programs.find_map(|it| libraries.real_path(it))?);
            // Package managers keep it beside `bin`, or in a folder there.
            let prefix = program.parent()?.parent()?;
            ["", "libexec", "go"]
                .iter()
                .map(|it| prefix.join(it))
                .find(|it| it.join("VERSION").is_file())
        };
        let standard = variable("GOROOT").or_else(on_path).and_then(|root| {
            let version = libraries.read(&libraries.real_path(root.join("VERSION"))?)?;
            Some((
                libraries.real_path(root.join("src"))?,
                version.lines().next()?.strip_prefix("go")?.to_owned(),
            ))
        });
        let home = variable("GOPATH")
            .and_then(|it| env::split_paths(&it).next())
            .or_else(|| Some(env::home_dir()?.join("go")));
        let cache = variable("GOMODCACHE").or_else(|| Some(home?.join("pkg/mod")));
        Self { standard, cache: cache.and_then(|it| libraries.real_path(it)) }
    }
}

impl Installed for Go {
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let (snapshot, specifier) = (resolver.snapshot, &from.facts[import.specifier]);
        let (libraries, modules) = (snapshot.libraries(), Modules::of(snapshot));
        let user = libraries.recall::<User>(from.file.folder()).filter(|_| from.file.is_library());
        let folder = user.as_ref().map_or(from.file.folder(), |it| &it.0);
        let Some(home) = modules.home_of(folder) else { return Located::External };
        let toolchain = libraries.remember("", || Toolchain::find(libraries));
        let (root, rest) = if is_standard_path(specifier) {
            // Go fetches a newer toolchain than the one installed, if the module asks for it.
            let is_new_enough = |version: &str| {
                modules.go_version(home).is_none_or(|least| {
                    versions::accepts(&format!(">={least}"), version, Bare::Exact)
                })
            };
            match &toolchain.standard {
                Some((root, version)) if is_new_enough(version) => (root.clone(), specifier),
                _ => return Located::External,
            }
        } else if let Some(vendored) = vendor_folder(snapshot, home) {
            // It holds only the packages that were imported when it was filled.
            return package(resolver, &join(&vendored, specifier), home)
                .unwrap_or(Located::External);
        } else if let Some((cache, (module, version, rest))) =
            toolchain.cache.as_ref().zip(modules.release_of(home, specifier))
        {
            (cached(cache, module, version), rest)
        } else {
            return Located::External;
        };
        let path = if rest.is_empty() { root.clone() } else { join(&root, rest) };
        package(resolver, &path, home).unwrap_or(if libraries.exists(&root) {
            Located::Missing
        } else {
            Located::External
        })
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        super::export(walk, module, name, space)
    }

    /// No package can add to another.
    fn may_add<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: &Reference,
        _: Searched<'s>,
    ) -> bool {
        false
    }

    fn holds_to_signature<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: &Reference,
        _: Definition<'s>,
    ) -> bool {
        true
    }

    fn undeclared(
        &self,
        resolver: &Resolver<'_>,
        from: SourceFile<'_>,
        import: &Import,
    ) -> Option<String> {
        let (snapshot, specifier) = (resolver.snapshot, &from.facts[import.specifier]);
        let (libraries, modules) = (snapshot.libraries(), Modules::of(snapshot));
        let home = modules.home_of(from.file.folder())?;
        let cache = libraries.remember("", || Toolchain::find(libraries)).cache.clone();
        let is_cached = |it: &(String, String)| {
            cache.as_ref().is_some_and(|cache| libraries.exists(&cached(cache, &it.0, &it.1)))
        };
        let is_set_up =
            vendor_folder(snapshot, home).is_some() || modules.required_by(home).any(is_cached);
        // An old `go.mod` leaves out what its requirements bring, and a `go.work` may be ignored.
        let sums = libraries.read(&join(home, "go.sum")).unwrap_or_default();
        let may_be_supplied = !specifier.split('/').next()?.contains('.')
            || modules.providing(from.file.folder(), specifier).is_some()
            || sums
                .lines()
                .filter_map(|it| it.split(' ').next())
                .any(|module| !module.is_empty() && specifier.starts_with(module))
            || ancestors(home).any(|it| libraries.exists(&join(it, "go.work")))
            || snapshot.text(from.file)?.contains("go:build");
        (is_set_up && !may_be_supplied).then(|| specifier.to_owned())
    }

    fn release(&self, resolver: &Resolver<'_>, path: &str) -> Option<Release> {
        let libraries = resolver.snapshot.libraries();
        let toolchain = libraries.remember("", || Toolchain::find(libraries));
        if let Some((_, version)) =
            toolchain.standard.as_ref().filter(|(root, _)| path.starts_with(root))
        {
            return Some(Release { name: "Go".into(), version: version.clone() });
        }
        let (module, rest) = path.strip_prefix(toolchain.cache.as_ref()?)?.split_once('@')?;
        Some(Release {
            name: split(module).1.replace('!', ""),
            version: rest.split('/').next()?.to_owned(),
        })
    }
}

fn vendor_folder(snapshot: &Snapshot<'_>, home: &str) -> Option<String> {
    Some(join(home, "vendor")).filter(|it| snapshot.libraries().exists(&join(it, "modules.txt")))
}

/// The package at `path`, which is part of the tree if it is vendored and not ignored.
fn package<'s>(resolver: &Resolver<'s>, path: &str, home: &str) -> Option<Located<'s>> {
    let libraries = resolver.snapshot.libraries();
    let folder = resolver.snapshot.folder(path).or_else(|| libraries.folder(path))?;
    libraries.remember(path, || User(home.to_owned()));
    folder.files().any(is_go).then_some(Located::Module(Module::Folder(folder)))
}

fn cached(cache: &str, module: &str, version: &str) -> String {
    format!("{cache}/{}@{}", escaped(module), escaped(version))
}

/// The cache writes each capital as `!` and its small letter, for file systems that ignore case.
fn escaped(path: &str) -> String {
    let letters = path.chars().map(|c| {
        if c.is_ascii_uppercase() { format!("!{}", c.to_ascii_lowercase()) } else { c.into() }
    });
    letters.collect()
}
