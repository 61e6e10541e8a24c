//! How arguments are passed.

use sextant_facts::{Dialect, Expr, Facts, Flags, Kind, Node, Origin, Symbol};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{CallChecks, Parameter, ResolvedCall};
use sextant_verify::view::TreeFacts;

use super::names::is_merged;
use crate::typescript::TypeScript;
use crate::typescript::narrowing::{Member, Provenance, provenance};

/// More steps than this from a value to its source are a cycle.
const MAX_STEPS: usize = 32;

impl CallChecks for TypeScript {
    /// JavaScript allows any call, and a component's script may be JavaScript.
    fn checks_calls(&self, file: &File) -> bool {
        matches!(
            file.dialect(),
            Dialect::TypeScript | Dialect::Tsx | Dialect::TypeScriptDeclaration
        )
    }

    fn supplies_receiver(&self, call: ResolvedCall<'_, '_>) -> Option<bool> {
        let is_static = call.function.kind() == Kind::Method
            && call.function.symbol().flags.contains(Flags::STATIC);
        // An instance has no static members: there, this one hides a member of a base that we cannot see.
        let is_certain = match call.name.origin {
            Origin::Member(Expr::Reference(base)) if is_static => {
                call.tree.definition(call.caller.file, base)?.kind() == Kind::Class
            }
            Origin::Member(base) if is_static => matches!(base, Expr::Symbol(_)),
            _ => true,
        };
        is_certain.then_some(call.is_bound)
    }

    fn doubt_about_call(&self, call: ResolvedCall<'_, '_>) -> Option<&'static str> {
        is_required(call.caller.facts, call.name.origin)
            .then_some("what `require` returns is `any`, so the compiler allows any call")
            .or_else(|| {
                may_meet_override(call).then_some("its receiver may be narrowed to a subclass")
            })
    }

    fn implicit_constructor<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        class: Definition<'s>,
    ) -> Option<Vec<Parameter<'s>>> {
        let is_plain = class.file.dialect() != Dialect::TypeScriptDeclaration
            && !class.symbol().flags.contains(Flags::DECORATED)
            && class.symbol().bases.len == 0
            && !is_merged(tree, class);
        is_plain.then(Vec::new)
    }

    fn keeps_signature(&self, _: Definition<'_>) -> bool {
        false
    }

    /// A caller may leave out an argument whose type turns out to be `void`.
    fn is_optional_by_type<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        function: Definition<'s>,
        parameter: &Symbol,
    ) -> bool {
        let Expr::Node(node) = parameter.value else { return false };
        let Node::Instance(written) = function.facts[node] else { return false };
        let Expr::Reference(name) = function.facts.without_arguments(written) else { return false };
        tree.definition(function.file, name).is_some_and(|named| match named.kind() {
            Kind::TypeParameter => named.parent() != Some(function),
            Kind::Type => named.symbol().flags.contains(Flags::OPTIONAL),
            _ => false,
        })
    }

    fn may_stand_in(&self, function: Definition<'_>, namesake: Definition<'_>) -> bool {
        namesake.kind().is_callable()
            && (namesake.file == function.file || function.symbol().flags.contains(Flags::OVERLOAD))
    }

    fn overloads_hide_implementation(&self) -> bool {
        true
    }

    /// The compiler goes by the receiver's type. Whether that is in doubt depends on the call.
    fn overrides_may_differ(&self, _: Definition<'_>) -> bool {
        false
    }
}

/// Whether the compiler may know the receiver as a subclass whose method takes other arguments.
fn may_meet_override(
    ResolvedCall { tree, caller, name, function, .. }: ResolvedCall<'_, '_>,
) -> bool {
    let takes = |method: Definition<'_>| -> Vec<_> {
        let parameters = method.children_of_kind(Kind::Parameter);
        parameters.map(|it| it.symbol().flags & (Flags::OPTIONAL | Flags::VARIADIC)).collect()
    };
    let differs = |it: Definition<'_>| it.kind() != Kind::Method || takes(it) != takes(function);
    // It is annotated, cast, or has just passed `instanceof`.
    let names_its_class = matches!(name.origin, Origin::Member(Expr::Node(id))
        if matches!(caller.facts[id], Node::Instance(Expr::Reference(_))));
    function.kind() == Kind::Method
        && function.name() != "constructor"
        && !names_its_class
        && tree.overrides(function).into_iter().any(differs)
        && provenance(&Member {
            facts: caller.facts,
            name,
            definition: &|id| tree.definition(caller.file, id),
        }) != Provenance::Declared
}

/// Whether a name's value comes from a call of `require`, with no type written on the way.
fn is_required(facts: &Facts, origin: Origin) -> bool {
    let source = |origin| match origin {
        Origin::Bound(symbol) => Some(Expr::Symbol(symbol)),
        Origin::Member(base) => Some(base),
        Origin::Free(_) => None,
    };
    let steps = std::iter::successors(source(origin), |&value| match value {
        Expr::Reference(id) => source(facts[id].origin),
        Expr::Symbol(id) if !facts[id].flags.contains(Flags::ANNOTATED) => Some(facts[id].value),
        Expr::Call(id) => Some(facts[id].callee),
        Expr::Node(id) => match facts[id] {
            Node::Awaited(inner) | Node::Index(inner) => Some(inner),
            _ => None,
        },
        _ => None,
    });
    let Some(Expr::Module(import)) = steps.take(MAX_STEPS).last() else { return false };
    facts.mentions_of("require").any(|it| it.at == facts[import].span.start)
}
