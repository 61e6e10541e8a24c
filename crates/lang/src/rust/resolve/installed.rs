//! The sources that Cargo has unpacked for the releases in `Cargo.lock`.

use std::env;
use std::iter::successors;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use sextant_facts::{
    Expr, Import, ImportKind, Kind, Language, MentionKind, Origin, Reference, ScopeId,
};
use sextant_index::tree::{join, split};
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::{
    Installed, Located, Meaning, Release, SourceFile, Space, Walk, ancestors, manifests,
};
use sextant_resolve::{Definition, Module, Resolver, Searched};

use super::cargo::Workspace;
use super::library::PRELUDE;
use super::{modules, standard};
use crate::rust::Rust;

/// One `[[package]]` of a lock file.
#[derive(Default)]
struct Locked {
    name: String,
    version: String,
    is_from_registry: bool,
    /// Each is a name, followed by its version where the lock has several.
    dependencies: Vec<String>,
}

/// The packages of each lock file, by its folder.
struct Locks(Vec<(String, Vec<Locked>)>);

impl Locks {
    /// A library's lock file is often ignored, so it is not taken from the tree.
    fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        let libraries = snapshot.libraries();
        libraries.remember("", || {
            let texts = manifests(snapshot, "Cargo.toml").filter_map(|(folder, _)| {
                Some((folder, libraries.read(&join(folder, "Cargo.lock"))?))
            });
            Self(
                texts
                    .map(|(folder, text)| {
                        (
                            folder.to_owned(),
                            text.split("[[package]]").skip(1).map(Locked::parse).collect(),
                        )
                    })
                    .collect(),
            )
        })
    }
}

impl Locked {
    /// Cargo writes these files itself, one value to a line, and a TOML parser is many times slower.
    fn parse(entry: &str) -> Self {
        let mut locked = Self::default();
        for (key, value) in entry.lines().filter_map(|line| line.split('"').next_tuple()) {
            match key.trim_end_matches([' ', '=']).trim() {
                "name" => locked.name = value.to_owned(),
                "version" => locked.version = value.to_owned(),
                "source" => locked.is_from_registry = !value.starts_with("git+"),
                "" => locked.dependencies.push(value.to_owned()),
                _ => {}
            }
        }
        locked
    }

    fn folder_name(&self) -> String {
        format!("{}-{}", self.name, self.version)
    }
}

/// The folder of the unpacked package that holds `path`.
fn package_around(path: &str) -> Option<&str> {
    let unpacked = ancestors(path).find(|it| split(split(it).0).0.ends_with("registry/src"));
    unpacked.or_else(|| standard::package_around(path))
}

/// The root file of the library that holds `file`, where its manifest keeps to the usual place.
pub(super) fn root_of<'s>(snapshot: &'s Snapshot<'_>, path: &str) -> Option<&'s File> {
    let folder = package_around(path)?;
    ["src/lib.rs", "lib.rs"].iter().find_map(|it| snapshot.libraries().file(&join(folder, it)))
}

/// `std` or one of its kin, if the toolchain has their sources.
pub(super) fn standard_crate<'s>(
    snapshot: &'s Snapshot<'_>,
    file: &File,
    name: &str,
) -> Option<Located<'s>> {
    let folder = standard::package_named(snapshot.libraries(), file.path(), name)?;
    Some(Located::Module(Module::File(root_of(snapshot, &folder)?)))
}

/// The dependency that `name` means in `file`.
pub(super) fn crate_named<'s>(
    snapshot: &'s Snapshot<'_>,
    file: &File,
    name: &str,
) -> Option<Located<'s>> {
    let (libraries, locks, workspace) =
        (snapshot.libraries(), Locks::of(snapshot), Workspace::of(snapshot));
    let (all, user) = match package_around(file.path()).filter(|_| file.is_library()) {
        Some(folder) => locks.0.iter().find_map(|(_, all)| {
            Some((all, all.iter().find(|it| it.folder_name() == split(folder).1)?))
        })?,
        None => {
            let own = &workspace.package_of(file)?.name;
            let (_, all) = ancestors(file.folder())
                .find_map(|folder| locks.0.iter().find(|(it, _)| it == folder))?;
            (all, all.iter().find(|it| it.name == *own && !it.is_from_registry)?)
        }
    };
    // Two releases of one package go by names that only the manifest knows.
    let wanted = user.dependencies.iter().map(|it| it.split(' ').collect_vec());
    let wanted = wanted.filter(|it| it[0].replace('-', "_") == name).exactly_one().ok()?;
    let locked = all.iter().find(|it| {
        it.name == wanted[0] && wanted.get(1).is_none_or(|version| it.version == *version)
    })?;
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")))?;
    let registries = libraries.folder(&libraries.real_path(home.join("registry/src"))?)?;
    let mut folders = registries.folders().map(|it| join(Folder::path(it), &locked.folder_name()));
    let root = folders.find_map(|it| root_of(snapshot, &it)).filter(|_| locked.is_from_registry)?;
    Some(Located::Module(Module::File(root)))
}

