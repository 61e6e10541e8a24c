//! Statements, and the variables that they declare.

use sextant_facts::{Expr, Flags, Kind, MarkKind, Node, ScopeKind, Span, SymbolId};

use super::Walker;
use super::kinds::{Ast, Cs};

impl Walker<'_> {
    pub(super) fn statements(&mut self, parent: Ast<'_>) {
        parent.children().for_each(|child| self.statement(child));
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        self.within(ScopeKind::Block, None, inside);
    }

    pub(super) fn branch(&mut self, node: Ast<'_>) {
        self.out.mark(MarkKind::Branch, Span::new(node.start(), node.start()));
    }

    pub(super) fn statement(&mut self, node: Ast<'_>) {
        if matches!(node.kind(), Cs::If | Cs::Loop | Cs::Foreach | Cs::Catch) {
            self.branch(node);
        }
        match node.kind() {
            Cs::Statement | Cs::If => self.statements(node),
            Cs::Block | Cs::Scoped | Cs::Loop => self.scoped(|this| this.statements(node)),
            Cs::Variables => self.locals(node),
            Cs::Method => {
                let Some(name) = node.field("name") else { return };
                let (word, flags) = (self.word(name), self.modifiers(node) & Flags::ASYNC);
                let symbol = self.define(word, Kind::Function, node.span(), flags);
                self.function(node, symbol, None);
            }
            Cs::Foreach => self.scoped(|this| {
                let all = node.field("value").map_or(Expr::Unknown, |it| this.expression(it));
                let element = this.out.derive(all, Node::Element);
                this.scoped(|this| {
                    node.field("target").map(|target| this.target(target, element));
                    node.field("body").inspect(|&body| this.statements(body));
                });
            }),
            Cs::Switch => self.switch(node),
            Cs::Catch => self.scoped(|this| this.catch(node)),
            Cs::Return => {
                let Some(value) = node.first() else { return };
                let value = self.expression_for(value, self.body.wanted);
                self.body.returned = Some(match self.body.returned {
                    None | Some(Expr::Nothing) => value,
                    Some(earlier) if value == Expr::Nothing || value == earlier => earlier,
                    Some(_) => Expr::Unknown,
                });
            }
            Cs::Yield => {
                let wanted = self.out.derive(self.body.wanted, Node::Element);
                node.first().map(|value| self.expression_for(value, wanted));
            }
            _ => _ = self.expression(node),
        }
    }

    /// Declares a local whose type is `written`, or else that of `value`.
    pub(super) fn local(&mut self, name: Ast<'_>, written: Option<Expr>, value: Expr) -> SymbolId {
        let (word, mut flags) = (self.word(name), Flags::empty());
        // Only in a query, in another build or as a discard can a block declare a name again.
        let is_repeatable =
            self.body.is_in_query || self.is_conditional(word.at) || self.text(name) == "_";
        flags.set(Flags::SEQUENTIAL, is_repeatable || self.is_in_header());
        flags.set(Flags::ANNOTATED, written.is_some());
        let symbol = self.define(word, Kind::Variable, name.span(), flags);
        self.out.facts[symbol].value = written.unwrap_or(value);
        symbol
    }

    /// Whether we are in an expression that belongs to no function, as a base's arguments do.
    fn is_in_header(&self) -> bool {
        let facts = &self.out.facts;
        facts[self.out.scope()].owner.is_none_or(|it| facts[it].kind.has_members())
    }

    fn locals(&mut self, node: Ast<'_>) {
        let written = self.declared(node);
        for declarator in node.all(Cs::Declarator) {
            let Some(name) = declarator.field("name") else { continue };
            // Its own initialiser can see it.
            let symbol = self.local(name, written, Expr::Unknown);
            self.out.facts[symbol].span = node.span();
            self.out.facts[symbol].header_end = node.span().end;
            if self.has_modifier(node, "const") {
                self.out.facts[symbol].kind = Kind::Constant;
            }
            if let Some(value) = declarator.field("value") {
                let value = self.expression_for(value, written.unwrap_or_default());
                self.out.facts[symbol].value = written.unwrap_or(value);
            }
        }
    }

    fn switch(&mut self, node: Ast<'_>) {
        let subject = node.field("value").map_or(Expr::Unknown, |it| self.expression(it));
        let outer = self.body.section;
        self.scoped(|this| {
            let block = this.out.scope();
            for section in node.child(Cs::Block).into_iter().flat_map(Ast::children) {
                this.scoped(|this| {
                    section.all(Cs::Case).for_each(|case| this.case(case, subject));
                    this.body.section = Some((this.out.scope(), block));
                    let statements = section.children().filter(|it| it.kind() != Cs::Case);
                    statements.for_each(|statement| this.statement(statement));
                });
            }
        });
        self.body.section = outer;
    }

    fn catch(&mut self, node: Ast<'_>) {
        let caught = self.declared(node);
        node.field("name").map(|name| self.local(name, caught, Expr::Unknown));
        let guard = node.field("guard").map(|guard| self.expression(guard));
        let Some(body) = node.field("body") else { return };
        let takes_all = |ty| matches!(self.text(ty), "Exception" | "System.Exception");
        if body.first().is_none() && guard.is_none() && node.field("type").is_none_or(takes_all) {
            self.out.mark(MarkKind::SwallowedError, node.span());
        }
        self.statements(body);
    }
}
