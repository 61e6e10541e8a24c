//! Vue's Options API and `defineProps`, which declare the members of a component.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{Expr, Flags, Kind, Origin, ReceiverForm, Role, ScopeId, ScopeKind, Span};
use sextant_syntax::builder::Word;

use super::angular::setting;
use super::functions::{Callable, Form};
use super::markup::contents;
use super::{Extractor, Frame, span};
use crate::typescript::markup::{camel_case, pascal_case};

/// A component's options, and the function that they are passed to.
pub(super) type Options<'n, 'a> = (&'n ObjectExpression<'a>, Option<&'n Expression<'a>>);

pub(super) fn options_of<'n, 'a>(
    export: &'n ExportDefaultDeclarationKind<'a>,
) -> Option<Options<'n, 'a>> {
    match export.as_expression()?.get_inner_expression() {
        Expression::ObjectExpression(options) => Some((options, None)),
        Expression::CallExpression(call) => match &call.arguments[..] {
            [Argument::ObjectExpression(options)] => Some((options, Some(&call.callee))),
            _ => None,
        },
        _ => None,
    }
}

/// The component whose options are being walked.
#[derive(Clone, Copy)]
struct Owner {
    this: Expr,
    members: ScopeId,
}

impl<'a> Extractor<'a> {
    /// Walks the options, and gives the components that they register under other names.
    pub(super) fn options(&mut self, (options, maker): Options<'_, 'a>) -> Vec<(Word, Expr)> {
        if let Some(maker) = maker {
            self.used_as(maker, Role::Call);
            let usual = ["defineComponent", "defineNuxtComponent", "Vue.extend"];
            if !usual.contains(&span(maker).of(self.text)) {
                self.inherit(Expr::Unknown);
            }
        }
        let mut registered = Vec::new();
        self.inside_component(|this, owner| {
            this.each_property(options, |this, property| {
                match property.key.static_name().as_deref() {
                    Some("components") => registered.extend(this.registered(&property.value)),
                    name => this.option(owner, name.unwrap_or_default(), property),
                }
            });
        });
        registered
    }

    pub(super) fn define_props(&mut self, it: &CallExpression<'a>, types: &[Expr]) -> Expr {
        if let &[props] = types {
            self.inherit(props);
            return self.instance(props);
        }
        let mut instance = Expr::Unknown;
        self.inside_component(|this, owner| {
            it.arguments.iter().filter_map(Argument::as_expression).for_each(|it| this.props(it));
            instance = owner.this;
        });
        instance
    }

    /// A model is a prop, called `modelValue` unless it is named.
    pub(super) fn define_model(&mut self, it: &CallExpression<'a>) {
        let name = it.arguments.first().and_then(Argument::as_expression).and_then(contents);
        let word = match name {
            Some(name) => self.b.word(camel_case(name.of(self.text)), name.start),
            None => self.b.word("modelValue", it.span.start),
        };
        let flags = Flags::UNSCOPED | Flags::DECORATED;
        self.inside_component(|this, _| this.field(Some(word), span(it), flags, Expr::Unknown));
    }

    fn inside_component(&mut self, walk: impl FnOnce(&mut Self, Owner)) {
        let this = self.instance(self.component.map_or(Expr::Unknown, Expr::Symbol));
        self.within(self.component, |it| walk(it, Owner { this, members: it.b.scope() }));
    }

