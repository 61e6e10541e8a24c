//! Carries changes to a file's decoded text over to its bytes.

use sextant_syntax::{Splice, Utf16};

use crate::charset::Charset;
use crate::{Result, Target, fail};

const MARK: &[u8] = "\u{feff}".as_bytes();

/// `bytes` with the splices made, which are in order and apart. New lines end as those around them do.
pub fn spliced(file: &impl Target, bytes: &[u8], splices: &[Splice]) -> Result<Vec<u8>> {
    if let Some(order) = Utf16::of(bytes) {
        let text = order.decode(bytes);
        if order.encode(&text) != bytes {
            fail!("`{file}` is damaged UTF-16, so nothing was changed");
        }
        return Ok(order.encode(&String::from_utf8_lossy(&spliced(
            file,
            text.as_bytes(),
            splices,
        )?)));
    }
    let (charset, mut offsets) = (Charset::of(file, bytes), Offsets::new(bytes));
    let (mut result, mut copied, mut starts) = (Vec::with_capacity(bytes.len()), 0, Vec::new());
    for Splice { span, text } in splices {
        let (start, end) = (offsets.of(span.start), offsets.of(span.end));
        if str::from_utf8(&bytes[start..end]).is_err() {
            fail!("`{file}` is not UTF-8 where it would change, so nothing was changed");
        }
        let has_returns = text.contains('\n') && ends_lines_with_return(bytes, start);
        let text = if has_returns { &text.replace('\n', "\r\n") } else { text };
        result.extend(&bytes[copied..start]);
        result.extend(&*charset.encode_new(file, text)?);
        starts.push(start);
        copied = end;
    }
    if charset.may_split(bytes, &starts) {
        fail!("a change to `{file}` could begin inside a character, so nothing was changed");
    }
    result.extend(&bytes[copied..]);
    Ok(result)
}

/// Goes by the line that holds `offset`, or by the one before if that has no end.
fn ends_lines_with_return(bytes: &[u8], offset: usize) -> bool {
    let is_end = |&at: &usize| bytes[at] == b'\n';
    let end = (offset..bytes.len()).find(is_end).or_else(|| (0..offset).rfind(is_end));
    end.is_some_and(|end| bytes[..end].ends_with(b"\r"))
}

/// Walks the bytes in step with their decoded text.
struct Offsets<'b> {
    bytes: &'b [u8],
    raw: usize,
    decoded: usize,
    /// Where the present run of sound UTF-8 ends.
    sound_until: usize,
}

impl<'b> Offsets<'b> {
    fn new(bytes: &'b [u8]) -> Self {
        let raw = if bytes.starts_with(MARK) { MARK.len() } else { 0 };
        Self { bytes, raw, decoded: 0, sound_until: raw }
    }

    /// The offset in the bytes of one in the text, which is no less than the last.
    fn of(&mut self, offset: u32) -> usize {
        while self.decoded < offset as usize && self.raw < self.bytes.len() {
            let rest = &self.bytes[self.raw..];
            let (raw, decoded) = if self.raw < self.sound_until {
                let reach = (self.sound_until - self.raw).min(offset as usize - self.decoded);
                match memchr::memchr(b'\r', &rest[..reach]) {
                    Some(0) => (1 + usize::from(rest.starts_with(b"\r\n")), 1),
                    found => (found.unwrap_or(reach), found.unwrap_or(reach)),
                }
            } else {
                let fault = str::from_utf8(rest).err();
                self.sound_until = self.raw + fault.map_or(rest.len(), |it| it.valid_up_to());
                match fault.filter(|it| it.valid_up_to() == 0) {
                    Some(it) => (
                        it.error_len().unwrap_or(rest.len()),
                        char::REPLACEMENT_CHARACTER.len_utf8(),
                    ),
                    None => (0, 0),
                }
            };
            (self.raw, self.decoded) = (self.raw + raw, self.decoded + decoded);
        }
        self.raw
    }
}
