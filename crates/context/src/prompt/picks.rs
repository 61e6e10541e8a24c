//! Which items of a list a prompt picks, when it may also turn some down: "1 and 2, but skip 2".

use itertools::Itertools;

/// What follows these is turned down, up to the next "do" or the end of the sentence.
const REFUSALS: [&str; 6] = ["except", "skip", "all but", "everything but", "but not", "without"];

/// The places of those picked, out of `count`. `names` says whether some words name the one at a place.
pub(super) fn picks(prompt: &str, count: usize, names: impl Fn(&str, usize) -> bool) -> Vec<usize> {
    let lower = prompt.to_ascii_lowercase();
    let is_whole = |&(at, found): &(usize, &str)| {
        !lower[..at].ends_with(char::is_alphabetic)
            && !lower[at + found.len()..].starts_with(char::is_alphabetic)
    };
    let starts = REFUSALS.iter().filter_map(|it| lower.match_indices(it).find(is_whole));
    let start = starts.map(|(at, _)| at).min().unwrap_or(prompt.len());
    let ends = [" do ", ". ", ";", "\n"].into_iter().filter_map(|it| lower[start..].find(it));
    let end = ends.min().map_or(prompt.len(), |it| start + it);
    let wanted = [&prompt[..start], &prompt[end..]].concat();
    let (refused, others): (Vec<_>, Vec<_>) =
        (0..count).partition(|&at| names(&prompt[start..end], at));
    let named = others.iter().copied().filter(|&at| names(&wanted, at)).collect_vec();
    if named.is_empty() && !refused.is_empty() { others } else { named }
}
