//! The features that need a file's text, and the passages of it that fit best.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Facts, MarkKind, Span, SymbolId, Term};
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

use super::Candidate;
use super::features::{Feature, rarity, saturate};
use super::paths::own_name;
use super::query::{Query, weigh};
use super::retrieve::Rarity;
use crate::model::squash;
use crate::paths::Part;
use crate::prompt::{Prompt, Strength};
use crate::source::{documented_start, is_data_member};

const MEAN_CHUNK_TERMS: f32 = 90.0;
const MEAN_HEADING_TERMS: f32 = 5.0;
/// The size of a chunk of text that has no definitions.
const PARAGRAPH_BYTES: usize = 700;
/// Past this a file is mostly generated, and its head stands for the rest.
const MAX_READ_BYTES: usize = 120_000;
/// Other long texts are logs, tables and tests, which are seldom the answer.
const MAX_OTHER_BYTES: usize = 60_000;
const MAX_PASSAGES: usize = 24;
const TERMS_PER_BRANCH: f32 = 55.0;
const MAX_MEMBERS: usize = 20;
const NEAR_BYTES: usize = 160;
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

/// Looks for one prompt's words in texts.
#[derive(Debug)]
pub(super) struct Reader {
    pub(super) query: Query,
    /// For each term of the query.
    pub(super) rarities: Vec<Rarity>,
    pub(super) pairs: FxHashMap<(Term, Term), f32>,
    /// The names written as code.
    code: FxHashSet<String>,
}

/// What one text holds.
#[derive(Default)]
struct Reading<'p> {
    /// The best of each of [`BY_CHUNK`].
    best: [f32; 4],
    pairs: FxHashMap<(Term, Term), f32>,
    code: FxHashSet<&'p str>,
    /// The most pairs of the prompt's that follow each other.
    run: usize,
    /// The most that the title's terms within [`NEAR_BYTES`] of each other are worth.
    near: f32,
    /// How many files have its name in an import.
    users: usize,
    passages: Vec<Passage>,
}

const BY_CHUNK: [Feature; 4] =
    [Feature::Chunk, Feature::Coverage, Feature::Heading, Feature::HeadingTitle];

/// How those add up in the choice among one file's passages.
const PASSAGE_WEIGHTS: [f32; 4] = [1.0, 0.5, 0.4, 0.2];

impl Reader {
    pub(super) fn new(prompt: &Prompt, query: Query, rarities: Vec<Rarity>) -> Self {
        let pairs = query.parts.iter().copied().tuple_windows().map(|pair| (pair, false));
        let pairs = weigh(pairs, MAX_PAIRS).into_iter().map(|pair| (pair.item, pair.weight));
        let code = prompt.names.iter().filter(|name| name.strength == Strength::Code);
        let code = code.map(|name| name.last().to_owned()).collect();
        Self { pairs: pairs.collect(), code, query, rarities }
    }

    pub(super) fn passages(&self, snapshot: &Snapshot<'_>, file: &File) -> Vec<Passage> {
        read(self, snapshot, file).passages
    }

