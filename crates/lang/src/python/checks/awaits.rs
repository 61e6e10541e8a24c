//! What a call of an `async def` gives.

use sextant_facts::Flags;
use sextant_resolve::Definition;
use sextant_verify::checks::AwaitChecks;
use sextant_verify::view::TreeFacts;

use crate::python::Python;

impl AwaitChecks for Python {
    fn refuses_dropped_call(&self) -> bool {
        true
    }

    fn pending_result(&self) -> &'static str {
        "coroutine"
    }

    fn pending_result_has(&self, _: TreeFacts<'_, '_>, member: &str) -> bool {
        matches!(member, "send" | "throw" | "close")
            || member.starts_with("cr_")
            || member.starts_with("__")
    }

    fn runs_unawaited(&self) -> bool {
        false
    }

    /// A class's decorator or metaclass may wrap each of its methods.
    fn may_replace_result(&self, function: Definition<'_>) -> bool {
        function.has(Flags::DECORATED)
            || function
                .owner()
                .is_some_and(|it| it.has(Flags::DECORATED) && !it.has(Flags::KEEPS_MEMBERS))
    }
}
