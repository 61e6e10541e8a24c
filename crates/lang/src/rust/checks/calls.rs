//! How arguments are passed.

use sextant_facts::{Flags, Kind, MarkKind, MentionKind, Origin, Span, Symbol};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{CallChecks, Parameter, ResolvedCall};
use sextant_verify::view::TreeFacts;

use super::receivers::{is_on_borrowed_self, may_be_wrappers};
use crate::rust::Rust;
use crate::rust::standard_methods::Provider;

impl CallChecks for Rust {
    fn checks_calls(&self, _: &File) -> bool {
        true
    }

    /// A dot supplies it, and a path does not.
    fn supplies_receiver(&self, call: ResolvedCall<'_, '_>) -> Option<bool> {
        let ResolvedCall { function, name, .. } = call;
        if function.kind() != Kind::Method {
            return Some(call.is_bound);
        }
        if !name.receiver.is_dotted() {
            return Some(false);
        }
        (!may_be_wrappers(call.caller.facts, name)
            && !function.symbol().flags.contains(Flags::STATIC))
        .then_some(true)
    }

    fn doubt_about_call(&self, call: ResolvedCall<'_, '_>) -> Option<&'static str> {
        let function = call.function.symbol();
        let header = Span::new(function.at, function.header_end);
        if call.caller.facts.marked(MarkKind::MacroArgument).any(|it| it.contains(call.name.at)) {
            Some("a macro may rewrite it")
        } else if call
            .function
            .facts
            .marked(MarkKind::ConditionalCode)
            .any(|it| header.contains(it.start))
        {
            Some("the parameters differ between builds")
        } else if call.function.kind() == Kind::Method && is_out_of_reach(call) {
            Some("the method is private, so the compiler looks further")
        } else if may_reach_trait_first(call) {
            Some("a trait's method of its name may come first")
        } else {
            is_hidden_by_macro(call).then_some("a macro declares a function of its name")
        }
    }

    fn may_stand_in(&self, function: Definition<'_>, namesake: Definition<'_>) -> bool {
        namesake.kind().is_callable()
            && (namesake.file == function.file
                || function.kind() == Kind::Method
                || namesake.symbol().flags.contains(Flags::CONDITIONAL))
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

fn is_out_of_reach(
    ResolvedCall { tree, caller, name, function, .. }: ResolvedCall<'_, '_>,
) -> bool {
    let mut around = std::iter::successors(function.parent(), |it| it.parent());
    let is_outside = |module: Definition<'_>| {
        module.file != caller.file || !module.symbol().span.contains(name.at)
    };
    !function.has(Flags::EXPORTED)
        && (!tree.can_reach(caller.file, function)
            || around.find(|it| it.kind() == Kind::Module).is_some_and(is_outside))
}

/// The compiler tries a receiver as it is, then borrowed, then dereferenced. Inference skips those
/// steps, so a trait's method on the value or on a pointer to it may precede the type's own.
fn may_reach_trait_first<'s>(call: ResolvedCall<'_, 's>) -> bool {
    let (tree, method) = (call.tree, call.function.name());
    let Some(block) = call.function.owner().filter(|it| it.kind() == Kind::Impl) else {
        return false;
    };
    if !call.name.receiver.is_dotted() || is_on_borrowed_self(call.caller.facts, call.name) {
        return false;
    }
    let has_library_trait = || {
        let mut types = tree.named(block.name()).into_iter().filter(|it| it.kind().is_type());
        types.any(|it| tree.may_inherit_unseen(it, method))
    };
    // An `impl` stands for itself if it is for a library's type, or for every type.
    let may_apply = |declaring: Definition<'s>| {
        declaring.kind() == Kind::Trait
            && (tree.subtypes(declaring).iter())
                .any(|it| it.kind() == Kind::Impl || it.name() == block.name())
    };
    let is_inherent = block.symbol().bases.len == 0;
    Provider::Universal.has(method)
        || (is_inherent && Provider::Trait.has(method) && has_library_trait())
        || (is_inherent && tree.named(method).iter().filter_map(|it| it.owner()).any(may_apply))
}

/// Whether a macro earlier in the function spells out a `fn` of this name, which hides any other.
fn is_hidden_by_macro(ResolvedCall { caller, name, .. }: ResolvedCall<'_, '_>) -> bool {
    let facts = caller.facts;
    let can_be_hidden = match name.origin {
        Origin::Bound(id) => !facts[id].flags.contains(Flags::LOCAL),
        Origin::Free(_) => true,
        Origin::Member(_) => false,
    };
    let functions = facts.symbols_around(name.at).filter(|(_, it)| it.kind.is_callable());
    let Some(body) = functions.map(|(_, it)| it.header_end).min() else { return false };
    let text = &facts[name.name];
    let in_tokens = facts.mentions_of(text).filter(|it| it.kind == MentionKind::Declared);
    let parsed = facts.symbols_named(text).filter(|(_, it)| it.kind.is_callable());
    let mut declared = in_tokens.map(|it| it.at).chain(parsed.map(|(_, it)| it.at));
    can_be_hidden && declared.any(|at| (body..name.at).contains(&at))
}
