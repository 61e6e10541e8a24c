//! What a package, or the imports of a scope, have of a name.

use sextant_facts::{Expr, Flags, Glob, ImportKind, Kind, Origin, ReceiverForm, Role, ScopeId};

use super::Query;
use super::builds::SetImport;
use super::scopes::Level;
use crate::definition::SourceFile;
use crate::library::Foreign;
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::value::Value;
use crate::walk::Walk;
use crate::{Definition, Module};

/// What a level that is no receiver has of a name.
#[derive(Default)]
pub(super) struct Offer<'s> {
    pub(super) definitions: Definitions<'s>,
    /// What the name is otherwise, unless it is found further out.
    pub(super) unseen: Option<Meaning<'s>>,
}

impl<'s> Offer<'s> {
    fn add(&mut self, definitions: impl IntoIterator<Item = Definition<'s>>) {
        for definition in definitions {
            if !self.definitions.contains(&definition) {
                self.definitions.push(definition);
            }
        }
    }
}

impl<'s> Walk<'_, 's> {
    pub(super) fn offer(&mut self, query: Query<'s>, level: Level<'s>) -> Offer<'s> {
        let (resolver, source, name) = (self.resolver, query.source, query.name);
        let mut offer = Offer::default();
        let others = |scope| {
            let is_top = scope == ScopeId::FILE;
            let files = if is_top { resolver.global_importers(query) } else { [].into() };
            let files = (0..files.len()).map(move |index| files[index]);
            files.filter(|&it| it != source.file).map(|it| resolver.source(it))
        };
        match level {
            Level::Type(_) | Level::Receiver(_) => {}
            Level::Header(_) if query.used.role == Role::Inherit && !query.language.calls_types => {
            }
            Level::Header(of) => {
                offer.definitions.extend(of.members(name).filter(|it| it.kind().is_type()))
            }
            Level::Block(scope) => {
                let is_here =
                    |it: &Definition<'_>| it.symbol().scope == scope && it.has(Flags::EXTENSION);
                offer.definitions.extend(source.named(name).filter(is_here));
            }
            Level::Package(package) => {
                offer.definitions = self.in_package(query, package);
                if offer.definitions.is_empty() {
                    let may_be_unseen = || self.library_may_declare(query, package, true);
                    offer.unseen = (self.file_class(query, package))
                        .or_else(|| may_be_unseen().then(|| Meaning::builtin(name)));
                }
            }
            Level::Imports(scope) => {
                let own = source.named(name).filter(|it| it.symbol().scope == scope);
                let global = others(scope)
                    .flat_map(|it| it.named(name))
                    .filter(|it| is_global(it.source(), it.symbol().value));
                for import in own.chain(global).filter(|it| it.kind() == Kind::Import) {
                    match self.follow(import, Space::Any) {
                        Meaning::OneOf(options) => {
                            offer.definitions.extend(options.iter().copied())
                        }
                        unseen @ (Meaning::External(_) | Meaning::Module(_) | Meaning::Unknown) => {
                            offer.unseen = Some(unseen)
                        }
                        Meaning::Absent(_) => offer.unseen = Some(Meaning::builtin(name)),
                        meaning => offer.definitions.extend(meaning.definitions().iter().copied()),
                    }
                }
            }
            Level::Globs(scope) => {
                for glob in source.facts.globs.iter().filter(|it| it.scope == scope) {
                    self.add_glob(query, source, glob, &mut offer);
                }
                for other in others(scope) {
                    for glob in other.facts.globs.iter().filter(|it| is_global(other, it.source)) {
                        self.add_glob(query, other, glob, &mut offer);
                    }
                }
                if scope == ScopeId::FILE {
                    for import in query.language.builds.imports(resolver, source.file) {
                        self.add_set_import(query, import, &mut offer);
                    }
                }
            }
        }
        offer
    }

    fn add_glob(
        &mut self,
        query: Query<'s>,
        home: SourceFile<'s>,
        glob: &Glob,
        to: &mut Offer<'s>,
    ) {
        if let Expr::Module(import) = glob.source {
            let scope = if home == query.source { glob.scope } else { ScopeId::FILE };
            return self.add_package(query, scope, &home.facts[home.facts[import].specifier], to);
        }
        let holder = self.evaluate(home, glob.source);
        self.add_statics(query, holder, to);
    }

    fn add_set_import(&mut self, query: Query<'s>, import: SetImport<'s>, to: &mut Offer<'s>) {
        let path = match import {
            SetImport::Package(package) => {
                return self.add_package(query, ScopeId::FILE, package, to);
            }
            SetImport::Alias(alias, _) if alias != query.name => return,
            SetImport::Alias(_, path) | SetImport::Members(path) => path,
        };
        let (package, name) = path.rsplit_once('.').unwrap_or(("", path));
        let types = self.in_package(Query { name, ..query }, package);
        match (import, types.first()) {
            (SetImport::Members(_), of) => {
                self.add_statics(query, of.copied().map(Value::object).unwrap_or_default(), to)
            }
            (_, Some(_)) => to.add(types),
            (_, None) => to.unseen = Some(Meaning::builtin(name)),
        }
    }

    fn add_statics(&mut self, query: Query<'s>, holder: Value<'s>, to: &mut Offer<'s>) {
        if let Value::Module(Module::File(file)) = holder {
            return to.add(self.in_file_class(query, self.resolver.source(file)));
        }
        // What the holder inherits may depend on the very base that is being looked up.
        if let Value::Object(of, _) = holder.as_instance()
            && query.is_in_header
        {
            let nested = of.members(query.name).filter(|it| it.kind().is_type());
            return to.add(nested);
        }
        let is_static = |it: &Definition<'_>| {
            it.has(Flags::STATIC)
                || it.kind().is_type()
                || it.owner().is_some_and(|it| it.has(Flags::SINGLETON))
        };
        to.add(self.members_of(holder.as_instance(), query.name).into_iter().filter(is_static));
        let module = match holder {
            Value::Foreign(Foreign { module, name }) => {
                if (query.language.has_member)(&format!("{module}.{name}"), query.name)
                    == Some(false)
                {
                    return;
                }
                name
            }
            _ if self.has_unseen(query.language, holder.as_instance(), query.name)
                == Some(false) =>
            {
                return;
            }
            _ => "",
        };
        to.unseen.get_or_insert(Meaning::External(Some(Foreign { module, name: query.name })));
    }

    fn add_package(
        &mut self,
        query: Query<'s>,
        scope: ScopeId,
        package: &'s str,
        to: &mut Offer<'s>,
    ) {
        let is_ours = !self.resolver.package_files(query.source.file.family(), package).is_empty();
        // Only an import inside a package can leave that out of its name.
        if !is_ours && query.language.packages_nest && scope != ScopeId::FILE {
            to.add(self.in_written_package(query, scope, package));
        } else if is_ours {
            to.add(self.in_package(query, package));
            to.unseen = self.file_class(query, package).or(to.unseen.take());
        }
        if self.library_may_declare(query, package, is_ours) {
            let module = if query.space == Space::Type { package } else { "" };
            to.unseen.get_or_insert(Meaning::External(Some(Foreign { module, name: query.name })));
        }
    }

    /// Whether a library may have the query's name in a package.
    fn library_may_declare(&self, query: Query<'s>, package: &str, is_ours: bool) -> bool {
        let Query { source, language, name, .. } = query;
        // Outside a pattern, a type is a value only in front of a dot.
        let may_be_type = query.space != Space::Value
            || query.used.receiver == ReceiverForm::Pattern
            || query.used.type_arguments > 0
            || query.steps().next().is_some();
        (language.may_be_in_package)(name, query.space)
            && (may_be_type || language.calls_types)
            && language.builds.may_declare(self.resolver, source.file, package, is_ours, name)
    }
}

/// Whether what an import names starts from an [`ImportKind::Global`].
fn is_global(source: SourceFile<'_>, mut path: Expr) -> bool {
    while let Expr::Reference(id) = path
        && let Origin::Member(base) = source.facts[id].origin
    {
        path = base;
    }
    matches!(path, Expr::Module(import) if source.facts[import].kind == ImportKind::Global)
}
