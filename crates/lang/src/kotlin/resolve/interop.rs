//! The names by which Java and Kotlin know each other's declarations.

use sextant_facts::{Flags, Kind};
use sextant_resolve::Definition;
use sextant_resolve::language::{Bridge, SourceFile};

pub(super) static BRIDGE: Bridge = Bridge { names_for_kin, as_property, file_class };

fn names_for_kin(of: Definition<'_>) -> Vec<String> {
    let given = |annotation: &str| {
        let mut all = of.facts.decorators_of(of.symbol()).iter();
        let found = all.find(|it| of.facts[it.name] == *annotation)?;
        Some(of.facts.text_of(found.value).unwrap_or_default().to_owned())
    };
    if of.kind().is_callable() {
        return given("JvmName").into_iter().collect();
    }
    if !of.has(Flags::PROPERTY)
        || of.has(Flags::STATIC | Flags::PRIVATE)
        || given("JvmField").is_some()
    {
        return Vec::new();
    }
    let name = of.name();
    let (getter, stem) = match after_prefix(name, "is") {
        Some(stem) => (name.to_owned(), stem.to_owned()),
        None => (format!("get{}", capitalised(name)), capitalised(name)),
    };
    vec![
        given("get:JvmName").unwrap_or(getter),
        given("set:JvmName").unwrap_or_else(|| format!("set{stem}")),
    ]
}

/// A setter belongs to the property of its getter, which may be `isOpen` or `getOpen`.
fn as_property(method: Definition<'_>) -> Option<String> {
    if method.kind() != Kind::Method || method.has(Flags::STATIC | Flags::PRIVATE) {
        return None;
    }
    let name = method.name();
    let count = || method.children_of_kind(Kind::Parameter).count();
    if let Some(stem) = after_prefix(name, "set").filter(|_| count() == 1) {
        let test = format!("is{stem}");
        let has_test = method.owner()?.members(&test).any(|it| it.kind() == Kind::Method);
        return Some(if has_test { test } else { decapitalised(stem) });
    }
    let property = match after_prefix(name, "get") {
        Some(stem) => decapitalised(stem),
        None => after_prefix(name, "is").map(|_| name.to_owned())?,
    };
    (count() == 0).then_some(property)
}

fn file_class(source: SourceFile<'_>) -> Option<String> {
    let facts = source.facts;
    let named = facts.decorators.iter().find(|it| &facts[it.name] == "file:JvmName");
    if let Some(name) = named.and_then(|it| facts.text_of(it.value)) {
        return Some(name.to_owned());
    }
    let stem = source.file.name().strip_suffix(".kt")?;
    Some(format!("{}Kt", capitalised(&stem.replace(|it: char| !it.is_alphanumeric(), "_"))))
}

fn after_prefix<'n>(name: &'n str, prefix: &str) -> Option<&'n str> {
    name.strip_prefix(prefix).filter(|rest| rest.starts_with(|it: char| !it.is_ascii_lowercase()))
}

/// The compiler changes the case of ASCII letters alone.
fn capitalised(name: &str) -> String {
    let mut name = name.to_owned();
    name.get_mut(..1).map(str::make_ascii_uppercase);
    name
}

/// `URL` becomes `url`, and `URLPath` becomes `urlPath`.
fn decapitalised(stem: &str) -> String {
    let capitals = stem.bytes().take_while(u8::is_ascii_uppercase).count();
    let count = if capitals > 1 && capitals < stem.len() { capitals - 1 } else { capitals };
    stem[..count].to_ascii_lowercase() + &stem[count..]
}
