//! The tokens that skimmed languages have in common.

use crate::descent::{self, TokenKind, word_length};

pub(crate) type Lexer<'t> = descent::Lexer<'t, Tok>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tok {
    /// A name or a keyword.
    Word,
    QuotedName,
    /// A string, or a piece of one between the code that it holds.
    Text,
    Number,
    OpenParen,
    CloseParen,
    OpenSquare,
    CloseSquare,
    OpenBrace,
    CloseBrace,
    Comma,
    Semicolon,
    Dot,
    Colon,
    Assign,
    /// `=>`
    Arrow,
    Less,
    Greater,
    Question,
    At,
    Other,
    End,
}

impl TokenKind for Tok {
    const END: Self = Self::End;
    const COMMA: Self = Self::Comma;
    const SEMICOLON: Self = Self::Semicolon;
    const PARENS: [Self; 2] = [Self::OpenParen, Self::CloseParen];
    const SQUARES: [Self; 2] = [Self::OpenSquare, Self::CloseSquare];
    const BRACES: [Self; 2] = [Self::OpenBrace, Self::CloseBrace];

    fn is_string(self) -> bool {
        self == Self::Text
    }
}

impl Lexer<'_> {
    /// Takes the word, number or sign that is next. A word may hold the characters `in_words` too.
    #[inline]
    pub(crate) fn take_plain(&mut self, in_words: &[u8]) -> Tok {
        let rest = self.rest();
        let (kind, length) = match rest {
            [b'0'..=b'9', ..] => (Tok::Number, word_length(rest, b"")),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 128.., ..] => {
                (Tok::Word, word_length(rest, in_words))
            }
            [b'(', ..] => (Tok::OpenParen, 1),
            [b')', ..] => (Tok::CloseParen, 1),
            [b'[', ..] => (Tok::OpenSquare, 1),
            [b']', ..] => (Tok::CloseSquare, 1),
            [b'{', ..] => (Tok::OpenBrace, 1),
            [b'}', ..] => (Tok::CloseBrace, 1),
            [b',', ..] => (Tok::Comma, 1),
            [b';', ..] => (Tok::Semicolon, 1),
            [b'.', b'.', b'.', ..] => (Tok::Other, 3),
            [b'.', ..] => (Tok::Dot, 1),
            [b'=', b'>', ..] => (Tok::Arrow, 2),
            [b'=' | b'!' | b'<', b'=', ..] | [b':', b':', ..] | [b'?', b'?', ..] => (Tok::Other, 2),
            [b':', ..] => (Tok::Colon, 1),
            [b'=', ..] => (Tok::Assign, 1),
            [b'<', ..] => (Tok::Less, 1),
            [b'>', ..] => (Tok::Greater, 1),
            [b'?', ..] => (Tok::Question, 1),
            [b'@', ..] => (Tok::At, 1),
            _ => (Tok::Other, 1),
        };
        self.push(kind, length);
        kind
    }

    /// Takes the code in a string, from its opener of this length up to its `}`. `token` takes one
    /// token or comment, and gives the kind of a plain one.
    pub(crate) fn take_hole(&mut self, opener: usize, mut token: impl FnMut(&mut Self) -> Tok) {
        self.push(Tok::OpenBrace, opener);
        let mut depth = 1_usize;
        while depth > 0 && self.next().is_some() {
            match token(self) {
                Tok::OpenBrace => depth += 1,
                Tok::CloseBrace => depth -= 1,
                _ => {}
            }
        }
    }
}
