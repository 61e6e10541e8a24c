//! What a bare name means, and which declarations are of one thing.

use rustc_hash::FxHashSet;
use sextant_facts::{Dialect, Flags, ImportId, Kind, Language, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{
    Family, Foreign, Located, Meaning, SourceFile, Space, Value, Walk,
};
use sextant_resolve::{Definition, Module, Resolver};

use super::library::family;
use crate::by_name::lookup::{self, around};

/// How many of the nearest headers are searched for the one that a name comes from.
const MAX_HEADERS: usize = 100;

/// A header is copied into other files, so all that it declares is shared.
pub(super) fn is_header(file: &File) -> bool {
    let extension = file.name().rsplit('.').next().unwrap_or_default();
    !matches!(file.dialect(), Dialect::C | Dialect::ObjectiveC)
        && !extension.starts_with(['c', 'C'])
}

pub(super) fn global<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    scope: ScopeId,
    name: &'s str,
    space: Space,
) -> Meaning<'s> {
    let resolver = walk.resolver;
    if name == "std" {
        return Meaning::builtin(name);
    }
    if let Some(hiding) = hiding_macro(resolver, from, name) {
        return hiding;
    }
    if from.file.dialect() == Dialect::C {
        return Meaning::Unknown;
    }
    let scopes: Vec<_> = from.facts.scope_chain(scope).collect();
    let is_alias =
        |it: &Definition<'_>| it.kind() == Kind::Import && scopes.contains(&it.symbol().scope);
    let alias = from.named(name).find(is_alias);
    // The first name of a path is never what that very declaration binds.
    let alias = alias.filter(|_| space != Space::Any);
    let is_defined = !resolver.all_named(Some(Language::C), name).is_empty();
    let found = is_defined.then(|| lookup::in_holders(walk, from, scope, name, space)).flatten();
    let found = found
        .or_else(|| Some(walk.choose(&[alias?], space).unproven()))
        .or_else(|| is_defined.then(|| at_top(resolver, from, name, space)).flatten())
        .or_else(|| through_directives(walk, from, &scopes, name, space, is_defined));
    match found {
        Some(Meaning::OneOf(options)) => included(resolver, from, &options),
        Some(meaning) => meaning,
        // Apple's classes. Any other name may be one that a macro declares.
        None if space != Space::Call
            && (name.starts_with("NS") || name.starts_with("UI"))
            && from.file.dialect() != Dialect::Cpp =>
        {
            lookup::unfound(resolver, from, name)
        }
        None => Meaning::Unknown,
    }
}

/// A macro takes a name where it is included and nothing else of that name is. With both in sight,
/// they are twins for different builds.
fn hiding_macro<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    name: &'s str,
) -> Option<Meaning<'s>> {
    let is_macro = |it: &Definition<'_>| it.kind() == Kind::Macro;
    if let Some(own) = from.named(name).find(is_macro) {
        return from
            .named(name)
            .all(|it| is_macro(&it) || it.has(Flags::LOCAL))
            .then_some(Meaning::Found(own));
    }
    let all = resolver.all_named(Some(Language::C), name);
    if !all.iter().any(is_macro) || all.iter().all(is_macro) {
        return None;
    }
    let files = headers(resolver, from);
    let seen: Vec<_> = all.iter().copied().filter(|it| files.contains(it.file)).collect();
    (!seen.is_empty() && seen.iter().all(is_macro)).then(|| Meaning::all(&seen))
}

fn at_top<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    name: &'s str,
    space: Space,
) -> Option<Meaning<'s>> {
    let is_meant = |it: &Definition<'_>| {
        it.parent().is_none()
            && !it.has(Flags::LOCAL)
            && (lookup::is_in(space, *it) || it.kind() == Kind::Macro)
    };
    let all: Vec<_> =
        resolver.all_named(Some(Language::C), name).iter().copied().filter(is_meant).collect();
    let has_own = all.iter().any(|it| it.file == from.file);
    let declared: Vec<_> = all
        .iter()
        .filter(|it| if has_own { it.file == from.file } else { is_header(it.file) })
        .collect();
    let found: Vec<_> =
        all.iter().copied().filter(|&it| declared.iter().any(|one| one.is_same(it))).collect();
    (!found.is_empty()).then(|| Meaning::of_namesakes(found))
}

