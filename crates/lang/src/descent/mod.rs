//! What our recursive-descent parsers share: tokens, a cursor that builds a tree, and recovery.
//!
//! A language names its own instance, `type Parser<'p> = descent::Parser<'p, Tok, Kind, State>`, and
//! writes its grammar as methods of that. A parser always makes a tree, and says where it had to
//! guess. It may recurse freely, because `sextant_syntax` sizes the stack by the text.

mod lexer;
mod recovery;

use sextant_facts::{Span, Unparsed};
use sextant_syntax::SyntaxError;

pub(crate) use self::lexer::{Lexed, Lexer, Token, TokenKind, word_length};
use self::recovery::Layout;
use crate::tree::{BottomUp, Parsed};

/// A cursor over tokens of kind `T` that builds nodes of kind `K`. `S` is the grammar's own state.
pub(crate) struct Parser<'p, T, K, S = ()> {
    pub(crate) text: &'p str,
    /// The last is [`TokenKind::END`].
    pub(crate) tokens: Vec<Token<T>>,
    /// The position of the next token.
    pub(crate) at: usize,
    pub(crate) tree: BottomUp<K>,
    pub(crate) state: S,
    /// This statement has had an error, so any more in it are likely to be echoes.
    pub(crate) is_lost: bool,
    comments: Vec<Span>,
    errors: Vec<SyntaxError>,
    layout: Layout,
    /// How many more tokens may be read twice.
    fuel: usize,
}

/// Where a node starts, in the tree and in the text.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) row: usize,
    pub(crate) offset: u32,
}

/// How often each token may be read again on average, which keeps the work linear.
const REREADS: usize = 32;

impl<'p, T: TokenKind, K: Copy, S> Parser<'p, T, K, S> {
    pub(crate) fn new(text: &'p str, lexed: Lexed<T>, state: S) -> Self {
        let Lexed { tokens, comments, errors, open_braces } = lexed;
        Self {
            text,
            tree: BottomUp::new(tokens.len()),
            fuel: (tokens.len() + 1000) * REREADS,
            tokens,
            at: 0,
            state,
            is_lost: false,
            comments,
            errors,
            layout: Layout::new(open_braces),
        }
    }

    /// A parse that ran out of fuel proves nothing, neither by its errors nor by what it lacks.
    pub(crate) fn into_parsed(mut self) -> Result<Parsed<K>, Unparsed> {
        if self.is_spent() {
            return Err(Unparsed::TooDeep);
        }
        self.errors.sort_by_key(|error| error.span.start);
        Ok(Parsed { tree: self.tree.finish(), comments: self.comments, errors: self.errors })
    }

    #[inline]
    pub(crate) fn peek(&self) -> T {
        self.tokens[self.at].kind
    }

    /// The kind of the token that is `ahead` of the next one.
    #[inline]
    pub(crate) fn nth(&self, ahead: usize) -> T {
        self.kind_at(self.at + ahead)
    }

    #[inline]
    pub(crate) fn kind_at(&self, at: usize) -> T {
        self.tokens.get(at).map_or(T::END, |token| token.kind)
    }

