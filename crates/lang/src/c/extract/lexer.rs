//! Cuts C and C++ into tokens.

use memchr::{memchr, memchr3, memmem};
use sextant_facts::{Mark, MarkKind, Span};

use super::tokens::{Tok, Token, c_keyword};
use sextant_syntax::SyntaxError;

const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

pub(super) struct Lexer<'t> {
    text: &'t [u8],
    at: usize,
    /// Comments, and strings of several lines.
    pub(super) marks: Vec<Mark>,
    pub(super) errors: Vec<SyntaxError>,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text: text.as_bytes(), at: 0, marks: Vec::new(), errors: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Token {
        loop {
            self.skip(|byte| byte == b' ' || byte == b'\t');
            let start = self.at;
            let Some(&byte) = self.text.get(start) else { return self.token(Tok::End, start) };
            self.at += 1;
            let kind = match (byte, self.peek()) {
                (b'0'..=b'9', _) => self.number(),
                _ if IS_WORD[usize::from(byte)] => self.word(start),
                (b'\n', _) => Tok::Newline,
                (b'(', _) => Tok::OpenParen,
                (b'[', _) => Tok::OpenSquare,
                (b'{', _) => Tok::OpenBrace,
                (b')' | b']', _) => Tok::Close,
                (b'}', _) => Tok::CloseBrace,
                (b';', _) => Tok::Semicolon,
                (b',', _) => Tok::Comma,
                (b'"' | b'\'', _) => self.quoted(byte, start),
                (b'/', b'/' | b'*') => {
                    self.comment(start);
                    continue;
                }
                (b'\\', _) => {
                    self.skip(|byte| byte == b' ' || byte == b'\t');
                    if self.peek() == b'\n' {
                        self.at += 1;
                    }
                    continue;
                }
                (b':', b':') => self.pair(Tok::Scope),
                (b'-', b'>') => self.pair(Tok::Dot),
                (b'=' | b'!' | b'<', b'=') | (b'<', b'<') | (b'.', b'.') => self.pair(Tok::Other),
                (b'#', b'#') => self.pair(Tok::Hash),
                (b'#', _) => Tok::Hash,
                (b':', _) => Tok::Colon,
                (b'.', _) => Tok::Dot,
                (b'=', _) => Tok::Assign,
                (b'<', _) => Tok::Less,
                (b'>', _) => Tok::Greater,
                (b'*' | b'&' | b'^', _) => Tok::Pointer,
                (b'~', _) => Tok::Tilde,
                (b'@', _) => Tok::At,
                _ if byte.is_ascii_control() => continue,
                _ => Tok::Other,
            };
            return self.token(kind, start);
        }
    }

    #[inline]
    fn token(&self, kind: Tok, start: usize) -> Token {
        Token { kind, span: Span::from(start..self.at), closer: 0 }
    }

    #[inline]
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or_default()
    }

    #[inline]
    fn skip(&mut self, passes: impl Fn(u8) -> bool) {
        self.at += self.text[self.at..].iter().take_while(|&&byte| passes(byte)).count();
    }

    fn pair(&mut self, kind: Tok) -> Tok {
        self.at += 1;
        kind
    }

    #[inline]
    fn word(&mut self, start: usize) -> Tok {
        self.skip(|byte| IS_WORD[usize::from(byte)]);
        match (&self.text[start..self.at], self.peek()) {
            (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", b'"') => self.raw_string(start),
            (b"L" | b"u" | b"U" | b"u8", b'"' | b'\'') => Tok::Literal,
            (word, _) => c_keyword(word),
        }
    }

    fn number(&mut self) -> Tok {
        loop {
            self.skip(|byte| IS_WORD[usize::from(byte)] || byte == b'.');
            match self.text[self.at..] {
                [b'\'', digit, ..] if digit.is_ascii_hexdigit() => self.at += 1,
                _ => return Tok::Literal,
            }
        }
    }

    fn quoted(&mut self, quote: u8, start: usize) -> Tok {
        while let Some(found) = memchr3(quote, b'\\', b'\n', &self.text[self.at..]) {
            self.at += found;
            match self.text[self.at] {
                b'\\' => self.at = (self.at + 2).min(self.text.len()),
                b'\n' => break,
                _ => return self.pair(Tok::Literal),
            }
        }
        // A stray apostrophe is common in the assembly that headers share with C.
        if quote == b'"' {
            self.unclosed("string", start);
        }
        self.at = self.line_end();
        Tok::Literal
    }

    fn raw_string(&mut self, start: usize) -> Tok {
        let rest = &self.text[self.at + 1..];
        let Some(length) = memchr(b'(', &rest[..rest.len().min(17)]) else { return Tok::Word };
        self.run_to(&[b")", &rest[..length], b"\""].concat(), "string", start);
        if self.text[start..self.at].contains(&b'\n') {
            self.marks
                .push(Mark { kind: MarkKind::MultilineString, span: (start..self.at).into() });
        }
        Tok::Literal
    }

    fn comment(&mut self, start: usize) {
        if self.peek() == b'*' {
            self.at += 1;
            self.run_to(b"*/", "comment", start);
        } else {
            self.at = self.line_end();
            while self.text[self.at - 1] == b'\\' && self.at < self.text.len() {
                self.at += 1;
                self.at = self.line_end();
            }
        }
        self.marks.push(Mark { kind: MarkKind::Comment, span: (start..self.at).into() });
    }

    fn line_end(&self) -> usize {
        memchr(b'\n', &self.text[self.at..]).map_or(self.text.len(), |found| self.at + found)
    }

    fn run_to(&mut self, end: &[u8], what: &str, start: usize) {
        let rest = &self.text[self.at..];
        // Most are short, and not worth setting up a searcher for.
        let near = memchr::memchr_iter(end[end.len() - 1], rest).next().map(|last| last + 1);
        let near = near.filter(|&stop| rest[..stop].ends_with(end));
        match near.or_else(|| memmem::find(rest, end).map(|found| found + end.len())) {
            Some(length) => self.at += length,
            None => {
                self.unclosed(what, start);
                self.at = self.text.len();
            }
        }
    }

    fn unclosed(&mut self, what: &str, start: usize) {
        let message = format!("this {what} is never closed");
        self.errors.push(SyntaxError { span: (start..start + 1).into(), message });
    }
}
