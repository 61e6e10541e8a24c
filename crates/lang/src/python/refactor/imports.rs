//! Mends imports after a move. A relative one stays relative wherever a package holds both ends.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, ImportId, Kind, Origin, ReferenceId, Role, Span};
use sextant_index::File;
use sextant_index::tree::{join, split};
use sextant_refactor::Refusal;
use sextant_refactor::language::{Draft, span_of};
use sextant_resolve::language::{SourceFile, Value, ancestors};
use sextant_resolve::{Definition, Module, Resolution};

use super::modules::{Names, add_initialisers, root_by_import};
use super::uses;
use crate::lists::{indent_of, remove_items};

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    add_initialisers(draft);
    let view = draft.view();
    let names = &Names { before: draft.snapshot(), after: &view, moves: draft.moves.clone() };
    uses::check_libraries(draft, names)?;
    let lenders = &lenders(draft, files);
    for &file in files {
        let source = draft.resolver.source(file);
        let mut mender = Mender { draft, names, lenders, source };
        for (index, import) in source.facts.imports.iter().enumerate() {
            // `import a.b` is also an import of `a`, at the same place.
            let earlier = index.checked_sub(1).map(|it| source.facts.imports[it].span.start);
            if earlier != Some(import.span.start) {
                mender.statement(ImportId::new(index))?;
            }
        }
        uses::mend(draft, names, source);
    }
    uses::watch(draft, names);
    Ok(())
}

/// Each module from which some file takes a moved module, with the name by which it does.
fn lenders<'s>(draft: &Draft<'_, 's>, files: &[&'s File]) -> FxHashSet<(&'s File, &'s str)> {
    let resolver = draft.resolver;
    let in_file = |&file: &&'s File| {
        let facts = resolver.source(file).facts;
        uses::moved_modules(draft, file).filter_map(move |(id, _)| match facts[id].origin {
            Origin::Member(base)
                if let Value::Module(Module::File(it)) = resolver.evaluate(file, base) =>
            {
                Some((it, &facts[facts[id].name]))
            }
            _ => None,
        })
    };
    files.iter().flat_map(in_file).collect()
}

/// One name of `from a import b as c`.
struct Item<'s> {
    binding: Definition<'s>,
    imported: ReferenceId,
    span: Span,
    /// Where it will be, if it is a module.
    module: Option<String>,
}

struct Mender<'a, 'r, 's> {
    draft: &'a mut Draft<'r, 's>,
    names: &'a Names<'a>,
    lenders: &'a FxHashSet<(&'s File, &'s str)>,
    source: SourceFile<'s>,
}

