//! Whether a build may write one more part of a partial type.

use sextant_facts::Flags;
use sextant_index::Snapshot;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;

use super::INERT_ATTRIBUTES;
use super::msbuild::{Evaluated, Item};
use super::projects::Projects;

/// The attributes whose generators only give a body to the partial method that bears them.
static IMPLEMENTING_ATTRIBUTES: Words = Words::new("GeneratedRegex LibraryImport LoggerMessage");

/// The attributes for which the SDK's own generators write members.
static SDK_ATTRIBUTES: Words = Words::new(
    "GeneratedComClass GeneratedComInterface JSExport JSImport JsonSerializable OptionsValidator",
);

/// The kinds of items from which no source is made.
static PLAIN_ITEMS: Words = Words::new(
    "AssemblyAttribute Compile Content Folder FrameworkReference GlobalPackageReference \
    InternalsVisibleTo None PackageReference PackageVersion Reference SourceRoot Using",
);

/// The endings of files that become a part of the class that bears their name.
pub(super) const MARKUP: [&str; 7] =
    [".ascx", ".aspx", ".axaml", ".cshtml", ".razor", ".resx", ".xaml"];

pub(super) fn may_add_part(snapshot: &Snapshot<'_>, parts: &[Definition<'_>]) -> bool {
    let projects = Projects::of(snapshot);
    // A type that is partial for no reason in sight has a part out of sight.
    let is_explained = || parts.len() > 1 || parts.iter().any(|it| has_implemented_method(*it));
    let may_be_written = |part: &Definition<'_>| {
        attributes(*part).any(|it| SDK_ATTRIBUTES.contains(it))
            || (!projects.is_self_contained(part.file)
                && (!is_explained()
                    || part.has(Flags::IMPLICIT | Flags::STATIC)
                    || attributes(*part).any(may_start_generator)
                    || projects.has_markup(part.name())
                    || projects.may_generate(part.file)))
    };
    parts.iter().any(may_be_written)
        || parts.first().is_none_or(|it| projects.has_unread_sources(snapshot, it.file))
}

fn has_implemented_method(part: Definition<'_>) -> bool {
    attributes(part).any(|it| IMPLEMENTING_ATTRIBUTES.contains(it))
}

fn may_start_generator(attribute: &str) -> bool {
    !INERT_ATTRIBUTES.contains(attribute) && !IMPLEMENTING_ATTRIBUTES.contains(attribute)
}

/// Those on a part, and on anything in it.
fn attributes(part: Definition<'_>) -> impl Iterator<Item = &str> {
    let inside = part.id.index()..part.symbol().descendants_end as usize;
    let symbols = part.facts.symbols.get(inside).into_iter().flatten();
    symbols.flat_map(move |it| part.facts.decorators_of(it)).map(move |it| &part.facts[it.name])
}

/// Whether a project has a generator of its own, or hands files to one, as `<Protobuf>` does.
pub(super) fn has_inputs(project: &Evaluated) -> bool {
    let is_plain = |item: &Item| match item.kind.as_str() {
        "ProjectReference" => item.metadata("OutputItemType").is_none(),
        "EmbeddedResource" => item.metadata("StronglyTypedClassName").is_none(),
        kind => PLAIN_ITEMS.contains(kind),
    };
    !project.items.iter().all(|it| it.is_removal || is_plain(it))
}
