//! Patterns, and how far their variables reach.
//!
//! A variable is in scope where its pattern is sure to have matched. Scopes follow the text, so we
//! take the smallest one that covers those places.

use sextant_facts::{Expr, Flags, Kind, ScopeKind};

use super::Walker;
use super::kinds::{Ast, Syntax};

/// Where patterns declare variables, in order.
pub(super) fn bindings(root: Ast<'_>) -> Vec<u32> {
    let patterns = root.descendants().filter(|it| it.kind() == Syntax::TypePattern);
    patterns.filter(|it| it.has(Syntax::Declared)).map(Ast::start).collect()
}

impl Walker<'_> {
    pub(super) fn pattern(&mut self, node: Ast<'_>) {
        self.modifiers(node);
        let written = node.field("type").filter(|&it| self.text(it) != "var");
        let ty = written.map_or(Expr::Unknown, |it| self.ty(it));
        if node.kind() == Syntax::RecordPattern {
            return node.children().filter(|&it| is_pattern(it)).for_each(|it| self.pattern(it));
        }
        if let Some(symbol) = self.declare(node, Kind::Variable, Flags::SEQUENTIAL) {
            self.out.facts[symbol].value = self.out.instance(ty);
            self.out.facts[symbol].flags.set(Flags::ANNOTATED, written.is_some());
        }
    }

    /// Whether a pattern within `node` declares a variable.
    #[inline]
    pub(super) fn binds(&self, node: Ast<'_>) -> bool {
        let before = self.bindings.partition_point(|&at| at < node.start());
        self.bindings.get(before).is_some_and(|&at| at < node.span().end)
    }

    /// Whether a condition declares a variable for where it is false.
    pub(super) fn binds_if_false(&self, condition: Ast<'_>) -> bool {
        self.binds_when(condition, false)
    }

    fn binds_when(&self, node: Ast<'_>, outcome: bool) -> bool {
        let any = |outcome| node.children().any(|it| self.binds_when(it, outcome));
        self.binds(node)
            && match node.kind() {
                Syntax::InstanceOf => outcome,
                Syntax::Parenthesized => any(outcome),
                Syntax::Not => any(!outcome),
                Syntax::And => outcome && any(true),
                Syntax::Or => !outcome && any(false),
                _ => false,
            }
    }

    /// Walks something in a scope of its own, if it needs one.
    #[inline]
    pub(super) fn scoped<T>(&mut self, is_needed: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        if is_needed {
            self.out.enter(ScopeKind::Block, None);
        }
        let result = walk(self);
        if is_needed {
            self.out.leave();
        }
        result
    }
}

pub(super) fn is_pattern(node: Ast<'_>) -> bool {
    matches!(node.kind(), Syntax::TypePattern | Syntax::RecordPattern)
}

/// Whether control may never reach the end of a statement.
pub(super) fn may_jump(statement: Option<Ast<'_>>) -> bool {
    statement.is_some_and(|node| match node.kind() {
        Syntax::Block => may_jump(node.children().last()),
        Syntax::If => may_jump(node.field("body")) && may_jump(node.field("else")),
        Syntax::ExpressionStatement | Syntax::Variables | Syntax::ForEach | Syntax::Assert => false,
        _ => true,
    })
}
