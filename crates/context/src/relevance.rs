//! The chance that a prompt needs any of the project's code.
//!
//! It is fitted on how well the prompt fits the code, and on its phrasing. Each word
//! that the project defines is first replaced by one mark, so that none can count against it.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_syntax::terms;

use crate::model::{Model, chance, features, fitted, squash};
use crate::procedures::Job;
use crate::prompt::{Cue, Strength, is_filler};
use crate::rank;

features! {
    Share "share" "one passage holds most of the words",
    Held "held" "one passage holds many of the words",
    Named "named" "a definition or a path is named with the words",
    Defined "defined" "the project defines its words",
    Known "known" "the project holds its words",
    Unknown "unknown" "",
    NoTopic "no_topic" "",
    Strength "strength" "its words are rare ones",
    Pairs "pairs" "the best file holds its words in order",
    OwnName "own_name" "it holds the name of a file",
    Compound "compound" "it spells out a name",
    Verbatim "verbatim" "the best file holds its names",
    Best "best" "one file fits far better than the rest",
    Name "name" "it names a definition",
    Word "word" "one of its words names a definition",
    Size "size" "",
    File "file" "it names a file",
    Frame "frame" "it holds a trace",
    Lead "lead" "it gives a text or a route of the application",
    Request "request" "it asks for a change",
    Fault "fault" "it reports a fault",
    Project "project" "it points at this project",
    Question "question" "",
    Foreign "foreign" "its words are in another script than the code's",
    Length "length" "it is long",
    FollowUp "follow_up" "",
    Offer "offer" "it answers an offer",
    Picked "picked" "it picks from a list",
    AnswerCode "answer_code" "the last answer names code",
    AnswerLength "answer_length" "",
}

/// Stand for a word that the project defines, one that it only holds, and one that it lacks.
const DEFINED: &str = "#";
const KNOWN: &str = "*";
const UNKNOWN: &str = "%";
/// Words that follow a verb, and seldom a noun that opens a sentence.
const OBJECTS: [&str; 11] =
    ["a", "an", "the", "this", "that", "it", "my", "me", "all", "everything", "to"];
const MAX_WORDS: usize = 60;

static MODEL: LazyLock<Model> = fitted!("relevance");
/// Each phrase's weight in a first prompt, and in a follow-up.
static PHRASING: LazyLock<FxHashMap<&str, [f32; 2]>> = LazyLock::new(|| {
    let rows = include_str!("../weights/phrasing.tsv").lines();
    let rows = rows.filter_map(|row| row.split('\t').collect_tuple());
    rows.filter_map(|(phrase, a, b)| Some((phrase, [a.parse().ok()?, b.parse().ok()?]))).collect()
});

#[derive(Debug)]
pub(crate) struct Relevance {
    pub(crate) features: Features,
    /// Its words and pairs of words, each once.
    pub(crate) phrasing: Vec<String>,
    pub(crate) chance: f32,
}

impl Relevance {
    pub(crate) fn of(job: &Job<'_, '_>) -> Self {
        let words = job.prompt.wording.sentences().flat_map(split_scripts).take(MAX_WORDS);
        let words = words.map(|word| (word, class(job, word))).collect_vec();
        // In "open a branch", the first word is a verb, whatever the project means by it.
        let is_verb = |at: usize| {
            at > 0
                && words[at - 1].0 == "^"
                && words.get(at + 1).is_some_and(|(next, _)| OBJECTS.contains(next))
        };
        let own = words.iter().enumerate();
        let own = own.map(
            |(at, &(word, class))| if class == DEFINED && !is_verb(at) { class } else { word },
        );
        let classes = words.iter().map(|&(_, class)| class);
        let pairs = own.clone().tuple_windows().chain(classes.tuple_windows());
        let pairs = pairs.map(|(first, second)| format!("{first} {second}"));
        let phrasing = own.map(str::to_owned).chain(pairs).unique().collect_vec();
        let weights = phrasing.iter().filter_map(|phrase| PHRASING.get(phrase.as_str()));
        let said: f32 = weights.map(|weights| weights[usize::from(job.is_follow_up)]).sum();
        let features = measure(job, &words);
        // A long prompt has more of any phrasing, and is no surer for it.
        let score = MODEL.score(&features.0) + said / (phrasing.len() as f32).max(1.0).sqrt();
        Self { features, phrasing, chance: chance(score) }
    }

    pub(crate) fn reasons(&self) -> String {
        self.features.reasons(&MODEL)
    }
}

/// A word, or each character of one in a script without spaces.
fn split_scripts(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(terms::is_unspaced)
}

