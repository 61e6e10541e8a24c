//! The variables that patterns, conditions and loops declare.

use sextant_facts::{Expr, Node, Role, Span};

use super::types;
use crate::shallow::extract::{Ast, Walker};

pub(super) fn declare(walker: &mut Walker<'_>, name: Ast<'_>, value: Expr) {
    walker.locals.set(walker.text(name).trim_matches('`'), value);
}

pub(super) fn pattern(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    bind(walker, node, false, Expr::Unknown);
    Expr::Unknown
}

/// `value` is that of the whole pattern. After `let`, every plain name in one is a new variable.
fn bind(walker: &mut Walker<'_>, node: Ast<'_>, mut is_binding: bool, value: Expr) {
    let is_cast = node.children().last().is_some_and(types::is_type);
    let value = match node.children().count() {
        _ if is_cast => types::written(walker, node).unwrap_or_default(),
        _ if walker.text(node).contains('(') => Expr::Unknown,
        _ => value,
    };
    let mut owner = Expr::Unknown;
    for part in node.children() {
        match part.kind().name {
            "value_binding_pattern" => is_binding = true,
            "pattern" => bind(walker, part, is_binding, value),
            "simple_identifier" if is_case(walker, part) => {
                walker.used(Some(owner), part.span(), Role::Read);
            }
            "simple_identifier" if is_label(walker, part, node) => {}
            "simple_identifier" if is_binding || part.place() == "bound_identifier" => {
                declare(walker, part, value);
            }
            _ if is_cast && types::is_type(part) => {}
            _ => owner = walker.walk(part, Role::Read),
        }
    }
}

fn is_case(walker: &Walker<'_>, name: Ast<'_>) -> bool {
    walker.text[..name.start() as usize].ends_with('.')
}

fn is_label(walker: &Walker<'_>, name: Ast<'_>, around: Ast<'_>) -> bool {
    Span::new(name.span().end, around.span().end).of(walker.text).starts_with(':')
}

/// `if let a = b, case .c(let d) = e { ... }`. What a `guard` declares lasts beyond it.
pub(super) fn conditions(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (outside, is_guard) = (walker.locals.checkpoint(), node.is("guard_statement"));
    let (mut parts, mut is_binding) = (node.children().peekable(), false);
    while let Some(part) = parts.next() {
        match part.kind().name {
            "value_binding_pattern" => is_binding = true,
            "else" if !is_guard => walker.locals.restore(outside),
            "pattern" => bind(walker, part, is_binding, Expr::Unknown),
            "simple_identifier" if is_case(walker, part) => {
                walker.used(Some(Expr::Unknown), part.span(), Role::Read);
            }
            "simple_identifier" if part.place() == "bound_identifier" => {
                let written = parts.next_if(|it| it.is("type_annotation"));
                let end = written.unwrap_or(part).span().end;
                let is_value = |it: &Ast<'_>| {
                    Span::new(end, it.start().max(end)).of(walker.text).trim() == "="
                };
                // `if let a` unwraps the `a` that is in sight.
                let given = walker.walk(parts.next_if(is_value).unwrap_or(part), Role::Read);
                let written = written.and_then(|it| types::written(walker, it));
                declare(walker, part, written.unwrap_or(given));
                is_binding = false;
            }
            _ => {
                walker.walk(part, Role::Read);
                is_binding &= types::is_type(part);
            }
        }
    }
    if !is_guard {
        walker.locals.restore(outside);
    }
    Expr::Unknown
}

pub(super) fn for_loop(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let all = node.field("collection").map(|it| walker.walk(it, Role::Read)).unwrap_or_default();
    let (item, outside) = (walker.out.derive(all, Node::Element), walker.locals.checkpoint());
    for part in node.children().filter(|it| it.place() != "collection") {
        match part.place() {
            "item" => bind(walker, part, !walker.text(part).starts_with("case"), item),
            _ => _ = walker.walk(part, Role::Read),
        }
    }
    walker.locals.restore(outside);
    Expr::Unknown
}

/// `[name = value]`, or a variable that is captured as it is.
pub(super) fn capture(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.at("simple_identifier") else { return Expr::Unknown };
    let value = walker.walk(node.field("value").unwrap_or(name), Role::Read);
    declare(walker, name, value);
    Expr::Unknown
}
