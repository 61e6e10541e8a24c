//! What `rename` and `move` say: enough that nobody needs to look again, and no more.

use itertools::Itertools;
use sextant_index::Index;
use sextant_refactor::{Line, MAX_QUOTED, Plan, Refusal};
use sextant_syntax::{counted, printable};

use crate::embedded::Context;
use crate::failure::Result;

/// How many lines a dry run quotes.
const MAX_SHOWN: usize = 100;
/// How many files a list names, and how many lines of each.
const MAX_FILES: usize = 30;
const MAX_NUMBERS: usize = 12;
const MAX_PROSE_FILES: usize = 8;

pub(super) struct Reply<'a> {
    cx: &'a Context<'a>,
    index: &'a Index,
    /// The change is made, so places are given as they will be.
    is_made: bool,
}

impl<'a> Reply<'a> {
    pub(super) fn new(cx: &'a Context<'a>, index: &'a Index, is_made: bool) -> Self {
        Self { cx, index, is_made }
    }

    pub(super) fn refused(&self, refusal: &Refusal) -> Result<String> {
        let lines = Self { is_made: false, ..*self }
            .list(&refusal.lines.iter().collect_vec(), MAX_QUOTED)?;
        let head = format!("{}. Nothing was changed.", refusal.reason);
        Ok([head].into_iter().chain(lines).join("\n"))
    }

    pub(super) fn planned(&self, plan: &Plan) -> Result<String> {
        let changed = plan.edits.iter().flat_map(|it| &it.lines).collect_vec();
        let extent = match changed.len() {
            0 => "no import needs a change".to_owned(),
            lines => format!("{} of {}", counted(lines, "line"), counted(plan.edits.len(), "file")),
        };
        let verb = |made: &'static str, planned| if self.is_made { made } else { planned };
        let mut moves = plan.moves.iter().map(|(from, to)| {
            format!(
                "{} `{}` to `{}`",
                verb("Moved", "Would move"),
                self.shown(from),
                self.shown(to)
            )
        });
        let head = match plan.subject.as_str() {
            "" => moves.next().unwrap_or_default(),
            subject => format!("{} {}", verb("Renamed", "Would rename"), printable(subject)),
        };
        let mut rows = vec![format!("{head}: {extent}. Verified: no new error.")];
        rows.extend(self.list(&changed, if self.is_made { 0 } else { MAX_SHOWN })?);
        rows.extend(moves.map(|it| it + "."));
        let created = plan.created.iter().map(|(path, _)| self.shown(path));
        rows.extend(created.map(|it| format!("{} `{it}`.", verb("Created", "Would create"))));
        rows.extend(plan.notes.iter().map(|it| printable(it).into_owned()));
        if !plan.unsure.is_empty() {
            let count = counted(plan.unsure.len(), "line");
            rows.push(format!("\nNot certain, so left alone ({count}):"));
            rows.extend(self.list(&plan.unsure.iter().collect_vec(), MAX_QUOTED)?);
        }
        if !plan.prose.is_empty() {
            let files = self.within(plan.prose.iter().map(|it| self.place(it)), MAX_PROSE_FILES);
            rows.push(format!("\nStill in comments and documents: {}", files.join("; ")));
        }
        Ok(rows.join("\n"))
    }

    /// The first `quoted` lines with their text, and then the numbers of the others.
    fn list(&self, lines: &[&Line], quoted: usize) -> Result<Vec<String>> {
        let (first, rest) = lines.split_at(quoted.min(lines.len()));
        let real = |line: &Line| self.index.root().path().join(&line.path);
        let readable =
            self.cx.guard.quotable(first.iter().map(|it| (real(it), it.number)).collect())?;
        let row = |line: &&Line| {
            let (path, number) = self.place(line);
            let said = match (readable.contains(&real(line)), &*line.note) {
                (false, _) => String::new(),
                (true, "") => line.text.clone(),
                (true, note) => format!("{}  [{note}]", line.text),
            };
            let colon = if said.is_empty() { "" } else { ": " };
            format!("{}:{number}{colon}{}", self.shown(path), printable(said.trim_start()))
        };
        let rest = self.by_file(rest.iter().map(|it| self.place(it)));
        Ok(first.iter().map(row).chain(rest).collect())
    }

    /// A row for each file, with its lines' numbers.
    pub(super) fn by_file<'l>(&self, places: impl Iterator<Item = (&'l str, u32)>) -> Vec<String> {
        self.within(places, MAX_FILES)
    }

    fn within<'l>(
        &self,
        places: impl Iterator<Item = (&'l str, u32)>,
        limit: usize,
    ) -> Vec<String> {
        let places = places.unique().collect_vec();
        let mut numbers = places.iter().copied().into_group_map();
        let paths = places.iter().map(|(path, _)| *path).unique().collect_vec();
        let row = |path: &&'l str| {
            let mut all = numbers.remove(path).unwrap_or_default();
            all.sort_unstable();
            let more = if all.len() > MAX_NUMBERS { ", …" } else { "" };
            format!("{}: {}{more}", self.shown(path), all.iter().take(MAX_NUMBERS).join(", "))
        };
        let mut rows = paths.iter().take(limit).map(row).collect_vec();
        let more = paths.len().checked_sub(limit).filter(|&it| it > 0);
        rows.extend(more.map(|it| format!("… and {}", counted(it, "more file"))));
        rows
    }

    fn place<'l>(&self, line: &'l Line) -> (&'l str, u32) {
        if self.is_made { (&line.new_path, line.new_number) } else { (&line.path, line.number) }
    }

    fn shown(&self, path: &str) -> String {
        match self.cx.roots.confine(self.index.root().path().join(path)) {
            Some(place) if place.root == 0 => place.to_string(),
            _ if self.index.root().path() == self.cx.site.analysis.index().root().path() => {
                printable(&self.index.root().display(path)).into_owned()
            }
            _ => printable(&self.index.root().path().join(path).to_string_lossy()).into_owned(),
        }
    }
}