    fn option(&mut self, owner: Owner, name: &str, property: &ObjectProperty<'a>) {
        match (name, property.value.get_inner_expression(), Callable::of(&property.value)) {
            ("props" | "inject", names, _) => self.props(names),
            ("data" | "setup" | "asyncData", _, Some(function)) => {
                self.state(owner, property, &function)
            }
            ("methods" | "computed" | "filters", Expression::ObjectExpression(table), _) => {
                let flags = if name == "computed" { Flags::PROPERTY } else { Flags::empty() };
                self.each_property(table, |this, it| this.component_member(owner, it, flags));
            }
            ("watch", Expression::ObjectExpression(table), _) => {
                for watcher in &table.properties {
                    match watcher.as_property() {
                        Some(watcher) => self.watcher(owner, watcher),
                        None => self.visit_object_property_kind(watcher),
                    }
                }
            }
            ("extends", base, _) => {
                let base = self.value(base);
                self.inherit(base);
            }
            ("mixins" | "data" | "setup" | "methods" | "computed", more, _) => {
                self.visit_expression(more);
                self.inherit(Expr::Unknown);
            }
            // Vue calls its hooks, as a decorator's framework would.
            (_, _, Some(_)) => self.component_member(owner, property, Flags::DECORATED),
            (_, other, None) => {
                // A plugin's table, such as `apollo`, may declare members.
                let is_vues =
                    matches!(name, "emits" | "provide" | "directives" | "model" | "slots");
                if !is_vues && let Expression::ObjectExpression(table) = other {
                    let keys = table.properties.iter().filter_map(|it| it.as_property());
                    for key in keys.filter(|it| !it.computed) {
                        let (word, flags) =
                            (self.key(&key.key), Flags::UNSCOPED | Flags::DECORATED);
                        self.field(word, span(&key.key), flags, Expr::Unknown);
                    }
                }
                self.with_this(owner, other);
            }
        }
    }

