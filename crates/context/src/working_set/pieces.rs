//! A file in pieces, each with its chance of being worked on if the file is.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Facts, Kind, Role, Span, SymbolId, Term};
use sextant_index::{File, Snapshot};
use sextant_resolve::Conventions;
use sextant_syntax::terms;

use crate::model::{Model, chance, features, fitted, squash};
use crate::procedures::Job;
use crate::prompt::Cue;
use crate::rank::{self, Ranking, saturate};
use crate::source::is_test;

features! {
    Words "words" "holds the prompt's words",
    Place "place" "is among those that hold them most",
    Coverage "coverage" "lacks few of them",
    Named "named" "is named with them",
    Pairs "pairs" "holds them in order",
    AnswerWords "answer_words" "holds the last answer's words",
    AnswerNamed "answer_named" "is named with those",
    Pointed "pointed" "holds a line or a name that the prompt gives",
    Lead "lead" "holds a text, a label or a route that the prompt gives",
    Beside "beside" "lies beside one that fits",
    Same "same" "is part of a long definition that fits",
    Calls "calls" "uses one that fits",
    Called "called" "is used by one that fits",
    Owner "owner" "declares the type of one that fits",
    Imports "imports" "holds imports",
    Function "function" "is a function",
    Constructor "constructor" "is a constructor",
    Type "type" "is a type",
    Loose "loose" "is in no definition",
    Test "test" "is a test that was not asked about",
    First "first" "opens the file",
    Last "last" "ends the file",
    Size "size" "is long",
    Share "share" "is much of the file",
    Count "count" "",
    Best "best" "",
    Spread "spread" "",
    IsSource "is_source" "",
}

/// A longer definition is cut into parts of about this size.
const MAX_WHOLE_BYTES: u32 = 6000;
const PART_BYTES: u32 = 1500;
const MEAN_TERMS: f32 = 90.0;
/// The least chance of a piece that a short prompt points at.
const POINTED_AT: f32 = 0.9;
/// The least chance of a file's likeliest piece.
const LEAST_OF_BEST: f32 = 0.45;

static MODEL: LazyLock<Model> = fitted!("piece");

/// A definition, or a stretch of other text.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) lines: RangeInclusive<u32>,
    span: Span,
    pub(super) symbol: Option<SymbolId>,
    pub(crate) features: Features,
    pub(super) chance: f32,
}

/// The pieces of each of `files`, in order.
pub(crate) fn of<'s>(job: &Job<'_, 's>, files: &[&'s File]) -> Vec<Vec<Piece>> {
    let anchors = &job.anchors;
    let spots = anchors
        .spots
        .iter()
        .chain(&anchors.frames)
        .map(|it| (it.file, it.line, Feature::Pointed, 1.0));
    let certainty = if job.prompt.is_short { 1.0 } else { 0.5 };
    let named = anchors
        .subjects
        .iter()
        .flat_map(|it| &it.definitions)
        .map(|it| (it.file, it.line(), Feature::Pointed, certainty));
    let leads = job.leads().iter().map(|lead| (lead.file, lead.line, Feature::Lead, lead.weight));
    let marks = spots.chain(named).chain(leads).collect_vec();
    let (snapshot, ranking, answer) = (job.snapshot, job.ranking(), job.answer_ranking());
    let wants_tests = job.has(Cue::Tests);
    let pieces = files.par_iter().with_max_len(1).map(|&file| {
        let facts = snapshot.facts(file);
        let mut pieces = cut(snapshot, file, wants_tests);
        for &(_, line, feature, value) in marks.iter().filter(|mark| mark.0 == file) {
            let Some(piece) = pieces.iter_mut().find(|piece| piece.lines.contains(&line)) else {
                continue;
            };
            piece.features[feature] = piece.features[feature].max(value);
        }
        add_words(facts, snapshot.text(file).unwrap_or_default(), ranking, answer, &mut pieces);
        add_links(facts, &mut pieces);
        for Piece { features, chance: own, .. } in &mut pieces {
            let pointed = features[Feature::Pointed].powi(2).max(features[Feature::Lead]);
            *own = chance(MODEL.score(&features.0)).max(POINTED_AT * pointed);
        }
        // The model judges each piece alone, but in a file that is needed, some piece is.
        let best = pieces.iter().map(|piece| piece.chance).fold(f32::EPSILON, f32::max);
        let scale = (LEAST_OF_BEST / best).max(1.0);
        pieces.iter_mut().for_each(|piece| piece.chance *= scale);
        pieces
    });
    pieces.collect()
}

