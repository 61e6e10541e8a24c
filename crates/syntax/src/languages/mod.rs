//! One module per language, and the choice between them.

mod c;
mod go;
mod grammar;
mod python;
mod rust;
mod shallow;
#[cfg(test)]
mod testing;
mod tree;
mod typescript;

use sextant_facts::{Dialect, Facts, Language, Unparsed};

use crate::SyntaxError;
use crate::builder::Builder;

pub(crate) fn extract(dialect: Dialect, text: &str) -> Facts {
    match dialect.language() {
        Some(Language::Python) => python::extract(dialect, text),
        Some(Language::TypeScript) => typescript::extract(dialect, text),
        Some(Language::Go) => go::extract(text),
        Some(Language::Rust) => rust::extract(text),
        Some(Language::C) => c::extract(dialect, text),
        None => Builder::new(text).finish(),
        Some(other) => shallow::extract(other, text).unwrap_or_else(|why| unparsed(text, why)),
    }
}

pub(crate) fn syntax_errors(dialect: Dialect, text: &str) -> Vec<SyntaxError> {
    match dialect.language() {
        Some(Language::Python) => python::syntax_errors(dialect, text),
        Some(Language::TypeScript) => typescript::syntax_errors(dialect, text),
        Some(Language::Go) => go::syntax_errors(text),
        Some(Language::Rust) => rust::syntax_errors(text),
        Some(Language::C) => c::syntax_errors(dialect, text),
        None => Vec::new(),
        Some(other) => shallow::syntax_errors(other, text).unwrap_or_default(),
    }
}

/// The facts of a text that was given up on.
pub(crate) fn unparsed(text: &str, why: Unparsed) -> Facts {
    Facts { unparsed: Some(why), ..Builder::new(text).finish() }
}
