//! Namespaces, imports, and the names that they qualify.

use sextant_facts::{
    Expr, Facts, Flags, ImportKind, Kind, Node, Origin, Role, ScopeId, ScopeKind, Span,
};

use crate::shallow::extract::{Ast, Walker};

pub(super) fn name(walker: &mut Walker<'_>, node: Ast<'_>, role: Role) -> Expr {
    named(walker, node.span(), role)
}

/// A use of the name at `span`, which may be qualified.
pub(super) fn named(walker: &mut Walker<'_>, span: Span, role: Role) -> Expr {
    let text = span.of(walker.text);
    let Some((before, last)) = text.rsplit_once('\\') else {
        return match (text, walker.this) {
            ("self" | "static", this) => this,
            ("parent", Expr::Symbol(class)) => walker.out.node(Node::Super(class)),
            _ => walker.used(None, span, role),
        };
    };
    let (first, middle) = before.split_once('\\').unwrap_or((before, ""));
    let start = match first {
        "" => String::new(),
        "namespace" => current_namespace(walker).to_owned(),
        _ => {
            imported(walker, first).unwrap_or_else(|| specifier([current_namespace(walker), first]))
        }
    };
    let last_span = Span::new(span.end - last.len() as u32, span.end);
    let module = walker.out.import(
        specifier([&start, middle, last]),
        ImportKind::TypeOnly,
        last_span,
        false,
    );
    walker.used(Some(module), last_span, role)
}

/// The pieces of a full name, joined by dots as a specifier's are.
pub(super) fn specifier<const N: usize>(pieces: [&str; N]) -> String {
    let names = pieces.into_iter().flat_map(|it| it.split('\\')).map(str::trim);
    names.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(".")
}

fn current_namespace<'w>(walker: &'w Walker<'_>) -> &'w str {
    crate::php::resolve::namespace_around(
        &walker.out.facts,
        walker.out.facts[walker.out.scope()].owner,
    )
}

/// The full name that an import gives to `alias`.
fn imported<'t>(walker: &mut Walker<'t>, alias: &'t str) -> Option<String> {
    let (name, facts) = (walker.out.name(alias), &walker.out.facts);
    let symbol =
        facts.scope_chain(walker.out.scope()).find_map(|it| walker.out.bound_in(it, name))?;
    let Expr::Reference(id) = facts[symbol].value else { return None };
    let Origin::Member(Expr::Module(import)) = facts[id].origin else { return None };
    (facts[symbol].kind == Kind::Import).then(|| facts[facts[import].specifier].to_owned())
}

/// A file's first namespace is its package. Any other is a module, which bears its full name.
pub(super) fn namespace(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (name, body) = (node.field("name"), node.field("body"));
    let written = name.map_or(Span::new(node.start(), node.start()), Ast::span);
    let word = walker.word(written);
    if walker.out.facts.package.is_none() {
        walker.out.facts.package = Some(word.name);
    } else {
        if let Some(earlier) = walker.out.facts[walker.out.scope()].owner
            && walker.out.scope() != ScopeId::FILE
        {
            let span = &mut walker.out.facts[earlier].span;
            span.end = span.end.min(node.start());
            walker.out.leave();
        }
        let end = body.map_or(walker.text.len() as u32, |it| it.span().end);
        let mut flags = Flags::EXPORTED | Flags::UNSCOPED;
        flags.set(Flags::IMPLICIT, name.is_none());
        let symbol = walker.out.define(word, Kind::Module, Span::new(node.start(), end), flags);
        walker.out.facts[symbol].header_end = written.end;
        walker.out.enter(ScopeKind::Block, Some(symbol));
    }
    body.map(|body| walker.children(body, Role::Read));
    Expr::Unknown
}

/// `use A\B, C\D as E;` or `use A\{B, C\D};`
pub(super) fn imports(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let shared = node.at("namespace_name").map_or("", |it| walker.text(it));
    for clause in node.field("body").unwrap_or(node).every("namespace_use_clause") {
        let Some(path) = clause.first() else { continue };
        let last = path.at("name").unwrap_or(path).span();
        let module = walker.out.import(
            specifier([shared, walker.text(path)]),
            ImportKind::Static,
            last,
            false,
        );
        let value = walker.used(Some(module), last, Role::Import);
        let word = walker.word(clause.field("alias").map_or(last, Ast::span));
        let symbol = walker.out.define(word, Kind::Import, node.span(), Flags::empty());
        walker.out.facts[symbol].value = value;
    }
    Expr::Unknown
}

pub(super) fn include(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    node.first().map(|path| walker.file_import(path, ImportKind::File));
    walker.children(node, Role::Read);
    Expr::Unknown
}

/// An import of a class that does not exist does no harm until its name is used.
pub(in crate::php) fn mark_idle_imports(facts: &mut Facts) {
    let mut is_used = vec![false; facts.symbols.len()];
    for used in facts.references.iter().filter(|it| !it.role.is_tentative()) {
        if let Origin::Bound(symbol) = used.origin {
            is_used[symbol.index()] = true;
        }
    }
    for (symbol, is_used) in facts.symbols.iter().zip(is_used) {
        if let (Kind::Import, Expr::Reference(id)) = (symbol.kind, symbol.value)
            && let Origin::Member(Expr::Module(import)) = facts.references[id.index()].origin
        {
            facts.imports[import.index()].is_optional = !is_used;
        }
    }
}
