//! Functions of every form, and the signatures that have no body.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{Demand, Expr, Flags, Kind, Node, ScopeId, ScopeKind, Span, SymbolId};

use super::{Extractor, Frame, span};

/// What the forms of function have in common.
pub(super) struct Callable<'n, 'a> {
    pub(super) type_parameters: Option<&'n TSTypeParameterDeclaration<'a>>,
    pub(super) this: Option<&'n TSThisParameter<'a>>,
    pub(super) parameters: &'n FormalParameters<'a>,
    pub(super) returns: Option<&'n TSTypeAnnotation<'a>>,
    pub(super) form: Form<'n, 'a>,
    /// The function value that is wanted in its place.
    pub(super) wanted: Expr,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'n, 'a> {
    Function(&'n Function<'a>),
    Arrow(&'n ArrowFunctionExpression<'a>),
    Signature,
}

/// What `this` means inside a method: its value, its class and the scope of that class's members.
pub(super) type Receiver = (Expr, Option<(SymbolId, ScopeId)>);

impl<'n, 'a> Callable<'n, 'a> {
    pub(super) fn of(expression: &'n Expression<'a>) -> Option<Self> {
        match expression {
            Expression::FunctionExpression(function) => Some(Self::function(function)),
            Expression::ArrowFunctionExpression(arrow) => Some(Self {
                type_parameters: arrow.type_parameters.as_deref(),
                this: None,
                parameters: &arrow.params,
                returns: arrow.return_type.as_deref(),
                form: Form::Arrow(arrow),
                wanted: Expr::Unknown,
            }),
            _ => None,
        }
    }

    pub(super) fn function(function: &'n Function<'a>) -> Self {
        Self {
            type_parameters: function.type_parameters.as_deref(),
            this: function.this_param.as_deref(),
            parameters: &function.params,
            returns: function.return_type.as_deref(),
            form: Form::Function(function),
            wanted: Expr::Unknown,
        }
    }
}

impl<'a> Extractor<'a> {
    pub(super) fn function_declaration(
        &mut self,
        it: &Function<'a>,
        whole: Span,
        flags: Flags,
    ) -> SymbolId {
        let word = self.binding_or_default(it.id.as_ref(), it.span.start);
        let symbol = self.declare(word, Kind::Function, whole, flags);
        self.function(symbol, &Callable::function(it), None);
        symbol
    }

    pub(super) fn closure(&mut self, callable: &Callable<'_, 'a>, whole: Span) -> SymbolId {
        let word = self.b.word("", whole.start);
        let symbol = self.b.define(word, Kind::Function, whole, Flags::IMPLICIT);
        self.function(symbol, callable, None);
        symbol
    }

    /// Fills in a symbol's parameters and result, and walks its body.
    pub(super) fn function(
        &mut self,
        symbol: SymbolId,
        it: &Callable<'_, 'a>,
        receiver: Option<Receiver>,
    ) {
        let outer = self.frame;
        let (this, class) = match it.form {
            Form::Function(_) => receiver.unwrap_or_default(),
            _ => receiver.unwrap_or((outer.this, outer.class)),
        };
        let scope = self.b.enter(ScopeKind::Function, Some(symbol));
        let is_async = match it.form {
            Form::Function(function) => function.r#async,
            Form::Arrow(arrow) => arrow.r#async,
            Form::Signature => false,
        };
        let infers_result = it.returns.is_none();
        self.frame = Frame { this, class, is_async, infers_result, ..Frame::new(scope) };
        let (exports_all, depth) = (std::mem::take(&mut self.exports_all), self.narrowings.depth());
        if let Form::Function(function) = it.form
            && let (Some(id), true) = (&function.id, function.is_expression())
        {
            let word = self.binding(id);
            let own_name = self.b.define(word, Kind::Variable, span(id), Flags::empty());
            self.b.facts[own_name].value = Expr::Symbol(symbol);
        }
        self.type_parameters(it.type_parameters);
        if let Some(written) = it.this.and_then(|this| this.type_annotation.as_deref()) {
            self.frame.this = self.annotation(written);
        }
        self.parameters(it.parameters, it.wanted != Expr::Unknown);
        self.b.expect(Expr::Symbol(symbol), it.wanted);
        let declared = it.returns.map(|written| self.annotation(written));
        if !matches!(it.form, Form::Signature) && !self.is_javascript {
            let wanted = declared.unwrap_or_else(|| self.b.derive(it.wanted, Node::Returned));
            self.frame.wanted = if wanted == Expr::Builtin {
                Expr::Unknown
            } else {
                self.b.derive(wanted, Node::Awaited)
            };
        }

        let mut flags = Flags::empty();
        flags.set(
            Flags::GUARD,
            it.returns.is_some_and(|it| matches!(it.type_annotation, TSType::TSTypePredicate(_))),
        );
        flags.set(Flags::ANNOTATED, declared.is_some());
        let mut is_generator = false;
        let body = match it.form {
            Form::Function(function) => {
                is_generator = function.generator;
                function
                    .body
                    .as_deref()
                    .inspect(|body| self.visit_statements(&body.statements))
                    .map(span)
            }
            Form::Arrow(arrow) => {
                match &arrow.body {
                    ArrowFunctionBody::FunctionBody(body) => {
                        self.visit_statements(&body.statements)
                    }
                    result => self.returns(result.to_expression()),
                }
                Some(span(&arrow.body))
            }
            Form::Signature => None,
        };
        flags.set(Flags::ASYNC, is_async);
        flags.set(Flags::GENERATOR, is_generator);
        flags.set(Flags::OVERLOAD, body.is_none());
        let inferred = self.frame.returned.filter(|_| !is_generator);
        let symbol = &mut self.b.facts[symbol];
        symbol.flags |= flags;
        symbol.header_end = body.map_or(symbol.span.end, |body| body.start);
        symbol.value = declared.or(inferred).unwrap_or_default();
        self.b.leave();
        self.frame = outer;
        self.exports_all = exports_all;
        self.narrowings.unwind(depth);
    }

