//! What packages hold. A package is a name that files declare, wherever they lie.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Flags, Import, Kind, Language, MarkKind, Origin, Role, ScopeId, Term};
use sextant_index::File;

use super::{Query, Reached};
use crate::definition::SourceFile;
use crate::library::Foreign;
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::walk::{Memo, Question, Walk};
use crate::{Definition, Resolver};

/// A dotted name with more steps than this is no qualified name.
const MAX_STEPS: usize = 16;

type Key<'s> = (Option<Language>, &'s str);

/// What has been read from the postings.
#[derive(Default)]
pub(crate) struct Packages<'s> {
    files: Memo<Key<'s>, Arc<FxHashSet<&'s File>>>,
    defining: Memo<&'s str, Arc<[&'s File]>>,
    members: Memo<(Key<'s>, &'s str), Arc<[Definition<'s>]>>,
    global_imports: Memo<Key<'s>, Arc<[&'s File]>>,
    pub(super) file_classes: Memo<Key<'s>, Arc<[(String, &'s File)]>>,
}

impl<'s> Resolver<'s> {
    /// A name that lives as long as the snapshot.
    pub fn keep(&self, name: &str) -> &'s str {
        self.snapshot.libraries().keep(name)
    }

    /// The files of a family of languages that declare a package.
    pub fn package_files(
        &self,
        family: Option<Language>,
        package: &'s str,
    ) -> Arc<FxHashSet<&'s File>> {
        self.packages.files.get_or((family, package), || {
            let files = self.snapshot.postings(Term::package(package)).into_iter().map(|it| it.0);
            Arc::new(files.filter(|it| it.family() == family).collect())
        })
    }

    /// The top-level definitions of a name in a package, and the extensions that its types hold.
    pub fn in_package(
        &self,
        family: Option<Language>,
        package: &'s str,
        name: &'s str,
    ) -> Arc<[Definition<'s>]> {
        let defining = self.defining(name);
        if defining.is_empty() {
            return Arc::default();
        }
        self.packages.members.get_or(((family, package), name), || {
            let files = self.package_files(family, package);
            let is_offered = |it: &Definition<'s>| {
                let is_lent = it.has(Flags::EXTENSION) && it.has(Flags::STATIC);
                it.symbol().is_definition()
                    && it.kind() != Kind::Module
                    && !it.has(Flags::LOCAL | Flags::UNSCOPED)
                    && (is_lent || it.parent().is_none_or(|it| it.kind() == Kind::Module))
                    && self.package_of(*it) == package
            };
            let homes = defining.iter().filter(|it| files.contains(**it));
            homes.flat_map(|file| self.source(file).named(name)).filter(is_offered).collect()
        })
    }

    pub(super) fn defining(&self, name: &'s str) -> Arc<[&'s File]> {
        self.packages.defining.get_or(name, || self.snapshot.files_defining(name).into())
    }

    /// The package that a definition is in; for a module, the one that it declares.
    pub fn package_of(&self, definition: Definition<'s>) -> &'s str {
        match definition.facts.package_parts(Some(definition.id)).as_slice() {
            [] => "",
            [one] => one,
            parts => self.keep(&parts.join(".")),
        }
    }

    /// The files whose global imports hold in `source`.
    pub(super) fn global_importers(&self, query: Query<'s>) -> Arc<[&'s File]> {
        let file = query.source.file;
        // Most languages have none, and are spared the search for their project.
        let all = self.packages.global_imports.get_or((file.language(), "/"), || {
            let files = self.snapshot.postings(Term::global_imports()).into_iter().map(|it| it.0);
            files.filter(|it| it.language() == file.language()).sorted().collect()
        });
        if all.is_empty() {
            return all;
        }
        self.packages.global_imports.get_or((file.language(), file.path()), || {
            all.iter()
                .copied()
                .filter(|it| query.language.builds.are_together(self, file, it))
                .collect()
        })
    }
}

