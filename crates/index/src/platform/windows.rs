//! Windows.

use std::fs::{DirBuilder, File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::path::{Component, Path, Prefix};
use std::process::{Child, Command, Stdio};

/// The Unix epoch, in the 100 ns steps that Windows counts from 1601.
const UNIX_EPOCH_TICKS: i64 = 116_444_736_000_000_000;

/// The standard library gives neither a file id nor a change time here, so the creation time
/// stands for the first and the write time for the second.
pub(super) fn inode_and_times(metadata: &Metadata) -> (u64, i64, i64) {
    let written = (metadata.last_write_time() as i64 - UNIX_EPOCH_TICKS).wrapping_mul(100);
    (metadata.creation_time(), written, written)
}

pub(crate) fn open_plain_file(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// A mapped drive resolves to its share.
pub(super) fn is_local(path: &Path) -> io::Result<bool> {
    let real = std::fs::canonicalize(path)?;
    let Some(Component::Prefix(prefix)) = real.components().next() else { return Ok(true) };
    Ok(!matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)))
}

pub(crate) fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// The standard library has no way to start a path at an open folder here.
pub(crate) struct OpenFolder;

impl OpenFolder {
    pub(crate) fn open(_path: &Path) -> Option<Self> {
        None
    }

    pub(super) fn marks(&self, _path: &str) -> Option<(u64, (u64, i64, i64))> {
        None
    }
}

/// A file inherits the profile's access rules, which are already private.
pub(crate) fn make_private(_file: &Path) {}

/// So does a folder.
pub(crate) fn private_folder_builder() -> DirBuilder {
    DirBuilder::new()
}

pub(crate) fn lower_thread_priority() {}

/// A child shares our console, so Ctrl-C reaches it.
pub(crate) fn start_own_group(_: &mut Command) {}

/// Its descendants can be found only while the leader lives.
pub(crate) fn kill_group(leader: &mut Child) {
    if let Ok(None) = leader.try_wait() {
        let mut command = Command::new("taskkill");
        command.args(["/T", "/F", "/PID", &leader.id().to_string()]);
        let _ = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    }
}

pub(crate) fn start_watchdog(_: &Child) -> Option<Child> {
    None
}

/// The parent process, where its death shows as a change in this number. Here it does not.
pub fn parent_process_id() -> Option<u32> {
    None
}

/// There is no such limit here.
pub fn survive_file_size_limit() {}