/// Whether the first name of a path has another meaning besides: after `use std::f64`, `f64` is
/// the type too, and `extern crate core as std` may be for another build.
fn may_start_elsewhere(from: SourceFile<'_>, used: &Reference) -> bool {
    let path = successors(Some(used), |it| match it.origin {
        Origin::Member(Expr::Reference(base)) => Some(&from.facts[base]),
        _ => None,
    });
    path.last().is_some_and(|first| {
        matches!(first.origin, Origin::Bound(_)) && PRELUDE.contains(&from.facts[first.name])
    })
}

impl Installed for Rust {
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let specifier = &from.facts[import.specifier];
        let is_crate = !matches!(import.kind, ImportKind::Child | ImportKind::File);
        if let Some(found) =
            standard_crate(resolver.snapshot, from.file, specifier).filter(|_| is_crate)
        {
            return found;
        }
        if from.file.is_library() {
            // A module that is not in the package is for another build.
            return match modules::locate(resolver, from, import) {
                Located::Missing => Located::Unknown,
                found => found,
            };
        }
        crate_named(resolver.snapshot, from.file, specifier).unwrap_or(Located::External)
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let Module::File(file) = module else { return Meaning::Unknown };
        let meaning = walk.in_scope(walk.resolver.source(file), ScopeId::FILE, name, space);
        if space == Space::Macro { meaning.unproven() } else { meaning }
    }

    /// Any trait in scope can give a type more, and a macro can write an item or be one.
    fn may_add<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        used: &Reference,
        searched: Searched<'s>,
    ) -> bool {
        let (resolver, name) = (walk.resolver, &from.facts[used.name]);
        let file = match searched {
            Searched::Module(Module::File(file)) => file,
            Searched::InlineModule(module) => module.file,
            _ => return true,
        };
        let libraries = resolver.snapshot.libraries();
        // A crate's macros come with a glob of its root, wherever in it they are written.
        let behind = walk.files_behind(file);
        let packages = behind.iter().filter_map(|it| package_around(it.path())).unique();
        let files = libraries.beneath(packages.map(str::to_owned));
        let Some(mut files) =
            files.filter(|_| file.is_library() && !may_start_elsewhere(from, used))
        else {
            return true;
        };
        files.retain(|it| it.language() == Some(Language::Rust));
        libraries.holding(files, name).into_iter().map(|it| resolver.source(it)).any(|source| {
            source.named(name).any(|it| it.kind() == Kind::Macro)
                || source.facts.has_mention(MentionKind::Declared, name)
                || source.facts.names.find("proc_macro").is_some()
                || (source.file == file && source.facts.names.find(name).is_some())
        })
    }

    /// Features choose among twins, and attributes rewrite functions.
    fn holds_to_signature<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: &Reference,
        _: Definition<'s>,
    ) -> bool {
        false
    }

    /// The manifest alone proves that a crate is not declared, so the project's own rules do.
    fn undeclared(&self, _: &Resolver<'_>, _: SourceFile<'_>, _: &Import) -> Option<String> {
        None
    }

    fn release(&self, resolver: &Resolver<'_>, path: &str) -> Option<Release> {
        if let Some(standard) = standard::release(path) {
            return Some(standard);
        }
        let (locks, folder) = (Locks::of(resolver.snapshot), split(package_around(path)?).1);
        let locked =
            locks.0.iter().flat_map(|(_, all)| all).find(|it| it.folder_name() == folder)?;
        Some(Release { name: locked.name.clone(), version: locked.version.clone() })
    }
}
