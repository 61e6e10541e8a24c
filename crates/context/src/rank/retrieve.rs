//! The features that the index gives for every file, without opening any.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::Term;
use sextant_index::Snapshot;
use sextant_syntax::terms;

use super::features::{Feature, rarity, saturate, squash};
use super::pool::Pool;
use super::query::Query;
use crate::paths::{Finder, stem};
use crate::prompt::{Prompt, Strength};

/// A path that shares only a common folder with the prompt is not worth finding in the tree.
const MAX_PATH_MATCHES: usize = 400;
const MAX_MODULES: usize = 12;

/// Scores the words of each file. Returns how rare each term of the query is.
pub(super) fn words<'s>(
    snapshot: &'s Snapshot<'s>,
    query: &Query<'_>,
    pool: &mut Pool<'s>,
) -> Vec<Rarity> {
    let totals = snapshot.totals();
    let total = if totals.source_files == 0 { totals.files } else { totals.source_files };
    let per_word = |words: usize| total as f32 / words.max(total).max(1) as f32;
    let (body, docs, names) =
        (per_word(totals.body_words), per_word(totals.docs_words), per_word(totals.names_words));
    let rarities = query.terms.iter().map(|term| {
        let postings = snapshot.postings(term.item);
        let (mut in_body, mut in_docs, mut in_names) = (0, 0, 0);
        for (file, counts) in &postings {
            in_body += usize::from(file.dialect().is_source() || totals.source_files == 0);
            in_docs += usize::from(counts.docs > 0);
            in_names += usize::from(counts.names > 0);
        }
        let [in_body, in_docs, in_names] =
            [in_body, in_docs, in_names].map(|holders| rarity(holders, total));
        let title = f32::from(term.in_title);
        for &(file, counts) in &postings {
            let Some(features) = pool.features(file) else { continue };
            let (lengths, count) = (file.lengths(), f32::from(counts.body));
            let length = lengths.body as f32 * body;
            features[Feature::Body] +=
                term.weight * in_body * count * 3.0 / (count + 2.0 * (0.1 + 0.9 * length));
            features[Feature::BodyTitle] += title * in_body * saturate(count, length);
            features[Feature::Coverage] += title * in_body;
            features[Feature::Docs] +=
                term.weight * in_docs * saturate(counts.docs.into(), lengths.docs as f32 * docs);
            let named = in_names * saturate(counts.names.into(), lengths.names as f32 * names);
            features[Feature::Names] += term.weight * named;
            features[Feature::NamesTitle] += title * named;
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
    for identifier in &query.identifiers {
        let mut homes = snapshot.postings(Term::defined(identifier.item));
        homes.retain(|(file, _)| pool.features(file).is_some());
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
        let files = finder.files(place);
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

/// The terms of every path that has words.
#[derive(Default)]
struct PathTerms {
    paths: Vec<PathEntry>,
    /// For each term, the paths that hold it, and whether in the file's own name.
    holders: FxHashMap<Term, Vec<(u32, bool)>>,
    total_terms: usize,
}

struct PathEntry {
    path: Box<str>,
    terms: u16,
    name_terms: u16,
}

impl PathTerms {
    fn new(snapshot: &Snapshot<'_>, has_all: bool) -> Self {
        let mut table = Self::default();
        for folder in snapshot.tree().top().all_folders() {
            let mut files =
                folder.files().filter(|file| Pool::is_eligible(file, has_all)).peekable();
            if files.peek().is_none() {
                continue;
            }
            let inner = ["src/", "lib/"].iter().find_map(|top| folder.path().strip_prefix(top));
            let outer = terms::words_of(inner.unwrap_or(folder.path()));
            for file in files {
                let is_package = matches!(stem(file.name()), "__init__" | "mod" | "index");
                let own =
                    terms::words_of(if is_package { folder.name() } else { stem(file.name()) });
                let number = table.paths.len() as u32;
                let mut count = 0;
                let inherited =
                    outer.iter().filter(|term| !own.contains(term)).map(|term| (term, false));
                for (&term, is_own) in own.iter().map(|term| (term, true)).chain(inherited) {
                    let holders = table.holders.entry(term).or_default();
                    if holders.last().is_none_or(|&(last, _)| last != number) {
                        holders.push((number, is_own));
                        count += 1;
                    }
                }
                table.total_terms += usize::from(count);
                table.paths.push(PathEntry {
                    path: file.path().into(),
                    terms: count,
                    name_terms: own.len() as u16,
                });
            }
        }
        table
    }
}

/// Scores the words of each path.
pub(super) fn paths<'s>(snapshot: &'s Snapshot<'s>, query: &Query<'_>, pool: &mut Pool<'s>) {
    struct OfAll(PathTerms);
    let (of_all, of_product);
    let table = if pool.has_all {
        of_all = snapshot.layout(|| OfAll(PathTerms::new(snapshot, true)));
        &of_all.0
    } else {
        of_product = snapshot.layout(|| PathTerms::new(snapshot, false));
        &*of_product
    };
    let per_term = table.paths.len() as f32 / table.total_terms.max(1) as f32;
    let mut scores = vec![[0.0_f32; 3]; table.paths.len()];
    for term in &query.terms {
        let Some(holders) = table.holders.get(&term.item) else { continue };
        let rarity = rarity(holders.len(), table.paths.len());
        for &(number, is_own) in holders {
            let (entry, [all, title, name]) =
                (&table.paths[number as usize], &mut scores[number as usize]);
            let credit = rarity * saturate(1.0, f32::from(entry.terms) * per_term);
            *all += term.weight * credit;
            *title += f32::from(term.in_title) * credit;
            *name += f32::from(is_own && term.in_title) / f32::from(entry.name_terms.max(1));
        }
    }
    let matches = table.paths.iter().zip(scores).filter(|(_, scores)| scores[0] > 0.0);
    for (entry, [all, title, name]) in
        matches.k_largest_by(MAX_PATH_MATCHES, |a, b| a.1[0].total_cmp(&b.1[0]))
    {
        if let Some(features) = snapshot.file(&entry.path).and_then(|file| pool.features(file)) {
            features[Feature::Path] = all;
            features[Feature::PathTitle] = title;
            features[Feature::Stem] = name * name;
        }
    }
}
