//! C, C++ and Objective-C, which are read as tokens. C is resolved by name, and the others through
//! their namespaces and written types as well.

mod extract;
mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct C;

impl Extractor for C {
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
