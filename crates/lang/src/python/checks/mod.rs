//! What verify's rules ask of Python.

mod assertions;
mod awaits;
mod calls;
mod dataclass_constructor;
mod django;
mod duplicates;
mod fixtures;
mod globals;
mod hosts;
mod interfaces;
mod linters;
mod literals;
mod loaders;
mod modules;
mod names;
mod reach;
mod records;
mod removals;
mod syntax;
mod unused;
mod waivers;

use sextant_verify::checks::{
    AwaitChecks, Checks, InterfaceChecks, LiteralChecks, MatchChecks, NameChecks,
};

impl Checks for super::Python {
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
