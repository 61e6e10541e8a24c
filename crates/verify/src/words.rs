//! Names in text: whether one is there, and which one a slip was meant to be.

use std::cmp::Reverse;

use itertools::Itertools;
use sextant_syntax::terms;

/// The candidate that `name` is most likely a slip for, if any is close.
pub(crate) fn near_miss<'c>(
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    let folded = |name: &str| name.to_lowercase().replace('_', "");
    let wanted = folded(name);
    let limit = wanted.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= limit + 3)
        .map(|candidate| (strsim::osa_distance(&wanted, &folded(candidate)), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A slip's meaning if there is one, and else a few names that share most words with `name`.
pub(crate) fn nearest<'c>(name: &str, candidates: Vec<&'c str>) -> Vec<&'c str> {
    const MAX_OFFERED: usize = 3;
    let public = || candidates.iter().copied().filter(|it| !it.starts_with('_'));
    if let Some(meant) = near_miss(name, public()) {
        return vec![meant];
    }
    let words = |name| terms::parts(name).map(str::to_lowercase).collect::<Vec<_>>();
    let wanted = words(name);
    let scored =
        public().map(|it| (words(it).iter().filter(|word| wanted.contains(word)).count(), it));
    let related = scored.filter(|&(shared, it)| 2 * shared >= wanted.len().max(1) && it != name);
    let order =
        |&(shared, it): &(usize, &'c str)| (Reverse(shared), strsim::osa_distance(name, it), it);
    related.k_smallest_by_key(MAX_OFFERED, order).map(|(_, it)| it).collect()
}

/// Whether `text` holds `name` as a whole word.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    whole_words(text, name).next().is_some()
}

/// The offsets at which `text` holds `name` as a whole word.
pub(crate) fn whole_words(text: &str, name: &str) -> impl Iterator<Item = usize> {
    text.match_indices(name).map(|(at, _)| at).filter(move |&at| {
        !text[..at].ends_with(is_word_character)
            && !text[at + name.len()..].starts_with(is_word_character)
    })
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_close_or_absent() {
        assert_eq!(near_miss("mian", ["main", "topic"]), Some("main"));
        assert_eq!(near_miss("getUser", ["get_user", "getUsers"]), Some("get_user"));
        assert_eq!(near_miss("x", ["y"]), None);
    }
}
