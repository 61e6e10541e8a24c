//! Strings: plain, verbatim and raw, each with holes or without.

use super::lexer::{ESCAPES, Lexer};
use super::tokens::Tok;

#[derive(Clone, Copy)]
struct Quoting {
    dollars: usize,
    is_verbatim: bool,
    /// One, or for a raw string at least three.
    quotes: usize,
}

fn run_of(byte: u8, text: &[u8]) -> usize {
    text.iter().take_while(|it| **it == byte).count()
}

impl Lexer<'_, '_> {
    pub(super) fn string(&mut self, rest: &[u8]) {
        let prefix = rest.iter().take_while(|it| matches!(it, b'$' | b'@')).count();
        let is_verbatim = rest[..prefix].contains(&b'@');
        let quotes = match run_of(b'"', &rest[prefix..]) {
            0 => {
                self.unexpected();
                self.out.at += prefix - 1;
                return;
            }
            quotes @ 3.. if !is_verbatim => quotes,
            _ => 1,
        };
        let quoting = Quoting { dollars: prefix - usize::from(is_verbatim), is_verbatim, quotes };
        let start = self.out.at;
        if quoting.dollars == 0 {
            self.out.at += prefix + quotes;
            let closer = self.contents(quoting, start);
            let is_utf8 = matches!(self.out.rest()[closer..], [b'u' | b'U', b'8', ..]);
            let length = self.out.at - start + closer + if is_utf8 { 2 } else { 0 };
            self.out.at = start;
            self.out.push(Tok::String, length);
        } else {
            self.out.push(Tok::StringStart, prefix + quotes);
            let closer = self.contents(quoting, start);
            self.out.push(Tok::StringEnd, closer);
        }
    }

    /// Passes over the text and takes the holes, up to the closing quotes. Gives their length.
    fn contents(&mut self, quoting: Quoting, start: usize) -> usize {
        let Quoting { dollars, is_verbatim, quotes } = quoting;
        let (is_raw, is_plain) = (quotes > 1, quotes == 1 && !is_verbatim);
        loop {
            let rest = self.out.rest();
            let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | b'\n' | b'{');
            let text = rest.iter().position(is_special).unwrap_or(rest.len());
            self.out.at += text;
            let rest = &rest[text..];
            self.out.at += match rest {
                [b'"', b'"', ..] if is_verbatim => 2,
                [b'"', ..] if !is_raw => return 1,
                [b'"', ..] => match run_of(b'"', rest) {
                    run if run >= quotes => return run,
                    run => run,
                },
                [b'\\', next, ..] if is_plain && ESCAPES.contains(next) => 2,
                [b'\\', ..] if is_plain => {
                    self.out.error(self.out.at, "unknown escape sequence");
                    1
                }
                [b'{', b'{', ..] if dollars > 0 && !is_raw => 2,
                [b'{', ..] if dollars > 0 => match run_of(b'{', rest) {
                    run if is_raw && run < dollars => run,
                    run => {
                        self.out.push(Tok::HoleStart, run);
                        self.hole(is_plain);
                        0
                    }
                },
                [byte, ..] if !(is_plain && *byte == b'\n') => 1,
                _ => {
                    self.out.error(start, "this quote is never closed");
                    return 0;
                }
            };
        }
    }

    /// Takes the expression in a hole, its format and its first closing brace.
    fn hole(&mut self, is_plain: bool) {
        let depth = self.depth;
        while let Some(rest) = self.out.next() {
            let is_outermost = self.depth <= depth;
            match rest {
                [b':', b':', ..] => self.token(rest),
                [b'}' | b':', ..] if is_outermost => {
                    let ends = |it: &u8| *it == b'}' || (is_plain && *it == b'\n');
                    let format = rest.iter().position(ends).unwrap_or(rest.len());
                    if rest.get(format) == Some(&b'}') {
                        self.out.push(Tok::HoleEnd, format + 1);
                    }
                    break;
                }
                // The brace is missing, and the rest of the file is not part of the string.
                [b';', ..] if is_outermost => break,
                _ => self.token(rest),
            }
        }
        self.depth = depth;
    }
}
