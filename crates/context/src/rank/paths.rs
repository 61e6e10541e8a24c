//! The features that a file's path gives.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Dialect, Term};
use sextant_index::Snapshot;
use sextant_syntax::terms;

use super::features::{Feature, rarity, saturate};
use super::pool::Pool;
use super::query::Query;
use super::retrieve::Rarity;
use crate::paths::{is_package_file, stem};

/// A path that shares only a common folder with the prompt is not worth finding in the tree.
const MAX_MATCHES: usize = 600;

/// The terms of the path of every file that competes.
#[derive(Default)]
struct PathTerms {
    /// Each path, and how many terms it has.
    paths: Vec<(Box<str>, u16)>,
    holders: FxHashMap<Term, Vec<u32>>,
    /// The terms of the names of source files, templates and the like.
    in_names: FxHashSet<Term>,
    total_terms: usize,
}

impl PathTerms {
    fn new(snapshot: &Snapshot<'_>) -> Self {
        let mut table = Self::default();
        for folder in snapshot.tree().top().all_folders() {
            let inner = ["src/", "lib/"].iter().find_map(|top| folder.path().strip_prefix(top));
            let outer = LazyCell::new(|| terms::words_of(inner.unwrap_or(folder.path())));
            for file in folder.files().filter(|file| Pool::is_eligible(file)) {
                let (number, mut count) = (table.paths.len() as u32, 0);
                let own = terms::words_of(own_name(file.path()));
                if file.dialect().is_source()
                    || file.dialect() == Dialect::Text && file.name().rfind('.') > Some(0)
                {
                    table.in_names.extend(&own);
                }
                for &term in own.iter().chain(&*outer) {
                    let holders = table.holders.entry(term).or_default();
                    if holders.last() != Some(&number) {
                        holders.push(number);
                        count += 1;
                    }
                }
                table.total_terms += usize::from(count);
                table.paths.push((file.path().into(), count));
            }
        }
        table
    }

    fn rarity(&self, term: Term) -> f32 {
        rarity(self.holders.get(&term).map_or(0, Vec::len), self.paths.len())
    }
}

/// What people call the file at `path`: its stem, or its folder's name if it stands for that.
pub(super) fn own_name(path: &str) -> &str {
    let mut names = path.rsplit('/');
    let name = names.next().unwrap_or(path);
    names.next().filter(|_| is_package_file(name)).unwrap_or_else(|| stem(name))
}

/// Scores the words of each path.
pub(super) fn score<'s>(
    snapshot: &'s Snapshot<'s>,
    query: &Query,
    rarities: &mut [Rarity],
    pool: &mut Pool<'_, 's>,
) {
    let table = snapshot.layout(|| PathTerms::new(snapshot));
    let per_term = table.paths.len() as f32 / table.total_terms.max(1) as f32;
    let mut scores = vec![(0.0_f32, 0.0_f32); table.paths.len()];
    for (term, known) in query.terms.iter().zip(rarities) {
        // A file's name defines its words as much as a function's does.
        if table.in_names.contains(&term.item) {
            (known.is_absent, known.is_defined) = (false, true);
        }
        let rarity = table.rarity(term.item);
        for &number in table.holders.get(&term.item).into_iter().flatten() {
            let number = number as usize;
            let credit = rarity * saturate(1.0, f32::from(table.paths[number].1) * per_term);
            scores[number].0 += term.weight * credit;
            scores[number].1 += f32::from(term.in_title) * credit;
        }
    }
    let matches = table.paths.iter().zip(scores).filter(|(_, scores)| scores.0 > 0.0);
    let rarest = rarity(1, table.paths.len());
    for ((path, _), (all, title)) in
        matches.k_largest_by(MAX_MATCHES, |a, b| a.1.0.total_cmp(&b.1.0))
    {
        let Some(features) = snapshot.file(path).map(|file| pool.features(file)) else { continue };
        (features[Feature::Path], features[Feature::PathTitle]) = (all, title);
        let (mut whole, mut held) = (0.0, 0.0);
        terms::scan(own_name(path), |_, words| {
            for term in &words.parts {
                let rarity = table.rarity(*term);
                whole += rarity;
                held += rarity * f32::from(query.positions.contains_key(term));
            }
        });
        features[Feature::OwnName] = held / f32::max(whole, f32::EPSILON);
        features[Feature::RareName] = if held == whole { (held / rarest).min(2.0) } else { 0.0 };
    }
}
