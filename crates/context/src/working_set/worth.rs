//! What a file is worth to the model, and what a byte of its attention costs.

use crate::needs::{Feature, Need};
use crate::procedures::Job;
use crate::prompt::Cue;

/// A prompt this likely to need code gets all that its files are worth.
const SURE: f32 = 0.7;
/// One that is no more likely than this gets only the list.
const UNSURE: f32 = 0.25;
/// The least worth of the one place that a prompt points at.
const POINTED_AT: f32 = 0.5;
/// The same, if it gives a line there, or its trace ends there.
const AT_A_LINE: f32 = 1.0;
/// The part of its worth that a file loses by having been opened.
const OPENED: f32 = 0.3;

/// How much the model wants a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Worth {
    /// With this chance.
    Likely(f32),
    /// The prompt names it, so it comes whole if it can.
    AskedFor,
}

impl Worth {
    pub(super) fn chance(self) -> f32 {
        match self {
            Self::Likely(chance) => chance,
            Self::AskedFor => 1.0,
        }
    }
}

pub(super) fn of(job: &Job<'_, '_>, need: &Need<'_>) -> Worth {
    let [lead, example, subject, named, opened] =
        [Feature::Lead, Feature::Example, Feature::Subject, Feature::Named, Feature::Opened]
            .map(|it| need.features[it]);
    // A long prompt names much in passing.
    let is_pointed = job.prompt.is_short || job.anchors.files.len() <= 3;
    if named == 1.0 && is_pointed && job.anchors.files.contains(&need.file) {
        return Worth::AskedFor;
    }
    // What a prompt points at exactly is worth having, however seldom the examples do that.
    let named = subject.max(named) * if job.prompt.is_short { 1.0 } else { 0.2 };
    let floor = POINTED_AT * lead.max(0.6 * example).max(named);
    let spots = || job.anchors.spots.iter().chain(job.anchors.frames.first());
    let floor = if job.prompt.is_short && spots().any(|it| it.file == need.file) {
        AT_A_LINE
    } else {
        floor
    };
    // A prompt that only may be about the project gets the list, and little else.
    let is_sure =
        job.is_exploring || job.anchors.names_code() || spots().next().is_some() || lead >= 0.5;
    let trust = if is_sure {
        1.0
    } else {
        ((job.relevance().chance - UNSURE) / (SURE - UNSURE)).clamp(0.01, 1.0)
    };
    // A host that does not say what the model holds still says what it has opened.
    Worth::Likely(trust * (1.0 - OPENED * opened) * need.worth().max(floor))
}

/// How freely a kind of prompt is answered. Sizes are in bytes of the default budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Generosity {
    /// How long a piece may be that is certain to be needed. A less likely one must be shorter.
    pub(super) room: usize,
    /// The room of all the files together.
    pub(super) total: usize,
    /// The least worth of a file that is quoted, and of one that is listed.
    pub(super) quote_from: f32,
    pub(super) list_from: f32,
}

impl Generosity {
    /// A task that opens a conversation, or a question of the model's own.
    const TASK: Self = Self { room: 23_000, total: usize::MAX, quote_from: 0.06, list_from: 0.008 };
    const QUESTION: Self = Self { room: 11_000, total: 7000, quote_from: 0.12, list_from: 0.03 };
    /// The model has its bearings, and often all that it needs.
    const FOLLOW_UP: Self = Self { room: 8000, total: 18_000, quote_from: 0.27, list_from: 0.03 };
    /// What the prompt names has been answered, and its other words may point further.
    pub(crate) const AFTERWORD: Self =
        Self { room: 6000, total: 2500, quote_from: 0.3, list_from: 0.15 };

    pub(crate) fn of(job: &Job<'_, '_>) -> Self {
        if job.is_follow_up {
            Self::FOLLOW_UP
        } else if job.is_lookup() && !job.has(Cue::Fault) && !job.is_exploring {
            Self::QUESTION
        } else {
            Self::TASK
        }
    }

    pub(super) fn is_task(self) -> bool {
        self == Self::TASK
    }

    /// 1 for a task.
    pub(super) fn scale(self) -> f32 {
        self.room as f32 / Self::TASK.room as f32
    }
}
