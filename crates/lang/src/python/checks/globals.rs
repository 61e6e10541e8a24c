//! Whether a file may be given a global that it does not bind.
//!
//! Most files are run by Python alone, so an undefined name is a mistake unless something speaks
//! for another source: a known host, a linter's settings, a loader, or code that has run before.

use itertools::Itertools;
use sextant_facts::{Kind, MentionKind, Role};
use sextant_index::File;
use sextant_index::tree::split;
use sextant_verify::names::{Candidate, Dangling, Doubt, Slip, Was, doubt_if};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::hosts::{self, Sureness};
use super::{linters, loaders};
use crate::python::directives::{ALLOWS_UNDEFINED, RUNS_NOTEBOOK};
use crate::python::resolve::is_standard_python_module;
use crate::python::resolve::library::BUILTINS;

/// Shorter names are a letter from each other by chance.
const MIN_SLIP_LETTERS: usize = 4;

/// A doubt if the name is known to be supplied; otherwise whether anything suggests that it is.
pub(super) fn may_be_supplied(used: &Dangling<'_, '_>) -> Result<bool, Doubt> {
    let (facts, name) = (used.source.facts, used.name());
    let settings = linters::Settings::of(used.tree, used.source.file);
    doubt_if(settings.declares(name), "a linter's settings list it as a built-in")?;
    let hosts = hosts::of(used.tree, used.source);
    let sureness = hosts.iter().filter(|(host, _)| host.gives(name)).map(|&(_, it)| it).max();
    doubt_if(sureness == Some(Sureness::Sure), "the program that runs its file supplies it")?;

    if facts.has_mention(MentionKind::Directive, RUNS_NOTEBOOK) || loaders::may_supply(used) {
        return Ok(true);
    }
    let before = used.edit.and_then(|edit| edit.before());
    if let Was::Binding(lost) | Was::Definition(lost) = used.was {
        // A file can stop fetching a value only if it had a host for that all along.
        let earlier = before.map(|it| hosts::of(used.change.before(), it)).unwrap_or_default();
        return Ok(!matches!(lost.kind(), Kind::Function | Kind::Class)
            && earlier.iter().any(|(host, _)| host.gives(name)));
    }
    let has_unlisted_globals = || {
        hosts.iter().any(|(host, _)| host.is_open)
            || before.is_some_and(|it| ran_with_unbound_names(used.change.before(), it))
    };
    Ok(sureness.is_some()
        || settings.allows_undefined
        || facts.has_mention(MentionKind::Directive, ALLOWS_UNDEFINED)
        || was_unbound_in_sibling(used)
        || (has_unlisted_globals() && !is_evident_mistake(used)))
}

/// The uses in a file of bare names that nothing defines.
fn unbound<'c, 's>(
    tree: TreeFacts<'c, 's>,
    source: FileFacts<'s>,
    is_wanted: impl Fn(&Candidate<'c, 's>) -> bool,
) -> impl Iterator<Item = Candidate<'c, 's>> {
    let uses =
        source.facts.references().map(move |(id, _)| Candidate { tree, source, id, edit: None });
    uses.filter(move |it| it.free_scope().is_some() && is_wanted(it))
        .unique_by(Candidate::name)
        .filter(move |it| tree.reference(source.file, it.id).proof().is_some())
}

/// Whether a file counted on globals from elsewhere. In a module, a name inside a function shows
/// nothing: it may be an old mistake on a path that never runs.
fn ran_with_unbound_names<'s>(tree: TreeFacts<'_, 's>, source: FileFacts<'s>) -> bool {
    let (file, facts) = (source.file, source.facts);
    let is_module = tree.folder(file.folder()).is_some_and(|it| it.file("__init__.py").is_some())
        || !tree.importers(file).is_empty();
    let has_run = |used: &Candidate<'_, 's>| {
        let is_in_function =
            || facts.symbols_around(used.reference().at).any(|(_, it)| it.kind.is_callable());
        used.role() != Role::Type && !(is_module && is_in_function())
    };
    unbound(tree, source, has_run).any(|it| !is_evident_mistake(&it))
}

/// Whether a file of the same folder, or its namesake in the next one, already left the name unbound.
fn was_unbound_in_sibling<'s>(used: &Dangling<'_, 's>) -> bool {
    let (before, file) = (used.change.before(), used.source.file);
    let is_sibling = |other: &&File| {
        other.language() == file.language()
            && (other.folder() == file.folder()
                || (other.name() == file.name()
                    && split(other.folder()).0 == split(file.folder()).0))
    };
    let lacks_it = |other: &'s File| {
        unbound(before, before.source(other), |it| it.name() == used.name()).next().is_some()
    };
    before.files_using(used.name()).into_iter().filter(is_sibling).any(lacks_it)
}

/// Whether the name is a mistake even in a file that has globals from elsewhere.
fn is_evident_mistake(used: &Candidate<'_, '_>) -> bool {
    let (facts, name) = (used.source.facts, used.name());
    let slip = |names: Vec<&str>| Slip::among(name, names).map(|(slip, _)| slip);
    let is_slip = || {
        matches!(slip(used.tree.names_near(used.source.file, used.id)), Some(Slip::Swap | Slip::Letter))
            // The built-ins are everyday words, a letter from many others.
            || slip(BUILTINS.iter().collect()) == Some(Slip::Swap)
    };
    let lacks_self = || {
        facts.symbols_named(name).any(|(_, it)| {
            it.kind == Kind::Method
                && it.parent.is_some_and(|class| facts[class].span.contains(used.reference().at))
                && !it.span.contains(used.reference().at)
        })
    };
    // No module can be called, so `glob(..)` is not the standard library's.
    let is_forgotten =
        if used.role() == Role::Call { lacks_self() } else { is_standard_python_module(name) };
    is_forgotten || (name.chars().count() >= MIN_SLIP_LETTERS && is_slip())
}
