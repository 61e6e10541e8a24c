//! Expressions.

use super::{Parser, Syntax, Tok};
use crate::descent::Start;

/// How deeply type arguments are taken to nest before `::`. Any `a < b` could start them, so this
/// keeps a long list of comparisons cheap.
const MAX_REFERENCED_DEPTH: usize = 16;

impl Parser<'_> {
    #[inline]
    pub(super) fn expression(&mut self) {
        self.assignment(true);
    }

    /// In the label of a `case`, an arrow starts no lambda.
    pub(super) fn assignment(&mut self, takes_arrow: bool) {
        let start = self.start();
        self.conditional(takes_arrow);
        let kind = match self.peek() {
            Tok::Assign => Syntax::Assignment,
            Tok::Update | Tok::Greater => Syntax::Update,
            _ => return,
        };
        self.at += if self.peek() == Tok::Greater { self.greater_signs() + 1 } else { 1 };
        self.assignment(takes_arrow);
        self.finish(start, kind);
    }

    #[inline]
    fn conditional(&mut self, takes_arrow: bool) {
        let start = self.start();
        self.binary(0, takes_arrow);
        if self.eat(Tok::Question) {
            self.expression();
            self.expect(Tok::Colon, "`:`");
            self.conditional(takes_arrow);
            self.finish(start, Syntax::Conditional);
        }
    }

    /// Operands, joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8, takes_arrow: bool) {
        let start = self.start();
        self.unary(takes_arrow);
        while let Some((power, kind, length)) = self.operator().filter(|it| it.0 > floor) {
            self.at += length;
            if kind == Syntax::InstanceOf {
                self.pattern()
            } else {
                self.binary(power, takes_arrow)
            }
            self.finish(start, kind);
        }
    }

    /// How tightly the next operator binds, what it makes, and how many tokens it is.
    #[inline]
    fn operator(&self) -> Option<(u8, Syntax, usize)> {
        let (power, kind) = match self.peek() {
            Tok::Or => (1, Syntax::Or),
            Tok::And => (2, Syntax::And),
            Tok::Pipe => (3, Syntax::Arithmetic),
            Tok::Caret => (4, Syntax::Arithmetic),
            Tok::Ampersand => (5, Syntax::Arithmetic),
            Tok::Equality => (6, Syntax::Comparison),
            Tok::Less | Tok::LessOrEqual => (7, Syntax::Comparison),
            Tok::InstanceOf => (7, Syntax::InstanceOf),
            Tok::ShiftLeft => (8, Syntax::Shift),
            Tok::Plus | Tok::Minus => (9, Syntax::Arithmetic),
            Tok::Star | Tok::Divide => (10, Syntax::Arithmetic),
            Tok::Greater => {
                let signs = self.greater_signs();
                return match (signs, self.is_joined_to(self.at + signs, Tok::Assign)) {
                    (1, false) => Some((7, Syntax::Comparison, 1)),
                    (1, true) => Some((7, Syntax::Comparison, 2)),
                    (_, false) => Some((8, Syntax::Shift, signs)),
                    (_, true) => None,
                };
            }
            _ => return None,
        };
        Some((power, kind, 1))
    }

    /// How many `>` stand together from here, up to three.
    fn greater_signs(&self) -> usize {
        1 + (1..3).take_while(|ahead| self.is_joined_to(self.at + ahead, Tok::Greater)).count()
    }

    fn is_joined_to(&self, at: usize, kind: Tok) -> bool {
        self.kind_at(at) == kind && self.is_joined(at)
    }

    fn unary(&mut self, takes_arrow: bool) {
        let start = self.start();
        let kind = match self.peek() {
            Tok::Not => Syntax::Not,
            Tok::Plus | Tok::Minus | Tok::Tilde => Syntax::Sign,
            Tok::Step => Syntax::Step,
            Tok::Name | Tok::OpenParen if takes_arrow && self.is_lambda() => return self.lambda(),
            Tok::OpenParen => {
                if !self.is_cast() {
                    return self.postfix(start);
                }
                Syntax::Cast
            }
            _ => return self.postfix(start),
        };
        self.bump();
        if kind == Syntax::Cast {
            self.field("type", |this| this.combined_type(Tok::Ampersand, Syntax::Intersection));
            self.expect(Tok::CloseParen, "`)`");
        }
        self.field("value", |this| this.unary(takes_arrow));
        self.finish(start, kind);
    }

    #[inline]
    fn is_lambda(&self) -> bool {
        self.kind_at(self.after_brackets(self.at).unwrap_or(self.at + 1)) == Tok::Arrow
    }

    fn lambda(&mut self) {
        let parameter = |this: &mut Self| {
            if matches!(this.nth(1), Tok::Comma | Tok::CloseParen | Tok::Arrow) {
                this.node(Syntax::Parameter, |this| this.name(Syntax::Declared));
            } else {
                this.parameter();
            }
        };
        self.node(Syntax::Lambda, |this| {
            this.node(Syntax::Parameters, |this| {
                if this.peek() == Tok::Name { parameter(this) } else { this.in_parens(parameter) }
            });
            this.expect(Tok::Arrow, "`->`");
            if this.peek() == Tok::OpenBrace {
                this.block();
            } else {
                this.field("value", Self::expression);
            }
        });
    }

    fn is_cast(&mut self) -> bool {
        let Some(after) = self.after_brackets(self.at) else { return false };
        if self.nth(1) == Tok::Primitive && after == self.at + 3 {
            return true;
        }
        let next = self.kind_at(after);
        if !matches!(next, Tok::Name | Tok::OpenParen | Tok::This | Tok::Super | Tok::New)
            && !matches!(next, Tok::Number | Tok::Char | Tok::String | Tok::Boolean | Tok::Null)
            && !matches!(next, Tok::Not | Tok::Tilde | Tok::Switch | Tok::Primitive)
            // An annotation or a `>` cannot end an expression, so `(@A int) -1` is a cast too.
            && self.nth(1) != Tok::At
        {
            return false;
        }
        let mut at = self.after_type(self.at + 1, usize::MAX);
        while let Some(sign) = at.filter(|&at| self.kind_at(at) == Tok::Ampersand) {
            at = self.after_type(sign + 1, usize::MAX);
        }
        at == Some(after - 1)
    }

    fn postfix(&mut self, start: Start) {
        if !self.primary() {
            return self.expected("an expression");
        }
        loop {
            let kind = match self.peek() {
                Tok::Dot => self.selection(),
                Tok::OpenParen if self.is_callable() => {
                    self.arguments();
                    Syntax::Call
                }
                Tok::OpenSquare => {
                    self.index();
                    Syntax::Index
                }
                Tok::Colons => {
                    self.bump();
                    self.member_name(Tok::New);
                    Syntax::MethodReference
                }
                Tok::Step => {
                    self.bump();
                    Syntax::Step
                }
                _ => return,
            };
            self.finish(start, kind);
        }
    }

    #[inline]
    fn is_callable(&self) -> bool {
        matches!(self.kind_at(self.at - 1), Tok::Name | Tok::This | Tok::Super)
    }

    fn index(&mut self) {
        self.bump();
        self.expression();
        self.expect(Tok::CloseSquare, "`]`");
    }

    /// A dot and what follows it.
    fn selection(&mut self) -> Syntax {
        self.bump();
        match self.peek() {
            Tok::New => return self.creation(),
            Tok::This => self.leaf(Syntax::This),
            Tok::Class => {
                self.bump();
                return Syntax::ClassLiteral;
            }
            _ => self.member_name(Tok::Super),
        }
        Syntax::Select
    }

    /// Any type arguments, and then a name or the one keyword that may stand for it.
    fn member_name(&mut self, keyword: Tok) {
        if self.peek() == Tok::Less {
            self.type_arguments();
        }
        match self.peek() {
            Tok::Super if keyword == Tok::Super => self.leaf(Syntax::Super),
            Tok::New if keyword == Tok::New => self.leaf(Syntax::New),
            _ => self.name(Syntax::Name),
        }
    }

    /// Says whether there is one.
    fn primary(&mut self) -> bool {
        match self.peek() {
            Tok::Name => {
                if self.is_type_operand() {
                    self.ty()
                } else {
                    self.leaf(Syntax::Name)
                }
            }
            Tok::Number => self.leaf(Syntax::Number),
            Tok::Char => self.leaf(Syntax::Char),
            Tok::String => self.leaf(Syntax::String),
            Tok::Boolean => self.leaf(Syntax::Boolean),
            Tok::Null => self.leaf(Syntax::Null),
            Tok::This => self.leaf(Syntax::This),
            Tok::Super => self.leaf(Syntax::Super),
            Tok::OpenParen => self.node(Syntax::Parenthesized, |this| {
                this.bump();
                this.expression();
                this.expect(Tok::CloseParen, "`)`");
            }),
            Tok::New => {
                let start = self.start();
                let kind = self.creation();
                self.finish(start, kind);
            }
            Tok::Switch => {
                self.state.switch_expressions += 1;
                self.switch();
                self.state.switch_expressions -= 1;
            }
            Tok::Primitive | Tok::At => {
                self.ty();
                if !matches!(self.peek(), Tok::Dot | Tok::Colons) {
                    self.expected("`.class`");
                }
            }
            // `<T>this(..)` calls a generic constructor.
            Tok::Less => {
                let start = self.start();
                self.type_arguments();
                self.tree.truncate(start.row);
                return matches!(self.peek(), Tok::This | Tok::Super) && self.primary();
            }
            _ => return false,
        }
        true
    }

    /// Whether a type that no expression looks like is next: `List<T>::new`, `a.B[].class`.
    #[inline]
    fn is_type_operand(&mut self) -> bool {
        let mut at = self.at + 1;
        while self.kind_at(at) == Tok::Dot && self.kind_at(at + 1) == Tok::Name {
            at += 2;
        }
        match self.kind_at(at) {
            Tok::OpenSquare | Tok::At => self.is_dimension(at),
            Tok::Less | Tok::Dot if self.kind_at(at + 1) != Tok::Class => {
                let after = self.after_type(self.at, MAX_REFERENCED_DEPTH);
                after.is_some_and(|at| self.kind_at(at) == Tok::Colons)
            }
            _ => false,
        }
    }

    /// `new` and all after it.
    fn creation(&mut self) -> Syntax {
        self.bump();
        if self.peek() == Tok::Less {
            self.type_arguments();
        }
        self.field("type", Self::element_type);
        if self.kind_at(self.after_annotations(self.at)) != Tok::OpenSquare {
            self.arguments();
            if self.peek() == Tok::OpenBrace {
                self.body("", false);
            }
            return Syntax::New;
        }
        let has_size = !self.is_dimension(self.at);
        while self.kind_at(self.after_annotations(self.at)) == Tok::OpenSquare
            && !self.is_dimension(self.at)
        {
            self.node(Syntax::Dimension, |this| {
                this.annotations();
                this.index();
            });
        }
        self.dimensions();
        match self.peek() {
            _ if has_size => {}
            Tok::OpenBrace => self.initializer(),
            _ => self.expected("the array's size or its elements"),
        }
        Syntax::NewArray
    }

    pub(super) fn arguments(&mut self) {
        self.node(Syntax::Arguments, |this| this.in_parens(Self::expression));
    }

    pub(super) fn initializer(&mut self) {
        if self.peek() == Tok::OpenBrace {
            self.elements(Self::initializer);
        } else {
            self.expression();
        }
    }

    /// Braces around values. `{,}` is empty.
    pub(super) fn elements(&mut self, element: fn(&mut Self)) {
        self.node(Syntax::Elements, |this| {
            if this.nth(1) == Tok::Comma && this.nth(2) == Tok::CloseBrace {
                this.at += 3;
            } else {
                this.separated(Tok::CloseBrace, true, element);
            }
        });
    }
}
