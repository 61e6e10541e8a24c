//! Cuts Dart into tokens.

use sextant_facts::Span;

use crate::descent::word_length;
use crate::skim::{Lexer, Tok, Tokens};

pub(super) fn tokens(text: &str) -> Tokens<'_> {
    let (mut lexer, mut strings) = (Lexer::new(text), Vec::new());
    if text.starts_with("#!") {
        lexer.skip_as_comment(lexer.line_length());
    }
    while lexer.next().is_some() {
        token(&mut lexer, &mut strings);
    }
    Tokens::new(lexer, &strings)
}

fn token(lexer: &mut Lexer<'_>, strings: &mut Vec<Span>) -> Tok {
    match lexer.rest() {
        [b'/', b'/' | b'*', ..] => lexer.comment(true),
        [b'"' | b'\'', ..] => string(lexer, 0, strings),
        [b'r', b'"' | b'\'', ..] => string(lexer, 1, strings),
        rest @ [b'$', ..] => lexer.push(Tok::Word, word_length(rest, b"$")),
        [b'.', b'.', b'.', ..] => lexer.push(Tok::Other, 3),
        [b'?', b'.', b'.', ..] => lexer.push(Tok::Dot, 3),
        [b'?' | b'.', b'.', ..] => lexer.push(Tok::Dot, 2),
        _ => return lexer.take_plain(b"$"),
    }
    Tok::Other
}

/// A prefix makes it raw.
fn string(lexer: &mut Lexer<'_>, prefix: usize, strings: &mut Vec<Span>) {
    let (start, opener) = (lexer.at, &lexer.rest()[prefix..]);
    let quote = &opener[..if opener.starts_with(&[opener[0]; 3]) { 3 } else { 1 }];
    let mut length = prefix + quote.len();
    loop {
        match lexer.rest().get(length..).unwrap_or_default() {
            rest if rest.starts_with(quote) => break lexer.push(Tok::Text, length + quote.len()),
            rest if rest.is_empty() || (rest[0] == b'\n' && quote.len() == 1) => {
                lexer.error(start + prefix, "this string is never closed");
                break lexer.push(Tok::Text, length);
            }
            [b'\\', _, ..] if prefix == 0 => length += 2,
            [b'$', b'{', ..] if prefix == 0 => {
                lexer.push(Tok::Text, std::mem::take(&mut length));
                lexer.take_hole(2, |lexer| token(lexer, strings));
            }
            [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if prefix == 0 => {
                lexer.push(Tok::Text, std::mem::take(&mut length) + 1);
                lexer.push(Tok::Word, word_length(lexer.rest(), b""));
            }
            _ => length += 1,
        }
    }
    if quote.len() == 3 {
        strings.push((start..lexer.at).into());
    }
}
