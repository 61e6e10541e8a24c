//! What `missing-case` asks.

use sextant_facts::Reference;
use sextant_resolve::Definition;

use crate::view::{FileFacts, TreeFacts};

/// When a `match` that must be exhaustive may still leave a variant out.
pub trait MatchChecks: Sync {
    /// Whether the name in a pattern, which leads to `variant`, leads to that enumeration in every
    /// build, and the enumeration has the variants that are written in it.
    fn is_settled<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        name: &'s Reference,
        variant: Definition<'s>,
    ) -> bool;

    /// Whether a variant needs an arm: it is in every build, and a value of it can exist.
    fn needs_arm<'s>(&self, tree: TreeFacts<'_, 's>, variant: Definition<'s>) -> bool;
}
