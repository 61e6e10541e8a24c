//! Lists of words, and the words that a name is made of.

use std::ops::Range;

/// Words in lower case with a space between them. A filter worked out at compile time turns most
/// other words away without a search.
pub(crate) struct Words {
    list: &'static str,
    filter: [u64; 32],
}

impl Words {
    pub(crate) const fn new(list: &'static str) -> Self {
        let (bytes, mut filter) = (list.as_bytes(), [0; 32]);
        let (mut start, mut at) = (0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at] == b' ' {
                let bit = bit(bytes.split_at(at).0.split_at(start).1);
                filter[bit / 64] |= 1 << (bit % 64);
                start = at + 1;
            }
            at += 1;
        }
        Self { list, filter }
    }

    /// Whether `word` is listed, in any ASCII case.
    pub(crate) fn has(&self, word: &str) -> bool {
        let bit = bit(word.as_bytes());
        self.filter[bit / 64] & (1 << (bit % 64)) != 0 && is_any(word, self.list)
    }

    /// Whether one of the [`parts`] of `name` is listed.
    pub(crate) fn has_part_of(&self, name: &str) -> bool {
        parts(name).any(|part| self.has(part))
    }
}

const fn bit(word: &[u8]) -> usize {
    let [first, .., last] = *word else { return 0 };
    let middle = word[word.len() / 2];
    let (first, middle, last) =
        ((first | 32) as usize, (middle | 32) as usize, (last | 32) as usize);
    (first * 661 + middle * 173 + last * 31 + word.len() * 7) % 2048
}

/// Whether `word` is one of a few, which have a space between them, in any ASCII case.
pub(crate) fn is_any(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// `text` without `end`, if it ends so in any ASCII case.
pub(crate) fn strip_end<'t>(text: &'t str, end: &str) -> Option<&'t str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(end.len())?)?;
    tail.eq_ignore_ascii_case(end).then_some(rest)
}

/// `text` without `start`, if it starts so in any ASCII case.
pub(crate) fn strip_start<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

/// The words and numbers of a name: `myAPIKey_v2` has `my`, `API`, `Key`, `v` and `2`.
pub(crate) fn parts(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (name.as_bytes(), 0);
    let is_lower = |byte: u8| byte.is_ascii_lowercase() || !byte.is_ascii();
    std::iter::from_fn(move || {
        let start =
            at + bytes[at..].iter().position(|&b| b.is_ascii_alphanumeric() || is_lower(b))?;
        at = run_end(name, start, |byte| byte.is_ascii_digit());
        if at == start {
            at = run_end(name, start, |byte| byte.is_ascii_uppercase());
            if at <= start + 1 {
                at = run_end(name, at, is_lower);
            } else if bytes.get(at).is_some_and(u8::is_ascii_lowercase) {
                at -= 1;
            }
        }
        Some(&name[start..at])
    })
}

/// Where the run of bytes that pass, from `start` on, ends.
pub(crate) fn run_end(text: &str, start: usize, passes: impl Fn(u8) -> bool) -> usize {
    let rest = text.as_bytes().get(start..).unwrap_or_default();
    start + rest.iter().take_while(|&&byte| passes(byte)).count()
}

/// The longest runs of bytes that pass. Either all bytes outside ASCII pass, or none does.
pub(crate) fn runs(text: &str, passes: impl Fn(u8) -> bool) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text.as_bytes()[at..].iter().position(|&byte| passes(byte))?;
        at = run_end(text, start, &passes);
        Some(&text[start..at])
    })
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(crate) fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// No more than the first `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// No more than the last `bytes` of `text`.
pub(crate) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// What is inside the quotes that start `text`, if they close.
pub(crate) fn quoted(text: &str) -> Option<&str> {
    let quote = *text.as_bytes().first().filter(|byte| b"\"'`".contains(byte))?;
    let mut is_escaped = false;
    let length = text.bytes().skip(1).position(|byte| {
        let ends = byte == b'\n' || (byte == quote && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    })?;
    (text.as_bytes()[length + 1] == quote).then(|| &text[1..=length])
}
