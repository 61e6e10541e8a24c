//! Written types, interfaces and aliases.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use sextant_facts::{Expr, Flags, ImportKind, Kind, Mapping, Node, Role, ScopeId, Span, SymbolId};
use smallvec::SmallVec;

use super::functions::admits_void;
use super::functions::{Callable, Form};
use super::{Extractor, span};
use sextant_syntax::builder::Word;

type Types = SmallVec<[Expr; 4]>;

impl<'a> Extractor<'a> {
    /// A value of the annotated type.
    pub(super) fn annotation(&mut self, it: &TSTypeAnnotation<'a>) -> Expr {
        let written = self.written_type(&it.type_annotation);
        self.instance(written)
    }

    pub(super) fn written_type(&mut self, it: &TSType<'a>) -> Expr {
        match it {
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => Expr::Nothing,
            TSType::TSAnyKeyword(_) | TSType::TSUnknownKeyword(_) | TSType::TSObjectKeyword(_) => {
                Expr::Unknown
            }
            TSType::TSThisType(_) => {
                self.frame.class.map_or(Expr::Unknown, |(class, _)| Expr::Symbol(class))
            }
            TSType::TSTypeReference(named) => {
                self.named_type(&named.type_name, Role::Type, named.type_arguments.as_deref())
            }
            TSType::TSArrayType(array) => {
                let item = self.written_type(&array.element_type);
                self.b.node(Node::Sequence(item))
            }
            TSType::TSUnionType(union) => union.types.iter().fold(Expr::Nothing, |all, one| {
                let one = self.written_type(one);
                self.b.either(all, one)
            }),
            TSType::TSIntersectionType(all) => {
                let parts: Types = all.types.iter().map(|part| self.written_type(part)).collect();
                let symbol = self.anonymous(Kind::Interface, span(it), |_| {});
                self.b.facts[symbol].bases = self.b.list(&parts);
                Expr::Symbol(symbol)
            }
            TSType::TSTupleType(tuple) => {
                let parts: Types =
                    tuple.element_types.iter().map(|part| self.tuple_part(part)).collect();
                let parts = self.b.list(&parts);
                self.b.node(Node::Tuple(parts))
            }
            TSType::TSNamedTupleMember(named) => self.tuple_part(&named.element_type),
            TSType::TSTypeLiteral(literal) => Expr::Symbol(self.anonymous(
                Kind::Interface,
                span(it),
                |this| this.signatures(&literal.members),
            )),
            TSType::TSFunctionType(f) => {
                let signature =
                    signature(&f.type_parameters, &f.this_param, &f.params, Some(&f.return_type));
                self.function_type(&signature, span(it))
            }
            TSType::TSConstructorType(f) => self.function_type(
                &signature(&f.type_parameters, &None, &f.params, Some(&f.return_type)),
                span(it),
            ),
            TSType::TSTypeOperatorType(operator) => {
                let operand = self.written_type(&operator.type_annotation);
                if operator.operator == TSTypeOperatorOperator::Readonly {
                    operand
                } else {
                    Expr::Builtin
                }
            }
            TSType::TSTypeQuery(query) => {
                let value = match &query.expr_name {
                    TSTypeQueryExprName::TSImportType(import) => self.import_type(import),
                    name => self.type_name(name.to_ts_type_name(), Role::Read),
                };
                self.applied(Expr::Unknown, query.type_arguments.as_deref());
                self.b.derive(value, Node::TypeOf)
            }
            TSType::TSImportType(import) => self.import_type(import),
            TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(text) = &it.literal => {
                Expr::Text(self.b.name(text.value.as_str()))
            }
            TSType::TSTypePredicate(guard) => {
                if let TSTypePredicateName::Identifier(subject) = &guard.parameter_name {
                    let word = self.b.word(subject.name.as_str(), subject.span.start);
                    self.name(word, Role::Read);
                }
                let written = guard.type_annotation.as_ref();
                written.map_or(Expr::Unknown, |it| self.written_type(&it.type_annotation))
            }
            TSType::TSIndexedAccessType(access) => {
                let whole = self.written_type(&access.object_type);
                let is_deferred = self.is_type_parameter(whole);
                let whole = self.instance(whole);
                let part = match self.written_type(&access.index_type) {
                    Expr::Text(name) => self.b.member(
                        whole,
                        Word { name, at: span(&access.index_type).start + 1 },
                        Role::Key,
                    ),
                    _ => self.b.derive(whole, Node::Index),
                };
                let part = if is_deferred { self.loosely(part) } else { part };
                self.b.derive(part, Node::TypeOf)
            }
            TSType::TSInferType(inferred) => {
                let name = &inferred.type_parameter.name;
                let (scope, word) = (self.inferring.unwrap_or(self.b.scope()), self.binding(name));
                self.b.define_in(scope, word, Kind::TypeParameter, span(name), Flags::empty());
                inferred
                    .type_parameter
                    .constraint
                    .iter()
                    .for_each(|bound| self.visit_ts_type(bound));
                Expr::Unknown
            }
            // `infer` binds in the innermost conditional whose `extends` clause holds it.
            TSType::TSConditionalType(choice) => self.within(None, |this| {
                this.visit_ts_type(&choice.check_type);
                let outer = this.inferring.replace(this.b.scope());
                this.visit_ts_type(&choice.extends_type);
                this.inferring = outer;
                this.visit_ts_type(&choice.true_type);
                this.visit_ts_type(&choice.false_type);
                Expr::Unknown
            }),
            TSType::TSMappedType(mapped) => self.within(None, |this| {
                let word = this.binding(&mapped.key);
                this.b.define(word, Kind::TypeParameter, span(&mapped.key), Flags::empty());
                walk::walk_ts_type(this, it);
                Expr::Unknown
            }),
            _ => {
                walk::walk_ts_type(self, it);
                if it.is_keyword_or_literal() { Expr::Builtin } else { Expr::Unknown }
            }
        }
    }

