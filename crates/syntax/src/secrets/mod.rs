//! The one redactor: nothing that Sextant sends unasked may hold a secret.
//!
//! Each function takes the path of the file that the text came from, since a name decides how a
//! file is read; pass an empty path for a message. Nothing here is compiled or built on first use.

mod assignments;
mod files;
mod shapes;

use std::borrow::Cow;
use std::ops::Range;

use sextant_facts::Span;

pub use files::is_secret_file;

/// What stands where a secret was.
pub const MASK: &str = "[redacted]";

/// A stretch of text that must not be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Secret {
    /// The value alone, without its key or quotes.
    pub span: Span,
    /// Why it is taken for a secret.
    pub kind: SecretKind,
}

/// Why some text is taken for a secret, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecretKind {
    /// The body of a PEM or PGP private key.
    PrivateKey,
    /// A token of a well-known shape.
    Token,
    /// The password in a URL.
    UrlPassword,
    /// A literal under a secret's name that looks generated.
    GeneratedValue,
    /// Any other literal under a secret's name. Tests and examples are full of these.
    PlainValue,
    /// A value in a file for which [`is_secret_file`] holds.
    FileValue,
}

impl SecretKind {
    /// The words for it in a message.
    pub fn label(self) -> &'static str {
        match self {
            Self::PrivateKey => "a private key",
            Self::Token => "an access token",
            Self::UrlPassword => "a password in a URL",
            Self::GeneratedValue | Self::PlainValue => "a hard-coded credential",
            Self::FileValue => "a value in a secrets file",
        }
    }
}

/// The secrets in a file's text, in order and without overlap.
pub fn find(path: &str, text: &str) -> Vec<Secret> {
    if is_secret_file(path) {
        return files::values(path, text);
    }
    let mut found = Vec::new();
    shapes::private_keys(text, &mut found);
    shapes::url_passwords(text, &mut found);
    let has_bare_values = assignments::has_bare_values(path);
    for word in runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-') {
        found.extend(shapes::token(text, word.clone()));
        found.extend(assignments::value(text, word, has_bare_values));
    }
    found.sort_unstable();
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
            kept.kind = kept.kind.min(next.kind);
        }
        overlaps
    });
    found
}

/// `text` with its secrets masked. Every line keeps its number.
pub fn redact<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    redact_excerpt(path, text, (0..text.len()).into())
}

/// The part of a file's `text` that `excerpt` covers, with its secrets masked, those that start
/// before it included. Only the text around the excerpt is read.
pub fn redact_excerpt<'t>(path: &str, text: &'t str, excerpt: Span) -> Cow<'t, str> {
    let shown = excerpt.of(text);
    if shown.is_empty() {
        return shown.into();
    }
    let (start, end) = (excerpt.start as usize, excerpt.end as usize);
    let window = if is_secret_file(path) { 0..text.len() } else { surroundings(text, start..end) };
    let (mut masked, mut copied) = (String::new(), start);
    for secret in find(path, &text[window.clone()]) {
        let from = (window.start + secret.span.start as usize).max(start);
        let to = (window.start + secret.span.end as usize).min(end);
        if from < to {
            masked.push_str(&text[copied..from]);
            let lines = text[from..to].split('\n');
            let masks: Vec<_> =
                lines.map(|line| if line.trim().is_empty() { line } else { MASK }).collect();
            masked.push_str(&masks.join("\n"));
            copied = to;
        }
    }
    if copied == start { shown.into() } else { (masked + &text[copied..end]).into() }
}

/// Enough text around `excerpt` to recognise any secret that reaches into it.
fn surroundings(text: &str, excerpt: Range<usize>) -> Range<usize> {
    let bytes = text.as_bytes();
    let floor = text.floor_char_boundary(excerpt.start.saturating_sub(shapes::MAX_KEY_BYTES));
    let before = &bytes[floor..excerpt.start];
    // A value may stand on the line after its key.
    let line_before = memchr::memrchr_iter(b'\n', before).nth(1).unwrap_or(0);
    if let Some(header) = memchr::memmem::rfind(before, shapes::KEY_HEADER) {
        let end = text.ceil_char_boundary(excerpt.end + shapes::MAX_KEY_BYTES);
        return floor + header.min(line_before)..end;
    }
    let ceiling = text.ceil_char_boundary(excerpt.end + shapes::MAX_KEY_BYTES);
    let line_end = memchr::memchr(b'\n', &bytes[excerpt.end..ceiling]);
    floor + line_before..line_end.map_or(ceiling, |more| excerpt.end + more)
}

/// The longest runs of bytes that pass, which must all be ASCII.
fn runs(text: &str, passes: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| passes(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| passes(byte)).count();
        Some(start..at)
    })
}

/// Whether `value` stands for a secret that is kept elsewhere: `${KEY}`, `<token>`, `%s`, `****`.
fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with('(')
            || name.len() == 1
            || name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
    });
    let is_wrapped = |open, close| value.starts_with(open) && value.ends_with(close);
    is_variable
        || ["${", "{{", "#{", "%(", "%s", "{}", "..."].iter().any(|hole| value.contains(hole))
        || is_wrapped('{', '}')
        || is_wrapped('<', '>')
        || is_wrapped('(', ')')
        || value == MASK
        || value.chars().all(|c| !c.is_alphanumeric() || c.eq_ignore_ascii_case(&'x'))
}

/// Whether `value` switches between letters, cases and digits more often than names and words do.
fn looks_generated(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let classes: Vec<_> =
        value.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| class(&byte)).collect();
    // A capital that starts a word is one switch, not two.
    let is_switch = |pair: &&[(bool, bool)]| {
        pair[0] != pair[1] && (pair[0], pair[1]) != ((false, true), (false, false))
    };
    let switches = classes.windows(2).filter(is_switch).count();
    let has_digit = classes.iter().any(|&(is_digit, _)| is_digit);
    classes.len() >= 12
        && !value.contains(' ')
        && switches * if has_digit { 8 } else { 4 } >= classes.len()
}

#[cfg(test)]
mod tests;
