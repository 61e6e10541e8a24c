//! Mends the dotted names of moved modules outside imports: `shop.tax.rate()`, `"shop.tax.rate"`.

use sextant_facts::{Expr, ImportId, Kind, Language, Origin, ReferenceId, Role, Span};
use sextant_index::File;
use sextant_index::tree::{join, split};
use sextant_refactor::Refusal;
use sextant_refactor::language::{Draft, quoted_strings, span_of};
use sextant_resolve::language::{SourceFile, Value, ancestors};
use sextant_resolve::{Module, Resolution};

use super::modules::{Names, dotted, path_of};

/// The names in a file that mean a module which moves.
pub(super) fn moved_modules<'s>(
    draft: &Draft<'_, 's>,
    file: &'s File,
) -> impl Iterator<Item = (ReferenceId, Module<'s>)> {
    let facts = draft.snapshot().facts(file);
    let names: Vec<_> =
        draft.moves.iter().filter_map(|(it, _)| facts.names.find(split(path_of(it)).1)).collect();
    let named = facts.references().filter(move |(_, it)| names.contains(&it.name));
    named.filter_map(move |(id, _)| match draft.resolver.reference(file, id) {
        Resolution::Module(module) => draft.moves.moved(module.path()).map(|_| (id, module)),
        _ => None,
    })
}

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, names: &Names<'_>, source: SourceFile<'s>) {
    let SourceFile { file, facts } = source;
    let found: Vec<_> = moved_modules(draft, file).collect();
    for (id, module) in found {
        if !matches!(facts[id].role, Role::Import | Role::Quoted) {
            in_code(draft, names, source, id, module);
        }
    }
    let text = draft.text(file);
    for (old, new) in renamed(names) {
        let starts = |it: &Span| {
            it.of(text)
                .strip_prefix(&old)
                .is_some_and(|it| it.is_empty() || it.starts_with(['.', ':']))
        };
        for string in quoted_strings(text).filter(starts) {
            let mut inside = facts
                .references()
                .filter(|(_, it)| it.role == Role::Quoted && string.contains(it.at));
            if inside.any(|(id, _)| {
                matches!(
                    draft.resolver.reference(file, id),
                    Resolution::Found(_) | Resolution::Module(_)
                )
            }) {
                draft.replace(file, span_of(string.start, &old), &new);
            }
        }
    }
}

/// Has the old names listed wherever they are left.
pub(super) fn watch(draft: &mut Draft<'_, '_>, names: &Names<'_>) {
    let is_imported = draft.edited().next().is_some();
    for (old, new) in renamed(names) {
        // A framework may load a module by its last name alone, as a command or a template's tags.
        let [last, new_last] = [&old, &new].map(|it| it.rsplit('.').next().unwrap_or_default());
        if last != new_last && (last.contains('_') || !is_imported) {
            draft.watch(last.to_owned());
        }
        draft.watch(old);
    }
}

/// Fails if a moved module would be found in the place of a library that is imported.
pub(super) fn check_libraries(draft: &Draft<'_, '_>, names: &Names<'_>) -> Result<(), Refusal> {
    for (old, new) in renamed(names) {
        let top = new.split('.').next().unwrap_or_default();
        // Within its package it brings no new name to the top.
        if old.split('.').next() == Some(top) {
            continue;
        }
        let files = draft.snapshot().files_spelling(top).into_iter();
        let mut hidden = Vec::new();
        for file in files.filter(|it| it.family() == Some(Language::Python)) {
            let facts = draft.snapshot().facts(file);
            let imports = facts.imports.iter().enumerate().filter(|&(at, it)| {
                facts[it.specifier].split('.').next() == Some(top)
                    && draft.resolver.import(file, ImportId::new(at)) == Resolution::External
            });
            hidden.extend(imports.map(|(_, it)| (file, it.span.start, String::new())));
        }
        if !hidden.is_empty() {
            return Err(draft.refusal(format!("it would hide the library `{top}`"), hidden));
        }
    }
    Ok(())
}

/// The absolute name of each module that is moved, before and after.
fn renamed<'a>(names: &'a Names<'_>) -> impl Iterator<Item = (String, String)> + 'a {
    let holds_code = |(from, _): &(&str, &str)| {
        let mut inside = names.before.folder(from).into_iter().flat_map(|it| it.all_files());
        path_of(from) != *from || inside.any(|it| path_of(it.path()) != it.path())
    };
    names.moves.iter().filter(holds_code).filter_map(|(from, to)| {
        let root = names.root_of(path_of(from));
        Some((dotted(path_of(from), root)?, names.absolute(path_of(to), root)?))
            .filter(|(old, new)| old != new)
    })
}

fn in_code<'s>(
    draft: &mut Draft<'_, 's>,
    names: &Names<'_>,
    SourceFile { file, facts }: SourceFile<'s>,
    id: ReferenceId,
    module: Module<'s>,
) {
    let (old, new) = names.paths(module);
    let (used, name) = (&facts[id], split(&old).1);
    if let Origin::Member(base) = used.origin {
        let Value::Module(package) = draft.resolver.evaluate(file, base) else { return };
        let (old_package, new_package) = names.paths(package);
        if join(&old_package, name) != old {
            return;
        }
        if let Some(rest) = dotted(&new, &new_package) {
            return draft.replace(file, span_of(used.at, name), rest);
        }
    }
    // What is left is a whole path, which starts at the name that `import a.b` binds.
    let chain = std::iter::successors(Some(used), |it| match it.origin {
        Origin::Member(Expr::Reference(base)) => Some(&facts[base]),
        _ => None,
    });
    let (depth, first) = chain.enumerate().last().unwrap_or((0, used));
    let is_whole = matches!(first.origin, Origin::Bound(it) if facts[it].kind == Kind::Import
        && matches!(facts[it].value, Expr::Module(import) if facts[import].span.start == facts[it].at));
    let root = ancestors(&old).nth(depth + 1).unwrap_or_default();
    match names.absolute(&new, root) {
        Some(new) if is_whole => {
            draft.replace(file, Span::new(first.at, span_of(used.at, name).end), new)
        }
        _ if depth > 0 => draft.doubt(file, used.at, "reaches the module through its old package"),
        _ => {}
    }
}
