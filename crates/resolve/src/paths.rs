//! Paths and manifests, for the languages' module lookups.

use sextant_index::{File, Snapshot};

/// The stem of a file; or, if it is one of the `indexes` that stand for their folder, the folder's
/// name too, and the key of specifiers made of dots.
pub fn file_names(file: &File, indexes: &[&str]) -> Vec<String> {
    let first_word =
        |name: &str| name.split('.').find(|it| !it.is_empty()).unwrap_or_default().to_owned();
    let mut names = vec![first_word(file.name())];
    if indexes.contains(&names[0].as_str()) {
        names.extend([first_word(sextant_index::tree::split(file.folder()).1), ".".to_owned()]);
    }
    names
}

/// The path that `relative` leads to from `folder`; none if it leaves the root.
pub fn normalise(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<_> = folder.split_terminator('/').collect();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The folder and text of every file called `name`.
pub fn manifests<'s>(
    snapshot: &'s Snapshot<'_>,
    name: &'s str,
) -> impl Iterator<Item = (&'s str, &'s str)> {
    let files = snapshot.tree().top().all_folders().filter_map(move |folder| folder.file(name));
    files.filter_map(|file| Some((file.folder(), snapshot.text(file)?)))
}
