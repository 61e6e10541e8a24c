//! Sections that quote code, line for line as it is on disk.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;
use sextant_facts::{Facts, MarkKind, Span, SymbolId};
use sextant_index::{File, Snapshot};
use sextant_syntax::counted;

use super::{Draft, TRAILER_BYTES, heading};
use crate::source::{documented_start, is_output, lines_of};

/// How much of a long comment comes before the code that it describes.
const SUMMARY_LINES: usize = 3;
const HEADER_LINES: u32 = 12;
/// More than this get room only after the body.
const MAX_DECORATOR_LINES: u32 = 4;
/// No section has room for more.
const MAX_WANTED: usize = 5000;

/// Some lines of a file, in the order in which they deserve room.
pub(crate) struct Excerpt<'s> {
    file: &'s File,
    /// The whole of the thing quoted.
    extent: RangeInclusive<u32>,
    /// The line that the heading points at.
    line: u32,
    wanted: Vec<u32>,
}

impl<'s> Excerpt<'s> {
    /// Lines from the top down.
    pub(crate) fn lines(file: &'s File, extent: RangeInclusive<u32>) -> Self {
        Self {
            file,
            line: *extent.start(),
            wanted: extent.clone().take(MAX_WANTED).collect(),
            extent,
        }
    }

    /// A definition: its signature, the start of its comment, its members' signatures, and its
    /// body.
    pub(crate) fn definition(snapshot: &Snapshot<'_>, file: &'s File, id: SymbolId) -> Self {
        let (facts, text) = (snapshot.facts(file), snapshot.text(file).unwrap_or_default());
        let symbol = &facts[id];
        let (line, whole) = (facts.lines.line_of(symbol.at), lines_of(facts, symbol.span));
        let above = facts.lines.line_of(documented_start(facts, text, id))..*whole.start();
        let docstrings: Vec<_> = facts
            .marked(MarkKind::Docstring)
            .filter(|span| symbol.span.contains(span.start))
            .map(|span| lines_of(facts, span))
            .collect();
        let header = header(facts, id);
        let own_docstring =
            docstrings.first().filter(|lines| *lines.start() <= header.end() + 1).cloned();
        let summary = above.clone().chain(own_docstring.into_iter().flatten());
        let summary = summary
            .take_while(|&line| facts.lines.text(line, text).trim() != "")
            .take(SUMMARY_LINES);
        let members = facts.children(id).filter(|(_, member)| {
            symbol.kind.has_members()
                && member.is_definition()
                && !member.flags.contains(sextant_facts::Flags::ASSIGNED_MEMBER)
        });
        let members = members.map(|(_, member)| facts.lines.line_of(member.at));
        let body = (*header.start()..=*whole.end())
            .chain(*whole.start()..*header.start())
            .take(MAX_WANTED)
            .filter(|line| !docstrings.iter().any(|lines| lines.contains(line)));
        let wanted = std::iter::once(line).chain(header).chain(summary).chain(members).chain(body);
        Self {
            file,
            line,
            wanted: wanted.collect(),
            extent: above.start.min(*whole.start())..=*whole.end(),
        }
    }

    /// The lines around `line`, under the signature of the definition that holds it.
    pub(crate) fn around(
        facts: &Facts,
        file: &'s File,
        line: u32,
        holder: Option<SymbolId>,
    ) -> Self {
        let nearby =
            line.saturating_sub(12).max(1)..=line.saturating_add(12).min(facts.lines.count());
        let extent = holder.map_or(nearby, |id| lines_of(facts, facts[id].span));
        let signature = holder.map(|id| {
            std::iter::once(facts.lines.line_of(facts[id].at)).chain(header(facts, id).take(6))
        });
        // What led up to a line matters more than what follows it.
        let outward = (1..200).flat_map(|step: u32| {
            [
                line.saturating_sub(2 * step - 1),
                line.saturating_add(step),
                line.saturating_sub(2 * step),
            ]
        });
        let docstrings: Vec<_> = facts
            .marked(MarkKind::Docstring)
            .map(|span| lines_of(facts, span))
            .filter(|lines| extent.contains(lines.start()))
            .collect();
        let is_code = |other: &u32| {
            other.abs_diff(line) < 3 || !docstrings.iter().any(|lines| lines.contains(other))
        };
        let wanted = std::iter::once(line)
            .chain(signature.into_iter().flatten())
            .chain(outward.filter(is_code));
        Self { file, line, wanted: wanted.filter(|line| extent.contains(line)).collect(), extent }
    }

