//! What comes out of a value that is indexed, iterated, unpacked or entered.

use sextant_facts::Kind;

use super::definition::SourceFile;
use super::library::{Family, Library};
use super::meaning::Space;
use super::value::Value;
use super::walk::Walk;

impl<'s> Value<'s> {
    pub(crate) fn awaited(&self) -> Self {
        self.map(|it| match it {
            Self::Library(Family::Future, ..) => it.item(0).awaited(),
            _ => it.clone(),
        })
    }

    /// This value as the variant or struct that a pattern names.
    pub(crate) fn matched(&self, case: &Self, library: &Library) -> Self {
        let holding = |payload| Self::Tuple([payload].into());
        match (case.as_instance(), self) {
            (Self::Object(case, _), Self::Object(_, arguments)) => {
                Self::Object(*case, arguments.clone())
            }
            (case @ Self::Object(..), _) => case.clone(),
            (Self::Foreign(_) | Self::LibraryMember(..), _) if self.is_plain() => Self::plain(),
            (Self::Foreign(case), _) if (library.is_error_case)(*case) => holding(self.item(1)),
            // `Entry::Occupied(entry)`
            (_, Self::Library(Family::Cell, ..)) => holding(self.clone()),
            (_, Self::Library(_, arguments, _)) if arguments.len() == 1 => holding(self.item(0)),
            // A wrapper such as `Cow` is treated as what it holds.
            (Self::LibraryMember(..), _) => holding(self.clone()),
            _ => Self::Unknown,
        }
    }

    pub(crate) fn unwrapped(&self) -> Self {
        self.map(|it| match it {
            Self::Library(Family::Option | Family::Result, ..) => it.item(0),
            Self::Library(Family::Other, ..) | Self::LibraryMember(..) if it.is_plain() => {
                Self::plain()
            }
            _ => Self::Unknown,
        })
    }
}

impl<'s> Walk<'_, 's> {
    /// The library container or function type that a value is, or that its type builds on.
    pub(crate) fn structure(&mut self, value: &Value<'s>) -> Option<Value<'s>> {
        self.lineage(value).into_iter().find(|it| match it {
            Value::Library(family, ..) => *family != Family::Other,
            _ => matches!(it, Value::Signature(_) | Value::Tuple(_)),
        })
    }

    pub(crate) fn element(&mut self, source: SourceFile<'s>, of: &Value<'s>) -> Value<'s> {
        let library = source.library();
        if let Some(iterator) = self.through(source, of, library.iterate) {
            return match self.structure(&iterator) {
                Some(items) => items.item(0),
                None => self.through(source, &iterator, library.next).unwrap_or_default(),
            };
        }
        match self.structure(of) {
            Some(map @ Value::Library(Family::Map, ..)) => {
                self.shape(source, library.map_element, &map, &[])
            }
            Some(Value::Tuple(parts)) => Value::either(parts.iter().cloned()),
            Some(items @ Value::Library(..)) => items.item(0),
            _ => opaque(source, of),
        }
    }

    pub(crate) fn indexed(&mut self, source: SourceFile<'s>, of: &Value<'s>) -> Value<'s> {
        if let Some(item) = self.through(source, of, source.library().index) {
            return item;
        }
        match self.structure(of) {
            Some(map @ Value::Library(Family::Map, ..)) => map.item(1),
            Some(Value::Tuple(parts)) => Value::either(parts.iter().cloned()),
            Some(items @ Value::Library(..)) => items.item(0),
            _ => opaque(source, of),
        }
    }

    pub(crate) fn nth(&mut self, source: SourceFile<'s>, of: &Value<'s>, index: u8) -> Value<'s> {
        match of {
            Value::Tuple(_) => of.item(index.into()),
            _ if source.semantics().has_comma_ok && index == 0 => of.clone(),
            Value::Type(inner) => self.nth(source, inner, index),
            Value::Object(owner, _)
                if let Some(field) = owner
                    .children_of_kind(Kind::Field)
                    .nth(index.into())
                    .filter(|it| it.name().is_empty()) =>
            {
                let value = self.value(field);
                self.specialise(value, field, of)
            }
            _ => self.element(source, of),
        }
    }

    pub(crate) fn entered(&mut self, source: SourceFile<'s>, of: &Value<'s>) -> Value<'s> {
        match (self.through(source, of, source.library().enter), of) {
            (Some(entered), _) => entered.awaited(),
            // A generator that a decorator made into a context manager, or a lazy delegate.
            (None, Value::Library(Family::Sequence | Family::Future | Family::Cell, ..)) => {
                of.item(0)
            }
            (None, _) => of.clone(),
        }
    }

    /// The result of the first of these methods that the project gives `receiver`.
    pub(crate) fn through(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        names: &[&'static str],
    ) -> Option<Value<'s>> {
        if !matches!(receiver, Value::Object(..) | Value::Generic(_)) {
            return None;
        }
        names.iter().find_map(|name| match self.member_value(source, receiver, name, Space::Call) {
            method @ Value::Function(..) => Some(self.invoke(source, &method, &[])),
            _ => None,
        })
    }
}

/// What is inside a value of no known structure. A typed library can't hand out the project's values.
fn opaque<'s>(source: SourceFile<'s>, of: &Value<'s>) -> Value<'s> {
    if of.is_plain() && source.library().is_typed() { Value::plain() } else { Value::Unknown }
}
