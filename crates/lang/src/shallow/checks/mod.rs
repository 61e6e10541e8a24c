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

impl Checks for super::Shallow {
    fn interfaces(&self) -> Option<&dyn InterfaceChecks> {
        None
    }

    fn matches(&self) -> Option<&dyn MatchChecks> {
        None
    }

    fn names(&self) -> Option<&dyn NameChecks> {
        None
    }

    fn literals(&self) -> Option<&dyn LiteralChecks> {
        None
    }

    fn awaits(&self) -> Option<&dyn AwaitChecks> {
        None
    }
}
