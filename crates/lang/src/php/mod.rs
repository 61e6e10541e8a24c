//! PHP. Classes and functions are resolved through namespaces, and members where the receiver's type
//! is written or constructed.

mod autoload;
mod checks;
mod extract;
mod resolve;

use std::borrow::Cow;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::builder::Builder;
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct Php;

impl Extractor for Php {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        let mut facts = extract::SYNTAX.facts(Builder::new(text), text, &readable(text))?;
        extract::mark_idle_imports(&mut facts);
        Ok(facts)
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        extract::SYNTAX.errors(&readable(text))
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
}

/// The grammar takes an XML declaration for a short opening tag, which servers turn off.
fn readable(text: &str) -> Cow<'_, str> {
    if text.contains("<?xml") { text.replace("<?xml", "<!xml").into() } else { text.into() }
}
