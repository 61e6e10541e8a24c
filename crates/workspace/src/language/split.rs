//! Cuts a line into its redirect, segments and words.

use super::{ParseError, Result};

#[derive(Debug)]
pub(crate) struct Redirect {
    pub(crate) path: String,
    pub(crate) append: bool,
    pub(super) is_quoted: bool,
}

#[derive(Debug, Default)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) quoted: bool,
    /// What it has outside quotes.
    bare: String,
    is_unclosed: bool,
}

impl Word {
    pub(super) fn is_bare(&self, text: &str) -> bool {
        !self.quoted && self.text == text
    }

    /// Whether it starts outside quotes, as `--name="a b"` does and `"--name"` does not.
    pub(super) fn may_be_flag(&self) -> bool {
        !self.quoted || (!self.bare.is_empty() && self.text.starts_with(&self.bare))
    }

    /// Whether it has a quote that is unclosed, or that encloses neither the word nor its value.
    pub(super) fn has_stray_quote(&self) -> bool {
        let is_key = self.bare.ends_with('=') && self.text.starts_with(&self.bare);
        self.is_unclosed || (self.quoted && !self.bare.is_empty() && !is_key)
    }

    /// Whether `value`, which ends the word, lost quotes that were likely its own, as `f("x")`,
    /// `"f("x")"` and `it's` do.
    pub(super) fn lost_quotes_of(&self, value: &str) -> bool {
        let Some(key) = self.text.strip_suffix(value) else { return false };
        let is_mixed = self.quoted && !key.starts_with(&self.bare);
        (key.is_empty() || key.ends_with('=')) && (is_mixed || self.is_unclosed)
    }
}

/// The characters outside quotes, with their offsets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        match (quote, c) {
            _ if escaped => escaped = false,
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => return true,
        }
        false
    })
}

pub(super) fn redirect(line: &str) -> Result<(&str, Option<Redirect>)> {
    let arrows: Vec<usize> = unquoted(line).filter(|&(_, c)| c == '>').map(|(at, _)| at).collect();
    let (start, last) = match arrows[..] {
        [] => return Ok((line, None)),
        [only] => (only, only),
        [first, second] if second == first + 1 => (first, second),
        _ => return Err(ParseError::StrayRedirect),
    };
    // `Vec<T> a.rs`, `</p> a.html`, `=> x` and `>= 0` are code.
    let (before, after) = (&line[..start], &line[last + 1..]);
    if !before.ends_with(char::is_whitespace) || !after.starts_with(char::is_whitespace) {
        return Err(ParseError::StrayRedirect);
    }
    let path = target(after.trim()).ok_or(ParseError::StrayRedirect)?;
    let is_quoted = after.trim().starts_with(['"', '\'']);
    let redirect = Redirect { path, append: start != last, is_quoted };
    Ok((before, Some(redirect)))
}

fn target(text: &str) -> Option<String> {
    let mut chars = text.chars();
    let quote = chars.next()?;
    if !matches!(quote, '"' | '\'') {
        let is_one_word = !text.contains(|c: char| c.is_whitespace() || c == ';');
        return (is_one_word && !text.contains("&&")).then(|| text.to_owned());
    }
    let mut path = String::new();
    loop {
        match chars.next()? {
            '\\' if quote == '"' => path.push(chars.next()?),
            c if c == quote => break,
            c => path.push(c),
        }
    }
    (chars.as_str().is_empty() && !path.is_empty()).then_some(path)
}

/// A segment's text.
pub(super) struct Piece<'a> {
    pub(super) source: &'a str,
    /// `&&` follows it.
    pub(super) guards_next: bool,
    /// The separator stands as it would in code: against the last word, and with either no space
    /// or nothing at all after it.
    pub(super) ends_like_code: bool,
}

pub(super) fn segments(line: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, c) in unquoted(line) {
        let is_and = at >= start && line[at..].starts_with("&&");
        if is_and || c == ';' {
            let source = &line[start..at];
            start = at + 1 + usize::from(is_and);
            let rest = &line[start..];
            let ends_like_code = !source.ends_with(char::is_whitespace)
                && (!rest.starts_with(char::is_whitespace) || rest.trim_start().is_empty());
            found.push(Piece { source: source.trim(), guards_next: is_and, ends_like_code });
        }
    }
    found.push(Piece { source: line[start..].trim(), guards_next: false, ends_like_code: false });
    found.retain(|piece| !piece.source.is_empty());
    found
}

/// The words of a segment, empty quoted ones included.
pub(super) fn words(segment: &str) -> Vec<Word> {
    let mut found = Vec::new();
    let mut current: Option<Word> = None;
    let mut quote = None;
    let mut chars = segment.chars();
    while let Some(c) = chars.next() {
        if quote.is_none() && c.is_whitespace() {
            found.extend(current.take());
            continue;
        }
        let word = current.get_or_insert_default();
        match (quote, c) {
            (Some('"'), '\\') => match chars.next() {
                Some('n') => word.text.push('\n'),
                Some('t') => word.text.push('\t'),
                Some('r') => word.text.push('\r'),
                Some(itself @ ('"' | '\\')) => word.text.push(itself),
                other => word.text.extend(std::iter::once('\\').chain(other)),
            },
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'') => {
                quote = Some(c);
                word.quoted = true;
            }
            (None, _) => {
                word.bare.push(c);
                word.text.push(c);
            }
            _ => word.text.push(c),
        }
    }
    found.extend(current.map(|word| Word { is_unclosed: quote.is_some(), ..word }));
    found
}

/// The raw text after the first word. Like `rp-cli`, this sees quotes but no escapes.
pub(super) fn after_first_word(text: &str) -> &str {
    let mut quote = None;
    let end = text.find(|c: char| {
        match quote {
            Some(open) if open == c => quote = None,
            None if matches!(c, '"' | '\'') => quote = Some(c),
            _ => {}
        }
        quote.is_none() && c.is_whitespace()
    });
    end.map_or("", |end| text[end..].trim_start())
}
