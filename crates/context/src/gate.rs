//! Whether a prompt gets any context. One that points at this code does; for any other, a fitted
//! chance decides.

use crate::Procedure;
use crate::classify::{has_more_to_it, is_survey, survey_cues};
use crate::leads::{Lead, Way};
use crate::procedures::Job;
use crate::prompt::{Cue, Strength, is_small_talk};

/// A first prompt that is less likely than this to need code gets none. Near it, the cost of being
/// wrong is only a short list.
const FIRST_FROM: f32 = 0.2;
const FOLLOW_UP_FROM: f32 = 0.82;

pub(crate) fn speaks(job: &Job<'_, '_>, procedure: Procedure) -> bool {
    let from = if job.is_follow_up { FOLLOW_UP_FROM } else { FIRST_FROM };
    job.is_exploring || is_plain(job, procedure) || job.relevance().chance >= from
}

/// Whether a prompt so plainly asks about this code that no chance need be worked out.
fn is_plain(job: &Job<'_, '_>, procedure: Procedure) -> bool {
    use Procedure::*;
    let (anchors, wording) = (&job.anchors, &job.prompt.wording);
    let is_relation = matches!(procedure, Callers | Impact | Importers | CallPath | CoChange);
    let is_question = matches!(procedure, Definition | Tests | History | Compare | Outline);
    let is_written = |name: &str| {
        job.prompt.names.iter().any(|it| it.strength == Strength::Code && it.last() == name)
    };
    let is_named = anchors.subjects.iter().any(|it| is_written(it.best().name()))
        || !anchors.corrections.is_empty()
        || (!anchors.files.is_empty() && !anchors.is_from_conversation);
    // "Who calls total" can only mean this project's, where "what is a total" need not.
    let is_sought = match anchors.subjects.is_empty() {
        false => is_relation || job.has(Cue::Definition) || job.has(Cue::Tests),
        true => {
            !anchors.literals.is_empty() && job.prompt.literals.is_empty() && job.has(Cue::Impact)
        }
    };
    let is_asking = wording.is_lookup || job.has(Cue::Explain) || job.has(Cue::Newcomer);
    match procedure {
        StackTrace => true,
        // "This repo" is also what gets committed and pushed.
        Overview if !is_asking && speaks_of_project(job) => false,
        _ if is_survey(procedure) => {
            wording.topic(&survey_cues()).len() <= if job.has(Cue::Project) { 4 } else { 0 }
                && !wording.says("is a|is an|s a|s an")
        }
        _ if anchors.is_from_conversation => is_relation || (is_question && wording.is_lookup),
        _ if job.is_follow_up => {
            (is_named || is_sought) && (is_relation || (is_question && !has_more_to_it(job)))
        }
        _ if speaks_of_project(job) && is_asking => true,
        History => is_named || wording.is_lookup,
        _ => is_named || is_sought || !anchors.spots.is_empty() || is_led(job),
    }
}

/// Whether a prompt gives one of the application's routes, or a text of its own in quotes.
fn is_led(job: &Job<'_, '_>) -> bool {
    let is_exact = |lead: &Lead<'_>| {
        lead.way == Way::Route || (lead.way == Way::Text && !job.prompt.literals.is_empty())
    };
    job.leads().iter().any(is_exact)
}

/// Whether a prompt calls the project by its folder's name, or points at the whole of it.
pub(crate) fn speaks_of_project(job: &Job<'_, '_>) -> bool {
    let wording = &job.prompt.wording;
    let name = job.snapshot.root().path().file_name().unwrap_or_default();
    wording.says("this repo*|this monorepo|this project|this codebase|this code base")
        || wording.words().any(|word| name.eq_ignore_ascii_case(word) && !is_small_talk(word))
}
