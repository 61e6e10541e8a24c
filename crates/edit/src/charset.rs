//! Puts new text in the encoding of the file that it goes into, or refuses to.

use std::borrow::Cow;

use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, SHIFT_JIS, UTF_8};
use itertools::Itertools;
use sextant_syntax::Utf16;

use crate::{Failure, Result, Target, fail, failure};

/// How far into a file a declaration may stand.
const HEAD_BYTES: usize = 1024;
/// Python's names for encodings that the web knows by others.
const CODE_PAGES: [(&str, &str); 5] = [
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("cp65001", "utf-8"),
];
/// The languages that heed a `coding:` comment. Elsewhere it may be prose, or a heading.
const HEED_COMMENTS: [&str; 8] = [".py", ".pyi", ".pyw", ".pyx", ".rb", ".rake", ".gemspec", ".ru"];

/// How a file spells text beyond ASCII.
pub enum Charset {
    /// UTF-8, or plain ASCII.
    Utf8,
    /// An older encoding that extends ASCII, which the file names by this label.
    Declared(&'static Encoding, String),
    /// Not UTF-8, and with no name that we know.
    Unknown,
}

impl Charset {
    /// The encoding of a file. Plain ASCII counts as UTF-8 until [`whole`] sees the result.
    pub fn of(file: &impl Target, bytes: &[u8]) -> Self {
        if str::from_utf8(bytes).is_ok() || is_damaged_utf8(bytes) {
            return Self::Utf8;
        }
        match Self::declared(file, bytes) {
            Some(declared @ Self::Declared(..)) => declared,
            _ => Self::Unknown,
        }
    }

    fn declared(file: &impl Target, bytes: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_lowercase();
        let label = label(&file.path().to_string_lossy().to_lowercase(), &head)?.replace('_', "-");
        // Python and Emacs take more spellings than the web does.
        let bare =
            ["-unix", "-dos", "-sig"].iter().fold(&*label, |it, end| it.trim_end_matches(end));
        let bare = CODE_PAGES.iter().find(|(page, _)| *page == bare).map_or(bare, |it| it.1);
        let spellings =
            [bare.to_owned(), bare.replace('-', ""), bare.replace("iso-latin-", "latin")];
        Some(match spellings.iter().find_map(|it| Encoding::for_label(it.as_bytes())) {
            Some(encoding) if encoding == UTF_8 => Self::Utf8,
            Some(encoding) if encoding.is_ascii_compatible() => Self::Declared(encoding, label),
            None if bare.strip_prefix("cp").is_some_and(|it| it.parse::<u16>().is_ok()) => {
                Self::Unknown
            }
            _ => return None,
        })
    }

    /// None if the encoding is not known, or lacks one of the characters.
    pub fn encode<'t>(&self, text: &'t str) -> Option<Cow<'t, [u8]>> {
        match self {
            _ if text.is_ascii() => Some(text.as_bytes().into()),
            Self::Utf8 => Some(text.as_bytes().into()),
            Self::Unknown => None,
            Self::Declared(encoding, label) => {
                let bytes = encoding.encode(text).0;
                // The web reads ASCII and some ISO labels as Windows code pages, which hold more.
                let page = encoding.name().strip_prefix("windows-");
                let is_beyond = label.contains("ascii")
                    || (page.is_some_and(|page| !label.contains(page))
                        && bytes.iter().any(|byte| (0x80..0xa0).contains(byte)));
                (!is_beyond && encoding.decode_without_bom_handling(&bytes).0 == text)
                    .then_some(bytes)
            }
        }
    }

    /// The bytes of text that is to be written.
    pub fn encode_new<'t>(&self, file: &impl Target, text: &'t str) -> Result<Cow<'t, [u8]>> {
        if let Some(bytes) = self.encode(text) {
            return Ok(bytes);
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(stand_in(file));
        }
        let lacking = text.chars().find(|c| self.encode(c.encode_utf8(&mut [0; 4])).is_none());
        let lacking = lacking.unwrap_or_default();
        match self {
            Self::Declared(_, label) => {
                fail!("`{file}` is in {label}, which has no {lacking:?}, so it was left alone")
            }
            _ => fail!(
                "`{file}` is not UTF-8 and does not name its encoding, or names a rare one, so \
                 {lacking:?} cannot be written to it. Keep to ASCII, or convert the file first"
            ),
        }
    }

    /// Whether a match at one of `starts` could begin inside a character: Shift JIS, GBK and their
    /// kin use ASCII's bytes as second bytes.
    pub fn may_split(&self, bytes: &[u8], starts: &[usize]) -> bool {
        let is_whole = |encoding: &'static Encoding, bytes| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
        };
        let splits = |encoding: &'static Encoding| {
            let cuts = [0].iter().chain(starts).tuple_windows();
            is_whole(encoding, bytes)
                && !cuts.into_iter().all(|(&a, &b)| is_whole(encoding, &bytes[a..b]))
        };
        starts.iter().any(|&at| bytes[..at].last().is_some_and(|byte| !byte.is_ascii()))
            && match self {
                Self::Utf8 => false,
                Self::Declared(encoding, _) => splits(encoding),
                Self::Unknown => [SHIFT_JIS, GB18030, BIG5, EUC_KR].into_iter().any(splits),
            }
    }
}

