//! One file, as a codemap looks at it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Facts, Span, Symbol};
use sextant_secrets::Redactor;
use sextant_syntax::counted;

use super::MAX_ROW_CHARS;

/// How many rows one declaration gets for what it holds.
const MAX_HELD: usize = 30;
/// How long each of them may be.
pub(super) const MAX_HELD_CHARS: usize = 110;

pub(super) struct Source<'a> {
    path: &'a str,
    pub(super) facts: &'a Facts,
    pub(super) text: &'a str,
    redactor: Redactor<'a>,
    /// Every function, named or not, by where it starts.
    functions: Vec<&'a Symbol>,
    /// The lines on which a declaration has a row of its own.
    declared: FxHashSet<u32>,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a str, facts: &'a Facts, text: &'a str) -> Self {
        let functions = facts.symbols.iter().filter(|it| it.kind.is_callable());
        let functions = functions.sorted_by_key(|it| it.span.start).collect();
        let declared = facts.outline().into_iter().map(|it| facts.lines.line_of(facts[it.0].at));
        let declared = declared.collect();
        Self { path, facts, text, redactor: Redactor::new(path, text), functions, declared }
    }

    pub(super) fn declares(&self, line: u32) -> bool {
        self.declared.contains(&line)
    }

    /// Whether elements may stand in its code, and not only in its strings.
    pub(super) fn may_hold_markup(&self) -> bool {
        [".tsx", ".jsx", ".js"].iter().any(|ending| self.path.ends_with(ending))
    }

    pub(super) fn masked(&self, span: Span) -> Cow<'a, str> {
        self.redactor.excerpt(span)
    }

    pub(super) fn masked_line(&self, line: u32) -> Cow<'a, str> {
        self.masked(self.span_of(line))
    }

    pub(super) fn span_of(&self, line: u32) -> Span {
        self.facts.lines.span(line).unwrap_or_default()
    }

    /// A line without its indent, and the width of that.
    pub(super) fn line(&self, line: u32) -> (usize, &'a str) {
        let text = self.facts.lines.text(line, self.text);
        (text.len() - text.trim_start().len(), text.trim())
    }

    /// The lines of `span` after its first.
    pub(super) fn later_lines(&self, span: Span) -> RangeInclusive<u32> {
        let lines = &self.facts.lines;
        lines.line_of(span.start) + 1..=lines.line_of(span.end.saturating_sub(1))
    }

    /// The functions that start in `span`, less those inside the others.
    pub(super) fn functions_in(&self, span: Span) -> Vec<&'a Symbol> {
        let first = self.functions.partition_point(|it| it.span.start < span.start);
        let inside = self.functions[first..].iter().take_while(|it| it.span.start < span.end);
        let mut end = 0;
        let is_outermost = |it: &&Symbol| {
            let is_after = it.span.start >= end;
            end = end.max(it.span.end);
            is_after
        };
        inside.copied().filter(is_outermost).collect()
    }

    /// `span` as one line, up to the body of the first function in it.
    pub(super) fn before_body(&self, span: Span, limit: usize) -> String {
        let body =
            self.functions_in(span).first().map(|it| it.header_end).filter(|&it| it < span.end);
        let row = super::within(
            &chains_joined(&self.masked(Span::new(span.start, body.unwrap_or(span.end)))),
            limit,
        );
        let row = row.replace(", }", " }");
        let row = row.trim_end_matches([' ', ',', ';']);
        let is_open = body.is_some() || row.ends_with(['{', '(', '[', '<']);
        match is_open && !row.ends_with('…') {
            true => format!("{} …", row.trim_end_matches([' ', '{'])),
            false => row.to_owned(),
        }
    }
}

/// The start of `text`, with each line that goes on with `.name` joined to the one before.
fn chains_joined(text: &str) -> String {
    let join = |all: String, line: &str| {
        let goes_on = line.starts_with('.') && !line.starts_with("..");
        all + if goes_on { "" } else { " " } + line
    };
    text.lines()
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .take(MAX_ROW_CHARS)
        .fold(String::new(), join)
}

/// A row for each of the first `lines`, and a count of the rest.
pub(super) fn rows(lines: &[u32], row: impl Fn(u32) -> String) -> Vec<(u32, String)> {
    let more = lines
        .get(MAX_HELD)
        .map(|&line| (line, format!("… {}", counted(lines.len() - MAX_HELD, "more line"))));
    lines.iter().take(MAX_HELD).map(|&line| (line, row(line))).chain(more).collect()
}

pub(super) fn is_name(c: char) -> bool {
    c.is_alphanumeric() || "_$".contains(c)
}
