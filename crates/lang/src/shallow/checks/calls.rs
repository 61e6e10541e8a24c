//! Calls are matched by name alone, so none is checked.

use sextant_facts::Symbol;
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{CallChecks, Parameter, ResolvedCall};
use sextant_verify::view::TreeFacts;

use super::BasicChecks;

impl CallChecks for BasicChecks {
    fn checks_calls(&self, _: &File) -> bool {
        false
    }

    fn supplies_receiver(&self, _: ResolvedCall<'_, '_>) -> Option<bool> {
        None
    }

    fn doubt_about_call(&self, _: ResolvedCall<'_, '_>) -> Option<&'static str> {
        Some("its function is known only by name")
    }

    fn may_stand_in(&self, _: Definition<'_>, _: Definition<'_>) -> bool {
        true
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
