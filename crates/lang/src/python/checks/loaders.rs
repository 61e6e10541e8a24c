//! Code of the project that runs another of its files in globals that it has prepared.

use sextant_facts::{Facts, MentionKind, Origin, ReceiverForm, Reference, Role, ScopeId};
use sextant_index::File;
use sextant_index::tree::split;
use sextant_resolve::is_test_path;
use sextant_resolve::language::ancestors;
use sextant_verify::names::Dangling;

use crate::python::directives::ANY_FILE;

/// Built-ins that run a text in the globals that they are given.
const EXECUTORS: [&str; 2] = ["exec", "execfile"];
/// A library whose `include` does so for Django's settings.
const SPLIT_SETTINGS: &str = "split_settings";
/// These start a file in globals of its own, to which the caller may add.
const STARTERS: [&str; 2] = ["run_path", "exec_module"];

/// Whether some loader names the file, or may run it and has the name to give.
pub(super) fn may_supply(used: &Dangling<'_, '_>) -> bool {
    let (tree, file, name) = (used.tree, used.source.file, used.name());
    let users = |words: &[&str]| -> Vec<_> {
        let files = words.iter().flat_map(|word| tree.files_using(word));
        files.filter(|it| *it != file && it.language() == file.language()).collect()
    };
    let mut sharers = users(&EXECUTORS);
    sharers.retain(|it| calls_executor(tree.facts(it)));
    sharers.extend(users(&[SPLIT_SETTINGS]));

    let includes =
        |loader: &File, path: &str| tree.facts(loader).has_mention(MentionKind::Included, path);
    let in_its_folder = format!("{}/{ANY_FILE}", split(file.folder()).1);
    let binds =
        |it: &File| tree.facts(it).symbols_named(name).any(|(_, it)| it.scope == ScopeId::FILE);
    let neighbour_binds = || tree.folder(file.folder()).is_some_and(|it| it.files().any(binds));
    let is_near =
        |loader: &File| [file.folder(), split(file.folder()).0].contains(&loader.folder());
    let shares_it = |loader: &File| {
        includes(loader, ANY_FILE) && is_near(loader) && (binds(loader) || neighbour_binds())
    };
    // One that spells out other files, as `setup.py` does that of the version, runs only those.
    let runs_any_file = |loader: &File| {
        let mut mentions = tree.facts(loader).mentions.iter();
        includes(loader, ANY_FILE) || !mentions.any(|it| it.kind == MentionKind::Included)
    };
    let may_run_it = |loader: &File| {
        let is_test = is_test_path(loader.path()) || is_test_path(file.path());
        includes(loader, file.name())
            || (!is_test && is_above(loader, file) && runs_any_file(loader))
    };
    let hands_it_over =
        |loader: &File| may_run_it(loader) && sets_by_name(tree.facts(loader), name);
    let has_it_to_give = sharers.iter().any(|it| shares_it(it) || hands_it_over(it))
        || users(&STARTERS).into_iter().any(hands_it_over);
    sharers.iter().any(|it| includes(it, file.name()) || includes(it, &in_its_folder))
        || (has_it_to_give && tree.importers(file).is_empty())
}

/// Whether the loader's folder, or the one around that, holds the file at some depth.
fn is_above(loader: &File, file: &File) -> bool {
    let top = split(loader.folder()).0;
    ancestors(file.folder()).any(|folder| folder == top)
}

/// A method of the same name, such as Qt's, is something else.
fn calls_executor(facts: &Facts) -> bool {
    (facts.references.iter())
        .any(|it| matches!(it.origin, Origin::Free(_)) && EXECUTORS.contains(&&facts[it.name]))
}

/// As in `{"api": api}`, `dict(api=api)` or `module.api = api`.
fn sets_by_name(facts: &Facts, name: &str) -> bool {
    let id = facts.names.find(name);
    let is_assigned = |it: &Reference| {
        Some(it.name) == id && it.role == Role::Write && it.receiver == ReceiverForm::Dot
    };
    facts.has_mention(MentionKind::Quoted, name)
        || facts.calls.iter().any(|call| call.keywords.iter().any(|&it| Some(it) == id))
        || facts.references.iter().any(is_assigned)
}
