//! Whether a call surely runs, and surely reaches a function that it does not fit.

use sextant_facts::{CallId, Flags, Kind, Reference};
use sextant_resolve::{Definition, is_nominal};

use super::signature::Signature;
use crate::Rule;
use crate::checks::{self, ResolvedCall};
use crate::rules::{Evidence, log_dropped};
use crate::view::{FileFacts, TreeFacts};

/// Shows that a call fits no signature that it could reach.
pub(crate) struct Mismatch<'s> {
    function: Definition<'s>,
    complaint: String,
}

impl Evidence for Mismatch<'_> {}

impl<'s> Mismatch<'s> {
    pub(crate) fn of(
        tree: TreeFacts<'_, 's>,
        caller: FileFacts<'s>,
        id: CallId,
        name: &'s Reference,
    ) -> Option<Self> {
        Self::by_count(tree, caller, id, name).or_else(|| Self::by_type(tree, caller, id, name))
    }

    fn by_type(
        tree: TreeFacts<'_, 's>,
        caller: FileFacts<'s>,
        id: CallId,
        name: &'s Reference,
    ) -> Option<Self> {
        let parameter = tree.refusing_parameter(caller.file, id)?;
        let function = parameter.parent()?;
        let call = ResolvedCall { tree, caller, name, function, is_bound: false };
        if let Some(why) = doubt_about(call) {
            log_dropped(Rule::CallMismatch, caller, name.at, why);
            return None;
        }
        let has_others = alternatives(tree, function).next().is_some();
        let others = if has_others { ", and fits no other overload" } else { "" };
        let complaint = format!("passes the wrong type for `{}`{others}", parameter.name());
        Some(Self { function, complaint })
    }

    fn by_count(
        tree: TreeFacts<'_, 's>,
        caller: FileFacts<'s>,
        id: CallId,
        name: &'s Reference,
    ) -> Option<Self> {
        let callee = tree.callee(caller.file, id)?;
        let function = overload_hiding(callee.function).unwrap_or(callee.function);
        let call = ResolvedCall { tree, caller, name, function, is_bound: callee.is_bound };
        let language = checks::of(caller.file);
        let is_bound = language.supplies_receiver(call)?;
        let complaint_of = |function| {
            Signature::of(tree, function, is_bound)?.complaint(caller.facts, &caller.facts[id])
        };
        let complaint = complaint_of(function)?;

        let doubt = doubt_about(call).or_else(|| {
            let may_fit = alternatives(tree, function).any(|it| complaint_of(it).is_none());
            may_fit.then_some("an overload, an override or a twin may fit")
        });
        if let Some(why) = doubt {
            log_dropped(Rule::CallMismatch, caller, name.at, why);
            return None;
        }
        let is_overload = |it: Definition<'_>| it.has(Flags::OVERLOAD) || is_nominal(it.file);
        let has_others = is_overload(function) && alternatives(tree, function).any(is_overload);
        let others = if has_others { ", and fits no other overload" } else { "" };
        Some(Self { function, complaint: complaint + others })
    }

    pub(crate) fn function(&self) -> Definition<'s> {
        self.function
    }

    /// What is wrong, as in "leaves out `zone`".
    pub(crate) fn complaint(&self) -> &str {
        &self.complaint
    }
}

/// The first overload of an implementation that callers do not meet.
fn overload_hiding(function: Definition<'_>) -> Option<Definition<'_>> {
    if function.has(Flags::OVERLOAD) || !checks::of(function.file).overloads_hide_implementation() {
        return None;
    }
    function.source().named(function.name()).find(|it| {
        it.kind() == function.kind()
            && it.symbol().scope == function.symbol().scope
            && it.has(Flags::OVERLOAD)
            && !it.has(Flags::PROPERTY)
            && it.has(Flags::STATIC) == function.has(Flags::STATIC)
    })
}

/// What else a call of `function` may reach.
fn alternatives<'s>(
    tree: TreeFacts<'_, 's>,
    function: Definition<'s>,
) -> impl Iterator<Item = Definition<'s>> {
    let (language, qualified) = (checks::of(function.file), merged_name(function));
    let in_scope = (function.facts.symbols_named(function.name()))
        .filter(move |(_, other)| other.scope == function.symbol().scope)
        .map(move |(id, _)| FileFacts::from(function).definition(id));
    let elsewhere = tree
        .named(function.name())
        .into_iter()
        .filter(|other| !other.symbol().flags.contains(Flags::LOCAL));
    let twins = elsewhere.chain(in_scope).filter(move |&other| {
        other != function
            && merged_name(other) == qualified
            && overload_hiding(other).is_none()
            && (language.may_stand_in(function, other)
                || (other.kind().is_callable() && augmentation_around(other).is_some()))
    });
    let is_dispatched = function.kind() == Kind::Method && language.overrides_may_differ(function);
    twins.chain(if is_dispatched { tree.overrides(function) } else { Vec::new() })
}

/// The qualified name, less a block around it that only adds to declarations made elsewhere.
fn merged_name(function: Definition<'_>) -> String {
    let name = function.qualified_name();
    let own = augmentation_around(function).and_then(|block| name.strip_prefix(block.name()));
    own.map_or(&*name, |own| own.trim_start_matches('.')).to_owned()
}

/// The module block around a definition, if it binds no name of its own: `declare global { .. }`.
fn augmentation_around(inner: Definition<'_>) -> Option<Definition<'_>> {
    let outermost = std::iter::successors(inner.parent(), |it| it.parent()).last();
    outermost.filter(|it| it.kind() == Kind::Module && it.has(Flags::UNSCOPED))
}

/// Why a call that does not fit may be no fault, whatever is wrong with it.
fn doubt_about(call: ResolvedCall<'_, '_>) -> Option<&'static str> {
    let is_guarded = call.caller.facts.is_guarded(call.name.at);
    (is_guarded.then_some("it may never run, or is expected to fail"))
        .or_else(|| checks::of(call.caller.file).doubt_about_call(call))
}
