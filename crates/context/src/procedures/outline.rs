//! What a file holds: all of it if it is short, or else its opening comment and its definitions.

use itertools::Itertools;
use sextant_facts::{Dialect, Facts, Flags, Kind, MarkKind, Span, Symbol, SymbolId};
use sextant_index::File;
use sextant_secrets::{MASK, is_secret_file, redact};
use sextant_syntax::{counted, join_signature};

use super::Job;
use crate::draft::{Draft, Excerpt, clip};
use crate::source::{documented_start, is_data_member, lines_of};

const MAX_SIGNATURE_CHARS: usize = 130;
const MAX_SUMMARY_CHARS: usize = 100;
const COMMENT_LINES: usize = 8;

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, file: &'s File, room: usize) {
    let (facts, path) = (job.snapshot.facts(file), draft.name(file));
    if job.snapshot.root().withholds(file.path()) {
        return draft.note(&format!("{path} is not quoted (the user withholds it)"));
    }
    let Some(text) = job.snapshot.text(file).filter(|_| facts.lines.count() > 0) else {
        let reason =
            file.skip().map_or_else(|| format!("{} bytes", file.size()), |skip| skip.to_string());
        return draft.note(&format!("{path} is not quoted ({reason})"));
    };
    let whole = Excerpt::lines(file, 1..=facts.lines.count());
    if is_secret_file(file.path()) {
        if redact(file.path(), text).split_whitespace().all(|word| word == MASK) {
            return draft.note(&format!("{path} is not quoted (all of it is secret)"));
        }
        return draft.code("holds secrets, so its values are masked", &whole, 600);
    }
    let symbols = facts.outline().into_iter().filter(|&(id, _)| is_listed(facts, id)).collect_vec();
    let length = counted(facts.lines.count() as usize, "line");
    if whole.size(facts) + path.len() + 100 < draft.room(room) {
        return draft.code("the whole file", &whole, room);
    }
    if symbols.is_empty() || file.dialect().is_prose() {
        let headings = headings(file, text)
            .map(|line| format!("{line}\t{}", draft.source_line(file, line)))
            .collect_vec();
        draft.code(
            &format!("the start of {length}"),
            &whole,
            if headings.len() > 2 { room / 3 } else { room * 2 / 3 },
        );
        if headings.len() > 2 {
            draft.lines(&format!("Sections of {path}"), &headings, "", room / 2);
        }
        return;
    }
    let comment = opening_comment(facts, text)
        .map(|line| format!("{line}\t{}", draft.source_line(file, line)))
        .collect_vec();
    let budget = draft.room(room).saturating_sub(path.len() + 150 + size(&comment));
    // Comments go first, then signatures give way to bare names from the inside out.
    let forms = [Form::Documented, Form::Signatures, Form::TopSignatures, Form::Names];
    let mut outlines =
        forms.into_iter().map(|form| entries(draft, file, (facts, text), &symbols, form));
    let lines = outlines
        .by_ref()
        .take_while_inclusive(|lines| size(lines) > budget)
        .last()
        .unwrap_or_default();
    let is_inline_test = |&(id, symbol): &(SymbolId, &Symbol)| {
        symbol.kind.is_callable()
            && symbol.flags.contains(Flags::TEST)
            && is_in_test_module(facts, id)
    };
    let tests = facts.symbols().filter(is_inline_test).count();
    let extra =
        if tests > 0 { format!(", without its {}", counted(tests, "test")) } else { String::new() };
    draft.lines(
        &format!("Outline of {path}, {length}{extra}"),
        &[comment, lines].concat(),
        &format!("`structure {path}`"),
        room,
    );
}

fn size(lines: &[String]) -> usize {
    lines.iter().map(|line| line.len() + 1).sum()
}

fn is_listed(facts: &Facts, id: SymbolId) -> bool {
    let symbol = &facts[id];
    !is_data_member(symbol)
        && !is_in_test_module(facts, id)
        && !symbol.flags.contains(Flags::OVERLOAD)
        && &facts[symbol.name] != "_"
}

fn is_in_test_module(facts: &Facts, id: SymbolId) -> bool {
    facts
        .ancestors(id)
        .any(|up| facts[up].kind == Kind::Module && facts[up].flags.contains(Flags::TEST))
}

/// How much an outline says of each definition, from most to least.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Form {
    Documented,
    Signatures,
    /// Members are runs of `name:line`.
    TopSignatures,
    Names,
}

/// A definition's header on one line.
fn signature(draft: &Draft<'_>, file: &File, facts: &Facts, symbol: &Symbol) -> String {
    let header = lines_of(facts, Span::new(symbol.at, symbol.header_end));
    let lines = header
        .take(if symbol.kind.is_callable() { 10 } else { 1 })
        .map(|line| draft.source_line(file, line));
    clip(join_signature(lines).trim_end_matches([' ', '{']), MAX_SIGNATURE_CHARS).into_owned()
}