    pub(super) fn score(
        &self,
        snapshot: &Snapshot<'_>,
        prompt: &Prompt,
        candidates: &mut [Candidate<'_>],
    ) {
        let Self { query, rarities, .. } = self;
        let readings: Vec<_> =
            candidates.par_iter().with_max_len(1).map(|it| read(self, snapshot, it.file)).collect();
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
            let (features, length) = (
                &mut candidate.features,
                candidate.file.lengths().body as f32 / mean_length.max(1.0),
            );
            BY_CHUNK
                .into_iter()
                .zip(reading.best)
                .for_each(|(feature, best)| features[feature] = best);
            features[Feature::Coverage] /= title_worth;
            (features[Feature::Bigram], features[Feature::TitleBigram]) = (0.0, 0.0);
            for (pair, &count) in &reading.pairs {
                let credit =
                    rarity(pair_holders[pair], 2 * readings.len()) * saturate(count, length);
                features[Feature::Bigram] += self.pairs[pair] * credit;
                features[Feature::TitleBigram] += f32::from(title_pairs.contains(pair)) * credit;
            }
            features[Feature::Verbatim] =
                squash(reading.code.iter().map(|name| 1.0 / code_holders[name] as f32).sum());
            let facts = snapshot.facts(candidate.file);
            features[Feature::Qualified] = defined_members(facts, &members);
            features[Feature::Run] = (reading.run as f32).ln_1p() / 2.0;
            features[Feature::Line] = reading.near;
            features[Feature::Users] = (reading.users as f32).ln_1p() / 5.0;
            features[Feature::Logic] = branchiness(candidate.file, facts);
            features[Feature::ChunkSize] =
                reading.passages.first().map_or(0.0, |best| (best.span.len() as f32).ln_1p() / 5.0);
            candidate.passages.clone_from(&reading.passages);
        }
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

fn read<'p>(reader: &'p Reader, snapshot: &Snapshot<'_>, file: &File) -> Reading<'p> {
    let Reader { query, rarities, pairs, code } = reader;
    let (text, facts) = (snapshot.text(file).unwrap_or_default(), snapshot.facts(file));
    let limit = if Part::of(file) <= Part::Aside { MAX_READ_BYTES } else { MAX_OTHER_BYTES };
    let text = &text[..text.floor_char_boundary(limit)];
    let mut reading = Reading::default();
    let (mut counts, mut heading) =
        (vec![0.0_f32; query.terms.len()], vec![0.0_f32; query.terms.len()]);
    let (mut previous, mut run) = (Term(0), 0);
    // The title's terms that were met last, each with where.
    let mut near: Vec<(usize, usize)> = Vec::new();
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
                if let Some(&position) =
                    position.filter(|&&position| query.terms[position].in_title)
                {
                    let at = span.start as usize + range.start;
                    near.retain(|&(other, met)| other != position && at - met <= NEAR_BYTES);
                    near.push((position, at));
                    let worth = near.iter().map(|&(position, _)| rarities[position].in_body).sum();
                    reading.near = reading.near.max(worth);
                }
                if index < words.parts.len() {
                    let pair = (std::mem::replace(&mut previous, term), term);
                    let is_paired = position.is_some() && pairs.contains_key(&pair);
                    run = if is_paired { run + 1 } else { 0 };
                    reading.run = reading.run.max(run);
                    if is_paired {
                        *reading.pairs.entry(pair).or_default() += 1.0;
                    }
                }
            }
            if is_wanted {
                reading.code.extend(code.get(&chunk[range]).map(String::as_str));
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
            let is_named = symbol.is_some_and(|symbol| code.contains(&facts[facts[symbol].name]));
            // A long function holds the answer more often than BM25 allows; imports never do.
            let prior = (1.0 + length).powf(0.12)
                * if symbol.is_some() { 1.0 } else { 0.7 }
                * if is_named { 1.3 } else { 1.0 };
            let score = prior * score;
            reading.passages.push(Passage { span, symbol, score, held, named });
        }
    }
    reading.passages.sort_by(|a, b| b.score.total_cmp(&a.score));
    reading.users = snapshot.postings(Term::used(own_name(file.path()))).len();
    reading.passages.truncate(MAX_PASSAGES);
    reading
}

/// Cuts a text before each definition and its comment. What no definition holds, such as a
/// document, a template or a file of tests made of callbacks, is cut into paragraphs.
pub(crate) fn chunks(text: &str, facts: &Facts) -> Vec<(Span, Option<SymbolId>)> {
    let mut cuts = vec![(0, None)];
    for (id, _) in facts.outline() {
        if !is_data_member(&facts[id]) {
            cuts.push((documented_start(facts, text, id), Some(id)));
        }
    }
    cuts.retain(|&(start, _)| (start as usize) < text.len());
    cuts.sort_by_key(|&(start, _)| start);
    cuts.push((text.len() as u32, None));
    let mut chunks = Vec::new();
    for ((mut start, mut symbol), (end, _)) in cuts.into_iter().tuple_windows() {
        let line_after = |at: usize| {
            let rest =
                text.as_bytes().get(at..(end as usize).saturating_sub(PARAGRAPH_BYTES / 4))?;
            Some((at + memchr::memchr(b'\n', rest)? + 1) as u32)
        };
        let mut from = symbol
            .map_or(start as usize + PARAGRAPH_BYTES, |id| facts[id].span.end.max(start) as usize);
        while let Some(cut) = line_after(from) {
            chunks.push((Span::new(start, cut), symbol.take()));
            (start, from) = (cut, cut as usize + PARAGRAPH_BYTES);
        }
        chunks.push((Span::new(start, end), symbol));
    }
    chunks
}
