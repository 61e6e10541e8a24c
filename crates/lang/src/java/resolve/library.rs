//! What the JDK's generic types, and a few other well-known ones, do with their items.

use sextant_facts::Primitive;
use sextant_resolve::language::Shape::{
    self, Argument, Element, Item, Named, Of, Receiver, Returned,
};
use sextant_resolve::language::{Family, Foreign, Library, Returns, Value};

const BOOLEAN: Shape = Named("boolean", &[]);
const INT: Shape = Named("int", &[]);
const STRING: Shape = Named("String", &[]);
const ENTRY: Shape = Named("Entry", &[Item(0), Item(1)]);
const OPTIONAL_ITEM: Shape = Named("Optional", &[Item(0)]);

pub(crate) static LIBRARY: Library = Library {
    family,
    function,
    returns: Returns::WhatItWasGiven,
    method,
    passes,
    stores: |family, name| {
        matches!((family, name), (Family::Sequence, "add") | (Family::Map, "put"))
    },
    accumulates: |_| false,
    returns_type_argument: |_| None,
    is_error_case: |_| false,
    is_untyped_field: |_| false,
    map_element: Shape::Unknown,
    iterate: &["iterator"],
    next: &["next"],
    index: &[],
    enter: &[],
    call: &["apply", "get", "call", "test"],
    descriptor: None,
};

fn family(of: Foreign<'_>) -> Family {
    match of.name {
        "Iterable"
        | "Collection"
        | "List"
        | "Set"
        | "Queue"
        | "Deque"
        | "Iterator"
        | "ListIterator"
        | "Stream"
        | "ArrayList"
        | "LinkedList"
        | "ArrayDeque"
        | "PriorityQueue"
        | "Stack"
        | "Vector"
        | "Enumeration"
        | "HashSet"
        | "LinkedHashSet"
        | "TreeSet"
        | "SortedSet"
        | "NavigableSet"
        | "EnumSet"
        | "AbstractList"
        | "BlockingQueue"
        | "CopyOnWriteArrayList"
        | "ImmutableList"
        | "ImmutableSet" => Family::Sequence,
        "Map" | "HashMap" | "LinkedHashMap" | "TreeMap" | "SortedMap" | "NavigableMap"
        | "EnumMap" | "IdentityHashMap" | "WeakHashMap" | "ConcurrentMap" | "ConcurrentHashMap"
        | "ImmutableMap" | "Entry" => Family::Map,
        "Optional" => Family::Option,
        "Future" | "CompletableFuture" | "CompletionStage" => Family::Future,
        "AtomicReference" | "ThreadLocal" | "WeakReference" | "SoftReference" => Family::Cell,
        _ => Family::Other,
    }
}

fn function(of: Foreign<'_>) -> Option<Shape> {
    Some(match (of.module, of.name) {
        ("List", "of") | ("Collections", "singletonList") => Named("List", &[Argument(0)]),
        ("Set", "of") | ("Collections", "singleton") => Named("Set", &[Argument(0)]),
        ("List", "copyOf") | ("Collections", "unmodifiableList") => {
            Named("List", &[Element(&Argument(0))])
        }
        ("Set", "copyOf") | ("Collections", "unmodifiableSet") => {
            Named("Set", &[Element(&Argument(0))])
        }
        ("Arrays", "stream") => Named("Stream", &[Element(&Argument(0))]),
        ("Optional", "of" | "ofNullable") => Named("Optional", &[Argument(0)]),
        (_, "requireNonNull" | "checkNotNull" | "spy")
        | ("Mockito", "verify")
        | ("Arrays", "copyOf") => Argument(0),
        ("String", "valueOf" | "format" | "join") | (_, "toString") => STRING,
        ("Integer", "parseInt" | "MAX_VALUE" | "MIN_VALUE") => INT,
        ("Long", "parseLong" | "MAX_VALUE" | "MIN_VALUE")
        | ("System", "currentTimeMillis" | "nanoTime") => Named("long", &[]),
        _ => return None,
    })
}

