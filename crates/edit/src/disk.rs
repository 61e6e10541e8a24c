//! The writer that goes to the disk itself.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Cannot, Permit, Result, Step, Target, Writer, fail, platform};

/// How many milliseconds to wait for the lock on a folder, which any program may be holding.
const FOLDER_LOCK_TRIES: u32 = 2000;

/// Writes a new file and renames it over the old, wherever that changes nothing but the bytes.
pub struct Disk;

impl<T: Target> Writer<T> for Disk {
    fn apply(&self, step: &Step<T>, permit: &Permit) -> Result<()> {
        match step {
            Step::Write { file, before: None, after, .. } => create(file, after, permit),
            Step::Write { file, before: Some(before), after, .. } => {
                replace(file, before, after, permit)
            }
            Step::Move { from, to } => {
                permit.take_ticket()?;
                rename(from.path(), to.path()).cannot("move", from)
            }
            Step::Delete(target) => {
                permit.take_ticket()?;
                remove(target.path()).cannot("delete", target)
            }
        }
    }

    fn syncs(&self) -> bool {
        true
    }
}

/// Whether `path` is a folder, and not a link to one.
pub fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

/// The bytes of a regular file. Opening anything else might wait for ever.
pub(crate) fn read(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file).and_then(|_| fs::read(path).ok())
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    create_parent(to).and_then(|_| platform::rename_new(from, to))
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    if is_real_folder(path) { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

fn create_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent).map(|()| parent)
}

/// An empty file beside `path`, which is removed on drop.
fn scratch(path: &Path, permit: &Permit, options: &mut OpenOptions) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(&permit.scratch_name).rand_bytes(0);
    builder.make_in(create_parent(path)?, |path| options.write(true).create_new(true).open(path))
}

fn fill(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.sync_all()
}

fn create(file: &impl Target, bytes: &[u8], permit: &Permit) -> Result<()> {
    let new = scratch(file.path(), permit, &mut OpenOptions::new()).cannot("write", file)?;
    fill(new.as_file(), bytes).cannot("write", file)?;
    permit.take_ticket()?;
    let created = new.persist_noclobber(file.path()).map(drop).map_err(io::Error::from);
    // Whatever is there now is someone else's.
    created.inspect_err(|_| _ = permit.stand_down()).cannot("create", file)
}

/// Swaps in a new file where that differs in nothing but its bytes, and otherwise writes in place.
fn replace(file: &impl Target, before: &[u8], after: &[u8], permit: &Permit) -> Result<()> {
    // A rename would get past a read-only mode, so ask for the right to write first.
    let old = OpenOptions::new().write(true).open(file.path()).cannot("write", file)?;
    let may_swap = platform::SEES_EVERY_ATTRIBUTE || permit.unsaved.is_some();
    let twin = if may_swap { twin(&old, file.path(), after, permit) } else { Ok(None) };
    let twin = twin.cannot("write", file)?;
    drop(old);

    let _lock = file.path().parent().and_then(lock_folder);
    if read(file.path()).as_deref() != Some(before) {
        fail!("`{file}` changed while the edit was planned, so it was left alone");
    }
    if twin.is_none() {
        permit.allow_in_place(file)?;
    }
    permit.take_ticket()?;
    // A file that is a mount point, as in a container, cannot be renamed over.
    if twin.is_some_and(|twin| twin.persist(file.path()).is_ok()) {
        return Ok(());
    }
    permit.allow_in_place(file)?;
    write_in_place(file.path(), after).cannot("write", file)
}

/// A file like `old` that holds `bytes`, if one can be made.
fn twin(
    old: &File,
    path: &Path,
    bytes: &[u8],
    permit: &Permit,
) -> io::Result<Option<NamedTempFile>> {
    if platform::has_other_links(&old.metadata()?) {
        return Ok(None);
    }
    let mut new = match scratch(path, permit, &mut platform::private_file()) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        made => made?,
    };
    new.write_all(bytes)?;
    if platform::copy_attributes(old, new.as_file()).is_err() {
        return Ok(None);
    }
    new.as_file().sync_all()?;
    Ok(Some(new))
}

/// Keeps out the writers that are not in our queue: those of another user, or container.
fn lock_folder(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    for _ in 0..FOLDER_LOCK_TRIES {
        let Err(fs::TryLockError::WouldBlock) = folder.try_lock() else { break };
        thread::sleep(Duration::from_millis(1));
    }
    Some(folder)
}

pub(crate) fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fill(&OpenOptions::new().write(true).truncate(true).open(path)?, bytes)
}
