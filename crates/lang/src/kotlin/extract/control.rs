//! Statements, and the expressions that branch or loop.

use sextant_facts::{Expr, Flags, Kind, MarkKind, Node, ScopeKind};
use sextant_syntax::builder::{Known, Outcomes};

use super::Walker;
use super::kinds::{Ast, Kt};

impl<'t> Walker<'t> {
    /// Gives the value of the last.
    pub(super) fn statements(&mut self, block: Ast<'_>) -> Expr {
        let all = block.children().filter(|it| it.kind() != Kt::Parameters);
        all.fold(Expr::Builtin, |_, node| self.statement(node))
    }

    /// What is no expression has a value that is none of the project's.
    pub(super) fn statement(&mut self, node: Ast<'_>) -> Expr {
        let is_named = || node.field("name").is_some() || node.has(Kt::Modifier);
        match node.kind() {
            Kt::Property => self.property(node, &[]),
            Kt::Alias => self.alias(node),
            Kt::Class | Kt::Interface | Kt::Object if is_named() => _ = self.class(node),
            Kt::Function if is_named() => _ = self.function(node),
            Kt::Block => return self.scoped(|walker| walker.block(node)),
            _ => return self.expression(node),
        }
        Expr::Builtin
    }

    /// A scope is recorded only if the block declares something.
    fn block(&mut self, node: Ast<'_>) -> Expr {
        let declares = |it: Ast<'_>| {
            matches!(it.kind(), Kt::Property | Kt::Function | Kt::Class | Kt::Interface | Kt::Alias)
        };
        if node.children().any(declares) {
            self.enter_code();
        }
        self.statements(node)
    }

    /// A scope for locals. At the top of a script too, they are local.
    fn enter_code(&mut self) {
        let facts = &self.out.facts;
        let is_in_function =
            facts[self.out.scope()].owner.is_some_and(|it| !facts[it].kind.is_type());
        self.out.enter(if is_in_function { ScopeKind::Block } else { ScopeKind::Function }, None);
    }

    /// A part that runs only where something is known.
    fn part(&mut self, parent: Ast<'_>, field: &str, known: &Known<'t>) -> Expr {
        self.scoped(|walker| {
            walker.assume(known, parent);
            parent.field(field).map_or(Expr::Builtin, |part| walker.statement(part))
        })
    }

    fn condition_in(&mut self, parent: Ast<'_>, field: &str) -> Outcomes<'t> {
        parent.field(field).map(|it| self.condition(it, None)).unwrap_or_default()
    }

    pub(super) fn if_expression(&mut self, node: Ast<'_>) -> Expr {
        self.out.mark(MarkKind::Branch, node.span());
        let Outcomes { if_true, if_false } = self.condition_in(node, "condition");
        let values = (self.part(node, "then", &if_true), self.part(node, "else", &if_false));
        for (field, otherwise) in [("then", if_false), ("else", if_true)] {
            if node.field(field).is_some_and(|part| self.exits(part)) {
                self.assume(&otherwise, node);
            }
        }
        self.out.either(values.0, values.1)
    }

    pub(super) fn when_expression(&mut self, node: Ast<'_>) -> Expr {
        self.scoped(|walker| {
            let subject = node.field("subject").map(|subject| match subject.kind() {
                Kt::Property => {
                    walker.enter_code();
                    walker.statement(subject);
                    let last = walker.out.facts.symbols().next_back().map(|it| Expr::Symbol(it.0));
                    (subject.field("name").unwrap_or(subject), last.unwrap_or_default())
                }
                _ => (subject, walker.statement(subject)),
            });
            let mut value = Expr::Nothing;
            for branch in node.all(Kt::Branch) {
                let result = walker.branch(branch, subject);
                value = walker.out.either(value, result);
            }
            value
        })
    }

    fn branch(&mut self, node: Ast<'_>, subject: Option<(Ast<'_>, Expr)>) -> Expr {
        let mut outcomes = Outcomes::default();
        for (index, condition) in node.fields("condition").enumerate() {
            let case = self.condition(condition, subject);
            if index == 0 {
                self.out.mark(MarkKind::Branch, node.span());
            }
            outcomes.if_true = if index == 0 { case.if_true } else { Known::new() };
            outcomes.if_false.extend(case.if_false);
        }
        let value = self.scoped(|walker| {
            walker.assume(&outcomes.if_true, node);
            let guard = walker.condition_in(node, "guard");
            walker.part(node, "body", &guard.if_true)
        });
        if node.field("guard").is_none() {
            self.assume(&outcomes.if_false, node);
        }
        value
    }

    pub(super) fn try_expression(&mut self, node: Ast<'_>) -> Expr {
        let mut value = self.part(node, "body", &Known::new());
        for handler in node.all(Kt::Catch) {
            self.out.mark(MarkKind::Branch, handler.span());
            let parameter = handler.child(Kt::Parameters).and_then(Ast::first);
            if parameter.is_some_and(|it| self.swallows_all(it, handler)) {
                self.out.mark(MarkKind::SwallowedError, handler.span());
            }
            let result = self.with_variable(parameter, Expr::Unknown, handler);
            value = self.out.either(value, result);
        }
        self.part(node, "finally", &Known::new());
        value
    }

    /// A comment, or a name such as `ignored`, says that it is meant.
    fn swallows_all(&self, parameter: Ast<'_>, handler: Ast<'_>) -> bool {
        let text = |node: Ast<'_>, field| node.field(field).map_or("", |it| self.text(it));
        let name = text(parameter, "name");
        matches!(text(parameter, "type"), "Exception" | "Throwable")
            && text(handler, "body").trim_matches(['{', '}']).trim().is_empty()
            && !["_", "ignore", "expected"].iter().any(|it| name.starts_with(it))
    }

    fn with_variable(&mut self, variable: Option<Ast<'_>>, value: Expr, owner: Ast<'_>) -> Expr {
        self.scoped(|walker| {
            walker.enter_code();
            if let Some(variable) = variable {
                walker.annotations(variable);
                walker.bind(variable, Kind::Variable, value);
            }
            walker.part(owner, "body", &Known::new())
        })
    }

    pub(super) fn repetition(&mut self, node: Ast<'_>) {
        self.out.mark(MarkKind::Branch, node.span());
        match node.kind() {
            Kt::For => {
                let all = self.expression_in(node, "value");
                let each = self.out.derive(all, Node::Element);
                self.with_variable(node.child(Kt::Parameter), each, node);
            }
            Kt::While => {
                let known = self.condition_in(node, "condition").if_true;
                self.part(node, "body", &known);
            }
            // The condition of a `do` sees the variables of its body.
            _ => self.scoped(|walker| {
                match node.field("body") {
                    Some(block) if block.kind() == Kt::Block => walker.block(block),
                    other => other.map_or(Expr::Unknown, |it| walker.statement(it)),
                };
                walker.expression_in(node, "condition");
            }),
        }
    }

    pub(super) fn return_expression(&mut self, node: Ast<'_>) {
        let value = node.field("value").map_or(Expr::Builtin, |value| self.expression(value));
        let label = node.child(Kt::Label).map(|label| self.spelling(label));
        let found = self.frames.iter().rposition(|frame| match label {
            Some(label) => frame.label == label,
            None => self.out.facts[frame.symbol].flags.contains(Flags::ANNOTATED),
        });
        let Some(at) = found else { return };
        self.expect(value, self.out.facts[self.frames[at].symbol].value);
        if label.is_some() {
            self.frames[at].returned = self.out.either(self.frames[at].returned, value);
        }
    }
}
