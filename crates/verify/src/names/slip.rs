//! How a name that nothing binds differs from one that was perhaps meant.

use itertools::Itertools;

use crate::words::near_miss;

/// A likeness between two names. The earlier kinds are the less likely to be chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// Two letters changed places, or some changed case: `itmes`.
    Swap,
    /// One letter was added, dropped or changed: `totl`.
    Letter,
    /// One name is the plural of the other. A variable is often named so after a global.
    Plural,
    /// The first letter differs, or several do: `Stripe` beside `stripe`.
    Loose,
}

impl Slip {
    /// How `written` differs from `meant`; none if the two are the same, or not alike.
    pub fn between(written: &str, meant: &str) -> Option<Self> {
        near_miss(written, [meant])?;
        let (ours, theirs) = (written.to_lowercase(), meant.to_lowercase());
        let is_close = written.chars().next() == meant.chars().next()
            && strsim::osa_distance(&ours, &theirs) <= 1;
        Some(if !is_close {
            Self::Loose
        } else if ours.chars().sorted().eq(theirs.chars().sorted()) {
            Self::Swap
        } else if ours.strip_suffix('s') == Some(&theirs) || theirs.strip_suffix('s') == Some(&ours)
        {
            Self::Plural
        } else {
            Self::Letter
        })
    }

    /// The one of `names` that `written` is most like, and how it differs.
    pub fn among<'n>(
        written: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Option<(Self, &'n str)> {
        names.into_iter().filter_map(|meant| Some((Self::between(written, meant)?, meant))).min()
    }
}

#[cfg(test)]
mod tests {
    use super::Slip;

    #[test]
    fn each_likeness_has_its_kind() {
        for (written, meant, expected) in [
            ("itmes", "items", Some(Slip::Swap)),
            ("userid", "userId", Some(Slip::Swap)),
            ("hass", "hash", Some(Slip::Letter)),
            ("moment", "moments", Some(Slip::Plural)),
            ("targets", "target", Some(Slip::Plural)),
            ("Stripe", "stripe", Some(Slip::Loose)),
            ("total", "total", None),
            ("total", "price", None),
        ] {
            assert_eq!(Slip::between(written, meant), expected, "{written}");
        }
        assert_eq!(Slip::among("form", ["forms", "from", "farm"]), Some((Slip::Swap, "from")));
    }
}
