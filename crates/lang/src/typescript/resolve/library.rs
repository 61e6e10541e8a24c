//! JavaScript's globals, and what its containers and TypeScript's utility types do.

use sextant_resolve::language::Family::{self, Future, Map, Sequence};
use sextant_resolve::language::Shape::{
    self, Argument, Awaited, Either, Element, Indexed, Item, Of, Plain, Receiver, Returned, Tuple,
};
use sextant_resolve::language::{Foreign, Library, Returns, Words};

pub(super) static LIBRARY: Library = Library {
    family,
    function,
    returns: Returns::Anything,
    method,
    passes,
    stores: |family, name| {
        matches!((family, name), (Sequence, "push" | "unshift" | "add") | (Map, "set"))
    },
    accumulates: |_| false,
    returns_type_argument: |name| {
        matches!(name, "querySelector" | "closest" | "reduce").then_some(Family::Wrapper)
    },
    is_error_case: |_| false,
    is_untyped_field: |name| UNTYPED_FIELDS.contains(name),
    map_element: Tuple(&[Item(0), Item(1)]),
    iterate: &[],
    next: &[],
    index: &[],
    enter: &[],
    call: &[""],
    descriptor: None,
};

static UNTYPED_FIELDS: Words = Words::new(
    "data detail body value current target currentTarget state props \
    context result locals user cause",
);

pub(super) static UNIVERSAL_MEMBERS: Words = Words::new(
    "constructor prototype __proto__ toString toLocaleString valueOf \
    hasOwnProperty isPrototypeOf propertyIsEnumerable name length call apply bind should",
);

/// Those of the platforms and tools that `javascript_globals` lacks.
static GLOBALS: Words = Words::new(
    "arguments Bun Deno React JSX NodeJS cy Cypress chrome \
    jest vi describe beforeAll beforeEach afterAll afterEach Partial Required Readonly \
    Record Pick Omit Exclude Extract NonNullable Parameters ConstructorParameters ReturnType InstanceType Awaited \
    NoInfer ThisType Uppercase Lowercase Capitalize Uncapitalize ReadonlyArray ReadonlyMap ReadonlySet ArrayLike \
    PromiseLike Iterable IterableIterator AsyncIterable AsyncIterator AsyncIterableIterator Generator AsyncGenerator \
    IteratorResult PropertyKey Disposable AsyncDisposable RequestInit RequestInfo ResponseInit HeadersInit BodyInit \
    EventListener Transferable Transformer ErrorOptions BufferEncoding ImportMeta Timer",
);

/// Whether a name is a global in the file at `path`. Those of test runners are common words.
pub(super) fn is_global(name: &str, path: &str) -> bool {
    let is_injected = name.starts_with("__") || (name.len() > 1 && name.starts_with('$'));
    let platforms = [
        "builtin",
        "browser",
        "node",
        "worker",
        "serviceworker",
        "commonjs",
        "jquery",
        "webextensions",
        "amd",
    ];
    let is_among = |sets: &[&str]| {
        let mut sets = sets.iter().filter_map(|it| javascript_globals::GLOBALS.get(it));
        sets.any(|it| it.contains_key(name))
    };
    is_injected
        || GLOBALS.contains(name)
        || is_among(&platforms)
        || (name != "assert"
            && is_among(&["jest", "vitest", "mocha", "jasmine"])
            && may_serve_tests(path))
}

/// Whether a test runner may load the file at `path`, going by its words.
pub(crate) fn may_serve_tests(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let words = ["test", "spec", "mock", "e2e", "cypress", ".cy.", "setup", "bench", "fixture"];
    words.iter().any(|word| path.contains(word))
}

/// The package or global that something comes from, under its usual name. Empty for a global itself.
fn package(of: Foreign<'_>) -> &str {
    match of.module {
        "globalThis" | "window" | "global" | "self" => "",
        "React" | "preact" | "preact/hooks" | "preact/compat" => "react",
        "@vue/reactivity" | "@vue/runtime-core" => "vue",
        "@jest/globals" => "jest",
        module => module,
    }
}

fn family(of: Foreign<'_>) -> Family {
    match (package(of), of.name) {
        ("", name) => global_family(name),
        ("vue" | "react", "Ref") | ("react", "RefObject" | "MutableRefObject") => Family::Cell,
        ("vitest" | "jest", "Mocked") => Family::Wrapper,
        // The type that a schema describes.
        (_, "Static" | "infer") => Family::Unknown,
        _ => Family::Other,
    }
}

