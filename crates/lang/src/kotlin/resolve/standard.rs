//! The standard library's names: which need no import, and which types convert to which.

use sextant_facts::Primitive;
use sextant_resolve::language::{ARRAY, FUNCTION, Fit, Foreign, Words};

use crate::java::resolve::standard as java;

static TYPES: Words = Words::new(
    "Any Array ArrayDeque ArrayList Char Collection Comparator HashMap HashSet Int Iterator Lazy \
    LinkedHashMap LinkedHashSet List Map MutableCollection MutableList MutableMap MutableSet Pair \
    Regex Result Sequence Set Triple Unit",
);

/// Those that have no receiver.
static FUNCTIONS: Words = Words::new(
    "TODO booleanArrayOf byteArrayOf charArrayOf doubleArrayOf floatArrayOf intArrayOf longArrayOf \
    compareByDescending compareValues compareValuesBy iterator lazyOf naturalOrder print println readLine \
    readln reverseOrder sortedMapOf synchronized arrayListOf arrayOf arrayOfNulls assert buildList buildMap buildSet buildString check \
    checkNotNull compareBy emptyArray emptyList emptyMap emptySequence emptySet enumEntries \
    enumValueOf enumValues error generateSequence hashMapOf hashSetOf lazy linkedMapOf linkedSetOf \
    listOf listOfNotNull mapOf maxOf minOf mutableListOf mutableMapOf mutableSetOf repeat require \
    requireNotNull sequence sequenceOf setOf setOfNotNull sortedSetOf with",
);

/// The extensions that every value has.
static UNIVERSAL: Words =
    Words::new("also apply javaClass let run runCatching takeIf takeUnless to");

/// The members and extensions of strings, collections and numbers, and names that many other
/// libraries use.
static COMMON: Words = Words::new(
    "all any appendLine asIterable asSequence associate associateBy associateWith await cancel chunked \
    collect containsAll containsKey context copy count distinct distinctBy drop dropLast dropWhile emit \
    endsWith entries filter filterIsInstance filterKeys filterNot filterNotNull filterValues find first \
    firstOrNull flatMap flatten fold forEach getOrElse getOrNull getOrPut groupBy id indexOf indices \
    invoke isBlank isNotBlank isNotEmpty isNullOrBlank isNullOrEmpty join joinToString key keys last \
    lastIndex lastOrNull launch lines lowercase map mapKeys mapNotNull mapValues matches max message min \
    minus name none onEach orEmpty padEnd padStart partition path plus putAll reduce removeAll \
    removePrefix removeSuffix repeat replace reversed second single singleOrNull slice sorted sortedBy \
    split startsWith substring substringAfter substringBefore sum sumOf take takeLast takeWhile text \
    toBoolean toByteArray toDouble toFloat toInt toList toLong toMap toMutableList toPath toSet toString \
    toTypedArray trim type uppercase use value values zip",
);

pub(in crate::kotlin) fn is_builtin(name: &str) -> bool {
    TYPES.contains(name) || FUNCTIONS.contains(name) || java::LANG.contains(name)
}

pub(in crate::kotlin) fn is_common_member(name: &str) -> bool {
    COMMON.contains(name) || UNIVERSAL.contains(name) || java::COMMON_MEMBERS.contains(name)
}

/// Java's name for a type that the two share, so that each can override and call the other.
pub(super) fn canonical(of: Foreign<'_>) -> &str {
    let is_standard =
        of.module.is_empty() || of.module.starts_with("kotlin") || of.module.ends_with("Map");
    if is_standard { shared_name(of.name) } else { crate::java::resolve::canonical(of) }
}

fn shared_name(name: &str) -> &str {
    match name {
        "Any" => "Object",
        "Array" => ARRAY,
        "Boolean" => "boolean",
        "Byte" => "byte",
        "Char" => "char",
        "Double" => "double",
        "Float" => "float",
        "Int" => "int",
        "Long" => "long",
        "Short" => "short",
        "UInt" => "uint",
        "ULong" => "ulong",
        "MutableCollection" | "MutableEntry" | "MutableIterable" | "MutableIterator"
        | "MutableList" | "MutableMap" | "MutableSet" => &name["Mutable".len()..],
        _ => name,
    }
}

/// No number widens, save that a literal takes the type of whole number that is wanted.
pub(super) fn converts(from: &str, to: &str) -> Fit {
    let is_array_of_primitives =
        |name: &str| name.strip_suffix("Array").is_some_and(|item| is_primitive(shared_name(item)));
    let is_closed =
        |name| is_array_of_primitives(name) || matches!(name, "KClass" | "Regex" | "Pair" | "Unit");
    match (from, to) {
        _ if from == to || to == "Object" => Fit::Surely,
        ("int", "long" | "short" | "byte" | "Long") | ("uint", "ulong" | "UByte" | "UShort") => {
            Fit::Maybe
        }
        (ARRAY, other) | (other, ARRAY) if is_array_of_primitives(other) => Fit::Maybe,
        _ if is_primitive(from) && is_primitive(to) => Fit::No,
        ("KClass", "KClassifier" | "KAnnotatedElement") => Fit::Surely,
        // These derive from nothing.
        ("Annotation" | "Comparable" | "KClass" | "KType" | "Iterable", _) => Fit::No,
        _ if is_closed(from) || is_closed(to) => Fit::No,
        // No standard collection is a sequence, nor is a sequence a collection.
        ("Sequence", other) | (other, "Sequence") if is_collection(other) || other == "String" => {
            Fit::No
        }
        (other, FUNCTION) if is_primitive(other) || is_collection(other) || other == "String" => {
            Fit::No
        }
        _ => java::converts(from, to),
    }
}

fn is_primitive(name: &str) -> bool {
    Primitive::named(name).is_some_and(|it| it < Primitive::String)
}

fn is_collection(name: &str) -> bool {
    matches!(name, "Iterable" | "Collection" | "List" | "Set" | "Map" | ARRAY)
}

/// Whether a type has a member of this name; none if the type is not known.
pub(super) fn has_member(of: &str, name: &str) -> Option<bool> {
    match (of, name) {
        ("Object", _) => Some(matches!(name, "equals" | "hashCode" | "toString")),
        ("ReadOnlyProperty" | "ReadWriteProperty", _) => {
            Some(matches!(name, "getValue" | "setValue"))
        }
        (_, "message" | "cause" | "stackTrace")
            if java::has_member(of, "getMessage") == Some(true) =>
        {
            Some(true)
        }
        ("Cloneable" | "Enum" | "Runnable" | "Serializable", _) => java::has_member(of, name),
        // Kotlin gives the others properties and extensions.
        _ => java::has_member(of, name).filter(|&has| has),
    }
}
