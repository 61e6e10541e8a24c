//! Rust: crates from Cargo manifests, and the tree of modules that `mod` declarations make.

mod cargo;
mod conventions;
mod installed;
mod library;
mod modules;
mod standard;

pub(super) use cargo::edition_of;
pub(super) use modules::{crate_root, is_module, parent};

use sextant_facts::{Call, Dialect, Expr, Flags, Glob, Import, Kind, Language, Reference, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{
    Conformance, Extension, Family, Fit, Installed, Library, Located, Meaning, Rules, Semantics,
    SourceFile, Space, Value, Walk,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};

use cargo::Workspace;

use crate::rust::standard_methods::Provider;

static SEMANTICS: Semantics = Semantics {
    is_deep: true,
    nominal: None,
    has_separate_types: true,
    members_are_in_scope: false,
    private_globs_are_passed_on: true,
    paths_import_modules: true,
    fields_and_methods_are_apart: true,
    statics_need_their_type: true,
    is_duck_typed: false,
    library_bases_may_hide_members: false,
    promotes_by_depth: false,
    extension: Extension::ByBlocks,
    conformance: Conformance::PerBlock,
    variables_change_type: false,
    constructors_are_values: true,
    type_declarations_are_distinct: false,
    receivers_declare_type_parameters: false,
    has_type_variables: false,
    has_comma_ok: false,
    literal_keys_may_be_values: false,
    constructor: None,
    allocator: None,
    prototype: None,
    called_export: None,
};

impl Rules for super::Rust {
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

    fn shared_module<'s>(&self, _: SourceFile<'s>) -> Option<&'s str> {
        None
    }

    fn files_sharing<'s>(&self, _: &Resolver<'s>, _: &str) -> Vec<&'s File> {
        Vec::new()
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

    fn glob_omits(&self, from: SourceFile<'_>, glob: &Glob, definition: Definition<'_>) -> bool {
        // A private name crosses only into the modules beneath its own, by `use super::*`.
        let is_private = definition.parent().is_none()
            && !definition.has(Flags::EXPORTED)
            && definition.kind() != Kind::Macro;
        let may_be_beneath = from.file.path().starts_with(definition.file.folder());
        is_private && !may_be_beneath && !matches!(glob.source, Expr::Module(_))
    }

    fn glob_may_shadow(&self, name: &str) -> bool {
        // A capitalised name that no inner glob was seen to bring is the module's own type.
        !name.starts_with(char::is_uppercase)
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

    fn can_reach<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        to: Definition<'s>,
    ) -> bool {
        can_reach(resolver, from, to)
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        crate::namesakes::share_a_space(one, other)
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
        let mut files = if of.has(Flags::LOCAL) || of.file.is_library() {
            Vec::new()
        } else {
            resolver.snapshot.files_using(of.name())
        };
        let workspace = Workspace::of(resolver.snapshot);
        let home = workspace.package_of(of.file);
        // Another crate may implement its own traits for the type, if it can see it.
        files.retain(|it| {
            it.language() == Some(Language::Rust) && *it != of.file && workspace.can_use(it, home)
        });
        files.push(of.file);
        files
    }

    fn is_universal_member(&self, name: &str) -> bool {
        Provider::Universal.has(name)
    }

    fn library_may_supply<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        of: Definition<'s>,
        _: &str,
        is_field: bool,
    ) -> bool {
        if !is_field || of.kind() != Kind::Struct {
            return true;
        }
        // A trait brings no fields, unless it is `Deref`.
        let is_deref = |base: &Value<'_>| matches!(base, Value::Library(Family::Wrapper, ..));
        let blocks = walk.extensions(of);
        blocks.definitions().iter().any(|&it| walk.written_bases(it).iter().any(is_deref))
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

fn export<'s>(
    walk: &mut Walk<'_, 's>,
    module: Module<'s>,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let Module::File(file) = module else { return Meaning::Unknown };
    let source = walk.resolver.source(file);
    let meaning = walk.in_scope(source, ScopeId::FILE, name, space);
    if !matches!(space, Space::Macro | Space::Any) || !meaning.definitions().is_empty() {
        return meaning;
    }
    // `#[macro_export]` puts a macro at the top of its crate, wherever it is written.
    match macros(walk.resolver, source, name, true) {
        Meaning::Missing => meaning,
        exported => exported,
    }
}

