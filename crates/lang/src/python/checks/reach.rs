//! Which files a change can break.

use sextant_facts::{Flags, Kind};
use sextant_index::File;
use sextant_index::tree::split;
use sextant_resolve::Definition;
use sextant_verify::checks::{Audience, ReachChecks};
use sextant_verify::names::classes::base_names;
use sextant_verify::view::TreeFacts;

use crate::python::Python;

impl ReachChecks for Python {
    fn module_name<'f>(&self, file: &'f File) -> &'f str {
        match file.name().split('.').next().unwrap_or_default() {
            "__init__" => split(file.folder()).1,
            stem => stem,
        }
    }

    fn audience(&self, binding: Definition<'_>) -> Audience {
        match binding.kind() {
            Kind::Import if binding.has(Flags::FINDABLE) => Audience::Users,
            Kind::Import if binding.has(Flags::EXPORTED) => Audience::Importers,
            Kind::Import => Audience::Nobody,
            _ => Audience::Users,
        }
    }

    fn types_belong_to_folder(&self) -> bool {
        false
    }

    /// As `@dataclass` and `NamedTuple` make them.
    fn fields_are_parameters(&self, of: Definition<'_>) -> bool {
        of.kind() == Kind::Class
            && (of.has(Flags::DECORATED) || base_names(of).contains(&"NamedTuple"))
    }

    fn is_compiled(&self, _: TreeFacts<'_, '_>, _: &File) -> bool {
        true
    }
}
