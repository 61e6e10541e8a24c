//! How an author says that a fault is meant.

use sextant_verify::Rule;
use sextant_verify::checks::{Comments, WaiverChecks};

use crate::typescript::TypeScript;

impl WaiverChecks for TypeScript {
    fn is_waived(&self, rule: Rule, comments: &Comments) -> bool {
        let Comments { beside, above, heading } = comments;
        let is_expected = above.contains("@ts-expect-error");
        let quiets_compiler =
            is_expected || above.contains("@ts-ignore") || heading.contains("@ts-nocheck");
        let quiets_linter = [beside, above].iter().any(|it| it.contains("eslint-disable"));
        match rule {
            Rule::MissingModule | Rule::RemovedName => is_expected,
            Rule::MissingName
            | Rule::CallMismatch
            | Rule::LiteralMismatch
            | Rule::UnmetInterface => quiets_compiler,
            Rule::MissingAwait => quiets_compiler || quiets_linter,
            Rule::UndefinedName | Rule::DuplicateDefinition => quiets_compiler || quiets_linter,
            _ => false,
        }
    }

    fn expects_broken_code(&self, _: &str) -> bool {
        false
    }
}
