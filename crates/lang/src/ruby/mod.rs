//! Ruby. Constants are resolved through the classes and modules around them, and methods where the
//! receiver is `self`, a constant or something that `new` made.

mod extract;
mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

use crate::by_name::unbound_builder;

pub(crate) struct Ruby;

impl Extractor for Ruby {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        extract::SYNTAX.facts(unbound_builder(text), text, text)
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::SYNTAX.errors(text)
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "#"
    }
}
