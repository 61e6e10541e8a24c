//! Which files import which.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, ImportId, ImportKind, Origin, Role, ScopeKind};

use super::definition::SourceFile;
use super::value::Value;
use super::walk::Walk;
use super::{Module, Resolver, is_test_path};
use sextant_index::File;
use sextant_index::spelling::other_forms;

/// One file's import of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency<'s> {
    /// The file that imports.
    pub from: &'s File,
    /// The file imported. An import of a package that spans files is one of each of its files.
    pub to: &'s File,
    /// It takes no effect as `from` loads: it is inside a function, for types only, or only
    /// declares a child module.
    pub is_deferred: bool,
    /// The line of the import.
    pub line: u32,
}

impl<'s> Resolver<'s> {
    /// The files of the project that `file` imports, each once, in order of path.
    pub fn imports(&self, file: &'s File) -> Vec<Dependency<'s>> {
        let source = self.source(file);
        let mut found = Vec::new();
        for (module, at, is_deferred) in Walk::new(self).modules_named(source) {
            let line = source.facts.lines.line_of(at);
            let files = match module {
                Module::File(to) => vec![to],
                Module::Folder(folder) => {
                    let parts = source.rules().files_sharing(self, folder.path()).into_iter();
                    parts.filter(|to| !is_test_path(to.name())).collect()
                }
            };
            found.extend(files.into_iter().filter(|&to| to != file).map(|to| Dependency {
                from: file,
                to,
                is_deferred,
                line,
            }));
        }
        found.sort_unstable();
        found.dedup_by_key(|it| it.to);
        found
    }

    /// The files that import `file`, each once, in order of path.
    pub fn importers(&self, file: &'s File) -> Vec<Dependency<'s>> {
        let imports = |from| self.imports(from).into_iter().find(|it| it.to == file);
        self.possible_importers(file).into_par_iter().filter_map(imports).collect()
    }

    /// The files that hold a word without which they could not import `file`, in order of path.
    pub fn possible_importers(&self, file: &'s File) -> Vec<&'s File> {
        let mut keys = self.source(file).rules().import_names(self, file);
        keys.extend(keys.iter().flat_map(|key| other_forms(key)).collect::<Vec<_>>());
        let mut candidates: Vec<_> =
            keys.iter().flat_map(|key| self.snapshot.files_using(key)).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|from| from.family() == file.family() || file.language().is_none());
        candidates
    }
}

impl<'s> Walk<'_, 's> {
    /// A package is no file, and its own members need no import. So a file depends on those whose
    /// top-level definitions it names.
    fn homes_of_names(&mut self, source: SourceFile<'s>) -> Vec<(Module<'s>, u32, bool)> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        for (id, used) in source.facts.references() {
            let starts_path =
                matches!(used.origin, Origin::Free(_) | Origin::Member(Expr::Module(_)));
            if starts_path && seen.insert(used.name) {
                let meaning = self.reference(source, id);
                let named = meaning.definitions().iter().filter(|it| it.owner().is_none());
                found.extend(named.map(|it| (Module::File(it.file), used.at, false)));
            }
        }
        found
    }

    /// The module at which each path ends, where it is written, and whether it is deferred.
    fn modules_named(&mut self, source: SourceFile<'s>) -> Vec<(Module<'s>, u32, bool)> {
        let facts = source.facts;
        if source.semantics().nominal.is_some() {
            return self.homes_of_names(source);
        }
        let mut steps: Vec<(Expr, u32, bool)> = Vec::new();
        for (index, import) in facts.imports.iter().enumerate() {
            let is_deferred = matches!(import.kind, ImportKind::TypeOnly | ImportKind::Child)
                || facts.scope_chain(import.scope).any(|id| facts[id].kind == ScopeKind::Function);
            steps.push((Expr::Module(ImportId::new(index)), import.span.start, is_deferred));
        }
        // A module that is only a step on the way to another is not what the path imports.
        let (mut passed, mut needed) = (FxHashSet::default(), FxHashSet::default());
        for (id, used) in facts.references() {
            let is_in_path = used.role == Role::Import
                || (used.role == Role::Qualifier && source.semantics().paths_import_modules);
            let expr = Expr::Reference(id);
            let base = if let Origin::Member(base) = used.origin { base } else { Expr::Unknown };
            if is_in_path && matches!(self.evaluate(source, expr), Value::Module(_)) {
                let is_deferred = match base {
                    Expr::Module(import) => steps[import.index()].2,
                    _ => used.role != Role::Import,
                };
                steps.push((expr, used.at, is_deferred));
                passed.insert(base);
            } else if matches!(base, Expr::Module(_))
                || matches!(base, Expr::Reference(it) if facts[it].role == Role::Qualifier)
            {
                needed.insert(base);
            }
        }
        steps.retain(|(expr, ..)| needed.contains(expr) || !passed.contains(expr));
        let module = |(expr, at, is_deferred)| match self.evaluate(source, expr) {
            Value::Module(module) => Some((module, at, is_deferred)),
            _ => None,
        };
        steps.into_iter().filter_map(module).collect()
    }
}
