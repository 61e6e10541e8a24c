//! The state folder: saved selections, and copies of deleted files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sextant_index::folders;

use crate::change::write_atomically;
use crate::desk::Desk;
use crate::failure::{Cannot, Result, fail};
use crate::platform;
use crate::roots::Place;

const DESKS: &str = "workspaces";
const DELETED_FILES_ARE_KEPT: Duration = Duration::from_hours(7 * 24);

pub(crate) struct State(pub(crate) Option<PathBuf>);

impl State {
    /// A folder inside the state folder, made if need be.
    pub(crate) fn folder(&self, name: &str) -> Result<PathBuf> {
        let Some(state) = &self.0 else {
            fail!("there is no home folder to keep state in; set SEXTANT_STATE_DIR");
        };
        let folder = state.join(name);
        match folders::create_private(&folder) {
            Ok(()) => Ok(folder),
            Err(cause) => fail!(
                "cannot create {}: {cause}; set SEXTANT_STATE_DIR to a writable folder",
                folder.display()
            ),
        }
    }

    fn desk_file(&self, root: &Path) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(DESKS).join(desk_name(root)))
    }

    /// Makes other processes' changes to this root wait. Without a state folder, none do.
    pub(crate) fn lock(&self, root: &Path) -> Option<File> {
        self.folder(DESKS).ok()?;
        let file = File::create(self.desk_file(root)?.with_extension("lock")).ok()?;
        file.lock().ok().map(|()| file)
    }

    /// The saved desk, and a warning if it was damaged and had to be set aside.
    pub(crate) fn load_desk(&self, root: &Path) -> (Desk, Option<String>) {
        let saved = self.desk_file(root).and_then(|file| Some((fs::read(&file).ok()?, file)));
        let Some((bytes, file)) = saved else { return (Desk::default(), None) };
        match serde_json::from_slice::<Desk>(&bytes) {
            Ok(desk) => (desk, None),
            Err(cause) => {
                let aside = file.with_extension("damaged");
                let kept = if fs::rename(&file, &aside).is_ok() { aside } else { file };
                let kept = kept.display();
                let warning = format!("the saved selections are unreadable ({cause}); see {kept}");
                (Desk::default(), Some(warning))
            }
        }
    }

    pub(crate) fn save_desk(&self, root: &Path, desk: &Desk) -> Result<()> {
        let file = self.folder(DESKS)?.join(desk_name(root));
        let bytes = serde_json::to_vec(desk).cannot("save", file.display())?;
        write_atomically(&file, &bytes).cannot("save", file.display())
    }

    /// Copies what is about to be deleted, and says where to.
    pub(crate) fn keep_copy(&self, place: &Place) -> Result<PathBuf> {
        let bin = self.folder("deleted")?;
        if bin.starts_with(&place.real) {
            fail!("`{place}` holds the state folder, so no copy of it can be kept");
        }
        let holder = tempfile::Builder::new().prefix("").tempdir_in(&bin).cannot("copy", place)?;
        let copy = holder.path().join(place.real.file_name().unwrap_or_default());
        copy_tree(&place.real, &copy).cannot("keep a copy of", place)?;
        _ = holder.keep();
        Ok(copy)
    }

    pub(crate) fn drop_old_copies(&self) {
        let holders = self.0.iter().flat_map(|state| fs::read_dir(state.join("deleted")));
        for holder in holders.flatten().flatten() {
            let made = holder.metadata().and_then(|it| it.modified());
            if made.is_ok_and(|made| made + DELETED_FILES_ARE_KEPT < SystemTime::now()) {
                _ = fs::remove_dir_all(holder.path());
            }
        }
    }
}

fn desk_name(root: &Path) -> String {
    folders::name_for(root) + ".json"
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let kind = from.symlink_metadata()?.file_type();
    if kind.is_dir() {
        fs::create_dir(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            copy_tree(&from.join(&name), &to.join(&name))?;
        }
    } else if kind.is_file() {
        fs::copy(from, to)?;
    } else if kind.is_symlink() {
        platform::copy_link(from, to)?;
    }
    Ok(())
}
