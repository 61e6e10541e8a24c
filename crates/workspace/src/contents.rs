//! Reading files: whole, or a range of lines from one of any size.
//!
//! Bytes are for changing a file. Text is for showing it, and so takes a [`Readable`].

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};

use sextant_syntax::{Utf16, decode};

use crate::failure::{Cannot, Result, fail, failure};
use crate::guard::Readable;
use crate::roots::Place;

/// The most that is held in memory: a file to edit, or the lines of one read.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

fn open(place: &Place) -> Result<(File, u64)> {
    // Asked first, since opening a FIFO would wait for a writer.
    let found = place.real.metadata().cannot("read", place)?;
    if found.is_dir() {
        fail!("`{place}` is a folder; `tree` lists it");
    } else if !found.is_file() {
        fail!("`{place}` is not a regular file");
    }
    Ok((File::open(&place.real).cannot("read", place)?, found.len()))
}

pub(crate) fn bytes(place: &Place) -> Result<Vec<u8>> {
    let (mut file, size) = open(place)?;
    if size > MAX_BYTES {
        fail!("`{place}` is larger than {} MiB", MAX_BYTES >> 20);
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).cannot("read", place)?;
    Ok(bytes)
}

pub(crate) fn bytes_if_present(place: &Place) -> Result<Option<Vec<u8>>> {
    place.exists().then(|| bytes(place)).transpose()
}

fn not_text(place: &Place) -> crate::failure::Failure {
    failure!("`{place}` is binary, or UTF-16 with no byte-order mark, so it cannot be shown")
}

/// The first bytes of a file; none if it cannot be read.
pub(crate) fn head(place: &Place) -> Vec<u8> {
    let read = |(file, _)| BufReader::<File>::new(file).fill_buf().map(<[u8]>::to_vec).ok();
    open(place).ok().and_then(read).unwrap_or_default()
}

/// Whether a file is there, and starts like text.
pub(crate) fn is_text(place: &Place) -> bool {
    let Ok((file, _)) = open(place) else { return false };
    BufReader::new(file).fill_buf().is_ok_and(|head| decode(head).is_some())
}

/// The text of a file, without a byte-order mark and with `\n` line ends.
pub(crate) fn text(place: &Readable) -> Result<String> {
    Ok(decode(&bytes(place)?).ok_or_else(|| not_text(place))?.into_owned())
}

trait Source: BufRead + Seek {}

impl<T: BufRead + Seek> Source for T {}

/// A text file whose lines are counted, but not kept.
pub(crate) struct LineReader {
    reader: Box<dyn Source>,
    /// It is UTF-16, and is read from a copy in UTF-8.
    pub(crate) is_converted: bool,
    pub(crate) total: u32,
}

impl LineReader {
    pub(crate) fn open(place: &Place) -> Result<Self> {
        let mut file = BufReader::with_capacity(64 << 10, open(place)?.0);
        let order = Utf16::of(file.fill_buf().cannot("read", place)?);
        let mut reader: Box<dyn Source> = match order {
            Some(order) => Box::new(Cursor::new(order.decode(&bytes(place)?))),
            None => Box::new(file),
        };
        let head = reader.fill_buf().cannot("read", place)?;
        let is_empty = decode(head).ok_or_else(|| not_text(place))?.is_empty();
        let total = if is_empty { 0 } else { count_lines(&mut reader).cannot("read", place)? };
        Ok(Self { reader, is_converted: order.is_some(), total })
    }

    /// The text of `count` lines from line `first`, and whether it was valid UTF-8.
    pub(crate) fn lines(
        &mut self,
        file: &Readable,
        first: u32,
        count: u32,
    ) -> Result<(String, bool)> {
        let place: &Place = file;
        let bytes = self.line_bytes(first, count).cannot("read", place)?;
        if bytes.len() as u64 > MAX_BYTES {
            fail!("those lines of `{place}` pass {} MiB; read fewer", MAX_BYTES >> 20);
        }
        let text = decode(&bytes).ok_or_else(|| not_text(place))?;
        Ok((text.into_owned(), str::from_utf8(&bytes).is_ok()))
    }

    fn line_bytes(&mut self, first: u32, count: u32) -> io::Result<Vec<u8>> {
        self.reader.rewind()?;
        for _ in 1..first {
            self.reader.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        let mut bounded = (&mut self.reader).take(MAX_BYTES + 1);
        for _ in 0..count {
            bounded.read_until(b'\n', &mut bytes)?;
        }
        Ok(bytes)
    }
}

fn count_lines(reader: &mut impl BufRead) -> io::Result<u32> {
    let (mut newlines, mut is_line_open) = (0, false);
    while let chunk @ [.., last] = reader.fill_buf()? {
        newlines += memchr::memchr_iter(b'\n', chunk).count();
        is_line_open = *last != b'\n';
        let length = chunk.len();
        reader.consume(length);
    }
    u32::try_from(newlines + usize::from(is_line_open)).map_err(io::Error::other)
}
