//! Matches the arguments of a call to parameters, by position and by name.

use sextant_facts::{Call, Flags, Kind};
use smallvec::SmallVec;

use super::{Overloading, Query};
use crate::Definition;
use crate::meaning::Space;
use crate::value::Value;
use crate::walk::Walk;

/// The parameter that takes each argument of a call.
pub(super) struct Arrangement<'s> {
    pub(super) parameters: SmallVec<[Definition<'s>; 4]>,
    pub(super) uses_defaults: bool,
    pub(super) is_variadic: bool,
}

impl<'s> Walk<'_, 's> {
    /// Those of the functions that take as many arguments, and such names, as a call passes.
    pub(super) fn arranged(
        &mut self,
        query: Query<'s>,
        call: &Call,
        functions: &[Definition<'s>],
        is_extended: bool,
    ) -> Vec<(Definition<'s>, Arrangement<'s>)> {
        let written = usize::from(query.used.type_arguments);
        let mut found = Vec::new();
        for &function in functions.iter().filter(|it| it.kind().is_callable()) {
            let takes_type_arguments = written == 0
                || query.space != Space::Call
                || function.has(Flags::CONSTRUCTOR)
                || query.language.overloading == Overloading::Phased
                || self.type_parameters(function).len() == written;
            if takes_type_arguments
                && let Some(places) = self.arrange(query, call, function, is_extended)
                && (written > 0 || self.can_infer(query, function, &places))
            {
                found.push((function, places));
            }
        }
        found
    }

    /// Whether each type parameter of a function shows in an argument, where nothing else tells it.
    fn can_infer(
        &mut self,
        query: Query<'s>,
        function: Definition<'s>,
        places: &Arrangement<'s>,
    ) -> bool {
        let mut own = function.children_of_kind(Kind::TypeParameter).peekable();
        if query.language.overloading != Overloading::ByConversion || own.peek().is_none() {
            return true;
        }
        let declared: SmallVec<[_; 4]> =
            places.parameters.iter().map(|&it| self.value(it)).collect();
        own.all(|wanted| {
            declared
                .iter()
                .any(|it| it.any(&|part| [Value::Unknown, Value::Generic(wanted)].contains(part)))
        })
    }

    /// With `is_extended`, the receiver is the first argument.
    pub(super) fn arrange(
        &mut self,
        query: Query<'s>,
        call: &Call,
        function: Definition<'s>,
        is_extended: bool,
    ) -> Option<Arrangement<'s>> {
        let all: SmallVec<[_; 4]> = function.children_of_kind(Kind::Parameter).collect();
        let rest = all.iter().position(|it| it.has(Flags::VARIADIC));
        let mut places: SmallVec<[usize; 4]> = (0..usize::from(call.positional)
            + usize::from(is_extended))
            .map(|index| rest.map_or(index, |rest| index.min(rest)))
            .collect();
        for &keyword in &call.keywords {
            places.push(match &query.source.facts[keyword] {
                "" => all.len().checked_sub(1)?,
                name => all.iter().position(|it| it.name() == name)?,
            });
        }
        let parameters = places.iter().map(|&it| all.get(it).copied()).collect::<Option<_>>()?;
        let is_left_out = |index: &usize| !places.contains(index) && Some(*index) != rest;
        let mut left_out = (0..all.len()).filter(is_left_out).peekable();
        let uses_defaults = left_out.peek().is_some();
        let inherits_defaults = function.has(Flags::OVERRIDE)
            && function
                .semantics()
                .nominal
                .is_some_and(|it| it.overloading == Overloading::BySpecificity);
        for index in left_out.filter(|&it| !all[it].has(Flags::OPTIONAL)) {
            let has_default = |base: &Definition<'s>| {
                base.children_of_kind(Kind::Parameter)
                    .nth(index)
                    .is_some_and(|it| it.has(Flags::OPTIONAL))
            };
            let bases = if inherits_defaults { self.overridden(function) } else { return None };
            if !bases.is_empty() && !bases.iter().any(has_default) {
                return None;
            }
        }
        Some(Arrangement { parameters, uses_defaults, is_variadic: rest.is_some() })
    }
}
