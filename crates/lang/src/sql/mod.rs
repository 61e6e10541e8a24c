//! SQL of any database, which is read as tokens and resolved by name.
//!
//! A table is all that creates or alters one of its name, in any file: migrations add to it, and a
//! project may keep a schema for each database. Names are matched as they are spelled.

mod definitions;
mod lexer;
mod queries;
mod resolve;
#[cfg(test)]
mod tests;

use std::ops::Range;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::builder::{Builder, Word};
use sextant_syntax::{Extractor, SyntaxError};

use crate::skim::{Tok, Tokens};

const MAX_PLACEHOLDER_TOKENS: usize = 6;

pub(crate) struct Sql;

impl Extractor for Sql {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        let mut tokens = lexer::tokens(text);
        let (out, whole) = (tokens.builder(), tokens.whole());
        let mut reader = Reader { out, tokens };
        reader.statements(whole);
        Ok(reader.out.finish())
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        lexer::tokens(text).errors
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "--"
    }
}

struct Reader<'t> {
    out: Builder<'t>,
    tokens: Tokens<'t>,
}

impl Reader<'_> {
    fn word(&mut self, at: usize) -> Word {
        self.tokens.word(&mut self.out, at)
    }

    /// Whether the token is one of these keywords, in any case.
    fn is(&self, at: usize, keywords: &[&str]) -> bool {
        self.tokens.kind(at) == Tok::Word
            && keywords.iter().any(|it| it.eq_ignore_ascii_case(self.tokens.text(at)))
    }

    /// The first position from `at` on that holds none of these keywords.
    fn past(&self, at: usize, keywords: &[&str]) -> usize {
        (at..).find(|&at| !self.is(at, keywords)).unwrap_or(at)
    }

    fn is_word(&self, at: usize) -> bool {
        matches!(self.tokens.kind(at), Tok::Word | Tok::QuotedName)
    }

    /// The position after `@schema@.`, `${schema}.` or the like, which a tool fills in.
    fn past_placeholder(&self, start: usize) -> usize {
        let pieces = (start..start + MAX_PLACEHOLDER_TOKENS).take_while(|&at| {
            at == start || self.tokens.span_at(at - 1).end == self.tokens.span_at(at).start
        });
        let mut pieces = pieces.filter(|_| self.tokens.kind(start) == Tok::Other);
        pieces.find(|&at| self.tokens.kind(at) == Tok::Dot).map_or(start, |dot| dot + 1)
    }

    /// The last name of the dotted path that starts a run.
    fn last_name(&self, run: Range<usize>) -> Option<usize> {
        let next = |&at: &usize| (self.tokens.kind(at + 1) == Tok::Dot).then_some(at + 2);
        let names = std::iter::successors(Some(self.past_placeholder(run.start)), next);
        names.take_while(|&at| at < run.end && self.is_word(at)).last()
    }
}
