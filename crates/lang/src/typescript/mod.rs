//! TypeScript and JavaScript, in the markup of Vue, Svelte, Astro, MDX and Angular too.

mod checks;
mod extract;
mod markup;
mod narrowing;
pub(crate) mod refactor;
pub(crate) mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct TypeScript;

impl Extractor for TypeScript {
    fn extract(&self, dialect: Dialect, text: &str) -> Result<Facts, Unparsed> {
        Ok(extract::extract(dialect, text))
    }

    fn syntax_errors(&self, dialect: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::syntax_errors(dialect, text)
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
}
