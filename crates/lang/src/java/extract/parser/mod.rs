//! A recursive-descent parser for Java up to version 25. It takes all that any version allows.

mod declarations;
mod expressions;
mod lexer;
mod statements;
mod types;

use sextant_facts::Unparsed;

use self::lexer::Tok;
use super::kinds::Syntax;
use crate::descent;
use crate::tree::Parsed;

type Parser<'p> = descent::Parser<'p, Tok, Syntax, State>;

#[derive(Default)]
struct State {
    /// How many `switch` expressions are open. Outside them, `yield` is a name.
    switch_expressions: u32,
}

pub(super) struct Reading {
    pub(super) parsed: Parsed<Syntax>,
    /// The compiler may see other tokens than we do, since it replaces Unicode escapes first.
    pub(super) is_doubtful: bool,
}

pub(super) fn parse(text: &str) -> Result<Reading, Unparsed> {
    let (lexed, is_doubtful) = lexer::lex(text);
    let mut parser = Parser::new(text, lexed, State::default());
    parser.file();
    Ok(Reading { parsed: parser.into_parsed()?, is_doubtful })
}

impl Parser<'_> {
    #[inline]
    fn name(&mut self, kind: Syntax) {
        if self.peek() == Tok::Name { self.leaf(kind) } else { self.expected("a name") }
    }

    #[inline]
    fn semicolon(&mut self) {
        self.expect(Tok::Semicolon, "`;`");
    }

    /// One item or more, parted by a token.
    #[inline]
    fn parted(&mut self, by: Tok, mut item: impl FnMut(&mut Self)) {
        item(self);
        while self.eat(by) {
            item(self);
        }
    }

    /// Parentheses around items parted by commas.
    #[inline]
    fn in_parens(&mut self, item: impl FnMut(&mut Self)) {
        if self.peek() == Tok::OpenParen {
            self.separated(Tok::CloseParen, false, item);
        } else {
            self.expected("`(`");
        }
    }
}
