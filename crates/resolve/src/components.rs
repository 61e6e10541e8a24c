//! Components, which have no name but that of their file.

use sextant_facts::Kind;
use sextant_index::File;
use sextant_index::tree::split;
use sextant_syntax::pascal_case;

use crate::{Definition, Resolver};

/// The name under which each is bound.
const EXPORT: &str = "default";

/// What people call the component in a file: `StarRating` for `star-rating.vue`, and for
/// `star-rating/index.vue`.
pub fn component_name(file: &File) -> String {
    match file.name().split('.').next().unwrap_or_default() {
        "index" if !file.folder().is_empty() => pascal_case(split(file.folder()).1),
        stem => pascal_case(stem),
    }
}

impl Definition<'_> {
    /// Whether people know it by the name that it is bound to.
    pub fn has_own_name(self) -> bool {
        !self.name().is_empty() && self.kind() != Kind::Component
    }
}

impl<'s> Resolver<'s> {
    /// The components that go by a name, to which a framework may add those of their folders.
    pub(crate) fn components_called(&self, name: &str) -> Vec<Definition<'s>> {
        if name.starts_with(char::is_lowercase) && !name.contains('-') {
            return Vec::new();
        }
        let (name, mut files) = (pascal_case(name), self.snapshot.files_defining(EXPORT));
        files.retain(|it| it.dialect().is_component() && name.ends_with(&component_name(it)));
        let all = files.into_iter().flat_map(|it| self.source(it).named(EXPORT));
        all.filter(|&it| it.kind() == Kind::Component && self.other_names(it).contains(&name))
            .collect()
    }

    pub(crate) fn other_names(&self, definition: Definition<'s>) -> Vec<String> {
        (definition.rules().conventions().frameworks.other_names)(self, definition)
    }
}
