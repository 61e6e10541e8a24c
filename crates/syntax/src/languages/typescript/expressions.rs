//! Expressions: the names they use, and what they evaluate to.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use sextant_facts::{Call, Expr, Flags, ImportKind, Kind, List, Node, Role};
use smallvec::SmallVec;

use super::functions::Callable;
use super::{Extractor, span};

impl<'a> Extractor<'a> {
    pub(super) fn value(&mut self, it: &Expression<'a>) -> Expr {
        self.evaluate(it, true)
    }

    /// The value of an expression whose last name, if it ends in one, plays `role`.
    pub(super) fn used_as(&mut self, it: &Expression<'a>, role: Role) -> Expr {
        match (it, it.as_member_expression()) {
            (Expression::Identifier(id), _) => self.used(id, role),
            (Expression::TSNonNullExpression(inner), _) => self.used_as(&inner.expression, role),
            (_, Some(member)) => self.member(member, role),
            _ => self.value(it),
        }
    }

    pub(super) fn member(&mut self, it: &MemberExpression<'a>, role: Role) -> Expr {
        let base = self.value(it.object());
        let word = match it {
            MemberExpression::StaticMemberExpression(it) => {
                self.b.word(it.property.name.as_str(), it.property.span.start)
            }
            MemberExpression::PrivateFieldExpression(it) => {
                self.b.word(format!("#{}", it.field.name), it.field.span.start)
            }
            MemberExpression::ComputedMemberExpression(index) => {
                self.visit_expression(&index.expression);
                if role == Role::Write {
                    self.open_this(it.object());
                }
                return self.b.derive(base, Node::Index);
            }
        };
        self.b.member(base, word, role)
    }

