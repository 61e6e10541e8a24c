//! The part of the model's last answer that a reply points at.

use itertools::Itertools;

use super::picks::picks;
use super::{Prompt, is_unspaced};

const ORDINALS: [(&str, char); 5] =
    [("first", '一'), ("second", '二'), ("third", '三'), ("fourth", '四'), ("fifth", '五')];
const MAX_BYTES: usize = 6000;

/// What the user may be agreeing to.
#[derive(Debug)]
pub(crate) struct Answer {
    /// The items that the reply picks; or else all of it, with its close as the title.
    pub(crate) prompt: Prompt,
    pub(crate) is_picked: bool,
    /// It closes with a question.
    pub(crate) is_offer: bool,
}

impl Answer {
    pub(crate) fn new(answer: &str, reply: &Prompt) -> Self {
        let answer = answer[answer.ceil_char_boundary(answer.len().saturating_sub(MAX_BYTES))..]
            .replace('\r', "");
        let close = answer.trim_end().rsplit("\n\n").next().unwrap_or_default();
        let picked = picked(&answer, &reply.text);
        let text = match picked.is_empty() {
            true => format!("{}\n{answer}", close.replace('\n', " ")),
            false => picked.join(" ").replace('\n', " "),
        };
        Self {
            prompt: Prompt::new(&text),
            is_picked: !picked.is_empty(),
            is_offer: close.contains(['?', '？']),
        }
    }
}

/// The label that opens an item: `2` in `2.`, `### 2)` and `**Option 2:**`; `-` for a bullet.
fn label(line: &str) -> Option<&str> {
    let bare = line.trim_start_matches(['#', '*', '-', '|', '(', ' ']);
    let is_label = |word: &&str| match word.as_bytes() {
        [b'A'..=b'F'] => true,
        digits => (1..=2).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit),
    };
    let opening = bare
        .split(['.', ')', ':', '：', '、', '—', '*', '|'])
        .next()
        .filter(|it| it.len() < bare.len());
    let words = opening.unwrap_or_default().split_whitespace().collect_vec();
    let numbered = words.last().copied().filter(|word| words.len() <= 2 && is_label(word));
    let is_bullet = line.starts_with("- ") || line.starts_with("* ");
    numbered.filter(|_| !line.starts_with("   ")).or(is_bullet.then_some("-"))
}

/// The items of `answer` that `reply` names by their label or their place.
fn picked(answer: &str, reply: &str) -> Vec<String> {
    let has_labels = answer.lines().filter_map(label).any(|label| label != "-");
    let mut items: Vec<(&str, String)> = Vec::new();
    for paragraph in answer.split("\n\n") {
        // An item under a heading runs on through its paragraphs.
        let mut is_open = items
            .last()
            .is_some_and(|(_, text)| text.starts_with(['#', '*']) && !text.starts_with("* "))
            || paragraph.starts_with(' ');
        for line in paragraph.lines() {
            if let Some(label) = label(line).filter(|&label| has_labels != (label == "-")) {
                items.push((label, String::new()));
                is_open = true;
            }
            items
                .last_mut()
                .filter(|_| is_open)
                .into_iter()
                .for_each(|(_, text)| text.extend([line, "\n"]));
        }
    }
    // Of several lists, a reply means the last.
    let first = items.first().map(|(label, _)| *label).filter(|_| has_labels);
    let items = &items[items.iter().rposition(|(label, _)| Some(*label) == first).unwrap_or(0)..];
    let picked = picks(reply, items.len(), |words, at| names(words, items[at].0, at, items.len()));
    picked.into_iter().map(|at| items[at].1.clone()).collect()
}

/// Whether some words name the item with this label, which is at this place of `count`.
fn names(reply: &str, label: &str, at: usize, count: usize) -> bool {
    let lower = reply.to_lowercase();
    let words = reply.split(|c: char| !c.is_alphanumeric() || is_unspaced(c)).collect_vec();
    let says = |word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut ranges = lower.split([' ', ',']).filter_map(|word| {
        let (first, last) = word.split_once(['-', '–'])?;
        Some(first.parse::<usize>().ok()?..=last.parse().ok()?)
    });
    let is_ordinal = |&(word, sign): &(&str, char)| {
        lower.contains(&format!("the {word}"))
            || (words.len() < 5 && says(word))
            || lower.contains(&format!("第{sign}"))
    };
    // "A" also opens sentences, and "a" is an article.
    words.contains(&label) && (label != "A" || !reply.starts_with("A ") || words.len() < 4)
        || (label != "A" && says(label))
        || ranges.any(|range| range.contains(&(at + 1)))
        || ORDINALS.get(at).is_some_and(is_ordinal)
        || (at + 1 == count && lower.contains("last one"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_picks_items_by_label_or_place() {
        let numbered = "Two ideas:\n\n1. Cache it.\n2. Batch it,\n   in tens.\n\nWhich?";
        let headed = "### Option A: cache\n\nIt is quick.\n\n### Option B: batch\n\n- in tens";
        for (answer, reply, expected) in [
            (numbered, "yes, do the second one", &["2. Batch it,\n   in tens.\n"][..]),
            (numbered, "do #1", &["1. Cache it.\n"]),
            (numbered, "go ahead", &[]),
            (numbered, "all but 2", &["1. Cache it.\n"]),
            (numbered, "The first one please, thanks a lot", &["1. Cache it.\n"]),
            (numbered, "do 1 and catch the exception", &["1. Cache it.\n"]),
            (numbered, "do the first one but skip the tests", &["1. Cache it.\n"]),
            ("1. a\n2. b\n3. c", "do 1, skip 2", &["1. a\n"]),
            ("1. a\n2. b\n3. c", "skip 2 and do 3", &["3. c\n"]),
            (numbered, "第一个", &["1. Cache it.\n"]),
            ("1. a\n2. b\n3. c\n4. d", "do 1-3", &["1. a\n", "2. b\n", "3. c\n"]),
            (headed, "b please", &["### Option B: batch\n- in tens\n"]),
            (headed, "A good plan, add a test too", &[]),
            ("- cache it\n- batch it", "the last one", &["- batch it\n"]),
        ] {
            assert_eq!(picked(answer, reply), expected, "{reply}");
        }
    }
}
