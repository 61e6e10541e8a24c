//! The standard library's types: their other names, what they convert to, and their members.

use sextant_facts::Primitive::{self, *};
use sextant_resolve::language::{ARRAY, FUNCTION, Fit, Value, Words};

pub(super) fn canonical(name: &str) -> &str {
    let primitive = match name {
        "Boolean" => Bool,
        "Char" => Char,
        "SByte" => SByte,
        "Byte" => Byte,
        "Int16" => Short,
        "UInt16" => UShort,
        "Int32" => Int,
        "UInt32" => UInt,
        "Int64" => Long,
        "UInt64" => ULong,
        "Single" => Float,
        "Double" => Double,
        "Decimal" => Decimal,
        "nint" => return "IntPtr",
        "nuint" => return "UIntPtr",
        _ => return name,
    };
    primitive.name()
}

/// The well-known types that each is, or converts to without a cast. A `?` marks one for which
/// that depends on its type arguments, or on how the value is written.
fn supertypes(name: &str) -> Option<&'static str> {
    Some(match name {
        "String" => "?ReadOnlySpan ?IEnumerable ?IFormattable ?FormattableString",
        ARRAY => "IList IReadOnlyList Span ReadOnlySpan Memory ReadOnlyMemory ArraySegment Array",
        "List" | "Collection" | "ReadOnlyCollection" | "ImmutableArray" | "ImmutableList" => {
            "IList IReadOnlyList"
        }
        "IList" | "ISet" => "ICollection",
        "ICollection" | "IReadOnlyCollection" | "IOrderedEnumerable" | "IQueryable" => {
            "IEnumerable"
        }
        "IReadOnlyList" | "IReadOnlySet" => "IReadOnlyCollection",
        "Queue" | "Stack" => "IReadOnlyCollection ?ICollection",
        "HashSet" => "ISet IReadOnlySet",
        "Dictionary" | "ConcurrentDictionary" => "IDictionary IReadOnlyDictionary",
        "IDictionary" => "?ICollection",
        "IReadOnlyDictionary" => "?IReadOnlyCollection",
        "Array" => "?IList",
        "Span" => "ReadOnlySpan",
        "Memory" => "ReadOnlyMemory",
        "ArraySegment" => "IList IReadOnlyList Span Memory",
        "DateTime" => "DateTimeOffset IFormattable",
        "Guid" | "TimeSpan" | "DateTimeOffset" | "Enum" | "FormattableString" => "IFormattable",
        "Uri" | "Version" | "Rune" => "?IFormattable",
        "StringWriter" | "StreamWriter" => "TextWriter",
        "StringReader" | "StreamReader" => "TextReader",
        "MemoryStream" | "FileStream" => "Stream",
        "Stream" | "TextWriter" | "TextReader" | "Task" => "IDisposable",
        "StringComparison" => "Enum",
        "CultureInfo" => "IFormatProvider",
        "Func" | "Action" | "Predicate" | "Comparison" | "EventHandler" => "Delegate",
        "IEnumerable" | "ReadOnlySpan" | "ReadOnlyMemory" | "StringBuilder" | "Exception"
        | "Type" | "CancellationToken" | "IDisposable" | "IFormattable" | "Delegate"
        | "IFormatProvider" | "KeyValuePair" | "ValueTask" | "Object" | "Attribute" | "Regex"
        | "IAsyncEnumerable" => "",
        _ => return None,
    })
}

/// Whether a value of one type can be passed as another. A type that is not listed may declare
/// conversions to and from any other.
pub(super) fn converts(from: &str, to: &str) -> Fit {
    let is_listed = |name| Primitive::named(name).is_some() || supertypes(name).is_some();
    match (Primitive::named(from), Primitive::named(to)) {
        (_, Some(Object)) => Fit::Surely,
        (Some(from), Some(to)) => widens(from, to),
        _ if from == FUNCTION && matches!(to, "Delegate" | "Expression") => Fit::Maybe,
        _ if from == FUNCTION || to == FUNCTION => {
            let other = if to == FUNCTION { from } else { to };
            if is_listed(other) && !is_delegate(other) { Fit::No } else { Fit::Maybe }
        }
        _ if !is_listed(from) || !is_listed(to) => Fit::Maybe,
        (Some(Int), _) if to == "StringComparison" => Fit::Maybe,
        (Some(from), _) if from.is_number() && to == "IFormattable" => Fit::Surely,
        _ => derives(from, to),
    }
}

