//! TypeScript and JavaScript: ES modules and CommonJS, `tsconfig` paths and workspace packages.

mod conventions;
mod frameworks;
mod installed;
mod library;
mod markup;
mod modules;
mod settings;

pub(super) use modules::{aliases_for, file_named};

use sextant_facts::{
    Call, Dialect, Facts, Flags, Glob, Import, Kind, Language, Reference, ScopeId,
};
use sextant_index::File;
use sextant_resolve::language::{
    Conformance, Extension, Fit, Installed, Library, Located, Meaning, Rules, Semantics,
    SourceFile, Space, Value, Walk,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};

pub(super) use self::library::may_serve_tests;
pub(super) use self::settings::Json;

/// `@types/a__b` for `@a/b`.
pub(super) fn types_of(name: &str) -> String {
    format!("@types/{}", name.trim_start_matches('@').replace('/', "__"))
}

/// The package that a bare specifier names: `vite` of `vite/client`, `@a/b` of `@a/b/c`.
pub(super) fn package_of(specifier: &str) -> &str {
    let mut slashes = specifier.match_indices('/');
    slashes
        .nth(usize::from(specifier.starts_with('@')))
        .map_or(specifier, |(at, _)| &specifier[..at])
}

static SEMANTICS: Semantics = Semantics {
    is_deep: true,
    nominal: None,
    has_separate_types: true,
    members_are_in_scope: false,
    private_globs_are_passed_on: false,
    paths_import_modules: false,
    fields_and_methods_are_apart: false,
    statics_need_their_type: true,
    is_duck_typed: true,
    library_bases_may_hide_members: true,
    promotes_by_depth: false,
    extension: Extension::ByMerging,
    conformance: Conformance::Mixed { marker: None },
    variables_change_type: true,
    constructors_are_values: false,
    type_declarations_are_distinct: false,
    receivers_declare_type_parameters: false,
    has_type_variables: false,
    has_comma_ok: false,
    literal_keys_may_be_values: false,
    constructor: Some("constructor"),
    allocator: None,
    prototype: Some("prototype"),
    called_export: Some("default"),
};

impl Rules for super::TypeScript {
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

    fn is_offered(&self, binding: Definition<'_>) -> bool {
        binding.has(Flags::EXPORTED)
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
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        markup::supplied(walk, from, scope, name, space)
            .unwrap_or_else(|| global(walk, from, name, space))
    }

    fn can_reach<'s>(&self, _: &Resolver<'s>, from: SourceFile<'s>, to: Definition<'s>) -> bool {
        let is_hidden = to.has(Flags::PRIVATE)
            || (to.parent().is_none() && !to.has(Flags::EXPORTED) && is_module(to.facts));
        from.file == to.file || !is_hidden || from.file.dialect().is_template()
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        crate::namesakes::share_a_space(one, other)
    }

    fn overload_fit<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        call: &Call,
        overload: Definition<'s>,
    ) -> Fit {
        crate::namesakes::fit_by_first_literal(from, call, overload)
    }

    fn extending_files<'s>(&self, _: &Resolver<'s>, of: Definition<'s>) -> Vec<&'s File> {
        vec![of.file]
    }

    fn is_universal_member(&self, name: &str) -> bool {
        library::UNIVERSAL_MEMBERS.contains(name)
    }

    fn library_may_supply<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: Definition<'s>,
        _: &str,
        _: bool,
    ) -> bool {
        true
    }

    fn assignment_adds_members(&self, dialect: Dialect) -> bool {
        !matches!(dialect, Dialect::TypeScript | Dialect::Tsx)
    }

    /// Tests and scripts that the configs leave out are mostly run with their types stripped.
    fn is_type_checked<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> bool {
        let configs = settings::Configs::of(resolver.snapshot);
        let projects = configs.projects_of(resolver.snapshot, file);
        projects.hold_it || projects.configs.is_empty()
    }

    fn checks_arity(&self, dialect: Dialect) -> bool {
        // A component's script may be either language.
        dialect != Dialect::JavaScript && !dialect.is_component()
    }

    fn is_constructor_function(&self, function: Definition<'_>) -> bool {
        // It is meant for `new`, and gets methods through its prototype.
        function.file.dialect() == Dialect::JavaScript
            && function.name().starts_with(char::is_uppercase)
            && function.source().named(function.name()).any(|it| it.kind() == Kind::Impl)
    }

    fn implied_parameter<'s>(&self, _: &mut Walk<'_, 's>, _: Definition<'s>) -> Value<'s> {
        Value::Unknown
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        markup::may_mean(resolver, from, used, meaning, candidate)
    }
}

