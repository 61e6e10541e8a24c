//! How projects in the table-driven languages are laid out. It serves files in no language too.

use sextant_resolve::{Conventions, FrameForm, Frameworks};

use crate::test_paths;

pub(super) static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| {
        let has_specs = path.ends_with(".lua");
        test_paths::is_usual(path) || (has_specs && test_paths::is_under(path, "spec"))
    },
    has_inline_tests: true,
    is_tooling: |_| false,
    folder_stems: &[],
    overview_stems: &[],
    is_parent_module: |_, _| false,
    built_endings: &[],
    frames: FrameForm::Packaged,
    library_paths: &[],
    relative_qualifiers: &["self", "this", "super"],
    ignores_case: false,
    is_called_implicitly: |name| {
        name.starts_with("__") || matches!(name, "init" | "constructor" | "_")
    },
    main_functions: &["main", "Main"],
    main_module: None,
    manifests: &[],
    frameworks: &Frameworks::NONE,
};
