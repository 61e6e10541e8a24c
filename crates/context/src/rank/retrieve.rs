//! The features that the index gives for every file, without opening any.

use std::cell::LazyCell;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Counts, Term};
use sextant_index::Snapshot;
use sextant_syntax::terms;

use super::Candidate;
use super::features::{Feature, rarity, saturate, squash};
use super::pool::Pool;
use super::query::Query;
use crate::paths::{Finder, MAX_FITTING, is_package_file, stem};
use crate::prompt::{Prompt, Strength};

/// A path that shares only a common folder with the prompt is not worth finding in the tree.
const MAX_PATH_MATCHES: usize = 400;
/// However common its words, a prompt gets this many files to choose among.
const MIN_CANDIDATES: usize = 30;
/// A name that more files define says nothing of any.
const MAX_HOMES: usize = 1000;
const MAX_MODULES: usize = 12;

/// Scores the words of about `max_files` files at most. Returns how rare each term of the query is.
pub(super) fn words<'s>(
    snapshot: &'s Snapshot<'s>,
    query: &Query<'_>,
    pool: &mut Pool<'s>,
    max_files: usize,
) -> Vec<Rarity> {
    let totals = snapshot.totals();
    let total = if totals.source_files == 0 { totals.files } else { totals.source_files };
    let per_word = |words: usize| total as f32 / words.max(total).max(1) as f32;
    let (body, docs, names) =
        (per_word(totals.body_words), per_word(totals.docs_words), per_word(totals.names_words));
    let eligible = pool.eligible(snapshot);
    let postings: Vec<_> =
        query.terms.par_iter().map(|term| snapshot.postings(term.item)).collect();
    // In a large tree the rare terms bring the files in, and the common ones only add to their scores.
    let mut met_up_to = 0;
    for holders in postings.iter().sorted_by_key(|holders| holders.len()) {
        if pool.candidates.len() >= MIN_CANDIDATES
            && (pool.files_met() + holders.len()).min(totals.files) > max_files
        {
            break;
        }
        holders.iter().for_each(|(file, _)| _ = pool.place(file));
        met_up_to = holders.len();
    }
    let rarities = query.terms.iter().zip(&postings).map(|(term, postings)| {
        let holders = postings
            .iter()
            .filter_map(|&(file, counts)| Some((pool.known_place(file)?, counts)))
            .collect_vec();
        // Not all the holders of a common term were met, so it is judged against every file.
        let rarity_in = |field: fn(&Counts) -> u8| {
            if postings.len() <= met_up_to {
                rarity(holders.iter().filter(|(_, counts)| field(counts) > 0).count(), eligible)
            } else {
                rarity(
                    postings.iter().filter(|(_, counts)| field(counts) > 0).count(),
                    totals.files,
                )
            }
        };
        let in_body = rarity_in(|counts| counts.body);
        let (in_docs, in_names) =
            (rarity_in(|counts| counts.docs), rarity_in(|counts| counts.names));
        let title = f32::from(term.in_title);
        let topic = title * f32::from(!query.small_talk.contains(&term.item));
        for (place, counts) in holders {
            let Candidate { file, features, .. } = &mut pool.candidates[place];
            let (lengths, count) = (file.lengths(), f32::from(counts.body));
            let length = lengths.body as f32 * body;
            features[Feature::Body] +=
                term.weight * in_body * count * 3.0 / (count + 2.0 * (0.1 + 0.9 * length));
            features[Feature::Topic] += topic * in_body * saturate(count, length);
            features[Feature::Coverage] += title * in_body;
            features[Feature::Docs] +=
                term.weight * in_docs * saturate(counts.docs.into(), lengths.docs as f32 * docs);
            features[Feature::Names] += term.weight
                * in_names
                * saturate(counts.names.into(), lengths.names as f32 * names);
        }
        Rarity { in_body, in_names, is_absent: postings.is_empty() }
    });
    rarities.collect()
}

/// How much it says that a file holds a term.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rarity {
    pub(super) in_body: f32,
    pub(super) in_names: f32,
    /// No file holds it.
    pub(super) is_absent: bool,
}

/// Scores the files that define the prompt's identifiers.
pub(super) fn symbols<'s>(
    snapshot: &'s Snapshot<'s>,
    prompt: &Prompt,
    query: &Query<'_>,
    pool: &mut Pool<'s>,
) {
    let code = prompt.names.iter().filter(|name| name.strength >= Strength::Labelled);
    let code: Vec<_> = code.flat_map(|name| name.text.split('.')).collect();
    let homes = query.identifiers.par_iter().map(|it| snapshot.postings(Term::defined(it.item)));
    for (identifier, mut homes) in query.identifiers.iter().zip(homes.collect::<Vec<_>>()) {
        if homes.len() > MAX_HOMES {
            continue;
        }
        homes.retain(|(file, _)| pool.place(file).is_some());
        let top_homes = homes.iter().filter(|(_, counts)| counts.names > 0).count();
        let share = 1.0 / homes.len() as f32;
        let is_code = code.contains(&identifier.item);
        for (file, counts) in homes {
            let Some(features) = pool.features(file) else { continue };
            if counts.names > 0 {
                features[Feature::TopSymbol] += 3.0 * identifier.weight / top_homes as f32;
            }
            features[Feature::CodeSymbol] += 3.0 * f32::from(is_code) * identifier.weight * share;
            features[Feature::TitleSymbol] += f32::from(identifier.in_title) * share;
        }
    }
    for candidate in &mut pool.candidates {
        for feature in [Feature::TopSymbol, Feature::CodeSymbol, Feature::TitleSymbol] {
            candidate.features[feature] = squash(candidate.features[feature]);
        }
    }
}

