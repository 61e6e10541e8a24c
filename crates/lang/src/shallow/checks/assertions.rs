//! How tests assert, and how they are skipped.

use sextant_verify::checks::AssertionChecks;

use super::BasicChecks;

impl AssertionChecks for BasicChecks {
    fn assertion_prefixes(&self) -> &'static [&'static str] {
        &["raises", "Error", "Fatal", "Fail"]
    }

    fn skipping_marks(&self) -> &'static [&'static str] {
        &["skip", "xit", "ignore"]
    }

    fn skipping_calls(&self) -> &'static [&'static str] {
        &["skip"]
    }
}
