//! Shares the room among the pieces of a change: a little for many, then the rest for the best.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::Facts;
use sextant_index::comparison::FileDiff;
use sextant_index::{File, Snapshot};
use sextant_resolve::is_test_path;
use sextant_secrets::Redactor;
use sextant_syntax::{analyze, counted, dialect_in, dialect_of};

use super::callers::Callers;
use super::pieces::{self, Fate, Piece, Side};
use crate::draft::{DiffLine, Draft, Passage, Versions};
use crate::paths::Part;
use crate::source::is_test;

/// No budget has room for pieces of more files than this, so no more are parsed.
const MAX_FILES: usize = 80;
/// The names of the pieces that are left out take one part in this many of the room.
const OMITTED_SHARE: usize = 10;
/// A definition is shown whole at once if that takes no more lines than this beyond its changes.
const MAX_SPARED_LINES: usize = 5;
/// Until the others have had their turn, a piece takes no more than one part in this many.
const FIRST_SHARE: usize = 5;
/// A smaller passage is little but its heading.
const MIN_PASSAGE_BYTES: usize = 200;

/// A piece, with the file that it is from.
pub(super) struct Placed<'a, 's> {
    diff: &'a FileDiff,
    versions: &'a Versions<'a, 's>,
    pub(super) file: Option<&'s File>,
    pub(super) piece: Piece,
}

/// `diffs` come best first. `command` prints what there is no room for.
pub(super) fn write<'s>(
    now: &'s Snapshot<'s>,
    draft: &mut Draft<'s>,
    diffs: &[&FileDiff],
    prompt: &str,
    is_wanted: &dyn Fn(&FileDiff) -> bool,
    command: &str,
) {
    let has_lines = |diff: &&FileDiff| diff.hunks.as_ref().is_some_and(|it| !it.is_empty());
    let diffs = diffs.iter().copied().filter(has_lines).take(MAX_FILES).collect_vec();
    let old_facts: Vec<_> = diffs
        .par_iter()
        .map(|it| analyze(dialect_in(old_path(it), it.old_text.as_bytes()), &it.old_text).facts)
        .collect();
    let versions = diffs.iter().zip(&old_facts).map(|(diff, facts)| Versions {
        file: now.file(&diff.path),
        old_lines: &facts.lines,
        old: Redactor::new(old_path(diff), &diff.old_text),
    });
    let versions = versions.collect_vec();
    let mut all = Vec::new();
    for ((&diff, old), versions) in diffs.iter().zip(&old_facts).zip(&versions) {
        let place = |piece| Placed { diff, versions, file: versions.file, piece };
        all.extend(cut(now, diff, old).into_iter().map(place));
    }
    let words: FxHashSet<_> = prompt.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    all.sort_by_cached_key(|Placed { diff, file, piece, .. }| {
        let definition = file.map(|it| now.facts(it)).zip(piece.symbol);
        let is_named = definition.is_some_and(|(facts, id)| words.contains(&facts[facts[id].name]));
        let part = match definition {
            Some((facts, id)) if is_test(facts, id) => Part::Test,
            _ => part_of(now, diff),
        };
        // New code is as much in need of review as edited code, and imports are less so.
        let urgency = match piece.fate {
            Fate::NewSignature => 0,
            Fate::Edited if piece.title.is_empty() => 2,
            _ => 1,
        };
        let changed = piece.whole.iter().filter(|it| !matches!(it, DiffLine::Kept(_))).count();
        let is_respaced = piece.fate == Fate::Respaced;
        (!(is_named || is_wanted(diff)), is_respaced, part, urgency, Reverse(changed))
    });

    let callers = Callers::find(now, &all);
    let room = draft.free().saturating_sub(callers.room(draft));
    let mut passages = share(draft, &all, room);
    let spare = if passages.iter().any(Option::is_none) { draft.free() / OMITTED_SHARE } else { 0 };
    if spare > 0 {
        passages = share(draft, &all, room.saturating_sub(spare));
    }
    let (shown, omitted): (Vec<_>, Vec<_>) =
        all.iter().zip(passages).partition(|it| it.1.is_some());
    // The best file comes first, and its pieces in their own order.
    let files = shown.iter().map(|(it, _)| &it.diff.path).unique().collect_vec();
    let order = |it: &Placed<'_, 's>| {
        (files.iter().position(|&path| *path == it.diff.path), it.piece.line.unwrap_or(u32::MAX))
    };
    let shown = shown.into_iter().sorted_by_cached_key(|(it, _)| order(it));
    shown.filter_map(|(_, passage)| passage).for_each(|passage| draft.add_passage(passage));
    callers.write(draft, spare);
    if !omitted.is_empty() {
        let lines = omitted.iter().map(|(it, _)| it.title(draft)).collect_vec();
        let title = format!("No room for {}: see {command}", counted(lines.len(), "more change"));
        draft.lines(&title, &lines, "", draft.wanting(spare));
    }
}

