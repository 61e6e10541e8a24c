//! A file's imports and declarations, without bodies, and with its secrets masked.

mod functions;
mod keys;
mod source;
mod values;

use std::fmt::Write;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::{Kind, ScopeId, Span, Symbol};
use sextant_index::{MAX_FILE_BYTES, Snapshot};
use sextant_secrets::{MASK, MASK_NOTE};
use sextant_syntax::{
    analyze, dialect_in, dialect_of, join_signature, may_be_script, printable, without_outputs,
};

use self::source::Source;
use crate::contents;
use crate::embedded::Context;
use crate::failure::Result;
use crate::guard::Readable;
use crate::roots::Place;
use crate::site::indexed_path;

const MAX_ROW_CHARS: usize = 200;
/// What stands before a value that has no name and no `=`.
const NAMELESS: &str = "export default";

pub(crate) fn is_possible(place: &Place) -> bool {
    let is_script = || dialect_in(&place.name, &contents::head(place)).is_source();
    let dialect = dialect_of(&place.name);
    (dialect.is_source() && !dialect.is_template()) || (may_be_script(&place.name) && is_script())
}

/// The codemap of each place, or none where it is not source that can be parsed.
pub(crate) fn of_all(cx: &Context<'_>, places: &[Readable]) -> Result<Vec<Option<String>>> {
    let mut maps = Vec::new();
    for run in places.chunk_by(|a, b| a.root == b.root) {
        let index = cx.site.index(cx.roots, run[0].root)?;
        maps.extend(index.query(|snapshot| {
            let of_one = |place: &Readable| of_one(snapshot, &indexed_path(&index, place), place);
            run.par_iter().map(of_one).collect::<Vec<_>>()
        })?);
    }
    Ok(maps)
}

fn of_one(snapshot: &Snapshot<'_>, path: &str, place: &Readable) -> Option<String> {
    if !is_possible(place) {
        return None;
    }
    if let Some(file) = snapshot.file(path).filter(|file| file.skip().is_none()) {
        return Some(render(&Source::new(path, snapshot.facts(file), snapshot.text(file)?)));
    }
    // An ignored file that was named outright, or one that the index has not reached.
    place.real.metadata().ok().filter(|found| found.len() <= MAX_FILE_BYTES)?;
    let text = contents::text(place).ok()?;
    let facts = analyze(dialect_in(path, text.as_bytes()), &text).facts;
    facts
        .unparsed
        .is_none()
        .then(|| render(&Source::new(path, &facts, &without_outputs(&text, &facts))))
}

fn render(source: &Source<'_>) -> String {
    let facts = source.facts;
    let imports = facts.imports.iter().filter(|import| import.scope == ScopeId::FILE);
    let import_rows = imports
        .map(|import| facts.lines.line_of(import.span.start))
        .dedup()
        .map(|line| (line, 0, import_row(&source.masked_line(line))));
    let mut around: Vec<&Symbol> = Vec::new();
    // What the rows so far have spelled out, and the entries that they only label.
    let (mut spelled, mut labelled) = (Span::default(), Vec::<Span>::new());
    let outline = facts.outline();
    let symbol_rows = outline.iter().enumerate().filter_map(|(at, &(id, depth))| {
        let symbol = &facts[id];
        around.retain(|outer| outer.span.contains(symbol.at) && outer.span != symbol.span);
        // A field that a constructor's parameter declares is in that signature already.
        if around.last().is_some_and(|it| it.kind.is_callable() && symbol.at < it.header_end) {
            return None;
        }
        if spelled.contains(symbol.at) && around.last().is_some_and(|it| it.at == spelled.start) {
            return None;
        }
        labelled.retain(|entry| entry.end > symbol.at);
        let labels = labelled.iter().filter(|entry| entry.contains(symbol.at)).count();
        let depth = depth.max(around.len()) + labels;
        around.push(symbol);
        let has_rows =
            outline.get(at + 1).is_some_and(|next| symbol.span.contains(facts[next.0].at));
        let (head, held) = describe(source, symbol, has_rows);
        if symbol.kind == Kind::Field && head.ends_with('}') {
            spelled = Span::new(symbol.at, symbol.header_end);
        }
        if has_rows {
            labelled.extend(held.iter().map(|row| keys::entry(source, row.0, symbol.span)));
        }
        let held = held.into_iter().map(move |(line, row)| (line, depth + 1, row));
        Some(std::iter::once((facts.lines.line_of(symbol.at), depth, head)).chain(held))
    });
    let symbol_rows = symbol_rows.flatten();
    let mut map = String::new();
    for (line, depth, row) in import_rows.chain(symbol_rows).sorted_by_key(|row| row.0).dedup() {
        _ = writeln!(map, "{line}: {:indent$}{}", "", printable(&row), indent = 2 * depth);
    }
    if map.contains(MASK) {
        _ = writeln!(map, "{MASK_NOTE}");
    }
    map
}