fn global_family(name: &str) -> Family {
    match name {
        "Array"
        | "ReadonlyArray"
        | "ArrayLike"
        | "Set"
        | "ReadonlySet"
        | "WeakSet"
        | "Iterable"
        | "Iterator"
        | "IterableIterator"
        | "AsyncIterable"
        | "AsyncIterator"
        | "AsyncIterableIterator"
        | "Generator"
        | "AsyncGenerator" => Sequence,
        "Map" | "ReadonlyMap" | "WeakMap" | "Record" => Map,
        "Promise" | "PromiseLike" => Future,
        "WeakRef" => Family::Cell,
        "Readonly" | "NonNullable" | "NoInfer" => Family::Wrapper,
        "Extract" | "Exclude" => Family::Cases,
        "ReturnType" => Family::Returned,
        "InstanceType" => Family::InstanceOf,
        "Awaited" => Family::Awaited,
        "Proxy" | "Parameters" => Family::Unknown,
        _ => Family::Other,
    }
}

fn method(family: Family, name: &str) -> Option<Shape> {
    Some(match (family, name) {
        (Sequence, "at" | "find" | "findLast" | "pop" | "shift") | (Family::Cell, "deref") => {
            Item(0)
        }
        (
            Sequence,
            "filter" | "slice" | "splice" | "concat" | "sort" | "reverse" | "toSorted"
            | "toReversed" | "toSpliced" | "values" | "keys" | "add" | "fill" | "toArray",
        )
        | (Map, "set")
        | (Future, "catch" | "finally") => Receiver,
        (Sequence, "map") => Of(Sequence, &[Returned(0)]),
        (Sequence, "flatMap") => Of(Sequence, &[Element(&Returned(0))]),
        (Sequence, "flat") => Of(Sequence, &[Element(&Item(0))]),
        (Sequence, "entries") => Of(Sequence, &[Tuple(&[Plain, Item(0)])]),
        (Sequence, "reduce") => Either(&[Argument(1), Returned(0)]),
        (Sequence, "from") => Of(Sequence, &[Element(&Argument(0))]),
        (Map, "get") => Item(1),
        (Map, "keys") => Of(Sequence, &[Item(0)]),
        (Map, "values") => Of(Sequence, &[Item(1)]),
        (Map, "entries") => Of(Sequence, &[Tuple(&[Item(0), Item(1)])]),
        (Future, "then") => Of(Future, &[Returned(0)]),
        (Future, "resolve") => Of(Future, &[Argument(0)]),
        (Future, "all") => Of(Future, &[Of(Sequence, &[Awaited(&Element(&Argument(0)))])]),
        (Future, "race" | "any") => Of(Future, &[Element(&Argument(0))]),
        (Family::Other, "bind") => Receiver,
        (
            Family::Other,
            "trim" | "trimStart" | "trimEnd" | "toLowerCase" | "toUpperCase" | "toString" | "join"
            | "replace" | "replaceAll" | "substring" | "padEnd" | "padStart" | "repeat",
        ) => Plain,
        (Family::Other, "split" | "match") => Of(Sequence, &[Plain]),
        _ => return None,
    })
}

fn passes(family: Family, name: &str) -> &'static [Shape] {
    match (family, name) {
        (Sequence, "sort" | "toSorted") => &[Item(0), Item(0)],
        (Sequence, "reduce" | "reduceRight") => &[Shape::Unknown, Item(0)],
        (Sequence, "from") => &[Element(&Argument(0))],
        (Sequence, _) | (Future, "then") => &[Item(0), Plain],
        (Map, "forEach") => &[Item(1), Item(0)],
        _ => &[],
    }
}

fn function(of: Foreign<'_>) -> Option<Shape> {
    Some(match (package(of), of.name) {
        ("Object", "values") => Of(Sequence, &[Indexed(&Argument(0))]),
        ("Object", "entries") => Of(Sequence, &[Tuple(&[Plain, Indexed(&Argument(0))])]),
        ("Object", "keys") => Of(Sequence, &[Plain]),
        ("Object", "assign") => Either(&[Argument(0), Argument(1)]),
        ("", "structuredClone" | "Proxy")
        | ("Object", "freeze" | "seal")
        | ("react", "useCallback")
        | ("vue", "reactive") => Argument(0),
        ("react", "useMemo") => Returned(0),
        ("", "Set") => Of(Sequence, &[Element(&Argument(0))]),
        ("JSON", "stringify") | ("", "fetch") | ("document" | "react", "createElement") => Plain,
        _ => return None,
    })
}
