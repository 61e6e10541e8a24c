//! Expressions, and the values that they give to variables.

use sextant_facts::{Expr, ImportKind, ReceiverForm, Role, Span};

use super::declarations::{assign_field, constant, define_method, is_constant};
use super::{SELF, bare, rails, this};
use crate::by_name::at_top_level;
use crate::locals::{one_of, result_of};
use crate::shallow::extract::{Ast, Walker};

/// A variable, or else a call without arguments.
pub(super) fn identifier(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    walker.locals.get(walker.text(node)).unwrap_or_else(|| {
        let callee = on_self(walker, node.span(), Role::Call);
        let receiver = this(walker);
        result(walker, receiver, walker.text(node), callee)
    })
}

/// A method that is named with no receiver.
pub(super) fn on_self(walker: &mut Walker<'_>, name: Span, role: Role) -> Expr {
    let word = walker.word(name);
    match walker.locals.get(SELF) {
        Some(Expr::Symbol(_)) if name.of(walker.text) == "new" => {
            walker.own_construction(name);
            walker.out.member_after(ReceiverForm::None, walker.this, word, role)
        }
        Some(this) => walker.out.member_after(ReceiverForm::None, this, word, role),
        None => walker.out.free(word, role),
    }
}

fn result(walker: &mut Walker<'_>, receiver: Expr, name: &str, callee: Expr) -> Expr {
    match name {
        "new" => walker.out.instance(receiver),
        "class" => walker.out.derive(receiver, sextant_facts::Node::TypeOf),
        "dup" | "clone" | "freeze" | "tap" => receiver,
        _ => result_of(&mut walker.out, callee),
    }
}

pub(super) fn instance_variable(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let role = if role == Role::Write { role } else { Role::Read };
    walker.locals.get(SELF).map_or(Expr::Unknown, |this| walker.used(Some(this), node.span(), role))
}

/// `A::B`, or `::B` at the top level.
pub(super) fn constant_path(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let Some(name) = node.field("name") else { return opaque(walker, node, role) };
    let before = if role == Role::Inherit { Role::Qualifier } else { Role::Read };
    match node.field("scope") {
        Some(scope) => {
            let base = walker.walk(scope, before);
            walker.used(Some(base), name.span(), role)
        }
        None => {
            let word = walker.word(name.span());
            let value = at_top_level(&mut walker.out, word, role);
            walker.bases.extend((role == Role::Inherit).then_some(value));
            value
        }
    }
}

pub(super) fn call(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let (receiver, method) = (node.field("receiver"), node.field("method"));
    let name = method.map_or("", |it| walker.text(it));
    if receiver.is_none() && is_declaration(walker, node, name) {
        return Expr::Unknown;
    }
    let base = receiver.map(|it| walker.walk(it, Role::Read));
    let role = if role == Role::Write { role } else { Role::Call };
    let callee = match (method.filter(|it| it.is("identifier") || it.is("constant")), base) {
        (None, _) => Expr::Unknown,
        (Some(method), None) => on_self(walker, method.span(), role),
        (Some(method), base) => walker.used(base, method.span(), role),
    };
    let outside = walker.locals.checkpoint();
    if !rails::arguments(walker, node, name, base)
        && let Some(arguments) = node.field("arguments")
    {
        walker.all_but(arguments, None);
    }
    node.field("block").map(|it| walker.walk(it, Role::Read));
    rails::leave_block(walker, outside);
    // What these make has the methods of something else.
    let makes_another = receiver.is_some_and(|it| {
        matches!(walker.text(it), "Class" | "Module" | "Struct" | "SimpleDelegator" | "Proc")
    });
    let receiver = if makes_another { Expr::Unknown } else { base.unwrap_or_else(|| this(walker)) };
    result(walker, receiver, name, callee)
}

