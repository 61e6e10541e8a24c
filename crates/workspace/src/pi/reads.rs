//! Puts our reads to Pi's `read`, so that its hooks judge them and its disk is the one that counts.

use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use sextant_index::disk::with_slashes;

use super::elsewhere::is_untouched_since;
use super::host::Host;
use super::page::{Local, PAGE_BYTES, Page};
use crate::contents;
use crate::failure::{Cannot, Result, fail};
use crate::guard::{Hooks, Lines, OTHER_TEXT, whole};
use crate::protocol::{ReadOutcome, ToolRead};
use crate::roots::Place;

/// What Pi's `read` makes of a file.
enum Verdict {
    /// It shows the same. `is_blind` if some line was too long for it to show.
    Same {
        is_blind: bool,
    },
    Other,
    Refused(String),
    Failed(String),
}

/// What a comparison is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// What counts is the text that the hooks let through.
    Showing,
    /// What counts is the text on the tool's disk.
    Replacing,
}

fn stamp(place: &Place) -> Option<(u64, SystemTime)> {
    let found = place.real.metadata().ok()?;
    Some((found.len(), found.modified().ok()?))
}

impl Host<'_> {
    /// As [`Self::compare`], by both spellings of a relative `name`, since a hook may know only one.
    fn compare_spellings(&self, place: &Place, name: &str, lines: &Lines) -> Result<Verdict> {
        let dialogs = self.dialogs.get();
        let verdict = self.compare(place, name, lines, Purpose::Showing)?;
        // A hook that asked the user has recognised the file, and would ask again.
        let is_settled = matches!(verdict, Verdict::Other | Verdict::Refused(_))
            || self.dialogs.get() > dialogs
            || Path::new(name).is_absolute();
        if is_settled || !self.takes_absolute_paths()? {
            return Ok(verdict);
        }
        let absolute = with_slashes(&self.site.folder.join(name));
        Ok(match self.compare(place, &absolute, lines, Purpose::Showing)? {
            // A tool on another machine may not know this one's folders.
            Verdict::Same { .. } | Verdict::Failed(_) => verdict,
            objection => objection,
        })
    }

    /// A hook that keeps the model in the project may stop every absolute path, which says nothing
    /// of the file. It would stop that of the working folder too.
    fn takes_absolute_paths(&self) -> Result<bool> {
        if let Some(known) = self.site.takes_absolute_paths.get() {
            return Ok(*known);
        }
        let answer = self.read(&with_slashes(&self.site.folder.join("")), None, None)?;
        let is_taken = answer.outcome != ReadOutcome::Refused && answer.dialogs == 0;
        Ok(*self.site.takes_absolute_paths.get_or_init(|| is_taken))
    }

    fn compare(
        &self,
        place: &Place,
        name: &str,
        lines: &Lines,
        purpose: Purpose,
    ) -> Result<Verdict> {
        let (started, stamp_before) = (SystemTime::now(), stamp(place));
        let is_wanted = |line: u32| lines.iter().any(|range| range.contains(&line));
        let last = lines.iter().map(|range| *range.end()).max().unwrap_or(1);
        // A hook that masks a block of lines must see where the block starts.
        let is_small = place.real.metadata().map_or(true, |found| found.len() <= PAGE_BYTES);
        let mut first =
            lines.iter().map(|range| *range.start()).min().filter(|_| !is_small).unwrap_or(1);
        let call = |first: u32| {
            let limit = (!is_small && last < u32::MAX).then(|| last.saturating_sub(first) + 1);
            self.read(name, (first > 1).then_some(first), limit)
        };

        let mut answer = call(first)?;
        // Read only now, since a dialog may have been open for minutes.
        let mut room =
            if purpose == Purpose::Showing { self.deliverable.get() } else { usize::MAX };
        let local = Local::read(&place.real, |line, bytes| {
            let is_kept = is_small || (room > 0 && is_wanted(line));
            room = room.saturating_sub(if is_kept { bytes.len() + 1 } else { 0 });
            is_kept
        });
        // Pi goes by the first bytes, so it takes a few texts for images too.
        let is_image = |text: &str| {
            let line = local.as_ref().ok().and_then(|local| local.lines.get(&1));
            text.starts_with("Read image file")
                && (!contents::is_text(place) || line.is_some_and(|it| it.starts_with("GIF8")))
        };
        let mut is_blind = false;
        loop {
            let ToolRead { outcome, text, unfiltered, is_verbatim, .. } = &answer;
            match outcome {
                ReadOutcome::Refused => return Ok(Verdict::Refused(text.clone())),
                ReadOutcome::Failed | ReadOutcome::Aborted => {
                    return Ok(Verdict::Failed(text.clone()));
                }
                ReadOutcome::Shown if is_image(text) => {
                    return Ok(Verdict::Same { is_blind: true });
                }
                ReadOutcome::Shown => {}
            }
            let Ok(local) = &local else {
                return Ok(self.differs(place, unfiltered.is_some() && !place.exists(), started));
            };
            let shown = Page::parse(text, first, local);
            let on_disk = unfiltered.as_ref().map(|text| Page::parse(text, first, local));
            let is_same_file = match &on_disk {
                Some(page) => page.is_of(local),
                None => {
                    (purpose == Purpose::Showing && self.is_built_in("read")) || shown.is_of(local)
                }
            };
            if !is_same_file {
                let is_plain = on_disk.as_ref().is_some_and(|page| page.is_of_another(local));
                // A reader with a layout of its own cannot be compared line for line.
                if is_plain || purpose == Purpose::Replacing || !self.reads_this_disk(place) {
                    return Ok(self.differs(place, is_plain, started));
                }
            }
            let page = on_disk.as_ref().unwrap_or(&shown);
            let covered = local.lines.range(first..page.next.unwrap_or(u32::MAX));
            let wanted = covered.filter(|(line, _)| is_wanted(**line)).map(|(_, text)| text);
            // A log grows, or an editor saves, between Pi's look at the file and ours.
            let is_overtaken =
                || *is_verbatim && self.is_built_in("read") && stamp(place) != stamp_before;
            if purpose == Purpose::Showing && !shown.shows(wanted) && !is_overtaken() {
                return Ok(Verdict::Other);
            }
            is_blind |= page.is_blind();
            let rest = page.next.into_iter().flat_map(|next| local.lines.range(next..));
            match rest.map(|(line, _)| *line).find(|line| is_wanted(*line)) {
                Some(next) => first = next,
                None => return Ok(Verdict::Same { is_blind }),
            }
            answer = call(first)?;
        }
    }

    /// A difference that neither a hook nor another writer can have made is another disk.
    fn differs(&self, place: &Place, is_plain: bool, started: SystemTime) -> Verdict {
        if is_plain && is_untouched_since(&place.real, started) {
            self.is_elsewhere.set(true);
        }
        Verdict::Other
    }

    /// Fails unless the disk behind Pi's tools has the same at `place` as this one: text, or nothing.
    pub(super) fn confirm_by_reading(&self, place: &Place) -> Result<()> {
        const ADVICE: &str = "so nothing was written; use Pi's `edit` or `write`";
        if !self.has_tool("read") {
            fail!("`write` may act on another disk, and `read` is switched off, {ADVICE}");
        }
        match self.compare(place, &place.name, &whole(), Purpose::Replacing)? {
            Verdict::Same { is_blind } if !is_blind || self.sees_beside(place)? => Ok(()),
            Verdict::Failed(why) if !place.exists() && !why.contains("EACCES") => Ok(()),
            Verdict::Same { .. } | Verdict::Other => {
                fail!("Pi's `read` shows other text for `{place}` than this disk holds, {ADVICE}")
            }
            Verdict::Refused(why) | Verdict::Failed(why) => {
                fail!(
                    "`write` may act on another disk, and `read` did not show `{place}` ({why}), {ADVICE}"
                )
            }
        }
    }

    /// As [`Self::sees_beside`], tried once in a line.
    fn reads_this_disk(&self, place: &Place) -> bool {
        *self.reads_this_disk.get_or_init(|| self.sees_beside(place).unwrap_or(false))
    }

    /// Whether Pi's `read` finds a file made this instant beside `place`, which only this disk has.
    fn sees_beside(&self, place: &Place) -> Result<bool> {
        let folder = place.real.parent().unwrap_or(&place.real);
        let mut probe = tempfile::Builder::new()
            .prefix(".sextant-")
            .tempfile_in(folder)
            .cannot("check", place)?;
        let path = with_slashes(probe.path());
        // Not the path itself, which a reader may print whatever it finds.
        let mark: String = path.chars().rev().collect();
        probe.write_all(mark.as_bytes()).cannot("check", place)?;
        let answer = self.read(&path, None, None)?;
        Ok(answer.outcome == ReadOutcome::Shown && answer.text.contains(&mark))
    }
}

impl Hooks for Host<'_> {
    fn objection(&self, place: &Place, name: &str, lines: &Lines) -> Result<Option<String>> {
        let first_line = vec![1..=1];
        let lines = if contents::is_text(place) { lines } else { &first_line };
        Ok(match self.compare_spellings(place, name, lines)? {
            Verdict::Same { .. } => None,
            // Git holds the text of files that are gone, and `read` had nothing against this one.
            Verdict::Failed(why)
                if !place.real.is_file()
                    && ["ENOENT", "EISDIR", "ENOTDIR"].iter().any(|code| why.starts_with(code)) =>
            {
                None
            }
            Verdict::Failed(why) => Some(format!("Pi's `read` failed on it: {why}")),
            Verdict::Refused(why) => Some(format!("a hook refused to read it: {why}")),
            Verdict::Other => Some(OTHER_TEXT.to_owned()),
        })
    }

    fn dialogs(&self) -> u32 {
        self.dialogs.get()
    }

    fn can_read(&self) -> bool {
        self.has_tool("read")
    }

    fn is_elsewhere(&self) -> bool {
        self.is_elsewhere.get()
    }
}
