//! Facts as text, for tests to compare.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sextant_facts::{Dialect, Expr, Facts, Flags, Language, Node, Origin};

pub(crate) fn facts(dialect: Dialect, text: &str) -> Facts {
    let facts = analyze(dialect, text).facts;
    assert_eq!(facts.unparsed, None);
    facts
}

/// `kind Owner.name` for each definition, joined by commas.
pub(crate) fn definitions(facts: &Facts) -> String {
    let shown = facts.symbols().filter(|(_, symbol)| symbol.is_definition());
    let rows: Vec<_> =
        shown.map(|(id, s)| format!("{} {}", s.kind.label(), facts.qualified_name(id))).collect();
    rows.join(", ")
}

/// The bare names that the file certainly uses and does not bind, each once.
pub(crate) fn free_names(facts: &Facts) -> String {
    let free = facts.references.iter().filter(|used| matches!(used.origin, Origin::Free(_)));
    let mut names: Vec<_> =
        free.filter(|used| !used.role.is_tentative()).map(|used| &facts[used.name]).collect();
    names.sort_unstable();
    names.dedup();
    names.join(" ")
}

/// The outline, the imports and the uses of all but local names, to be read by eye.
/// A star marks a name that the file itself binds.
pub(crate) fn summary(facts: &Facts) -> String {
    let mut lines = Vec::from_iter(facts.package.map(|name| format!("package {}", &facts[name])));
    lines.extend(facts.imports.iter().map(|import| format!("import {}", &facts[import.specifier])));
    for (id, depth) in facts.outline() {
        let (symbol, indent) = (&facts[id], "  ".repeat(depth));
        let shown = Flags::EXPORTED | Flags::TEST | Flags::OVERLOAD;
        let flags = (symbol.flags & shown).iter_names().map(|(name, _)| format!(" {name}"));
        let bases = facts[symbol.bases].iter().map(|&base| format!(" < {}", show(facts, base)));
        let notes: String = bases.chain(flags).collect();
        lines.push(format!("{indent}{} {}{notes}", symbol.kind.label(), facts.qualified_name(id)));
    }
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    for (id, used) in facts.references() {
        let sign = match used.origin {
            Origin::Bound(symbol) if facts[symbol].flags.contains(Flags::LOCAL) => continue,
            Origin::Bound(_) => "*",
            _ => "",
        };
        let shown = format!("{} {}{sign}", used.role.label(), show(facts, Expr::Reference(id)));
        uses.entry(facts.lines.line_of(used.at)).or_default().push(shown);
    }
    lines.extend(uses.iter().map(|(line, uses)| format!("{line}: {}", uses.join(", "))));
    lines.extend(
        facts
            .marks
            .iter()
            .map(|mark| format!("{:?} at {}", mark.kind, facts.lines.line_of(mark.span.start))),
    );
    lines.join("\n")
}

/// The value of the last symbol called `name`.
pub(crate) fn value_of(facts: &Facts, name: &str) -> String {
    show(facts, facts.symbols_named(name).last().unwrap().1.value)
}

fn show(facts: &Facts, expr: Expr) -> String {
    match expr {
        Expr::Reference(id) => match facts[id].origin {
            Origin::Member(base) => format!("{}.{}", show(facts, base), &facts[facts[id].name]),
            _ => facts[facts[id].name].to_owned(),
        },
        Expr::Call(id) => format!("{}()", show(facts, facts[id].callee)),
        Expr::Symbol(id) => format!("#{}", &facts[facts[id].name]),
        Expr::Module(id) => format!("<{}>", &facts[facts[id].specifier]),
        Expr::Node(id) => match facts[id] {
            Node::Instance(ty) | Node::Matched(ty, _) => format!("a {}", show(facts, ty)),
            Node::Super(class) => format!("the base of {}", &facts[facts[class].name]),
            Node::Sequence(ty) => format!("[{}]", show(facts, ty)),
            Node::Nth(whole, n) => format!("({}).{n}", show(facts, whole)),
            Node::Element(all) => format!("each {}", show(facts, all)),
            Node::Index(all) => format!("({})[]", show(facts, all)),
            Node::TypeOf(value) => show(facts, value).trim_start_matches("a ").to_owned(),
            Node::Unwrapped(option) => format!("{}?", show(facts, option)),
            Node::Apply(base, list) => {
                let arguments: Vec<_> = facts[list].iter().map(|&a| show(facts, a)).collect();
                format!("{}<{}>", show(facts, base), arguments.join(", "))
            }
            other => format!("{other:?}"),
        },
        other => format!("{other:?}"),
    }
}

/// Cuts pieces out of `sample` and splices noise in: nothing may panic or point outside the text.
pub(crate) fn survives_damage(dialect: Dialect, sample: &str) {
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    };
    let edits = prop::collection::vec((0..sample.len(), 0..30_usize, "[ -~\né]{0,5}"), 1..4);
    // A default import does not spell the name that it uses, and a name may hold escapes.
    let extractor = crate::extractor(dialect.language().unwrap());
    let may_not_spell = dialect.language() == Some(Language::TypeScript);
    let outcome = TestRunner::new(config).run(&edits, |edits| {
        let mut text = sample.to_owned();
        for (at, length, noise) in edits {
            let range = text.floor_char_boundary(at)..text.floor_char_boundary(at + length);
            text.replace_range(range, &noise);
        }
        // Past the guard, which would turn a panic into a skipped file.
        let facts = extractor.extract(dialect, &text).unwrap_or_default();
        let errors = extractor.syntax_errors(dialect, &text);
        let spans = facts.symbols.iter().map(|symbol| symbol.span);
        for span in spans.chain(errors.iter().map(|error| error.span)) {
            prop_assert!(span.start <= span.end && span.end as usize <= text.len(), "{text}");
        }
        for used in &facts.references {
            let written = &text[used.at as usize..];
            prop_assert!(may_not_spell || written.starts_with(&facts[used.name]), "{text}");
        }
        Ok(())
    });
    outcome.unwrap();
}

pub(crate) fn analyze(dialect: Dialect, text: &str) -> sextant_syntax::Analysis {
    crate::register();
    sextant_syntax::analyze(dialect, text)
}

pub(crate) fn syntax_errors(dialect: Dialect, text: &str) -> Vec<sextant_syntax::SyntaxError> {
    crate::register();
    sextant_syntax::syntax_errors(dialect, text)
}
