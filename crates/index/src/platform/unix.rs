//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::fs::{AtFlags, Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process_group};

/// File systems that only this kernel writes to, by their `statfs` magic.
#[cfg(target_os = "linux")]
const LOCAL_FILE_SYSTEMS: [u32; 8] = [
    0x0000_ef53, // ext2, ext3, ext4
    0x5846_5342, // XFS
    0x9123_683e, // Btrfs
    0x0102_1994, // tmpfs
    0x794c_7630, // overlayfs
    0xf2f5_2010, // F2FS
    0x2fc1_2fc1, // ZFS
    0xca45_1a4e, // bcachefs
];

/// The inode, then mtime and ctime in nanoseconds.
pub(super) fn inode_and_times(metadata: &Metadata) -> (u64, i64, i64) {
    (
        metadata.ino(),
        nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
        nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
    )
}

fn nanoseconds(whole: i64, part: i64) -> i64 {
    whole.wrapping_mul(1_000_000_000).wrapping_add(part)
}

/// A folder from which short paths can start. Walking a path is a third of the cost of a stamp.
pub(crate) struct OpenFolder(OwnedFd);

impl OpenFolder {
    pub(crate) fn open(path: &Path) -> Option<Self> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        rustix::fs::open(path, flags, Mode::empty()).ok().map(Self)
    }

    /// An entry's size, then as [`inode_and_times`].
    #[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
    pub(super) fn marks(&self, path: &str) -> Option<(u64, (u64, i64, i64))> {
        let it = rustix::fs::statat(&self.0, path, AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let modified = nanoseconds(it.st_mtime as i64, it.st_mtime_nsec as i64);
        let changed = nanoseconds(it.st_ctime as i64, it.st_ctime_nsec as i64);
        Some((it.st_size as u64, (it.st_ino as u64, modified, changed)))
    }
}

/// Opens a file to read, even if a link or a FIFO has taken its place since it was listed: the
/// first fails and the second does not block.
pub(crate) fn open_plain_file(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

#[cfg(target_os = "linux")]
pub(super) fn is_local(path: &Path) -> rustix::io::Result<bool> {
    Ok(LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::statfs(path)?.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub(super) fn is_local(path: &Path) -> rustix::io::Result<bool> {
    const MNT_LOCAL: u32 = 0x1000;
    Ok(rustix::fs::statfs(path)?.f_flags & MNT_LOCAL != 0)
}

/// What is safe on a network disk is safe on any.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn is_local(_path: &Path) -> rustix::io::Result<bool> {
    Ok(false)
}

pub(crate) fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub(crate) fn private_folder_builder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

pub(crate) fn make_private(file: &Path) {
    _ = rustix::fs::chmod(file, Mode::RUSR | Mode::WUSR);
}

pub(crate) fn lower_thread_priority() {
    // Only Linux keeps a priority for each thread. Elsewhere this would slow the requests too.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(10);
    }
}

pub(crate) fn start_own_group(command: &mut Command) {
    command.process_group(0);
}

pub(crate) fn kill_group(leader: &mut Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
}

/// Neither Ctrl-C nor our death reaches another group. So a shell joins it, and kills it when the
/// pipe that we hold closes.
pub(crate) fn start_watchdog(leader: &Child) -> Option<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(leader.id().try_into().ok()?);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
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
