//! Patterns.

use super::expressions::Level;
use super::types::Place;
use super::{Cs, Parser, Tok};

impl Parser<'_> {
    pub(super) fn starts_pattern(kind: Tok) -> bool {
        kind.starts_expression()
            || matches!(kind, Tok::OpenBrace | Tok::Less | Tok::LessOrEqual | Tok::Greater)
    }

    pub(super) fn guarded_pattern(&mut self, level: Level) {
        self.pattern(level);
        if self.eat_word("when") {
            self.field("guard", |p| p.binary(level));
        }
    }

    /// `level` is that of the loosest operator that a constant may hold.
    pub(super) fn pattern(&mut self, level: Level) {
        let start = self.start();
        self.single_pattern(level);
        let first_end = self.at;
        while self.eat_word("or") || self.eat_word("and") {
            self.single_pattern(level);
        }
        if self.at > first_end {
            self.finish(start, Cs::Patterns);
        }
    }

    fn single_pattern(&mut self, level: Level) {
        let has_operand = Self::starts_pattern(self.nth(1));
        match self.peek() {
            Tok::DotDot if !has_operand => self.leaf(Cs::Patterns),
            Tok::DotDot => self.node(Cs::Patterns, |p| {
                p.bump();
                p.pattern(level);
            }),
            Tok::Name if has_operand && self.is_word("not") => self.node(Cs::Patterns, |p| {
                p.bump();
                p.single_pattern(level);
            }),
            Tok::Less | Tok::LessOrEqual | Tok::Greater => {
                self.bump();
                self.eat(Tok::Assign);
                self.binary(Level::Shift);
            }
            Tok::Name if self.is_designations() => self.node(Cs::Pattern, |p| {
                p.typed();
                p.field("name", Self::designation);
            }),
            Tok::OpenParen if self.is_constant(level) => self.binary(level),
            Tok::OpenParen if !self.is_tuple_array() => self.node(Cs::Pattern, Self::subpatterns),
            Tok::OpenBrace | Tok::OpenSquare => self.node(Cs::Pattern, Self::subpatterns),
            _ if self.is_type_pattern() => self.node(Cs::Pattern, |p| {
                p.field("type", |p| p.type_in(Place::Tested));
                p.subpatterns();
            }),
            _ => self.binary(level),
        }
    }

    /// Whether the `(` that is next starts a cast or a sum.
    fn is_constant(&mut self, level: Level) -> bool {
        let operator = self.after_brackets(self.at).and_then(|after| self.operator(after));
        operator.is_some_and(|(it, ..)| it >= level && it > Level::AndAlso) || self.is_cast()
    }

    fn is_tuple_array(&mut self) -> bool {
        self.scan_type(self.at, Place::Tested).is_some_and(|it| it.is_certain)
    }

    /// A dotted name alone may be a type or a constant, and is read as an expression.
    fn is_type_pattern(&mut self) -> bool {
        let Some(scanned) = self.scan_type(self.at, Place::Tested) else { return false };
        match self.kind_at(scanned.end) {
            Tok::Dot => false,
            Tok::OpenParen => !self.is_word("nameof"),
            Tok::OpenBrace => true,
            Tok::Name if !self.is_infix_word(scanned.end) => true,
            _ => scanned.is_certain,
        }
    }

    /// What may follow the type of a pattern.
    fn subpatterns(&mut self) {
        if self.peek() == Tok::OpenSquare {
            self.node(Cs::ListPattern, |p| {
                p.separated(Tok::CloseSquare, true, |p| p.pattern(Level::Conditional));
            });
        }
        if self.peek() == Tok::OpenParen {
            self.node(Cs::Positions, |p| p.separated(Tok::CloseParen, false, Self::subpattern));
        }
        if self.peek() == Tok::OpenBrace {
            self.separated(Tok::CloseBrace, true, Self::subpattern);
        }
        if self.peek() == Tok::Name && !self.is_infix_word(self.at) {
            self.named();
        }
    }

    fn subpattern(&mut self) {
        let mut at = self.at;
        while self.kind_at(at) == Tok::Name && self.kind_at(at + 1) == Tok::Dot {
            at += 2;
        }
        if self.kind_at(at) != Tok::Name || self.kind_at(at + 1) != Tok::Colon {
            return self.pattern(Level::Conditional);
        }
        self.node(Cs::PropertyPattern, |p| {
            p.field("name", Self::type_name);
            p.bump();
            p.pattern(Level::Conditional);
        });
    }
}
