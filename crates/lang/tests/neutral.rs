//! The code that serves every language names none of them.

#![allow(clippy::unwrap_used, reason = "unreadable source should fail the test")]

use std::fs;
use std::path::{Path, PathBuf};

use sextant_facts::Language;
use sextant_syntax::dialect_of;

/// Folders, from `crates/`.
const NEUTRAL: [&str; 4] = ["refactor/src", "resolve/src", "context/src", "verify/src"];

/// These read what people and models type, in which a language's name is a word like any other:
/// the word lists for prompts, and shell commands.
const READERS: [&str; 5] = [
    "context/src/prompt/cues.rs",
    "context/src/prompt/lexicon.rs",
    "context/src/prompt/review.rs",
    "verify/src/turn/programs.rs",
    "verify/src/turn/shell.rs",
];

/// The dialects that are no programming language.
const FORMATS: [&str; 8] = ["Json", "Notebook", "Toml", "Yaml", "Prose", "Text", "Data", "Binary"];

#[test]
fn neutral_code_names_no_language() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut found = Vec::new();
    let is_reader = |path: &PathBuf| READERS.iter().any(|it| path.starts_with(crates.join(it)));
    for path in NEUTRAL.iter().flat_map(|it| sources(crates.join(it))).filter(|it| !is_reader(it)) {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for (index, line) in product.lines().enumerate().filter(|(_, it)| names_a_language(it)) {
            found.push(format!("{}:{}: {}", path.display(), index + 1, line.trim()));
        }
    }
    assert!(found.is_empty(), "ask the language through a hook:\n{}", found.join("\n"));
}

#[test]
fn each_way_of_naming_a_language_is_seen() {
    for line in [
        "if language == Language::C {",
        "use sextant_facts::Language::*;",
        "matches!(dialect, Dialect::Json | Dialect::Tsx)",
        r#"path.ends_with(".d.ts")"#,
        r#"name == "__init__.py""#,
        r#"extension == "rs""#,
        "fn is_go(file: &File) -> bool {",
        "struct TypeScriptGlobals;",
        r#"let url = "https://a"; python::check()"#,
    ] {
        assert!(names_a_language(line), "{line}");
    }
    for line in [
        "// As in Python.",
        "let goal = trusted; // Go's rule",
        "Language::ALL.iter().map(Dialect::language)",
        "dialect != Dialect::Prose",
        "chars.all(|c| c != '\"')",
    ] {
        assert!(!names_a_language(line), "{line}");
    }
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|it| sources(it.unwrap().path())).collect();
    }
    let is_product = path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs");
    is_product.then_some(path).into_iter().collect()
}

/// Comments may give a language as an example.
fn names_a_language(line: &str) -> bool {
    for (index, piece) in line.replace("'\"'", "").replace("\\\"", "").split('"').enumerate() {
        let is_string = index % 2 == 1;
        let (text, comment) = match piece.split_once("//") {
            Some((code, comment)) if !is_string => (code, Some(comment)),
            _ => (piece, None),
        };
        let is_named = if is_string { is_source_ending(text) } else { has_variant(text) };
        if is_named || has_name(text, is_string) {
            return true;
        }
        if comment.is_some() {
            break;
        }
    }
    false
}

fn is_source_ending(text: &str) -> bool {
    // `m` is also a flag, and the end of a terminal's escape.
    text != "m" && dialect_of(&format!("a.{text}")).is_source()
}

fn has_variant(code: &str) -> bool {
    let paths = ["Language::", "Dialect::"].into_iter().flat_map(|it| code.split(it).skip(1));
    paths.map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap()).any(|name| {
        !name.starts_with(char::is_lowercase) && name != "ALL" && !FORMATS.contains(&name)
    })
}

/// Whether a word of an identifier or of a string is a language's name.
fn has_name(text: &str, is_string: bool) -> bool {
    let mut spaced = String::new();
    for (index, c) in text.char_indices() {
        if c.is_uppercase() && text[..index].ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    let spaced = spaced.replace("type script", "typescript").replace("javascript", "java");
    // As in the crate `xxhash_rust`.
    let spaced = spaced.replace("_rust::", "::");
    // `c` is any character, and in a sentence `go` is a verb.
    let names = Language::ALL.iter().map(|it| format!("{it:?}").to_lowercase());
    let mut names = names.filter(|it| it != "c" && !(is_string && it == "go"));
    names.any(|name| spaced.split(|c: char| !c.is_alphanumeric()).any(|word| word == name))
}
