//! Operands, and the calls, members and indexes that follow them.

use super::types::Place;
use super::{Cs, Parser, Tok};
use crate::descent::Start;

impl Parser<'_> {
    pub(super) fn postfix(&mut self) {
        let start = self.start();
        self.operand(start);
        let mut may_be_null = false;
        while !self.is_lost {
            if self.peek() == Tok::Question && self.is_conditional_access() {
                may_be_null = true;
                self.bump();
                self.finish(start, Cs::NonNull);
            }
            let kind = match self.peek() {
                Tok::Dot | Tok::PointerDot | Tok::ColonColon => {
                    let kind = if self.peek() == Tok::ColonColon { Cs::Rooted } else { Cs::Member };
                    self.bump();
                    self.name();
                    self.finish(start, kind);
                    self.generic(start);
                    continue;
                }
                Tok::OpenParen => {
                    self.arguments();
                    Cs::Call
                }
                Tok::OpenSquare => {
                    self.index_arguments();
                    Cs::Index
                }
                Tok::Bang => {
                    self.bump();
                    Cs::Parenthesized
                }
                Tok::Step => {
                    self.leaf(Cs::Sign);
                    Cs::Unary
                }
                _ => break,
            };
            self.finish(start, kind);
        }
        if may_be_null {
            self.finish(start, Cs::Lifted);
        }
    }

    /// Whether the `?` that is next starts `?.` or `?[`, and not `? [a] : b`.
    fn is_conditional_access(&mut self) -> bool {
        if self.nth(1) != Tok::OpenSquare {
            return self.nth(1) == Tok::Dot;
        }
        if self.state.owes_colon && self.is_joined(self.at + 1) {
            return true;
        }
        let mut has_colon = false;
        self.attempt(|p| {
            p.bump();
            p.expression();
            has_colon = p.peek() == Tok::Colon && !p.is_lost;
            false
        });
        !has_colon
    }

    /// Reads type arguments after a name, unless the `<` is a comparison.
    fn generic(&mut self, start: Start) {
        if self.peek() != Tok::Less {
            return;
        }
        let Some(end) = self.scan_type_arguments(self.at) else { return };
        let is_generic = match self.kind_at(end) {
            Tok::OpenParen | Tok::OpenSquare => true,
            Tok::Greater | Tok::Assign => !self.is_joined(end),
            Tok::Name => self.is_infix_word(end),
            next => !next.starts_expression(),
        };
        if is_generic {
            self.type_arguments();
            self.finish(start, Cs::Generic);
        }
    }

    fn operand(&mut self, start: Start) {
        match self.peek() {
            Tok::Name if self.is_query(self.at) => self.query(),
            Tok::Name if self.is_designations() && self.is_deconstructed(self.at + 1) => {
                self.declaration();
            }
            Tok::Name | Tok::Modifier | Tok::Delegate if self.is_anonymous_method() => {
                self.node(Cs::Lambda, |p| {
                    while !p.eat(Tok::Delegate) {
                        p.leaf(Cs::Modifier);
                    }
                    if p.peek() == Tok::OpenParen {
                        p.parameters(false);
                    }
                    p.field("body", Self::block);
                });
            }
            Tok::Name => {
                self.leaf(Cs::Name);
                self.generic(start);
            }
            // The second is the type in `__refvalue(a, int)`.
            Tok::Predefined if matches!(self.nth(1), Tok::Dot | Tok::CloseParen) => {
                self.leaf(Cs::Predefined);
            }
            Tok::Number => self.leaf(Cs::Number),
            Tok::Char => self.leaf(Cs::Char),
            Tok::String => self.leaf(Cs::String),
            Tok::Boolean => self.leaf(Cs::Boolean),
            Tok::Null => self.leaf(Cs::Null),
            Tok::This => self.leaf(Cs::This),
            Tok::Base => self.leaf(Cs::Base),
            Tok::StringStart => self.node(Cs::Interpolated, Self::holes),
            Tok::Default if self.nth(1) != Tok::OpenParen => self.leaf(Cs::Default),
            Tok::Default => self.keyword_with(Cs::Default, Self::ty),
            Tok::TypeOf => self.keyword_with(Cs::TypeOf, Self::ty),
            Tok::SizeOf => self.keyword_with(Cs::SizeOf, Self::ty),
            Tok::Checked => self.keyword_with(Cs::Parenthesized, Self::expression),
            Tok::New | Tok::StackAlloc => self.creation(start),
            Tok::OpenParen if self.is_deconstructed(self.at) => self.tuple_of(Self::target),
            Tok::OpenParen => self.tuple(),
            Tok::OpenSquare => self.node(Cs::Collection, |p| {
                p.separated(Tok::CloseSquare, true, |p| {
                    if p.eat(Tok::DotDot) {
                        p.node(Cs::Range, Self::expression);
                    } else {
                        p.expression();
                    }
                });
            }),
            _ => {
                self.expected("an expression");
                self.node(Cs::Omitted, |_| {});
            }
        }
    }

    fn is_anonymous_method(&self) -> bool {
        let modifiers = (self.at..self.at + 2).take_while(|&at| self.is_lambda_modifier(at));
        self.nth(modifiers.count()) == Tok::Delegate
    }

    fn keyword_with(&mut self, kind: Cs, inside: impl FnOnce(&mut Self)) {
        self.node(kind, |p| {
            p.bump();
            p.parenthesized(inside);
        });
    }

    fn holes(&mut self) {
        self.bump();
        while self.eat(Tok::HoleStart) {
            // The second is the width.
            self.commas(Self::expression);
            self.expect(Tok::HoleEnd, "`}`");
        }
        self.expect(Tok::StringEnd, "the end of the string");
    }

    /// A tuple, or one expression in parentheses.
    pub(super) fn tuple(&mut self) {
        self.tuple_of(Self::argument);
    }

    fn tuple_of(&mut self, mut item: impl FnMut(&mut Self)) {
        let (start, mut count) = (self.start(), 0);
        self.parenthesized(|p| {
            p.commas(|p| {
                count += 1;
                item(p);
            });
        });
        self.finish(start, if count == 1 { Cs::Parenthesized } else { Cs::Tuple });
    }

    /// Whether the parentheses at `at` are given a value.
    fn is_deconstructed(&self, at: usize) -> bool {
        matches!(self.after(at), Tok::Assign | Tok::In)
    }

    pub(super) fn is_designations(&self) -> bool {
        self.nth(1) == Tok::OpenParen && self.is_word("var")
    }

    /// One part of what a tuple is taken apart into.
    fn target(&mut self) {
        let ends = |kind| matches!(kind, Tok::Comma | Tok::CloseParen);
        if self.is_word("scoped") && self.is_modifier(self.at) {
            self.bump();
        }
        let name = self.scan_typed_name(self.at, Place::Declared);
        let is_declared =
            |name| ends(self.kind_at(name + 1)) && self.kind_at(name - 1) != Tok::Star;
        if self.is_designations() || name.is_some_and(is_declared) {
            self.declaration();
        } else if self.peek() == Tok::OpenParen && ends(self.after(self.at)) {
            self.tuple_of(Self::target);
        } else {
            self.argument();
        }
    }

    /// `int a`, `var (a, b)`.
    pub(super) fn declaration(&mut self) {
        self.node(Cs::Declaration, |p| {
            p.typed();
            p.field("name", Self::designation);
        });
    }

    pub(super) fn designation(&mut self) {
        if self.peek() == Tok::OpenParen {
            self.node(Cs::Designations, |p| p.separated(Tok::CloseParen, false, Self::designation));
        } else {
            self.name();
        }
    }

    pub(super) fn arguments(&mut self) {
        if self.peek() != Tok::OpenParen {
            return self.expected("`(`");
        }
        self.node(Cs::Arguments, |p| p.separated(Tok::CloseParen, false, Self::argument));
    }

    fn index_arguments(&mut self) {
        self.node(Cs::Arguments, |p| p.separated(Tok::CloseSquare, false, Self::argument));
    }

    fn argument(&mut self) {
        let is_modified = |p: &Self| matches!(p.peek(), Tok::Ref | Tok::Out | Tok::In);
        let is_named = self.peek() == Tok::Name && self.nth(1) == Tok::Colon;
        if !is_named && !is_modified(self) {
            return self.expression();
        }
        self.node(Cs::Argument, |p| {
            if is_named {
                p.named();
                p.bump();
            }
            let is_out = p.peek() == Tok::Out;
            if is_modified(p) && !p.is_ref_lambda() {
                p.leaf(Cs::Modifier);
            }
            if is_out && p.is_modifier(p.at) {
                p.bump();
            }
            let name = if is_out { p.scan_typed_name(p.at, Place::Declared) } else { None };
            let is_declared = name.is_some_and(|name| {
                matches!(p.kind_at(name + 1), Tok::Comma | Tok::CloseParen | Tok::CloseSquare)
            });
            p.field("value", if is_declared { Self::declaration } else { Self::expression });
        });
    }

    /// Whether the `ref` that is next belongs to a lambda's result: `ref readonly int () => ..`.
    fn is_ref_lambda(&self) -> bool {
        self.nth(1) == Tok::Modifier
    }

    fn creation(&mut self, start: Start) {
        self.bump();
        let is_tuple_type = |p: &mut Self| {
            p.scan_type(p.at, Place::Created)
                .is_some_and(|it| p.kind_at(it.end - 1) == Tok::CloseSquare)
        };
        let kind = match self.peek() {
            Tok::OpenBrace => Cs::Anonymous,
            Tok::OpenSquare => {
                self.sizes();
                Cs::NewArray
            }
            Tok::OpenParen if !is_tuple_type(self) => Cs::New,
            _ => {
                self.field("type", |p| p.type_in(Place::Created));
                if self.kind_at(self.at - 1) == Tok::CloseSquare { Cs::NewArray } else { Cs::New }
            }
        };
        if kind == Cs::New && self.peek() != Tok::OpenBrace {
            self.arguments();
        }
        if self.peek() == Tok::OpenBrace {
            self.initializer();
        }
        self.finish(start, kind);
    }

    /// An expression, or the braces of an array or of a member that is filled in.
    pub(super) fn initial_value(&mut self) {
        if self.peek() == Tok::OpenBrace { self.initializer() } else { self.expression() }
    }

    pub(super) fn initializer(&mut self) {
        self.node(Cs::Initializer, |p| {
            p.separated(Tok::CloseBrace, true, |p| {
                let start = p.start();
                match p.peek() {
                    Tok::Name if p.nth(1) == Tok::Assign => p.name(),
                    Tok::OpenSquare if p.after(p.at) == Tok::Assign => p.index_arguments(),
                    _ => return p.initial_value(),
                }
                p.expect(Tok::Assign, "`=`");
                p.initial_value();
                p.finish(start, Cs::Entry);
            });
        });
    }
}
