//! Rust.

mod checks;
mod extract;
mod known_macros;
pub(crate) mod refactor;
pub(crate) mod resolve;
mod standard_methods;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct Rust;

impl Extractor for Rust {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        Ok(extract::extract(text))
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::syntax_errors(text)
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
}
