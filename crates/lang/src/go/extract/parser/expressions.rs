//! Expressions. Precedence does not change which names they use, so operators all bind alike.

use super::lexer::Tok;
use super::{Go, Parser};

impl Parser<'_> {
    pub(super) fn expressions(&mut self) {
        self.node(Go::Other, |this| {
            this.expression();
            while this.eat(Tok::Comma) {
                this.expression();
            }
        });
    }

    pub(super) fn expression(&mut self) {
        let start = self.start();
        self.unary();
        while matches!(self.peek(), Tok::Binary | Tok::Logical | Tok::Sign | Tok::Star | Tok::Pipe)
        {
            self.label_since(start, "left");
            if self.peek() == Tok::Logical {
                self.leaf(Go::Logical);
            } else {
                self.bump();
            }
            self.field("right", Self::unary);
            self.finish(start, Go::Binary);
        }
    }

    fn unary(&mut self) {
        let is_receive = self.peek() == Tok::Arrow && self.kind_at(self.at + 1) != Tok::Chan;
        if !is_receive && !matches!(self.peek(), Tok::Sign | Tok::Star | Tok::Not) {
            return self.primary();
        }
        self.node(Go::Unary, |this| {
            if is_receive {
                this.leaf(Go::Receive);
            } else {
                this.bump();
            }
            this.field("operand", Self::unary);
        });
    }

    fn operand(&mut self) {
        match self.peek() {
            Tok::Name => self.leaf(match self.tokens[self.at].span.of(self.text) {
                "nil" => Go::Nil,
                "true" | "false" | "iota" => Go::Literal,
                _ => Go::Name,
            }),
            Tok::Literal | Tok::String => self.leaf(Go::Literal),
            Tok::RawString => self.leaf(Go::RawString),
            Tok::OpenParen => self.node(Go::Parenthesized, |this| {
                this.bump();
                this.with_header(false, Self::expression);
                this.expect(Tok::CloseParen, "`)`");
            }),
            Tok::Func if !self.is_at_top_level() => {
                let start = self.start();
                self.bump();
                self.signature();
                let has_body = self.peek() == Tok::OpenBrace;
                if has_body {
                    self.field("body", Self::block);
                }
                self.finish(start, if has_body { Go::Closure } else { Go::FunctionType });
            }
            Tok::OpenSquare | Tok::Map | Tok::Chan | Tok::Arrow | Tok::Struct | Tok::Interface => {
                self.ty()
            }
            _ => self.expected("an expression"),
        }
    }

    fn primary(&mut self) {
        let start = self.start();
        self.operand();
        while self.tree.len() > start.row {
            let kind = match (self.peek(), self.kind_at(self.at + 1)) {
                // The statement deals with `.(type)`.
                (Tok::Dot, Tok::OpenParen) if self.kind_at(self.at + 2) == Tok::Type => return,
                (Tok::Dot, next) => self.selector(next == Tok::OpenParen),
                (Tok::OpenSquare, _) => self.index(),
                (Tok::OpenParen, _) => self.call(),
                (Tok::OpenBrace, _) if self.starts_literal() => {
                    self.retype(self.tree.len() - 1);
                    self.tree.label("type");
                    self.field("body", Self::elements);
                    Go::Composite
                }
                _ => return,
            };
            self.finish(start, kind);
        }
    }

    fn selector(&mut self, is_assertion: bool) -> Go {
        self.tree.label("operand");
        self.bump();
        if !is_assertion {
            self.name("field", Go::Name);
            return Go::Selector;
        }
        self.bump();
        self.field("type", Self::ty);
        self.expect(Tok::CloseParen, "`)`");
        Go::Assertion
    }

    fn index(&mut self) -> Go {
        let base = self.tree.len() - 1;
        let (mut is_slice, mut is_generic) = (false, false);
        self.bump();
        self.with_header(false, |this| {
            loop {
                let may_be_empty = this.peek() == Tok::Colon
                    || (this.peek() == Tok::CloseSquare && (is_slice || is_generic));
                if !may_be_empty {
                    this.field("index", Self::expression);
                }
                match this.peek() {
                    Tok::Colon if !is_generic => is_slice = true,
                    Tok::Comma if !is_slice => is_generic = true,
                    _ => break,
                }
                this.bump();
            }
        });
        self.expect(Tok::CloseSquare, "`]`");
        if is_slice {
            return Go::Slice;
        }
        // `f[T](x)` is far commoner than a call of a collection's element.
        let is_called = self.peek() == Tok::OpenParen && self.may_be_type(self.tree.len() - 1);
        if !(is_generic || is_called) || !self.may_be_type(base) {
            return Go::Index;
        }
        let mut row = self.tree.len() - 1;
        while row > base {
            self.retype(row);
            row -= self.tree.size(row);
        }
        self.retype(base);
        Go::Instantiation
    }

    fn call(&mut self) -> Go {
        if matches!(self.tree.kind(self.tree.len() - 1), Go::Sequence | Go::Map | Go::Interface) {
            self.tree.label("type");
            self.commas(Tok::CloseParen, |this| this.field("operand", Self::expression));
            return Go::Conversion;
        }
        self.tree.label("function");
        let argument = |this: &mut Self| {
            let start = this.start();
            this.expression();
            if this.eat(Tok::Ellipsis) {
                this.finish(start, Go::Spread);
            }
        };
        self.field("arguments", |this| {
            this.node(Go::Arguments, |this| this.commas(Tok::CloseParen, argument));
        });
        Go::Call
    }

    fn starts_literal(&self) -> bool {
        match self.tree.kind(self.tree.len() - 1) {
            Go::Sequence | Go::Map | Go::Struct => true,
            Go::Name | Go::Selector | Go::Index | Go::Instantiation => !self.state.in_header,
            _ => false,
        }
    }

    fn elements(&mut self) {
        let value = |this: &mut Self| {
            if this.peek() == Tok::OpenBrace { this.elements() } else { this.expression() }
        };
        let element = |this: &mut Self| {
            let start = this.start();
            value(this);
            if this.eat(Tok::Colon) {
                value(this);
                this.finish(start, Go::Keyed);
            }
        };
        self.node(Go::Elements, |this| this.commas(Tok::CloseBrace, element));
    }

    /// Whether the expression that ends at `row` is written as a type could be.
    fn may_be_type(&self, row: usize) -> bool {
        match self.tree.kind(row) {
            Go::Name | Go::Sequence | Go::Map | Go::FunctionType | Go::Struct | Go::Interface => {
                true
            }
            Go::Instantiation => true,
            Go::Selector => self.tree.size(row) == 3 && self.tree.kind(row - 2) == Go::Name,
            Go::Unary | Go::Parenthesized => self.tree.size(row) > 1 && self.may_be_type(row - 1),
            Go::Index => self.tree.children(row).all(|child| self.may_be_type(child)),
            _ => false,
        }
    }

    /// Turns an expression into the type that it has proved to be.
    fn retype(&mut self, row: usize) {
        if self.may_be_type(row) {
            self.make_type(row);
        }
    }

    fn make_type(&mut self, row: usize) {
        let kind = match self.tree.kind(row) {
            Go::Name => return self.tree.change(row, Go::TypeName, None),
            Go::Selector => {
                self.tree.change(row - 2, Go::Name, Some("package"));
                self.tree.change(row - 1, Go::TypeName, Some("name"));
                return self.tree.change(row, Go::Qualified, None);
            }
            Go::Unary | Go::Parenthesized => Go::WrappedType,
            Go::Index => Go::Instantiation,
            _ => return,
        };
        self.tree.change(row, kind, None);
        self.tree
            .children(row)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|child| self.make_type(child));
    }
}
