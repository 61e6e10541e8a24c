//! The cells of a notebook's JSON, and the place in it of each character of their code.

use std::ops::Range;

use jsonc_parser::ast::{Object, Value};
use sextant_facts::Span;

/// Tags by which a cell is not run, or is expected to fail.
const EXCUSING_TAGS: [&str; 3] = ["raises-exception", "skip-execution", "nbval-skip"];

#[derive(Default)]
pub(super) struct Notebook {
    /// Those that hold any text, in order.
    pub(super) cells: Vec<Cell>,
    /// It is sound JSON, and names no other language.
    pub(super) is_python: bool,
}

pub(super) struct Cell {
    /// From the first of its strings to the last.
    pub(super) span: Span,
    /// Each with its quotes.
    strings: Vec<Span>,
    pub(super) is_code: bool,
    pub(super) may_fail: bool,
}

impl Notebook {
    pub(super) fn read(text: &str) -> Self {
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
        let Some(Value::Object(top)) = parsed.ok().and_then(|it| it.value) else {
            return Self::default();
        };
        let setting = |table, key| {
            Some(&*top.get_object("metadata")?.get_object(table)?.get_string(key)?.value)
        };
        let language = setting("kernelspec", "language").or(setting("language_info", "name"));
        // The third version of the format has its cells on worksheets.
        let sheets = objects(&top, "worksheets").chain([&top]);
        let mut cells: Vec<_> =
            sheets.flat_map(|it| objects(it, "cells")).filter_map(Cell::read).collect();
        cells.sort_by_key(|it| it.span);
        Self { cells, is_python: language.is_none_or(is_python) }
    }

    pub(super) fn python_cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|it| self.is_python && it.is_code)
    }
}

fn is_python(language: &str) -> bool {
    language.is_empty() || language.to_ascii_lowercase().contains("python")
}

fn objects<'o, 't>(of: &'o Object<'t>, key: &str) -> impl Iterator<Item = &'o Object<'t>> {
    of.get_array(key).into_iter().flat_map(|it| &it.elements).filter_map(Value::as_object)
}

impl Cell {
    fn read(cell: &Object<'_>) -> Option<Self> {
        let values = match &cell.get("source").or(cell.get("input"))?.value {
            Value::Array(lines) => &lines.elements[..],
            whole => std::slice::from_ref(whole),
        };
        let strings = values.iter().filter_map(Value::as_string_lit);
        let strings: Vec<_> = strings.map(|it| Span::from(it.range.start..it.range.end)).collect();
        let metadata = cell.get_object("metadata");
        let tags = metadata.and_then(|it| it.get_array("tags")).into_iter();
        let mut tags = tags.flat_map(|it| &it.elements).filter_map(Value::as_string_lit);
        // An editor may keep SQL or a shell's commands in a code cell.
        let language = metadata.and_then(|it| it.get_object("vscode")?.get_string("languageId"));
        Some(Self {
            span: Span::new(strings.first()?.start, strings.last()?.end),
            strings,
            is_code: cell.get_string("cell_type").is_none_or(|it| it.value == "code")
                && language.is_none_or(|it| is_python(&it.value)),
            may_fail: tags.any(|it| EXCUSING_TAGS.contains(&&*it.value)),
        })
    }

    /// What its strings spell, with a final line end.
    pub(super) fn code(&self, text: &str) -> Code {
        let mut code = Code::default();
        for string in &self.strings {
            let mut at = string.start + 1;
            while at + 1 < string.end {
                let rest = Span::new(at, string.end - 1).of(text);
                let plain = rest.find('\\').unwrap_or(rest.len());
                code.push(&rest[..plain], at);
                let (character, length) = unescaped(&rest[plain..]);
                if let Some(character) = character.filter(|&it| it != '\r') {
                    code.push(character.encode_utf8(&mut [0; 4]), at + plain as u32);
                }
                at += (plain + length).max(1) as u32;
            }
        }
        code.push("\n", self.span.end - 1);
        code
    }
}

/// The character for which the escape at the start of `text` stands, and the escape's length.
fn unescaped(text: &str) -> (Option<char>, usize) {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    match text.chars().nth(1) {
        Some('u') => match char::decode_utf16([0, 6].into_iter().map_while(unit)).next() {
            Some(Ok(character)) => (Some(character), 6 * character.len_utf16()),
            _ => (Some('?'), 2),
        },
        Some('n') => (Some('\n'), 2),
        Some('t') => (Some('\t'), 2),
        Some('r') => (Some('\r'), 2),
        Some('b' | 'f') => (Some(' '), 2),
        Some(itself) => (Some(itself), 1 + itself.len_utf8()),
        None => (None, text.len()),
    }
}

/// Code that was lifted out of a notebook.
#[derive(Default)]
pub(super) struct Code {
    pub(super) text: String,
    /// Where each run of it starts: here, and in the notebook.
    runs: Vec<(u32, u32)>,
}

impl Code {
    /// Adds text that stands at `place` in the notebook, and is no longer than it is there.
    pub(super) fn push(&mut self, text: &str, place: u32) {
        if !text.is_empty() {
            self.runs.push((self.text.len() as u32, place));
            self.text.push_str(text);
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.add_part(other, 0..other.text.len());
    }

    pub(super) fn add_part(&mut self, other: &Self, Range { mut start, end }: Range<usize>) {
        let later = other.runs.partition_point(|&(at, _)| at as usize <= start);
        let cuts = other.runs[later..].iter().map(|&(at, _)| at as usize);
        for cut in cuts.take_while(|&at| at < end).chain([end]) {
            self.push(&other.text[start..cut], other.place(start as u32));
            start = cut;
        }
    }

    /// Where an offset of the code lies in the notebook.
    pub(super) fn place(&self, offset: u32) -> u32 {
        // The end of the code is that of its last line, and not the start of the next.
        let offset = offset.min(self.text.len().saturating_sub(1) as u32);
        let run = self.runs[..self.runs.partition_point(|&(at, _)| at <= offset)].last();
        run.map_or(0, |&(at, place)| place + (offset - at))
    }
}
