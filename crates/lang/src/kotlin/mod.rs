//! Kotlin.

mod extract;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct Kotlin;

impl Extractor for Kotlin {
    fn extract(&self, dialect: Dialect, text: &str) -> Result<Facts, Unparsed> {
        extract::extract(text, dialect == Dialect::KotlinScript)
    }

    fn syntax_errors(&self, dialect: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::syntax_errors(text, dialect == Dialect::KotlinScript)
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
}
