//! Types: looking ahead for one, and reading it.

use super::{Cs, Parser, Tok};

/// Where a type stands, which decides what a `?`, `*` or `[` after it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// They are part of it.
    Declared,
    /// After `is` or `as`, or in a pattern, where they may be operators.
    Tested,
    /// After `new`, where brackets may hold sizes.
    Created,
}

/// A type that lies ahead.
#[derive(Clone, Copy)]
pub(super) struct Scanned {
    /// The position after it.
    pub(super) end: usize,
    /// It is more than names and dots, so it is hardly an expression.
    pub(super) is_certain: bool,
}

impl Parser<'_> {
    pub(super) fn scan_type(&mut self, mut at: usize, place: Place) -> Option<Scanned> {
        let mut is_certain = true;
        match self.kind_at(at) {
            Tok::Predefined => at += 1,
            Tok::Name => {
                is_certain = false;
                loop {
                    self.spend(1);
                    at += 1;
                    if self.kind_at(at) == Tok::Less
                        && let Some(end) = self.scan_type_arguments(at)
                    {
                        (at, is_certain) = (end, true);
                    }
                    if !matches!(self.kind_at(at), Tok::Dot | Tok::ColonColon)
                        || self.kind_at(at + 1) != Tok::Name
                    {
                        break;
                    }
                    (at, is_certain) = (at + 1, false);
                }
            }
            Tok::OpenParen => (at, is_certain) = (self.scan_tuple_type(at)?, false),
            Tok::Delegate if self.kind_at(at + 1) == Tok::Star => {
                at += if self.kind_at(at + 2) == Tok::Name { 3 } else { 2 };
                at = self.scan_type_arguments(self.after_brackets(at).unwrap_or(at))?;
            }
            _ => return None,
        }
        while let Some(end) = self.suffix_end(at, place) {
            (at, is_certain) = (end, true);
        }
        Some(Scanned { end: at, is_certain })
    }

    /// The position of the name after a type that starts at `at`.
    pub(super) fn scan_typed_name(&mut self, at: usize, place: Place) -> Option<usize> {
        self.scan_type(at, place).map(|it| it.end).filter(|&end| self.kind_at(end) == Tok::Name)
    }

    fn scan_tuple_type(&mut self, open: usize) -> Option<usize> {
        let (mut at, mut count) = (open, 0);
        while (count == 0 || self.kind_at(at) == Tok::Comma) && !self.is_spent() {
            self.spend(1);
            at = self.scan_type(at + 1, Place::Declared)?.end;
            if self.kind_at(at) == Tok::Name {
                at += 1;
            }
            count += 1;
        }
        (count > 1 && self.kind_at(at) == Tok::CloseParen).then_some(at + 1)
    }

    /// The position after the type arguments or parameters whose `<` is at `open`.
    pub(super) fn scan_type_arguments(&mut self, open: usize) -> Option<usize> {
        let mut at = open;
        while (at == open || self.kind_at(at) == Tok::Comma) && !self.is_spent() {
            self.spend(1);
            at += 1;
            while matches!(self.kind_at(at), Tok::Ref | Tok::In | Tok::Out | Tok::Modifier) {
                at += 1;
            }
            if !matches!(self.kind_at(at), Tok::Comma | Tok::Greater) {
                at = self.scan_type(at, Place::Declared)?.end;
            }
        }
        (self.kind_at(at) == Tok::Greater).then_some(at + 1)
    }

    /// The position after the `?`, `*` or `[,]` at `at`, if that goes on with a type.
    fn suffix_end(&self, at: usize, place: Place) -> Option<usize> {
        let is_rank = |at| {
            self.kind_at(at) == Tok::OpenSquare
                && matches!(self.kind_at(at + 1), Tok::Comma | Tok::CloseSquare)
        };
        match self.kind_at(at) {
            Tok::Question if place == Place::Tested => {
                let is_array = is_rank(at + 1) && self.after(at + 1) != Tok::Colon;
                (is_array || !self.kind_at(at + 1).starts_expression()).then_some(at + 1)
            }
            Tok::Question => Some(at + 1),
            Tok::Star if place != Place::Tested || is_rank(at + 1) => Some(at + 1),
            Tok::OpenSquare if place == Place::Created || is_rank(at) => self.after_brackets(at),
            _ => None,
        }
    }

    pub(super) fn ty(&mut self) {
        self.type_in(Place::Declared);
    }

    /// A type in the place of that name. A `ref` in front is passed over.
    pub(super) fn typed(&mut self) {
        if self.eat(Tok::Ref) {
            self.eat_word("readonly");
        }
        self.field("type", Self::ty);
    }

    pub(super) fn type_in(&mut self, place: Place) {
        let start = self.start();
        match self.peek() {
            Tok::Predefined => self.leaf(Cs::Predefined),
            Tok::Name => self.type_name(),
            Tok::OpenParen => self.node(Cs::TupleType, |p| {
                p.separated(Tok::CloseParen, false, |p| {
                    p.node(Cs::Parameter, |p| {
                        p.typed();
                        if p.peek() == Tok::Name {
                            p.named();
                        }
                    });
                });
            }),
            Tok::Delegate if self.nth(1) == Tok::Star => self.node(Cs::FunctionPointer, |p| {
                p.at += 2;
                p.eat(Tok::Name);
                p.at = p.after_brackets(p.at).unwrap_or(p.at);
                p.type_arguments();
            }),
            _ => return self.expected("a type"),
        }
        while let Some(end) = self.suffix_end(self.at, place) {
            let kind = match self.peek() {
                Tok::Question => Cs::Nullable,
                Tok::Star => Cs::Pointer,
                _ => Cs::ArrayType,
            };
            if kind == Cs::ArrayType {
                self.sizes()
            } else {
                self.at = end
            }
            self.finish(start, kind);
        }
    }

    /// `[,]` or `[a, b]`.
    pub(super) fn sizes(&mut self) {
        self.separated(Tok::CloseSquare, false, |p| {
            if !matches!(p.peek(), Tok::Comma | Tok::CloseSquare) {
                p.expression();
            }
        });
    }

    pub(super) fn type_name(&mut self) {
        self.dotted_name(|_| true);
    }

    /// Names with their type arguments, for as long as `goes_on` says so at each dot.
    pub(super) fn dotted_name(&mut self, goes_on: impl Fn(&mut Self) -> bool) {
        let start = self.start();
        self.name();
        loop {
            if self.peek() == Tok::Less {
                self.type_arguments();
                self.finish(start, Cs::Generic);
            }
            let kind = match self.peek() {
                Tok::Dot if goes_on(self) => Cs::Member,
                Tok::ColonColon => Cs::Rooted,
                _ => return,
            };
            self.bump();
            self.name();
            self.finish(start, kind);
        }
    }

    pub(super) fn type_arguments(&mut self) {
        self.expect(Tok::Less, "`<`");
        self.commas(|p| {
            // A function pointer's parameters.
            while matches!(p.peek(), Tok::Ref | Tok::In | Tok::Out | Tok::Modifier) {
                p.bump();
            }
            match p.peek() {
                Tok::Comma | Tok::Greater => p.node(Cs::Omitted, |_| {}),
                _ => p.ty(),
            }
        });
        self.expect(Tok::Greater, "`,` or `>`");
    }

    pub(super) fn type_parameters(&mut self) {
        if self.peek() == Tok::Less {
            self.separated(Tok::Greater, false, |p| {
                p.node(Cs::TypeParameter, |p| {
                    p.attributes();
                    _ = p.eat(Tok::In) || p.eat(Tok::Out);
                    p.named();
                });
            });
        }
    }

    pub(super) fn constraints(&mut self) {
        while self.is_word("where") {
            self.node(Cs::Constraint, |p| {
                p.bump();
                p.named();
                p.expect(Tok::Colon, "`:`");
                p.commas(Self::bound);
            });
        }
    }

    fn bound(&mut self) {
        match self.peek() {
            Tok::Class | Tok::Struct | Tok::Default => {
                self.bump();
                self.eat(Tok::Question);
            }
            Tok::New => {
                self.bump();
                self.parenthesized(|_| {});
            }
            _ if self.is_word("allows") && self.nth(1) == Tok::Ref => {
                self.at += 2;
                self.expect(Tok::Struct, "`struct`");
            }
            _ if self.nth(1) != Tok::Dot
                && (self.eat_word("notnull") || self.eat_word("unmanaged")) => {}
            _ => self.ty(),
        }
    }
}
