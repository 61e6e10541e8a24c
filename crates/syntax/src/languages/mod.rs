//! One module per language, and the choice between them.

mod go;
mod python;
mod rust;
mod typescript;

use sextant_facts::{Dialect, Facts, Language};

use crate::SyntaxError;
use crate::builder::Builder;

pub(crate) fn extract(dialect: Dialect, text: &str) -> Facts {
    match dialect.language() {
        Some(Language::Python) => python::extract(dialect, text),
        Some(Language::TypeScript) => typescript::extract(dialect, text),
        Some(Language::Go) => go::extract(dialect, text),
        Some(Language::Rust) => rust::extract(dialect, text),
        _ => Builder::new(text).finish(),
    }
}

pub(crate) fn syntax_errors(dialect: Dialect, text: &str) -> Vec<SyntaxError> {
    match dialect.language() {
        Some(Language::Python) => python::syntax_errors(dialect, text),
        Some(Language::TypeScript) => typescript::syntax_errors(dialect, text),
        Some(Language::Go) => go::syntax_errors(dialect, text),
        Some(Language::Rust) => rust::syntax_errors(dialect, text),
        _ => Vec::new(),
    }
}
