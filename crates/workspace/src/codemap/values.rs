//! What a variable or field holds: the call that makes it, and the keys that are written in it.
//!
//! Keys are found by layout, so the rule is the same for every language and library.

use itertools::Itertools;
use sextant_facts::Span;

use super::source::{MAX_HELD_CHARS, Source, rows};
use super::{MAX_ROW_CHARS, functions};

/// A summary of the value, unless it is a plain one, and a numbered row for each thing in it.
pub(super) fn describe(source: &Source<'_>, value: Span) -> (Option<String>, Vec<(u32, String)>) {
    let written = value.of(source.text).trim_start();
    let opening = written.find(['(', '{', '[', '"', '\'', '`']).map(|at| &written[at..]);
    if !opening.is_some_and(|it| it.starts_with(['(', '{', '['])) {
        return (None, Vec::new());
    }
    let inner = source.functions_in(value);
    let whole = source.before_body(value, MAX_HELD_CHARS);
    let has_remarks = source.later_lines(value).any(|line| is_remark(source.line(line).1));
    if !whole.ends_with('…') && !has_remarks {
        return (Some(whole), Vec::new());
    } else if written.starts_with('[') {
        // A long list is data, not a shape.
        return (None, Vec::new());
    }
    let is_code = |line: u32| {
        let start = source.span_of(line).start;
        inner[..inner.partition_point(|it| it.span.start <= start)]
            .last()
            .is_some_and(|it| it.span.contains(start))
    };
    let keyed = source.later_lines(value).filter(|&line| is_key(source, line) && !is_code(line));
    let keys = keyed.min_set_by_key(|&line| source.line(line).0);
    if let Some(&first) = keys.first() {
        let opener =
            code_before(source, first).map_or(value.start, |line| source.span_of(line).end);
        let head = source.before_body(Span::new(value.start, opener), MAX_HELD_CHARS);
        let head = head.trim_end_matches([' ', '…']);
        let row = |line| source.before_body(entry(source, line, value), MAX_HELD_CHARS);
        return ((!head.is_empty()).then(|| format!("{head} …")), rows(&keys, row));
    }
    // A call that wraps a function, as many components and stores are made.
    match inner.first().filter(|it| it.span.len() > value.len() / 2) {
        Some(function) => {
            (Some(source.before_body(value, MAX_ROW_CHARS)), functions::parts(source, function))
        }
        None => (Some(whole), Vec::new()),
    }
}

/// Whether a line starts with `name:`, `"name":` or `name=`, where an entry could start.
fn is_key(source: &Source<'_>, line: u32) -> bool {
    let text = source.line(line).1;
    let after_name = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).map(|it| it.1),
        _ => Some(text.trim_start_matches(|c: char| c.is_alphanumeric() || "_$".contains(c))),
    };
    let rest = after_name.filter(|it| it.len() < text.len()).unwrap_or_default().trim_start();
    let has_sign =
        rest.starts_with([':', '=']) && !["::", "==", "=>"].iter().any(|it| rest.starts_with(it));
    has_sign
        && code_before(source, line).is_some_and(|line| {
            let text = source.line(line).1;
            let code = [" //", " #"].iter().filter_map(|it| Some(text.split_once(it)?.0));
            code.chain([text]).any(|it| it.trim_end().ends_with(['{', '(', '[', ',']))
        })
}

fn is_remark(text: &str) -> bool {
    text.is_empty() || text.starts_with(['/', '*', '#'])
}

fn code_before(source: &Source<'_>, line: u32) -> Option<u32> {
    (1..line).rev().find(|&line| !is_remark(source.line(line).1))
}

/// The entry that starts on `line`: that line, the deeper ones after it, and their closing bracket.
fn entry(source: &Source<'_>, line: u32, value: Span) -> Span {
    let indent = source.line(line).0;
    let belongs = |&next: &u32| match source.line(next) {
        (depth, text) if depth == indent => text.starts_with(['}', ')', ']']),
        (depth, text) => depth > indent || text.is_empty(),
    };
    let last = (line + 1..=*source.later_lines(value).end()).take_while(belongs).last();
    Span::new(source.span_of(line).start, source.span_of(last.unwrap_or(line)).end.min(value.end))
}
