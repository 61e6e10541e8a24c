//! Statements.

use super::{Parser, Syntax, Tok};

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        self.node(Syntax::Block, |this| this.braced(Self::block_item));
    }

    fn block_item(&mut self) {
        if !self.is_declaration() {
            return self.statement();
        }
        let start = self.start();
        self.modifiers();
        if !self.type_declaration(start) {
            self.field("type", Self::ty);
            self.declarators();
            self.semicolon();
            self.finish(start, Syntax::Variables);
        }
    }

    fn is_declaration(&mut self) -> bool {
        match self.peek() {
            Tok::Modifier | Tok::At | Tok::Class | Tok::Interface | Tok::Enum => true,
            Tok::Name if self.is_yield() => false,
            Tok::Name if self.sealing_length().is_some() => true,
            Tok::Name | Tok::Primitive => {
                let after = self.after_type(self.at, usize::MAX);
                after.is_some_and(|at| self.kind_at(at) == Tok::Name)
            }
            _ => false,
        }
    }

    #[inline]
    fn is_yield(&self) -> bool {
        self.state.switch_expressions > 0
            && self.is_word("yield")
            && match self.nth(1) {
                Tok::Assign | Tok::Update | Tok::Dot | Tok::OpenSquare | Tok::Colon => false,
                Tok::Step => self.nth(2) != Tok::Semicolon,
                _ => true,
            }
    }

    /// What an `if` or a loop governs.
    fn governed(&mut self, field: &'static str) {
        if self.is_declaration() {
            self.error("a declaration needs braces around it here");
        }
        self.field(field, Self::block_item);
    }

    fn statement(&mut self) {
        let start = self.start();
        let kind = match self.peek() {
            Tok::OpenBrace => return self.block(),
            Tok::Semicolon => return self.bump(),
            Tok::Switch => return self.switch(),
            Tok::If => self.if_statement(),
            Tok::For => self.for_statement(),
            Tok::Try => self.try_statement(),
            Tok::While => {
                self.condition();
                self.governed("body");
                Syntax::While
            }
            Tok::Do => {
                self.bump();
                self.governed("body");
                if self.peek() == Tok::While {
                    self.condition()
                } else {
                    self.expected("`while`")
                }
                self.semicolon();
                Syntax::Do
            }
            Tok::Synchronized => {
                self.condition();
                self.block();
                Syntax::Wrapper
            }
            Tok::Name if self.nth(1) == Tok::Colon => {
                self.at += 2;
                self.governed("body");
                Syntax::Wrapper
            }
            _ => {
                let kind = self.simple_statement();
                self.semicolon();
                kind
            }
        };
        self.finish(start, kind);
    }

    /// One that ends in a `;`, less that.
    fn simple_statement(&mut self) -> Syntax {
        let kind = match self.peek() {
            Tok::Return => Syntax::Return,
            Tok::Throw => Syntax::Throw,
            Tok::Assert => Syntax::Assert,
            Tok::Jump => Syntax::Jump,
            Tok::Name if self.is_yield() => Syntax::Yield,
            _ => {
                self.effect();
                return Syntax::ExpressionStatement;
            }
        };
        self.bump();
        match kind {
            Syntax::Jump => _ = self.eat(Tok::Name),
            Syntax::Return if self.peek() == Tok::Semicolon => {}
            Syntax::Assert => self.parted(Tok::Colon, Self::expression),
            _ => self.expression(),
        }
        kind
    }

    /// An expression that may stand as a statement.
    fn effect(&mut self) {
        let (start, first) = (self.start(), self.tokens[self.at].span);
        self.expression();
        let has_effect = |kind| {
            matches!(kind, Syntax::Call | Syntax::New | Syntax::Step)
                || matches!(kind, Syntax::Assignment | Syntax::Update)
        };
        if self.peek() == Tok::Semicolon
            && self.tree.len() > start.row
            && !has_effect(self.tree.kind(self.tree.len() - 1))
        {
            self.error_at(first, "this expression is not a statement");
        }
    }

    /// A keyword, and an expression in parentheses.
    fn condition(&mut self) {
        self.bump();
        self.expect(Tok::OpenParen, "`(`");
        self.field("condition", Self::expression);
        self.expect(Tok::CloseParen, "`)`");
    }

    fn if_statement(&mut self) -> Syntax {
        self.condition();
        self.governed("body");
        if self.eat(Tok::Else) {
            self.governed("else");
        }
        Syntax::If
    }

    fn for_statement(&mut self) -> Syntax {
        self.bump();
        self.expect(Tok::OpenParen, "`(`");
        let declares = self.is_declaration();
        if declares {
            self.variables();
        } else if self.peek() != Tok::Semicolon {
            self.parted(Tok::Comma, Self::effect);
        }
        let kind = if declares && self.eat(Tok::Colon) {
            self.field("value", Self::expression);
            Syntax::ForEach
        } else {
            self.semicolon();
            if self.peek() != Tok::Semicolon {
                self.field("condition", Self::expression);
            }
            self.semicolon();
            if self.peek() != Tok::CloseParen {
                self.parted(Tok::Comma, Self::effect);
            }
            Syntax::For
        };
        self.expect(Tok::CloseParen, "`)`");
        self.governed("body");
        kind
    }

    fn variables(&mut self) {
        self.node(Syntax::Variables, |this| {
            this.modifiers();
            this.field("type", Self::ty);
            this.declarators();
        });
    }

    fn try_statement(&mut self) -> Syntax {
        self.bump();
        let mut is_whole = self.peek() == Tok::OpenParen;
        if is_whole {
            self.node(Syntax::Resources, Self::resources);
        }
        self.block();
        while self.peek() == Tok::Catch {
            is_whole = true;
            self.node(Syntax::Catch, Self::catch);
        }
        if self.eat(Tok::Finally) {
            self.block();
        } else if !is_whole {
            self.expected("`catch` or `finally`");
        }
        Syntax::Try
    }

    fn resources(&mut self) {
        self.bump();
        loop {
            if self.is_declaration() {
                self.variables()
            } else {
                self.expression()
            }
            if !self.eat(Tok::Semicolon) || self.peek() == Tok::CloseParen {
                return self.expect(Tok::CloseParen, "`;` or `)`");
            }
        }
    }

    fn catch(&mut self) {
        self.bump();
        self.expect(Tok::OpenParen, "`(`");
        self.node(Syntax::Variables, |this| {
            this.modifiers();
            this.field("type", |this| this.combined_type(Tok::Pipe, Syntax::Union));
            this.node(Syntax::Declarator, |this| this.name(Syntax::Declared));
        });
        self.expect(Tok::CloseParen, "`)`");
        self.block();
    }

    /// The statements after a label with a colon are its siblings.
    pub(super) fn switch(&mut self) {
        self.node(Syntax::Switch, |this| {
            this.condition();
            let mut takes_statements = false;
            this.braced(|this| {
                if matches!(this.peek(), Tok::Case | Tok::Default) {
                    return this.node(Syntax::Case, |this| takes_statements = this.case());
                }
                if !std::mem::replace(&mut takes_statements, true) {
                    this.expected("`case` or `default`");
                }
                this.block_item();
            });
        });
    }

    /// Says whether it ends in a colon.
    fn case(&mut self) -> bool {
        if !self.eat(Tok::Default) {
            self.bump();
            self.parted(Tok::Comma, |this| this.field("label", Self::label));
            if self.eat_word("when") {
                self.node(Syntax::Guard, |this| this.assignment(false));
            }
        }
        if !self.eat(Tok::Arrow) {
            self.expect(Tok::Colon, "`:` or `->`");
            return true;
        }
        if matches!(self.peek(), Tok::OpenBrace | Tok::Throw) {
            self.field("body", Self::statement);
        } else {
            self.field("value", Self::expression);
            self.semicolon();
        }
        false
    }

    fn label(&mut self) {
        let after = self.after_type(self.at, usize::MAX).map(|at| self.kind_at(at));
        if self.peek() == Tok::Modifier || matches!(after, Some(Tok::Name | Tok::OpenParen)) {
            self.pattern();
        } else if !self.eat(Tok::Default) {
            self.assignment(false);
        }
    }
}
