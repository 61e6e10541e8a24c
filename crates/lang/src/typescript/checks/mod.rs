//! What verify's rules ask of TypeScript.

mod assertions;
mod awaits;
mod calls;
mod duplicates;
mod globals;
mod interfaces;
mod literals;
mod markup;
mod modules;
mod names;
mod properties;
mod reach;
mod removals;
mod syntax;
mod type_packages;
mod undefined;
mod unused;
mod waivers;

use sextant_verify::checks::{
    AwaitChecks, Checks, InterfaceChecks, LiteralChecks, MatchChecks, NameChecks,
};

impl Checks for super::TypeScript {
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
        Some(self)
    }
}
