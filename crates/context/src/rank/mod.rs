//! Ranks files by how well their words fit a prompt's.
//!
//! Every file is scored on what the index holds, and the best of those on git's history too. The
//! best few are then read, and scored on how the prompt's words fall within their definitions.

mod commits;
mod features;
mod passages;
mod paths;
mod pool;
mod query;
mod retrieve;

use itertools::Itertools;
use sextant_facts::Term;
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

pub(crate) use features::{Feature, Features, NAMES, saturate};
use passages::Reader;
pub(crate) use passages::{Passage, chunks};
pub(crate) use pool::is_asked_kind;
use pool::{Pool, normalise};
use query::Query;
pub(crate) use retrieve::Rarity;

use crate::leads::Lead;
use crate::model::Model;
use crate::paths::{Part, is_within};
use crate::prompt::Prompt;

/// How many files are read.
pub(crate) const SHORTLIST: usize = 18;
/// How many are looked up in the history.
const LONGLIST: usize = 300;
/// How many are scored from the index, so that a large tree costs little more than a small one.
const FILES_SCORED: usize = 1500;
/// In a tree of more files than this, fewer of the prompt's words are looked up.
const LARGE_TREE: usize = 18_000;
const FILES_AT_A_GLANCE: usize = 500;
/// By how much one file's log odds must lead another's to be clearly better.
const CLEARLY: f32 = 2.0;
/// What a file's log odds lose by lying outside the folder that the user works in. No example that
/// the weights are fitted on starts below the root.
pub(crate) const ELSEWHERE: f32 = 4.0;

/// A file that may be what the prompt is about.
#[derive(Debug)]
pub(crate) struct Candidate<'s> {
    pub(crate) file: &'s File,
    pub(crate) part: Part,
    pub(crate) features: Features,
    pub(crate) score: f32,
    /// The chance that it is the one file meant, if any is.
    pub(crate) confidence: f32,
    /// Best first. Empty if the file was not read.
    pub(crate) passages: Vec<Passage>,
}

impl Candidate<'_> {
    fn is_code(&self) -> bool {
        self.part <= Part::Aside
    }

    /// Whether the prompt points at it outright.
    pub(crate) fn is_named(&self) -> bool {
        self.features[Feature::Mention].max(self.features[Feature::Frame]) == 1.0
    }
}

/// How much work a ranking is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effort {
    /// The answer is known, and the ranking only fills out the list of files.
    Glance,
    /// Read this many files.
    Read(usize),
}

#[derive(Debug)]
pub(crate) struct Ranking<'s> {
    /// Best first.
    pub(crate) candidates: Vec<Candidate<'s>>,
    /// Those that did not make it, best first, as scored before any was read.
    pub(crate) others: Vec<Candidate<'s>>,
    reader: Reader,
}

/// The files that the index gives for a prompt, before any is read.
pub(crate) struct Scored<'p, 's> {
    snapshot: &'s Snapshot<'s>,
    prompt: &'p Prompt,
    effort: Effort,
    pool: Pool<'p, 's>,
    reader: Reader,
}

impl<'p, 's> Scored<'p, 's> {
    pub(crate) fn new(snapshot: &'s Snapshot<'s>, prompt: &'p Prompt, effort: Effort) -> Self {
        let is_large = snapshot.totals().files > LARGE_TREE;
        let max_terms = if is_large { query::FEWER_TERMS } else { query::MAX_TERMS };
        let query = Query::new(snapshot, prompt, max_terms);
        let mut pool = Pool::new(prompt, query.length);
        let max_files = if effort == Effort::Glance { FILES_AT_A_GLANCE } else { FILES_SCORED };
        let mut rarities = retrieve::words(snapshot, &query, &mut pool, max_files);
        retrieve::symbols(snapshot, prompt, &query, &mut pool);
        if effort != Effort::Glance {
            retrieve::nouns(snapshot, &query, &mut pool);
            retrieve::mentions(snapshot, prompt, &mut pool);
            paths::score(snapshot, &query, &mut rarities, &mut pool);
        }
        Self { snapshot, prompt, effort, pool, reader: Reader::new(prompt, query, rarities) }
    }