/// The first words of a definition's comment or docstring.
fn summary(
    draft: &Draft<'_>,
    file: &File,
    (facts, text): (&Facts, &str),
    id: SymbolId,
) -> Option<String> {
    let symbol = &facts[id];
    let above = Some(Span::new(documented_start(facts, text, id), symbol.span.start))
        .filter(|span| !span.is_empty());
    let is_own = |span: &Span| {
        symbol.span.contains(span.start)
            && Span::new(symbol.header_end, span.start).of(text).trim().len() < 2
    };
    let comment = above.or_else(|| facts.marked(MarkKind::Docstring).find(is_own))?;
    let line = lines_of(facts, comment)
        .find(|&line| facts.lines.text(line, text).contains(char::is_alphabetic))?;
    let words = draft.source_line(file, line);
    Some(
        clip(
            words.trim_matches(|c: char| c.is_whitespace() || "/*#\"'".contains(c)),
            MAX_SUMMARY_CHARS,
        )
        .into_owned(),
    )
}

fn entries(
    draft: &Draft<'_>,
    file: &File,
    (facts, text): (&Facts, &str),
    symbols: &[(SymbolId, usize)],
    form: Form,
) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut is_in_run = false;
    for &(id, depth) in symbols {
        let (symbol, line) = (&facts[id], facts.lines.line_of(facts[id].at));
        let is_member = depth > 0 || symbol.kind == Kind::Method;
        if form <= Form::Signatures || (form == Form::TopSignatures && !is_member) {
            let summary = (form == Form::Documented)
                .then(|| summary(draft, file, (facts, text), id))
                .flatten();
            let summary = summary.map(|words| format!("  — {words}")).unwrap_or_default();
            lines.push(format!("{line}\t{}{summary}", signature(draft, file, facts, symbol)));
            is_in_run = false;
            continue;
        }
        let label = if is_member || symbol.kind.is_callable() {
            String::new()
        } else {
            format!("{} ", symbol.kind.label())
        };
        let entry = format!("{label}{}:{line}", &facts[symbol.name]);
        match lines.last_mut() {
            Some(run)
                if is_in_run && run.len() < 160 && (is_member || !symbol.kind.has_members()) =>
            {
                run.extend([", ", &entry])
            }
            _ => lines.push(if is_member { format!("\t  {entry}") } else { entry }),
        }
        is_in_run = true;
    }
    lines
}

/// The first lines of the comment that opens a file, unless it is a licence.
pub(super) fn opening_comment(facts: &Facts, text: &str) -> impl Iterator<Item = u32> + use<> {
    let symbols =
        facts.symbols.iter().filter(|symbol| symbol.is_definition() || symbol.kind == Kind::Import);
    let code = symbols.map(|symbol| symbol.span.start).min().unwrap_or(u32::MAX);
    let comments = facts.marks.iter().take_while(|mark| mark.span.start < code);
    let comments =
        comments.filter(|mark| matches!(mark.kind, MarkKind::Comment | MarkKind::Docstring));
    let lines =
        comments.flat_map(|mark| lines_of(facts, mark.span)).dedup().take(200).collect_vec();
    let is_boilerplate = |line: &u32| {
        let line = facts.lines.text(*line, text).to_lowercase();
        ["copyright", "license", "#!", "go:build", "coding:", "eslint", "pylint"]
            .iter()
            .any(|word| line.contains(word))
    };
    let block = lines
        .chunk_by(|a, b| a + 1 == *b)
        .find(|block| !block.iter().take(COMMENT_LINES).any(is_boilerplate));
    let is_wordy = |line: &u32| facts.lines.text(*line, text).contains(char::is_alphabetic);
    block
        .unwrap_or_default()
        .iter()
        .copied()
        .filter(is_wordy)
        .take(COMMENT_LINES)
        .collect_vec()
        .into_iter()
}

/// The lines that start the sections of a document or a settings file.
fn headings(file: &File, text: &str) -> impl Iterator<Item = u32> {
    let dialect = file.dialect();
    let mut is_fenced = false;
    let pairs = text.lines().zip(text.lines().skip(1).chain([""])).zip(1..);
    pairs.filter_map(move |((line, next), number)| {
        is_fenced ^= line.starts_with("```");
        let is_underlined = next.len() >= line.len().max(3)
            && next.chars().all(|c| "=-~".contains(c))
            && line.starts_with(char::is_alphanumeric);
        let is_heading = match dialect {
            dialect if dialect.is_prose() => !is_fenced && (line.starts_with('#') || is_underlined),
            Dialect::Toml => line.starts_with('['),
            Dialect::Yaml => line.ends_with(':') && !line.starts_with("   "),
            Dialect::Json => {
                line.ends_with(['{', '[']) && line.trim_start().len() + 2 >= line.len()
            }
            _ => false,
        };
        is_heading.then_some(number)
    })
}
