//! C#.

mod checks;
mod extract;
pub(crate) mod refactor;
mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

use crate::nominal::{self, Profile};

pub(crate) struct CSharp;

pub(crate) static PROFILE: Profile = Profile {
    semantics: &nominal::semantics(&resolve::NOMINAL, false),
    library: &resolve::LIBRARY,
    conventions: &resolve::CONVENTIONS,
    names: checks::NAMES,
    weigh_refusal: checks::weigh_refusal,
    skipping_marks: &["Ignore", "Skip", "Explicit"],
    skipping_calls: &["Ignore", "Inconclusive", "Skip"],
};

impl Extractor for CSharp {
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
