//! Namespaces, the names that `using` takes from them, and definitions under a qualified name.

use std::ops::Range;

use sextant_facts::{Expr, Flags, Kind, Role, ScopeKind, Span};

use super::Reader;
use super::tokens::{LOOKAHEAD, Tok};

/// How many tokens one step of a path may take, with its template arguments.
const MAX_STEP_TOKENS: usize = 40;
const MAX_STEPS: usize = 16;

impl Reader<'_> {
    /// Reads `namespace a::b { ... }` and gives the position after it; none if it is an alias.
    pub(super) fn namespace(&mut self, keyword: usize) -> Option<usize> {
        let is_end = |&at: &usize| matches!(self.kind(at), Tok::OpenBrace | Tok::Semicolon);
        let brace = self.level(keyword).take(LOOKAHEAD).find(is_end)?;
        let end = Some(self.after(brace)).filter(|_| self.kind(brace) == Tok::OpenBrace)?;
        let names = (keyword + 1..brace).step_by(2).take_while(|&at| {
            self.kind(at) == Tok::Word
                && matches!(self.kind_before(at), Tok::Namespace | Tok::Scope)
        });
        let (mut names, was_private): (Vec<_>, _) = (names.collect(), self.is_private);
        self.is_private |= names.is_empty();
        // What an inline namespace holds belongs to the one around it.
        names.retain(|_| self.text(keyword.wrapping_sub(1)) != "inline");
        for &name in &names {
            let word = self.declared(name);
            let symbol =
                self.out.define(word, Kind::Module, self.span(keyword..end), Flags::EXPORTED);
            self.out.facts[symbol].header_end = self.tokens[brace].span.start;
            self.out.enter(ScopeKind::Block, Some(symbol));
        }
        self.declarations(brace + 1..end - 1);
        names.iter().for_each(|_| self.out.leave());
        self.is_private = was_private;
        Some(end)
    }

    /// Reads `using namespace a;`, `using a::b;` or `namespace a = b;`, and gives the position after it.
    pub(super) fn using(&mut self, keyword: usize, limit: usize) -> usize {
        let end = self.end_of_value(keyword, limit).min(limit);
        let (name, first) = match (self.kind(keyword), self.kind(keyword + 1)) {
            (Tok::Namespace, _) => (Some(keyword + 1), keyword + 3),
            (_, Tok::Namespace | Tok::Record) => (None, keyword + 2),
            // In a class it only brings a base's member to light.
            _ => (Some(end - 1).filter(|_| self.this == Expr::Unknown), keyword + 1),
        };
        let word = name.filter(|&at| self.kind(at) == Tok::Word).map(|at| self.word(at));
        let value = self.named_type(first..end, Role::Import);
        if let Some(word) = word {
            let symbol =
                self.out.define(word, Kind::Import, self.span(keyword..end), Flags::empty());
            self.out.facts[symbol].value = value;
        } else if self.kind(keyword + 1) == Tok::Namespace {
            // The resolver must try it last, so it is not visible to a plain lookup.
            self.out.glob(value, false, false);
        }
        end + 1
    }

    /// The position of the `a` of `a::B<T>::name`; that of the name if it has no path.
    pub(super) fn path_start(&self, name: usize) -> usize {
        let earlier = |&name: &usize| {
            let scope = name.checked_sub(1).filter(|&at| self.kind(at) == Tok::Scope)?;
            let is_step = |&at: &usize| {
                self.kind(at) == Tok::Word && self.after_angles(at + 1).unwrap_or(at + 1) == scope
            };
            (scope.saturating_sub(MAX_STEP_TOKENS)..scope).rev().find(is_step)
        };
        std::iter::successors(Some(name), earlier).take(MAX_STEPS).last().unwrap_or(name)
    }

    /// Runs `work` as part of what the path before a definition's name leads to.
    pub(super) fn qualified<T>(
        &mut self,
        path: Range<usize>,
        span: Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (mut at, mut steps, mut value) = (path.start, Vec::new(), Expr::Unknown);
        while at < path.end {
            let scope = self.after_angles(at + 1).unwrap_or(at + 1);
            value = self.type_name(at..scope, value, Role::Qualifier);
            steps.push((self.word(at), value));
            at = scope + 1;
        }
        let outer = self.this;
        for &(word, value) in &steps {
            let block = self.out.define(word, Kind::Impl, span, Flags::IMPLICIT);
            self.out.facts[block].value = value;
            self.out.enter(ScopeKind::Block, Some(block));
            self.this = Expr::Symbol(block);
        }
        let result = work(self);
        steps.iter().for_each(|_| self.out.leave());
        self.this = outer;
        result
    }
}
