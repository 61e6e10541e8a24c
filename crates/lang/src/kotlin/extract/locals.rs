//! Binds names to locals and parameters as they are met.
//!
//! The builder's rule does not serve. In Kotlin a local hides even the members of an object that is
//! declared further in, and a constructor's parameters are seen by initialisers but not by methods.

use rustc_hash::FxHashMap;
use sextant_facts::{Expr, Flags, Kind, NameId, Node, Origin, Role, ScopeKind, SymbolId};
use sextant_syntax::builder::Word;

use super::Walker;
use super::kinds::{Ast, Kt};

/// How many locals of one name are gone through for a use.
const MAX_HIDDEN: usize = 16;

/// Those in sight.
#[derive(Default)]
pub(super) struct Locals {
    /// Each, with the position of the one that it hides.
    all: Vec<(NameId, SymbolId, Option<usize>)>,
    innermost: FxHashMap<NameId, Option<usize>>,
}

impl Locals {
    /// Innermost first.
    pub(super) fn named(&self, name: NameId) -> impl Iterator<Item = SymbolId> {
        let first = self.innermost.get(&name).copied().flatten();
        std::iter::successors(first, |&at| self.all[at].2).take(MAX_HIDDEN).map(|at| self.all[at].1)
    }

    pub(super) fn add(&mut self, name: NameId, symbol: SymbolId) {
        let hidden = self.innermost.insert(name, Some(self.all.len())).flatten();
        self.all.push((name, symbol, hidden));
    }

    fn truncate(&mut self, count: usize) {
        for (name, _, hidden) in self.all.drain(count..).rev() {
            self.innermost.insert(name, hidden);
        }
    }
}

impl<'t> Walker<'t> {
    /// Runs `walk`, and then drops the scopes, locals and smart casts that it added.
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, locals, casts) =
            (self.out.scope(), self.locals.all.len(), self.narrowings.depth());
        let result = walk(self);
        while self.out.scope() != scope {
            self.out.leave();
        }
        self.locals.truncate(locals);
        self.narrowings.unwind(casts);
        result
    }

    /// The same, in a new scope that `owner` has.
    pub(super) fn inside<T>(&mut self, owner: SymbolId, walk: impl FnOnce(&mut Self) -> T) -> T {
        let is_type = self.out.facts[owner].kind.is_type();
        self.scoped(|walker| {
            walker
                .out
                .enter(if is_type { ScopeKind::Block } else { ScopeKind::Function }, Some(owner));
            walk(walker)
        })
    }

    /// Puts a symbol in sight from here on.
    pub(super) fn reveal(&mut self, spelling: &'t str, symbol: SymbolId) {
        self.narrowings.shadow(spelling);
        self.locals.add(self.out.facts[symbol].name, symbol);
    }

    /// Declares what a variable, a loop or a lambda's parameter binds: a name, or several.
    pub(super) fn bind(&mut self, node: Ast<'_>, kind: Kind, value: Expr) -> Option<SymbolId> {
        let declared = self.declared_value(node);
        let mut flags = if kind == Kind::Variable { Flags::SEQUENTIAL } else { Flags::empty() };
        flags.set(Flags::ANNOTATED, declared.is_some());
        declared.inspect(|&wanted| self.expect(value, wanted));
        let value = declared.unwrap_or(value);
        let symbol = match node.field("name").filter(|&name| self.text(name) != "_") {
            Some(name) => {
                let word = self.word(name);
                let symbol = self.out.define(word, kind, node.span(), flags);
                self.reveal(self.spelling(name), symbol);
                Some(symbol)
            }
            None => (kind == Kind::Parameter).then(|| self.anonymous(node, kind, flags)),
        };
        symbol.inspect(|&symbol| self.out.facts[symbol].value = value);
        if let Some(parts) = node.child(Kt::Destructuring) {
            self.destructure(parts, symbol.map_or(value, Expr::Symbol));
        }
        symbol
    }

    fn destructure(&mut self, parts: Ast<'_>, whole: Expr) {
        let is_by_position = self.text(parts).starts_with('[');
        for (position, part) in (0..=u8::MAX).zip(parts.children()) {
            let has_keyword = part.has(Kt::Modifier) && !is_by_position;
            let value = match part.field("value").or(part.field("name").filter(|_| has_keyword)) {
                Some(property) if property.kind() == Kt::Name => {
                    let word = self.word(property);
                    self.out.member(whole, word, Role::Read)
                }
                _ => self.out.derive(whole, |whole| Node::Nth(whole, position)),
            };
            self.bind(part, Kind::Variable, value);
        }
    }

    /// A use of a bare name.
    pub(super) fn name(&mut self, word: Word, role: Role) -> Expr {
        let local = self.locals.named(word.name).find(|&it| self.may_serve(it, role));
        self.bound_to(local, word, role)
    }

    pub(super) fn bound_to(&mut self, local: Option<SymbolId>, word: Word, role: Role) -> Expr {
        let used = self.out.free(word, role);
        if let (Expr::Reference(id), Some(local)) = (used, local) {
            self.out.facts[id].origin = Origin::Bound(local);
        }
        used
    }

    /// Functions and variables have separate names.
    fn may_serve(&self, local: SymbolId, role: Role) -> bool {
        let symbol = &self.out.facts[local];
        match symbol.kind {
            Kind::Function => role == Role::Call,
            _ => role != Role::Call || !matches!(symbol.value, Expr::Primitive(_)),
        }
    }
}
