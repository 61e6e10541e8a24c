//! Expressions, as far as they tell the type of a receiver.

use sextant_facts::{Expr, Node, Role, ScopeKind};

use super::types;
use crate::locals::result_of;
use crate::shallow::extract::{Ast, Walker};

pub(super) fn identifier(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    match walker.text(node).trim_matches('`') {
        "Self" => walker.this,
        name if name.starts_with('$') && name[1..].starts_with(char::is_numeric) => Expr::Unknown,
        // `$name` is the projection of the property `name`.
        name if name.len() > 1 && name.starts_with('$') => {
            let span =
                sextant_facts::Span::new(node.span().end - name.len() as u32 + 1, node.span().end);
            walker.used(None, span, role);
            Expr::Unknown
        }
        name => walker.locals.get(name).unwrap_or_else(|| walker.used(None, node.span(), role)),
    }
}

pub(super) fn member(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let (suffix, mut base) = (node.field("suffix"), Expr::Unknown);
    for part in node.children().filter(|it| it.place() != "suffix") {
        base =
            Some(walker.walk(part, Role::Read)).filter(|&it| it != Expr::Unknown).unwrap_or(base);
    }
    match suffix.and_then(|it| it.at("simple_identifier")) {
        Some(name) if walker.text(name) == "self" => base,
        Some(name) => walker.used(Some(base), name.span(), role),
        None => Expr::Unknown,
    }
}

/// `.name` is a member of whatever type is expected.
pub(super) fn prefixed(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let Some(target) = node.field("target").filter(|_| walker.text(node).starts_with('.')) else {
        return operation(walker, node, role);
    };
    // The grammar gives the dot all of `.a.b()`.
    let starts = |it: &Ast<'_>| it.is("simple_identifier") && it.start() == target.start();
    let Some(name) = target.descendants().find(starts) else { return opaque(walker, node, role) };
    let is_whole = name.span() == target.span();
    let value =
        walker.used(Some(Expr::Unknown), name.span(), if is_whole { role } else { Role::Read });
    if is_whole {
        return value;
    }
    let outside = walker.locals.checkpoint();
    walker.locals.set(walker.text(name), value);
    let value = walker.walk(target, role);
    walker.locals.restore(outside);
    value
}

/// The grammar takes `a + b.c()` for a call of `a + b.c`, so the role is the last operand's.
pub(super) fn operation(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let last = node.children().last();
    walker.all_but(node, last);
    last.map(|it| walker.walk(it, role));
    Expr::Unknown
}

pub(super) fn call(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (Some(function), Some(suffix)) = (node.first(), node.children().nth(1)) else {
        return opaque(walker, node, Role::Read);
    };
    let is_subscript = walker.text(suffix).starts_with('[');
    let callee = walker.walk(function, if is_subscript { Role::Read } else { Role::Call });
    // A name among the trailing closures is a label.
    for part in suffix.children().filter(|it| !it.is("simple_identifier")) {
        walker.walk(part, Role::Read);
    }
    if is_subscript {
        walker.out.derive(callee, Node::Index)
    } else {
        result_of(&mut walker.out, callee)
    }
}

/// `try a`, `await a`, `a!`
pub(super) fn operand(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let parts = node.children().filter(|it| !it.is("try_operator") && !it.is("bang"));
    parts.fold(Expr::Unknown, |_, it| walker.walk(it, role))
}

pub(super) fn cast(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    node.field("expr").map(|it| walker.walk(it, Role::Read));
    types::written(walker, node).unwrap_or_default()
}

/// Its value is none of those inside it, but for one in plain brackets.
pub(super) fn opaque(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let is_tuple = node.is("tuple_expression");
    if let Some(only) = node.first().filter(|_| is_tuple && node.children().count() == 1) {
        return walker.walk(only, Role::Read);
    }
    for part in node.children().filter(|it| !(is_tuple && it.place() == "name")) {
        walker.walk(part, Role::Read);
    }
    Expr::Unknown
}

pub(super) fn block(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let outside = walker.locals.checkpoint();
    walker.out.enter(ScopeKind::Function, None);
    if node.is("catch_block") {
        walker.locals.set("error", Expr::Unknown);
    }
    walker.all_but(node, None);
    walker.out.leave();
    walker.locals.restore(outside);
    Expr::Unknown
}
