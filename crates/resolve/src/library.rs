//! Describes a language's generic library types, so that values can be followed through them.

use sextant_facts::Expr;

use super::definition::SourceFile;
use super::infer::instance;
use super::value::{Value, Values};
use super::walk::Walk;

/// A module, type or function from outside the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign<'s> {
    /// Where the path to it starts: an import's specifier, or a built-in name. It is `std` for
    /// `std::mem::take` and `Object` for `Object.keys`, and empty for a built-in itself.
    pub module: &'s str,
    /// Where the path ends. It is empty for an imported module itself.
    pub name: &'s str,
}

impl<'s> Foreign<'s> {
    pub(crate) fn builtin(name: &'s str) -> Self {
        Self { module: "", name }
    }

    pub(crate) fn module(specifier: &'s str) -> Self {
        Self { module: specifier, name: "" }
    }

    pub(crate) fn member(self, name: &'s str) -> Self {
        Self { module: if self.module.is_empty() { self.name } else { self.module }, name }
    }
}

/// What a library's function may return, if no table says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// Any value, the project's included.
    Anything,
    /// A value of the project only if it was given one.
    WhatItWasGiven,
    /// Values of its own types alone.
    ItsOwnTypes,
}

/// Library types that behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// A list, set, iterator or stream of its first argument.
    Sequence,
    /// From its first argument to its second.
    Map,
    /// Its arguments, by position: an entry of a map.
    Pair,
    /// Its argument, or nothing.
    Option,
    /// Its first argument, or an error of its second.
    Result,
    /// Its argument, once awaited.
    Future,
    /// Gives its argument up through a method: a lock, a cell, a map's entry.
    Cell,
    /// Has the members of its argument, and is treated as that: `Box`, `Readonly`, `Final`.
    Wrapper,
    /// Some of the cases of its first argument: `Exclude`.
    Cases,
    /// Any one of its arguments.
    Union,
    /// The class of its argument.
    Class,
    /// An instance of the class that is its argument.
    InstanceOf,
    /// What its argument, a function, returns.
    Returned,
    /// What awaiting its argument gives.
    Awaited,
    /// A base or bound that adds no members but the language's universal ones.
    Marker,
    /// Says nothing of the value: `Any`.
    Unknown,
    /// Any other type.
    Other,
}

