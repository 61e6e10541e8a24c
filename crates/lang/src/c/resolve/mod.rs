//! C, C++ and Objective-C: included files, macros, and what a header shares.

mod conventions;
mod library;
mod names;

use sextant_facts::{Dialect, Import, Kind, Reference, Role, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{
    Library, Located, Meaning, Semantics, SourceFile, Space, Walk, file_names,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver};

use crate::by_name::{REOPENED, Spelling, by_path, guesses};

impl Spelling for super::C {
    fn semantics(&self) -> &'static Semantics {
        &REOPENED
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn conventions(&self) -> &'static Conventions {
        &conventions::CONVENTIONS
    }

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let found = by_path(resolver, from.file, &from.facts[import.specifier], import.kind, false);
        found.map_or(Located::Unknown, |file| Located::Module(Module::File(file)))
    }

    fn import_names<'s>(&self, _: &Resolver<'s>, file: &'s File) -> Vec<String> {
        file_names(file, &[])
    }

    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        names::global(walk, from, scope, name, space)
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        names::is_redeclaration(one, other)
    }

    /// An `@implementation` leaves the bases to its `@interface`.
    fn extending_files<'s>(&self, resolver: &Resolver<'s>, of: Definition<'s>) -> Vec<&'s File> {
        match of.file.dialect() {
            Dialect::ObjectiveC => resolver.snapshot.files_defining(of.name()),
            _ => Vec::new(),
        }
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        let is_shared = names::is_header(candidate.file);
        let is_bare_field = candidate.kind() == Kind::Field && guesses::base_of(used).is_none();
        // Only a macro's argument names a field so in C.
        if from.file.dialect() == Dialect::C && is_bare_field && used.role != Role::Read {
            return Some(false);
        }
        guesses::by_type(resolver, from, used, meaning, candidate, is_shared)
    }
}
