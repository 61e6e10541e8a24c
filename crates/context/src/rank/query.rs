//! A prompt as weighted terms.

use rustc_hash::FxHashMap;
use sextant_facts::Term;
use sextant_syntax::terms;

use crate::prompt::{Prompt, is_filler, is_small_talk};

/// Each costs a lookup, and those past this weigh too little to change the order.
pub(super) const MAX_TERMS: usize = 80;
/// For trees so large that a lookup is costly.
pub(super) const FEWER_TERMS: usize = 36;
const MAX_TITLE_TERMS: usize = 32;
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

pub(super) struct Query<'p> {
    pub(super) terms: Vec<Weighted<Term>>,
    /// Each term's place in `terms`.
    pub(super) positions: FxHashMap<Term, usize>,
    pub(super) identifiers: Vec<Weighted<&'p str>>,
    /// The terms that tell what to do, or are just talk, more than they tell where.
    pub(super) small_talk: Vec<Term>,
    /// The parts of its identifiers, in order.
    pub(super) parts: Vec<Term>,
    /// How many of those are in the title.
    pub(super) title_parts: usize,
    /// From 0, for a few words, to 1, for a long report.
    pub(super) length: f32,
}

impl<'p> Query<'p> {
    pub(super) fn new(prompt: &'p Prompt, max_terms: usize) -> Self {
        let (text, title_end) = (prompt.text.as_str(), prompt.title().len());
        let (mut words, mut identifiers, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut small_talk, mut title_parts) = (Vec::new(), 0);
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
            if !is_filler(&lower) {
                words.extend(found.terms().map(|term| (term, in_title)));
                identifiers.push((identifier, in_title));
            }
        });
        let (short, long) = SHORT_AND_LONG;
        let length = ((words.len() as f32 / short).ln() / (long / short).ln()).clamp(0.0, 1.0);
        let terms = weigh(words, max_terms);
        let positions =
            terms.iter().enumerate().map(|(position, term)| (term.item, position)).collect();
        Self {
            small_talk,
            title_parts,
            terms,
            positions,
            identifiers: weigh(identifiers, MAX_IDENTIFIERS),
            parts,
            length,
        }
    }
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
