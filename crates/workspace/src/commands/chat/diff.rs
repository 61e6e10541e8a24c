//! Turns a patch of whole files into a masked one with little context.
//!
//! A hunk alone cannot be masked: it may hold the middle of a key, or a value without its name.

use std::fmt::Write;

use itertools::Itertools;
use sextant_secrets::redact;
use sextant_syntax::printable;

const CONTEXT_LINES: usize = 8;
/// What git prints for a file that is in conflict, with or without a diff of it.
const UNMERGED: &str = "* Unmerged path ";

/// One file's part of a patch.
pub(super) struct File<'p> {
    pub(super) name: &'p str,
    old_name: &'p str,
    header: Vec<&'p str>,
    /// Every line of both sides, each with its sign and any `\r`.
    lines: Vec<&'p str>,
}

/// A line of either side.
struct Row<'p> {
    sign: &'p str,
    text: &'p str,
    has_return: bool,
    /// Git's note that no line end follows it.
    note: Option<&'p str>,
}

/// The files of `patch`, and the names of those that are in conflict.
pub(super) fn files(patch: &str) -> (Vec<File<'_>>, Vec<&str>) {
    let (mut sections, mut conflicts) = (Vec::new(), Vec::new());
    for line in patch.split_terminator('\n') {
        if let Some(title) = line.strip_prefix("diff --git ") {
            sections.push((title, Vec::new()));
        } else if let Some(name) = line.strip_prefix(UNMERGED) {
            conflicts.push(name);
        } else if let Some((_, lines)) = sections.last_mut() {
            lines.push(line);
        }
    }
    (sections.into_iter().map(|(title, lines)| File::new(title, lines)).collect(), conflicts)
}

impl<'p> File<'p> {
    fn new(title: &'p str, lines: Vec<&'p str>) -> Self {
        let mut lines = lines.into_iter();
        let header = lines.by_ref().take_while(|line| !line.starts_with("@@")).collect_vec();
        let name_after = |labels: [&str; 2]| {
            let mut names = header.iter().filter_map(|&line| {
                let in_patch = line.strip_prefix(labels[0]).filter(|it| *it != "/dev/null");
                let in_patch = in_patch.and_then(|it| Some(it.split_once('/')?.1));
                in_patch.or_else(|| line.strip_prefix(labels[1]))
            });
            names.next().map(|name| name.trim_end_matches(['\t', '"']))
        };
        let (old, new) = (name_after(["--- ", "rename from "]), name_after(["+++ ", "rename to "]));
        let name = new.or(old).unwrap_or_else(|| title.rsplit_once(" b/").map_or(title, |it| it.1));
        Self { name, old_name: old.unwrap_or(name), header, lines: lines.collect() }
    }

    /// The size of its larger side.
    pub(super) fn bytes(&self) -> usize {
        let without = |sign: char| -> usize {
            self.lines.iter().filter(|it| !it.starts_with(sign)).map(|it| it.len()).sum()
        };
        without('+').max(without('-'))
    }

    /// Its diff. A file may be known for one of secrets by only its old name, or by one of its `links`.
    pub(super) fn masked<'l>(&self, links: impl Fn(&str) -> &'l [String]) -> String {
        let mut body = String::new();
        let is_news =
            |line: &&&str| !["index ", "--- ", "+++ "].iter().any(|it| line.starts_with(it));
        for line in self.header.iter().filter(is_news) {
            _ = writeln!(body, "{}", printable(line));
        }
        let own = [self.old_name, self.name];
        let others = own.iter().flat_map(|name| links(name)).map(String::as_str);
        body + &hunks(&self.rows(), &own.into_iter().chain(others).unique().collect_vec())
    }

    fn rows(&self) -> Vec<Row<'p>> {
        let mut rows: Vec<Row<'p>> = Vec::new();
        for &line in &self.lines {
            // With `diff.suppressBlankEmpty`, an empty line of context has no sign.
            match (line.split_at_checked(1).unwrap_or((" ", "")), rows.last_mut()) {
                (("\\", _), Some(last)) => last.note = Some(line),
                ((sign, text), _) => {
                    let bare = text.strip_suffix('\r');
                    let (text, has_return) = (bare.unwrap_or(text), bare.is_some());
                    rows.push(Row { sign, text, has_return, note: None });
                }
            }
        }
        rows
    }
}

