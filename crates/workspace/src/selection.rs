//! Which files, or parts of files, make up a tab's context.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Lines `start_line` to `end_line`, inclusive and from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Range {
    pub(crate) start_line: u32,
    pub(crate) end_line: u32,
}

/// Sorted ranges, no two of which overlap or touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Range>")]
pub(crate) struct Ranges(Vec<Range>);

impl From<Vec<Range>> for Ranges {
    fn from(ranges: Vec<Range>) -> Self {
        let valid = ranges.into_iter().filter(|it| (1..=it.end_line).contains(&it.start_line));
        let merged = valid.sorted().coalesce(|a, b| {
            if b.start_line - 1 <= a.end_line {
                Ok(Range { end_line: a.end_line.max(b.end_line), ..a })
            } else {
                Err((a, b))
            }
        });
        Self(merged.collect())
    }
}

impl Ranges {
    pub(crate) fn single(start_line: u32, end_line: u32) -> Self {
        vec![Range { start_line, end_line }].into()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Range> {
        self.0.iter().copied()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn without(&self, cuts: &Self) -> Self {
        let cut_out = |ranges: Self, cut: Range| -> Self {
            let sides = ranges.iter().flat_map(|it| {
                let before = Range { end_line: it.end_line.min(cut.start_line - 1), ..it };
                let after = cut.end_line.checked_add(1).map(|next| it.start_line.max(next));
                [Some(before), after.map(|start_line| Range { start_line, ..it })]
            });
            sides.flatten().collect_vec().into()
        };
        cuts.iter().fold(self.clone(), cut_out)
    }

    pub(crate) fn clipped(&self, total_lines: u32) -> Self {
        self.without(&Self::single(total_lines.saturating_add(1), u32::MAX))
    }
}

impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |Range { start_line, end_line }| {
            if start_line == end_line {
                start_line.to_string()
            } else {
                format!("{start_line}-{end_line}")
            }
        };
        f.write_str(&self.iter().map(spell).join(", "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "mode", content = "ranges", rename_all = "snake_case")]
pub(crate) enum Mode {
    Full,
    Slices(Ranges),
    CodemapOnly,
}

impl Mode {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Slices(_) => "slices",
            Self::CodemapOnly => "codemap_only",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Selection(pub(crate) BTreeMap<String, Mode>);

/// The rest of `path` after `prefix`, if it is that file or lies in that folder.
fn below<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    if prefix == "." {
        return std::path::Path::new(path).is_relative().then_some(path);
    }
    path.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Selection {
    pub(crate) fn get(&self, path: &str) -> Option<&Mode> {
        self.0.get(path)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Mode)> {
        self.0.iter().map(|(path, mode)| (path.as_str(), mode))
    }

    pub(crate) fn set(&mut self, path: &str, mode: Mode) {
        match mode {
            Mode::Slices(ranges) if ranges.is_empty() => self.0.remove(path),
            mode => self.0.insert(path.to_owned(), mode),
        };
    }

    /// Slices join those already there, and leave a full file full.
    pub(crate) fn add(&mut self, path: &str, mode: Mode) {
        let merged = match (self.get(path), mode) {
            (Some(Mode::Full), Mode::Slices(_)) => Mode::Full,
            (Some(Mode::Slices(old)), Mode::Slices(new)) => {
                Mode::Slices(old.iter().chain(new.iter()).collect_vec().into())
            }
            (_, mode) => mode,
        };
        self.set(path, merged);
    }

    /// The selected paths that are `prefix` or lie beneath it.
    pub(crate) fn under(&self, prefix: &str) -> Vec<String> {
        self.0.keys().filter(|path| below(path, prefix).is_some()).cloned().collect()
    }

    pub(crate) fn remove_under(&mut self, prefix: &str) {
        self.0.retain(|path, _| below(path, prefix).is_none());
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str) {
        let moved = self.0.extract_if(.., |path, _| below(path, from).is_some()).collect_vec();
        self.0.extend(moved.into_iter().map(|(path, mode)| (path.replacen(from, to, 1), mode)));
    }

    /// Takes out what `part` put in, unless its mode has been changed since.
    pub(crate) fn subtract(&mut self, part: &Self) {
        for (path, mode) in part.iter() {
            match (self.get(path), mode) {
                (Some(Mode::Slices(have)), Mode::Slices(cuts)) => {
                    self.set(path, Mode::Slices(have.without(cuts)));
                }
                (have, _) if have == Some(mode) => drop(self.0.remove(path)),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges(pairs: &[(u32, u32)]) -> Ranges {
        let range = |&(start_line, end_line)| Range { start_line, end_line };
        pairs.iter().map(range).collect_vec().into()
    }

    #[test]
    fn overlapping_and_adjacent_ranges_merge() {
        let merged = ranges(&[(8, 9), (1, 3), (4, 4), (2, 3), (9, 12), (0, 5), (20, 15)]);
        assert_eq!(merged.to_string(), "1-4, 8-12");
    }

    #[test]
    fn cuts_split_and_clip() {
        let cut = ranges(&[(1, 10), (20, u32::MAX)]).without(&ranges(&[(3, 4), (10, 21)]));
        assert_eq!(cut.clipped(22).to_string(), "1-2, 5-9, 22");
    }

    #[test]
    fn a_folder_does_not_take_in_a_sibling_with_a_longer_name() {
        let mut selection = Selection::default();
        ["src/a.rs", "src2/a.rs"].iter().for_each(|path| selection.add(path, Mode::Full));
        selection.rename("src", "lib");
        assert_eq!(selection.under("."), ["lib/a.rs", "src2/a.rs"]);
    }
}
