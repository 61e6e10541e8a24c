//! Conditions, and what they tell the code that they guard.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{Demand, Expr, Node, Origin, Role};

use super::{Extractor, span};
use sextant_syntax::builder::{Known, Narrowings, Narrows, Outcomes};

impl<'a> Extractor<'a> {
    /// Records the uses in a condition.
    pub(super) fn condition(&mut self, test: &Expression<'a>) -> Outcomes<'a> {
        match test {
            Expression::UnaryExpression(unary) if unary.operator.is_not() => {
                self.condition(&unary.argument).negated_if(true)
            }
            Expression::LogicalExpression(logic) if !logic.operator.is_coalesce() => {
                // `a || b` is `!(!a && !b)`.
                let is_or = logic.operator.is_or();
                self.branch(&logic.right);
                let mut if_true = self.condition(&logic.left).negated_if(is_or).if_true;
                let right = self.assuming(&if_true, |this| this.condition(&logic.right));
                if_true.extend(right.negated_if(is_or).if_true);
                Outcomes { if_true, ..Outcomes::default() }.negated_if(is_or)
            }
            Expression::BinaryExpression(binary) if binary.operator.is_instance_of() => {
                self.note_type_test(binary);
                self.visit_expression(&binary.left);
                let class = self.value(&binary.right);
                Outcomes::when_true(span(&binary.left).of(self.text), self.instance(class))
            }
            Expression::BinaryExpression(binary)
                if binary.operator.is_equality() && binary.right.is_string_literal() =>
            {
                let tag = self.used_as(&binary.left, Role::Read);
                self.demand(Demand::Consumed, &binary.left, tag);
                if let Expression::TemplateLiteral(template) = &binary.right {
                    self.visit_template_literal(template);
                }
                let is_unequal = matches!(
                    binary.operator,
                    BinaryOperator::Inequality | BinaryOperator::StrictInequality
                );
                let [if_true, if_false] = [true, false]
                    .map(|is_equal| self.tagged(&binary.left, tag, &binary.right, is_equal));
                Outcomes { if_true, if_false }.negated_if(is_unequal)
            }
            Expression::CallExpression(call) if !self.is_javascript => {
                let result = self.call(call, Role::Call);
                self.b.demand(Demand::Tested, result);
                match (result, call.arguments.last()) {
                    (
                        Expr::Call(id),
                        Some(
                            subject @ (Argument::Identifier(_)
                            | Argument::StaticMemberExpression(_)),
                        ),
                    ) if call.arguments.len() == 1 => Outcomes::when_true(
                        span(subject).of(self.text),
                        self.b.node(Node::Guarded(id)),
                    ),
                    _ => Outcomes::default(),
                }
            }
            _ => {
                self.note_optional(test);
                self.demanded(Demand::Tested, test, false);
                Outcomes::default()
            }
        }
    }

    /// What is known of `a` where `a.tag`, which is `written` and has the value `tag`, is or is not `text`.
    pub(super) fn tagged(
        &mut self,
        written: &Expression<'a>,
        tag: Expr,
        text: &Expression<'a>,
        is_equal: bool,
    ) -> Known<'a> {
        let member = match written {
            Expression::ChainExpression(chain) => chain.expression.as_member_expression(),
            _ => written.as_member_expression(),
        };
        match (member, tag, text) {
            (Some(member), Expr::Reference(tag), Expression::StringLiteral(text))
                if !self.is_javascript
                    && !matches!(self.b.facts[tag].origin, Origin::Member(Expr::Unknown)) =>
            {
                let text = self.b.name(text.value.as_str());
                let value = self.b.node(Node::Tagged { tag, text, is_equal });
                Outcomes::when_true(span(member.object()).of(self.text), value).if_true
            }
            _ => Known::new(),
        }
    }
}

impl<'a> Narrows<'a> for Extractor<'a> {
    fn narrowings(&mut self) -> &mut Narrowings<'a> {
        &mut self.narrowings
    }
}

/// Whether the code after a statement never runs once it has.
pub(super) fn leaves(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.last().is_some_and(leaves),
        _ => matches!(
            statement,
            Statement::ReturnStatement(_)
                | Statement::ThrowStatement(_)
                | Statement::ContinueStatement(_)
                | Statement::BreakStatement(_)
        ),
    }
}
