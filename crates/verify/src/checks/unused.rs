//! What `unused-import`, `unused-variable` and `unused-function` ask.

use sextant_facts::Flags;
use sextant_resolve::Definition;

use crate::view::TreeFacts;

/// What a language makes of names that nothing uses.
pub trait UnusedChecks {
    /// Whether the compiler refuses a file that does not use what it imports.
    fn refuses_unused_imports(&self) -> bool;

    /// Whether an import that no name leads to may be in use all the same.
    fn may_use_import<'s>(&self, tree: TreeFacts<'_, 's>, binding: Definition<'s>) -> bool;

    /// Whether the compiler refuses a local variable that nothing reads.
    fn refuses_unused_variables(&self) -> bool;

    /// Whether a local variable that no name leads to may be read all the same.
    fn may_use_variable<'s>(&self, tree: TreeFacts<'_, 's>, variable: Definition<'s>) -> bool;

    /// Whether the language itself, or custom, calls a function of this name.
    fn is_called_implicitly(&self, name: &str) -> bool;

    /// Whether a function is not meant for other modules.
    fn is_private_function(&self, name: &str, flags: Flags) -> bool;
}
