//! A recursive-descent parser for Go. It always makes a tree, and says where it had to guess.

mod declarations;
mod expressions;
mod lexer;
mod statements;
mod types;

use sextant_facts::Unparsed;

use self::lexer::Tok;
use super::kinds::Go;
use crate::descent;
use crate::tree::Parsed;

type Parser<'p> = descent::Parser<'p, Tok, Go, State>;

struct State {
    /// Some `{` of the file is never closed.
    lacks_brace: bool,
    /// Between `if`, `for` or `switch` and its block, where `name {` is no literal.
    in_header: bool,
}

pub(super) fn parse(text: &str) -> Result<Parsed<Go>, Unparsed> {
    let lexed = lexer::lex(text);
    let state = State { lacks_brace: lexed.open_braces > 0, in_header: false };
    let mut parser = Parser::new(text, lexed, state);
    parser.file();
    parser.into_parsed()
}

impl Parser<'_> {
    fn name(&mut self, field: &'static str, kind: Go) {
        if self.peek() == Tok::Name {
            self.field(field, |this| this.leaf(kind));
        } else {
            self.expected("a name");
        }
    }

    /// Runs `parse` in the header of a statement, or within brackets that suspend one.
    fn with_header<T>(&mut self, in_header: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.in_header, in_header);
        let result = parse(self);
        self.state.in_header = outer;
        result
    }

    /// Brackets, the first of which is next, around items parted by commas.
    fn commas(&mut self, close: Tok, mut item: impl FnMut(&mut Self)) {
        let wanted = match close {
            Tok::CloseParen => "`,` or `)`",
            Tok::CloseSquare => "`,` or `]`",
            _ => "`,` or `}`",
        };
        self.bump();
        self.with_header(false, |this| {
            while this.peek() != close {
                item(this);
                if this.peek() == Tok::Semicolon && this.kind_at(this.at + 1) == close {
                    this.expected("`,`");
                    this.bump();
                } else if !this.eat(Tok::Comma) {
                    break;
                }
            }
        });
        self.expect(close, wanted);
    }

    /// Items parted by semicolons, up to a token that `ends` them. After an error we go on with
    /// the next item.
    fn lines(&mut self, ends: impl Fn(&Self) -> bool, mut item: impl FnMut(&mut Self)) {
        let is_over = |this: &Self| this.peek() == Tok::End || ends(this);
        while !is_over(self) {
            if self.eat(Tok::Semicolon) {
                continue;
            }
            let before = self.at;
            item(self);
            if self.peek() != Tok::Semicolon && !(is_over(self) && self.at > before) {
                self.expected("the end of the statement");
                self.at = self.at.max(before + 1);
                let mut depth = 0;
                while self.peek() != Tok::End && !self.is_at_top_level() {
                    match self.peek() {
                        Tok::OpenBrace => depth += 1,
                        Tok::Semicolon | Tok::CloseBrace if depth == 0 => break,
                        Tok::CloseBrace => depth -= 1,
                        _ => {}
                    }
                    self.bump();
                }
            }
            self.is_lost &= self.is_at_top_level() || self.peek() == Tok::End;
        }
    }

    /// Braces around items parted by semicolons.
    fn braces(&mut self, item: impl FnMut(&mut Self)) {
        if !self.eat(Tok::OpenBrace) {
            return self.expected("`{`");
        }
        let ends = |this: &Self| this.peek() == Tok::CloseBrace || this.is_at_top_level();
        self.with_header(false, |this| this.lines(ends, item));
        self.expect(Tok::CloseBrace, "`}`");
    }

    /// With a brace missing, a declaration in the first column ends whatever is open.
    #[inline]
    fn is_at_top_level(&self) -> bool {
        self.state.lacks_brace
            && matches!(self.peek(), Tok::Func | Tok::Type | Tok::Var | Tok::Const)
            && self.text[..self.tokens[self.at].span.start as usize].ends_with('\n')
    }

    /// The positions from `at` on that lie outside any further brackets, up to the one that closes
    /// those around `at`.
    fn level(&self, at: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| match self.kind_at(at) {
            Tok::OpenParen | Tok::OpenSquare | Tok::OpenBrace => self.after_brackets(at),
            Tok::CloseParen | Tok::CloseSquare | Tok::CloseBrace | Tok::End => None,
            _ => Some(at + 1),
        };
        std::iter::successors(Some(at), next).take(MAX_LOOKAHEAD)
    }
}

/// Keeps the work linear where brackets are never closed.
const MAX_LOOKAHEAD: usize = 2000;
