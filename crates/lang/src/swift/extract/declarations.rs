//! Types, extensions, functions and properties.

use std::mem;

use sextant_facts::{Expr, Flags, ImportKind, Kind, Role, ScopeKind, Span, SymbolId};

use super::{patterns, types};
use crate::shallow::extract::{Ast, Rule, Walker};

pub(super) fn type_declaration(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.field("name") else {
        return super::expressions::opaque(walker, node, Role::Read);
    };
    let said = |part: Ast<'_>| {
        if let Rule::Says(kind) = part.rule() { Some(kind) } else { None }
    };
    let usual = if node.is("protocol_declaration") { Kind::Interface } else { Kind::Class };
    let (kind, outside) =
        (node.children().find_map(said).unwrap_or(usual), walker.locals.checkpoint());
    // The header is read outside the type, whose members cannot be known before its bases are.
    let outer_bases = mem::take(&mut walker.bases);
    let extended = (kind == Kind::Impl).then(|| walker.walk(name, Role::Type));
    for part in node.children().filter(|it| !matches!(it.place(), "name" | "body")) {
        walker.walk(part, Role::Read);
    }
    let bases = mem::replace(&mut walker.bases, outer_bases);
    let symbol = match extended {
        Some(extended) => {
            let word = walker.word(name.every("type_identifier").last().unwrap_or(name).span());
            let symbol = walker.out.define(word, kind, node.span(), Flags::EXPORTED);
            walker.out.facts[symbol].value = extended;
            symbol
        }
        None => walker.define(name.span(), kind, node),
    };
    walker.within(symbol, |walker| {
        walker.end_header(node);
        if let Some(body) = node.field("body") {
            walker.all_but(body, None);
        }
        walker.bases = bases;
    });
    walker.locals.restore(outside);
    Expr::Unknown
}

/// An import names a module, and perhaps one thing in it.
pub(super) fn import(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    if let Some(module) = node.at("identifier").and_then(Ast::first) {
        walker.out.import(walker.text(module), ImportKind::Static, module.span(), false);
    }
    Expr::Unknown
}

pub(super) fn alias(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (Some(name), outside) = (node.at("type_identifier"), walker.locals.checkpoint()) else {
        return Expr::Unknown;
    };
    let symbol = walker.define(name.span(), Kind::Type, node);
    for part in node.children().filter(|it| it.span() != name.span()) {
        let of = walker.walk(part, Role::Read);
        if types::is_type(part) && node.is("typealias_declaration") {
            walker.out.facts[symbol].value = of;
        }
    }
    walker.locals.restore(outside);
    Expr::Unknown
}

/// It stands for its bound.
pub(super) fn type_parameter(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let bound = node.children().filter(|it| types::is_type(*it)).last();
    let bound = bound.map(|it| walker.walk(it, Role::Type)).unwrap_or_default();
    if let Some(name) = node.descendants().find(|it| it.is("type_identifier")) {
        walker.locals.set(walker.text(name), bound);
    }
    Expr::Unknown
}

/// `class func` and `class var` are static too.
fn define(walker: &mut Walker<'_>, name: Span, kind: Kind, node: Ast<'_>) -> SymbolId {
    let symbol = walker.define(name, kind, node);
    let before = Span::new(node.start(), name.start.max(node.start())).of(walker.text);
    if before.split_whitespace().rev().take(6).any(|word| word == "class") {
        walker.out.facts[symbol].flags |= Flags::STATIC;
    }
    symbol
}

pub(super) fn function(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let name = match node.kind().name.strip_suffix("_declaration") {
        Some(keyword @ ("init" | "deinit" | "subscript")) => node.at(keyword),
        _ => node.field("name").filter(|it| it.is("simple_identifier")),
    };
    let outside = walker.locals.checkpoint();
    let read = |walker: &mut Walker<'_>| {
        let mut result = Expr::Unknown;
        for part in node.children().filter(|it| Some(it.span()) != name.map(Ast::span)) {
            let of = walker.walk(part, Role::Read);
            if types::is_type(part) {
                result = walker.out.instance(of);
            }
        }
        result
    };
    match name {
        Some(name) => {
            let symbol = define(walker, name.span(), Kind::Function, node);
            walker.within(symbol, |walker| walker.out.facts[symbol].value = read(walker));
            if node.is("init_declaration") {
                walker.out.facts[symbol].value = walker.out.instance(walker.this);
            }
        }
        // An operator has no name to be found by.
        None => {
            walker.out.enter(ScopeKind::Function, None);
            read(walker);
            walker.out.leave();
        }
    }
    walker.locals.restore(outside);
    Expr::Unknown
}

pub(super) fn parameter(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let value = types::written(walker, node).unwrap_or_default();
    let value =
        if walker.text(node).ends_with("...") { walker.out.sequence_of(value) } else { value };
    node.every("simple_identifier").last().inspect(|&name| patterns::declare(walker, name, value));
    Expr::Unknown
}

pub(super) fn cases(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    for part in node.children() {
        match part.place() {
            "name" => {
                let case = walker.define(part.span(), Kind::Variant, node);
                walker.out.facts[case].flags |= Flags::STATIC;
            }
            "data_contents" => _ = types::other(walker, part, Role::Type),
            _ => _ = walker.walk(part, Role::Read),
        }
    }
    Expr::Unknown
}

/// `var a: A = value, b = value`. The values come first, since `let a = a` reads an outer `a`.
pub(super) fn properties(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let mut parts = node.children().peekable();
    while let Some(pattern) = parts.next() {
        if !pattern.is("pattern") {
            walker.walk(pattern, Role::Read);
            continue;
        }
        let is_local = walker.is_in_function();
        let mut value = None;
        walker.out.enter(ScopeKind::Function, None);
        while let Some(part) = parts.next_if(|it| !it.is("pattern")) {
            let found = walker.walk(part, Role::Read);
            match part.place() {
                _ if part.is("type_annotation") => value = Some(walker.out.instance(found)),
                "value" => value = value.or(Some(found)),
                _ => {}
            }
        }
        walker.out.leave();
        let value = value.filter(|_| pattern.at("pattern").is_none()).unwrap_or_default();
        for name in pattern.descendants().filter(|it| it.is("simple_identifier")) {
            if is_local {
                patterns::declare(walker, name, value);
            } else {
                let symbol = define(walker, name.span(), Kind::Variable, node);
                walker.out.facts[symbol].value = value;
                walker.out.facts[symbol].flags |= Flags::ANNOTATED;
            }
        }
    }
    Expr::Unknown
}

/// `set(value) { ... }`
pub(super) fn accessor(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (name, outside) = (node.at("simple_identifier"), walker.locals.checkpoint());
    name.inspect(|&name| patterns::declare(walker, name, Expr::Unknown));
    walker.all_but(node, name);
    walker.locals.restore(outside);
    Expr::Unknown
}

pub(super) fn attribute(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(name) = node.first() else { return Expr::Unknown };
    let (value, written) = (walker.walk(name, Role::Decorator), walker.text(name));
    walker.out.decorator(written, written, node.span(), value, false);
    walker.all_but(node, Some(name));
    Expr::Unknown
}