    /// Whether a type is a parameter, or `this`. A part of it is known only by its bound, and its
    /// argument's may have more.
    fn is_type_parameter(&self, written: Expr) -> bool {
        let facts = &self.b.facts;
        match written {
            Expr::Reference(id) => (facts.scope_chain(self.b.scope()))
                .find_map(|scope| self.b.bound_in(scope, facts[id].name))
                .is_some_and(|it| facts[it].kind == Kind::TypeParameter),
            Expr::Symbol(id) => facts[id].kind == Kind::Class,
            _ => false,
        }
    }

    fn tuple_part(&mut self, it: &TSTupleElement<'a>) -> Expr {
        if let Some(written) = it.as_ts_type() {
            return self.written_type(written);
        }
        self.visit_ts_tuple_element(it);
        Expr::Unknown
    }

    fn function_type(&mut self, signature: &Callable<'_, 'a>, whole: Span) -> Expr {
        let symbol = self.closure(signature, whole);
        let facts = &self.b.facts;
        let type_of = |value| match value {
            Expr::Node(id) if let Node::Instance(of) = facts[id] => of,
            other => other,
        };
        let inside = facts.symbols[symbol.index()..].iter().filter(|s| s.parent == Some(symbol));
        let parameters: Types =
            inside.filter(|s| s.kind == Kind::Parameter).map(|s| type_of(s.value)).collect();
        let result = type_of(facts[symbol].value);
        let parameters = self.b.list(&parameters);
        self.b.node(Node::Signature(parameters, result))
    }

    pub(super) fn type_name(&mut self, it: &TSTypeName<'a>, role: Role) -> Expr {
        match it {
            TSTypeName::IdentifierReference(id) => self.used(id, role),
            TSTypeName::QualifiedName(name) => self.qualified_name(name, role),
            TSTypeName::ThisExpression(_) => self.frame.this,
        }
    }

    pub(super) fn qualified_name(&mut self, it: &TSQualifiedName<'a>, role: Role) -> Expr {
        let base =
            self.type_name(&it.left, if role == Role::Read { role } else { Role::Qualifier });
        let word = self.b.word(it.right.name.as_str(), it.right.span.start);
        self.b.member(base, word, role)
    }

    fn import_type(&mut self, it: &TSImportType<'a>) -> Expr {
        let module = self.module(it.source.value.as_str(), it.source.span, ImportKind::TypeOnly);
        let named = it.qualifier.as_ref().map_or(module, |path| self.imported_type(module, path));
        self.applied(named, it.type_arguments.as_deref())
    }

