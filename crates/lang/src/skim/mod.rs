//! Tokens with their brackets paired, for readers that build no tree and tell a declaration by its
//! shape.

mod lexer;

use std::ops::Range;

use sextant_facts::{Mark, MarkKind, Span};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Word};

pub(crate) use self::lexer::{Lexer, Tok};
use crate::by_name::unbound_builder;
use crate::descent::Token;

/// The tokens of a file. Any position may be asked about; past the last lies [`Tok::End`].
pub(crate) struct Tokens<'t> {
    text: &'t str,
    all: Vec<Token<Tok>>,
    marks: Vec<Mark>,
    /// Each quote, comment and bracket that lacks its partner, in order.
    pub(crate) errors: Vec<SyntaxError>,
}

impl<'t> Tokens<'t> {
    /// `strings` are those that the lexer met, of which some may run over several lines.
    pub(crate) fn new(lexer: Lexer<'t>, strings: &[Span]) -> Self {
        let (text, lexed) = (lexer.text, lexer.finish());
        let comments = lexed.comments.iter().map(|&span| Mark { kind: MarkKind::Comment, span });
        let long = strings.iter().filter(|span| span.of(text).contains('\n'));
        let long = long.map(|&span| Mark { kind: MarkKind::MultilineString, span });
        let marks = comments.chain(long).collect();
        let mut tokens = Self { text, all: lexed.tokens, marks, errors: lexed.errors };
        tokens.report_unpaired();
        tokens.errors.sort_by_key(|error| error.span);
        tokens
    }

    fn report_unpaired(&mut self) {
        let mut closers = Vec::new();
        for (at, token) in self.all.iter().enumerate() {
            let problem = match token.kind {
                _ if token.closer != 0 => {
                    closers.push(token.closer as usize);
                    continue;
                }
                Tok::OpenParen | Tok::OpenSquare | Tok::OpenBrace => "is never closed",
                Tok::CloseParen | Tok::CloseSquare | Tok::CloseBrace
                    if closers.pop_if(|closer| *closer == at).is_none() =>
                {
                    "closes nothing"
                }
                _ => continue,
            };
            let message = format!("this `{}` {problem}", token.span.of(self.text));
            self.errors.push(SyntaxError { span: token.span, message });
        }
    }

    /// A builder that knows what the lexer has found.
    pub(crate) fn builder(&mut self) -> Builder<'t> {
        let mut out = unbound_builder(self.text);
        out.facts.has_syntax_errors = !self.errors.is_empty();
        out.facts.marks = std::mem::take(&mut self.marks);
        out
    }

    pub(crate) fn whole(&self) -> Range<usize> {
        0..self.all.len() - 1
    }

    #[inline]
    pub(crate) fn kind(&self, at: usize) -> Tok {
        self.all.get(at).map_or(Tok::End, |token| token.kind)
    }

    #[inline]
    pub(crate) fn kind_before(&self, at: usize) -> Tok {
        self.kind(at.wrapping_sub(1))
    }

    #[inline]
    pub(crate) fn text(&self, at: usize) -> &'t str {
        self.all.get(at).map_or("", |token| token.span.of(self.text))
    }

    #[inline]
    pub(crate) fn starts_line(&self, at: usize) -> bool {
        self.all.get(at).is_none_or(|token| token.starts_line)
    }

    /// The text that a run of tokens covers.
    pub(crate) fn span(&self, run: Range<usize>) -> Span {
        let last = self.all.len() - 1;
        let start = self.all[run.start.min(last)].span.start;
        Span::new(start, self.all[run.end.saturating_sub(1).min(last)].span.end.max(start))
    }

    #[inline]
    pub(crate) fn span_at(&self, at: usize) -> Span {
        self.span(at..at + 1)
    }

    /// A token less its quotes.
    pub(crate) fn contents(&self, at: usize) -> Span {
        let (span, text) = (self.span_at(at), self.text(at));
        if !matches!(self.kind(at), Tok::Text | Tok::QuotedName) {
            return span;
        }
        let inner = text.trim_start_matches(['"', '\'', '`', '[']);
        let start = span.end - inner.len() as u32;
        Span::new(start, start + inner.trim_end_matches(['"', '\'', '`', ']']).len() as u32)
    }

    /// What a name or a string says.
    pub(crate) fn name(&self, at: usize) -> &'t str {
        self.contents(at).of(self.text)
    }

    pub(crate) fn word(&self, out: &mut Builder<'t>, at: usize) -> Word {
        let span = self.contents(at);
        out.word(span.of(self.text), span.start)
    }

    /// The position after this token, or after the whole group that it opens.
    #[inline]
    pub(crate) fn after(&self, at: usize) -> usize {
        self.all.get(at).map_or(at, |token| at.max(token.closer as usize)) + 1
    }

    /// What lies between the bracket at `at` and its partner.
    pub(crate) fn inside(&self, at: usize) -> Range<usize> {
        at + 1..(self.after(at) - 1).max(at + 1)
    }

    /// The positions in a run, stepping over groups.
    pub(crate) fn level(&self, run: Range<usize>) -> impl Iterator<Item = usize> + use<'_, 't> {
        let all = std::iter::successors(Some(run.start), |&at| Some(self.after(at)));
        all.take_while(move |&at| at < run.end)
    }

    /// The first token of one of these kinds that is in no group, or else the end of the run.
    pub(crate) fn find(&self, run: Range<usize>, kinds: &[Tok]) -> usize {
        self.level(run.clone()).find(|&at| kinds.contains(&self.kind(at))).unwrap_or(run.end)
    }

    /// The parts of a run that its commas leave.
    pub(crate) fn parts(&self, mut run: Range<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        while !run.is_empty() {
            let end = self.find(run.clone(), &[Tok::Comma]);
            parts.push(run.start..end);
            run.start = end + 1;
        }
        parts
    }
}
