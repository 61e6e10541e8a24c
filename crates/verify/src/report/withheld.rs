//! Keeps the text of withheld files out of findings. They are still checked, and still named.

use sextant_index::File;

use super::{Finding, Report};
use crate::change::{Change, Source, View};

const MESSAGE: &str = "not described, as the user withholds this file's text";
const LINE: &str = "(withheld)";

impl Report {
    /// Leaves only the rule and the place of each finding in a file that `is_withheld`.
    pub fn withhold(&mut self, is_withheld: impl Fn(&str) -> bool) {
        self.findings.iter_mut().filter(|it| is_withheld(&it.path)).for_each(blank);
    }
}

fn blank(finding: &mut Finding) {
    (finding.message, finding.help) = (MESSAGE.to_owned(), None);
    (finding.source, finding.underlined) = (LINE.to_owned(), 0..LINE.len());
    finding.stranded.iter_mut().for_each(|it| it.further_lines.clear());
}

/// Blanks what `finding`, which is in `source`, may have taken from a withheld file.
pub(super) fn conceal<'s>(change: &Change<'s>, source: Source<'s>, finding: &mut Finding) {
    let root = change.now.snapshot.root();
    if root.withheld().is_empty() {
        return;
    }
    let is_withheld = |file: &File| root.withholds(file.path());
    let origin = change.edit(source.file.path()).and_then(|edit| edit.old);
    if is_withheld(source.file) || origin.is_some_and(|old| is_withheld(old.file)) {
        return blank(finding);
    }
    // A rule may describe what the line refers to, as it is or as it was.
    let words = source.line(finding.line).split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let leans_on_withheld = |view: &View<'s>| {
        let mut homes = words.iter().flat_map(|word| view.snapshot.files_defining(word));
        let file = view.snapshot.file(source.file.path());
        let mut imported = file.into_iter().flat_map(|file| view.resolver.imports(file));
        homes.any(is_withheld) || imported.any(|import| is_withheld(import.to))
    };
    if leans_on_withheld(&change.now) || leans_on_withheld(&change.before) {
        let parts = finding.message.split('`').enumerate();
        let parts = parts
            .map(|(n, part)| if n % 2 == 0 || source.text.contains(part) { part } else { "…" });
        (finding.message, finding.help) = (parts.collect::<Vec<_>>().join("`"), None);
    }
}
