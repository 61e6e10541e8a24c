//! Renames and moves in Java.

mod imports;
pub(crate) mod packages;

use sextant_facts::{Flags, Kind, ScopeId};
use sextant_refactor::language::Refactors;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;

use crate::naming::{self, PLAIN};

pub(crate) static KEYWORDS: Words = Words::new(
    "_ abstract assert boolean break byte case catch char class const continue default do double \
     else enum extends false final finally float for goto if implements import instanceof int \
     interface long native new null package private protected public return short static strictfp \
     super switch synchronized this throw throws transient true try void volatile while",
);
/// No type may be called so.
static RESTRICTED: Words = Words::new("permits record sealed var yield");

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name: |it, name| {
        let is_restricted = it.kind().is_type() && RESTRICTED.contains(name);
        let is_nested = it.source().named(name).any(|other| hides(it, other) || hides(other, it));
        let keywords = if is_restricted { &RESTRICTED } else { &KEYWORDS };
        naming::refusal(&name.replace('$', "S"), keywords)
            .or(is_nested.then_some("would clash with a variable that is in scope there"))
    },
    fixes_name,
    names_its_file: is_top_level_type,
    moves_with: packages::moves_with,
    mend_imports: imports::mend,
    ..PLAIN
};

/// Whether a local is declared in the scope of another, with no class between them.
fn hides(inner: Definition<'_>, outer: Definition<'_>) -> bool {
    let is_local = |it: Definition<'_>| matches!(it.kind(), Kind::Variable | Kind::Parameter);
    let facts = inner.source().facts;
    let is_code = |it: &ScopeId| facts[*it].owner.is_none_or(|it| !facts[it].kind.is_type());
    let mut around = facts.scope_chain(inner.symbol().scope).take_while(is_code);
    (is_local(inner) && is_local(outer) && outer.symbol().at < inner.symbol().at)
        && around.any(|it| it == outer.symbol().scope)
}

pub(crate) fn is_top_level_type(definition: Definition<'_>) -> bool {
    definition.kind().is_type() && definition.parent().is_none_or(|it| it.kind() == Kind::Module)
}

pub(crate) fn fixes_name(definition: Definition<'_>, _: &str) -> bool {
    let count = definition.children_of_kind(Kind::Parameter).count();
    match (definition.name(), definition.kind()) {
        ("main", Kind::Method) => definition.has(Flags::STATIC) && count <= 1,
        ("toString" | "hashCode" | "clone" | "finalize", Kind::Method) => count == 0,
        ("readResolve" | "writeReplace", Kind::Method) => count == 0,
        ("readObject" | "writeObject", Kind::Method) => {
            count == 1 && definition.has(Flags::PRIVATE)
        }
        ("serialVersionUID", Kind::Field | Kind::Constant) => true,
        _ => false,
    }
}
