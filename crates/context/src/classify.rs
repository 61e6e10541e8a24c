//! Chooses the procedure: by what the prompt names first, and by its wording among those.

use crate::Procedure;
use crate::anchors::{Anchors, Subject};
use crate::gate;
use crate::leads::Way;
use crate::paths::Part;
use crate::procedures::Job;
use crate::prompt::{Cue, LOOKUP_CUES};

/// Questions about the whole repository, the most particular first.
pub(crate) const SURVEYS: [(Cue, Procedure); 6] = [
    (Cue::Unused, Procedure::Unused),
    (Cue::Cycles, Procedure::Cycles),
    (Cue::MostUsed, Procedure::MostUsed),
    (Cue::Complexity, Procedure::Complexity),
    (Cue::EntryPoints, Procedure::EntryPoints),
    (Cue::Overview, Procedure::Overview),
];

pub(crate) fn classify(job: &Job<'_, '_>) -> Procedure {
    let procedure = by_wording(job);
    if gate::speaks(job, procedure) { procedure } else { Procedure::None }
}

fn by_wording(job: &Job<'_, '_>) -> Procedure {
    let Anchors { subjects, files, folders, frames, spots, literals, .. } = &job.anchors;
    let has_symbol = !subjects.is_empty() || !spots.is_empty();
    let has_place = !files.is_empty() || !folders.is_empty() || !job.anchors.namesakes.is_empty();
    let is_main =
        |subject: &Subject<'_>| job.has(Cue::EntryPoints) && subject.best().name() == "main";
    if !frames.is_empty() {
        Procedure::StackTrace
    } else if !job.prompt.is_short || job.leads().iter().any(|lead| lead.way == Way::Route) {
        Procedure::Search
    } else if let Some(survey) = survey(job).filter(|_| !has_symbol || subjects.iter().any(is_main))
    {
        survey
    } else if has_symbol {
        about_symbols(job)
    } else if files.is_empty() && has_place && has_more_to_it(job) {
        Procedure::Search
    } else if has_place {
        about_files(job)
    } else if !literals.is_empty() && job.prompt.wording.topic(LOOKUP_CUES).len() <= 12 {
        Procedure::Literal
    } else if job.has(Cue::History) && job.prompt.wording.topic(LOOKUP_CUES).is_empty() {
        Procedure::History
    } else {
        Procedure::Search
    }
}

pub(crate) fn is_survey(procedure: Procedure) -> bool {
    SURVEYS.iter().any(|&(_, survey)| survey == procedure)
}

pub(crate) fn survey_cues() -> Vec<Cue> {
    LOOKUP_CUES.iter().copied().chain(SURVEYS.map(|(cue, _)| cue)).collect()
}

fn survey(job: &Job<'_, '_>) -> Option<Procedure> {
    let wording = &job.prompt.wording;
    let (cue, procedure) = SURVEYS.into_iter().find(|&(cue, _)| job.has(cue))?;
    let all_cues = survey_cues();
    let others = wording.topic(&all_cues).len();
    let is_meant = match cue {
        // Its words also turn up in questions about one feature, and in ones about a file.
        Cue::Overview => {
            job.anchors.files.is_empty()
                && job.anchors.literals.is_empty()
                && (!job.has(Cue::Edit) || (others == 0 && wording.says("should i start")))
                && !job.has(Cue::History)
                && (others == 0 || (others <= 4 && !names_a_feature(job, &all_cues)))
        }
        _ => others <= if wording.is_lookup { 4 } else { 1 },
    };
    is_meant.then_some(procedure)
}

/// Whether the prompt's topic is something that definitions or files are named after.
fn names_a_feature(job: &Job<'_, '_>, cues: &[Cue]) -> bool {
    let fit = job.ranking().fit(&job.prompt.wording.topic(cues));
    fit.share > 0.7 && fit.named > 0
}

