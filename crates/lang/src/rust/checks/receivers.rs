//! How far the inferred type of a receiver can be trusted.

use sextant_facts::{
    Expr, Facts, Flags, Kind, MarkKind, Node, Origin, ReceiverForm, Reference, Role, SymbolId,
};
use sextant_resolve::Resolution;
use sextant_verify::names::{Dangling, sees_glob, spelling};

use crate::rust::standard_methods::Provider;

/// Whether the receiver's type is written out, or is `self`'s, so that no inference is involved.
pub(super) fn has_plain_receiver(facts: &Facts, used: &Reference) -> bool {
    match (used.receiver, used.origin) {
        (ReceiverForm::GenericPath, _) => false,
        // A field in a literal or a pattern, but not `(value as Type).field`.
        (ReceiverForm::Dot, Origin::Member(Expr::Node(base))) => match facts[base] {
            Node::Instance(of) => match facts.without_arguments(of) {
                Expr::Reference(name) => facts[name].role != Role::Type,
                of => matches!(of, Expr::Symbol(_)),
            },
            base => matches!(base, Node::Matched(..)),
        },
        (form, _) => form != ReceiverForm::Dot,
    }
}

/// Whether a method may belong to a wrapper around the type that it was resolved on.
pub(super) fn may_be_wrappers(facts: &Facts, used: &Reference) -> bool {
    !has_plain_receiver(facts, used) && Provider::Wrapper.has(&facts[used.name])
}

/// Whether the receiver is `self`, in a method that takes `&self` or `&mut self`.
pub(super) fn is_on_borrowed_self(facts: &Facts, used: &Reference) -> bool {
    let method = || facts.innermost(used.at, |id| facts[id].kind == Kind::Method);
    let borrows = |flags: Flags| {
        flags.contains(Flags::RECEIVER | Flags::BY_REFERENCE) && !flags.contains(Flags::ANNOTATED)
    };
    used.receiver == ReceiverForm::Own
        && method().is_some_and(|id| facts.children(id).any(|(_, it)| borrows(it.flags)))
}

/// Whether the receiver is a parameter whose type is written as `owner` or a reference to it, in a
/// file that imports no trait for its methods alone: a library's may extend every type.
pub(super) fn is_on_plain_parameter(facts: &Facts, used: &Reference, owner: &str) -> bool {
    let Origin::Member(Expr::Reference(base)) = used.origin else { return false };
    let Origin::Bound(parameter) = facts[base].origin else { return false };
    let parameter = &facts[parameter];
    let Expr::Node(value) = parameter.value else { return false };
    let Node::Instance(Expr::Reference(written)) = facts[value] else { return false };
    parameter.kind == Kind::Parameter
        && facts[facts[written].name] == *owner
        && !facts.marked(MarkKind::RawPointer).any(|span| span.contains(facts[written].at))
        && !sees_glob(facts, parameter.scope)
        && !facts.symbols().any(|(id, _)| is_for_methods(facts, id))
}

/// Whether a symbol is an import that seems to be there for a trait's methods alone.
fn is_for_methods(facts: &Facts, id: SymbolId) -> bool {
    let is_named = |it: &Reference| it.origin == Origin::Bound(id) && it.role != Role::Import;
    facts[id].kind == Kind::Import
        && (facts[facts[id].name].ends_with("Ext") || !facts.references.iter().any(is_named))
}

/// Whether the file imports what may be a trait of a library other than the standard one, whose
/// methods we know.
pub(super) fn sees_library_trait(used: &Dangling<'_, '_>) -> bool {
    let (file, facts) = (used.source.file, used.source.facts);
    let is_from_library = |path: Expr| {
        let qualifier = |step: &Expr| match *step {
            Expr::Reference(id) if let Origin::Member(base) = facts[id].origin => Some(base),
            _ => None,
        };
        let root = std::iter::successors(Some(path), qualifier).last().unwrap_or(path);
        let target = match path {
            Expr::Reference(id) => used.tree.reference(file, id),
            Expr::Module(id) => used.tree.import(file, id),
            _ => Resolution::Unknown,
        };
        matches!(target, Resolution::External)
            && !matches!(spelling(facts, root), "std" | "core" | "alloc")
    };
    let may_be_trait = |id: SymbolId| {
        !facts[facts[id].name].starts_with(char::is_lowercase) && is_for_methods(facts, id)
    };
    facts.globs.iter().any(|glob| is_from_library(glob.source))
        || facts.symbols().any(|(id, it)| may_be_trait(id) && is_from_library(it.value))
}
