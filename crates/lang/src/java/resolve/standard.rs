//! The types of the JDK: which need no import, which convert to which, and what members they have.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use sextant_resolve::language::{ARRAY, FUNCTION, Fit, Words};

pub(crate) static LANG: Words = Words::new(
    "AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException \
    ArrayStoreException AssertionError AutoCloseable Boolean BootstrapMethodError Byte \
    CharSequence Character Class ClassCastException ClassCircularityError ClassFormatError \
    ClassLoader ClassNotFoundException ClassValue CloneNotSupportedException Cloneable \
    Comparable Deprecated Double Enum EnumConstantNotPresentException Error Exception \
    ExceptionInInitializerError Float FunctionalInterface IO IllegalAccessError \
    IllegalAccessException IllegalArgumentException IllegalCallerException \
    IllegalMonitorStateException IllegalStateException IllegalThreadStateException \
    IncompatibleClassChangeError IndexOutOfBoundsException InheritableThreadLocal \
    InstantiationError InstantiationException Integer InternalError InterruptedException \
    Iterable LayerInstantiationException LinkageError Long MatchException Math Module \
    ModuleLayer NegativeArraySizeException NoClassDefFoundError NoSuchFieldError \
    NoSuchFieldException NoSuchMethodError NoSuchMethodException NullPointerException Number \
    NumberFormatException Object OutOfMemoryError Override Package Process ProcessBuilder \
    ProcessHandle Readable Record ReflectiveOperationException Runnable Runtime RuntimeException \
    RuntimePermission SafeVarargs ScopedValue SecurityException SecurityManager Short \
    StableValue StackOverflowError StackTraceElement StackWalker StrictMath String StringBuffer \
    StringBuilder StringIndexOutOfBoundsException SuppressWarnings System Thread ThreadDeath ThreadGroup \
    ThreadLocal Throwable TypeNotPresentException UnknownError UnsatisfiedLinkError \
    UnsupportedClassVersionError UnsupportedOperationException VerifyError VirtualMachineError \
    Void WrongThreadException",
);

/// Names that many of the libraries' types have.
pub(crate) static COMMON_MEMBERS: Words = Words::new(
    "accept add addAll append apply build call clear close compare compareTo contains create execute \
    flush format get getId getMessage getName getType getValue init isEmpty iterator length next of \
    open print println put read remove reset run set setName setValue size start stop update write",
);

/// The primitive numbers, each of which widens to those after it.
const NUMBERS: [&str; 6] = ["byte", "short", "int", "long", "float", "double"];

/// Whether a value of one type can be passed as another.
pub(crate) fn converts(from: &str, to: &str) -> Fit {
    let said = |holds| if holds { Fit::Surely } else { Fit::No };
    let rank = |name| NUMBERS.iter().position(|&it| it == name);
    match (from, to) {
        _ if from == to => Fit::Surely,
        (FUNCTION, _)
            if is_primitive(to) || is_final(to) || to == "Object" || supertypes(to).is_some() =>
        {
            Fit::No
        }
        (FUNCTION, _) | (_, FUNCTION) => Fit::Maybe,
        (_, "Object") => Fit::Surely,
        _ if is_primitive(to) => match unboxed(from) {
            "char" => said(to == "char" || rank(to) >= rank("int")),
            from => said(from == to || rank(from).is_some_and(|from| rank(to) > Some(from))),
        },
        _ if is_primitive(from) => {
            let boxed = BOXES.iter().find(|it| it.0 == from).map_or(from, |it| it.1);
            said(boxed == to || is_listed(boxed, to))
        }
        _ if is_listed(from, to) => Fit::Surely,
        _ if is_final(to) || supertypes(from).is_some() => Fit::No,
        _ => Fit::Maybe,
    }
}

const BOXES: [(&str, &str); 8] = [
    ("boolean", "Boolean"),
    ("char", "Character"),
    ("byte", "Byte"),
    ("short", "Short"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];

fn is_primitive(name: &str) -> bool {
    BOXES.iter().any(|it| it.0 == name)
}

fn unboxed(name: &str) -> &str {
    BOXES.iter().find(|it| it.1 == name).map_or(name, |it| it.0)
}

/// Whether a type has no subtypes.
fn is_final(name: &str) -> bool {
    unboxed(name) != name
        || matches!(
            name,
            ARRAY
                | "String"
                | "StringBuilder"
                | "StringBuffer"
                | "Class"
                | "Optional"
                | "UUID"
                | "URI"
                | "URL"
                | "Pattern"
                | "Locale"
                | "Duration"
                | "Instant"
                | "LocalDate"
                | "LocalDateTime"
        )
}

fn is_listed(from: &str, to: &str) -> bool {
    supertypes(from).is_some_and(|all| all.split(' ').any(|it| it == to || is_listed(it, to)))
}

/// All that a well-known type derives from directly, less `Object` and what is rarely a parameter.
fn supertypes(name: &str) -> Option<&'static str> {
    Some(match name {
        "Object" | "CharSequence" | "Map" | "Iterator" | "Optional" | "Record" | "Serializable"
        | "Cloneable" | "Charset" => "",
        ARRAY => "Cloneable Serializable",
        "String" => "CharSequence Comparable Serializable",
        "StringBuilder" | "StringBuffer" => "CharSequence Appendable Comparable Serializable",
        "Boolean" | "Character" | "Enum" | "UUID" | "URI" | "File" => "Comparable Serializable",
        "Byte" | "Short" | "Integer" | "Long" | "Float" | "Double" | "BigDecimal"
        | "BigInteger" => "Number Comparable",
        "Number" | "Throwable" | "URL" | "Pattern" => "Serializable",
        "Class" => "Type AnnotatedElement GenericDeclaration Serializable",
        "Collection" => "Iterable",
        "Set" | "Queue" | "SequencedCollection" => "Collection",
        "List" => "SequencedCollection",
        "Deque" => "Queue SequencedCollection",
        "ArrayList" => "List AbstractList AbstractCollection RandomAccess Cloneable Serializable",
        "HashSet" => "Set AbstractSet AbstractCollection Cloneable Serializable",
        "LinkedHashSet" => "HashSet SequencedSet SequencedCollection",
        "HashMap" => "Map AbstractMap Cloneable Serializable",
        "LinkedHashMap" => "HashMap SequencedMap",
        "Exception" | "Error" => "Throwable",
        "RuntimeException" | "IOException" => "Exception",
        "IllegalArgumentException" | "IllegalStateException" => "RuntimeException",
        "InputStream" => "Closeable AutoCloseable",
        "OutputStream" => "Closeable AutoCloseable Flushable",
        "Reader" => "Readable Closeable AutoCloseable",
        "Writer" => "Appendable Closeable AutoCloseable Flushable",
        _ => return None,
    })
}

/// The bases and the own members of some types.
static MEMBERS: LazyLock<FxHashMap<&str, (Vec<&str>, Words)>> = LazyLock::new(|| {
    let rows = include_str!("members.txt").lines().filter(|it| !it.starts_with('#'));
    let row = |line: &'static str| {
        let (types, members) = line.split_once(':')?;
        let mut types = types.split(' ');
        Some((types.next()?, (types.collect(), Words::new(members))))
    };
    rows.filter_map(row).collect()
});

/// Whether a type has a member of this name; none if the type is not known.
pub(crate) fn has_member(of: &str, name: &str) -> Option<bool> {
    let (bases, own) = MEMBERS.get(of)?;
    Some(own.contains(name) || bases.iter().any(|it| has_member(it, name) == Some(true)))
}
