//! Whether the text of a tool call spells out a change. `sed s/rate/fee/` can turn `rate` into
//! `fee`, but it cannot have typed `def draft(`.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use bitcode::{Decode, Encode};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::words::is_word_character;

/// A shorter part of a word stands in any text by chance.
const TELLING_LENGTH: usize = 3;
/// A longer word is data, and is not searched part by part.
const LONGEST_NAME: usize = 80;
/// In a long replacement, a word's earlier form is looked for this many bytes around its place.
const REACH: usize = 1000;

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c) || c == '$').filter(|word| !word.is_empty())
}

/// A text that a program can take its changes from: its arguments, its script or its patch.
#[derive(Encode, Decode)]
pub(super) struct Spelling {
    pub(super) text: String,
    #[bitcode(skip)]
    words: OnceLock<FxHashSet<u64>>,
}

impl Spelling {
    pub(super) fn new(text: String) -> Self {
        Self { text, words: OnceLock::new() }
    }

    fn has_word(&self, word: &str) -> bool {
        let hash = |word: &str| FxBuildHasher.hash_one(word);
        self.words.get_or_init(|| words(&self.text).map(hash).collect()).contains(&hash(word))
    }
}

/// A word that only one side of a replacement has, with the part of the other side that faces it.
type Changed<'a> = (&'a str, &'a str);

/// How one replacement of lines fits some [`Spelling`]s.
pub(super) struct Fit<'a> {
    texts: &'a [&'a Spelling],
    removed: &'a str,
    added: &'a str,
    old_words: Vec<Changed<'a>>,
    new_words: Vec<Changed<'a>>,
}

impl<'a> Fit<'a> {
    pub(super) fn new(texts: &'a [&'a Spelling], removed: &'a str, added: &'a str) -> Self {
        let (old_words, new_words) = (only_in(removed, added), only_in(added, removed));
        Self { texts, removed, added, old_words, new_words }
    }

    /// Whether every new word could have come from the texts, or from the words that the change
    /// has `moved` out of anywhere in the file.
    pub(super) fn is_possible(&self, moved: &FxHashSet<&str>) -> bool {
        self.new_words.iter().all(|&(word, facing)| {
            self.has_word(word)
                || moved.contains(word)
                || !word.contains(char::is_alphabetic)
                || self.has(new_part(word, facing))
        })
    }

    /// Whether the texts have some of what was put in.
    pub(super) fn shows_added(&self) -> bool {
        self.new_words.iter().any(|&changed| self.shows(changed))
    }

    /// Whether the texts have all that was taken out.
    pub(super) fn shows_removed(&self) -> bool {
        !self.old_words.is_empty() && self.old_words.iter().all(|&changed| self.shows(changed))
    }

    /// Either of those or, where no word changed, whether the texts have the place that did.
    pub(super) fn is_shown(&self) -> bool {
        if self.old_words.is_empty() && self.new_words.is_empty() {
            return self.has_difference(self.added, self.removed)
                || self.has_difference(self.removed, self.added);
        }
        self.shows_added() || self.shows_removed()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.removed.trim().is_empty() && self.added.trim().is_empty()
    }

    fn has_word(&self, word: &str) -> bool {
        self.texts.iter().any(|it| it.has_word(word))
    }

    fn has(&self, part: &str) -> bool {
        self.texts.iter().any(|it| it.text.contains(part))
    }

    fn shows(&self, (word, facing): Changed<'_>) -> bool {
        let is_telling = |part: &str| part.len() >= TELLING_LENGTH && !facing.contains(part);
        let has_some_part = || {
            let bounds = cuts(word).into_iter().take(LONGEST_NAME);
            let mut parts = bounds.clone().cartesian_product(bounds);
            parts.any(|(from, to)| {
                word.get(from..to).is_some_and(|part| self.has_word(part) && is_telling(part))
            })
        };
        self.has_word(word)
            || Some(new_part(word, facing)).is_some_and(|new| is_telling(new) && self.has(new))
            || has_some_part()
    }

    /// Whether the texts have the line in which `side` first differs, or that character with those
    /// that lead to it.
    fn has_difference(&self, side: &str, other_side: &str) -> bool {
        let same = side.chars().zip(other_side.chars()).take_while(|(a, b)| a == b);
        let at: usize = same.map(|(same, _)| same.len_utf8()).sum();
        let line = side[side[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next();
        let lead = side[..at].char_indices().nth_back(TELLING_LENGTH - 1);
        let window = lead.map(|(from, _)| &side[from..side.ceil_char_boundary(at + 1)]);
        let mut places = line.map(str::trim).into_iter().chain(window);
        places.any(|place| !place.trim().is_empty() && self.has(place))
    }
}

fn only_in<'a>(side: &'a str, other_side: &'a str) -> Vec<Changed<'a>> {
    let others: FxHashSet<_> = words(other_side).collect();
    let with_facing = |word: &'a str| {
        let share = (word.as_ptr().addr() - side.as_ptr().addr()) as f64 / side.len() as f64;
        let at = (share * other_side.len() as f64) as usize;
        let from = other_side.floor_char_boundary(at.saturating_sub(REACH));
        (word, &other_side[from..other_side.floor_char_boundary(at + REACH)])
    };
    words(side).filter(|word| !others.contains(word)).unique().map(with_facing).collect()
}

fn cuts(word: &str) -> Vec<usize> {
    word.char_indices().map(|(at, _)| at).chain([word.len()]).collect()
}

/// `word` without a start and an end that `source` has: the `u` of `colours`, given `colors`.
fn new_part<'w>(word: &'w str, source: &str) -> &'w str {
    let starts = cuts(word);
    let rest = &word[starts[starts.partition_point(|&at| source.contains(&word[..at])) - 1]..];
    let ends = cuts(rest);
    &rest[..ends[ends.partition_point(|&at| !source.contains(&rest[at..]))]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_fits_the_text_that_could_make_it() {
        for (text, removed, added, expected) in [
            ("s/rate/fee/", "def rate():", "def fee():", (true, true)),
            ("s/color/colour/", "colors = 1", "colours = 1", (true, true)),
            ("s/compute_//", "compute_tax()", "tax()", (true, true)),
            ("s/getUser/fetchUser/", "getUserName", "fetchUserName", (true, true)),
            ("s/zone):/zone:/", "def f(zone):", "def f(zone:", (true, true)),
            ("return x", "    return x", "return x", (true, true)),
            ("printf 'a\\ndraft'", "", "draft", (true, true)),
            ("s/rate/fee/", "", "def draft(", (false, false)),
            ("s/rate/fee/", "x = rate + y", "", (true, false)),
            ("s/rate/fee/", "def f(zone):", "def f(zone:", (true, false)),
        ] {
            let spelling = Spelling::new(text.into());
            let texts = [&spelling];
            let fit = Fit::new(&texts, removed, added);
            let found = (fit.is_possible(&FxHashSet::default()), fit.is_shown());
            assert_eq!(found, expected, "{text}: {removed} to {added}");
        }
    }
}
