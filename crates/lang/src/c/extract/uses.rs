//! Uses of names, and the local variables that hide them.

use std::ops::Range;

use sextant_facts::{Expr, Role};

use super::Reader;
use super::tokens::{LOOKAHEAD, Tok};

impl Reader<'_> {
    /// Records every name in a run of tokens that is neither declared there nor local.
    pub(super) fn uses(&mut self, run: Range<usize>) {
        if self.flavour.is_typed() {
            self.code(run);
            return;
        }
        let mut previous = Expr::Unknown;
        for at in run {
            match self.kind(at) {
                Tok::Word => previous = self.used(at, previous),
                Tok::Branch | Tok::For => self.branch(at),
                Tok::Dot => {}
                _ => previous = Expr::Unknown,
            }
        }
    }

    /// How the name at `at` is used; none for a label, or a piece of a name that a macro pastes together.
    #[inline]
    pub(super) fn role(&self, at: usize) -> Option<Role> {
        Some(match (self.kind_before(at), self.kind(at + 1)) {
            (Tok::Goto | Tok::Hash, _) | (Tok::Semicolon | Tok::CloseBrace, Tok::Colon) => {
                return None;
            }
            (_, Tok::Hash) if self.text(at + 1) == "##" => return None,
            (Tok::Record, _) | (_, Tok::Word | Tok::Declared) => Role::Type,
            (_, Tok::OpenParen) => Role::Call,
            (_, Tok::Assign) => Role::Write,
            _ => Role::Read,
        })
    }

    fn used(&mut self, at: usize, previous: Expr) -> Expr {
        let (before, Some(role)) = (self.kind_before(at), self.role(at)) else {
            return Expr::Unknown;
        };
        if before == Tok::Dot {
            let word = self.word(at);
            return self.out.member(previous, word, role);
        }
        if before != Tok::Record && self.locals.get(self.text(at)).is_some() {
            return Expr::Unknown;
        }
        let word = self.word(at);
        self.out.bare(word, role)
    }

    /// Takes note of the parameters in the parentheses at `open`.
    pub(super) fn parameters(&mut self, open: usize) {
        let (mut start, mut next) = (open + 1, open + 1);
        for at in open + 1..self.after(open) {
            // Commas in brackets part no parameters.
            let is_outermost = at == next;
            if is_outermost {
                next = self.after_angles(at).unwrap_or(self.after(at));
                start = if self.kind(at) == Tok::Comma { at + 1 } else { start };
            }
            let ends = matches!(
                self.kind(at + 1),
                Tok::Comma | Tok::Close | Tok::OpenSquare | Tok::Assign
            );
            let follows_type = match self.kind_before(at) {
                Tok::Word | Tok::Primitive | Tok::Pointer | Tok::Greater => true,
                Tok::Specifier => !matches!(self.kind_before(at - 1), Tok::Comma | Tok::OpenParen),
                _ => false,
            };
            if self.kind(at) == Tok::Word && ends && follows_type {
                let value =
                    if is_outermost { self.declared_value(start..at) } else { Expr::Unknown };
                start = if is_outermost { at + 1 } else { start };
                self.declare_local(at, value);
            }
        }
    }

    /// Reads a function's body, which may define types of its own.
    pub(super) fn body(&mut self, mut rest: Range<usize>) {
        loop {
            let local_type = rest.clone().find(|&at| match self.kind(at) {
                Tok::Typedef | Tok::Using => true,
                Tok::Record => self.head(at).is_some_and(|head| head.name.is_some()),
                _ => false,
            });
            let code = rest.start..local_type.unwrap_or(rest.end);
            if !self.flavour.is_typed() {
                self.variables(code.start..code.end.saturating_sub(1));
            }
            self.is_in_body = true;
            self.uses(code);
            self.is_in_body = false;
            let Some(at) = local_type else { return self.blocks.clear() };
            let floor = std::mem::replace(&mut self.floor, self.locals.checkpoint());
            let blocks = std::mem::take(&mut self.blocks);
            rest.start = match self.head(at).filter(|_| self.kind(at) == Tok::Record) {
                Some(head) => {
                    self.record(at, &head, false);
                    self.after(head.brace)
                }
                None => self.statement(at, rest.end).max(at + 1),
            };
            self.forget_locals();
            (self.floor, self.blocks) = (floor, blocks);
        }
    }

    /// Takes note of the variables that a run of statements declares.
    fn variables(&mut self, statements: Range<usize>) {
        for at in statements {
            let starts_statement = match self.kind(at) {
                Tok::Semicolon | Tok::OpenBrace | Tok::CloseBrace => true,
                Tok::OpenParen => self.kind_before(at) == Tok::For,
                _ => false,
            };
            if starts_statement && let Some(first) = self.declared_by(at + 1) {
                self.declare_local(first, Expr::Unknown);
                self.further_variables(first);
            }
        }
    }

    /// The first variable of the statement at `start`, if it is a declaration.
    pub(super) fn declared_by(&self, start: usize) -> Option<usize> {
        let (mut at, mut has_type) = (start, false);
        while at < start + LOOKAHEAD {
            match (self.kind(at), self.kind(at + 1)) {
                (Tok::Word, Tok::Scope) => at += 1,
                (Tok::Word, Tok::Word) if self.flavour.is_objc && self.text(at + 1) == "in" => {
                    return has_type.then_some(at);
                }
                (Tok::Word, Tok::Less) => {
                    at = self.after_angles(at + 1)? - 1;
                    has_type = self.kind(at + 1) != Tok::Scope;
                }
                (
                    Tok::Word,
                    Tok::Assign | Tok::Semicolon | Tok::Comma | Tok::OpenSquare | Tok::Colon,
                )
                | (Tok::Word, Tok::OpenParen | Tok::OpenBrace) => return has_type.then_some(at),
                (Tok::Word | Tok::Primitive, _) => has_type = true,
                (Tok::Static | Tok::Specifier | Tok::Record | Tok::Scope, _) => {}
                (Tok::Pointer, _) if has_type => {}
                _ => return None,
            }
            at += 1;
        }
        None
    }

    /// The `b` and `c` of `int a = 1, *b, c;`.
    pub(super) fn further_variables(&mut self, first: usize) {
        let (mut at, mut is_due) = (first, false);
        for _ in 0..LOOKAHEAD {
            at = self.after(at);
            match self.kind(at) {
                Tok::Semicolon | Tok::Close | Tok::CloseBrace | Tok::Less | Tok::End => return,
                Tok::Word if is_due => self.declare_local(at, Expr::Unknown),
                Tok::Pointer => continue,
                _ => {}
            }
            is_due = self.kind(at) == Tok::Comma;
        }
    }

    pub(super) fn declare_local(&mut self, at: usize, value: Expr) {
        self.locals.set(self.text(at), value);
        self.tokens[at].kind = Tok::Declared;
    }
}
