//! Terraform's modules, each of which is a folder.

use sextant_facts::{Flags, Import, ImportKind, Kind, Language, Reference, ScopeId};
use sextant_index::File;
use sextant_index::tree::split;
use sextant_resolve::language::{Located, Meaning, Semantics, SourceFile, Space, Walk, normalise};
use sextant_resolve::{Conventions, Definition, Frameworks, Module, Resolver};

use crate::by_name::{PLAIN_CONVENTIONS, REOPENED, Spelling, lookup};

static CONVENTIONS: Conventions =
    Conventions { frameworks: &Frameworks { caller, ..Frameworks::NONE }, ..PLAIN_CONVENTIONS };

fn caller(definition: Definition<'_>) -> Option<&'static str> {
    match definition.parent()?.name() {
        "var" | "local" => None,
        "output" => Some("a person or another configuration may read it"),
        _ => Some("it takes effect by being declared"),
    }
}

impl Spelling for super::Terraform {
    fn semantics(&self) -> &'static Semantics {
        &REOPENED
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    /// A module's `main.tf` stands for it. An import for types leads to its outputs.
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let specifier = &from.facts[import.specifier];
        if !specifier.starts_with('.') {
            return Located::External;
        }
        let folder =
            normalise(from.file.folder(), specifier).and_then(|it| resolver.snapshot.folder(&it));
        let files = folder.into_iter().flat_map(|it| it.files());
        let mut files = files.filter(|it| it.language() == Some(Language::Terraform));
        let found = if import.kind == ImportKind::TypeOnly {
            let outputs =
                |file| resolver.source(file).named("output").find(|it| it.kind() == Kind::Module);
            files.find_map(outputs).map(Located::Found)
        } else {
            let main = files.min_by_key(|it| it.name() != "main.tf");
            main.map(|file| Located::Module(Module::File(file)))
        };
        found.unwrap_or(Located::Unknown)
    }

    fn import_names<'s>(&self, _: &Resolver<'s>, file: &'s File) -> Vec<String> {
        let folder = split(file.folder()).1.split('.').find(|it| !it.is_empty());
        folder.into_iter().chain(["."]).map(str::to_owned).collect()
    }

    /// What a caller can set is a variable.
    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        _: Space,
    ) -> Meaning<'s> {
        let Module::File(main) = module else { return Meaning::Unknown };
        let named = walk.resolver.all_named(main.language(), name);
        let is_meant =
            |it: &Definition<'_>| it.kind() == Kind::Variable && it.file.folder() == main.folder();
        Meaning::of_namesakes(named.iter().copied().filter(is_meant).collect())
    }

    /// Every name has a prefix.
    fn global<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: ScopeId,
        _: &'s str,
        _: Space,
    ) -> Meaning<'s> {
        Meaning::Unknown
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        one.file.folder() == other.file.folder()
            && one.has(Flags::IMPLICIT) == other.has(Flags::IMPLICIT)
            && lookup::have_one_path(one, other)
    }

    /// An address says all there is to know. Only a file of values may lie apart from its module.
    fn may_mean<'s>(
        &self,
        _: &Resolver<'s>,
        from: SourceFile<'s>,
        _: &Reference,
        _: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        Some(from.file.name().ends_with(".tfvars") && candidate.kind() == Kind::Variable)
    }
}
