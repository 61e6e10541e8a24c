//! Packages in `node_modules`, as far as they have declarations.

mod additions;
mod packages;

use sextant_facts::{
    Dialect, Expr, Flags, Import, ImportKind, Kind, MentionKind, Origin, Reference, ScopeId,
};
use sextant_index::tree::join;
use sextant_index::{Folder, Snapshot};
use sextant_resolve::language::{
    Installed, Located, Meaning, Release, SourceFile, Space, Value, Walk, ancestors, normalise,
};
use sextant_resolve::{Definition, Module, Resolver, Searched};

use self::additions::is_block;
use self::packages::{Manifest, declaration_at, declarations, may_offer};
use super::modules::{BUILT_IN, is_declared};
use super::settings::{Configs, Package, Packages};
use super::{is_module, package_of, types_of};
use crate::candidates::best_fit;
use crate::typescript::TypeScript;
use crate::versions::{self, Bare};

impl Installed for TypeScript {
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let (snapshot, specifier) = (resolver.snapshot, &from.facts[import.specifier]);
        let (libraries, folder) = (snapshot.libraries(), from.file.folder());
        if specifier.starts_with('.') {
            let file =
                normalise(folder, specifier).and_then(|path| declaration_at(libraries, &path));
            return file.map_or(Located::Unknown, |it| Located::Module(Module::File(it)));
        }
        let bare = specifier.strip_prefix("node:").unwrap_or(specifier);
        if bare != specifier || BUILT_IN.contains(package_of(bare)) {
            return built_in(resolver, from, specifier, bare);
        }
        let (name, rest) = specifier.split_at(package_of(specifier).len());
        let subpath = format!(".{rest}");
        let found =
            [name.to_owned(), types_of(name)].map(|name| Manifest::find(libraries, folder, &name));
        let installed: Vec<_> = found.iter().flatten().filter_map(|it| it.package()).collect();
        let is_own = !from.file.is_library();
        if installed.is_empty() {
            return Located::External;
        } else if is_own
            && (may_be_another(resolver, from, specifier)
                || !installed.iter().all(|it| is_as_declared(snapshot, folder, it)))
        {
            return Located::Unknown;
        }
        let mut files = installed.iter().map(|it| declarations(libraries, it, &subpath));
        if let Some(file) = files.find_map(|files| best_fit(resolver, from, import, &files)) {
            return in_file(resolver, file, specifier);
        }
        // An import for its effect alone is often a bundler's own, and no compiler checks it.
        let binds = |value| matches!(value, Expr::Module(id) if from.facts[id] == *import);
        let is_bound = from.facts.symbols.iter().any(|it| binds(it.value))
            || from
                .facts
                .references
                .iter()
                .any(|it| matches!(it.origin, Origin::Member(base) if binds(base)));
        let is_absent = is_own
            && is_bound
            && found[0].is_some()
            && !rest.is_empty()
            && !installed.iter().any(|it| may_offer(libraries, it, &subpath))
            && additions::declaring(
                snapshot,
                from.file,
                &installed,
                |_| false,
                &format!("{name}/"),
            )
            .is_some_and(|files| {
                !files
                    .into_iter()
                    .any(|file| resolver.source(file).symbols().any(|it| answers_to(it, specifier)))
            });
        if is_absent { Located::Missing } else { Located::Unknown }
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let Module::File(file) = module else { return Meaning::Unknown };
        let source = walk.resolver.source(file);
        let own = super::export(walk, module, name, space);
        let is_declared_here = || {
            source
                .named(name)
                .any(|it| it.symbol().scope == ScopeId::FILE && it.kind() != Kind::Import)
        };
        match own {
            // The module stands in for a default that it lacks.
            Meaning::Missing if name == "default" => Meaning::Module(module),
            // Declarations need not say `export`, unless the file lists what it exports.
            Meaning::Missing if is_declared_here() && !lists_exports(source) => Meaning::Unknown,
            Meaning::Unknown if source.facts.is_commonjs => in_namespace(walk, source, name, space),
            own => own,
        }
    }

    fn may_add<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        used: &Reference,
        searched: Searched<'s>,
    ) -> bool {
        additions::may_add(walk, from, used, searched)
    }

    /// Overloads merge in from other files, and rest parameters take their length from types.
    fn holds_to_signature<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: &Reference,
        _: Definition<'s>,
    ) -> bool {
        false
    }

    fn undeclared(
        &self,
        resolver: &Resolver<'_>,
        from: SourceFile<'_>,
        import: &Import,
    ) -> Option<String> {
        let (snapshot, specifier) = (resolver.snapshot, &from.facts[import.specifier]);
        let (name, libraries, packages) =
            (package_of(specifier), snapshot.libraries(), Packages::of(snapshot));
        let is_name = name
            .bytes()
            .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"@/-._".contains(&it));
        let is_of_runtime = BUILT_IN.contains(name) || name == "bun";
        if !is_name || is_of_runtime || import.kind == ImportKind::File {
            return None;
        }
        let folder = from.file.folder();
        let own = packages.around(folder).find(|it| it.has_dependencies())?;
        let is_set_up =
            own.dependencies().any(|it| Manifest::find(libraries, folder, it).is_some());
        // A bundler's alias is mostly named after a folder, and is written in its settings.
        let head = name.trim_start_matches('@').split('/').next()?;
        let start = &name[..name.find('/').unwrap_or(name.len())];
        let is_settings = |it: &&sextant_index::File| {
            it.name().contains("config")
                || it.name().starts_with('.')
                || it.name().starts_with("deno.")
        };
        let mut settings = ancestors(folder)
            .filter_map(|it| snapshot.folder(it))
            .flat_map(Folder::files)
            .filter(is_settings);
        let above = snapshot.root().path().ancestors().skip(1);
        let may_be_supplied = !is_set_up
            || packages
                .all()
                .flat_map(Package::dependencies)
                .any(|it| it == name || it == types_of(name))
            || may_be_another(resolver, from, specifier)
            || from.facts.has_mention(MentionKind::Directive, name)
            || snapshot.tree().top().all_folders().any(|it| {
                it.name().eq_ignore_ascii_case(head)
                    || it.files_starting_with(&format!("{head}.")).next().is_some()
            })
            || settings.any(|it| {
                it.name().starts_with("deno.")
                    || (it != from.file
                        && snapshot.text(it).is_some_and(|text| holds_word(text, start)))
            })
            || above.map(|it| it.join("node_modules").join(name)).any(|it| it.exists())
            || ancestors(folder)
                .any(|it| libraries.exists(&join(it, &format!("node_modules/{name}"))))
            || additions::declaring(snapshot, from.file, &[], |_| true, "declare module")
                .is_none_or(|files| {
                    libraries.holding(files, start).into_iter().any(|file| {
                        resolver.source(file).symbols().any(|it| answers_to(it, specifier))
                    })
                });
        (!may_be_supplied).then(|| name.to_owned())
    }

    fn release(&self, resolver: &Resolver<'_>, path: &str) -> Option<Release> {
        let manifest = Manifest::around(resolver.snapshot.libraries(), path)?;
        let package = manifest.package()?;
        Some(Release {
            name: package.name().to_owned(),
            version: package.manifest.get("version").text()?.to_owned(),
        })
    }
}

