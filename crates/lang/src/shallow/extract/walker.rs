//! Applies a language's rules to a tree.

use sextant_facts::{Expr, Facts, Flags, Kind, MarkKind, Node, Origin, Role, ScopeKind, Span};

use super::rules::{Ast, Meaning, Rule, Syntax};
use crate::locals::Locals;
use crate::tree::Parsed;
use sextant_syntax::builder::{Builder, Word};

pub(crate) struct Walker<'t> {
    pub(crate) out: Builder<'t>,
    pub(crate) text: &'t str,
    pub(crate) syntax: &'static Syntax,
    /// The innermost [`Rule::Declaration`] of the current scope.
    pub(crate) declaration: Option<Span>,
    /// The base types met so far in the innermost definition.
    pub(crate) bases: Vec<Expr>,
    /// What `this` means.
    pub(crate) this: Expr,
    /// For the rules that make no symbols of a function's variables.
    pub(crate) locals: Locals<'t>,
    comments: Vec<Span>,
}

impl<'t> Walker<'t> {
    pub(super) fn new(syntax: &'static Syntax, out: Builder<'t>, text: &'t str) -> Self {
        let (bases, locals, comments) = Default::default();
        Self { out, text, syntax, declaration: None, bases, this: Expr::Unknown, locals, comments }
    }

    pub(super) fn read(mut self, parsed: Parsed<&'static Meaning>) -> Facts {
        self.out.facts.has_syntax_errors = !parsed.errors.is_empty();
        parsed.comments.iter().for_each(|&comment| self.out.mark(MarkKind::Comment, comment));
        self.comments = parsed.comments;
        parsed.tree.root().map(|root| self.children(root, Role::Read));
        self.salvage();
        let mut facts = self.out.finish();
        if self.syntax.calls_only_functions {
            for used in facts.references.iter_mut().filter(|used| used.role == Role::Call) {
                if let Origin::Bound(id) = used.origin
                    && let symbol = &facts.symbols[id.index()]
                    && matches!(symbol.kind, Kind::Variable | Kind::Field | Kind::Parameter)
                {
                    used.origin = Origin::Free(symbol.scope);
                }
            }
        }
        facts
    }

