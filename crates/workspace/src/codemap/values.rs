//! What a variable or field holds: the call that makes it, and the keys that are written in it.

use sextant_facts::Span;

use super::keys::{self, is_remark};
use super::source::{MAX_HELD_CHARS, Source};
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
    let keys = keys::lines(source, value);
    // A call that wraps a function, as many components and stores are made. Keys that come after
    // the function are only options.
    let wrapped = inner.first().filter(|it| it.span.len() > value.len() / 2);
    let wrapped = wrapped
        .filter(|it| keys.first().is_none_or(|&key| source.span_of(key).start >= it.span.end));
    match (wrapped, keys.first()) {
        (Some(function), _) => {
            (Some(source.before_body(value, MAX_ROW_CHARS)), functions::parts(source, function))
        }
        (None, Some(&first)) => {
            (keys::opening(source, value, first), keys::describe(source, value, &keys))
        }
        (None, None) => (Some(whole), Vec::new()),
    }
}
