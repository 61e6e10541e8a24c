//! A closing tag repeats its element's name, and has no fact of its own.

use sextant_index::File;

use super::spots::Spot;
use crate::language::Draft;
use crate::words::{places, span_of};

/// Renames each closing tag whose element has been: the last before it that is written alike.
pub(super) fn close<'s>(
    draft: &mut Draft<'_, 's>,
    file: &'s File,
    spots: &[Spot<'s>],
    old: &str,
    new: &str,
) {
    let text = draft.text(file);
    if draft.splices_of(file).is_empty() || !text.contains("</") {
        return;
    }
    // What stands before the owners of a name, and those owners.
    let parts = |at: u32| {
        let before = &text[..at as usize];
        before.split_at(
            before.trim_end_matches(|c: char| c.is_alphanumeric() || "_$.".contains(c)).len(),
        )
    };
    for at in places(text, old).filter(|&at| {
        parts(at).0.ends_with("</") && !text[at as usize + old.len()..].starts_with('-')
    }) {
        let mut earlier = spots[..spots.partition_point(|it| it.at <= at)].iter().rev();
        let opening =
            earlier.find(|it| parts(it.at).0.ends_with('<') && parts(it.at).1 == parts(at).1);
        if opening.is_some_and(|it| draft.covers(file, it.at)) {
            draft.replace(file, span_of(at, old), new);
        }
    }
}
