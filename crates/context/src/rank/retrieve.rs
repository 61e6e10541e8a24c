//! The features that the index gives for every file, without opening any.

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::{Counts, Term};
use sextant_index::Snapshot;

use super::Candidate;
use super::features::{Feature, rarity, saturate};
use super::pool::Pool;
use super::query::Query;
use crate::anchors::spelling::singulars;
use crate::model::squash;
use crate::paths::{Finder, MAX_FITTING, Part};
use crate::prompt::{Prompt, Strength};

/// However common its words, a prompt gets this many files to choose among.
const MIN_CANDIDATES: usize = 30;
/// A name that more files define says nothing of any.
const MAX_HOMES: usize = 1000;
const MAX_MODULES: usize = 12;
const MAX_NOUNS: usize = 12;
/// With less code than this, a word's rarity is judged among files of every kind.
const MIN_CODE_FILES: usize = 28;

/// Scores the words of about `max_files` files at most. Returns how rare each term of the query is.
pub(super) fn words<'s>(
    snapshot: &'s Snapshot<'s>,
    query: &Query,
    pool: &mut Pool<'_, 's>,
    max_files: usize,
) -> Vec<Rarity> {
    let totals = snapshot.totals();
    let total = if totals.source_files == 0 { totals.files } else { totals.source_files };
    let per_word = |words: usize| total as f32 / words.max(total).max(1) as f32;
    let (body, docs, names) =
        (per_word(totals.body_words), per_word(totals.docs_words), per_word(totals.names_words));
    let code_files = Pool::code_files(snapshot);
    let postings: Vec<_> =
        query.terms.par_iter().map(|term| snapshot.postings(term.item)).collect();
    // In a large tree the rare terms bring the files in, and the common ones only add to their scores.
    let groups = postings.iter().map(Vec::as_slice).sorted_by_key(|holders| holders.len());
    let limit = if totals.files <= max_files { usize::MAX } else { max_files };
    let met_up_to = pool.admit(&groups.collect_vec(), MIN_CANDIDATES, limit);
    let rarities = query.terms.iter().zip(&postings).map(|(term, postings)| {
        let holders = postings
            .iter()
            .filter_map(|&(file, counts)| Some((pool.known_place(file)?, counts)))
            .collect_vec();
        let in_code = holders.iter().filter(|(place, _)| pool.candidates[*place].is_code());
        let in_code = in_code.map(|&(_, counts)| counts).collect_vec();
        // Not all the holders of a common term were met, so it is judged against every file.
        let rarity_in = |field: fn(&Counts) -> u8| {
            let among_all = postings.iter().filter(|(_, counts)| field(counts) > 0).count();
            let among_all = rarity(among_all, totals.files);
            if postings.len() <= met_up_to && code_files >= MIN_CODE_FILES {
                let among_code = in_code.iter().filter(|counts| field(counts) > 0).count();
                // A word of every document is no rarer for being absent from the code.
                rarity(among_code, code_files).min(among_all + 1.0)
            } else {
                among_all
            }
        };
        let in_body = rarity_in(|counts| counts.body);
        let (in_docs, in_names) =
            (rarity_in(|counts| counts.docs), rarity_in(|counts| counts.names));
        let title = f32::from(term.in_title);
        let topic = title * f32::from(!query.small_talk.contains(&term.item));
        // A word that a file repeats once it has it is a subject, where others are only English.
        let repeats =
            postings.iter().map(|(_, counts)| f32::from(counts.body.max(1)).ln()).sum::<f32>();
        let is_own = |&(place, counts): &(usize, Counts)| {
            counts.names > 0 && pool.candidates[place].part == Part::Product
        };
        let is_defined = holders.iter().any(is_own);
        let weight = repeats / (postings.len() as f32 + 1.0) * if is_defined { 1.0 } else { 0.5 };
        let keyword = term.weight.sqrt() * in_body * weight;
        let compound = f32::from(query.compounds.contains(&term.item));
        for (place, counts) in holders {
            let Candidate { file, features, .. } = &mut pool.candidates[place];
            let (lengths, count) = (file.lengths(), f32::from(counts.body));
            let length = lengths.body as f32 * body;
            features[Feature::Body] +=
                term.weight * in_body * count * 3.0 / (count + 2.0 * (0.1 + 0.9 * length));
            features[Feature::Topic] += topic * in_body * saturate(count, length);
            features[Feature::Keywords] += keyword * count.ln_1p() / (1.0 + length).powf(0.25);
            features[Feature::Held] += title * in_body;
            features[Feature::Compound] +=
                compound * in_body / 10.0 * (1.0 + f32::from(counts.names > 0));
            features[Feature::Docs] +=
                term.weight * in_docs * saturate(counts.docs.into(), lengths.docs as f32 * docs);
            features[Feature::Names] += term.weight
                * in_names
                * saturate(counts.names.into(), lengths.names as f32 * names);
        }
        Rarity { in_body, in_names, is_absent: postings.is_empty(), is_defined }
    });
    rarities.collect()
}

