//! Mends package clauses, imports and qualified names after a move, in Java and Kotlin.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Dialect, Expr, Flags, Kind, Origin, ReceiverForm, ReferenceId, Role, Span};
use sextant_index::File;
use sextant_index::tree::{join, split};
use sextant_refactor::Refusal;
use sextant_refactor::language::{Draft, rename_with_file, span_of};
use sextant_resolve::Definition;
use sextant_resolve::language::{SourceFile, Value, ancestors};

use super::packages::package_after;
use super::{KEYWORDS, is_top_level_type};
use crate::lists::{line_around, package_clause};
use crate::naming;

/// What the moves do to names.
#[derive(Default)]
struct Changes<'s> {
    /// The new package of each file whose package changes.
    packages: FxHashMap<&'s File, String>,
    /// The new name of each type that is called after its file.
    names: FxHashMap<Definition<'s>, String>,
    /// Each package of which nothing is left, and where its files went.
    emptied: BTreeMap<&'s str, String>,
}

impl<'s> Changes<'s> {
    fn package(&self, source: SourceFile<'s>) -> &str {
        self.packages.get(source.file).map_or(source.package().unwrap_or_default(), String::as_str)
    }
}

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    let mut changes = Changes::default();
    for &file in files.iter().filter(|it| draft.moves.moved(it.path()).is_some()).collect_vec() {
        move_file(draft, &mut changes, file)?;
    }
    for (&file, new) in &changes.packages {
        let old = draft.resolver.source(file).package().unwrap_or_default();
        let members = draft.resolver.package_files(file.family(), old);
        if members.iter().all(|it| changes.packages.contains_key(it)) {
            changes.emptied.insert(old, new.clone());
        }
    }
    let mut barred = Vec::new();
    for &file in files.iter().filter(|it| it.name() != "module-info.java") {
        let source = draft.resolver.source(file);
        barred.extend(mend_file(draft, &changes, source));
        barred.extend(parted(draft, &changes, source));
        draft.keep_sorted(file, |line| {
            Some(line.strip_prefix("import ")?.trim_end().trim_end_matches(';').to_owned())
        });
    }
    if !barred.is_empty() {
        let reason = "these are visible only within their package; move their files together, or make them public";
        return Err(draft.refusal(reason, barred));
    }
    mend_module(draft, &changes);
    changes.emptied.keys().for_each(|it| draft.watch((*it).to_owned()));
    Ok(())
}

fn move_file<'s>(
    draft: &mut Draft<'_, 's>,
    changes: &mut Changes<'s>,
    file: &'s File,
) -> Result<(), Refusal> {
    let (source, path) = (draft.resolver.source(file), draft.moves.after(file.path()));
    let (old, new) = (source.package().unwrap_or_default(), package_after(draft, file));
    let [old_stem, new_stem] =
        [file.name(), split(&path).1].map(|it| it.split('.').next().unwrap_or(it));
    let named = source.named(old_stem).find(|it| is_top_level_type(*it));
    if let Some(named) = named.filter(|_| old_stem != new_stem && file.dialect() == Dialect::Java) {
        rename_with_file(draft, named, new_stem)?;
        changes.names.insert(named, new_stem.to_owned());
    }
    if old == new {
        return Ok(());
    }
    if !new.is_empty() && new.split('.').any(|it| naming::refusal(it, &KEYWORDS).is_some()) {
        return Err(Refusal::new(format!("`{new}` cannot be the name of a package")));
    }
    let text = draft.text(file);
    match package_clause(source.facts, text) {
        Some(clause) if new.is_empty() => draft.remove(file, line_around(text, clause.start)),
        Some(clause) => draft.replace(file, clause, &new),
        None => draft.insert(file, 0, format!("package {new}{}\n\n", end_of_statement(file))),
    }
    draft.watch(format!("{old}.{old_stem}"));
    changes.packages.insert(file, new);
    Ok(())
}

fn end_of_statement(file: &File) -> &'static str {
    if file.dialect() == Dialect::Java { ";" } else { "" }
}

