//! Whether a value of one type can stand where another is wanted.

use sextant_facts::{Flags, Kind, Primitive};

use super::members::{companion, is_member};
use super::{ARRAY, FUNCTION, NULLABLE, Nominal, Overloading, RECEIVING};
use crate::Definition;
use crate::rules::Fit;
use crate::value::{Value, Values};
use crate::walk::Walk;

/// The name under which extractors record a conversion that needs no cast.
const CONVERSION: &str = "implicit";

impl Value<'_> {
    pub(super) fn primitive(&self) -> Option<Primitive> {
        if let Self::Library(.., name) = self { Primitive::named(name) } else { None }
    }

    /// Whether it is a number, a character or a truth value, and cannot be null.
    pub(super) fn is_unboxed(&self) -> bool {
        self.primitive().is_some_and(|it| it < Primitive::String)
    }

    /// The same type, without its arguments.
    pub(super) fn erased(&self) -> Self {
        match self {
            Self::Object(of, _) => Self::object(*of),
            Self::Library(family, _, name) if *name != ARRAY => {
                Self::Library(*family, Values::default(), name)
            }
            other => other.clone(),
        }
    }
}

impl<'s> Walk<'_, 's> {
    pub(super) fn converts(&mut self, language: &Nominal, from: &Value<'s>, to: &Value<'s>) -> Fit {
        let fit = self.deeper(|walk| walk.converts_plainly(language, from, to));
        let may_convert = |walk: &mut Self, it: &Value<'s>| {
            walk.lineage(it).iter().any(|it| matches!(it, Value::Object(of, _) if walk.parts(*of).any(|it| it.members(CONVERSION).next().is_some())))
        };
        let is_declared = fit == Fit::No
            && language.overloading == Overloading::ByConversion
            && (may_convert(self, from) || may_convert(self, to));
        if is_declared { Fit::Maybe } else { fit }
    }

    fn converts_plainly(&mut self, language: &Nominal, from: &Value<'s>, to: &Value<'s>) -> Fit {
        match (from, to) {
            (_, Value::Unknown | Value::Library(.., "")) => Fit::Maybe,
            _ if from == to && !from.any_unknown() => Fit::Surely,
            (_, Value::Generic(parameter)) if is_inferred(*parameter) => {
                let bounds = self.written_bases(*parameter);
                let fits = bounds.iter().filter(|it| !matches!(it, Value::Generic(_)));
                fits.map(|it| self.converts(language, from, &it.erased()))
                    .min()
                    .unwrap_or(Fit::Surely)
            }
            _ if to.primitive() == Some(Primitive::Object) => Fit::Surely,
            (Value::Either(options), _) => {
                options.iter().map(|it| self.converts(language, it, to)).min().unwrap_or_default()
            }
            (Value::Nothing, _) if to.is_unboxed() => Fit::No,
            // It may be written as one that admits null.
            (Value::Nothing, Value::Object(of, _))
                if language.overloading == Overloading::ByConversion
                    && matches!(of.kind(), Kind::Struct | Kind::Enum) =>
            {
                Fit::Maybe
            }
            (Value::Nothing, _) => Fit::Surely,
            (Value::Library(.., NULLABLE), Value::Library(.., NULLABLE)) => {
                self.converts(language, &from.item(0), &to.item(0))
            }
            (_, Value::Library(.., NULLABLE)) => self.converts(language, from, &to.item(0)),
            // A test may have shown that it is not null.
            (Value::Library(.., NULLABLE), _) => match self.converts(language, &from.item(0), to) {
                _ if to.is_unboxed() && language.overloading == Overloading::ByConversion => {
                    Fit::No
                }
                fit => fit.min(Fit::Maybe),
            },
            (Value::Type(instance), _) => match **instance {
                Value::Object(of, _) if of.has(Flags::SINGLETON) => {
                    self.converts(language, instance, to)
                }
                Value::Object(of, _) => companion(of)
                    .map_or(Fit::No, |it| self.converts(language, &Value::object(it), to)),
                _ => Fit::Maybe,
            },
            (_, Value::Generic(_)) => Fit::Maybe,
            // No base makes a class a string or a number, though one may declare a conversion.
            (Value::Object(..), _)
                if to.primitive().is_some()
                    && language.overloading != Overloading::ByConversion =>
            {
                Fit::No
            }
            (Value::Generic(parameter), _) if parameter.kind() == Kind::TypeParameter => {
                let lineage = self.lineage(from);
                lineage
                    .iter()
                    .map(|it| self.is_one(language, it, to))
                    .max()
                    .unwrap_or_default()
                    .max(Fit::Maybe)
            }
            _ => {
                let lineage = self.lineage(from);
                lineage.iter().map(|it| self.is_one(language, it, to)).max().unwrap_or_default()
            }
        }
    }

    /// Whether one type of a lineage is the one wanted, or a library's type that converts to it.
    fn is_one(&mut self, language: &Nominal, from: &Value<'s>, to: &Value<'s>) -> Fit {
        let is_function =
            |it: &Value<'s>| matches!(it, Value::Signature(_) | Value::Library(.., RECEIVING));
        let outward = match (from, to) {
            (Value::Library(.., ""), _) => return Fit::Maybe,
            (Value::Object(ours, _), Value::Object(theirs, _)) if ours.is_same(*theirs) => {
                Fit::Surely
            }
            // Twins in two modules are one type to the compiler.
            (Value::Object(ours, _), Value::Object(theirs, _)) if are_twins(*ours, *theirs) => {
                Fit::Maybe
            }
            (Value::Object(..), _) => Fit::No,
            // A constant zero of any type converts.
            (Value::Library(..), Value::Object(of, _))
                if of.kind() == Kind::Enum
                    && from.primitive().is_some_and(Primitive::is_number)
                    && language.overloading == Overloading::ByConversion =>
            {
                return Fit::Maybe;
            }
            _ if is_function(from) && is_function(to) => return Fit::Maybe,
            (_, Value::Library(.., name)) if is_function(from) => {
                return (language.converts)(FUNCTION, name);
            }
            (Value::Library(.., name), _) if is_function(to) => {
                return (language.converts)(name, FUNCTION);
            }
            (Value::Library(.., ours), Value::Library(.., theirs)) if ours == theirs => Fit::Surely,
            (Value::Library(.., ours), Value::Library(.., theirs)) => {
                (language.converts)(ours, theirs)
            }
            (Value::Library(..), Value::Object(..)) => Fit::No,
            (Value::Tuple(ours), Value::Tuple(theirs)) if ours.len() != theirs.len() => Fit::No,
            _ => return Fit::Maybe,
        };
        let (ours, theirs) = (from.parts(), to.parts());
        if outward == Fit::No || ours.len() != theirs.len() {
            return outward;
        }
        let is_array = matches!(to, Value::Library(.., ARRAY));
        let items = ours.iter().zip(theirs).map(|(ours, theirs)| match (ours, theirs) {
            (_, Value::Unknown) if !is_array => Fit::Surely,
            (_, Value::Generic(_))
                if is_array && ours.is_unboxed() && language.overloading == Overloading::Phased =>
            {
                Fit::No
            }
            (_, Value::Generic(_)) => self.converts(language, ours, theirs),
            _ if is_array && (ours.is_unboxed() || theirs.is_unboxed()) => {
                self.same_type(language, ours, theirs)
            }
            // Which way a type's arguments may vary is not recorded.
            _ => match self.converts(language, ours, theirs) {
                Fit::No if !is_array => self.converts(language, theirs, ours).min(Fit::Maybe),
                fit => fit,
            },
        });
        items.min().unwrap_or(Fit::Surely).min(outward)
    }

    /// Whether two types are one.
    pub(super) fn same_type(
        &mut self,
        language: &Nominal,
        one: &Value<'s>,
        other: &Value<'s>,
    ) -> Fit {
        let is_typed = |it: &Value<'s>| match it {
            Value::Library(.., name) => !name.is_empty(),
            it => matches!(
                it,
                Value::Object(..) | Value::Generic(_) | Value::Signature(_) | Value::Tuple(_)
            ),
        };
        let is_alike = match (one, other) {
            _ if !is_typed(one) || !is_typed(other) => return Fit::Maybe,
            (Value::Generic(ours), Value::Generic(theirs)) if ours == theirs => return Fit::Surely,
            (Value::Generic(class), other) | (other, Value::Generic(class))
                if class.kind() != Kind::TypeParameter =>
            {
                let instance = self.bounds(*class);
                return self.same_type(language, &instance, other);
            }
            (Value::Generic(ours), Value::Generic(theirs)) => {
                return if position(*ours) == position(*theirs) { Fit::Maybe } else { Fit::No };
            }
            (Value::Object(ours, _), Value::Object(theirs, _)) if are_twins(*ours, *theirs) => {
                return Fit::Maybe;
            }
            (Value::Object(ours, _), Value::Object(theirs, _)) => ours.is_same(*theirs),
            (Value::Library(.., ours), Value::Library(.., theirs)) => ours == theirs,
            (Value::Signature(ours), Value::Signature(theirs))
            | (Value::Tuple(ours), Value::Tuple(theirs)) => ours.len() == theirs.len(),
            _ => false,
        };
        // Where type arguments are erased, they cannot tell two overloads apart.
        let is_erased = language.overloading == Overloading::Phased
            && !matches!(one, Value::Library(.., ARRAY));
        if !is_alike || is_erased {
            return if is_alike { Fit::Surely } else { Fit::No };
        }
        let pairs = one
            .parts()
            .iter()
            .zip(other.parts())
            .filter(|(ours, theirs)| **ours != Value::Nothing || **theirs != Value::Nothing);
        pairs
            .map(|(ours, theirs)| self.deeper(|walk| walk.same_type(language, ours, theirs)))
            .min()
            .unwrap_or(Fit::Surely)
    }

    /// The parameters and then the result of a type that a closure can be given as.
    pub(super) fn function_type(
        &mut self,
        language: &Nominal,
        of: &Value<'s>,
    ) -> Option<Vec<Value<'s>>> {
        match of {
            Value::Signature(parts) if !parts.is_empty() => Some(parts.to_vec()),
            Value::Library(.., RECEIVING) => self.function_type(language, &of.item(1)),
            Value::Library(_, arguments, name) => (language.function_type)(name, arguments),
            Value::Object(interface, _)
                if interface.kind() == Kind::Interface
                    && language.overloading != Overloading::ByConversion =>
            {
                let lineage = self.lineage(of);
                let mut seen: Vec<Definition<'s>> = Vec::new();
                for holder in &lineage {
                    let Value::Object(holder, _) = holder else { continue };
                    for method in holder.children_of_kind(Kind::Method).filter(|it| is_member(*it))
                    {
                        let is_known = |it: &Definition<'s>| {
                            it.name() == method.name()
                                && self.overrides_in(*interface, *it, method) != Fit::No
                        };
                        if !method.rules().is_universal_member(method.name())
                            && !seen.iter().any(is_known)
                        {
                            seen.push(method);
                        }
                    }
                }
                seen.retain(|it| it.has(Flags::ABSTRACT));
                let [method] = seen[..] else {
                    let mut inherited = lineage
                        .iter()
                        .filter(|it| seen.is_empty() && !matches!(it, Value::Object(..)));
                    return inherited.find_map(|it| self.function_type(language, it));
                };
                let parameters = method.children_of_kind(Kind::Parameter);
                let mut parts: Vec<_> =
                    parameters.map(|it| self.declared_type(it, method, Some(of))).collect();
                let result = self.result(method);
                parts.push(self.specialise(result, method, of));
                Some(parts)
            }
            _ => None,
        }
    }

    /// Whether a value is surely not one that can be called.
    pub(super) fn is_no_function(&mut self, language: &Nominal, value: &Value<'s>) -> bool {
        match value {
            Value::Library(.., "" | RECEIVING) => false,
            Value::Library(_, arguments, name) => {
                (language.function_type)(name, arguments).is_none()
                    && (language.converts)(name, FUNCTION) == Fit::No
            }
            Value::Object(..) => !self
                .lineage(value)
                .iter()
                .any(|it| matches!(it, Value::Signature(_) | Value::Unknown)),
            _ => false,
        }
    }

    /// The type of a parameter of `function`, as it is for this receiver.
    pub(super) fn declared_type(
        &mut self,
        parameter: Definition<'s>,
        function: Definition<'s>,
        receiver: Option<&Value<'s>>,
    ) -> Value<'s> {
        let declared = self.value(parameter);
        match receiver {
            Some(receiver) => self.specialise(declared, function, receiver),
            None => declared,
        }
    }
}

/// Whether a type parameter is a function's, and so becomes whatever each call needs.
pub(super) fn is_inferred(parameter: Definition<'_>) -> bool {
    parameter.kind() == Kind::TypeParameter
        && parameter.parent().is_some_and(|it| !it.kind().is_type())
}

/// A type parameter's place among its fellows, and whether they are a function's.
fn position(parameter: Definition<'_>) -> (usize, bool) {
    let first = parameter.parent().map_or(0, |it| it.id.index());
    (parameter.id.index() - first, is_inferred(parameter))
}

/// Whether two types in different files have one qualified name.
fn are_twins(one: Definition<'_>, other: Definition<'_>) -> bool {
    one.file != other.file
        && one.name() == other.name()
        && !one.is_same(other)
        && one.qualified_name() == other.qualified_name()
        && one.facts.package_parts(Some(one.id)) == other.facts.package_parts(Some(other.id))
        && one.children_of_kind(Kind::TypeParameter).count()
            == other.children_of_kind(Kind::TypeParameter).count()
}