    /// A spread or a computed key gives the component members that we cannot see.
    fn each_property(
        &mut self,
        object: &ObjectExpression<'a>,
        mut walk: impl FnMut(&mut Self, &ObjectProperty<'a>),
    ) {
        for property in &object.properties {
            match property.as_property().filter(|it| !it.computed) {
                Some(property) => walk(self, property),
                None => {
                    self.visit_object_property_kind(property);
                    self.inherit(Expr::Unknown);
                }
            }
        }
    }

    fn component_member(&mut self, owner: Owner, it: &ObjectProperty<'a>, flags: Flags) {
        let word = self.key(&it.key);
        if let Some(callable) = Callable::of(&it.value) {
            self.method(
                word,
                span(it),
                flags | Flags::UNSCOPED,
                &callable,
                Some((owner.this, None)),
            );
        } else if it.value.is_identifier_reference() {
            self.data(owner, it);
        } else {
            self.field(word, span(it), Flags::UNSCOPED, Expr::Unknown);
            self.with_this(owner, &it.value);
        }
    }

    /// Walks a value whose functions are called on the component: `{ get() {} }`, `debounce(f)`.
    fn with_this(&mut self, owner: Owner, value: &Expression<'a>) {
        match (value, Callable::of(value)) {
            (_, Some(callable)) => {
                let receiver =
                    matches!(callable.form, Form::Function(_)).then_some((owner.this, None));
                self.method(None, span(value), Flags::UNSCOPED, &callable, receiver);
            }
            (Expression::ObjectExpression(object), _) => {
                for property in &object.properties {
                    match property.as_property().filter(|it| !it.computed) {
                        Some(property) => self.with_this(owner, &property.value),
                        None => self.visit_object_property_kind(property),
                    }
                }
            }
            _ => self.visit_expression(value),
        }
    }

    fn watcher(&mut self, owner: Owner, it: &ObjectProperty<'a>) {
        let handler = match &it.value {
            Expression::ObjectExpression(options) => setting(options, "handler"),
            handler => Some(handler),
        };
        let handler = handler.and_then(contents);
        let path = self.key(&it.key).map(|word| Span::new(word.at, span(&it.key).end));
        for named in path.into_iter().chain(handler) {
            let name = named.of(self.text).split(['.', '"', '\'']).next().unwrap_or_default();
            let word = self.b.word(name, named.start);
            self.b.member_after(ReceiverForm::Own, owner.this, word, Role::Quoted);
        }
        self.with_this(owner, &it.value);
    }

    fn props(&mut self, names: &Expression<'a>) {
        let define = |this: &mut Self, name: Span, whole| {
            let word = this.b.word(camel_case(name.of(this.text)), name.start);
            this.field(Some(word), whole, Flags::UNSCOPED, Expr::Unknown);
        };
        match names.get_inner_expression() {
            Expression::ObjectExpression(table) => self.each_property(table, |this, it| {
                let name = it.key.as_expression().and_then(contents);
                define(this, name.unwrap_or(span(&it.key)), span(it));
                this.visit_expression(&it.value);
            }),
            Expression::ArrayExpression(list) => {
                for item in &list.elements {
                    match item.as_expression().and_then(contents) {
                        Some(name) => define(self, name, span(item)),
                        None => {
                            self.visit_array_expression_element(item);
                            self.inherit(Expr::Unknown);
                        }
                    }
                }
            }
            other => {
                self.visit_expression(other);
                self.inherit(Expr::Unknown);
            }
        }
    }

    /// Walks `data` or `setup`, each key of whose result is a member.
    fn state(&mut self, owner: Owner, option: &ObjectProperty<'a>, function: &Callable<'_, 'a>) {
        let (statements, result) = match function.form {
            Form::Function(it) => (it.body.as_ref().map_or(&[][..], |it| &it.statements), None),
            Form::Arrow(it) => match &it.body {
                ArrowFunctionBody::FunctionBody(body) => (&body.statements[..], None),
                result => (&[][..], Some(result.to_expression())),
            },
            Form::Signature => return,
        };
        let (statements, result) = match statements.split_last() {
            Some((Statement::ReturnStatement(last), rest)) => (rest, last.argument.as_ref()),
            _ => (statements, result),
        };
        // It has no name, since a prop may well be called `data`.
        let word = self.b.word("", option.span.start);
        let method = self.b.define(word, Kind::Method, span(option), Flags::IMPLICIT);
        let scope = self.b.enter(ScopeKind::Function, Some(method));
        let frame =
            Frame { this: owner.this, is_async: true, infers_result: true, ..Frame::new(scope) };
        let outer = std::mem::replace(&mut self.frame, frame);
        function.parameters.items.iter().for_each(|it| self.bind_local(&it.pattern, Expr::Unknown));
        function.returns.into_iter().for_each(|it| _ = self.annotation(it));
        statements.iter().for_each(|it| self.visit_statement(it));
        let has_other_results = self.frame.returned.is_some();
        match result.map(Expression::get_inner_expression) {
            Some(Expression::ObjectExpression(state)) => {
                self.each_property(state, |this, it| this.data(owner, it));
            }
            Some(other) => {
                self.visit_expression(other);
                self.inherit(Expr::Unknown);
            }
            None => {}
        }
        if has_other_results {
            self.inherit(Expr::Unknown);
        }
        self.b.leave();
        self.frame = outer;
    }

    /// A member that is given a value. One that only passes a name on stands for what it names.
    fn data(&mut self, owner: Owner, it: &ObjectProperty<'a>) {
        let (word, value) = (self.key(&it.key), self.value(&it.value));
        let kind = if it.shorthand { Kind::Import } else { Kind::Field };
        if let Some(word) = word {
            let member = self.b.define_in(owner.members, word, kind, span(it), Flags::UNSCOPED);
            // It starts with this value, and may come to hold any other.
            self.b.facts[member].value = if it.shorthand { value } else { self.loosely(value) };
        }
    }

    fn registered(&mut self, table: &Expression<'a>) -> Vec<(Word, Expr)> {
        let Expression::ObjectExpression(table) = table else {
            self.visit_expression(table);
            return Vec::new();
        };
        let mut renamed = Vec::new();
        for entry in &table.properties {
            match entry.as_property().and_then(|it| Some((it, it.key.static_name()?))) {
                Some((it, name)) if !it.value.is_specific_id(&pascal_case(&name)) => {
                    let word = self.b.word(pascal_case(&name), span(&it.key).start);
                    renamed.push((word, self.lazy_component(&it.value)));
                }
                _ => self.visit_object_property_kind(entry),
            }
        }
        renamed
    }

    /// The component in `() => import("./Chart.vue")`, or any other value as it is.
    fn lazy_component(&mut self, value: &Expression<'a>) -> Expr {
        let first = self.b.facts.references.len();
        let plain = self.value(value);
        let mut uses = self.b.facts.references().skip(first);
        let loaded = uses.find(|(_, it)| matches!(it.origin, Origin::Member(Expr::Module(_))));
        loaded.map_or(plain, |(id, _)| Expr::Reference(id))
    }
}
