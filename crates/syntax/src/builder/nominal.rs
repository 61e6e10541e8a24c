//! For languages of packages, classes and overloads, in which most names are the resolver's to find.

use sextant_facts::{
    Expr, Flags, ImportKind, Kind, Node, Origin, Primitive, ReceiverForm, Reference, Role, ScopeId,
    ScopeKind, Span, SymbolId,
};

use super::{Builder, Word, can_mean};

/// How many bindings of one name in one scope are gone through for a use.
const MAX_REBINDINGS: usize = 64;

impl<'t> Builder<'t> {
    /// One that binds only locals and parameters. An inherited member or an overload in another
    /// file may hide anything else that the file declares.
    pub fn nominal(text: &'t str) -> Self {
        let mut builder = Self { binds_only_locals: true, ..Self::new(text) };
        builder.facts.package = Some(builder.name(""));
        builder
    }

    /// A use of a bare name that cannot mean a local.
    pub fn free(&mut self, word: Word, role: Role) -> Expr {
        Expr::Reference(self.reference(word, role, Origin::Free(self.scope), ReceiverForm::None))
    }

    /// A value of a written type.
    pub fn instance(&mut self, of: Expr) -> Expr {
        match of {
            Expr::Primitive(_) | Expr::Nothing => of,
            _ => self.derive(of, Node::Instance),
        }
    }

    /// Notes that a written type follows `new`, and gives it back.
    pub fn constructed(&mut self, of: Expr) -> Expr {
        if let Expr::Reference(id) = self.facts.without_arguments(of) {
            let used = &mut self.facts[id];
            (used.role, used.receiver) = (Role::Call, ReceiverForm::New);
        }
        of
    }

    /// Notes the `this` or `super` by which a constructor runs another, and gives `callee` back.
    pub fn chained(&mut self, callee: Expr, keyword: Word) -> Expr {
        self.member_after(ReceiverForm::New, callee, keyword, Role::Tentative);
        callee
    }

    /// A function that is named without being called: `base::name`, `::name`.
    pub fn function_reference(&mut self, base: Option<Expr>, word: Word) -> Expr {
        let named = match base {
            Some(base) => self.member(base, word, Role::Read),
            None => self.bare(word, Role::Read),
        };
        if let Expr::Reference(id) = named {
            self.facts[id].receiver = ReceiverForm::Path;
        }
        named
    }

    /// The result of arithmetic on two values, or of joining them as strings.
    pub fn computed(&mut self, left: Expr, right: Expr) -> Expr {
        match (left, right) {
            (Expr::Primitive(Primitive::String), _) => left,
            (Expr::Primitive(left), Expr::Primitive(right)) => {
                left.with(right).map_or(Expr::Unknown, Expr::Primitive)
            }
            (Expr::Unknown, Expr::Unknown) => Expr::Unknown,
            _ => self.node(Node::Computed(left, right)),
        }
    }

    /// Imports what a dotted path names, under its last name or an alias.
    pub fn import_name(
        &mut self,
        path: &[Word],
        alias: Option<Word>,
        span: Span,
        kind: ImportKind,
    ) -> Option<SymbolId> {
        let (&last, before) = path.split_last()?;
        let holder = self.imported_path(before, last.at, kind);
        let value = self.member(holder, last, Role::Import);
        let symbol = self.define(alias.unwrap_or(last), Kind::Import, span, Flags::empty());
        self.facts[symbol].value = value;
        Some(symbol)
    }

    /// Imports every member of the package or type that a dotted path names.
    pub fn import_members(&mut self, path: &[Word], kind: ImportKind) {
        let Some(first) = path.first() else { return };
        let source = self.imported_path(path, first.at, kind);
        self.glob(source, true, false);
    }

    /// The names in lower case are the specifier. Any after them may be types, so they are uses.
    fn imported_path(&mut self, path: &[Word], end: u32, kind: ImportKind) -> Expr {
        let is_package = |word: &&Word| !self.facts[word.name].starts_with(char::is_uppercase);
        let (package, rest) = path.split_at(path.iter().take_while(is_package).count());
        let names: Vec<_> = package.iter().map(|word| &self.facts[word.name]).collect();
        let start = path.first().map_or(end, |word| word.at);
        let end = package.last().map_or(start, |it| it.at + self.facts[it.name].len() as u32);
        let module = self.import(names.join("."), kind, Span::new(start, end), false);
        rest.iter().fold(module, |base, &word| self.member(base, word, Role::Import))
    }

    pub(super) fn local_binding(
        &self,
        used: &Reference,
        start: ScopeId,
        earlier_symbols: usize,
    ) -> Option<SymbolId> {
        let role = match (used.role, used.receiver) {
            (Role::Inherit | Role::Decorator, _) | (_, ReceiverForm::New) => Role::Type,
            (role, _) => role,
        };
        let is_function_wanted = role == Role::Call || used.receiver == ReceiverForm::Path;
        for scope in self.facts.scope_chain(start).take_while(|&it| it != ScopeId::FILE) {
            let Some(newest) = self.bound_in(scope, used.name) else { continue };
            let holds_members = self.facts[scope].kind != ScopeKind::Function
                && self.facts[scope].owner.is_some_and(|it| self.facts[it].kind.has_members());
            let all = std::iter::successors(Some(newest), |&it| self.facts[it].previous);
            let found = all.take(MAX_REBINDINGS).find(|&id| {
                let symbol = &self.facts[id];
                let is_later =
                    symbol.flags.contains(Flags::SEQUENTIAL) && id.index() >= earlier_symbols;
                let is_apart = symbol.kind == Kind::Method && !is_function_wanted;
                can_mean(role, symbol) && !is_later && !is_apart
            });
            let Some(found) = found else { continue };
            let symbol = &self.facts[found];
            let is_own = matches!(symbol.kind, Kind::Parameter | Kind::TypeParameter)
                || symbol.flags.contains(Flags::SEQUENTIAL);
            return (is_own || !holds_members).then_some(found);
        }
        None
    }
}
