//! How arguments are passed.

use sextant_facts::{
    Call, Dialect, Expr, Facts, Flags, Kind, MarkKind, Node, Origin, Span, Symbol,
};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{CallChecks, Parameter, ResolvedCall};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::dataclass_constructor;
use super::names::is_fallback;
use crate::python::Python;
use crate::python::imported::source_of_decorator;
use crate::python::resolve::is_standard_python_module;

/// Whether the decorator of this module and name is known to pass its arguments on.
fn is_transparent(decorator: (&str, &str)) -> bool {
    matches!(
        decorator,
        ("functools", "cache" | "lru_cache")
            | ("contextlib", "contextmanager" | "asynccontextmanager")
            | ("warnings" | "typing_extensions" | "deprecated", "deprecated")
    )
}

impl CallChecks for Python {
    fn checks_calls(&self, file: &File) -> bool {
        file.dialect() != Dialect::PythonStub
    }

    fn supplies_receiver(&self, call: ResolvedCall<'_, '_>) -> Option<bool> {
        let ResolvedCall { function, is_bound, .. } = call;
        let is_certain = match (function.kind(), function.name()) {
            // A function that a class imports becomes a method, though it is not written as one.
            (Kind::Function, _) => !is_bound,
            // pytest passes the last two the class itself, with or without `@classmethod`.
            (Kind::Method, "__new__" | "setup_class" | "teardown_class") => false,
            // Something that we cannot see may make it a class method.
            (Kind::Method, _) if !is_bound => {
                receiver_name(function) != Some("cls") && !may_be_on_instance(call)
            }
            (Kind::Method, _) => {
                function.symbol().flags.contains(Flags::STATIC) || has_usual_receivers(function)
            }
            _ => true,
        };
        is_certain.then_some(is_bound)
    }

    fn doubt_about_call(&self, call: ResolvedCall<'_, '_>) -> Option<&'static str> {
        let imported = call.function.parent().unwrap_or(call.function).name();
        (is_fallback(call.caller.facts, imported)
            .then_some("its name is imported from one place or another"))
        .or_else(|| is_ruled_out(call).then_some("a type test rules its class out"))
    }

    fn implicit_constructor<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        class: Definition<'s>,
    ) -> Option<Vec<Parameter<'s>>> {
        dataclass_constructor::parameters(tree, class)
    }

    fn keeps_signature(&self, function: Definition<'_>) -> bool {
        let facts = function.facts;
        let mut rewriting =
            facts.decorators_of(function.symbol()).iter().filter(|it| it.may_rewrite);
        rewriting.all(|it| source_of_decorator(facts, it).is_some_and(is_transparent))
    }

    fn is_optional_by_type<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>, _: &Symbol) -> bool {
        false
    }

    fn may_stand_in(&self, function: Definition<'_>, namesake: Definition<'_>) -> bool {
        namesake.file == function.file
    }

    fn overloads_hide_implementation(&self) -> bool {
        false
    }

    fn overrides_may_differ(&self, method: Definition<'_>) -> bool {
        method.name() != "__init__"
    }
}

/// Whether the class in `Class.method()` has a decorator that may put an instance in its place.
fn may_be_on_instance(call: ResolvedCall<'_, '_>) -> bool {
    let may_be_replaced = |class: Definition<'_>| {
        class.facts.decorators_of(class.symbol()).iter().any(|it| {
            let module = source_of_decorator(class.facts, it).map(|(module, _)| module);
            it.may_rewrite && !module.is_some_and(is_standard_python_module)
        })
    };
    let written = match call.name.origin {
        Origin::Member(Expr::Reference(base)) => call.tree.definition(call.caller.file, base),
        _ => None,
    };
    // A variable leads to some class that has the method, which we take for its own.
    let class = written.filter(|it| it.kind() == Kind::Class).or(call.function.parent());
    class.is_some_and(may_be_replaced)
}

fn receiver_name(method: Definition<'_>) -> Option<&str> {
    let mut children = method.facts.children(method.id);
    children
        .find(|(_, it)| it.flags.contains(Flags::RECEIVER))
        .map(|(_, it)| &method.facts[it.name])
}

/// Some libraries write interfaces as classes whose methods leave `self` out.
fn has_usual_receivers(method: Definition<'_>) -> bool {
    let takes_self = |it: Definition<'_>| receiver_name(it) == Some("self");
    let siblings =
        method.symbol().parent.into_iter().flat_map(|class| method.facts.children(class));
    let mut siblings = siblings.map(|(id, _)| FileFacts::from(method).definition(id));
    takes_self(method) || siblings.any(|it| !it.name().starts_with("__") && takes_self(it))
}

/// Whether the call comes after `if isinstance(receiver, Class): return`, so that it never runs
/// on the class whose method we took it for.
fn is_ruled_out(call: ResolvedCall<'_, '_>) -> bool {
    let (facts, at) = (call.caller.facts, call.name.at);
    let (Origin::Member(Expr::Reference(base)), Some(class)) =
        (call.name.origin, call.function.parent())
    else {
        return false;
    };
    let is_in_same_function = |exit: &Span| {
        facts
            .symbols_around(at)
            .any(|(_, it)| it.kind.is_callable() && it.span.contains(exit.start))
    };
    let excludes = |test: &Call| {
        matches!(facts[test.arguments], [subject, classes]
            if names(facts, subject, &facts[facts[base].name]) && names(facts, classes, class.name()))
    };
    let mut exits =
        facts.marked(MarkKind::TypeExit).filter(|exit| exit.end <= at).filter(is_in_same_function);
    exits.any(|exit| {
        let is_first =
            |test: &&Call| facts.called(test).is_some_and(|it| facts[it].at == exit.start);
        // An argument that was not kept, as `Cart | Order` is not, may name any class.
        facts
            .calls
            .iter()
            .find(is_first)
            .is_none_or(|test| excludes(test) || test.arguments.len < 2)
    })
}

/// Whether an expression is `name`, or a choice of several that may include it.
fn names(facts: &Facts, expr: Expr, name: &str) -> bool {
    match expr {
        Expr::Reference(id) => facts[facts[id].name] == *name,
        Expr::Node(id) => match facts[id] {
            Node::Tuple(all) => facts[all].iter().any(|&it| names(facts, it, name)),
            _ => true,
        },
        _ => true,
    }
}
