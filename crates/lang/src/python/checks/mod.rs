//! What verify's rules ask of Python.

mod assertions;
mod calls;
mod dataclass_constructor;
mod duplicates;
mod globals;
mod hosts;
mod linters;
mod loaders;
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
