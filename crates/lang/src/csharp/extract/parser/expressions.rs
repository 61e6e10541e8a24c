//! Operators, by their precedence, and lambdas.

use super::types::Place;
use super::{Cs, Parser, Tok};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Assignment,
    Conditional,
    Coalescing,
    OrElse,
    AndAlso,
    Or,
    Xor,
    And,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Switch,
    Range,
    Unary,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        if !self.lambda() {
            self.binary(Level::Assignment);
        }
    }

    /// An expression whose operators are all at `least` this tight.
    pub(super) fn binary(&mut self, least: Level) {
        let start = self.start();
        self.unary();
        while let Some((level, right, tokens)) = self.operator(self.at).filter(|it| it.0 >= least) {
            let kind = match self.peek() {
                Tok::Question => self.branches(),
                Tok::Is => {
                    self.bump();
                    self.pattern(Level::Shift);
                    Cs::Is
                }
                Tok::As => {
                    self.bump();
                    self.type_in(Place::Tested);
                    Cs::As
                }
                Tok::Switch => self.arms(),
                Tok::Name => {
                    self.bump();
                    self.initializer();
                    Cs::With
                }
                Tok::DotDot => self.range_end(),
                _ => {
                    self.node(Cs::Sign, |p| p.at += tokens);
                    if level == Level::Assignment {
                        self.expression();
                        Cs::Assignment
                    } else {
                        self.binary(right);
                        Cs::Binary
                    }
                }
            };
            self.finish(start, kind);
        }
    }

    /// The level of the operator at `at`, that of its right operand, and its length in tokens.
    pub(super) fn operator(&self, at: usize) -> Option<(Level, Level, usize)> {
        use Level::*;
        let (level, right) = match self.kind_at(at) {
            Tok::Assign | Tok::Update => (Assignment, Assignment),
            Tok::Question => (Conditional, Assignment),
            Tok::Coalesce => (Coalescing, Coalescing),
            Tok::OrOr => (OrElse, AndAlso),
            Tok::AndAnd => (AndAlso, Or),
            Tok::Or => (Or, Xor),
            Tok::Caret => (Xor, And),
            Tok::And => (And, Equality),
            Tok::Equality => (Equality, Relational),
            Tok::Less | Tok::LessOrEqual | Tok::Is | Tok::As => (Relational, Shift),
            Tok::ShiftLeft => (Shift, Additive),
            Tok::Additive => (Additive, Multiplicative),
            Tok::Star | Tok::Divide => (Multiplicative, Switch),
            Tok::Switch | Tok::Name if self.kind_at(at + 1) != Tok::OpenBrace => return None,
            Tok::Name if self.text_at(at) != "with" => return None,
            Tok::Switch | Tok::Name => (Switch, Range),
            Tok::DotDot => (Range, Unary),
            Tok::Greater => {
                let goes_on = |n, kind| self.kind_at(at + n) == kind && self.is_joined(at + n);
                let signs = 1 + (1..3).take_while(|&n| goes_on(n, Tok::Greater)).count();
                return Some(match (signs, goes_on(signs, Tok::Assign)) {
                    (1, false) => (Relational, Shift, 1),
                    (1, true) => (Relational, Shift, 2),
                    (_, false) => (Shift, Additive, signs),
                    (_, true) => (Assignment, Assignment, signs + 1),
                });
            }
            _ => return None,
        };
        Some((level, right, 1))
    }

    /// `? a : b`.
    fn branches(&mut self) -> Cs {
        self.bump();
        let before_colon = |p: &mut Self| {
            p.expression();
            p.peek() == Tok::Colon
        };
        if !self.attempt(before_colon) {
            let outer = std::mem::replace(&mut self.state.owes_colon, true);
            self.expression();
            self.state.owes_colon = outer;
        }
        self.expect(Tok::Colon, "`:`");
        self.expression();
        Cs::Conditional
    }

    fn arms(&mut self) -> Cs {
        self.bump();
        self.separated(Tok::CloseBrace, true, |p| {
            p.node(Cs::Case, |p| {
                p.guarded_pattern(Level::Coalescing);
                p.expect(Tok::Arrow, "`=>`");
                p.field("value", Self::expression);
            });
        });
        Cs::SwitchExpression
    }

    fn range_end(&mut self) -> Cs {
        self.bump();
        if self.peek().starts_expression() {
            self.unary();
        }
        Cs::Range
    }

    fn unary(&mut self) {
        let start = self.start();
        let kind = match self.peek() {
            Tok::Additive
            | Tok::Bang
            | Tok::Tilde
            | Tok::Step
            | Tok::And
            | Tok::Star
            | Tok::Caret => {
                self.leaf(Cs::Sign);
                self.unary();
                Cs::Unary
            }
            Tok::DotDot => self.range_end(),
            Tok::Throw => {
                self.bump();
                self.binary(Level::Coalescing);
                Cs::Throw
            }
            Tok::Ref => {
                self.bump();
                self.unary();
                Cs::Parenthesized
            }
            Tok::Name if self.is_await(self.at) => {
                self.bump();
                self.unary();
                Cs::Await
            }
            Tok::OpenParen if self.is_cast() => {
                self.parenthesized(Self::ty);
                self.unary();
                Cs::Cast
            }
            _ => return self.postfix(),
        };
        self.finish(start, kind);
    }

    pub(super) fn is_await(&self, at: usize) -> bool {
        let next = self.kind_at(at + if self.kind_at(at + 1) == Tok::Bang { 2 } else { 1 });
        self.text_at(at) == "await"
            && (next.only_starts_expression() || matches!(next, Tok::OpenParen | Tok::OpenSquare))
    }

    pub(super) fn is_cast(&mut self) -> bool {
        let Some(inner) = self.scan_type(self.at + 1, Place::Declared) else { return false };
        let next = inner.end + 1;
        self.kind_at(inner.end) == Tok::CloseParen
            && match self.kind_at(next) {
                Tok::Name => !self.is_infix_word(next),
                kind if inner.is_certain => kind.starts_expression(),
                Tok::OpenParen | Tok::Modifier => true,
                Tok::Bang => {
                    let operand = self.kind_at(next + 1);
                    operand.only_starts_expression() || operand == Tok::OpenParen
                }
                Tok::OpenSquare => self.kind_at(next + 1) == Tok::CloseSquare,
                kind => kind.only_starts_expression(),
            }
    }

    /// Whether the name at `at` is a keyword that goes on with what stands before it.
    pub(super) fn is_infix_word(&self, at: usize) -> bool {
        let next = self.kind_at(at + 1);
        match self.text_at(at) {
            "with" => next == Tok::OpenBrace,
            "when" => next.starts_expression(),
            "and" | "or" => Self::starts_pattern(next),
            word => self.state.is_in_query && super::queries::KEYWORDS.contains(&word),
        }
    }

    /// Reads a lambda, if one is next.
    fn lambda(&mut self) -> bool {
        let mut at = self.after_attributes(self.at);
        while self.is_lambda_modifier(at) {
            at += 1;
        }
        let has_arrow = |p: &Self, at| p.kind_at(at) == Tok::OpenParen && p.after(at) == Tok::Arrow;
        let is_short = self.kind_at(at) == Tok::Name && self.kind_at(at + 1) == Tok::Arrow;
        if is_short || has_arrow(self, at) {
            self.lambda_from(false);
            return true;
        }
        while self.kind_at(at) == Tok::Ref || self.text_at(at) == "readonly" {
            at += 1;
        }
        match self.scan_type(at, Place::Declared) {
            // In `a ? () => b : c`, `a?` is no type.
            Some(result) if has_arrow(self, result.end) => self.attempt(|p| {
                p.lambda_from(true);
                p.kind_at(result.end - 1) != Tok::Question || p.peek() != Tok::Colon
            }),
            _ => false,
        }
    }

    pub(super) fn is_lambda_modifier(&self, at: usize) -> bool {
        matches!(self.text_at(at), "static" | "async") && self.kind_at(at + 1) != Tok::Arrow
    }

    fn lambda_from(&mut self, has_result: bool) {
        self.node(Cs::Lambda, |p| {
            p.attributes();
            while p.is_lambda_modifier(p.at) {
                p.leaf(Cs::Modifier);
            }
            if has_result {
                p.typed();
            }
            if p.peek() == Tok::Name {
                p.node(Cs::Parameters, |p| p.node(Cs::Parameter, Self::named));
            } else {
                p.parameters(true);
            }
            p.expect(Tok::Arrow, "`=>`");
            p.field(
                "body",
                if p.peek() == Tok::OpenBrace { Self::block } else { Self::expression },
            );
        });
    }
}
