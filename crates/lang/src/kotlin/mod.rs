//! Kotlin.

mod checks;
mod extract;
pub(crate) mod refactor;
mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

use crate::nominal::{self, Profile};

pub(crate) struct Kotlin;

pub(crate) static PROFILE: Profile = Profile {
    semantics: &nominal::semantics(&resolve::NOMINAL, true),
    library: &resolve::LIBRARY,
    conventions: &resolve::CONVENTIONS,
    names: checks::NAMES,
    weigh_refusal: crate::java::checks::weigh_refusal,
    skipping_marks: &["Disabled", "Ignore"],
    skipping_calls: &["abort"],
};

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
