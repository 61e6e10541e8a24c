//! Classes, functions and properties, with the types that are written for them.

use std::mem;

use sextant_facts::{Expr, Flags, Kind, Role, ScopeId, Span, SymbolId};

use super::docs::{self, Tag};
use crate::locals::one_of;
use crate::shallow::extract::{Ast, Walker};

/// Among the locals, the function whose result is what it returns.
pub(super) const RETURNING: &str = "return";
/// Among the locals, a sign that `$this` is only probably of the class around it.
pub(super) const IN_CLOSURE: &str = "function";
/// The methods through which a class answers for members that it does not declare.
const MAGIC: [&str; 5] = ["__call", "__callStatic", "__get", "__set", "getFacadeAccessor"];

pub(super) fn class(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let kind = match node.kind().name {
        "interface_declaration" => Kind::Interface,
        "trait_declaration" => Kind::Trait,
        "enum_declaration" => Kind::Enum,
        _ => Kind::Class,
    };
    // The arguments of `new class(...)` belong to the code around it.
    node.at("arguments").map(|it| walker.walk(it, Role::Read));
    let name = node.field("name").map_or(Span::new(node.start(), node.start()), Ast::span);
    let symbol = walker.define(name, kind, node);
    let flags = &mut walker.out.facts[symbol].flags;
    flags.set(Flags::IMPLICIT, name.is_empty());
    flags.set(Flags::ABSTRACT, node.at("abstract_modifier").is_some());
    flags.set(Flags::EXTENDS, kind == Kind::Class && node.at("base_clause").is_some());
    walker.within(symbol, |walker| {
        for part in node.children().filter(|it| it.place() != "name" && !it.is("arguments")) {
            walker.walk(part, Role::Read);
        }
        let scope = walker.out.scope();
        for tag in docs::tags(walker, node) {
            walker.out.facts[scope].is_open |= matches!(tag.name, "method" | "mixin");
            if tag.name.starts_with("property") && !tag.variable.is_empty() {
                let (value, word) = (tag.value(walker), walker.word(unprefixed(tag.variable)));
                let flags = Flags::IMPLICIT | Flags::UNSCOPED | Flags::ANNOTATED;
                let field = walker.out.define(word, Kind::Field, tag.variable, flags);
                walker.out.facts[field].value = value;
            }
        }
    });
    Expr::Symbol(symbol)
}

/// A variable's name less its `$`.
pub(super) fn unprefixed(variable: Span) -> Span {
    Span::new((variable.start + 1).min(variable.end), variable.end)
}

pub(super) fn function(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.field("name") else { return closure(walker, node, Role::Read) };
    let (scope, tags) = (walker.out.scope(), docs::tags(walker, node));
    let symbol = walker.define(name.span(), Kind::Function, node);
    walker.out.facts[scope].is_open |=
        node.is("method_declaration") && MAGIC.contains(&walker.text(name));
    walker.out.facts[symbol].flags.set(Flags::ABSTRACT, node.field("body").is_none());
    let outer = mem::take(&mut walker.locals);
    walker.within(symbol, |walker| {
        node.field("attributes").map(|it| walker.walk(it, Role::Read));
        parameters(walker, node, &tags);
        let tag = tags.iter().find(|it| it.name == "return");
        match declared(walker, node.field("return_type"), tag) {
            Some(result) => annotate(walker, symbol, result),
            None => {
                walker.out.facts[symbol].value = Expr::Nothing;
                walker.locals.set(RETURNING, Expr::Symbol(symbol));
            }
        }
        node.field("body").map(|it| walker.children(it, Role::Read));
    });
    walker.locals = outer;
    Expr::Unknown
}

pub(super) fn closure(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let outside = walker.locals.checkpoint();
    walker.locals.set(RETURNING, Expr::Unknown);
    // A closure may be run as part of another object, which a macro or a test's framework picks.
    walker.locals.set(IN_CLOSURE, Expr::Nothing);
    node.field("attributes").map(|it| walker.walk(it, Role::Read));
    parameters(walker, node, &[]);
    declared(walker, node.field("return_type"), None);
    node.field("body").map(|it| walker.walk(it, Role::Read));
    walker.locals.restore(outside);
    Expr::Unknown
}

