//! The lines of a definition that `def` shows: all of a short one, and the start of a long one.

use std::fmt::Write;
use std::ops::RangeInclusive;

use sextant_index::{File, Snapshot};
use sextant_resolve::Definition;
use sextant_secrets::Redactor;
use sextant_syntax::{counted, printable};

use super::shortened;

/// The bodies of one answer share this many lines.
const MAX_LINES: usize = 120;
/// Of more definitions than this, only the first few get a body.
const MAX_BODIES: usize = 5;
/// How many of its first lines a long type shows before it lists its members.
const TYPE_HEAD_LINES: usize = 12;

pub(super) struct Body {
    all: RangeInclusive<u32>,
    shown: Vec<u32>,
}

pub(super) fn lines_of(definition: Definition<'_>) -> RangeInclusive<u32> {
    let (lines, span, line) =
        (&definition.facts.lines, definition.symbol().span, definition.line());
    lines.line_of(span.start).min(line)..=lines.line_of(span.end.saturating_sub(1)).max(line)
}

/// A body for each definition that gets one. What a short one does not need is left for the next.
pub(super) fn of_each(found: &[Definition<'_>]) -> Vec<Option<Body>> {
    let has_body = |it: Definition<'_>| !it.symbol().span.is_empty() && lines_of(it).count() > 1;
    let mut left = found.iter().filter(|&&it| has_body(it)).take(MAX_BODIES).count();
    let mut room = MAX_LINES;
    let body = |&definition: &Definition<'_>| {
        (left > 0 && has_body(definition)).then(|| {
            let body = Body::new(definition, room / left);
            (room, left) = (room - body.shown.len(), left - 1);
            body
        })
    };
    found.iter().map(body).collect()
}

impl Body {
    fn new(definition: Definition<'_>, room: usize) -> Self {
        let all = lines_of(definition);
        let mut shown: Vec<_> = all.clone().take(room).collect();
        if all.clone().count() > room && definition.kind().has_members() {
            let members = definition.children().filter(|it| it.symbol().is_definition());
            let lines = members.map(Definition::line).filter(|line| all.contains(line));
            let mut lines: Vec<_> = lines.chain(all.clone().take(TYPE_HEAD_LINES)).collect();
            lines.sort_unstable();
            lines.dedup();
            if lines.len() > TYPE_HEAD_LINES {
                shown = lines.into_iter().take(room).collect();
            }
        }
        Self { all, shown }
    }

    /// The lines that the guards must pass.
    pub(super) fn reach(&self) -> RangeInclusive<u32> {
        self.all.clone()
    }

    /// `NUMBER<tab>TEXT` for each line, after a line break. The row above has the line `quoted`,
    /// which is repeated only to keep its place after decorators.
    pub(super) fn text(&self, snapshot: &Snapshot<'_>, file: &File, quoted: u32) -> String {
        let (lines, source) =
            (&snapshot.facts(file).lines, snapshot.text(file).unwrap_or_default());
        let (redactor, mut text) = (Redactor::new(file.path(), source), String::new());
        for &number in self.shown.iter().skip_while(|&&line| line == quoted) {
            let line = redactor.excerpt(lines.span(number).unwrap_or_default());
            _ = write!(text, "\n{number}\t{}", printable(&shortened(&line)));
        }
        let hidden = self.all.clone().count() - self.shown.len();
        if hidden > 0 {
            let gap = self.all.clone().zip(&self.shown).find(|(line, shown)| line != *shown);
            let from = gap.map_or(self.all.start() + self.shown.len() as u32, |(line, _)| line);
            let (path, count) =
                (snapshot.root().display(file.path()), counted(hidden, "more line"));
            _ = write!(text, "\n… {count} in {}:{from}-{}", printable(&path), self.all.end());
        }
        text
    }
}