    /// The bytes of all that it would quote, given the room.
    pub(crate) fn size(&self, facts: &Facts) -> usize {
        let width = |line| facts.lines.span(line).map_or(0, |span| span.len() as usize + 6);
        self.extent.clone().map(width).sum()
    }
}

/// A signature, with its decorators if they are few.
fn header(facts: &Facts, id: SymbolId) -> RangeInclusive<u32> {
    let symbol = &facts[id];
    let lines = lines_of(facts, Span::new(symbol.span.start, symbol.header_end.max(symbol.at + 1)));
    let name = facts.lines.line_of(symbol.at);
    let start = if name > lines.start() + MAX_DECORATOR_LINES { name } else { *lines.start() };
    start..=*lines.end().min(&(start + HEADER_LINES))
}

impl<'s> Draft<'s> {
    /// Quotes as much of `excerpt` as fits, less the lines that the model already has.
    pub(crate) fn code(&mut self, title: &str, excerpt: &Excerpt<'s>, wanted: usize) {
        let Excerpt { file, extent, .. } = excerpt;
        let place = format!("{}:{}", self.path(file.path()), excerpt.line);
        let mut section =
            heading(&if title.is_empty() { place } else { format!("{place} {title}") });
        let mut room = self.room(wanted).saturating_sub(section.len() + TRAILER_BYTES);
        let (mut chosen, mut note) = (BTreeMap::new(), 0);
        // The rest of a long comment is worth having only if that makes the excerpt whole.
        let fits_whole = excerpt.size(self.snapshot.facts(file)) <= room;
        let facts = self.snapshot.facts(file);
        let extent_lines = || extent.clone().filter(|&line| !is_output(facts, line));
        let wanted = excerpt.wanted.iter().copied().filter(|&line| !is_output(facts, line));
        for line in wanted.chain(extent_lines().take_while(|_| fits_whole)).unique() {
            let quoted = format!("{line}\t{}\n", self.source_line(file, line));
            // A line with no neighbour yet may bring a gap's mark with it.
            let is_apart =
                !chosen.contains_key(&(line + 1)) && !chosen.contains_key(&line.saturating_sub(1));
            note = note.max(self.note_bytes(&quoted));
            let left = room.checked_sub(quoted.len() + if is_apart { 4 } else { 0 });
            let Some(left) = left.filter(|&left| left >= note) else { break };
            room = left;
            chosen.insert(line, quoted);
        }
        if chosen.is_empty() {
            return;
        }
        let is_repeat = self.shown.contains(file);
        self.name(file);
        let cut = extent_lines()
            .filter(|&line| !chosen.contains_key(&line) && !self.holds(file, line))
            .count();
        let planned = chosen.len();
        // The model reads a whole more easily than a patchwork, so a few lines may be repeated.
        let fresh = chosen.keys().filter(|&&line| !self.holds(file, line)).count();
        if fresh == 0 {
            if !is_repeat {
                self.add(&(section + "(quoted earlier)\n"));
            }
            return;
        } else if planned - fresh > SUMMARY_LINES {
            chosen.retain(|&line, _| !self.holds(file, line));
            section.push_str("(the rest was quoted earlier)\n");
        }
        let lines: Vec<_> = chosen.keys().copied().collect();
        let runs: Vec<_> = lines.chunk_by(|a, b| a + 1 == *b).collect();
        for (index, run) in runs.iter().enumerate() {
            // Between one signature and the next, the numbers show the gap well enough.
            let is_gap_marked = index > 0 && run.len() + runs[index - 1].len() > 2;
            section.extend(is_gap_marked.then_some("…\n"));
            section.extend(run.iter().map(|line| chosen[line].as_str()));
        }
        if cut > 0 {
            section.push_str(&format!(
                "({} cut: read lines {}-{} for all)\n",
                counted(cut, "line"),
                extent.start(),
                extent.end()
            ));
        }
        if self.add(&section) {
            runs.into_iter()
                .for_each(|run| self.memory.learn_lines(file, run[0]..=run[run.len() - 1]));
        }
    }
}