    pub(crate) fn rank(self, leads: &[Lead<'s>]) -> Ranking<'s> {
        use Feature::*;
        let Self { snapshot, prompt, effort, mut pool, reader } = self;
        for lead in leads {
            let features = pool.features(lead.file);
            features[Lead] = features[Lead].max(lead.weight);
        }
        let mut candidates = pool.candidates;
        let best = candidates.iter().map(|it| it.features[Topic]).fold(0.0, f32::max);
        candidates.iter_mut().for_each(|it| it.features[Strength] = best.ln_1p() / 4.0);
        normalise(&mut candidates, &[Body, Keywords, Topic, Held, Docs, Names, Path, PathTitle]);
        let working_folder = snapshot.root().working_folder();
        let mut others = Vec::new();
        if let Effort::Read(limit) = effort {
            keep_best(&mut candidates, &features::GLANCE, working_folder, LONGLIST.max(limit));
            commits::score(&snapshot.history(), &reader.query, &mut candidates);
            normalise(&mut candidates, &[Churn, Messages, Precedent]);
            keep_best(&mut candidates, &features::SHORTLIST, working_folder, usize::MAX);
            others = candidates.split_off(limit.min(candidates.len()));
            reader.score(snapshot, prompt, &mut candidates);
            normalise(&mut candidates, &[Chunk, Heading, HeadingTitle, Bigram, TitleBigram, Line]);
            keep_best(&mut candidates, &features::RANK, working_folder, limit);
        } else {
            keep_best(&mut candidates, &features::GLANCE, working_folder, SHORTLIST);
        }
        let best = candidates.first().map_or(0.0, |candidate| candidate.score);
        let total: f32 = candidates.iter().map(|candidate| (candidate.score - best).exp()).sum();
        for candidate in &mut candidates {
            candidate.confidence = (candidate.score - best).exp() / total;
        }
        Ranking { candidates, others, reader }
    }
}

impl<'s> Ranking<'s> {
    pub(crate) fn new(
        snapshot: &'s Snapshot<'s>,
        prompt: &Prompt,
        leads: &[Lead<'s>],
        effort: Effort,
    ) -> Self {
        Scored::new(snapshot, prompt, effort).rank(leads)
    }

    /// The files for someone who looks for code: a test, a document or a setting goes first only
    /// if it was asked for, or fits clearly better.
    pub(crate) fn code_first(&self) -> impl Iterator<Item = &'s File> {
        let score = |it: &Candidate<'_>| {
            let is_markup = it.part == Part::Other && it.features[Feature::Markup] == 1.0;
            let is_wanted = it.is_code()
                || is_markup
                || it.features[Feature::AskedKind] == 1.0 && it.features[Feature::Length] < 0.3;
            it.score - if is_wanted { 0.0 } else { CLEARLY }
        };
        self.candidates.iter().sorted_by(|a, b| score(b).total_cmp(&score(a))).map(|it| it.file)
    }

    /// How many of the prompt's terms the project holds, small talk aside.
    pub(crate) fn words(&self) -> usize {
        let Reader { query, rarities, .. } = &self.reader;
        let terms = query.terms.iter().zip(rarities);
        terms
            .filter(|(term, rarity)| !rarity.is_absent && !query.small_talk.contains(&term.item))
            .count()
    }

    /// What the project makes of one of the prompt's terms.
    pub(crate) fn rarity(&self, term: Term) -> Option<Rarity> {
        Some(self.reader.rarities[*self.reader.query.positions.get(&term)?])
    }

    /// How much it would mean to find `term`; nothing if the prompt lacks it.
    pub(crate) fn worth(&self, term: Term) -> f32 {
        self.rarity(term).map_or(0.0, |rarity| rarity.in_body)
    }

    /// The same, allowing for how much the prompt makes of it. "Add" and "fix" help to choose a
    /// file, but within one they only mislead.
    pub(crate) fn weight(&self, term: Term) -> f32 {
        let Reader { query, rarities, .. } = &self.reader;
        query.positions.get(&term).map_or(0.0, |&at| {
            let relevance = if query.small_talk.contains(&term) { 0.2 } else { 1.0 };
            relevance * query.terms[at].weight * rarities[at].in_body
        })
    }

    /// Whether the prompt has these two terms in a row.
    pub(crate) fn has_pair(&self, first: Term, second: Term) -> bool {
        self.reader.pairs.contains_key(&(first, second))
    }

    /// The passages of any file that hold some of the words, best first.
    pub(crate) fn passages(&self, snapshot: &Snapshot<'_>, file: &File) -> Vec<Passage> {
        match self.candidates.iter().find(|it| it.file == file && !it.passages.is_empty()) {
            Some(read) => read.passages.clone(),
            None => self.reader.passages(snapshot, file),
        }
    }

    /// How well the best passage of the leading files covers some of the prompt's `words`.
    pub(crate) fn fit(&self, words: &[&str]) -> Fit {
        let positions = &self.reader.query.positions;
        let wanted = words.iter().flat_map(|word| terms::words_of(word)).unique();
        let wanted = wanted.filter_map(|term| Some((term, *positions.get(&term)?))).collect_vec();
        // A word that the code lacks counts against a match, but not as the rarest word would.
        let worth = |&(term, _): &(Term, usize)| self.worth(term).clamp(1.0, 2.5);
        let whole: f32 = wanted.iter().map(worth).sum();
        let mut best = Fit::default();
        for candidate in self.candidates.iter().take(3) {
            let in_path = terms::words_of(candidate.file.path());
            let found = |bits: u128| {
                let is_found =
                    |(term, at): &&(Term, usize)| bits >> at & 1 == 1 || in_path.contains(term);
                wanted.iter().filter(is_found).collect_vec()
            };
            for passage in candidate.passages.iter().take(4) {
                let held = found(passage.held);
                let share = held.iter().copied().map(worth).sum::<f32>() / whole.max(f32::EPSILON);
                if share > best.share {
                    (best.share, best.held) = (share, held.len());
                }
                best.named = best.named.max(found(passage.named).len());
            }
        }
        best
    }

    /// Why a candidate ranks where it does.
    pub(crate) fn explain(candidate: &Candidate<'_>) -> String {
        candidate.features.reasons(&features::RANK)
    }
}

/// How well a passage covers some words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fit {
    /// The part of the words that it or its path holds, weighted by rarity.
    pub(crate) share: f32,
    /// How many that is.
    pub(crate) held: usize,
    /// The most that are in the name or the path of any leading passage.
    pub(crate) named: usize,
}

/// Scores the candidates, and leaves the best `limit` in order.
fn keep_best(candidates: &mut Vec<Candidate<'_>>, model: &Model, folder: &str, limit: usize) {
    for candidate in candidates.iter_mut() {
        let is_elsewhere = !is_within(candidate.file, folder) && !candidate.is_named();
        candidate.score = model.score(&candidate.features.0) - ELSEWHERE * f32::from(is_elsewhere);
    }
    let order = |a: &Candidate<'_>, b: &Candidate<'_>| {
        b.score.total_cmp(&a.score).then_with(|| a.file.cmp(b.file))
    };
    if candidates.len() > limit {
        candidates.select_nth_unstable_by(limit, order);
        candidates.truncate(limit);
    }
    candidates.sort_unstable_by(order);
}
