//! Names that nothing uses.

use sextant_facts::Flags;
use sextant_resolve::Definition;
use sextant_verify::checks::UnusedChecks;
use sextant_verify::view::TreeFacts;

use super::BasicChecks;

impl UnusedChecks for BasicChecks {
    fn refuses_unused_imports(&self) -> bool {
        false
    }

    fn refuses_unused_variables(&self) -> bool {
        false
    }

    fn may_use_variable<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>) -> bool {
        true
    }

    fn may_use_import<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>) -> bool {
        true
    }

    /// Uses are matched by name alone, and frameworks make many that no file spells.
    fn is_called_implicitly(&self, _: &str) -> bool {
        true
    }

    fn is_private_function(&self, _: &str, _: Flags) -> bool {
        false
    }
}
