//! Every file in `fixtures/` is a sample of one language, and has a snapshot of its facts.

use std::fs;

use sextant_facts::Dialect;

use crate::testing::syntax_errors;
use crate::testing::{definitions, facts, summary, survives_damage};
use sextant_syntax::dialect_of;

fn fixtures() -> impl Iterator<Item = (String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/shallow/extract/fixtures");
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(|entry| {
        let text = sextant_syntax::decode(&fs::read(entry.path()).unwrap()).unwrap().into_owned();
        (entry.file_name().into_string().unwrap(), text)
    })
}

#[test]
fn facts_match_their_snapshots() {
    for (name, text) in fixtures() {
        let found = summary(&facts(dialect_of(&name), &text));
        assert_eq!(found, summary(&facts(dialect_of(&name), text.trim_end())), "{name}");
        insta::assert_snapshot!(name, found);
    }
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    for (name, text) in fixtures() {
        assert_eq!(syntax_errors(dialect_of(&name), &text), [], "{name}");
        assert_ne!(syntax_errors(dialect_of(&name), &format!("{text})\n")), [], "{name}");
    }
}

#[test]
fn definitions_survive_what_the_grammar_cannot_read() {
    let text = "func a() {\n  \" ) ]\n}\n/* func gone() */\nprivate func b() {}\n";
    assert_eq!(definitions(&facts(Dialect::Swift, text)), "function a, function b");
}

#[test]
fn damaged_source_never_panics() {
    fixtures().for_each(|(name, text)| survives_damage(dialect_of(&name), &text));
}
