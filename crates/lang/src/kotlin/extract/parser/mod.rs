//! A recursive-descent parser for Kotlin 2.
//!
//! Like the compiler's own, it takes any modifier on any declaration and an assignment or a loop
//! wherever an expression may stand. What it refuses, the compiler refuses too.

mod classes;
mod control;
mod declarations;
mod expressions;
mod lexer;
mod modifiers;
mod types;

use sextant_facts::Unparsed;

use self::lexer::Tok;
use super::kinds::Kt;
use crate::descent;
use crate::tree::Parsed;

type Parser<'p> = descent::Parser<'p, Tok, Kt, Mode>;

/// What the innermost brackets make of the tokens in them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// The end of a line ends an expression that could end there.
    Lines,
    /// The same, and a `{` starts the body of a class and no lambda.
    Header,
    /// The end of a line is a space.
    Flowing,
}

/// Only a script may have statements at its top level.
pub(super) fn parse(text: &str, is_script: bool) -> Result<Parsed<Kt>, Unparsed> {
    let mut parser = Parser::new(text, lexer::lex(text), Mode::Lines);
    parser.node(Kt::Other, |parser| {
        let mut is_past_imports = false;
        parser.items_to_end(|parser| {
            if parser.header(is_past_imports) {
                return;
            }
            // Gradle takes a script's first blocks out before it compiles the rest.
            is_past_imports = !is_script;
            if is_script { parser.top_level_statement() } else { parser.top_level_declaration() }
        });
    });
    parser.into_parsed()
}

impl Parser<'_> {
    /// One of the file's annotations, its package or an import, if that is next.
    fn header(&mut self, is_late: bool) -> bool {
        let start = self.start();
        match self.peek() {
            Tok::Semicolon => self.bump(),
            Tok::At if self.text_at(self.at + 1) == "file" => self.annotation(false),
            Tok::Package => {
                self.bump();
                if !self.ends_statement() || self.nth(1) == Tok::Dot {
                    self.path();
                }
                self.finish(start, Kt::Package);
            }
            Tok::Name if self.is_word("import") && self.nth(1) == Tok::Name => {
                if is_late {
                    self.error("imports must come before other declarations");
                }
                self.bump();
                self.path();
                if self.eat(Tok::As) {
                    self.field("alias", Self::name);
                }
                self.finish(start, Kt::Import);
            }
            _ => return false,
        }
        true
    }

    fn path(&mut self) {
        self.name();
        while self.eat(Tok::Dot) {
            if self.peek() == Tok::Star {
                return self.leaf(Kt::Star);
            }
            self.name();
        }
    }

    fn name(&mut self) {
        if self.peek() == Tok::Name { self.leaf(Kt::Name) } else { self.expected("a name") }
    }

    fn within<T>(&mut self, mode: Mode, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state, mode);
        let result = parse(self);
        self.state = outer;
        result
    }

    /// Brackets, the first of which is next, around items parted by commas.
    fn list(&mut self, close: Tok, item: impl FnMut(&mut Self)) {
        self.within(Mode::Flowing, |parser| parser.separated(close, true, item));
    }

    fn parenthesized(&mut self, inside: impl FnOnce(&mut Self)) {
        self.expect(Tok::OpenParen, "`(`");
        self.within(Mode::Flowing, inside);
        self.expect(Tok::CloseParen, "`)`");
    }

    /// Braces around items, with any number of `;` between them.
    fn braces(&mut self, mut item: impl FnMut(&mut Self)) {
        self.within(Mode::Lines, |parser| {
            parser.braced(|parser| {
                if !parser.eat(Tok::Semicolon) {
                    item(parser);
                }
            });
        });
    }

    /// Whether a line ends before the next token, and that matters here.
    fn is_on_new_line(&self) -> bool {
        self.state != Mode::Flowing && self.tokens[self.at].starts_line
    }

    fn ends_statement(&self) -> bool {
        self.tokens[self.at].starts_line || matches!(self.peek(), Tok::Semicolon | Tok::CloseBrace)
    }

    /// Whether the next two tokens are these, with nothing between them.
    fn is_pair(&self, first: Tok, second: Tok) -> bool {
        self.peek() == first && self.nth(1) == second && self.is_joined(self.at + 1)
    }

    /// The kind of token after the brackets that open `ahead` of the next token.
    fn past_brackets(&self, ahead: usize) -> Tok {
        self.after_brackets(self.at + ahead).map_or(Tok::End, |at| self.kind_at(at))
    }
}
