//! What each language adds to the shared resolution: its import rules and its library.

mod go;
mod python;
mod rust;
pub(super) mod shallow;
mod typescript;

use sextant_facts::{Import, Language, ScopeId};

pub use python::is_standard_python_module;

use super::definition::Source;
use super::library::Library;
use super::meaning::{Meaning, Space};
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Module, Resolution, Resolver};
use crate::{File, Snapshot};

type Homes = for<'s> fn(&Resolver<'s>, Definition<'s>) -> Vec<&'s File>;

/// One language's part in resolution.
pub(super) struct Rules {
    /// The module that an import names.
    pub(super) locate: for<'s> fn(&Resolver<'s>, Source<'s>, &Import) -> Resolution<'s>,
    /// Words of which every import of a file holds at least one.
    pub(super) import_names: for<'s> fn(&Resolver<'s>, &'s File) -> Vec<String>,
    /// A member of a module.
    pub(super) export: for<'s> fn(&mut Walk<'_, 's>, Module<'s>, &'s str, Space) -> Meaning<'s>,
    /// Whether other modules can reach a top-level binding.
    pub(super) is_offered: fn(Definition<'_>) -> bool,
    /// Whether a module means a glob import of it to bring a name that it has.
    pub(super) is_listed: fn(Source<'_>, &str) -> bool,
    /// A bare name that neither its file nor a glob supplies.
    pub(super) global: for<'s> fn(&mut Walk<'_, 's>, Source<'s>, &'s str, Space) -> Meaning<'s>,
    /// Whether code in a file is allowed to use a definition at all.
    pub(super) can_reach: for<'s> fn(&Resolver<'s>, Source<'s>, Definition<'s>) -> bool,
    /// The files that may add members to a type from outside its declaration.
    pub(super) extending_files: Option<Homes>,
    /// The value of a parameter that has no written type.
    pub(super) implied_parameter: for<'s> fn(&mut Walk<'_, 's>, Definition<'s>) -> Value<'s>,
    /// Whether a value may have this member without its type declaring it.
    pub(super) is_universal_member: fn(&str) -> bool,
    pub(super) library: &'static Library,
    /// The method that calling a class runs.
    pub(super) constructor: Option<&'static str>,
    /// Variables may change type, and a library may hand back anything.
    pub(super) is_dynamic: bool,
    /// A type and a value may share a name.
    pub(super) has_separate_types: bool,
    /// A field and a method may share a name.
    pub(super) fields_are_apart: bool,
    /// The files of a folder share their top-level names.
    pub(super) folder_is_module: bool,
    /// Modules form a tree, in which a child sees what is private to its parent.
    pub(super) globs_heed_privacy: bool,
    /// A test is known by its declaration, in whatever file.
    pub(super) has_inline_tests: bool,
}

impl Rules {
    /// Resolution by spelling alone, from which each language departs.
    const BY_NAME: Self = Self {
        locate: |_, _, _| Resolution::Unknown,
        import_names: |_, file| file_names(file, &[]),
        export: |walk, module, name, space| match module {
            Module::File(file) => {
                walk.in_scope(walk.resolver.source(file), ScopeId::FILE, name, space).unproven()
            }
            Module::Folder(_) => Meaning::Unknown,
        },
        is_offered: |_| true,
        is_listed: |_, _| true,
        global: |_, _, _, _| Meaning::Unknown,
        can_reach: |_, _, _| true,
        extending_files: None,
        implied_parameter: |_, _| Value::Unknown,
        is_universal_member: |_| true,
        library: &Library::EMPTY,
        constructor: None,
        is_dynamic: true,
        has_separate_types: false,
        fields_are_apart: false,
        folder_is_module: false,
        globs_heed_privacy: false,
        has_inline_tests: true,
    };
}

#[inline]
pub(super) fn rules(language: Option<Language>) -> &'static Rules {
    match language {
        Some(Language::Python) => &python::RULES,
        Some(Language::TypeScript) => &typescript::RULES,
        Some(Language::Go) => &go::RULES,
        Some(Language::Rust) => &rust::RULES,
        _ => &shallow::RULES,
    }
}

/// The stem of a file; or, if it is one of the `indexes` that stand for their folder, the folder's
/// name too, and the key of specifiers made of dots.
fn file_names(file: &File, indexes: &[&str]) -> Vec<String> {
    let first_word =
        |name: &str| name.split('.').find(|it| !it.is_empty()).unwrap_or_default().to_owned();
    let mut names = vec![first_word(file.name())];
    if indexes.contains(&names[0].as_str()) {
        names.extend([first_word(crate::tree::split(file.folder()).1), ".".to_owned()]);
    }
    names
}

/// A folder and those above it, ending with the root.
fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| crate::tree::split(it).0))
}

/// The path that `relative` leads to from `folder`; none if it leaves the root.
fn normalise(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<_> = folder.split_terminator('/').collect();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The folder and text of every file called `name`.
fn manifests<'s>(
    snapshot: &'s Snapshot<'_>,
    name: &'s str,
) -> impl Iterator<Item = (&'s str, &'s str)> {
    let files = snapshot.tree().top().all_folders().filter_map(move |folder| folder.file(name));
    files.filter_map(|file| Some((file.folder(), snapshot.text(file)?)))
}

/// Whether `word` is one of the words of `list`, which spaces part.
fn is_among(list: &str, word: &str) -> bool {
    let bytes = list.as_bytes();
    memchr::memmem::find_iter(bytes, word).any(|at| {
        (at == 0 || bytes[at - 1] == b' ')
            && bytes.get(at + word.len()).is_none_or(|&next| next == b' ')
    })
}