fn derives(from: &str, to: &str) -> Fit {
    if from == to {
        return Fit::Surely;
    }
    let step = |base: &str| match base.strip_prefix('?') {
        Some(base) => derives(base, to).min(Fit::Maybe),
        None => derives(base, to),
    };
    supertypes(from).unwrap_or_default().split_whitespace().map(step).max().unwrap_or(Fit::No)
}

fn widens(from: Primitive, to: Primitive) -> Fit {
    match (from, to) {
        _ if from == to => Fit::Surely,
        _ if !from.is_number() || !to.is_number() || to == Char => Fit::No,
        // A constant converts to any type that holds it.
        (Int, SByte | Byte | Short | UShort | UInt | ULong) | (Long, ULong) => Fit::Maybe,
        (SByte | Short, Byte | UShort | UInt | ULong)
        | (Char, SByte | Byte | Short)
        | (Float | Double, Decimal) => Fit::No,
        _ if from < to => Fit::Surely,
        _ => Fit::No,
    }
}

fn is_delegate(name: &str) -> bool {
    function_type(name, &[]).is_some() || name == "Func"
}

/// The parameters and then the result of a delegate.
pub(super) fn function_type<'s>(name: &str, arguments: &[Value<'s>]) -> Option<Vec<Value<'s>>> {
    let first = arguments.first().cloned().unwrap_or_default();
    Some(match name {
        "Func" | "Converter" if !arguments.is_empty() => arguments.to_vec(),
        "Action" => [arguments, &[Value::Nothing]].concat(),
        "Predicate" => vec![first, Bool.into()],
        "Comparison" => vec![first.clone(), first, Int.into()],
        "EventHandler" => vec![Object.into(), first, Value::Nothing],
        "Expression" if let Value::Library(_, inner, name) = &first => function_type(name, inner)?,
        _ => return None,
    })
}

static UNIVERSAL_MEMBERS: Words =
    Words::new("Equals GetHashCode GetType ToString ReferenceEquals MemberwiseClone Finalize");

