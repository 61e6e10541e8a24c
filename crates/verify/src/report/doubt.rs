//! Errors from changes that may or may not be the agent's.

use rustc_hash::FxHashSet;
use sextant_index::Root;

use super::{Finding, Report, Severity};

impl Report {
    pub(crate) fn doubtful(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_doubtful)
    }

    /// Adds, as warnings, the further errors of a report that counts those changes too.
    pub(crate) fn with_doubtful(mut self, wider: Self, root: &Root) -> Self {
        let place = |it: &Finding| (it.rule.clone(), it.path.clone(), it.line, it.column);
        let known: FxHashSet<_> = self.findings.iter().map(place).collect();
        for error in wider.errors().filter(|error| !known.contains(&place(error))) {
            self.findings.push(Finding {
                severity: Severity::Warning,
                message: format!("{} (perhaps not the agent's doing)", error.message),
                is_doubtful: true,
                ..error.clone()
            });
        }
        self.coverage.extend(wider.coverage);
        self.rendered(root)
    }
}
