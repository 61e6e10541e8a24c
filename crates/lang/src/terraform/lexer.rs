//! Cuts HCL into tokens.

use sextant_facts::Span;

use crate::descent::word_length;
use crate::skim::{Lexer, Tok, Tokens};

pub(super) fn tokens(text: &str) -> Tokens<'_> {
    let (mut lexer, mut strings) = (Lexer::new(text), Vec::new());
    while lexer.next().is_some() {
        token(&mut lexer, &mut strings);
    }
    Tokens::new(lexer, &strings)
}

fn token(lexer: &mut Lexer<'_>, strings: &mut Vec<Span>) -> Tok {
    match lexer.rest() {
        [b'#', ..] => lexer.skip_as_comment(lexer.line_length()),
        [b'/', b'/' | b'*', ..] => lexer.comment(false),
        [b'"', ..] => template(lexer, 1, None, strings),
        [b'<', b'<', rest @ ..] => {
            let dash = usize::from(rest.starts_with(b"-"));
            let marker = &rest[dash..][..word_length(&rest[dash..], b"-")];
            if marker.is_empty() {
                return lexer.take_plain(b"");
            }
            let start = lexer.at;
            template(lexer, 2 + dash + marker.len(), Some(marker), strings);
            strings.push((start..lexer.at).into());
        }
        _ => return lexer.take_plain(b"-"),
    }
    Tok::Other
}

/// Takes a string, whose opener has this length. With a marker, it is a here document.
fn template(
    lexer: &mut Lexer<'_>,
    mut length: usize,
    marker: Option<&[u8]>,
    strings: &mut Vec<Span>,
) {
    let start = lexer.at;
    loop {
        match (lexer.rest().get(length..).unwrap_or_default(), marker) {
            ([b'"', ..], None) => return lexer.push(Tok::Text, length + 1),
            ([], _) | ([b'\n', ..], None) => {
                lexer.error(start, "this string is never closed");
                return lexer.push(Tok::Text, length);
            }
            ([b'\n', rest @ ..], Some(marker)) => {
                let line = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
                if line.trim_ascii() == marker {
                    return lexer.push(Tok::Text, length + 1 + line.len());
                }
                length += 1;
            }
            ([b'\\', _, ..], None) => length += 2,
            ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => length += 3,
            ([b'$' | b'%', b'{', ..], _) => {
                lexer.push(Tok::Text, std::mem::take(&mut length));
                lexer.take_hole(2, |lexer| token(lexer, strings));
            }
            _ => length += 1,
        }
    }
}
