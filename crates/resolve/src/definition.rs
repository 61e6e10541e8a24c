//! Handles on the things that names stand for.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use sextant_facts::{Facts, Flags, Kind, ScopeId, Symbol, SymbolId};

use super::library::Library;
use super::rules::{self, Rules};
use super::semantics::Semantics;
use sextant_index::{File, Folder};

/// Each use of a name may go through its bindings. Generated stubs have a few hundred overloads.
const MAX_BINDINGS: usize = 1000;

/// A symbol of some file. Definitions are ordered by path, then by position.
#[derive(Clone, Copy)]
pub struct Definition<'s> {
    /// The file that holds it.
    pub file: &'s File,
    /// That file's facts.
    pub facts: &'s Facts,
    /// Which symbol it is.
    pub id: SymbolId,
}

impl<'s> Definition<'s> {
    /// Its row in the facts.
    #[inline]
    pub fn symbol(self) -> &'s Symbol {
        &self.facts[self.id]
    }

    /// Its bare name.
    #[inline]
    pub fn name(self) -> &'s str {
        &self.facts[self.symbol().name]
    }

    /// `Owner.name` for a member, else the bare name.
    pub fn qualified_name(self) -> String {
        let component = || crate::component_name(self.file);
        match (self.kind(), self.parent().map(Self::kind)) {
            (Kind::Component, _) => component(),
            (_, Some(Kind::Component)) => format!("{}.{}", component(), self.name()),
            _ => self.facts.qualified_name(self.id),
        }
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.symbol().kind
    }

    /// The line of its name.
    pub fn line(self) -> u32 {
        self.facts.lines.line_of(self.symbol().at)
    }

    /// The function, type, module or `impl` that it belongs to.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.symbol().parent.map(|id| Self { id, ..self })
    }

    /// Whether it is a test, lies inside one, or is in a file of tests.
    pub fn is_test(self) -> bool {
        std::iter::successors(Some(self), |it| it.parent()).any(|it| it.is_test_case())
            || self.source().is_test()
    }

    /// Whether the language marks it as a test. A name that starts with `test` only counts in a
    /// file of tests.
    pub fn is_test_case(self) -> bool {
        self.has(Flags::TEST)
            && (self.rules().conventions().has_inline_tests || self.source().is_test())
    }

    /// Whether it has any of these flags.
    #[inline]
    pub fn has(self, flags: Flags) -> bool {
        self.symbol().flags.intersects(flags)
    }

    /// Its file, with the facts.
    #[inline]
    pub fn source(self) -> SourceFile<'s> {
        SourceFile { file: self.file, facts: self.facts }
    }

    #[inline]
    pub(crate) fn rules(self) -> &'static dyn Rules {
        self.source().rules()
    }

    #[inline]
    pub(crate) fn semantics(self) -> &'static Semantics {
        self.source().semantics()
    }

    pub(crate) fn is_constructor_function(self) -> bool {
        self.kind() == Kind::Function && self.rules().is_constructor_function(self)
    }

    /// The type or `impl` that it is a member of.
    pub fn owner(self) -> Option<Self> {
        // A module that has methods is mixed into classes.
        let owns = |kind: Kind| match kind {
            Kind::Module => self.kind() == Kind::Method,
            _ => kind.is_type() || matches!(kind, Kind::Impl | Kind::Variant | Kind::Table),
        };
        self.parent().filter(|parent| owns(parent.kind()) && self.kind() != Kind::TypeParameter)
    }

    /// What is declared directly inside it.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.facts.children(self.id).map(move |(id, _)| Self { id, ..self })
    }

    /// Its children of one kind.
    pub fn children_of_kind(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// Its children called `name`, less its type parameters.
    pub fn members(self, name: &str) -> impl Iterator<Item = Self> {
        let named = self.facts.children_named(self.id, name).map(move |id| Self { id, ..self });
        named.filter(|it| it.kind() != Kind::TypeParameter)
    }

    /// Whether it is the type of an object literal, which nobody declared.
    pub fn is_literal_type(self) -> bool {
        self.kind() == Kind::Struct && self.has(Flags::IMPLICIT)
    }

    /// Whether it has no members of its own but those that are written in it.
    pub fn shows_all_members(self) -> bool {
        self.source().is_whole()
            && (!self.has(Flags::DECORATED) || self.has(Flags::KEEPS_MEMBERS))
            && self.body().is_none_or(|body| !self.facts[body].is_open)
    }

    /// The scope that is its body.
    pub fn body(self) -> Option<ScopeId> {
        self.facts.scopes.iter().position(|scope| scope.owner == Some(self.id)).map(ScopeId::new)
    }

    /// This binding and the earlier ones of its name in its scope, newest first.
    pub fn history(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&it| it.symbol().previous.map(|id| Self { id, ..it }))
    }

    /// The bindings of its name in its scope, oldest first, up to a thousand.
    pub fn bindings(self) -> impl Iterator<Item = Self> {
        let &Symbol { name, scope, parent, .. } = self.symbol();
        let end = parent
            .map_or(self.facts.symbols.len(), |parent| self.facts[parent].descendants_end as usize);
        let first = self.history().take(MAX_BINDINGS).last().unwrap_or(self).id.index();
        self.facts
            .namesakes(Some(name), first..end)
            .filter(move |(_, symbol)| symbol.scope == scope && symbol.kind != Kind::Impl)
            .map(move |(id, _)| Self { id, ..self })
            .take(MAX_BINDINGS)
    }

    /// Whether the two declare one thing: overloads, a variable assigned twice, or twins for
    /// different builds.
    pub fn is_same(self, other: Self) -> bool {
        if self == other {
            return true;
        }
        if self.semantics().nominal.is_some() {
            return self.name() == other.name() && crate::nominal::are_parts(self, other);
        }
        let (ours, theirs) = (self.symbol(), other.symbol());
        if (ours.flags | theirs.flags).contains(Flags::SEQUENTIAL) || self.name() != other.name() {
            return false;
        }
        if (self.file == other.file && ours.scope == theirs.scope)
            || (self.is_reopened() && self.file.language() == other.file.language())
        {
            return self.rules().is_redeclaration(self, other);
        }
        self.file.language() == other.file.language()
            && self
                .rules()
                .shared_module(self.source())
                .is_some_and(|key| Some(key) == other.rules().shared_module(other.source()))
            && !(ours.flags | theirs.flags).contains(Flags::LOCAL)
            && self.source().package() == other.source().package()
            && self.parent().map(Self::name) == other.parent().map(Self::name)
            && self.parent().is_none_or(|parent| !parent.name().is_empty())
    }
}

