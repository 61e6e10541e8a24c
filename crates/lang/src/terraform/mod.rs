//! Terraform and OpenTofu, which are read as tokens.
//!
//! Each thing is defined in a namespace that bears the prefix by which code names it: `var`, `local`,
//! `module`, `output` or a resource's type. The files of a folder share those namespaces.

mod extract;
mod lexer;
mod resolve;
#[cfg(test)]
mod tests;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

pub(crate) struct Terraform;

impl Extractor for Terraform {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        Ok(extract::extract(lexer::tokens(text)))
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        lexer::tokens(text).errors
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "#"
    }
}
