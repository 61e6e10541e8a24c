//! For a search text that is absent, the text of the file that is most like it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::markdown::fenced;

const MAX_SHOWN_BYTES: usize = 4000;

/// Runs of `length` bytes that ignore case and white space, the usual ways to get a text wrong.
fn grams(line: &str, length: usize) -> impl Iterator<Item = u32> {
    let bytes = line.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let runs = bytes.scan(0, move |run: &mut u32, byte| {
        *run = (*run << 8 | u32::from(byte.to_ascii_lowercase())) & ((1 << (8 * length)) - 1);
        Some(*run)
    });
    runs.skip(length - 1)
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty())
}

/// The first and last line, from 0, of the run of lines that shares most with `search`.
fn best_lines(text: &str, search: &str) -> Option<(usize, usize)> {
    // One wrong character spoils most trigrams of a short text.
    let length = if search.len() < 12 { 2 } else { 3 };
    let grams = |line| grams(line, length);
    let wanted: FxHashSet<_> = search.lines().flat_map(grams).collect();
    let total = search.lines().flat_map(grams).count() as i64;
    let lines = filled_lines(text).collect_vec();
    let mut sums = vec![(0, 0)];
    for (_, line) in &lines {
        let (hits, misses) = sums[sums.len() - 1];
        let found = grams(line).filter(|it| wanted.contains(it)).unique().count() as i64;
        sums.push((hits + found, misses + grams(line).count() as i64 - found));
    }
    let height = filled_lines(search).count().clamp(1, lines.len().max(1));
    let (start, hits, _) = sums
        .windows(height + 1)
        .map(|window| (window[height].0 - window[0].0, window[height].1 - window[0].1))
        .enumerate()
        .map(|(start, (hits, misses))| (start, hits, misses))
        .min_by_key(|&(_, hits, misses)| misses.min(2 * total) - 8 * hits.min(total))?;
    (hits > 0 && hits * 3 >= wanted.len() as i64)
        .then(|| (lines[start].0, lines[start + height - 1].0))
}

/// Sentences to follow the news that `search` is not in the file.
pub(super) fn describe(bytes: &[u8], search: &str, is_crlf: bool) -> String {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let Some((first, last)) = best_lines(text, search) else {
        return " Nothing in the file is like it.".to_owned();
    };
    let raw: String = text.split_inclusive('\n').take(last + 1).skip(first).collect();
    let shown = raw.replace("\r\n", "\n");
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let cause = if raw.contains('\u{fffd}') && str::from_utf8(bytes).is_err() {
        " Each � is a byte that is not UTF-8: search for the text on one side of it."
    } else if !is_crlf && raw.contains("\r\n") && search.contains('\n') {
        " The file mixes line ends, and some here are \\r\\n: write those out, or edit line by line."
    } else if squeezed(&shown).contains(&squeezed(search)) {
        " It differs only in white space."
    } else {
        ""
    };
    let lines = if first == last {
        format!("line {}", first + 1)
    } else {
        format!("lines {}-{}", first + 1, last + 1)
    };
    let shown = fenced("text", &shown[..shown.floor_char_boundary(MAX_SHOWN_BYTES)]);
    format!(" The nearest text is on {lines}.{cause}\n{shown}")
}
