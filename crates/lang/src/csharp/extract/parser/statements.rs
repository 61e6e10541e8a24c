//! Statements.

use super::expressions::Level;
use super::types::Place;
use super::{Cs, Parser, Tok};

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        let outer = std::mem::take(&mut self.state);
        self.node(Cs::Block, |p| p.braced(Self::statement));
        self.state = outer;
    }

    pub(super) fn statement(&mut self) {
        let start = self.start();
        if self.is_word("await") && matches!(self.nth(1), Tok::Foreach | Tok::Using) {
            self.bump();
        }
        let kind = match (self.peek(), self.nth(1)) {
            (Tok::OpenBrace, _) => return self.block(),
            (Tok::Semicolon, _) => return self.bump(),
            (Tok::Checked | Tok::Modifier, Tok::OpenBrace) => {
                self.bump();
                return self.block();
            }
            (Tok::Name, Tok::Colon) => {
                self.at += 2;
                return self.statement();
            }
            (Tok::Name, Tok::Return | Tok::Jump) if self.is_word("yield") => {
                self.bump();
                self.jump(Cs::Yield)
            }
            (Tok::Return, _) => self.jump(Cs::Return),
            (Tok::Throw, _) => self.jump(Cs::Statement),
            (Tok::Jump | Tok::Goto, _) => {
                self.bump();
                if self.eat(Tok::Case) {
                    self.expression();
                } else {
                    _ = self.eat(Tok::Default) || self.eat(Tok::Name);
                }
                self.semicolon();
                Cs::Statement
            }
            (Tok::If, _) => self.if_statement(),
            (Tok::While, _) => self.headed(Cs::Loop, Self::expression),
            (Tok::Lock, _) => self.headed(Cs::Statement, Self::expression),
            (Tok::For, _) => self.headed(Cs::Loop, Self::for_header),
            (Tok::Foreach, _) => self.headed(Cs::Foreach, Self::foreach_header),
            (Tok::Using | Tok::Fixed, Tok::OpenParen) => self.headed(Cs::Scoped, Self::resources),
            (Tok::Using, _) => {
                self.bump();
                self.local()
            }
            (Tok::Do, _) => {
                self.bump();
                self.embedded();
                self.expect(Tok::While, "`while`");
                self.parenthesized(Self::expression);
                self.semicolon();
                Cs::Loop
            }
            (Tok::Switch, _) => {
                self.bump();
                // The parentheses may be those of a tuple.
                self.field("value", Self::tuple);
                self.node(Cs::Block, |p| p.braced(Self::section));
                Cs::Switch
            }
            (Tok::Try, _) => self.try_statement(),
            _ if self.is_declaration() => self.local(),
            _ => {
                self.expression();
                self.semicolon();
                Cs::Statement
            }
        };
        self.finish(start, kind);
    }

    /// The body of a statement, which is a scope with braces or without.
    fn embedded(&mut self) {
        if self.peek() == Tok::OpenBrace {
            self.block();
        } else {
            self.node(Cs::Block, Self::statement);
        }
    }

    fn jump(&mut self, kind: Cs) -> Cs {
        self.bump();
        if self.peek() != Tok::Semicolon {
            self.expression();
        }
        self.semicolon();
        kind
    }

    /// A keyword, a header in parentheses and a body.
    fn headed(&mut self, kind: Cs, header: impl FnOnce(&mut Self)) -> Cs {
        self.bump();
        self.parenthesized(header);
        self.field("body", Self::embedded);
        kind
    }

    fn if_statement(&mut self) -> Cs {
        self.headed(Cs::If, Self::expression);
        if self.eat(Tok::Else) {
            self.embedded();
        }
        Cs::If
    }

    fn for_header(&mut self) {
        if self.peek() != Tok::Semicolon {
            self.resources();
        }
        self.semicolon();
        if self.peek() != Tok::Semicolon {
            self.expression();
        }
        self.semicolon();
        if self.peek() != Tok::CloseParen {
            self.commas(Self::expression);
        }
    }

    fn foreach_header(&mut self) {
        while self.is_modifier(self.at) {
            self.bump();
        }
        self.field("target", |p| {
            if p.scan_typed_name(p.at, Place::Declared).is_some() {
                p.declaration();
            } else {
                p.expression();
            }
        });
        self.expect(Tok::In, "`in`");
        self.field("value", Self::expression);
    }

    /// Variables or expressions, at the start of `for`, `using` or `fixed`.
    fn resources(&mut self) {
        if !self.is_declaration() {
            return self.commas(Self::expression);
        }
        self.node(Cs::Variables, |p| {
            p.local_head();
            p.declarators();
        });
    }

    fn is_declaration(&mut self) -> bool {
        let at = self.after_attributes(self.at);
        if self.is_modifier(at) {
            return true;
        }
        if self.is_await(at) || self.is_query(at) {
            return false;
        }
        let Some(name) = self.scan_typed_name(at, Place::Declared) else { return false };
        match (self.kind_at(name - 1), self.kind_at(name + 1)) {
            (_, Tok::Assign | Tok::Semicolon | Tok::Comma) => true,
            // `a ? b() : c`, `a * b.c`.
            (Tok::Question | Tok::Star, Tok::OpenParen) => {
                matches!(self.after(name + 1), Tok::OpenBrace | Tok::Arrow | Tok::Semicolon)
            }
            (Tok::Question | Tok::Star, next) => next == Tok::Less,
            (_, next) => next != Tok::OpenBrace || self.text_at(name) != "with",
        }
    }

    fn local_head(&mut self) {
        self.attributes();
        while self.is_modifier(self.at) {
            self.leaf(Cs::Modifier);
        }
        self.typed();
    }

    /// Local variables or a local function.
    fn local(&mut self) -> Cs {
        self.local_head();
        if matches!(self.nth(1), Tok::OpenParen | Tok::Less) {
            self.named();
            self.function_rest();
            return Cs::Method;
        }
        self.declarators();
        self.semicolon();
        Cs::Variables
    }

    fn is_label(&self) -> bool {
        self.peek() == Tok::Case || (self.peek() == Tok::Default && self.nth(1) == Tok::Colon)
    }

    fn section(&mut self) {
        if !self.is_label() {
            return self.expected("`case` or `default`");
        }
        self.node(Cs::Section, |p| {
            while p.is_label() {
                if !p.eat(Tok::Default) {
                    p.node(Cs::Case, |p| {
                        p.bump();
                        p.guarded_pattern(Level::Conditional);
                    });
                }
                p.expect(Tok::Colon, "`:`");
            }
            while !(p.is_label() || matches!(p.peek(), Tok::CloseBrace | Tok::End) || p.is_lost) {
                let before = p.at;
                p.statement();
                if p.at == before {
                    break;
                }
            }
        });
    }

    fn try_statement(&mut self) -> Cs {
        self.bump();
        self.block();
        if !matches!(self.peek(), Tok::Catch | Tok::Finally) {
            self.expected("`catch` or `finally`");
        }
        while self.peek() == Tok::Catch {
            self.node(Cs::Catch, |p| {
                p.bump();
                if p.peek() == Tok::OpenParen {
                    p.parenthesized(|p| {
                        p.typed();
                        if p.peek() == Tok::Name {
                            p.named();
                        }
                    });
                }
                if p.eat_word("when") {
                    p.parenthesized(|p| p.field("guard", Self::expression));
                }
                p.field("body", Self::block);
            });
        }
        if self.eat(Tok::Finally) {
            self.block();
        }
        Cs::Statement
    }
}
