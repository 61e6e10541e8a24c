//! What may stand in for a definition that a change removed.

use sextant_facts::{Dialect, Flags, Kind, Role};
use sextant_index::File;
use sextant_verify::checks::{Members, RemovalChecks};
use sextant_verify::names::classes::rule_out_inherited_method;
use sextant_verify::names::{Dangling, Doubt, Removal, doubt_if};
use sextant_verify::view::EditFacts;

use super::globals;
use crate::typescript::TypeScript;
use crate::typescript::resolve::is_module;

impl RemovalChecks for TypeScript {
    fn members(&self, file: &File) -> Members {
        match file.dialect() {
            Dialect::TypeScript | Dialect::Tsx | Dialect::Angular => Members::Declared,
            _ => Members::Assignable,
        }
    }

    fn share_namespace(&self, _: Kind, _: Kind) -> bool {
        true
    }

    fn may_define_unseen_names(&self, edit: EditFacts<'_, '_>) -> bool {
        ["eval", "Proxy", "defineProperty", "defineProperties"]
            .iter()
            .any(|it| edit.writes_name(it))
    }

    fn is_standard_member(&self, _: &str) -> bool {
        false
    }

    fn rule_out_global(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        globals::rule_out_global(used)
    }

    /// A file that lost its last export reads as a script, of which the resolver proves nothing.
    fn lost_export<'s>(&self, used: &Dangling<'_, 's>, removal: &Removal<'s>) -> bool {
        let is_emptied = |home: EditFacts<'_, 's>| {
            let facts = home.now().facts;
            !facts.has_syntax_errors && !is_module(facts) && !facts.is_commonjs
        };
        used.role() == Role::Import
            && used.change.edit(removal.was.file.path()).is_some_and(is_emptied)
    }

    fn rule_out_other_owner<'s>(
        &self,
        used: &Dangling<'_, 's>,
        _: &Removal<'s>,
    ) -> Result<(), Doubt> {
        let is_attribute =
            used.role() == Role::Key && !super::properties::is_typed(used.source.file);
        doubt_if(is_attribute, "an attribute need not be a property")
    }

    fn rule_out_inheritance<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt> {
        // No `private` member shares its name with one of a base, and `#name` is never inherited.
        if removal.was.has(Flags::PRIVATE) || used.name().starts_with('#') {
            return Ok(());
        }
        if let Some(component) = used.receiver().filter(|it| it.kind() == Kind::Component) {
            return super::markup::rule_out_unseen_member(used, component);
        }
        rule_out_inherited_method(used, removal)
    }
}
