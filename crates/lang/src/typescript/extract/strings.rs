//! Members that are named in strings: by an index, a spy or a table of routes.

use oxc::ast::ast::*;
use sextant_facts::{Expr, Node, Role};

use super::Extractor;
use super::literals::string;

impl<'a> Extractor<'a> {
    /// Records `name` as a member of `base`, if it is a string that could be one.
    pub(super) fn quoted_member(&mut self, base: Expr, name: &Expression<'a>) {
        let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
        let Some(name) = string(name).filter(|it| it.value.chars().all(is_part)) else { return };
        if name.value.starts_with(|c: char| !c.is_numeric()) {
            let word = self.b.word(name.value.as_str(), name.span.start + 1);
            self.b.member(base, word, Role::Quoted);
        }
    }

    /// Records the member that a call names: `spyOn(cart, "total")`, `get("/", [Carts, "show"])`.
    pub(super) fn note_lookups(&mut self, it: &CallExpression<'a>, result: Expr) {
        let (Expr::Call(call), [first, second, ..]) = (result, it.arguments.as_slice()) else {
            return;
        };
        match (it.callee_name(), first, second) {
            (Some("spyOn" | "spyOnProperty" | "replaceProperty" | "stub" | "spy"), ..) => {
                let object = self.b.facts[self.b.facts[call].arguments].first().copied();
                if let Some(name) = second.as_expression() {
                    self.quoted_member(object.unwrap_or_default(), name);
                }
            }
            (_, Argument::StringLiteral(path), Argument::ArrayExpression(action))
                if let [ArrayExpressionElement::Identifier(class), name] =
                    action.elements.as_slice()
                    && let Some(name) = name.as_expression().filter(|it| string(it).is_some())
                    && path.value.starts_with('/') =>
            {
                let class = self.used(class, Role::Tentative);
                let instance = self.b.derive(class, Node::Instance);
                self.quoted_member(instance, name);
            }
            _ => {}
        }
    }
}
