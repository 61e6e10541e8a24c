//! The definitions, or the files, that the most other files use.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Flags, Kind, Origin, ReferenceId, Role, SymbolId};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution};
use sextant_syntax::counted;

use super::{Job, MAX_SURVEYED};
use crate::draft::Draft;
use crate::paths::Part;
use crate::source::is_test;

const LISTED: usize = 12;
/// These are counted again as `refs` would, across aliases, overloads and every file.
const RECOUNTED: usize = 2 * LISTED;
/// How many names are resolved at a time.
const BATCH: usize = 32;

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let (snapshot, resolver, (files, scope)) = (job.snapshot, job.resolver, job.survey(draft));
    let wording = &job.prompt.wording;
    if wording.says("file|files|module|modules|imported") && job.anchors.files.is_empty() {
        let most = job
            .importer_counts(&files)
            .into_iter()
            .k_smallest_by_key(LISTED, |&(file, importers)| (Reverse(importers), file));
        let lines = most
            .map(|(file, importers)| {
                format!("{}: imported by {}", draft.name(file), counted(importers, "file"))
            })
            .collect_vec();
        return draft.lines(&format!("Most imported files{scope}, tests aside"), &lines, "", 1800);
    }
    let (only_functions, only_types) =
        (wording.says("function*|method*|called"), wording.says("class*|type*|struct*"));
    let is_narrowed = !(job.anchors.files.is_empty() && job.anchors.folders.is_empty());
    let surveyed: FxHashSet<_> = files.iter().copied().collect();
    let is_wanted = |one: Definition<'s>| {
        let kind = one.kind();
        ((kind.is_callable() && (only_functions || !only_types))
            || (kind.is_type() && (only_types || !only_functions)))
            && !one.has(Flags::LOCAL)
            && !one.is_test()
            // A survey leaves out small files, which may well hold what is used most.
            && (surveyed.contains(one.file) || (!is_narrowed && Part::of(one.file) == Part::Product))
    };
    let users = snapshot.files().filter(|file| Part::of(file) <= Part::Aside);
    let users = users.k_largest_by_key(MAX_SURVEYED, |&file| {
        (surveyed.contains(file), Reverse(Part::of(file)), file.symbol_count(), file)
    });
    let likely = leaders(job, &users.collect_vec(), &is_wanted);
    let tallies: Vec<_> = likely
        .into_par_iter()
        .map(|one| {
            let mut uses = resolver.uses(one);
            uses.retain(|used| used.is_exact() && used.role() != Role::Import && !used.is_test());
            (uses.len(), uses.iter().map(|used| used.file).dedup().count(), one)
        })
        .collect();
    let most = tallies.into_iter().filter(|&(uses, ..)| uses > 0).k_largest(LISTED);
    let lines = most
        .map(|(uses, users, one)| {
            format!(
                "{}:{} {}: {} in {}",
                draft.name(one.file),
                one.line(),
                one.qualified_name(),
                counted(uses, "use"),
                counted(users, "file")
            )
        })
        .collect_vec();
    draft.lines(&format!("Most used definitions{scope}, tests aside"), &lines, "", 2200);
}

/// The wanted definitions that `users` use most. No name has more uses than it has spellings, so
/// names are resolved from the commonest down, until the rest cannot make the list.
fn leaders<'s>(
    job: &Job<'_, 's>,
    users: &[&'s File],
    is_wanted: &(dyn Fn(Definition<'s>) -> bool + Sync),
) -> Vec<Definition<'s>> {
    let (snapshot, resolver) = (job.snapshot, job.resolver);
    let spelled_in = |&file: &&'s File| {
        let facts = snapshot.facts(file);
        let is_variable =
            |id: SymbolId| !facts[id].is_definition() && facts[id].kind != Kind::Import;
        let spelled = facts.references().filter(move |(_, used)| {
            used.role != Role::Import
                && !matches!(used.origin, Origin::Bound(id) if is_variable(id))
        });
        spelled.map(move |(id, used)| (&facts[used.name], (file, id))).collect_vec()
    };
    let spelled: Vec<_> = users.par_iter().flat_map_iter(spelled_in).collect();
    let names = spelled.into_iter().into_group_map().into_iter();
    let names = names.sorted_unstable_by_key(|(name, places)| (Reverse(places.len()), *name));
    let mut counts = FxHashMap::<Definition<'s>, usize>::default();
    for batch in names.collect_vec().chunks(BATCH) {
        let last_listed = counts.values().k_largest(LISTED).nth(LISTED - 1);
        if last_listed.is_some_and(|&uses| uses > batch[0].1.len()) {
            break;
        }
        let target = |&(file, id): &(&'s File, ReferenceId)| {
            let Resolution::Found(one) = resolver.reference(file, id) else { return None };
            let facts = snapshot.facts(file);
            let is_in_test = || facts.enclosing(facts[id].at).is_some_and(|it| is_test(facts, it));
            (is_wanted(one) && !is_in_test()).then_some(one)
        };
        let found: Vec<_> =
            batch.par_iter().flat_map(|(_, places)| places).filter_map(target).collect();
        found.into_iter().for_each(|one| *counts.entry(one).or_default() += 1);
    }
    let mut leaders: Vec<Definition<'s>> = Vec::new();
    for (one, _) in counts.into_iter().k_largest_by_key(RECOUNTED, |&(one, uses)| (uses, one)) {
        if !leaders.iter().any(|other| other.is_same(one)) {
            leaders.push(one);
        }
    }
    leaders
}
