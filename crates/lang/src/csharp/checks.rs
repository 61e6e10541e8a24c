//! Which C# files are compiled, and what may supply a name that none of them declares.

use std::sync::Arc;

use sextant_facts::{Expr, Facts, ImportKind, Kind, Role};
use sextant_index::File;
use sextant_resolve::language::{Value, Words};
use sextant_resolve::{Definition, Resolution};
use sextant_verify::checks::Refusal;
use sextant_verify::names::{Dangling, Doubt, Was, doubt_if};
use sextant_verify::view::TreeFacts;

use super::resolve::INERT_ATTRIBUTES;
use super::resolve::packages::{is_platform_namespace, is_standard_type, standard_library_has};
use super::resolve::projects::Projects;
use crate::nominal::Names;

/// How many files are searched for a sign that a library has a name too.
const MAX_WITNESSES: usize = 24;

pub(super) const NAMES: Names = Names {
    is_compiled: |tree, file| projects(tree).is_compiled(file) && !is_sample(file),
    is_build_file,
    rule_out_generated_type,
    rule_out_extension,
    rule_out_library_type,
};

fn projects(tree: TreeFacts<'_, '_>) -> Arc<Projects> {
    tree.settings(Projects::of)
}

pub(super) fn weigh_refusal(file: &File, text: &str) -> Refusal {
    // Visual Studio fills in a template's parameters.
    let is_template = ["$safeprojectname$", "$rootnamespace$"].iter().any(|it| text.contains(it));
    if is_template || is_sample(file) { Refusal::Unproven } else { Refusal::Exact }
}

/// Whether a file is what a test reads or expects, which need not compile.
fn is_sample(file: &File) -> bool {
    let is_for_samples =
        |it: &str| ["testcases", "snapshots"].iter().any(|name| it.eq_ignore_ascii_case(name));
    file.name().ends_with(".verified.cs") || file.folder().split('/').any(is_for_samples)
}

fn is_build_file(file: &File) -> bool {
    [".csproj", ".props", ".targets", ".projitems", ".asmdef", "packages.config", ".dll"]
        .iter()
        .any(|end| file.name().ends_with(end))
}

/// The resolver has proved a type missing only where a project has no packages, and so no generator.
fn rule_out_generated_type(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let (tree, projects) = (used.tree, projects(used.tree));
    let homes = projects.compiling(used.source.file).map(|it| it.folder.as_str());
    let mut unread = homes.chain([used.source.file.folder()]).flat_map(|it| tree.unread_names(it));
    doubt_if(
        unread.any(|it| it.ends_with(".cs") || it.contains("enerated"))
            || !tree.absent_submodules().is_empty(),
        "there are sources that are not indexed",
    )
}

/// The extension methods of the namespaces whose types are known, less an ending of `Async`.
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

/// A library or a generator may lend a method to any instance.
fn rule_out_extension(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let Some(owner) = used.receiver() else { return Ok(()) };
    doubt_if(
        used.tree.named(used.name()).iter().any(|it| may_apply(used, *it)),
        "an extension in a project that it may reference has this name",
    )?;
    let is_static = matches!(used.base(), Some(Resolution::Found(it)) if it.kind().is_type());
    if used.role() != Role::Call || is_static {
        return Ok(());
    }
    let is_attributed = |it: Definition<'_>| {
        it.facts
            .decorators_of(it.symbol())
            .iter()
            .any(|on| !INERT_ATTRIBUTES.contains(&it.facts[on.name]))
    };
    let is_self_contained = projects(used.tree).is_self_contained(used.source.file);
    doubt_if(
        !is_self_contained && owner.kind() == Kind::Enum && is_attributed(owner),
        "a generator may write extensions for it",
    )?;
    // The platform extends only its own types, where a package may extend `object`.
    let has_library_base =
        used.tree.ancestors_of(owner).iter().any(|it| !matches!(it, Value::Object(..)));
    doubt_if(
        has_library_base && STANDARD_EXTENSIONS.contains(used.name().trim_end_matches("Async")),
        "LINQ has a method of this name",
    )?;
    let may_lend = |namespace: &String| {
        if is_platform_namespace(namespace) {
            has_library_base && standard_library_has(namespace, "").is_none()
        } else {
            !is_self_contained && !used.tree.has_package(used.source.file, namespace)
        }
    };
    let shares_root = || {
        let root = used
            .source
            .facts
            .package_parts(used.source.facts.enclosing(used.reference().at))
            .join(".");
        projects(used.tree).may_share_namespace(used.source.file, &root)
    };
    doubt_if(
        imported_namespaces(used).iter().any(may_lend) || shares_root(),
        "a package may have an extension of this name",
    )
}

