//! What a call returns, what it passes to closures, and which function it binds to.

use std::ops::RangeInclusive;

use sextant_facts::{Call, CallId, Expr, Flags, Kind, Origin};

use super::definition::SourceFile;
use super::library::Family;
use super::meaning::{Meaning, Space};
use super::rules::Fit;
use super::value::{Bindings, Value};
use super::walk::{Question, Walk};
use super::{Definition, Resolver};
use sextant_index::File;

/// The function that a call certainly runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callee<'s> {
    /// The function or method. For a class, its constructor, or the class itself if none is
    /// in sight.
    pub function: Definition<'s>,
    /// Its [`Flags::RECEIVER`] parameter, if it has one, is supplied without being written.
    pub is_bound: bool,
}

impl<'s> Resolver<'s> {
    /// A parameter that surely refuses the type of its argument, if no overload takes the call.
    /// Only a language in which every value has a declared type gives one.
    pub fn refusing_parameter(&self, file: &'s File, call: CallId) -> Option<Definition<'s>> {
        let source = self.source(file);
        Walk::new(self).nominal_refusal(source, source.semantics().nominal?, call)
    }

    /// The function whose signature a call must fit. None unless that is certain: a name bound
    /// more than once, a union, or a base that we can't see gives none.
    pub fn callee(&self, file: &'s File, call: CallId) -> Option<Callee<'s>> {
        let source = self.source(file);
        let mut walk = Walk::new(self);
        if let Some(language) = source.semantics().nominal {
            return walk.nominal_callee(source, language, call);
        }
        let id = source.facts.called(&source.facts[call])?;
        let Meaning::Found(named) = walk.reference(source, id) else { return None };
        // Overloads and their one implementation are a single function.
        let mut bodies =
            named.bindings().filter(|it| it.is_same(named) && !it.has(Flags::OVERLOAD));
        if bodies.next().is_some_and(|it| it.kind() != named.kind()) || bodies.next().is_some() {
            return None;
        }
        let receiver = match source.facts[id].origin {
            Origin::Member(base) => Some(walk.evaluate(source, base)),
            Origin::Bound(symbol)
                if source.definition(symbol).bindings().count() > 1 && named.id != symbol =>
            {
                return None;
            }
            _ => None,
        };
        if named.kind() == Kind::Class {
            return walk.constructor(named).map(|function| Callee { function, is_bound: true });
        }
        if !named.kind().is_callable()
            || named.has(Flags::PROPERTY)
            || matches!(receiver, Some(Value::Either(_)))
        {
            return None;
        }
        if let (Some(receiver), Some(owner)) = (&receiver, named.owner())
            && ((source.semantics().library_bases_may_hide_members
                && !walk.is_seen_up_to(receiver.as_instance(), owner))
                || walk.intersects_with_another(receiver.as_instance(), named))
        {
            return None;
        }
        Some(Callee { function: named, is_bound: is_bound(named, receiver.as_ref()) })
    }
}

/// Whether a method, or a function, takes as many arguments as a call passes.
pub(crate) fn takes(function: Definition<'_>, call: &Call) -> bool {
    call.has_spread
        || arity(function).contains(&(usize::from(call.positional) + call.keywords.len()))
}

/// How many arguments a function takes, apart from its receiver.
pub(crate) fn arity(function: Definition<'_>) -> RangeInclusive<usize> {
    let (mut least, mut most) = (0, 0_usize);
    for parameter in
        function.children_of_kind(Kind::Parameter).filter(|it| !it.has(Flags::RECEIVER))
    {
        least += usize::from(!parameter.has(Flags::OPTIONAL | Flags::VARIADIC));
        most = most.saturating_add(if parameter.has(Flags::VARIADIC) { usize::MAX } else { 1 });
    }
    least..=most
}

fn is_bound(function: Definition<'_>, receiver: Option<&Value<'_>>) -> bool {
    if function.semantics().allocator == Some(function.name()) {
        return false;
    }
    match receiver {
        None | Some(Value::Module(_) | Value::Namespace(_)) => false,
        Some(Value::Type(_)) => function.has(Flags::STATIC),
        Some(_) => true,
    }
}

impl<'s> Walk<'_, 's> {
    fn constructor(&mut self, class: Definition<'s>) -> Option<Definition<'s>> {
        let instance = Value::object(class);
        let constructor = match self.in_type(class, class.semantics().constructor?, Space::Call) {
            Meaning::Found(constructor) => constructor,
            Meaning::Absent(_) => return Some(class),
            _ => return None,
        };
        let is_rewritten = self.lineage(&instance).iter().any(
            |it| matches!(it, Value::Object(it, _) if it.has(Flags::DECORATED) || allocates(*it)),
        );
        let is_certain =
            constructor.kind().is_callable() && self.is_seen_up_to(&instance, constructor.owner()?);
        (is_certain && !is_rewritten).then_some(constructor)
    }

    /// Whether every type searched before `owner` is the project's, so that none can hide its member.
    fn is_seen_up_to(&mut self, receiver: &Value<'s>, owner: Definition<'s>) -> bool {
        let lineage = self.lineage(receiver);
        let mut earlier =
            lineage.iter().take_while(|it| !matches!(it, Value::Object(it, _) if *it == owner));
        earlier.all(|it| matches!(it, Value::Object(..)))
    }

    /// Whether the receiver is an intersection, `A & B`, of which another part may have a method
    /// of this name. The two are then overloads, and neither hides the other.
    fn intersects_with_another(&mut self, receiver: &Value<'s>, method: Definition<'s>) -> bool {
        let lineage = self.lineage(receiver);
        let is_intersection = |holder: &Value<'s>| matches!(holder, Value::Object(it, _) if it.name().is_empty() && it.symbol().bases.len > 1);
        let may_have_it = |holder: &Value<'s>| match holder {
            Value::Object(it, _) => {
                Some(*it) != method.owner() && it.members(method.name()).next().is_some()
            }
            _ => true,
        };
        lineage.iter().any(is_intersection) && lineage.iter().any(may_have_it)
    }

    pub(crate) fn call(&mut self, source: SourceFile<'s>, id: CallId) -> Value<'s> {
        if let Some(language) = source.semantics().nominal {
            return self.nominal_call(source, language, id);
        }
        let call = &source.facts[id];
        self.callees(source, call).map(|it| self.invoke(source, it, &source.facts[call.arguments]))
    }

    /// What a call calls. Of a function's overloads, that is any which may fit.
    pub(crate) fn callees(&mut self, source: SourceFile<'s>, call: &Call) -> Value<'s> {
        self.evaluate(source, call.callee).map(|callee| match callee {
            Value::Function(function, receiver)
                if function.has(Flags::OVERLOAD) || function.symbol().previous.is_some() =>
            {
                let overloads = function.bindings().filter(|&it| {
                    it.kind().is_callable() && it.has(Flags::OVERLOAD) && takes(it, call)
                });
                let mut fitting = Vec::new();
                for overload in overloads {
                    let fit = source.rules().overload_fit(self, source, call, overload);
                    if fit != Fit::No {
                        fitting.push(Value::Function(overload, receiver.clone()));
                    }
                    if fit == Fit::Surely {
                        break;
                    }
                }
                if fitting.is_empty() { callee.clone() } else { Value::either(fitting) }
            }
            _ => callee.clone(),
        })
    }

    /// The argument of a call, as a type guard leaves it.
    pub(crate) fn guarded(&mut self, source: SourceFile<'s>, id: CallId) -> Value<'s> {
        let call = &source.facts[id];
        match self.evaluate(source, call.callee) {
            Value::Function(guard, _) if guard.has(Flags::GUARD) => self.call(source, id),
            _ => self.evaluate(
                source,
                source.facts[call.arguments].first().copied().unwrap_or_default(),
            ),
        }
    }

    /// The result of calling `callee`, with `arguments` written in `source`.
    pub(crate) fn invoke(
        &mut self,
        source: SourceFile<'s>,
        callee: &Value<'s>,
        arguments: &[Expr],
    ) -> Value<'s> {
        self.deeper(|walk| match callee {
            Value::Type(instance) => (**instance).clone(),
            Value::Foreign(function) => walk.library_function(source, *function, arguments),
            Value::LibraryMember(receiver, name) => {
                walk.library_method(source, receiver, name, arguments)
            }
            Value::Signature(parts) => parts.last().cloned().unwrap_or_default(),
            Value::Function(function, _) if function.is_constructor_function() => {
                Value::object(*function)
            }
            Value::Function(function, receiver) => {
                let mut result = walk.result(*function);
                if let Some(receiver) = receiver {
                    result = walk.specialise(result, *function, receiver);
                }
                if result.is_generic() {
                    result.bind(&walk.learn_from(source, callee, arguments))
                } else {
                    result
                }
            }
            Value::Module(_) if let Some(export) = source.semantics().called_export => walk
                .member_value(source, callee, export, Space::Call)
                .map(|it| walk.invoke(source, it, arguments)),
            Value::Nothing => Value::Nothing,
            Value::Object(of, _) if of.semantics().constructors_are_values => callee.clone(),
            _ => match walk.structure(callee) {
                Some(Value::Signature(parts)) => parts.last().cloned().unwrap_or_default(),
                _ => walk.through(source, callee, source.library().call).unwrap_or_default(),
            },
        })
    }

    /// What a function returns, in terms of its own type parameters.
    pub fn result(&mut self, function: Definition<'s>) -> Value<'s> {
        self.remember_value(Question::Result(function), |walk| {
            let mut result = walk.evaluate(function.source(), function.symbol().value);
            if function.has(Flags::PROPERTY) && function.has(Flags::OVERLOAD) {
                let getter = function.bindings().find(|it| !it.has(Flags::OVERLOAD));
                result = getter.map_or(result, |getter| walk.result(getter));
            }
            // An annotation spells the promise out.
            if function.has(Flags::ASYNC) && !function.has(Flags::ANNOTATED | Flags::GENERATOR) {
                result = Value::library(Family::Future, [result]);
            }
            result
        })
    }

    /// The callee's own type parameters, as far as the arguments tell them.
    fn learn_from(
        &mut self,
        source: SourceFile<'s>,
        callee: &Value<'s>,
        arguments: &[Expr],
    ) -> Bindings<'s> {
        let mut bindings = Bindings::new();
        let Value::Function(function, _) = callee else { return bindings };
        for (position, &argument) in arguments.iter().enumerate() {
            let declared = self.parameter(callee, position);
            if argument != Expr::Unknown && declared.is_generic() {
                let mut actual = self.evaluate(source, argument);
                if let Value::Signature(_) = declared {
                    actual = Value::Signature([self.invoke(source, &actual, &[])].into());
                }
                declared.learn(&actual, &mut bindings);
            }
        }
        bindings.retain(|(parameter, _)| {
            let is_own = parameter
                .parent()
                .is_some_and(|it| it == *function || Some(it) == function.owner());
            parameter.has(Flags::TYPE_VARIABLE)
                || (parameter.kind() == Kind::TypeParameter && is_own)
        });
        bindings
    }

    /// What a function value declares for the argument at `position`.
    pub(crate) fn parameter(&mut self, function: &Value<'s>, position: usize) -> Value<'s> {
        match function {
            Value::Function(function, receiver) => {
                let skips_receiver = is_bound(*function, receiver.as_deref());
                let parameters = function.children_of_kind(Kind::Parameter);
                let written = parameters.filter(|it| !(skips_receiver && it.has(Flags::RECEIVER)));
                let Some((index, parameter)) = written.enumerate().take(position + 1).last() else {
                    return Value::Unknown;
                };
                let mut declared = self.value(parameter);
                if parameter.has(Flags::VARIADIC) {
                    declared = self.element(function.source(), &declared);
                } else if index != position {
                    return Value::Unknown;
                }
                match receiver {
                    Some(receiver) => self.specialise(declared, *function, receiver),
                    None => declared,
                }
            }
            Value::Type(instance) if let Value::Object(class, _) = **instance => {
                let constructor = class
                    .semantics()
                    .constructor
                    .map(|name| self.member_value(class.source(), instance, name, Space::Call));
                constructor
                    .map(|it| self.deeper(|walk| walk.parameter(&it, position)))
                    .unwrap_or_default()
            }
            _ => match self.structure(function) {
                Some(Value::Signature(parts)) if position + 1 < parts.len() => {
                    parts[position].clone()
                }
                _ => Value::Unknown,
            },
        }
    }

    /// A function as a bare signature.
    pub(crate) fn signature(&mut self, function: &Value<'s>) -> Value<'s> {
        let Value::Function(definition, _) = function else { return function.clone() };
        let count = definition.children_of_kind(Kind::Parameter).count();
        let mut parts: Vec<_> =
            (0..count).map(|position| self.parameter(function, position)).collect();
        parts.push(self.invoke(definition.source(), function, &[]));
        Value::Signature(parts.into())
    }

    /// What the callee of a call wants as the argument at `position`.
    pub(crate) fn expected(
        &mut self,
        source: SourceFile<'s>,
        id: CallId,
        position: usize,
    ) -> Value<'s> {
        let call = &source.facts[id];
        let earlier = source.facts[call.arguments].get(..position).unwrap_or_default();
        self.callees(source, call).map(|callee| {
            if let Value::LibraryMember(receiver, name) = callee {
                let library = source.library();
                let Some(structure @ Value::Library(family, ..)) = self.structure(receiver) else {
                    let is_plain =
                        receiver.is_plain() && library.is_typed() && !(library.accumulates)(name);
                    return if is_plain {
                        Value::Signature(vec![Value::plain(); 3].into())
                    } else {
                        Value::Unknown
                    };
                };
                if (library.stores)(family, name) {
                    return structure.parts().last().cloned().unwrap_or_default();
                }
                let passed = (library.passes)(family, name).iter();
                let passed = passed.map(|&shape| self.shape(source, shape, &structure, earlier));
                return Value::Signature(passed.chain([Value::Unknown]).collect());
            }
            let mut declared = self.parameter(callee, position);
            if let Value::Generic(_) = declared {
                declared = self.structure(&declared).unwrap_or(declared);
            }
            if declared.is_generic() {
                declared.bind(&self.learn_from(source, callee, earlier))
            } else {
                declared
            }
        })
    }
}

/// Whether a class itself defines the method that makes its instances.
pub(super) fn allocates(class: Definition<'_>) -> bool {
    class.semantics().allocator.is_some_and(|name| class.members(name).next().is_some())
}
