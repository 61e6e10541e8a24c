//! Python.

mod checks;
mod directives;
mod extract;
mod imported;
mod notebook;
pub(crate) mod refactor;
pub(crate) mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct Python;

impl Extractor for Python {
    fn extract(&self, dialect: Dialect, text: &str) -> Result<Facts, Unparsed> {
        Ok(match dialect {
            Dialect::Notebook => notebook::extract(text),
            _ => extract::extract(dialect, text),
        })
    }

    fn syntax_errors(&self, dialect: Dialect, text: &str) -> Vec<SyntaxError> {
        match dialect {
            Dialect::Notebook => notebook::syntax_errors(text),
            _ => extract::syntax_errors(dialect, text),
        }
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "#"
    }
}
