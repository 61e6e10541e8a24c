//! What `call-mismatch` asks.

use sextant_facts::{Flags, Reference, Symbol};
use sextant_index::File;
use sextant_resolve::Definition;

use crate::view::{FileFacts, TreeFacts};

/// A call that the resolver has followed to one function.
#[derive(Clone, Copy)]
pub struct ResolvedCall<'c, 's> {
    /// The tree that it is in.
    pub tree: TreeFacts<'c, 's>,
    /// The file that it is in.
    pub caller: FileFacts<'s>,
    /// The name by which it reaches the function.
    pub name: &'s Reference,
    /// The function, or a class that has no written constructor.
    pub function: Definition<'s>,
    /// Whether the resolver takes the receiver to be supplied without being written.
    pub is_bound: bool,
}

/// A parameter, as a caller meets it.
pub struct Parameter<'s> {
    /// Empty for a pattern.
    pub name: &'s str,
    /// How it may be passed, and whether it must be.
    pub flags: Flags,
}

/// How a language passes arguments.
pub trait CallChecks {
    /// Whether calls and functions in this file must agree on their arguments.
    fn checks_calls(&self, file: &File) -> bool;

    /// Whether the call supplies the function's receiver; none if it may reach something else.
    fn supplies_receiver(&self, call: ResolvedCall<'_, '_>) -> Option<bool>;

    /// Why the call may never be made as it is written, if there is a reason.
    fn doubt_about_call(&self, call: ResolvedCall<'_, '_>) -> Option<&'static str>;

    /// The parameters of a class with no written constructor; none unless they are certain.
    fn implicit_constructor<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        class: Definition<'s>,
    ) -> Option<Vec<Parameter<'s>>>;

    /// Whether a function that is [`Flags::DECORATED`] still takes its parameters as written.
    fn keeps_signature(&self, function: Definition<'_>) -> bool;

    /// Whether a parameter's type lets a caller leave it out.
    fn is_optional_by_type<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        function: Definition<'s>,
        parameter: &Symbol,
    ) -> bool;

    /// Whether a call of `function` may reach a definition of the same qualified name instead: an
    /// overload, or its twin for another build.
    fn may_stand_in(&self, function: Definition<'_>, namesake: Definition<'_>) -> bool;

    /// Whether callers meet only the overloads of a function that has some, and not its body.
    fn overloads_hide_implementation(&self) -> bool;

    /// Whether a call of a method may be meant for an override that takes other arguments.
    fn overrides_may_differ(&self, method: Definition<'_>) -> bool;
}
