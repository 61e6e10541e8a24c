//! Overloads and partial types are not told from duplicates, so none is reported.

use sextant_facts::{Symbol, SymbolId};
use sextant_resolve::Definition;
use sextant_verify::checks::DuplicateChecks;
use sextant_verify::view::{FileFacts, TreeFacts};

use super::BasicChecks;

impl DuplicateChecks for BasicChecks {
    fn must_be_unique(&self, _: FileFacts<'_>, _: &Symbol) -> bool {
        false
    }

    fn clash<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>, _: Definition<'s>) -> bool {
        false
    }

    fn clashes_across_scopes<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        _: FileFacts<'s>,
        _: &[SymbolId],
        _: &dyn Fn(&Symbol) -> bool,
    ) -> Vec<(SymbolId, Definition<'s>)> {
        Vec::new()
    }

    fn may_be_built_apart(&self, _: FileFacts<'_>, _: FileFacts<'_>) -> bool {
        true
    }
}