    fn imported_type(&mut self, module: Expr, path: &TSImportTypeQualifier<'a>) -> Expr {
        let (base, name) = match path {
            TSImportTypeQualifier::Identifier(name) => (module, &**name),
            TSImportTypeQualifier::QualifiedName(path) => {
                (self.imported_type(module, &path.left), &path.right)
            }
        };
        let word = self.b.word(name.name.as_str(), name.span.start);
        self.b.member(base, word, Role::Type)
    }

    /// `base<arguments>`, or just `base`.
    pub(super) fn applied(
        &mut self,
        base: Expr,
        arguments: Option<&TSTypeParameterInstantiation<'a>>,
    ) -> Expr {
        let arguments = self.type_arguments(arguments);
        self.with_arguments(base, &arguments)
    }

    pub(super) fn type_arguments(
        &mut self,
        list: Option<&TSTypeParameterInstantiation<'a>>,
    ) -> Types {
        list.iter().flat_map(|it| &it.params).map(|one| self.written_type(one)).collect()
    }

    pub(super) fn with_arguments(&mut self, base: Expr, arguments: &[Expr]) -> Expr {
        if arguments.is_empty() {
            return base;
        }
        let arguments = self.b.list(arguments);
        self.b.derive(base, |base| Node::Apply(base, arguments))
    }

    /// A type by its name. One such as `Omit<Cart, "id">` is an anonymous heir of its argument.
    pub(super) fn named_type(
        &mut self,
        name: &TSTypeName<'a>,
        role: Role,
        arguments: Option<&TSTypeParameterInstantiation<'a>>,
    ) -> Expr {
        let (base, types) = (self.type_name(name, role), self.type_arguments(arguments));
        let is_own = matches!(base, Expr::Reference(id)
            if self.b.bound_in(ScopeId::FILE, self.b.facts[id].name).is_some());
        let global = if is_own { "" } else { span(name).of(self.text) };
        let (mapping, whole, keys) = match (global, types.as_slice()) {
            ("ReturnType", &[function]) if self.is_type_parameter(function) => {
                let result = self.with_arguments(base, &types);
                return self.loosely(result);
            }
            ("Partial", &[whole]) => (Mapping::Partial, whole, Expr::Unknown),
            ("Required", &[whole]) => (Mapping::Required, whole, Expr::Unknown),
            ("Pick", &[whole, keys]) => (Mapping::Pick, whole, keys),
            ("Omit", &[whole, keys]) => (Mapping::Omit, whole, keys),
            _ => {
                let known = self.react_type(name, &types);
                return known.unwrap_or_else(|| self.with_arguments(base, &types));
            }
        };
        if let Some(keys) = arguments.and_then(|it| it.params.get(1)) {
            let instance = self.instance(whole);
            self.named_keys(instance, keys);
        }
        let symbol = self.anonymous(Kind::Interface, span(name), |_| {});
        self.b.facts[symbol].bases = self.b.list(&[whole]);
        self.b.facts[symbol].value = self.b.node(Node::Mapped(mapping, keys));
        Expr::Symbol(symbol)
    }

    /// Records each string of `"a" | "b"` as a key of `whole`.
    fn named_keys(&mut self, whole: Expr, keys: &TSType<'a>) {
        match keys {
            TSType::TSUnionType(all) => all.types.iter().for_each(|it| self.named_keys(whole, it)),
            TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(key) = &it.literal => {
                let word = self.b.word(key.value.as_str(), key.span.start + 1);
                self.b.member(whole, word, Role::Key);
            }
            _ => {}
        }
    }

    pub(super) fn type_parameters(&mut self, list: Option<&TSTypeParameterDeclaration<'a>>) {
        list.iter().flat_map(|list| &list.params).for_each(|it| self.type_parameter(it));
    }

    fn type_parameter(&mut self, it: &TSTypeParameter<'a>) {
        let word = self.binding(&it.name);
        let symbol = self.b.define(word, Kind::TypeParameter, span(it), Flags::empty());
        if let Some(bound) = &it.constraint {
            let bound = self.written_type(bound);
            self.b.facts[symbol].bases = self.b.list(&[bound]);
        }
        it.default.iter().for_each(|default| self.visit_ts_type(default));
    }