    #[inline]
    pub(crate) fn text_at(&self, at: usize) -> &'p str {
        self.tokens.get(at).map_or("", |token| token.span.of(self.text))
    }

    /// Whether the next token is spelled so. It tells a keyword that is also a name.
    #[inline]
    pub(crate) fn is_word(&self, word: &str) -> bool {
        self.text_at(self.at) == word
    }

    /// Whether the token at `at` follows the one before it with no space, as in `>>`.
    #[inline]
    pub(crate) fn is_joined(&self, at: usize) -> bool {
        let pair = self.tokens.get(at.wrapping_sub(1)).zip(self.tokens.get(at));
        pair.is_some_and(|(before, token)| before.span.end == token.span.start)
    }

    /// The position after the partner of the opening bracket at `at`, if it has one.
    #[inline]
    pub(crate) fn after_brackets(&self, at: usize) -> Option<usize> {
        self.tokens.get(at).filter(|it| it.closer != 0).map(|it| it.closer as usize + 1)
    }

    #[inline]
    pub(crate) fn bump(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    #[inline]
    pub(crate) fn eat(&mut self, kind: T) -> bool {
        // Not `self.at += usize::from(is_there)`: Rust 1.94 to 1.96.0 can drop a comparison that is
        // both cast and branched on (rust-lang/rust#158206; see `tools/compiler_check.rs`).
        if self.peek() != kind {
            return false;
        }
        self.bump();
        true
    }

    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        if !self.is_word(word) {
            return false;
        }
        self.bump();
        true
    }

    #[inline]
    pub(crate) fn expect(&mut self, kind: T, what: &str) {
        if !self.eat(kind) {
            self.expected(what);
        }
    }

    #[cold]
    pub(crate) fn expected(&mut self, what: &str) {
        if self.is_lost {
            return;
        }
        let found = match self.text_at(self.at) {
            _ if self.peek() == T::END => "the end of the file".to_owned(),
            "" => "the end of the line".to_owned(),
            _ if self.peek().is_string() => "a string".to_owned(),
            text => format!("`{text}`"),
        };
        self.error(format!("expected {what}, found {found}"));
    }

    /// Reports the next token.
    pub(crate) fn error(&mut self, message: impl Into<String>) {
        self.error_at(self.tokens[self.at].span, message);
    }

    #[cold]
    pub(crate) fn error_at(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.is_lost, true) {
            self.errors.push(SyntaxError { span, message: message.into() });
        }
    }

    #[inline]
    pub(crate) fn start(&self) -> Start {
        Start { row: self.tree.len(), offset: self.tokens[self.at].span.start }
    }

    /// Makes a node of all that was parsed since `start`.
    #[inline]
    pub(crate) fn finish(&mut self, start: Start, kind: K) {
        let end = self.tokens[self.at.saturating_sub(1)].span.end.max(start.offset);
        self.tree.wrap(start.row, kind, Span::new(start.offset, end));
    }

    #[inline]
    pub(crate) fn node(&mut self, kind: K, inside: impl FnOnce(&mut Self)) {
        let start = self.start();
        inside(self);
        self.finish(start, kind);
    }

    /// Makes a node of the next token.
    #[inline]
    pub(crate) fn leaf(&mut self, kind: K) {
        self.node(kind, Self::bump);
    }

    /// Parses a node, and names its place in its parent.
    #[inline]
    pub(crate) fn field(&mut self, name: &'static str, parse: impl FnOnce(&mut Self)) {
        let start = self.start();
        parse(self);
        self.label_since(start, name);
    }

    /// Names the place of the latest node, if there has been one since `start`.
    #[inline]
    pub(crate) fn label_since(&mut self, start: Start, field: &'static str) {
        if self.tree.len() > start.row {
            self.tree.label(field);
        }
    }

    /// Keeps what `parse` reads if it says yes and meets no error. Otherwise it is undone, all but
    /// changes to `state`.
    pub(crate) fn attempt(&mut self, parse: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.is_spent() {
            return false;
        }
        let (at, rows, errors, layout) = (self.at, self.tree.len(), self.errors.len(), self.layout);
        let was_lost = std::mem::take(&mut self.is_lost);
        let is_kept = parse(self) && self.errors.len() == errors;
        self.is_lost = was_lost;
        if !is_kept {
            self.spend(self.at.saturating_sub(at));
            self.tree.truncate(rows);
            self.errors.truncate(errors);
            (self.at, self.layout) = (at, layout);
        }
        is_kept
    }

    /// Pays for looking so many tokens ahead.
    #[inline]
    pub(crate) fn spend(&mut self, tokens: usize) {
        self.fuel = self.fuel.saturating_sub(tokens);
    }

    /// Whether looking ahead has cost too much, and must stop.
    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        self.fuel == 0
    }
}
