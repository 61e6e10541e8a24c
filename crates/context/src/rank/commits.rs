//! The features that git history gives: what changes often, lately, and for like reasons.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_index::History;

use super::Candidate;
use super::features::{Feature, rarity, saturate};
use super::query::Query;
use crate::paths::ending;

/// A commit this far back counts half as much as the newest.
const HALF_LIFE_COMMITS: f32 = 150.0;

pub(super) fn score(history: &History, query: &Query, candidates: &mut [Candidate<'_>]) {
    if history.commits.is_empty() {
        return;
    }
    let places: FxHashMap<_, _> = candidates
        .iter()
        .enumerate()
        .map(|(place, candidate)| (candidate.file.path(), place))
        .collect();
    let matched: Vec<Vec<usize>> = history
        .commits
        .iter()
        .map(|commit| {
            commit.terms.iter().filter_map(|term| query.positions.get(term).copied()).collect()
        })
        .collect();
    let mut holders = vec![0; query.terms.len()];
    matched.iter().flatten().for_each(|&term| holders[term] += 1);
    let worth: Vec<_> = query
        .terms
        .iter()
        .zip(holders)
        .map(|(term, holders)| term.weight * rarity(holders, matched.len()))
        .collect();

    let mut uses: FxHashMap<(usize, usize), f32> = FxHashMap::default();
    for (age, (commit, terms)) in history.commits.iter().zip(&matched).enumerate() {
        let focus = 1.0 / (commit.paths.len() as f32).sqrt();
        let recency = 1.0 / (1.0 + age as f32 / HALF_LIFE_COMMITS);
        let likeness = terms.iter().map(|&term| worth[term]).sum::<f32>()
            * saturate(1.0, commit.terms.len() as f32 / 12.0);
        for &place in commit.paths.iter().filter_map(|path| places.get(path.as_str())) {
            let features = &mut candidates[place].features;
            features[Feature::Churn] += focus * recency;
            features[Feature::Fresh] =
                features[Feature::Fresh].max(focus.sqrt() / (1.0 + age as f32 / 5.0));
            features[Feature::Precedent] =
                features[Feature::Precedent].max(likeness * focus.sqrt() * recency.sqrt());
            for &term in terms {
                *uses.entry((place, term)).or_default() += focus * recency.sqrt();
            }
        }
    }
    for ((place, term), count) in uses {
        let features = &mut candidates[place].features;
        features[Feature::Messages] +=
            worth[term] * saturate(count, features[Feature::Churn].sqrt());
    }
    // Where documents are the product, many commits change nothing else.
    let alone = history
        .commits
        .iter()
        .filter_map(|it| it.paths.iter().map(|path| ending(path)).all_equal_value().ok());
    let alone = alone.counts();
    for candidate in candidates {
        let commits = alone.get(ending(candidate.file.path())).copied().unwrap_or(0);
        candidate.features[Feature::KindShare] =
            (commits as f32 / (history.commits.len() + 10) as f32).sqrt();
        candidate.features[Feature::HasHistory] = (history.commits.len() as f32).ln_1p() / 7.0;
        candidate.features[Feature::Churn] = candidate.features[Feature::Churn].ln_1p();
    }
}