/// Node's own modules are declared in blocks, in a file of `@types/node` that is named after each.
fn built_in<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    specifier: &str,
    bare: &str,
) -> Located<'s> {
    let libraries = resolver.snapshot.libraries();
    let found = Manifest::find(libraries, from.file.folder(), "@types/node");
    let file = found
        .as_ref()
        .and_then(|it| libraries.file(&format!("{}/{bare}.d.ts", it.package()?.folder)));
    // A package of the same name is meant for the browser.
    let is_shadowed = specifier == bare
        && Manifest::find(libraries, from.file.folder(), package_of(bare)).is_some();
    match file {
        Some(file) if !is_shadowed || from.file.is_library() => in_file(resolver, file, specifier),
        _ => Located::External,
    }
}

/// A file is the module, or else declares it in a block.
fn in_file<'s>(
    resolver: &Resolver<'s>,
    file: &'s sextant_index::File,
    specifier: &str,
) -> Located<'s> {
    let source = resolver.source(file);
    let offers = source
        .symbols()
        .any(|it| it.parent().is_none() && it.has(Flags::EXPORTED) && !is_block(it))
        || source.facts.globs.iter().any(|it| it.scope == ScopeId::FILE);
    match source.named(specifier).find(|&it| is_block(it)) {
        Some(block) if !offers => Located::Found(block),
        _ if is_module(source.facts) => Located::Module(Module::File(file)),
        _ => Located::Unknown,
    }
}

