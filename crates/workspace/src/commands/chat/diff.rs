//! Turns a patch of whole files into a masked one with little context.
//!
//! A hunk alone cannot be masked: it may hold the middle of a key, or a value without its name.

use std::fmt::Write;

use itertools::Itertools;
use sextant_secrets::redact;
use sextant_syntax::printable;

const CONTEXT_LINES: usize = 8;

/// The name and the diff of each file in `patch`.
pub(super) fn files(patch: &str) -> Vec<(String, String)> {
    let patch = format!("\n{patch}");
    patch.split("\ndiff --git ").skip(1).map(of_file).collect()
}

fn of_file(section: &str) -> (String, String) {
    let mut lines = section.lines();
    let title = lines.next().unwrap_or_default();
    let header = lines.by_ref().take_while(|line| !line.starts_with("@@")).collect_vec();
    let name_after = |labels: [&str; 2]| {
        let mut names = header.iter().filter_map(|line| {
            let in_patch = line.strip_prefix(labels[0]).filter(|it| *it != "/dev/null");
            let in_patch = in_patch.and_then(|it| Some(it.split_once('/')?.1));
            in_patch.or_else(|| line.strip_prefix(labels[1]))
        });
        names.next().map(|name| name.trim_end_matches(['\t', '"']))
    };
    let (old, new) = (name_after(["--- ", "rename from "]), name_after(["+++ ", "rename to "]));
    let name = new.or(old).unwrap_or_else(|| title.rsplit_once(" b/").map_or(title, |it| it.1));

    let mut body = String::new();
    let is_news = |line: &&&str| !["index ", "--- ", "+++ "].iter().any(|it| line.starts_with(it));
    header.iter().filter(is_news).for_each(|line| _ = writeln!(body, "{}", printable(line)));
    // With `diff.suppressBlankEmpty`, an empty line of context has no sign.
    let rows = lines.filter(|line| !line.starts_with('\\'));
    let rows = rows.map(|line| line.split_at_checked(1).unwrap_or((" ", ""))).collect_vec();
    body += &hunks(&rows, [old.unwrap_or(name), name]);
    (name.to_owned(), body)
}

/// `rows` holds every line of both sides, each with its sign.
fn hunks(rows: &[(&str, &str)], names: [&str; 2]) -> String {
    let side = |other_sign: &str| {
        let text = rows.iter().filter(|row| row.0 != other_sign).map(|row| row.1).join("\n");
        // A file that was renamed may be known for a file of secrets by only one of its names.
        names.iter().dedup().fold(text, |text, name| redact(name, &text).into_owned())
    };
    let (old, new) = (side("+"), side("-"));
    let (mut old, mut new) = (old.split('\n'), new.split('\n'));
    let (mut text, mut numbers, mut was_shown) = (String::new(), (1, 1), false);
    for (at, &(sign, written)) in rows.iter().enumerate() {
        let before = (sign != "+").then(|| old.next().unwrap_or_default());
        let after = (sign != "-").then(|| new.next().unwrap_or_default());
        let near = &rows[at.saturating_sub(CONTEXT_LINES)..rows.len().min(at + CONTEXT_LINES + 1)];
        let is_shown = near.iter().any(|row| row.0 != " ");
        if is_shown {
            if !was_shown {
                _ = writeln!(text, "@@ -{} +{} @@", numbers.0, numbers.1);
            }
            let masked = after.into_iter().chain(before).find(|line| *line != written);
            _ = writeln!(text, "{sign}{}", printable(masked.unwrap_or(written)));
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

    #[test]
    fn only_the_lines_near_a_change_are_kept() {
        let same = |range: std::ops::Range<u32>| range.map(|n| format!(" line {n}\n")).join("");
        let rows = format!("{}-old\n+new\n{}", same(1..21), same(22..60));
        let wanted = format!("@@ -13 +13 @@\n{}-old\n+new\n{}", same(13..21), same(22..30));
        assert_eq!(files(&patch("a b.txt", &rows)), [("a b.txt".to_owned(), wanted)]);
    }

    #[test]
    fn the_middle_of_a_key_is_masked_on_both_sides() {
        let line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
        let (same, kind) = (format!(" {line}\n").repeat(12), "PRIVATE KEY-----");
        let rows = format!(" -----BEGIN {kind}\n{same}-{line}\n+{line}\n{same} -----END {kind}\n");
        let (_, body) = &files(&patch("notes.txt", &rows))[0];
        assert!(body.contains("\n-[redacted]\n+[redacted]\n") && !body.contains("MIIE"), "{body}");
    }
}
