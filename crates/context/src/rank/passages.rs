//! The features that need a file's text, and the passages of it that fit best.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Facts, MarkKind, Span, SymbolId, Term};
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

use super::Candidate;
use super::features::{Feature, rarity, saturate, squash};
use super::query::{Query, weigh};
use super::retrieve::Rarity;
use crate::prompt::{Prompt, Strength};
use crate::source::{documented_start, is_data_member};

const MEAN_CHUNK_TERMS: f32 = 90.0;
const MEAN_HEADING_TERMS: f32 = 5.0;
/// The size of a chunk of text that has no definitions.
const PARAGRAPH_BYTES: usize = 700;
/// Past this a file is generated, and its head stands for the rest.
const MAX_READ_BYTES: usize = 300_000;
const MAX_PASSAGES: usize = 4;
const TERMS_PER_BRANCH: f32 = 55.0;
const MAX_MEMBERS: usize = 20;
const MAX_PAIRS: usize = 400;

/// A definition, or a stretch between definitions, that fits the prompt.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) span: Span,
    pub(crate) symbol: Option<SymbolId>,
    /// Comparable within one ranking.
    pub(crate) score: f32,
    /// A bit for each term of the query that it holds.
    pub(super) held: u128,
    /// The same, for its name and its owner's.
    pub(super) named: u128,
}

/// What is looked for in each text, beyond single terms.
struct Patterns<'p> {
    pairs: FxHashMap<(Term, Term), f32>,
    code: FxHashSet<&'p str>,
}

/// What one text holds.
#[derive(Default)]
struct Reading<'p> {
    /// The best of each of [`BY_CHUNK`].
    best: [f32; 4],
    pairs: FxHashMap<(Term, Term), f32>,
    code: FxHashSet<&'p str>,
    passages: Vec<Passage>,
}

const BY_CHUNK: [Feature; 4] =
    [Feature::Chunk, Feature::Coverage, Feature::Heading, Feature::HeadingTitle];

/// How those add up in the choice among one file's passages.
const PASSAGE_WEIGHTS: [f32; 4] = [1.0, 0.5, 0.4, 0.2];

pub(super) fn score<'s>(
    snapshot: &'s Snapshot<'s>,
    prompt: &Prompt,
    query: &Query<'_>,
    rarities: &[Rarity],
    candidates: &mut [Candidate<'s>],
) {
    let pairs =
        weigh(query.parts.iter().copied().tuple_windows().map(|pair| (pair, false)), MAX_PAIRS);
    let code = prompt.names.iter().filter(|name| name.strength == Strength::Code);
    let patterns = Patterns {
        pairs: pairs.into_iter().map(|pair| (pair.item, pair.weight)).collect(),
        code: code.map(|name| name.last()).collect(),
    };
    let readings: Vec<_> = candidates
        .par_iter()
        .with_max_len(1)
        .map(|candidate| {
            let text = snapshot.text(candidate.file).unwrap_or_default();
            read(
                &text[..text.floor_char_boundary(MAX_READ_BYTES)],
                snapshot.facts(candidate.file),
                query,
                rarities,
                &patterns,
            )
        })
        .collect();
    // The index has no counts for these, so rarity is judged among the candidates.
    let pair_holders = readings.iter().flat_map(|reading| reading.pairs.keys()).counts();
    let title_pairs: FxHashSet<(Term, Term)> =
        query.parts[..query.title_parts].iter().copied().tuple_windows().collect();
    let in_title = query
        .terms
        .iter()
        .zip(rarities)
        .filter(|(term, rarity)| term.in_title && !rarity.is_absent);
    let title_worth = in_title.map(|(_, rarity)| rarity.in_body).sum::<f32>().max(0.1);
    let members = prompt.names.iter().filter_map(|name| name.text.rsplit('.').next_tuple());
    let members: Vec<(&str, &str)> = members.take(MAX_MEMBERS).collect();
    let code_holders = readings.iter().flat_map(|reading| &reading.code).counts();
    let mean_length =
        candidates.iter().map(|candidate| candidate.file.lengths().body as f32).sum::<f32>()
            / candidates.len() as f32;
    for (candidate, reading) in candidates.iter_mut().zip(&readings) {
        let (features, length) =
            (&mut candidate.features, candidate.file.lengths().body as f32 / mean_length.max(1.0));
        BY_CHUNK.into_iter().zip(reading.best).for_each(|(feature, best)| features[feature] = best);
        features[Feature::Coverage] /= title_worth;
        (features[Feature::Bigram], features[Feature::TitleBigram]) = (0.0, 0.0);
        for (pair, &count) in &reading.pairs {
            let credit = rarity(pair_holders[pair], 2 * readings.len()) * saturate(count, length);
            features[Feature::Bigram] += patterns.pairs[pair] * credit;
            features[Feature::TitleBigram] += f32::from(title_pairs.contains(pair)) * credit;
        }
        features[Feature::Verbatim] =
            squash(reading.code.iter().map(|name| 1.0 / code_holders[name] as f32).sum());
        let facts = snapshot.facts(candidate.file);
        features[Feature::Qualified] = defined_members(facts, &members);
        features[Feature::Logic] = branchiness(candidate.file, facts);
        features[Feature::ChunkSize] =
            reading.passages.first().map_or(0.0, |best| (best.span.len() as f32).ln_1p() / 5.0);
        candidate.passages.clone_from(&reading.passages);
    }
}

