//! What a name stands for, going by its file's imports.

use sextant_facts::{Decorator, Expr, Facts, Kind, Origin, ReferenceId, Symbol};

/// The module that a name comes from, and what it is called there: `("typing", "Final")` for
/// `t.Final` after `import typing as t`.
pub(super) fn source_of(facts: &Facts, name: ReferenceId) -> Option<(&str, &str)> {
    let imported = |name: ReferenceId| match facts[name].origin {
        Origin::Bound(id) if facts[id].previous.is_none() => facts[id].value,
        _ => Expr::Reference(name),
    };
    let Expr::Reference(member) = imported(name) else { return None };
    let module = match facts[member].origin {
        Origin::Member(Expr::Reference(base)) => imported(base),
        Origin::Member(module) => module,
        _ => return None,
    };
    let Expr::Module(import) = module else { return None };
    Some((&facts[facts[import].specifier], &facts[facts[member].name]))
}

/// The same for what `from module import name` binds.
pub(super) fn source_of_import<'f>(
    facts: &'f Facts,
    binding: &Symbol,
) -> Option<(&'f str, &'f str)> {
    match binding.value {
        Expr::Reference(name) if binding.kind == Kind::Import => source_of(facts, name),
        _ => None,
    }
}

/// The same for a decorator, with or without arguments.
pub(super) fn source_of_decorator<'f>(
    facts: &'f Facts,
    decorator: &Decorator,
) -> Option<(&'f str, &'f str)> {
    match decorator.value {
        Expr::Call(call) => source_of(facts, facts.called(&facts[call])?),
        Expr::Reference(name) => source_of(facts, name),
        _ => None,
    }
}

/// The top-level package that a name comes from, and what it is called there: `("django", "Model")`
/// for `models.Model` after `from django.db import models`.
pub(super) fn package_of(facts: &Facts, written: Expr) -> Option<(&str, &str)> {
    let (mut value, mut name) = (facts.without_arguments(written), None);
    if let Expr::Call(call) = value {
        value = facts[call].callee;
    }
    loop {
        value = match value {
            Expr::Module(import) => {
                return facts[facts[import].specifier].split('.').next().zip(name);
            }
            Expr::Reference(id) => match facts[id].origin {
                Origin::Bound(it) if facts[it].kind == Kind::Import => facts[it].value,
                Origin::Member(base) => {
                    name = name.or(Some(&facts[facts[id].name]));
                    base
                }
                _ => return None,
            },
            _ => return None,
        };
    }
}
