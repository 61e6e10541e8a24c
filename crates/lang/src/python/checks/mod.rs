//! What verify's rules ask of Python.

mod assertions;
mod calls;
mod dataclass_constructor;
mod duplicates;
mod hosts;
mod modules;
mod names;
mod reach;
mod removals;
mod syntax;
mod unused;
mod waivers;

use sextant_verify::checks::{Checks, NameChecks};

impl Checks for super::Python {
    fn names(&self) -> Option<&dyn NameChecks> {
        Some(self)
    }
}