/// How much it says that a file holds a term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rarity {
    pub(super) in_body: f32,
    pub(super) in_names: f32,
    /// No file holds it.
    pub(crate) is_absent: bool,
    /// It is part of the name of some definition of the product's.
    pub(crate) is_defined: bool,
}

/// Scores the files that define the prompt's identifiers.
pub(super) fn symbols<'s>(
    snapshot: &'s Snapshot<'s>,
    prompt: &Prompt,
    query: &Query,
    pool: &mut Pool<'_, 's>,
) {
    let code = prompt.names.iter().filter(|name| name.strength >= Strength::Labelled);
    let code: Vec<_> = code.flat_map(|name| name.text.split('.')).collect();
    let homes = query.identifiers.par_iter().map(|it| snapshot.postings(Term::defined(&it.item)));
    for (identifier, homes) in query.identifiers.iter().zip(homes.collect::<Vec<_>>()) {
        if homes.len() > MAX_HOMES {
            continue;
        }
        let homes =
            homes.into_iter().map(|(file, counts)| (pool.place(file), counts)).collect_vec();
        // Tests define many namesakes, which take nothing from the code's own.
        let rivals = homes.iter().max_set_by_key(|(place, _)| pool.candidates[*place].is_code());
        let top_homes = rivals.iter().filter(|(_, counts)| counts.names > 0).count().max(1);
        let share = 1.0 / rivals.len() as f32;
        let is_code = code.contains(&identifier.item.as_str());
        for (place, counts) in homes {
            let features = &mut pool.candidates[place].features;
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

/// Scores the files that define a type for one of the prompt's nouns: `Order` for "orders".
pub(super) fn nouns<'s>(snapshot: &'s Snapshot<'s>, query: &Query, pool: &mut Pool<'_, 's>) {
    let words =
        query.identifiers.iter().filter(|it| it.item.bytes().all(|b| b.is_ascii_lowercase()));
    for word in words.take(MAX_NOUNS) {
        let names = singulars(&(word.item[..1].to_uppercase() + &word.item[1..]));
        let mut homes =
            names.iter().flat_map(|name| snapshot.postings(Term::defined(name))).collect_vec();
        homes.retain(|(_, counts)| counts.names > 0);
        for (file, _) in &homes {
            pool.features(file)[Feature::Noun] += word.weight / homes.len() as f32;
        }
    }
}

/// Scores the files that the prompt points at by path, frame or module.
pub(super) fn mentions<'s>(snapshot: &'s Snapshot<'s>, prompt: &Prompt, pool: &mut Pool<'_, 's>) {
    let finder = Finder::new(snapshot);
    let mut depth = 0.0;
    for place in prompt.places.iter().unique_by(|place| (&place.path, place.is_frame)) {
        let files = finder.files(place, MAX_FITTING);
        depth += f32::from(place.is_frame && !files.is_empty());
        let (feature, value) =
            if place.is_frame { (Feature::Frame, 1.0 / depth) } else { (Feature::Mention, 1.0) };
        for file in &files {
            let features = pool.features(file);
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
            let features = pool.features(file);
            features[Feature::Module] = features[Feature::Module].max(1.0 / files.len() as f32);
        }
    }
}
