//! `manage_selection`: changes and shows the tab's selection.

use itertools::Itertools;

use super::selected::{Selected, Showing, wants_full_paths};
use crate::args::Args;
use crate::codemap;
use crate::contents::LineReader;
use crate::embedded::{Context, Output};
use crate::failure::{Failure, Result, fail};
use crate::markdown::Page;
use crate::selection::{Mode, Range, Ranges, Selection};

const OPS: [&str; 8] = ["get", "add", "remove", "set", "clear", "preview", "promote", "demote"];

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let op = args.keyword("op", &OPS)?;
    let view = args.keyword("view", &["summary", "files", "content", "codemaps"])?;
    let full_paths = wants_full_paths(args)?;
    let tab = cx.tab();
    let mut draft = Draft {
        selection: tab.selection.clone(),
        managed: tab.managed.clone(),
        skipped: Vec::new(),
    };
    match op {
        "get" => {}
        "clear" => draft.clear(args)?,
        _ => draft.change(cx, op, args)?,
    }

    let mut shown = draft.selection.clone();
    if view == "codemaps" {
        shown.0.retain(|name, _| cx.roots.stored(name).is_ok_and(|it| codemap::is_possible(&it)));
        shown.0.values_mut().for_each(|mode| *mode = Mode::CodemapOnly);
    }
    let showing = if matches!(view, "summary" | "files") { Showing::Sizes } else { Showing::All };
    let selected = Selected::new(cx, &shown, showing, full_paths)?;
    if op != "preview" {
        let tab = cx.tab();
        (tab.selection, tab.managed) = (draft.selection, draft.managed);
    }

    let mut page = Page::new(if op == "preview" { "Selection Preview" } else { "Selection" });
    selected.totals(&mut page);
    for why in &draft.skipped {
        page.field("Skipped", why);
    }
    match view {
        "summary" => {}
        "files" => selected.list(page.line("")),
        _ => [false, true].into_iter().for_each(|codemaps| selected.show(&mut page, codemaps)),
    }
    Ok(cx.output(page.finish(), || {
        let mut data = selected.data(matches!(view, "content" | "codemaps"));
        data["skipped"] = draft.skipped.iter().map(ToString::to_string).collect();
        data
    }))
}

/// A selection being changed, which replaces the tab's only if the call succeeds.
struct Draft {
    selection: Selection,
    managed: Selection,
    skipped: Vec<Failure>,
}

fn mode_of(args: Args<'_>) -> Result<Mode> {
    let mode = args.keyword("mode", &["full", "slices", "codemap_only"])?;
    Ok(if mode == "codemap_only" { Mode::CodemapOnly } else { Mode::Full })
}

fn slices_of(args: Args<'_>) -> Result<Vec<(String, Mode)>> {
    let range = |range: Args<'_>| {
        let start_line = range.count("start_line")?.unwrap_or(0);
        let end_line = range.count("end_line")?.unwrap_or(start_line);
        if !(1..=end_line).contains(&start_line) {
            fail!("{start_line}-{end_line} is not a range of lines; they count from 1");
        }
        Ok(Range { start_line, end_line })
    };
    let slice = |slice: Args<'_>| {
        let ranges: Vec<_> = slice.objects("ranges")?.into_iter().map(range).try_collect()?;
        if ranges.is_empty() {
            fail!("a slice needs `ranges`, as in [{{\"start_line\": 1, \"end_line\": 9}}]");
        }
        Ok((slice.required("path")?, Mode::Slices(ranges.into())))
    };
    args.objects("slices")?.into_iter().map(slice).collect()
}

impl Draft {
    fn clear(&mut self, args: Args<'_>) -> Result<()> {
        if mode_of(args)? == Mode::CodemapOnly {
            self.selection.0.retain(|_, mode| *mode != Mode::CodemapOnly);
        } else {
            (self.selection, self.managed) = Default::default();
        }
        Ok(())
    }