/// UTF-8 with a stray byte or two, which no other encoding resembles by chance.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += chunk.invalid().len();
    }
    sound > 4 * stray
}

/// The encoding that the start of a file names, as XML, CSS, HTML or a `coding:` comment does.
fn label<'h>(name: &str, head: &'h str) -> Option<&'h str> {
    let after = |text: &'h str, key: &str| text.split_once(key).map(|(_, rest)| rest);
    let rest = if head.starts_with("<?xml") {
        after(head.split("?>").next()?, "encoding")?
    } else if let Some(rest) = head.strip_prefix("@charset") {
        rest
    } else if name.ends_with(".html") || name.ends_with(".htm") {
        let uncommented = head.split("-->").filter_map(|part| part.split("<!--").next());
        let mut tags = uncommented.flat_map(|part| part.split("<meta").skip(1));
        tags.find_map(|tag| after(tag.split('>').next()?, "charset"))?
    } else {
        let is_script = head.starts_with("#!") || HEED_COMMENTS.iter().any(|it| name.ends_with(it));
        let lines = head.lines().take(2);
        let mut comments = lines
            .filter(|it| (is_script && it.trim_start().starts_with('#')) || it.contains("-*-"));
        comments.find_map(|line| after(line, "coding:").or_else(|| after(line, "coding=")))?
    };
    let is_label = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    rest.trim_start_matches([' ', '=', '"', '\'']).split(|c| !is_label(c)).next()
}

fn stand_in(file: &impl Target) -> Failure {
    failure!(
        "`{file}` is not UTF-8, and the U+FFFD shown in it stands for other bytes, which writing \
         it back would lose. Edit the text around it instead"
    )
}

/// Refuses text in which what a read showed for undecodable bytes is written back.
pub fn check_stand_ins(file: &impl Target, before: &[u8], text: &str) -> Result<()> {
    if text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(before).is_err() {
        return Err(stand_in(file));
    }
    Ok(())
}

/// The bytes for `text` as the whole of a file that held `before`.
pub fn whole(file: &impl Target, before: Option<&[u8]>, text: String) -> Result<Vec<u8>> {
    let Some(before) = before else { return Ok(text.into_bytes()) };
    check_stand_ins(file, before, &text)?;
    let unmarked = text.trim_start_matches('\u{feff}');
    if let Some(order) = Utf16::of(before) {
        return Ok(order.encode(unmarked));
    }
    // A read does not show the mark, so text that lacks it is no wish to drop it.
    if before.starts_with("\u{feff}".as_bytes()) && !text.is_empty() {
        return Ok(["\u{feff}", unmarked].concat().into_bytes());
    }
    let charset = match (Charset::of(file, before), Charset::declared(file, text.as_bytes())) {
        // A file that is UTF-8 in fact stays so, whatever it says.
        (Charset::Utf8, _) if !before.is_ascii() => Charset::Utf8,
        (_, Some(declared)) => declared,
        // Without its declaration, the file will be read as UTF-8.
        (Charset::Declared(..), None) => Charset::Utf8,
        (old, None) => old,
    };
    charset.encode_new(file, &text).map(Cow::into_owned)
}
