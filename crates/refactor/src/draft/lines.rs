//! Turns offsets into the lines that a reply shows.

use std::borrow::Cow;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::Lines;
use sextant_index::File;
use sextant_secrets::Redactor;

use super::{Draft, Shift};
use crate::Line;

const MAX_QUOTED_CHARS: usize = 160;

/// One file, before and after.
struct Versions<'s> {
    shift: Shift,
    old: Lines,
    new: Lines,
    new_text: Cow<'s, str>,
}

fn clipped(line: &str) -> String {
    let line = line.trim();
    match line.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

impl<'s> Draft<'_, 's> {
    fn versions(&self, file: &File, is_made: bool) -> Versions<'s> {
        let (text, splices) = (self.text(file), if is_made { self.splices_of(file) } else { &[] });
        let new_text =
            if splices.is_empty() { text.into() } else { Cow::from(self.new_text(file)) };
        Versions {
            shift: Shift::new(splices),
            old: Lines::new(text),
            new: Lines::new(&new_text),
            new_text,
        }
    }

    fn line(&self, file: &File, numbers: (u32, u32), text: String, note: String) -> Line {
        let (path, new_path) = (file.path().to_owned(), self.moves.after(file.path()));
        Line { path, number: numbers.0, new_path, new_number: numbers.1, text, note }
    }

    /// The line of each place, each once, as it is or as it will be once the draft `is_made`. The
    /// first `quoted` have their text.
    pub(super) fn lines(
        &self,
        places: impl IntoIterator<Item = (&'s File, u32, String)>,
        quoted: usize,
        is_made: bool,
    ) -> Vec<Line> {
        let places = places.into_iter().collect_vec();
        let files = places.iter().map(|it| it.0).unique().collect_vec().into_par_iter();
        let versions: FxHashMap<_, _> = files.map(|it| (it, self.versions(it, is_made))).collect();
        let line = |(file, at, note)| {
            let Versions { shift, old, new, .. } = &versions[file];
            let numbers =
                (old.line_of(at), new.line_of(shift.forward(at).unwrap_or_else(|start| start)));
            (file, self.line(file, numbers, String::new(), note))
        };
        let lines = places.into_iter().map(line);
        let mut lines = lines.unique_by(|(file, it)| (*file, it.number)).collect_vec();
        let by_file = lines.iter_mut().take(quoted).map(|(file, it)| (*file, it)).into_group_map();
        by_file.into_par_iter().for_each(|(file, lines)| {
            let Versions { new, new_text, .. } = &versions[file];
            let redactor = Redactor::new(file.path(), new_text);
            for line in lines {
                line.text =
                    clipped(&redactor.excerpt(new.span(line.new_number).unwrap_or_default()));
            }
        });
        lines.into_iter().map(|(_, it)| it).collect()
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
                    let quoted = is_quoted.then(|| clipped(line));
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
