//! How arguments are passed.

use sextant_facts::{Flags, Kind, Symbol};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{CallChecks, Parameter, ResolvedCall};
use sextant_verify::view::TreeFacts;

use crate::go::Go;

impl CallChecks for Go {
    fn checks_calls(&self, _: &File) -> bool {
        true
    }

    /// `Shape.Area(s)` passes a receiver that an interface's method does not declare.
    fn supplies_receiver(&self, call: ResolvedCall<'_, '_>) -> Option<bool> {
        let ResolvedCall { function, is_bound, .. } = call;
        let declares_one = || {
            function.facts.children(function.id).any(|(_, it)| it.flags.contains(Flags::RECEIVER))
        };
        (is_bound || function.kind() != Kind::Method || declares_one()).then_some(is_bound)
    }

    fn doubt_about_call(&self, _: ResolvedCall<'_, '_>) -> Option<&'static str> {
        None
    }

    fn may_stand_in(&self, function: Definition<'_>, namesake: Definition<'_>) -> bool {
        namesake.kind().is_callable() && namesake.file.folder() == function.file.folder()
    }

    fn implicit_constructor<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        _: Definition<'s>,
    ) -> Option<Vec<Parameter<'s>>> {
        None
    }

    fn keeps_signature(&self, _: Definition<'_>) -> bool {
        false
    }

    fn is_optional_by_type<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>, _: &Symbol) -> bool {
        false
    }

    fn overloads_hide_implementation(&self) -> bool {
        false
    }

    fn overrides_may_differ(&self, _: Definition<'_>) -> bool {
        false
    }
}
