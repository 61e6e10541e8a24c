//! The resolver's hooks. It finds these languages' names by itself, so most have little to say.

use itertools::Itertools;
use sextant_facts::{Call, Dialect, Flags, Glob, Import, Kind, Reference, ScopeId, Term};
use sextant_index::File;
use sextant_resolve::language::{
    Fit, Installed, Library, Located, Meaning, Rules, Semantics, SourceFile, Space, Value, Walk,
};
use sextant_resolve::{Conventions, Definition, Module, Resolver, is_nominal};

use super::Profile;

impl Rules for Profile {
    fn semantics(&self) -> &'static Semantics {
        self.semantics
    }

    fn library(&self) -> &'static Library {
        self.library
    }

    fn conventions(&self) -> &'static Conventions {
        self.conventions
    }

    fn installed(&self) -> Option<&dyn Installed> {
        None
    }

    /// A package may lie in several folders, of which the first stands for it.
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let (family, specifier) = (from.file.family(), &from.facts[import.specifier]);
        let (package, name) = specifier.rsplit_once('.').unwrap_or(("", specifier));
        match resolver.package_files(family, specifier).iter().min() {
            Some(first) => resolver
                .snapshot
                .folder(first.folder())
                .map_or(Located::Unknown, |it| Located::Module(Module::Folder(it))),
            None => resolver
                .in_package(family, package, name)
                .first()
                .map_or(Located::External, |&it| Located::Found(it)),
        }
    }

    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
        let top_level = resolver.source(file).symbols().filter(|it| is_top_level(*it));
        top_level.map(|it| it.name().to_owned()).collect()
    }

    fn shared_module<'s>(&self, source: SourceFile<'s>) -> Option<&'s str> {
        source.package()
    }

    fn files_sharing<'s>(&self, resolver: &Resolver<'s>, key: &str) -> Vec<&'s File> {
        let holders = resolver.snapshot.postings(Term::package(key)).into_iter();
        holders.map(|it| it.0).filter(|it| is_nominal(it)).sorted().collect()
    }

    fn export<'s>(&self, _: &mut Walk<'_, 's>, _: Module<'s>, _: &'s str, _: Space) -> Meaning<'s> {
        Meaning::Unknown
    }

    fn is_offered(&self, binding: Definition<'_>) -> bool {
        binding.kind() != Kind::Import
    }

    fn is_listed(&self, _: SourceFile<'_>, _: &str) -> bool {
        true
    }

    fn glob_omits(&self, _: SourceFile<'_>, _: &Glob, _: Definition<'_>) -> bool {
        false
    }

    fn glob_may_shadow(&self, _: &str) -> bool {
        false
    }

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

    fn can_reach<'s>(&self, _: &Resolver<'s>, from: SourceFile<'s>, to: Definition<'s>) -> bool {
        if to.has(Flags::PRIVATE) {
            let mut owners = std::iter::successors(to.owner(), |it| it.owner());
            return from.file == to.file || owners.any(|it| it.has(Flags::PARTIAL));
        }
        to.has(Flags::EXPORTED | Flags::PROTECTED | Flags::LOCAL)
            || from.package() == to.source().package()
    }

    fn is_redeclaration(&self, _: Definition<'_>, _: Definition<'_>) -> bool {
        false
    }

    fn overload_fit<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: SourceFile<'s>,
        _: &Call,
        _: Definition<'s>,
    ) -> Fit {
        Fit::Maybe
    }

    fn extending_files<'s>(&self, _: &Resolver<'s>, _: Definition<'s>) -> Vec<&'s File> {
        Vec::new()
    }

    fn is_universal_member(&self, name: &str) -> bool {
        (self.nominal().has_member)("Object", name) == Some(true)
    }

    fn library_may_supply<'s>(
        &self,
        _: &mut Walk<'_, 's>,
        _: Definition<'s>,
        _: &str,
        _: bool,
    ) -> bool {
        true
    }

    fn assignment_adds_members(&self, _: Dialect) -> bool {
        false
    }

    fn is_type_checked<'s>(&self, _: &Resolver<'s>, _: &'s File) -> bool {
        true
    }

    fn checks_arity(&self, _: Dialect) -> bool {
        true
    }

    fn is_constructor_function(&self, _: Definition<'_>) -> bool {
        false
    }

    fn implied_parameter<'s>(&self, _: &mut Walk<'_, 's>, _: Definition<'s>) -> Value<'s> {
        Value::Unknown
    }

    fn may_mean<'s>(
        &self,
        _: &Resolver<'s>,
        _: SourceFile<'s>,
        _: &Reference,
        _: &Meaning<'s>,
        _: Definition<'s>,
    ) -> Option<bool> {
        None
    }
}

pub(super) fn is_top_level(definition: Definition<'_>) -> bool {
    definition.symbol().is_definition()
        && definition.kind() != Kind::Module
        && !definition.has(Flags::LOCAL)
        && definition.parent().is_none_or(|it| it.kind() == Kind::Module)
}
