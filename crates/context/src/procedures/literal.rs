//! Where a setting, an option or a message stands in the text, and where a constant that holds it is used.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Counts, Kind, MarkKind};
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

use super::{Job, uses};
use crate::anchors::{LOOKUP_CUES, Subject, holder_of_line};
use crate::draft::{Draft, Excerpt, Row, clip, count};
use crate::paths::{Part, address};
use crate::prompt::Cue;
use crate::{Procedure, source};

const MAX_LITERALS: usize = 3;
/// How many files are opened for one literal, and how many for one that only matches in part.
const MAX_FILES: usize = 64;
const MAX_PARTIAL_FILES: usize = 6;
const MAX_HITS_PER_FILE: usize = 40;
const MAX_WORDS: usize = 24;
const MAX_LOOKUPS: usize = 8;
/// How many words in a row a message and its template may differ by.
const MAX_GAP: usize = 2;

/// Returns whether any of the prompt's literals was found.
pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, room: usize) -> bool {
    let is_main = room > 2000;
    let mut found: Vec<&str> = Vec::new();
    // What a message holds was filled in or is its own wording: it is no topic of its own.
    let is_in_message = |found: &[&str], text: &str| {
        let text = text.to_lowercase();
        found.iter().any(|message| message.contains(' ') && message.to_lowercase().contains(&text))
    };
    for literal in &job.anchors.literals {
        if found.len() < MAX_LITERALS
            && !is_in_message(&found, literal)
            && one(job, draft, literal, room / (found.len() + 1), is_main)
        {
            found.push(literal);
        }
    }
    let wording = &job.prompt.wording;
    if !found.is_empty() && is_main && crate::classify::has_more_to_it(job) && !wording.is_lookup {
        let others =
            wording.topic(LOOKUP_CUES).into_iter().filter(|word| !is_in_message(&found, word));
        if job.has(Cue::Edit) || others.count() > 1 {
            super::search::supplement(job, draft);
        }
    }
    !found.is_empty()
}

/// Looks for the first message that a report quotes. Its other quotations are mostly code.
pub(super) fn write_message<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let is_message = |text: &&String| {
        text.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).count() >= 4
    };
    if let Some(message) = job.anchors.literals.iter().find(is_message) {
        one(job, draft, message, 700, false);
    }
}

struct Hit<'s> {
    file: &'s File,
    at: u32,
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
                let holder = holder(hit, line);
                let title = holder
                    .map(|holder| format!("in {}", holder.qualified_name()))
                    .unwrap_or_default();
                draft.code(
                    &title,
                    &Excerpt::around(facts, hit.file, line, holder.map(|holder| holder.id)),
                    room / 4,
                );
            }
            None => {}
        }
    }
    true
}

/// For the main words of `literal`, the files that hold it, the rarest word first.
fn holders<'s>(snapshot: &'s Snapshot<'s>, literal: &str) -> Vec<Vec<(&'s File, Counts)>> {
    // Long words tend to be rare, and so both cheap to look up and telling.
    let longest = terms::identifiers(literal).sorted_by_key(|word| Reverse(word.len()));
    let words = longest
        .filter_map(|word| terms::words_of(&literal[word]).pop())
        .unique()
        .take(MAX_LOOKUPS)
        .collect_vec();
    let mut holders: Vec<_> = words.into_par_iter().map(|word| snapshot.postings(word)).collect();
    holders.sort_by_key(Vec::len);
    holders
}

/// Each file that holds one of the `needed` rarest words, with how many it holds and how rare they are.
fn tally<'s>(
    holders: &[Vec<(&'s File, Counts)>],
    needed: usize,
) -> impl Iterator<Item = (&'s File, usize, f32)> + use<'s> {
    let rarest = holders.iter().take(needed).flatten();
    let mut tally: FxHashMap<_, _> =
        rarest.map(|&(file, _)| (address(file), (file, 0, 0.0))).collect();
    for files in holders {
        let rarity = 1.0 / (2.0 + files.len() as f32).ln();
        for (file, _) in files {
            if let Some((_, held, worth)) = tally.get_mut(&address(file)) {
                (*held, *worth) = (*held + 1, *worth + rarity);
            }
        }
    }
    tally.into_values()
}

/// Where `literal` stands as it is, and how many files that may hold it were not opened.
fn exact<'s>(snapshot: &'s Snapshot<'s>, literal: &str) -> (Vec<Hit<'s>>, usize) {
    let holders = holders(snapshot, literal);
    let complete =
        tally(&holders, 1).filter(|&(_, held, _)| held == holders.len()).map(|(file, ..)| file);
    let files = complete.sorted_by_cached_key(|&file| (Part::of(file), file)).collect_vec();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let hits = files.par_iter().take(MAX_FILES).flat_map_iter(|&file| {
        let text = snapshot.text(file).unwrap_or_default();
        let starts = memchr::memmem::find_iter(text.as_bytes(), literal.as_bytes());
        let stands_alone = move |&at: &usize| {
            !(literal.starts_with(is_word) && text[..at].ends_with(is_word)
                || literal.ends_with(is_word) && text[at + literal.len()..].starts_with(is_word))
        };
        starts
            .filter(stands_alone)
            .take(MAX_HITS_PER_FILE)
            .map(move |at| Hit { file, at: at as u32 })
    });
    (hits.collect(), files.len().saturating_sub(MAX_FILES))
}

/// Words of a message that follow each other in a file.
#[derive(Clone, Copy, Default)]
struct Run {
    words: usize,
    /// The offset of the first.
    start: usize,
    /// The position of the last among the file's words.
    last: usize,
}

/// Where the longest run of a message's words stands. The code may break it across lines, or fill
/// in part of it.
fn partial<'s>(snapshot: &'s Snapshot<'s>, message: &str) -> Vec<Hit<'s>> {
    let words =
        terms::identifiers(message).map(|range| &message[range]).take(MAX_WORDS).collect_vec();
    let mut holders = holders(snapshot, message);
    holders.retain(|files| !files.is_empty());
    let best = tally(&holders, holders.len() / 3 + 1)
        .k_largest_by(MAX_FILES * 4, |a, b| a.2.total_cmp(&b.2).then_with(|| b.0.cmp(a.0)));
    let files = best.map(|(file, ..)| file);
    let files = files.filter(|file| Part::of(file) <= Part::Aside).take(MAX_PARTIAL_FILES);
    let mut runs = Vec::new();
    for file in files {
        let text = snapshot.text(file).unwrap_or_default();
        // For each word of the message, the longest run that ends there.
        let mut ending = vec![Run::default(); words.len()];
        for (position, range) in terms::identifiers(text).enumerate() {
            for index in (0..words.len())
                .rev()
                .filter(|&index| words[index].eq_ignore_ascii_case(&text[range.clone()]))
            {
                let near = ending[index.saturating_sub(MAX_GAP + 1)..index]
                    .iter()
                    .filter(|run| run.words > 0 && position - run.last <= MAX_GAP + 1);
                let before = near
                    .max_by_key(|run| run.words)
                    .copied()
                    .unwrap_or(Run { start: range.start, ..Run::default() });
                ending[index] = Run { words: before.words + 1, last: position, ..before };
                runs.extend((before.words >= 2).then_some((before.words + 1, file, before.start)));
            }
        }
    }
    let longest = runs.into_iter().max_set_by_key(|&(length, ..)| length).into_iter();
    let enough = longest.filter(|&(length, ..)| length >= 6 || length * 2 >= words.len());
    enough.map(|(_, file, at)| Hit { file, at: at as u32 }).take(MAX_HITS_PER_FILE).collect()
}
