//! Paths from one another.

use itertools::Itertools;

/// The rest of `path`, if it lies beneath `folder`.
pub fn beneath<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// How to reach `path` from `folder`, with no leading `./`. It is `.` for the folder itself.
pub fn relative(folder: &str, path: &str) -> String {
    let (from, to) = (folder.split_terminator('/'), path.split_terminator('/'));
    let shared = from.clone().zip(to.clone()).take_while(|(a, b)| a == b).count();
    let steps = from.skip(shared).map(|_| "..").chain(to.skip(shared)).join("/");
    if steps.is_empty() { ".".to_owned() } else { steps }
}
