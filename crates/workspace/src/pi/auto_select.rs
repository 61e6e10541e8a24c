//! Adds what was read to a selection, and remembers which part of it is so *managed*.
//!
//! Only the managed part follows Pi's branch. What was selected by hand is never touched.

use serde::{Deserialize, Serialize};

use crate::protocol::{Binding, DeliveredRead};
use crate::selection::{Mode, Ranges, Selection};

/// The data of a `repoprompt-cli-auto-selection` entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Snapshot {
    #[serde(flatten)]
    pub(super) binding: Binding,
    #[serde(default)]
    full_paths: Vec<String>,
    #[serde(default)]
    slice_paths: Vec<Slices>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Slices {
    path: String,
    ranges: Ranges,
}

impl Snapshot {
    pub(super) fn new(binding: Binding, managed: &Selection) -> Self {
        let mut snapshot = Self { binding, full_paths: Vec::new(), slice_paths: Vec::new() };
        for (path, mode) in managed.0.clone() {
            match mode {
                Mode::Slices(ranges) => snapshot.slice_paths.push(Slices { path, ranges }),
                _ => snapshot.full_paths.push(path),
            }
        }
        snapshot
    }

    pub(super) fn managed(&self) -> Selection {
        let mut managed = Selection::default();
        self.slice_paths
            .iter()
            .for_each(|it| managed.add(&it.path, Mode::Slices(it.ranges.clone())));
        self.full_paths.iter().for_each(|path| managed.add(path, Mode::Full));
        managed
    }
}

/// Adds the part of `wanted` that the selection lacks, and marks that part as managed.
fn claim(selection: &mut Selection, managed: &mut Selection, path: &str, wanted: Mode) {
    let lacking = match (selection.get(path), wanted) {
        (None, wanted) => {
            managed.0.remove(path);
            wanted
        }
        (Some(Mode::Slices(have)), Mode::Slices(wanted)) => Mode::Slices(wanted.without(have)),
        (have @ Some(Mode::Slices(_)), Mode::Full) if have == managed.get(path) => Mode::Full,
        _ => return,
    };
    selection.add(path, lacking.clone());
    managed.add(path, lacking);
}

pub(super) fn add_read(
    selection: &mut Selection,
    managed: &mut Selection,
    path: &str,
    read: &DeliveredRead,
) {
    if (read.first_line, read.last_line) == (1, read.total_lines) {
        claim(selection, managed, path, Mode::Full);
    }
    // A file with slices chosen by hand stays in slices, so that those outlast the branch.
    claim(selection, managed, path, Mode::Slices(Ranges::single(read.first_line, read.last_line)));
}

/// Makes `wanted` the managed part, in place of `managed`.
pub(super) fn replay(selection: &mut Selection, managed: &mut Selection, wanted: &Selection) {
    selection.subtract(&std::mem::take(managed));
    for (path, mode) in wanted.iter() {
        claim(selection, managed, path, mode.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(first_line: u32, last_line: u32) -> DeliveredRead {
        let path = String::new();
        DeliveredRead {
            path,
            first_line,
            last_line,
            total_lines: 50,
            body_line: 0,
            cacheable: true,
        }
    }

    #[test]
    fn leaving_a_branch_keeps_exactly_what_was_chosen_by_hand() {
        let mut by_hand = Selection::default();
        by_hand.add("full", Mode::Full);
        by_hand.add("map", Mode::CodemapOnly);
        by_hand.add("sliced", Mode::Slices(Ranges::single(5, 9)));
        let (mut selection, mut managed) = (by_hand.clone(), Selection::default());
        for path in ["full", "map", "sliced", "new"] {
            add_read(&mut selection, &mut managed, path, &read(7, 20));
            add_read(&mut selection, &mut managed, path, &read(1, 50));
        }
        assert_eq!(selection.get("map"), Some(&Mode::CodemapOnly));
        assert_eq!(selection.get("sliced"), Some(&Mode::Slices(Ranges::single(1, 50))));
        assert_eq!(selection.get("new"), Some(&Mode::Full));

        let (on_branch, snapshot) =
            (selection.clone(), Snapshot::new(Binding::default(), &managed));
        replay(&mut selection, &mut managed, &Selection::default());
        assert_eq!(selection, by_hand);
        replay(&mut selection, &mut managed, &snapshot.managed());
        assert_eq!(selection, on_branch);
    }
}