impl<'s> Walk<'_, 's> {
    /// The name after the specifier of an import.
    pub(super) fn imported(&mut self, query: Query<'s>, import: &Import) -> Meaning<'s> {
        let (resolver, package) = (self.resolver, &query.source.facts[import.specifier]);
        let found = self.in_written_package(query, import.scope, package);
        if let Some(reached) = self.pick(query, &found, None) {
            return reached.meaning;
        }
        if let Some(class) = self.file_class(query, package) {
            return class;
        }
        // An import inside a package sees those that stand outside it.
        if let Some(outer) = query.source.facts[import.scope].parent.filter(|_| package.is_empty())
            && let reached = self.bare(query, outer)
            && reached.is_settled()
        {
            return reached.meaning;
        }
        let files = resolver.package_files(query.source.file.family(), package);
        if files.is_empty() || package.is_empty() {
            Meaning::External(Some(Foreign { module: package, name: query.name }))
        } else if files.iter().all(|it| resolver.source(it).is_whole()) {
            Meaning::Missing
        } else {
            Meaning::Unknown
        }
    }

    /// A member of what the dotted name before it spells, if that is a package of the project.
    pub(super) fn qualified(&mut self, query: Query<'s>, base: Expr) -> Option<Reached<'s>> {
        if query.space == Space::Call && !query.language.calls_types {
            return None;
        }
        let mut steps = Vec::new();
        let scope = written_path(query.source, base, &mut steps)?;
        let package = match steps.as_slice() {
            [one] => one,
            _ => self.resolver.keep(&steps.iter().rev().filter(|it| !it.is_empty()).join(".")),
        };
        let found = self.in_written_package(query, scope, package);
        self.pick(query, &found, None).or_else(|| Some(self.file_class(query, package)?.into()))
    }

    /// Whether the query's name starts the path of a package inside `outer`, which then hides any
    /// type of that name further out: `Parser.Parser`, where `Parser` is imported too.
    pub(super) fn names_package_in(&self, query: Query<'s>, outer: &str) -> bool {
        let (resolver, file, facts) = (self.resolver, query.source.file, query.source.facts);
        let may_start_path = query.language.packages_nest
            && query.used.type_arguments == 0
            && query.steps().next().is_some()
            && !resolver.defining(query.name).is_empty();
        if !may_start_path {
            return false;
        }
        let mut path = String::from(outer);
        let names = [query.name].into_iter().chain(query.steps().map(|it| &facts[it.1.name]));
        names.take(query.steps().count()).any(|name| {
            path.extend([if path.is_empty() { "" } else { "." }, name]);
            let files = resolver.package_files(file.family(), resolver.keep(&path));
            files.iter().any(|it| query.language.sees(resolver, file, it))
        })
    }

    /// The definitions of the query's name in a package, as its name is written in `scope`.
    pub(super) fn in_written_package(
        &mut self,
        query: Query<'s>,
        scope: ScopeId,
        package: &'s str,
    ) -> Definitions<'s> {
        let found = self.in_package(query, package);
        if !found.is_empty() || !query.language.packages_nest {
            return found;
        }
        let around = package_at(self.resolver, query.source, scope);
        for outer in outward(around).filter(|it| !it.is_empty()) {
            let whole = match package {
                "" => outer,
                _ => self.resolver.keep(&format!("{outer}.{package}")),
            };
            let found = self.in_package(query, whole);
            if !found.is_empty() {
                return found;
            }
        }
        found
    }

    /// The same, for a package's full name. The user's own project hides the others.
    pub(super) fn in_package(&mut self, query: Query<'s>, package: &'s str) -> Definitions<'s> {
        let (resolver, file) = (self.resolver, query.source.file);
        let all = resolver.in_package(file.family(), package, query.name);
        let mut found: Definitions<'s> = all.iter().copied().collect();
        found.retain(|it| query.language.sees(resolver, file, it.file));
        if !found.iter().map(|it| it.file).all_equal() {
            let is_own =
                |it: &Definition<'s>| query.language.builds.are_together(resolver, file, it.file);
            let is_hidden = |it: &Definition<'s>| {
                let hides = |own: &Definition<'s>| {
                    is_own(own)
                        && look_alike(*own, *it)
                        && !own.has(Flags::EXTENSION | Flags::PRIVATE)
                };
                !is_own(it) && all.iter().any(hides)
            };
            found.retain(|it| !is_hidden(it));
        }
        found
    }

    /// The other declarations that make up a partial type.
    pub(crate) fn other_parts(&mut self, of: Definition<'s>) -> Meaning<'s> {
        let Some(language) = of.semantics().nominal.filter(|_| of.has(Flags::PARTIAL)) else {
            return Meaning::Missing;
        };
        self.remember_meaning(Question::Extensions(of), Meaning::Missing, |walk| {
            let (resolver, family) = (walk.resolver, of.file.family());
            let mut parts: Definitions<'s> = match of.owner() {
                None => resolver.in_package(family, resolver.package_of(of), of.name())[..].into(),
                Some(owner) => {
                    let others = walk.other_parts(owner);
                    let owners = others.definitions().iter().chain([&owner]);
                    owners.flat_map(|it| it.members(of.name())).collect()
                }
            };
            parts.retain(|it| {
                *it != of
                    && are_parts(*it, of)
                    && language.builds.are_together(resolver, of.file, it.file)
            });
            Meaning::all(&parts)
        })
    }

    /// A type, then its other parts.
    pub fn parts(&mut self, of: Definition<'s>) -> impl Iterator<Item = Definition<'s>> + use<'s> {
        let mut parts: Definitions<'s> = self.other_parts(of).definitions().into();
        parts.insert(0, of);
        parts.into_iter()
    }
}

