//! Written types. An optional, `any` or `some` is taken for the type inside it.

use sextant_facts::{Expr, Node, Role};

use crate::shallow::extract::{Ast, Walker};

pub(super) fn is_type(node: Ast<'_>) -> bool {
    node.kind().name.ends_with("type") || node.is("type_annotation")
}

/// A value of the last type that is written directly in `node`.
pub(super) fn written(walker: &mut Walker<'_>, node: Ast<'_>) -> Option<Expr> {
    let of = walker.walk(node.children().filter(|it| is_type(*it)).last()?, Role::Type);
    Some(walker.out.instance(of))
}

/// `A`, `A.B<C>`
pub(super) fn named(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let role = if role == Role::Read { Role::Type } else { role };
    let is_name = |it: &Ast<'_>| it.is("type_identifier");
    let last = node.children().filter(is_name).last().unwrap_or(node).span();
    let mut value = None;
    for part in node.children().chain(Some(node).filter(is_name)) {
        let (role, text) =
            (if part.span() == last { role } else { Role::Qualifier }, walker.text(part));
        value = match (value, text) {
            _ if !is_name(&part) => {
                walker.all_but(part, None);
                continue;
            }
            (None, "Self") => Some(walker.this),
            (None, "Any" | "AnyObject" | "Optional") | (Some(_), "Type") => Some(Expr::Unknown),
            (None, _) if let Some(parameter) = walker.locals.get(text) => Some(parameter),
            _ => Some(walker.used(value, part.span(), role)),
        };
    }
    value.unwrap_or_default()
}

/// `[A]`, `[K: V]`
pub(super) fn collection(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let parts: Vec<_> = node.children().map(|it| walker.walk(it, Role::Type)).collect();
    match parts[..] {
        [item] => walker.out.node(Node::Sequence(item)),
        [key, value] => walker.out.node(Node::Map(key, value)),
        _ => Expr::Unknown,
    }
}

/// A type whose values we do not follow. The names of its parts are no uses.
pub(super) fn other(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    for part in node.children().filter(|it| !it.is("simple_identifier")) {
        match part.is("tuple_type_item") {
            true => other(walker, part, Role::Type),
            false => walker.walk(part, Role::Type),
        };
    }
    Expr::Unknown
}