    /// An alias of an object type holds the members itself, so it is an interface in all but name.
    pub(super) fn type_alias(
        &mut self,
        it: &TSTypeAliasDeclaration<'a>,
        whole: Span,
        mut flags: Flags,
    ) {
        // A generic type may hand its argument on: `Maybe<void>`.
        let passes_void = matches!(&it.type_annotation, TSType::TSTypeReference(generic)
            if generic.type_arguments.iter().flat_map(|it| &it.params).any(admits_void));
        flags.set(Flags::OPTIONAL, passes_void || admits_void(&it.type_annotation));
        let word = self.binding(&it.id);
        let symbol = self.declare(word, Kind::Type, whole, flags);
        self.within(Some(symbol), |this| {
            this.type_parameters(it.type_parameters.as_deref());
            if let TSType::TSTypeLiteral(literal) = &it.type_annotation {
                this.b.facts[symbol].header_end = literal.span.start;
                this.signatures(&literal.members);
            } else {
                this.b.facts[symbol].value = this.written_type(&it.type_annotation);
            }
        });
    }

    pub(super) fn interface(
        &mut self,
        it: &TSInterfaceDeclaration<'a>,
        whole: Span,
        flags: Flags,
    ) -> SymbolId {
        let word = self.binding(&it.id);
        let symbol = self.declare(word, Kind::Interface, whole, flags);
        self.b.facts[symbol].header_end = it.body.span.start;
        self.within(Some(symbol), |this| {
            this.type_parameters(it.type_parameters.as_deref());
            let mut bases = Types::new();
            for base in &it.extends {
                let arguments = base.type_arguments.as_deref();
                bases.push(this.named_type(&base.type_name, Role::Inherit, arguments));
            }
            this.b.facts[symbol].bases = this.b.list(&bases);
            this.signatures(&it.body.body);
        });
        symbol
    }

    fn signatures(&mut self, members: &[TSSignature<'a>]) {
        for member in members {
            let mut flags = Flags::UNSCOPED;
            let (word, callable) = match member {
                TSSignature::TSIndexSignature(it) => {
                    self.index_signature(it);
                    continue;
                }
                TSSignature::TSPropertySignature(it) => {
                    flags.set(Flags::OPTIONAL, it.optional);
                    let word = self.member_key(&it.key);
                    let value =
                        it.type_annotation.as_deref().map(|written| self.annotation(written));
                    self.field(
                        word,
                        span(member),
                        flags | Flags::ANNOTATED,
                        value.unwrap_or_default(),
                    );
                    continue;
                }
                TSSignature::TSMethodSignature(it) => {
                    flags.set(Flags::PROPERTY, it.kind != TSMethodSignatureKind::Method);
                    flags.set(Flags::OPTIONAL, it.optional);
                    (
                        self.member_key(&it.key),
                        signature(
                            &it.type_parameters,
                            &it.this_param,
                            &it.params,
                            it.return_type.as_deref(),
                        ),
                    )
                }
                TSSignature::TSCallSignatureDeclaration(it) => (
                    None,
                    signature(
                        &it.type_parameters,
                        &it.this_param,
                        &it.params,
                        it.return_type.as_deref(),
                    ),
                ),
                TSSignature::TSConstructSignatureDeclaration(it) => (
                    None,
                    signature(&it.type_parameters, &None, &it.params, it.return_type.as_deref()),
                ),
            };
            self.method(word, span(member), flags, &callable, None);
        }
    }

    /// Any name may be a member.
    pub(super) fn index_signature(&mut self, it: &TSIndexSignature<'a>) {
        self.open(self.b.scope());
        self.visit_ts_type_annotation(&it.parameter.type_annotation);
        let item = self.written_type(&it.type_annotation.type_annotation);
        let map = self.b.node(Node::Map(Expr::Builtin, item));
        if let Some(owner) = self.b.facts[self.b.scope()].owner {
            let bases = [&self.b.facts[self.b.facts[owner].bases], &[map]].concat();
            self.b.facts[owner].bases = self.b.list(&bases);
        }
    }
}

fn signature<'n, 'a>(
    type_parameters: &'n Option<oxc::allocator::Box<'a, TSTypeParameterDeclaration<'a>>>,
    this: &'n Option<oxc::allocator::Box<'a, TSThisParameter<'a>>>,
    parameters: &'n FormalParameters<'a>,
    returns: Option<&'n TSTypeAnnotation<'a>>,
) -> Callable<'n, 'a> {
    let (type_parameters, this) = (type_parameters.as_deref(), this.as_deref());
    Callable {
        type_parameters,
        this,
        parameters,
        returns,
        form: Form::Signature,
        wanted: Expr::Unknown,
    }
}