fn hunks(rows: &[Row<'_>], names: &[&str]) -> String {
    let side = |other_sign: &str| {
        let text = rows.iter().filter(|row| row.sign != other_sign).map(|row| row.text).join("\n");
        names.iter().fold(text, |text, name| redact(name, &text).into_owned())
    };
    let (old, new) = (side("+"), side("-"));
    let (mut old, mut new) = (old.split('\n'), new.split('\n'));
    // Where every line ends alike, the ends are no part of the change.
    let ends_differ =
        !rows.iter().filter(|it| it.note.is_none()).map(|it| it.has_return).all_equal();
    let (mut text, mut numbers, mut was_shown) = (String::new(), (1, 1), false);
    for (at, &Row { sign, text: written, has_return, note }) in rows.iter().enumerate() {
        let before = (sign != "+").then(|| old.next().unwrap_or_default());
        let after = (sign != "-").then(|| new.next().unwrap_or_default());
        let near = &rows[at.saturating_sub(CONTEXT_LINES)..rows.len().min(at + CONTEXT_LINES + 1)];
        let is_shown = near.iter().any(|row| row.sign != " ");
        if is_shown {
            if !was_shown {
                _ = writeln!(text, "@@ -{} +{} @@", numbers.0, numbers.1);
            }
            let masked = after.into_iter().chain(before).find(|line| *line != written);
            let line = printable(masked.unwrap_or(written)).replace('\u{feff}', "\\u{feff}");
            let end = if has_return && ends_differ { "\\r" } else { "" };
            _ = writeln!(text, "{sign}{line}{end}");
            note.into_iter().for_each(|note| _ = writeln!(text, "{}", printable(note)));
        }
        was_shown = is_shown;
        numbers.0 += u32::from(before.is_some());
        numbers.1 += u32::from(after.is_some());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patch(name: &str, rows: &str) -> String {
        format!(
            "diff --git a/{name} b/{name}\nindex 1..2\n--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n{rows}"
        )
    }

    fn masked(patch: &str) -> Vec<(String, String)> {
        files(patch).0.iter().map(|it| (it.name.to_owned(), it.masked(|_| &[]))).collect()
    }

    #[test]
    fn a_change_that_cannot_be_seen_is_spelled_out() {
        let no_end = "-a\n\\ No newline at end of file\n+a\n";
        for (rows, shown) in [
            ("-a\r\n+a\n", "-a\\r\n+a\n"),
            (" a\r\n-b\r\n+c\r\n", " a\n-b\n+c\n"),
            ("-\u{feff}a\n+a\n", "-\\u{feff}a\n+a\n"),
            (no_end, no_end),
        ] {
            assert_eq!(masked(&patch("a.txt", rows))[0].1, format!("@@ -1 +1 @@\n{shown}"));
        }
    }

    #[test]
    fn only_the_lines_near_a_change_are_kept() {
        let same = |range: std::ops::Range<u32>| range.map(|n| format!(" line {n}\n")).join("");
        let rows = format!("{}-old\n+new\n{}", same(1..21), same(22..60));
        let wanted = format!("@@ -13 +13 @@\n{}-old\n+new\n{}", same(13..21), same(22..30));
        assert_eq!(masked(&patch("a b.txt", &rows)), [("a b.txt".to_owned(), wanted)]);
    }

    #[test]
    fn the_middle_of_a_key_is_masked_on_both_sides() {
        let line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
        let (same, kind) = (format!(" {line}\n").repeat(12), "PRIVATE KEY-----");
        let rows = format!(" -----BEGIN {kind}\n{same}-{line}\n+{line}\n{same} -----END {kind}\n");
        let (_, body) = &masked(&patch("notes.txt", &rows))[0];
        assert!(body.contains("\n-[redacted]\n+[redacted]\n") && !body.contains("MIIE"), "{body}");
    }
}
