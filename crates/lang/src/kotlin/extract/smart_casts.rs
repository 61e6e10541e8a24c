//! What a test of a type, or a cast, tells of a value from then on.

use sextant_facts::{Expr, Flags, Kind, MarkKind, Node, ScopeId, ScopeKind};
use sextant_syntax::builder::{Known, Outcomes};

use super::Walker;
use super::kinds::{Ast, Kt};

/// How many casts one condition is followed for.
const MAX_KNOWN: usize = 8;
/// A longer chain of properties is not taken to be stable.
const MAX_PATH_BYTES: u32 = 120;

impl<'t> Walker<'t> {
    /// Walks a condition. In a `when`, one that lacks its left side tests the `subject`.
    pub(super) fn condition(
        &mut self,
        node: Ast<'_>,
        subject: Option<(Ast<'_>, Expr)>,
    ) -> Outcomes<'t> {
        let mut parts = node.fields("");
        match (node.kind(), parts.next(), parts.next()) {
            (Kt::Is | Kt::IsNot, left, _) => {
                let tested = left.map(|left| (left, self.expression(left))).or(subject);
                let ty = self.type_in(node, "type");
                let if_true = tested.map(|(node, value)| self.cast(node, value, ty));
                let outcomes =
                    Outcomes { if_true: if_true.unwrap_or_default(), ..Outcomes::default() };
                outcomes.negated_if(node.kind() == Kt::IsNot)
            }
            (Kt::Parenthesized | Kt::Not, Some(inner), _) if subject.is_none() => {
                self.condition(inner, None).negated_if(node.kind() == Kt::Not)
            }
            (Kt::And | Kt::Or, Some(left), Some(right)) if subject.is_none() => {
                self.out.mark(MarkKind::Branch, right.span());
                // `a || b` is `!(!a && !b)`.
                let is_or = node.kind() == Kt::Or;
                let mut if_true = self.condition(left, None).negated_if(is_or).if_true;
                let second = self.scoped(|walker| {
                    walker.assume(&if_true, right);
                    walker.condition(right, None).negated_if(is_or)
                });
                if_true.extend(second.if_true);
                if_true.truncate(MAX_KNOWN);
                Outcomes { if_true, ..Outcomes::default() }.negated_if(is_or)
            }
            _ => {
                self.expression(node);
                Outcomes::default()
            }
        }
    }

    /// What is known of `node` where it is of type `ty`. It keeps the type that it had, too.
    pub(super) fn cast(&mut self, node: Ast<'_>, value: Expr, ty: Expr) -> Known<'t> {
        let is_path =
            |it: Ast<'_>| matches!(it.kind(), Kt::Name | Kt::Member | Kt::This | Kt::Label);
        if ty == Expr::Unknown
            || node.span().len() > MAX_PATH_BYTES
            || !node.descendants().all(is_path)
        {
            return Known::new();
        }
        let both = self.anonymous(node, Kind::Interface, Flags::empty());
        // It holds no code, so it must not seem to be around any.
        self.out.facts[both].span.end = node.start();
        self.out.facts[both].header_end = node.start();
        let declared = self.out.derive(value, Node::TypeOf);
        self.out.facts[both].bases = self.out.list(&[ty, declared]);
        [(self.text(node), self.out.instance(Expr::Symbol(both)))].into_iter().collect()
    }

    /// Takes these as known until the enclosing [`Self::scoped`] ends.
    pub(super) fn assume(&mut self, known: &Known<'t>, place: Ast<'_>) {
        for &(text, value) in known {
            if text != "this" {
                self.narrowings.assume(&[(text, value)]);
            }
            // Bare names go through it too, so it is one more receiver, as an extension has.
            if text.split('@').next() == Some("this")
                && !text.contains('.')
                && self.out.scope() != ScopeId::FILE
            {
                let holder = self.anonymous(place, Kind::Function, Flags::EXTENSION);
                self.out.enter(ScopeKind::Block, Some(holder));
                self.receiver(place, value);
            }
        }
    }

    /// Whether control never goes on past a statement.
    pub(super) fn exits(&self, node: Ast<'_>) -> bool {
        match node.kind() {
            Kt::Return | Kt::Jump => true,
            Kt::Block => node.children().last().is_some_and(|last| self.exits(last)),
            Kt::Call => {
                node.first().is_some_and(|it| matches!(self.text(it), "error" | "TODO" | "fail"))
            }
            _ => false,
        }
    }
}