fn method(family: Family, name: &str) -> Option<Shape> {
    Some(match (family, name) {
        (
            Family::Sequence,
            "get" | "getFirst" | "getLast" | "first" | "last" | "next" | "previous" | "nextElement",
        )
        | (
            Family::Sequence,
            "peekFirst" | "peekLast" | "poll" | "pollFirst" | "pollLast" | "pop" | "take"
            | "element",
        )
        | (Family::Sequence, "removeFirst" | "removeLast")
        | (Family::Option, "get" | "orElse" | "orElseGet" | "orElseThrow")
        | (Family::Future, "get" | "join")
        | (Family::Cell, "get" | "getAndSet")
        | (Family::Map, "getKey" | "firstKey" | "lastKey") => Item(0),
        (Family::Sequence | Family::Option, "filter")
        | (
            Family::Sequence,
            "sorted" | "distinct" | "limit" | "skip" | "takeWhile" | "dropWhile" | "subList"
            | "reversed",
        )
        | (Family::Option, "or") => Receiver,
        (Family::Sequence | Family::Option, "stream" | "parallelStream") => {
            Named("Stream", &[Item(0)])
        }
        (Family::Sequence, "iterator" | "descendingIterator") => Named("Iterator", &[Item(0)]),
        (Family::Sequence, "listIterator") => Named("ListIterator", &[Item(0)]),
        (Family::Sequence, "toList") => Named("List", &[Item(0)]),
        (Family::Sequence, "findFirst" | "findAny" | "min" | "max") => OPTIONAL_ITEM,
        (Family::Sequence, "map") => Named("Stream", &[Returned(0)]),
        (Family::Sequence, "flatMap") => Named("Stream", &[Element(&Returned(0))]),
        (Family::Option, "map") => Named("Optional", &[Returned(0)]),
        (Family::Option, "flatMap") => Returned(0),
        (Family::Future, "thenApply") => Of(Family::Future, &[Returned(0)]),
        (
            Family::Map,
            "get" | "getOrDefault" | "getValue" | "put" | "putIfAbsent" | "remove"
            | "computeIfAbsent" | "merge",
        ) => Item(1),
        (Family::Map, "keySet") => Named("Set", &[Item(0)]),
        (Family::Map, "values") => Named("Collection", &[Item(1)]),
        (Family::Map, "entrySet") => Named("Set", &[ENTRY]),
        (Family::Sequence | Family::Map, "size")
        | (Family::Sequence, "length" | "indexOf")
        | (Family::Other, "hashCode" | "ordinal" | "compareTo") => INT,
        (
            Family::Other,
            "equals" | "isEmpty" | "isPresent" | "contains" | "containsKey" | "startsWith"
            | "endsWith",
        ) => BOOLEAN,
        (
            Family::Other,
            "toString" | "substring" | "toLowerCase" | "toUpperCase" | "getSimpleName",
        ) => STRING,
        (Family::Other, "charAt") => Named("char", &[]),
        (Family::Other, "getClass") => Named("Class", &[]),
        _ => return None,
    })
}

fn passes(family: Family, name: &str) -> &'static [Shape] {
    match (family, name) {
        (
            Family::Sequence,
            "forEach" | "filter" | "map" | "flatMap" | "peek" | "anyMatch" | "allMatch"
            | "noneMatch",
        )
        | (
            Family::Sequence,
            "removeIf" | "mapToInt" | "mapToLong" | "mapToDouble" | "takeWhile" | "dropWhile",
        )
        | (Family::Option, "map" | "flatMap" | "filter" | "ifPresent" | "ifPresentOrElse")
        | (Family::Future, "thenApply" | "thenAccept" | "thenCompose")
        | (Family::Map, "computeIfAbsent") => &[Item(0)],
        (Family::Sequence, "sort" | "sorted" | "min" | "max") => &[Item(0), Item(0)],
        (Family::Map, "forEach" | "compute" | "computeIfPresent" | "replaceAll") => {
            &[Item(0), Item(1)]
        }
        _ => &[],
    }
}

/// The parameters and then the result of a functional interface.
pub(crate) fn function_type<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Vec<Value<'s>>> {
    let at = |index: usize| arguments.get(index).cloned().unwrap_or_default();
    Some(match name {
        "Runnable" => vec![Value::Nothing],
        "Supplier" | "Callable" => vec![at(0)],
        "Consumer" => vec![at(0), Value::Nothing],
        "BiConsumer" => vec![at(0), at(1), Value::Nothing],
        "Function" => vec![at(0), at(1)],
        "BiFunction" => vec![at(0), at(1), at(2)],
        "UnaryOperator" => vec![at(0); 2],
        "BinaryOperator" => vec![at(0); 3],
        "Predicate" => vec![at(0), Primitive::Bool.into()],
        "BiPredicate" => vec![at(0), at(1), Primitive::Bool.into()],
        "ToIntFunction" => vec![at(0), Primitive::Int.into()],
        "Comparator" => vec![at(0), at(0), Primitive::Int.into()],
        _ => return None,
    })
}
