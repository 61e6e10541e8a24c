//! How a prompt was read and why each file was chosen, for people.

use itertools::Itertools;
use sextant_index::File;
use sextant_secrets::redact;
use sextant_syntax::printable;

use crate::procedures::Job;
use crate::rank::Ranking;
use crate::{CompileResponse, Procedure};

/// Why `file` is in the list.
pub(crate) fn why(
    job: &Job<'_, '_>,
    ranking: &Ranking<'_>,
    shown: &[&File],
    file: &File,
) -> String {
    let anchors = &job.anchors;
    let defined = anchors
        .subjects
        .iter()
        .flat_map(|subject| &subject.definitions)
        .find(|one| one.file == file);
    let is_named =
        anchors.files.contains(&file) || anchors.spots.iter().any(|spot| spot.file == file);
    let candidate = ranking.candidates.iter().find(|candidate| candidate.file == file);
    let need = job.needs.get().into_iter().flatten().find(|need| need.file == file);
    let reasons = [
        defined.map(|one| format!("defines {}", one.qualified_name())),
        is_named.then(|| {
            if anchors.is_from_conversation {
                "the session's latest file"
            } else {
                "named in the prompt"
            }
            .to_owned()
        }),
        anchors
            .frames
            .iter()
            .position(|frame| frame.file == file)
            .map(|depth| format!("frame {} of the trace", depth + 1)),
        (candidate.is_none() && shown.contains(&file)).then(|| "part of the answer".to_owned()),
        need.map(|it| format!("{:.0}% likely to be needed: {}", 100.0 * it.chance, it.reasons())),
        candidate.map(|it| {
            format!("{:.0}% likely to fit best: {}", 100.0 * it.confidence, Ranking::explain(it))
        }),
    ];
    reasons.into_iter().flatten().join("; ")
}

pub(crate) fn explanation(job: &Job<'_, '_>, response: &CompileResponse, budget: usize) -> String {
    let anchors = &job.anchors;
    let outcome = match response.procedure {
        Procedure::None => "nothing injected: the prompt is unlikely to need code".to_owned(),
        procedure if !response.inject => {
            format!("{procedure:?}, but there is nothing new to say within the budget")
        }
        procedure => {
            format!("{procedure:?}, {} of {budget} characters", response.text.chars().count())
        }
    };
    let spots = anchors
        .frames
        .iter()
        .chain(&anchors.spots)
        .map(|spot| format!("{}:{}", spot.file.path(), spot.line));
    let paths = anchors
        .files
        .iter()
        .map(|file| file.path())
        .chain(anchors.folders.iter().map(|folder| folder.path()));
    let relevance = job.relevance.get();
    let relevance =
        relevance.map(|it| format!("{:.0}% likely: {}", 100.0 * it.chance, it.reasons()));
    let facts = [
        ("procedure", outcome),
        (
            "definitions",
            anchors.subjects.iter().map(|subject| subject.best().qualified_name()).join(", "),
        ),
        ("places", paths.map(str::to_owned).chain(spots).join(", ")),
        ("literals", anchors.literals.iter().map(|text| format!("\"{text}\"")).join(", ")),
        ("unknown names", anchors.unknown.join(", ")),
        ("wording", job.prompt.wording.cues.iter().map(|cue| format!("{cue:?}")).join(", ")),
        ("needs code", relevance.unwrap_or_default()),
    ];
    let facts = facts
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| format!("{label}: {value}"));
    let files = response.files.iter().zip(1..).map(|(file, place)| {
        format!("{place:2}. {}: {}", file.path, file.why.as_deref().unwrap_or_default())
    });
    facts.chain(files).map(|line| printable(&redact("", &line)).into_owned()).join("\n")
}
