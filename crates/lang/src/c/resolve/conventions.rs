//! How C and C++ projects are laid out.

use sextant_resolve::language::Words;
use sextant_resolve::{Conventions, FrameForm, Frameworks};

use crate::test_paths;

pub(super) static CONVENTIONS: Conventions = Conventions {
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
    is_called_implicitly: |name| {
        let is_operator =
            |rest: &str| rest.starts_with(|it: char| !it.is_alphanumeric() && it != '_');
        name.starts_with("__")
            || name.starts_with('~')
            || name.strip_prefix("operator").is_some_and(is_operator)
    },
    main_functions: &["main"],
    main_module: None,
    manifests: &[],
    frameworks: &Frameworks {
        caller: |member| {
            (member.owner().is_some() && PROTOCOL_MEMBERS.contains(member.name()))
                .then_some("a loop or the standard library may use it by this name")
        },
        ..Frameworks::NONE
    },
};

/// What range loops, locks, allocators, iterators and coroutines look for in a type.
static PROTOCOL_MEMBERS: Words = Words::new(
    "allocate await_ready await_resume await_suspend await_transform begin cbegin cend const_iterator \
    const_reference data deallocate difference_type element_type empty end final_suspend get \
    get_return_object initial_suspend is_transparent iterator iterator_category lock lock_shared \
    pointer promise_type push_back rbegin reference rend result_type return_value return_void size \
    size_type swap try_lock type unhandled_exception unlock unlock_shared value value_type yield_value",
);
