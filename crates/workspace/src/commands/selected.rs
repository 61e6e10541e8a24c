//! A selection as it would be shown now. Content is read at this point, and never stored.

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};
use sextant_index::disk::with_slashes;
use sextant_syntax::{counted, printable};

use crate::args::Args;
use crate::embedded::Context;
use crate::failure::{Result, fail, failure};
use crate::guard::{Readable, whole};
use crate::markdown::{Page, language_of, tokens};
use crate::selection::{Mode, Ranges, Selection};
use crate::{codemap, contents};

struct Entry {
    name: String,
    /// With its ranges clipped to the file.
    mode: Mode,
    /// One text for each range, or one in all; else why there is none.
    texts: Result<Vec<String>>,
}

impl Entry {
    fn tokens(&self) -> usize {
        self.texts.iter().flatten().map(|text| tokens(text)).sum()
    }

    fn options(&self) -> String {
        match &self.mode {
            Mode::Slices(ranges) => format!("slices {ranges}"),
            mode => mode.label().to_owned(),
        }
    }
}

/// Whose text the caller will show. Of the other files it shows only the size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Showing {
    Sizes,
    Codemaps,
    All,
}

pub(super) struct Selected(Vec<Entry>);

pub(super) fn wants_full_paths(args: Args<'_>) -> Result<bool> {
    Ok(args.keyword("path_display", &["relative", "full"])? == "full")
}

fn read(place: &Readable, mode: &mut Mode) -> Result<Vec<String>> {
    let Mode::Slices(ranges) = mode else { return Ok(vec![contents::text(place)?]) };
    let mut reader = contents::LineReader::open(place)?;
    let clipped: Ranges = ranges.clipped(reader.total);
    if clipped.is_empty() {
        fail!("the file has only {}", counted(reader.total as usize, "line"));
    }
    *ranges = clipped;
    ranges
        .iter()
        .map(|it| Ok(reader.lines(place, it.start_line, it.end_line - it.start_line + 1)?.0))
        .collect()
}

/// Each selected file, or why it cannot be read.
pub(super) fn open_all(
    cx: &Context<'_>,
    selection: &Selection,
    showing: Showing,
) -> Result<Vec<Result<Readable>>> {
    let (mut files, mut shown, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for (name, mode) in &selection.0 {
        let is_shown =
            showing == Showing::All || (showing == Showing::Codemaps && *mode == Mode::CodemapOnly);
        files.push(match cx.roots.stored(name) {
            Ok(place) if !place.exists() => Err(failure!("missing")),
            Ok(place) if is_shown => {
                shown.push((files.len(), mode));
                places.push(place);
                Err(failure!("withheld"))
            }
            place => {
                place.and_then(|place| cx.guard.to_measure(place).map_err(|_| failure!("withheld")))
            }
        });
    }
    if places.is_empty() {
        return Ok(files);
    }
    let lines = |at: usize| match shown[at].1 {
        Mode::Slices(ranges) => ranges.iter().map(|it| it.start_line..=it.end_line).collect(),
        _ => whole(),
    };
    for (file, (at, _)) in
        cx.guard.sift(&places, usize::MAX, lines)?.readable.into_iter().zip(&shown)
    {
        if let Some(file) = file {
            files[*at] = Ok(file);
        }
    }
    Ok(files)
}

impl Selected {
    pub(super) fn new(
        cx: &Context<'_>,
        selection: &Selection,
        showing: Showing,
        full_paths: bool,
    ) -> Result<Self> {
        let (roots, files) = (cx.roots, open_all(cx, selection, showing)?);
        let entry = |((name, mode), file): ((&String, &Mode), &Result<Readable>)| {
            let mut mode = mode.clone();
            let texts = match file {
                Err(why) => Err(failure!("{why}")),
                Ok(_) if mode == Mode::CodemapOnly => Ok(Vec::new()),
                Ok(file) => read(file, &mut mode),
            };
            let name =
                if full_paths { with_slashes(&roots.path(0).join(name)) } else { name.clone() };
            Entry { name, mode, texts }
        };
        let pairs = selection.0.iter().zip(&files).collect_vec();
        let mut entries: Vec<_> = pairs.into_par_iter().map(entry).collect();
        let (mapped, files): (Vec<_>, Vec<_>) = (entries.iter_mut().zip(files))
            .filter(|(entry, _)| entry.mode == Mode::CodemapOnly)
            .filter_map(|(entry, file)| Some((entry, file.ok()?)))
            .unzip();
        for (entry, map) in mapped.into_iter().zip(codemap::of_all(cx, &files)?) {
            entry.texts = Ok(Vec::from_iter(map));
        }
        Ok(Self(entries))
    }

    pub(super) fn tokens(&self) -> usize {
        self.0.iter().map(Entry::tokens).sum()
    }

    pub(super) fn totals(&self, page: &mut Page) {
        let modes = self.0.iter().map(|entry| entry.mode.label()).sorted().dedup_with_count();
        let modes = modes.map(|(count, label)| format!("{count} {label}")).join(", ");
        let modes = if modes.is_empty() { modes } else { format!(" ({modes})") };
        page.field("Files", format_args!("{}{modes}", self.0.len())).field("Tokens", self.tokens());
    }

    pub(super) fn list(&self, page: &mut Page) {
        for entry in &self.0 {
            let size = match &entry.texts {
                Ok(_) => counted(entry.tokens(), "token"),
                Err(why) => why.to_string(),
            };
            page.line(format_args!("- `{}`: {}, {size}", printable(&entry.name), entry.options()));
        }
    }

    /// Shows the codemap-only files, or else all the others.
    pub(super) fn show(&self, page: &mut Page, codemaps: bool) {
        for entry in self.0.iter().filter(|entry| (entry.mode == Mode::CodemapOnly) == codemaps) {
            page.section(format_args!("{} ({})", entry.name, entry.options()));
            match &entry.texts {
                Ok(texts) => {
                    texts.iter().for_each(|text| _ = page.code(language_of(&entry.name), text))
                }
                Err(why) => _ = page.line(why),
            }
        }
    }

    pub(super) fn data(&self, with_content: bool) -> Value {
        let file = |entry: &Entry| {
            let mut file = json!(entry.mode);
            file["path"] = entry.name.as_str().into();
            file["tokens"] = entry.tokens().into();
            match &entry.texts {
                Ok(texts) if with_content => file["content"] = json!(texts),
                Ok(_) => {}
                Err(why) => file["error"] = why.0.as_str().into(),
            }
            file
        };
        json!({ "files": self.0.iter().map(file).collect_vec(), "total_tokens": self.tokens() })
    }
}
