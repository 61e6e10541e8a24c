//! A prompt as weighted terms.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::Term;
use sextant_index::Snapshot;
use sextant_syntax::terms;

use crate::prompt::{Prompt, is_filler, is_small_talk};

/// Each costs a lookup, and those past this weigh too little to change the order.
pub(super) const MAX_TERMS: usize = 80;
/// For trees so large that a lookup is costly.
pub(super) const FEWER_TERMS: usize = 36;
const MAX_TITLE_TERMS: usize = 32;
const MAX_UNSPACED_TERMS: usize = 100;
/// How many words, from the first, may spell out a name.
const MAX_SPELLING_WORDS: usize = 32;
const MAX_COMPOUND_WORDS: usize = 4;
const MAX_COMPOUNDS: usize = 12;
const COMPOUND_WEIGHT: f32 = 0.5;
const MAX_IDENTIFIERS: usize = 48;
/// Rankings of prompts with this many terms or fewer, or more, use one set of weights alone.
const SHORT_AND_LONG: (f32, f32) = (5.0, 100.0);

/// Something of the prompt, weighted by how often and how early it appears.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighted<T> {
    pub(super) item: T,
    pub(super) weight: f32,
    pub(super) in_title: bool,
}

#[derive(Debug)]
pub(super) struct Query {
    pub(super) terms: Vec<Weighted<Term>>,
    /// Each term's place in `terms`.
    pub(super) positions: FxHashMap<Term, usize>,
    pub(super) identifiers: Vec<Weighted<String>>,
    /// The terms of the project's names that the prompt spells out: `dark mode` for `darkMode`.
    pub(super) compounds: Vec<Term>,
    /// The terms that tell what to do, or are just talk, more than they tell where.
    pub(super) small_talk: Vec<Term>,
    /// The parts of its identifiers, in order.
    pub(super) parts: Vec<Term>,
    /// How many of those are in the title.
    pub(super) title_parts: usize,
    /// From 0, for a few words, to 1, for a long report.
    pub(super) length: f32,
}

impl Query {
    pub(super) fn new(snapshot: &Snapshot<'_>, prompt: &Prompt, max_terms: usize) -> Self {
        let (text, title_end) = (prompt.text.as_str(), prompt.title().len());
        let (mut words, mut identifiers, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut small_talk, mut title_parts, mut lookups) = (Vec::new(), 0, 0..MAX_UNSPACED_TERMS);
        terms::scan(text, |range, found| {
            let in_title = range.start < title_end && words.len() < MAX_TITLE_TERMS;
            let identifier = &text[range];
            parts.extend_from_slice(&found.parts);
            if in_title {
                title_parts = parts.len();
            }
            let lower = identifier.to_lowercase();
            if in_title && is_small_talk(&lower) {
                small_talk.extend(found.terms());
            }
            if identifier.contains(terms::is_unspaced) {
                // Most pairs of characters are no word, and would crowd out those that are.
                let pairs = found.terms().zip(&mut lookups).map(|(term, _)| term);
                let held = pairs.filter(|&term| !snapshot.postings(term).is_empty());
                words.extend(held.map(|term| (term, in_title)));
            } else if !is_filler(&lower) {
                words.extend(found.terms().map(|term| (term, in_title)));
                identifiers.push((identifier, in_title));
            }
        });
        let (short, long) = SHORT_AND_LONG;
        let length = ((words.len() as f32 / short).ln() / (long / short).ln()).clamp(0.0, 1.0);
        let mut terms = weigh(words, max_terms);
        let mut compounds = Vec::new();
        for (item, start) in spelled_out(text) {
            let is_new = terms.iter().all(|term| term.item != item);
            if is_new && compounds.len() < MAX_COMPOUNDS && !snapshot.postings(item).is_empty() {
                compounds.push(item);
                terms.push(Weighted { item, weight: COMPOUND_WEIGHT, in_title: start < title_end });
            }
        }
        let identifiers = weigh(identifiers, MAX_IDENTIFIERS).into_iter().map(|it| Weighted {
            item: it.item.to_owned(),
            weight: it.weight,
            in_title: it.in_title,
        });
        let positions =
            terms.iter().enumerate().map(|(position, term)| (term.item, position)).collect();
        Self {
            small_talk,
            title_parts,
            terms,
            positions,
            identifiers: identifiers.collect(),
            compounds,
            parts,
            length,
        }
    }
}

/// The term that each run of plain words would have as one name, with where the run starts.
fn spelled_out(text: &str) -> Vec<(Term, usize)> {
    let words = terms::identifiers(text).take(MAX_SPELLING_WORDS).collect_vec();
    let runs = (2..=MAX_COMPOUND_WORDS).rev().flat_map(|length| words.windows(length));
    let joined = runs.filter_map(|run| {
        let spellings = run.iter().map(|word| text[word.clone()].to_lowercase()).collect_vec();
        let is_unbroken =
            run.iter().tuple_windows().all(|(a, b)| matches!(&text[a.end..b.start], " " | "-"));
        let has_topic = spellings.iter().filter(|word| !is_filler(word)).count() >= 2;
        let whole = || terms::words_of(&spellings.join("_")).pop();
        Some(((is_unbroken && has_topic).then(whole)??, run[0].start))
    });
    joined.collect()
}

/// The heaviest `limit` distinct items, those of the title first.
pub(super) fn weigh<T: Copy + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = (T, bool)>,
    limit: usize,
) -> Vec<Weighted<T>> {
    let (mut places, mut tallies) = (FxHashMap::default(), Vec::new());
    for (position, (item, in_title)) in items.into_iter().enumerate() {
        let place = *places.entry(item).or_insert(tallies.len());
        if place == tallies.len() {
            tallies.push((
                Weighted { item, weight: (position as f32 + 1.0).powf(-0.25), in_title },
                0.0_f32,
            ));
        }
        tallies[place].1 += 1.0;
    }
    let mut weighted: Vec<_> = tallies
        .into_iter()
        .map(|(first, count)| Weighted { weight: first.weight * count.sqrt(), ..first })
        .collect();
    weighted.sort_by(|a, b| b.in_title.cmp(&a.in_title).then(b.weight.total_cmp(&a.weight)));
    weighted.truncate(limit);
    weighted
}
