//! Java.

pub(crate) mod checks;
mod extract;
pub(crate) mod refactor;
pub(crate) mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

use crate::nominal::{self, Profile};

pub(crate) struct Java;

pub(crate) static PROFILE: Profile = Profile {
    semantics: &nominal::semantics(&resolve::NOMINAL, true),
    library: &resolve::LIBRARY,
    conventions: &resolve::CONVENTIONS,
    names: checks::NAMES,
    weigh_refusal: checks::weigh_refusal,
    skipping_marks: &["Disabled", "Ignore"],
    skipping_calls: &["abort"],
};

impl Extractor for Java {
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
