//! Cuts SQL into tokens. Databases differ in their quotes and comments, so some of it is a guess.

use memchr::{memchr2, memmem};
use sextant_facts::Span;

use crate::descent::word_length;
use crate::skim::{Lexer, Tok, Tokens};

pub(super) fn tokens(text: &str) -> Tokens<'_> {
    let (mut lexer, mut strings) = (Lexer::new(text), Vec::new());
    // MySQL's dumps quote names with backticks, and escape with backslashes.
    let escapes = text.contains("\\'") && text.contains('`');
    code(&mut lexer, escapes, false, &mut strings);
    Tokens::new(lexer, &strings)
}

/// `is_quoted` says that this is the body of a routine, in which dollars quote only text.
fn code(lexer: &mut Lexer<'_>, escapes: bool, is_quoted: bool, strings: &mut Vec<Span>) {
    // After `DELIMITER $$`, dollars end statements and quote nothing.
    let mut delimiter: &[u8] = b"";
    // One tag without a partner shows that they are no quotes here, and spares further searches.
    let mut has_dollar_quotes = true;
    while let Some(rest) = lexer.next() {
        match rest {
            _ if !delimiter.is_empty() && rest.starts_with(delimiter) => {
                lexer.push(Tok::Semicolon, delimiter.len());
            }
            [b'-', b'-', ..] | [b'#', b' ' | b'#' | b'\n', ..]
                if rest[0] == b'-' || lexer.starts_line =>
            {
                lexer.skip_as_comment(lexer.line_length());
            }
            [b'\\', ..] if lexer.starts_line => lexer.push(Tok::Semicolon, lexer.line_length()),
            [b'/', b'*', ..] => lexer.comment(false),
            [b'\'', ..] => quoted(lexer, Tok::Text, escapes, strings),
            [b'E' | b'e', b'\'', ..] => {
                lexer.push(Tok::Other, 1);
                quoted(lexer, Tok::Text, true, strings);
            }
            [b'"' | b'`', ..] => quoted(lexer, Tok::QuotedName, escapes, strings),
            [b'[', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] if let Some(length) = bracketed(lexer) => {
                lexer.push(Tok::QuotedName, length);
            }
            [b'$', ..] if has_dollar_quotes && let Some(tag) = dollar_tag(rest) => {
                let Some(body) = memmem::find(&rest[tag..], &rest[..tag]) else {
                    has_dollar_quotes = false;
                    continue;
                };
                if is_quoted {
                    lexer.push(Tok::Text, tag + body + tag);
                    continue;
                }
                // What it holds is code as a rule, but can reach no further than the quote.
                let (whole, errors) = (lexer.text, lexer.lexed.errors.len());
                lexer.push(Tok::OpenBrace, tag);
                lexer.text = &whole[..lexer.at + body];
                code(lexer, escapes, true, strings);
                lexer.text = whole;
                lexer.lexed.errors.truncate(errors);
                lexer.push(Tok::CloseBrace, tag);
            }
            // A parameter or a variable.
            [b'@' | b':' | b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                lexer.push(Tok::Other, 1 + word_length(&rest[1..], b""));
            }
            // A template's braces must not pair with a dollar quote.
            [b'{' | b'}', ..] => lexer.push(Tok::Other, 1),
            _ if lexer.starts_line && starts_with(rest, "delimiter ") => {
                delimiter = rest["delimiter".len()..lexer.line_length()].trim_ascii();
                lexer.push(Tok::Semicolon, lexer.line_length());
            }
            _ if starts_with(rest, "stdin;\n") => {
                // The rows that `COPY` reads.
                let rows = memmem::find(rest, b"\n\\.").unwrap_or(rest.len());
                lexer.push(Tok::Text, rows);
            }
            _ => _ = lexer.take_plain(b""),
        }
    }
}

#[inline]
fn starts_with(rest: &[u8], word: &str) -> bool {
    rest.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

fn quoted(lexer: &mut Lexer<'_>, kind: Tok, escapes: bool, strings: &mut Vec<Span>) {
    let (rest, mut length) = (lexer.rest(), 1);
    loop {
        let Some(found) = rest.get(length..).and_then(|it| memchr2(rest[0], b'\\', it)) else {
            lexer.error(lexer.at, "this quote is never closed");
            return lexer.push(Tok::Other, rest.len());
        };
        length += found + 1;
        match rest[length - 1..] {
            [b'\\', ..] if escapes => length += 1,
            [b'\\', ..] => {}
            [_, next, ..] if next == rest[0] => length += 1,
            _ => break,
        }
    }
    if rest[..length].contains(&b'\n') {
        strings.push((lexer.at..lexer.at + length).into());
    }
    lexer.push(kind, length);
}

/// The length of `[Order Lines]`, unless it indexes what stands before it.
fn bracketed(lexer: &Lexer<'_>) -> Option<usize> {
    let (rest, before) = (lexer.rest(), &lexer.text[..lexer.at]);
    let length = 1 + word_length(&rest[1..], b" -#$/");
    let is_index = before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == ')');
    (rest.get(length) == Some(&b']') && !is_index).then_some(length + 1)
}

/// The length of `$tag$`.
fn dollar_tag(rest: &[u8]) -> Option<usize> {
    let length = 1 + word_length(&rest[1..], b"");
    (rest.get(length) == Some(&b'$')).then_some(length + 1)
}
