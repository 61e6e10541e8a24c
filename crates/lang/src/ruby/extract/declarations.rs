//! Classes, modules, methods and constants.

use std::mem;

use sextant_facts::{Expr, Flags, Kind, Origin, Role, ScopeKind, Span, SymbolId};

use super::{SELF, bare};
use crate::shallow::extract::{Ast, Walker};

/// Among the locals, a sign that methods are defined on the class itself: `class << self`.
const SINGLETON: &str = "<<";

pub(super) fn class(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.field("name") else { return walker.branch(node) };
    let kind = if node.is("class") { Kind::Class } else { Kind::Module };
    let base = node.field("superclass").and_then(Ast::first);
    define_class(walker, node, name, kind, base, node.field("body"));
    Expr::Unknown
}

/// `class A::B` is written as if in `module A`, which then need not be declared anywhere.
pub(super) fn define_class(
    walker: &mut Walker<'_>,
    node: Ast<'_>,
    name: Ast<'_>,
    kind: Kind,
    base: Option<Ast<'_>>,
    body: Option<Ast<'_>>,
) {
    let outer_bases = mem::take(&mut walker.bases);
    let base =
        base.map(|it| walker.walk(it, if is_constant(it) { Role::Inherit } else { Role::Read }));
    walker.bases = outer_bases;
    name.field("scope").map(|it| walker.walk(it, Role::Read));
    let scopes = std::iter::successors(name.field("scope"), |it| it.field("scope"));
    let prefixes: Vec<_> = scopes.map(|it| it.field("name").unwrap_or(it).span()).collect();
    for &prefix in prefixes.iter().rev() {
        let word = walker.word(prefix);
        let module =
            walker.out.define(word, Kind::Module, node.span(), Flags::IMPLICIT | Flags::UNSCOPED);
        walker.out.enter(ScopeKind::Block, Some(module));
    }
    let symbol = walker.define(name.field("name").unwrap_or(name).span(), kind, node);
    let locals = mem::take(&mut walker.locals);
    walker.within(symbol, |walker| {
        walker.locals.set(SELF, walker.this);
        body.map(|it| walker.children(it, Role::Read));
        // What is mixed in last is searched first, and the superclass after all of that.
        walker.bases.reverse();
        walker.bases.extend(base);
    });
    walker.locals = locals;
    prefixes.iter().for_each(|_| walker.out.leave());
}

pub(super) fn is_constant(node: Ast<'_>) -> bool {
    node.is("constant") || node.is("scope_resolution")
}

pub(super) fn singleton_class(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let outside = walker.locals.checkpoint();
    walker.locals.set(SINGLETON, Expr::Nothing);
    walker.all_but(node, None);
    walker.locals.restore(outside);
    Expr::Unknown
}

/// Defines a method. In a module it is one too, as modules are mixed into classes.
pub(super) fn define_method(walker: &mut Walker<'_>, name: Span, node: Ast<'_>) -> SymbolId {
    let kind = if walker.is_in_type() { Kind::Method } else { Kind::Function };
    let symbol = walker.define(name, kind, node);
    let is_static = node.is("singleton_method") || walker.locals.get(SINGLETON).is_some();
    walker.out.facts[symbol].flags.set(Flags::STATIC, is_static);
    symbol
}

pub(super) fn method(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.field("name") else { return walker.branch(node) };
    node.field("object").map(|it| walker.walk(it, Role::Read));
    // `a.total = 1` spells its setter as it does the getter.
    let setter = name.field("name").filter(|_| name.is("setter"));
    let symbol = define_method(walker, setter.unwrap_or(name).span(), node);
    let locals = mem::take(&mut walker.locals);
    walker.within(symbol, |walker| {
        let is_static = walker.out.facts[symbol].flags.contains(Flags::STATIC);
        let this = if is_static { walker.this } else { walker.out.instance(walker.this) };
        if this != Expr::Unknown {
            walker.locals.set(SELF, this);
        }
        let scope = walker.out.facts[symbol].scope;
        walker.out.facts[scope].is_open |= walker.text(name) == "method_missing";
        node.field("parameters").map(|it| walker.walk(it, Role::Read));
        let Some(body) = node.field("body") else { return };
        let last = match body.is("body_statement") {
            true => body.children().fold(Expr::Unknown, |_, it| walker.walk(it, Role::Read)),
            false => walker.walk(body, Role::Read),
        };
        let returns_value = |it: Ast<'_>| it.is("return") && it.first().is_some();
        if setter.is_none() && !body.descendants().any(returns_value) {
            walker.out.facts[symbol].value = last;
        }
    });
    walker.locals = locals;
    Expr::Unknown
}

pub(super) fn alias(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    node.field("name").map(|name| define_method(walker, bare(name), node));
    node.field("alias").map(|old| super::expressions::on_self(walker, bare(old), Role::Read));
    Expr::Unknown
}

/// `NAME = value`. `Struct.new`, `Data.define` and `Class.new` make a class.
pub(super) fn constant(walker: &mut Walker<'_>, node: Ast<'_>, name: Ast<'_>, value: Ast<'_>) {
    let maker = value.field("receiver").map_or("", |it| walker.text(it));
    if matches!(maker, "Struct" | "Data" | "Class") {
        let base = value.field("arguments").and_then(Ast::first).filter(|_| maker == "Class");
        let body = value.field("block").and_then(|it| it.field("body"));
        return define_class(
            walker,
            node,
            name,
            Kind::Class,
            base.or(value.field("receiver")),
            body,
        );
    }
    let symbol = walker.define(name.span(), Kind::Constant, node);
    walker.within(symbol, |walker| walker.out.facts[symbol].value = walker.walk(value, Role::Read));
}

/// Gives the instance variable that `target` uses one more value.
pub(super) fn assign_field(walker: &mut Walker<'_>, target: Expr, value: Expr, span: Span) {
    let (Expr::Reference(id), Expr::Symbol(class)) = (target, walker.this) else { return };
    let (facts, used) = (&walker.out.facts, walker.out.facts[id]);
    let scope =
        facts.scope_chain(walker.out.scope()).filter(|&it| facts[it].owner == Some(class)).last();
    if let (Some(scope), Origin::Member(_)) = (scope, used.origin) {
        let word = sextant_syntax::builder::Word { name: used.name, at: used.at };
        let flags = Flags::ASSIGNED_MEMBER | Flags::UNSCOPED | Flags::EXPORTED;
        let field = walker.out.define_in(scope, word, Kind::Field, span, flags);
        walker.out.facts[field].value = value;
    }
}

/// The names directly in this node become variables, of values that we do not follow.
pub(super) fn variables(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    for part in node.children() {
        let is_default = part.place() == "value" && node.kind().name.ends_with("parameter");
        match part.kind().name {
            "identifier" | "hash_key_symbol" if !is_default => {
                walker.locals.set(walker.text(part), Expr::Unknown);
            }
            "instance_variable" => {
                let field = walker.walk(part, Role::Write);
                assign_field(walker, field, Expr::Unknown, part.span());
            }
            _ => _ = walker.walk(part, Role::Read),
        }
    }
    Expr::Unknown
}
