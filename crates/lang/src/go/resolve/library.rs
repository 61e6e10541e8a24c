//! Go's predeclared names, and what its generic packages do with their items.

use sextant_resolve::language::Shape::{self, Argument, Element, Instance, Item, Of, Plain, Tuple};
use sextant_resolve::language::{Family, Foreign, Library, Returns, Words};

pub(super) static LIBRARY: Library = Library {
    family,
    function,
    returns: Returns::ItsOwnTypes,
    method: |family, name| {
        matches!((family, name), (Family::Cell, "Load" | "Swap")).then_some(Item(0))
    },
    passes: |_, _| &[],
    stores: |_, _| false,
    accumulates: |_| false,
    returns_type_argument: |_| None,
    is_error_case: |_| false,
    is_untyped_field: |_| false,
    map_element: Item(1),
    iterate: &[],
    next: &[],
    index: &[],
    enter: &[],
    call: &[],
    descriptor: None,
};

pub(crate) static BUILTINS: Words = Words::new(
    "any append bool byte cap clear close comparable complex complex128 complex64 copy delete \
    error false float32 float64 imag int int16 int32 int64 int8 iota len make max min new nil panic print println \
    real recover rune string true uint uint16 uint32 uint64 uint8 uintptr",
);

/// The path of the package that something comes from. `slices` and `maps` began as experiments.
fn package(of: Foreign<'_>) -> &str {
    of.module.strip_prefix("golang.org/x/exp/").unwrap_or(of.module)
}

fn family(of: Foreign<'_>) -> Family {
    match (package(of), of.name) {
        ("", "any" | "comparable") => Family::Unknown,
        ("sync/atomic", "Pointer") => Family::Cell,
        ("iter", "Seq") => Family::Sequence,
        ("iter", "Seq2") => Family::Map,
        _ => Family::Other,
    }
}

fn function(of: Foreign<'_>) -> Option<Shape> {
    Some(match (package(of), of.name) {
        ("", "make" | "new") => Instance(&Argument(0)),
        ("", "append" | "min" | "max")
        | ("slices" | "maps", "Clone")
        | ("slices", "Concat" | "Compact" | "CompactFunc" | "Delete" | "DeleteFunc")
        | ("slices", "Insert" | "Grow" | "Clip")
        | ("cmp", "Or") => Argument(0),
        ("slices" | "maps", "Values") | ("slices", "Collect" | "Sorted" | "SortedFunc") => {
            Of(Family::Sequence, &[Element(&Argument(0))])
        }
        ("slices" | "maps", "All") | ("slices", "Backward") => {
            Of(Family::Map, &[Plain, Element(&Argument(0))])
        }
        ("maps", "Collect") => Argument(0),
        ("slices", "MinFunc" | "MaxFunc") => Element(&Argument(0)),
        ("sync", "OnceValue" | "OnceValues") => Shape::Giving(&Shape::Returned(0)),
        ("errors", "AsType") => Tuple(&[Shape::Unknown, Plain]),
        (_, "Must" | "Keys") | ("", "recover") => Shape::Unknown,
        _ => return None,
    })
}