/// The pieces, with the features that no prompt changes.
fn cut(snapshot: &Snapshot<'_>, file: &File, wants_tests: bool) -> Vec<Piece> {
    let (facts, text) = (snapshot.facts(file), snapshot.text(file).unwrap_or_default());
    let (mut pieces, mut next) = (Vec::new(), 1);
    for (span, symbol) in rank::chunks(text, facts) {
        // A definition may start within a line, which then goes with it.
        let last = if span.end as usize == text.len() {
            facts.lines.count()
        } else {
            facts.lines.line_of(span.end) - 1
        };
        let parts = if span.len() > MAX_WHOLE_BYTES { span.len() / PART_BYTES } else { 1 };
        for part in 1..=parts {
            let end = if part == parts {
                last
            } else {
                facts.lines.line_of(span.start + part * PART_BYTES).min(last)
            };
            let Some((from, to)) =
                facts.lines.span(next).zip(facts.lines.span(end)).filter(|_| next <= end)
            else {
                continue;
            };
            let span = Span::new(from.start, to.end);
            pieces.push(Piece {
                lines: next..=end,
                span,
                symbol,
                features: Features::NONE,
                chance: 0.0,
            });
            next = end + 1;
        }
    }
    let (count, conventions) = (pieces.len(), Conventions::of(file.language()));
    for (at, Piece { span, symbol, features, .. }) in pieces.iter_mut().enumerate() {
        let is = |test: &dyn Fn(SymbolId) -> bool| f32::from(symbol.is_some_and(test));
        let has_imports = facts.imports.iter().any(|import| span.contains(import.span.start));
        for (feature, value) in [
            (Feature::Imports, f32::from(has_imports && symbol.is_none())),
            (Feature::Function, is(&|id| facts[id].kind.is_callable())),
            (
                Feature::Constructor,
                is(&|id| (conventions.is_called_implicitly)(&facts[facts[id].name])),
            ),
            (Feature::Type, is(&|id| facts[id].kind.is_type())),
            (Feature::Loose, f32::from(symbol.is_none())),
            (Feature::Test, is(&|id| !wants_tests && is_test(facts, id))),
            (Feature::First, f32::from(at == 0)),
            (Feature::Last, f32::from(at + 1 == count)),
            (Feature::Size, (span.len() as f32 / 100.0).ln_1p() / 3.0),
            (Feature::Share, (span.len() as f32 / text.len() as f32).sqrt()),
            (Feature::Count, (count as f32).ln() / 4.0),
            (Feature::IsSource, f32::from(file.dialect().is_source())),
        ] {
            features[feature] = value;
        }
    }
    pieces
}

