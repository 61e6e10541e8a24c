//! Sections that quote a file for working on it: whole, or with each gap saying what it holds.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::Facts;
use sextant_index::File;
use sextant_secrets::Redactor;
use sextant_syntax::counted;

use super::{Draft, heading, safe};
use crate::source::{is_data_member, is_output};

/// A paragraph is often one line. Longer lines are generated, or data.
const MAX_LINE_CHARS: usize = 4000;
const MAX_NAMES_IN_GAP: usize = 8;

/// The bytes that a line takes when quoted.
pub(crate) fn quoted_size(facts: &Facts, line: u32) -> usize {
    if is_output(facts, line) {
        return 0;
    }
    let length = facts.lines.span(line).map_or(0, |span| span.len() as usize);
    length.min(MAX_LINE_CHARS + 3) + line.ilog10() as usize + 3
}

impl<'s> Draft<'s> {
    /// Whether the model has this line, from this answer or an earlier one.
    pub(crate) fn holds(&self, file: &File, line: u32) -> bool {
        self.memory.known_lines(file).iter().any(|lines| lines.contains(&line))
    }

    pub(crate) fn holds_some_of(&self, file: &File) -> bool {
        !self.memory.known_lines(file).is_empty()
    }

    pub(crate) fn holds_all_of(&self, file: &File) -> bool {
        (1..=file.line_count()).all(|line| self.holds(file, line))
    }

    /// Finds the secrets in the lines of several files at once, ahead of quoting them.
    pub(crate) fn prepare(&mut self, files: &[(&'s File, &BTreeSet<u32>)]) {
        let snapshot = self.snapshot;
        let wanted = files.par_iter().with_max_len(1).filter(|(_, lines)| !lines.is_empty());
        let redactors = wanted.map(|&(file, lines)| {
            let redactor = Redactor::new(file.path(), snapshot.text(file).unwrap_or_default());
            let spans = lines.iter().filter_map(|&line| snapshot.facts(file).lines.span(line));
            spans.flat_map(|span| redactor.secrets(span)).for_each(drop);
            (file.path().to_owned(), redactor)
        });
        self.redactors.get_mut().par_extend(redactors);
    }

    /// Quotes `lines`, which the model lacks, under a heading that points at `line`.
    pub(crate) fn file(&mut self, file: &'s File, line: u32, lines: &BTreeSet<u32>) {
        let (path, count) = (self.path(file.path()), file.line_count());
        let (facts, text) =
            (self.snapshot.facts(file), self.snapshot.text(file).unwrap_or_default());
        let lines: BTreeSet<_> =
            lines.iter().copied().filter(|&it| !is_output(facts, it)).collect();
        let is_clipped =
            |&line: &u32| facts.lines.text(line, text).chars().nth(MAX_LINE_CHARS).is_some();
        let title = if lines.len() == count as usize && lines.iter().any(is_clipped) {
            format!("{path}:1 every line, with the longest cut short at …")
        } else if lines.len() == count as usize {
            format!("{path}:1 the whole file")
        } else if (1..=count).all(|line| lines.contains(&line) || self.holds(file, line)) {
            format!("{path}:{line} the lines of the file that you lack")
        } else {
            format!("{path}:{line} {} of its {}", lines.len(), counted(count as usize, "line"))
        };
        let lines = lines.iter().copied().collect_vec();
        let runs =
            lines.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect_vec();
        // The names in the gaps go first, if what was masked or spelled out leaves them no room.
        // Then the last lines do.
        for max_names in [MAX_NAMES_IN_GAP, 0].into_iter().filter(|_| !runs.is_empty()) {
            let (mut section, mut next) = (heading(&title), 1);
            for run in &runs {
                section += &self.gap(file, next..=run.start() - 1, max_names);
                section.extend(run.clone().map(|line| {
                    format!("{line}\t{}\n", self.exact_line(file, line, MAX_LINE_CHARS))
                }));
                next = run.end() + 1;
            }
            if self.add(&(section + &self.gap(file, next..=count, max_names))) {
                self.name(file);
                return runs.into_iter().for_each(|run| self.memory.learn_lines(file, run));
            }
        }
        if !runs.is_empty() {
            self.file(file, line, &lines[..lines.len() * 3 / 4].iter().copied().collect());
        }
    }

    /// A line that stands for `lines`, with the definitions that start there.
    fn gap(&self, file: &File, lines: RangeInclusive<u32>, max_names: usize) -> String {
        if lines.is_empty() {
            return String::new();
        }
        let (facts, range) =
            (self.snapshot.facts(file), format!("… {}-{}", lines.start(), lines.end()));
        if lines.clone().all(|line| self.holds(file, line)) {
            return format!("{range}: as you have them\n");
        }
        let symbols =
            facts.outline().into_iter().map(|(id, _)| &facts[id]).filter(|it| !is_data_member(it));
        let symbols = symbols.map(|it| (&facts[it.name], facts.lines.line_of(it.at)));
        let symbols = symbols.filter(|(_, line)| lines.contains(line)).collect_vec();
        let names =
            symbols.iter().take(max_names).map(|(name, line)| format!("{name}:{line}")).join(", ");
        let more = if symbols.len() > max_names { ", …" } else { "" };
        if names.is_empty() {
            range + "\n"
        } else {
            format!("{range}: {}{more}\n", safe(&self.masked(&names)))
        }
    }
}
