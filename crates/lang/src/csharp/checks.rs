//! Which C# files are compiled, and what may supply a name that none of them declares.

use std::sync::Arc;

use sextant_facts::{Expr, Facts, Flags, ImportKind, Kind, ReceiverForm, Role};
use sextant_index::File;
use sextant_resolve::language::Value;
use sextant_resolve::{Definition, Resolution};
use sextant_verify::checks::Refusal;
use sextant_verify::names::{Candidate, Dangling, Doubt, Was, doubt_if};
use sextant_verify::view::{EditFacts, TreeFacts};

use super::resolve::packages::{
    is_platform_namespace, is_standard_type, is_system_namespace, standard_library_has,
};
use super::resolve::projects::{Projects, may_hold_source};
use super::resolve::{INERT_ATTRIBUTES, NOMINAL};
use crate::nominal::Names;

/// How many files are searched for a sign that a library has a name too.
const MAX_WITNESSES: usize = 24;

pub(super) const NAMES: Names = Names {
    is_partial: false,
    types_are_values: true,
    forbids_shadows: true,
    is_compiled: |tree, file| projects(tree).is_compiled(file) && !is_sample(file),
    is_build_file,
    rule_out_generated_type,
    rule_out_extension,
    may_lack_import,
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
        unread.any(|it| may_hold_source(&it)) || !tree.absent_submodules().is_empty(),
        "there are sources that are not indexed",
    )
}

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
    extension.has(Flags::EXTENSION) && !projects(used.tree).sees(used.source.file, extension.file)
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
    let is_of_platform = match was.kind().is_type() {
        true => is_platform_namespace(&namespace) || is_standard_type(name),
        false => is_system_namespace(&namespace) || (NOMINAL.is_common_member)(name),
    };
    doubt_if(is_of_platform, "it stood in for what the platform has")?;
    let adds_using = |edit: EditFacts<'_, '_>| {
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
    doubt_if(
        is_from_library(used.change.before(), name, used.is_member(), None),
        "other files get this name from a library",
    )?;
    doubt_if(
        used.change.edits().any(|it| {
            !sextant_resolve::is_deep(it.now().file)
                && used.tree.may_name_package(it.now().file, name)
                && !it.now().file.name().ends_with(".md")
        }),
        "a generator may now write it from another file of the change",
    )?;
    rule_out_generated_type(used)
}

/// Whether some file, but for one, uses a name of a library's.
fn is_from_library(
    tree: TreeFacts<'_, '_>,
    name: &str,
    is_member: bool,
    but: Option<&File>,
) -> bool {
    let means_library = |file| {
        let facts = tree.facts(file);
        let mut uses = facts.references().filter(|(_, it)| {
            facts[it.name] == *name
                && it.receiver.is_dotted() == is_member
                && !it.role.is_tentative()
        });
        uses.any(|(id, _)| tree.reference(file, id) == Resolution::External)
    };
    let others = tree.files_using(name).into_iter().filter(|&it| Some(it) != but);
    others.take(MAX_WITNESSES).any(means_library)
}

fn may_lack_import(used: &Candidate<'_, '_>) -> bool {
    let (tree, name, file) = (used.tree, used.name(), used.source.file);
    let is_in_sight = |it: &Definition<'_>| {
        it.kind().is_type()
            && it.owner().is_none()
            && it.has(Flags::EXPORTED)
            && it.file.language() == file.language()
            && it.children_of_kind(Kind::TypeParameter).count()
                == usize::from(used.reference().type_arguments)
            && projects(tree).sees(file, it.file)
    };
    // A value may be a property of a library's base.
    let is_type = matches!(used.role(), Role::Type | Role::Inherit)
        || used.reference().receiver == ReceiverForm::New;
    is_type
        && used.is_written()
        && !is_standard_type(name)
        && tree.named(name).iter().any(is_in_sight)
        && !used.source.facts.symbols_named(name).any(|(_, it)| it.kind == Kind::Import)
        && !is_from_library(tree, name, false, Some(file))
}
