//! A change to the tree, planned by a command and carried out by a [`Writer`].

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::failure::{Cannot, Result, fail};
use crate::roots::Place;
use crate::{contents, platform};

pub(crate) enum Change<'a> {
    /// `before` is what the plan rests on: the file's bytes, or none if it did not exist.
    Write {
        place: &'a Place,
        before: Option<&'a [u8]>,
        after: &'a [u8],
    },
    Move {
        from: &'a Place,
        to: &'a Place,
    },
    Delete(&'a Place),
}

pub(crate) trait Writer {
    fn apply(&self, change: &Change<'_>) -> Result<()>;
}

/// Writes to the disk itself.
pub(crate) struct Direct;

impl Writer for Direct {
    fn apply(&self, change: &Change<'_>) -> Result<()> {
        match *change {
            Change::Write { place, before, after } => {
                if contents::bytes_if_present(place)?.as_deref() != before {
                    fail!("`{place}` changed while the edit was planned, so it was left alone");
                }
                write_atomically(&place.real, after).cannot("write", place)
            }
            Change::Move { from, to } => create_parent(&to.real)
                .and_then(|_| fs::rename(&from.real, &to.real))
                .cannot("move", from),
            Change::Delete(place) if is_real_folder(&place.real) => {
                fs::remove_dir_all(&place.real).cannot("delete", place)
            }
            Change::Delete(place) => fs::remove_file(&place.real).cannot("delete", place),
        }
    }
}

pub(crate) fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn create_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent).map(|()| parent)
}

/// Replaces or creates a file in one step, keeping its mode and owner.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would get past a read-only mode, so ask for the right to write first.
    let old = match OpenOptions::new().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened?.metadata()?),
    };
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let mut new =
        tempfile::Builder::new().prefix(".sextant-").make_in(create_parent(path)?, create)?;
    if let Some(old) = old {
        platform::keep_owner(new.as_file(), &old);
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.persist(path)?;
    Ok(())
}
