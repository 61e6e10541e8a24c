//! Functions, properties and aliases.

use super::{Kt, Parser, Tok};
use crate::descent::Start;

impl Parser<'_> {
    pub(super) fn top_level_declaration(&mut self) {
        let start = self.start();
        self.modifiers();
        self.declaration(start, false);
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        match self.peek() {
            Tok::Class | Tok::Interface | Tok::Variable | Tok::TypeAlias | Tok::Fun => true,
            Tok::Object => self.nth(1) == Tok::Name,
            _ => false,
        }
    }

    /// What follows the modifiers that began at `start`.
    pub(super) fn declaration(&mut self, start: Start, is_local: bool) {
        match self.peek() {
            Tok::Class | Tok::Interface | Tok::Object => self.class(start),
            Tok::Fun => self.function(start),
            Tok::Variable => self.property(start, is_local),
            Tok::TypeAlias => {
                self.bump();
                self.field("name", Self::name);
                self.type_parameters();
                self.expect(Tok::Assign, "`=`");
                self.field("type", Self::ty);
                self.finish(start, Kt::Alias);
            }
            _ => self.expected("a declaration"),
        }
    }

    /// One with no name is an expression.
    pub(super) fn function(&mut self, start: Start) {
        self.bump();
        self.type_parameters();
        self.receiver();
        if self.peek() != Tok::OpenParen {
            self.field("name", Self::name);
        }
        self.parameters();
        self.declared_type();
        self.constraints();
        self.function_body();
        self.finish(start, Kt::Function);
    }

    fn function_body(&mut self) {
        if self.peek() == Tok::OpenBrace {
            self.field("body", Self::block);
        } else {
            self.initial_value();
        }
    }

    fn initial_value(&mut self) {
        if self.eat(Tok::Assign) {
            self.field("value", Self::expression);
        }
    }

    pub(super) fn parameters(&mut self) {
        if self.peek() != Tok::OpenParen {
            return self.expected("`(`");
        }
        self.node(Kt::Parameters, |parser| parser.list(Tok::CloseParen, Self::parameter));
    }

    pub(super) fn parameter(&mut self) {
        self.node(Kt::Parameter, |parser| {
            parser.modifiers();
            if parser.peek() == Tok::Variable {
                parser.leaf(Kt::Modifier);
            }
            parser.field("name", Self::name);
            parser.declared_type();
            parser.initial_value();
        });
    }

    /// A name that a loop or a lambda binds, or brackets around several.
    pub(super) fn binding(&mut self) {
        self.node(Kt::Parameter, |parser| {
            while parser.peek() == Tok::At {
                parser.annotation(true);
            }
            if matches!(parser.peek(), Tok::OpenParen | Tok::OpenSquare) {
                parser.destructuring();
            } else {
                parser.field("name", Self::name);
            }
            parser.declared_type();
        });
    }

    fn destructuring(&mut self) {
        let close = if self.peek() == Tok::OpenParen { Tok::CloseParen } else { Tok::CloseSquare };
        self.node(Kt::Destructuring, |parser| parser.list(close, Self::parameter));
    }

    /// `(val name, val years = age) = person`.
    pub(super) fn destructuring_by_name(&mut self) {
        self.node(Kt::Property, |parser| {
            parser.destructuring();
            parser.initial_value();
        });
    }

    fn property(&mut self, start: Start, is_local: bool) {
        self.leaf(Kt::Modifier);
        self.type_parameters();
        self.receiver();
        if matches!(self.peek(), Tok::OpenParen | Tok::OpenSquare) {
            self.destructuring();
        } else {
            self.field("name", Self::name);
        }
        self.declared_type();
        self.constraints();
        if self.eat_word("by") {
            self.field("delegate", Self::expression);
        } else {
            self.initial_value();
        }
        while !is_local && self.accessor() {}
        self.finish(start, Kt::Property);
    }

    fn accessor(&mut self) -> bool {
        let mut start = self.start();
        let mut kind = None;
        let is_there = matches!(self.peek(), Tok::Name | Tok::At | Tok::Semicolon)
            && self.attempt(|parser| {
                parser.eat(Tok::Semicolon);
                start = parser.start();
                parser.modifiers();
                kind = parser.accessor_kind();
                kind.is_some()
            });
        let Some(kind) = kind.filter(|_| is_there) else { return false };
        self.bump();
        let has_parameters = self.peek() == Tok::OpenParen;
        if has_parameters {
            self.parameters();
        }
        if has_parameters || kind == Kt::BackingField {
            self.declared_type();
            self.function_body();
        }
        self.finish(start, kind);
        true
    }

    /// In a script, the next statement may be a call of some `get` or `set`.
    fn accessor_kind(&self) -> Option<Kt> {
        let is_bare = self.tokens.get(self.at + 1).is_some_and(|it| {
            it.kind != Tok::OpenParen
                && (it.starts_line || matches!(it.kind, Tok::Semicolon | Tok::CloseBrace))
        });
        let has_body = matches!(self.past_brackets(1), Tok::OpenBrace | Tok::Assign | Tok::Colon);
        let first = (self.nth(1) == Tok::OpenParen).then(|| self.nth(2));
        match self.text_at(self.at) {
            "get" if is_bare || first == Some(Tok::CloseParen) => Some(Kt::Getter),
            "set" if is_bare || (has_body && matches!(first, Some(Tok::Name | Tok::At))) => {
                Some(Kt::Setter)
            }
            "field" if is_bare || matches!(self.nth(1), Tok::Assign | Tok::Colon) => {
                Some(Kt::BackingField)
            }
            _ => None,
        }
    }
}
