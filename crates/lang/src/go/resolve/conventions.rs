//! How Go projects are laid out.

use sextant_facts::Kind;
use sextant_resolve::{Conventions, Definition, FrameForm, Frameworks};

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
    ignores_case: false,
    is_called_implicitly: |name| matches!(name, "init" | "_"),
    main_functions: &["main"],
    main_module: None,
    manifests: &[],
    frameworks: &FRAMEWORKS,
};

static FRAMEWORKS: Frameworks = Frameworks { caller, ..Frameworks::NONE };

/// No type says which interfaces it meets, and reflection sees whatever is exported.
fn caller(definition: Definition<'_>) -> Option<&'static str> {
    match definition.kind() {
        _ if !definition.name().starts_with(char::is_uppercase) => None,
        Kind::Method => Some("a library may call it through an interface of its own"),
        Kind::Field => Some("an encoder or a template may reach it by reflection"),
        _ => None,
    }
}
