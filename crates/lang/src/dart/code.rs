//! Statements and expressions: the names that they use, and the variables that hide them.

use std::ops::Range;

use sextant_facts::{Expr, MarkKind, Node, Role};

use super::Reader;
use crate::locals::result_of;
use crate::skim::Tok;

#[rustfmt::skip]
pub(super) fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "as" | "assert" | "async" | "await" | "break" | "case" | "catch" | "const" | "continue"
        | "default" | "do" | "else" | "false" | "final" | "finally" | "for" | "if" | "in" | "is"
        | "late" | "new" | "null" | "rethrow" | "return" | "super" | "switch" | "sync" | "this"
        | "throw" | "true" | "try" | "var" | "void" | "when" | "while" | "yield"
    )
}

impl Reader<'_> {
    /// Reads a run of code, and gives its value if it is one chain of names and calls.
    pub(super) fn code(&mut self, run: Range<usize>) -> Expr {
        let (mut at, mut chain, mut is_one_chain) = (run.start, None, true);
        while at < run.end {
            if chain.is_none()
                && let Some(end) = self.local_declaration(at..run.end)
            {
                (at, is_one_chain) = (end, false);
                continue;
            }
            let is_ignored = matches!(self.tokens.text(at), "new" | "const" | "!");
            (at, chain) = self.step(at, chain);
            is_one_chain &= chain.is_some() || is_ignored;
        }
        chain.filter(|_| is_one_chain).unwrap_or_default()
    }

    /// Reads the next piece of a chain, and gives the position after it and the value so far.
    fn step(&mut self, at: usize, chain: Option<Expr>) -> (usize, Option<Expr>) {
        let (text, after) = (self.tokens.text(at), self.tokens.after(at));
        let value = match (self.tokens.kind(at), chain) {
            (Tok::Word, _) if self.tokens.kind_before(at) == Tok::Dot => {
                let (word, role) = (self.word(at), self.role(at));
                Some(self.out.member(chain.unwrap_or_default(), word, role))
            }
            (Tok::Word, _) if is_keyword(text) => self.keyword(at),
            (Tok::Word, _) if self.is_label(at) => None,
            (Tok::Word, _) => Some(self.locals.get(text).unwrap_or_else(|| {
                let (word, role) = (self.word(at), self.role(at));
                self.out.bare(word, role)
            })),
            // What a cascade goes on with is not the last value.
            (Tok::Dot, _) if text.ends_with("..") => None,
            (Tok::Dot, _) => chain,
            (Tok::Other, _) if text == "!" => chain,
            (Tok::Less, _) if self.is_called(at) || chain.is_none() => {
                let end = self.after_angles(at).max(after);
                self.named_type(at..end, Role::Type);
                return (end, chain);
            }
            (Tok::OpenParen, None) if self.opens_closure(at) => {
                self.parameters(at);
                None
            }
            (Tok::OpenParen, Some(callee)) => {
                self.arguments(at, callee);
                Some(result_of(&mut self.out, callee))
            }
            (Tok::OpenParen, None) => {
                let value = self.code(self.tokens.inside(at));
                Some(value).filter(|_| !self.is_header(at))
            }
            (Tok::OpenSquare, _) => {
                self.code(self.tokens.inside(at));
                Some(self.out.derive(chain.unwrap_or_default(), Node::Index))
            }
            (Tok::OpenBrace, _) => {
                self.scoped(|this| _ = this.code(this.tokens.inside(at)));
                None
            }
            _ => None,
        };
        (after, value)
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outside = self.locals.checkpoint();
        work(self);
        self.locals.restore(outside);
    }

    fn keyword(&mut self, at: usize) -> Option<Expr> {
        match (self.tokens.text(at), self.this) {
            ("super", Expr::Symbol(class)) => return Some(self.out.node(Node::Super(class))),
            ("this", this) => return Some(self.out.instance(this)),
            ("if" | "for" | "while" | "case" | "catch", _) => {
                self.out.mark(MarkKind::Branch, self.tokens.span_at(at));
            }
            _ => {}
        }
        None
    }

    fn role(&self, name: usize) -> Role {
        match self.tokens.kind(name + 1) {
            _ if self.is_called(name + 1) => Role::Call,
            Tok::Assign => Role::Write,
            _ if matches!(self.tokens.text(name.wrapping_sub(1)), "is" | "as" | "on") => Role::Type,
            _ => Role::Read,
        }
    }

    /// Whether arguments start here, with or without those that are types.
    fn is_called(&self, at: usize) -> bool {
        let open = self.after_angles(at);
        self.tokens.kind(open) == Tok::OpenParen
            || (open > at && self.tokens.kind(open) == Tok::Dot)
    }

    /// The `name` of `name: value`, or the `on` of `on Error catch`.
    fn is_label(&self, at: usize) -> bool {
        match (self.tokens.kind_before(at), self.tokens.kind(at + 1)) {
            (Tok::OpenParen | Tok::Comma, Tok::Colon) => {
                self.tokens.text(at).starts_with(char::is_lowercase)
            }
            (Tok::CloseBrace, Tok::Word) => self.tokens.text(at) == "on",
            _ => false,
        }
    }

    fn is_header(&self, open: usize) -> bool {
        matches!(self.tokens.text(open.wrapping_sub(1)), "if" | "for" | "while" | "switch")
    }

    fn opens_closure(&self, open: usize) -> bool {
        let next = self.tokens.after(open);
        (matches!(self.tokens.kind(next), Tok::Arrow | Tok::OpenBrace)
            || matches!(self.tokens.text(next), "async" | "sync"))
            && !self.is_header(open)
    }

    /// A constructor's named argument usually sets the field of that name.
    fn arguments(&mut self, open: usize, callee: Expr) {
        let inside = self.tokens.inside(open);
        let is_class = matches!(callee, Expr::Reference(id)
            if self.out.facts[self.out.facts[id].name].trim_start_matches('_').starts_with(char::is_uppercase));
        let labels = self.tokens.level(inside.clone()).filter(|&at| is_class && self.is_label(at));
        for label in labels.collect::<Vec<_>>() {
            let (made, word) = (self.out.instance(callee), self.word(label));
            self.out.member(made, word, Role::Key);
        }
        self.scoped(|this| _ = this.code(inside));
    }

    /// Reads the variable or function that is declared here, if one is, up to where code goes on.
    fn local_declaration(&mut self, run: Range<usize>) -> Option<usize> {
        let (start, before) = (run.start, self.tokens.kind_before(run.start));
        let has_keyword =
            matches!(self.tokens.text(start.wrapping_sub(1)), "final" | "var" | "late");
        let may_start = matches!(before, Tok::Semicolon | Tok::OpenBrace | Tok::CloseBrace)
            || matches!(self.tokens.text(start.wrapping_sub(1)), "const" | "case")
            || (before == Tok::OpenParen && self.tokens.text(start.wrapping_sub(2)) == "for");
        if !has_keyword && (!may_start || self.is_label(start)) {
            return None;
        }
        // `a ? b : c` starts like a variable of the type `a?`.
        let ends_name = |&name: &usize| match self.tokens.kind(name + 1) {
            Tok::Assign | Tok::Semicolon | Tok::Comma | Tok::CloseParen => true,
            Tok::OpenParen => self.opens_closure(name + 1),
            _ => has_keyword || self.tokens.kind_before(name) != Tok::Question,
        };
        let typed_name =
            self.name_after_type(start).filter(|&name| name < run.end).filter(ends_name);
        let name = match (typed_name, self.tokens.kind(start), self.tokens.kind(start + 1)) {
            (Some(name), ..) => name,
            (_, Tok::Word, Tok::OpenParen | Tok::Dot) => return None,
            (_, Tok::Word, Tok::Assign) if !is_keyword(self.tokens.text(start)) => {
                Some(start).filter(|_| has_keyword || before == Tok::Word)?
            }
            (_, Tok::Word, _) if has_keyword && !is_keyword(self.tokens.text(start)) => start,
            (_, Tok::OpenParen | Tok::OpenSquare | Tok::OpenBrace, _) if has_keyword => {
                self.parameters(start);
                return Some(self.tokens.after(start));
            }
            _ => return None,
        };
        let written = typed_name.map(|_| self.typed(start..name));
        let (mut end, mut value) = (name + 1, Expr::Unknown);
        if matches!(self.tokens.text(end), "=" | "in") {
            // Stopping at the next variable keeps the work linear.
            let stops = |&at: &usize| matches!(self.tokens.text(at), "=" | "in" | ";");
            let limit = self.tokens.level(name + 2..run.end).find(stops).unwrap_or(run.end);
            end = self.end_of_value(end..limit).max(end);
            value = self.code(name + 2..end);
            if self.tokens.text(name + 1) == "in" {
                value = self.out.derive(value, Node::Element);
            }
        }
        let is_function = self.tokens.kind(name + 1) == Tok::OpenParen;
        self.locals.set(self.tokens.text(name), written.filter(|_| !is_function).unwrap_or(value));
        Some(end)
    }
}
