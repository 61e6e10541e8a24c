//! What the scope functions, the collections and the flows do with the values that they are given.

use sextant_resolve::language::Shape::{
    self, Argument, Arguments, Element, Item, Keeping, Named, Part, Receiver, Returned,
};
use sextant_resolve::language::{ARRAY, Family, Foreign, Library, Value, Words};

use crate::java::resolve::LIBRARY as JAVA;

const BOOLEAN: Shape = Named("boolean", &[]);
const INT: Shape = Named("int", &[]);
const STRING: Shape = Named("String", &[]);
const NOTHING: Shape = Shape::Either(&[]);
const ENTRY: Shape = Named("Entry", &[Item(0), Item(1)]);
/// The collections whose operations give one of their own kind, where others give a list.
const LAZY: &[&str] =
    &["Sequence", "Stream", "Flow", "SharedFlow", "StateFlow", "MutableStateFlow"];
/// What the lambda gives, which comes last.
const RESULT: Shape = Shape::LastReturned;

pub(in crate::kotlin) static LIBRARY: Library = Library {
    family,
    function,
    method,
    passes,
    stores: |_, _| false,
    returns_type_argument: |name| match name {
        "filterIsInstance" => Some(Family::Sequence),
        _ => GIVE_THEIR_TYPE.contains(name).then_some(Family::Wrapper),
    },
    map_element: ENTRY,
    index: &["get"],
    enter: &["getValue"],
    call: &["invoke"],
    ..JAVA
};

/// The functions whose one type argument is the type of their result.
static GIVE_THEIR_TYPE: Words = Words::new(
    "assertFailsWith assertIs assertThrows decodeFromString enumValueOf getBean hiltViewModel mock \
    mockk readValue shouldBeInstanceOf shouldThrow spyk viewModel",
);

/// The functions that give a delegate for a value of their type argument.
static DELEGATE_THEIR_TYPE: Words = Words::new("activityViewModels inject notNull viewModels");

/// The methods of a collection that give one of its items.
static ITEM: Words = Words::new(
    "elementAt elementAtOrNull find findLast first firstOrNull get getOrElse getOrNull last lastOrNull \
    maxBy maxByOrNull maxOrNull maxWith maxWithOrNull minBy minByOrNull minOrNull minWith minWithOrNull \
    random receive reduce removeAt removeFirstOrNull removeLastOrNull single singleOrNull value",
);

/// Those that give some of its items, in a list unless it is lazy.
static SOME_ITEMS: Words = Words::new(
    "asReversed catch debounce distinct distinctBy distinctUntilChanged drop dropLast dropLastWhile \
    dropWhile filter filterIndexed filterNot filterNotNull flowOn onCompletion onStart reversed shuffled \
    slice sorted sortedBy sortedByDescending sortedDescending sortedWith subList take takeLast \
    takeLastWhile takeWhile",
);

/// Those that pass each item to a lambda.
static EACH_ITEM: Words = Words::new(
    "all any associate associateBy associateByTo associateTo associateWith collect collectLatest count \
    distinctBy dropLastWhile dropWhile filter filterNot filterTo find findLast first firstNotNullOf \
    firstNotNullOfOrNull firstOrNull flatMap flatMapConcat flatMapLatest flatMapTo forEach groupBy \
    groupingBy indexOfFirst indexOfLast joinTo joinToString last lastOrNull map mapKeys mapLatest \
    mapNotNull mapNotNullTo mapTo mapValues maxBy maxByOrNull maxOf maxOfOrNull minBy minByOrNull minOf \
    minOfOrNull none onEach partition removeAll removeIf retainAll single singleOrNull sortBy \
    sortByDescending sortedBy sortedByDescending sumOf takeLastWhile takeWhile update",
);

static TEXTS: Words = Words::new(
    "joinToString lowercase padEnd padStart readText removePrefix removeSuffix removeSurrounding \
    replaceFirstChar substringAfter substringAfterLast substringBefore substringBeforeLast trim trimEnd \
    trimIndent trimMargin trimStart uppercase",
);

fn family(of: Foreign<'_>) -> Family {
    match of.name {
        ARRAY | "Array" | "Sequence" | "MutableCollection" | "MutableIterable"
        | "MutableIterator" | "MutableList" | "MutableSet" | "Flow" | "SharedFlow"
        | "StateFlow" | "MutableSharedFlow" | "MutableStateFlow" | "Channel" | "ReceiveChannel" => {
            Family::Sequence
        }
        "MutableMap" => Family::Map,
        "Pair" | "Triple" | "Entry" | "MutableEntry" | "IndexedValue" => Family::Pair,
        "Result" => Family::Result,
        "Deferred" | "CompletableDeferred" => Family::Future,
        "Lazy" | "State" | "MutableState" | "LiveData" | "MutableLiveData" | "ReadOnlyProperty"
        | "ReadWriteProperty" => Family::Cell,
        _ => (JAVA.family)(of),
    }
}

