//! The files whose literals a change to some declaration may have broken.
//!
//! Where a literal takes its type from its place, its file need not name that type. So a change is
//! followed from a type to the declarations that are written in terms of it, and on to their users.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Flags, Kind, Role, Span};
use sextant_index::File;
use sextant_resolve::{Definition, Use, constructor_name};

use crate::checks;
use crate::view::{ChangeFacts, EditFacts, Fingerprint, TreeFacts};

/// From a type to one that holds it, to a function that takes that one, to its callers.
const MAX_STEPS: usize = 4;
/// Each declaration that a change is followed through costs a search for its uses.
const MAX_FOLLOWED: usize = 100;

pub(crate) fn files<'s>(change: ChangeFacts<'_, 's>) -> FxHashSet<&'s File> {
    let mut waiting: Vec<_> = change.edits().flat_map(|edit| retyped(change, edit)).collect();
    let mut seen: FxHashSet<_> = waiting.iter().copied().collect();
    let (mut files, mut room) = (FxHashSet::default(), MAX_FOLLOWED);
    for _ in 0..MAX_STEPS {
        let uses: Vec<_> = waiting.par_iter().flat_map_iter(|&it| change.now().uses(it)).collect();
        files.extend(uses.iter().map(|it| it.file));
        let next = uses.into_iter().filter(|it| it.is_exact()).filter_map(declared_with);
        waiting = next.filter(|&it| seen.insert(it)).take(room).collect();
        room -= waiting.len();
    }
    files
}

fn is_contextual(file: &File) -> bool {
    checks::of(file).literals().is_some_and(|it| it.takes_type_from_context())
}

/// The declarations that an edit left asking for something else of a literal.
fn retyped<'s>(change: ChangeFacts<'_, 's>, edit: EditFacts<'_, 's>) -> Vec<Definition<'s>> {
    let new = edit.now();
    let (Some(old), Some(_)) = (edit.before(), checks::of(new.file).literals()) else {
        return Vec::new();
    };
    let may_type_literals = |it: &Definition<'s>| {
        it.kind().is_type()
            || it.kind() == Kind::Variant
            || (is_contextual(new.file) && it.kind() != Kind::Field)
    };
    let asks_for_more = |it: &Definition<'s>| {
        let name = it.qualified_name();
        let mut earlier = old.facts.symbols_named(it.name()).map(|(id, _)| old.definition(id));
        earlier.find(|was| was.kind() == it.kind() && was.qualified_name() == name).is_some_and(
            |was| {
                let (before, now) = (parts(change.before(), was), parts(change.now(), *it));
                !before.is_subset(&now) || now.difference(&before).any(|&(_, is_due)| is_due)
            },
        )
    };
    (new.facts.symbols().map(|(id, _)| new.definition(id)))
        .filter(|it| it.symbol().is_definition() && !it.has(Flags::LOCAL))
        .filter(|it| may_type_literals(it) && edit.touches(it.symbol().span))
        .filter(asks_for_more)
        .map(as_used)
        .collect()
}

/// The header of a declaration and each of its fields, with whether a literal must mind it.
fn parts<'s>(tree: TreeFacts<'_, 's>, of: Definition<'s>) -> FxHashSet<(Fingerprint, bool)> {
    let symbol = of.symbol();
    let is_part = |it: &Definition<'_>| {
        (it.kind() == Kind::Field && !it.has(Flags::ASSIGNED_MEMBER))
            || (it.kind() == Kind::Method && of.kind() != Kind::Class)
    };
    let closure = match symbol.value {
        Expr::Symbol(id) if of.facts[id].kind.is_callable() => Some(&of.facts[id]),
        _ => None,
    };
    let header = Span::new(symbol.at, closure.unwrap_or(symbol).header_end.max(symbol.at));
    let fields =
        of.children().filter(is_part).map(|it| (it.symbol().span, !it.has(Flags::OPTIONAL)));
    fields
        .chain([(header, true)])
        .map(|(at, is_due)| (tree.fingerprint(of.file, at), is_due))
        .collect()
}

/// The declaration whose own type a use is part of.
fn declared_with(used: Use<'_>) -> Option<Definition<'_>> {
    let around = std::iter::successors(used.enclosing(), |it| it.parent());
    let holder = around.filter(|it| it.kind() != Kind::Field).find(|it| !it.name().is_empty())?;
    let is_in_body = used
        .facts
        .symbols_around(used.at())
        .any(|(_, it)| it.kind.is_callable() && it.header_end <= used.at());
    let passes_it_on = if is_contextual(used.file) {
        matches!(used.role(), Role::Type | Role::Inherit | Role::Read)
    } else {
        holder.kind() == Kind::Type
            || (holder.kind() == Kind::Class && used.role() == Role::Inherit)
    };
    (passes_it_on && !is_in_body && !holder.has(Flags::LOCAL)).then(|| as_used(holder))
}

/// A constructor is called by the name of its class.
fn as_used(it: Definition<'_>) -> Definition<'_> {
    it.parent().filter(|_| constructor_name(it.file) == Some(it.name())).unwrap_or(it)
}
