//! How Java projects are laid out.

use sextant_facts::{Flags, Kind};
use sextant_resolve::{Conventions, Definition, FrameForm, Frameworks};

use crate::test_paths;

pub(crate) static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| {
        test_paths::is_usual(path)
            || ["androidTest", "testFixtures", "integrationTest"]
                .iter()
                .any(|it| test_paths::is_under(path, it))
    },
    has_inline_tests: true,
    is_tooling: |_| false,
    folder_stems: &[],
    overview_stems: &["package-info"],
    is_parent_module: |_, _| false,
    built_endings: &[],
    frames: FrameForm::Packaged,
    library_paths: &[],
    relative_qualifiers: &["this", "super"],
    is_called_implicitly: |name| {
        matches!(name, "toString" | "equals" | "hashCode" | "clone" | "finalize")
            || matches!(
                name,
                "serialVersionUID" | "readObject" | "writeObject" | "readResolve" | "writeReplace"
            )
    },
    main_functions: &["main"],
    main_module: None,
    manifests: &[],
    frameworks: &Frameworks {
        is_inert: |name| {
            matches!(
                name,
                "Override"
                    | "Deprecated"
                    | "SuppressWarnings"
                    | "SafeVarargs"
                    | "FunctionalInterface"
                    | "Nullable"
                    | "NonNull"
                    | "NotNull"
            )
        },
        caller,
        ..Frameworks::NONE
    },
};

/// Serialisers, mappers and templates reach an object's state by reflection, with no annotation.
fn caller(definition: Definition<'_>) -> Option<&'static str> {
    let is_accessor = |verb| {
        let property = definition.name().strip_prefix(verb);
        property.is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    let is_state = match definition.kind() {
        Kind::Method => {
            definition.has(Flags::EXPORTED) && ["get", "is", "set"].into_iter().any(is_accessor)
        }
        kind => kind == Kind::Field,
    };
    (is_state && !definition.has(Flags::STATIC))
        .then_some("a serialiser or a template may use it as a property")
}
