//! The standard library's containers and smart pointers. A pointer counts as a sequence.

use sextant_resolve::language::{Family, Foreign, Library, Shape, Words};

use crate::by_name::UNKNOWN_LIBRARY;

static SEQUENCES: Words = Words::new(
    "array deque forward_list list multiset optional priority_queue queue set shared_ptr span stack \
    unique_ptr unordered_set vector weak_ptr",
);

pub(super) static LIBRARY: Library = Library {
    family,
    method: |family, name| match (family, name) {
        (Family::Sequence, "begin" | "cbegin" | "data" | "get" | "lock" | "release") => {
            Some(Shape::Receiver)
        }
        (Family::Sequence, "at" | "back" | "front" | "top" | "value") => Some(Shape::Item(0)),
        (Family::Map, "at") => Some(Shape::Item(1)),
        _ => None,
    },
    map_element: Shape::Unknown,
    ..UNKNOWN_LIBRARY
};

pub(super) fn family(of: Foreign<'_>) -> Family {
    match (of.module, of.name) {
        ("std", "map" | "unordered_map") => Family::Map,
        ("std", name) if SEQUENCES.contains(name) => Family::Sequence,
        // These stand for another type, which may be the project's.
        ("std", name) if name.ends_with("_t") || name.contains("iterator") || name == "type" => {
            Family::Unknown
        }
        _ => Family::Other,
    }
}
