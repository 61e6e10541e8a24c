//! The languages that a table of rules describes, which are resolved by name.

mod checks;
pub(crate) mod extract;
mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::builder::Builder;
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) use self::checks::BasicChecks;

pub(crate) struct Shallow;

impl Extractor for Shallow {
    fn extract(&self, dialect: Dialect, text: &str) -> Result<Facts, Unparsed> {
        extract::syntax_for(dialect).ok_or(Unparsed::Failed)?.facts(Builder::new(text), text, text)
    }

    fn syntax_errors(&self, dialect: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::syntax_for(dialect).map(|it| it.errors(text)).unwrap_or_default()
    }

    fn line_comment(&self, language: Language) -> &'static str {
        match language {
            Language::Elixir | Language::Bash => "#",
            Language::Lua => "--",
            _ => "//",
        }
    }
}