impl PartialEq for Definition<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.source() == other.source()
    }
}

impl Eq for Definition<'_> {}

impl Hash for Definition<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.source(), self.id).hash(state);
    }
}

impl Ord for Definition<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.file, self.symbol().at, self.id).cmp(&(other.file, other.symbol().at, other.id))
    }
}

impl PartialOrd for Definition<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Definition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}:{}", self.qualified_name(), self.file.path(), self.line())
    }
}

/// What an import names.
#[derive(Clone, Copy)]
pub enum Module<'s> {
    /// One file.
    File(&'s File),
    /// A package that no one file stands for.
    Folder(&'s Folder),
}

impl<'s> Module<'s> {
    /// Its path from the root.
    pub fn path(self) -> &'s str {
        match self {
            Self::File(file) => file.path(),
            Self::Folder(folder) => folder.path(),
        }
    }

    /// Whether it belongs to an installed library.
    pub fn is_library(self) -> bool {
        match self {
            Self::File(file) => file.is_library(),
            Self::Folder(folder) => folder.is_library(),
        }
    }
}

impl PartialEq for Module<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.path() == other.path()
    }
}

impl Eq for Module<'_> {}

impl Hash for Module<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path().hash(state);
    }
}

impl fmt::Debug for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path())
    }
}

/// A file with its facts.
#[derive(Clone, Copy)]
pub struct SourceFile<'s> {
    /// The file.
    pub file: &'s File,
    /// Its facts.
    pub facts: &'s Facts,
}

impl<'s> SourceFile<'s> {
    /// A handle on one of its symbols.
    #[inline]
    pub fn definition(self, id: SymbolId) -> Definition<'s> {
        Definition { file: self.file, facts: self.facts, id }
    }

    #[inline]
    pub(crate) fn rules(self) -> &'static dyn Rules {
        rules::of(self.file.language())
    }

    #[inline]
    pub(crate) fn semantics(self) -> &'static Semantics {
        rules::registered(self.file.language()).semantics
    }

    #[inline]
    pub(crate) fn library(self) -> &'static Library {
        rules::registered(self.file.language()).library
    }

    pub(crate) fn is_test(self) -> bool {
        (self.rules().conventions().is_test_path)(self.file.path())
    }

    /// All of its symbols, in order.
    pub fn symbols(self) -> impl Iterator<Item = Definition<'s>> {
        self.facts.symbols().map(move |(id, _)| self.definition(id))
    }

    /// Its symbols called `name`, in any scope.
    pub fn named(self, name: &str) -> impl Iterator<Item = Definition<'s>> + use<'s> {
        self.facts.symbols_named(name).map(move |(id, _)| self.definition(id))
    }

    /// The package or namespace that it declares.
    pub fn package(self) -> Option<&'s str> {
        self.facts.package.map(|name| &self.facts[name])
    }

    /// Whether the facts are all there is to know of the file, so that absence means something.
    pub fn is_whole(self) -> bool {
        self.file.language().is_some()
            && !self.facts.scopes.is_empty()
            && self.file.skip().is_none()
            && !self.facts.has_syntax_errors
    }
}

impl PartialEq for SourceFile<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.facts, other.facts) && self.file == other.file
    }
}

impl Eq for SourceFile<'_> {}

impl Hash for SourceFile<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.facts, state);
    }
}
