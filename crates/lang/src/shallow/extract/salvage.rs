//! Finds the definitions that a grammar lost, by the keywords that introduce them.

use memchr::memmem;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, MarkKind, Span};

use super::walker::Walker;

/// More than all the modifiers that one declaration can have.
const MAX_PREFIX_BYTES: usize = 120;

impl Walker<'_> {
    pub(super) fn salvage(&mut self) {
        if self.syntax.introducers.is_empty() {
            return;
        }
        let (text, facts) = (self.text, &self.out.facts);
        let known: FxHashSet<_> =
            facts.symbols.iter().map(|it| facts.lines.line_of(it.at)).collect();
        // A grammar that has lost its way may take code for a string.
        let is_prose = |kind| {
            kind == MarkKind::Comment
                || (kind == MarkKind::MultilineString && !facts.has_syntax_errors)
        };
        let mut prose: Vec<_> =
            facts.marks.iter().filter(|it| is_prose(it.kind)).map(|it| it.span).collect();
        prose.sort_unstable();
        for &(keyword, kind) in self.syntax.introducers {
            for at in memmem::find_iter(text.as_bytes(), keyword) {
                let line = self.out.facts.lines.line_of(at as u32);
                let span = self.out.facts.lines.span(line).unwrap_or_default();
                let before = prose[..prose.partition_point(|it| it.start <= at as u32)].last();
                if known.contains(&line) || before.is_some_and(|it| it.contains(at as u32)) {
                    continue;
                }
                if let Some(name) = name_after(text, span, at, keyword) {
                    let word = self.word(name);
                    self.out.define(word, kind, span, Flags::EXPORTED);
                }
            }
        }
    }
}

/// The name after the keyword at `at`, if only modifiers come before that on its line.
fn name_after(text: &str, line: Span, at: usize, keyword: &str) -> Option<Span> {
    let prefix = text.get(line.start as usize..at).filter(|it| it.len() <= MAX_PREFIX_BYTES)?;
    let is_modifier =
        |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase()) || word.starts_with('@');
    let starts_word = prefix.is_empty() || prefix.ends_with([' ', '\t']);
    let rest = text[at + keyword.len()..line.end as usize].strip_prefix(' ')?;
    let length = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?.len();
    let is_whole = length > 0 && !rest[length..].starts_with(['-', ',', '.']);
    let start = at + keyword.len() + 1;
    (starts_word && is_whole && prefix.split_whitespace().all(is_modifier))
        .then(|| Span::from(start..start + length))
}
