//! Each file's chance of being needed, from the prompt, the conversation and the links between files.

mod features;
mod links;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_index::{File, History};
use sextant_syntax::terms;

pub(crate) use features::{Feature, Features, NAMES};

use crate::formats::Format;
use crate::kinds::Kind;
use crate::model::{chance, squash};
use crate::paths::{Part, is_within};
use crate::procedures::Job;
use crate::rank::{self, Candidate, ELSEWHERE, Ranking};
use crate::relevance;

/// How many of the files that were not read compete.
const RUNNERS_UP: usize = 12;
const MAX_UNCOMMITTED: usize = 16;
/// How many of the likeliest files have their links followed.
const SEEDS: usize = 4;
const MIN_PULL: f32 = 0.08;
/// The files of this many of the latest commits compete, as work goes on where it left off.
const LATEST_COMMITS: usize = 3;
const MAX_EXAMPLES: usize = 4;

/// A file that the agent may want to see.
#[derive(Debug)]
pub(crate) struct Need<'s> {
    pub(crate) file: &'s File,
    pub(crate) features: Features,
    /// That the agent will read or edit it, if it needs any file.
    pub(crate) chance: f32,
    /// That the agent will edit it, if it edits any.
    pub(crate) edit_chance: f32,
}

impl Need<'_> {
    /// What having it is worth, from 0 to 1. A file to edit is worth more than one to glance at.
    pub(crate) fn worth(&self) -> f32 {
        (self.chance + self.edit_chance.min(self.chance)) / 2.0
    }

    pub(crate) fn reasons(&self) -> String {
        self.features.reasons(&features::NEED)
    }
}

#[derive(Default)]
struct Table<'s>(FxHashMap<&'s File, Features>);

impl<'s> Table<'s> {
    fn raise(&mut self, file: &'s File, feature: Feature, value: f32) {
        let features = self.0.entry(file).or_insert(Features::NONE);
        features[feature] = features[feature].max(value);
    }
}

/// Worth most first.
pub(crate) fn find<'s>(job: &Job<'_, 's>) -> Vec<Need<'s>> {
    let mut table = Table::default();
    let history = job.snapshot.history();
    from_prompt(job, &mut table);
    from_conversation(job, &mut table);
    from_links(job, &history, &mut table);
    from_history(job, &history, &mut table);
    let shared = of_prompt(job);
    let files = table.0.into_iter().filter(|(file, features)| {
        file.line_count() > 0 && (features[Feature::Named] == 1.0 || !file.is_minified())
    });
    let needs = files.map(|(file, mut features)| {
        features.0.iter_mut().zip(shared.0).for_each(|(own, shared)| *own += shared);
        of_file(job, file, &mut features);
        let is_pointed_at = [Feature::Named, Feature::Opened, Feature::AnswerNamed]
            .iter()
            .any(|&it| features[it] > 0.5);
        let is_elsewhere = !is_pointed_at && !is_within(file, job.snapshot.root().working_folder());
        // The ranking has taken its share of the cost already.
        let cost = ELSEWHERE / 4.0 * f32::from(is_elsewhere);
        let [chance, edit_chance] =
            [&features::NEED, &features::EDIT].map(|model| chance(model.score(&features.0) - cost));
        Need { file, features, chance, edit_chance }
    });
    needs.sorted_by(|a, b| b.worth().total_cmp(&a.worth()).then(a.file.cmp(b.file))).collect()
}

/// From 0, for one chance in a thousand or less, to 1.
fn log_scaled(confidence: f32) -> f32 {
    (1.0 + confidence.max(1e-3).log10() / 3.0).max(0.0)
}

