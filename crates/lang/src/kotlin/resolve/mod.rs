//! Kotlin: its default imports, the members that its compiler writes, and how Java sees it.

mod conventions;
mod interop;
mod library;
pub(super) mod standard;

use sextant_facts::{Flags, Kind};
use sextant_resolve::Definition;
use sextant_resolve::language::{
    Family, Generated, Nominal, Overloading, SourceFile, Space, Value,
};

pub(super) use conventions::CONVENTIONS;
pub(super) use library::LIBRARY;

use crate::java::resolve::Modules;

pub(super) static NOMINAL: Nominal = Nominal {
    overloading: Overloading::BySpecificity,
    packages_nest: false,
    calls_values: true,
    calls_types: true,
    has_implicit_receivers: true,
    decorator_suffix: None,
    // It stands for all of the default imports, which hold too many names to list.
    builds: &Modules { implied_imports: &["kotlin"] },
    class_object: "KClass",
    bridge: Some(&interop::BRIDGE),
    is_builtin: standard::is_builtin,
    may_be_in_package: |_, _| true,
    canonical: standard::canonical,
    converts: standard::converts,
    function_type: library::function_type,
    gives_receiver: library::gives_receiver,
    has_member: standard::has_member,
    lends_no_members: |_, _| false,
    is_common_member: standard::is_common_member,
    implied_base: |of| match of.kind() {
        Kind::Enum => Some("Enum"),
        _ => (of.has(Flags::RECORD) && of.has(Flags::ABSTRACT)).then_some("Annotation"),
    },
    generated,
    spellings: |_| Vec::new(),
    may_gain,
};

fn generated<'s>(
    user: SourceFile<'s>,
    of: Definition<'s>,
    name: &str,
    space: Space,
) -> Option<Generated<'s>> {
    let (own, is_for_java) = (Value::object(of), user.file.language() != of.file.language());
    let is_enum = of.kind() == Kind::Enum;
    Some(Generated::Giving(match (name, space) {
        ("values", Space::Call) if is_enum => own.into_array(),
        ("entries", Space::Value) | ("getEntries", Space::Call) if is_enum => {
            Value::Library(Family::Sequence, [own].into(), "List")
        }
        ("valueOf", Space::Call) if is_enum => own,
        ("copy", Space::Call) if of.has(Flags::RECORD) => own,
        ("INSTANCE", Space::Value) if is_for_java && of.has(Flags::SINGLETON) => own,
        _ => return None,
    }))
}

/// A compiler plugin adds members to the classes that are annotated for it.
fn may_gain(of: Definition<'_>, name: &str) -> bool {
    let is_annotated = |it: Definition<'_>| !it.facts.decorators_of(it.symbol()).is_empty();
    (of.has(Flags::RECORD) && name.starts_with("component"))
        || (matches!(name, "serializer" | "Companion" | "CREATOR")
            && of.owner().into_iter().chain([of]).any(is_annotated))
}
