//! Resolution for languages whose names are matched by spelling, where imports and scopes do not
//! settle them.

mod conventions;
pub(crate) mod guesses;
pub(crate) mod lookup;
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
use sextant_syntax::builder::{Builder, Word};

pub(crate) use conventions::PLAIN_CONVENTIONS;
pub(crate) use paths::{by_path, nearest};

/// What such a language supplies. [`ByName`] makes [`Rules`] of it, whose methods these stand for.
/// The defaults go by spelling, and by a receiver's type where its extractor has recorded one.
pub(crate) trait Spelling: Sync {
    fn conventions(&self) -> &'static Conventions;

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s>;

    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String>;

    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s>;

    fn semantics(&self) -> &'static Semantics {
        &SPELLED
    }

    fn library(&self) -> &'static Library {
        &UNKNOWN_LIBRARY
    }

    /// An import leads to a file, and may name anything in it: a nested class, a static method.
    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        _: Space,
    ) -> Meaning<'s> {
        let Module::File(file) = module else { return Meaning::Unknown };
        let named = walk.resolver.source(file).named(name).filter(|it| is_public_shape(*it));
        // A class comes before its constructors, and Lua's `M.f` before a `local f`.
        let best = named.min_set_by_key(|it| (!it.kind().has_members(), !it.has(Flags::EXPORTED)));
        let has_one_owner = best.iter().map(|it| it.parent().map(Definition::name)).all_equal();
        if has_one_owner { Meaning::all(&best).unproven() } else { Meaning::Unknown }
    }

    fn is_redeclaration(&self, _: Definition<'_>, _: Definition<'_>) -> bool {
        true
    }

    /// Only those that may give the type a base matter. Its members are found by their own names.
    fn extending_files<'s>(&self, _: &Resolver<'s>, _: Definition<'s>) -> Vec<&'s File> {
        Vec::new()
    }

    fn is_universal_member(&self, _: &str) -> bool {
        true
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool>;
}

pub(crate) struct ByName<L>(pub(crate) L);

pub(crate) const SPELLED: Semantics = Semantics {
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

/// The same, where any file may add to a type or a namespace.
pub(crate) const REOPENED: Semantics = Semantics { extension: Extension::Reopened, ..SPELLED };

pub(crate) const UNKNOWN_LIBRARY: Library = Library {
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
        self.0.semantics()
    }

    fn library(&self) -> &'static Library {
        self.0.library()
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
        self.0.export(walk, module, name, space)
    }

    fn is_offered(&self, binding: Definition<'_>) -> bool {
        binding.kind() != Kind::Import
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
        self.0.global(walk, from, scope, name, space)
    }

    fn can_reach<'s>(&self, _: &Resolver<'s>, _: SourceFile<'s>, _: Definition<'s>) -> bool {
        true
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        self.0.is_redeclaration(one, other)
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
        self.0.extending_files(resolver, of)
    }

    fn is_universal_member(&self, name: &str) -> bool {
        self.0.is_universal_member(name)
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
        self.0.may_mean(resolver, from, used, meaning, candidate)
    }
}

/// A builder that leaves all but a function's own names to the resolver, as a member that is
/// declared in another file may hide what this one has.
pub(crate) fn unbound_builder(text: &str) -> Builder<'_> {
    let mut out = Builder::nominal(text);
    out.facts.package = None;
    out
}

/// A use of `::name`, which no scope can hide.
pub(crate) fn at_top_level(out: &mut Builder<'_>, word: Word, role: Role) -> Expr {
    let used = out.free(word, role);
    if let Expr::Reference(id) = used {
        out.facts[id].origin = Origin::Free(ScopeId::FILE);
    }
    used
}

pub(crate) fn is_public_shape(definition: Definition<'_>) -> bool {
    definition.symbol().is_definition() && !definition.has(Flags::LOCAL)
}
