//! Where else the project holds the rare words that a prompt shares with the central code. That
//! is the search with which a model would begin.

use itertools::Itertools;
use sextant_facts::Term;
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

use super::choice::Offer;
use crate::draft::{Draft, Row};
use crate::formats::Format;
use crate::kinds::Kind;
use crate::paths::Part;
use crate::procedures::Job;
use crate::prompt::{is_filler, is_small_talk};
use crate::source::is_in_comment;

const MAX_WORDS: usize = 16;
const MAX_PHRASES: usize = 2;
/// A word of more files or more lines than this is a subject of the project, not of the task.
const MAX_FILES: usize = 8;
const MAX_LINES: usize = 14;
/// Two words that are common apart may be rare in a row.
const MAX_FILES_FOR_A_PAIR: usize = 16;
const MAX_FILE_BYTES: u64 = 200_000;
const ROOM: usize = 1100;

/// A word of the prompt, or two in a row.
struct Phrase<'p> {
    text: &'p str,
    parts: Vec<Term>,
    max_files: usize,
}

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, offers: &[Offer<'s>]) {
    let central = offers.iter().map(|it| it.file).find(|file| draft.holds_some_of(file));
    // Any word may stand in a document.
    let Some(central) = central.filter(|file| Format::of(file) != Format::Prose) else { return };
    // The uses of a definition are resolved, which is better.
    let is_subject = |text: &str| job.anchors.subjects.iter().any(|it| it.best().name() == text);
    let phrases = phrases(job.prompt.title()).filter(|it| !is_subject(it.text));
    let found = phrases.filter_map(|phrase| {
        let files = holders(job.snapshot, &phrase).filter(|files| files.contains(&central))?;
        let is_quoted = |row: Row<'s>| draft.holds(row.file, row.line) && !is_comment(job, &row);
        rows(job.snapshot, central, &phrase.parts).into_iter().any(is_quoted).then_some(())?;
        let rows = files.iter().flat_map(|file| rows(job.snapshot, file, &phrase.parts));
        let rows = rows.filter(|row| !draft.holds(row.file, row.line)).collect_vec();
        (1..=MAX_LINES).contains(&rows.len()).then_some((phrase, rows))
    });
    let mut listed = Vec::new();
    for (phrase, rows) in found.collect_vec() {
        if listed.len() < MAX_PHRASES
            && !listed.iter().any(|text: &&str| text.contains(phrase.text))
        {
            let room = draft.room(ROOM).min(draft.room(usize::MAX) / 2);
            draft.rows(&format!("Other lines with \"{}\"", phrase.text), &rows, "", room);
            listed.push(phrase.text);
        }
    }
}

fn is_comment(job: &Job<'_, '_>, row: &Row<'_>) -> bool {
    let facts = job.snapshot.facts(row.file);
    let text = facts.lines.text(row.line, job.snapshot.text(row.file).unwrap_or_default());
    let indent = (text.len() - text.trim_start().len()) as u32;
    facts.lines.span(row.line).is_some_and(|line| is_in_comment(facts, line.start + indent))
}

/// The pairs first.
fn phrases(title: &str) -> impl Iterator<Item = Phrase<'_>> {
    let words = terms::identifiers(title).filter(|word| {
        let word = title[word.clone()].to_lowercase();
        !is_small_talk(&word) && !is_filler(&word)
    });
    let words = words.take(MAX_WORDS).collect_vec();
    let pairs = words.iter().tuple_windows().filter(|(a, b)| a.end + 1 == b.start);
    let pairs = pairs.map(|(a, b)| (a.start..b.end, MAX_FILES_FOR_A_PAIR)).collect_vec();
    let spans = pairs.into_iter().chain(words.into_iter().map(|word| (word, MAX_FILES)));
    let phrases = spans.map(|(span, max_files)| {
        let (text, mut parts) = (&title[span], Vec::new());
        terms::scan(text, |_, words| parts.extend_from_slice(&words.parts));
        Phrase { text, parts, max_files }
    });
    phrases.filter(|phrase| !phrase.parts.is_empty()).unique_by(|phrase| phrase.parts.clone())
}

/// The files that hold all of a phrase's words, unless they are too many or too long to read.
fn holders<'s>(snapshot: &'s Snapshot<'s>, phrase: &Phrase<'_>) -> Option<Vec<&'s File>> {
    let postings = phrase.parts.iter().unique().map(|&term| snapshot.postings(term)).collect_vec();
    let counts = postings.iter().flatten().map(|&(file, _)| file).counts();
    let files =
        counts.into_iter().filter(|&(_, held)| held == postings.len()).map(|(file, _)| file);
    let files =
        files.filter(|file| !Kind::of(file).is_record && Format::of(file) != Format::Translation);
    let files = files.take(phrase.max_files + 1).collect_vec();
    (files.len() <= phrase.max_files && files.iter().all(|file| file.size() <= MAX_FILE_BYTES))
        .then(|| files.into_iter().sorted_by_key(|&file| (Part::of(file), file)).collect())
}

/// The lines that hold `parts` in a row, however they are joined.
fn rows<'s>(snapshot: &Snapshot<'_>, file: &'s File, parts: &[Term]) -> Vec<Row<'s>> {
    let (lines, mut met, mut found) = (&snapshot.facts(file).lines, Vec::new(), Vec::new());
    terms::scan(snapshot.text(file).unwrap_or_default(), |range, words| {
        // `uBlock` is `ublock` too.
        if parts.len() == 1 && words.whole == Some(parts[0]) {
            found.push(lines.line_of(range.start as u32));
        }
        for &part in &words.parts {
            met.push(part);
            if met.ends_with(parts) {
                found.push(lines.line_of(range.start as u32));
            }
        }
    });
    found.into_iter().dedup().map(|line| Row::new(file, line)).collect()
}
