//! The file, and what it declares.

use super::lexer::Tok;
use super::{Go, Parser};

impl Parser<'_> {
    pub(super) fn file(&mut self) {
        self.node(Go::Other, |this| {
            this.node(Go::Package, |this| {
                this.expect(Tok::Package, "`package`");
                if !this.is_lost {
                    this.name("", Go::Name);
                }
            });
            let mut may_import = true;
            this.lines(
                |_| false,
                |this| {
                    this.is_lost = false;
                    may_import &= this.peek() == Tok::Import;
                    this.top_level(may_import);
                },
            );
        });
    }

    fn top_level(&mut self, may_import: bool) {
        match self.peek() {
            Tok::Func => self.function(),
            Tok::Type | Tok::Const | Tok::Var => self.declaration(),
            Tok::Import => {
                if !may_import {
                    self.error("imports must come before other declarations");
                }
                self.group(Go::Imports, Self::import);
            }
            _ => {
                self.expected("a declaration");
                // Where a brace too many has ended a function early, its rest still uses names.
                self.statement();
            }
        }
    }

    pub(super) fn declaration(&mut self) {
        match self.peek() {
            Tok::Type => self.group(Go::Types, Self::type_spec),
            Tok::Const => self.group(Go::Constants, |this| this.value_spec(false)),
            _ => self.group(Go::Variables, |this| this.value_spec(true)),
        }
    }

    /// A keyword and one spec, or several in parentheses.
    fn group(&mut self, kind: Go, spec: impl Fn(&mut Self)) {
        self.node(kind, |this| {
            this.bump();
            if this.eat(Tok::OpenParen) {
                let ends = |this: &Self| matches!(this.peek(), Tok::CloseParen | Tok::Func);
                this.lines(ends, spec);
                this.expect(Tok::CloseParen, "`)`");
            } else {
                spec(this);
            }
        });
    }

    fn import(&mut self) {
        self.node(Go::Other, |this| {
            if matches!(this.peek(), Tok::Name | Tok::Dot) {
                this.field("name", |this| this.leaf(Go::Name));
            }
            if matches!(this.peek(), Tok::String | Tok::RawString) {
                this.field("path", |this| this.leaf(Go::Literal));
            } else {
                this.expected("an import path");
            }
        });
    }

    pub(super) fn names(&mut self) {
        self.name("name", Go::Name);
        while self.eat(Tok::Comma) {
            self.name("name", Go::Name);
        }
    }

    fn value_spec(&mut self, needs_more: bool) {
        self.node(Go::Other, |this| {
            this.names();
            if this.starts_type() || (needs_more && this.peek() != Tok::Assign) {
                this.field("type", Self::ty);
            }
            if this.eat(Tok::Assign) {
                this.field("value", Self::expressions);
            }
        });
    }

    fn type_spec(&mut self) {
        let start = self.start();
        self.name("name", Go::TypeName);
        if self.peek() == Tok::OpenSquare && self.declares_type_parameters() {
            self.type_parameters();
        }
        let kind = if self.eat(Tok::Assign) { Go::Alias } else { Go::Other };
        self.field("type", Self::ty);
        self.finish(start, kind);
    }

    /// Tells `type A[T any] ...` from the array type in `type A [n * 2]T`.
    fn declares_type_parameters(&self) -> bool {
        let is_sure = |at| {
            matches!(self.kind_at(at), Tok::Comma | Tok::Tilde | Tok::Struct | Tok::Interface)
                || matches!(self.kind_at(at), Tok::Func | Tok::Map | Tok::Chan)
        };
        self.kind_at(self.at + 1) == Tok::Name
            && match [2, 3].map(|ahead| self.kind_at(self.at + ahead)) {
                [Tok::Name | Tok::OpenSquare, _] | [Tok::Star, Tok::OpenSquare] => true,
                _ => self.level(self.at + 1).any(is_sure),
            }
    }

    fn type_parameters(&mut self) {
        let parameter = |this: &mut Self| {
            this.node(Go::Other, |this| {
                this.names();
                this.field("type", Self::union);
            });
        };
        self.field("type_parameters", |this| {
            this.node(Go::Other, |this| this.commas(Tok::CloseSquare, parameter));
        });
    }

    fn function(&mut self) {
        let start = self.start();
        self.bump();
        let is_method = self.peek() == Tok::OpenParen;
        if is_method {
            self.field("receiver", Self::parameters);
        }
        self.name("name", Go::Name);
        if self.peek() == Tok::OpenSquare {
            self.type_parameters();
        }
        self.signature();
        if self.is_lost {
            // The body is worth having, if it is on this line.
            while !matches!(self.peek(), Tok::OpenBrace | Tok::Semicolon | Tok::End) {
                self.bump();
            }
        }
        if self.peek() == Tok::OpenBrace {
            self.field("body", Self::block);
        }
        self.finish(start, if is_method { Go::Method } else { Go::Function });
    }
}
