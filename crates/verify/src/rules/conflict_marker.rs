//! `conflict-marker`: the markers of a merge are left in a file of any kind.
//!
//! Markers inside a string, a comment or a fenced block of prose are text about conflicts, and
//! pass. So does a row of `=` alone, which underlines headings.

use sextant_facts::{MarkKind, Span};

use super::{Evidence, Found};
use crate::analysis::Review;
use crate::baseline::is_code;
use crate::change::Source;

const QUOTING: [MarkKind; 3] = [MarkKind::MultilineString, MarkKind::Docstring, MarkKind::Comment];

/// A line that only a merge writes, where nothing quotes it.
struct Marker(Span);

impl Evidence for Marker {}

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in &review.change.edits {
        let markers = markers(edit.new);
        let opens = |marker: &Marker| marker.0.of(edit.new.text).starts_with('<');
        let is_whole = markers.iter().any(opens) && !markers.iter().all(opens);
        // Outside code, half a conflict may be a quotation or a prompt.
        if !is_code(edit.new.file.dialect()) && !is_whole {
            continue;
        }
        let added = markers.iter().filter(|marker| edit.wrote(marker.0.start));
        let has_opening = added.clone().any(opens);
        for marker in added.filter(|marker| !has_opening || opens(marker)) {
            found.proven(marker, edit.new, marker.0, "a merge conflict is left unresolved".into());
        }
    }
}

fn markers(source: Source<'_>) -> Vec<Marker> {
    if !source.text.contains("<<<<<<<") && !source.text.contains(">>>>>>>") {
        return Vec::new();
    }
    let is_prose = source.file.dialect().is_prose();
    let mut is_fenced = false;
    let is_marker = |span: &Span| {
        let line = span.of(source.text);
        is_fenced ^= is_prose && (line.starts_with("```") || line.starts_with("~~~"));
        let label = line.strip_prefix("<<<<<<<").or(line.strip_prefix(">>>>>>>"));
        label.is_some_and(|label| label.is_empty() || label.starts_with(' '))
            && !is_fenced
            && !source.is_marked(span.start, &QUOTING)
    };
    source.line_spans().map(|(_, span)| span).filter(is_marker).map(Marker).collect()
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    /// Spelled so that this file holds no marker itself.
    fn conflict(expectation: &str) -> String {
        format!(
            "{} HEAD\n{expectation}a = 1\n=======\na = 2\n{} topic\n",
            "<".repeat(7),
            ">".repeat(7)
        )
    }

    #[test]
    fn a_conflict_is_one_error_in_any_file() {
        for name in ["a.py", "a.ts", "a.java", "a.json", "notes.md", "Makefile"] {
            check_change(&format!(
                "=== {name} (after)\n{}",
                conflict("#^ error conflict-marker\n")
            ));
        }
    }

    #[test]
    fn quoted_markers_pass() {
        let text = conflict("");
        check_change(&format!(
            "=== a.py (after)\nx = '''\n{text}'''\n=== a.ts (after)\nlet x = `\n{text}`;\n=== a.md (after)\n```\n{text}```\n"
        ));
    }
}
