//! How arguments are passed. The resolver has weighed every overload before these are asked.

use sextant_facts::{Call, Flags, Kind, MarkKind, Symbol};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{CallChecks, Parameter, ResolvedCall};
use sextant_verify::view::TreeFacts;

use crate::nominal::Profile;

/// Whether a function, or a namesake that may be its overload, has `#if` among its parameters.
pub(super) fn varies_by_build<'s>(tree: TreeFacts<'_, 's>, function: Definition<'s>) -> bool {
    let varies = |it: Definition<'s>| {
        let header = it.symbol().at..it.symbol().header_end;
        it.facts.marked(MarkKind::ConditionalCode).any(|code| header.contains(&code.start))
    };
    varies(function) || tree.named(function.name()).into_iter().any(varies)
}

/// Whether a call names the parameter that takes all remaining arguments.
fn names_rest(call: ResolvedCall<'_, '_>) -> bool {
    let facts = call.caller.facts;
    let is_this = |it: &&Call| facts.called(it).is_some_and(|id| facts[id].at == call.name.at);
    let mut keywords = facts.calls.iter().filter(is_this).flat_map(|it| &it.keywords);
    let rest =
        call.function.children().find(|it| it.has(Flags::VARIADIC) && it.kind() == Kind::Parameter);
    rest.is_some_and(|rest| keywords.any(|&name| facts[name] == *rest.name()))
}

impl CallChecks for Profile {
    fn checks_calls(&self, _: &File) -> bool {
        !self.names.is_partial
    }

    fn supplies_receiver(&self, call: ResolvedCall<'_, '_>) -> Option<bool> {
        Some(call.is_bound)
    }

    fn doubt_about_call(&self, call: ResolvedCall<'_, '_>) -> Option<&'static str> {
        let is_compiled = (self.names.is_compiled)(call.tree, call.caller.file);
        let is_translated = call.function.file.language() != call.caller.file.language();
        (!is_compiled)
            .then_some("no build takes in its file")
            .or_else(|| {
                varies_by_build(call.tree, call.function).then_some("its parameters vary by build")
            })
            .or_else(|| names_rest(call).then_some("it passes the remaining arguments by name"))
            .or(is_translated.then_some("its compiler may add parameters or overloads"))
    }

    fn implicit_constructor<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        _: Definition<'s>,
    ) -> Option<Vec<Parameter<'s>>> {
        Some(Vec::new())
    }

    fn keeps_signature(&self, _: Definition<'_>) -> bool {
        true
    }

    fn is_optional_by_type<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>, _: &Symbol) -> bool {
        false
    }

    fn may_stand_in(&self, function: Definition<'_>, namesake: Definition<'_>) -> bool {
        let package = |it: Definition<'_>| it.facts.package_parts(Some(it.id)).join(".");
        namesake.kind().is_callable() && package(namesake) == package(function)
    }

    fn overloads_hide_implementation(&self) -> bool {
        false
    }

    fn overrides_may_differ(&self, _: Definition<'_>) -> bool {
        false
    }
}
