//! The selection and the diff as pieces of a message: past the guard, and with secrets masked.

use std::fmt::Write;

use itertools::Itertools;
use sextant_facts::{Lines, Span};
use sextant_secrets::Redactor;
use sextant_syntax::printable;

use super::diff;
use super::fit::Piece;
use crate::commands::git;
use crate::commands::selected::{Showing, open_all};
use crate::embedded::Context;
use crate::failure::{Result, fail};
use crate::guard::{Readable, whole};
use crate::markdown::language_of;
use crate::selection::{Mode, Ranges, Selection};
use crate::{codemap, contents};

/// What can be sent, and the name of each file that cannot, under the reason.
#[derive(Default)]
pub(super) struct Material {
    pub(super) pieces: Vec<Piece>,
    pub(super) missing: Vec<(String, String)>,
}

impl Material {
    pub(super) fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.whole().len()).sum()
    }

    pub(super) fn of_selection(cx: &Context<'_>, selection: &Selection) -> Result<Self> {
        let mut material = Self::default();
        for ((name, mode), file) in selection.iter().zip(open_all(cx, selection, Showing::All)?) {
            cx.options.check_deadline()?;
            match file.and_then(|file| of_file(cx, name, mode, file)) {
                Ok(piece) => material.pieces.push(piece),
                Err(why) if matches!(&*why.0, "withheld" | "missing") => {
                    material.lacks(&why.0, name)
                }
                Err(_) => material.lacks("not readable as selected", name),
            }
        }
        Ok(material)
    }

    pub(super) fn of_changes(cx: &Context<'_>, compare: &str) -> Result<Self> {
        let changes = git::whole_changes(cx, compare)?;
        let mut material = Self::default();
        for (name, body) in diff::files(&changes.patch) {
            material.pieces.push(Piece::new(&name, "diff", "diff", body));
        }
        changes.filtered.iter().for_each(|name| material.lacks("behind a git filter", name));
        let places = changes.untracked.iter().filter_map(|name| {
            // A link's target is no part of the change, and may lie anywhere.
            cx.roots.stored(name).ok().filter(|place| place.link.is_none() && place.real.is_file())
        });
        let places = places.collect_vec();
        let readable = cx.guard.sift(&places, usize::MAX, |_| whole())?.readable;
        for (place, file) in places.iter().zip(readable) {
            cx.options.check_deadline()?;
            let name = &place.name;
            match file.map(|file| numbered(&file, None)) {
                Some(Ok(text)) => {
                    material.pieces.push(Piece::new(name, "new file", language_of(name), text))
                }
                Some(Err(_)) => material.lacks("not text", name),
                None => material.lacks("withheld", name),
            }
        }
        Ok(material)
    }

    fn lacks(&mut self, why: &str, name: &str) {
        self.missing.push((why.to_owned(), name.to_owned()));
    }
}

fn of_file(cx: &Context<'_>, name: &str, mode: &Mode, file: Readable) -> Result<Piece> {
    let piece = |form: &str, body| Piece::new(name, form, language_of(name), body);
    Ok(match mode {
        Mode::Full => {
            Piece { source: Some(file.clone()), ..piece("whole", numbered(&file, None)?) }
        }
        Mode::Slices(ranges) => piece(&format!("lines {ranges}"), numbered(&file, Some(ranges))?),
        Mode::CodemapOnly => match codemap::of_all(cx, &[file])?.pop().flatten() {
            Some(map) => piece("outline", map),
            None => fail!("it has no outline"),
        },
    })
}

/// The lines of a file with their numbers, each masked as it is within the whole.
fn numbered(file: &Readable, ranges: Option<&Ranges>) -> Result<String> {
    let text = contents::text(file)?;
    let (lines, redactor) = (Lines::new(&text), Redactor::new(&file.name, &text));
    let all = Ranges::single(1, lines.count().max(1));
    let mut body = String::new();
    for range in ranges.unwrap_or(&all).clipped(lines.count()).iter() {
        let ends = lines.span(range.start_line).zip(lines.span(range.end_line));
        let span = ends.map(|(first, last)| Span::new(first.start, last.end)).unwrap_or_default();
        for (number, line) in (range.start_line..).zip(redactor.excerpt(span).split('\n')) {
            _ = writeln!(body, "{number}\t{}", printable(line));
        }
    }
    if body.is_empty() && ranges.is_some() {
        fail!("the file no longer has those lines");
    }
    Ok(body)
}
