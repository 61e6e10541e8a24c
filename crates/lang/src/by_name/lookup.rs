//! Where a bare name is looked for: in the types and namespaces around it, then at the top level.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, ScopeId};
use sextant_resolve::language::{Meaning, SourceFile, Space, Value, Walk};
use sextant_resolve::{Definition, Resolver};

/// The definitions around one, innermost first.
pub(crate) fn around(definition: Definition<'_>) -> impl Iterator<Item = Definition<'_>> {
    std::iter::successors(definition.parent(), |it| it.parent())
}

/// Whether the two lie in types and namespaces of the same names.
pub(crate) fn have_one_path(one: Definition<'_>, other: Definition<'_>) -> bool {
    around(one).map(Definition::name).eq(around(other).map(Definition::name))
}

/// The types and namespaces whose members a scope sees, innermost first. A block that adds to a
/// type stands for that type, and for those around it.
pub(crate) fn holders<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    scope: ScopeId,
) -> Vec<Definition<'s>> {
    let owner = from.facts[scope].owner.map(|id| from.definition(id));
    let mut holders = Vec::new();
    for owner in owner.into_iter().flat_map(|it| std::iter::once(it).chain(around(it))) {
        match owner.kind() {
            Kind::Impl if let Some(of) = walk.extended(owner) => {
                holders.extend(std::iter::once(of).chain(around(of)));
            }
            _ => holders.push(owner),
        }
    }
    holders.into_iter().filter(|it| it.kind().has_members()).unique().collect()
}

/// A member of a type or namespace, its own or inherited, that a bare name can mean.
pub(crate) fn in_holder<'s>(
    walk: &mut Walk<'_, 's>,
    holder: Definition<'s>,
    name: &'s str,
    space: Space,
) -> Option<Meaning<'s>> {
    let meaning = match holder.kind() {
        // It adds to a type that is out of sight.
        Kind::Impl => Meaning::all(&holder.members(name).collect_vec()),
        _ => {
            let value = walk.evaluate(holder.source(), Expr::Symbol(holder.id));
            walk.member(holder.source(), value.as_instance(), name, space)
        }
    };
    let is_meant = |it: &Definition<'_>| !it.has(Flags::UNSCOPED) && is_in(space, *it);
    meaning.definitions().first().is_some_and(is_meant).then_some(meaning)
}

/// The same, in the innermost holder around a scope that has the name.
pub(crate) fn in_holders<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    scope: ScopeId,
    name: &'s str,
    space: Space,
) -> Option<Meaning<'s>> {
    holders(walk, from, scope).into_iter().find_map(|holder| in_holder(walk, holder, name, space))
}

/// The definitions outside any type or namespace that `from` may use.
pub(crate) fn top_level<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    name: &'s str,
    space: Space,
) -> Vec<Definition<'s>> {
    let is_meant = |it: &Definition<'s>| {
        it.parent().is_none()
            && (it.file == from.file || it.has(Flags::EXPORTED))
            && !it.has(Flags::LOCAL)
            && is_in(space, *it)
    };
    resolver.all_named(from.file.language(), name).iter().copied().filter(is_meant).collect()
}

/// Some languages give a type another name by assigning it to a constant.
pub(crate) fn is_in(space: Space, definition: Definition<'_>) -> bool {
    space != Space::Type || definition.kind().has_members() || definition.kind() == Kind::Constant
}

/// The project's type that an owner of members is, or adds to.
pub(crate) fn extended<'s>(
    resolver: &Resolver<'s>,
    owner: Definition<'s>,
) -> Option<Definition<'s>> {
    if owner.kind() != Kind::Impl {
        return Some(owner);
    }
    match *resolver.evaluate(owner.file, owner.symbol().value).as_instance() {
        Value::Object(of, _) | Value::Namespace(of) => Some(of),
        _ => None,
    }
}

/// A name that no lookup has found. With a capital, and no definition in the project, it is a
/// library's type. Anything else may be inherited, or lie in a namespace that we have not tried.
pub(crate) fn unfound<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    name: &'s str,
) -> Meaning<'s> {
    let is_foreign = name.starts_with(char::is_uppercase)
        && !resolver.snapshot.is_partial()
        && resolver.all_named(from.file.language(), name).is_empty();
    if is_foreign { Meaning::builtin(name) } else { Meaning::Unknown }
}

/// Whether a type, or one of its ancestors, answers for members that it does not declare.
pub(crate) fn is_open<'s>(resolver: &Resolver<'s>, of: Definition<'s>) -> bool {
    let is_open = |it: Definition<'_>| it.body().is_some_and(|body| it.facts[body].is_open);
    is_open(of)
        || resolver
            .ancestors_of(of)
            .iter()
            .any(|it| matches!(*it, Value::Object(it, _) if is_open(it)))
}
