//! The patterns by which a checker's settings name files.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use itertools::Itertools;
use sextant_index::tree::join;

/// The files that `patterns` name, or that lie in the folders which they name.
pub(crate) fn matcher(patterns: &[String]) -> GlobSet {
    let mut all = GlobSetBuilder::new();
    for pattern in patterns {
        // Only `*` and `?` are special.
        let pattern = pattern.split_inclusive(['*', '?']).map(|part| {
            let literal = part.trim_end_matches(['*', '?']);
            globset::escape(literal) + &part[literal.len()..]
        });
        let pattern: String = pattern.collect();
        for glob in [join(&pattern, "**"), pattern] {
            GlobBuilder::new(&glob)
                .literal_separator(true)
                .build()
                .into_iter()
                .for_each(|it| _ = all.add(it));
        }
    }
    all.build().unwrap_or_default()
}

/// The folder in which all that a pattern names lies.
pub(crate) fn stem(pattern: &str) -> String {
    pattern.split('/').take_while(|it| !it.contains(['*', '?'])).join("/")
}