fn about_symbols(job: &Job<'_, '_>) -> Procedure {
    let is_pair = job.anchors.subjects.len() > 1;
    let wording = &job.prompt.wording;
    let is_complaint = job.has(Cue::Fault) && wording.topic(LOOKUP_CUES).len() > 2;
    let is_request = !job.is_lookup() || (is_complaint && !wording.is_lookup);
    // "Which tests use it" is one question, and "where is it used, and is it tested" two.
    let wants_callers_too = wording.says("caller*|call site*|who calls|what calls")
        || (job.has(Cue::Callers) && !is_request && wording.says("and|also|y|e|et|und|и"));
    if (job.has(Cue::CoChange) || job.has(Cue::History))
        && !is_request
        && !job.has(Cue::Fault)
        && is_only_of_the_past(job)
    {
        Procedure::History
    } else if is_pair && job.has(Cue::Compare) && !is_request {
        Procedure::Compare
    } else if is_pair && job.has(Cue::CallPath) && !is_request {
        Procedure::CallPath
    } else if job.has(Cue::Impact)
        || (is_request && wording.says("caller*|call site*|usages|everywhere|signature"))
    {
        Procedure::Impact
    } else if job.has(Cue::Tests) && !wants_callers_too {
        Procedure::Tests
    } else if is_request {
        Procedure::Edit
    } else if job.has(Cue::Callers)
        || job.has(Cue::Importers)
        || job.has(Cue::Unused)
        || wording.says("read|reads|set|sets|written|raised|thrown|call|use")
            && !job.has(Cue::Explain)
    {
        Procedure::Callers
    } else {
        Procedure::Definition
    }
}

/// Code about commits and authors is asked about in the same words as its own history.
fn is_only_of_the_past(job: &Job<'_, '_>) -> bool {
    job.prompt.wording.topic(LOOKUP_CUES).len() <= 3
        && !job.prompt.wording.says("could we|can we|should")
}

fn about_files(job: &Job<'_, '_>) -> Procedure {
    let is_request = !job.is_lookup();
    let is_brief = job.prompt.wording.topic(LOOKUP_CUES).len() <= 1;
    if job.has(Cue::CoChange) && !is_request {
        Procedure::CoChange
    } else if job.has(Cue::History) && !is_request && is_only_of_the_past(job) {
        Procedure::History
    } else if job.has(Cue::Tests)
        && job.anchors.files.iter().all(|file| Part::of(file) != Part::Test)
    {
        Procedure::Tests
    } else if job.has(Cue::Importers) && !is_request {
        Procedure::Importers
    } else if job.has(Cue::Impact) && (is_brief || !is_request) {
        Procedure::Impact
    } else if job.has(Cue::Callers) && (is_brief || job.anchors.is_from_conversation) {
        Procedure::Callers
    } else if is_request {
        Procedure::Edit
    } else if job.has(Cue::Compare) && job.anchors.files.len() > 1 {
        Procedure::Compare
    } else {
        Procedure::Outline
    }
}

/// Whether the prompt has a topic beyond the things that it names.
pub(crate) fn has_more_to_it(job: &Job<'_, '_>) -> bool {
    let wording = &job.prompt.wording;
    let is_relation = [Cue::Callers, Cue::Impact, Cue::Tests, Cue::CallPath, Cue::Importers]
        .into_iter()
        .any(|cue| job.has(cue));
    let named = job.anchors.subjects.iter().map(|subject| subject.best().name());
    let named = named.chain(job.anchors.folders.iter().map(|folder| folder.name()));
    let is_subject = |word: &&&str| named.clone().any(|name| name.eq_ignore_ascii_case(word));
    let others = wording.topic(LOOKUP_CUES).iter().filter(|word| !is_subject(word)).count();
    let enough = if job.anchors.subjects.is_empty() { 2 } else { 3 };
    !(wording.is_foreign || (wording.is_lookup && is_relation))
        && (others >= enough
            || (job.has(Cue::Edit) && !job.has(Cue::Impact) && !job.anchors.unknown.is_empty()))
}
