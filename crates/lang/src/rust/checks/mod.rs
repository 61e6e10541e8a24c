//! What verify's rules ask of Rust.

mod assertions;
mod awaits;
mod calls;
mod declarations;
mod duplicates;
mod interfaces;
mod literals;
mod matches;
mod members;
mod modules;
mod names;
mod reach;
mod receivers;
mod removals;
mod syntax;
mod unused;
mod waivers;

use sextant_verify::checks::{
    AwaitChecks, Checks, InterfaceChecks, LiteralChecks, MatchChecks, NameChecks,
};

impl Checks for super::Rust {
    fn interfaces(&self) -> Option<&dyn InterfaceChecks> {
        Some(self)
    }

    fn matches(&self) -> Option<&dyn MatchChecks> {
        Some(self)
    }

    fn names(&self) -> Option<&dyn NameChecks> {
        Some(self)
    }

    fn literals(&self) -> Option<&dyn LiteralChecks> {
        Some(self)
    }

    fn awaits(&self) -> Option<&dyn AwaitChecks> {
        Some(self)
    }
}
