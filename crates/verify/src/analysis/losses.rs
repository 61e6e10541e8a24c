//! The names that a change took away: of definitions, imports, modules and files.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind};
use sextant_index::File;
use sextant_resolve::language::SourceFile;
use sextant_resolve::{Conventions, Definition, is_test_path};

use crate::change::{Change, Source};

/// A name that is no longer where it was.
pub(crate) struct Loss<'s> {
    pub(crate) name: &'s str,
    /// What would qualify the name in full: folders, then the module, then the owner.
    pub(crate) home: Vec<&'s str>,
    /// The file that had it, as it was.
    pub(crate) source: Source<'s>,
    pub(crate) what: Lost<'s>,
}

/// What bore the name.
#[derive(Clone, Copy)]
pub(crate) enum Lost<'s> {
    Definition(Definition<'s>),
    /// The module no longer imports it, so it cannot be patched there.
    Import,
    Module,
    File,
}

/// Those of edited files first. What only tests defined is left out, as nothing else names it.
pub(crate) fn find<'c, 's>(change: &'c Change<'s>) -> impl Iterator<Item = Loss<'s>> + use<'c, 's> {
    let edited = change.edits.iter().filter(|edit| edit.parses()).filter_map(|edit| {
        Some((edit.old.filter(|old| old.file == edit.new.file)?, Some(edit.new)))
    });
    let deleted = change.deleted.iter().map(|&old| (old, None));
    let files = edited.chain(deleted).filter(|(old, _)| !is_test_path(old.file.path()));
    files.flat_map(|(old, new)| {
        let mut losses = if new.is_none() { of_file(change, old) } else { Vec::new() };
        // A moved file takes its definitions along.
        if !old.facts.has_syntax_errors
            && (new.is_some() || change.moved_to(old.file.path()).is_none())
        {
            losses.extend(of_symbols(old, new));
        }
        losses
    })
}

/// The folders of a file, and its stem unless it stands for its folder.
pub(crate) fn module_path(file: &File) -> Vec<&str> {
    let stem = file.name().split('.').next().unwrap_or_default();
    let is_folder = Conventions::of(file.language()).folder_stems.contains(&stem);
    file.folder().split_terminator('/').chain((!is_folder).then_some(stem)).collect()
}

/// What would qualify a definition's name in full.
pub(crate) fn home_of(definition: Definition<'_>) -> Vec<&str> {
    let mut home = module_path(definition.file);
    home.extend(definition.parent().map(Definition::name).filter(|it| home.last() != Some(it)));
    home
}

fn of_file<'s>(change: &Change<'s>, source: Source<'s>) -> Vec<Loss<'s>> {
    let file = source.file;
    // It may be generated from now on.
    if change.now.snapshot.tree().would_ignore(file.path()) {
        return Vec::new();
    }
    let folders = file.folder().split_terminator('/').collect();
    let mut losses = vec![Loss { name: file.name(), home: folders, source, what: Lost::File }];
    let mut home = module_path(file);
    if file.dialect().is_source() && change.now.snapshot.folder(&home.join("/")).is_none() {
        losses.extend(home.pop().map(|name| Loss { name, home, source, what: Lost::Module }));
    }
    losses
}

fn of_symbols<'s>(old: Source<'s>, new: Option<Source<'s>>) -> Vec<Loss<'s>> {
    let symbols = |Source { file, facts, .. }: Source<'s>| {
        SourceFile { file, facts }.symbols().filter(|it| {
            (it.symbol().is_definition() || it.kind() == Kind::Import)
                && !it.has(Flags::LOCAL)
                && !it.name().is_empty()
                && it.parent().is_none_or(|it| it.kind().has_members() && !it.has(Flags::LOCAL))
        })
    };
    let key = |it: &Definition<'s>| (it.parent().map(Definition::name), it.name());
    let kept: FxHashSet<_> = new.into_iter().flat_map(symbols).map(|it| key(&it)).collect();
    let kept_owners: FxHashSet<_> =
        kept.iter().flat_map(|&(owner, name)| [owner, Some(name)]).collect();
    // The members of a type that is gone or renamed go with it.
    let is_lost = |it: &Definition<'s>| {
        !kept.contains(&key(it)) && (it.parent().is_none() || kept_owners.contains(&key(it).0))
    };
    let loss = |it: Definition<'s>| {
        let what = match it.kind() {
            Kind::Import => new.filter(|new| new.facts.globs.is_empty()).map(|_| Lost::Import)?,
            _ => Lost::Definition(it),
        };
        Some(Loss { name: it.name(), home: home_of(it), source: old, what })
    };
    symbols(old)
        .filter(is_lost)
        .filter(|it| !it.is_test())
        .unique_by(key)
        .filter_map(loss)
        .collect()
}
