//! Everything that differs between operating systems.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bitcode::{Decode, Encode};

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg_attr(target_os = "linux", path = "inotify.rs")]
#[cfg_attr(not(target_os = "linux"), path = "no_watcher.rs")]
mod watcher;

pub(crate) use system::{
    OpenFolder, host_name, kill_group, lower_thread_priority, make_private, open_plain_file,
    private_folder_builder, start_own_group, start_watchdog,
};
pub use system::{parent_process_id, survive_file_size_limit};
pub(crate) use watcher::Watcher;

/// Whether the system's disks ignore case, unless they were made not to.
pub(crate) const USUALLY_IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));
/// Whether the system, in resolving a path, gives each name as it is stored. Linux keeps the caller's.
pub(crate) const CANONICAL_PATHS_ARE_AS_LISTED: bool = cfg!(any(target_os = "macos", windows));

/// Kernels stamp files from a clock that ticks at least this often.
const FINE_TICK: Duration = Duration::from_millis(20);
/// File systems that keep no fractions round to as much as this.
const COARSE_TICK: Duration = Duration::from_secs(2);

/// Whether only this machine can reach `path`, which need not exist yet.
pub(crate) fn is_on_local_disk(path: &Path) -> bool {
    path.ancestors().find_map(|folder| system::is_local(folder).ok()).unwrap_or(false)
}

/// What the file system says of an entry: if this is the same, so are the contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    pub(crate) inode: u64,
    pub(crate) modified: i64,
    changed: i64,
    /// The entry was older than one clock tick, so any later write must alter the stamp.
    pub(crate) is_settled: bool,
}

impl Stamp {
    /// Stamps an entry whose `metadata` was taken no earlier than `now`.
    pub(crate) fn new(metadata: &Metadata, now: SystemTime) -> Self {
        let (inode, modified, changed) = system::inode_and_times(metadata);
        let tick = if changed % 1_000_000_000 == 0 { COARSE_TICK } else { FINE_TICK };
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default();
        let is_settled = changed < now.saturating_sub(tick).as_nanos() as i64;
        Self { size: metadata.len(), inode, modified, changed, is_settled }
    }

    /// Whether the two agree, however fresh either was.
    pub(crate) fn looks_like(self, other: Self) -> bool {
        Self { is_settled: other.is_settled, ..self } == other
    }

    /// Whether the entry at `path` from `folder` certainly has not changed since it was so stamped.
    pub(crate) fn still_holds(self, folder: &OpenFolder, path: &str) -> bool {
        let marks = (self.size, (self.inode, self.modified, self.changed));
        self.is_settled && folder.marks(path) == Some(marks)
    }

    /// Whether the entry certainly has not changed since it was stamped `earlier`.
    pub(crate) fn proves_unchanged_since(self, earlier: Self) -> bool {
        earlier.is_settled && self.looks_like(earlier)
    }
}
