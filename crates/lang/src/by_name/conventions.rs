//! The layout of a language that has no customs of its own.

use sextant_resolve::{Conventions, FrameForm, Frameworks};

use crate::test_paths;

pub(crate) const PLAIN_CONVENTIONS: Conventions = Conventions {
    is_test_path: test_paths::is_usual,
    has_inline_tests: true,
    is_tooling: |_| false,
    folder_stems: &[],
    overview_stems: &[],
    is_parent_module: |_, _| false,
    built_endings: &[],
    frames: FrameForm::Usual,
    library_paths: &[],
    relative_qualifiers: &[],
    ignores_case: false,
    is_called_implicitly: |_| false,
    main_functions: &[],
    main_module: None,
    manifests: &[],
    frameworks: &Frameworks::NONE,
};