impl Family {
    /// An instance of a type of this family.
    pub(crate) fn apply(self, arguments: Values<'_>) -> Value<'_> {
        let first = || arguments.first().cloned().unwrap_or_default();
        match self {
            Self::Wrapper => first(),
            // A set of strings is taken to be exact, where a set of types is not.
            Self::Cases => first().map(|case| match case {
                Value::Text(_) | Value::Generic(_) => Value::Unknown,
                _ => case.clone(),
            }),
            Self::Union if !arguments.is_empty() => Value::either(arguments.iter().cloned()),
            Self::Class => first().map(|it| it.clone().into_type()),
            Self::InstanceOf => first().as_instance().clone(),
            Self::Awaited => first().awaited(),
            Self::Unknown | Self::Union | Self::Returned | Self::Marker => Value::Unknown,
            _ => Value::Library(self, arguments, ""),
        }
    }
}

/// A value, in terms of the receiver and arguments of a library call.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// It may be anything.
    Unknown,
    /// Nothing of the project's.
    Plain,
    /// The value whose method is called.
    Receiver,
    /// A type argument of the receiver.
    Item(usize),
    /// The argument at this position.
    Argument(usize),
    /// Any one of the arguments.
    Arguments,
    /// What the function passed as this argument returns.
    Returned(usize),
    /// What the function passed last returns.
    LastReturned,
    /// A type argument of this.
    Part(&'static Self, usize),
    /// This, but of the receiver's own type where that is one of these.
    Keeping(&'static [&'static str], &'static Self),
    /// A library type with these type arguments.
    Of(Family, &'static [Self]),
    /// The library's type of this name, with these type arguments.
    Named(&'static str, &'static [Self]),
    /// The first of these if the call is passed one closure, the second if two.
    ByClosures(&'static [Self]),
    /// A tuple of these.
    Tuple(&'static [Self]),
    /// Any one of these.
    Either(&'static [Self]),
    /// What iterating over this gives.
    Element(&'static Self),
    /// What indexing this gives.
    Indexed(&'static Self),
    /// What awaiting this gives.
    Awaited(&'static Self),
    /// An instance of this type.
    Instance(&'static Self),
    /// The type of this.
    TypeOf(&'static Self),
    /// A function that returns this.
    Giving(&'static Self),
}

/// What one language's library does with the values it is given.
///
/// Types and functions are known by module and name. An entry that only says `Unknown` claims
/// nothing, so it may hold for any module.
pub struct Library {
    /// The family of a type.
    pub family: fn(Foreign<'_>) -> Family,
    /// What a free function returns.
    pub function: fn(Foreign<'_>) -> Option<Shape>,
    /// What any other function returns.
    pub returns: Returns,
    /// What a method returns. Those that every value has come under [`Family::Other`].
    pub method: fn(Family, &str) -> Option<Shape>,
    /// What a method passes to a function that it is given.
    pub passes: fn(Family, &str) -> &'static [Shape],
    /// Whether a method puts its argument in the container: `push`.
    pub stores: fn(Family, &str) -> bool,
    /// Whether a method passes its own argument on to a function that it is given: `fold`.
    pub accumulates: fn(&str) -> bool,
    /// For a method that returns its type argument, as `parse::<T>()` does, what wraps that.
    pub returns_type_argument: fn(&str) -> Option<Family>,
    /// Whether a pattern of this name matches the error in a [`Family::Result`].
    pub is_error_case: fn(Foreign<'_>) -> bool,
    /// Whether a library's field of this name may hold a value of the project.
    pub is_untyped_field: fn(&str) -> bool,
    /// What iterating over a map gives.
    pub map_element: Shape,
    /// The methods through which a type of the project gives an iterator.
    pub iterate: &'static [&'static str],
    /// Those through which an iterator gives an item.
    pub next: &'static [&'static str],
    /// Those through which it is indexed.
    pub index: &'static [&'static str],
    /// Those through which it is entered, as a context manager is.
    pub enter: &'static [&'static str],
    /// Those through which it is called.
    pub call: &'static [&'static str],
    /// The method through which a class attribute gives another value in its own place.
    pub descriptor: Option<&'static str>,
}

impl Library {
    /// Whether a value of the project cannot come out of a library's plain value.
    pub(crate) fn is_typed(&self) -> bool {
        self.returns != Returns::Anything
    }
}

impl<'s> Walk<'_, 's> {
    pub(crate) fn shape(
        &mut self,
        source: SourceFile<'s>,
        shape: Shape,
        receiver: &Value<'s>,
        arguments: &[Expr],
    ) -> Value<'s> {
        let mut part = |shape: &Shape| self.shape(source, *shape, receiver, arguments);
        match shape {
            Shape::Unknown => Value::Unknown,
            Shape::Plain => Value::plain(),
            Shape::Receiver => receiver.clone(),
            Shape::Item(index) => receiver.item(index),
            Shape::Argument(index) => {
                self.evaluate(source, arguments.get(index).copied().unwrap_or_default())
            }
            Shape::Returned(index) => {
                part(&Shape::Argument(index)).map(|it| self.invoke(source, it, &[]))
            }
            Shape::Arguments => {
                let given = (0..arguments.len().max(1)).map(|it| part(&Shape::Argument(it)));
                Value::either(given)
            }
            Shape::LastReturned => part(&Shape::Returned(arguments.len().saturating_sub(1))),
            Shape::Part(of, index) => part(of).map(|it| it.item(index)),
            Shape::Keeping(kept, of) => match receiver {
                Value::Library(.., name) if kept.contains(name) => part(of).named(name),
                _ => part(of),
            },
            Shape::Of(family, items) => family.apply(items.iter().map(part).collect()),
            Shape::Named(name, items) => {
                let family = (source.library().family)(Foreign::builtin(name));
                family.apply(items.iter().map(part).collect()).named(name)
            }
            Shape::ByClosures(options) => {
                let count = arguments.iter().filter(|it| matches!(it, Expr::Symbol(_))).count();
                count
                    .checked_sub(1)
                    .and_then(|index| options.get(index))
                    .map(part)
                    .unwrap_or_default()
            }
            Shape::Tuple(items) => Value::Tuple(items.iter().map(part).collect()),
            Shape::Either(options) => Value::either(options.iter().map(part)),
            Shape::Element(of) => part(of).map(|it| self.element(source, it)),
            Shape::Indexed(of) => part(of).map(|it| self.indexed(source, it)),
            Shape::Awaited(of) => part(of).awaited(),
            Shape::Instance(of) => instance(source, &part(of)),
            Shape::Giving(result) => Value::Signature([part(result)].into()),
            Shape::TypeOf(of) => part(of).into_type(),
        }
    }

    /// The result of calling a member that the library gives `receiver`.
    pub(crate) fn library_method(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        name: &str,
        arguments: &[Expr],
    ) -> Value<'s> {
        match self.library_shape(source, receiver, name) {
            Some((shape, of)) => self.shape(source, shape, &of, arguments),
            None if receiver.is_plain() && source.library().is_typed() => Value::plain(),
            None => Value::Unknown,
        }
    }

    /// What the tables say of a library's member, and the value that they say it of.
    pub(crate) fn library_shape(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        name: &str,
    ) -> Option<(Shape, Value<'s>)> {
        let method = source.library().method;
        if let Some(structure @ Value::Library(family, ..)) = self.structure(receiver)
            && let Some(shape) = method(family, name)
        {
            return Some((shape, structure));
        }
        Some((method(Family::Other, name)?, receiver.clone()))
    }

    /// The result of calling a function or type from outside the project.
    pub(crate) fn library_function(
        &mut self,
        source: SourceFile<'s>,
        function: Foreign<'_>,
        arguments: &[Expr],
    ) -> Value<'s> {
        let library = source.library();
        if let Some(shape) = (library.function)(function) {
            return self.shape(source, shape, &Value::Unknown, arguments);
        }
        match (library.family)(function) {
            // A capital marks a class, and calling one gives an instance of it.
            Family::Other
                if !library.is_typed() && function.name.starts_with(char::is_uppercase) =>
            {
                Value::plain()
            }
            Family::Other => self.opaque_result(source, arguments),
            family => family.apply(Values::default()),
        }
    }

    fn opaque_result(&mut self, source: SourceFile<'s>, arguments: &[Expr]) -> Value<'s> {
        let is_plain = match source.library().returns {
            Returns::Anything => false,
            Returns::WhatItWasGiven => {
                arguments.iter().all(|&it| self.evaluate(source, it).is_plain())
            }
            Returns::ItsOwnTypes => true,
        };
        if is_plain { Value::plain() } else { Value::Unknown }
    }
}