/// Mends one file, and gives the uses that lose their access.
fn mend_file<'s>(
    draft: &mut Draft<'_, 's>,
    changes: &Changes<'s>,
    source: SourceFile<'s>,
) -> Vec<(&'s File, u32, String)> {
    let (SourceFile { file, facts }, text) = (source, draft.text(source.file));
    let own = changes.package(source);
    let mut open = vec![own.to_owned()];
    for glob in &facts.globs {
        let Expr::Module(import) = glob.source else { continue };
        let old = &facts[facts[import].specifier];
        let new = changes.emptied.get(old).map_or(old, String::as_str);
        draft.replace(file, facts[import].span, new);
        open.push(new.to_owned());
    }
    let (mut wanted, mut barred) = (BTreeSet::new(), Vec::new());
    for (id, used) in facts
        .references()
        .filter(|(_, it)| !it.role.is_tentative() || it.receiver == ReceiverForm::New)
    {
        let Some(&meant) = draft.resolver.referents(file, id).first() else { continue };
        if !changes.packages.contains_key(file) && !changes.packages.contains_key(meant.file) {
            continue;
        }
        let (old, new) =
            (meant.source().package().unwrap_or_default(), changes.package(meant.source()));
        if new != own && source.package() == Some(old) {
            barred.extend(hidden(draft, source, id, meant).map(|it| (file, used.at, it.title())));
        }
        let top = meant
            .owner()
            .filter(|_| meant.is_constructor() && meant.name() == &facts[used.name])
            .unwrap_or(meant);
        if top.parent().is_some() || top.file == file && matches!(used.origin, Origin::Free(_)) {
            continue;
        }
        let start = text[..used.at as usize].strip_suffix('.').and_then(|it| it.strip_suffix(old));
        let import = source.named(&facts[used.name]).find(|it| it.kind() == Kind::Import);
        match start.filter(|_| !old.is_empty()) {
            Some(_) if new == own && import.is_some_and(|it| it.symbol().at == used.at) => {
                import.into_iter().for_each(|it| draft.remove(file, it.symbol().span));
            }
            Some(start) => draft.replace(file, span_of(start.len() as u32, old), new),
            None if import.is_some()
                || open.iter().any(|it| it == new)
                || used.role == Role::Import => {}
            None if matches!(used.origin, Origin::Member(_)) && !top.has(Flags::EXTENSION) => {}
            None => {
                let name = changes.names.get(&top).map_or(top.name(), String::as_str);
                wanted.insert(format!("import {new}.{name}{}", end_of_statement(file)));
            }
        }
    }
    add_imports(draft, source, wanted);
    barred
}

/// What would be parted from a base that needs it in its own package: the override of a method
/// without a modifier, or the heir of a sealed type outside a module.
fn parted<'s>(
    draft: &Draft<'_, 's>,
    changes: &Changes<'s>,
    source: SourceFile<'s>,
) -> Vec<(&'s File, u32, String)> {
    let is_parted = |base: Definition<'s>| {
        base.source().package() == source.package()
            && changes.package(base.source()) != changes.package(source)
    };
    let is_sealed = |base: Definition<'s>| {
        let header = Span::new(base.symbol().span.start, base.symbol().at);
        header.of(draft.text(base.file)).split_whitespace().any(|it| it == "sealed")
            && (base.file.dialect() != Dialect::Java || module_of(draft, base.file).is_none())
    };
    let mut found = Vec::new();
    for heir in source.symbols().filter(|it| it.kind().is_type() && it.symbol().bases.len > 0) {
        let bases = draft.resolver.ancestors_of(heir).into_iter().filter_map(|it| match it {
            Value::Object(base, _) if is_parted(base) => Some(base),
            _ => None,
        });
        let bases = bases.collect_vec();
        let mut named = source.facts.references().filter(|(_, it)| it.role == Role::Inherit);
        let sealed = bases.iter().find(|it| is_sealed(**it));
        found.extend(sealed.and_then(|base| {
            let (_, used) = named.find(|(_, it)| source.facts[it.name] == *base.name())?;
            Some((source.file, used.at, format!("{} is sealed", base.title())))
        }));
        for method in heir.children_of_kind(Kind::Method).filter(|_| !bases.is_empty()) {
            let hidden = draft.resolver.overridden(method).into_iter().find(|&it| {
                is_parted(it)
                    && it.file.dialect() == Dialect::Java
                    && !it.has(Flags::EXPORTED | Flags::PROTECTED)
            });
            found.extend(hidden.map(|it| (source.file, method.symbol().at, it.title())));
        }
    }
    found
}