fn function(of: Foreign<'_>) -> Option<Shape> {
    const KEY: Shape = Part(&Arguments, 0);
    const VALUE: Shape = Part(&Arguments, 1);
    Some(match of.name {
        "error" | "TODO" | "fail" | "exitProcess" if !of.module.starts_with(char::is_uppercase) => {
            NOTHING
        }
        "listOf" | "listOfNotNull" | "mutableListOf" | "arrayListOf" | "emptyList" => {
            Named("List", &[Arguments])
        }
        "setOf" | "setOfNotNull" | "mutableSetOf" | "hashSetOf" | "linkedSetOf" | "sortedSetOf"
        | "emptySet" => Named("Set", &[Arguments]),
        "arrayOf" | "emptyArray" | "enumValues" => Named(ARRAY, &[Arguments]),
        "sequenceOf" | "emptySequence" => Named("Sequence", &[Arguments]),
        "generateSequence" => Named("Sequence", &[Shape::Unknown]),
        "buildList" | "arrayOfNulls" => Named("List", &[Shape::Unknown]),
        "buildSet" => Named("Set", &[Shape::Unknown]),
        "mapOf" | "mutableMapOf" | "hashMapOf" | "linkedMapOf" | "emptyMap" => {
            Named("Map", &[KEY, VALUE])
        }
        "List" | "MutableList" => Named("List", &[RESULT]),
        "Pair" => Named("Pair", &[Argument(0), Argument(1)]),
        "Triple" => Named("Triple", &[Argument(0), Argument(1), Argument(2)]),
        "flowOf" => Named("Flow", &[Arguments]),
        "MutableStateFlow" => Named("MutableStateFlow", &[Argument(0)]),
        "mutableStateOf" => Named("MutableState", &[Argument(0)]),
        "lazy" => Named("Lazy", &[RESULT]),
        "async" => Named("Deferred", &[RESULT]),
        "runCatching" => Named("Result", &[RESULT]),
        "with" | "run" | "synchronized" | "remember" | "runBlocking" | "withContext"
        | "coroutineScope" => RESULT,
        "requireNotNull" | "checkNotNull" | "assertNotNull" => Argument(0),
        "maxOf" | "minOf" => Arguments,
        "buildString" => STRING,
        name if DELEGATE_THEIR_TYPE.contains(name) => Named("Lazy", &[Shape::Unknown]),
        _ => return (JAVA.function)(of),
    })
}

fn method(family: Family, name: &str) -> Option<Shape> {
    use Family::{Cell, Future, Map, Other, Pair, Sequence};
    Some(match (family, name) {
        (Sequence, _) if ITEM.contains(name) => Item(0),
        (Sequence, _) if SOME_ITEMS.contains(name) => Keeping(LAZY, &Named("List", &[Item(0)])),
        (
            Sequence | Map,
            "onEach" | "orEmpty" | "ifEmpty" | "minus" | "asStateFlow" | "stateIn",
        ) => Receiver,
        (Sequence, "map" | "mapNotNull" | "mapIndexed" | "mapIndexedNotNull" | "mapLatest") => {
            Keeping(LAZY, &Named("List", &[RESULT]))
        }
        (Sequence, "flatMap" | "flatMapLatest") => {
            Keeping(LAZY, &Named("List", &[Element(&RESULT)]))
        }
        (Sequence, "flatten") => Keeping(LAZY, &Named("List", &[Element(&Item(0))])),
        (Sequence, "chunked" | "windowed") => {
            Keeping(LAZY, &Named("List", &[Named("List", &[Item(0)])]))
        }
        (Sequence, "withIndex") => {
            Keeping(LAZY, &Named("List", &[Named("IndexedValue", &[INT, Item(0)])]))
        }
        (Sequence, "toList" | "toMutableList" | "asList") => Named("List", &[Item(0)]),
        (Sequence, "toSet" | "toMutableSet" | "toSortedSet" | "toHashSet") => {
            Named("Set", &[Item(0)])
        }
        (Sequence, "toTypedArray") => Named(ARRAY, &[Item(0)]),
        (Sequence, "asSequence") => Named("Sequence", &[Item(0)]),
        (Sequence, "asIterable") => Named("Iterable", &[Item(0)]),
        (Sequence, "asFlow") => Named("Flow", &[Item(0)]),
        (Sequence, "collectAsState" | "collectAsStateWithLifecycle") => Named("State", &[Item(0)]),
        (Sequence, "partition") => {
            Named("Pair", &[Named("List", &[Item(0)]), Named("List", &[Item(0)])])
        }
        (Sequence, "associateBy") => Named("Map", &[Returned(0), Item(0)]),
        (Sequence, "associateWith") => Named("Map", &[Item(0), RESULT]),
        (Sequence, "associate") => Named("Map", &[Part(&RESULT, 0), Part(&RESULT, 1)]),
        (Sequence, "toMap") => Named("Map", &[Part(&Item(0), 0), Part(&Item(0), 1)]),
        (Sequence, "groupBy") => Named("Map", &[Returned(0), Named("List", &[Item(0)])]),
        (Sequence, "firstNotNullOf" | "firstNotNullOfOrNull" | "maxOf" | "minOf" | "sumOf") => {
            RESULT
        }
        (Sequence | Map, "count") | (Sequence, "lastIndex" | "indexOfFirst" | "indexOfLast") => INT,
        (Sequence | Map, "any" | "all" | "none") => BOOLEAN,
        (Map, "getOrPut" | "getOrElse") => Item(1),
        (Map, "keys") => Named("Set", &[Item(0)]),
        (Map, "entries") => Named("Set", &[ENTRY]),
        (Map, "toList") => Named("List", &[Named("Pair", &[Item(0), Item(1)])]),
        (Map, "asSequence") => Named("Sequence", &[ENTRY]),
        (
            Map,
            "filter" | "filterNot" | "filterKeys" | "filterValues" | "toMap" | "toMutableMap"
            | "toSortedMap",
        ) => Named("Map", &[Item(0), Item(1)]),
        (Map, "mapValues") => Named("Map", &[Item(0), RESULT]),
        (Map, "mapKeys") => Named("Map", &[RESULT, Item(1)]),
        (Map, "map" | "mapNotNull") => Named("List", &[RESULT]),
        (Map, "flatMap") => Named("List", &[Element(&RESULT)]),
        (Pair, "first" | "key" | "index")
        | (Cell, "value")
        | (Future, "await")
        | (Family::Option, "getOrNull") => Item(0),
        (Pair, "second" | "value") => Item(1),
        (Pair, "third") => Item(2),
        (Family::Result, "getOrNull" | "getOrThrow" | "getOrElse" | "getOrDefault") => Item(0),
        (Family::Result, "onSuccess" | "onFailure") => Receiver,
        (Family::Result, "map" | "mapCatching") | (Other, "runCatching") => {
            Named("Result", &[RESULT])
        }
        (Other, "also" | "apply" | "takeIf" | "takeUnless") => Receiver,
        (Other, "let" | "run" | "use" | "withLock") => RESULT,
        (Other, "to") => Named("Pair", &[Receiver, Argument(0)]),
        (Other, "split" | "lines") => Named("List", &[STRING]),
        (Other, "toInt" | "toIntOrNull") => INT,
        (Other, "toLong" | "toLongOrNull") => Named("long", &[]),
        (Other, "toFloat") => Named("float", &[]),
        (Other, "toDouble") => Named("double", &[]),
        (Other, "isNotEmpty" | "isBlank" | "isNotBlank" | "isNullOrEmpty" | "isNullOrBlank") => {
            BOOLEAN
        }
        (Other, "javaClass" | "java") => Named("Class", &[]),
        (Other, _) if TEXTS.contains(name) => STRING,
        _ => return (JAVA.method)(family, name),
    })
}

