//! Names that markup uses with no import: a component's props, Angular's classes, and what Nuxt and
//! its kin import by themselves.

use sextant_facts::{
    Dialect, Expr, Flags, ImportId, ImportKind, Kind, Origin, Reference, Role, ScopeId,
};
use sextant_index::File;
use sextant_resolve::language::{Located, Meaning, SourceFile, Space, Walk, Words};
use sextant_resolve::{Definition, Module, Resolver, component_name};

use super::settings::AutoImports;
use crate::typescript::markup::{OWNER, Selector};

/// The only globals that a Vue template can name.
static IN_VUE_TEMPLATES: Words = Words::new(
    "Infinity NaN isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI \
     encodeURIComponent Math Number Date Array Object Boolean String RegExp Map Set JSON Intl \
     BigInt console Error Symbol require",
);

/// What a bare name means before any global is thought of; none if that is all that is left.
pub(super) fn supplied<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    scope: ScopeId,
    name: &'s str,
    space: Space,
) -> Option<Meaning<'s>> {
    if name == OWNER {
        return Some(Meaning::all(&owners(walk.resolver, source.file)).unproven());
    } else if Selector::is_name(name) {
        return Some(selected(walk.resolver, source.file, name));
    } else if Selector::claimed(name).is_some() {
        return Some(Meaning::Unknown);
    }
    let is_in_template =
        source.file.dialect() == Dialect::Vue && scope != ScopeId::FILE && space != Space::Type;
    if is_in_template
        && let Some(component) = component_of(source)
        && let found @ Meaning::Found(_) = walk.in_type(component, name, space)
    {
        return Some(found);
    }
    let is_global = if is_in_template {
        IN_VUE_TEMPLATES.contains(name)
    } else {
        super::library::is_global(name, source.file.path())
    };
    if is_global {
        return Some(Meaning::builtin(name));
    }
    auto_imported(walk, source.file, name, space).or(is_in_template.then_some(Meaning::Unknown))
}

fn component_of(source: SourceFile<'_>) -> Option<Definition<'_>> {
    source.named("default").find(|it| it.kind() == Kind::Component)
}

/// The class around an offset in its decorator.
fn class_at(source: SourceFile<'_>, at: u32) -> Option<Definition<'_>> {
    source
        .facts
        .innermost(at, |id| source.facts[id].kind == Kind::Class)
        .map(|id| source.definition(id))
}

/// The classes whose `templateUrl` leads to a file.
fn owners<'s>(resolver: &Resolver<'s>, template: &'s File) -> Vec<Definition<'s>> {
    let stem = template.name().split('.').next().unwrap_or_default();
    let users = resolver.snapshot.files_using(stem).into_iter();
    // A template lies near its component, so most namesakes need not be opened.
    let (near, far): (Vec<_>, Vec<_>) = users
        .filter(|it| it.dialect() == Dialect::TypeScript)
        .partition(|it| it.folder() == template.folder());
    let in_file = |file: &'s File| {
        let source = resolver.source(file);
        let imports = source.facts.imports.iter().enumerate().filter(move |&(index, it)| {
            it.kind == ImportKind::File
                && resolver.locate(source, ImportId::new(index))
                    == Located::Module(Module::File(template))
        });
        imports.filter_map(move |(_, it)| class_at(source, it.span.start))
    };
    let found: Vec<_> = near.into_iter().flat_map(in_file).collect();
    if found.is_empty() { far.into_iter().flat_map(in_file).collect() } else { found }
}

/// The class that claims a selector or a pipe's name. Of several, the nearest is meant.
fn selected<'s>(resolver: &Resolver<'s>, from: &File, name: &str) -> Meaning<'s> {
    let claim = Selector::claim(name);
    let shared = |file: &File| {
        file.path().split('/').zip(from.path().split('/')).take_while(|(a, b)| a == b).count()
    };
    let mut files = resolver.snapshot.files_using(&claim);
    // A test stands in for a component under the same selector.
    if files.iter().any(|it| !sextant_resolve::is_test_path(it.path())) {
        files.retain(|it| *it == from || !sextant_resolve::is_test_path(it.path()));
    }
    let nearest = files.iter().map(|it| shared(it)).max();
    let claims = files.into_iter().filter(|it| Some(shared(it)) == nearest).flat_map(|file| {
        let (source, claim) = (resolver.source(file), &claim);
        let claims =
            source.facts.references.iter().filter(move |it| source.facts[it.name] == **claim);
        claims.filter_map(move |it| class_at(source, it.at))
    });
    match claims.collect::<Vec<_>>()[..] {
        [] => Meaning::External(None),
        ref classes => Meaning::all(classes),
    }
}

fn auto_imported<'s>(
    walk: &mut Walk<'_, 's>,
    from: &'s File,
    name: &'s str,
    space: Space,
) -> Option<Meaning<'s>> {
    let snapshot = walk.resolver.snapshot;
    let projects = AutoImports::of(snapshot);
    projects.around(from).find_map(|project| {
        let mut homes = snapshot.files_defining(name);
        homes.retain(|it| project.offers_exports(it, from));
        let by_export = homes.into_iter().map(|it| (it, name));
        let by_file = project.files_called(name).filter_map(|it| snapshot.file(it));
        let mut found = by_export.chain(by_file.map(|it| (it, "default")));
        found.find_map(|(file, name)| {
            let meaning = walk.in_module(from.language(), Module::File(file), name, space);
            (!meaning.definitions().is_empty()).then_some(meaning)
        })
    })
}

/// The names under which markup may use a definition.
pub(super) fn other_names<'s>(resolver: &Resolver<'s>, definition: Definition<'s>) -> Vec<String> {
    let (facts, symbol) = (definition.facts, definition.symbol());
    if definition.kind() == Kind::Class && definition.has(Flags::DECORATED) {
        let in_decorators =
            facts.references.iter().filter(|it| (symbol.span.start..symbol.at).contains(&it.at));
        return in_decorators
            .filter_map(|it| Selector::claimed(&facts[it.name]))
            .map(str::to_owned)
            .collect();
    } else if definition.name() != "default" {
        return Vec::new();
    }
    let mut names = AutoImports::of(resolver.snapshot).names_of(definition.file);
    names.extend((definition.kind() == Kind::Component).then(|| component_name(definition.file)));
    names
}

/// Whether a use may mean a candidate, where markup makes the resolver's usual guess a poor one.
pub(super) fn may_mean<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    used: &Reference,
    meaning: &Meaning<'s>,
    candidate: Definition<'s>,
) -> Option<bool> {
    let (facts, is_unknown) = (from.facts, matches!(meaning, Meaning::Unknown));
    if candidate.kind() == Kind::Component {
        return Some(
            is_unknown
                && match used.origin {
                    Origin::Member(Expr::Module(import)) => {
                        facts[facts[import].specifier].rsplit('/').next()
                            == Some(candidate.file.name())
                    }
                    // It may be registered for the whole application.
                    Origin::Free(_) => matches!(from.file.dialect(), Dialect::Vue | Dialect::Mdx),
                    Origin::Bound(_) | Origin::Member(_) => false,
                },
        );
    }
    match meaning {
        // A mixin is a plain object, or a component that this one extends in a way that we miss.
        Meaning::Absent(of) if of.kind() == Kind::Component => Some(
            used.role != Role::Key
                && candidate.owner().is_some_and(Definition::is_literal_type)
                && !candidate.has(Flags::LOCAL),
        ),
        // It may be the template of some other engine.
        _ if from.file.dialect() == Dialect::Angular && owners(resolver, from.file).is_empty() => {
            Some(false)
        }
        _ => None,
    }
}