fn module_of<'s>(draft: &Draft<'_, 's>, file: &File) -> Option<&'s File> {
    ancestors(file.folder()).find_map(|it| draft.snapshot().file(&join(it, "module-info.java")))
}

/// What a use reaches that only its package may, be it the constructor that it runs.
fn hidden<'s>(
    draft: &Draft<'_, 's>,
    source: SourceFile<'s>,
    id: ReferenceId,
    meant: Definition<'s>,
) -> Option<Definition<'s>> {
    let (facts, resolver) = (source.facts, draft.resolver);
    let run =
        facts.call_of(id).and_then(|it| resolver.callee(source.file, it)).map(|it| it.function);
    let is_heir_of = |owner: Definition<'s>| {
        let around = facts.symbols_around(facts[id].at).filter(|(_, it)| it.kind.is_type());
        let mut bases = around.flat_map(|(it, _)| resolver.ancestors_of(source.definition(it)));
        bases.any(|it| matches!(it, Value::Object(it, _) if it == owner))
    };
    let is_hidden = |it: &Definition<'s>| {
        let is_inherited = it.has(Flags::PROTECTED) && it.owner().is_some_and(is_heir_of);
        it.file == meant.file
            && it.file.dialect() == Dialect::Java
            && !it.has(Flags::EXPORTED)
            && !is_inherited
    };
    [meant].into_iter().chain(run).find(is_hidden)
}

/// Puts each statement before the first import that sorts after it, or else after the last.
fn add_imports<'s>(
    draft: &mut Draft<'_, 's>,
    SourceFile { file, facts }: SourceFile<'s>,
    wanted: BTreeSet<String>,
) {
    let text = draft.text(file);
    let lines = facts.imports.iter().map(|it| line_around(text, it.span.start));
    let lines = lines.filter(|it| !it.of(text).starts_with("import static")).collect_vec();
    let Some(last) = lines.last() else {
        let all = wanted.iter().join("\n");
        match package_clause(facts, text).map(|it| line_around(text, it.start)) {
            _ if all.is_empty() => {}
            Some(clause) => draft.insert(file, clause.end + 1, format!("\n{all}\n")),
            None => draft.insert(file, 0, all + "\n\n"),
        }
        return;
    };
    for statement in wanted {
        // A project may keep its own imports in a group of their own.
        let shared = |it: &Span| {
            it.of(text)
                .split('.')
                .zip(statement.split('.'))
                .take_while(|(a, b)| a == b)
                .count()
                .min(1)
        };
        let group = lines.iter().max_set_by_key(|it| shared(it));
        let next = group.iter().find(|it| it.of(text) > &*statement).map(|it| it.start);
        let end = group.last().unwrap_or(&last).end + 1;
        draft.insert(file, next.unwrap_or(end), statement + "\n");
    }
}

/// A module that exports or opens a package does so for the one that its types go to.
fn mend_module<'s>(draft: &mut Draft<'_, 's>, changes: &Changes<'s>) {
    for (&moved, new) in changes.packages.iter().sorted() {
        let old = draft.resolver.source(moved).package().unwrap_or_default();
        let module = module_of(draft, moved);
        let Some((module, text)) = module.map(|it| (it, draft.text(it))) else { continue };
        for directive in ["exports ", "opens "] {
            let find = |package: &str| {
                let start = [directive, package].concat();
                let mut places = text.match_indices(&start).map(|(at, _)| at + directive.len());
                places.find(|at| text[at + package.len()..].starts_with([';', ' ', '\n']))
            };
            let Some(name) = find(old).map(|at| span_of(at as u32, old)) else { continue };
            let line = line_around(text, name.start);
            match (changes.emptied.contains_key(old), find(new)) {
                (true, None) => draft.replace(module, name, new),
                (true, Some(_)) => draft.remove(module, line),
                (false, None) => draft.insert(
                    module,
                    line.end,
                    format!("\n{}", line.of(text).replacen(old, new, 1)),
                ),
                (false, Some(_)) => {}
            }
        }
    }
}
