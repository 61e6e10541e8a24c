//! A file's imports and declarations, without bodies.

use std::fmt::Write;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::{Facts, Kind, ScopeId, Span, Symbol};
use sextant_index::{MAX_FILE_BYTES, Snapshot};
use sextant_syntax::{
    analyze, dialect_in, dialect_of, join_signature, may_be_script, printable, without_outputs,
};

use crate::contents;
use crate::embedded::Context;
use crate::failure::Result;
use crate::guard::Readable;
use crate::roots::Place;
use crate::site::indexed_path;

const MAX_ROW_CHARS: usize = 200;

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
        return Some(render(snapshot.facts(file), snapshot.text(file)?));
    }
    // An ignored file that was named outright, or one that the index has not reached.
    place.real.metadata().ok().filter(|found| found.len() <= MAX_FILE_BYTES)?;
    let text = contents::text(place).ok()?;
    let facts = analyze(dialect_in(path, text.as_bytes()), &text).facts;
    facts.unparsed.is_none().then(|| render(&facts, &without_outputs(&text, &facts)))
}

fn render(facts: &Facts, text: &str) -> String {
    let imports = facts.imports.iter().filter(|import| import.scope == ScopeId::FILE);
    let import_rows = imports
        .map(|import| facts.lines.line_of(import.span.start))
        .dedup()
        .map(|line| (line, 0, import_row(facts.lines.text(line, text))));
    let mut around: Vec<&Symbol> = Vec::new();
    let symbol_rows = facts.outline().into_iter().filter_map(|(id, depth)| {
        let symbol = &facts[id];
        around.retain(|outer| outer.span.contains(symbol.at) && outer.span != symbol.span);
        // A field that a constructor's parameter declares is in that signature already.
        if around.last().is_some_and(|it| it.kind.is_callable() && symbol.at < it.header_end) {
            return None;
        }
        let depth = depth.max(around.len());
        around.push(symbol);
        Some((facts.lines.line_of(symbol.at), depth, signature(facts, symbol, text)))
    });
    let mut map = String::new();
    for (line, depth, row) in import_rows.chain(symbol_rows).sorted_by_key(|row| row.0).dedup() {
        _ = writeln!(map, "{line}: {:indent$}{}", "", printable(&row), indent = 2 * depth);
    }
    map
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

fn signature(facts: &Facts, symbol: &Symbol, text: &str) -> String {
    let mut header = Span::new(symbol.span.start, symbol.header_end);
    if header.of(text).starts_with(['@', '#', '[']) {
        // Decorators and attributes on lines of their own can outweigh the declaration.
        let name_line = facts.lines.span(facts.lines.line_of(symbol.at)).unwrap_or(header);
        header.start = header.start.max(name_line.start);
    }
    if matches!(symbol.kind, Kind::Variable | Kind::Constant | Kind::Field) {
        let after_name = Span::new(symbol.at, header.end).of(text);
        let value =
            after_name.match_indices('=').find(|(at, _)| !after_name[*at..].starts_with("=>"));
        header.end = value.map_or(header.end, |(at, _)| symbol.at + at as u32);
    }
    one_line(header.of(text)).trim_end_matches([' ', '{', ':', '=', ';', ',']).to_owned()
}

fn one_line(text: &str) -> String {
    let line = join_signature(text.split_whitespace().take(MAX_ROW_CHARS + 1));
    if line.len() <= MAX_ROW_CHARS {
        return line;
    }
    format!("{}…", &line[..line.floor_char_boundary(MAX_ROW_CHARS)])
}
