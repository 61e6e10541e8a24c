//! Cuts Go into tokens, and puts in the semicolons that line ends stand for.

use memchr::memchr;

use crate::descent::{Lexed, Lexer, TokenKind, word_length};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Tok {
    Name, Literal, String, RawString,
    /// `break`, `continue`, `goto`, `fallthrough`.
    Jump,
    /// `go`, `defer`.
    Defer,
    Case, Chan, Const, Default, Else, For, Func, If, Import, Interface, Map, Package, Range, Return,
    Select, Struct, Switch, Type, Var,
    OpenParen, CloseParen, OpenSquare, CloseSquare, OpenBrace, CloseBrace,
    Comma, Semicolon, Colon, Dot, Ellipsis, Assign, Declare,
    /// `+=` and the like.
    Update,
    /// `++`, `--`.
    Step,
    Arrow, Star, Tilde, Pipe, Not,
    /// `+`, `-`, `^`, `&`: between two operands, or before one.
    Sign,
    /// `&&`, `||`.
    Logical,
    Binary, Illegal, End,
}

impl TokenKind for Tok {
    const END: Self = Self::End;
    const COMMA: Self = Self::Comma;
    const SEMICOLON: Self = Self::Semicolon;
    const PARENS: [Self; 2] = [Self::OpenParen, Self::CloseParen];
    const SQUARES: [Self; 2] = [Self::OpenSquare, Self::CloseSquare];
    const BRACES: [Self; 2] = [Self::OpenBrace, Self::CloseBrace];

    fn is_string(self) -> bool {
        matches!(self, Self::String | Self::RawString)
    }
}

/// What may follow a backslash.
const ESCAPES: &[u8] = b"abfnrtvxuU01234567\\";

pub(super) fn lex(text: &str) -> Lexed<Tok> {
    let (mut lexer, mut may_end) = (Lexer::new(text), false);
    loop {
        let rest = lexer.rest();
        let (kind, length) = match rest {
            [] | [b'\n', ..] | [b'/', b'/', ..] if may_end => (Tok::Semicolon, 0),
            [] => return lexer.finish(),
            [b' ' | b'\t' | b'\n' | b'\r', ..] => {
                lexer.starts_line |= rest[0] == b'\n';
                lexer.at += 1;
                continue;
            }
            [b'/', b'/' | b'*', ..] => {
                let length = lexer.comment_length(false);
                if may_end && rest[..length].contains(&b'\n') {
                    may_end = false;
                    lexer.push(Tok::Semicolon, 0);
                }
                lexer.skip_as_comment(length);
                continue;
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Tok::Literal, number(rest)),
            [b'"', ..] => (Tok::String, lexer.quoted_length(0, ESCAPES)),
            [b'\'', ..] => (Tok::Literal, rune(&mut lexer)),
            [b'`', ..] => (Tok::RawString, raw_string(&mut lexer)),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
                let length = word_length(rest, b"");
                (keyword(&rest[..length]), length)
            }
            _ => operator(rest),
        };
        may_end =
            matches!(kind, Tok::Name | Tok::Literal | Tok::String | Tok::RawString | Tok::Step)
                || matches!(kind, Tok::CloseParen | Tok::CloseSquare | Tok::CloseBrace)
                || matches!(kind, Tok::Jump | Tok::Return);
        lexer.push(kind, length);
    }
}

fn rune(lexer: &mut Lexer<'_, Tok>) -> usize {
    let length = lexer.quoted_length(0, ESCAPES);
    let inside = lexer.text[lexer.at + 1..lexer.at + length].strip_suffix('\'');
    if inside.is_some_and(|it| !it.starts_with('\\') && it.chars().count() != 1) {
        lexer.error(lexer.at, "a rune is one character");
    }
    length
}

fn raw_string(lexer: &mut Lexer<'_, Tok>) -> usize {
    let rest = lexer.rest();
    memchr(b'`', &rest[1..]).map(|inside| inside + 2).unwrap_or_else(|| {
        lexer.error(lexer.at, "this quote is never closed");
        rest.len()
    })
}

fn number(rest: &[u8]) -> usize {
    let is_hex = matches!(rest, [b'0', b'x' | b'X', ..]);
    let exponent = if is_hex { b'p' } else { b'e' };
    let continues = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        b'0'..=b'9' | b'_' | b'.' | b'i' => true,
        b'b' | b'o' | b'x' | b'B' | b'O' | b'X' if pair[0] == b'0' => true,
        next => next.to_ascii_lowercase() == exponent || (is_hex && next.is_ascii_hexdigit()),
    };
    1 + rest.windows(2).take_while(continues).count()
}

#[inline]
fn keyword(word: &[u8]) -> Tok {
    match word {
        b"break" | b"continue" | b"goto" | b"fallthrough" => Tok::Jump,
        b"go" | b"defer" => Tok::Defer,
        b"case" => Tok::Case,
        b"chan" => Tok::Chan,
        b"const" => Tok::Const,
        b"default" => Tok::Default,
        b"else" => Tok::Else,
        b"for" => Tok::For,
        b"func" => Tok::Func,
        b"if" => Tok::If,
        b"import" => Tok::Import,
        b"interface" => Tok::Interface,
        b"map" => Tok::Map,
        b"package" => Tok::Package,
        b"range" => Tok::Range,
        b"return" => Tok::Return,
        b"select" => Tok::Select,
        b"struct" => Tok::Struct,
        b"switch" => Tok::Switch,
        b"type" => Tok::Type,
        b"var" => Tok::Var,
        _ => Tok::Name,
    }
}

#[inline]
fn operator(rest: &[u8]) -> (Tok, usize) {
    match rest {
        [b'(', ..] => (Tok::OpenParen, 1),
        [b')', ..] => (Tok::CloseParen, 1),
        [b'[', ..] => (Tok::OpenSquare, 1),
        [b']', ..] => (Tok::CloseSquare, 1),
        [b'{', ..] => (Tok::OpenBrace, 1),
        [b'}', ..] => (Tok::CloseBrace, 1),
        [b',', ..] => (Tok::Comma, 1),
        [b';', ..] => (Tok::Semicolon, 1),
        [b'.', b'.', b'.', ..] => (Tok::Ellipsis, 3),
        [b'.', ..] => (Tok::Dot, 1),
        [b':', b'=', ..] => (Tok::Declare, 2),
        [b':', ..] => (Tok::Colon, 1),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'&', b'^', b'=', ..] => {
            (Tok::Update, 3)
        }
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (Tok::Update, 2),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] => (Tok::Binary, 2),
        [b'<', b'<', ..] | [b'>', b'>', ..] | [b'&', b'^', ..] => (Tok::Binary, 2),
        [b'&', b'&', ..] | [b'|', b'|', ..] => (Tok::Logical, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Tok::Step, 2),
        [b'<', b'-', ..] => (Tok::Arrow, 2),
        [b'=', ..] => (Tok::Assign, 1),
        [b'*', ..] => (Tok::Star, 1),
        [b'~', ..] => (Tok::Tilde, 1),
        [b'|', ..] => (Tok::Pipe, 1),
        [b'!', ..] => (Tok::Not, 1),
        [b'+' | b'-' | b'^' | b'&', ..] => (Tok::Sign, 1),
        [b'<' | b'>' | b'/' | b'%', ..] => (Tok::Binary, 1),
        _ => (Tok::Illegal, 1),
    }
}
