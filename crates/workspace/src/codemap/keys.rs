//! The keys that are written in a value.
//!
//! They are found by layout, so the rule is the same for every language and library.

use itertools::Itertools;
use sextant_facts::Span;

use super::source::{MAX_HELD_CHARS, Source, is_name, rows};

/// The lines of the outermost keys in `value`, less those in its functions.
pub(super) fn lines(source: &Source<'_>, value: Span) -> Vec<u32> {
    let inner = source.functions_in(value);
    let is_code = |line: u32| {
        let start = source.span_of(line).start;
        inner[..inner.partition_point(|it| it.span.start <= start)]
            .last()
            .is_some_and(|it| it.span.contains(start))
    };
    let keyed = source.later_lines(value).filter(|&line| !is_code(line) && is_key(source, line));
    keyed.min_set_by_key(|&line| source.line(line).0)
}

/// What `value` has before the key on line `first`, such as the call that takes the keys.
pub(super) fn opening(source: &Source<'_>, value: Span, first: u32) -> Option<String> {
    let end = code_before(source, first).map_or(value.start, |line| source.span_of(line).end);
    let head = source.before_body(Span::new(value.start, end.max(value.start)), MAX_HELD_CHARS);
    let head = head.trim_end_matches([' ', '…']);
    (!head.is_empty()).then(|| format!("{head} …"))
}

/// A row for each key that is no declaration. One that holds declarations is only their label,
/// and a method is only its header.
pub(super) fn describe(source: &Source<'_>, value: Span, keys: &[u32]) -> Vec<(u32, String)> {
    let keys = keys.iter().copied().filter(|&line| !source.declares(line)).collect_vec();
    rows(&keys, |line| {
        let entry = entry(source, line, value);
        let is_label = source.later_lines(entry).any(|line| source.declares(line));
        let is_label = is_label || (is_method(source, line) && source.line(line).1.ends_with('{'));
        source.before_body(if is_label { source.span_of(line) } else { entry }, MAX_HELD_CHARS)
    })
}

/// Whether a line starts with `name:`, `"name":`, `name=` or a method, where an entry could start.
fn is_key(source: &Source<'_>, line: u32) -> bool {
    let text = source.line(line).1;
    let after_name = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).map(|it| it.1),
        _ => Some(text.trim_start_matches(is_name)),
    };
    let rest = after_name.filter(|it| it.len() < text.len()).unwrap_or_default().trim_start();
    let has_sign =
        rest.starts_with([':', '=']) && !["::", "==", "=>"].iter().any(|it| rest.starts_with(it));
    (has_sign || is_method(source, line))
        && code_before(source, line).is_some_and(|line| {
            let text = source.line(line).1;
            let code = [" //", " #"].iter().filter_map(|it| Some(text.split_once(it)?.0));
            code.chain([text]).any(|it| it.trim_end().ends_with(['{', '(', '[', ',']))
        })
}

/// Whether a line starts with `name(`, and that bracket is a function's own.
fn is_method(source: &Source<'_>, line: u32) -> bool {
    let (span, (indent, text)) = (source.span_of(line), source.line(line));
    let Some((before, _)) = text.split_once('(') else { return false };
    let name = before.strip_prefix("async ").unwrap_or(before);
    let bracket = span.start + (indent + before.len()) as u32;
    !matches!(name, "" | "function" | "func")
        && name.chars().all(is_name)
        && source.functions_in(span).first().is_some_and(|it| it.span.start <= bracket)
}

pub(super) fn is_remark(text: &str) -> bool {
    text.is_empty() || text.starts_with(['/', '*', '#'])
}

fn code_before(source: &Source<'_>, line: u32) -> Option<u32> {
    (1..line).rev().find(|&line| !is_remark(source.line(line).1))
}

/// The entry that starts on `line`: that line, the deeper ones after it, and their closing bracket.
pub(super) fn entry(source: &Source<'_>, line: u32, value: Span) -> Span {
    let indent = source.line(line).0;
    let belongs = |&next: &u32| match source.line(next) {
        (depth, text) if depth == indent => text.starts_with(['}', ')', ']']),
        (depth, text) => depth > indent || text.is_empty(),
    };
    let last = (line + 1..=*source.later_lines(value).end()).take_while(belongs).last();
    Span::new(source.span_of(line).start, source.span_of(last.unwrap_or(line)).end.min(value.end))
}