    pub(crate) fn text(&self, node: Ast<'_>) -> &'t str {
        node.span().of(self.text)
    }

    /// Backticks make a name of anything, and are no part of it.
    pub(crate) fn word(&mut self, span: Span) -> Word {
        let text = span.of(self.text);
        match text.strip_prefix('`') {
            Some(quoted) => self.out.word(quoted.trim_end_matches('`'), span.start + 1),
            None => self.out.word(text, span.start),
        }
    }

    pub(crate) fn walk(&mut self, node: Ast<'_>, role: Role) -> Expr {
        self.mark(node);
        match node.rule() {
            Rule::Name => return self.used(None, node.span(), role),
            Rule::TypeName if role == Role::Read => {
                return self.used(None, node.span(), Role::Type);
            }
            Rule::TypeName => return self.used(None, node.span(), role),
            Rule::This => return self.out.derive(self.this, Node::Instance),
            Rule::Path => return self.path(None, node, role),
            Rule::Walk | Rule::Says(_) => return self.children(node, role),
            Rule::Custom(custom) => return custom(self, node, role),
            Rule::Ignore => {}
            Rule::Gives(place, given) => {
                let chosen = node.at(place).map(Ast::span);
                for child in node.children() {
                    self.walk(child, if Some(child.span()) == chosen { given } else { Role::Read });
                }
            }
            Rule::All(role) => node.children().for_each(|child| _ = self.walk(child, role)),
            Rule::Defines(kind, place) => self.definition(node, kind, node.at(place)),
            Rule::Binds(place) => self.bindings(node, place),
            Rule::Declaration => {
                let outer = self.declaration.replace(node.span());
                self.children(node, Role::Read);
                self.declaration = outer;
            }
            Rule::Block => self.block(|this| _ = this.children(node, Role::Read)),
            Rule::Import => {
                let names: Vec<_> =
                    node.descendants().filter(|n| n.is_name()).map(Ast::span).collect();
                self.dotted_imports(&names, node.span());
            }
            Rule::Package(place) => {
                let name = node.at(place);
                if let (Some(name), None) = (name, self.out.facts.package) {
                    self.out.facts.package = Some(self.out.name(self.text(name)));
                }
                self.all_but(node, name);
            }
        }
        Expr::Unknown
    }

    fn mark(&mut self, node: Ast<'_>) {
        let meaning = node.kind();
        if meaning.is_branch {
            self.out.mark(MarkKind::Branch, node.span());
            if meaning.name.starts_with("catch") && swallows_everything(self.text(node)) {
                self.out.mark(MarkKind::SwallowedError, node.span());
            }
        } else if meaning.is_string && self.text(node).contains('\n') {
            self.out.mark(MarkKind::MultilineString, node.span());
        }
    }

    /// Walks the children of a node that passes its role on to the first, whose value it gives.
    pub(crate) fn children(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let (mut value, mut role) = (None, role);
        for child in node.children() {
            let found = self.walk(child, if role == Role::Read { role_of(child) } else { role });
            value = Some(if value.is_none() { found } else { Expr::Unknown });
            if role != Role::Inherit {
                role = Role::Read;
            }
        }
        value.unwrap_or_default()
    }

    pub(crate) fn all_but(&mut self, node: Ast<'_>, skipped: Option<Ast<'_>>) {
        for child in node.children().filter(|child| Some(child.span()) != skipped.map(Ast::span)) {
            self.walk(child, role_of(child));
        }
    }

    pub(crate) fn block(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.declaration.take();
        self.out.enter(ScopeKind::Block, None);
        work(self);
        self.out.leave();
        self.declaration = outer;
    }

    /// Walks code that may not run, and whose value is not followed.
    pub(crate) fn branch(&mut self, node: Ast<'_>) -> Expr {
        let outside = self.locals.checkpoint();
        self.all_but(node, None);
        self.locals.merge(outside, &mut self.out);
        Expr::Unknown
    }

    /// The comment that ends just before a node.
    pub(crate) fn comment_before(&self, node: Ast<'_>) -> Option<Span> {
        let earlier = self.comments.partition_point(|it| it.end <= node.start());
        let last = self.comments[..earlier].last().copied();
        last.filter(|it| Span::new(it.end, node.start()).of(self.text).trim_start().is_empty())
    }

    /// Takes the word at `span` for a call of the class that we are in: `new self`.
    pub(crate) fn own_construction(&mut self, span: Span) -> Expr {
        let word = self.word(span);
        self.out.enter(ScopeKind::Function, None);
        let class = self.out.define(word, Kind::Parameter, span, Flags::RECEIVER | Flags::IMPLICIT);
        self.out.facts[class].value = self.this;
        let callee = self.out.bare(word, Role::Call);
        self.out.leave();
        callee
    }

    /// A use of a name: as a member of `base`, if there is one.
    pub(crate) fn used(&mut self, base: Option<Expr>, name: Span, role: Role) -> Expr {
        let word = self.word(name);
        let value = match base {
            Some(base) => self.out.member(base, word, role),
            None => self.out.bare(word, role),
        };
        if role == Role::Inherit {
            self.bases.push(value);
        }
        value
    }

    pub(crate) fn path(&mut self, mut base: Option<Expr>, node: Ast<'_>, role: Role) -> Expr {
        let Some(last) = node.children().filter(|it| it.is_name()).last() else {
            self.children(node, Role::Read);
            return Expr::Unknown;
        };
        let is_type =
            matches!(last.rule(), Rule::TypeName) || matches!(role, Role::Type | Role::Inherit);
        let role = if is_type && role == Role::Read { Role::Type } else { role };
        let before = if is_type { Role::Qualifier } else { Role::Read };
        for child in node.children() {
            if child.is_name() {
                let role = if child.span() == last.span() { role } else { before };
                base = Some(self.used(base, child.span(), role));
            } else {
                let value = self.walk(child, Role::Read);
                base = base.or(Some(value));
            }
        }
        base.unwrap_or_default()
    }
}

fn role_of(child: Ast<'_>) -> Role {
    if matches!(child.place(), "type" | "returns" | "return_type") {
        Role::Type
    } else {
        Role::Read
    }
}

/// Whether a `catch` clause takes every error, and holds not even a comment.
fn swallows_everything(clause: &str) -> bool {
    let Some((head, body)) = clause.split_once('{') else { return false };
    let mut words = head.split(|c: char| !c.is_alphanumeric());
    body.trim() == "}"
        && (head.trim() == "catch" || words.any(|w| matches!(w, "Exception" | "Throwable")))
}
