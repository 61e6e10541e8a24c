//! Expressions and statements, and the values that they give to variables.

use sextant_facts::{Expr, MentionKind, Node, Role, Span};

use super::declarations::{IN_CLOSURE, RETURNING, declared, fill_property, unprefixed};
use super::{callables, docs};
use crate::locals::{one_of, result_of};
use crate::shallow::extract::{Ast, Walker};

pub(super) fn variable(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    match walker.text(node) {
        "$this" => {
            if walker.locals.get(IN_CLOSURE).is_some() {
                walker.out.mention(MentionKind::Narrowed, "this", node.start());
            }
            walker.out.instance(walker.this)
        }
        name => walker.locals.get(name).unwrap_or_default(),
    }
}

/// `a->name`, `A::$name`, and calls of `a->name` and `A::name`.
pub(super) fn member(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let (Some(before), Some(name)) = (node.first(), node.field("name")) else {
        walker.all_but(node, None);
        return Expr::Unknown;
    };
    let is_static = before.place() == "scope";
    let base = walker
        .walk(before, if is_static && is_name(before) { Role::Qualifier } else { Role::Read });
    let arguments = node.field("arguments");
    let role = match role {
        _ if arguments.is_some() => Role::Call,
        Role::Write => role,
        _ => Role::Read,
    };
    let member = if name.is("name") {
        walker.used(Some(base), name.span(), role)
    } else if is_static && arguments.is_none() && name.is("variable_name") {
        // Through an instance, so that a method of this name is not taken for it.
        let instance = walker.out.instance(base);
        walker.used(Some(instance), unprefixed(name.span()), role)
    } else {
        walker.walk(name, Role::Read);
        Expr::Unknown
    };
    match arguments {
        Some(arguments) => called(walker, member, name, arguments),
        None => member,
    }
}

fn is_name(node: Ast<'_>) -> bool {
    matches!(node.kind().name, "name" | "qualified_name" | "relative_name")
}

pub(super) fn call(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments"))
    else {
        walker.all_but(node, None);
        return Expr::Unknown;
    };
    let callee = walker.walk(function, if is_name(function) { Role::Call } else { Role::Read });
    let name = walker.text(function).trim_start_matches('\\');
    let mention = match name {
        "class_alias" | "define" => Some(MentionKind::Declared),
        "is_callable" | "defined" => Some(MentionKind::Probed),
        _ => Some(MentionKind::Probed).filter(|_| name.ends_with("_exists")),
    };
    if matches!(name, "isset" | "empty") {
        let members = arguments.descendants().filter(|it| it.is("member_access_expression"));
        for member in members.filter_map(|it| it.field("name")) {
            walker.out.mention(MentionKind::Probed, walker.text(member), member.start());
        }
    }
    if let Some(kind) = mention {
        // `method_exists(Cart::class, 'total')` takes the class for granted.
        let subjects = arguments
            .children()
            .skip(usize::from(matches!(name, "method_exists" | "property_exists")));
        for word in subjects
            .flat_map(Ast::descendants)
            .filter(|it| it.is("name") || it.is("string_content"))
        {
            let last = walker.text(word).rsplit(['\\', ':']).next().unwrap_or_default();
            walker.out.mention(kind, last, word.start());
        }
    }
    called(walker, if is_name(function) { callee } else { Expr::Unknown }, function, arguments)
}

/// Walks the arguments of a call of `name`, and gives its result.
fn called(walker: &mut Walker<'_>, callee: Expr, name: Ast<'_>, arguments: Ast<'_>) -> Expr {
    let name = walker.text(name);
    let outside = callables::enter_route_group(walker, name, callee);
    let values: Vec<_> = arguments.children().map(|it| walker.walk(it, Role::Read)).collect();
    outside.inspect(|&it| walker.locals.restore(it));
    callables::route(walker, name, arguments);
    let names_class = arguments.first().is_some_and(|it| walker.text(it).ends_with("::class"));
    match (name, values.first()) {
        // A container is asked for a service by its class.
        ("app" | "resolve" | "make" | "get", Some(&class)) if names_class => {
            walker.out.instance(class)
        }
        ("controller", Some(&class)) if names_class => {
            callables::controlled_by(walker, callee, class)
        }
        _ => result_of(&mut walker.out, callee),
    }
}

/// `A::NAME`. The value of `A::class` is the class.
pub(super) fn class_constant(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (Some(before), Some(name)) = (node.first(), node.children().nth(1)) else {
        return Expr::Unknown;
    };
    let base = walker.walk(before, if is_name(before) { Role::Qualifier } else { Role::Read });
    match walker.text(name) {
        "class" => base,
        _ if name.first().is_some() => walker.children(name, Role::Read),
        _ => walker.used(Some(base), name.span(), Role::Read),
    }
}

