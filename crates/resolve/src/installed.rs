//! How names reach into installed libraries, for a resolver that [reads them](Resolver::with_libraries).

use sextant_facts::{Expr, Import, ImportId, Kind, Origin, Reference, ReferenceId};
use sextant_index::File;

use crate::definition::SourceFile;
use crate::library::{Family, Foreign};
use crate::meaning::{Located, Meaning, Space};
use crate::value::Value;
use crate::walk::Walk;
use crate::{Definition, Module, Resolver, Searched};

/// One language's installed libraries. As in [`crate::language::Rules`], `Missing` vouches for a
/// whole search, and a release other than the one that the project asks for is `Unknown`.
pub trait Installed: Sync {
    /// The module that an import names, if that leads out of the project or stands in a library.
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s>;

    /// A member of a library's module.
    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s>;

    /// Whether a use may work though its name is not where it was `searched` for: other files,
    /// and other libraries, can add to a module or a type.
    fn may_add<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        used: &Reference,
        searched: Searched<'s>,
    ) -> bool;

    /// Whether a call of a library's function surely has to fit the parameters that are written there.
    fn holds_to_signature<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        callee: &Reference,
        function: Definition<'s>,
    ) -> bool;

    /// The package that an import names, if the project neither declares nor has installed it,
    /// though it does both for others.
    fn undeclared(
        &self,
        resolver: &Resolver<'_>,
        from: SourceFile<'_>,
        import: &Import,
    ) -> Option<String>;

    /// The library that holds a path.
    fn release(&self, resolver: &Resolver<'_>, path: &str) -> Option<Release>;
}

/// An installed library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release {
    /// What a manifest calls it.
    pub name: String,
    /// As the library gives it.
    pub version: String,
}

impl<'s> Resolver<'s> {
    /// Whether it was made [with libraries](Self::with_libraries).
    pub fn reads_libraries(&self) -> bool {
        self.reads_libraries
    }

    /// The package that an import names, if it is neither declared nor installed.
    pub fn undeclared_package(&self, file: &'s File, id: ImportId) -> Option<String> {
        let source = self.source(file);
        let installed = source.rules().installed().filter(|_| self.reads_libraries)?;
        (self.locate(source, id) == Located::External)
            .then(|| installed.undeclared(self, source, &source.facts[id]))?
    }

    /// Whether the call of `callee` surely has to fit the parameters of a library's `function`.
    pub fn holds_to_signature(
        &self,
        file: &'s File,
        callee: ReferenceId,
        function: Definition<'s>,
    ) -> bool {
        let source = self.source(file);
        let installed = source.rules().installed();
        installed.is_some_and(|it| {
            it.holds_to_signature(&mut Walk::new(self), source, &source.facts[callee], function)
        })
    }

    /// The library that holds `path`, which code in `user` reached.
    pub fn release(&self, user: &'s File, path: &str) -> Option<Release> {
        self.source(user).rules().installed()?.release(self, path)
    }

    pub(crate) fn locate_anywhere(&self, source: SourceFile<'s>, import: &Import) -> Located<'s> {
        let rules = source.rules();
        let own = match source.file.is_library() {
            true => Located::External,
            false => rules.locate(self, source, import),
        };
        match rules.installed() {
            Some(installed) if self.reads_libraries && own == Located::External => {
                installed.locate(self, source, import)
            }
            _ => own,
        }
    }
}

impl<'s> Walk<'_, 's> {
    /// Whether a search that went through a library may have missed something.
    pub(crate) fn library_may_add(
        &mut self,
        source: SourceFile<'s>,
        used: &Reference,
        searched: Searched<'s>,
    ) -> bool {
        let installed = source.rules().installed().filter(|_| self.resolver.reads_libraries);
        installed.is_some_and(|it| it.may_add(self, source, used, searched))
    }

    /// A module's file, and those whose names it passes on wholesale.
    pub fn files_behind(&mut self, file: &'s File) -> Vec<&'s File> {
        const MAX_FILES: usize = 400;
        let (mut files, mut next) = (vec![file], 0);
        while let Some(source) =
            files.get(next).filter(|_| next < MAX_FILES).map(|it| self.resolver.source(it))
        {
            for glob in source.facts.globs.iter().filter(|it| it.is_exported) {
                if let Value::Module(Module::File(other)) = self.evaluate(source, glob.source)
                    && !files.contains(&other)
                {
                    files.push(other);
                }
            }
            next += 1;
        }
        files
    }

    /// A type and those of its ancestors whose declarations can be seen.
    pub fn types_behind(&mut self, of: Definition<'s>) -> Vec<Definition<'s>> {
        let seen = |holder| if let Value::Object(it, _) = holder { Some(it) } else { None };
        self.lineage(&Value::object(of)).into_iter().filter_map(seen).collect()
    }
}

/// What an imported name is, if the language's table describes it. `Optional` and `Promise` say
/// more by their names than by their source.
pub(crate) fn described(source: SourceFile<'_>, id: ReferenceId) -> Option<Foreign<'_>> {
    let (foreign, library) = (written(source, Expr::Reference(id), 0)?, source.library());
    ((library.family)(foreign) != Family::Other || (library.function)(foreign).is_some())
        .then_some(foreign)
}

fn written(source: SourceFile<'_>, expr: Expr, depth: usize) -> Option<Foreign<'_>> {
    const MAX_STEPS: usize = 8;
    let facts = source.facts;
    let next = |expr| (depth < MAX_STEPS).then(|| written(source, expr, depth + 1))?;
    match expr {
        Expr::Module(id) => Some(Foreign::module(&facts[facts[id].specifier])),
        Expr::Reference(id) => match facts[id].origin {
            Origin::Bound(symbol) if facts[symbol].kind == Kind::Import => {
                next(facts[symbol].value)
            }
            // A path may start with no import, as `std::sync::Arc` does.
            Origin::Free(_) if depth > 0 => Some(Foreign::module(&facts[facts[id].name])),
            Origin::Member(base) => Some(next(base)?.member(&facts[facts[id].name])),
            _ => None,
        },
        _ => None,
    }
}
