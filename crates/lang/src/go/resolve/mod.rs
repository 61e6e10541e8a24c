//! Go: modules from `go.mod`, packages as folders.

mod conventions;
mod installed;
mod library;
mod manifests;
mod modules;

pub(super) use manifests::Modules;
pub(super) use modules::{is_generator_target, is_standard_path};

use sextant_facts::{
    Call, Dialect, Expr, Flags, Glob, Import, Kind, Language, Node, Origin, Reference, ScopeId,
};
use sextant_index::File;
use sextant_resolve::language::{
    Conformance, Extension, Fit, Installed, Library, Located, Meaning, Rules, Semantics,
    SourceFile, Space, Value, Walk,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};
use smallvec::SmallVec;

pub(super) use library::BUILTINS;
use modules::has_unindexed_source;

static SEMANTICS: Semantics = Semantics {
    is_deep: true,
    nominal: None,
    has_separate_types: false,
    members_are_in_scope: false,
    private_globs_are_passed_on: false,
    paths_import_modules: false,
    fields_and_methods_are_apart: false,
    statics_need_their_type: false,
    is_duck_typed: false,
    library_bases_may_hide_members: false,
    promotes_by_depth: true,
    extension: Extension::ByBlocks,
    conformance: Conformance::Structural,
    variables_change_type: false,
    constructors_are_values: false,
    type_declarations_are_distinct: true,
    receivers_declare_type_parameters: true,
    has_type_variables: false,
    has_comma_ok: true,
    literal_keys_may_be_values: true,
    constructor: None,
    allocator: None,
    prototype: None,
    called_export: None,
};

impl Rules for super::Go {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn conventions(&self) -> &'static Conventions {
        &conventions::CONVENTIONS
    }

    fn installed(&self) -> Option<&dyn Installed> {
        Some(self)
    }

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        modules::locate(resolver, from, import)
    }

    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
        modules::import_names(resolver, file)
    }

    fn shared_module<'s>(&self, source: SourceFile<'s>) -> Option<&'s str> {
        Some(source.file.folder())
    }

    fn files_sharing<'s>(&self, resolver: &Resolver<'s>, key: &str) -> Vec<&'s File> {
        package_files(resolver, key)
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        export(walk, module, name, space)
    }

    fn is_offered(&self, _: Definition<'_>) -> bool {
        true
    }

    fn is_listed(&self, _: SourceFile<'_>, _: &str) -> bool {
        true
    }

    fn glob_omits(&self, _: SourceFile<'_>, _: &Glob, _: Definition<'_>) -> bool {
        false
    }

    fn glob_may_shadow(&self, _: &str) -> bool {
        true
    }

    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        _: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        global(walk, from, name, space)
    }

    fn can_reach<'s>(&self, _: &Resolver<'s>, from: SourceFile<'s>, to: Definition<'s>) -> bool {
        let is_neighbour = from.file.folder() == to.file.folder();
        is_neighbour || (to.has(Flags::EXPORTED) && !is_test(to.file))
    }

    fn is_redeclaration(&self, _: Definition<'_>, _: Definition<'_>) -> bool {
        true
    }

    fn overload_fit<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: &Call,
        _: Definition<'s>,
    ) -> Fit {
        Fit::Surely
    }

    fn extending_files<'s>(&self, resolver: &Resolver<'s>, of: Definition<'s>) -> Vec<&'s File> {
        if of.has(Flags::LOCAL) {
            Vec::new()
        } else {
            self.files_sharing(resolver, of.file.folder())
        }
    }

    fn is_universal_member(&self, _: &str) -> bool {
        false
    }

    fn library_may_supply<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        of: Definition<'s>,
        name: &str,
        _: bool,
    ) -> bool {
        // A type defined from a slice, map, function or primitive has only its own methods, and no
        // other package can lend an unexported name.
        let is_literal = match of.symbol().value {
            Expr::Node(node) => {
                matches!(of.facts[node], Node::Sequence(_) | Node::Map(..) | Node::Signature(..))
            }
            value => value == Expr::Builtin,
        };
        !((of.kind() == Kind::Type && is_literal) || name.starts_with(char::is_lowercase))
    }

    fn assignment_adds_members(&self, _: Dialect) -> bool {
        false
    }

    fn is_type_checked<'s>(&self, _: &Resolver<'s>, _: &'s File) -> bool {
        true
    }

    fn checks_arity(&self, _: Dialect) -> bool {
        true
    }

    fn is_constructor_function(&self, _: Definition<'_>) -> bool {
        false
    }

    fn implied_parameter<'s>(&self, _: &mut Walk<'_, 's>, _: Definition<'s>) -> Value<'s> {
        Value::Unknown
    }

    fn may_mean<'s>(
        &self,
        _: &Resolver<'s>,
        _: SourceFile<'s>,
        _: &Reference,
        _: &Meaning<'s>,
        _: Definition<'s>,
    ) -> Option<bool> {
        None
    }
}

