//! Finds where JavaScript ends inside markup, without parsing it.

use sextant_facts::Span;

use super::reader::Reader;
use super::{Code, astro, is_name_part};

/// Markup inside code inside markup, and so on.
const MAX_NESTING: usize = 32;

impl Code<'_> {
    /// Puts `with`, and then spaces, in place of a part.
    pub(super) fn replace(&mut self, part: Span, with: &str) {
        let start = (part.start - self.span.start) as usize;
        let length = part.len() as usize;
        let padded = with.chars().chain(std::iter::repeat(' ')).take(length);
        self.text.to_mut().replace_range(start..start + length, &padded.collect::<String>());
    }

    /// Without the `...` of a spread, or the keyword of `{@attach f}`.
    pub(super) fn without_prefix(mut self) -> Self {
        let code = self.text.trim_start();
        if let Some(prefix) = ["...", "@attach"].into_iter().find(|it| code.starts_with(it)) {
            let end = self.text.len() - code.len() + prefix.len();
            self.replace(Span::new(self.span.start, self.span.start + end as u32), "");
        }
        self
    }
}

impl<'t> Reader<'t> {
    /// Moves past the braces that open here, and gives the code between them. If they never close,
    /// it moves past the first alone.
    pub(super) fn braces(&mut self, has_markup: bool) -> Option<Code<'t>> {
        let start = self.at + 1;
        let (mut holes, mut depth) = (Vec::new(), 0_usize);
        self.at = start;
        while let Some(byte) = self.seek(b"{}'\"`/<") {
            let before = &self.text[start..self.at];
            match byte {
                b'}' if depth == 0 => {
                    let mut code = self.code((start..self.at).into());
                    for (span, steps) in holes {
                        code.replace(span, "$");
                        code.holes.push((span.start, steps));
                    }
                    self.at += 1;
                    return Some(code);
                }
                b'<' if has_markup && self.starts_markup(before) => {
                    holes.push(self.markup_in_code());
                    continue;
                }
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ => {}
            }
            let (length, searched) = literal(before, self.rest());
            self.at += length;
            self.waste(searched);
        }
        self.waste(self.text.len() - start);
        self.at = start;
        None
    }

    fn starts_markup(&self, before: &str) -> bool {
        self.nesting < MAX_NESTING
            && self.rest()[1..].starts_with(|c: char| c.is_alphabetic() || matches!(c, '>' | '!'))
            && (wants_operand(before) || ends_in_comment(before))
    }

    /// Reads an element, with the siblings that follow it at once.
    fn markup_in_code(&mut self) -> (Span, Vec<super::Step<'t>>) {
        let start = self.at;
        let outer = (std::mem::take(&mut self.out.steps), std::mem::take(&mut self.open));
        self.nesting += 1;
        loop {
            astro::element(self);
            let next = self.rest().trim_start();
            if self.is_spent() || !next.starts_with('<') || next.starts_with("</") {
                break;
            }
            self.at = self.text.len() - next.len();
        }
        self.nesting -= 1;
        self.close_to(0);
        self.open = outer.1;
        ((start..self.at).into(), std::mem::replace(&mut self.out.steps, outer.0))
    }
}

fn wants_operand(before: &str) -> bool {
    let before = before.trim_end();
    before.ends_with("return")
        || !before.ends_with(|c| is_name_part(c) || matches!(c, ')' | ']' | '}' | '"' | '\'' | '`'))
}

fn ends_in_comment(before: &str) -> bool {
    let code = before.trim_end();
    before[code.len()..].contains('\n')
        && code.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with("//"))
}

/// The length of the string, comment or pattern that starts `rest`, or 1 if none does; and how
/// much was searched in vain.
fn literal(before: &str, rest: &str) -> (usize, usize) {
    let bytes = rest.as_bytes();
    let end = match bytes {
        [b'/', b'/', ..] => return (rest.find('\n').unwrap_or(rest.len()), 0),
        [b'/', b'*', ..] => rest[2..].find("*/").map(|it| it + 4).ok_or(rest.len()),
        [b'/', ..] if wants_operand(before) && !before.ends_with('<') => quoted(bytes),
        [b'"' | b'\'' | b'`', ..] => quoted(bytes),
        _ => Ok(rest.chars().next().map_or(1, char::len_utf8)),
    };
    end.map_or_else(|searched| (1, searched), |length| (length, 0))
}

fn quoted(bytes: &[u8]) -> Result<usize, usize> {
    // A template's substitutions and a pattern's classes may hold the quote.
    let (quote, mut depth, mut at) = (bytes[0], 0_usize, 1);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte) {
            (_, b'\\') => at += 1,
            (b'`', b'{') if depth > 0 || bytes[at - 1] == b'$' => depth += 1,
            (b'/', b'[') => depth = 1,
            (b'`', b'}') | (b'/', b']') => depth = depth.saturating_sub(1),
            _ if byte == quote && depth == 0 => return Ok(at + 1),
            (b'"' | b'\'' | b'/', b'\n') => break,
            _ => {}
        }
        at += 1;
    }
    Err(at)
}

/// Each character of `code` that is outside strings and comments, with its offset and the number of
/// brackets around it. A string shows as its first quote.
pub(super) fn characters(code: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut at, mut depth, mut fuel) = (0, 0_usize, 4 * code.len());
    std::iter::from_fn(move || {
        let (start, c) = (at, code.get(at..)?.chars().next()?);
        let (length, searched) = literal(&code[..at], &code[at..]);
        fuel = fuel.checked_sub(searched)?;
        at += length;
        depth = depth.saturating_sub(usize::from(matches!(c, ')' | ']' | '}')));
        let around = depth;
        depth += usize::from(matches!(c, '(' | '[' | '{'));
        Some((start, c, around))
    })
}

/// The offsets at which `word` stands alone, outside all brackets.
pub(super) fn keywords<'c>(code: &'c str, word: &'c str) -> impl Iterator<Item = usize> {
    let stands = move |&at: &usize| {
        code[..at].ends_with(|c: char| c.is_whitespace() || matches!(c, ')' | ']' | '}'))
            && code[at..].strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_name_part))
    };
    characters(code).filter(|&(.., depth)| depth == 0).map(|(at, ..)| at).filter(stands)
}

/// The offset of the first `wanted` outside all brackets.
pub(super) fn outside(code: &str, wanted: char) -> Option<usize> {
    characters(code).find(|&(_, c, depth)| c == wanted && depth == 0).map(|(at, ..)| at)
}
