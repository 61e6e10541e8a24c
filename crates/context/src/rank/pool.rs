//! The files under consideration, with the features gathered so far.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Counts, Dialect};
use sextant_index::{File, Snapshot};
use sextant_resolve::is_test_path;

use super::Candidate;
use super::features::{Feature, Features};
use crate::formats::Format;
use crate::kinds::Kind;
use crate::paths::{Part, address};
use crate::prompt::{Cue, Prompt};

/// The most that a feature of a test or a document may be, where the best of the code's is 1.
const MAX_BESIDE_CODE: f32 = 1.5;

pub(super) struct Pool<'p, 's> {
    pub(super) candidates: Vec<Candidate<'s>>,
    /// By a file's address, its place among the candidates.
    places: FxHashMap<usize, u32>,
    /// What every file starts with.
    shared: Features,
    prompt: &'p Prompt,
}

impl<'p, 's> Pool<'p, 's> {
    pub(super) fn new(prompt: &'p Prompt, length: f32) -> Self {
        let mut shared = Features::NONE;
        shared[Feature::Length] = length;
        Self { candidates: Vec::new(), places: FxHashMap::default(), shared, prompt }
    }

    pub(super) fn is_eligible(file: &File) -> bool {
        !matches!(file.dialect(), Dialect::Data | Dialect::Binary)
    }

    /// How many files are source, and no tests.
    pub(super) fn code_files(snapshot: &Snapshot<'_>) -> usize {
        struct Count(usize);
        let is_code = |file: &&File| file.dialect().is_source() && !is_test_path(file.path());
        snapshot.layout(|| Count(snapshot.files().filter(is_code).count())).0
    }

    /// The place of `file`, if it is a candidate already.
    #[inline]
    pub(super) fn known_place(&self, file: &File) -> Option<usize> {
        Some(*self.places.get(&address(file))? as usize)
    }

    /// The place of `file`, which becomes a candidate if it was none.
    #[inline]
    pub(super) fn place(&mut self, file: &'s File) -> usize {
        self.known_place(file).unwrap_or_else(|| {
            self.places.insert(address(file), self.candidates.len() as u32);
            self.candidates.push(self.candidate(file));
            self.candidates.len() - 1
        })
    }

    /// Makes candidates of the files in each of `groups`, until a group would bring the pool past
    /// `limit` though it has `least`. Returns the size of the last group that was taken.
    pub(super) fn admit(
        &mut self,
        groups: &[&[(&'s File, Counts)]],
        least: usize,
        limit: usize,
    ) -> usize {
        let (mut new, mut taken) = (Vec::new(), 0);
        for group in groups {
            if self.places.len() >= least && self.places.len() + group.len() > limit {
                break;
            }
            for &(file, _) in *group {
                let place = self.places.len() as u32;
                self.places.entry(address(file)).or_insert_with(|| {
                    new.push(file);
                    place
                });
            }
            taken = group.len();
        }
        let new: Vec<_> =
            new.into_par_iter().with_min_len(256).map(|it| self.candidate(it)).collect();
        self.candidates.extend(new);
        taken
    }

    pub(super) fn features(&mut self, file: &'s File) -> &mut Features {
        let place = self.place(file);
        &mut self.candidates[place].features
    }

    fn candidate(&self, file: &'s File) -> Candidate<'s> {
        let (Kind { part, format, is_record }, lengths) = (Kind::of(file), file.lengths());
        let mut features = self.shared;
        features[Feature::Size] = (lengths.body as f32).ln_1p() / 10.0;
        features[Feature::DocShare] = lengths.docs as f32 / (1.0 + lengths.body as f32);
        for (feature, holds) in [
            (Feature::Aside, part == Part::Aside),
            (Feature::Test, part == Part::Test),
            (Feature::Markup, format == Format::Markup),
            (Feature::Prose, format == Format::Prose),
            (Feature::Settings, format == Format::Settings),
            (Feature::Labels, format == Format::Labels),
            (Feature::Translation, format == Format::Translation),
            (Feature::AskedKind, is_asked_kind(self.prompt, part, format)),
            (Feature::Record, is_record),
            (Feature::AtTop, !file.path().contains('/')),
        ] {
            features[feature] = f32::from(holds);
        }
        Candidate { file, part, features, score: 0.0, confidence: 0.0, passages: Vec::new() }
    }
}

/// Whether a prompt speaks of tests, or of documents and settings, and a file is one.
pub(crate) fn is_asked_kind(prompt: &Prompt, part: Part, format: Format) -> bool {
    match part {
        Part::Test => prompt.wording.has(Cue::Tests),
        _ => {
            matches!(format, Format::Prose | Format::Settings) && prompt.wording.has(Cue::Documents)
        }
    }
}

/// Scales each of `features` so that prompts of any length compare. The code sets the scale, as
/// long tests and documents hold more of any prompt's words.
pub(super) fn normalise(candidates: &mut [Candidate<'_>], features: &[Feature]) {
    for &feature in features {
        let weighed = candidates.iter().map(|candidate| {
            candidate.features[feature] / if candidate.is_code() { 1.0 } else { MAX_BESIDE_CODE }
        });
        let greatest = weighed.fold(0.0, f32::max);
        if greatest > 0.0 {
            candidates.iter_mut().for_each(|candidate| candidate.features[feature] /= greatest);
        }
    }
}
