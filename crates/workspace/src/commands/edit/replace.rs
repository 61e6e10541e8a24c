//! Search and replace on bytes, so that nothing outside a match can change.

use itertools::Itertools;
use memchr::{memchr, memchr_iter, memmem};
use sextant_edit::charset::{self, Charset};
use sextant_syntax::Utf16;

use super::nearest;
use crate::contents::MAX_BYTES;
use crate::failure::{Result, fail};
use crate::guard::{Guard, whole};
use crate::roots::Place;

const MAX_LINES_LISTED: usize = 20;

pub(super) struct Edit {
    pub(super) search: String,
    pub(super) replace: String,
    pub(super) all: bool,
}

pub(super) enum Replaced {
    All(Vec<u8>),
    /// With an account of what is there instead.
    NoneFound(String),
}

pub(super) fn apply(
    guard: &Guard<'_>,
    place: &Place,
    original: &[u8],
    edits: &[Edit],
) -> Result<Replaced> {
    let Some(order) = Utf16::of(original) else { return in_bytes(guard, place, original, edits) };
    let text = order.decode(original);
    if order.encode(&text) != original {
        fail!("`{place}` is damaged UTF-16, in which an edit would lose bytes, and was left alone");
    }
    // The mark keeps a declared encoding from being heeded.
    Ok(match in_bytes(guard, place, format!("\u{feff}{text}").as_bytes(), edits)? {
        Replaced::All(bytes) => {
            let text = String::from_utf8_lossy(&bytes);
            Replaced::All(order.encode(text.strip_prefix('\u{feff}').unwrap_or(&text)))
        }
        none => none,
    })
}

fn in_bytes(guard: &Guard<'_>, place: &Place, original: &[u8], edits: &[Edit]) -> Result<Replaced> {
    if memchr(0, original).is_some() {
        fail!("`{place}` holds NUL bytes, so it is not text and was left alone");
    }
    let mut line_ends = memchr_iter(b'\n', original).peekable();
    let is_crlf = line_ends.peek().is_some() && line_ends.all(|at| original[..at].ends_with(b"\r"));
    let charset = Charset::of(place, original);
    let mut bytes = original.to_vec();
    let mut first_miss = None;
    let mut any_found = false;
    for (number, edit) in (1..).zip(edits) {
        let which = if edits.len() == 1 { String::new() } else { format!(" of edit {number}") };
        let Some((search, replace)) = reading(&bytes, edit, is_crlf, &charset) else {
            first_miss.get_or_insert_with(|| {
                let hint = match guard.admit(place, &whole()) {
                    Ok(_) => nearest::describe(&bytes, &edit.search, is_crlf),
                    Err(why) => format!(" The nearest text is not shown, as {why}"),
                };
                format!("the search text{which} is not in `{place}`.{hint}")
            });
            continue;
        };
        charset::check_stand_ins(place, original, &replace)?;
        let replace = charset.encode_new(place, &replace)?;
        let starts = memmem::find_iter(&bytes, &search).collect_vec();
        if charset.may_split(&bytes, &starts) {
            fail!(
                "`{place}` is not UTF-8, and the search text{which} may match half of a character \
                 there. Nothing was changed; start it at other text."
            );
        }
        // A second match may overlap the first, as `aa` does in `aaa`.
        if !edit.all && memmem::find(&bytes[starts[0] + 1..], &search).is_some() {
            fail!(
                "the search text{which} matches {} times in `{place}`, on lines {}. Nothing was \
                 changed; include more of the text around it, or use `all` to replace every match.",
                starts.len().max(2),
                lines_of(&bytes, &starts),
            );
        }
        if bytes.len() + starts.len() * replace.len().saturating_sub(search.len())
            > MAX_BYTES as usize
        {
            fail!("the edit would take `{place}` past {} MiB", MAX_BYTES >> 20);
        }
        bytes = spliced(&bytes, &starts, search.len(), &replace);
        any_found = true;
    }
    match first_miss {
        // The first text beyond ASCII takes the encoding that the file declares.
        None if original.is_ascii() && !bytes.is_ascii() => {
            let text = String::from_utf8_lossy(&bytes).into_owned();
            charset::whole(place, Some(original), text).map(Replaced::All)
        }
        None => Ok(Replaced::All(bytes)),
        Some(why) if any_found => fail!("{why}\n\nEdits are all or nothing, so none was applied."),
        Some(why) => Ok(Replaced::NoneFound(why)),
    }
}

/// The edit's two texts as they apply to this file, if the first of them is in it.
fn reading(
    bytes: &[u8],
    edit: &Edit,
    is_crlf: bool,
    charset: &Charset,
) -> Option<(Vec<u8>, String)> {
    let fitted = |text: String| {
        if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    };
    let readings: [fn(&str) -> String; 2] = [str::to_owned, unescaped];
    readings.into_iter().find_map(|read| {
        let search = fitted(read(&edit.search));
        let search = charset.encode(&search).unwrap_or(search.as_bytes().into()).into_owned();
        memmem::find(bytes, &search).map(|_| (search, fitted(read(&edit.replace))))
    })
}

/// Models often escape their text once too often.
fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some(itself @ ('"' | '\'' | '\\')) => plain.push(itself),
            other => plain.extend(std::iter::once(c).chain(other)),
        }
    }
    plain
}

fn spliced(bytes: &[u8], starts: &[usize], length: usize, replacement: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(bytes.len() + replacement.len());
    let mut kept_from = 0;
    for &start in starts {
        result.extend_from_slice(&bytes[kept_from..start]);
        result.extend_from_slice(replacement);
        kept_from = start + length;
    }
    result.extend_from_slice(&bytes[kept_from..]);
    result
}

fn lines_of(bytes: &[u8], starts: &[usize]) -> String {
    let line = |&start: &usize| memchr_iter(b'\n', &bytes[..start]).count() + 1;
    let listed = starts.iter().take(MAX_LINES_LISTED).map(line).dedup().join(", ");
    if starts.len() > MAX_LINES_LISTED { listed + " and more" } else { listed }
}
