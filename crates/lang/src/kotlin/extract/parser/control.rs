//! Statements, blocks, lambdas, and the expressions that branch or loop.

use super::{Kt, Mode, Parser, Tok};

impl Parser<'_> {
    pub(super) fn top_level_statement(&mut self) {
        self.statement(false);
        self.end_statement();
    }

    fn statement(&mut self, is_local: bool) {
        let start = self.start();
        let is_declaration = self.is_at_declaration()
            || (self.may_start_modifiers()
                && self.attempt(|parser| {
                    parser.modifiers();
                    parser.is_at_declaration()
                }));
        if is_declaration {
            self.modifiers();
            self.declaration(start, is_local);
        } else if matches!(self.peek(), Tok::OpenParen | Tok::OpenSquare)
            && self.nth(1) == Tok::Variable
        {
            self.destructuring_by_name();
        } else {
            self.expression();
        }
    }

    fn end_statement(&mut self) {
        if !self.ends_statement() {
            self.expected("the end of the statement");
        }
    }

    fn whole_statement(&mut self) {
        self.statement(true);
        self.end_statement();
    }

    pub(super) fn block(&mut self) {
        self.node(Kt::Block, |parser| parser.braces(Self::whole_statement));
    }

    pub(super) fn lambda(&mut self) {
        let mut is_first = true;
        self.node(Kt::Lambda, |parser| {
            parser.braces(|parser| {
                if !std::mem::take(&mut is_first) || !parser.lambda_parameters() {
                    parser.whole_statement();
                }
            });
        });
    }

    /// Whether parameters start `ahead` of the next token. No statement starts in these ways.
    fn has_lambda_parameters(&self, ahead: usize) -> bool {
        let after = match self.nth(ahead) {
            Tok::Arrow => return true,
            Tok::Name => self.nth(ahead + 1),
            Tok::OpenParen | Tok::OpenSquare => self.past_brackets(ahead),
            _ => return false,
        };
        matches!(after, Tok::Arrow | Tok::Comma | Tok::Colon)
    }

    fn lambda_parameters(&mut self) -> bool {
        let parse = |parser: &mut Self| {
            parser.node(Kt::Parameters, |parser| {
                while parser.peek() != Tok::Arrow {
                    parser.binding();
                    if !parser.eat(Tok::Comma) {
                        break;
                    }
                }
                parser.expect(Tok::Arrow, "`->`");
            });
            true
        };
        if self.peek() == Tok::At {
            return self.attempt(parse);
        }
        self.has_lambda_parameters(0) && parse(self)
    }

    /// What a branch or a loop runs.
    fn controlled(&mut self, place: &'static str) {
        self.field(place, |parser| {
            if parser.peek() == Tok::OpenBrace && !parser.has_lambda_parameters(1) {
                parser.block();
            } else {
                parser.statement(true);
            }
        });
    }

    /// The same, where it may be left out.
    fn controlled_unless(&mut self, next: Tok, place: &'static str) {
        if self.peek() != next && self.peek() != Tok::Semicolon {
            self.controlled(place);
        }
    }

    fn condition(&mut self) {
        self.parenthesized(|parser| parser.field("condition", Self::expression));
    }

    pub(super) fn if_expression(&mut self) {
        self.bump();
        self.condition();
        self.controlled_unless(Tok::Else, "then");
        let ahead = usize::from(self.peek() == Tok::Semicolon);
        // `else ->` belongs to a `when` around this.
        if self.nth(ahead) == Tok::Else && !self.is_else_branch(ahead) {
            self.at += ahead + 1;
            self.controlled_unless(Tok::Semicolon, "else");
        }
    }

    fn is_else_branch(&self, ahead: usize) -> bool {
        self.nth(ahead + 1) == Tok::Arrow
            || (self.nth(ahead + 1) == Tok::If && self.nth(ahead + 2) != Tok::OpenParen)
            || (self.nth(ahead + 1) == Tok::If && self.past_brackets(ahead + 2) == Tok::Arrow)
    }

    pub(super) fn when_expression(&mut self) {
        self.bump();
        if self.peek() == Tok::OpenParen {
            self.parenthesized(|parser| parser.field("subject", |parser| parser.statement(true)));
        }
        self.braces(|parser| parser.node(Kt::Branch, Self::branch));
    }

    fn branch(&mut self) {
        self.within(Mode::Flowing, |parser| {
            if !parser.eat(Tok::Else) {
                parser.field("condition", Self::case);
                while parser.eat(Tok::Comma) && parser.peek() != Tok::Arrow {
                    parser.field("condition", Self::case);
                }
            }
            if parser.eat(Tok::If) {
                parser.field("guard", Self::expression);
            }
        });
        self.expect(Tok::Arrow, "`->`");
        self.controlled("body");
    }

    /// A test that lacks its left side is one of the subject.
    fn case(&mut self) {
        let start = self.start();
        let kind = match self.peek() {
            Tok::Is => Kt::Is,
            Tok::NotIs => Kt::IsNot,
            Tok::In | Tok::NotIn => Kt::Test,
            _ => return self.expression(),
        };
        self.bump();
        if kind == Kt::Test {
            self.expression()
        } else {
            self.field("type", Self::ty)
        }
        self.finish(start, kind);
    }

    pub(super) fn try_expression(&mut self) {
        self.bump();
        self.field("body", Self::block);
        if !self.is_word("catch") && !self.is_word("finally") {
            return self.expected("`catch` or `finally`");
        }
        while self.is_word("catch") && self.nth(1) == Tok::OpenParen {
            self.node(Kt::Catch, |parser| {
                parser.bump();
                parser.parameters();
                parser.field("body", Self::block);
            });
        }
        if self.eat_word("finally") {
            self.field("finally", Self::block);
        }
    }

    pub(super) fn for_loop(&mut self) {
        self.bump();
        self.parenthesized(|parser| {
            parser.binding();
            parser.expect(Tok::In, "`in`");
            parser.field("value", Self::expression);
        });
        self.controlled_unless(Tok::Semicolon, "body");
    }

    pub(super) fn while_loop(&mut self) {
        self.bump();
        self.condition();
        self.controlled_unless(Tok::Semicolon, "body");
    }

    pub(super) fn do_loop(&mut self) {
        self.bump();
        self.controlled_unless(Tok::While, "body");
        self.expect(Tok::While, "`while`");
        self.condition();
    }
}
