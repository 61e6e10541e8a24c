//! The methods that a type of the project may have from the standard library, each listed once.

use sextant_resolve::language::Words;

use self::Provider::{Derive, Trait, Universal, Wrapper};

/// How a value may come by a method that its type does not declare.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Provider {
    /// A derive, or a blanket `impl`.
    Derive,
    /// One of the library traits that types most often implement by hand.
    Trait,
    /// A container, pointer or guard around it. Inference looks through those, and may take such a
    /// method for one of the type inside.
    Wrapper,
    /// Anything that leaves no trace in a value's inferred type, so that any value may have it.
    Universal,
}

static METHODS: [(&[Provider], Words); 11] = [
    (&[Derive], Words::new("parse")),
    (
        &[Derive, Universal],
        Words::new(
            "clone clone_from to_owned to_string into from try_into try_from borrow borrow_mut \
            eq ne cmp partial_cmp lt le gt ge min max clamp hash fmt default drop type_id",
        ),
    ),
    (&[Derive, Wrapper], Words::new("into_iter")),
    (&[Derive, Wrapper, Universal], Words::new("as_ref as_mut")),
    (
        &[Trait],
        Words::new(
            "count nth find any all size_hint collect write_all flush seek source description \
            cause index mul not neg from_iter from_str poll",
        ),
    ),
    (&[Trait, Universal], Words::new("deref serialize deserialize")),
    (&[Trait, Wrapper], Words::new("next last map filter len sub extend")),
    (&[Trait, Wrapper, Universal], Words::new("read write add")),
    (
        &[Universal],
        Words::new(
            "clone_into hash_slice deref_mut into_owned to_mut as_ptr get_ref upgrade downcast \
            is_null",
        ),
    ),
    (
        &[Wrapper],
        Words::new(
            "get insert remove push pop is_empty clear contains iter iter_mut keys values key \
            value entry replace and_then unwrap lock load store swap send recv peek first \
            into_mut as_deref_mut get_unchecked_mut map_unchecked map_unchecked_mut into_ref",
        ),
    ),
    (&[Wrapper, Universal], Words::new("get_mut take set offset cast into_inner")),
];

impl Provider {
    pub(super) fn has(self, method: &str) -> bool {
        METHODS.iter().any(|(providers, names)| providers.contains(&self) && names.contains(method))
    }
}
