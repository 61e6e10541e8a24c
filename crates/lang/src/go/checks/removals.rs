//! What may stand in for a definition that a change removed.

use sextant_facts::Kind;
use sextant_index::File;
use sextant_verify::checks::{Members, RemovalChecks};
use sextant_verify::names::{Dangling, Doubt, Removal, doubt_if};
use sextant_verify::view::EditFacts;

use super::names::rule_out_generated_code;
use crate::go::Go;

impl RemovalChecks for Go {
    fn members(&self, _: &File) -> Members {
        Members::Fixed
    }

    fn share_namespace(&self, _: Kind, _: Kind) -> bool {
        true
    }

    fn may_define_unseen_names(&self, _: EditFacts<'_, '_>) -> bool {
        false
    }

    fn is_standard_member(&self, _: &str) -> bool {
        false
    }

    /// A change may hand a definition over to a generator, by adding its input or its directive.
    fn rule_out_global(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        let folder = used.source.file.folder();
        let feeds_generator = |edit: EditFacts<'_, '_>| {
            let file = edit.now().file;
            file.folder() == folder
                && (!sextant_resolve::is_deep(file) || edit.writes_name("go:generate"))
        };
        if used.change.edits().any(feeds_generator) {
            rule_out_generated_code(used, folder)
        } else {
            Ok(())
        }
    }

    fn lost_export<'s>(&self, _: &Dangling<'_, 's>, _: &Removal<'s>) -> bool {
        false
    }

    fn rule_out_other_owner<'s>(&self, _: &Dangling<'_, 's>, _: &Removal<'s>) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_inheritance<'s>(
        &self,
        _: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt> {
        doubt_if(!removal.is_rename(), "an embedded type from a library may have the member")
    }
}