fn from_prompt<'s>(job: &Job<'_, 's>, table: &mut Table<'s>) {
    let (ranking, anchors) = (job.ranking(), &job.anchors);
    for (candidate, place) in
        ranking.candidates.iter().chain(ranking.others.iter().take(RUNNERS_UP)).zip(1_u8..)
    {
        let Candidate { file, features, confidence, .. } = candidate;
        for (feature, value) in [
            (Feature::Likely, *confidence),
            (Feature::LogLikely, log_scaled(*confidence)),
            (Feature::Place, 1.0 / f32::from(place).sqrt()),
            (
                Feature::Named,
                features[rank::Feature::Mention].max(features[rank::Feature::Frame]) / 2.0,
            ),
            (Feature::Coverage, features[rank::Feature::Coverage]),
            (Feature::Sure, confidence * features[rank::Feature::Strength]),
            (Feature::PathFit, features[rank::Feature::Path]),
            (Feature::Noun, features[rank::Feature::Noun]),
            (Feature::Verbatim, features[rank::Feature::Verbatim]),
            (Feature::OwnName, features[rank::Feature::OwnName]),
        ] {
            table.raise(file, feature, value);
        }
    }
    let named = anchors.files.iter().copied().chain(anchors.spots.iter().map(|spot| spot.file));
    if !anchors.is_from_conversation {
        named.for_each(|file| table.raise(file, Feature::Named, 1.0));
    }
    for (frame, depth) in anchors.frames.iter().unique_by(|frame| frame.file).zip(1_u8..) {
        table.raise(frame.file, Feature::Named, 1.0 / f32::from(depth).sqrt());
    }
    for subject in &anchors.subjects {
        let homes = subject.definitions.iter().map(|it| it.file).unique().collect_vec();
        homes
            .iter()
            .take(3)
            .for_each(|file| table.raise(file, Feature::Subject, 1.0 / homes.len() as f32));
    }
    job.leads().iter().for_each(|lead| table.raise(lead.file, Feature::Lead, lead.weight));
    for (file, place) in examples(job, ranking).into_iter().zip(1_u8..) {
        table.raise(file, Feature::Example, 1.0 / f32::from(place).sqrt());
    }
}

/// For "the same as we do for X", the best files that are named after X.
fn examples<'s>(job: &Job<'_, 's>, ranking: &Ranking<'s>) -> Vec<&'s File> {
    let wanted =
        job.prompt.wording.example().iter().flat_map(|word| terms::words_of(word)).collect_vec();
    let wanted = wanted
        .into_iter()
        .filter(|&term| ranking.rarity(term).is_some_and(|it| !it.is_absent))
        .collect_vec();
    if wanted.is_empty() {
        return Vec::new();
    }
    let held = |candidate: &Candidate<'_>| {
        let path = terms::words_of(candidate.file.path());
        wanted.iter().filter(|term| path.contains(term)).count()
    };
    let all = ranking.candidates.iter().chain(&ranking.others);
    let fitting =
        all.filter(|it| it.part != Part::Test && held(it) > 0).max_set_by_key(|it| held(it));
    fitting.into_iter().map(|candidate| candidate.file).take(MAX_EXAMPLES).collect()
}

fn from_conversation<'s>(job: &Job<'_, 's>, table: &mut Table<'s>) {
    for candidate in job
        .answer_ranking()
        .iter()
        .flat_map(|it| it.candidates.iter().chain(it.others.iter().take(RUNNERS_UP / 2)))
    {
        let Candidate { file, features, confidence, .. } = candidate;
        let is_in_close =
            job.answer.is_some_and(|answer| answer.prompt.title().contains(file.name()));
        for (feature, value) in [
            (Feature::AnswerLikely, *confidence),
            (Feature::AnswerLogLikely, log_scaled(*confidence)),
            (
                Feature::AnswerNamed,
                features[rank::Feature::Mention].max(features[rank::Feature::Frame]),
            ),
            (Feature::AnswerSymbol, features[rank::Feature::CodeSymbol]),
            (
                Feature::AnswerClose,
                if is_in_close {
                    1.0
                } else {
                    features[rank::Feature::TitleSymbol] * features[rank::Feature::CodeSymbol] * 2.0
                },
            ),
        ] {
            table.raise(file, feature, value);
        }
    }
    for (file, place) in job.recent.iter().zip(1_u8..) {
        table.raise(file, Feature::Opened, 1.0);
        table.raise(file, Feature::Latest, 1.0 / f32::from(place).powf(0.7));
    }
    let uncommitted = job.snapshot.uncommitted(MAX_UNCOMMITTED);
    for file in &uncommitted {
        table.raise(file, Feature::Uncommitted, 1.0 / (uncommitted.len() as f32).powf(0.3));
    }
}

