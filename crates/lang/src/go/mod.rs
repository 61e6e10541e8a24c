//! Go.

mod checks;
mod extract;
pub(crate) mod refactor;
pub(crate) mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct Go;

impl Extractor for Go {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        extract::extract(text)
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::syntax_errors(text)
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
}
