//! What the rules must ask a language, one small trait for each concern.
//!
//! No method has a default, so the compiler lists what a new language has to answer.

mod assertions;
mod awaits;
mod calls;
mod duplicates;
mod interfaces;
mod literals;
mod matches;
mod modules;
mod names;
mod syntax;
mod unused;
mod waivers;

use std::sync::OnceLock;

use sextant_facts::Language;
use sextant_index::File;

pub use assertions::AssertionChecks;
pub use awaits::AwaitChecks;
pub use calls::{CallChecks, Parameter, ResolvedCall};
pub use duplicates::{DuplicateChecks, is_declaration, kind_meant};
pub use interfaces::{InterfaceChecks, Obligation, Supply};
pub use literals::{LiteralChecks, WrittenLiteral};
pub use matches::MatchChecks;
pub use modules::{ModuleChecks, ModuleUnit};
pub use names::{Audience, Members, NameChecks, ReachChecks, RemovalChecks};
pub use syntax::{Refusal, SyntaxChecks};
pub use unused::UnusedChecks;
pub use waivers::{Comments, WaiverChecks};

pub use crate::analysis::faults::Wanted;

/// One language's part in verification.
pub trait Checks:
    Sync
    + AssertionChecks
    + CallChecks
    + DuplicateChecks
    + ModuleChecks
    + SyntaxChecks
    + UnusedChecks
    + WaiverChecks
{
    /// None for a language that is resolved only by name, of which the name rules say nothing.
    fn names(&self) -> Option<&dyn NameChecks>;

    /// None for a language whose literals are not recorded.
    fn literals(&self) -> Option<&dyn LiteralChecks>;

    /// None for a language in which the uses of a call's result are not recorded.
    fn awaits(&self) -> Option<&dyn AwaitChecks>;

    /// None for a language in which no type is held to an interface.
    fn interfaces(&self) -> Option<&dyn InterfaceChecks>;

    /// None for a language in which no match has to be exhaustive.
    fn matches(&self) -> Option<&dyn MatchChecks>;
}

/// Finds a language's checks. Files that are not source code have no language.
pub type Registry = fn(Option<Language>) -> &'static dyn Checks;

static REGISTRY: OnceLock<Registry> = OnceLock::new();

/// Sets every language's checks for this process. Later calls do nothing.
pub fn register(registry: Registry) {
    _ = REGISTRY.set(registry);
}

/// The checks of a file's language.
pub fn of(file: &File) -> &'static dyn Checks {
    REGISTRY.get().expect("the languages are registered before any change is checked")(
        file.language(),
    )
}
