//! How a name can exist that no file declares.

use sextant_facts::{Expr, Flags, Import, Kind, Origin, ReceiverForm, Reference, Role};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution};
use sextant_verify::checks::NameChecks;
use sextant_verify::names::{
    Candidate, Dangling, Doubt, Evidence, Proof, Suspicion, base_name, doubt_if,
};

use crate::nominal::Names;
use crate::nominal::rules::is_top_level;

/// How many other files are searched for signs of a package's unseen types.
const MAX_WITNESSES: usize = 24;

impl NameChecks for Names {
    fn transforms_module(&self, _: &str) -> bool {
        false
    }

    fn survives_failure_of(&self, _: &Import) -> bool {
        false
    }

    fn examine_bare_name(&self, _: &Candidate<'_, '_>) -> Option<Evidence> {
        None
    }

    /// Whatever is not found is taken for a library's, so a name that was the project's until the
    /// change is worth a second look.
    fn examine_member(&self, used: &Candidate<'_, '_>) -> Option<Evidence> {
        let is_unbound = used.free_scope().is_some() && (self.may_lack_import)(used);
        Some(if is_unbound { Suspicion::Unbound } else { Suspicion::Disturbed }.into())
    }

    fn examine_resolved<'s>(
        &self,
        used: &Candidate<'_, 's>,
        found: Definition<'s>,
    ) -> Option<Evidence> {
        // A generated accessor may bear the very name of its field.
        let is_accessor = found.kind() == Kind::Field
            && (used.role() == Role::Call || used.reference().receiver == ReceiverForm::Path);
        let is_hidden = found.has(Flags::PRIVATE)
            && !is_accessor
            && found.name() == used.name()
            && found.file.language() == used.source.file.language()
            && !used.role().is_tentative()
            && !matches!(used.role(), Role::Key | Role::Import);
        is_hidden.then(|| Proof::private_item(used, found))?.map(Evidence::from)
    }

    fn sees_every_global(&self, _: &Candidate<'_, '_>) -> bool {
        false
    }

    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
        self.rule_out_other_builds(used)?;
        if used.evidence == Suspicion::Unbound.into() {
            return Ok(used.evidence);
        }
        let proof = used.proof().ok_or(Doubt("a library or a generator may supply it"))?;
        let folder = used.source.file.folder();
        doubt_if(
            used.is_missing_elsewhere(|other| other.folder() == folder),
            "untouched files of its package already count on it",
        )?;
        let is_value = used.role() == Role::Read
            && used.source.facts.member_after(used.id).is_none()
            && !self.types_are_values;
        if may_be_type(used.reference(), used.name()) && !is_value && !lacks_import(used) {
            let neighbours = used.tree.folder(folder).into_iter().flat_map(|it| it.files());
            let is_bare = |_: &str, it: &Reference| matches!(it.origin, Origin::Free(_));
            rule_out_unseen_types(used, neighbours, is_bare)?;
            (self.rule_out_generated_type)(used)?;
        }
        Ok(proof.into())
    }

    fn rule_out_other_builds(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        doubt_if(!(self.is_compiled)(used.tree, used.source.file), "no build takes in its file")
    }

    fn rule_out_module_member(&self, used: &Dangling<'_, '_>, _: &str) -> Result<(), Doubt> {
        let package = base_name(used.source.facts, used.reference());
        let importers = used.tree.files_using(package.rsplit('.').next().unwrap_or(package));
        let is_its = |base: &str, it: &Reference| {
            matches!(it.origin, Origin::Member(Expr::Module(_))) && base == package
        };
        rule_out_unseen_types(used, importers.into_iter(), is_its)?;
        doubt_if(!used.name().starts_with(char::is_uppercase), "it may be a package")?;
        self.rule_out_new_library(used)?;
        (self.rule_out_generated_type)(used)
    }

    fn rule_out_inline_member<'s>(
        &self,
        _: &Dangling<'_, 's>,
        _: Definition<'s>,
    ) -> Result<(), Doubt> {
        Err(Doubt("a namespace may go on in a library"))
    }

    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        owner: Definition<'s>,
    ) -> Result<(), Doubt> {
        rule_out_twin(used, owner)?;
        (self.rule_out_extension)(used)
    }
}

impl Names {
    /// A change to the build may bring in a library or a generator that has the name.
    pub(super) fn rule_out_new_library(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt> {
        let mut edited = used.change.edits().map(|it| it.now().file);
        doubt_if(edited.any(self.is_build_file), "the change to the build may supply it")
    }
}

/// Which of two types of one qualified name is compiled is up to the build.
pub(super) fn rule_out_twin<'s>(
    used: &Dangling<'_, 's>,
    owner: Definition<'s>,
) -> Result<(), Doubt> {
    let package = |it: Definition<'s>| it.facts.package_parts(Some(it.id));
    let has_it = |it: Definition<'s>| {
        !it.is_same(owner)
            && package(it) == package(owner)
            && it.members(used.name()).next().is_some()
    };
    doubt_if(
        used.tree.named(&owner.qualified_name()).into_iter().any(has_it),
        "another build declares its type differently",
    )
}

pub(super) fn may_be_type(used: &Reference, name: &str) -> bool {
    let is_constant =
        name.len() > 1 && !name.contains(char::is_lowercase) && used.role == Role::Read;
    matches!(used.role, Role::Type | Role::Inherit | Role::Decorator | Role::Qualifier)
        || (name.starts_with(char::is_uppercase) && !is_constant && used.role != Role::Write)
}

/// Whether the name is one that other files declare or import, as this one may have done before.
fn lacks_import<'s>(used: &Dangling<'_, 's>) -> bool {
    let before = used.change.before();
    let imports_it = |file: &'s File| {
        let facts = before.facts(file);
        let is_its = |it: &Reference| it.role == Role::Import && facts[it.name] == *used.name();
        let mut imports = facts.references().filter(|(_, it)| is_its(it));
        imports.any(|(id, _)| matches!(before.reference(file, id), Resolution::External))
    };
    used.tree.named(used.name()).into_iter().any(is_top_level)
        || before.files_using(used.name()).into_iter().take(MAX_WITNESSES).any(imports_it)
}

/// A package may go on in a library, or in generated code. Files that were there before show it,
/// by using types of it that no file declares. `is_its` is given the name before a use, and the use.
fn rule_out_unseen_types<'s>(
    used: &Dangling<'_, 's>,
    witnesses: impl Iterator<Item = &'s File>,
    is_its: impl Fn(&str, &Reference) -> bool,
) -> Result<(), Doubt> {
    let before = used.change.before();
    let counts_on_one = |file: &'s File| {
        let facts = before.facts(file);
        let names_type =
            |it: &Reference| may_be_type(it, &facts[it.name]) && is_its(base_name(facts, it), it);
        let mut types = facts.references().filter(|(_, it)| names_type(it));
        // One that the project does define was a fault.
        types.any(|(id, it)| {
            before.reference(file, id).proof().is_some()
                && used.tree.files_defining(&facts[it.name]).is_empty()
        })
    };
    let kin = witnesses.filter(|it| it.language() == used.source.file.language());
    let mut earlier = kin.filter_map(|it| before.file(it.path())).take(MAX_WITNESSES);
    doubt_if(earlier.any(counts_on_one), "its package has types that are out of sight")
}
