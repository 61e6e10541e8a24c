//! C#.

mod calls;
mod comments;
mod declarations;
mod expressions;
mod kinds;
mod members;
mod parser;
mod patterns;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod usings;

use itertools::Itertools;
use sextant_facts::{Expr, Facts, Flags, Kind, MarkKind, NameId, ScopeId, ScopeKind, Span};
use sextant_facts::{SymbolId, Unparsed};
use sextant_syntax::builder::{Builder, Word};

use self::kinds::Ast;
pub(super) use self::parser::syntax_errors;

pub(super) fn extract(text: &str) -> Result<Facts, Unparsed> {
    let (parsed, branches) = parser::parse(text)?;
    let mut walker = Walker {
        out: Builder::nominal(text),
        text,
        comments: &parsed.comments,
        conditional: &branches.conditional,
        branches: branches.all.iter().map(|it| it.start).sorted_unstable().collect(),
        unread: &branches.unread,
        owner: None,
        body: Body::default(),
    };
    walker.out.facts.has_syntax_errors = !parsed.errors.is_empty();
    for &comment in &parsed.comments {
        walker.out.mark(MarkKind::Comment, comment);
    }
    for &code in &branches.all {
        walker.out.mark(MarkKind::ConditionalCode, code);
    }
    for &code in &branches.unread {
        walker.unread(code);
    }
    parsed.tree.root().inspect(|&root| walker.file(root));
    Ok(walker.out.finish())
}

struct Walker<'t> {
    out: Builder<'t>,
    text: &'t str,
    /// Those that are yet to be searched for names.
    comments: &'t [Span],
    /// The code under `#if`, in order.
    conditional: &'t [Span],
    /// Where each branch starts, at any depth, in order.
    branches: Vec<u32>,
    /// The branches that were not parsed, in order.
    unread: &'t [Span],
    /// The innermost type.
    owner: Option<SymbolId>,
    body: Body,
}

/// What holds inside one function, accessor or initialiser.
#[derive(Clone, Copy, Default)]
struct Body {
    /// A value of the type that `return` must give.
    wanted: Expr,
    /// What has been returned so far.
    returned: Option<Expr>,
    /// A section of a `switch`, and the block that its statements declare their variables in.
    section: Option<(ScopeId, ScopeId)>,
    /// It runs as part of this primary constructor, whose parameters then hide the members.
    constructor: Option<ScopeId>,
    is_in_query: bool,
}

impl<'t> Walker<'t> {
    fn text(&self, node: Ast<'_>) -> &'t str {
        node.span().of(self.text)
    }

    /// Whether a branch of an `#if` starts inside a span.
    fn holds_branch(&self, span: Span) -> bool {
        let first = self.branches.partition_point(|&start| start < span.start);
        self.branches.get(first).is_some_and(|&start| start < span.end)
    }

    /// The name in `@class` starts after the sign.
    fn word(&mut self, node: Ast<'_>) -> Word {
        let text = self.text(node);
        let name = text.trim_start_matches('@');
        self.out.word(name, node.start() + (text.len() - name.len()) as u32)
    }

    fn is_conditional(&self, at: u32) -> bool {
        let started = self.conditional.partition_point(|code| code.start <= at);
        self.conditional[..started].last().is_some_and(|code| code.contains(at))
    }

    fn define_in(
        &mut self,
        scope: ScopeId,
        word: Word,
        kind: Kind,
        span: Span,
        mut flags: Flags,
    ) -> SymbolId {
        flags.set(Flags::CONDITIONAL, self.is_conditional(word.at));
        self.out.define_in(scope, word, kind, span, flags)
    }

    fn define(&mut self, word: Word, kind: Kind, span: Span, flags: Flags) -> SymbolId {
        let scope = match (self.out.scope(), self.body.section) {
            (scope, Some((section, block))) if scope == section => block,
            (scope, _) => scope,
        };
        self.define_in(scope, word, kind, span, flags)
    }

    /// Declares what the source gives no name, or does not spell.
    fn implied(&mut self, name: &'static str, kind: Kind, span: Span, flags: Flags) -> SymbolId {
        let word = self.out.word(name, span.start);
        self.define(word, kind, span, flags | Flags::IMPLICIT)
    }

    fn within<T>(
        &mut self,
        kind: ScopeKind,
        owner: Option<SymbolId>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.out.enter(kind, owner);
        let result = inside(self);
        self.out.leave();
        result
    }

    /// Whether a local or parameter of this name has been declared, in the code that we are in.
    fn has_local(&self, name: NameId) -> bool {
        let facts = &self.out.facts;
        let is_code = |&scope: &ScopeId| {
            facts[scope].kind == ScopeKind::Function
                || facts[scope].owner.is_none_or(|it| !facts[it].kind.has_members())
        };
        let mut scopes = facts.scope_chain(self.out.scope()).take_while(is_code);
        scopes.any(|scope| self.out.bound_in(scope, name).is_some())
    }
}