/// Whether this is a `declare module` for the specifier, outright or as `start*`.
fn answers_to(block: Definition<'_>, specifier: &str) -> bool {
    is_block(block)
        && block.name().split_once('*').map_or(block.name() == specifier, |(start, end)| {
            specifier.starts_with(start) && specifier.ends_with(end)
        })
}

/// Whether the project's settings or its own declarations give a specifier another meaning.
fn may_be_another<'s>(resolver: &Resolver<'s>, from: SourceFile<'_>, specifier: &str) -> bool {
    let configs = Configs::of(resolver.snapshot);
    let projects = configs.projects_of(resolver.snapshot, from.file);
    projects
        .configs
        .iter()
        .any(|it| it.paths.best_match(specifier).is_some_and(|(pattern, ..)| pattern != "*"))
        || is_declared(resolver, specifier, |block| !is_module(block.facts))
}

/// Whether an installed package is a release that the nearest manifest asks for, and no link to a
/// folder that is still being worked on.
fn is_as_declared(snapshot: &Snapshot<'_>, folder: &str, installed: &Package) -> bool {
    let packages = Packages::of(snapshot);
    let wanted = packages.around(folder).find_map(|it| it.requirement(installed.name()));
    let range = wanted
        .map(|(_, range)| range)
        .filter(|it| it.starts_with(|c: char| c.is_ascii_digit() || "^~<>=".contains(c)));
    let version = installed.manifest.get("version").text().unwrap_or_default();
    installed.folder.contains("node_modules/")
        && range.is_none_or(|range| versions::accepts(range, version, Bare::Exact))
}

fn lists_exports(source: SourceFile<'_>) -> bool {
    source.file.dialect() != Dialect::TypeScriptDeclaration
        || source
            .symbols()
            .any(|it| it.kind() == Kind::Import && it.has(Flags::EXPORTED) && is_local_name(it))
}

/// `export { a }`, as against `export { a } from "b"`.
fn is_local_name(export: Definition<'_>) -> bool {
    matches!(export.symbol().value, Expr::Reference(id) if !matches!(export.facts[id].origin, Origin::Member(_)))
}

/// After `export = a`, a module's names are those of the namespace `a`, if it is nothing with members besides.
fn in_namespace<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let whole = walk.in_scope(source, ScopeId::FILE, "default", Space::Any);
    let parts: Vec<_> = whole
        .definitions()
        .iter()
        .flat_map(|it| it.bindings())
        .filter(|it| !it.has(Flags::UNSCOPED))
        .collect();
    let has_no_others = parts.iter().all(|it| {
        matches!(it.kind(), Kind::Module | Kind::Function | Kind::Interface | Kind::Type)
    });
    let blocks = parts.iter().filter(|it| it.kind() == Kind::Module);
    let found = blocks
        .map(|&it| walk.member(source, &Value::Namespace(it), name, space))
        .reduce(|a, b| a.or(|| b));
    match found {
        Some(found) if has_no_others && source.is_whole() => found,
        found => found.unwrap_or_default().unproven(),
    }
}

fn holds_word(text: &str, word: &str) -> bool {
    let is_inner = |c: char| c.is_alphanumeric() || "-_".contains(c);
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_inner) && !text[at + word.len()..].starts_with(is_inner)
    })
}
