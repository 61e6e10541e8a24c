//! What a call of an `async` function gives.

use sextant_facts::Flags;
use sextant_resolve::Definition;
use sextant_verify::checks::AwaitChecks;
use sextant_verify::view::TreeFacts;

use super::properties::is_on_every_object;
use crate::typescript::TypeScript;

impl AwaitChecks for TypeScript {
    fn refuses_dropped_call(&self) -> bool {
        false
    }

    fn pending_result(&self) -> &'static str {
        "promise"
    }

    fn pending_result_has(&self, tree: TreeFacts<'_, '_>, member: &str) -> bool {
        let is_added = |it: &Definition<'_>| it.parent().is_some_and(|it| it.name() == "Promise");
        matches!(member, "then" | "catch" | "finally")
            || is_on_every_object(tree, member)
            || tree.named(member).iter().any(is_added)
    }

    fn runs_unawaited(&self) -> bool {
        true
    }

    fn may_replace_result(&self, function: Definition<'_>) -> bool {
        function.has(Flags::DECORATED)
    }
}
