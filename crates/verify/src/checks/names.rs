//! What `removed-name`, `missing-name` and `undefined-name` ask. Every argument is a view of facts.
//!
//! A method named `rule_out_*` looks for one way in which a use could work after all, and returns
//! a [`Doubt`] if it finds one.

use sextant_facts::{Import, Kind};
use sextant_index::File;
use sextant_resolve::Definition;

use crate::names::{Candidate, Dangling, Doubt, Evidence, Removal};
use crate::view::{EditFacts, TreeFacts};

/// How a language's names can go missing.
pub trait NameChecks: Sync + ReachChecks + RemovalChecks {
    /// Whether an import with this specifier gets something other than the file's own names.
    fn transforms_module(&self, specifier: &str) -> bool;

    /// Whether the code runs on when a name cannot be taken from this import.
    fn survives_failure_of(&self, import: &Import) -> bool;

    /// What speaks against a bare name that no scope binds, though the resolver proved nothing.
    fn examine_bare_name(&self, used: &Candidate<'_, '_>) -> Option<Evidence>;

    /// What speaks against a member, though the resolver has no answer or takes it for a library's.
    fn examine_member(&self, used: &Candidate<'_, '_>) -> Option<Evidence>;

    /// What speaks against a use, though it resolves to `found`.
    fn examine_resolved<'s>(
        &self,
        used: &Candidate<'_, 's>,
        found: Definition<'s>,
    ) -> Option<Evidence>;

    /// Whether each global that the use could mean needs a declaration, and all those can be read.
    fn sees_every_global(&self, used: &Candidate<'_, '_>) -> bool;

    /// The last word on a bare name that is new, or has lost its binding.
    fn judge_undefined(&self, used: &Dangling<'_, '_>) -> Result<Evidence, Doubt>;

    /// A build may compile other code than we see, where a new use looks for a member.
    fn rule_out_other_builds(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt>;

    /// The module at `path` lacks the name, but may be given it, or may not be the one meant.
    fn rule_out_module_member(&self, used: &Dangling<'_, '_>, path: &str) -> Result<(), Doubt>;

    /// The same, for a module that is declared inside a file.
    fn rule_out_inline_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        module: Definition<'s>,
    ) -> Result<(), Doubt>;

    /// `owner` and its ancestors lack the member, but the value may have it anyway.
    fn rule_out_type_member<'s>(
        &self,
        used: &Dangling<'_, 's>,
        owner: Definition<'s>,
    ) -> Result<(), Doubt>;
}

/// Which files a change to a definition can break.
pub trait ReachChecks {
    /// The last name in an import of this file.
    fn module_name<'f>(&self, file: &'f File) -> &'f str;

    /// The files that can have used a definition or an import that is not local to a function.
    fn audience(&self, binding: Definition<'_>) -> Audience;

    /// Whether a type that leaves a file for the next one is still the same type to its users.
    fn types_belong_to_folder(&self) -> bool;

    /// Whether the fields of this type may be its constructor's parameters.
    fn fields_are_parameters(&self, of: Definition<'_>) -> bool;

    /// Whether any build takes in this file.
    fn is_compiled(&self, tree: TreeFacts<'_, '_>, file: &File) -> bool;
}

/// The files that can have used a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Only its own.
    Nobody,
    /// Those that import its file. For a name that is used all over.
    Importers,
    /// Those that use its name.
    Users,
    /// Both.
    ImportersAndUsers,
}

/// What may stand in for a definition that a change removed.
pub trait RemovalChecks {
    /// How the values that this file handles come by their members.
    fn members(&self, file: &File) -> Members;

    /// Whether definitions of these kinds, of one name and in one place, would be the same thing.
    fn share_namespace(&self, one: Kind, other: Kind) -> bool;

    /// Whether an edit writes reflection or a macro, which can define names without spelling them.
    fn may_define_unseen_names(&self, edit: EditFacts<'_, '_>) -> bool;

    /// Whether a type often has this member from the standard library.
    fn is_standard_member(&self, name: &str) -> bool;

    /// A bare name may be a global that no file of the project defines.
    fn rule_out_global(&self, used: &Dangling<'_, '_>) -> Result<(), Doubt>;

    /// Whether the module that lost a definition surely lacks its name, though the resolver could
    /// not say.
    fn lost_export<'s>(&self, used: &Dangling<'_, 's>, removal: &Removal<'s>) -> bool;

    /// The use may have meant a member of another type all along.
    fn rule_out_other_owner<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt>;

    /// A base or trait that is out of sight may have a member like the one removed.
    fn rule_out_inheritance<'s>(
        &self,
        used: &Dangling<'_, 's>,
        removal: &Removal<'s>,
    ) -> Result<(), Doubt>;
}

/// How values come by their members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    /// A value has those of its type, and no more.
    Fixed,
    /// A compiler checks each use, but a test may narrow the value to a subclass.
    Declared,
    /// Nothing checks them, and an assignment adds one.
    Assignable,
}
