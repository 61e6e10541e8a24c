//! Whether the program that runs a file may have given it a name.
//!
//! Build tools, notebooks, debuggers and servers run scripts and settings with globals of their own,
//! and no list has them all. So the file must look like ordinary Python, or the name like a mistake.

use std::collections::BTreeSet;

use itertools::Itertools;
use sextant_facts::{Kind, MentionKind, Role, ScopeId};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution};
use sextant_verify::names::{Candidate, Dangling, Was};

use crate::python::imported::source_of_import;
use crate::python::resolve::is_standard_python_module;
use crate::python::resolve::library::BUILTINS;

/// Shorter names are a letter from each other by chance.
const MIN_SLIP_LETTERS: usize = 4;

pub(super) fn may_supply(used: &Dangling<'_, '_>) -> bool {
    let is_mistake = matches!(used.was, Was::Binding(_)) || is_evident_mistake(used);
    !is_mistake && may_have_host(used) && used.tree.importers(used.source.file).is_empty()
}

/// Goes by the file's place, and by the other names that it leaves undefined.
fn may_have_host(used: &Dangling<'_, '_>) -> bool {
    if is_loaded_as_module(used) {
        // Several new names here are several mistakes, but old ones have stood the test of running.
        let before = used.edit.and_then(|edit| edit.before());
        let before =
            before.map(|source| Candidate { tree: used.change.before(), source, ..**used });
        return before.is_some_and(|it| has_other_stranger(&it, used.name()));
    }
    let is_program = used.source.facts.has_mention(MentionKind::Quoted, "__main__");
    !(is_program || is_importable(used)) || has_other_stranger(used, used.name())
}

/// Whether it is part of a package, or a test runner imports it.
fn is_loaded_as_module(used: &Candidate<'_, '_>) -> bool {
    let (file, facts) = (used.source.file, used.source.facts);
    let name = file.name();
    used.tree.folder(file.folder()).is_some_and(|it| it.file("__init__.py").is_some())
        || facts.imports.iter().any(|it| facts[it.specifier].starts_with('.'))
        || name.starts_with("test_")
        || name.ends_with("_test.py")
        || name == "conftest.py"
}

/// Whether the file of `within` has an undefined name besides `name` that no mistake explains.
fn has_other_stranger(within: &Candidate<'_, '_>, name: &str) -> bool {
    let uses = within.source.facts.references().map(|(id, _)| Candidate { id, ..*within });
    uses.filter(|it| it.free_scope().is_some() && it.name() != name)
        .unique_by(Candidate::name)
        .filter(|it| it.tree.reference(it.source.file, it.id).proof().is_some())
        .any(|it| !is_evident_mistake(&it) && !is_importable(&it))
}

fn is_evident_mistake(used: &Candidate<'_, '_>) -> bool {
    // No module can be called, so `glob(..)` is not the standard library's.
    (is_standard_python_module(used.name()) && used.role() != Role::Call) || is_slip(used)
}

fn is_slip(used: &Candidate<'_, '_>) -> bool {
    let name = used.name();
    // A variable is often named after a global: `env = Env()`, `for tag in tags`.
    let is_near = |meant: &&str| {
        meant.chars().next() == name.chars().next()
            && meant.trim_end_matches('s') != name.trim_end_matches('s')
            && used.is_one_letter_from(meant)
    };
    // The built-ins are everyday words, a letter from many others.
    let letters = |word: &str| word.chars().collect::<BTreeSet<_>>();
    name.chars().count() >= MIN_SLIP_LETTERS
        && (used.tree.names_near(used.source.file, used.id).iter().any(is_near)
            || BUILTINS.iter().filter(is_near).any(|meant| letters(meant) == letters(name)))
}

/// Whether another file takes the name from the standard library, or defines it where this one
/// can import it. A library is no evidence, since a host's globals can often be imported too.
fn is_importable<'s>(used: &Candidate<'_, 's>) -> bool {
    let (tree, file, name) = (used.tree, used.source.file, used.name());
    let takes_from_standard = |other: &'s File| {
        let facts = tree.facts(other);
        let mut sources =
            facts.symbols_named(name).filter_map(|(_, it)| source_of_import(facts, it));
        other.language() == file.language()
            && sources
                .any(|(module, _)| module.split('.').next().is_some_and(is_standard_python_module))
    };
    let uses_project = || {
        let mut uses = used.source.facts.references().filter(|(_, it)| it.role == Role::Import);
        uses.any(|(id, _)| {
            matches!(tree.reference(file, id), Resolution::Found(_) | Resolution::Module(_))
        })
    };
    let is_within_reach = |it: &Definition<'s>| {
        it.file != file
            && it.file.language() == file.language()
            && it.symbol().scope == ScopeId::FILE
            && matches!(it.kind(), Kind::Function | Kind::Class | Kind::Constant)
            && (it.file.folder() == file.folder() || uses_project())
    };
    tree.named(name).iter().any(is_within_reach)
        || tree.files_using(name).into_iter().any(takes_from_standard)
}
