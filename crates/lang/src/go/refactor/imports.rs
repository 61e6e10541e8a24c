//! Mends import paths after a folder has moved, and gives its package the folder's new name.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, ImportId, Kind, Origin, Span};
use sextant_index::File;
use sextant_index::tree::{beneath, join, split};
use sextant_refactor::Refusal;
use sextant_refactor::language::{Draft, span_of};
use sextant_resolve::language::{SourceFile, ancestors};
use sextant_resolve::{Definition, Dependency, Module, Resolution, Resolver};

use super::{KEYWORDS, crossing};
use crate::go::resolve::Modules;
use crate::lists::package_clause;
use crate::naming;

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    for &file in files {
        let source = draft.resolver.source(file);
        rename_package(draft, source);
        for index in 0..source.facts.imports.len() {
            mend_import(draft, source, ImportId::new(index))?;
        }
    }
    crossing::mend(draft, files)?;
    for &file in files {
        draft.keep_sorted(file, |line| {
            let (name, path) =
                line.strip_prefix('\t')?.trim_end().strip_suffix('"')?.split_once('"')?;
            let is_import =
                !path.contains(['"', ' ']) && (name.is_empty() || name.matches(' ').count() == 1);
            (is_import && name != "return ").then(|| path.to_owned())
        });
    }
    check_internal(draft, files)
}

/// The path by which the package that will be in `folder` is imported.
pub(super) fn import_path(draft: &Draft<'_, '_>, folder: &str) -> Option<String> {
    let modules = Modules::of(draft.snapshot());
    ancestors(folder).find_map(|home| {
        let old_home = draft.moves.before(home);
        let module =
            modules.paths_of(&old_home).next().filter(|_| draft.moves.after(&old_home) == home)?;
        Some(if home == folder { module.to_owned() } else { join(module, beneath(folder, home)?) })
    })
}

/// The new name of a package that was called after a folder, if that is now called otherwise.
fn new_name(draft: &Draft<'_, '_>, folder: &str, package: &str) -> Option<String> {
    let moved = draft.moves.moved(folder)?;
    let name = split(&moved).1;
    let is_module = draft.snapshot().file(&join(folder, "go.mod")).is_some();
    let follows =
        package == split(folder).1 && ![package, "main"].contains(&name) && package != "main";
    (follows && !is_module && naming::refusal(name, &KEYWORDS).is_none()).then(|| name.to_owned())
}

fn rename_package<'s>(draft: &mut Draft<'_, 's>, source: SourceFile<'s>) {
    let (file, text) = (source.file, draft.text(source.file));
    let Some(package) = source.package().map(|it| it.trim_end_matches("_test")) else { return };
    let Some((new, clause)) =
        new_name(draft, file.folder(), package).zip(package_clause(source.facts, text))
    else {
        return;
    };
    draft.replace(file, span_of(clause.start, package), &new);
    let heading = text[..clause.start as usize].find(&format!("// Package {package} "));
    if let Some(at) = heading {
        draft.replace(file, span_of((at + "// Package ".len()) as u32, package), new);
    }
}

/// The name that the package in a folder declares.
pub(super) fn package_in<'s>(resolver: &Resolver<'s>, folder: &str) -> Option<&'s str> {
    let files = resolver.snapshot.folder(folder)?.files().filter(|it| it.name().ends_with(".go"));
    let names =
        files.filter_map(|it| resolver.source(it).package()).map(|it| it.trim_end_matches("_test"));
    // A generator beside it may be a program of its own.
    names.min_by_key(|it| *it == "main")
}

/// What an import binds.
pub(super) fn binding_of(source: SourceFile<'_>, id: ImportId) -> Option<Definition<'_>> {
    source.symbols().find(|it| it.kind() == Kind::Import && it.symbol().value == Expr::Module(id))
}

/// Whether a file could not give `name` to an import.
pub(super) fn is_taken<'s>(draft: &Draft<'_, 's>, source: SourceFile<'s>, name: &str) -> bool {
    let facts = source.facts;
    let mut siblings = draft
        .snapshot()
        .files_defining(name)
        .into_iter()
        .filter(|it| it.folder() == source.file.folder());
    source.named(name).any(|it| it.owner().is_none() && it.kind() != Kind::Impl)
        || facts
            .references
            .iter()
            .any(|it| facts[it.name] == *name && matches!(it.origin, Origin::Free(_)))
        || siblings.any(|it| draft.resolver.source(it).named(name).any(|it| it.parent().is_none()))
}

fn mend_import<'s>(
    draft: &mut Draft<'_, 's>,
    source: SourceFile<'s>,
    id: ImportId,
) -> Result<(), Refusal> {
    let SourceFile { file, facts } = source;
    let Resolution::Module(Module::Folder(folder)) = draft.resolver.import(file, id) else {
        return Ok(());
    };
    let (Some(moved), import) = (draft.moves.moved(folder.path()), &facts[id]) else {
        return Ok(());
    };
    let Some(path) = import_path(draft, &moved) else {
        return Err(draft.refusal(
            "the new folder is in no module",
            [(file, import.span.start, String::new())],
        ));
    };
    let old_path = &facts[import.specifier];
    if path == old_path {
        return Ok(());
    }
    draft.watch(old_path.to_owned());
    let binding = binding_of(source, id).filter(|it| it.has(Flags::IMPLICIT));
    if let Some((binding, old)) = binding.zip(package_in(draft.resolver, folder.path())) {
        match new_name(draft, folder.path(), old) {
            Some(new) if !is_taken(draft, source, &new) => {
                for used in
                    facts.references.iter().filter(|it| it.origin == Origin::Bound(binding.id))
                {
                    draft.replace(file, span_of(used.at, old), &new);
                }
            }
            None if split(&path).1 == split(old_path).1 || split(&path).1 == old => {}
            _ => draft.insert(file, import.span.start, format!("{old} ")),
        }
    }
    draft.replace(file, Span::new(import.span.start + 1, import.span.end - 1), path);
    Ok(())
}

/// A package under `internal` can be imported only from beneath the folder that holds that.
fn check_internal<'s>(draft: &Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    let can_import = |from: &str, to: &str| {
        let mut homes = ancestors(to).filter(|it| split(it).1 == "internal").map(|it| split(it).0);
        homes.all(|home| home == from || beneath(from, home).is_some())
    };
    let folder_after = |file: &File| split(&draft.moves.after(file.path())).0.to_owned();
    let imports = files.iter().flat_map(|it| draft.resolver.imports(it));
    let barred = imports.filter(|it| {
        can_import(it.from.folder(), it.to.folder())
            && !can_import(&folder_after(it.from), &draft.moves.after(it.to.folder()))
    });
    let at = |it: Dependency<'s>| {
        Some((it.from, draft.snapshot().facts(it.from).lines.span(it.line)?.start, String::new()))
    };
    let barred = barred.filter_map(at).collect_vec();
    if barred.is_empty() {
        Ok(())
    } else {
        Err(draft.refusal("these would import an `internal` package from outside", barred))
    }
}
