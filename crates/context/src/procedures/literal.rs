//! Where a setting, an option or a message stands in the text, and where a constant that holds it is used.

use itertools::Itertools;
use sextant_facts::{Kind, MarkKind};

use super::{Job, stack_trace, uses};
use crate::anchors::{Spot, Subject, holder_of_line};
use crate::draft::{Draft, Row, clip, count};
use crate::occurrences::{Hit, exact, partial};
use crate::paths::Part;
use crate::prompt::{Cue, LOOKUP_CUES};
use crate::{Procedure, source};

const MAX_LITERALS: usize = 3;

/// Returns whether any of the prompt's literals was found. `is_main` if they are what it is about.
pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, is_main: bool) -> bool {
    let room = if is_main { 3000 } else { 1200 };
    let mut found: Vec<&str> = Vec::new();
    // What a message holds was filled in or is its own wording: it is no topic of its own.
    let is_in_message = |found: &[&str], text: &str| {
        let text = text.to_lowercase();
        found.iter().any(|message| message.contains(' ') && message.to_lowercase().contains(&text))
    };
    // The command above a pasted message only tells how it came about.
    let is_in_command = |text: &str| {
        job.prompt.text.lines().any(|line| line.starts_with("$ ") && line.contains(text))
    };
    for literal in &job.anchors.literals {
        if found.len() < MAX_LITERALS
            && !is_in_message(&found, literal)
            && (found.is_empty() || !is_in_command(literal))
            && one(job, draft, literal, room / (found.len() + 1), is_main)
        {
            found.push(literal);
        }
    }
    let wording = &job.prompt.wording;
    if !found.is_empty() && is_main && crate::classify::has_more_to_it(job) && !wording.is_lookup {
        let others = wording
            .topic(LOOKUP_CUES)
            .into_iter()
            .filter(|word| !is_in_message(&found, word) && !is_in_command(word));
        if job.has(Cue::Edit) || others.count() > 1 {
            super::search::supplement(job, draft);
        }
    }
    !found.is_empty()
}

/// Looks for the first message that a report quotes. Its other quotations are mostly code.
pub(super) fn write_message<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    if let Some(message) = message(job) {
        one(job, draft, message, 700, false);
    }
}

/// Whether the definitions that the prompt names are only words of a message that it quotes.
pub(super) fn holds_every_subject(job: &Job<'_, '_>) -> bool {
    let subjects = &job.anchors.subjects;
    message(job).filter(|_| !subjects.is_empty() && job.anchors.files.is_empty()).is_some_and(
        |message| {
            let rest = job.prompt.text.replace(message, "");
            let mut names = subjects.iter().map(|subject| subject.best().name());
            names.all(|name| message.contains(name) && !rest.contains(name))
        },
    )
}

fn message<'j>(job: &'j Job<'_, '_>) -> Option<&'j str> {
    let is_message = |text: &&str| {
        text.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).count() >= 4
    };
    job.anchors.literals.iter().map(String::as_str).find(is_message)
}

fn one<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    literal: &str,
    room: usize,
    is_main: bool,
) -> bool {
    let is_phrase = literal.contains(' ');
    let is_plain_word = literal.chars().all(char::is_lowercase);
    let (mut hits, unopened) = exact(job.snapshot, literal);
    let mut title = format!("\"{}\" is written at", clip(literal, 80));
    // An option is often declared without its dashes.
    if literal.starts_with("--") || hits.iter().all(|hit| Part::of(hit.file) > Part::Aside) {
        let bare = literal.trim_start_matches("--");
        let nearly = if is_phrase {
            partial(job.snapshot, literal)
        } else if bare != literal {
            let quoted = exact(job.snapshot, &format!("\"{bare}\"")).0;
            quoted.into_iter().map(|hit| Hit { at: hit.at + 1, ..hit }).collect()
        } else {
            Vec::new()
        };
        if !nearly.is_empty() {
            title = format!("\"{}\", or most of it, is written at", clip(literal, 80));
            hits.splice(..0, nearly);
        }
    }
    // A common word in quotes is being mentioned, not looked for.
    if hits.is_empty() || ((is_plain_word || !is_main) && (hits.len() > 25 || unopened > 0)) {
        return false;
    }
    let is_in_comment = |hit: &Hit<'_>| {
        job.snapshot.facts(hit.file).marks.iter().any(|mark| {
            matches!(mark.kind, MarkKind::Comment | MarkKind::Docstring)
                && mark.span.contains(hit.at)
        })
    };
    let is_whole_string = |hit: &Hit<'_>| {
        let before = job.snapshot.text(hit.file).and_then(|text| text.get(..hit.at as usize));
        before.is_some_and(|before| before.ends_with(['"', '\'', '.']))
    };
    let part = |hit: &Hit<'_>| {
        let facts = job.snapshot.facts(hit.file);
        if facts.enclosing(hit.at).is_some_and(|id| source::is_test(facts, id)) {
            Part::Test
        } else {
            Part::of(hit.file)
        }
    };
    hits.sort_by_cached_key(|hit| (part(hit), is_in_comment(hit), !is_whole_string(hit)));
    let places = hits
        .iter()
        .map(|hit| (hit, job.snapshot.facts(hit.file).lines.line_of(hit.at)))
        .unique_by(|&(hit, line)| (hit.file, line))
        .collect_vec();
    let holder = |hit: &Hit<'s>, line| {
        holder_of_line(job.snapshot.facts(hit.file), line)
            .map(|id| job.resolver.definition(hit.file, id))
    };
    let rows = places.iter().map(|&(hit, line)| {
        Row::within(
            hit.file,
            line,
            holder(hit, line)
                .filter(|holder| holder.line() != line)
                .map(|holder| holder.qualified_name()),
        )
    });
    title.extend(
        (unopened > 0).then(|| format!(" (with {} still to search)", count(unopened, "file"))),
    );
    let in_code = places
        .iter()
        .take_while(|(hit, _)| part(hit) <= Part::Aside && !is_in_comment(hit))
        .collect_vec();
    let rest = format!(
        "`search '{}'`",
        literal.split('\'').max_by_key(|piece| piece.len()).unwrap_or_default()
    );
    draft.rows(
        &title,
        &rows.collect_vec(),
        if literal.len() < 60 { &rest } else { "" },
        (500 + 130 * in_code.len()).clamp(room / 3, room * 2 / 3),
    );
    for &&(hit, line) in in_code.iter().take(2) {
        let facts = job.snapshot.facts(hit.file);
        let constant = facts.enclosing(hit.at).filter(|&id| {
            matches!(facts[id].kind, Kind::Constant | Kind::Variable) && facts[id].span.len() < 400
        });
        match constant {
            Some(id) => uses::write(
                job,
                draft,
                &Subject::only(job.resolver.definition(hit.file, id)),
                Procedure::Literal,
                room / 3,
            ),
            None if is_main
                && in_code.len() <= 3
                && (is_whole_string(hit) || !is_whole_string(in_code[0].0)) =>
            {
                let holder = holder_of_line(facts, line);
                let spot = Spot { file: hit.file, line, column: None, holder, has_drifted: false };
                stack_trace::quote(job, draft, &spot, room / 4);
            }
            None => {}
        }
    }
    true
}
