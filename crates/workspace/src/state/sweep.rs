//! Removes what has had its time, at most once an hour.

use std::fs;
use std::path::Path;
use std::time::Duration;

use sextant_edit::{COPIES, KEPT_FOR, age};
use sextant_index::disk::children;

use super::app_states::{self, APP_STATES};
use super::outputs::{self, OUTPUTS};

/// How often there is anything to do.
pub const SWEEP_INTERVAL: Duration = Duration::from_hours(1);

/// Where Pi's shell finds the bytes that its `write` cannot express.
pub(crate) const STAGED: &str = "staged";
/// Its time is that of the last sweep of its folder.
const STAMP: &str = ".swept";

pub(crate) fn sweep(state: Option<&Path>, git_cache: Option<&Path>) {
    if let Some(top) = state {
        when_due(top, || {
            remove_old(&top.join(COPIES), |_| true);
            remove_old(&top.join(STAGED), |_| true);
            remove_old(&top.join(OUTPUTS), outputs::is_orphan);
            remove_old(&top.join(APP_STATES), app_states::is_orphan);
        });
    }
    if let Some(cache) = git_cache {
        when_due(cache, || remove_old(cache, |_| true));
    }
}

fn when_due(folder: &Path, work: impl FnOnce()) {
    let stamp = folder.join(STAMP);
    // A stamp from the future counts as due, or a wrong clock would stop all sweeps.
    let last = stamp.metadata().ok().and_then(|found| found.modified().ok()?.elapsed().ok());
    if last.is_none_or(|last| last >= SWEEP_INTERVAL) && folder.is_dir() {
        work();
        _ = fs::write(stamp, "\n");
    }
}

fn remove_old(folder: &Path, is_unwanted: impl Fn(&Path) -> bool) {
    for path in children(folder).filter(|path| age(path) > KEPT_FOR && is_unwanted(path)) {
        _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }
}
