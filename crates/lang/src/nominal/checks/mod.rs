//! What verify's rules ask of these languages.

mod calls;
mod duplicates;
mod interfaces;
mod modules;
mod names;
mod removals;

use sextant_facts::Flags;
use sextant_index::File;
use sextant_resolve::{Definition, Resolver};
use sextant_verify::Rule;
use sextant_verify::checks::{
    AssertionChecks, AwaitChecks, Checks, Comments, InterfaceChecks, LiteralChecks, MatchChecks,
    NameChecks, Refusal, SyntaxChecks, UnusedChecks, WaiverChecks,
};
use sextant_verify::view::TreeFacts;

use super::Profile;

impl Checks for Profile {
    fn names(&self) -> Option<&dyn NameChecks> {
        Some(&self.names)
    }

    fn interfaces(&self) -> Option<&dyn InterfaceChecks> {
        (!self.names.is_partial).then_some(&self.names)
    }

    fn literals(&self) -> Option<&dyn LiteralChecks> {
        None
    }

    fn awaits(&self) -> Option<&dyn AwaitChecks> {
        None
    }

    fn matches(&self) -> Option<&dyn MatchChecks> {
        None
    }
}

impl SyntaxChecks for Profile {
    fn is_valid_as_built<'s>(&self, _: &Resolver<'s>, _: &'s File, _: &str) -> bool {
        false
    }

    fn weigh_refusal(&self, file: &File, text: &str) -> Refusal {
        (self.weigh_refusal)(file, text)
    }
}

impl AssertionChecks for Profile {
    fn assertion_prefixes(&self) -> &'static [&'static str] {
        &["Assert", "Should", "should", "verify", "Verify", "fail"]
    }

    fn skipping_marks(&self) -> &'static [&'static str] {
        self.skipping_marks
    }

    fn skipping_calls(&self) -> &'static [&'static str] {
        self.skipping_calls
    }
}

impl UnusedChecks for Profile {
    fn refuses_unused_imports(&self) -> bool {
        false
    }

    fn may_use_import<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>) -> bool {
        true
    }

    fn refuses_unused_variables(&self) -> bool {
        false
    }

    fn may_use_variable<'s>(&self, _: TreeFacts<'_, 's>, _: Definition<'s>) -> bool {
        true
    }

    /// Frameworks reach even private methods, by reflection.
    fn is_called_implicitly(&self, _: &str) -> bool {
        true
    }

    fn is_private_function(&self, _: &str, flags: Flags) -> bool {
        flags.contains(Flags::PRIVATE)
    }
}

impl WaiverChecks for Profile {
    fn is_waived(&self, _: Rule, _: &Comments) -> bool {
        false
    }

    fn expects_broken_code(&self, _: &str) -> bool {
        false
    }
}