/// Whether an extension was passed over only for lying in a project that seems out of reach.
fn may_apply<'s>(used: &Dangling<'_, 's>, extension: Definition<'s>) -> bool {
    extension.has(sextant_facts::Flags::EXTENSION)
        && !projects(used.tree).sees(used.source.file, extension.file)
}

/// The namespaces that a file imports, by itself or through its project.
fn imported_namespaces(used: &Dangling<'_, '_>) -> Vec<String> {
    let (tree, file, projects) = (used.tree, used.source.file, projects(used.tree));
    let mut found: Vec<_> = namespaces(used.source.facts, false).map(str::to_owned).collect();
    for other in tree.global_importers().into_iter().filter(|it| projects.are_together(file, it)) {
        found.extend(namespaces(tree.facts(other), true).map(str::to_owned));
    }
    found.extend(projects.compiling(file).flat_map(|it| &it.usings).map(|it| it.path.clone()));
    found
}

/// The source of each `using`. One that imports a type's members counts as unknown.
fn namespaces(facts: &Facts, only_global: bool) -> impl Iterator<Item = &str> {
    facts.globs.iter().filter_map(move |glob| match glob.source {
        Expr::Module(id) if only_global && facts[id].kind != ImportKind::Global => None,
        Expr::Module(id) => Some(&facts[facts[id].specifier]),
        _ => Some("?"),
    })
}

/// A type of the project that a name meant is out of its reach, and any package might have a
/// namesake. But that would have clashed with the type or been hidden by it, which leaves signs.
fn rule_out_library_type(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let Was::Definition(was) = used.was else { return Err(Doubt("a library may have it")) };
    let (name, namespace) = (used.name(), was.facts.package_parts(Some(was.id)).join("."));
    doubt_if(
        is_platform_namespace(&namespace) || is_standard_type(name),
        "it stood in for a type of the platform",
    )?;
    let adds_using = |edit: sextant_verify::view::EditFacts<'_, '_>| {
        let (now, is_other) = (edit.now(), edit.now().file != used.source.file);
        let is_new = |it: &&str| {
            edit.before().is_none_or(|old| !namespaces(old.facts, is_other).any(|was| was == *it))
        };
        namespaces(now.facts, is_other)
            .filter(is_new)
            .any(|it| !used.tree.has_package(now.file, it))
    };
    doubt_if(
        used.change.edits().any(adds_using),
        "a namespace that is newly imported may have it",
    )?;
    let before = used.change.before();
    let means_library = |file| {
        let facts = before.facts(file);
        let mut uses = facts.references().filter(|(_, it)| {
            facts[it.name] == *name && !it.receiver.is_dotted() && !it.role.is_tentative()
        });
        uses.any(|(id, _)| before.reference(file, id) == Resolution::External)
    };
    doubt_if(
        before.files_using(name).into_iter().take(MAX_WITNESSES).any(means_library),
        "other files get this name from a library",
    )?;
    doubt_if(
        used.change.edits().any(|it| {
            !it.now().file.dialect().is_source()
                && used.tree.may_name_package(it.now().file, name)
                && !it.now().file.name().ends_with(".md")
        }),
        "a generator may now write it from another file of the change",
    )?;
    rule_out_generated_type(used)
}
