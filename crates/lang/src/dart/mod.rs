//! Dart, which is read as tokens and resolved by name.

mod code;
mod declarations;
mod lexer;
mod resolve;
#[cfg(test)]
mod tests;
mod types;

use sextant_facts::{Dialect, Expr, Facts, Language, Unparsed};
use sextant_syntax::builder::{Builder, Word};
use sextant_syntax::{Extractor, SyntaxError};

use crate::locals::Locals;
use crate::skim::Tokens;

pub(crate) struct Dart;

impl Extractor for Dart {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        let mut tokens = lexer::tokens(text);
        let (out, whole) = (tokens.builder(), tokens.whole());
        let mut reader = Reader { out, tokens, locals: Locals::default(), this: Expr::Unknown };
        reader.declarations(whole);
        Ok(reader.out.finish())
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        lexer::tokens(text).errors
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
}

struct Reader<'t> {
    out: Builder<'t>,
    tokens: Tokens<'t>,
    /// Type parameters are among them.
    locals: Locals<'t>,
    /// The type whose member we are in.
    this: Expr,
}

impl Reader<'_> {
    fn word(&mut self, at: usize) -> Word {
        self.tokens.word(&mut self.out, at)
    }
}
