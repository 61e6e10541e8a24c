//! Pi's `explore`: an answer is given only once the hooks have passed every file that it draws on.

use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::host::Host;
use crate::Findings;
use crate::failure::{Failure, Result, fail};
use crate::guard::{Guard, whole};
use crate::protocol::{ExploreParams, WorkspaceReply};
use crate::roots::Roots;

/// A refused file makes room for another, which may be refused too. After this many answers, the
/// next draws only on the files that have passed.
const OPEN_ATTEMPTS: usize = 4;

pub(super) fn explore(
    host: &Host<'_>,
    roots: &Roots,
    params: &ExploreParams,
) -> Result<WorkspaceReply> {
    let (guard, analysis) = (Guard::new(host.site, roots, Some(host)), &host.site.analysis);
    let (mut without, mut passed) = (Vec::new(), FxHashSet::default());
    for attempt in 1..=OPEN_ATTEMPTS + 1 {
        let Findings { mut text, files, details } =
            analysis.explore(params, &without).map_err(Failure)?;
        let places = files.into_iter().map(|path| roots.as_it_is(path)).collect_vec();
        let readable = guard.sift(&places, usize::MAX, |_| whole())?.readable;
        if readable.iter().all(Option::is_some) {
            text.extend(guard.take_left_out().note().map(|note| format!("\nLeft out: {note}.")));
            let reply = WorkspaceReply::default();
            return Ok(WorkspaceReply { ok: true, text, explored: Some(details), ..reply });
        }
        for (place, readable) in places.into_iter().zip(readable) {
            match readable {
                Some(_) => drop(passed.insert(place.real)),
                None => without.push(place.real),
            }
        }
        if attempt == OPEN_ATTEMPTS {
            without.extend(all_but(host, &passed)?);
        }
    }
    fail!("the user's guards keep back the files that fit this question; use `read`")
}

fn all_but(host: &Host<'_>, passed: &FxHashSet<PathBuf>) -> Result<Vec<PathBuf>> {
    let index = host.site.analysis.index();
    let tree = index.listing()?;
    let paths = tree.top().all_files().map(|file| index.root().path().join(file.path()));
    Ok(paths.filter(|path| !passed.contains(path)).collect())
}
