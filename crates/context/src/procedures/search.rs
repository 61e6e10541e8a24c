//! A prompt that is answered by a working set, and whatever else it asks of the best match.

use sextant_resolve::Definition;

use super::{Job, history, literal, overview, tests_of, uses};
use crate::Procedure;
use crate::anchors::Subject;
use crate::draft::Draft;
use crate::gate::speaks_of_project;
use crate::paths::Part;
use crate::prompt::{Cue, LOOKUP_CUES};
use crate::working_set::{self, Generosity};

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let (unknown, wording) = (&job.anchors.unknown, &job.prompt.wording);
    if wording.is_lookup && !job.snapshot.is_partial() {
        let scope =
            if draft.has_withheld { "any file that may be quoted" } else { "this repository" };
        for name in unknown {
            draft.note(&format!("{name} is not defined or written anywhere in {scope}"));
        }
        if !unknown.is_empty() && wording.topic(LOOKUP_CUES).is_empty() && !job.is_exploring {
            return;
        }
    }
    working_set::write(job, draft, Generosity::of(job));
    // With no word to go by, the model's first need is its bearings.
    let is_lost = job.ranking().words() == 0 || speaks_of_project(job);
    if is_lost && !job.is_follow_up && !draft.shown.iter().any(|file| draft.holds_some_of(file)) {
        overview::write(job, draft);
    }
    if wording.is_lookup && !job.is_follow_up {
        about_best_match(job, draft);
    } else if !job.prompt.is_short && !draft.shown.is_empty() {
        literal::write_message(job, draft);
    }
}

/// Answers "who calls the thing that does X" for the best guess at the thing.
fn about_best_match<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let best = job.ranking().candidates.first();
    let Some(best) = best.filter(|best| best.confidence >= 0.5 && best.part == Part::Product)
    else {
        return;
    };
    let symbols = best.passages.iter().take(1).filter_map(|passage| passage.symbol);
    let found = symbols
        .map(|id| job.resolver.definition(best.file, id))
        .find(|it| !Definition::is_test(*it));
    match found.map(Subject::only) {
        _ if job.has(Cue::History) => history::of_file(job, draft, best.file),
        Some(subject) if job.has(Cue::Tests) => tests_of::subject(job, draft, &subject, true, 900),
        Some(subject) if job.has(Cue::Impact) => {
            uses::write(job, draft, &subject, Procedure::Search, 900)
        }
        _ => {}
    }
}

/// Adds what the rest of a question points at, after the things that it names.
pub(super) fn supplement<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    if job.is_lookup() {
        working_set::files(job, draft, Generosity::AFTERWORD, 0);
    }
}