/// How many of these names a file defines under these owners, the earliest counting most.
fn defined_members(facts: &Facts, members: &[(&str, &str)]) -> f32 {
    let is_defined = |(name, owner): (&str, &str)| {
        let mut owners = facts.symbols_named(name).filter_map(|(_, symbol)| symbol.parent);
        owners.any(|id| facts[facts[id].name].eq_ignore_ascii_case(owner))
    };
    let defined = members.iter().zip(1_u8..).filter(|&(&member, _)| is_defined(member));
    squash(defined.map(|(_, position)| 2.0 / f32::from(position).sqrt()).sum())
}

/// Above zero for source with more branches than is usual at its size. Faults live in logic.
fn branchiness(file: &File, facts: &Facts) -> f32 {
    let (branches, usual) = (
        facts.marked(MarkKind::Branch).count() as f32,
        file.lengths().body as f32 / TERMS_PER_BRANCH,
    );
    if file.dialect().is_source() { (branches.ln_1p() - usual.ln_1p()) / 5.0 } else { 0.0 }
}

fn read<'p>(
    text: &str,
    facts: &Facts,
    query: &Query<'_>,
    rarities: &[Rarity],
    patterns: &Patterns<'p>,
) -> Reading<'p> {
    let mut reading = Reading::default();
    let (mut counts, mut heading) =
        (vec![0.0_f32; query.terms.len()], vec![0.0_f32; query.terms.len()]);
    let mut previous = Term(0);
    for (span, symbol) in chunks(text, facts) {
        counts.fill(0.0);
        heading.fill(0.0);
        let (chunk, mut length, mut heading_length) = (span.of(text), 0.0, 0.0);
        terms::scan(chunk, |range, words| {
            let mut is_wanted = false;
            for (index, term) in words.terms().enumerate() {
                length += 1.0;
                let position = query.positions.get(&term);
                position.inspect(|&&position| counts[position] += 1.0);
                is_wanted |= position.is_some();
                if index < words.parts.len() {
                    let pair = (std::mem::replace(&mut previous, term), term);
                    if position.is_some() && patterns.pairs.contains_key(&pair) {
                        *reading.pairs.entry(pair).or_default() += 1.0;
                    }
                }
            }
            if is_wanted {
                reading.code.extend(patterns.code.get(&chunk[range]));
            }
        });
        let name = symbol.map(|symbol| facts.qualified_name(symbol)).unwrap_or_default();
        terms::scan(&name, |_, words| {
            for term in words.terms() {
                heading_length += 1.0;
                query.positions.get(&term).inspect(|&&position| heading[position] += 1.0);
            }
        });
        let (mut scores, mut held, mut named, mut score) = ([0.0; 4], 0, 0, 0.0);
        for (position, (term, rarity)) in query.terms.iter().zip(rarities).enumerate() {
            let count = counts[position].max(heading[position]);
            if count > 0.0 {
                let in_chunk = rarity.in_body * saturate(count, length / MEAN_CHUNK_TERMS);
                let in_heading = rarity.in_names
                    * saturate(heading[position], heading_length / MEAN_HEADING_TERMS);
                let title = f32::from(term.in_title);
                let credits = [
                    term.weight * in_chunk,
                    title * rarity.in_body,
                    term.weight * in_heading,
                    title * in_heading,
                ];
                scores.iter_mut().zip(credits).for_each(|(score, credit)| *score += credit);
                // "Add" and "fix" help to choose a file, but within one they only mislead.
                let relevance = if query.small_talk.contains(&term.item) { 0.2 } else { 1.0 };
                score += relevance
                    * credits
                        .iter()
                        .zip(PASSAGE_WEIGHTS)
                        .map(|(credit, weight)| credit * weight)
                        .sum::<f32>();
                held |= 1 << position;
                named |= u128::from(heading[position] > 0.0) << position;
            }
        }
        reading.best.iter_mut().zip(scores).for_each(|(best, score)| *best = score.max(*best));
        if held != 0 {
            let is_named =
                symbol.is_some_and(|symbol| patterns.code.contains(&facts[facts[symbol].name]));
            // A long function holds the answer more often than BM25 allows; imports never do.
            let prior = (1.0 + length).powf(0.12)
                * if symbol.is_some() { 1.0 } else { 0.7 }
                * if is_named { 1.3 } else { 1.0 };
            let score = prior * score;
            reading.passages.push(Passage { span, symbol, score, held, named });
        }
    }
    reading.passages.sort_by(|a, b| b.score.total_cmp(&a.score));
    let is_test = |passage: &Passage| {
        passage.symbol.is_some_and(|symbol| crate::source::is_test(facts, symbol))
    };
    let (tests, code): (Vec<_>, Vec<_>) = reading.passages.drain(..).partition(is_test);
    reading.passages =
        code.into_iter().take(MAX_PASSAGES).chain(tests.into_iter().take(MAX_PASSAGES)).collect();
    reading
}

/// Cuts a text before each definition and its comment, or into paragraphs if it has none.
fn chunks(text: &str, facts: &Facts) -> Vec<(Span, Option<SymbolId>)> {
    let mut cuts = vec![(0, None)];
    for (id, _) in facts.outline() {
        if !is_data_member(&facts[id]) {
            cuts.push((documented_start(facts, text, id), Some(id)));
        }
    }
    if cuts.len() == 1 {
        let mut start = 0;
        while let Some(more) = text
            .as_bytes()
            .get(start + PARAGRAPH_BYTES..)
            .and_then(|rest| memchr::memchr(b'\n', rest))
        {
            start += PARAGRAPH_BYTES + more + 1;
            cuts.push((start as u32, None));
        }
    }
    cuts.retain(|&(start, _)| (start as usize) < text.len());
    cuts.sort_by_key(|&(start, _)| start);
    cuts.push((text.len() as u32, None));
    cuts.into_iter()
        .tuple_windows()
        .map(|((start, symbol), (end, _))| (Span::new(start, end), symbol))
        .collect()
}
