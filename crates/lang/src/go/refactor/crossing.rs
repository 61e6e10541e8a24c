//! Moves a file to another package: names that cross the new border are qualified, and those that
//! no longer cross one are bare.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Flags, ImportId, Kind, Origin, Span, SymbolId};
use sextant_index::File;
use sextant_index::tree::split;
use sextant_refactor::Refusal;
use sextant_refactor::language::Draft;
use sextant_resolve::language::{SourceFile, Value};
use sextant_resolve::{Definition, Module, Resolution, Resolver, Ties};

use super::KEYWORDS;
use super::imports::{binding_of, import_path, is_taken, package_in};
use crate::go::resolve::is_standard_path;
use crate::lists::{line_around, package_clause};
use crate::naming;

/// A folder, and a package in it.
type Home = (String, String);

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    let crossing = files.iter().copied().filter(|it| crosses(draft, it)).collect_vec();
    let Some(&first) = crossing.first() else { return Ok(()) };
    for &file in &crossing {
        let (source, (folder, package)) = (draft.resolver.source(file), home(draft, file));
        if naming::refusal(&package, &KEYWORDS).is_some() {
            return Err(Refusal::new(format!("no package can be called after `{folder}`")));
        }
        if let Some(clause) = package_clause(source.facts, draft.text(file)) {
            draft.replace(file, clause, package);
        }
        for init in source.named("init").filter(|it| it.kind() == Kind::Function) {
            draft.doubt(file, init.symbol().at, "runs only where its new package is imported");
        }
    }
    let siblings = draft.snapshot().folder(first.folder()).into_iter().flat_map(|it| it.files());
    let all = files.iter().copied().chain(siblings.filter(|it| it.language() == first.language()));
    let mut barred = parted_methods(draft, &crossing);
    for file in all.unique() {
        barred.extend(requalify(draft, draft.resolver.source(file))?);
    }
    if !barred.is_empty() {
        let reason =
            "these names cannot be used across packages; move their files together, or export them";
        return Err(draft.refusal(reason, barred));
    }
    check_cycles(draft, &[first.folder(), &home(draft, first).0])
}

fn crosses(draft: &Draft<'_, '_>, file: &File) -> bool {
    draft.moves.moved(file.folder()).is_none()
        && split(&draft.moves.after(file.path())).0 != file.folder()
}

/// An unexported method stands for an interface's only within one package.
fn parted_methods<'s>(
    draft: &Draft<'_, 's>,
    crossing: &[&'s File],
) -> Vec<(&'s File, u32, String)> {
    let mut ties = Ties::new(draft.resolver);
    let symbols = crossing.iter().flat_map(|&it| draft.resolver.source(it).symbols());
    let parted = symbols.filter(|it| it.kind() == Kind::Method && !it.has(Flags::EXPORTED)).filter(
        |&method| ties.of(method).iter().any(|it| home(draft, it.file) != home(draft, method.file)),
    );
    parted
        .map(|it| (it.file, it.symbol().at, format!("`{}` is an interface's", it.name())))
        .collect()
}

/// Where a file will be.
fn home<'s>(draft: &Draft<'_, 's>, file: &'s File) -> Home {
    let folder = split(&draft.moves.after(file.path())).0.to_owned();
    let own = draft.resolver.source(file).package().unwrap_or_default();
    if !crosses(draft, file) {
        return (folder, own.to_owned());
    }
    let is_program =
        own == "main" && draft.resolver.source(file).named("main").any(|it| it.parent().is_none());
    let by_folder =
        if is_program { own.to_owned() } else { split(&folder).1.replace(['-', '.'], "") };
    let package = package_in(draft.resolver, &folder).map_or(by_folder, str::to_owned);
    (folder, package + if own.ends_with("_test") { "_test" } else { "" })
}

