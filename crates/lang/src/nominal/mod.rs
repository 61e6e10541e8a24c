//! What the languages of packages, classes and overloads share. Each fills in a [`Profile`], which
//! then answers the resolver and verify for it.

mod checks;
mod rules;

use sextant_index::File;
use sextant_resolve::Conventions;
use sextant_resolve::language::{Conformance, Extension, Library, Nominal, Semantics};
use sextant_verify::checks::Refusal;
use sextant_verify::names::{Candidate, Dangling, Doubt};
use sextant_verify::view::TreeFacts;

/// All that sets one such language apart.
pub(crate) struct Profile {
    /// From [`semantics`].
    pub(crate) semantics: &'static Semantics,
    pub(crate) library: &'static Library,
    pub(crate) conventions: &'static Conventions,
    pub(crate) names: Names,
    /// What its parser's refusal of a text is worth.
    pub(crate) weigh_refusal: fn(&File, &str) -> Refusal,
    /// The names that skip a test when they stand before its body.
    pub(crate) skipping_marks: &'static [&'static str],
    /// The names that skip a test when its body calls them.
    pub(crate) skipping_calls: &'static [&'static str],
}

/// What can supply a name, although the resolver proved that no file declares it.
pub(crate) struct Names {
    /// Calls and interfaces are not checked.
    pub(crate) is_partial: bool,
    /// A type's bare name may stand where a value does, as in a pattern.
    pub(crate) types_are_values: bool,
    /// A local variable may not bear the name of one around it.
    pub(crate) forbids_shadows: bool,
    /// Whether any build takes in this file.
    pub(crate) is_compiled: fn(TreeFacts<'_, '_>, &File) -> bool,
    /// Whether a file says what is built, and with which libraries and generators.
    pub(crate) is_build_file: fn(&File) -> bool,
    /// A generator may write a top-level type of the use's name.
    pub(crate) rule_out_generated_type: fn(&Dangling<'_, '_>) -> Result<(), Doubt>,
    /// A library may lend any type a member of the use's name.
    pub(crate) rule_out_extension: fn(&Dangling<'_, '_>) -> Result<(), Doubt>,
    /// Whether a bare name that seems a library's is likelier a type of the project, not imported.
    pub(crate) may_lack_import: fn(&Candidate<'_, '_>) -> bool,
    /// A name that meant a type or an extension of the project now seems a library's, and may be.
    pub(crate) rule_out_library_type: fn(&Dangling<'_, '_>) -> Result<(), Doubt>,
}

/// Where fields and methods `are_apart`, a plain name never means a method.
pub(crate) const fn semantics(nominal: &'static Nominal, are_apart: bool) -> Semantics {
    Semantics {
        is_deep: true,
        nominal: Some(nominal),
        has_separate_types: true,
        members_are_in_scope: true,
        private_globs_are_passed_on: false,
        paths_import_modules: false,
        fields_and_methods_are_apart: are_apart,
        statics_need_their_type: false,
        is_duck_typed: false,
        library_bases_may_hide_members: false,
        promotes_by_depth: false,
        extension: Extension::ByParts,
        conformance: Conformance::Inherited,
        variables_change_type: false,
        constructors_are_values: false,
        type_declarations_are_distinct: false,
        receivers_declare_type_parameters: false,
        has_type_variables: false,
        has_comma_ok: false,
        literal_keys_may_be_values: false,
        constructor: None,
        allocator: None,
        prototype: None,
        called_export: None,
    }
}

impl Profile {
    fn nominal(&self) -> &'static Nominal {
        self.semantics.nominal.expect("a profile's semantics come from `semantics`")
    }
}
