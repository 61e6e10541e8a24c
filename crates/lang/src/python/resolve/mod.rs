//! Python: packages under source roots that are found from the layout alone.

pub(crate) mod bases;
mod conventions;
pub(crate) mod fixtures;
mod frameworks;
mod installed;
pub(crate) mod library;
mod modules;

use sextant_facts::{Call, Dialect, Glob, Import, Kind, Origin, Reference, Role, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{
    Conformance, Extension, Fit, Installed, Library, Located, Meaning, Rules, Semantics,
    SourceFile, Space, Value, Walk, file_names,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};

static SEMANTICS: Semantics = Semantics {
    is_deep: true,
    nominal: None,
    has_separate_types: false,
    members_are_in_scope: false,
    private_globs_are_passed_on: false,
    paths_import_modules: false,
    fields_and_methods_are_apart: false,
    statics_need_their_type: false,
    is_duck_typed: true,
    library_bases_may_hide_members: true,
    promotes_by_depth: false,
    extension: Extension::Closed,
    conformance: Conformance::Mixed { marker: Some("Protocol") },
    variables_change_type: true,
    constructors_are_values: false,
    type_declarations_are_distinct: false,
    receivers_declare_type_parameters: false,
    has_type_variables: true,
    has_comma_ok: false,
    literal_keys_may_be_values: false,
    constructor: Some("__init__"),
    allocator: Some("__new__"),
    prototype: None,
    called_export: None,
};

impl Rules for super::Python {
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

    fn import_names<'s>(&self, _: &Resolver<'s>, file: &'s File) -> Vec<String> {
        file_names(file, &["__init__"])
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
        modules::export(walk, module, name, space)
    }

    fn is_offered(&self, binding: Definition<'_>) -> bool {
        !modules::imports_own_submodule(binding)
    }

    fn is_listed(&self, module: SourceFile<'_>, name: &str) -> bool {
        is_listed(module, name)
    }

    fn glob_omits(&self, _: SourceFile<'_>, _: &Glob, _: Definition<'_>) -> bool {
        false
    }

    fn glob_may_shadow(&self, _: &str) -> bool {
        true
    }

    fn global<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        _: ScopeId,
        name: &'s str,
        _: Space,
    ) -> Meaning<'s> {
        global(from, name)
    }

    fn can_reach<'s>(&self, _: &Resolver<'s>, _: SourceFile<'s>, _: Definition<'s>) -> bool {
        true
    }

    fn is_redeclaration(&self, _: Definition<'_>, _: Definition<'_>) -> bool {
        true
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

    fn extending_files<'s>(&self, _: &Resolver<'s>, _: Definition<'s>) -> Vec<&'s File> {
        Vec::new()
    }

    fn is_universal_member(&self, name: &str) -> bool {
        is_dunder(name) || name == "mro"
    }

    fn library_may_supply<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        of: Definition<'s>,
        name: &str,
        _: bool,
    ) -> bool {
        walk.library_bases(of).is_none_or(|all| !all.into_iter().all(|it| bases::lacks(it, name)))
    }

    fn assignment_adds_members(&self, _: Dialect) -> bool {
        true
    }

    fn is_type_checked<'s>(&self, _: &Resolver<'s>, _: &'s File) -> bool {
        false
    }

    fn checks_arity(&self, _: Dialect) -> bool {
        true
    }

    fn is_constructor_function(&self, _: Definition<'_>) -> bool {
        false
    }

    fn implied_parameter<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        parameter: Definition<'s>,
    ) -> Value<'s> {
        fixtures::value(walk, parameter)
    }

    fn may_mean<'s>(
        &self,
        _: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        if used.role == Role::Injected {
            let is_open = matches!(meaning, Meaning::Unknown);
            return Some(is_open && fixtures::may_serve(candidate, from, used.at));
        }
        // Frameworks copy the constants of a settings module onto an object.
        let is_setting = candidate.kind() == Kind::Constant
            && candidate.owner().is_none()
            && used.role != Role::Key
            && matches!(used.origin, Origin::Member(_));
        is_setting.then_some(matches!(meaning, Meaning::Unknown | Meaning::Absent(_)))
    }
}

/// Whether Python's standard library has a top-level module of this name.
pub(crate) fn is_standard_python_module(name: &str) -> bool {
    library::STANDARD_MODULES.contains(name)
}

fn is_dunder(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

/// The strings of `__all__` are recorded as tentative uses.
fn is_listed(module: SourceFile<'_>, name: &str) -> bool {
    let facts = module.facts;
    module.named("__all__").next().is_none()
        || facts.references.iter().any(|it| it.role == Role::Tentative && facts[it.name] == *name)
}

fn global<'s>(source: SourceFile<'s>, name: &'s str) -> Meaning<'s> {
    if is_dunder(name) || library::BUILTINS.contains(name) {
        return Meaning::builtin(name);
    }
    // `gettext.install` adds `_` to the built-ins, and importing a submodule binds it in its package.
    let may_be_submodule = source.file.name() == "__init__.py"
        && source
            .facts
            .imports
            .iter()
            .any(|it| source.facts[it.specifier].split('.').any(|part| part == name));
    if name == "_" || may_be_submodule { Meaning::Unknown } else { Meaning::Missing }
}
