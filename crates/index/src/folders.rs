//! Where Sextant keeps things, outside the user's tree.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, io};

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

use crate::platform;

/// Where indexes live. All of it can be deleted at any time.
pub fn cache() -> Option<PathBuf> {
    from_env("SEXTANT_CACHE_DIR")
        .or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("sextant")))
}

/// Where the user's own data lives: saved selections and copies of deleted files.
pub fn state() -> Option<PathBuf> {
    from_env("SEXTANT_STATE_DIR").or_else(|| {
        let platform = choose_native_strategy().ok()?;
        Some(platform.state_dir().unwrap_or_else(|| platform.data_dir()).join("sextant"))
    })
}

/// Creates a folder, and any above it, that only its owner can enter.
pub fn create_private(path: &Path) -> io::Result<()> {
    platform::private_folder_builder().recursive(true).create(path)
}

/// Lets only its owner read a file, where modes decide that.
pub fn make_private(file: &Path) {
    platform::make_private(file);
}

/// Replaces `file` all at once, in a folder that only its owner can enter.
pub fn write_private(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
    create_private(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(bytes)?;
    Ok(new.persist(file).map(drop)?)
}

/// A file name that stands for `path`: its last part, for people, and a hash of the whole.
pub fn name_for(path: &Path) -> String {
    let last = path.iter().rfind(|part| *part != ".git").unwrap_or_default().to_string_lossy();
    let last: String = last.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    format!("{last}-{:016x}", xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes()))
}

fn from_env(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_selections_are_found_under_the_names_that_releases_gave_them() {
        assert_eq!(name_for(Path::new("/srv/shop")), "shop-45450188a8e929d7");
    }
}