/// A declaration's own row, and the numbered rows of what it holds. If it `has_rows` for
/// declarations in it, those are only the keys that they leave out.
fn describe(source: &Source<'_>, symbol: &Symbol, has_rows: bool) -> (String, Vec<(u32, String)>) {
    let (head, value) = signature(source, symbol);
    // An object that the extractor takes for a type, as it does a component's options.
    let is_object =
        value.is_none() && !symbol.kind.is_callable() && (head == NAMELESS || head.ends_with('('));
    if has_rows || is_object {
        let is_list = |value: &Span| value.of(source.text).trim_start().starts_with('[');
        let value = value.filter(|it| !is_list(it)).or(is_object.then_some(symbol.span));
        let held = value.map(|value| keys::describe(source, value, &keys::lines(source, value)));
        let head = if head.ends_with('(') { head + " …" } else { head };
        return (head, held.unwrap_or_default());
    }
    match value {
        Some(value) => {
            let (summary, held) = values::describe(source, value);
            let sign = if head == NAMELESS { " " } else { " = " };
            (summary.into_iter().fold(head, |head, summary| format!("{head}{sign}{summary}")), held)
        }
        None if symbol.kind.is_callable() => (head, functions::parts(source, symbol)),
        None => (head, Vec::new()),
    }
}

/// The line that names a module, made to read as a statement if it is only part of one.
fn import_row(line: &str) -> String {
    // A notebook's line is a string of JSON.
    let code = serde_json::from_str::<String>(line.trim().trim_end_matches(',')).ok();
    let line = one_line(code.as_deref().filter(|it| it.contains("import ")).unwrap_or(line));
    match line.as_bytes() {
        [b'}', ..] => format!("import {{…{line}"),
        [b'"', ..] => format!("import {line}"),
        [.., b'('] => line + "…)",
        [.., b'{'] => line + "…}",
        _ => line,
    }
}

/// A declaration up to its body or its value, and where that value is.
fn signature(source: &Source<'_>, symbol: &Symbol) -> (String, Option<Span>) {
    let (facts, text, mut given) = (source.facts, source.text, None);
    let mut header = Span::new(symbol.span.start, symbol.header_end);
    if header.of(text).starts_with(['@', '#', '[']) {
        // Decorators and attributes on lines of their own can outweigh the declaration.
        let name_line = facts.lines.span(facts.lines.line_of(symbol.at)).unwrap_or(header);
        header.start = header.start.max(name_line.start);
    }
    let holds_value = matches!(symbol.kind, Kind::Variable | Kind::Constant | Kind::Field);
    let nameless = header.of(text).strip_prefix(NAMELESS).filter(|rest| rest.contains(['(', '{']));
    if holds_value && nameless.is_some() {
        header.end = header.start + NAMELESS.len() as u32;
        given = Some(Span::new(header.end, symbol.span.end));
    } else if holds_value {
        let after_name = Span::new(symbol.at, header.end).of(text);
        header.end = assignment(after_name).map_or(header.end, |at| symbol.at + at as u32);
        let is_assigned = Span::new(header.end, symbol.span.end).of(text).starts_with('=');
        given = is_assigned.then(|| Span::new(header.end + 1, symbol.span.end));
    }
    let head = one_line(&source.masked(header));
    (head.trim_end_matches([' ', '{', ':', '=', ';', ',']).to_owned(), given)
}

/// Where the `=` before a value is. One in brackets or in a string belongs to the type.
fn assignment(declaration: &str) -> Option<usize> {
    let (mut depth, mut in_string) = (0, false);
    declaration.char_indices().find_map(|(at, c)| {
        match c {
            '"' => in_string = !in_string,
            _ if in_string => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '=' if depth <= 0 && !declaration[at..].starts_with("=>") => return Some(at),
            _ => {}
        }
        None
    })
}

fn one_line(text: &str) -> String {
    within(text, MAX_ROW_CHARS)
}

/// `text` as one line of at most `limit` bytes.
fn within(text: &str, limit: usize) -> String {
    let line = join_signature(text.split_whitespace().take(limit + 1));
    if line.len() <= limit {
        return line;
    }
    format!("{}…", &line[..line.floor_char_boundary(limit)])
}
