//! What a colleague would open for a task: the central files, what their code leans on, the other
//! uses of what will change, and a list of the rest.

mod around;
mod choice;
pub(crate) mod pieces;
mod words;
mod worth;

use itertools::Itertools;
use sextant_index::File;
use sextant_syntax::counted;

use crate::draft::Draft;
use crate::procedures::Job;
use crate::source::lines_of;
use choice::Offer;
pub(crate) use worth::Generosity;
use worth::Worth;

/// How many files compete for room.
pub(crate) const MAX_QUOTED: usize = 8;
/// A longer list is no lead.
const MAX_FILES: usize = 15;
/// A first prompt gets this many, however unsure they are.
const MIN_FILES: usize = 5;
/// The part of the budget that is kept for what comes after the files.
const KEPT_BACK: f32 = 0.1;

/// Writes the files, and what lies around their code.
pub(crate) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, generosity: Generosity) {
    let offers = quote_and_list(job, draft, generosity, 0);
    if generosity.is_task() && job.prompt.is_short {
        words::write(job, draft, &offers);
    }
    around::write(job, draft, &offers, generosity.scale());
}

/// Writes the files alone, leaving `spare` bytes for the sections that follow.
pub(crate) fn files<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    generosity: Generosity,
    spare: usize,
) {
    quote_and_list(job, draft, generosity, spare);
}

fn quote_and_list<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    generosity: Generosity,
    spare: usize,
) -> Vec<Offer<'s>> {
    let needs = job.needs().iter().map(|need| (need.file, worth::of(job, need)));
    let needs = needs.sorted_by(|a, b| b.1.chance().total_cmp(&a.1.chance())).collect_vec();
    // Nothing is kept back from a file that the prompt asks for.
    let asked_for = needs.iter().filter(|(_, worth)| *worth == Worth::AskedFor);
    let asked_for = asked_for.map(|&(file, _)| whole_size(job, draft, file));
    let free = draft.room(usize::MAX).saturating_sub(asked_for.sum());
    let kept_back = spare + free.min((draft.room(usize::MAX) as f32 * KEPT_BACK) as usize);
    let total = draft.room(generosity.total).min(draft.room(usize::MAX).saturating_sub(kept_back));
    let central = needs.iter().take(MAX_QUOTED).copied();
    let central = central.take_while(|(_, worth)| worth.chance() >= generosity.quote_from);
    let offers = quote(job, draft, &central.collect_vec(), draft.scaled(generosity.room), total);
    let least = if job.is_follow_up || generosity == Generosity::AFTERWORD { 0 } else { MIN_FILES };
    let others =
        needs.iter().filter(|(file, _)| !draft.shown.contains(file) && !draft.holds_all_of(file));
    let others = others.zip(draft.shown.len()..MAX_FILES);
    let others = others
        .take_while(|&((_, worth), place)| worth.chance() >= generosity.list_from || place < least);
    let others = others.map(|((file, _), _)| *file).collect_vec();
    list(job, draft, &others);
    offers
}

/// Quotes a file that a question names: whole if it fits `room`, and else what the rest of the
/// question points at.
pub(crate) fn named_file<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    file: &'s File,
    room: usize,
) {
    let room = draft.room(room);
    if whole_size(job, draft, file) <= room {
        quote(job, draft, &[(file, Worth::AskedFor)], room, room);
    } else if crate::classify::has_more_to_it(job) {
        quote(job, draft, &[(file, Worth::Likely(0.9))], room / 3, room / 5);
    }
}

/// What it takes to quote all that the model lacks of a file.
fn whole_size<'s>(job: &Job<'_, 's>, draft: &Draft<'s>, file: &'s File) -> usize {
    Offer::new(draft, file, job.snapshot.facts(file), Worth::AskedFor, Vec::new()).whole_cost()
}

/// Quotes the best of some files, each with its worth.
fn quote<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    files: &[(&'s File, Worth)],
    room: usize,
    total: usize,
) -> Vec<Offer<'s>> {
    let pieces = pieces::of(job, &files.iter().map(|&(file, _)| file).collect_vec());
    let offers = files.iter().zip(pieces);
    let offers = offers.map(|(&(file, worth), pieces)| {
        Offer::new(draft, file, job.snapshot.facts(file), worth, pieces)
    });
    let offers = offers.collect_vec();
    let chosen = choice::choose(&offers, room, total);
    draft.prepare(&offers.iter().map(|offer| offer.file).zip(&chosen).collect_vec());
    for (offer, lines) in offers.iter().zip(chosen) {
        let mut starts = offer.best_pieces().map(|piece| *piece.lines.start());
        draft.file(offer.file, starts.find(|line| lines.contains(line)).unwrap_or(1), &lines);
    }
    offers
}

/// One line for each file: its length, and where in it the prompt's words are.
fn list<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, files: &[&'s File]) {
    let title = if draft.shown.is_empty() {
        "Files that may bear on this"
    } else {
        "Other files that may bear on this"
    };
    let lines = files.iter().map(|&file| {
        let (length, places) =
            (counted(file.line_count() as usize, "line"), places(job, file).join(", "));
        let joint = if places.is_empty() { "" } else { ": " };
        format!("{} ({length}){joint}{places}", draft.name(file))
    });
    let lines = lines.collect_vec();
    if !lines.is_empty() {
        draft.lines(title, &lines, "", 2000);
    }
}

/// The best two places of a file that is only listed: `Cart.total:31`, or `line 31`.
fn places(job: &Job<'_, '_>, file: &File) -> Vec<String> {
    let facts = job.snapshot.facts(file);
    let named = job.anchors.subjects.iter().map(|it| it.best()).filter(|it| it.file == file);
    let leads = job.leads().iter().filter(|lead| lead.file == file).map(|lead| (None, lead.line));
    let mut read =
        std::iter::once(job.ranking()).chain(job.answer_ranking()).flat_map(|it| &it.candidates);
    let passages = read.find(|it| it.file == file).map_or(&[][..], |it| &it.passages);
    let passages = passages.iter().take_while(|it| it.score >= 0.6 * passages[0].score);
    let passages = passages.map(|it| (it.symbol, *lines_of(facts, it.span).start()));
    let places =
        named.map(|it| (Some(it.id), 0)).chain(leads).chain(passages).map(|(symbol, line)| {
            match symbol {
                Some(id) => {
                    format!("{}:{}", facts.qualified_name(id), facts.lines.line_of(facts[id].at))
                }
                None => format!("line {line}"),
            }
        });
    places.unique().take(2).collect()
}
