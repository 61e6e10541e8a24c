//! Renames in Kotlin. Its moves are planned with Java's.

use sextant_facts::Kind;
use sextant_refactor::language::Refactors;
use sextant_resolve::language::Words;

use crate::java;
use crate::naming::{self, PLAIN};

static KEYWORDS: Words = Words::new(
    "_ as break class continue do else false for fun if in interface is null object package return \
     super this throw true try typealias typeof val var when while",
);

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name: |_, name| naming::refusal(name, &KEYWORDS),
    fixes_name: |it, header| {
        let is_main = it.name() == "main" && it.kind() == Kind::Function && it.parent().is_none();
        let mut modifiers = header.split_whitespace().take_while(|&word| word != "fun");
        let is_operator = it.kind().is_callable() && modifiers.any(|word| word == "operator");
        is_main || is_operator || java::refactor::fixes_name(it, header)
    },
    moves_with: java::refactor::packages::moves_with,
    ..PLAIN
};
