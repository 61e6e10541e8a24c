//! Resolution for languages whose names are matched by spelling, where imports and scopes do not
//! settle them. Nothing is ever found to be missing in these.

mod paths;

use itertools::Itertools;
use sextant_facts::{
    Call, Dialect, Expr, Flags, Glob, Import, Kind, Origin, Reference, Role, ScopeId,
};
use sextant_index::File;
use sextant_resolve::language::{
    Conformance, Extension, Family, Fit, Installed, Library, Located, Meaning, Returns, Rules,
    Semantics, Shape, SourceFile, Space, Value, Walk,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};

pub(crate) use paths::{by_path, nearest};

/// What such a language supplies. [`ByName`] makes [`Rules`] of it.
pub(crate) trait Spelling: Sync {
    fn conventions(&self) -> &'static Conventions;

    /// As [`Rules::locate`].
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s>;

    /// As [`Rules::import_names`].
    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String>;

    /// What a bare name that its file does not bind certainly means.
    fn global<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        name: &str,
    ) -> Option<Definition<'s>>;

    /// Whether a value of the candidate's kind can be used in this way.
    fn fits(
        &self,
        dialect: Dialect,
        role: Role,
        as_member: bool,
        candidate: Definition<'_>,
    ) -> bool;

    /// Whether other files can use a definition that is not exported.
    fn is_shared(&self, definition: Definition<'_>, as_member: bool) -> bool;

    /// Whether `base` names a library's class, to which the project cannot add: `Math` in `Math.max`.
    fn is_foreign<'s>(&self, resolver: &Resolver<'s>, from: SourceFile<'s>, base: Expr) -> bool;
}

pub(crate) struct ByName<L>(pub(crate) L);

static SEMANTICS: Semantics = Semantics {
    is_deep: false,
    nominal: None,
    has_separate_types: false,
    members_are_in_scope: true,
    private_globs_are_passed_on: false,
    paths_import_modules: false,
    fields_and_methods_are_apart: false,
    statics_need_their_type: false,
    is_duck_typed: true,
    library_bases_may_hide_members: true,
    promotes_by_depth: false,
    extension: Extension::Closed,
    conformance: Conformance::Inherited,
    variables_change_type: true,
    constructors_are_values: false,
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

static LIBRARY: Library = Library {
    family: |_| Family::Other,
    function: |_| None,
    returns: Returns::Anything,
    method: |_, _| None,
    passes: |_, _| &[],
    stores: |_, _| false,
    accumulates: |_| false,
    returns_type_argument: |_| None,
    is_error_case: |_| false,
    is_untyped_field: |_| true,
    map_element: Shape::Tuple(&[Shape::Item(0), Shape::Item(1)]),
    iterate: &[],
    next: &[],
    index: &[],
    enter: &[],
    call: &[],
    descriptor: None,
};

impl<L: Spelling> Rules for ByName<L> {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn library(&self) -> &'static Library {
        &LIBRARY
    }

    fn conventions(&self) -> &'static Conventions {
        self.0.conventions()
    }

    fn installed(&self) -> Option<&dyn Installed> {
        None
    }

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        self.0.locate(resolver, from, import)
    }

    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
        self.0.import_names(resolver, file)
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
        _: Space,
    ) -> Meaning<'s> {
        self.0.global(walk.resolver, from, name).map_or(Meaning::Unknown, Meaning::Found)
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
        _: SourceFile<'s>,
        _: &Call,
        _: Definition<'s>,
    ) -> Fit {
        Fit::Surely
    }

    fn extending_files<'s>(&self, _: &Resolver<'s>, _: Definition<'s>) -> Vec<&'s File> {
        Vec::new()
    }

    fn is_universal_member(&self, _: &str) -> bool {
        true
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

    fn assignment_adds_members(&self, _: Dialect) -> bool {
        true
    }

    fn is_type_checked<'s>(&self, _: &Resolver<'s>, _: &'s File) -> bool {
        false
    }

    fn checks_arity(&self, _: Dialect) -> bool {
        false
    }

    fn is_constructor_function(&self, _: Definition<'_>) -> bool {
        false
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
        let kind = candidate.kind();
        let base = match used.origin {
            Origin::Member(base) if used.role != Role::Import => Some(base),
            _ => None,
        };
        let fits = match used.role {
            _ if kind == Kind::Macro => true,
            Role::Type | Role::Inherit => kind.has_members() || kind == Kind::Constant,
            role => self.0.fits(from.file.dialect(), role, base.is_some(), candidate),
        };
        let is_visible = || {
            candidate.file == from.file
                || (!candidate.has(Flags::LOCAL)
                    && (candidate.has(Flags::EXPORTED)
                        || self.0.is_shared(candidate, base.is_some())))
        };
        let is_foreign = || base.is_some_and(|base| self.0.is_foreign(resolver, from, base));
        Some(
            fits && !matches!((meaning, base), (Meaning::External(_), None))
                && is_visible()
                && (kind.has_members() || !is_foreign()),
        )
    }
}

/// An import leads to a file, and may name anything in it: a nested class, a static method.
fn export<'s>(walk: &mut Walk<'_, 's>, module: Module<'s>, name: &'s str, _: Space) -> Meaning<'s> {
    let Module::File(file) = module else { return Meaning::Unknown };
    let named = walk.resolver.source(file).named(name).filter(|it| is_public_shape(*it));
    // A class comes before its constructors, and Lua's `M.f` before a `local f`.
    let best = named.min_set_by_key(|it| (!it.kind().has_members(), !it.has(Flags::EXPORTED)));
    let has_one_owner = best.iter().map(|it| it.parent().map(Definition::name)).all_equal();
    if has_one_owner { Meaning::all(&best).unproven() } else { Meaning::Unknown }
}

pub(crate) fn is_public_shape(definition: Definition<'_>) -> bool {
    definition.symbol().is_definition() && !definition.has(Flags::LOCAL)
}
