//! Functions, lambdas, classes and type aliases.

use ruff_python_ast::{self as ast, Stmt};
use sextant_facts::{Expr, Flags, Kind, Node, Role, ScopeId, ScopeKind, Span, SymbolId};
use smallvec::SmallVec;

use super::{Extractor, Frame, last_name, span};
use crate::python::resolve::library::is_library_property;
use sextant_syntax::builder::Word;

/// A parameter, evaluated in the scope around its function and not yet bound inside it.
struct Parameter {
    word: Word,
    span: Span,
    flags: Flags,
    value: Expr,
}

type Parameters = SmallVec<[Parameter; 6]>;

impl Extractor<'_> {
    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef) {
        let is_method = self.b.facts[self.frame.scope].kind == ScopeKind::Class;
        let name = function.name.as_str();
        let mut flags = self.decorators(&function.decorator_list);
        self.note_expected_failure(function);
        flags.set(Flags::ASYNC, function.is_async);
        flags.set(Flags::TEST, name.starts_with("test"));
        flags.set(Flags::ANNOTATED, function.returns.is_some());
        let names: SmallVec<[_; 2]> =
            function.decorator_list.iter().map(|it| self.original(&it.expression).name).collect();
        let has = |decorator| names.iter().any(|name| name == decorator);
        flags.set(Flags::OVERRIDE, has("override"));
        flags.set(Flags::ABSTRACT, has("abstractmethod") || has("abstractproperty"));
        let takes_class = has("classmethod")
            || matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
        flags.set(Flags::STATIC, is_method && (takes_class || has("staticmethod")));

        self.enter_type_parameters(function.type_params.as_deref());
        let mut parameters = self.parameters(&function.parameters);
        let returns = function.returns.as_ref().map(|returns| {
            let declared = self.annotation(returns, Role::Type);
            self.instance(declared)
        });
        let word = self.word(&function.name);
        let kind = if is_method { Kind::Method } else { Kind::Function };
        let symbol = self.declare(word, kind, span(function), flags);
        let signature = function.returns.as_deref().map_or(span(&*function.parameters), span);
        self.b.facts[symbol].header_end = self.after_colon(signature.end);

        let mut receiver = self.frame.receiver.filter(|_| !is_method);
        if is_method
            && (takes_class || !has("staticmethod"))
            && let Some((class, _)) = self.frame.class
            && let Some(first) = parameters.first_mut()
            && !first.flags.intersects(Flags::VARIADIC | Flags::KEYWORD_ONLY)
        {
            first.flags |= Flags::RECEIVER;
            if !first.flags.contains(Flags::ANNOTATED) {
                let class = Expr::Symbol(class);
                first.value = if takes_class { class } else { self.instance(class) };
            }
            receiver = Some(first.word.name);
        }
        let inferred = self.inside_function(symbol, parameters, |this| {
            this.frame.receiver = receiver;
            this.frame.infers_result = returns.is_none();
            this.frame.declared_result = returns.unwrap_or_default();
            this.body(&function.body);
        });
        let is_placeholder = self.is_stub || is_placeholder(&function.body);
        let fallback = if is_placeholder { Expr::Unknown } else { Expr::Nothing };
        self.b.facts[symbol].value = returns.or(inferred).unwrap_or(fallback);
        self.leave_type_parameters(function.type_params.as_deref());
        self.note_fixtures(function, symbol);
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Expr {
        let parameters = lambda.parameters.as_ref().map(|p| self.parameters(p)).unwrap_or_default();
        let word = self.b.word("", span(lambda).start);
        let symbol = self.b.define(word, Kind::Function, span(lambda), Flags::IMPLICIT);
        self.b.facts[symbol].header_end = span(&*lambda.body).start;
        let receiver = self.frame.receiver;
        let result = self.inside_function(symbol, parameters, |this| {
            this.frame.receiver = receiver;
            this.frame.returned = Some(this.value(&lambda.body));
        });
        self.b.facts[symbol].value = result.unwrap_or_default();
        Expr::Symbol(symbol)
    }

    /// Walks a function's body, and gives what a call of it was seen to return.
    fn inside_function(
        &mut self,
        symbol: SymbolId,
        parameters: Parameters,
        walk: impl FnOnce(&mut Self),
    ) -> Option<Expr> {
        let scope = self.b.enter(ScopeKind::Function, Some(symbol));
        let frame = Frame { class: self.frame.class, ..Frame::new(scope) };
        let outer = std::mem::replace(&mut self.frame, frame);
        for Parameter { word, span, flags, value } in parameters {
            let parameter = self.b.define(word, Kind::Parameter, span, flags);
            self.b.facts[parameter].value = value;
        }
        let narrowings = std::mem::take(&mut self.narrowings);
        walk(self);
        self.narrowings = narrowings;
        self.b.leave();
        let inner = std::mem::replace(&mut self.frame, outer);
        self.b.facts[symbol].flags.set(Flags::GENERATOR, inner.yielded.is_some());
        inner.yielded.map(|item| self.sequence_of(item)).or(inner.returned)
    }

    fn parameters(&mut self, list: &ast::Parameters) -> Parameters {
        let mut parameters = Parameters::new();
        let mut add =
            |parameter: &ast::Parameter, default: Option<&ast::Expr>, mut flags: Flags| {
                let mut value = Expr::Unknown;
                if let Some(annotation) = &parameter.annotation {
                    let mut declared = self.annotation(annotation, Role::Type);
                    if flags.contains(Flags::VARIADIC | Flags::KEYWORD_ONLY) {
                        declared = self.b.node(Node::Map(Expr::Builtin, declared));
                    } else if flags.contains(Flags::VARIADIC) {
                        declared = self.b.node(Node::Sequence(declared));
                    }
                    value = self.instance(declared);
                    flags |= Flags::ANNOTATED;
                } else if flags.contains(Flags::VARIADIC) {
                    value = Expr::Builtin;
                }
                if let Some(default) = default {
                    self.visit(default);
                    flags |= Flags::OPTIONAL | Flags::HAS_DEFAULT;
                }
                let word = self.word(&parameter.name);
                parameters.push(Parameter { word, span: span(parameter), flags, value });
            };
        for p in &list.posonlyargs {
            add(&p.parameter, p.default.as_deref(), Flags::POSITIONAL_ONLY);
        }
        for p in &list.args {
            add(&p.parameter, p.default.as_deref(), Flags::empty());
        }
        if let Some(rest) = &list.vararg {
            add(rest, None, Flags::VARIADIC);
        }
        for p in &list.kwonlyargs {
            add(&p.parameter, p.default.as_deref(), Flags::KEYWORD_ONLY);
        }
        if let Some(rest) = &list.kwarg {
            add(rest, None, Flags::VARIADIC | Flags::KEYWORD_ONLY);
        }
        parameters
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) {
        let mut flags = self.decorators(&class.decorator_list);
        self.enter_type_parameters(class.type_params.as_deref());
        let mut bases = SmallVec::<[Expr; 4]>::new();
        let mut has_metaclass = false;
        if let Some(arguments) = &class.arguments {
            bases.extend(arguments.args.iter().map(|base| self.base_class(base)));
            for keyword in &arguments.keywords {
                has_metaclass |= keyword.arg.as_deref().is_none_or(|name| name == "metaclass")
                    && last_name(&keyword.value) != "ABCMeta";
                self.visit(&keyword.value);
            }
        }
        // Like a decorator, a metaclass may add members and change what the constructor takes.
        if has_metaclass {
            flags |= Flags::DECORATED;
        } else if flags.contains(Flags::DECORATED) {
            let mut decorators = class.decorator_list.iter();
            flags
                .set(Flags::KEEPS_MEMBERS, decorators.all(|it| self.keeps_members(&it.expression)));
        }
        let field_flags = self.class_options(class);
        let word = self.word(&class.name);
        let symbol = self.declare(word, Kind::Class, span(class), flags);
        let header =
            class.arguments.as_deref().map(span).or(class.type_params.as_deref().map(span));
        self.b.facts[symbol].header_end = self.after_colon(header.unwrap_or(span(&class.name)).end);
        self.b.facts[symbol].bases = self.b.list(&bases);

        let scope = self.b.enter(ScopeKind::Class, Some(symbol));
        let frame = Frame { class: Some((symbol, scope)), field_flags, ..Frame::new(scope) };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.body(&class.body);
        self.frame = outer;
        self.b.leave();
        self.leave_type_parameters(class.type_params.as_deref());
    }

    fn base_class(&mut self, base: &ast::Expr) -> Expr {
        match base {
            ast::Expr::Subscript(generic) => {
                let class = self.used_as(&generic.value, Role::Inherit);
                let arguments = self.type_arguments(&generic.slice, Role::Type);
                let arguments = self.b.list(&arguments);
                self.b.node(Node::Apply(class, arguments))
            }
            _ => self.used_as(base, Role::Inherit),
        }
    }

    pub(super) fn type_alias(&mut self, alias: &ast::StmtTypeAlias) {
        let word = self.word(&*alias.name);
        let symbol = self.declare(word, Kind::Type, span(alias), Flags::empty());
        self.enter_type_parameters(alias.type_params.as_deref());
        self.b.facts[symbol].value = self.annotation(&alias.value, Role::Type);
        self.leave_type_parameters(alias.type_params.as_deref());
    }

    fn enter_type_parameters(&mut self, parameters: Option<&ast::TypeParams>) {
        let Some(parameters) = parameters else { return };
        self.b.enter(ScopeKind::Block, None);
        for parameter in parameters.iter() {
            let word = self.word(parameter.name());
            let symbol = self.b.define(word, Kind::TypeParameter, span(parameter), Flags::empty());
            if let Some(bound) = parameter.as_type_var().and_then(|var| var.bound.as_deref()) {
                let bound = self.annotation(bound, Role::Type);
                self.b.facts[symbol].bases = self.b.list(&[bound]);
            }
            if let Some(default) = parameter.default() {
                self.annotation(default, Role::Type);
            }
        }
    }

    fn leave_type_parameters(&mut self, parameters: Option<&ast::TypeParams>) {
        if parameters.is_some() {
            self.b.leave();
        }
    }

    fn decorators(&mut self, decorators: &[ast::Decorator]) -> Flags {
        let mut flags = Flags::empty();
        for decorator @ ast::Decorator { expression, .. } in decorators {
            let value = match expression {
                ast::Expr::Call(call) => self.call(call, Role::Decorator),
                _ => self.used_as(expression, Role::Decorator),
            };
            let name = last_name(expression);
            let own = self.effect_of(expression);
            let (at, may_rewrite) = (span(decorator), own.contains(Flags::DECORATED));
            self.b.decorator(name.to_owned(), at.of(self.text), at, value, may_rewrite);
            flags |= own;
        }
        flags
    }

    /// What a decorator makes of a definition, going by what its name is bound to.
    fn effect_of(&mut self, decorator: &ast::Expr) -> Flags {
        let original = self.original(decorator);
        match original.name.as_str() {
            "setter" | "getter" | "deleter" if self.is_on_property(decorator) => {
                Flags::PROPERTY | Flags::OVERLOAD
            }
            // Whoever defines it, this can only raise a doubt.
            "global_enum" => {
                self.open(ScopeId::FILE);
                Flags::DECORATED
            }
            name if is_library_property(&original.package, name) => Flags::PROPERTY,
            _ if !original.is_standard() => Flags::DECORATED,
            "staticmethod" | "classmethod" | "abstractmethod" | "override" | "final" => {
                Flags::empty()
            }
            "property" | "cached_property" | "abstractproperty" => Flags::PROPERTY,
            "overload" => Flags::OVERLOAD,
            _ => Flags::DECORATED,
        }
    }

    fn is_on_property(&mut self, accessor: &ast::Expr) -> bool {
        let base = accessor.as_attribute_expr().and_then(|it| it.value.as_name_expr());
        base.and_then(|it| self.binding_so_far(it))
            .is_some_and(|it| it.flags.contains(Flags::PROPERTY))
    }

    fn after_colon(&self, from: u32) -> u32 {
        let rest = self.text.as_bytes().get(from as usize..).unwrap_or_default();
        let skipped = rest.iter().take_while(|byte| b" \t\n)".contains(byte)).count();
        if rest.get(skipped) == Some(&b':') { from + skipped as u32 + 1 } else { from }
    }
}

/// Whether a body leaves the work to subclasses, so that it tells nothing of the result.
fn is_placeholder(body: &[Stmt]) -> bool {
    body.iter().all(|statement| match statement {
        Stmt::Expr(expr) => expr.value.is_literal_expr(),
        _ => statement.is_pass_stmt() || statement.is_raise_stmt(),
    })
}
