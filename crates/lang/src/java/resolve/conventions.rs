//! How Java projects are laid out.

use sextant_resolve::{Conventions, FrameForm, Frameworks};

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
    ignores_case: false,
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
        reflects_on_state: true,
        ..Frameworks::NONE
    },
};
