//! `undeclared-package`: the change imports a package that no manifest asks for and that is not
//! installed.
//!
//! ```text
//! import pandas as pd    # in neither pyproject.toml nor .venv
//! ```
//!
//! It takes both a manifest and an installed environment to tell. An import that the code can do
//! without passes, and so does a package that other code imported before.

use sextant_facts::ImportId;

use super::{Evidence, FactsReview, Found};

/// The language has searched the manifests and the environment for this package.
struct Undeclared(String);

impl Evidence for Undeclared {}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    for edit in review.parsed_edits() {
        let (source, facts) = (edit.now(), edit.now().facts);
        for (index, import) in facts.imports.iter().enumerate() {
            let at = import.span.start;
            if !edit.wrote(at) || import.is_optional || facts.is_guarded(at) {
                continue;
            }
            let package =
                change.now_with_libraries().undeclared_package(source.file, ImportId::new(index));
            let Some(package) = package.map(Undeclared) else { continue };
            let is_of_it = |specifier: &str| {
                specifier
                    .strip_prefix(&package.0)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
            };
            if !change.was_imported(&package.0, is_of_it) {
                let message =
                    format!("`{}` is neither declared by the project nor installed", package.0);
                found.proven(&package, source, import.span, message).help = Some(
                    "use what the project already depends on, or add it and install it".into(),
                );
            }
        }
    }
}
