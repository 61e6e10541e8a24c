//! Where the parts of a definition lie in its file.

use std::ops::RangeInclusive;

use sextant_facts::{Facts, Flags, Kind, MarkKind, Span, Symbol, SymbolId};

/// Where a definition starts, counting the comments directly above it.
pub(crate) fn documented_start(facts: &Facts, text: &str, symbol: SymbolId) -> u32 {
    let mut start = facts[symbol].span.start;
    let earlier = facts.marks.partition_point(|mark| mark.span.start < start);
    for mark in
        facts.marks[..earlier].iter().rev().take_while(|mark| mark.kind == MarkKind::Comment)
    {
        let gap = Span::new(mark.span.end, start).of(text);
        let margin =
            text.get(..mark.span.start as usize).unwrap_or_default().trim_end_matches([' ', '\t']);
        let touches = gap.len() < 200 && gap.matches('\n').count() <= 1;
        if !touches || !(margin.is_empty() || margin.ends_with('\n')) {
            break;
        }
        start = mark.span.start;
    }
    start
}

/// The lines that a span touches.
pub(crate) fn lines_of(facts: &Facts, span: Span) -> RangeInclusive<u32> {
    facts.lines.line_of(span.start)
        ..=facts.lines.line_of(span.end.saturating_sub(1).max(span.start))
}

/// Whether a symbol is a test, or lies inside one.
pub(crate) fn is_test(facts: &Facts, symbol: SymbolId) -> bool {
    std::iter::once(symbol)
        .chain(facts.ancestors(symbol))
        .any(|id| facts[id].flags.contains(Flags::TEST))
}

/// Whether a symbol is a field or the like, which is read as part of its owner.
pub(crate) fn is_data_member(symbol: &Symbol) -> bool {
    symbol.parent.is_some() && matches!(symbol.kind, Kind::Field | Kind::Variant | Kind::Variable)
}

/// Whether a line holds nothing but a notebook's outputs or settings.
pub(crate) fn is_output(facts: &Facts, line: u32) -> bool {
    facts.lines.span(line).is_some_and(|line| {
        let earlier = facts.marks.partition_point(|mark| mark.span.start <= line.start);
        let last = facts.marks[..earlier].last();
        last.is_some_and(|mark| mark.kind == MarkKind::Output && line.end <= mark.span.end)
    })
}

/// Whether an offset lies in a comment or a docstring.
pub(crate) fn is_in_comment(facts: &Facts, at: u32) -> bool {
    let kinds = [MarkKind::Comment, MarkKind::Docstring].into_iter();
    kinds.flat_map(|kind| facts.marked(kind)).any(|span| span.contains(at))
}
