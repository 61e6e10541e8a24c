//! The file operations that differ between operating systems.

pub(crate) use system::{copy_link, keep_owner};

#[cfg(unix)]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown, symlink};
    use std::path::Path;

    /// Only root may give a file away; anyone else can still keep the group.
    pub(crate) fn keep_owner(new: &File, old: &Metadata) {
        _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
    }

    pub(crate) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
        symlink(fs::read_link(from)?, to)
    }
}

#[cfg(windows)]
mod system {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::path::Path;

    /// A new file inherits its folder's access rules.
    pub(crate) fn keep_owner(_: &File, _: &Metadata) {}

    /// Making a link takes a privilege, so the copy is a file that names the target.
    pub(crate) fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
        fs::write(to, fs::read_link(from)?.as_os_str().as_encoded_bytes())
    }
}
