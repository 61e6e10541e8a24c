//! What values and types amount to, for checks that set one against another.

use sextant_facts::{CallId, Expr};
use sextant_index::File;

use super::meaning::{Meaning, Space};
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Proof, Resolution, Resolver, Searched};

impl<'s> Resolver<'s> {
    /// What an expression evaluates to. This is inferred, and so is no proof by itself.
    pub fn evaluate(&self, file: &'s File, expr: Expr) -> Value<'s> {
        Walk::new(self).evaluate(self.source(file), expr)
    }

    /// What a call's callee declares for the argument at `position`, whatever the others are.
    pub fn parameter_type(&self, file: &'s File, call: CallId, position: usize) -> Value<'s> {
        let (source, mut walk) = (self.source(file), Walk::new(self));
        let callee = walk.evaluate(source, source.facts[call].callee);
        walk.parameter(&callee, position)
    }

    /// Instances of all that a type inherits from, embeds or implements.
    pub fn ancestors_of(&self, of: Definition<'s>) -> Vec<Value<'s>> {
        Walk::new(self).ancestors(of).to_vec()
    }

    /// The blocks that add members to a type from outside its declaration.
    pub fn extensions_of(&self, of: Definition<'s>) -> Vec<Definition<'s>> {
        Walk::new(self).extensions(of).definitions().to_vec()
    }

    /// The one member that a call of `name` on an instance of a type would reach.
    pub fn method_of(&self, of: Definition<'s>, name: &'s str) -> Resolution<'s> {
        let mut walk = Walk::new(self);
        match walk.in_type(of, name, Space::Call) {
            Meaning::Found(member) => Resolution::Found(member),
            Meaning::Absent(_)
                if !self.snapshot.is_partial()
                    && walk.lacks_member(of.source(), &Value::object(of), name, false) =>
            {
                Resolution::Missing(Proof::new(Searched::Type(of)))
            }
            _ => Resolution::Unknown,
        }
    }
}
