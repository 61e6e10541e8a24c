//! Text to tokens.

use memchr::memchr;

use super::directives::{Branches, Build};
use super::tokens::Tok;
use crate::descent::{self, Lexed, word_length};

pub(super) const ESCAPES: &[u8] = b"'\"\\0abefnrtvxuU";

pub(super) struct Lexer<'t, 'b> {
    pub(super) out: descent::Lexer<'t, Tok>,
    pub(super) build: Build<'b>,
    pub(super) branches: Branches<'t>,
    /// How many more brackets of any kind have opened than closed.
    pub(super) depth: i32,
}

pub(super) fn lex<'t>(text: &'t str, build: Build<'_>) -> (Lexed<Tok>, Branches<'t>) {
    let (out, branches) = (descent::Lexer::new(text), Branches::default());
    let mut lexer = Lexer { out, build, branches, depth: 0 };
    while let Some(rest) = lexer.out.next() {
        lexer.token(rest);
    }
    lexer.end_directives();
    (lexer.out.finish(), lexer.branches)
}

impl Lexer<'_, '_> {
    /// Takes the token, comment or directive that `rest` starts with.
    pub(super) fn token(&mut self, rest: &[u8]) {
        match rest {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] | [b'\\', b'u' | b'U', ..] => {
                self.word(rest, 0);
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.out.push(Tok::Number, number_length(rest));
            }
            [b'/', b'/' | b'*', ..] => self.out.comment(false),
            [b'"' | b'$', ..] | [b'@', b'"' | b'$', ..] => self.string(rest),
            [b'@', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'\\' | 0x80.., ..] => self.word(rest, 1),
            [b'\'', ..] => {
                let length = self.out.quoted_length(0, ESCAPES);
                self.out.push(Tok::Char, length);
            }
            [b'#', ..] if self.out.starts_line => self.directive(),
            [0x0b | 0x1a, ..] => self.out.at += 1,
            _ => match Tok::of_punctuation(rest) {
                Some((kind, length)) => {
                    match kind {
                        Tok::OpenParen | Tok::OpenSquare | Tok::OpenBrace => self.depth += 1,
                        Tok::CloseParen | Tok::CloseSquare | Tok::CloseBrace => self.depth -= 1,
                        _ => {}
                    }
                    self.out.push(kind, length);
                }
                None => self.unexpected(),
            },
        }
    }

    #[cold]
    pub(super) fn unexpected(&mut self) {
        self.out.error(self.out.at, "unexpected character");
        self.out.at += 1;
    }

    fn word(&mut self, rest: &[u8], prefix: usize) {
        let mut length = prefix + word_length(&rest[prefix..], b"");
        while let [b'\\', b'u' | b'U', after @ ..] = &rest[length..] {
            length += 2 + word_length(after, b"");
        }
        if !rest[..length].is_ascii() {
            let text = &self.out.text[self.out.at..self.out.at + length];
            let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
            let spaces = text.len() - text.trim_start_matches(is_space).len();
            if spaces > 0 {
                self.out.at += spaces;
                return;
            }
            length = text.find(is_space).unwrap_or(length);
        }
        let is_keyword = rest[0].is_ascii_lowercase();
        self.out.push(if is_keyword { Tok::of_word(&rest[..length]) } else { Tok::Name }, length);
    }
}

fn number_length(rest: &[u8]) -> usize {
    let mut length = word_length(rest, b"");
    if memchr(b'x', &rest[..length]).or(memchr(b'X', &rest[..length])).is_some() {
        return length;
    }
    if let [b'.', b'0'..=b'9', ..] = rest[length..] {
        length += 1 + word_length(&rest[length + 1..], b"");
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = rest[length - 1..] {
        length += 1 + word_length(&rest[length + 1..], b"");
    }
    length
}
