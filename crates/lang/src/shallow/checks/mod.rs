//! What verify's rules ask of a language that is resolved by name.

mod assertions;
mod calls;
mod duplicates;
mod modules;
mod syntax;
mod tokens;
mod unused;
mod waivers;

use sextant_verify::checks::{
    AwaitChecks, Checks, InterfaceChecks, LiteralChecks, MatchChecks, NameChecks,
};

/// The checks that need no resolution, and those of names where a language has them.
pub(crate) struct BasicChecks(pub(crate) Option<&'static dyn NameChecks>);

impl Checks for BasicChecks {
    fn interfaces(&self) -> Option<&dyn InterfaceChecks> {
        None
    }

    fn matches(&self) -> Option<&dyn MatchChecks> {
        None
    }

    fn names(&self) -> Option<&dyn NameChecks> {
        self.0
    }

    fn literals(&self) -> Option<&dyn LiteralChecks> {
        None
    }

    fn awaits(&self) -> Option<&dyn AwaitChecks> {
        None
    }
}
