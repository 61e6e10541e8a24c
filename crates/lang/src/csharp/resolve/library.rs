//! What .NET's containers, LINQ and the usual frameworks do with the values that they are given.

use sextant_resolve::language::Family::{self, Cell, Future, Map, Other, Pair, Sequence};
use sextant_resolve::language::Shape::{
    self, Argument, Awaited, ByClosures, Either, Element, Item, Named, Of, Plain, Receiver,
    Returned,
};
use sextant_resolve::language::{ARRAY, Foreign, Library, Returns, Words};

pub(in crate::csharp) static LIBRARY: Library = Library {
    family,
    function,
    returns: Returns::WhatItWasGiven,
    method,
    passes,
    stores: |family, name| {
        matches!((family, name), (Sequence, "Add" | "Insert" | "Push" | "Enqueue" | "TryPop"))
            || matches!((family, name), (Sequence, "TryPeek" | "TryDequeue" | "TryTake"))
            || matches!((family, name), (Map, "TryGetValue" | "TryRemove" | "Remove"))
    },
    accumulates: |_| false,
    returns_type_argument,
    is_error_case: |_| false,
    is_untyped_field: |_| false,
    map_element: Named("KeyValuePair", &[Item(0), Item(1)]),
    iterate: &["GetEnumerator", "GetAsyncEnumerator"],
    next: &["Current"],
    index: &["this[]"],
    enter: &[],
    call: &["Invoke"],
    descriptor: None,
};

static SEQUENCES: Words = Words::new(
    "IEnumerable IEnumerator IAsyncEnumerable IAsyncEnumerator ICollection IList ISet \
    IReadOnlyCollection IReadOnlyList IReadOnlySet IOrderedEnumerable IQueryable IOrderedQueryable \
    List HashSet SortedSet Queue Stack Collection ReadOnlyCollection ObservableCollection \
    ReadOnlyObservableCollection BindingList ConcurrentBag ConcurrentQueue ConcurrentStack \
    BlockingCollection ImmutableArray ImmutableList ImmutableHashSet IImmutableList IImmutableSet \
    FrozenSet Span ReadOnlySpan ArraySegment DbSet",
);

static MAPS: Words = Words::new(
    "IDictionary IReadOnlyDictionary Dictionary SortedDictionary SortedList ConcurrentDictionary \
    ReadOnlyDictionary ImmutableDictionary IImmutableDictionary FrozenDictionary",
);

fn family(of: Foreign<'_>) -> Family {
    match of.name {
        name if SEQUENCES.contains(name) => Sequence,
        name if MAPS.contains(name) => Map,
        "KeyValuePair" | "Tuple" | "ValueTuple" => Pair,
        "Task" | "ValueTask" => Future,
        "Nullable" => Family::Option,
        "Lazy" | "ThreadLocal" | "AsyncLocal" | "IOptions" | "IOptionsSnapshot"
        | "IOptionsMonitor" | "ActionResult" | "Mock" | "EntityTypeBuilder"
        | "AbstractValidator" => Cell,
        _ => Other,
    }
}

const ELEMENT: Shape = Element(&Receiver);
/// An operator gives a query where it is given one, so its result's type has no name.
const ELEMENTS: Shape = Of(Sequence, &[ELEMENT]);
const LIST: Shape = Named("List", &[ELEMENT]);
const ELEMENT_ARRAY: Shape = Named(ARRAY, &[ELEMENT]);
const DICTIONARY: Shape = ByClosures(&[
    Named("Dictionary", &[Returned(0), ELEMENT]),
    Named("Dictionary", &[Returned(0), Returned(1)]),
]);
const BOOL: Shape = Named("boolean", &[]);
const INT: Shape = Named("int", &[]);
const STRING: Shape = Named("String", &[]);

static FILTERS: Words = Words::new(
    "Where OrderBy OrderByDescending ThenBy ThenByDescending Order OrderDescending Skip SkipWhile \
    SkipLast Take TakeWhile TakeLast Distinct DistinctBy Reverse Except Intersect DefaultIfEmpty \
    AsEnumerable AsQueryable AsReadOnly AsParallel AsAsyncEnumerable AsNoTracking AsSplitQuery \
    AsSingleQuery Include ThenInclude FindAll GetRange AsSpan ToHashSet ToImmutableArray \
    ToImmutableList WithCancellation ConfigureAwait GetEnumerator",
);

static PICKERS: Words = Words::new(
    "First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt ElementAtOrDefault \
    MinBy MaxBy Find FindLast Peek Pop Dequeue Current",
);

/// Those that pass each element, and perhaps its index, to the one closure that they take.
static VISITORS: Words = Words::new(
    "Select Where Any All Count LongCount Sum Min Max Average ForEach ConvertAll Exists TrueForAll \
    RemoveAll FindIndex FindLastIndex FindAll OrderBy OrderByDescending ThenBy ThenByDescending \
    SkipWhile TakeWhile DistinctBy Include",
);

