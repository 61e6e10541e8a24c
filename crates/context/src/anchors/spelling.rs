//! The name that a misspelled or spelled-out one was meant to be.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_index::{File, Snapshot};
use sextant_syntax::terms;

use crate::paths::Part;

const MIN_LETTERS: usize = 5;
/// How many of the files that define names with the same parts are opened.
const MAX_FILES: usize = 12;

/// Whether some file holds `name` as it is spelled.
pub(super) fn may_be_written(snapshot: &Snapshot<'_>, name: &str) -> bool {
    let Some(&whole) = terms::words_of(name).last() else { return false };
    let holders = snapshot.postings(whole);
    let holds = |file: &File| snapshot.text(file).is_some_and(|text| text.contains(name));
    !snapshot.files_using(name).is_empty()
        || holders.iter().take(MAX_FILES * 4).any(|(file, _)| holds(file))
}

/// The defined name closest to `written`, if one differs only by a slip or two, or in its case.
pub(super) fn nearest(snapshot: &Snapshot<'_>, written: &str) -> Option<String> {
    let wanted = fold(written);
    if wanted.len() < MIN_LETTERS || wanted.len() > 60 {
        return None;
    }
    // The index has no list of names, but a slip leaves the other parts of one intact.
    let mut votes: FxHashMap<&File, f32> = FxHashMap::default();
    let spellings = std::iter::once(written.to_owned()).chain(slips(written));
    for term in spellings.flat_map(|spelling| terms::words_of(&spelling)).unique() {
        let mut holders = snapshot.postings(term);
        holders.retain(|(_, counts)| counts.names > 0);
        let vote = 1.0 / (holders.len() as f32).sqrt();
        holders.into_iter().for_each(|(file, _)| *votes.entry(file).or_default() += vote);
    }
    let files =
        votes.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0))).take(MAX_FILES);
    let allowed = if wanted.len() < 10 { 1 } else { 2 };
    let near = files.flat_map(|(file, _)| {
        let facts = snapshot.facts(file);
        let names = facts
            .symbols
            .iter()
            .filter(|symbol| symbol.is_definition())
            .map(|symbol| &facts[symbol.name]);
        let names = names.filter(|name| name.len().abs_diff(written.len()) <= 6);
        names.map(|name| {
            (
                strsim::osa_distance(&fold(name), &wanted),
                Part::of(file),
                strsim::osa_distance(name, written),
                name,
            )
        })
    });
    near.filter(|&(distance, ..)| distance <= allowed).min().map(|(.., name)| name.to_owned())
}

/// The names that lower-case `words` make in each convention.
pub(super) fn joined(words: &[&str]) -> [String; 4] {
    let capitalised = |word: &&str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    let camel = |kept: usize| {
        let (lower, upper) = words.split_at(kept);
        lower.concat() + &upper.iter().map(capitalised).join("")
    };
    [words.join("_"), format!("_{}", words.join("_")), camel(0), camel(1)]
}

/// A noun as it is, and as it would be if it is a plural.
pub(crate) fn singulars(noun: &str) -> Vec<String> {
    let endings = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
    endings
        .filter_map(|(plural, singular)| Some([noun.strip_suffix(plural)?, singular].concat()))
        .collect()
}

fn fold(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// Spellings one slip away. A name of one part has no other to find it by, so it gets them all.
fn slips(written: &str) -> Vec<String> {
    if !written.is_ascii() {
        return Vec::new();
    }
    let is_single = terms::parts(written).nth(1).is_none() && written.len() < 16;
    let mut spellings = Vec::new();
    for at in 1..=written.len() {
        let (before, after) = written.split_at(at);
        let rest = after.get(1..).unwrap_or_default();
        spellings.push([before, rest].concat());
        spellings
            .extend(after.get(1..2).map(|next| [before, next, &after[..1], &after[2..]].concat()));
        for letter in ('a'..='z').filter(|_| is_single) {
            spellings
                .extend([format!("{before}{letter}{after}"), format!("{before}{letter}{rest}")]);
        }
    }
    spellings
}