/// What `using namespace` brings in.
fn through_directives<'s>(
    walk: &mut Walk<'_, 's>,
    from: SourceFile<'s>,
    scopes: &[ScopeId],
    name: &'s str,
    space: Space,
    is_defined: bool,
) -> Option<Meaning<'s>> {
    let standard = Foreign { module: "std", name };
    let is_standard = name == "string" || family(standard) != Family::Other;
    let directives = from
        .facts
        .globs
        .iter()
        .filter(|it| (is_defined || is_standard) && scopes.contains(&it.scope));
    directives.rev().find_map(|directive| match walk.evaluate(from, directive.source) {
        Value::Namespace(of) => lookup::in_holder(walk, of, name, space),
        Value::Foreign(Foreign { name: "std", .. }) if is_standard && !is_defined => {
            Some(Meaning::External(Some(standard)))
        }
        _ => None,
    })
}

/// Of several things of one name, those that the file includes.
fn included<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    options: &[Definition<'s>],
) -> Meaning<'s> {
    let files = headers(resolver, from);
    let seen: Vec<_> = options.iter().filter(|it| files.contains(it.file)).collect();
    let is_meant = |it: &Definition<'s>| seen.is_empty() || seen.iter().any(|one| one.is_same(*it));
    Meaning::of_namesakes(options.iter().copied().filter(is_meant).collect())
}

/// A file, and the nearest of those that it includes.
fn headers<'s>(resolver: &Resolver<'s>, from: SourceFile<'s>) -> FxHashSet<&'s File> {
    let (mut seen, mut queue) = (FxHashSet::from_iter([from.file]), vec![from.file]);
    for next in 0..MAX_HEADERS {
        let Some(source) = queue.get(next).map(|file| resolver.source(file)) else { break };
        for import in (0..source.facts.imports.len()).map(ImportId::new) {
            if let Located::Module(Module::File(header)) = resolver.locate(source, import)
                && seen.insert(header)
            {
                queue.push(header);
            }
        }
    }
    seen
}

/// Overloads are not told apart.
pub(super) fn is_redeclaration(one: Definition<'_>, other: Definition<'_>) -> bool {
    let is = |kind| (one.kind() == kind, other.kind() == kind);
    match (is(Kind::Macro), is(Kind::Module)) {
        ((true, true), _) => one.file == other.file,
        ((true, _) | (_, true), _) | (_, (true, false) | (false, true)) => false,
        (_, (true, true)) => lookup::have_one_path(one, other),
        _ if (one.symbol().flags | other.symbol().flags).contains(Flags::LOCAL) => {
            one.file == other.file && one.symbol().scope == other.symbol().scope
        }
        _ if !(lookup::have_one_path(one, other)
            || is_short_for(one, other)
            || is_short_for(other, one)) =>
        {
            false
        }
        _ => one.file == other.file || declares(one, other) || declares(other, one),
    }
}

/// Whether `Cart::total` leaves out namespaces of `shop::Cart::total` that its file is using.
fn is_short_for(short: Definition<'_>, long: Definition<'_>) -> bool {
    let written = || around(short).take_while(|it| it.kind() == Kind::Impl).map(Definition::name);
    let count = written().count();
    count > 0
        && around(short).count() < around(long).count()
        && written().eq(around(long).take(count).map(Definition::name))
        && around(long).nth(count).is_some_and(|it| short.facts.names.find(it.name()).is_some())
        && (!short.facts.globs.is_empty()
            || short.facts.symbols.iter().any(|it| it.kind == Kind::Import))
}

/// Whether one file may declare what another defines.
fn declares(declaration: Definition<'_>, definition: Definition<'_>) -> bool {
    let is_apart = |it: Definition<'_>| it.parent().is_some_and(|it| it.kind() == Kind::Impl);
    let is_shared = |it: Definition<'_>| it.has(Flags::EXPORTED);
    if !is_shared(declaration) || !is_shared(definition) {
        return false;
    }
    if declaration.owner().is_some() {
        let is_objc = definition.file.dialect() == Dialect::ObjectiveC;
        let fits = !is_objc || declaration.has(Flags::STATIC) == definition.has(Flags::STATIC);
        return fits && is_header(declaration.file) && (is_apart(definition) || is_objc);
    }
    // A source file that has a body too declares its own.
    declaration.has(Flags::OVERLOAD)
        && (is_header(declaration.file) || declaration.bindings().all(|it| it.has(Flags::OVERLOAD)))
}