fn from_links<'s>(job: &Job<'_, 's>, history: &History, table: &mut Table<'s>) {
    let pull = |features: &Features| {
        let ways = [
            (Feature::Likely, 1.0),
            (Feature::Named, 0.8),
            (Feature::Subject, 0.6),
            (Feature::Lead, 0.5),
            (Feature::AnswerLikely, 0.4),
            (Feature::Latest, 0.3),
        ];
        ways.into_iter().map(|(feature, weight)| features[feature] * weight).fold(0.0, f32::max)
    };
    let seeds = table
        .0
        .iter()
        .map(|(&file, features)| (file, pull(features), features[Feature::Named] == 1.0));
    let seeds = seeds.filter(|&(_, pull, _)| pull >= MIN_PULL);
    let seeds =
        seeds.k_largest_by(SEEDS, |a, b| a.1.total_cmp(&b.1).then(b.0.cmp(a.0))).collect_vec();
    let (snapshot, ranking) = (job.snapshot, job.ranking());
    let linked = seeds.par_iter().with_max_len(1).map(|&(file, _, is_named)| {
        links::of(snapshot, history, file, &ranking.passages(snapshot, file), is_named)
    });
    for (links, &(_, pull, _)) in linked.collect::<Vec<_>>().into_iter().zip(&seeds) {
        for ((file, feature), strength) in links
            .into_iter()
            .map(|(file, it, by)| ((file, it as usize), by))
            .into_grouping_map()
            .sum()
        {
            table.0.entry(file).or_insert(Features::NONE).0[feature] +=
                2.0 * pull * squash(strength);
        }
    }
    for (file, features) in &mut table.0 {
        let beside =
            seeds.iter().filter(|(seed, ..)| seed != file && seed.folder() == file.folder());
        features[Feature::Neighbour] = beside.map(|(_, pull, _)| pull).sum();
    }
}

fn from_history<'s>(job: &Job<'_, 's>, history: &History, table: &mut Table<'s>) {
    let latest = history.commits.iter().take(LATEST_COMMITS).flat_map(|commit| &commit.paths);
    latest
        .filter_map(|path| job.snapshot.file(path))
        .for_each(|file| table.raise(file, Feature::Fresh, 0.0));
    let mut by_path: FxHashMap<_, _> =
        table.0.iter_mut().map(|(file, features)| (file.path(), features)).collect();
    for (age, commit) in history.commits.iter().enumerate() {
        let focus = (commit.paths.len() as f32).powf(-0.25);
        for path in &commit.paths {
            if let Some(features) = by_path.get_mut(path.as_str()) {
                features[Feature::Fresh] =
                    features[Feature::Fresh].max(focus / (1.0 + age as f32 / 3.0));
                features[Feature::Churn] += focus / (1.0 + age as f32 / 20.0) / 4.0;
            }
        }
    }
    by_path
        .into_values()
        .for_each(|features| features[Feature::Churn] = squash(features[Feature::Churn]));
}

fn of_file(job: &Job<'_, '_>, file: &File, features: &mut Features) {
    let Kind { part, format, is_record } = Kind::of(file);
    features[Feature::Size] = (file.size() as f32 / 500.0).ln_1p() / 5.0;
    for (feature, holds) in [
        (
            Feature::Nearby,
            job.recent.iter().take(5).any(|it| *it != file && it.folder() == file.folder()),
        ),
        (Feature::Aside, part == Part::Aside || format == Format::Translation),
        (Feature::Test, part == Part::Test),
        (Feature::Markup, format == Format::Markup),
        (Feature::Prose, format == Format::Prose),
        (Feature::Settings, format == Format::Settings),
        (Feature::Labels, format.holds_labels()),
        (Feature::Record, is_record),
        (Feature::AskedKind, rank::is_asked_kind(job.prompt, part, format)),
    ] {
        features[feature] = f32::from(holds);
    }
}

/// The features that are the same for every file.
fn of_prompt(job: &Job<'_, '_>) -> Features {
    let (mut features, wording) = (Features::NONE, &job.prompt.wording);
    let fit = &job.relevance().features;
    for (feature, value) in [
        (Feature::IsFollowUp, f32::from(job.is_follow_up)),
        (Feature::IsQuestion, f32::from(wording.is_lookup)),
        (Feature::IsOffer, f32::from(job.answer.is_some_and(|answer| answer.is_offer))),
        (Feature::IsPicked, f32::from(job.answer.is_some_and(|answer| answer.is_picked))),
        (
            Feature::NamesFiles,
            f32::from(!job.anchors.files.is_empty() && !job.anchors.is_from_conversation),
        ),
        (Feature::Words, (job.ranking().words() as f32).ln_1p() / 4.0),
        (Feature::Fit, fit[relevance::Feature::Held]),
        (Feature::Share, fit[relevance::Feature::Share]),
        (Feature::Strength, fit[relevance::Feature::Strength]),
        (Feature::NamedWords, fit[relevance::Feature::Named]),
        (Feature::Best, job.ranking().candidates.first().map_or(0.0, |best| best.confidence)),
        (Feature::OpenedFiles, (job.recent.len() as f32).ln_1p() / 3.0),
        (Feature::ProjectSize, (job.snapshot.totals().files as f32).ln_1p().min(8.0) / 8.0),
    ] {
        features[feature] = value;
    }
    features
}