fn parameters(walker: &mut Walker<'_>, function: Ast<'_>, tags: &[Tag<'_>]) {
    for parameter in function.field("parameters").into_iter().flat_map(Ast::children) {
        let variable = parameter
            .field("name")
            .and_then(|it| it.descendants().find(|it| it.is("variable_name")));
        let Some(variable) = variable else { continue };
        let name = walker.text(variable);
        let tag = tags.iter().find(|it| it.name == "param" && it.variable.of(walker.text) == name);
        let value = declared(walker, parameter.field("type"), tag).unwrap_or_default();
        let is_many = parameter.is("variadic_parameter");
        let value = if is_many { walker.out.sequence_of(value) } else { value };
        walker.locals.set(name, value);
        if parameter.is("property_promotion_parameter") {
            let field = walker.field(unprefixed(variable.span()), parameter);
            field.inspect(|&field| annotate(walker, field, value));
        }
        for part in parameter.children().filter(|it| !matches!(it.place(), "type" | "name")) {
            walker.walk(part, Role::Read);
        }
    }
}

pub(super) fn properties(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let tags = docs::tags(walker, node);
    let value = declared(walker, node.field("type"), tags.iter().find(|it| it.name == "var"));
    for part in node.children().filter(|it| it.place() != "type") {
        walker.walk(part, Role::Read);
        let name = part.field("name").filter(|_| part.is("property_element"));
        match (name.and_then(|name| walker.field(unprefixed(name.span()), node)), value) {
            (Some(field), Some(value)) => annotate(walker, field, value),
            // It holds whatever its class assigns to it.
            (Some(field), None) => walker.out.facts[field].value = Expr::Nothing,
            (None, _) => {}
        }
    }
    Expr::Unknown
}

fn annotate(walker: &mut Walker<'_>, symbol: SymbolId, value: Expr) {
    walker.out.facts[symbol].value = value;
    walker.out.facts[symbol].flags |= Flags::ANNOTATED;
}

/// A value of the type that the code gives, or else the doc comment. None if neither does.
pub(super) fn declared(
    walker: &mut Walker<'_>,
    written: Option<Ast<'_>>,
    tag: Option<&Tag<'_>>,
) -> Option<Expr> {
    let cases = written.into_iter().flat_map(Ast::descendants);
    let mut value = None;
    for case in cases.filter(|it| it.is("named_type") || it.is("primitive_type")) {
        let of = match (case.first(), walker.text(case)) {
            (Some(name), _) => walker.walk(name, Role::Type),
            (_, "static" | "self") => walker.this,
            (_, "mixed" | "object" | "array" | "iterable" | "callable") => Expr::Unknown,
            _ => Expr::Nothing,
        };
        let case = walker.out.instance(of);
        value = Some(one_of(&mut walker.out, value.unwrap_or(Expr::Nothing), case));
    }
    match (value, tag) {
        (None | Some(Expr::Unknown), Some(tag)) => Some(tag.value(walker)),
        _ => value,
    }
}

/// Gives a property of the class that we are in one more value, unless its type is written.
pub(super) fn fill_property(walker: &mut Walker<'_>, name: Span, value: Expr) {
    let (name, facts) = (walker.word(name).name, &walker.out.facts);
    let is_own = |&scope: &ScopeId| facts[scope].owner.map(Expr::Symbol) == Some(walker.this);
    let newest = facts
        .scope_chain(walker.out.scope())
        .filter(is_own)
        .find_map(|it| walker.out.bound_in(it, name));
    let mut namesakes = std::iter::successors(newest, |&it| facts[it].previous).take(2);
    if let Some(field) = namesakes.find(|&it| facts[it].kind == Kind::Field)
        && !facts[field].flags.contains(Flags::ANNOTATED)
    {
        let so_far = facts[field].value;
        walker.out.facts[field].value = one_of(&mut walker.out, so_far, value);
    }
}

/// `use Priced { total as sum; }` gives a method a second name.
pub(super) fn trait_alias(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    match (node.first(), walker.this) {
        (Some(method), Expr::Symbol(class)) if method.is("name") => {
            let inherited = walker.out.node(sextant_facts::Node::Super(class));
            walker.used(Some(inherited), method.span(), Role::Read);
        }
        (method, _) => _ = method.map(|it| walker.walk(it, Role::Read)),
    }
    if let Some(alias) = node.children().skip(1).find(|it| it.is("name")) {
        walker.define(alias.span(), Kind::Function, node);
    }
    Expr::Unknown
}

pub(super) fn attribute(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.first() else { return Expr::Unknown };
    let (value, written) = (walker.walk(name, Role::Decorator), walker.text(name));
    let last = written.rsplit('\\').next().unwrap_or(written);
    walker.out.decorator(last, written, node.span(), value, false);
    walker.all_but(node, Some(name));
    Expr::Unknown
}
