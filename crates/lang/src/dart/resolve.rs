//! Dart's libraries, their parts, and the packages that hold them.

use sextant_facts::{Expr, Import, ImportKind, Kind, Reference, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{
    Located, Meaning, Semantics, SourceFile, Space, Walk, file_names, manifests, normalise,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};

use crate::by_name::{PLAIN_CONVENTIONS, REOPENED, Spelling, guesses, lookup, nearest};

static CONVENTIONS: Conventions = Conventions {
    relative_qualifiers: &["this", "super"],
    is_called_implicitly: |name| matches!(name, "operator" | "call" | "toJson"),
    main_functions: &["main"],
    ..PLAIN_CONVENTIONS
};

/// The name and the folder of each package in the tree.
struct Packages(Vec<(String, String)>);

impl Spelling for super::Dart {
    fn semantics(&self) -> &'static Semantics {
        &REOPENED
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let (snapshot, specifier) = (resolver.snapshot, &from.facts[import.specifier]);
        let within =
            |folder: &str, path: &str| snapshot.file_in_any_form(&normalise(folder, path)?);
        let found = match specifier.split_once(':') {
            None => within(from.file.folder(), specifier),
            Some(("package", rest)) if let Some((package, path)) = rest.split_once('/') => {
                let packages = snapshot.layout(|| {
                    let named = manifests(snapshot, "pubspec.yaml").filter_map(|(folder, text)| {
                        Some((package_name(text)?.into(), folder.into()))
                    });
                    Packages(named.collect())
                });
                let mut homes = packages.0.iter().filter(|(name, _)| name == package).peekable();
                if homes.peek().is_none() && !packages.0.is_empty() {
                    return Located::External;
                }
                nearest(
                    from.file,
                    homes.filter_map(|(_, home)| within(home, &format!("lib/{path}"))),
                )
            }
            Some(_) => return Located::External,
        };
        found.map_or(Located::Unknown, |file| Located::Module(Module::File(file)))
    }

    fn import_names<'s>(&self, _: &Resolver<'s>, file: &'s File) -> Vec<String> {
        file_names(file, &[])
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let Module::File(file) = module else { return Meaning::Unknown };
        walk.in_scope(walk.resolver.source(file), ScopeId::FILE, name, space).unproven()
    }

    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        lookup::in_holders(walk, from, scope, name, space)
            .or_else(|| in_library(walk, from, name, space))
            .or_else(|| in_library(walk, library_of(walk.resolver, from)?, name, space))
            .unwrap_or_else(|| lookup::unfound(walk.resolver, from, name))
    }

    /// A getter and its setter are one thing.
    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        one.file == other.file && one.symbol().scope == other.symbol().scope
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        if guesses::is_stranger(from, used, candidate) {
            return Some(false);
        }
        // The parts of a library share its private names.
        let has_parts =
            |it: SourceFile<'_>| it.facts.imports.iter().any(|it| it.kind != ImportKind::Static);
        guesses::by_type(
            resolver,
            from,
            used,
            meaning,
            candidate,
            has_parts(from) && has_parts(candidate.source()),
        )
    }
}

fn package_name(manifest: &str) -> Option<&str> {
    let value = manifest.lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']))
}

/// The library that a file is `part of`.
fn library_of<'s>(resolver: &Resolver<'s>, part: SourceFile<'s>) -> Option<SourceFile<'s>> {
    let import = part.facts.imports.iter().find(|it| it.kind == ImportKind::TypeOnly)?;
    match super::Dart.locate(resolver, part, import) {
        Located::Module(Module::File(file)) => Some(resolver.source(file)),
        _ => None,
    }
}

/// What a file declares at its top, or imports.
fn in_library<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    name: &'s str,
    space: Space,
) -> Option<Meaning<'s>> {
    let own: Vec<_> =
        source.named(name).filter(|it| it.parent().is_none() && it.kind() != Kind::Impl).collect();
    if !own.is_empty() {
        return Some(walk.choose(&own, space));
    }
    // Only the files that define the name are worth reading the imports for.
    if walk.resolver.all_named(source.file.language(), name).iter().all(|it| it.parent().is_some())
    {
        return None;
    }
    let found = source.facts.globs.iter().flat_map(|glob| match glob.source {
        Expr::Module(id) if let Located::Module(module) = walk.resolver.locate(source, id) => {
            walk.in_module(source.file.language(), module, name, space).definitions().to_vec()
        }
        _ => Vec::new(),
    });
    let found: Vec<_> = found.collect();
    (!found.is_empty()).then(|| Meaning::of_namesakes(found))
}