/// The members of a type whose members no release changes, then the types that it inherits from.
fn members(name: &str) -> Option<(&'static str, &'static [&'static str])> {
    Some(match name {
        "Object" | "ValueType" | "IEquatable" | "IEqualityComparer" => ("", &[]),
        "Enum" => (
            "CompareTo Format GetName GetNames GetTypeCode GetUnderlyingType GetValues \
             GetValuesAsUnderlyingType HasFlag IsDefined Parse ToObject TryFormat TryParse",
            &[],
        ),
        "Attribute" => (
            "GetCustomAttribute GetCustomAttributes IsDefaultAttribute IsDefined Match TypeId",
            &[],
        ),
        "Exception" => (
            "Data GetBaseException GetObjectData HelpLink HResult InnerException Message \
             SerializeObjectState Source StackTrace TargetSite",
            &[],
        ),
        "EventArgs" => ("Empty", &[]),
        "IDisposable" => ("Dispose", &[]),
        "IAsyncDisposable" => ("DisposeAsync", &[]),
        "ICloneable" => ("Clone", &[]),
        "IComparable" => ("CompareTo", &[]),
        "IComparer" => ("Compare", &[]),
        "IFormattable" => ("", &[]),
        "IProgress" => ("Report", &[]),
        "INotifyPropertyChanged" => ("PropertyChanged", &[]),
        "IHostedService" => ("StartAsync StopAsync", &[]),
        "IEnumerable" => ("GetEnumerator", &[]),
        "IEnumerator" => ("Current MoveNext Reset", &["IDisposable"]),
        "IReadOnlyCollection" => ("Count", &["IEnumerable"]),
        "IReadOnlyList" => ("", &["IReadOnlyCollection"]),
        "ICollection" => (
            "Add Clear Contains CopyTo IsReadOnly IsSynchronized Remove SyncRoot",
            &["IReadOnlyCollection"],
        ),
        "IList" => ("IndexOf Insert IsFixedSize RemoveAt", &["ICollection"]),
        _ => return None,
    })
}

/// `IDictionary` is named as one, but not `IOException`.
pub(super) fn is_interface(name: &str) -> bool {
    matches!(name.as_bytes(), [b'I', b'A'..=b'Z', b'a'..=b'z', ..])
}

/// Base classes of the platform, all of whose members start with a capital.
static FRAMEWORK_BASES: Words = Words::new(
    "Controller ControllerBase PageModel ComponentBase ViewComponent TagHelper Hub DbContext Migration \
    BackgroundService AuthorizationHandler AuthenticationHandler DelegatingHandler JsonConverter \
    TypeConverter Stream TextWriter TextReader List Dictionary Collection",
);

/// Whether a type has a member; none if the type is not known.
pub(super) fn has_member(of: &str, name: &str) -> Option<bool> {
    // A collection is lent LINQ's operators, and a task or a stream this one.
    if is_standard_extension(name) && !matches!(of, "Object" | "Enum") {
        return None;
    }
    let Some((own, bases)) = members(of) else {
        let is_unconventional =
            FRAMEWORK_BASES.contains(of) && !name.starts_with(char::is_uppercase);
        return is_unconventional.then_some(false);
    };
    let is_inherited = || bases.iter().any(|base| has_member(base, name) == Some(true));
    Some(UNIVERSAL_MEMBERS.contains(name) || own.split(' ').any(|it| it == name) || is_inherited())
}

/// Methods of the library's types that are used most, which would hide an extension of that name.
static COMMON_MEMBERS: Words = Words::new(
    "Add AddRange Append AppendFormat AppendJoin AppendLine AsReadOnly BinarySearch Clear Clone Close \
    CompareTo Contains ContainsKey CopyTo CopyToAsync Create Delete Dequeue Dispose DisposeAsync \
    EndsWith Enqueue Equals Exists Fill Find FindAll FindIndex Flush FlushAsync ForEach Get \
    GetEnumerator GetOrAdd GetRange GetValue GetValueOrDefault HasFlag IndexOf IndexOfAny Insert \
    InsertRange Invoke LastIndexOf Log Normalize Open PadLeft PadRight Peek Pop Push Read ReadAsync \
    ReadByte ReadLine Remove RemoveAll RemoveAt RemoveRange Replace Reset Reverse Seek Set SetValue \
    Slice Sort Split Start StartsWith Stop Substring ToArray ToLower ToString ToUpper Trim TrimEnd \
    TrimStart TryAdd TryFormat TryGetValue TryRemove Wait WaitAsync Write WriteAsync WriteByte \
    WriteLine WriteLineAsync",
);

/// Those that the standard library lends to the interfaces above, less an ending of `Async`.
static STANDARD_EXTENSIONS: Words = Words::new(
    "Aggregate AggregateBy All Any Append AsEnumerable AsParallel AsQueryable AsReadOnly Average Cast \
    Chunk Concat ConfigureAwait Contains Count CountBy DefaultIfEmpty Distinct DistinctBy ElementAt \
    ElementAtOrDefault Except ExceptBy First FirstOrDefault GroupBy GroupJoin Index Intersect \
    IntersectBy Join Last LastOrDefault LeftJoin LongCount Max MaxBy Min MinBy OfType Order OrderBy \
    OrderByDescending OrderDescending Prepend Reverse RightJoin Select SelectMany SequenceEqual \
    Shuffle Single SingleOrDefault Skip SkipLast SkipWhile Sum Take TakeLast TakeWhile ToArray \
    ToAsyncEnumerable ToDictionary ToFrozenDictionary ToFrozenSet ToHashSet ToImmutableArray \
    ToImmutableDictionary ToImmutableHashSet ToImmutableList ToImmutableSortedDictionary \
    ToImmutableSortedSet ToList ToLookup TryGetNonEnumeratedCount Union UnionBy Where Zip",
);

fn is_standard_extension(name: &str) -> bool {
    STANDARD_EXTENSIONS.contains(name.strip_suffix("Async").unwrap_or(name))
}

pub(super) fn is_common_member(name: &str) -> bool {
    COMMON_MEMBERS.contains(name) || is_standard_extension(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversions_are_the_languages_own() {
        for (from, to, fit) in [
            ("int", "long", Fit::Surely),
            ("char", "ushort", Fit::Surely),
            ("byte", "sbyte", Fit::No),
            ("short", "uint", Fit::No),
            ("uint", "long", Fit::Surely),
            ("double", "decimal", Fit::No),
            ("int", "byte", Fit::Maybe),
            ("int", "boolean", Fit::No),
            ("List", "IEnumerable", Fit::Surely),
            ("Dictionary", "IEnumerable", Fit::Maybe),
            ("ReadOnlySpan", "String", Fit::No),
            ("String", "StringValues", Fit::Maybe),
            (FUNCTION, "String", Fit::No),
        ] {
            assert_eq!(converts(from, to), fit, "{from} to {to}");
        }
    }
}