    fn change(&mut self, cx: &Context<'_>, op: &str, args: Args<'_>) -> Result<()> {
        let mode = match op {
            "promote" => Mode::Full,
            "demote" => Mode::CodemapOnly,
            _ => mode_of(args)?,
        };
        let slices = slices_of(args)?;
        let paths = args.paths()?;
        let replaces = matches!(op, "set" | "preview");
        if paths.is_empty() && slices.is_empty() {
            return match op {
                "preview" => Ok(()),
                "set" if args.has("paths") => self.clear(args),
                _ => fail!(
                    "no path was given; paths come before flags, as in `select add a.rs --codemap`"
                ),
            };
        }
        if replaces && slices.is_empty() {
            (self.selection, self.managed) = Default::default();
        }
        if replaces {
            for place in slices.iter().filter_map(|(path, _)| cx.roots.existing(path).ok()) {
                self.selection.0.remove(&place.name);
            }
        }

        let targets =
            paths.into_iter().map(|path| (path, mode.clone())).chain(slices).collect_vec();
        for (path, mode) in &targets {
            let result = if op == "remove" {
                self.remove(cx, path, mode)
            } else {
                self.add(cx, op, path, mode)
            };
            self.skipped.extend(result.err());
        }
        let is_strict = args.is_on("strict")? && !self.skipped.is_empty();
        if is_strict || self.skipped.len() == targets.len() {
            fail!("{}. The selection is unchanged.", self.skipped.iter().join("; "));
        }
        Ok(())
    }

    fn add(&mut self, cx: &Context<'_>, op: &str, path: &str, mode: &Mode) -> Result<()> {
        let place = cx.roots.existing(path)?;
        if !place.real.is_dir() || matches!(mode, Mode::Slices(_)) {
            cx.guard.check(&place)?;
            LineReader::open(&place)?;
        }
        let mut files = cx.site.expand(cx.roots, place.clone())?;
        if place.link.is_some() {
            // Only the real names are stored, so this is the last chance to judge the link's.
            files = cx.guard.keep(&files)?.iter().map(|file| (**file).clone()).collect();
        }
        if files.is_empty() {
            fail!("`{place}` holds no text file that is not ignored or withheld");
        }
        if matches!(op, "promote" | "demote") && !self.selection.under(&place.name).is_empty() {
            files.retain(|file| self.selection.get(&file.name).is_some());
        }
        files.retain(|file| *mode != Mode::CodemapOnly || codemap::is_possible(file));
        if files.is_empty() {
            fail!("`{place}` has no codemap: it is not source in a language that Sextant parses");
        }
        for file in files {
            self.selection.add(&file.name, mode.clone());
            self.managed.0.remove(&file.name);
        }
        Ok(())
    }

    fn remove(&mut self, cx: &Context<'_>, path: &str, mode: &Mode) -> Result<()> {
        // A selected file may be gone, or have become a link, and must still be removable.
        let name = match self.selection.get(path) {
            Some(_) => path.to_owned(),
            None => cx.roots.resolve(path)?.name,
        };
        if self.selection.under(&name).is_empty() {
            return cx.roots.existing(path).map(drop);
        }
        let left = |have: &Ranges, cuts| Mode::Slices(have.without(cuts));
        match (mode, self.selection.get(&name)) {
            (Mode::Slices(cuts), Some(Mode::Slices(have))) => {
                self.selection.set(&name, left(have, cuts));
            }
            (Mode::Slices(cuts), Some(Mode::Full)) => {
                let total = LineReader::open(&cx.roots.stored(&name)?)?.total;
                self.selection.set(&name, left(&Ranges::single(1, total), cuts));
            }
            (Mode::Slices(_), _) => fail!("`{name}` has no lines in the selection"),
            _ => self.selection.remove_under(&name),
        }
        self.managed.remove_under(&name);
        Ok(())
    }
}