/// A file with no import or export is a script, whose top-level names are global.
pub(crate) fn is_module(facts: &Facts) -> bool {
    !facts.imports.is_empty()
        || facts.symbols.iter().any(|it| it.parent.is_none() && it.flags.contains(Flags::EXPORTED))
}

fn export<'s>(
    walk: &mut Walk<'_, 's>,
    module: Module<'s>,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let Module::File(file) = module else { return Meaning::Unknown };
    let source = walk.resolver.source(file);
    if name == "default" {
        let own: Vec<_> = source.named(name).filter(|it| it.parent().is_none()).collect();
        return match walk.choose(&own, space) {
            // The default import of a CommonJS module is the module, and we can't always tell which kind it is.
            Meaning::Missing
                if source.is_whole()
                    && !source.facts.is_commonjs
                    && is_module(source.facts)
                    && !is_component(file) =>
            {
                Meaning::Missing
            }
            Meaning::Missing if source.facts.is_commonjs => Meaning::Module(module),
            meaning => meaning.unproven(),
        };
    }
    match walk.in_scope(source, ScopeId::FILE, name, space) {
        Meaning::Missing if !is_module(source.facts) || is_component(file) => Meaning::Unknown,
        // It may be in a `declare module` block that bears the package's name.
        Meaning::Missing
            if file.dialect() == Dialect::TypeScriptDeclaration
                && source
                    .named(name)
                    .any(|it| it.parent().is_some_and(|it| it.kind() == Kind::Module)) =>
        {
            Meaning::Unknown
        }
        Meaning::Missing
            if source.facts.is_commonjs && library::UNIVERSAL_MEMBERS.contains(name) =>
        {
            Meaning::builtin(name)
        }
        // After `module.exports = value`, the module's members are that value's.
        Meaning::Unknown if source.facts.is_commonjs => {
            let whole = walk.member_value(source, &Value::Module(module), "default", Space::Any);
            match whole {
                Value::Module(same) if same == module => Meaning::Unknown,
                whole => {
                    Meaning::all(walk.member(source, &whole, name, space).definitions()).unproven()
                }
            }
        }
        meaning => meaning,
    }
}

fn is_component(file: &File) -> bool {
    file.dialect().is_component() || file.dialect().is_template()
}

fn global<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let named = walk.resolver.all_named(Some(Language::TypeScript), name);
    let is_ambient = |it: &Definition<'s>| match it.parent() {
        Some(parent) => parent.kind() == Kind::Module && parent.name() == "global",
        None => !it.has(Flags::LOCAL) && !is_module(it.facts) && !is_component(it.file),
    };
    let ambient: Vec<_> = named.iter().copied().filter(is_ambient).collect();
    match ambient[..] {
        [one]
            if one.parent().is_some()
                || !is_module(source.facts)
                || one.file.path().ends_with(".d.ts") =>
        {
            Meaning::Found(one)
        }
        // A page may load any script first, and a framework may import names by itself.
        [] if is_module(source.facts) && !is_component(source.file) => {
            // No list has every type that the platform and installed packages declare.
            if space == Space::Type && named.is_empty() {
                Meaning::Unknown
            } else {
                Meaning::Missing
            }
        }
        _ => Meaning::Unknown,
    }
}
