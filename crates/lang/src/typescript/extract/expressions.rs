//! Expressions: the names they use, and what they evaluate to.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use sextant_facts::{
    Call, Demand, Expr, Flags, ImportKind, Kind, List, MarkKind, MentionKind, Node, ReceiverForm,
    Role,
};
use smallvec::SmallVec;

use super::literals::takes_context;
use super::{Extractor, span};
use sextant_syntax::builder::Narrows;

impl<'a> Extractor<'a> {
    pub(super) fn value(&mut self, it: &Expression<'a>) -> Expr {
        self.evaluate(it, true)
    }

    /// Like [`Self::evaluate`], and notes what is done with the value.
    pub(super) fn demanded(
        &mut self,
        demand: Demand,
        it: &Expression<'a>,
        is_needed: bool,
    ) -> Expr {
        let value = self.evaluate(it, is_needed);
        self.demand(demand, it, value);
        value
    }

    pub(super) fn demand(&mut self, demand: Demand, written: &Expression<'a>, value: Expr) {
        if matches!(written, Expression::CallExpression(_) | Expression::Identifier(_)) {
            self.b.demand(demand, value);
        }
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
                self.demand(Demand::Consumed, it.object(), base);
                self.visit_expression(&index.expression);
                self.quoted_member(base, &index.expression);
                if role == Role::Write {
                    self.open_this(it.object());
                }
                return self.b.derive(base, Node::Index);
            }
        };
        let is_own = matches!(it.object(), Expression::ThisExpression(_));
        let form = if is_own { ReceiverForm::Own } else { ReceiverForm::Dot };
        self.b.member_after(form, base, word, role)
    }

    /// Records the uses in an expression. Unless `is_needed`, the value given may be unknown.
    pub(super) fn evaluate(&mut self, it: &Expression<'a>, is_needed: bool) -> Expr {
        if it.is_identifier_reference() || it.is_member_expression() {
            let declared = self.used_as(it, Role::Read);
            return self.narrowings.apply(span(it).of(self.text), declared);
        }
        match it {
            Expression::ObjectExpression(_)
            | Expression::ArrayExpression(_)
            | Expression::ConditionalExpression(_)
            | Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_) => {
                self.evaluate_for(it, Expr::Unknown, is_needed)
            }
            Expression::ThisExpression(_) => self.frame.this,
            Expression::Super(_) => {
                self.frame.class.map_or(Expr::Unknown, |(class, _)| self.b.node(Node::Super(class)))
            }
            Expression::NullLiteral(_) => Expr::Nothing,
            Expression::PrivateInExpression(test) => {
                let word = self.b.word(format!("#{}", test.left.name), test.left.span.start);
                self.b.member(self.frame.this, word, Role::Tentative);
                self.value(&test.right);
                Expr::Builtin
            }
            Expression::CallExpression(call) => self.call(call, Role::Call),
            Expression::NewExpression(new) => {
                let class = self.used_as(&new.callee, Role::Call);
                let class = self.applied(class, new.type_arguments.as_deref());
                self.arguments(class, &new.arguments, None)
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                // The call may not be made, so its value is not all that this can be.
                ChainElement::CallExpression(call) => match self.call(call, Role::Call) {
                    result if is_needed => self.b.node(Node::Either(result, Expr::Nothing)),
                    _ => Expr::Unknown,
                },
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

            Expression::AssignmentExpression(assignment) => self.assignment(assignment, is_needed),
            Expression::ImportExpression(import) => {
                let module = self.dynamic_import(import);
                self.b.derive(module, Node::Promised)
            }
            Expression::AwaitExpression(awaited) => match &awaited.argument {
                Expression::ImportExpression(import) => self.dynamic_import(import),
                promise => {
                    let promise = self.demanded(Demand::Awaited, promise, is_needed);
                    if is_needed { self.b.derive(promise, Node::Awaited) } else { Expr::Unknown }
                }
            },

            Expression::LogicalExpression(logic) => {
                self.branch(&logic.right);
                if logic.operator.is_and() {
                    let known = self.condition(&logic.left).if_true;
                    return self.assuming(&known, |this| this.evaluate(&logic.right, is_needed));
                }
                let [first, second] =
                    [&logic.left, &logic.right].map(|it| self.evaluate(it, is_needed));
                if is_needed { self.b.either(first, second) } else { Expr::Unknown }
            }
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
                self.note_optional(&unary.argument);
                self.note_narrowing(&unary.argument, unary.span.end);
                self.used_as(&unary.argument, Role::Tentative);
                Expr::Builtin
            }
            Expression::UnaryExpression(unary) if unary.operator.is_not() => {
                self.demanded(Demand::Tested, &unary.argument, false);
                Expr::Unknown
            }
            Expression::TSAsExpression(cast) => {
                self.cast(&cast.expression, &cast.type_annotation, is_needed)
            }
            Expression::TSTypeAssertion(cast) => {
                self.cast(&cast.expression, &cast.type_annotation, is_needed)
            }
            Expression::TSSatisfiesExpression(checked) => {
                let wanted = self.written_type(&checked.type_annotation);
                let wanted = self.instance(wanted);
                self.evaluate_for(&checked.expression, wanted, is_needed)
            }
            Expression::TSNonNullExpression(inner) => self.evaluate(&inner.expression, is_needed),
            _ => {
                walk::walk_expression(self, it);
                let is_builtin = it.is_literal()
                    || matches!(
                        it,
                        Expression::TemplateLiteral(_) | Expression::BinaryExpression(_)
                    );
                if is_builtin { Expr::Builtin } else { Expr::Unknown }
            }
        }
    }

    fn cast(&mut self, value: &Expression<'a>, target: &TSType<'a>, is_needed: bool) -> Expr {
        if target.is_const_type_reference() {
            return self.evaluate(value, is_needed);
        }
        let target = self.written_type(target);
        let target = self.instance(target);
        // A cast does not hold a literal to its type.
        let wanted = if takes_context(value) { self.loosely(target) } else { target };
        self.evaluate_for(value, wanted, false);
        target
    }

    pub(super) fn call(&mut self, it: &CallExpression<'a>, role: Role) -> Expr {
        if let [argument] = &it.arguments[..]
            && it.callee.is_specific_id("require")
            && let Some((specifier, quoted)) = argument.as_expression().and_then(fixed_text)
            && !self.is_bundled()
        {
            self.b.mention(MentionKind::Directive, "require", quoted.start + 1);
            return self.module(specifier, quoted, ImportKind::Dynamic);
        }
        let callee = self.used_as(&it.callee, role);
        let types = self.type_arguments(it.type_arguments.as_deref());
        let callee = self.with_arguments(callee, &types);
        if let Some(result) = self.react_call(it, callee, &types) {
            return result;
        }
        if let Some(result) = self.framework_call(it, callee, &types) {
            return result;
        }
        self.note_guarding_call(it);
        if it.callee.is_super() {
            self.b.mark(MarkKind::SuperCall, span(&it.callee));
            let keyword = self.b.word("super", it.span.start);
            self.b.chained(callee, keyword);
        } else if it.callee.is_specific_id("eval") {
            self.open(self.frame.scope);
        } else if it.callee.as_member_expression().is_some_and(|m| {
            m.object().is_specific_id("Object") || m.object().is_specific_id("Reflect")
        }) && let Some(target) = it.arguments.first().and_then(Argument::as_expression)
        {
            self.open_this(target);
        }
        let first_inside = self.b.facts.symbols.len();
        let is_called = |owner, name| it.callee.is_specific_member_access(owner, name);
        let is_frozen = is_called("Object", "freeze") && types.is_empty();
        let result = self.arguments(callee, &it.arguments, is_frozen.then_some(Expr::Unknown));
        self.note_lookups(it, result);
        // The tables of the library go by the leading arguments alone.
        if (is_called("Array", "from") && it.arguments.len() > 1)
            || (is_called("Object", "assign") && it.arguments.len() > 2)
        {
            return self.loosely(result);
        }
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

    /// A bundle passes each module a `require` of its own, whose paths mean nothing on disk.
    fn is_bundled(&mut self) -> bool {
        let (name, facts) = (self.b.name("require"), &self.b.facts);
        let bindings =
            facts.scope_chain(self.b.scope()).filter_map(|scope| self.b.bound_in(scope, name));
        bindings.map(|symbol| facts[symbol].kind).any(|kind| kind == Kind::Parameter)
    }

    /// Records a call. `first` is what its first argument must be, if that is known outright.
    pub(super) fn arguments(
        &mut self,
        callee: Expr,
        arguments: &[Argument<'a>],
        first: Option<Expr>,
    ) -> Expr {
        let spread = arguments.iter().filter(|argument| argument.is_spread()).count();
        let positional = u16::try_from(arguments.len() - spread).unwrap_or(u16::MAX);
        let (keywords, has_spread) = (Box::default(), spread > 0);
        let result = self.b.call(Call {
            callee,
            positional,
            arguments: List::default(),
            keywords,
            has_spread,
        });
        let Expr::Call(call) = result else { return result };
        let has_closure =
            arguments.iter().filter_map(Argument::as_expression).any(Expression::is_function);
        let mut values = SmallVec::<[Expr; 4]>::new();
        for (position, argument) in arguments.iter().enumerate() {
            values.push(match (argument.as_expression(), u8::try_from(position)) {
                (Some(value), Ok(0)) if let Some(wanted) = first => {
                    self.evaluate_for(value, wanted, wanted == Expr::Unknown)
                }
                // The name of an event picks the overload that types its handler.
                (Some(Expression::StringLiteral(text)), Ok(0))
                    if has_closure && !text.value.contains(' ') =>
                {
                    self.visit_string_literal(text);
                    Expr::Text(self.b.name(text.value.as_str()))
                }
                (Some(value), Ok(position)) if takes_context(value) => {
                    let wanted = self.b.derive(callee, |_| Node::Expected(call, position));
                    self.evaluate_for(
                        value,
                        wanted,
                        !matches!(value, Expression::ObjectExpression(_)),
                    )
                }
                (Some(value), _) => self.value(value),
                (None, _) => {
                    self.visit_argument(argument);
                    Expr::Unknown
                }
            });
        }
        let known = values.iter().rposition(|&v| v != Expr::Unknown).map_or(0, |last| last + 1);
        self.b.facts[call].arguments = self.b.list(&values[..known]);
        result
    }

    fn dynamic_import(&mut self, it: &ImportExpression<'a>) -> Expr {
        it.options.iter().for_each(|options| self.visit_expression(options));
        if let Some((specifier, quoted)) = fixed_text(&it.source) {
            let module = self.module(specifier, quoted, ImportKind::Dynamic);
            // A component is loaded for its default export, which a router takes unnamed.
            if sextant_syntax::dialect_of(specifier).is_component() {
                let word = self.b.word("default", quoted.start + 1);
                self.b.member(module, word, Role::Tentative);
            }
            return module;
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
            && !self.is_typed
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
        let (target, is_variable) = match (&it.left, it.left.as_member_expression()) {
            (AssignmentTarget::AssignmentTargetIdentifier(id), _) => {
                (self.used(id, Role::Write), true)
            }
            (_, Some(member)) => (self.member(member, Role::Write), false),
            _ => {
                self.visit_assignment_target(&it.left);
                (Expr::Unknown, false)
            }
        };
        let value = self.evaluate_for(&it.right, target, is_needed || is_variable);
        self.narrowings.forget(span(&it.left).of(self.text));
        if is_variable {
            self.b.assign(target, value);
        }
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

/// A string, or a template that holds no expression.
fn fixed_text<'a>(it: &Expression<'a>) -> Option<(&'a str, oxc::span::Span)> {
    match it {
        Expression::StringLiteral(text) => Some((text.value.as_str(), text.span)),
        Expression::TemplateLiteral(text) => Some((text.single_quasi()?.as_str(), text.span)),
        _ => None,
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
