//! The parts of a lexer that languages with braces have in common.

use memchr::{memchr, memchr_iter, memchr3};
use sextant_facts::Span;
use sextant_syntax::SyntaxError;

/// A language's kinds of token.
pub(crate) trait TokenKind: Copy + PartialEq {
    const END: Self;
    const COMMA: Self;
    const SEMICOLON: Self;
    /// Each is the opening bracket and the closing one.
    const PARENS: [Self; 2];
    const SQUARES: [Self; 2];
    const BRACES: [Self; 2];

    /// Whether a message should call it "a string" and not quote it.
    fn is_string(self) -> bool;
}

#[derive(Clone, Copy)]
pub(crate) struct Token<T> {
    pub(crate) kind: T,
    /// A line ends between the token before it and this one.
    pub(crate) starts_line: bool,
    pub(crate) span: Span,
    /// For an opening bracket, the position of its partner. Otherwise 0.
    pub(crate) closer: u32,
}

pub(crate) struct Lexed<T> {
    pub(crate) tokens: Vec<Token<T>>,
    pub(crate) comments: Vec<Span>,
    pub(crate) errors: Vec<SyntaxError>,
    /// How many more braces open than close.
    pub(crate) open_braces: i32,
}

/// Collects tokens. The language looks at what [`Self::next`] gives, and takes some of it.
pub(crate) struct Lexer<'t, T> {
    pub(crate) text: &'t str,
    /// The offset of what is not yet taken.
    pub(crate) at: usize,
    pub(crate) starts_line: bool,
    pub(crate) lexed: Lexed<T>,
    /// The positions of the brackets that are open.
    open: Vec<u32>,
}

impl<'t, T: TokenKind> Lexer<'t, T> {
    pub(crate) fn new(text: &'t str) -> Self {
        let (tokens, comments, errors) = (Vec::with_capacity(text.len() / 6), vec![], vec![]);
        let lexed = Lexed { tokens, comments, errors, open_braces: 0 };
        Self { text, at: 0, starts_line: true, lexed, open: Vec::new() }
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Skips white space and gives the rest, unless the text ends there.
    #[inline]
    pub(crate) fn next(&mut self) -> Option<&'t [u8]> {
        let mut rest = self.rest();
        while let [byte @ (b' ' | b'\t' | b'\n' | b'\r' | b'\x0c'), after @ ..] = rest {
            self.starts_line |= *byte == b'\n';
            rest = after;
        }
        self.at = self.text.len() - rest.len();
        (!rest.is_empty()).then_some(rest)
    }

    /// Takes a token. It must end between two characters.
    #[inline]
    pub(crate) fn push(&mut self, kind: T, length: usize) {
        let (span, starts_line) = ((self.at..self.at + length).into(), self.starts_line);
        (self.at, self.starts_line) = (self.at + length, false);
        if kind == T::PARENS[0] || kind == T::SQUARES[0] || kind == T::BRACES[0] {
            self.lexed.open_braces += i32::from(kind == T::BRACES[0]);
            self.open.push(self.lexed.tokens.len() as u32);
        } else if kind == T::PARENS[1] || kind == T::SQUARES[1] || kind == T::BRACES[1] {
            self.close(kind);
        }
        self.lexed.tokens.push(Token { kind, starts_line, span, closer: 0 });
    }

    /// A `}` gives up on the other brackets that are open inside it. They close nothing but their own.
    fn close(&mut self, kind: T) {
        let tokens = &mut self.lexed.tokens;
        if kind == T::BRACES[1] {
            self.lexed.open_braces -= 1;
            while self.open.pop_if(|at| tokens[*at as usize].kind != T::BRACES[0]).is_some() {}
        }
        let pairs = [T::PARENS, T::SQUARES, T::BRACES];
        if let Some(at) = self.open.pop_if(|at| pairs.contains(&[tokens[*at as usize].kind, kind]))
        {
            tokens[at as usize].closer = tokens.len() as u32;
        }
    }

    /// The kind of the latest token.
    #[inline]
    pub(crate) fn last(&self) -> Option<T> {
        self.lexed.tokens.last().map(|token| token.kind)
    }

    /// The length of the rest of this line, less its end.
    pub(crate) fn line_length(&self) -> usize {
        memchr(b'\n', self.rest()).unwrap_or(self.rest().len())
    }

    /// The length of the `//` or `/*` comment that is next.
    pub(crate) fn comment_length(&mut self, nests: bool) -> usize {
        let rest = self.rest();
        if rest.get(1) != Some(&b'*') {
            return self.line_length();
        }
        // What lies before `read` belongs to an earlier `/*` or `*/`.
        let (mut depth, mut read) = (0, 0);
        for slash in memchr_iter(b'/', rest) {
            if slash > read && rest[slash - 1] == b'*' {
                (depth, read) = (depth - 1, slash + 1);
                if depth == 0 {
                    return read;
                }
            } else if (nests || slash == 0) && rest.get(slash + 1) == Some(&b'*') {
                (depth, read) = (depth + 1, slash + 2);
            }
        }
        self.error(self.at, "this comment is never closed");
        rest.len()
    }

    /// Takes the `//` or `/*` comment that is next.
    pub(crate) fn comment(&mut self, nests: bool) {
        let length = self.comment_length(nests);
        self.skip_as_comment(length);
    }

    pub(crate) fn skip_as_comment(&mut self, length: usize) {
        self.starts_line = self.starts_line || self.rest()[..length].contains(&b'\n');
        self.lexed.comments.push((self.at..self.at + length).into());
        self.at += length;
    }

    /// The length of the next `prefix` bytes and the quoted text after them, which ends on this
    /// line. `escapes` lists what may follow a backslash.
    pub(crate) fn quoted_length(&mut self, prefix: usize, escapes: &[u8]) -> usize {
        let rest = self.rest();
        let (quote, mut length) = (rest[prefix], prefix + 1);
        loop {
            length += memchr3(quote, b'\\', b'\n', &rest[length..]).unwrap_or(rest.len() - length);
            match rest[length..] {
                [b'\\', next, ..] if next == quote || escapes.contains(&next) => length += 2,
                [b'\\', ..] => {
                    self.error(self.at + length, "unknown escape sequence");
                    length += 1;
                }
                [] | [b'\n', ..] => {
                    self.error(self.at + prefix, "this quote is never closed");
                    return length;
                }
                _ => return length + 1,
            }
        }
    }

    /// Reports the one-byte character at `at`.
    #[cold]
    pub(crate) fn error(&mut self, at: usize, message: &str) {
        let span = (at..at + 1).into();
        self.lexed.errors.push(SyntaxError { span, message: message.to_owned() });
    }

    pub(crate) fn finish(mut self) -> Lexed<T> {
        (self.at, self.starts_line) = (self.text.len(), true);
        self.push(T::END, 0);
        self.lexed
    }
}

const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// How many of the first bytes are letters, digits, `_`, beyond ASCII, or among `also`.
#[inline]
pub(crate) fn word_length(rest: &[u8], also: &[u8]) -> usize {
    let is_part = |byte: &u8| IS_WORD[usize::from(*byte)] || also.contains(byte);
    rest.iter().position(|byte| !is_part(byte)).unwrap_or(rest.len())
}
