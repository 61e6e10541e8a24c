//! Types and type parameters.

use super::{Kt, Parser, Tok};
use crate::descent::Start;

impl Parser<'_> {
    pub(super) fn ty(&mut self) {
        let start = self.start();
        self.type_modifiers();
        let is_modified = self.tree.len() > start.row;
        let inner = self.start();
        if self.peek() == Tok::OpenParen && self.past_brackets(0) == Tok::Arrow {
            self.function_type(inner);
        } else {
            self.simple_type(false);
            if self.peek() == Tok::Dot && self.nth(1) == Tok::OpenParen {
                self.label_since(inner, "receiver");
                self.bump();
                self.function_type(inner);
            } else if self.eat(Tok::Ampersand) {
                self.ty();
                self.finish(inner, Kt::Other);
            }
        }
        if is_modified {
            self.finish(start, Kt::Annotated);
        }
    }

    /// The type after a `:`, if that is next.
    pub(super) fn declared_type(&mut self) {
        if self.eat(Tok::Colon) {
            self.field("type", Self::ty);
        }
    }

    fn type_modifiers(&mut self) {
        loop {
            let goes_on = matches!(self.nth(1), Tok::Name | Tok::OpenParen | Tok::At);
            match self.peek() {
                Tok::At => self.annotation(true),
                Tok::Name if goes_on && self.is_word("suspend") => self.bump(),
                Tok::Name if self.is_context() => self.context(),
                _ => return,
            }
        }
    }

    fn simple_type(&mut self, is_receiver: bool) {
        let start = self.start();
        match self.peek() {
            Tok::OpenParen => self.parenthesized(Self::ty),
            Tok::Name => self.named_type(is_receiver),
            _ => self.expected("a type"),
        }
        while self.peek() == Tok::Question && !self.is_pair(Tok::Question, Tok::Colon) {
            // In `a as B` and then `?.c` on the next line, it belongs to the call.
            if self.tokens[self.at].starts_line && self.nth(1) == Tok::Dot && !is_receiver {
                break;
            }
            self.bump();
            self.finish(start, Kt::Nullable);
        }
    }

    /// A receiver leaves the last name, which is that of what is declared.
    pub(super) fn named_type(&mut self, is_receiver: bool) {
        self.node(Kt::Type, |parser| {
            loop {
                parser.name();
                // In `a as Int < b`, it is a comparison.
                if parser.peek() == Tok::Less {
                    parser.attempt(|parser| {
                        parser.type_arguments();
                        true
                    });
                }
                let is_last = is_receiver && !parser.continues_type(2);
                if parser.peek() != Tok::Dot || parser.nth(1) != Tok::Name || is_last {
                    break;
                }
                parser.bump();
            }
        });
    }

    fn continues_type(&self, ahead: usize) -> bool {
        matches!(self.nth(ahead), Tok::Dot | Tok::Less | Tok::Question)
    }

    /// The `Cart.` of `fun Cart.total()`, if there is one.
    pub(super) fn receiver(&mut self) {
        let is_there = match self.peek() {
            Tok::At => true,
            Tok::Name => self.continues_type(1),
            Tok::OpenParen => matches!(self.past_brackets(0), Tok::Dot | Tok::Question),
            _ => false,
        };
        if is_there {
            self.type_modifiers();
            self.field("receiver", |parser| parser.simple_type(true));
            self.expect(Tok::Dot, "`.`");
        }
    }

    fn function_type(&mut self, start: Start) {
        self.node(Kt::Parameters, |parser| parser.list(Tok::CloseParen, Self::typed_parameter));
        self.expect(Tok::Arrow, "`->`");
        self.field("type", Self::ty);
        self.finish(start, Kt::FunctionType);
    }

    /// A parameter that has a type, and may have a name.
    pub(super) fn typed_parameter(&mut self) {
        self.node(Kt::Parameter, |parser| {
            parser.attempt(|parser| {
                while parser.peek() == Tok::At {
                    parser.annotation(true);
                }
                let is_named = parser.peek() == Tok::Name && parser.nth(1) == Tok::Colon;
                if is_named {
                    parser.field("name", Self::name);
                    parser.bump();
                }
                is_named
            });
            parser.field("type", Self::ty);
        });
    }

    pub(super) fn type_arguments(&mut self) {
        self.node(Kt::TypeArguments, |parser| {
            parser.list(Tok::Greater, |parser| {
                let is_typed = matches!(parser.nth(1), Tok::Name | Tok::OpenParen | Tok::At);
                if parser.peek() == Tok::In || (is_typed && parser.is_word("out")) {
                    parser.bump();
                }
                if parser.peek() == Tok::Star { parser.leaf(Kt::Star) } else { parser.ty() }
            });
        });
    }

    pub(super) fn type_parameters(&mut self) {
        if self.peek() != Tok::Less {
            return;
        }
        self.list(Tok::Greater, |parser| {
            parser.node(Kt::TypeParameter, |parser| {
                parser.modifiers();
                parser.eat(Tok::In);
                parser.modifiers();
                parser.field("name", Self::name);
                parser.declared_type();
            });
        });
    }

    /// `where T : A, T : B`, if that is next.
    pub(super) fn constraints(&mut self) {
        if !self.is_word("where") || !matches!(self.nth(1), Tok::Name | Tok::At) {
            return;
        }
        loop {
            self.bump();
            self.node(Kt::Constraint, |parser| {
                parser.modifiers();
                parser.field("name", Self::name);
                parser.declared_type();
            });
            if self.peek() != Tok::Comma {
                return;
            }
        }
    }
}
