//! How Go projects are laid out.

use sextant_resolve::{Conventions, FrameForm};

use crate::test_paths;

pub(super) static CONVENTIONS: Conventions = Conventions {
    is_test_path: test_paths::is_usual,
    has_inline_tests: false,
    is_tooling: |_| false,
    folder_stems: &[],
    overview_stems: &["doc"],
    is_parent_module: |_, _| false,
    built_endings: &[],
    frames: FrameForm::TwoLines,
    library_paths: &["/go/src/"],
    relative_qualifiers: &[],
    is_called_implicitly: |name| matches!(name, "init" | "_"),
    main_functions: &["main"],
    main_module: None,
    manifests: &[],
};
