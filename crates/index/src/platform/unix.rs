//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::fs::{Mode, OFlags};

/// The inode, then mtime and ctime in nanoseconds.
pub(super) fn inode_and_times(metadata: &Metadata) -> (u64, i64, i64) {
    let nanoseconds = |whole: i64, part| whole.wrapping_mul(1_000_000_000).wrapping_add(part);
    (
        metadata.ino(),
        nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
        nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
    )
}

/// Opens a file to read, even if a link or a FIFO has taken its place since it was listed: the
/// first fails and the second does not block.
pub(crate) fn open_plain_file(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

pub(crate) fn private_folder_builder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

pub(crate) fn lower_thread_priority() {
    // Only Linux keeps a priority for each thread. Elsewhere this would slow the requests too.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(10);
    }
}

/// The parent process, where its death shows as a change in this number.
pub fn parent_process_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

/// Makes a write past `ulimit -f` fail as it would on a full disk, and not end the process.
pub fn survive_file_size_limit() {
    let _ =
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
}
