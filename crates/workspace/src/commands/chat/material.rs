//! The selection and the diff as pieces of a message: past the guard, and with secrets masked.

use std::fmt::Write;
use std::path::Path;

use sextant_facts::{Lines, Span};
use sextant_secrets::{Redactor, redact};
use sextant_syntax::printable;

use super::diff;
use super::fit::Piece;
use super::links::Links;
use crate::commands::git;
use crate::commands::selected::{Showing, open_all};
use crate::embedded::Context;
use crate::failure::{Result, fail};
use crate::guard::{Readable, whole};
use crate::markdown::language_of;
use crate::selection::{Mode, Ranges, Selection};
use crate::{codemap, contents};

/// Masking a file, and putting it to the hooks, takes a pass over all of it that nothing can stop.
const MAX_FILE_BYTES: u64 = 2 << 20;
const TOO_LARGE: &str = "over 2 MiB; select the lines that matter";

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

    pub(super) fn of_selection(cx: &Context<'_>, links: &Links, all: &Selection) -> Result<Self> {
        let (mut material, mut selection) = (Self::default(), Selection::default());
        for (name, mode) in all.iter() {
            match mode {
                Mode::Full if is_too_large(&cx.roots.path(0).join(name)) => {
                    material.lacks(TOO_LARGE, name)
                }
                _ => selection.add(name, mode.clone()),
            }
        }
        for ((name, mode), file) in selection.iter().zip(open_all(cx, &selection, Showing::All)?) {
            cx.options.check_deadline()?;
            match file.and_then(|file| of_file(cx, links, name, mode, file)) {
                Ok(piece) => material.pieces.push(piece),
                Err(why) if matches!(&*why.0, "withheld" | "missing") => {
                    material.lacks(&why.0, name)
                }
                Err(_) => material.lacks("not readable as selected", name),
            }
        }
        Ok(material)
    }

    pub(super) fn of_changes(cx: &Context<'_>, links: &Links, compare: &str) -> Result<Self> {
        let changes = git::whole_changes(cx, compare, is_too_large)?;
        let mut material = Self::default();
        let (files, conflicts) = diff::files(&changes.patch);
        for file in &files {
            cx.options.check_deadline()?;
            if file.bytes() as u64 > MAX_FILE_BYTES {
                material.lacks(TOO_LARGE, file.name);
                continue;
            }
            let body = file.masked(|name| links.names_of(&cx.roots.path(0).join(name)));
            material.pieces.push(Piece::new(file.name, "diff", "diff", body));
        }
        let unshown = conflicts.iter().filter(|name| files.iter().all(|it| it.name != **name));
        unshown.for_each(|name| material.lacks("in conflict", name));
        changes.large.iter().for_each(|name| material.lacks(TOO_LARGE, name));
        changes.filtered.iter().for_each(|name| material.lacks("behind a git filter", name));
        material.add_new_files(cx, links, &changes.untracked)?;
        Ok(material)
    }

    fn add_new_files(&mut self, cx: &Context<'_>, links: &Links, names: &[String]) -> Result<()> {
        let mut places = Vec::new();
        for name in names {
            let path = cx.roots.path(0).join(name);
            // A link's target is no part of the change, and may be ignored or lie anywhere.
            if path.is_symlink() {
                self.lacks("a link", name);
            } else if is_too_large(&path) {
                self.lacks(TOO_LARGE, name);
            } else if path.is_file() {
                places.push(cx.roots.as_it_is(path));
            }
        }
        let readable = cx.guard.sift(&places, usize::MAX, |_| whole())?.readable;
        for (place, file) in places.iter().zip(readable) {
            cx.options.check_deadline()?;
            let name = &place.name;
            match file.map(|file| numbered(links, &file, None)) {
                Some(Ok(text)) => {
                    self.pieces.push(Piece::new(name, "new file", language_of(name), text))
                }
                Some(Err(_)) => self.lacks("not text", name),
                None => self.lacks("withheld", name),
            }
        }
        Ok(())
    }

    fn lacks(&mut self, why: &str, name: &str) {
        self.missing.push((why.to_owned(), name.to_owned()));
    }
}

fn is_too_large(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.len() > MAX_FILE_BYTES)
}

/// A file's outline, unless a link's name shows it to hold secrets that the outline would not mask.
pub(super) fn outline(cx: &Context<'_>, links: &Links, file: &Readable) -> Result<Option<String>> {
    let names = links.names_of(&file.real);
    if !names.is_empty() {
        let text = contents::text(file)?;
        let masked = redact(&file.name, &text);
        if names.iter().any(|name| redact(name, &masked) != masked) {
            return Ok(None);
        }
    }
    Ok(codemap::of_all(cx, std::slice::from_ref(file))?.pop().flatten())
}

fn of_file(
    cx: &Context<'_>,
    links: &Links,
    name: &str,
    mode: &Mode,
    file: Readable,
) -> Result<Piece> {
    let piece = |form: &str, body| Piece::new(name, form, language_of(name), body);
    Ok(match mode {
        Mode::Full => {
            Piece { source: Some(file.clone()), ..piece("whole", numbered(links, &file, None)?) }
        }
        Mode::Slices(ranges) => {
            piece(&format!("lines {ranges}"), numbered(links, &file, Some(ranges))?)
        }
        Mode::CodemapOnly => match outline(cx, links, &file)? {
            Some(map) => piece("outline", map),
            None => fail!("it has no outline"),
        },
    })
}

/// The lines of a file with their numbers, each masked as it is within the whole, by every name.
fn numbered(links: &Links, file: &Readable, ranges: Option<&Ranges>) -> Result<String> {
    let names = links.names_of(&file.real).iter().chain(file.link.iter().map(|it| &it.name));
    let text = names.fold(contents::text(file)?, |text, name| redact(name, &text).into_owned());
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
