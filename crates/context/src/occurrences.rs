//! Where some text stands in the files: as it is, or as the template of a message.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::Counts;
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

use crate::paths::{Part, address};

/// How many files are opened for one literal, and how many for one that only matches in part.
const MAX_FILES: usize = 64;
/// A phrase of common words may stand in any of the many files that hold them all.
const MAX_FILES_FOR_A_PHRASE: usize = 2000;
const MAX_PARTIAL_FILES: usize = 6;
const MAX_HITS_PER_FILE: usize = 40;
const MAX_WORDS: usize = 24;
const MAX_LOOKUPS: usize = 8;
/// How many words in a row a message and its template may differ by.
const MAX_GAP: usize = 2;

pub(crate) struct Hit<'s> {
    pub(crate) file: &'s File,
    pub(crate) at: u32,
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
pub(crate) fn exact<'s>(snapshot: &'s Snapshot<'s>, literal: &str) -> (Vec<Hit<'s>>, usize) {
    let is_phrase = terms::identifiers(literal).nth(1).is_some();
    exact_among(snapshot, literal, if is_phrase { MAX_FILES_FOR_A_PHRASE } else { MAX_FILES })
}

/// The same, opening at most `max_files`.
pub(crate) fn exact_among<'s>(
    snapshot: &'s Snapshot<'s>,
    literal: &str,
    max_files: usize,
) -> (Vec<Hit<'s>>, usize) {
    let holders = holders(snapshot, literal);
    let complete =
        tally(&holders, 1).filter(|&(_, held, _)| held == holders.len()).map(|(file, ..)| file);
    let files = complete.sorted_by_cached_key(|&file| (Part::of(file), file)).collect_vec();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let hits = files.par_iter().take(max_files).flat_map_iter(|&file| {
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
    (hits.collect(), files.len().saturating_sub(max_files))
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
pub(crate) fn partial<'s>(snapshot: &'s Snapshot<'s>, message: &str) -> Vec<Hit<'s>> {
    let words =
        terms::identifiers(message).map(|range| &message[range]).take(MAX_WORDS).collect_vec();
    let mut holders = holders(snapshot, message);
    holders.retain(|files| !files.is_empty());
    let best = tally(&holders, holders.len() / 3 + 1)
        .k_largest_by(MAX_FILES * 4, |a, b| a.2.total_cmp(&b.2).then_with(|| b.0.cmp(a.0)));
    let files = best.map(|(file, ..)| file);
    let files = files.filter(|file| Part::of(file) <= Part::Aside).take(MAX_PARTIAL_FILES);
    let lengths = words.iter().fold(0_u128, |bits, word| bits | 1 << word.len());
    let runs_in = |file: &'s File| {
        let (text, mut runs) = (snapshot.text(file).unwrap_or_default(), Vec::new());
        // For each word of the message, the longest run that ends there.
        let mut ending = vec![Run::default(); words.len()];
        let found = terms::identifiers(text).enumerate();
        for (position, range) in found.filter(|(_, range)| lengths >> range.len() & 1 == 1) {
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
        runs
    };
    let runs: Vec<_> = files.collect_vec().into_par_iter().flat_map_iter(runs_in).collect();
    let longest = runs.into_iter().max_set_by_key(|&(length, ..)| length).into_iter();
    let enough = longest.filter(|&(length, ..)| length >= 6 || length * 2 >= words.len());
    enough.map(|(_, file, at)| Hit { file, at: at as u32 }).take(MAX_HITS_PER_FILE).collect()
}
