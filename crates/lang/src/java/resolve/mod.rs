//! Java: packages, `java.lang`, and the members that the compiler and Lombok write.

mod conventions;
mod library;
mod lombok;
pub(crate) mod standard;

use sextant_facts::{Flags, Kind};
use sextant_index::File;
use sextant_resolve::language::{Generated, Nominal, Overloading, SourceFile, Space, Value};
use sextant_resolve::{Definition, Resolver};

pub(super) use conventions::CONVENTIONS;
pub(super) use library::LIBRARY;

pub(super) static NOMINAL: Nominal = Nominal {
    overloading: Overloading::Phased,
    packages_nest: false,
    calls_values: false,
    calls_types: false,
    has_implicit_receivers: false,
    decorator_suffix: None,
    project_of,
    implied_imports: |_, _| Vec::new(),
    builds: None,
    is_builtin: |name| standard::LANG.contains(name),
    may_be_in_package: |name, space| {
        space == Space::Type || (space != Space::Call && name.starts_with(char::is_uppercase))
    },
    canonical: |name| name,
    converts: standard::converts,
    function_type: library::function_type,
    gives_receiver: |_| None,
    has_member: standard::has_member,
    is_common_member: |name| standard::COMMON_MEMBERS.contains(name),
    implied_base: |of| {
        (of.kind() == Kind::Enum).then_some("Enum").or(of.has(Flags::RECORD).then_some("Record"))
    },
    generated,
    spellings: lombok::spellings,
    may_gain: lombok::may_gain,
};

/// Maven and Gradle keep a module's sources under its `src`.
pub(crate) fn project_of<'s>(_: &Resolver<'s>, file: &'s File) -> &'s str {
    let path = file.path();
    path.find("/src/").filter(|_| !path.starts_with("src/")).map_or("", |end| &path[..end])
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
        (_, _, Space::Type) => None,
        _ => lombok::accessed(of, name).map(Generated::For),
    }
}