/// Mends one file, and gives the places that cannot be mended.
fn requalify<'s>(
    draft: &mut Draft<'_, 's>,
    source: SourceFile<'s>,
) -> Result<Vec<(&'s File, u32, String)>, Refusal> {
    let SourceFile { file, facts } = source;
    let (own, mut barred) = (home(draft, file), Vec::new());
    let (mut wanted, mut dropped) = (BTreeMap::<String, String>::new(), FxHashSet::default());
    let mut kept = FxHashSet::<SymbolId>::default();
    let resolver = draft.resolver;
    let sees_all_of = |folder: &str| {
        facts.globs.iter().any(|it| matches!(resolver.evaluate(file, it.source), Value::Module(it) if it.path() == folder))
    };
    for (id, used) in facts.references() {
        let Resolution::Found(meant) = draft.resolver.reference(file, id) else { continue };
        if !(crosses(draft, file) || crosses(draft, meant.file)) || meant.file == file {
            continue;
        }
        let there = home(draft, meant.file);
        let is_receiver = || source.named(meant.name()).any(|it| it.kind() == Kind::Impl);
        if there != own && (!meant.has(Flags::EXPORTED) || there.1 == "main") {
            barred.push((file, used.at, format!("`{}` is not exported", meant.name())));
        } else if there != own
            && meant.kind().is_type()
            && matches!(used.origin, Origin::Free(_))
            && is_receiver()
        {
            barred.push((file, used.at, format!("`{}` has methods here", meant.name())));
        }
        if meant.parent().is_some() {
            continue;
        }
        let qualifier = match used.origin {
            Origin::Member(Expr::Reference(base))
                if let Origin::Bound(import) = facts[base].origin =>
            {
                (facts[import].kind == Kind::Import).then_some((base, facts[base].at))
            }
            _ => None,
        };
        let prefix = match import_of(draft, source, &there.0) {
            _ if there == own || (qualifier.is_none() && sees_all_of(&there.0)) => String::new(),
            Some(binding) => {
                kept.insert(binding.id);
                format!("{}.", binding.name())
            }
            None => {
                let is_free = !is_taken(draft, source, &there.1);
                let name = if is_free { there.1.clone() } else { format!("{}pkg", there.1) };
                format!("{}.", wanted.entry(there.0).or_insert(name))
            }
        };
        dropped.extend(qualifier.map(|(base, _)| base));
        draft.replace(file, Span::new(qualifier.map_or(used.at, |(_, at)| at), used.at), prefix);
    }
    let is_spare = |it: &Definition<'s>| {
        let uses = facts
            .references()
            .filter(|(_, used)| used.origin == Origin::Bound(it.id))
            .collect_vec();
        !kept.contains(&it.id)
            && !uses.is_empty()
            && uses.iter().all(|(id, _)| dropped.contains(id))
    };
    let mut spare =
        source.symbols().filter(|it| it.kind() == Kind::Import).filter(is_spare).collect_vec();
    let mut specs = Vec::new();
    for (folder, name) in wanted {
        let path = import_path(draft, &folder)
            .ok_or_else(|| Refusal::new("the new folder is in no module"))?;
        let spec = if split(&path).1 == name {
            format!("\"{path}\"")
        } else {
            format!("{name} \"{path}\"")
        };
        match spare.pop() {
            Some(old) => draft.replace(file, old.symbol().span, spec),
            None => specs.push(spec),
        }
    }
    for old in spare {
        let (span, text) = (old.symbol().span, draft.text(file));
        let line = line_around(text, span.start);
        let stands_alone = Span::new(line.start, span.start).of(text).trim() == "import";
        draft.remove(file, if stands_alone { Span::new(line.start, span.end) } else { span });
    }
    add_imports(draft, source, &specs);
    Ok(barred)
}

/// What a file calls the package in `folder`, if it imports that by a name.
fn import_of<'s>(
    draft: &Draft<'_, 's>,
    source: SourceFile<'s>,
    folder: &str,
) -> Option<Definition<'s>> {
    let ids = (0..source.facts.imports.len()).map(ImportId::new);
    let mut fitting = ids.filter(|&it| {
        matches!(draft.resolver.import(source.file, it), Resolution::Module(it) if it.path() == folder)
    });
    fitting.find_map(|it| binding_of(source, it)).filter(|it| it.name() != "_")
}

fn add_imports<'s>(
    draft: &mut Draft<'_, 's>,
    SourceFile { file, facts }: SourceFile<'s>,
    specs: &[String],
) {
    let text = draft.text(file);
    let each = |start: &str, end: &str| specs.iter().map(|it| [start, it, end].concat()).join("");
    let last = facts.imports.iter().rfind(|it| facts[it.specifier] != *"C");
    let Some(last) = last.filter(|_| !specs.is_empty()) else {
        let clause = package_clause(facts, text).map(|it| line_around(text, it.start));
        if let Some(clause) = clause.filter(|_| !specs.is_empty()) {
            draft.insert(file, clause.end, format!("\n{}", each("\nimport ", "")));
        }
        return;
    };
    let line = line_around(text, last.span.start);
    if line.of(text).starts_with("import") {
        draft.insert(file, line.end, each("\nimport ", ""));
    } else if is_standard_path(&facts[last.specifier]) {
        draft.insert(file, line.end + 1, format!("\n{}", each("\t", "\n")));
    } else {
        draft.insert(file, line.start, each("\t", "\n"));
    }
}

/// Fails if one of these packages would come to import itself.
fn check_cycles(draft: &Draft<'_, '_>, folders: &[&str]) -> Result<(), Refusal> {
    let view = draft.view();
    let after = Resolver::new(&view);
    // Its own tests are built into a package, but not into those that it imports.
    let imported = |folder: &str, has_tests: bool| {
        let files = view.folder(folder).into_iter().flat_map(|it| it.files());
        let is_part = |it: &&File| {
            let facts = view.facts(it);
            let is_external = facts.package.is_none_or(|it| facts[it].ends_with("_test"));
            it.name().ends_with(".go")
                && !is_external
                && (has_tests || !it.name().ends_with("_test.go"))
        };
        let imports = files.filter(is_part).flat_map(|file| {
            (0..view.facts(file).imports.len()).map(move |it| (file, ImportId::new(it)))
        });
        let found = imports.filter_map(|(file, id)| match after.import(file, id) {
            Resolution::Module(Module::Folder(it)) => Some(it.path()),
            _ => None,
        });
        found.unique().collect_vec()
    };
    for &start in folders {
        let mut waiting = imported(start, true).into_iter().map(|it| vec![start, it]).collect_vec();
        let mut seen = FxHashSet::default();
        while let Some(chain) = waiting.pop() {
            let last = chain[chain.len() - 1];
            if last == start {
                let shown =
                    chain.iter().map(|it| if it.is_empty() { "." } else { it }).join(" -> ");
                return Err(Refusal::new(format!("the packages would import each other: {shown}")));
            }
            let next = imported(last, false).into_iter().filter(|it| seen.insert(*it));
            waiting.extend(next.map(|it| [&chain[..], &[it]].concat()));
        }
    }
    Ok(())
}
