//! What verify's rules ask of Go.

mod assertions;
mod calls;
mod duplicates;
mod interfaces;
mod literals;
mod modules;
mod names;
mod reach;
mod removals;
mod syntax;
mod unused;
mod waivers;

use sextant_verify::checks::{
    AwaitChecks, Checks, InterfaceChecks, LiteralChecks, MatchChecks, NameChecks,
};

impl Checks for super::Go {
    fn interfaces(&self) -> Option<&dyn InterfaceChecks> {
        Some(self)
    }

    fn matches(&self) -> Option<&dyn MatchChecks> {
        None
    }

    fn names(&self) -> Option<&dyn NameChecks> {
        Some(self)
    }

    fn literals(&self) -> Option<&dyn LiteralChecks> {
        Some(self)
    }

    fn awaits(&self) -> Option<&dyn AwaitChecks> {
        None
    }
}
