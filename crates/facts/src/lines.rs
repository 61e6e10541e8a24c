//! Byte offsets, and the lines they fall on.

use std::ops::Range;

use bitcode::{Decode, Encode};

/// A half-open range of byte offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span from `start` up to `end`.
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// Whether the byte at `offset` lies inside.
    #[inline]
    pub const fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// The length in bytes.
    #[inline]
    pub const fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }

    /// Whether it holds no byte.
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The part of `text` that the span covers; empty if it does not fit the text.
    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}

/// The line structure of a text. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Lines {
    /// The offset of each line's `\n`, or of the text's end for a last line without one.
    ends: Vec<u32>,
}

impl Lines {
    /// Finds the lines of `text`. A final newline adds none.
    pub fn new(text: &str) -> Self {
        let mut ends: Vec<_> =
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32).collect();
        if !text.is_empty() && !text.ends_with('\n') {
            ends.push(text.len() as u32);
        }
        Self { ends }
    }

    /// The number of lines.
    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The line that holds `offset`. Offsets past the end fall on the last line.
    #[inline]
    pub fn line_of(&self, offset: u32) -> u32 {
        (self.ends.partition_point(|&end| end < offset) as u32 + 1).min(self.count().max(1))
    }

    /// The span of a line, without its newline.
    pub fn span(&self, line: u32) -> Option<Span> {
        let index = (line as usize).checked_sub(1)?;
        let end = *self.ends.get(index)?;
        Some(Span::new(index.checked_sub(1).map_or(0, |before| self.ends[before] + 1), end))
    }

    /// The text of a line, without its newline; empty if there is no such line.
    pub fn text<'t>(&self, line: u32, text: &'t str) -> &'t str {
        self.span(line).map_or("", |span| span.of(text))
    }

    /// The column of `offset`, in characters.
    pub fn column_of(&self, offset: u32, text: &str) -> u32 {
        let start = self.span(self.line_of(offset)).map_or(0, |span| span.start);
        Span::new(start, offset).of(text).chars().count() as u32 + 1
    }

    /// The offset of a line and column, if the line has that column.
    pub fn offset_of(&self, line: u32, column: u32, text: &str) -> Option<u32> {
        let span = self.span(line)?;
        let (within, _) = span.of(text).char_indices().nth((column as usize).checked_sub(1)?)?;
        Some(span.start + within as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_newline_changes_nothing() {
        for text in ["één\n\nlast", "één\n\nlast\n"] {
            let lines = Lines::new(text);
            assert_eq!(lines.count(), 3);
            assert_eq!([0, 5, 6, 7, 99].map(|offset| lines.line_of(offset)), [1, 1, 2, 3, 3]);
            assert_eq!([1, 2, 3, 4].map(|line| lines.text(line, text)), ["één", "", "last", ""]);
        }
    }

    #[test]
    fn columns_count_characters() {
        let text = "x\néé = 1\n";
        let lines = Lines::new(text);
        assert_eq!(lines.column_of(7, text), 4);
        assert_eq!(lines.offset_of(2, 4, text), Some(7));
        assert_eq!(lines.offset_of(2, 40, text), None);
    }
}
