//! The changes that a review is about.

use std::path::Path;

use itertools::Itertools;

use super::filtered::Verdict;
use super::{DIFF_FLAGS, reads_disk, with_reporter};
use crate::args::Args;
use crate::embedded::Context;
use crate::failure::Result;
use crate::language::Object;

/// More lines than a file that git may print can have.
const ALL_CONTEXT: &str = "--unified=100000000";

#[derive(Default)]
pub(in crate::commands) struct Changes {
    /// It holds every line of each changed file that may be shown.
    pub(in crate::commands) patch: String,
    pub(in crate::commands) untracked: Vec<String>,
    /// Changed files that were too large to put in the patch.
    pub(in crate::commands) large: Vec<String>,
    /// Files that may have changed, but whose text only a content filter could compare.
    pub(in crate::commands) filtered: Vec<String>,
}

pub(in crate::commands) fn whole_changes(
    cx: &Context<'_>,
    compare: &str,
    is_too_large: fn(&Path) -> bool,
) -> Result<Changes> {
    if compare == "uncommitted" && sextant_index::Root::find(cx.roots.path(0))?.git().is_none() {
        return Ok(Changes::default());
    }
    with_reporter(cx, Args::new(&Object::new(), None), true, |reporter| {
        let sides = reporter.sides(compare)?;
        let (mut untracked, mut filtered) = (String::new(), Vec::new());
        if reads_disk(&sides) {
            untracked =
                reporter.about_paths(&["ls-files", "-z", "--others", "--exclude-standard"])?;
            filtered = reporter.filtered_files()?;
        }
        reporter.pass_over(filtered.iter())?;
        let mut command =
            ["diff"].into_iter().chain(sides.iter().map(String::as_str)).collect_vec();
        // Against the index, a conflict would come as a diff of three sides.
        command.extend(sides.is_empty().then_some("--ours"));
        let listing = DIFF_FLAGS.into_iter().filter(|it| !it.starts_with("--stat"));
        let listing = command.iter().copied().chain(listing).chain(["--name-only", "-z"]);
        let changed = reporter.about_paths(&listing.collect_vec())?;
        let large = changed.split_terminator('\0').unique().map(str::to_owned);
        let large = large.filter(|name| is_too_large(&reporter.folder.join(name))).collect_vec();
        // The user's configuration may change the prefixes, by which the names are found.
        let form = [ALL_CONTEXT, "--src-prefix=a/", "--dst-prefix=b/"];
        let filtered = filtered.iter().filter(|file| file.verdict != Verdict::Same);
        Ok(Changes {
            patch: reporter.patch_without(
                &command,
                &[&DIFF_FLAGS[..], &form].concat(),
                large.clone(),
            )?,
            large,
            untracked: untracked.split_terminator('\0').map(str::to_owned).collect(),
            filtered: filtered.map(|it| it.shown_from(reporter.folder, reporter.top)).collect(),
        })
    })
}
