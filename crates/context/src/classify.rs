//! Chooses the procedure: by what the prompt names first, and by its wording among those.

use crate::Procedure;
use crate::anchors::{Anchors, LOOKUP_CUES};
use crate::procedures::Job;
use crate::prompt::Cue;

/// Questions about the whole repository, the most particular first.
const SURVEYS: [(Cue, Procedure); 6] = [
    (Cue::Unused, Procedure::Unused),
    (Cue::Cycles, Procedure::Cycles),
    (Cue::MostUsed, Procedure::MostUsed),
    (Cue::Complexity, Procedure::Complexity),
    (Cue::EntryPoints, Procedure::EntryPoints),
    (Cue::Overview, Procedure::Overview),
];

pub(crate) fn classify(job: &Job<'_, '_>) -> Procedure {
    let Anchors { subjects, files, folders, frames, spots, literals, .. } = &job.anchors;
    let has_symbol = !subjects.is_empty() || !spots.is_empty();
    let has_place = !files.is_empty() || !folders.is_empty();
    if !frames.is_empty() {
        return Procedure::StackTrace;
    }
    if !job.prompt.is_short {
        return if has_symbol || has_place || fits_the_code(job) {
            Procedure::Search
        } else {
            Procedure::None
        };
    }
    if job.has(Cue::Aside)
        && !has_symbol
        && (!has_place || job.prompt.wording.says("^ commit|^ push|^ stash|^ undo|^ revert"))
    {
        return if fits_the_code(job) { Procedure::Search } else { Procedure::None };
    }
    if let Some(survey) = survey(job).filter(|_| !has_symbol) {
        survey
    } else if has_symbol {
        about_symbols(job)
    } else if has_place {
        about_files(job)
    } else if !literals.is_empty() && !job.has(Cue::General) {
        Procedure::Literal
    } else if job.has(Cue::History)
        && !job.has(Cue::General)
        && job.prompt.wording.topic(LOOKUP_CUES).is_empty()
    {
        Procedure::History
    } else if fits_the_code(job) || (!job.anchors.unknown.is_empty() && job.has(Cue::Project)) {
        Procedure::Search
    } else {
        Procedure::None
    }
}

fn survey(job: &Job<'_, '_>) -> Option<Procedure> {
    let wording = &job.prompt.wording;
    let (cue, procedure) = SURVEYS.into_iter().find(|&(cue, _)| job.has(cue))?;
    let all_cues: Vec<_> = LOOKUP_CUES
        .iter()
        .copied()
        .chain(SURVEYS.map(|(cue, _)| cue))
        .chain([Cue::General])
        .collect();
    let others = wording.topic(&all_cues).len();
    let is_general = job.has(Cue::General) && !job.has(Cue::Project);
    let is_meant = match cue {
        // Its words also turn up in questions about one feature, and in ones about a file.
        Cue::Overview => {
            job.anchors.files.is_empty()
                && job.anchors.literals.is_empty()
                && !job.has(Cue::Edit)
                && !job.has(Cue::History)
                && (others == 0 || (others <= 4 && !names_a_feature(job, &all_cues)))
        }
        _ => others <= if wording.is_lookup { 4 } else { 1 },
    };
    (is_meant && !is_general).then_some(procedure)
}

/// Whether the prompt's topic is something that definitions or files are named after.
fn names_a_feature(job: &Job<'_, '_>, cues: &[Cue]) -> bool {
    let fit = job.ranking().fit(&job.prompt.wording.topic(cues), false);
    fit.share > 0.7 && fit.named > 0
}

fn about_symbols(job: &Job<'_, '_>) -> Procedure {
    let is_pair = job.anchors.subjects.len() > 1;
    let wording = &job.prompt.wording;
    let is_request = job.has(Cue::Edit) && !wording.is_lookup;
    if job.has(Cue::CoChange) && !is_request
        || job.has(Cue::History) && !is_request && !job.has(Cue::Fault)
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
    } else if job.has(Cue::Tests) && !wording.says("caller*|call site*|who calls|what calls") {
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

fn about_files(job: &Job<'_, '_>) -> Procedure {
    let is_request = job.has(Cue::Edit) && !job.prompt.wording.is_lookup;
    let is_brief = job.prompt.wording.topic(LOOKUP_CUES).len() <= 1;
    if job.has(Cue::CoChange) && !is_request {
        Procedure::CoChange
    } else if job.has(Cue::History) && !is_request {
        Procedure::History
    } else if job.has(Cue::Tests)
        && job
            .anchors
            .files
            .iter()
            .all(|file| crate::paths::Part::of(file) != crate::paths::Part::Test)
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
    let is_subject = |word: &&&str| {
        job.anchors.subjects.iter().any(|subject| subject.best().name().eq_ignore_ascii_case(word))
    };
    let others = wording.topic(LOOKUP_CUES).iter().filter(|word| !is_subject(word)).count();
    let enough = if job.anchors.subjects.is_empty() { 2 } else { 3 };
    !(wording.is_foreign || (wording.is_lookup && is_relation)) && others >= enough
}

/// Whether a prompt that names nothing is about this code: the less its wording says so, the
/// better its words must match one passage.
pub(crate) fn fits_the_code(job: &Job<'_, '_>) -> bool {
    let wording = &job.prompt.wording;
    let topic = wording.topic(&[
        Cue::Definition,
        Cue::Explain,
        Cue::Tests,
        Cue::Project,
        Cue::General,
        Cue::Aside,
        Cue::History,
        Cue::Callers,
    ]);
    let code =
        job.prompt.names.iter().filter(|name| name.strength == crate::prompt::Strength::Code);
    let topic: Vec<_> =
        topic.into_iter().chain(code.map(|name| name.text.as_str()).take(4)).collect();
    if topic.is_empty() {
        return false;
    }
    let is_work = job.has(Cue::Edit) || job.has(Cue::Fault) || job.has(Cue::Tests);
    let is_ours = job.has(Cue::Project);
    let fit = job.ranking().fit(&topic, wording.is_foreign);
    if !job.prompt.is_short {
        return job.ranking().is_well_covered() || (fit.share >= 0.6 && fit.held >= 3);
    }
    let (share, held) = match (job.has(Cue::Aside), job.has(Cue::General)) {
        (true, _) if !job.has(Cue::Edit) => return false,
        (true, _) => (0.7, 3),
        (_, true) if !is_ours => {
            (if wording.says("how do i|how can i|how to") { 0.99 } else { 2.0 }, 3)
        }
        _ if is_ours => (0.35, 1),
        _ if is_work => (0.4, 2),
        _ => (0.65, 2),
    };
    let is_named_outright = fit.named > 0
        && fit.share > 0.99
        && (is_work || wording.is_lookup)
        && held == 2
        && !job.has(Cue::Pronoun);
    (fit.share >= share && fit.held >= held && (fit.held > 2 || fit.named > 0 || is_ours))
        || is_named_outright
}
