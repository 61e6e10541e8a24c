//! Written types, and the lists of parameters that hold them.

use std::ops::Range;

use sextant_facts::{Expr, Node, Role};

use super::Reader;
use super::code::is_keyword;
use crate::skim::Tok;

/// How many tokens type arguments may run to, which keeps the work linear.
const MAX_ARGUMENT_TOKENS: usize = 120;

impl Reader<'_> {
    /// The position after the type arguments or parameters at `at`; `at` itself if there are none.
    pub(super) fn after_angles(&self, start: usize) -> usize {
        let mut depth = 0;
        for at in self.tokens.level(start..usize::MAX).take(MAX_ARGUMENT_TOKENS) {
            match self.tokens.kind(at) {
                Tok::Less => depth += 1,
                _ if depth == 0 => break,
                Tok::Greater if depth == 1 => return at + 1,
                Tok::Greater => depth -= 1,
                Tok::Word | Tok::Comma | Tok::Dot | Tok::Question | Tok::OpenParen => {}
                _ => break,
            }
        }
        start
    }

    /// The position after the type that starts here, if one may.
    fn after_type(&self, start: usize) -> Option<usize> {
        let tokens = &self.tokens;
        let past_mark = |at| if tokens.kind(at) == Tok::Question { at + 1 } else { at };
        let mut at = match (tokens.kind(start), tokens.kind(start + 1)) {
            (Tok::OpenParen, _) => past_mark(tokens.after(start)),
            (Tok::Word, _) if tokens.text(start) == "Function" => start,
            (Tok::Word, _) if tokens.text(start) == "void" => start + 1,
            (Tok::Word, _) if is_keyword(tokens.text(start)) => return None,
            (Tok::Word, Tok::Dot) => past_mark(self.after_angles(start + 3)),
            (Tok::Word, _) => past_mark(self.after_angles(start + 1)),
            _ => return None,
        };
        while tokens.text(at) == "Function" {
            at = self.after_angles(at + 1);
            at = past_mark(if tokens.kind(at) == Tok::OpenParen { tokens.after(at) } else { at });
        }
        Some(at)
    }

    /// The position of the name that follows a type at `start`, if both are there.
    pub(super) fn name_after_type(&self, start: usize) -> Option<usize> {
        let is_name = |&at: &usize| {
            let text = self.tokens.text(at);
            self.tokens.kind(at) == Tok::Word
                && (!is_keyword(text) || matches!(text, "this" | "super"))
        };
        self.after_type(start).filter(is_name)
    }

    /// Records the names in a written type, and gives a value of it.
    pub(super) fn typed(&mut self, run: Range<usize>) -> Expr {
        let of = self.named_type(run, Role::Type);
        self.out.instance(of)
    }

    /// Records the names in a run of types, and gives the type that it starts with.
    pub(super) fn named_type(&mut self, run: Range<usize>, role: Role) -> Expr {
        let (mut named, mut previous) = (Vec::new(), Expr::Unknown);
        for at in run.clone() {
            let (text, next) = (self.tokens.text(at), self.tokens.kind(at + 1));
            if self.tokens.kind(at) != Tok::Word {
                continue;
            }
            let role = match next {
                Tok::Dot => Role::Qualifier,
                _ if named.is_empty() => role,
                _ => Role::Type,
            };
            // The parameters of a function type and the fields of a record have names too.
            let is_type = text.trim_start_matches(['_', '$']).starts_with(char::is_uppercase);
            previous = if self.tokens.kind_before(at) == Tok::Dot {
                let word = self.word(at);
                self.out.member(previous, word, role)
            } else if (is_type || next == Tok::Dot) && self.locals.get(text).is_none() {
                let word = self.word(at);
                self.out.bare(word, role)
            } else {
                Expr::Unknown
            };
            named.extend((next != Tok::Dot).then_some(previous));
        }
        let is_plain = || run.clone().all(|at| self.tokens.kind(at) != Tok::OpenParen);
        match (self.tokens.text(run.start), named.as_slice()) {
            ("Object" | "Function", _) | (_, []) => Expr::Unknown,
            _ if !is_plain() => Expr::Unknown,
            ("List" | "Set" | "Iterable", &[_, item]) => self.out.node(Node::Sequence(item)),
            (_, &[first, ..]) => first,
        }
    }

    /// Reads the type parameters at `start`, if there are any, and gives the position after them.
    pub(super) fn type_parameters(&mut self, start: usize) -> usize {
        let (end, mut depth) = (self.after_angles(start), 0);
        for at in start..end {
            match self.tokens.kind(at) {
                Tok::Less | Tok::OpenParen => depth += 1,
                Tok::Greater | Tok::CloseParen => depth -= 1,
                _ => {}
            }
            if depth == 1 && matches!(self.tokens.kind(at), Tok::Less | Tok::Comma) {
                self.locals.set(self.tokens.text(at + 1), Expr::Unknown);
            }
        }
        self.named_type(start..end, Role::Type);
        end
    }

    /// Reads the parameters in the brackets at `open`.
    pub(super) fn parameters(&mut self, open: usize) {
        let Range { start: mut at, end } = self.tokens.inside(open);
        while at < end {
            at = match (self.tokens.kind(at), self.tokens.text(at)) {
                (Tok::OpenBrace | Tok::OpenSquare, _) => {
                    self.parameters(at);
                    self.tokens.after(at)
                }
                (Tok::At, _) => self.annotation(at),
                (Tok::Comma, _) | (_, "required" | "final" | "var" | "covariant") => at + 1,
                _ => self.parameter(at, end).max(at + 1),
            };
        }
    }

    fn parameter(&mut self, start: usize, limit: usize) -> usize {
        let name = self.name_after_type(start).unwrap_or(start);
        let value = self.typed(start..name);
        let end = self.end_of_value(name..limit);
        if self.tokens.kind(name + 1) == Tok::Dot {
            // `this.name` sets a field, and stands for it.
            self.code(name..end);
        } else {
            self.locals.set(self.tokens.text(name), value);
            let default = self.tokens.find(name..end, &[Tok::Assign]);
            self.named_type(name + 1..default, Role::Type);
            self.code(default..end);
        }
        end
    }

    /// The position of the comma or semicolon that ends a value.
    pub(super) fn end_of_value(&self, run: Range<usize>) -> usize {
        let mut at = run.start;
        while at < run.end && !matches!(self.tokens.kind(at), Tok::Comma | Tok::Semicolon) {
            at = self.after_angles(at).max(self.tokens.after(at));
        }
        at.min(run.end)
    }
}
