//! The errors that a new release of a library may have brought.
//!
//! The baseline is checked against the packages that are installed now, so it has those errors too.
//! Cargo, Go and the builds are not concerned, as they fetch what each manifest asks for.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use sextant_index::tree::split;
use sextant_verify::checkers::{ChangedText, Difference};

use crate::diagnostic::{Diagnostic, Reading};
use crate::paths;

/// The errors in files that import a package whose entry in a manifest the change replaced.
pub(crate) fn suspects<'d>(
    now: &'d Reading,
    difference: &Difference,
    root: &Path,
) -> impl Iterator<Item = &'d Diagnostic> {
    let packages: Vec<_> = difference.files.iter().flat_map(replaced).collect();
    let mut known = HashMap::new();
    now.errors().filter(move |error| {
        let imports_one = || {
            let text = paths::text(&root.join(&error.path)).unwrap_or_default();
            packages.iter().any(|it| imports(&text, it))
        };
        !packages.is_empty() && *known.entry(&error.path).or_insert_with(imports_one)
    })
}

fn replaced(file: &ChangedText) -> Vec<&str> {
    let name = split(&file.diff.path).1;
    if !["package.json", "pyproject.toml"].contains(&name) && !name.starts_with("requirements") {
        return Vec::new();
    }
    let entries = |text| str::split(text, ['\n', ',', '{', '}', '[', ']']).map(str::trim);
    let kept: HashSet<_> = entries(&file.new_text).collect();
    let is_in_name = |c: char| c.is_alphanumeric() || "@/._-".contains(c);
    let gone = entries(&file.diff.old_text).filter(|it| !kept.contains(it));
    gone.filter_map(|entry| entry.split(|c| !is_in_name(c)).find(|it| !it.is_empty())).collect()
}

fn imports(text: &str, package: &str) -> bool {
    let module = package.to_lowercase().replace('-', "_");
    let package = package.strip_prefix("@types/").unwrap_or(package);
    let starts = ["from \"", "from '"].map(|it| format!("{it}{package}"));
    let starts = starts.into_iter().chain(["from ", "import "].map(|it| format!("{it}{module}")));
    starts.into_iter().any(|start| {
        let mut rests = text.match_indices(&start).map(|(at, _)| &text[at + start.len()..]);
        rests.any(|it| it.starts_with(['"', '\'', '/', '.', ' ', '\r', '\n', ',']))
    })
}
