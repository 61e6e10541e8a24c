//! C#: namespaces, projects, the standard library, and the members that the compiler writes.

mod conventions;
mod generators;
mod library;
mod msbuild;
pub(super) mod packages;
pub(super) mod projects;
mod types;

use sextant_facts::{Flags, Kind, MentionKind, Primitive};
use sextant_index::File;
use sextant_resolve::language::{
    Builds, Generated, Nominal, Overloading, SetImport, SourceFile, Space, Value,
};
use sextant_resolve::{Definition, Resolver};

pub(super) use self::conventions::{CONVENTIONS, INERT_ATTRIBUTES};
pub(super) use self::library::LIBRARY;
use self::projects::Projects;
use super::CSharp;

pub(super) static NOMINAL: Nominal = Nominal {
    overloading: Overloading::ByConversion,
    packages_nest: true,
    calls_values: true,
    calls_types: false,
    has_implicit_receivers: false,
    decorator_suffix: Some("Attribute"),
    builds: &CSharp,
    bridge: None,
    class_object: "Type",
    is_builtin: |name| matches!(name, "nint" | "nuint") || name.starts_with("__"),
    may_be_in_package: |_, space| space != Space::Call,
    canonical: |of| types::canonical(of.name),
    converts: types::converts,
    function_type: types::function_type,
    gives_receiver: |_| None,
    has_member: types::has_member,
    lends_no_members: |of, _| types::is_interface(of),
    is_common_member: types::is_common_member,
    implied_base: |of| (of.kind() == Kind::Enum).then_some("Enum"),
    generated,
    spellings,
    may_gain,
};

impl Builds for CSharp {
    fn are_together(&self, resolver: &Resolver<'_>, one: &File, other: &File) -> bool {
        Projects::of(resolver.snapshot).are_together(one, other)
    }

    fn sees(&self, resolver: &Resolver<'_>, from: &File, to: &File) -> bool {
        Projects::of(resolver.snapshot).sees(from, to)
    }

    fn prefers_nearest(&self) -> bool {
        false
    }

    fn may_add_part(&self, resolver: &Resolver<'_>, parts: &[Definition<'_>]) -> bool {
        generators::may_add_part(resolver.snapshot, parts)
    }

    fn imports<'s>(&self, resolver: &Resolver<'s>, file: &File) -> Vec<SetImport<'s>> {
        let projects = Projects::of(resolver.snapshot);
        let usings = projects.compiling(file).flat_map(|project| &project.usings);
        let import = |using: &projects::Using| {
            let path = resolver.keep(&using.path);
            match &using.alias {
                Some(alias) => SetImport::Alias(resolver.keep(alias), path),
                None if using.is_static => SetImport::Members(path),
                None => SetImport::Package(path),
            }
        };
        usings.map(import).collect()
    }

    fn may_declare(
        &self,
        resolver: &Resolver<'_>,
        file: &File,
        package: &str,
        _: bool,
        name: &str,
    ) -> bool {
        !Projects::of(resolver.snapshot).is_self_contained(file)
            || packages::standard_library_has(package, name) != Some(false)
    }
}

/// A generator can do nothing to a type that is not partial. A polyfill gives way to the real type,
/// which has more members.
fn may_gain(of: Definition<'_>, name: &str) -> bool {
    let is_in_unread_branch = |word| of.facts.has_mention(MentionKind::Declared, word);
    of.has(Flags::DECORATED)
        || (of.has(Flags::CONDITIONAL) && !of.has(Flags::PARTIAL))
        || [name, of.name()].into_iter().any(is_in_unread_branch)
        || of
            .facts
            .package_parts(Some(of.id))
            .first()
            .is_some_and(|it| packages::is_system_namespace(it))
}

/// An attribute is used without its suffix.
fn spellings(definition: Definition<'_>) -> Vec<String> {
    let short = definition.name().strip_suffix("Attribute");
    short
        .filter(|it| !it.is_empty() && definition.kind() == Kind::Class)
        .map(str::to_owned)
        .into_iter()
        .collect()
}

fn generated<'s>(
    _: SourceFile<'s>,
    of: Definition<'s>,
    name: &str,
    space: Space,
) -> Option<Generated<'s>> {
    // A conditional, or a type parameter, may have made it nullable unnoticed.
    let may_be_nullable = matches!(of.kind(), Kind::Struct | Kind::Enum) && space != Space::Type;
    Some(Generated::Giving(match name {
        "Value" | "GetValueOrDefault" if may_be_nullable => Value::object(of),
        "HasValue" if may_be_nullable => Primitive::Bool.into(),
        "Deconstruct" | "PrintMembers" | "EqualityContract" if of.has(Flags::RECORD) => {
            Value::Unknown
        }
        _ => return None,
    }))
}
