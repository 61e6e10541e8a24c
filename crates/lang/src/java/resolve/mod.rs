//! Java: packages, `java.lang`, and the members that the compiler and Lombok write.

mod builds;
mod conventions;
mod library;
mod lombok;
mod packages;
pub(crate) mod standard;

use sextant_facts::{Flags, Kind};
use sextant_resolve::Definition;
use sextant_resolve::language::{
    Foreign, Generated, Nominal, Overloading, SourceFile, Space, Value,
};

pub(crate) use builds::Modules;
pub(crate) use conventions::CONVENTIONS;
pub(crate) use library::{LIBRARY, function_type};

pub(super) static NOMINAL: Nominal = Nominal {
    overloading: Overloading::Phased,
    packages_nest: false,
    calls_values: false,
    calls_types: false,
    has_implicit_receivers: false,
    decorator_suffix: None,
    builds: &Modules { implied_imports: &[] },
    bridge: None,
    class_object: "Class",
    is_builtin: |name| standard::LANG.contains(name),
    may_be_in_package: |name, space| {
        space == Space::Type || (space != Space::Call && name.starts_with(char::is_uppercase))
    },
    canonical,
    converts: standard::converts,
    function_type,
    gives_receiver: |_| None,
    has_member: standard::has_member,
    // The fields of an interface are constants, and but for a few old ones are named as such.
    lends_no_members: |of, wants_field| {
        wants_field && !["Constants", "Key", "MetaData"].iter().any(|it| of.ends_with(it))
    },
    is_common_member: |name| standard::COMMON_MEMBERS.contains(name),
    implied_base: |of| {
        (of.kind() == Kind::Enum).then_some("Enum").or(of.has(Flags::RECORD).then_some("Record"))
    },
    generated,
    spellings: lombok::spellings,
    // An annotation's type is recorded as an interface, and derives from `Annotation`.
    may_gain: |of, name| {
        (name == "annotationType" && of.kind() == Kind::Interface) || lombok::may_gain(of, name)
    },
};

/// Other libraries have a `Function` and a `List` too, of which the JDK's tables say nothing.
pub(crate) fn canonical(of: Foreign<'_>) -> &str {
    // In a qualified name, only the step before the type's is known.
    let is_standard = of.module.is_empty()
        || of.module == "java.lang"
        || packages::has_type(of.module, of.name) == Some(true)
        || of.module == "Map"
        || packages::may_end_with(of.module);
    if is_standard || !packages::is_standard_name(of.name) { of.name } else { "" }
}

fn generated<'s>(
    _: SourceFile<'s>,
    of: Definition<'s>,
    name: &str,
    space: Space,
) -> Option<Generated<'s>> {
    match (of.kind(), name, space) {
        (Kind::Enum, "values", Space::Call) => {
            Some(Generated::Giving(Value::object(of).into_array()))
        }
        (Kind::Enum, "valueOf", Space::Call) => Some(Generated::Giving(Value::object(of))),
        _ => lombok::generated(of, name, space),
    }
}
