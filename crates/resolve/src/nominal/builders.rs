//! The builders that generators write: `Cart.builder().owner(name).build()`.

use sextant_facts::Kind;

use super::{BUILDER, Query, Reached};
use crate::Definition;
use crate::library::Family;
use crate::meaning::{Meaning, Space};
use crate::value::Value;
use crate::walk::Walk;

/// The method that ends a builder's chain.
const FINISH: &str = "build";

impl<'s> Value<'s> {
    /// A value of a type that nobody wrote, whose members bear the names of the fields of `built`.
    pub fn builder_of(built: Definition<'s>) -> Self {
        Self::Library(Family::Other, [Self::object(built)].into(), BUILDER)
    }
}

impl<'s> Walk<'_, 's> {
    /// A member of a builder, which leads to the field that it sets.
    pub(super) fn on_builder(&mut self, query: Query<'s>, builder: &Value<'s>) -> Reached<'s> {
        let built = builder.item(0);
        let Value::Object(of, _) = built else { return Reached::default() };
        if query.source.rules().is_universal_member(query.name) {
            return Reached::on(builder, Meaning::External(None));
        }
        let field = self.namesakes(of, query.name).into_iter().find(|it| it.kind() == Kind::Field);
        let (meaning, given) = match field {
            _ if query.name == FINISH => (Meaning::External(None), Some(built)),
            Some(field) if query.space == Space::Call => {
                (Meaning::Found(field), Some(builder.clone()))
            }
            // Its value is not the field's.
            Some(field) => (Meaning::OneOf([field].into()), Some(Value::Unknown)),
            None => (Meaning::Absent(of), Some(builder.clone()).filter(|_| query.call.is_some())),
        };
        Reached { given, ..Reached::on(builder, meaning) }
    }
}
