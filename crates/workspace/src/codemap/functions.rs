//! What a function holds, where its signature alone says little.
//!
//! A component, which is a function with markup in it, shows its props, the calls that give it
//! state and effects, and its handlers. Any other shows what is most of it: the keys of the value
//! that it returns, or its inner functions.

use itertools::Itertools;
use sextant_facts::{Span, Symbol};

use super::source::{Source, is_name, rows};
use super::{MAX_ROW_CHARS, keys};

/// A shorter function is quicker to read than to outline.
const MIN_LINES: usize = 8;

pub(super) fn parts(source: &Source<'_>, function: &Symbol) -> Vec<(u32, String)> {
    let body = Span::new(function.header_end, function.span.end);
    let lines = source.later_lines(body).filter(|&it| !source.line(it).1.is_empty()).collect_vec();
    let Some(&first) = lines.first().filter(|_| lines.len() >= MIN_LINES) else {
        return Vec::new();
    };
    let statements = lines.iter().copied().filter(|&it| source.line(it).0 == source.line(first).0);
    let is_component =
        source.may_hold_markup() && lines.iter().any(|&it| closes_element(source.line(it).1));
    if !is_component && let Some(rows) = returned(source, function, statements.clone()) {
        return rows;
    }
    let header = Span::new(function.span.start, function.header_end).of(source.text);
    let shown = match is_component {
        true => statements
            .filter(|&line| {
                inner_function(source, line).is_some() || takes_state(source.line(line).1, header)
            })
            .collect_vec(),
        false => {
            let inner = statements.filter_map(|line| Some((line, inner_function(source, line)?)));
            let (lines, sizes): (Vec<_>, Vec<_>) = inner.unzip();
            if sizes.iter().sum::<u32>() > body.len() / 2 { lines } else { Vec::new() }
        }
    };
    rows(&shown, |line| {
        let row = source.before_body(source.span_of(line), MAX_ROW_CHARS);
        let goes_on =
            source.line(line + 1).0 > source.line(line).0 && !source.line(line + 1).1.is_empty();
        let row = if goes_on && !row.ends_with('…') {
            format!("{} …", row.trim_end_matches(':'))
        } else {
            row
        };
        if row.starts_with('}') { format!("{{…{row}") } else { row }
    })
}

/// The keys of the value that a function returns, if that value is most of its body.
fn returned(
    source: &Source<'_>,
    function: &Symbol,
    mut statements: impl DoubleEndedIterator<Item = u32>,
) -> Option<Vec<(u32, String)>> {
    let body = Span::new(function.header_end, function.span.end);
    let header = Span::new(0, body.start).of(source.text).trim_end_matches(['(', ' ', '\n']);
    let block = body.of(source.text).trim_start().starts_with('{')
        && !Span::new(header.len() as u32, body.start).of(source.text).contains('(');
    if header.ends_with("=>") && !block {
        let keys = keys::lines(source, body);
        return (!keys.is_empty()).then(|| keys::describe(source, body, &keys));
    }
    // A named function that takes something computes its result. Any other only holds a shape.
    let takes_nothing = Span::new(function.span.start, body.start).of(source.text).contains("()");
    if !takes_nothing && !source.facts[function.name].is_empty() {
        return None;
    }
    let line = statements.rfind(|&line| source.line(line).1.starts_with("return "))?;
    let value = Some(keys::entry(source, line, body)).filter(|it| it.len() > body.len() / 2)?;
    let keys = keys::lines(source, value);
    let opening = (line, keys::opening(source, value, *keys.first()?)?);
    let rows = keys::describe(source, value, &keys).into_iter();
    Some(
        std::iter::once(opening)
            .chain(rows.map(|(line, row)| (line, format!("  {row}"))))
            .collect(),
    )
}

/// Whether a line ends with the end of an element.
fn closes_element(line: &str) -> bool {
    let line = line.trim_end_matches([';', ',', ')']);
    line.ends_with("/>") || (line.ends_with('>') && line.contains("</"))
}

/// The size of the function that a statement names, as a declaration or as a value.
fn inner_function(source: &Source<'_>, line: u32) -> Option<u32> {
    let span = source.span_of(line);
    let function = *source.functions_in(span).first()?;
    let before = Span::new(span.start, function.span.start).of(source.text);
    let is_given =
        before.split_once("= ").is_some_and(|(_, value)| value.is_empty() || is_call(value));
    let has_name = !source.facts[function.name].is_empty() && !before.contains(['(', '{']);
    (has_name || is_given).then(|| function.span.len())
}

/// Whether a statement is a call of a plain name, binds the result of one, or takes a parameter apart.
fn takes_state(statement: &str, header: &str) -> bool {
    let Some((target, value)) = statement.split_once(" = ").filter(|_| !is_call(statement)) else {
        return is_call(statement);
    };
    let mut words = header.split(|c: char| !is_name(c));
    is_call(value)
        || (target.ends_with('}') && words.any(|word| word == value.trim_end_matches(';')))
}

/// Whether `code` starts with `name(` or `Module.name(`.
fn is_call(code: &str) -> bool {
    let in_module = code.split_once('.').filter(|(module, _)| {
        module.starts_with(char::is_uppercase) && module.chars().all(is_name)
    });
    let code = in_module.map_or(code, |it| it.1);
    code.starts_with(char::is_lowercase) && code.trim_start_matches(is_name).starts_with(['(', '<'])
}
