//! How an author says that a fault is meant.

use sextant_verify::Rule;
use sextant_verify::checks::{Comments, WaiverChecks};

use super::BasicChecks;

impl WaiverChecks for BasicChecks {
    fn is_waived(&self, _: Rule, _: &Comments) -> bool {
        false
    }

    fn expects_broken_code(&self, _: &str) -> bool {
        false
    }
}
