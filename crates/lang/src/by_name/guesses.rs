//! Whether a use that was not resolved may mean a definition that is spelled alike.

use sextant_facts::{Expr, Flags, Kind, Origin, Reference, Role};
use sextant_resolve::language::{Meaning, SourceFile};
use sextant_resolve::{Definition, Resolver};

use super::lookup::{around, extended};

/// What stands before the name, unless it is imported from there.
pub(crate) fn base_of(used: &Reference) -> Option<Expr> {
    match used.origin {
        Origin::Member(base) if used.role != Role::Import => Some(base),
        _ => None,
    }
}

/// Going by its kind and by who can see it. `is_shared` lets other files use it, exported or not.
pub(crate) fn by_spelling<'s>(
    from: SourceFile<'s>,
    used: &Reference,
    meaning: &Meaning<'s>,
    candidate: Definition<'s>,
    is_shared: bool,
) -> bool {
    let kind = candidate.kind();
    let fits = !matches!(used.role, Role::Type | Role::Inherit)
        || kind.has_members()
        || matches!(kind, Kind::Constant | Kind::Macro);
    let is_visible = candidate.file == from.file
        || (!candidate.has(Flags::LOCAL) && (candidate.has(Flags::EXPORTED) || is_shared));
    fits && is_visible && !matches!((meaning, base_of(used)), (Meaning::External(_), None))
}

/// The same, and by the receiver's type. None leaves that to the resolver.
pub(crate) fn by_type<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    used: &Reference,
    meaning: &Meaning<'s>,
    candidate: Definition<'s>,
    is_shared: bool,
) -> Option<bool> {
    let (kind, owner) = (candidate.kind(), candidate.owner());
    match meaning {
        _ if used.role == Role::Key || !by_spelling(from, used, meaning, candidate, is_shared) => {
            Some(false)
        }
        Meaning::OneOf(options) => Some(options.iter().any(|it| it.is_same(candidate))),
        Meaning::Unknown => Some(
            !used.receiver.is_dotted()
                || owner.is_some()
                || kind.has_members()
                || kind == Kind::Macro,
        ),
        // A namespace may pass on another's names, and a class those of its enumerations.
        Meaning::Absent(_) if kind == Kind::Variant => Some(true),
        Meaning::Absent(of) if of.kind() == Kind::Module => {
            Some(owner.is_none_or(|it| it.kind() == Kind::Impl && it.name() == of.name()))
        }
        // It extends a library's type, which may be among the ancestors.
        Meaning::Absent(_) if owner.is_some_and(|it| extended(resolver, it).is_none()) => {
            Some(true)
        }
        _ => None,
    }
}

/// Whether a bare name that no type around it has is asked to mean a member of some class that its
/// file never names, nor a module around that.
pub(crate) fn is_stranger<'s>(
    from: SourceFile<'s>,
    used: &Reference,
    candidate: Definition<'s>,
) -> bool {
    let is_concrete =
        |it: Definition<'_>| matches!(it.kind(), Kind::Class | Kind::Struct | Kind::Enum);
    matches!(used.origin, Origin::Free(_))
        && !from.facts.has_syntax_errors
        && candidate.owner().is_some_and(is_concrete)
        && around(candidate).all(|it| from.facts.names.find(it.name()).is_none())
}