    /// Notes the type that is written for a function as a whole, which is all that its callers see.
    pub(super) fn declare_as(&mut self, function: SymbolId, declared: Expr) {
        let written = self.b.derive(declared, Node::TypeOf);
        self.b.facts[function].bases = self.b.list(&[written]);
        let result = self.b.derive(declared, Node::Returned);
        self.b.facts[function].value = self.b.either(self.b.facts[function].value, result);
    }

    pub(super) fn returns(&mut self, result: &Expression<'a>) {
        // What a constructor returns takes the place of the instance.
        if self.is_javascript
            && let Some((_, members)) = self.frame.class
            && let Some(function) = self.b.facts[self.frame.scope].owner
            && self.b.facts[function].kind == Kind::Method
            && !matches!(result, Expression::ThisExpression(_))
            && self.b.name("constructor") == self.b.facts[function].name
        {
            self.open(members);
        }
        let value = self.evaluate_for(result, self.frame.wanted, self.frame.infers_result);
        let is_named = self.b.facts[self.frame.scope]
            .owner
            .is_some_and(|it| !self.b.facts[it].flags.contains(Flags::IMPLICIT));
        if is_named && !self.frame.is_async {
            self.demand(Demand::Returned, result, value);
        }
        if self.frame.infers_result {
            self.frame.returned =
                Some(self.frame.returned.map_or(value, |other| self.b.either(other, value)));
        }
    }

    fn parameters(&mut self, list: &FormalParameters<'a>, has_context: bool) {
        for it in &list.items {
            self.visit_decorators(&it.decorators);
            let written = it.type_annotation.as_deref();
            let declared = written.map(|written| self.annotation(written));
            let initial = it.initializer.as_deref().map(|init| {
                let value =
                    self.evaluate_for(init, declared.unwrap_or_default(), declared.is_none());
                // Its type comes from the context first, and a pattern's from its parts too.
                let is_typed_by_it = !has_context && it.pattern.is_binding_identifier();
                if is_typed_by_it { value } else { self.loosely(value) }
            });
            let mut flags = Flags::empty();
            flags.set(Flags::ANNOTATED, declared.is_some());
            let is_void = written.is_some_and(|written| admits_void(&written.type_annotation));
            flags.set(Flags::OPTIONAL, it.optional || initial.is_some() || is_void);
            flags.set(Flags::HAS_DEFAULT, initial.is_some());
            let value = declared.or(initial).unwrap_or_default();
            if let (Some((_, members)), Some(id)) =
                (self.frame.class, it.pattern.get_binding_identifier())
                && (it.accessibility.is_some() || it.readonly || it.r#override)
            {
                let word = self.binding(id);
                let mut flags = (flags & Flags::ANNOTATED) | Flags::UNSCOPED;
                flags.set(Flags::OPTIONAL, it.optional);
                flags
                    .set(Flags::PRIVATE, it.accessibility.is_some_and(TSAccessibility::is_private));
                let field = self.b.define_in(members, word, Kind::Field, span(it), flags);
                self.b.facts[field].value = value;
            }
            self.parameter(&it.pattern, span(it), flags, value);
        }
        if let Some(it) = &list.rest {
            let declared = it.type_annotation.as_deref().map(|written| self.annotation(written));
            let mut flags = Flags::VARIADIC;
            flags.set(Flags::ANNOTATED, declared.is_some());
            self.parameter(
                &it.rest.argument,
                span(&**it),
                flags,
                declared.unwrap_or(Expr::Builtin),
            );
        }
    }

    fn parameter(&mut self, pattern: &BindingPattern<'a>, whole: Span, flags: Flags, value: Expr) {
        let name =
            if let BindingPattern::BindingIdentifier(id) = pattern { id.name.as_str() } else { "" };
        self.narrowings.shadow(name);
        let word = self.b.word(name, span(pattern).start);
        let symbol = self.b.define(word, Kind::Parameter, whole, flags);
        self.b.facts[symbol].value = value;
        if name.is_empty() {
            self.bind_local(pattern, Expr::Symbol(symbol));
        }
    }
}

/// A trailing argument whose type includes `void` may be left out.
pub(super) fn admits_void(written: &TSType<'_>) -> bool {
    match written {
        TSType::TSUnionType(union) => union.types.iter().any(admits_void),
        TSType::TSParenthesizedType(inner) => admits_void(&inner.type_annotation),
        TSType::TSConditionalType(it) => admits_void(&it.true_type) || admits_void(&it.false_type),
        _ => matches!(written, TSType::TSVoidKeyword(_)),
    }
}
