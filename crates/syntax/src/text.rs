//! Between bytes, the text that facts describe, and what is safe to show.

use std::borrow::Cow;

use sextant_facts::{Facts, MarkKind};

use crate::Utf16;

/// How far in to look for a NUL byte, as git does.
const BINARY_PROBE_BYTES: usize = 8000;

/// The text of a file, without a byte-order mark and with `\n` line ends; none if it is binary.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Some(order) = Utf16::of(bytes) {
        return Some(decode(order.decode(bytes).as_bytes())?.into_owned().into());
    }
    if memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE_BYTES)]).is_some() {
        return None;
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // `from_utf8` is several times quicker than the lossy form on the text that most files hold.
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    Some(if memchr::memchr(b'\r', bytes).is_some() {
        text.replace("\r\n", "\n").into()
    } else {
        text
    })
}

/// `text` with spaces in place of a notebook's outputs, so that every offset and line stays.
pub fn without_outputs<'t>(text: &'t str, facts: &Facts) -> Cow<'t, str> {
    let mut shown = String::new();
    for output in facts.marked(MarkKind::Output) {
        shown.push_str(text.get(shown.len()..output.start as usize).unwrap_or_default());
        shown.extend(output.of(text).bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    if shown.is_empty() {
        return text.into();
    }
    shown.push_str(text.get(shown.len()..).unwrap_or_default());
    shown.into()
}

/// One line of `text` as a terminal or a model may be shown it: control characters other than the
/// tab, and those that reorder text, are spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unsafe(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_ways_of_saving_decode_alike() {
        for bytes in [&b"a\nb\n"[..], b"a\r\nb\r\n", b"\xef\xbb\xbfa\r\nb\n"] {
            assert_eq!(decode(bytes).as_deref(), Some("a\nb\n"));
        }
        assert_eq!(decode(b"caf\xe9\n").as_deref(), Some("caf\u{fffd}\n"));
        assert_eq!(decode(&Utf16::Big.encode("é\r\n")).as_deref(), Some("é\n"));
        assert_eq!(decode(b"a\0b"), None);
        assert_eq!(decode(b"\xff\xfea\0\0\0"), None);
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("\tcafé\x1b[2J\n"), "\tcafé\\u{1b}[2J\\n");
    }
}