/// The macros called `name` in the package of `source`, or else in those it depends on.
fn macros<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    name: &'s str,
    only_own: bool,
) -> Meaning<'s> {
    let workspace = Workspace::of(resolver.snapshot);
    let named = resolver.all_named(Some(Language::Rust), name);
    let visible = named
        .iter()
        .filter(|it| it.kind() == Kind::Macro && !it.has(Flags::LOCAL) && it.file != source.file);
    let (own, others): (Vec<_>, Vec<_>) =
        visible.partition(|it| workspace.package_of(it.file) == workspace.package_of(source.file));
    let mut found = if own.is_empty() && !only_own { others } else { own };
    found.retain(|it: &Definition<'_>| {
        workspace.can_use(source.file, workspace.package_of(it.file))
    });
    if found.len() > 1 {
        let root = modules::crate_root(resolver, source.file);
        found.retain(|it| modules::crate_root(resolver, it.file) == root);
    }
    Meaning::all(&found)
}

fn global<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let resolver = walk.resolver;
    if space == Space::Macro {
        let found = macros(resolver, source, name, false);
        // A standard macro is replaced only in the modules beneath the one that defines it again.
        let is_above = |it: &Definition<'s>| {
            modules::lineage(resolver, source.file).any(|file| file == it.file)
        };
        let is_replaced = |it: &Definition<'s>| !library::MACROS.contains(name) || is_above(it);
        return if found.definitions().iter().any(is_replaced) {
            found
        } else {
            Meaning::builtin(name)
        };
    }
    if library::PRELUDE.contains(name) {
        let is_path = resolver.reads_libraries() && matches!(space, Space::Type | Space::Any);
        let standard =
            is_path.then(|| installed::standard_crate(resolver.snapshot, source.file, name));
        return standard
            .flatten()
            .map_or(Meaning::builtin(name), |it| Meaning::from_located(it, name));
    }
    let workspace = Workspace::of(resolver.snapshot);
    let package = workspace.package_of(source.file);
    if matches!(space, Space::Type | Space::Any) {
        let located = match workspace.crate_named(resolver.snapshot, source.file, name) {
            Located::External if resolver.reads_libraries() => {
                installed::crate_named(resolver.snapshot, source.file, name)
                    .unwrap_or(Located::External)
            }
            located => located,
        };
        let meaning = Meaning::from_located(located, name);
        let is_settled = match source.file.is_library() {
            true => !matches!(located, Located::Unknown),
            false => package.is_some() && !meaning.is_missing(),
        };
        if is_settled {
            return meaning;
        }
        // In 2015 a `use` starts at the root, even from a module inside the root's own file.
        if package.is_some_and(|it| it.edition == 2015)
            && modules::crate_root(resolver, source.file) == Some(source.file)
        {
            let meaning =
                walk.in_module(Some(Language::Rust), Module::File(source.file), name, space);
            if !meaning.is_missing() {
                return meaning;
            }
        }
        // What the root declares with `extern crate` is everywhere; in 2015 all its names start paths.
        if let Some(root) =
            modules::crate_root(resolver, source.file).filter(|&root| root != source.file)
        {
            let is_crate = resolver.source(root).named(name).any(|it| {
                matches!(it.symbol().value, Expr::Module(_)) && it.kind() == Kind::Import
            });
            let starts_paths = package.map_or(!source.file.is_library(), |it| it.edition == 2015);
            if is_crate || starts_paths {
                let meaning = walk.in_module(Some(Language::Rust), Module::File(root), name, space);
                return if package.is_some() { meaning } else { meaning.unproven() };
            }
        }
    }
    match space {
        Space::Any => macros(resolver, source, name, true).unproven(),
        // A file that no `mod` declares may be pasted into another by `include!`.
        _ if package.is_none() || modules::crate_root(resolver, source.file).is_none() => {
            Meaning::Unknown
        }
        _ => Meaning::Missing,
    }
}

fn can_reach<'s>(resolver: &Resolver<'s>, from: SourceFile<'s>, to: Definition<'s>) -> bool {
    let workspace = Workspace::of(resolver.snapshot);
    if to.has(Flags::EXPORTED) || to.kind() == Kind::Macro {
        return workspace.can_use(from.file, workspace.package_of(to.file));
    }
    modules::lineage(resolver, from.file).any(|it| it == to.file)
}
