//! Which of pytest's fixtures a test or another fixture gets by a name.

use std::cell::LazyCell;

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, SymbolId};
use sextant_index::File;
use sextant_index::tree::join;
use sextant_resolve::language::{Family, Meaning, SourceFile, Space, Value, Walk, ancestors};
use sextant_resolve::{Definition, Module, Resolver, is_test_path};

use crate::python::directives::{PLUGINS, is_fixture_decorator, parametrized};
use crate::python::imported::source_of_decorator;

const CONFTEST: &str = "conftest.py";

/// The nearest fixture that answers to `name` at an offset: in the classes around it, in its
/// module, in each `conftest.py` above that, and then in their plugins.
pub(super) fn provider<'s>(
    walk: &mut Walk<'_, 's>,
    source: SourceFile<'s>,
    at: u32,
    name: &'s str,
) -> Meaning<'s> {
    let (resolver, asker) = (walk.resolver, asker(source, at));
    let shared = conftests(source.file, |path| resolver.snapshot.file(path));
    let files = std::iter::once(source.file).chain(shared).collect_vec();
    if !(is_test_path(source.file.path()) || asker.is_some_and(is_fixture))
        || asker.is_some_and(|it| is_passed_by_decorator(it, at))
        || files.iter().any(|&file| is_parametrized(resolver.source(file), source, at, name))
    {
        return Meaning::External(None);
    }
    let renamed = LazyCell::new(|| renamed_to(resolver, name));
    // A fixture that asks for its own name gets the one that it replaces.
    let offer = |walk: &mut Walk<'_, 's>, holder: &Value<'s>| {
        let mut held = |name| walk.member(source, holder, name, Space::Any).definitions().to_vec();
        let is_plain = |&it: &Definition<'s>| is_fixture(it) && given_name(it).is_none();
        let plain = held(name).into_iter().filter(is_plain).find(|&it| Some(it) != asker);
        plain.or_else(|| {
            let mut others = renamed.iter().copied().filter(|&it| Some(it) != asker);
            others.find(|it| held(it.name()).contains(it))
        })
    };
    let classes = source.facts.symbols_around(at).filter(|(_, it)| it.kind == Kind::Class);
    let classes = classes.sorted_by_key(|(_, it)| it.span.len());
    let classes = classes.map(|(id, _)| Value::Object(source.definition(id), [].into()));
    let modules = files.iter().map(|&file| Value::Module(Module::File(file)));
    let found = classes.chain(modules.clone()).find_map(|holder| offer(walk, &holder));
    let found = found.or_else(|| {
        modules.into_iter().find_map(|module| {
            match walk.member_value(source, &module, PLUGINS, Space::Value) {
                Value::Tuple(plugins) => plugins.iter().rev().find_map(|it| offer(walk, it)),
                _ => None,
            }
        })
    });
    found.map_or(Meaning::Unknown, Meaning::Found)
}

/// The value of a parameter that names a fixture.
pub(super) fn value<'s>(walk: &mut Walk<'_, 's>, parameter: Definition<'s>) -> Value<'s> {
    if !parameter.parent().is_some_and(|it| it.has(Flags::TEST | Flags::DECORATED)) {
        return Value::Unknown;
    }
    let at = parameter.symbol().at;
    let Meaning::Found(fixture) = provider(walk, parameter.source(), at, parameter.name()) else {
        return Value::Unknown;
    };
    match walk.result(fixture) {
        yields @ Value::Library(Family::Sequence, ..) if fixture.has(Flags::GENERATOR) => {
            yields.item(0)
        }
        value => value,
    }
}

/// Whether a request that has no fixture in sight may get this one. A plugin's serves every test.
/// What a fixture or an inherited test gets depends on the test that runs.
pub(crate) fn may_serve(fixture: Definition<'_>, from: SourceFile<'_>, at: u32) -> bool {
    let name = fixture.file.name();
    let is_plugin = name != CONFTEST && !name.starts_with("test_") && !name.ends_with("_test.py");
    let is_shared = |it: Definition<'_>| is_fixture(it) || it.kind() == Kind::Method;
    let asker = asker(from, at);
    is_fixture(fixture) && asker != Some(fixture) && (is_plugin || asker.is_none_or(is_shared))
}

