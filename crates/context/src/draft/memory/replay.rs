//! What the model knows of one file as it is now, from what it was shown and its own edits since.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use itertools::Itertools;
use sextant_index::{BlobId, File, Snapshot};

use super::patch::Patch;

/// Each costs a hash of the file, before every prompt.
const MAX_UNDONE: usize = 64;

/// Something that the model did with a file.
pub(super) enum Step<'k> {
    /// It read or wrote these lines of this text.
    Saw(BlobId, RangeInclusive<u32>),
    /// It made the edit of which this is the diff.
    Edited(&'k str),
}

/// `steps` run from oldest to newest, each with its place among the keys. `quoted` gives the lines
/// of one text of the file that were quoted from a place on.
pub(super) fn known_lines(
    snapshot: &Snapshot<'_>,
    file: &File,
    steps: &[(usize, Step<'_>)],
    quoted: impl Fn(BlobId, usize) -> Vec<RangeInclusive<u32>>,
) -> Option<Vec<RangeInclusive<u32>>> {
    // Back from the present, for as long as the model's own edits explain each text.
    let (mut hash, mut text) = (file.hash()?, None::<Cow<'_, str>>);
    let (mut seen, mut undone, mut since) = (Vec::new(), Vec::new(), 0);
    for (place, step) in steps.iter().rev() {
        match step {
            Step::Saw(then, lines) if *then == hash => {
                seen.push(lines.clone());
                continue;
            }
            Step::Edited(diff) if undone.len() < MAX_UNDONE => {
                let after = text.as_deref().or_else(|| snapshot.text(file))?;
                if let Some(patch) = Patch::parse(diff)
                    && let Some(before) = patch.undo(after)
                {
                    undone.push((patch, hash, std::mem::take(&mut seen)));
                    (hash, text) = (BlobId::of(before.as_bytes()), Some(before.into()));
                    continue;
                }
            }
            _ => {}
        }
        since = place + 1;
        break;
    }

    let length = text.map_or(file.line_count() as usize, |text| text.split_inclusive('\n').count());
    let mut known = vec![false; length];
    let learn = |known: &mut [bool], hash, seen: Vec<RangeInclusive<u32>>| {
        for lines in seen.into_iter().chain(quoted(hash, since)) {
            let (first, end) = (lines.start().saturating_sub(1) as usize, *lines.end() as usize);
            known.iter_mut().take(end).skip(first).for_each(|line| *line = true);
        }
    };
    learn(&mut known, hash, seen);
    for (patch, hash, seen) in undone.into_iter().rev() {
        patch.follow(&mut known)?;
        learn(&mut known, hash, seen);
    }
    let lines = (1..).zip(known).filter(|&(_, is_known)| is_known).map(|(line, _)| line..=line);
    let joined = lines.coalesce(|a: RangeInclusive<u32>, b| match a.end() + 1 == *b.start() {
        true => Ok(*a.start()..=*b.end()),
        false => Err((a, b)),
    });
    Some(joined.collect())
}
