//! What names and compound expressions evaluate to.

use std::sync::Arc;

use sextant_facts::{Flags, Kind, Node, Primitive, ReferenceId};

use super::calls::is_extended;
use super::{ARRAY, NULLABLE, Nominal, Overloading, Query, RECEIVING, Reached};
use crate::definition::SourceFile;
use crate::library::{Family, Shape};
use crate::meaning::{Meaning, Space};
use crate::value::{Bindings, Value, Values};
use crate::walk::Walk;

impl From<Primitive> for Value<'_> {
    fn from(primitive: Primitive) -> Self {
        Self::Library(Family::Other, Values::default(), primitive.name())
    }
}

impl<'s> Value<'s> {
    /// An array of these.
    pub fn into_array(self) -> Self {
        Self::Library(Family::Sequence, [self].into(), ARRAY)
    }

    /// Whether its type is one that admits null only inside a wrapper with members of its own.
    fn is_held_by_value(&self) -> bool {
        match self {
            Self::Object(of, _) => matches!(of.kind(), Kind::Struct | Kind::Enum),
            _ => matches!(self, Self::Tuple(_) | Self::Library(Family::Pair, ..)),
        }
    }

    /// The same value, known to be of the library's type of this name.
    pub(crate) fn named(self, name: &'s str) -> Self {
        match self {
            Self::Library(family, arguments, _) => Self::Library(family, arguments, name),
            other => other,
        }
    }
}

