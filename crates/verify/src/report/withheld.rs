//! Keeps the text of withheld files out of findings. They are still checked, and still named.

use sextant_index::File;

use super::{Finding, Report};
use crate::baseline::is_code;
use crate::change::{Change, Source, View};

const MESSAGE: &str = "not described, as the user withholds this file's text";
const LEANING_MESSAGE: &str = "not described, as this line uses a file whose text is withheld";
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
    match exposure(change, source, finding.line) {
        Exposure::None => {}
        Exposure::Inside => blank(finding),
        Exposure::Leaning => {
            (finding.message, finding.help) = (unquoted(&finding.message, &['`'], source), None);
        }
    }
}

/// Whether a checker may have read a withheld file. It can then quote that from any distance.
pub(super) struct Secrecy(bool);

impl Secrecy {
    pub(super) fn of(change: &Change<'_>) -> Self {
        let (snapshot, root) = (change.now.snapshot, change.now.snapshot.root());
        let mut code = snapshot.files().filter(|it| is_code(it.dialect()));
        Self(!root.withheld().is_empty() && code.any(|it| root.withholds(it.path())))
    }

    /// Like [`conceal`], for a message in another's words.
    pub(super) fn conceal<'s>(&self, change: &Change<'s>, source: Source<'s>, it: &mut Finding) {
        (it.message, it.help) = match exposure(change, source, it.line) {
            Exposure::Inside => return blank(it),
            Exposure::Leaning => (LEANING_MESSAGE.to_owned(), None),
            Exposure::None if self.0 => (unquoted(&it.message, &['`', '\'', '"'], source), None),
            Exposure::None => return,
        };
    }
}

/// How near a line is to a withheld file.
enum Exposure {
    None,
    /// It refers to something there, as that is or as it was.
    Leaning,
    Inside,
}

fn exposure<'s>(change: &Change<'s>, source: Source<'s>, line: u32) -> Exposure {
    let root = change.now.snapshot.root();
    if root.withheld().is_empty() {
        return Exposure::None;
    }
    let is_withheld = |file: &File| root.withholds(file.path());
    let origin = change.edit(source.file.path()).and_then(|edit| edit.old);
    if is_withheld(source.file) || origin.is_some_and(|old| is_withheld(old.file)) {
        return Exposure::Inside;
    }
    let words = source.line(line).split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let leans_on_withheld = |view: &View<'s>| {
        let mut homes = words.iter().flat_map(|word| view.snapshot.files_defining(word));
        let file = view.snapshot.file(source.file.path());
        let mut imported = file.into_iter().flat_map(|file| view.resolver.imports(file));
        homes.any(is_withheld) || imported.any(|import| is_withheld(import.to))
    };
    let is_leaning = leans_on_withheld(&change.now) || leans_on_withheld(&change.before);
    if is_leaning { Exposure::Leaning } else { Exposure::None }
}

/// `message`, less what it has between `quotes` that `source` does not hold.
fn unquoted(message: &str, quotes: &[char], source: Source<'_>) -> String {
    let (mut shown, mut rest) = (String::new(), message);
    while let Some(at) = rest.find(quotes) {
        let (quote, is_apostrophe) = (&rest[at..=at], rest[..at].ends_with(char::is_alphanumeric));
        shown += &rest[..=at];
        rest = &rest[at + 1..];
        if quote != "'" || !is_apostrophe {
            let (part, after) = rest.split_once(quote).unwrap_or((rest, ""));
            shown.extend([if source.text.contains(part) { part } else { "…" }, quote]);
            rest = after;
        }
    }
    shown + rest
}
