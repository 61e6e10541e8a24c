//! Statements, and the scopes and variables that they make.

use sextant_facts::{Expr, Flags, Kind, MarkKind, Node, Role};

use super::Walker;
use super::kinds::{Ast, Syntax};
use super::patterns::{is_pattern, may_jump};

impl Walker<'_> {
    pub(super) fn statements(&mut self, parent: Ast<'_>) {
        parent.children().for_each(|node| self.statement(node));
    }

    fn statement_in(&mut self, parent: Ast<'_>, field: &str) {
        parent.field(field).inspect(|&node| self.statement(node));
    }

    fn statement(&mut self, node: Ast<'_>) {
        match node.kind() {
            Syntax::Variables => self.variables(node, Expr::Unknown),
            _ if is_type_declaration(node) => self.member(node, Flags::SEQUENTIAL),
            Syntax::Block => self.scoped(self.declares(node), |this| this.statements(node)),
            Syntax::If => self.if_statement(node),
            Syntax::While | Syntax::Do | Syntax::For => {
                self.out.mark(MarkKind::Branch, node.span());
                let outlives = node.field("condition").is_some_and(|it| self.binds_if_false(it));
                self.scoped(self.declares(node) && !outlives, |this| this.statements(node));
            }
            Syntax::ForEach => {
                self.out.mark(MarkKind::Branch, node.span());
                let source = self.expression_in(node, "value");
                let element = self.out.derive(source, Node::Element);
                self.scoped(true, |this| {
                    node.first().inspect(|&variable| this.variables(variable, element));
                    this.statement_in(node, "body");
                });
            }
            Syntax::Try => {
                // Resources are for the first block alone.
                let mut parts = node.children();
                let own = if node.has(Syntax::Resources) { 2 } else { 0 };
                self.scoped(own > 0, |this| {
                    parts.by_ref().take(own).for_each(|it| this.statement(it))
                });
                parts.for_each(|part| self.statement(part));
            }
            Syntax::Catch => {
                self.out.mark(MarkKind::Branch, node.span());
                if self.swallows(node) {
                    self.out.mark(MarkKind::SwallowedError, node.span());
                }
                self.scoped(true, |this| this.statements(node));
            }
            Syntax::Return => {
                let Some(value) = node.first() else { return };
                let value = self.given(value, self.exits.wanted);
                self.exits.returned = self.exits.returned.map(|it| self.out.either(it, value));
            }
            Syntax::Yield => node.first().into_iter().for_each(|value| self.yields(value)),
            Syntax::Assert => {
                self.out.mark(MarkKind::Assertion, node.span());
                self.statements(node);
            }
            Syntax::ExpressionStatement
            | Syntax::Throw
            | Syntax::Jump
            | Syntax::Resources
            | Syntax::Wrapper => self.statements(node),
            _ if node.place() == "condition" => self.condition(node),
            _ => _ = self.expression(node),
        }
    }

    fn declares(&self, parent: Ast<'_>) -> bool {
        self.binds(parent)
            || parent.children().any(|it| it.kind() == Syntax::Variables || is_type_declaration(it))
    }

    fn if_statement(&mut self, node: Ast<'_>) {
        self.out.mark(MarkKind::Branch, node.span());
        let Some(condition) = node.field("condition") else { return self.statements(node) };
        let (body, other) = (node.field("body"), node.field("else"));
        if !self.binds(condition) {
            self.statements(node);
        } else if self.binds_if_false(condition) {
            self.scoped(!may_jump(body), |this| this.statements(node));
        } else {
            self.scoped(may_jump(body) || !may_jump(other), |this| {
                this.condition(condition);
                this.statement_in(node, "body");
            });
            self.statement_in(node, "else");
        }
    }

    /// Whether a `catch` takes every exception, and has not even a comment inside.
    fn swallows(&self, catch: Ast<'_>) -> bool {
        let caught = catch.first().and_then(|variable| variable.field("type"));
        let inside = |block| self.text(block).trim_matches(['{', '}']).trim();
        caught.is_some_and(|it| matches!(self.text(it), "Exception" | "Throwable"))
            && catch.child(Syntax::Block).is_some_and(|block| inside(block).is_empty())
    }

    /// `element` is what a variable holds if it has no initialiser.
    fn variables(&mut self, node: Ast<'_>, element: Expr) {
        self.modifiers(node);
        let written = node.field("type").filter(|&it| !self.is_inferred(it));
        let ty = written.map(|it| self.ty(it));
        for declarator in node.all(Syntax::Declarator) {
            let Some(name) = declarator.child(Syntax::Declared) else { continue };
            let (word, initializer) = (self.word(name), declarator.field("value"));
            // A variable is in scope in its own initialiser: `int a = (a = 1) + a`.
            let symbol = self.out.define(word, Kind::Variable, node.span(), Flags::SEQUENTIAL);
            let wanted = ty.map(|ty| self.instance_with_dimensions(ty, declarator));
            let given = initializer.map(|it| self.given(it, wanted.unwrap_or_default()));
            let symbol = &mut self.out.facts[symbol];
            symbol.value = wanted.or(given).unwrap_or(element);
            symbol.flags.set(Flags::ANNOTATED, wanted.is_some());
        }
    }

    /// Gives the value that it has as an expression.
    pub(super) fn switch(&mut self, node: Ast<'_>) -> Expr {
        let subject = self.expression_in(node, "condition");
        let outer = std::mem::replace(&mut self.exits.yielded, Expr::Nothing);
        self.scoped(self.declares(node), |this| {
            for part in node.fields("") {
                if part.kind() != Syntax::Case {
                    this.statement(part);
                    continue;
                }
                let has_arrow = part.children().any(|it| matches!(it.place(), "value" | "body"));
                this.scoped(has_arrow && this.binds(part), |this| this.case(part, subject));
            }
        });
        std::mem::replace(&mut self.exits.yielded, outer)
    }

    fn case(&mut self, node: Ast<'_>, subject: Expr) {
        if node.field("label").is_some() {
            self.out.mark(MarkKind::Branch, node.span());
        }
        for part in node.children() {
            match (part.place(), part.kind()) {
                _ if is_pattern(part) => self.pattern(part),
                ("label", Syntax::Name) => {
                    let among = self.out.node(Node::Label(subject, self.out.scope()));
                    let word = self.word(part);
                    self.out.member(among, word, Role::Read);
                }
                (_, Syntax::Guard) => part.children().for_each(|it| self.condition(it)),
                ("value", _) => self.yields(part),
                _ => self.statement(part),
            }
        }
    }

    fn yields(&mut self, value: Ast<'_>) {
        let value = self.expression(value);
        self.exits.yielded = self.out.either(self.exits.yielded, value);
    }
}

fn is_type_declaration(node: Ast<'_>) -> bool {
    use Syntax::{AnnotationType, Class, Enum, Interface, Record};
    matches!(node.kind(), Class | Interface | Enum | Record | AnnotationType)
}