/// Whether one of the standard library's best-known packages bears this name.
fn is_standard_name(name: &str) -> bool {
    is_standard_path(name)
        || matches!(name, "atomic" | "base64" | "exec" | "filepath" | "hex" | "http" | "httptest")
        || matches!(name, "json" | "rand" | "sha256" | "signal" | "slog" | "tls" | "url" | "utf8")
}

fn is_go(file: &File) -> bool {
    file.language() == Some(Language::Go)
}

/// The files of the package in `folder`. A library's tests are no part of it.
fn package_files<'s>(resolver: &Resolver<'s>, folder: &str) -> Vec<&'s File> {
    let found =
        resolver.snapshot.folder(folder).or_else(|| resolver.snapshot.libraries().folder(folder));
    let files = found.into_iter().flat_map(|it| it.files());
    files.filter(|it| is_go(it) && !(it.is_library() && is_test(it))).collect()
}

fn is_test(file: &File) -> bool {
    file.path().ends_with("_test.go")
}

fn export<'s>(walk: &mut Walk<'_, 's>, module: Module<'s>, name: &'s str, _: Space) -> Meaning<'s> {
    if !name.starts_with(char::is_uppercase) {
        return Meaning::Missing;
    }
    // A package's `export_test.go` adds names for its external tests.
    in_package(walk.resolver, module.path(), name, |it| {
        it.package().is_none_or(|name| !name.ends_with("_test") || !is_test(it.file))
    })
}

fn in_package<'s>(
    resolver: &Resolver<'s>,
    folder: &str,
    name: &'s str,
    belongs: impl Fn(SourceFile<'s>) -> bool,
) -> Meaning<'s> {
    let (snapshot, is_library) = (resolver.snapshot, resolver.snapshot.folder(folder).is_none());
    let homes = match is_library {
        true => snapshot.libraries().holding(package_files(resolver, folder), name),
        false => snapshot.files_defining(name),
    };
    let homes = homes.into_iter().filter(|it| it.folder() == folder && is_go(it));
    let sources = homes.map(|file| resolver.source(file)).filter(|&it| belongs(it));
    let is_top_level = |it: &Definition<'_>| {
        it.symbol().scope == ScopeId::FILE && !it.has(Flags::UNSCOPED) && it.kind() != Kind::Import
    };
    let found: SmallVec<[_; 2]> =
        sources.flat_map(|it| it.named(name)).filter(is_top_level).collect();
    if !found.is_empty() || BUILTINS.contains(name) {
        return Meaning::all(&found);
    }
    let is_whole =
        package_files(resolver, folder).into_iter().all(|file| resolver.source(file).is_whole());
    if is_whole && (is_library || !has_unindexed_source(snapshot, folder)) {
        Meaning::Missing
    } else {
        Meaning::Unknown
    }
}

fn global<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    name: &'s str,
    _: Space,
) -> Meaning<'s> {
    let meaning = in_package(walk.resolver, source.file.folder(), name, |it| {
        it.package() == source.package()
    });
    if !meaning.definitions().is_empty() {
        return meaning;
    }
    if BUILTINS.contains(name) {
        return Meaning::builtin(name);
    }
    // A package need not be called what its path suggests.
    let facts = source.facts;
    for guess in source.symbols().filter(|it| it.kind() == Kind::Import && it.has(Flags::IMPLICIT))
    {
        let Expr::Module(import) = guess.symbol().value else { continue };
        match walk.resolver.locate(source, import) {
            Located::Module(module @ Module::Folder(folder)) => {
                if folder
                    .files()
                    .filter(|it| is_go(it))
                    .any(|it| walk.resolver.source(it).package() == Some(name))
                {
                    return Meaning::Module(module);
                }
            }
            // The standard library's paths have no dot, and its packages are named for them.
            _ if !facts[facts[import].specifier].contains('.') => {}
            // Nor does another take one of their names without having it in its path.
            _ if is_standard_name(name) && !facts[facts[import].specifier].contains(name) => {}
            _ if facts.references.iter().any(|used| used.origin == Origin::Bound(guess.id)) => {}
            _ => return Meaning::Unknown,
        }
    }
    meaning
}
