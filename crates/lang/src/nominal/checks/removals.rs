//! Which files a change can break, and what may stand in for a definition that it removed.

use sextant_facts::{Expr, Flags, Kind, Origin, Span};
use sextant_index::File;
use sextant_resolve::language::Value;
use sextant_resolve::{Definition, Resolution};
use sextant_verify::checks::{Audience, Members, NameChecks, ReachChecks, RemovalChecks};
use sextant_verify::names::{Dangling, Doubt, Removal, Was, doubt_if};
use sextant_verify::view::{EditFacts, TreeFacts};

use super::names::rule_out_twin;
use crate::nominal::Names;
use crate::nominal::rules::is_top_level;

impl ReachChecks for Names {
    fn module_name<'f>(&self, file: &'f File) -> &'f str {
        file.name().split('.').next().unwrap_or_default()
    }

    fn audience(&self, binding: Definition<'_>) -> Audience {
        if matches!(binding.kind(), Kind::Import | Kind::Module) {
            Audience::Nobody
        } else {
            Audience::Users
        }
    }

    fn types_belong_to_folder(&self) -> bool {
        true
    }

    fn fields_are_parameters(&self, of: Definition<'_>) -> bool {
        of.has(Flags::RECORD)
    }

    fn is_compiled(&self, tree: TreeFacts<'_, '_>, file: &File) -> bool {
        (self.is_compiled)(tree, file)
    }
}

impl Names {
    /// Whether a name meant a type or an extension of the project, and means none of a library's now.
    fn lost_for_good(&self, used: &Dangling<'_, '_>) -> bool {
        let is_imported = |it: Definition<'_>| {
            (it.kind().is_type() && is_top_level(it)) || it.has(Flags::EXTENSION)
        };
        matches!(used.was, Was::Definition(was) if is_imported(was))
            && used.tree.reference(used.source.file, used.id) == Resolution::External
            && self.rule_out_new_library(used).is_ok()
            && (self.rule_out_library_type)(used).is_ok()
    }
}

impl RemovalChecks for Names {
    fn members(&self, _: &File) -> Members {
        Members::Fixed
    }

    fn share_namespace(&self, one: Kind, other: Kind) -> bool {
        one.is_type() == other.is_type() && one.is_callable() == other.is_callable()
    }

    fn may_define_unseen_names(&self, edit: EditFacts<'_, '_>) -> bool {
        edit.now().facts.decorators.iter().any(|it| edit.wrote(it.span.start))
    }

    fn is_standard_member(&self, _: &str) -> bool {
        false
    }

    fn rule_out_global(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        self.rule_out_other_builds(used)?;
        let Was::Definition(was) = used.was else { return Ok(()) };
        if is_top_level(was) && used.tree.named(was.name()).is_empty() {
            self.rule_out_new_library(used)?;
        }
        if used.proof().is_some() || self.lost_for_good(used) {
            return Ok(());
        }
        // No base can have lent a method that was private, unless the base is new. Nor does a
        // library lend a field that is named as a private one.
        let keeps_bases = |edit: EditFacts<'_, '_>| {
            let facts = edit.now().facts;
            let mut types = facts.symbols.iter().filter(|it| it.kind.is_type());
            !types.any(|it| edit.touches(Span::new(it.at, it.header_end.max(it.at))))
        };
        let was_own = (was.kind().is_callable() || was.name().starts_with('_'))
            && was.has(Flags::PRIVATE)
            && used.edit.is_some_and(keeps_bases);
        let is_unseen =
            matches!(used.tree.reference(used.source.file, used.id), Resolution::External);
        doubt_if(!was_own || !is_unseen, "a library may have a namesake")
    }

    /// The project's last file of a package is gone, so that the package looks like a library's.
    fn lost_export<'s>(&self, used: &Dangling<'_, 's>, _: &Removal<'s>) -> bool {
        if !used.is_member()
            || matches!(used.was, Was::Definition(was) if was.has(Flags::EXTENSION))
        {
            return self.lost_for_good(used);
        }
        matches!(used.reference().origin, Origin::Member(Expr::Module(_)))
            && matches!(used.base(), Some(Resolution::External))
            && self.rule_out_new_library(used).is_ok()
    }

    fn rule_out_other_owner<'s>(
        &self,
        used: &Dangling<'_, 's>,
        _: &Removal<'s>,
    ) -> Result<(), Doubt> {
        self.rule_out_other_builds(used)?;
        used.receiver().map_or(Ok(()), |owner| rule_out_twin(used, owner))
    }

    fn rule_out_inheritance<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt> {
        let receiver = used.receiver().ok_or(Doubt("the type of its receiver is unknown"))?;
        let has_namesake = |it: &Value<'s>| matches!(it, Value::Object(of, _) if of.members(used.name()).next().is_some());
        doubt_if(
            used.tree.ancestors_of(receiver).iter().any(has_namesake),
            "a base has a member of this name",
        )?;
        let is_plain_rename =
            removal.is_rename() && !removal.was_override() && removal.is_final(used.change, self);
        doubt_if(!is_plain_rename, "a library's base or a generator may have the member")
    }
}
