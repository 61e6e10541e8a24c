//! Includes, macros, and the names that conditions test.

use std::ops::Range;

use sextant_facts::{Expr, Flags, ImportKind, Kind, ScopeKind, Span};

use super::Reader;
use super::tokens::Tok;

impl Reader<'_> {
    pub(super) fn directives(&mut self, directives: &[Range<usize>]) {
        let guard = directives.get(..2).filter(|pair| self.is_include_guard(&pair[0], &pair[1]));
        for line in
            directives.iter().skip(guard.map_or(0, <[_]>::len)).filter(|line| line.len() > 2)
        {
            let rest = line.start + 2..line.end;
            match self.text(line.start + 1) {
                "define" => self.define(line.start, rest),
                "include" | "include_next" | "import" => self.include(rest),
                "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "undef" => {
                    self.uses(rest)
                }
                _ => {}
            }
        }
    }

    fn is_include_guard(&self, test: &Range<usize>, definition: &Range<usize>) -> bool {
        (test.len(), definition.len()) == (3, 3)
            && (self.text(test.start + 1), self.text(definition.start + 1)) == ("ifndef", "define")
            && self.text(test.start + 2) == self.text(definition.start + 2)
    }

    fn include(&mut self, rest: Range<usize>) {
        let span = self.span(rest);
        let (kind, closer) = match span.of(self.text).as_bytes().first() {
            Some(b'"') => (ImportKind::File, '"'),
            Some(b'<') => (ImportKind::Static, '>'),
            _ => return,
        };
        if let Some((path, _)) = span.of(self.text)[1..].split_once(closer) {
            self.out.import(path, kind, span, false);
        }
    }

    fn define(&mut self, hash: usize, rest: Range<usize>) {
        let (name, span) = (rest.start, self.span(hash..rest.end));
        let mut body = name + 1;
        let is_joined = |at: usize| self.tokens[at].span.start == self.tokens[name].span.end;
        if body < rest.end && self.kind(body) == Tok::OpenParen && is_joined(body) {
            let close = (body..rest.end).find(|&at| self.kind(at) == Tok::Close);
            body = close.map_or(rest.end, |close| close + 1);
        }
        let word = self.word(name);
        let symbol = self.out.define(word, Kind::Macro, span, Flags::EXPORTED);
        if body > name + 1 {
            self.out.facts[symbol].header_end = self.tokens[body - 1].span.end;
        }
        if (body..rest.end).any(|at| self.kind(at) == Tok::Word) {
            for parameter in name + 1..body {
                self.locals.set(self.text(parameter), Expr::Unknown);
            }
            self.out.enter(ScopeKind::Function, Some(symbol));
            self.uses(body..rest.end);
            self.out.leave();
            self.forget_locals();
        }
    }

    /// The text that a run of tokens covers.
    pub(super) fn span(&self, run: Range<usize>) -> Span {
        match &self.tokens[run.start.min(self.tokens.len())..run.end.min(self.tokens.len())] {
            [] => Span::default(),
            tokens => Span::new(tokens[0].span.start, tokens[tokens.len() - 1].span.end),
        }
    }
}