/// Deleted source ranks below the product that remains, and above its tests.
pub(super) fn part_of(now: &Snapshot<'_>, diff: &FileDiff) -> Part {
    match now.file(&diff.path) {
        Some(file) => Part::of(file),
        None if dialect_of(&diff.path).is_source() && !is_test_path(&diff.path) => Part::Aside,
        None => Part::Other,
    }
}

fn old_path(diff: &FileDiff) -> &str {
    diff.old_path.as_ref().unwrap_or(&diff.path)
}

fn cut(now: &Snapshot<'_>, diff: &FileDiff, old: &Facts) -> Vec<Piece> {
    let old = Side { text: &diff.old_text, facts: old };
    let Some(file) = now.file(&diff.path) else {
        return vec![pieces::of_whole_file(old, Fate::Deleted)];
    };
    let new = Side { text: now.text(file).unwrap_or_default(), facts: now.facts(file) };
    match diff.old_path {
        None => vec![pieces::of_whole_file(new, Fate::Added)],
        Some(_) => pieces::of_edit(old, new, diff.hunks.as_deref().unwrap_or_default()),
    }
}

/// The passage of each piece that gets one.
fn share<'s>(draft: &Draft<'s>, all: &[Placed<'_, 's>], room: usize) -> Vec<Option<Passage<'s>>> {
    let size = |passage: &Option<Passage<'s>>| passage.as_ref().map_or(0, Passage::size);
    let (mut left, first) = (room, (room / FIRST_SHARE).max(2 * MIN_PASSAGE_BYTES));
    let mut passages = Vec::new();
    for it in all {
        let (Piece { whole, brief, .. }, bytes) = (&it.piece, first.min(left));
        let quote = |lines| it.passage(draft, lines, bytes);
        let is_short = whole.len() <= brief.len() + MAX_SPARED_LINES;
        let passage = || {
            let whole = is_short.then(|| quote(whole)).flatten();
            whole.filter(|it| it.is_whole).or_else(|| quote(brief))
        };
        passages.push((bytes >= MIN_PASSAGE_BYTES).then(passage).flatten());
        left -= passages.last().map_or(0, size);
    }
    // Whole definitions first. What is left then goes to those that are too long for that.
    for must_be_whole in [true, false] {
        for (it, passage) in all.iter().zip(&mut passages) {
            if passage.as_ref().is_none_or(|it| it.is_whole) {
                continue;
            }
            let is_all_new = it.piece.fate == Fate::Added;
            let lines = if must_be_whole || is_all_new { &it.piece.whole } else { &it.piece.brief };
            let bytes = left + size(passage);
            let larger = it.passage(draft, lines, bytes).filter(|it| it.is_whole || !must_be_whole);
            if size(&larger) > size(passage) || larger.as_ref().is_some_and(|it| it.is_whole) {
                (left, *passage) = (bytes - size(&larger), larger);
            }
        }
    }
    passages
}

impl<'s> Placed<'_, 's> {
    fn passage(&self, draft: &Draft<'s>, lines: &[DiffLine], bytes: usize) -> Option<Passage<'s>> {
        draft.passage(&self.title(draft), self.versions, (lines, self.piece.whole.len()), bytes)
    }

    /// "shop/tax.py:3 function rate (new)".
    fn title(&self, draft: &Draft<'s>) -> String {
        let Piece { fate, title, line, .. } = &self.piece;
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let fate = match fate {
            Fate::NewSignature => "(signature changed)",
            Fate::Edited => "",
            Fate::Deleted if title.is_empty() => "(deleted file)",
            Fate::Deleted => "(deleted)",
            Fate::Added if title.is_empty() => "(new file)",
            Fate::Added => "(new)",
            Fate::Respaced => "(white space only)",
        };
        let place = draft.path(&self.diff.path) + &line;
        [&place, title, fate].into_iter().filter(|part: &&str| !part.is_empty()).join(" ")
    }
}
