//! A selection as it would be shown now. Content is read at this point, and never stored.

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};
use sextant_syntax::printable;

use crate::args::Args;
use crate::embedded::Context;
use crate::failure::{Result, fail};
use crate::markdown::{Page, counted, language_of, tokens};
use crate::roots::{Place, with_slashes};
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

    fn manner(&self) -> String {
        match &self.mode {
            Mode::Slices(ranges) => format!("slices {ranges}"),
            mode => mode.label().to_owned(),
        }
    }
}

pub(super) struct Selected(Vec<Entry>);

pub(super) fn wants_full_paths(args: Args<'_>) -> Result<bool> {
    Ok(args.keyword("path_display", &["relative", "full"])? == "full")
}

fn read(place: &Place, mode: &mut Mode) -> Result<Vec<String>> {
    let Mode::Slices(ranges) = mode else { return Ok(vec![contents::text(place)?]) };
    let mut reader = contents::LineReader::open(place)?;
    let clipped: Ranges = ranges.clipped(reader.total);
    if clipped.is_empty() {
        fail!("the file has only {}", counted(reader.total as usize, "line"));
    }
    *ranges = clipped;
    ranges
        .iter()
        .map(|it| Ok(reader.lines(it.start_line, it.end_line - it.start_line + 1)?.0))
        .collect()
}

impl Selected {
    pub(super) fn new(cx: &Context<'_>, selection: &Selection, full_paths: bool) -> Result<Self> {
        let roots = cx.roots;
        let entry = |(name, mode): (&String, &Mode)| {
            let mut mode = mode.clone();
            let texts = roots.stored(name).and_then(|place| match mode {
                _ if !place.exists() => fail!("missing"),
                Mode::CodemapOnly => Ok(Vec::new()),
                _ => read(&place, &mut mode),
            });
            let name =
                if full_paths { with_slashes(&roots.path(0).join(name)) } else { name.clone() };
            Entry { name, mode, texts }
        };
        let mut entries: Vec<_> = selection.0.par_iter().map(entry).collect();
        let (mapped, places): (Vec<_>, Vec<_>) = entries
            .iter_mut()
            .filter(|entry| entry.mode == Mode::CodemapOnly && entry.texts.is_ok())
            .filter_map(|entry| roots.stored(&entry.name).ok().map(|place| (entry, place)))
            .unzip();
        for (entry, map) in mapped.into_iter().zip(codemap::of_all(cx, &places)?) {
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
            page.line(format_args!("- `{}`: {}, {size}", printable(&entry.name), entry.manner()));
        }
    }

    /// Shows the codemap-only files, or else all the others.
    pub(super) fn show(&self, page: &mut Page, codemaps: bool) {
        for entry in self.0.iter().filter(|entry| (entry.mode == Mode::CodemapOnly) == codemaps) {
            page.section(format_args!("{} ({})", entry.name, entry.manner()));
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
