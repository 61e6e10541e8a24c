//! Operators, calls and operands.

use super::{Kt, Mode, Parser, Tok};
use crate::descent::Start;

/// How tightly each binary operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
enum Level {
    Loosest, Assignment, Or, And, Equality, Comparison, Check, Elvis, Infix, Range, Sum, Product, Cast,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.binary(Level::Loosest);
    }

    fn binary(&mut self, outer: Level) {
        let start = self.start();
        self.prefixed();
        while let Some((level, kind, tokens)) = self.operator().filter(|it| it.0 > outer) {
            if kind == Kt::Infix {
                self.leaf(Kt::Name);
            } else {
                self.at += tokens;
            }
            if matches!(kind, Kt::Cast | Kt::SafeCast | Kt::Is | Kt::IsNot) {
                self.field("type", Self::ty);
            } else {
                self.binary(level);
            }
            self.finish(start, kind);
        }
    }

    /// The binary operator that is next, with the number of its tokens.
    fn operator(&self) -> Option<(Level, Kt, usize)> {
        let pair = |second| self.is_pair(self.peek(), second);
        Some(match self.peek() {
            Tok::Or => (Level::Or, Kt::Or, 1),
            Tok::And => (Level::And, Kt::And, 1),
            Tok::Question if pair(Tok::Colon) => (Level::Elvis, Kt::Elvis, 2),
            Tok::As if pair(Tok::Question) => (Level::Cast, Kt::SafeCast, 2),
            Tok::As => (Level::Cast, Kt::Cast, 1),
            _ if self.is_on_new_line() => return None,
            Tok::Assign => (Level::Assignment, Kt::Assignment, 1),
            Tok::Update => (Level::Assignment, Kt::Update, 1),
            Tok::Equality => (Level::Equality, Kt::Test, 1),
            Tok::Greater if pair(Tok::Assign) => (Level::Comparison, Kt::Test, 2),
            Tok::Less | Tok::Greater | Tok::LessOrEqual => (Level::Comparison, Kt::Test, 1),
            Tok::In | Tok::NotIn => (Level::Check, Kt::Test, 1),
            Tok::Is => (Level::Check, Kt::Is, 1),
            Tok::NotIs => (Level::Check, Kt::IsNot, 1),
            Tok::Name if self.state == Mode::Header && self.is_word("where") => return None,
            Tok::Name => (Level::Infix, Kt::Infix, 1),
            Tok::Range => (Level::Range, Kt::Range, 1),
            Tok::Sign => (Level::Sum, Kt::Arithmetic, 1),
            Tok::Star | Tok::Divide => (Level::Product, Kt::Arithmetic, 1),
            _ => return None,
        })
    }

    fn prefixed(&mut self) {
        let start = self.start();
        let kind = match self.peek() {
            Tok::Bang => Kt::Not,
            Tok::Sign => Kt::Sign,
            Tok::Step => Kt::Step,
            Tok::At => Kt::Annotated,
            Tok::Name if self.is_pair(Tok::Name, Tok::At) => Kt::Labelled,
            _ => return self.postfixed(),
        };
        match kind {
            Kt::Annotated => self.annotation(false),
            Kt::Labelled => self.leading_label(),
            _ => self.bump(),
        }
        self.prefixed();
        self.finish(start, kind);
    }

    fn leading_label(&mut self) {
        self.leaf(Kt::Label);
        self.bump();
    }

    /// The `@outer` of `this@outer` and `return@outer`, if that is next.
    fn trailing_label(&mut self) {
        if self.is_pair(Tok::At, Tok::Name) && self.is_joined(self.at) {
            self.bump();
            self.leaf(Kt::Label);
        }
    }

    fn postfixed(&mut self) {
        let start = self.start();
        self.operand();
        while let Some(kind) = self.suffix(start) {
            self.finish(start, kind);
        }
    }

    /// Reads what makes the expression since `start` a larger one, and says of which kind.
    fn suffix(&mut self, start: Start) -> Option<Kt> {
        if self.tree.len() == start.row {
            return None;
        }
        Some(match self.peek() {
            Tok::Dot | Tok::Question if self.peek() == Tok::Dot || self.nth(1) == Tok::Dot => {
                self.eat(Tok::Question);
                self.bump();
                // `cart.(action)()` calls a function value on a receiver.
                if self.peek() == Tok::OpenParen {
                    self.operand();
                    return Some(Kt::Other);
                }
                self.field("name", Self::name);
                Kt::Member
            }
            _ if self.is_on_new_line() => return None,
            Tok::OpenParen => {
                self.arguments();
                self.trailing_lambda();
                Kt::Call
            }
            Tok::OpenBrace | Tok::Name | Tok::At if self.trailing_lambda() => Kt::Call,
            Tok::OpenSquare => {
                self.list(Tok::CloseSquare, Self::expression);
                Kt::Index
            }
            Tok::Less if self.attempt(Self::call_type_arguments) => Kt::Generic,
            Tok::Colons => self.callable(),
            Tok::Question if self.nth(1) == Tok::Colons => {
                self.bump();
                self.callable()
            }
            Tok::Bang if self.is_pair(Tok::Bang, Tok::Bang) => {
                self.at += 2;
                Kt::NotNull
            }
            Tok::Step => {
                self.bump();
                Kt::Step
            }
            _ => return None,
        })
    }

    /// In `f(a < b, c > d)` they are comparisons.
    fn call_type_arguments(&mut self) -> bool {
        self.type_arguments();
        let may_follow = matches!(self.peek(), Tok::OpenParen | Tok::OpenBrace | Tok::Colons)
            || self.is_pair(Tok::Name, Tok::At)
            || self.peek() == Tok::At;
        may_follow || self.is_on_new_line() || !self.starts_expression()
    }

    fn callable(&mut self) -> Kt {
        self.bump();
        if self.eat(Tok::Class) {
            return Kt::ClassLiteral;
        }
        self.field("name", Self::name);
        Kt::Callable
    }

    fn trailing_lambda(&mut self) -> bool {
        if self.state == Mode::Header {
            return false;
        }
        let start = self.start();
        let is_prefixed = (self.peek() == Tok::At || self.is_pair(Tok::Name, Tok::At))
            && self.attempt(|parser| {
                while parser.peek() == Tok::At {
                    parser.annotation(false);
                }
                if parser.is_pair(Tok::Name, Tok::At) {
                    parser.leading_label();
                }
                parser.peek() == Tok::OpenBrace
            });
        if self.peek() != Tok::OpenBrace {
            return false;
        }
        self.lambda();
        if is_prefixed {
            self.finish(start, Kt::Labelled);
        }
        self.label_since(start, "lambda");
        true
    }

    pub(super) fn arguments(&mut self) {
        self.node(Kt::Arguments, |parser| {
            parser.list(Tok::CloseParen, |parser| {
                if parser.peek() != Tok::Name || parser.nth(1) != Tok::Assign {
                    return parser.argument();
                }
                parser.node(Kt::Named, |parser| {
                    parser.field("name", Self::name);
                    parser.bump();
                    parser.field("value", Self::argument);
                });
            });
        });
    }

    fn argument(&mut self) {
        let start = self.start();
        let is_spread = self.eat(Tok::Star);
        self.expression();
        if is_spread {
            self.finish(start, Kt::Spread);
        }
    }

    #[rustfmt::skip]
    fn starts_expression(&self) -> bool {
        use Tok::*;
        matches!(
            self.peek(),
            Name | Literal | Quote | Null | This | Super | OpenParen | OpenSquare | OpenBrace | Colons
                | Bang | Sign | Step | At | If | When | Try | Object | Fun | Return | Throw | Jump
        )
    }

    fn operand(&mut self) {
        let start = self.start();
        match self.peek() {
            Tok::Name if self.nth(1) == Tok::Fun && self.is_word("suspend") => {
                self.bump();
                self.function(start);
            }
            Tok::Name => self.leaf(Kt::Name),
            Tok::Literal => self.leaf(Kt::Literal),
            Tok::Null => self.leaf(Kt::Null),
            Tok::Quote => self.node(Kt::Text, Self::string),
            Tok::OpenBrace => self.lambda(),
            Tok::OpenParen => self.node(Kt::Parenthesized, |it| it.parenthesized(Self::expression)),
            Tok::OpenSquare => {
                self.node(Kt::Other, |it| it.list(Tok::CloseSquare, Self::expression))
            }
            Tok::Colons => {
                let kind = self.callable();
                self.finish(start, kind);
            }
            Tok::This => self.node(Kt::This, Self::labelled_keyword),
            Tok::Super => self.node(Kt::Super, |parser| {
                parser.bump();
                if parser.peek() == Tok::Less {
                    parser.type_arguments();
                }
                parser.trailing_label();
            }),
            Tok::Jump => self.node(Kt::Jump, Self::labelled_keyword),
            Tok::Throw => self.node(Kt::Jump, |parser| {
                parser.bump();
                parser.field("value", Self::expression);
            }),
            Tok::Return => self.node(Kt::Return, |parser| {
                parser.labelled_keyword();
                if parser.starts_expression() && !parser.is_on_new_line() {
                    parser.field("value", Self::expression);
                }
            }),
            Tok::If => self.node(Kt::If, Self::if_expression),
            Tok::When => self.node(Kt::When, Self::when_expression),
            Tok::Try => self.node(Kt::Try, Self::try_expression),
            Tok::For => self.node(Kt::For, Self::for_loop),
            Tok::While => self.node(Kt::While, Self::while_loop),
            Tok::Do => self.node(Kt::DoWhile, Self::do_loop),
            Tok::Object => self.class(start),
            Tok::Fun => self.function(start),
            _ => self.expected("an expression"),
        }
    }

    fn labelled_keyword(&mut self) {
        self.bump();
        self.trailing_label();
    }

    fn string(&mut self) {
        self.bump();
        loop {
            match self.peek() {
                Tok::Name => self.leaf(Kt::Name),
                Tok::This => self.leaf(Kt::This),
                Tok::Template => {
                    self.bump();
                    self.within(Mode::Flowing, Self::expression);
                    self.expect(Tok::TemplateEnd, "`}`");
                }
                _ => return self.expect(Tok::Unquote, "the end of the string"),
            }
        }
    }
}
