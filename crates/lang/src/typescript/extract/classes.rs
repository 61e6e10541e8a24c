//! Classes and enumerations.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{Expr, Flags, Kind, Role, ScopeKind, Span, SymbolId};

use super::functions::{Callable, Receiver};
use super::{Extractor, Frame, span};
use sextant_syntax::builder::Word;

impl<'a> Extractor<'a> {
    pub(super) fn class_declaration(
        &mut self,
        it: &Class<'a>,
        whole: Span,
        flags: Flags,
    ) -> SymbolId {
        let word = self.binding_or_default(it.id.as_ref(), it.span.start);
        let start =
            it.decorators.first().map_or(whole.start, |first| first.span.start.min(whole.start));
        let symbol = self.declare(word, Kind::Class, Span::new(start, whole.end), flags);
        self.class(symbol, it);
        symbol
    }

    pub(super) fn class_expression(&mut self, it: &Class<'a>) -> Expr {
        let (word, flags) = match &it.id {
            Some(id) => (self.binding(id), Flags::UNSCOPED),
            None => (self.b.word("", it.span.start), Flags::IMPLICIT),
        };
        let symbol = self.b.define(word, Kind::Class, span(it), flags);
        self.class(symbol, it);
        Expr::Symbol(symbol)
    }

    pub(super) fn class(&mut self, symbol: SymbolId, it: &Class<'a>) {
        self.visit_decorators(&it.decorators);
        if !it.decorators.is_empty() {
            self.b.facts[symbol].flags |= Flags::DECORATED;
            // To the compiler, a decorator never changes a type.
            self.b.facts[symbol].flags.set(Flags::KEEPS_MEMBERS, self.is_typed);
        }
        self.b.facts[symbol].flags.set(Flags::ABSTRACT, it.r#abstract);
        self.b.facts[symbol].flags.set(Flags::EXTENDS, it.heritage.is_some());
        self.b.facts[symbol].header_end = it.body.span.start;
        // A class expression's own name is visible only inside it.
        let own_name = it.id.as_ref().filter(|_| it.is_expression());
        if let Some(id) = own_name {
            self.b.enter(ScopeKind::Block, None);
            let word = self.binding(id);
            let alias = self.b.define(word, Kind::Type, span(id), Flags::IMPLICIT);
            self.b.facts[alias].value = Expr::Symbol(symbol);
        }
        let members = self.b.enter(ScopeKind::Block, Some(symbol));
        self.type_parameters(it.type_parameters.as_deref());
        let mut bases = Vec::new();
        if let Some(parent) = &it.heritage {
            let class = self.used_as(&parent.expression, Role::Inherit);
            let class = self.applied(class, parent.type_arguments.as_deref());
            self.inherit_props(&parent.expression, class);
            bases.push(class);
        }
        for interface in &it.implements {
            let arguments = interface.type_arguments.as_deref();
            bases.push(self.named_type(&interface.expression, Role::Inherit, arguments));
        }
        self.b.facts[symbol].bases = self.b.list(&bases);

        let outer = self.frame;
        let instance = self.instance(Expr::Symbol(symbol));
        for element in &it.body.body {
            let is_static = element.r#static() || element.is_static_block();
            let this = if is_static { Expr::Symbol(symbol) } else { instance };
            self.frame = Frame { this, class: Some((symbol, members)), ..Frame::new(members) };
            self.class_element(
                element,
                if is_static { Flags::UNSCOPED | Flags::STATIC } else { Flags::UNSCOPED },
            );
        }
        self.frame = outer;
        self.b.leave();
        if own_name.is_some() {
            self.b.leave();
        }
        self.angular_class(symbol, it);
    }

    fn class_element(&mut self, element: &ClassElement<'a>, mut flags: Flags) {
        flags.set(Flags::PRIVATE, element.accessibility().is_some_and(TSAccessibility::is_private));
        flags.set(Flags::ABSTRACT, element.is_abstract());
        let (decorators, key, written, value) = match element {
            ClassElement::MethodDefinition(it) => {
                self.visit_decorators(&it.decorators);
                flags.set(Flags::DECORATED, !it.decorators.is_empty());
                flags.set(Flags::OVERRIDE, it.r#override);
                flags.set(Flags::OPTIONAL, it.optional);
                flags.set(Flags::PROPERTY, it.kind.is_accessor());
                flags.set(Flags::OVERLOAD, it.kind == MethodDefinitionKind::Set);
                let word = self.member_key(&it.key);
                let receiver = (self.frame.this, self.frame.class);
                self.method(
                    word,
                    span(&**it),
                    flags,
                    &Callable::function(&it.value),
                    Some(receiver),
                );
                return;
            }
            ClassElement::StaticBlock(block) => {
                self.frame.scope = self.b.enter(ScopeKind::Function, None);
                self.visit_statements(&block.body);
                return self.b.leave();
            }
            ClassElement::TSIndexSignature(it) => return self.index_signature(it),
            ClassElement::PropertyDefinition(it) => {
                flags.set(Flags::OVERRIDE, it.r#override);
                flags.set(Flags::OPTIONAL, it.optional);
                (&it.decorators, &it.key, &it.type_annotation, &it.value)
            }
            ClassElement::AccessorProperty(it) => {
                (&it.decorators, &it.key, &it.type_annotation, &it.value)
            }
        };
        self.visit_decorators(decorators);
        let word = self.member_key(key);
        let declared = written.as_deref().map(|written| self.annotation(written));
        if let Some(callable) = value.as_ref().and_then(Callable::of) {
            flags.set(Flags::DECORATED, declared.is_some() || !decorators.is_empty());
            let wanted = declared.unwrap_or_default();
            let method =
                self.method(word, span(element), flags, &Callable { wanted, ..callable }, None);
            return declared.into_iter().for_each(|it| self.declare_as(method, it));
        }
        let initial = value.as_ref().map(|value| {
            self.evaluate_for(value, declared.unwrap_or_default(), declared.is_none())
        });
        flags.set(Flags::ANNOTATED, declared.is_some());
        flags.set(Flags::HAS_DEFAULT, declared.is_some() && initial.is_some());
        self.field(word, span(element), flags, declared.or(initial).unwrap_or_default());
    }

    /// Defines a method. One with a computed name is anonymous.
    pub(super) fn method(
        &mut self,
        word: Option<Word>,
        whole: Span,
        mut flags: Flags,
        callable: &Callable<'_, 'a>,
        receiver: Option<Receiver>,
    ) -> SymbolId {
        flags.set(Flags::IMPLICIT, word.is_none());
        let word = word.unwrap_or_else(|| self.b.word("", whole.start));
        let symbol = self.b.define(word, Kind::Method, whole, flags);
        self.function(symbol, callable, receiver);
        symbol
    }

    /// The name of a type's member. A constant in brackets may stand for any name.
    pub(super) fn member_key(&mut self, key: &PropertyKey<'a>) -> Option<Word> {
        let word = self.key(key);
        let owner = key.as_member_expression().map(MemberExpression::object);
        if word.is_none() && !owner.is_some_and(|it| it.is_specific_id("Symbol")) {
            self.open(self.b.scope());
        }
        word
    }

    pub(super) fn field(&mut self, word: Option<Word>, whole: Span, flags: Flags, value: Expr) {
        if let Some(word) = word {
            let symbol = self.b.define(word, Kind::Field, whole, flags);
            self.b.facts[symbol].value = value;
        }
    }

    pub(super) fn enumeration(&mut self, it: &TSEnumDeclaration<'a>, whole: Span, flags: Flags) {
        let word = self.binding(&it.id);
        let symbol = self.declare(word, Kind::Enum, whole, flags);
        self.b.facts[symbol].header_end = it.body.span.start;
        self.within(Some(symbol), |this| {
            for case in &it.body.members {
                case.initializer.iter().for_each(|value| this.visit_expression(value));
                let word = this.b.word(case.id.static_name().as_str(), span(&case.id).start);
                this.b.define(word, Kind::Variant, span(case), Flags::STATIC);
            }
        });
    }
}
