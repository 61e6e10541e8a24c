//! Evaluates expressions and definitions, the same way for every language.

use std::sync::Arc;

use sextant_facts::{Expr, Flags, Kind, List, Node, Origin, ReferenceId, Role};

use super::Definition;
use super::definition::SourceFile;
use super::library::{Family, Foreign};
use super::meaning::{Located, Meaning, Space};
use super::value::{Value, Values};
use super::walk::{Question, Walk};

/// How many assignments to one variable are looked at.
const MAX_ASSIGNMENTS: usize = 8;

impl<'s> Walk<'_, 's> {
    /// What an expression in `source` evaluates to.
    pub fn evaluate(&mut self, source: SourceFile<'s>, expr: Expr) -> Value<'s> {
        match expr {
            Expr::Unknown => Value::Unknown,
            Expr::Builtin => Value::plain(),
            Expr::Primitive(primitive) => primitive.into(),
            Expr::Nothing => Value::Nothing,
            Expr::Text(text) => Value::Text(&source.facts[text]),
            Expr::Reference(id) => self.deeper(|walk| walk.referent(source, id)),
            Expr::Call(id) => self
                .remember_value(Question::Expression(source, expr), |walk| walk.call(source, id)),
            Expr::Symbol(id) => {
                let symbol = source.definition(id);
                let is_self = matches!(symbol.kind(), Kind::Class | Kind::Trait | Kind::Interface)
                    && !symbol.has(Flags::IMPLICIT);
                if is_self { Value::Generic(symbol).into_type() } else { self.value(symbol) }
            }
            Expr::Module(id) => match self.resolver.locate(source, id) {
                Located::Module(module) => Value::Module(module),
                Located::Found(module) => self.value(module),
                Located::External => {
                    Value::Foreign(Foreign::module(&source.facts[source.facts[id].specifier]))
                }
                Located::Missing | Located::Unknown => Value::Unknown,
            },
            Expr::Node(id)
                if matches!(
                    source.facts[id],
                    Node::Expected(..) | Node::Props(..) | Node::Tagged { .. } | Node::Guarded(_)
                ) =>
            {
                self.remember_value(Question::Expression(source, expr), |walk| {
                    walk.node(source, source.facts[id])
                })
            }
            Expr::Node(id) => self.deeper(|walk| walk.node(source, source.facts[id])),
        }
    }

    fn referent(&mut self, source: SourceFile<'s>, id: ReferenceId) -> Value<'s> {
        if let Some(language) = source.semantics().nominal {
            return self.nominal_referent(source, language, id);
        }
        let used = &source.facts[id];
        if self.resolver.reads_libraries
            && let Some(foreign) = crate::installed::described(source, id)
        {
            return Value::Foreign(foreign);
        }
        let value = if let Origin::Member(base) = used.origin {
            let (name, space) = (&source.facts[used.name], Space::of(used.role));
            self.evaluate(source, base).map(|of| self.member_value(source, of, name, space))
        } else {
            let meaning = self.reference(source, id);
            self.value_of_meaning(&meaning)
        };
        match value.as_instance() {
            unit @ Value::Object(..)
                if used.role == Role::Read && source.semantics().constructors_are_values =>
            {
                unit.clone()
            }
            _ => value,
        }
    }

    pub(crate) fn value_of_meaning(&mut self, meaning: &Meaning<'s>) -> Value<'s> {
        match meaning {
            Meaning::Found(definition) => self.value(*definition),
            Meaning::All(several) => Value::either(several.iter().map(|&it| self.value(it))),
            Meaning::Module(module) => Value::Module(*module),
            Meaning::External(foreign) => foreign.map_or_else(Value::plain, Value::Foreign),
            _ => Value::Unknown,
        }
    }

    /// The value of a member of `receiver`, which is no union.
    pub fn member_value(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Value<'s> {
        let meaning = self.member(source, receiver, name, space);
        let from_library = |of: Value<'s>| Value::LibraryMember(Arc::new(of), name);
        match (&meaning, receiver) {
            (_, Value::Module(_) | Value::Namespace(_)) => self.value_of_meaning(&meaning),
            (Meaning::Absent(_), Value::Type(instance))
                if source.semantics().prototype == Some(name) =>
            {
                (**instance).clone()
            }
            (Meaning::External(_), Value::Foreign(owner)) => {
                match (source.library().family)(*owner) {
                    Family::Other | Family::Unknown => self.value_of_meaning(&meaning),
                    family => from_library(Value::library(family, [])),
                }
            }
            (Meaning::External(_) | Meaning::Absent(_) | Meaning::OneOf(_), _) => {
                from_library(receiver.as_instance().clone())
            }
            (Meaning::Unknown, Value::Generic(_)) => from_library(receiver.clone()),
            (Meaning::Found(_) | Meaning::All(_), _) => Value::either(
                meaning.definitions().iter().map(|&member| self.in_every_part(receiver, member)),
            ),
            _ => self.value_of_meaning(&meaning),
        }
    }

    pub(crate) fn taken_from(&mut self, receiver: &Value<'s>, member: Definition<'s>) -> Value<'s> {
        if member.kind().is_callable() && !member.has(Flags::PROPERTY) {
            return Value::Function(member, Some(Arc::new(receiver.clone())));
        }
        let mut value = self.value(member);
        if member.kind() == Kind::Field && !member.has(Flags::ANNOTATED) {
            // A subclass may assign what its base only leaves empty.
            for ancestor in self.lineage(receiver.as_instance()) {
                if let Value::Object(class, _) = ancestor
                    && Some(class) != member.parent()
                    && let Some(own) =
                        class.members(member.name()).find(|it| it.kind() == Kind::Field)
                {
                    value = Value::either([self.value(own), value]);
                    break;
                }
            }
        }
        let value = self.specialise(value, member, receiver);
        let is_attribute = member.kind() == Kind::Field && !member.has(Flags::ASSIGNED_MEMBER);
        if is_attribute { value.map(|it| self.described(member.source(), it)) } else { value }
    }

    /// What a descriptor gives an instance; any other value as it is.
    fn described(&mut self, source: SourceFile<'s>, value: &Value<'s>) -> Value<'s> {
        let (Some(name), Value::Object(of, _)) = (source.library().descriptor, value) else {
            return value.clone();
        };
        let Meaning::Found(getter) = self.in_type(*of, name, Space::Call) else {
            return value.clone();
        };
        // The overload for access through the class comes first.
        let getter =
            getter.bindings().filter(|it| it.has(Flags::OVERLOAD)).last().unwrap_or(getter);
        self.invoke(source, &Value::Function(getter, Some(Arc::new(value.clone()))), &[])
    }

    /// What the name of a definition evaluates to.
    pub(crate) fn value(&mut self, definition: Definition<'s>) -> Value<'s> {
        let (source, symbol) = (definition.source(), definition.symbol());
        match symbol.kind {
            Kind::Interface if definition.has(Flags::IMPLICIT) => {
                let parameters = self.type_parameters(definition).into_iter().map(Value::Generic);
                Value::Object(definition, parameters.collect()).into_type()
            }
            Kind::Class
            | Kind::Component
            | Kind::Struct
            | Kind::Interface
            | Kind::Trait
            | Kind::Enum
            | Kind::Table
            | Kind::Variant => Value::object(definition).into_type(),
            Kind::TypeParameter => Value::Generic(definition).into_type(),
            Kind::Function | Kind::Method if definition.has(Flags::PROPERTY) => {
                self.result(definition)
            }
            Kind::Function | Kind::Method => Value::Function(definition, None),
            Kind::Macro => Value::Unknown,
            Kind::Module if definition.is_reopened() => Value::Namespace(definition),
            // One name may be several modules, for different builds or merged into one.
            Kind::Module => self.remember_value(Question::Value(definition), |walk| {
                let twins = definition.bindings().filter(|it| it.kind() == Kind::Module);
                Value::either(twins.map(|it| match it.symbol().value {
                    file @ Expr::Module(_) => walk.evaluate(source, file),
                    _ => Value::Namespace(it),
                }))
            }),
            Kind::Type
                if definition.has(Flags::TYPE_VARIABLE)
                    || definition.parent().is_some_and(|it| it.kind() == Kind::Trait) =>
            {
                Value::Generic(definition).into_type()
            }
            Kind::Type
                if definition.semantics().type_declarations_are_distinct
                    || definition
                        .children()
                        .any(|it| matches!(it.kind(), Kind::Field | Kind::Method)) =>
            {
                Value::object(definition).into_type()
            }
            _ => self.remember_value(Question::Value(definition), |walk| match symbol.kind {
                Kind::Impl if source.semantics().receivers_declare_type_parameters => {
                    walk.extended(definition).map_or(Value::Unknown, |of| {
                        let parameters =
                            walk.type_parameters(definition).into_iter().map(Value::Generic);
                        Value::Object(of, parameters.collect()).into_type()
                    })
                }
                Kind::Type | Kind::Impl | Kind::Import => walk.evaluate(source, symbol.value),
                Kind::Parameter if symbol.value == Expr::Unknown => {
                    source.rules().implied_parameter(walk, definition)
                }
                _ => walk.variable(definition),
            }),
        }
    }

    /// The value of a variable or field, from its annotation or from what is assigned to it.
    fn variable(&mut self, binding: Definition<'s>) -> Value<'s> {
        let source = binding.source();
        let own = self.evaluate(source, binding.symbol().value);
        if binding.has(Flags::ANNOTATED | Flags::SEQUENTIAL)
            || !source.semantics().variables_change_type
        {
            return own;
        }
        // A field, or a variable left empty, gets its value from anywhere in its scope.
        let is_filled_elsewhere = binding.kind() == Kind::Field || own == Value::Nothing;
        let others: Vec<_> = if is_filled_elsewhere {
            binding.bindings().filter(|&other| other != binding).take(MAX_ASSIGNMENTS).collect()
        } else {
            binding.history().skip(1).take(MAX_ASSIGNMENTS).collect()
        };
        if let Some(&declared) =
            others.iter().find(|it| it.has(Flags::ANNOTATED) && !it.kind().is_callable())
            && (is_filled_elsewhere || !matches!(own, Value::Object(..)))
        {
            return self.value(declared);
        }
        let mut options = vec![own];
        let mut may_be_skipped = binding.has(Flags::CONDITIONAL);
        for other in others {
            if !may_be_skipped && !is_filled_elsewhere {
                break;
            }
            may_be_skipped = other.has(Flags::CONDITIONAL);
            let is_variable = matches!(other.kind(), Kind::Variable | Kind::Constant | Kind::Field);
            options.push(if is_variable {
                self.evaluate(source, other.symbol().value)
            } else {
                self.value(other)
            });
        }
        Value::either(options)
    }

    /// An instance of the type that `expr` names.
    pub(crate) fn instance_of(&mut self, source: SourceFile<'s>, expr: Expr) -> Value<'s> {
        let named = self.evaluate(source, expr);
        if expr == Expr::Builtin { named } else { instance(source, &named) }
    }

    pub(crate) fn instances_of(&mut self, source: SourceFile<'s>, types: List) -> Values<'s> {
        source.facts[types].iter().map(|&it| self.instance_of(source, it)).collect()
    }

    fn node(&mut self, source: SourceFile<'s>, node: Node) -> Value<'s> {
        if let Some(language) = source.semantics().nominal
            && let Some(value) = self.nominal_node(source, language, node)
        {
            return value;
        }
        match node {
            Node::Instance(of) => self.instance_of(source, of),
            Node::TypeOf(value) => self.evaluate(source, value).into_type(),
            Node::Apply(generic, arguments) => {
                let arguments = self.instances_of(source, arguments);
                self.apply(source, generic, arguments)
            }
            Node::Sequence(item) => {
                Value::library(Family::Sequence, [self.instance_of(source, item)]).into_type()
            }
            Node::Map(key, value) => {
                Value::library(Family::Map, [key, value].map(|it| self.instance_of(source, it)))
                    .into_type()
            }
            Node::Signature(parameters, result) => {
                let parts = source.facts[parameters].iter().chain([&result]);
                Value::Signature(parts.map(|&it| self.instance_of(source, it)).collect())
                    .into_type()
            }
            Node::Tuple(parts) => Value::Tuple(
                source.facts[parts].iter().map(|&it| self.evaluate(source, it)).collect(),
            ),
            Node::Either(one, other) => {
                Value::either([one, other].map(|it| self.evaluate(source, it)))
            }
            Node::Nth(of, index) => self.evaluate(source, of).map(|it| self.nth(source, it, index)),
            Node::Index(of) => self.evaluate(source, of).map(|it| self.indexed(source, it)),
            Node::Element(of) => self.evaluate(source, of).map(|it| self.element(source, it)),
            Node::Entered(of) => self.evaluate(source, of).map(|it| self.entered(source, it)),
            Node::Key(of) => self.evaluate(source, of).map(|it| {
                self.structure(it).map_or_else(|| self.element(source, it), |it| it.item(0))
            }),
            Node::Returned(function) => {
                self.evaluate(source, function).map(|it| self.invoke(source, it, &[]))
            }
            Node::Matched(case, subject) => {
                let (case, subject) = (self.evaluate(source, case), self.evaluate(source, subject));
                case.map(|case| subject.map(|subject| subject.matched(case, source.library())))
            }
            Node::Promised(value) => Value::library(Family::Future, [self.evaluate(source, value)]),
            Node::Tagged { tag, text, is_equal } => {
                self.tagged(source, tag, &source.facts[text], is_equal)
            }
            Node::Guarded(call) => self.guarded(source, call),
            Node::Awaited(of) => self.evaluate(source, of).awaited(),
            Node::Unwrapped(of) => self.evaluate(source, of).unwrapped(),
            Node::Props(component, member) => {
                let member = &source.facts[member];
                self.evaluate(source, component).map(|it| self.props(source, it, member))
            }
            Node::Borrowed(of) => self.evaluate(source, of),
            Node::Mapped(..)
            | Node::Nullable(_)
            | Node::Receiving(..)
            | Node::This(_)
            | Node::Computed(..)
            | Node::ClassOf(_)
            | Node::Label(..) => Value::Unknown,
            Node::Named(name) => self.named_outright(source, name),
            Node::Super(class) => Value::Super(source.definition(class)),
            Node::Expected(call, position) => self.expected(source, call, position.into()),
            Node::Passed(function, position) => {
                self.evaluate(source, function).map(|it| self.parameter(it, position.into()))
            }
        }
    }

    fn tagged(
        &mut self,
        source: SourceFile<'s>,
        tag: ReferenceId,
        text: &'s str,
        is_equal: bool,
    ) -> Value<'s> {
        let Origin::Member(base) = source.facts[tag].origin else { return Value::Unknown };
        let (whole, name) = (self.evaluate(source, base), &source.facts[source.facts[tag].name]);
        let Value::Either(cases) = &whole else { return whole };
        let remaining = cases.iter().filter(|case| {
            let tags = self.member_value(source, case, name, Space::Value);
            let may_pass =
                |tag: &Value<'_>| !matches!(tag, Value::Text(tag) if (*tag == text) != is_equal);
            tags.alternatives().iter().any(may_pass)
        });
        match Value::either(remaining.cloned()) {
            Value::Nothing => Value::Unknown,
            narrowed => narrowed,
        }
    }

    fn apply(&mut self, source: SourceFile<'s>, generic: Expr, arguments: Values<'s>) -> Value<'s> {
        let named = self.evaluate(source, generic);
        if let Value::Foreign(foreign) = named {
            return match (source.library().family)(foreign) {
                // `size_of::<T>` and `make[T]` are no types, and can still be called.
                Family::Other if foreign.name.starts_with(char::is_lowercase) => {
                    // `decode::<Claims>()` may well return what it is told to.
                    let is_known = (source.library().function)(foreign).is_some();
                    let is_ours = |it: &Value<'s>| matches!(it, Value::Object(..));
                    if !is_known && arguments.iter().any(is_ours) { Value::Unknown } else { named }
                }
                Family::Returned => self
                    .invoke(source, arguments.first().unwrap_or(&Value::Unknown), &[])
                    .into_type(),
                family => family.apply(arguments).named(name_of(source, foreign)).into_type(),
            };
        }
        let declaration = match generic {
            Expr::Reference(id) => self.reference(source, id).definitions().first().copied(),
            _ => None,
        };
        match (named.as_instance(), declaration) {
            (Value::Object(of, _), _) if declaration.is_none_or(|it| it == *of) => {
                Value::Object(*of, arguments).into_type()
            }
            (Value::Function(function, _), _)
                if !function.has(Flags::OVERLOAD) || function.symbol().previous.is_none() =>
            {
                let bindings = self.bind_arguments(*function, &arguments);
                self.signature(&named).bind(&bindings)
            }
            // `collect::<Vec<_>>()`, `parse::<T>()` and `querySelector<T>()` return their type argument.
            (Value::LibraryMember(_, name), _)
                if let Some(family) = (source.library().returns_type_argument)(name) =>
            {
                let wanted = arguments.first().cloned().unwrap_or_default();
                if wanted.any_unknown() {
                    named
                } else {
                    Value::Signature([family.apply([wanted].into())].into())
                }
            }
            (_, Some(alias)) => named.bind(&self.bind_arguments(alias, &arguments)),
            _ => named,
        }
    }
}

/// The name that instances of a library's type bear.
fn name_of<'s>(source: SourceFile<'s>, of: Foreign<'s>) -> &'s str {
    source.semantics().nominal.map_or("", |language| (language.canonical)(of))
}

/// An instance of a type.
pub(crate) fn instance<'s>(source: SourceFile<'s>, of: &Value<'s>) -> Value<'s> {
    of.map(|of| match of {
        Value::Type(instance) => (**instance).clone(),
        Value::Foreign(of) => {
            (source.library().family)(*of).apply(Values::default()).named(name_of(source, *of))
        }
        Value::Tuple(parts) => {
            Value::Tuple(parts.iter().map(|part| instance(source, part)).collect())
        }
        Value::Nothing | Value::Text(_) => of.clone(),
        Value::Namespace(mixin) if mixin.is_reopened() => Value::object(*mixin),
        Value::Function(of, _) if of.is_constructor_function() => Value::object(*of),
        Value::Object(..) if source.semantics().constructors_are_values => of.clone(),
        Value::Library(Family::Other, _, name) => Value::plain().named(name),
        Value::LibraryMember(of, _) if of.is_plain() && source.library().is_typed() => {
            Value::plain()
        }
        _ => Value::Unknown,
    })
}