/// Reads a call that imports, mixes in or defines something, and says whether that is all it does.
fn is_declaration(walker: &mut Walker<'_>, node: Ast<'_>, name: &str) -> bool {
    let arguments = || node.every("argument_list").flat_map(Ast::children);
    let symbols = || arguments().filter(|argument| argument.is("simple_symbol"));
    match name {
        "require" | "require_relative" | "load" | "autoload"
            if let Some(path) = arguments().find(|argument| argument.is("string")) =>
        {
            let kind =
                if name == "require_relative" { ImportKind::File } else { ImportKind::Static };
            walker.file_import(path, kind);
            walker.all_but(path, None);
        }
        "attr_reader" | "attr_writer" | "attr_accessor" => {
            symbols().for_each(|name| _ = define_method(walker, bare(name), node));
        }
        "include" | "extend" | "prepend" if walker.is_in_type() => {
            for module in arguments() {
                walker.walk(module, if is_constant(module) { Role::Inherit } else { Role::Read });
            }
        }
        "alias_method" | "define_method" => {
            symbols().next().map(|name| define_method(walker, bare(name), node));
            return false;
        }
        _ => return false,
    }
    true
}

/// `{ total: }` reads `total`.
pub(super) fn pair(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    if let (Some(key), None) = (node.field("key"), node.field("value"))
        && key.is("hash_key_symbol")
    {
        identifier(walker, key, role);
    }
    opaque(walker, node, role)
}

/// Its value is none of those inside it.
pub(super) fn opaque(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    walker.all_but(node, None);
    Expr::Unknown
}

/// Assigning is how constants and variables come to be.
pub(super) fn assignment(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let (Some(target), Some(right)) = (node.field("left"), node.field("right")) else {
        return opaque(walker, node, role);
    };
    if target.is("constant") {
        constant(walker, node, target, right);
        return Expr::Unknown;
    }
    let operator = Span::new(target.span().end, right.start().max(target.span().end));
    let (operator, given) = (operator.of(walker.text).trim(), walker.walk(right, Role::Read));
    let mut value = if matches!(operator, "=" | "||=") { given } else { Expr::Unknown };
    if target.is("identifier") {
        let name = walker.text(target);
        if let Some(before) = walker.locals.get(name).filter(|_| operator != "=") {
            value = one_of(&mut walker.out, before, value);
        }
        walker.locals.set(name, value);
    } else {
        let written = walker.walk(target, Role::Write);
        if target.is("instance_variable") {
            assign_field(walker, written, value, node.span());
        }
    }
    value
}

pub(super) fn conditional(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let values: Vec<_> = node.children().map(|it| walker.walk(it, Role::Read)).collect();
    let [_, one, other] = values[..] else { return Expr::Unknown };
    one_of(&mut walker.out, one, other)
}

/// In `body if condition`, the condition runs first.
pub(super) fn modified(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (body, outside) = (node.field("body"), walker.locals.checkpoint());
    walker.all_but(node, body);
    body.map(|it| walker.walk(it, Role::Read));
    walker.locals.merge(outside, &mut walker.out);
    Expr::Unknown
}

pub(super) fn rescue(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (mut error, outside) = (None, walker.locals.checkpoint());
    for class in node.field("exceptions").into_iter().flat_map(Ast::children) {
        let class = walker.walk(class, Role::Read);
        let instance = walker.out.instance(class);
        error = Some(one_of(&mut walker.out, error.unwrap_or(Expr::Nothing), instance));
    }
    if let Some(name) = node.field("variable").and_then(Ast::first) {
        // A library's class of errors may be the base of the project's.
        let is_one_kind =
            node.field("exceptions").is_some_and(|it| !walker.text(it).contains("StandardError"));
        walker.locals.set(walker.text(name), error.filter(|_| is_one_kind).unwrap_or_default());
    }
    node.field("body").map(|it| walker.walk(it, Role::Read));
    walker.locals.merge(outside, &mut walker.out);
    Expr::Unknown
}

/// A block's own variables end with it, and what it assigns to others is no longer known.
pub(super) fn block(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let outside = walker.locals.checkpoint();
    node.field("parameters").map(|it| walker.walk(it, Role::Read));
    let inside = walker.locals.checkpoint();
    walker.all_but(node, node.field("parameters"));
    let assigned = walker.locals.assigned_since(inside);
    walker.locals.restore(outside);
    for name in assigned {
        if name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && walker.locals.get(name).is_some()
        {
            walker.locals.set(name, Expr::Unknown);
        }
    }
    Expr::Unknown
}
