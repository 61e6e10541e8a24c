//! What is measured of each file, and how the measures add up to a score.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

macro_rules! features {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// One measure of how well a file fits a prompt.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature {
            $(#[doc = $meaning] $variant,)*
        }

        /// The name of each feature, as in `weights.tsv`.
        pub const FEATURE_NAMES: &[&str] = &[$($name,)*];
        const MEANINGS: &[&str] = &[$($meaning,)*];
    };
}

features! {
    Body "body" "holds the prompt's words",
    Topic "topic" "holds the first line's topic",
    Docs "docs" "its comments hold the words",
    Names "names" "its definitions are named with the words",
    Path "path" "its path holds the words",
    PathTitle "path_title" "its path holds the first line's words",
    TopSymbol "top_symbol" "defines a name in the prompt at its top level",
    CodeSymbol "code_symbol" "defines a name written as code",
    TitleSymbol "title_symbol" "defines a name in the first line",
    Frame "frame" "is in the stack trace",
    Mention "mention" "is named by path",
    Module "module" "is named as a module",
    Chunk "chunk" "one definition holds the words",
    Coverage "coverage" "one definition lacks few of the first line's words",
    Heading "heading" "one definition is named with the words",
    HeadingTitle "heading_title" "one definition is named with the first line's words",
    Bigram "bigram" "holds pairs of the words",
    Verbatim "verbatim" "holds the names written as code",
    Qualified "qualified" "defines a member that is named with its owner",
    TitleBigram "title_bigram" "holds pairs of the first line's words",
    Logic "logic" "is dense with branches",
    ChunkSize "chunk_size" "the best definition is long",
    Churn "churn" "changes often",
    Fresh "fresh" "changed lately",
    Messages "messages" "its commits use the words",
    Precedent "precedent" "a like commit changed it",
    Aside "aside" "is an example, a script or vendored",
    Size "size" "is large",
    DocShare "doc_share" "is mostly comments",
}

const COUNT: usize = FEATURE_NAMES.len();

/// A number for each [`Feature`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features(pub(crate) [f32; COUNT]);

impl Features {
    pub(super) const NONE: Self = Self([0.0; COUNT]);

    /// The weights for a prompt whose `length` runs from 0, a few words, to 1, a long report.
    pub(crate) fn weights(length: f32) -> Self {
        static ENDS: LazyLock<[(f32, f32); COUNT]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                fitted(FEATURE_NAMES[index]).expect("weights.tsv has a row for each feature")
            })
        });
        Self(ENDS.map(|(short, long)| short + (long - short) * length))
    }

    pub(crate) fn dot(&self, weights: &Self) -> f32 {
        self.0.iter().zip(&weights.0).map(|(value, weight)| value * weight).sum()
    }

    /// What each feature adds to the score, in words, largest first.
    pub(crate) fn reasons(&self, weights: &Self) -> Vec<(&'static str, f32)> {
        let mut reasons: Vec<_> =
            (0..COUNT).map(|index| (MEANINGS[index], self.0[index] * weights.0[index])).collect();
        reasons.sort_by(|a, b| b.1.total_cmp(&a.1));
        reasons
    }
}

fn fitted(name: &str) -> Option<(f32, f32)> {
    let row = include_str!("weights.tsv")
        .lines()
        .find_map(|row| row.strip_prefix(name)?.strip_prefix('\t'))?;
    let (short, long) = row.split_once('\t')?;
    Some((short.parse().ok()?, long.parse().ok()?))
}

impl Index<Feature> for Features {
    type Output = f32;

    #[inline]
    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Features {
    #[inline]
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

/// BM25's weight for a term that `holders` of `total` documents hold.
pub(super) fn rarity(holders: usize, total: usize) -> f32 {
    (1.0 + (total.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// BM25's usual credit for `count` uses in a document `relative_length` times the mean.
#[inline]
pub(super) fn saturate(count: f32, relative_length: f32) -> f32 {
    count * 2.2 / (count + 1.2 * (0.25 + 0.75 * relative_length))
}

/// Maps any amount into 0 to 1.
pub(super) fn squash(amount: f32) -> f32 {
    amount / (1.0 + amount)
}
