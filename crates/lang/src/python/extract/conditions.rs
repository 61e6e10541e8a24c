//! Conditions, and what `isinstance` tells the code that they guard.

use ruff_python_ast as ast;
use sextant_facts::{Demand, Expr, Node, Role};

use super::{Extractor, last_name, span};
use sextant_syntax::builder::{Narrowings, Narrows, Outcomes};

impl<'t> Extractor<'t> {
    /// Records the uses in a condition.
    pub(super) fn condition(&mut self, test: &ast::Expr) -> Outcomes<'t> {
        self.outcomes(test, true)
    }

    /// The same for a chain of `and` or `or`, whose last operand need not be tested.
    pub(super) fn outcomes(&mut self, test: &ast::Expr, is_tested: bool) -> Outcomes<'t> {
        match test {
            ast::Expr::UnaryOp(unary) if unary.op.is_not() => {
                self.condition(&unary.operand).negated_if(true)
            }
            ast::Expr::BoolOp(chain) => {
                // `a or b` is `not (not a and not b)`.
                let (is_or, depth) = (chain.op.is_or(), self.narrowings.depth());
                let mut all = Outcomes::default();
                for (index, operand) in chain.values.iter().enumerate() {
                    if index > 0 {
                        self.branch(operand);
                    }
                    let is_tested = is_tested || index + 1 < chain.values.len();
                    let known = self.outcomes(operand, is_tested).negated_if(is_or).if_true;
                    self.narrowings.assume(&known);
                    all.if_true.extend(known);
                }
                self.narrowings.unwind(depth);
                all.negated_if(is_or)
            }
            ast::Expr::Call(call)
                if last_name(&call.func) == "isinstance" && call.arguments.args.len() == 2 =>
            {
                let result = self.call(call, Role::Call);
                let Expr::Call(id) = result else { return Outcomes::default() };
                let facts = &self.b.facts;
                let classes = match facts[facts[id].arguments].get(1) {
                    Some(&Expr::Node(tuple)) if let Node::Tuple(several) = facts[tuple] => {
                        facts[several].to_vec()
                    }
                    other => other.copied().into_iter().collect(),
                };
                let subject = facts[facts[id].arguments].first().copied().unwrap_or_default();
                let class = classes.into_iter().fold(None, |all, one| self.join(all, one));
                let value = self.instance(class.unwrap_or_default());
                // Whoever tests a value expects that it may not be what it is declared to be.
                let (text, other) = (
                    span(&call.arguments.args[0]).of(self.text),
                    self.b.either(subject, Expr::Unknown),
                );
                Outcomes {
                    if_false: Outcomes::when_true(text, other).if_true,
                    ..Outcomes::when_true(text, value)
                }
            }
            _ => {
                let value = self.evaluate(test, false);
                if is_tested {
                    self.demand(Demand::Tested, test, value);
                }
                Outcomes::default()
            }
        }
    }
}

impl<'t> Narrows<'t> for Extractor<'t> {
    fn narrowings(&mut self) -> &mut Narrowings<'t> {
        &mut self.narrowings
    }
}
