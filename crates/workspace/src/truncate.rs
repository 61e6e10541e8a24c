//! Cuts a result down to `maxOutputChars`, keeping its head.

use std::ops::Range;

use crate::markdown::backticks;

pub(crate) struct Cut {
    pub(crate) text: String,
    /// How many lines of the original are there in full.
    pub(crate) whole_lines: usize,
}

/// Reads `A–B of N` in the field that heads a read's lines, on either backend.
pub(crate) fn lines_field(line: &str) -> Option<(u32, u32, u32)> {
    let (range, total) = line.strip_prefix("- **Lines**: ")?.split_once(" of ")?;
    let (first, last) = range.split_once(['–', '-'])?;
    Some((first.parse().ok()?, last.parse().ok()?, total.trim().parse().ok()?))
}

/// As [`truncate`], but the `spared` parts, which are in order, stay whole and are not counted.
pub(crate) fn truncate_around(
    text: &str,
    spared: &[Range<usize>],
    max_chars: usize,
    has_failed: bool,
) -> Option<Cut> {
    let (mut all, mut room, mut start, mut whole_lines) = (String::new(), max_chars, 0, None);
    for next in spared.iter().cloned().chain(std::iter::once(text.len()..text.len())) {
        let part = &text[start..next.start];
        match truncate(part, room, has_failed) {
            Some(cut) => {
                whole_lines.get_or_insert(all.matches('\n').count() + cut.whole_lines);
                all += &cut.text;
            }
            None => all += part,
        }
        (room, start) = (room.saturating_sub(part.chars().count()), next.end);
        all += &text[next];
    }
    Some(Cut { text: all, whole_lines: whole_lines? })
}

pub(crate) fn truncate(text: &str, max_chars: usize, has_failed: bool) -> Option<Cut> {
    let (limit, _) = text.char_indices().nth(max_chars)?;
    let line_start = text[..limit].rfind('\n').map_or(0, |end| end + 1);
    // A line that could never fit is cut in the middle, or asking for the rest would loop.
    let cut_line = text[line_start..].lines().next().unwrap_or_default();
    let is_endless = line_start == 0 || cut_line.chars().count() > max_chars / 4 * 3;
    let whole = &text[..line_start];
    let kept = if is_endless { &text[..limit] } else { &whole[..line_start - 1] };

    let (mut open_fence, mut next_line) = (None, None);
    for line in whole.lines() {
        let ticks = backticks(line);
        match open_fence {
            None if ticks >= 3 => open_fence = Some(ticks),
            None => next_line = lines_field(line).map(|(first, ..)| first).or(next_line),
            Some(open) if ticks >= open && ticks == line.len() => {
                (open_fence, next_line) = (None, None)
            }
            Some(_) => next_line = next_line.map(|line| line.saturating_add(1)),
        }
    }
    let fence = open_fence.map(|ticks| format!("\n{}", "`".repeat(ticks))).unwrap_or_default();
    let rest = match next_line {
        Some(line) if is_endless => format!(
            "line {line} is too long: raise maxOutputChars, or skip it with start_line={}",
            line.saturating_add(1),
        ),
        Some(line) => format!("read on with start_line={line}"),
        None => "narrow the command, or raise maxOutputChars".to_owned(),
    };
    let (shown, total) = (kept.chars().count(), text.chars().count());
    // A chain's error comes last, and is the part that most needs to arrive.
    let error = text[kept.len()..].lines().rfind(|line| has_failed && line.starts_with("Error:"));
    let error = error.map(|line| format!("\n{line:.300}")).unwrap_or_default();
    let text =
        format!("{kept}{fence}{error}\n[truncated to {shown} of {total} characters; {rest}]");
    Some(Cut { text, whole_lines: whole.lines().count() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: &str =
        "## File Read\n- **Lines**: 10–13 of 90\n\n````md\nten\n```\ntwelve\nthirteen\n````";

    #[test]
    fn a_read_is_cut_at_a_line_end_and_says_where_to_go_on() {
        let cut = truncate(READ, 58, false).unwrap();
        assert!(cut.text.contains("\nten\n```\n````\n[truncated"), "{}", cut.text);
        assert!(cut.text.ends_with("start_line=12]"), "{}", cut.text);
        assert_eq!(cut.whole_lines, 6);
        assert!(truncate(READ, READ.chars().count(), false).is_none());
    }

    #[test]
    fn the_error_that_ended_a_chain_is_kept() {
        let cut = truncate(&format!("{READ}\n\n---\n\nError: no match"), 58, true).unwrap();
        assert!(cut.text.contains("````\nError: no match\n[truncated"), "{}", cut.text);
    }

    #[test]
    fn one_long_line_is_cut_between_characters() {
        let cut = truncate(&"é".repeat(100), 10, false).unwrap();
        assert!(cut.text.starts_with("éééééééééé\n[truncated to 10 of 100"), "{}", cut.text);
    }
}
