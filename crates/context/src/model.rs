//! A fitted function of some features: a weighted sum, and one hidden layer for how they interact.
//!
//! Its table has a row for each feature, then `bias` and `out`. The first column is the weighted
//! sum, and each other is a rectified unit. `eval/fit.py` writes the tables.

/// Declares an enum of features, with each one's name in the tables and its meaning for people.
/// One that describes the prompt, and is no reason for anything, has an empty meaning.
macro_rules! features {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// One input of the model.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature {
            $($variant,)*
        }

        pub(crate) const NAMES: &[&str] = &[$($name,)*];
        const MEANINGS: &[&str] = &[$($meaning,)*];

        /// A number for each [`Feature`].
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Features(pub(crate) [f32; NAMES.len()]);

        impl Features {
            pub(crate) const NONE: Self = Self([0.0; NAMES.len()]);

            /// What raises `model`'s score most, in words.
            #[allow(dead_code, reason = "not every model is explained")]
            pub(crate) fn reasons(&self, model: &$crate::model::Model) -> String {
                model.reasons(&self.0, MEANINGS)
            }
        }

        impl std::ops::Index<Feature> for Features {
            type Output = f32;

            #[inline]
            fn index(&self, feature: Feature) -> &f32 {
                &self.0[feature as usize]
            }
        }

        impl std::ops::IndexMut<Feature> for Features {
            #[inline]
            fn index_mut(&mut self, feature: Feature) -> &mut f32 {
                &mut self.0[feature as usize]
            }
        }
    };
}
pub(crate) use features;

/// The model in `weights/NAME.tsv`, over the features declared beside it.
macro_rules! fitted {
    ($name:literal) => {
        std::sync::LazyLock::new(|| {
            let table =
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/weights/", $name, ".tsv"));
            $crate::model::Model::read(table, NAMES)
        })
    };
}
pub(crate) use fitted;

use itertools::Itertools;

const MAX_REASONS: usize = 4;

#[derive(Debug)]
pub(crate) struct Model {
    /// The first is not rectified.
    units: Vec<Unit>,
}

#[derive(Debug)]
struct Unit {
    weights: Vec<f32>,
    bias: f32,
    out: f32,
}

impl Model {
    /// A feature that `table` lacks weighs nothing, so that a new one can be measured before its fit.
    pub(crate) fn read(table: &str, names: &[&str]) -> Self {
        let row = |name: &str| {
            let cells = table.lines().find_map(|row| row.strip_prefix(name)?.strip_prefix('\t'));
            let cells = cells.into_iter().flat_map(|cells| cells.split('\t'));
            cells.filter_map(|cell| cell.parse::<f32>().ok()).collect_vec()
        };
        let rows = names.iter().map(|name| row(name)).collect_vec();
        let units = row("bias").into_iter().zip(row("out")).enumerate().map(|(at, (bias, out))| {
            let weights = rows.iter().map(|row| row.get(at).copied().unwrap_or(0.0)).collect();
            Unit { weights, bias, out }
        });
        Self { units: units.collect() }
    }

    pub(crate) fn score(&self, values: &[f32]) -> f32 {
        let outputs = self.units.iter().enumerate().map(|(at, unit)| {
            let sum = unit.bias + dot(&unit.weights, values);
            unit.out * if at == 0 { sum } else { sum.max(0.0) }
        });
        outputs.sum()
    }

    /// The meanings of the features without which the score would fall most.
    pub(crate) fn reasons(&self, values: &[f32], meanings: &[&str]) -> String {
        let score = self.score(values);
        let credits = meanings.iter().enumerate().filter(|(_, meaning)| !meaning.is_empty());
        let credits = credits.map(|(at, meaning)| {
            let mut others = values.to_vec();
            others[at] = 0.0;
            (meaning, score - self.score(&others))
        });
        let main =
            credits.filter(|(_, credit)| *credit > 0.05).sorted_by(|a, b| b.1.total_cmp(&a.1));
        main.take(MAX_REASONS)
            .map(|(meaning, credit)| format!("{meaning} ({credit:+.1})"))
            .join("; ")
    }
}

#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The probability that has these log odds.
pub(crate) fn chance(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

/// Maps any amount into 0 to 1.
pub(crate) fn squash(amount: f32) -> f32 {
    amount / (1.0 + amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hidden_units_are_rectified() {
        let model =
            Model::read("a\t1\t1\nb\t-2\t-1\nbias\t0.5\t0\nout\t1\t3\n", &["b", "new", "a"]);
        assert_eq!(model.score(&[1.0, 9.0, 0.0]), -1.5);
        assert_eq!(model.score(&[0.0, 9.0, 1.0]), 4.5);
    }
}