/// The `conftest.py` files that hold for a file, the nearest first.
pub(crate) fn conftests<'s>(
    of: &'s File,
    file_at: impl Fn(&str) -> Option<&'s File>,
) -> impl Iterator<Item = &'s File> {
    let files = ancestors(of.folder()).filter_map(move |folder| file_at(&join(folder, CONFTEST)));
    files.filter(move |&file| file != of)
}

pub(crate) fn is_fixture(function: Definition<'_>) -> bool {
    let facts = function.facts;
    function.kind().is_callable()
        && facts.decorators_of(function.symbol()).iter().any(|decorator| {
            let original = source_of_decorator(facts, decorator).map(|(_, name)| name);
            is_fixture_decorator(original.unwrap_or(&facts[decorator.name]))
        })
}

/// The function whose parameters, decorators or body hold an offset.
fn asker(source: SourceFile<'_>, at: u32) -> Option<Definition<'_>> {
    let facts = source.facts;
    let is_outer =
        |id: SymbolId| facts[id].kind.is_callable() && !facts[id].flags.contains(Flags::LOCAL);
    facts.innermost(at, is_outer).map(|id| source.definition(id))
}

/// What `name=` calls a fixture. The alias is the next symbol after those inside it.
fn given_name(fixture: Definition<'_>) -> Option<&str> {
    let facts = fixture.facts;
    let mut later = facts.symbols[fixture.id.index() + 1..].iter();
    let alias =
        later.find(|it| it.at < fixture.symbol().at || it.at >= fixture.symbol().span.end)?;
    (alias.kind == Kind::Import && alias.value == Expr::Symbol(fixture.id))
        .then(|| &facts[alias.name])
}

/// The fixtures that are given this name.
fn renamed_to<'s>(resolver: &Resolver<'s>, name: &str) -> Vec<Definition<'s>> {
    let files = resolver.snapshot.files_defining(name).into_iter();
    let aliases = files.flat_map(|file| resolver.source(file).named(name));
    let fixtures = aliases.filter_map(|alias| match alias.symbol().value {
        Expr::Symbol(id) if alias.kind() == Kind::Import => Some(alias.source().definition(id)),
        _ => None,
    });
    fixtures.filter(|&it| is_fixture(it)).collect()
}

/// Whether a mark in `holder` gives the name its values. One among decorators holds only for what
/// they are on.
fn is_parametrized(holder: SourceFile<'_>, user: SourceFile<'_>, at: u32, name: &str) -> bool {
    let facts = holder.facts;
    facts.mentions_of(&parametrized(name)).any(|mark| {
        let decorated = facts.innermost(mark.at, |id| mark.at < facts[id].at);
        decorated.is_none_or(|id| holder.file == user.file && facts[id].span.contains(at))
    })
}

/// Whether the parameter at an offset is one of the first, which get the mocks of `@patch`, or one
/// that Hypothesis fills in.
fn is_passed_by_decorator(test: Definition<'_>, at: u32) -> bool {
    let facts = test.facts;
    let parameters = test.children_of_kind(Kind::Parameter).filter(|it| !it.has(Flags::RECEIVER));
    let parameters = parameters.collect_vec();
    let Some(position) = parameters.iter().position(|it| it.symbol().at == at) else {
        return false;
    };
    let decorators =
        test.owner().into_iter().chain([test]).flat_map(|it| facts.decorators_of(it.symbol()));
    let mut mocks = 0;
    for decorator in decorators {
        let Expr::Call(call) = decorator.value else { continue };
        let (passed, keywords) = (usize::from(facts[call].positional), &facts[call].keywords);
        let has = |keyword: &str| keywords.iter().any(|&it| facts[it] == *keyword);
        match (&facts[decorator.name], passed) {
            ("patch", ..=1) | ("object", ..=2) if !has("new") => mocks += 1,
            ("given", _)
                if has(parameters[position].name()) || position + passed >= parameters.len() =>
            {
                return true;
            }
            _ => {}
        }
    }
    position < mocks
}