fn method(family: Family, name: &str) -> Option<Shape> {
    Some(match (family, name) {
        (Map, "Keys") => Of(Sequence, &[Item(0)]),
        (Map, "Values") => Of(Sequence, &[Item(1)]),
        (Map, "GetValueOrDefault" | "GetOrAdd" | "AddOrUpdate") => Item(1),
        // Of a group.
        (Sequence, "Key") => Item(1),
        (Sequence, "Slice") => Receiver,
        (Sequence | Map, _) => return operator(name),
        (Pair, "Key") | (Pair | Other, "Item1") => Item(0),
        (Pair, "Value") | (Pair | Other, "Item2") => Item(1),
        (Pair | Other, "Item3") => Item(2),
        (Future, "ConfigureAwait" | "AsTask" | "WaitAsync" | "GetAwaiter") => {
            Of(Future, &[Item(0)])
        }
        (Future, "Result" | "GetResult")
        | (Family::Option, "Value" | "GetValueOrDefault")
        | (Cell, "Value" | "CurrentValue" | "Object") => Item(0),
        (Family::Option, "HasValue") | (Other, "Equals" | "HasFlag") => BOOL,
        (Other, "ToString" | "Substring" | "ToLowerInvariant" | "ToUpperInvariant") => STRING,
        (Other, "ToCharArray") => Named(ARRAY, &[Named("char", &[])]),
        (Other, "GetHashCode" | "CompareTo") => INT,
        (Other, "GetType") => Named("Type", &[]),
        _ => return None,
    })
}

/// A member of a collection, or one of LINQ's operators.
fn operator(name: &str) -> Option<Shape> {
    Some(match name {
        "Select" | "ConvertAll" => Of(Sequence, &[Returned(0)]),
        "SelectMany" => ByClosures(&[Of(Sequence, &[Element(&Returned(0))])]),
        "GroupBy" | "ToLookup" => {
            ByClosures(&[Of(Sequence, &[Of(Sequence, &[ELEMENT, Returned(0)])])])
        }
        "ToDictionary" => DICTIONARY,
        "ToDictionaryAsync" => Of(Future, &[DICTIONARY]),
        "Concat" | "Union" => Of(Sequence, &[Either(&[ELEMENT, Element(&Argument(0))])]),
        "Append" | "Prepend" => Of(Sequence, &[Either(&[ELEMENT, Argument(0)])]),
        "ToList" => LIST,
        "ToArray" => ELEMENT_ARRAY,
        "ToListAsync" => Of(Future, &[LIST]),
        "ToArrayAsync" => Of(Future, &[ELEMENT_ARRAY]),
        "Count" | "Length" | "IndexOf" | "FindIndex" => INT,
        "Any" | "All" | "Contains" | "ContainsKey" | "TryGetValue" | "IsEmpty" => BOOL,
        _ if FILTERS.contains(name) => ELEMENTS,
        _ if PICKERS.contains(name) => ELEMENT,
        _ if name.strip_suffix("Async").is_some_and(|it| PICKERS.contains(it)) => {
            Of(Future, &[ELEMENT])
        }
        _ => return None,
    })
}

fn passes(family: Family, name: &str) -> &'static [Shape] {
    match (family, name.strip_suffix("Async").unwrap_or(name)) {
        (Sequence, "Sort") => &[ELEMENT, ELEMENT],
        (Sequence | Map, "SelectMany" | "GroupBy" | "ToDictionary" | "ToLookup") => &[ELEMENT],
        (Sequence | Map, name) if VISITORS.contains(name) || PICKERS.contains(name) => {
            &[ELEMENT, INT]
        }
        (Cell, "Setup" | "SetupGet" | "SetupSequence" | "Verify" | "VerifyGet" | "RuleFor")
        | (Cell, "RuleForEach" | "Property" | "HasKey" | "HasIndex" | "HasOne" | "HasMany") => {
            &[Item(0)]
        }
        _ => &[],
    }
}

fn returns_type_argument(name: &str) -> Option<Family> {
    Some(match name {
        "GetService"
        | "GetRequiredService"
        | "GetRequiredKeyedService"
        | "CreateInstance"
        | "Deserialize"
        | "DeserializeObject"
        | "ToObject"
        | "GetCustomAttribute"
        | "IsType"
        | "IsAssignableFrom"
        | "IsAny" => Family::Wrapper,
        "Cast" | "OfType" | "Empty" | "Set" | "GetServices" | "GetCustomAttributes" => Sequence,
        "DeserializeAsync" | "ReadFromJsonAsync" | "GetFromJsonAsync" => Future,
        "Entity" => Cell,
        _ => return None,
    })
}

fn function(of: Foreign<'_>) -> Option<Shape> {
    Some(match (of.module, of.name) {
        ("Task" | "ValueTask", "FromResult") => Of(Future, &[Argument(0)]),
        ("Task", "Run") => Of(Future, &[Awaited(&Returned(0))]),
        ("Enumerable", "Repeat") => Of(Sequence, &[Argument(0)]),
        ("Enumerable", "Range") => Of(Sequence, &[INT]),
        ("Assert", "Single") => Element(&Argument(0)),
        ("CollectionsMarshal", "AsSpan") => Named("Span", &[Element(&Argument(0))]),
        ("Math", "Min" | "Max" | "Abs" | "Clamp") => Plain,
        ("Path", "Combine" | "Join") => STRING,
        ("Guid", "NewGuid" | "Empty" | "Parse") => Named("Guid", &[]),
        ("DateTime", "Now" | "UtcNow" | "MinValue" | "MaxValue") => Named("DateTime", &[]),
        ("CancellationToken", "None") => Named("CancellationToken", &[]),
        _ => return None,
    })
}