/// What the project makes of a word. Grammar and marks stand for themselves.
fn class<'w>(job: &Job<'_, '_>, word: &'w str) -> &'w str {
    let rarity = terms::words_of(word).pop().and_then(|term| job.ranking().rarity(term));
    match rarity.filter(|_| !is_filler(word)) {
        None => word,
        Some(rarity) if rarity.is_defined => DEFINED,
        Some(rarity) if rarity.is_absent => UNKNOWN,
        Some(_) => KNOWN,
    }
}

fn measure(job: &Job<'_, '_>, words: &[(&str, &str)]) -> Features {
    let (ranking, anchors, wording) = (job.ranking(), &job.anchors, &job.prompt.wording);
    let count = |wanted: &str| words.iter().filter(|(_, class)| *class == wanted).count() as f32;
    let topical = words.iter().filter(|(_, class)| [DEFINED, KNOWN, UNKNOWN].contains(class));
    let code = job.prompt.names.iter().filter(|name| name.strength == Strength::Code);
    let topic = topical
        .map(|(word, _)| *word)
        .chain(code.clone().map(|it| it.text.as_str()).take(4))
        .collect_vec();
    let fit = ranking.fit(&topic);
    let leading = |ranking: &rank::Ranking<'_>, feature| {
        ranking.candidates.iter().take(3).map(|it| it.features[feature]).fold(0.0, f32::max)
    };
    let in_answer = job.answer_ranking().map_or(0.0, |ranking| {
        leading(ranking, rank::Feature::Mention).max(leading(ranking, rank::Feature::CodeSymbol))
    });
    let is_own = !anchors.is_from_conversation;
    let is_code = |name: &str| code.clone().any(|it| it.last() == name);
    let mut features = Features::NONE;
    for (feature, value) in [
        (Feature::Share, fit.share),
        (Feature::Held, squash(fit.held as f32 / 3.0)),
        (Feature::Named, squash(fit.named as f32 / 2.0)),
        (Feature::Defined, count(DEFINED) / (1.0 + topic.len() as f32)),
        (Feature::Known, count(KNOWN) / (1.0 + topic.len() as f32)),
        (Feature::Unknown, count(UNKNOWN) / (1.0 + topic.len() as f32)),
        (Feature::NoTopic, f32::from(ranking.words() == 0)),
        (Feature::Strength, leading(ranking, rank::Feature::Strength)),
        (Feature::Pairs, leading(ranking, rank::Feature::TitleBigram)),
        (Feature::OwnName, leading(ranking, rank::Feature::RareName)),
        (Feature::Compound, squash(leading(ranking, rank::Feature::Compound))),
        (Feature::Verbatim, leading(ranking, rank::Feature::Verbatim)),
        (Feature::Best, ranking.candidates.first().map_or(0.0, |best| best.confidence)),
        (Feature::Name, f32::from(anchors.subjects.iter().any(|it| is_code(it.best().name())))),
        (
            Feature::File,
            f32::from(is_own && !(anchors.files.is_empty() && anchors.spots.is_empty())),
        ),
        (Feature::Word, f32::from(is_own && !anchors.subjects.is_empty())),
        (Feature::Size, (job.snapshot.totals().files as f32).ln_1p().min(8.0) / 8.0),
        (Feature::Frame, f32::from(!anchors.frames.is_empty())),
        (Feature::Lead, job.leads().first().map_or(0.0, |lead| lead.weight)),
        (Feature::Request, f32::from(job.has(Cue::Edit))),
        (Feature::Fault, f32::from(job.has(Cue::Fault))),
        (Feature::Project, f32::from(job.has(Cue::Project))),
        (Feature::Question, f32::from(wording.is_lookup)),
        (Feature::Foreign, foreign_share(&job.prompt.text)),
        (Feature::Length, (job.prompt.text.len() as f32 / 20.0).ln_1p().min(4.0) / 4.0),
        (Feature::FollowUp, f32::from(job.is_follow_up)),
        (Feature::Offer, f32::from(job.answer.is_some_and(|answer| answer.is_offer))),
        (Feature::Picked, f32::from(job.answer.is_some_and(|answer| answer.is_picked))),
        (Feature::AnswerCode, in_answer),
        (
            Feature::AnswerLength,
            job.answer.map_or(0.0, |it| (it.prompt.text.len() as f32 / 100.0).ln_1p() / 4.0),
        ),
    ] {
        features[feature] = value;
    }
    features
}

/// The part of the letters that are not Latin. That the code lacks such words says little.
fn foreign_share(text: &str) -> f32 {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.clone().filter(|&c| c > '\u{24f}').count() as f32 / letters.count().max(1) as f32
}
