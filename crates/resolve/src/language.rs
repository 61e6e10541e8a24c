//! What a language needs to answer [`Rules`]. Clients of the resolver need none of it.

pub use crate::definition::SourceFile;
pub use crate::installed::{Installed, Release};
pub use crate::library::{Family, Foreign, Library, Returns, Shape};
pub use crate::meaning::{Located, Meaning, Space};
pub use crate::nominal::builds::{Builds, SetImport};
pub use crate::nominal::{ARRAY, Bridge, FUNCTION, Generated, Nominal, Overloading};
pub use crate::paths::{file_names, manifests, normalise};
pub use crate::rules::{Fit, Rules, register};
pub use crate::semantics::{Conformance, Extension, Semantics};
pub use crate::value::Value;
pub use crate::walk::Walk;
pub use crate::words::Words;
pub use sextant_index::tree::ancestors;
