//! What the call of an `async fn` gives.

use sextant_facts::Kind;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;
use sextant_verify::checks::AwaitChecks;
use sextant_verify::view::TreeFacts;

use super::declarations::is_as_written;
use crate::rust::Rust;

/// Methods of results, options, strings and collections that no library is known to give a future.
static OF_FINISHED_VALUES: Words = Words::new(
    "unwrap expect unwrap_err expect_err unwrap_or unwrap_or_default ok ok_or ok_or_else is_ok \
    is_err is_some is_none is_some_and iter iter_mut into_iter len is_empty contains clone \
    to_string to_vec as_str as_bytes trim",
);

impl AwaitChecks for Rust {
    fn refuses_dropped_call(&self) -> bool {
        false
    }

    fn pending_result(&self) -> &'static str {
        "future"
    }

    /// Any library's trait may extend every future.
    fn pending_result_has(&self, tree: TreeFacts<'_, '_>, member: &str) -> bool {
        let is_in_trait =
            |it: Definition<'_>| it.owner().is_some_and(|it| it.kind() == Kind::Trait);
        !OF_FINISHED_VALUES.contains(member) || tree.named(member).into_iter().any(is_in_trait)
    }

    fn runs_unawaited(&self) -> bool {
        false
    }

    /// `#[tokio::main]` and its kind make a blocking function of it.
    fn may_replace_result(&self, function: Definition<'_>) -> bool {
        let facts = function.facts;
        facts.decorators_of(function.symbol()).iter().any(|it| facts[it.name] == *"main")
            || !std::iter::successors(Some(function), |it| it.parent()).all(is_as_written)
    }
}
