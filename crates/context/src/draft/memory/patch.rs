//! The unified diff of one edit: undone to find the text before it, and followed to see where that
//! text's lines went.

use std::ops::Range;

/// Lines that took the place of others. They count from 0.
struct Change<'p> {
    at: usize,
    added: Vec<&'p str>,
    removed: Vec<&'p str>,
}

pub(super) struct Patch<'p>(Vec<Change<'p>>);

impl<'p> Patch<'p> {
    pub(super) fn parse(diff: &'p str) -> Option<Self> {
        let (mut changes, mut at) = (Vec::<Change<'p>>::new(), 0);
        let mut rows =
            diff.split_inclusive('\n').skip_while(|row| !row.starts_with("@@")).peekable();
        while let Some(row) = rows.next() {
            let (sign, mut line) = row.split_at_checked(1)?;
            if rows.next_if(|row| row.starts_with('\\')).is_some() {
                line = line.strip_suffix('\n')?;
            }
            match sign {
                "@" => at = start_of_new_lines(row)?,
                " " => at += 1,
                "+" | "-" => {
                    if changes.last().is_none_or(|last| last.new_lines().end != at) {
                        changes.push(Change { at, added: Vec::new(), removed: Vec::new() });
                    }
                    let change = changes.last_mut()?;
                    if sign == "+" { &mut change.added } else { &mut change.removed }.push(line);
                    at = change.new_lines().end;
                }
                _ => return None,
            }
        }
        Some(Self(changes))
    }

    /// The text before the edit. None unless `after` has the lines that the edit wrote.
    pub(super) fn undo(&self, after: &str) -> Option<String> {
        let lines: Vec<_> = after.split_inclusive('\n').collect();
        let (mut before, mut done) = (String::with_capacity(after.len()), 0);
        for change in &self.0 {
            if lines.get(change.new_lines())? != change.added {
                return None;
            }
            before.extend(lines.get(done..change.at)?.iter().chain(&change.removed).copied());
            done = change.new_lines().end;
        }
        before.extend(lines[done..].iter().copied());
        Some(before)
    }

    /// Turns what is known of each line before the edit into what is known after it. An edit may
    /// spell only part of a line, so new lines are known if those that they replace were.
    pub(super) fn follow(&self, known: &mut Vec<bool>) -> Option<()> {
        let is_any_known = known.contains(&true);
        for change in &self.0 {
            let old = change.at..change.at + change.removed.len();
            let is_known = !known.get(old.clone())?.contains(&false) && is_any_known;
            known.splice(old, change.added.iter().map(|_| is_known));
        }
        Some(())
    }
}

impl Change<'_> {
    fn new_lines(&self) -> Range<usize> {
        self.at..self.at + self.added.len()
    }
}

/// From `@@ -A,B +C,D @@`. A hunk with no new lines names the line before it.
fn start_of_new_lines(header: &str) -> Option<usize> {
    let range = header.split_once(" +")?.1.split(' ').next()?;
    let (start, length) = range.split_once(',').unwrap_or((range, "1"));
    (start.parse::<u32>().ok()? as usize).checked_sub(usize::from(length != "0"))
}
