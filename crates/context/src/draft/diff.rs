//! Sections that quote a change: the lines as they are now, with the removed ones among them.

use itertools::Itertools;
use sextant_facts::Lines;
use sextant_index::File;
use sextant_secrets::Redactor;
use sextant_syntax::counted;

use super::{Draft, MAX_LINE_CHARS, TRAILER_BYTES, clip, heading, safe};

/// A heading lists no more runs of new lines than this.
const MAX_RUNS: usize = 20;

/// A line of a change, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DiffLine {
    Kept(u32),
    Written(u32),
    /// Of the earlier text.
    Removed(u32),
}

impl DiffLine {
    /// Its number in the present text.
    pub(crate) fn present(&self) -> Option<u32> {
        match *self {
            Self::Kept(line) | Self::Written(line) => Some(line),
            Self::Removed(_) => None,
        }
    }
}

/// Both versions of a file.
pub(crate) struct Versions<'a, 's> {
    /// None if it is gone.
    pub(crate) file: Option<&'s File>,
    pub(crate) old_lines: &'a Lines,
    pub(crate) old: Redactor<'a>,
}

/// A section that is ready to be added, so that its size is known.
pub(crate) struct Passage<'s> {
    file: Option<&'s File>,
    text: String,
    present: Vec<u32>,
    /// Whether it has every line that it was given.
    pub(crate) is_whole: bool,
}

impl Passage<'_> {
    pub(crate) fn size(&self) -> usize {
        self.text.len()
    }
}

impl<'s> Draft<'s> {
    /// The bytes that are still free.
    pub(crate) fn free(&self) -> usize {
        self.left
    }

    /// The `wanted` room that comes to `bytes` under this budget.
    pub(crate) fn wanting(&self, bytes: usize) -> usize {
        (bytes as f32 / self.scale) as usize
    }

    /// As many of `lines` as fit in `bytes`, if any do. They are some of `total`.
    pub(crate) fn passage(
        &self,
        title: &str,
        versions: &Versions<'_, 's>,
        (lines, total): (&[DiffLine], usize),
        bytes: usize,
    ) -> Option<Passage<'s>> {
        let titled = |lines| heading(&format!("{title}{}", written_runs(lines)));
        let room = bytes.checked_sub(titled(lines).len() + TRAILER_BYTES)?;
        let (mut body, mut present, mut quoted) = (String::new(), Vec::new(), 0);
        for (index, &line) in lines.iter().enumerate() {
            let text = match line {
                DiffLine::Kept(number) | DiffLine::Written(number) => {
                    format!("{number}\t{}\n", self.source_line(versions.file?, number))
                }
                DiffLine::Removed(number) => {
                    let masked = self.noted(versions.old.excerpt(versions.old_lines.span(number)?));
                    format!("-\t{}\n", safe(&clip(masked.trim_end(), MAX_LINE_CHARS)))
                }
            };
            // Removed lines belong with what follows them, so a gap's mark goes before both.
            let starts_run = index > 0 && lines[index - 1].present().is_some();
            let next = starts_run.then(|| lines[index..].iter().find_map(DiffLine::present));
            let is_apart =
                next.flatten().zip(present.last()).is_some_and(|(it, last)| last + 1 < it);
            let text = if is_apart { format!("…\n{text}") } else { text };
            if body.len() + text.len() + self.note_bytes(&text) > room {
                break;
            }
            body += &text;
            present.extend(line.present());
            quoted += 1;
        }
        let mut text = titled(&lines[..quoted]) + &body;
        if quoted < total {
            let changed = lines[quoted..].iter().filter(|it| !matches!(it, DiffLine::Kept(_)));
            let changed = match changed.count() {
                0 => String::new(),
                count => format!(", {count} of them changed"),
            };
            text += &format!("({} cut{changed})\n", counted(total - quoted, "line"));
        }
        let is_whole = quoted == total;
        (quoted > 0).then_some(Passage { file: versions.file, text, present, is_whole })
    }

    /// Adds a passage, unless the model has it already.
    pub(crate) fn add_passage(&mut self, Passage { file, text, present, .. }: Passage<'s>) {
        let before = self.left;
        self.add_once(text);
        if let Some(file) = file.filter(|_| self.left < before) {
            self.name(file);
            for run in present.chunk_by(|a, b| a + 1 == *b) {
                self.memory.learn_lines(file, run[0]..=run[run.len() - 1]);
            }
        }
    }
}

/// "; new lines: 3, 7-9", unless no line is new or all are.
fn written_runs(lines: &[DiffLine]) -> String {
    let written = |line: &DiffLine| if let DiffLine::Written(it) = *line { Some(it) } else { None };
    let written = lines.iter().filter_map(written).collect_vec();
    if written.is_empty() || written.len() == lines.len() {
        return String::new();
    }
    let mut runs = written.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let listed = runs.by_ref().take(MAX_RUNS).join(", ");
    format!("; new lines: {listed}{}", if runs.next().is_some() { ", …" } else { "" })
}
