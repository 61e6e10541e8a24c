//! Turns offsets into the lines that a reply shows.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::Lines;
use sextant_index::File;
use sextant_secrets::redact_excerpt;

use super::{Draft, Shift};
use crate::Line;

/// No reply quotes more lines of one list.
const MAX_QUOTED: usize = 200;
const MAX_QUOTED_CHARS: usize = 160;

/// One file, before and after.
struct Versions {
    shift: Shift,
    old: Lines,
    new: Lines,
    new_text: String,
}

impl Versions {
    fn quote(&self, file: &File, number: u32) -> String {
        let span = self.new.span(number).unwrap_or_default();
        let masked = redact_excerpt(file.path(), &self.new_text, span);
        let line = masked.trim();
        match line.char_indices().nth(MAX_QUOTED_CHARS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.to_owned(),
        }
    }
}

impl<'s> Draft<'_, 's> {
    fn versions(&self, file: &File, is_changed: bool) -> Versions {
        let new_text = if is_changed { self.new_text(file) } else { self.text(file).to_owned() };
        Versions {
            shift: Shift::new(if is_changed { self.splices_of(file) } else { &[] }),
            old: Lines::new(self.text(file)),
            new: Lines::new(&new_text),
            new_text,
        }
    }

    fn line(&self, file: &File, numbers: (u32, u32), text: String, note: String) -> Line {
        let (path, new_path) = (file.path().to_owned(), self.moves.after(file.path()));
        Line { path, number: numbers.0, new_path, new_number: numbers.1, text, note }
    }

    /// The line of each place as it will read, each once.
    pub(super) fn lines(&self, places: Vec<(&'s File, u32, String)>) -> Vec<Line> {
        self.lines_of(places, true)
    }

    /// The same, as each reads now.
    pub(super) fn present_lines(&self, places: Vec<(&'s File, u32, String)>) -> Vec<Line> {
        self.lines_of(places, false)
    }

    fn lines_of(&self, places: Vec<(&'s File, u32, String)>, is_changed: bool) -> Vec<Line> {
        let (mut files, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let line = |(file, at, note)| {
            let versions = files.entry(file).or_insert_with(|| self.versions(file, is_changed));
            let new_at = versions.shift.forward(at).unwrap_or_else(|start| start);
            let numbers = (versions.old.line_of(at), versions.new.line_of(new_at));
            let is_quoted = seen.len() < MAX_QUOTED;
            seen.insert((file, numbers.0)).then(|| {
                let text = if is_quoted { versions.quote(file, numbers.1) } else { String::new() };
                self.line(file, numbers, text, note)
            })
        };
        places.into_iter().filter_map(line).collect()
    }

    /// The lines of a file that the draft writes, or from which it takes something away.
    pub(super) fn changed_lines(&self, file: &File, is_quoted: bool) -> Vec<Line> {
        let (versions, text) = (self.versions(file, true), self.text(file));
        let Versions { old, new, new_text, shift } = &versions;
        let mut lines = Vec::new();
        for (gone, written) in shift.written() {
            let number = old.line_of(gone.start);
            if written.is_empty() && gone.of(text).ends_with('\n') {
                let numbers = (number, new.line_of(written.start));
                lines.push(self.line(file, numbers, String::new(), "removed".to_owned()));
                continue;
            }
            let kept: FxHashSet<_> =
                (number..=old.line_of(gone.end)).map(|it| old.text(it, text)).collect();
            let last = new.line_of(written.end.saturating_sub(1).max(written.start));
            for new_number in new.line_of(written.start)..=last {
                let line = new.text(new_number, new_text);
                if !kept.contains(line) && !line.trim().is_empty() {
                    let quoted = is_quoted.then(|| versions.quote(file, new_number));
                    let numbers = (number, new_number);
                    lines.push(self.line(file, numbers, quoted.unwrap_or_default(), String::new()));
                }
            }
        }
        lines
            .into_iter()
            .dedup_by(|a, b| (a.new_number, &a.note) == (b.new_number, &b.note))
            .collect()
    }
}