fn passes(family: Family, name: &str) -> &'static [Shape] {
    match (family, name) {
        (Family::Sequence, _) if EACH_ITEM.contains(name) => &[Item(0)],
        (Family::Sequence, _) if name.contains("Indexed") && !name.starts_with("fold") => {
            &[INT, Item(0)]
        }
        (Family::Sequence, "fold") => &[Argument(0), Item(0)],
        (Family::Sequence, "reduce" | "zipWithNext") => &[Item(0), Item(0)],
        (Family::Sequence, "zip") => &[Item(0), Element(&Argument(0))],
        (Family::Map, _) if EACH_ITEM.contains(name) => &[ENTRY],
        (Family::Map, "filterKeys") | (Family::Result, "onSuccess" | "map" | "mapCatching") => {
            &[Item(0)]
        }
        (Family::Map, "filterValues") => &[Item(1)],
        (Family::Other, "also" | "let" | "takeIf" | "takeUnless" | "use") => &[Receiver],
        (Family::Other, "repeat") => &[INT],
        // The receiver is of no known type, but at least the lambda has none.
        (Family::Other, _) if EACH_ITEM.contains(name) => &[Shape::Unknown],
        _ => (JAVA.passes)(family, name),
    }
}

/// The receiver of a lambda that takes no argument.
pub(super) fn gives_receiver(name: &str) -> Option<Shape> {
    Some(match name {
        "apply" | "run" | "runCatching" => Receiver,
        "with" => Argument(0),
        "buildString" => Named("StringBuilder", &[]),
        "buildList" => Named("List", &[Shape::Unknown]),
        "buildSet" => Named("Set", &[Shape::Unknown]),
        "buildMap" => Named("Map", &[Shape::Unknown, Shape::Unknown]),
        "async" | "coroutineScope" | "launch" | "runBlocking" | "supervisorScope"
        | "withContext" | "withTimeout" => Named("CoroutineScope", &[]),
        "check" | "checkNotNull" | "getOrPut" | "ifBlank" | "ifEmpty" | "lazy" | "remember"
        | "require" | "requireNotNull" | "synchronized" | "withLock" => NOTHING,
        _ => return None,
    })
}

/// The parameters and then the result of a function type that has a name.
pub(super) fn function_type<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Vec<Value<'s>>> {
    let is_numbered = name.strip_prefix("Function").is_some_and(|it| it.parse::<u8>().is_ok());
    if is_numbered && !arguments.is_empty() {
        return Some(arguments.to_vec());
    }
    crate::java::resolve::function_type(name, arguments)
}
