//! Classes, interfaces and objects.

use super::{Kt, Mode, Parser, Tok};
use crate::descent::Start;

impl Parser<'_> {
    /// An object with no name is a companion or an expression.
    pub(super) fn class(&mut self, start: Start) {
        let modifiers = (0..self.at).rev().take_while(|&at| self.kind_at(at) == Tok::Name);
        let mut modifiers = modifiers.take_while(|&at| self.tokens[at].span.start >= start.offset);
        let is_enum = modifiers.any(|at| self.text_at(at) == "enum");
        let kind = match self.peek() {
            Tok::Class => Kt::Class,
            Tok::Interface => Kt::Interface,
            _ => Kt::Object,
        };
        self.bump();
        let is_named = self.peek() == Tok::Name && !self.tokens[self.at].starts_line;
        if kind != Kt::Object || is_named {
            self.field("name", Self::name);
        }
        self.type_parameters();
        if kind == Kt::Class {
            self.primary_constructor();
        }
        if self.eat(Tok::Colon) {
            self.supertype();
            while self.eat(Tok::Comma) {
                self.supertype();
            }
        }
        self.constraints();
        self.body(is_enum);
        self.finish(start, kind);
    }

    fn primary_constructor(&mut self) {
        let start = self.start();
        let is_there = self.peek() == Tok::OpenParen
            || self.attempt(|parser| {
                parser.modifiers();
                parser.eat_word("constructor")
            });
        if is_there {
            self.parameters();
            self.finish(start, Kt::Constructor);
        }
    }

    fn supertype(&mut self) {
        self.node(Kt::Supertype, |parser| {
            parser.field("type", Self::ty);
            if parser.peek() == Tok::OpenParen {
                parser.arguments();
            } else if parser.eat_word("by") {
                parser.within(Mode::Header, |parser| parser.field("delegate", Self::expression));
            }
        });
    }

    fn body(&mut self, is_enum: bool) {
        if self.peek() != Tok::OpenBrace {
            return;
        }
        let mut is_among_entries = is_enum;
        self.node(Kt::Body, |parser| {
            parser.braces(|parser| {
                is_among_entries &= parser.kind_at(parser.at - 1) != Tok::Semicolon;
                parser.member(&mut is_among_entries);
            });
        });
    }

    fn member(&mut self, is_among_entries: &mut bool) {
        let start = self.start();
        if *is_among_entries && self.eat(Tok::Comma) {
            return;
        }
        self.modifiers();
        let opens_block = self.nth(1) == Tok::OpenBrace;
        if *is_among_entries && self.peek() == Tok::Name {
            self.entry(start);
        } else if opens_block && self.eat_word("init") {
            self.field("body", Self::block);
            self.finish(start, Kt::Initializer);
        } else if opens_block && self.is_word("companion") {
            self.leaf(Kt::Modifier);
            self.body(false);
            self.finish(start, Kt::Object);
        } else if self.is_word("constructor") {
            self.secondary_constructor(start);
        } else {
            *is_among_entries = false;
            self.declaration(start, false);
        }
    }

    fn entry(&mut self, start: Start) {
        self.field("name", Self::name);
        if self.peek() == Tok::OpenParen {
            self.arguments();
        }
        self.body(false);
        self.finish(start, Kt::Entry);
        if !self.eat(Tok::Comma) && !matches!(self.peek(), Tok::Semicolon | Tok::CloseBrace) {
            self.expected("`,`, `;` or `}`");
        }
    }

    fn secondary_constructor(&mut self, start: Start) {
        self.field("name", Self::name);
        self.parameters();
        if self.eat(Tok::Colon) {
            self.node(Kt::Call, |parser| match (parser.peek(), parser.nth(1)) {
                (keyword @ (Tok::This | Tok::Super), Tok::OpenParen) => {
                    parser.leaf(if keyword == Tok::This { Kt::This } else { Kt::Super });
                    parser.arguments();
                }
                _ => parser.expected("`this(` or `super(`"),
            });
        }
        if self.peek() == Tok::OpenBrace {
            self.field("body", Self::block);
        }
        self.finish(start, Kt::Constructor);
    }
}