/// Scores the files that the prompt points at by path, frame or module.
pub(super) fn mentions<'s>(snapshot: &'s Snapshot<'s>, prompt: &Prompt, pool: &mut Pool<'s>) {
    let finder = Finder::new(snapshot);
    let mut depth = 0.0;
    for place in prompt.places.iter().unique_by(|place| (&place.path, place.is_frame)) {
        let files = finder.files(place, MAX_FITTING);
        depth += f32::from(place.is_frame && !files.is_empty());
        let (feature, value) =
            if place.is_frame { (Feature::Frame, 1.0 / depth) } else { (Feature::Mention, 1.0) };
        for file in &files {
            let features = pool.admit(file);
            features[feature] = features[feature].max(value / files.len() as f32);
        }
    }
    let dotted = prompt.names.iter().filter(|name| name.text.contains('.')).take(MAX_MODULES);
    for name in dotted {
        // `shop.tax.rate` names the module `shop.tax` too.
        let prefixes =
            std::iter::successors(Some(name.text.as_str()), |text| Some(text.rsplit_once('.')?.0));
        let mut modules =
            prefixes.filter(|text| text.contains('.')).take(3).map(|text| finder.module(text));
        let files = modules.find(|files| !files.is_empty()).unwrap_or_default();
        for file in &files {
            if let Some(features) = pool.features(file) {
                features[Feature::Module] = features[Feature::Module].max(1.0 / files.len() as f32);
            }
        }
    }
}

/// The terms of the path of every file that competes.
#[derive(Default)]
struct PathTerms {
    /// Each path, and how many terms it has.
    paths: Vec<(Box<str>, u16)>,
    holders: FxHashMap<Term, Vec<u32>>,
    total_terms: usize,
}

impl PathTerms {
    fn of(snapshot: &Snapshot<'_>, has_all: bool) -> Arc<Self> {
        let tables = snapshot.layout(<[OnceLock<Arc<Self>>; 2]>::default);
        tables[usize::from(has_all)].get_or_init(|| Arc::new(Self::new(snapshot, has_all))).clone()
    }

    fn new(snapshot: &Snapshot<'_>, has_all: bool) -> Self {
        let mut table = Self::default();
        for folder in snapshot.tree().top().all_folders() {
            let inner = ["src/", "lib/"].iter().find_map(|top| folder.path().strip_prefix(top));
            let outer = LazyCell::new(|| terms::words_of(inner.unwrap_or(folder.path())));
            for file in folder.files().filter(|file| Pool::is_eligible(file, has_all)) {
                let is_package = is_package_file(file.name());
                let own =
                    terms::words_of(if is_package { folder.name() } else { stem(file.name()) });
                let (number, mut count) = (table.paths.len() as u32, 0);
                for &term in own.iter().chain(&*outer) {
                    let holders = table.holders.entry(term).or_default();
                    if holders.last() != Some(&number) {
                        holders.push(number);
                        count += 1;
                    }
                }
                table.total_terms += usize::from(count);
                table.paths.push((file.path().into(), count));
            }
        }
        table
    }
}

/// Scores the words of each path.
pub(super) fn paths<'s>(snapshot: &'s Snapshot<'s>, query: &Query<'_>, pool: &mut Pool<'s>) {
    let table = PathTerms::of(snapshot, pool.has_all);
    let per_term = table.paths.len() as f32 / table.total_terms.max(1) as f32;
    let mut scores = vec![(0.0_f32, 0.0_f32); table.paths.len()];
    for term in &query.terms {
        let Some(holders) = table.holders.get(&term.item) else { continue };
        let rarity = rarity(holders.len(), table.paths.len());
        for number in holders.iter().map(|&number| number as usize) {
            let credit = rarity * saturate(1.0, f32::from(table.paths[number].1) * per_term);
            scores[number].0 += term.weight * credit;
            scores[number].1 += f32::from(term.in_title) * credit;
        }
    }
    let matches = table.paths.iter().zip(scores).filter(|(_, scores)| scores.0 > 0.0);
    for ((path, _), (all, title)) in
        matches.k_largest_by(MAX_PATH_MATCHES, |a, b| a.1.0.total_cmp(&b.1.0))
    {
        if let Some(features) = snapshot.file(path).and_then(|file| pool.features(file)) {
            features[Feature::Path] = all;
            features[Feature::PathTitle] = title;
        }
    }
}
