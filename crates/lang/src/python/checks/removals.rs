//! What may stand in for a definition that a change removed.

use sextant_facts::{Kind, Role, ScopeId};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_verify::checks::{Members, RemovalChecks};
use sextant_verify::names::classes::rule_out_inherited_method;
use sextant_verify::names::{Dangling, Doubt, Removal, doubt_if};
use sextant_verify::view::EditFacts;

use super::records::{Maker, Record, rule_out_other_class};
use super::{django, fixtures, globals};
use crate::python::Python;
use crate::python::resolve::bases::STANDARD_MEMBERS;

impl RemovalChecks for Python {
    fn members(&self, _: &File) -> Members {
        Members::Assignable
    }

    fn share_namespace(&self, _: Kind, _: Kind) -> bool {
        true
    }

    fn may_define_unseen_names(&self, edit: EditFacts<'_, '_>) -> bool {
        ["__getattr__", "__getattribute__", "setattr", "__setattr__", "globals"]
            .iter()
            .any(|name| edit.writes_name(name))
    }

    fn is_standard_member(&self, name: &str) -> bool {
        STANDARD_MEMBERS.contains(name)
    }

    fn rule_out_global(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        if used.role() == Role::Injected {
            return fixtures::rule_out_other_provider(used);
        }
        doubt_if(globals::may_be_supplied(used)?, "a host or a loader may supply it in its place")
    }

    /// The resolver allows for a submodule that a build supplies, which a definition was not.
    fn lost_export<'s>(&self, used: &Dangling<'_, 's>, removal: &Removal<'s>) -> bool {
        let is_closed = |home: EditFacts<'_, 's>| {
            let facts = home.now().facts;
            !facts[ScopeId::FILE].is_open && facts.globs.is_empty()
        };
        !used.is_written()
            && removal.was.facts.globs.is_empty()
            && used.change.edit(removal.was.file.path()).is_some_and(is_closed)
            && removal.is_final(used.change, self)
    }

    fn rule_out_other_owner<'s>(&self, _: &Dangling<'_, 's>, _: &Removal<'s>) -> Result<(), Doubt> {
        Ok(())
    }

    fn rule_out_inheritance<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt> {
        // `__name` is compiled to `_Class__name`, which no base has. `_name` is only a convention.
        if used.name().starts_with("__")
            && !used.name().ends_with("__")
            && removal.was.kind() == Kind::Method
        {
            return Ok(());
        }
        if let Some(record) = used.receiver().and_then(|class| Record::of(used.tree, class)) {
            // A method can override only what Django names after a field, such as `get_kind_display`.
            let had_it_alone = removal.was.kind() == Kind::Field
                || (removal.is_rename() && !used.name().starts_with("get_"));
            if record.maker == Maker::Django && had_it_alone {
                let is_replaced = django::may_replace(used.change, &record, used.name());
                doubt_if(is_replaced, "Django may supply it in the field's place")?;
            } else {
                record.rule_out_supplied(used.tree, used.name())?;
            }
            return rule_out_other_class(used, &record);
        }
        let answers_any_name = |class: Definition<'s>| {
            ["__getattr__", "__getattribute__"]
                .iter()
                .any(|hook| class.members(hook).next().is_some())
        };
        doubt_if(
            !removal.is_rename() && used.receiver().is_some_and(answers_any_name),
            "its class answers to any name",
        )?;
        rule_out_inherited_method(used, removal)
    }
}
