//! Renames and moves in Python.

mod imports;
mod modules;
mod uses;

use sextant_refactor::language::Refactors;
use sextant_resolve::language::Words;

use crate::naming::{self, PLAIN};

static KEYWORDS: Words = Words::new(
    "False None True and as assert async await break class continue def del elif else except \
     finally for from global if import in is lambda nonlocal not or pass raise return try while \
     with yield",
);

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name: |_, name| naming::refusal(name, &KEYWORDS),
    fixes_name: |it, _| {
        it.name().starts_with("__") && it.name().ends_with("__") && it.name() != "__version__"
    },
    comes_with_glob: |it| {
        !it.name().starts_with('_') || it.source().named("__all__").next().is_some()
    },
    shares_parameter_names: true,
    twin_endings: &[&[".py", ".pyi"]],
    mend_imports: imports::mend,
    own_location: &["__file__", "__package__"],
    ..PLAIN
};
