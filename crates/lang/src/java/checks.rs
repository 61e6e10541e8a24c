//! Which Java files are compiled, and what may supply a name that none of them declares.

use sextant_index::File;
use sextant_resolve::Definition;
use sextant_syntax::terms::parts;
use sextant_verify::checks::Refusal;
use sextant_verify::names::{Dangling, Doubt, doubt_if};

use super::resolve::CONVENTIONS;
use crate::nominal::Names;

/// Words in a build file that show it to generate sources, or to run annotation processors.
const GENERATORS: [&str; 20] = [
    "android",
    "antlr",
    "avro",
    "codegen",
    "generate",
    "generator",
    "javacc",
    "jaxb",
    "jflex",
    "jooq",
    "kapt",
    "ksp",
    "openapi",
    "processor",
    "protobuf",
    "swagger",
    "templating",
    "thrift",
    "wsdl",
    "xjc",
];

/// The endings of files from which classes come, although we do not read them as Java's kin.
const OTHER_SOURCES: [&str; 7] = [".aidl", ".avsc", ".clj", ".g4", ".groovy", ".proto", ".scala"];

pub(crate) const NAMES: Names = Names {
    is_partial: false,
    types_are_values: false,
    forbids_shadows: false,
    is_compiled: |_, file| !is_template(file),
    is_build_file,
    rule_out_generated_type,
    may_lack_import: |_| false,
    rule_out_library_type: |_| Err(Doubt("a library may have a namesake")),
    rule_out_extension: |used| {
        let facts = used.source.facts;
        let has_extensions = facts.decorators.iter().any(|it| &facts[it.name] == "ExtensionMethod");
        doubt_if(has_extensions, "Lombok may lend it the method")?;
        let renames = |it: &File| used.tree.may_name_package(it, "prefix");
        let mut settings = used.tree.files().filter(|it| it.name() == "lombok.config");
        doubt_if(settings.any(renames), "Lombok is set to name accessors in its own way")
    },
};

pub(crate) fn weigh_refusal(file: &File, _: &str) -> Refusal {
    if is_template(file) { Refusal::Unproven } else { Refusal::Exact }
}

/// Whether a file is a resource, which a build copies or fills in and does not compile as it is.
pub(crate) fn is_template(file: &File) -> bool {
    let mut folders = file.folder().split('/').take_while(|&it| !matches!(it, "java" | "kotlin"));
    folders.any(|it| {
        matches!(it, "resources" | "testData" | "testdata")
            || it.to_lowercase().ends_with("templates")
    })
}

fn is_build_file(file: &File) -> bool {
    let name = file.name();
    matches!(name, "pom.xml" | "build.xml" | "BUILD" | "BUILD.bazel")
        || [".gradle", ".gradle.kts", ".versions.toml"].iter().any(|it| name.ends_with(it))
}

fn rule_out_generated_type(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let (tree, name) = (used.tree, used.name());
    doubt_if(is_made_from_annotated_type(used), "an annotation processor may write it")?;
    doubt_if(is_in_library_package(used), "its file seems to be added to a library's package")?;
    let is_other_source = |file: &&File| OTHER_SOURCES.iter().any(|it| file.name().ends_with(it));
    let first = parts(name).next().unwrap_or(name);
    doubt_if(
        tree.files()
            .filter(is_other_source)
            .any(|it| it.name().contains(first) || tree.may_name_package(it, name)),
        "a source in another language may declare it",
    )?;
    doubt_if(
        tree.unread_names(used.source.file.folder()).any(|it| it.ends_with(".java"))
            || !tree.absent_submodules().is_empty(),
        "there are sources that are not indexed",
    )?;
    let generates = |file: &File| GENERATORS.iter().any(|it| tree.may_name_package(file, it));
    doubt_if(
        used.similar_name().is_none() && tree.files().filter(|it| is_build_file(it)).any(generates),
        "the build generates sources",
    )
}

/// Whether a file starts a package, and imports from a library whose packages begin in the same way.
fn is_in_library_package(used: &Dangling<'_, '_>) -> bool {
    let (file, facts) = (used.source.file, used.source.facts);
    let Some(package) = facts.package.map(|it| &facts[it]) else { return false };
    let is_foreign_kin = |other: &str| {
        other.split('.').take(2).eq(package.split('.').take(2))
            && !used.tree.has_package(file, other)
    };
    !used.change.before().has_package(file, package)
        && facts.imports.iter().any(|it| is_foreign_kin(&facts[it.specifier]))
}

/// Processors name their output after its input: `QCart`, `Cart_`, `CartImpl`, `AutoValue_Cart`.
fn is_made_from_annotated_type(used: &Dangling<'_, '_>) -> bool {
    let name = used.name();
    let capitals = name.char_indices().filter(|(_, it)| it.is_uppercase() || *it == '_');
    let cuts: Vec<_> = capitals.map(|(at, _)| at).take(16).chain([name.len()]).collect();
    let pieces = cuts.iter().flat_map(|&start| {
        cuts.iter().filter(move |&&end| end > start).map(move |&end| &name[start..end])
    });
    pieces.filter(|it| it.len() < name.len()).flat_map(|it| used.tree.named(it)).any(|it| {
        let is_annotated = |it: Definition<'_>| {
            let mut names = it.facts.decorators_of(it.symbol()).iter().map(|on| &it.facts[on.name]);
            !names.all(CONVENTIONS.frameworks.is_inert)
        };
        it.kind().is_type() && it.children().chain([it]).any(is_annotated)
    })
}