impl<'s> Mender<'_, '_, 's> {
    fn statement(&mut self, id: ImportId) -> Result<(), Refusal> {
        let SourceFile { file, facts } = self.source;
        let (import, names) = (&facts[id], self.names);
        let specifier = &facts[import.specifier];
        let dotted = specifier.trim_start_matches('.');
        let levels = (specifier.len() - dotted.len()).checked_sub(1);
        let base = levels.and_then(|it| ancestors(file.folder()).nth(it));
        let (old, new) = match (self.draft.resolver.import(file, id), base) {
            (Resolution::Module(module), _) => names.paths(module),
            // It may be compiled or generated, and still lie where it seems to.
            (_, Some(base)) => {
                let path = join(base, &dotted.replace('.', "/")).trim_end_matches('/').to_owned();
                (path.clone(), names.moves.after(&path))
            }
            _ => return Ok(()),
        };
        let root = root_by_import(&old, specifier).unwrap_or_else(|| names.root_of(&old));
        let own_path = names.moves.after(file.path());
        let folder = split(&own_path).0;
        let spell = |path: &str| match base {
            _ if path == old && (base.is_none() || folder == file.folder()) => {
                Some(specifier.to_owned())
            }
            Some(base) => {
                let base = names.moves.after(base);
                names.relative(folder, path, &base).or_else(|| names.absolute(path, root))
            }
            None => names.absolute(path, root),
        };
        let unnameable = |draft: &Draft<'_, 's>| {
            draft.refusal(
                "no import could spell the new path",
                [(file, import.span.start, String::new())],
            )
        };

        let items = self.items(id, &old);
        // A module at the top has no package to be imported from.
        let home = |item: &Item<'s>| match &item.module {
            Some(path)
                if names.absolute(path, root).is_some_and(|it| !it.contains('.'))
                    && base.is_none() =>
            {
                Some(String::new())
            }
            Some(path) => spell(split(path).0).or_else(|| spell(path).map(|_| String::new())),
            None => spell(&new),
        };
        let homes: Option<Vec<_>> = items.iter().map(home).collect();
        let homes = homes.ok_or_else(|| unnameable(self.draft))?;
        items.iter().for_each(|it| self.rename(it));
        let kept =
            (homes.iter().find(|it| *it == specifier).or(homes.iter().find(|it| !it.is_empty())))
                .cloned()
                .or_else(|| items.is_empty().then(|| spell(&new)).flatten());
        match (&kept, items.is_empty()) {
            (Some(kept), _) => self.draft.replace(file, import.span, kept),
            (None, true) => return Err(unnameable(self.draft)),
            (None, false) => {}
        }
        self.split_off(&items, &homes, kept.as_deref());
        Ok(())
    }

    fn items(&self, id: ImportId, package: &str) -> Vec<Item<'s>> {
        let SourceFile { file, facts } = self.source;
        let item = |binding: Definition<'s>| {
            let Expr::Reference(imported) = binding.symbol().value else { return None };
            let used = Some(&facts[imported])
                .filter(|it| it.origin == Origin::Member(Expr::Module(id)))?;
            let module = match self.draft.resolver.reference(file, imported) {
                Resolution::Module(module) => Some(self.names.paths(module)),
                _ => None,
            };
            let module = module.filter(|(old, _)| *old == join(package, &facts[used.name]));
            let span = Span::new(used.at, span_of(binding.symbol().at, binding.name()).end);
            Some(Item { binding, imported, span, module: module.map(|(_, new)| new) })
        };
        self.source.symbols().filter(|it| it.kind() == Kind::Import).filter_map(item).collect()
    }

    /// Gives an imported module its new name. Its uses follow, unless the old one must stay as an alias.
    fn rename(&mut self, item: &Item<'s>) {
        let SourceFile { file, facts } = self.source;
        let (used, binding) = (&facts[item.imported], item.binding);
        let old = &facts[used.name];
        let Some(new) = item.module.as_deref().map(|it| split(it).1).filter(|it| *it != old) else {
            return;
        };
        let word = span_of(used.at, old);
        if binding.symbol().at != used.at {
            return self.draft.replace(file, word, new);
        }
        let uses = facts.references.iter().filter(|it| it.origin == Origin::Bound(binding.id));
        let is_taken = facts.symbols_named(new).next().is_some()
            || facts
                .references
                .iter()
                .any(|it| facts[it.name] == *new && matches!(it.origin, Origin::Free(_)));
        let is_offered = file.name().starts_with("__init__.")
            || self.lenders.contains(&(file, old))
            || uses.clone().any(|it| it.role == Role::Tentative);
        if is_taken || is_offered || binding.bindings().count() > 1 {
            return self.draft.replace(file, word, format!("{new} as {old}"));
        }
        for at in uses.map(|it| it.at).chain([used.at]) {
            self.draft.replace(file, span_of(at, old), new);
        }
    }

    /// Gives the items that no longer come from the `kept` module statements of their own.
    fn split_off(&mut self, items: &[Item<'s>], homes: &[String], kept: Option<&str>) {
        let (file, leaves) = (self.source.file, |at: usize| Some(&*homes[at]) != kept);
        let Some(first) = (0..items.len()).find(|&at| leaves(at)) else { return };
        let (statement, text) = (items[first].binding.symbol().span, self.draft.text(file));
        let mut statements = Vec::new();
        for home in homes.iter().filter(|it| Some(&***it) != kept).unique() {
            let own = items.iter().zip(homes).filter(|(_, it)| *it == home);
            let list = own.map(|(item, _)| self.draft.take(file, item.span)).join(", ");
            let from = if home.is_empty() { String::new() } else { format!("from {home} ") };
            statements.push(format!("{from}import {list}"));
        }
        let indent = indent_of(text, statement.start);
        let between = indent.map_or("; ".to_owned(), |it| format!("\n{it}"));
        if kept.is_none() {
            return self.draft.replace(file, statement, statements.join(&between));
        }
        remove_items(self.draft, file, &items.iter().map(|it| it.span).collect_vec(), leaves);
        // A comment stays with the statement that it ends.
        let rest = text[statement.end as usize..].lines().next().unwrap_or_default();
        let is_comment = indent.is_some() && rest.trim_start().starts_with('#');
        let end = statement.end + if is_comment { rest.len() as u32 } else { 0 };
        self.draft.insert(file, end, [between.clone(), statements.join(&between)].concat());
    }
}