pub(super) fn creation(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(class) = node.first() else { return Expr::Unknown };
    let value = match walker.text(class) {
        "self" | "static" => walker.own_construction(class.span()),
        _ if is_name(class) => {
            let named = walker.walk(class, Role::Call);
            walker.out.constructed(named)
        }
        _ => walker.walk(class, Role::Read),
    };
    walker.all_but(node, Some(class));
    walker.out.instance(value)
}

pub(super) fn assignment(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let value = node.field("right").map(|it| walker.walk(it, Role::Read)).unwrap_or_default();
    let Some(target) = node.field("left") else { return value };
    if node.is("augmented_assignment_expression") {
        let before = walker.walk(target, Role::Write);
        if target.is("variable_name") {
            let value = one_of(&mut walker.out, before, value);
            walker.locals.set(walker.text(target), value);
        }
        return Expr::Unknown;
    }
    assign(walker, target, value);
    value
}

fn assign(walker: &mut Walker<'_>, target: Ast<'_>, value: Expr) {
    match target.kind().name {
        "variable_name" => walker.locals.set(walker.text(target), value),
        "by_ref" => target.children().for_each(|it| assign(walker, it, value)),
        "list_literal" => _ = unknown_variables(walker, target, Role::Write),
        _ => {
            walker.walk(target, Role::Write);
            if let (Some(object), Some(name)) = (target.field("object"), target.field("name"))
                && walker.text(object) == "$this"
            {
                fill_property(walker, name.span(), value);
            }
        }
    }
}

/// The variables directly in this node come to hold something that we do not follow.
pub(super) fn unknown_variables(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    for part in node.children() {
        match part.kind().name {
            "variable_name" | "list_literal" | "by_ref" => assign(walker, part, Expr::Unknown),
            _ => _ = walker.walk(part, Role::Read),
        }
    }
    Expr::Unknown
}

/// `a ? b : c` and `a ?? b` give one of their operands.
pub(super) fn operation(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let mut parts = node.children();
    let Some(first) = parts.next() else { return Expr::Unknown };
    let (mut value, outside) = (walker.walk(first, Role::Read), walker.locals.checkpoint());
    let mut end = first.span().end;
    for part in parts {
        let operator = Span::new(end, part.start().max(end)).of(walker.text).trim();
        let operand = walker.walk(
            part,
            if operator == "instanceof" && is_name(part) { Role::Type } else { Role::Read },
        );
        value = match operator {
            "?" => operand,
            ":" | "?:" | "??" => one_of(&mut walker.out, value, operand),
            _ => Expr::Unknown,
        };
        end = part.span().end;
    }
    walker.locals.merge(outside, &mut walker.out);
    value
}

pub(super) fn subscript(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    let role = if role == Role::Write { role } else { Role::Read };
    let whole = node.first().map(|it| walker.walk(it, role)).unwrap_or_default();
    walker.all_but(node, node.first());
    walker.out.derive(whole, Node::Index)
}

pub(super) fn argument(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let values = node.children().filter(|it| it.place() != "name");
    values.fold(Expr::Unknown, |_, it| walker.walk(it, Role::Read))
}

/// `/** @var Cart $cart */` before a statement says what the variable holds, in it and after it.
pub(super) fn statement(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let mut told = Vec::new();
    for tag in docs::tags(walker, node).into_iter().filter(|it| it.name == "var") {
        let assigned =
            node.first().and_then(|it| it.field("left")).filter(|_| tag.variable.is_empty());
        told.push((assigned.map_or(tag.variable, Ast::span).of(walker.text), tag.value(walker)));
    }
    told.iter().for_each(|&(name, value)| walker.locals.set(name, value));
    let value = walker.children(node, Role::Read);
    told.iter().for_each(|&(name, value)| walker.locals.set(name, value));
    if node.is("return_statement")
        && node.first().is_some()
        && let Some(Expr::Symbol(function)) = walker.locals.get(RETURNING)
    {
        let so_far = walker.out.facts[function].value;
        walker.out.facts[function].value = one_of(&mut walker.out, so_far, value);
    }
    Expr::Unknown
}

pub(super) fn foreach(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let mut parts = node.children();
    let all = parts.next().map(|it| walker.walk(it, Role::Read)).unwrap_or_default();
    let outside = walker.locals.checkpoint();
    if let Some(target) = parts.next() {
        let is_pair = target.is("pair");
        target.first().filter(|_| is_pair).inspect(|&key| assign(walker, key, Expr::Unknown));
        let item = walker.out.derive(all, Node::Element);
        assign(walker, target.children().last().filter(|_| is_pair).unwrap_or(target), item);
    }
    parts.for_each(|it| _ = walker.walk(it, Role::Read));
    walker.locals.merge(outside, &mut walker.out);
    Expr::Unknown
}

pub(super) fn catch(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (error, outside) = (declared(walker, node.field("type"), None), walker.locals.checkpoint());
    node.field("name").inspect(|&name| assign(walker, name, error.unwrap_or_default()));
    node.field("body").map(|it| walker.walk(it, Role::Read));
    walker.locals.merge(outside, &mut walker.out);
    Expr::Unknown
}