fn add_words(
    facts: &Facts,
    text: &str,
    ranking: &Ranking<'_>,
    answer: Option<&Ranking<'_>>,
    pieces: &mut [Piece],
) {
    let is_wanted =
        |term| ranking.weight(term) > 0.0 || answer.is_some_and(|it| it.weight(term) > 0.0);
    let count = |piece: &Piece| {
        let (mut counts, mut length, mut pairs, mut previous) =
            (FxHashMap::<Term, f32>::default(), 0.0, 0.0, Term(0));
        terms::scan(piece.span.of(text), |_, words| {
            for &term in &words.parts {
                pairs += f32::from(ranking.has_pair(std::mem::replace(&mut previous, term), term));
            }
            for term in words.terms().inspect(|_| length += 1.0).filter(|&term| is_wanted(term)) {
                *counts.entry(term).or_default() += 1.0;
            }
        });
        (counts, length, pairs)
    };
    let counted = pieces.iter().map(count).collect_vec();
    // A word that every piece holds chose the file, and says nothing of where in it.
    let holders = counted.iter().flat_map(|(counts, ..)| counts.keys()).counts();
    let local = |term: &Term| holders.get(term).map_or(1.0, |&holders| (holders as f32).powf(-0.4));
    for (Piece { symbol, features, .. }, (counts, length, pairs)) in pieces.iter_mut().zip(&counted)
    {
        let name = symbol.map(|id| terms::words_of(&facts[facts[id].name])).unwrap_or_default();
        let ways = [
            (Some(ranking), Feature::Words, Feature::Named),
            (answer, Feature::AnswerWords, Feature::AnswerNamed),
        ];
        for (ranking, words, named) in ways.into_iter().filter_map(|(it, a, b)| Some((it?, a, b))) {
            let credit = |term: &Term| ranking.weight(*term) * local(term);
            features[words] = counts
                .iter()
                .map(|(term, &count)| credit(term) * saturate(count, length / MEAN_TERMS))
                .sum();
            features[named] = squash(name.iter().map(credit).sum::<f32>() / 2.0);
        }
        features[Feature::Coverage] = counts.keys().map(|&term| ranking.weight(term)).sum();
        features[Feature::Pairs] = squash(pairs / 2.0);
    }
    let best = pieces.iter().map(|piece| piece.features[Feature::Words]).fold(0.0, f32::max);
    for feature in [Feature::Words, Feature::Coverage, Feature::AnswerWords] {
        let greatest =
            pieces.iter().map(|piece| piece.features[feature]).fold(f32::EPSILON, f32::max);
        pieces.iter_mut().for_each(|piece| piece.features[feature] /= greatest);
    }
    let spread: f32 = pieces.iter().map(|piece| piece.features[Feature::Words].powi(2)).sum();
    let in_order = pieces
        .iter_mut()
        .sorted_by(|a, b| b.features[Feature::Words].total_cmp(&a.features[Feature::Words]));
    for (Piece { features, .. }, place) in in_order.zip(1_u32..) {
        features[Feature::Place] = f32::from(features[Feature::Words] > 0.0) / place as f32;
        (features[Feature::Best], features[Feature::Spread]) =
            (best.ln_1p() / 3.0, spread.ln_1p() / 2.0);
    }
}

/// A fault often lies a call away from the code that has the prompt's words.
fn add_links(facts: &Facts, pieces: &mut [Piece]) {
    let fit = |Piece { features, .. }: &Piece| {
        let said = features[Feature::Words].max(0.7 * features[Feature::AnswerWords]);
        (0.7 * said.powi(3)).max(features[Feature::Pointed]).max(features[Feature::Lead])
    };
    if pieces.is_empty() {
        return;
    }
    let fits = pieces.iter().map(fit).collect_vec();
    let homes = pieces
        .iter()
        .enumerate()
        .filter_map(|(at, piece)| Some((facts[piece.symbol?].name, at)))
        .into_group_map();
    let mut raised = Vec::new();
    for used in facts.references.iter().filter(|used| used.role != Role::Import) {
        let user = pieces.partition_point(|piece| piece.span.end < used.at).min(pieces.len() - 1);
        for &home in
            homes.get(&used.name).into_iter().flatten().take(4).filter(|&&home| home != user)
        {
            raised
                .extend([(user, Feature::Calls, fits[home]), (home, Feature::Called, fits[user])]);
        }
    }
    for (at, piece) in pieces.iter().enumerate() {
        for other in [at.wrapping_sub(1), at + 1].into_iter().filter(|&other| other < pieces.len())
        {
            let is_same = piece.symbol.is_some() && pieces[other].symbol == piece.symbol;
            raised.push((other, if is_same { Feature::Same } else { Feature::Beside }, fits[at]));
        }
        let owner =
            piece.symbol.and_then(|id| facts[id].parent).and_then(|id| homes.get(&facts[id].name));
        let declared = owner
            .into_iter()
            .flatten()
            .find(|&&home| pieces[home].symbol.is_some_and(|id| facts[id].kind != Kind::Impl));
        raised.extend(declared.map(|&home| (home, Feature::Owner, fits[at])));
    }
    for (at, feature, value) in raised {
        pieces[at].features[feature] = pieces[at].features[feature].max(value);
    }
}
