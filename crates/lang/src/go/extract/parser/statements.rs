//! Statements.

use super::lexer::Tok;
use super::{Go, Parser};
use crate::descent::Start;

/// What a simple statement turned out to be.
#[derive(Clone, Copy, PartialEq)]
enum Simple {
    Expression,
    Range,
    /// `x := y.(type)`, whose parts are left for the switch to hold.
    TypeGuard,
    Other,
}

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        self.node(Go::Block, |this| this.braces(Self::statement));
    }

    pub(super) fn statement(&mut self) {
        while self.peek() == Tok::Name && self.kind_at(self.at + 1) == Tok::Colon {
            self.at += 2;
        }
        match self.peek() {
            Tok::Semicolon | Tok::CloseBrace | Tok::Case | Tok::Default => {}
            Tok::Type | Tok::Const | Tok::Var => self.declaration(),
            Tok::OpenBrace => self.block(),
            Tok::If => self.conditional(),
            Tok::For => self.node(Go::For, Self::for_loop),
            Tok::Switch | Tok::Select => self.switch(),
            Tok::Jump => self.node(Go::Jump, |this| {
                this.bump();
                this.eat(Tok::Name);
            }),
            Tok::Defer => self.node(Go::ExpressionStatement, |this| {
                this.bump();
                this.expression();
            }),
            Tok::Return => self.node(Go::Return, |this| {
                this.bump();
                if !matches!(this.peek(), Tok::Semicolon | Tok::CloseBrace) {
                    this.expressions();
                }
            }),
            _ => _ = self.simple(),
        }
    }

    fn simple(&mut self) -> Simple {
        let start = self.start();
        if self.state.in_header && self.eat(Tok::Range) {
            self.field("right", Self::expression);
            self.finish(start, Go::Range);
            return Simple::Range;
        }
        self.expression();
        if self.type_guard() {
            return Simple::TypeGuard;
        }
        let kind = match self.peek() {
            Tok::Comma | Tok::Assign | Tok::Declare | Tok::Update => return self.assignment(start),
            Tok::Step => Go::Step,
            Tok::Arrow => Go::ExpressionStatement,
            _ => return Simple::Expression,
        };
        self.bump();
        if kind != Go::Step {
            self.expression();
        }
        self.finish(start, kind);
        Simple::Other
    }

    /// The rest of an assignment, after its first target.
    fn assignment(&mut self, start: Start) -> Simple {
        while self.eat(Tok::Comma) {
            self.expression();
        }
        self.finish(start, Go::Other);
        let targets = self.tree.len() - 1;
        self.tree.label("left");
        match self.peek() {
            Tok::Declare => self.leaf(Go::Declare),
            Tok::Update => self.leaf(Go::Update),
            Tok::Assign => self.bump(),
            _ => self.expected("`=` or `:=`"),
        }
        if self.state.in_header && self.eat(Tok::Range) {
            self.field("right", Self::expression);
            self.finish(start, Go::Range);
            return Simple::Range;
        }
        let values = self.start();
        self.expression();
        if self.type_guard() {
            self.tree.change(targets, Go::Other, Some("alias"));
            return Simple::TypeGuard;
        }
        while self.eat(Tok::Comma) {
            self.expression();
        }
        self.finish(values, Go::Other);
        self.tree.label("right");
        self.finish(start, Go::Assignment);
        Simple::Other
    }

    /// Takes the `.(type)` after an expression, if it is there.
    fn type_guard(&mut self) -> bool {
        let is_there = self.state.in_header
            && [0, 1, 2].map(|ahead| self.kind_at(self.at + ahead))
                == [Tok::Dot, Tok::OpenParen, Tok::Type];
        if is_there {
            self.tree.label("value");
            self.at += 3;
            self.expect(Tok::CloseParen, "`)`");
        }
        is_there
    }

    /// An optional statement and its semicolon, then what an `if` or `switch` tests, if anything.
    fn header(&mut self) -> Option<Simple> {
        self.with_header(true, |this| {
            let is_empty = |this: &Self| matches!(this.peek(), Tok::OpenBrace | Tok::Semicolon);
            let before = this.tree.len();
            let first = (!is_empty(this)).then(|| this.simple());
            if this.peek() != Tok::Semicolon {
                return first;
            }
            if this.tokens[this.at].span.is_empty()
                && this.kind_at(this.at + 1) == Tok::OpenBrace
                && first == Some(Simple::Expression)
            {
                this.expected("`{`");
            }
            this.bump();
            if this.tree.len() > before {
                this.tree.label("initializer");
            }
            (!is_empty(this)).then(|| this.simple())
        })
    }

    fn conditional(&mut self) {
        self.node(Go::If, |this| {
            this.bump();
            match this.header() {
                Some(Simple::Expression) if !this.is_lost => this.tree.label("condition"),
                _ => this.expected("a condition"),
            }
            this.field("consequence", Self::block);
            if this.eat(Tok::Else) {
                let is_chained = this.peek() == Tok::If;
                this.field("alternative", if is_chained { Self::conditional } else { Self::block });
            }
        });
    }

    fn for_loop(&mut self) {
        self.bump();
        self.with_header(true, |this| {
            let clause = |this: &mut Self| {
                (!matches!(this.peek(), Tok::OpenBrace | Tok::Semicolon)).then(|| this.simple())
            };
            match clause(this) {
                Some(Simple::Range) => {}
                _ if this.eat(Tok::Semicolon) => {
                    let test = clause(this);
                    this.label_test(test);
                    this.expect(Tok::Semicolon, "`;`");
                    clause(this);
                }
                test @ (Some(Simple::Expression) | None) => this.label_test(test),
                Some(_) => this.expected("`;`"),
            }
        });
        self.block();
    }

    /// Marks the clause just parsed as what a loop or a switch tests, if it is an expression.
    fn label_test(&mut self, clause: Option<Simple>) {
        if clause == Some(Simple::Expression) && !self.is_lost {
            self.tree.label("test");
        }
    }

    fn switch(&mut self) {
        let start = self.start();
        let is_select = self.peek() == Tok::Select;
        self.bump();
        let header = if is_select { None } else { self.header() };
        self.label_test(header);
        let is_typed = header == Some(Simple::TypeGuard);
        self.expect(Tok::OpenBrace, "`{`");
        self.with_header(false, |this| {
            while matches!(this.peek(), Tok::Case | Tok::Default) {
                this.case(is_select, is_typed);
            }
        });
        self.expect(Tok::CloseBrace, "`case`, `default` or `}`");
        self.finish(start, if is_typed { Go::TypeSwitch } else { Go::Switch });
    }

    fn case(&mut self, is_select: bool, is_typed: bool) {
        let kind = if self.peek() == Tok::Case { Go::Case } else { Go::DefaultCase };
        self.node(kind, |this| {
            this.bump();
            match kind {
                Go::DefaultCase => {}
                _ if is_select => _ = this.simple(),
                _ if is_typed => {
                    this.field("type", Self::ty);
                    while this.eat(Tok::Comma) {
                        this.field("type", Self::ty);
                    }
                }
                _ => this.expressions(),
            }
            this.expect(Tok::Colon, "`:`");
            let ends = |this: &Self| {
                matches!(this.peek(), Tok::Case | Tok::Default | Tok::CloseBrace)
                    || this.is_at_top_level()
            };
            this.lines(ends, Self::statement);
        });
    }
}
