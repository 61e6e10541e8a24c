//! Whether a prompt that names nothing is about this code.

use crate::procedures::Job;
use crate::prompt::{Cue, Strength};
use crate::rank::Fit;

/// How well the prompt's topic matches one passage; none if it has no topic.
pub(crate) fn fit(job: &Job<'_, '_>) -> Option<Fit> {
    let wording = &job.prompt.wording;
    let topic = wording.topic(&[
        Cue::Definition,
        Cue::Explain,
        Cue::Tests,
        Cue::Project,
        Cue::General,
        Cue::HowTo,
        Cue::Closing,
        Cue::Aside,
        Cue::History,
        Cue::Callers,
    ]);
    let code = job.prompt.names.iter().filter(|name| name.strength == Strength::Code);
    let topic: Vec<_> =
        topic.into_iter().chain(code.map(|name| name.text.as_str()).take(4)).collect();
    if topic.is_empty() && job.prompt.is_short {
        return None;
    }
    // "Add a file type" asks for code, though each of its words is said of any code.
    let nouns = ["file", "type", "field", "method", "class", "module", "list", "test", "command"];
    let nouns = nouns.into_iter().filter(|noun| job.has(Cue::Edit) && wording.says(noun));
    Some(job.ranking().fit(&topic.into_iter().chain(nouns).collect::<Vec<_>>(), wording.is_foreign))
}

/// The less the wording points at the project, the better its words must match.
pub(crate) fn fits_the_code(job: &Job<'_, '_>) -> bool {
    let Some(fit) = fit(job) else { return false };
    let wording = &job.prompt.wording;
    let is_work = job.has(Cue::Edit) || job.has(Cue::Fault) || job.has(Cue::Tests);
    let is_over = job.has(Cue::Closing)
        && !job.has(Cue::Edit)
        && !wording.is_lookup
        && !wording.says("but|still|however");
    let covers = |share: f32, held: usize, named: usize| {
        fit.share >= share && fit.held >= held && fit.named >= named
    };
    let is_general = job.has(Cue::General) && !job.has(Cue::Project);
    // A question about one's own code seldom gets by without a "the".
    let is_indefinite = wording.says("^ wh*|^ how|^ is|^ are")
        && !(is_work || wording.is_foreign || wording.is_definite());
    if !job.prompt.is_short && job.ranking().shares_names() {
        true
    } else if is_over {
        false
    } else if job.has(Cue::Aside) || is_general {
        let is_task = !wording.is_lookup
            && !wording.says("your&answer,reply,response,explanation,summary")
            && (job.has(Cue::Edit) || (is_general && job.has(Cue::Fault)));
        // Such turns of phrase also open real questions, which one passage then matches in full.
        let is_matched = if job.has(Cue::HowTo) || wording.says("what is a|what s a|what is an") {
            false
        } else if !job.has(Cue::Aside) {
            covers(0.99, 3, 1) || (covers(0.99, 2, 2) && wording.says("how&get,gets,is,are"))
        } else if wording.says("where|the code|do we|how we") && wording.is_lookup {
            covers(0.99, 2, 0) || covers(0.5, 2, 2)
        } else {
            covers(0.99, 4, 1)
        };
        is_matched || (is_task && (covers(0.7, 3, 0) || covers(0.5, 2, 1)))
    } else if !job.prompt.is_short {
        ((is_work || job.has(Cue::Project)) && job.ranking().is_familiar()) || covers(0.4, 2, 1)
    } else if job.has(Cue::Project)
        || (wording.is_lookup
            && wording.says("tests for|test for|tests cover*|tested|history of|commits"))
    {
        covers(0.35, 1, 0)
    } else if is_indefinite && wording.says("^ what is|^ what s|^ what are") {
        covers(0.99, 3, 1)
    } else if job.has(Cue::HowTo) {
        covers(0.99, 2, 2) || covers(0.7, 3, 1)
    } else if is_work || wording.says("does the|do the|is the&how,why") {
        covers(0.3, 2, 1)
            || covers(0.4, 3, 0)
            || covers(0.9, 2, 0)
            || (covers(0.6, 1, 1) && !job.has(Cue::Pronoun))
    } else if is_indefinite {
        covers(0.99, 1, 1) || covers(0.7, 2, 2) || covers(0.55, 3, 1)
    } else {
        covers(0.55, 2, 1)
            || covers(0.45, 2, 2)
            || covers(0.55, 3, 0)
            || covers(0.35, 3, 1)
            || (covers(0.99, 1, 1) && wording.is_lookup && !job.has(Cue::Pronoun))
    }
}
