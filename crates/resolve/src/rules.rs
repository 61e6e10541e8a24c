//! What each language adds to the shared resolution.

use std::sync::OnceLock;

use sextant_facts::{Call, Dialect, Glob, Import, Language, Reference, ScopeId};
use sextant_index::File;

use crate::definition::SourceFile;
use crate::installed::Installed;
use crate::library::Library;
use crate::meaning::{Located, Meaning, Space};
use crate::semantics::Semantics;
use crate::value::Value;
use crate::walk::Walk;
use crate::{Conventions, Definition, Module, Resolver};

/// One language's part in resolution. Nothing has a default, so the compiler lists what a new
/// language must decide.
///
/// A hook that answers `Missing` vouches that its search was exhaustive. The resolver may make a
/// [`crate::Proof`] of that, so any doubt must be `Unknown`.
pub trait Rules: Sync {
    /// How its names and types behave.
    fn semantics(&self) -> &'static Semantics;

    /// What its libraries do with the values that they are given.
    fn library(&self) -> &'static Library;

    /// How its projects are laid out.
    fn conventions(&self) -> &'static Conventions;

    /// Its installed libraries; none if they are not read.
    fn installed(&self) -> Option<&dyn Installed>;

    /// The module that an import in `from` names.
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s>;

    /// Words of which every import of `file` holds at least one.
    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String>;

    /// If a file is only a part of its module, a key that the other parts have too: the path of
    /// a package's folder, or the name of a namespace.
    fn shared_module<'s>(&self, source: SourceFile<'s>) -> Option<&'s str>;

    /// The files whose [`Rules::shared_module`] is `key`.
    fn files_sharing<'s>(&self, resolver: &Resolver<'s>, key: &str) -> Vec<&'s File>;

    /// A member of a module.
    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s>;

    /// Whether other modules can reach a top-level binding.
    fn is_offered(&self, binding: Definition<'_>) -> bool;

    /// Whether a module means a glob import of it to bring a name that it has.
    fn is_listed(&self, module: SourceFile<'_>, name: &str) -> bool;

    /// Whether a glob in `from` leaves out a definition that its module has.
    fn glob_omits(&self, from: SourceFile<'_>, glob: &Glob, definition: Definition<'_>) -> bool;

    /// Whether a glob in an inner scope is taken to hide the module's own binding of `name`.
    fn glob_may_shadow(&self, name: &str) -> bool;

    /// A bare name that neither its file nor a glob supplies. `scope` is the module around the
    /// use, or a scope inside it: with [`Semantics::members_are_in_scope`], one no further out
    /// than the body of the innermost type.
    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s>;

    /// Whether code in `from` is allowed to use a definition at all.
    fn can_reach<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        to: Definition<'s>,
    ) -> bool;

    /// Whether two definitions of one name in one scope are one thing. Overloads that are told
    /// apart are not, nor are a type and a value.
    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool;

    /// Whether the arguments of a call in `from` suit an overload that takes that many. The call
    /// has the type of any that they may suit, up to the first that they surely do.
    fn overload_fit<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        call: &Call,
        overload: Definition<'s>,
    ) -> Fit;

    /// The files that may add members to a type from outside its declaration.
    fn extending_files<'s>(&self, resolver: &Resolver<'s>, of: Definition<'s>) -> Vec<&'s File>;

    /// Whether any value may have this member without its type declaring it: `toString`.
    fn is_universal_member(&self, name: &str) -> bool;

    /// Whether a type with a library's type among its ancestors may get this member from it.
    fn library_may_supply<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        of: Definition<'s>,
        name: &str,
        is_field: bool,
    ) -> bool;

    /// Whether `value.name = 1` is allowed when the value's type has no such member.
    fn assignment_adds_members(&self, dialect: Dialect) -> bool;

    /// Whether a compiler checks the types in a file, as far as the project's settings tell.
    fn is_type_checked<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> bool;

    /// Whether a call must pass as many arguments as its callee takes.
    fn checks_arity(&self, dialect: Dialect) -> bool;

    /// Whether a function serves as a class, with methods of its own.
    fn is_constructor_function(&self, function: Definition<'_>) -> bool;

    /// The value of a parameter that has no written type.
    fn implied_parameter<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        parameter: Definition<'s>,
    ) -> Value<'s>;

    /// Whether a use that resolved only to `meaning` may refer to a candidate that is spelled
    /// alike. None leaves it to the resolver, which goes by scopes and types.
    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool>;
}

/// A language's rules, with the tables that inner loops read kept at hand.
pub(crate) struct Registered {
    rules: &'static dyn Rules,
    pub(crate) semantics: &'static Semantics,
    pub(crate) library: &'static Library,
}

/// Files in no language come first, then [`Language::ALL`].
static REGISTERED: OnceLock<[Registered; Language::ALL.len() + 1]> = OnceLock::new();

/// Sets the rules of each language, and of files in none, for this process. Later calls do nothing.
pub fn register(of: fn(Option<Language>) -> &'static dyn Rules) {
    REGISTERED.get_or_init(|| {
        std::array::from_fn(|index| {
            let language = index.checked_sub(1).map(|it| Language::ALL[it]);
            assert_eq!(slot(language), index, "`Language::ALL` is in order of declaration");
            let rules = of(language);
            Registered { rules, semantics: rules.semantics(), library: rules.library() }
        })
    });
}

#[inline]
fn slot(language: Option<Language>) -> usize {
    language.map_or(0, |it| it as usize + 1)
}

#[inline]
pub(crate) fn registered(language: Option<Language>) -> &'static Registered {
    &REGISTERED.get().expect("the languages are registered before any name is resolved")
        [slot(language)]
}

#[inline]
pub(crate) fn of(language: Option<Language>) -> &'static dyn Rules {
    registered(language).rules
}

/// Whether a call's arguments suit an overload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// They do not.
    No,
    /// Only their types could tell.
    #[default]
    Maybe,
    /// They do, so no later overload is tried.
    Surely,
}