impl<'s> Walk<'_, 's> {
    pub(crate) fn nominal_referent(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: ReferenceId,
    ) -> Value<'s> {
        let query = Query::new(source, language, id);
        let reached = self.look_up(query);
        self.value_reached(query, &reached)
    }

    pub(super) fn value_reached(&mut self, query: Query<'s>, reached: &Reached<'s>) -> Value<'s> {
        let (source, receiver) = (query.source, reached.receiver.as_ref());
        if let Some(given) = &reached.given {
            return given.clone();
        }
        let is_read = query.space == Space::Value && !query.is_function_reference();
        match (&reached.meaning, receiver) {
            (Meaning::Found(it), _) if it.kind() == Kind::Variant => {
                it.parent().map(Value::object).unwrap_or_default()
            }
            // A getter that is read as a property.
            (Meaning::Found(it), _)
                if it.kind().is_callable() && is_read && it.name() != query.name =>
            {
                let result = self.result(*it);
                receiver.map_or(result.clone(), |receiver| self.specialise(result, *it, receiver))
            }
            (Meaning::Found(it), _) if it.kind().is_callable() => {
                Value::Function(*it, receiver.cloned().map(Arc::new))
            }
            (Meaning::Found(it), Some(given)) if is_extended(*it, receiver) => {
                let mut bindings = Bindings::new();
                if let Some(parameter) = it.children().find(|it| it.has(Flags::RECEIVER)) {
                    let wanted = self.value(parameter);
                    self.learn(query.language, &wanted, given, &mut bindings);
                }
                self.value(*it).bind(&bindings)
            }
            (Meaning::Found(it), Some(receiver)) if !it.kind().is_type() => {
                let declared = self.value(*it);
                self.specialise(declared, *it, receiver)
            }
            (Meaning::External(Some(foreign)), None)
                if is_read
                    && let Some(shape @ Shape::Named(..)) =
                        (source.library().function)(*foreign) =>
            {
                self.shape(source, shape, &Value::Unknown, &[])
            }
            (Meaning::External(_) | Meaning::Absent(_), Some(receiver)) => {
                let is_static = matches!(receiver, Value::Type(_))
                    || matches!(reached.meaning, Meaning::External(Some(_)));
                let instance = receiver.as_instance();
                let shape =
                    is_read.then(|| self.library_shape(source, instance, query.name)).flatten();
                match shape {
                    Some((shape, of)) => self.shape(source, shape, &of, &[]),
                    None if query.space == Space::Type
                        || (is_static && is_read && query.name.starts_with(char::is_uppercase)) =>
                    {
                        self.value_of_meaning(&Meaning::builtin(query.name))
                    }
                    None if !is_read => {
                        Value::LibraryMember(Arc::new(instance.clone()), query.name)
                    }
                    None if instance.is_plain() => Value::plain(),
                    None => Value::Unknown,
                }
            }
            (Meaning::All(_), _) => Value::Unknown,
            (meaning, _) => self.value_of_meaning(meaning),
        }
    }

    /// One of the parts that a value is taken apart into. A record's are its constructor's parameters.
    fn deconstructed(&mut self, whole: &Value<'s>, index: usize) -> Value<'s> {
        match whole {
            Value::Tuple(_) | Value::Library(Family::Pair, ..) => whole.item(index),
            Value::Object(of, _)
                if of.has(Flags::RECORD) && of.members("Deconstruct").next().is_none() =>
            {
                let primary =
                    of.children().find(|it| it.has(Flags::CONSTRUCTOR) && it.has(Flags::IMPLICIT));
                let part = primary
                    .and_then(|it| Some((it.children_of_kind(Kind::Parameter).nth(index)?, it)));
                part.map(|(part, primary)| self.declared_type(part, primary, Some(whole)))
                    .unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    /// The value of a node that means something else in these languages, or nothing in others.
    pub(crate) fn nominal_node(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        node: Node,
    ) -> Option<Value<'s>> {
        Some(match node {
            Node::Sequence(item) => self.instance_of(source, item).into_array().into_type(),
            Node::Nullable(of) => match self.instance_of(source, of) {
                number if number.is_unboxed() => {
                    Value::Library(Family::Option, [number].into(), NULLABLE).into_type()
                }
                whole
                    if language.overloading == Overloading::ByConversion
                        && whole.is_held_by_value() =>
                {
                    Value::Library(Family::Option, [whole].into(), NULLABLE).into_type()
                }
                instance => instance.into_type(),
            },
            Node::Index(of) | Node::Element(of)
                if self.evaluate(source, of).primitive() == Some(Primitive::String) =>
            {
                Primitive::Char.into()
            }
            Node::Unwrapped(of) => self.evaluate(source, of).map(|it| match it {
                Value::Library(.., NULLABLE) => it.item(0),
                _ => it.clone(),
            }),
            Node::Nth(of, index) if language.overloading != Overloading::Phased => {
                self.evaluate(source, of).map(|it| self.deconstructed(it, index.into()))
            }
            Node::Receiving(receiver, signature) => {
                let parts = [receiver, signature].map(|it| self.instance_of(source, it));
                Value::Library(Family::Other, parts.into(), RECEIVING).into_type()
            }
            Node::This(scope) => self.this(source, scope),
            Node::ClassOf(of) => Value::Library(
                Family::Other,
                [self.instance_of(source, of)].into(),
                language.class_object,
            ),
            Node::Computed(left, right) => {
                let [left, right] = [left, right].map(|it| self.evaluate(source, it));
                let has_operators = language.overloading != Overloading::Phased;
                match (left.primitive(), right.primitive()) {
                    (Some(left), Some(right)) => {
                        left.with(right).map(Value::from).unwrap_or_default()
                    }
                    (Some(Primitive::String), _) => left,
                    (_, Some(Primitive::String)) if !has_operators => right,
                    _ if matches!(left, Value::Object(of, _) if of.kind() == Kind::Enum)
                        && left == right =>
                    {
                        left
                    }
                    _ if !has_operators || (left.is_plain() && right.is_plain()) => Value::plain(),
                    _ => Value::Unknown,
                }
            }
            Node::Passed(function, position) => self.evaluate(source, function).map(|it| {
                let mut parts = self.function_type(language, it).unwrap_or_default();
                parts.pop();
                parts.into_iter().nth(position.into()).unwrap_or_default()
            }),
            Node::Expected(call, position) => {
                self.nominal_expected(source, language, call, position.into())
            }
            _ => return None,
        })
    }
}
