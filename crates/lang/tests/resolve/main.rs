//! Projects written inline, whose comments say what must be found.
//!
//! After `->`, a comment lists targets that its line uses: `Cart.total` exactly, `Cart.total?` as
//! likely. `!name` says that a name or import on the line is missing. A use of a listed target, or
//! anything missing, on a line that doesn't say so fails the test too. For
//! [`check_reach`], the way there follows: `Cart.total?base`, or `Cart.total+string` if it is exact.

#![allow(clippy::unwrap_used, reason = "a broken fixture should fail its test")]

mod c;
mod conventions;
mod csharp;
mod edits;
mod go;
mod java;
mod kotlin;
mod libraries;
mod lombok;
mod markup;
mod modules;
mod php;
mod proofs;
mod python;
mod queries;
mod reach;
mod ruby;
mod rust;
mod shallow;
mod skimmed;
mod swift;
mod typescript;
mod unseen;

use std::collections::BTreeSet;

use sextant_facts::ImportId;

use sextant_fixture::{Project, sections};
use sextant_index::Snapshot;
use sextant_resolve::Resolver;

fn check(fixture: &str) {
    check_uses(fixture, false);
}

fn check_reach(fixture: &str) {
    check_uses(fixture, true);
}

fn check_uses(fixture: &str, is_indirect: bool) {
    let mut expected = BTreeSet::new();
    for (path, text) in sections(fixture) {
        for (index, line) in text.lines().enumerate() {
            let marks = line.split_once("# -> ").or_else(|| line.split_once("// -> "));
            let marks = marks.into_iter().flat_map(|(_, marks)| marks.split(' '));
            expected.extend(marks.map(|mark| (mark.to_owned(), format!("{path}:{}", index + 1))));
        }
    }
    let targets: BTreeSet<_> = expected
        .iter()
        .map(|(mark, _)| mark.split(['?', '+']).next().unwrap())
        .filter(|it| !it.starts_with('!'))
        .collect();
    let found = Project::new(fixture).query(|snapshot| {
        let resolver = Resolver::new(snapshot);
        let mut found = missing(snapshot, &resolver);
        for target in &targets {
            let search = if is_indirect { Resolver::uses_reaching } else { Resolver::uses_of_any };
            for used in search(&resolver, &resolver.find(target).unwrap()) {
                let route = used.route().filter(|_| is_indirect);
                let sign = if used.is_exact() { route.map_or("", |_| "+") } else { "?" };
                let mark = format!("{target}{sign}{}", route.unwrap_or_default());
                found.insert((mark, format!("{}:{}", used.file.path(), used.line())));
            }
        }
        found
    });
    let (absent, extra): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(
        absent.is_empty() && extra.is_empty(),
        "not found: {absent:?}\nnot expected: {extra:?}"
    );
}

fn missing<'s>(snapshot: &'s Snapshot<'s>, resolver: &Resolver<'s>) -> BTreeSet<(String, String)> {
    let mut missing = BTreeSet::new();
    for file in snapshot.files() {
        let facts = snapshot.facts(file);
        let names =
            facts.references().map(|(id, it)| (resolver.reference(file, id), it.name, it.at));
        let imports = facts.imports.iter().enumerate();
        let imports = imports.map(|(index, it)| {
            (resolver.import(file, ImportId::new(index)), it.specifier, it.span.start)
        });
        for (_, name, at) in names.chain(imports).filter(|it| it.0.proof().is_some()) {
            missing.insert((
                format!("!{}", &facts[name]),
                format!("{}:{}", file.path(), facts.lines.line_of(at)),
            ));
        }
    }
    missing
}
