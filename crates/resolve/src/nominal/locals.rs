//! The names that a file binds, and the members that may hide them.

use sextant_facts::{Flags, Kind, SymbolId};

use super::scopes::own_instance;
use super::{Query, Reached};
use crate::Definition;
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::value::Value;
use crate::walk::Walk;

impl<'s> Walk<'_, 's> {
    /// A name that its file binds. A variable that cannot be called hides no function.
    pub(super) fn local(&mut self, query: Query<'s>, binding: Definition<'s>) -> Reached<'s> {
        if let Some(given) = self.outer_parameter(query, binding) {
            return Reached { given: Some(given), ..Meaning::Found(binding).into() };
        }
        if let Some(field) = self.field_over(query, binding) {
            return field;
        }
        if query.space != Space::Call {
            let is_value = query.space == Space::Value
                && matches!(binding.kind(), Kind::Parameter | Kind::Variable);
            let behind = if is_value { self.type_behind(query, binding) } else { None };
            return behind.unwrap_or_else(|| Meaning::Found(binding).into());
        }
        if self.may_be_inert(query, binding) {
            let function = self.bare(query, binding.symbol().scope);
            return self.function_or_value(query, function, Meaning::Found(binding).into());
        }
        let own = if binding.kind().is_callable() {
            let overloads: Definitions<'s> = binding.history().collect();
            self.pick(query, &overloads, None)
        } else {
            let value = self.value(binding);
            let is_inert = !binding.kind().is_type()
                && self.is_no_function(query.language, &value)
                && !self.has_call_operator(query, &value);
            (!is_inert).then(|| Meaning::Found(binding).into())
        };
        own.filter(Reached::is_settled)
            .or_else(|| Some(self.bare(query, binding.symbol().scope)).filter(Reached::is_settled))
            .unwrap_or_else(|| Meaning::Found(binding).into())
    }

    /// Whether a call has reached a value that is not known to be a function, and so may go past it.
    pub(super) fn may_be_inert(&mut self, query: Query<'s>, found: Definition<'s>) -> bool {
        let is_value = !found.kind().is_callable() && !found.kind().is_type();
        query.space == Space::Call && query.language.has_implicit_receivers && is_value && {
            let value = self.value(found);
            self.function_type(query.language, &value).is_none()
                && !self.has_call_operator(query, &value)
        }
    }

    /// Whether a value can be called by way of a method, such as `invoke`.
    pub(super) fn has_call_operator(&mut self, query: Query<'s>, value: &Value<'s>) -> bool {
        self.through(query.source, value, query.source.library().call).is_some()
    }

    /// What a call that may go past a value means, given what lies past it.
    pub(super) fn function_or_value(
        &mut self,
        query: Query<'s>,
        function: Reached<'s>,
        held: Reached<'s>,
    ) -> Reached<'s> {
        let value = held.candidates()[0];
        let is_own_start =
            value.file == query.source.file && value.symbol().span.contains(query.used.at);
        match self.value(value) {
            of if !function.is_settled() && !is_own_start => {
                if self.is_no_function(query.language, &of) { function } else { held }
            }
            Value::Unknown if !is_own_start => {
                let all = function.candidates().iter().copied().chain([value]);
                Reached { meaning: Meaning::OneOf(all.collect()), ..function }
            }
            _ => function,
        }
    }

    /// The field that a variable's name means, or may mean, where it is used.
    fn field_over(&mut self, query: Query<'s>, binding: Definition<'s>) -> Option<Reached<'s>> {
        if query.language.has_implicit_receivers || query.space != Space::Value {
            return None;
        }
        // The variable of a negated pattern is not in scope everywhere after it.
        if binding.has(Flags::CONDITIONAL) && binding.kind() == Kind::Variable {
            let field = *self.bare(query, binding.symbol().scope).candidates().first()?;
            return Some(Meaning::OneOf([binding, field].into()).into());
        }
        let class = class_between(query, binding)?;
        let reached = self.on_receiver(query, &own_instance(class), false);
        if reached.is_settled() {
            return Some(reached);
        }
        (self.has_unseen(query.language, &Value::object(class), query.name) == Some(true))
            .then(|| Meaning::OneOf([binding].into()).into())
    }

    /// An unwritten parameter is that of a closure further out, if its own takes none.
    fn outer_parameter(&mut self, query: Query<'s>, binding: Definition<'s>) -> Option<Value<'s>> {
        let facts = binding.facts;
        let is_unwritten = binding.kind() == Kind::Parameter && binding.has(Flags::IMPLICIT);
        let &outer = facts[binding.symbol().bases].first().filter(|_| is_unwritten)?;
        let &wanted = facts[binding.parent()?.symbol().bases].first()?;
        let wanted = self.evaluate(query.source, wanted);
        let takes_none = self.function_type(query.language, &wanted)?.len() == 1;
        takes_none.then(|| self.evaluate(query.source, outer))
    }
}

/// The class whose members are nearer to a use than the variable is: one inside the variable's
/// function, or the one whose header declares the variable.
fn class_between<'s>(query: Query<'s>, binding: Definition<'s>) -> Option<Definition<'s>> {
    let (facts, at) = (binding.facts, query.used.at);
    if binding.kind() == Kind::Parameter && binding.parent()?.kind().is_type() {
        return binding.parent();
    }
    let later = binding.id.index() + 1..binding.parent()?.symbol().descendants_end as usize;
    let mut types = later.map(SymbolId::new).filter(|&it| facts[it].kind.is_type());
    let class = types.rfind(|&it| (facts[it].header_end..facts[it].span.end).contains(&at))?;
    Some(binding.source().definition(class))
}