/// Whether two definitions of one name declare one partial type or member.
pub(crate) fn are_parts(one: Definition<'_>, other: Definition<'_>) -> bool {
    fn owners(of: Definition<'_>) -> impl Iterator<Item = &str> {
        std::iter::successors(of.owner(), |it| it.owner()).map(Definition::name)
    }
    let package = |it: Definition<'_>| it.facts.package_parts(Some(it.id)).join(".");
    ((one.has(Flags::PARTIAL) && other.has(Flags::PARTIAL)) || are_alternatives(one, other))
        && one.file.family() == other.file.family()
        && look_alike(one, other)
        && owners(one).eq(owners(other))
        && package(one) == package(other)
}

/// Whether they are all that a scope has of their name, and each is for other builds.
fn are_alternatives<'s>(one: Definition<'s>, other: Definition<'_>) -> bool {
    let branch = |it: Definition<'_>| {
        it.facts
            .marked(MarkKind::ConditionalCode)
            .filter(|code| code.contains(it.symbol().at))
            .last()
    };
    one.has(Flags::CONDITIONAL)
        && other.has(Flags::CONDITIONAL)
        && one.file == other.file
        && one.symbol().scope == other.symbol().scope
        && (!one.kind().is_callable()
            || one
                .source()
                .named(one.name())
                .filter(|it| it.symbol().scope == one.symbol().scope)
                .count()
                == 2)
        && branch(one) != branch(other)
}

/// Whether they are of one kind, and take as many type arguments and arguments.
fn look_alike(one: Definition<'_>, other: Definition<'_>) -> bool {
    let count = |it: Definition<'_>, kind| it.children_of_kind(kind).count();
    one.kind().is_type() == other.kind().is_type()
        && count(one, Kind::TypeParameter) == count(other, Kind::TypeParameter)
        && (one.kind().is_type() || count(one, Kind::Parameter) == count(other, Kind::Parameter))
}

/// The package of the code in a scope.
pub(super) fn package_at<'s>(
    resolver: &Resolver<'s>,
    source: SourceFile<'s>,
    scope: ScopeId,
) -> &'s str {
    match source.facts[scope].owner {
        Some(owner) => resolver.package_of(source.definition(owner)),
        None => source.package().unwrap_or_default(),
    }
}

/// A package, then each that it is in, down to the unnamed one.
pub(super) fn outward(package: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(package), |it| {
        (!it.is_empty()).then(|| it.rsplit_once('.').map_or("", |(outer, _)| outer))
    })
}

/// Collects the steps of a dotted name, last first, and gives the scope that it is written in. An
/// alias of a package is spelled out.
fn written_path<'s>(
    source: SourceFile<'s>,
    mut expr: Expr,
    steps: &mut Vec<&'s str>,
) -> Option<ScopeId> {
    let facts = source.facts;
    for _ in 0..MAX_STEPS {
        let used = match expr {
            Expr::Module(import) => {
                steps.push(&facts[facts[import].specifier]);
                return Some(facts[import].scope);
            }
            Expr::Reference(id) if facts[id].role != Role::Call => &facts[id],
            _ => return None,
        };
        expr = match used.origin {
            Origin::Member(base) => base,
            Origin::Bound(_) => return None,
            Origin::Free(scope) => {
                let mut namesakes = facts.namesakes(Some(used.name), 0..facts.symbols.len());
                if let Some((_, alias)) = namesakes.find(|(_, it)| it.kind == Kind::Import) {
                    expr = alias.value;
                    continue;
                }
                steps.push(&facts[used.name]);
                return Some(scope);
            }
        };
        steps.push(&facts[used.name]);
    }
    None
}