    /// Records the uses in an expression. Unless `is_needed`, the value given may be unknown.
    pub(super) fn evaluate(&mut self, it: &Expression<'a>, is_needed: bool) -> Expr {
        if let Some(member) = it.as_member_expression() {
            return self.member(member, Role::Read);
        }
        if let Some(callable) = Callable::of(it) {
            return Expr::Symbol(self.closure(&callable, span(it)));
        }
        match it {
            Expression::Identifier(id) => self.used(id, Role::Read),
            Expression::ThisExpression(_) => self.frame.this,
            Expression::Super(_) => {
                self.frame.class.map_or(Expr::Unknown, |(class, _)| self.b.node(Node::Super(class)))
            }
            Expression::NullLiteral(_) => Expr::Nothing,
            Expression::CallExpression(call) => self.call(call, Role::Call),
            Expression::NewExpression(new) => {
                let class = self.used_as(&new.callee, Role::Call);
                let class = self.applied(class, new.type_arguments.as_deref());
                self.arguments(class, &new.arguments)
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call, Role::Call),
                ChainElement::TSNonNullExpression(inner) => self.value(&inner.expression),
                member => self.member(member.to_member_expression(), Role::Read),
            },
            Expression::TaggedTemplateExpression(tagged) => {
                let callee = self.used_as(&tagged.tag, Role::Call);
                self.applied(callee, tagged.type_arguments.as_deref());
                self.visit_template_literal(&tagged.quasi);
                self.b.call(Call {
                    callee,
                    positional: 1,
                    arguments: List::default(),
                    keywords: Box::default(),
                    has_spread: true,
                })
            }
            Expression::ClassExpression(class) => self.class_expression(class),
            Expression::ObjectExpression(object) => self.object(object, is_needed),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment, is_needed),
            Expression::ImportExpression(import) => {
                self.dynamic_import(import);
                Expr::Unknown
            }
            Expression::AwaitExpression(awaited) => match &awaited.argument {
                Expression::ImportExpression(import) => self.dynamic_import(import),
                promise => {
                    let promise = self.evaluate(promise, is_needed);
                    if is_needed { self.b.derive(promise, Node::Awaited) } else { Expr::Unknown }
                }
            },
            Expression::ConditionalExpression(choice) => {
                self.branch(it);
                self.visit_expression(&choice.test);
                self.one_of(&choice.consequent, &choice.alternate, is_needed)
            }
            Expression::LogicalExpression(logic) => {
                self.branch(&logic.right);
                if logic.operator == LogicalOperator::And {
                    self.visit_expression(&logic.left);
                    return self.evaluate(&logic.right, is_needed);
                }
                self.one_of(&logic.left, &logic.right, is_needed)
            }
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
                self.used_as(&unary.argument, Role::Tentative);
                Expr::Builtin
            }
            Expression::TSAsExpression(cast) => {
                self.cast(&cast.expression, &cast.type_annotation, is_needed)
            }
            Expression::TSTypeAssertion(cast) => {
                self.cast(&cast.expression, &cast.type_annotation, is_needed)
            }
            Expression::TSSatisfiesExpression(checked) => {
                self.written_type(&checked.type_annotation);
                self.evaluate(&checked.expression, is_needed)
            }
            Expression::TSNonNullExpression(inner) => self.evaluate(&inner.expression, is_needed),
            _ => {
                walk::walk_expression(self, it);
                let is_builtin = it.is_literal()
                    || matches!(
                        it,
                        Expression::TemplateLiteral(_)
                            | Expression::ArrayExpression(_)
                            | Expression::BinaryExpression(_)
                    );
                if is_builtin { Expr::Builtin } else { Expr::Unknown }
            }
        }
    }

    fn one_of(&mut self, first: &Expression<'a>, second: &Expression<'a>, is_needed: bool) -> Expr {
        let (first, second) = (self.evaluate(first, is_needed), self.evaluate(second, is_needed));
        if is_needed { self.either(first, second) } else { Expr::Unknown }
    }

    fn cast(&mut self, value: &Expression<'a>, target: &TSType<'a>, is_needed: bool) -> Expr {
        if target.is_const_type_reference() {
            return self.evaluate(value, is_needed);
        }
        self.visit_expression(value);
        let target = self.written_type(target);
        self.instance(target)
    }

    pub(super) fn call(&mut self, it: &CallExpression<'a>, role: Role) -> Expr {
        if let Some(specifier) = it.common_js_require() {
            return self.module(specifier.value.to_string(), specifier.span, ImportKind::Dynamic);
        }
        let callee = self.used_as(&it.callee, role);
        it.type_arguments
            .iter()
            .flat_map(|list| &list.params)
            .for_each(|t| _ = self.written_type(t));
        if it.callee.is_specific_id("eval") {
            self.open(self.frame.scope);
        } else if it.callee.as_member_expression().is_some_and(|m| {
            m.object().is_specific_id("Object") || m.object().is_specific_id("Reflect")
        }) && let Some(target) = it.arguments.first().and_then(Argument::as_expression)
        {
            self.open_this(target);
        }
        let first_inside = self.b.facts.symbols.len();
        let result = self.arguments(callee, &it.arguments);
        if is_test(it) {
            let is_body = |s: &&mut sextant_facts::Symbol| {
                s.kind == Kind::Function && s.flags.contains(Flags::IMPLICIT)
            };
            if let Some(body) = self.b.facts.symbols[first_inside..].iter_mut().find(is_body) {
                body.flags |= Flags::TEST;
                body.span = span(it);
            }
        }
        result
    }

    fn arguments(&mut self, callee: Expr, arguments: &[Argument<'a>]) -> Expr {
        let mut values: SmallVec<[Expr; 4]> =
            arguments.iter().map(|it| self.argument(it)).collect();
        values
            .truncate(values.iter().rposition(|&v| v != Expr::Unknown).map_or(0, |last| last + 1));
        let spread = arguments.iter().filter(|argument| argument.is_spread()).count();
        let positional = u16::try_from(arguments.len() - spread).unwrap_or(u16::MAX);
        let arguments = self.b.list(&values);
        self.b.call(Call {
            callee,
            positional,
            arguments,
            keywords: Box::default(),
            has_spread: spread > 0,
        })
    }

    fn argument(&mut self, it: &Argument<'a>) -> Expr {
        match it.as_expression() {
            Some(value) => self.evaluate(value, !matches!(value, Expression::ObjectExpression(_))),
            None => {
                self.visit_argument(it);
                Expr::Unknown
            }
        }
    }

    fn dynamic_import(&mut self, it: &ImportExpression<'a>) -> Expr {
        it.options.iter().for_each(|options| self.visit_expression(options));
        if let Expression::StringLiteral(specifier) = &it.source {
            return self.module(specifier.value.as_str(), specifier.span, ImportKind::Dynamic);
        }
        self.visit_expression(&it.source);
        Expr::Unknown
    }

    fn assignment(&mut self, it: &AssignmentExpression<'a>, is_needed: bool) -> Expr {
        let target = it.left.as_member_expression().filter(|_| it.operator.is_assign());
        if let Some(value) = target.and_then(|target| self.commonjs_assignment(target, it)) {
            return value;
        }
        if let Some(MemberExpression::StaticMemberExpression(field)) = target
            && let (Expression::ThisExpression(_), Some((_, members))) =
                (&field.object, self.frame.class)
            && self.is_javascript
        {
            let value = self.value(&it.right);
            let word = self.b.word(field.property.name.as_str(), field.property.span.start);
            if self.b.bound_in(members, word.name).is_some() {
                self.b.member(self.frame.this, word, Role::Write);
            }
            let flags = Flags::UNSCOPED | Flags::ASSIGNED_MEMBER;
            let symbol = self.b.define_in(members, word, Kind::Field, span(it), flags);
            self.b.facts[symbol].value = value;
            return value;
        }
        let value = self.evaluate(&it.right, is_needed);
        self.visit_assignment_target(&it.left);
        value
    }

    /// In JavaScript, `this[key] = ...` and `Object.assign(this, ...)` add members unseen.
    fn open_this(&mut self, object: &Expression<'a>) {
        if let (Expression::ThisExpression(_), Some((_, members))) = (object, self.frame.class)
            && self.is_javascript
        {
            self.open(members);
        }
    }
}

/// `it("...", body)` or `test(...)`, with or without a modifier such as `.skip` or `.each(...)`.
fn is_test(call: &CallExpression<'_>) -> bool {
    let mut callee = &call.callee;
    loop {
        callee = match callee {
            Expression::Identifier(id) => {
                return call.arguments.len() > 1
                    && matches!(id.name.as_str(), "it" | "test" | "xit" | "xtest");
            }
            Expression::StaticMemberExpression(member)
                if member.property.name != "describe"
                    && member.object.is_identifier_reference() =>
            {
                &member.object
            }
            Expression::CallExpression(inner) if std::ptr::eq(callee, &call.callee) => {
                &inner.callee
            }
            _ => return false,
        };
    }
}
