//! Disks on which one entry answers to several spellings of its name, as on macOS and Windows.
//!
//! The index knows each entry as its folder lists it, so a path from outside is brought to that spelling.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use crate::disk::exists;
use crate::platform::CANONICAL_PATHS_ARE_AS_LISTED;

/// `text` with each letter and its accents as one character, where Unicode has one.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// The composed and decomposed forms of `text`, less the one that it is in.
pub fn other_forms(text: &str) -> impl Iterator<Item = String> {
    let forms = (!text.is_ascii()).then(|| [text.nfc().collect(), text.nfd().collect()]);
    forms.into_iter().flatten().filter(move |form: &String| form != text)
}

/// What the spellings that differ only in case or Unicode form have in common.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // By way of the capitals, `ß` meets `ss` and `ς` meets `σ`.
    let capitals = text.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    capitals.flat_map(char::to_lowercase).nfc().collect()
}

/// The absolute path that `path` leads to, with no link in it and each name as its folder lists it.
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    Ok(if CANONICAL_PATHS_ARE_AS_LISTED { real } else { as_listed(Path::new(""), &real) })
}

/// The path `below` the folder `top`, with each name that exists as its folder lists it. Links stay.
pub fn as_listed(top: &Path, below: &Path) -> PathBuf {
    below.components().fold(top.to_owned(), |mut path, part| {
        path.push(part);
        if let Some(name) = listed_name(&path) {
            path.set_file_name(name);
        }
        path
    })
}

/// None if the entry is listed just as `path` spells it, or is not there.
fn listed_name(path: &Path) -> Option<OsString> {
    let name = path.file_name()?.to_str()?;
    // Two lookups spare a disk that heeds case the listing.
    if (name.is_ascii() && !answers_to_other_case(path)) || !exists(path) {
        return None;
    }
    let (key, mut found) = (folded(name), None);
    for listed in fs::read_dir(path.parent()?).ok()?.flatten().map(|entry| entry.file_name()) {
        if listed == name {
            return None;
        }
        if listed.to_str().is_some_and(|listed| folded(listed) == key) {
            found = Some(listed);
        }
    }
    found
}

/// Whether something is found at `path` with the case of its last name swapped.
pub(crate) fn answers_to_other_case(path: &Path) -> bool {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
    let swap = |it: char| match it.is_ascii_lowercase() {
        true => it.to_ascii_uppercase(),
        false => it.to_ascii_lowercase(),
    };
    let swapped: String = name.chars().map(swap).collect();
    swapped != name && exists(&path.with_file_name(swapped))
}

/// The differences of spelling that a repository's settings tell git to overlook.
#[derive(Clone, Copy, Debug)]
pub struct Overlooked {
    /// `core.ignoreCase`, which covers ASCII letters alone.
    pub case: bool,
    /// `core.precomposeUnicode`.
    pub form: bool,
}

impl Overlooked {
    /// What the paths that git takes for one have in common.
    pub fn key(self, path: &str) -> String {
        let path = if self.form { composed(path) } else { path.into() };
        if self.case { path.to_ascii_lowercase() } else { path.into_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_fold_together() {
        for [one, other] in [
            ["Private/Pay.PY", "private/pay.py"],
            ["CAF\u{c9}", "cafe\u{301}"],
            ["stra\u{df}e", "STRASSE"],
            ["\u{17f}ecret.\u{212a}ey", "secret.key"],
        ] {
            assert_eq!(folded(one), folded(other));
        }
        assert_ne!(folded("caf\u{e9}"), folded("cafe"));
    }

    #[test]
    fn a_path_is_respelled_only_as_far_as_the_disk_takes_it_for_another() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path();
        fs::create_dir(top.join("Shop")).unwrap();
        fs::write(top.join("Shop/cafe\u{301}.py"), "").unwrap();
        for (typed, start, listed) in [
            ("shop/New.py", "shop", "Shop/New.py"),
            ("Shop/caf\u{e9}.py", "Shop/caf\u{e9}.py", "Shop/cafe\u{301}.py"),
        ] {
            let expected = if exists(&top.join(start)) { listed } else { typed };
            assert_eq!(as_listed(top, typed.as_ref()), top.join(expected));
        }
    }
}
