//! Definitions whose names nothing else in the repository holds.

use itertools::{Either, Itertools};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Facts, Flags, Kind, SymbolId};
use sextant_index::{File, Snapshot};
use sextant_resolve::{Conventions, Definition};
use sextant_syntax::{counted, terms};

use super::{Job, definition};
use crate::draft::{Draft, Row};
use crate::source::is_test;

/// A word in more files than this is taken to be in use without opening them.
const MAX_HOLDERS: usize = 12;

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let (snapshot, (files, scope)) = (job.snapshot, job.survey(draft));
    if snapshot.is_partial() {
        return draft.note("Unused code cannot be told until indexing ends");
    }
    let used_names = |facts: &'s Facts| {
        facts.references.iter().map(|used| used.name).unique().map(|name| &facts[name])
    };
    let used: FxHashSet<&str> =
        files.par_iter().flat_map_iter(|file| used_names(snapshot.facts(file))).collect();
    let unused_in = |&file: &&'s File| {
        let (facts, used) = (snapshot.facts(file), &used);
        let symbols = facts
            .outline()
            .into_iter()
            .map(|(id, _)| id)
            .filter(|&id| is_called_only_by_name(file, facts, id));
        symbols
            .filter(move |&id| {
                !used.contains(&facts[facts[id].name])
                    && !is_mentioned(snapshot, &facts[facts[id].name])
            })
            .map(move |id| (file, id))
    };
    let unused: Vec<_> = files.par_iter().flat_map_iter(unused_in).collect();
    let resolver = job.resolver;
    let definitions = unused.into_par_iter().map(|(file, id)| resolver.definition(file, id));
    let (definitions, doubtful): (Vec<_>, Vec<_>) =
        definitions.partition_map(|one| match resolver.hidden_caller(one) {
            None => Either::Left(one),
            Some(why) => Either::Right(Row { remark: format!("({why})"), ..definition::row(one) }),
        });
    let is_public = |one: &Definition<'_>| {
        let is_member = one.parent().is_some_and(Definition::is_public);
        one.is_public() || (is_member && !one.name().starts_with(['_', '#']))
    };
    let (public, private): (Vec<_>, Vec<_>) = definitions.into_iter().partition(is_public);
    if public.is_empty() && private.is_empty() && doubtful.is_empty() {
        draft.note(&format!("Every function, type and constant{scope} is named somewhere else"));
    }
    for (definitions, noun, caveat) in [
        (private, "private definition", "; a name built at run time would be missed"),
        (public, "exported definition", "; code outside the repository may use them"),
    ] {
        let title = format!(
            "{}{scope} that no code, test or setting names{caveat}",
            counted(definitions.len(), noun)
        );
        draft.rows(&title, &definitions.into_iter().map(definition::row).collect_vec(), "", 2200);
    }
    let count = counted(doubtful.len(), "definition");
    draft.rows(
        &format!("{count}{scope} that nothing names, but that may be in use"),
        &doubtful,
        "",
        1500,
    );
}

/// Whether using it takes writing its name, as it does not for a hook, an override or a `main`.
fn is_called_only_by_name(file: &File, facts: &Facts, id: SymbolId) -> bool {
    let (symbol, name) = (&facts[id], &facts[facts[id].name]);
    let may_override = symbol.parent.is_some_and(|owner| {
        facts[owner].bases.len > 0
            || facts[owner].flags.contains(Flags::IMPLICIT)
                && symbol.flags.contains(Flags::EXPORTED)
    });
    (symbol.kind.is_callable() || symbol.kind.is_type() || symbol.kind == Kind::Constant)
        && !symbol.flags.intersects(Flags::DECORATED | Flags::OVERLOAD)
        && !(may_override || is_test(facts, id))
        && !Conventions::of(file.language()).is_run_unnamed(name)
}

/// Whether the name is written a second time anywhere but in prose: in a test, a string, a setting.
fn is_mentioned(snapshot: &Snapshot<'_>, name: &str) -> bool {
    let Some(&whole) = terms::words_of(name).last() else { return true };
    let mut holders = snapshot.postings(whole);
    holders.retain(|(file, counts)| !file.dialect().is_prose() && counts.body > counts.docs);
    let in_code: usize =
        holders.iter().map(|(_, counts)| usize::from(counts.body - counts.docs)).sum();
    let times = |file: &File| snapshot.text(file).map_or(0, |text| text.matches(name).count());
    in_code > 1
        && (holders.len() > MAX_HOLDERS
            || holders.iter().map(|(file, _)| times(file)).sum::<usize>() > 1)
}
