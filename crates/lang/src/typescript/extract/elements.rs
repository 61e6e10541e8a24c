//! JSX elements, whose attributes are a literal of their component's props.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{Expr, LiteralForm, Node, Role};

use super::literals::{Given, string};
use super::react::PROPS;
use super::{Extractor, span};

impl<'a> Extractor<'a> {
    pub(super) fn element(&mut self, it: &JSXElement<'a>) {
        let tag = &it.opening_element;
        let component = match &tag.name {
            JSXElementName::IdentifierReference(id) => self.used(id, Role::Call),
            JSXElementName::MemberExpression(member) => self.tag_member(member, Role::Call),
            _ => Expr::Unknown,
        };
        let component = self.applied(component, tag.type_arguments.as_deref());
        if component == Expr::Unknown || !self.is_typed {
            self.visit_jsx_attribute_items(&tag.attributes);
            return self.visit_jsx_children(&it.children);
        }
        let member = self.b.name(PROPS);
        let props = self.b.node(Node::Props(component, member));
        let mut given = Given::default();
        for item in &tag.attributes {
            match item {
                JSXAttributeItem::SpreadAttribute(rest) => {
                    given.spreads.push(self.value(&rest.argument))
                }
                JSXAttributeItem::Attribute(it) => self.attribute(it, component, props, &mut given),
            }
        }
        if !it.children.is_empty() {
            given.add(self.b.word("children", span(&tag.name).start), None);
        }
        self.literal(LiteralForm::Element, span(&tag.name), tag.span.end, props, given);
        self.visit_jsx_children(&it.children);
    }

    fn attribute(
        &mut self,
        it: &JSXAttribute<'a>,
        component: Expr,
        props: Expr,
        given: &mut Given,
    ) {
        let name = span(&it.name).of(self.text);
        let word = self.b.word(name, it.span.start);
        let key = self.b.member(props, word, Role::Key);
        let text = match &it.value {
            Some(JSXAttributeValue::ExpressionContainer(inside))
                if let Some(value) = inside.expression.as_expression() =>
            {
                let wanted = self.provided(component, name).unwrap_or(key);
                self.evaluate_for(value, wanted, false);
                string(value)
            }
            Some(value) => {
                self.visit_jsx_attribute_value(value);
                if let JSXAttributeValue::StringLiteral(text) = value {
                    Some(&**text)
                } else {
                    None
                }
            }
            None => None,
        };
        given.add(word, text);
    }

    fn tag_member(&mut self, member: &JSXMemberExpression<'a>, role: Role) -> Expr {
        let base = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(id) => self.used(id, Role::Read),
            JSXMemberExpressionObject::MemberExpression(inner) => {
                self.tag_member(inner, Role::Read)
            }
            JSXMemberExpressionObject::ThisExpression(_) => self.frame.this,
        };
        let word = self.b.word(member.property.name.as_str(), member.property.span.start);
        self.b.member(base, word, role)
    }
}
