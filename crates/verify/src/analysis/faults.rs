//! Runs one search for faults on both sides of a change, and keeps those that are new.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, NameId, Span};
use sextant_resolve::Definition;

use super::MAX_FINDINGS_PER_FILE;
use crate::rules::{Evidence, Rule, log_dropped};
use crate::view::{ChangeFacts, EditFacts, FileFacts, TreeFacts};

/// Tells a search which places of a file are worth its while.
pub type Wanted<'w> = &'w dyn Fn(Span) -> bool;

/// A search of one file.
type Search<'s, F> = fn(TreeFacts<'_, 's>, FileFacts<'s>, Wanted<'_>) -> Vec<F>;

/// A fault that a rule has proved.
pub(crate) trait Fault<'s>: Evidence + Send + Sync {
    fn span(&self) -> Span;

    /// What is wrong. It names no line, so it also tells whether an earlier fault is the same.
    fn message(&self) -> String;

    /// The declaration that the code fails to fit, if there is one.
    fn cause(&self) -> Option<Definition<'s>>;
}

/// The places of a file to search.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'n> {
    All,
    /// The functions that the change touched, and whatever uses one of these names.
    Around(&'n FxHashSet<NameId>),
    /// The lines that the change wrote, with names followed into installed libraries.
    Written,
}

/// What `search` finds in `files` now, and did not at the baseline.
pub(crate) fn new_faults<'s, F: Fault<'s>>(
    rule: Rule,
    change: ChangeFacts<'_, 's>,
    files: Vec<(FileFacts<'s>, Extent<'_>)>,
    search: Search<'s, F>,
) -> Vec<(FileFacts<'s>, F)> {
    let (before, now) = match files.first() {
        Some((_, Extent::Written)) => (change.before_with_libraries(), change.now_with_libraries()),
        _ => (change.before(), change.now()),
    };
    let in_file = |(file, extent): (FileFacts<'s>, Extent<'_>)| {
        let edit = change.edit(file.file.path());
        let mut faults = match extent {
            Extent::All => search(now, file, &|_| true),
            Extent::Around(names) => search(now, file, &disturbed(file, edit, names)),
            Extent::Written => {
                search(now, file, &|span| edit.is_some_and(|it| it.wrote(span.start)))
            }
        };
        faults.truncate(MAX_FINDINGS_PER_FILE);
        drop_old(rule, change, before, file, &mut faults, search);
        faults.into_iter().map(move |fault| (file, fault))
    };
    let mut faults: Vec<_> = files.into_par_iter().flat_map_iter(in_file).collect();
    drop_moved(rule, change, before, &mut faults, search);
    faults
}

fn disturbed(
    FileFacts { facts, .. }: FileFacts<'_>,
    edit: Option<EditFacts<'_, '_>>,
    names: &FxHashSet<NameId>,
) -> impl Fn(Span) -> bool {
    let is_touched = move |span| edit.is_some_and(|edit| edit.touches(span));
    let functions = facts.symbols.iter().filter(|it| it.kind.is_callable());
    let outermost = functions.filter(|it| !it.flags.contains(Flags::LOCAL)).map(|it| it.span);
    let mut touched: Vec<_> = outermost.filter(|&span| is_touched(span)).collect();
    touched.sort_unstable_by_key(|span| span.start);
    let uses = facts.references.iter().filter(|it| names.contains(&it.name));
    let mut uses: Vec<_> = uses.map(|it| it.at).collect();
    uses.sort_unstable();
    move |span| {
        let started = &touched[..touched.partition_point(|it| it.start <= span.start)];
        let next_use = uses.get(uses.partition_point(|&at| at < span.start));
        started.last().is_some_and(|it| it.contains(span.start))
            || next_use.is_some_and(|&at| span.contains(at))
            || is_touched(span)
    }
}

fn drop_old<'s, F: Fault<'s>>(
    rule: Rule,
    change: ChangeFacts<'_, 's>,
    before: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    faults: &mut Vec<F>,
    search: Search<'s, F>,
) {
    let edit = change.edit(file.file.path());
    let Some(old) = edit.map_or(Some(file), EditFacts::before).filter(|_| !faults.is_empty())
    else {
        return;
    };
    let earlier = search(before, old, &|_| true);
    let earlier: FxHashSet<_> = earlier.iter().map(F::message).collect();
    let was_broken = |path| {
        change.edit(path).and_then(EditFacts::before).is_some_and(|it| it.facts.has_syntax_errors)
    };
    faults.retain(|fault| {
        let is_untouched = edit.is_none_or(|edit| !edit.touches(fault.span()));
        let was_out_of_sight = was_broken(file.file.path())
            || fault.cause().is_some_and(|it| was_broken(it.file.path()));
        let why = if earlier.contains(&fault.message()) {
            "the file had this fault before"
        } else if is_untouched && was_out_of_sight {
            "it is untouched, and nothing says that it was sound before"
        } else {
            return true;
        };
        log_dropped(rule, file, fault.span().start, why);
        false
    });
}

/// A faulty line that the change only carried from one file to another is not a new fault.
fn drop_moved<'s, F: Fault<'s>>(
    rule: Rule,
    change: ChangeFacts<'_, 's>,
    before: TreeFacts<'_, 's>,
    faults: &mut Vec<(FileFacts<'s>, F)>,
    search: Search<'s, F>,
) {
    if faults.is_empty() {
        return;
    }
    let line = |tree: TreeFacts<'_, 's>, file: FileFacts<'s>, span: Span| {
        tree.line_fingerprint(file.file, file.line_of(span.start))
    };
    let now = change.now();
    let lines: FxHashSet<_> = faults.iter().map(|(file, it)| line(now, *file, it.span())).collect();
    let mut earlier = FxHashSet::default();
    for old in change.edits().filter_map(EditFacts::before).chain(change.deleted()) {
        let found = search(before, old, &|span| lines.contains(&line(before, old, span)));
        earlier.extend(found.iter().map(|it| (line(before, old, it.span()), it.message())));
    }
    faults.retain(|(file, fault)| {
        let span = fault.span();
        let has_moved = change.edit(file.file.path()).is_some_and(|edit| edit.wrote(span.start))
            && earlier.contains(&(line(now, *file, span), fault.message()));
        if has_moved {
            log_dropped(rule, *file, span.start, "the change only moved its faulty line");
        }
        !has_moved
    });
}
