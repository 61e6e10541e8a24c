//! What `missing-await` asks.

use sextant_resolve::Definition;

use crate::view::TreeFacts;

/// What a call of an asynchronous function gives.
pub trait AwaitChecks: Sync {
    /// The language's word for it.
    fn pending_result(&self) -> &'static str;

    /// Whether it may have this member itself.
    fn pending_result_has(&self, tree: TreeFacts<'_, '_>, member: &str) -> bool;

    /// Whether the function's body runs though nothing awaits it.
    fn runs_unawaited(&self) -> bool;

    /// Whether the language's checkers refuse a call that is dropped, and do not merely warn.
    fn refuses_dropped_call(&self) -> bool;

    /// Whether something about the function, such as a decorator, may give its callers another value.
    fn may_replace_result(&self, function: Definition<'_>) -> bool;
}
