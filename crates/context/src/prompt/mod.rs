//! What a prompt says, read without looking at the repository.

mod answer;
mod cues;
mod lexicon;
mod names;
mod picks;
mod places;
pub(crate) mod plan;
pub(crate) mod review;
mod skill;
mod urls;
mod wording;

use sextant_syntax::terms::is_unspaced;

pub(crate) use answer::Answer;
pub(crate) use cues::{Cue, LOOKUP_CUES};
pub(crate) use lexicon::{FOLDER_KINDS, is_filler, is_small_talk};
pub(crate) use names::{Name, Strength};
pub(crate) use places::PathMention;
pub use skill::own_words;
pub(crate) use urls::{METHODS, Url};
pub(crate) use wording::Wording;

/// A longer prompt is read by its head and tail, where people put what they want.
const HEAD_BYTES: usize = 12_000;
const TAIL_BYTES: usize = 6_000;
/// With more words than this, a prompt is a report or a brief rather than a sentence or two.
const MAX_SHORT_WORDS: usize = 60;

/// A prompt, taken apart.
#[derive(Debug)]
pub(crate) struct Prompt {
    /// Its words, with a space wherever a script without spaces meets ASCII.
    pub(crate) text: String,
    /// Whatever looks like a path. Frames of a trace come innermost first.
    pub(crate) places: Vec<PathMention>,
    /// Whatever could be a name, outside the frames, each once and in order.
    pub(crate) names: Vec<Name>,
    /// Quotations, options and error messages, which may stand in the code as they are.
    pub(crate) literals: Vec<String>,
    pub(crate) urls: Vec<Url>,
    pub(crate) wording: Wording,
    pub(crate) is_short: bool,
}

impl Prompt {
    pub(crate) fn new(raw: &str) -> Self {
        let cleaned = clean(raw);
        let urls = urls::find(&cleaned);
        let cleaned = urls::without_hosts(&cleaned);
        let (places, prose) = places::find(&cleaned);
        let prose = space_scripts(&prose);
        let text = space_scripts(&cleaned);
        let has_words = |text: &str, words| text.split_whitespace().nth(words).is_some();
        let has_paragraphs = prose.lines().filter(|line| has_words(line, 3)).nth(2).is_some();
        let is_short = !(has_words(&text, MAX_SHORT_WORDS)
            || (has_paragraphs && has_words(&prose, MAX_SHORT_WORDS / 2)));
        Self {
            urls: if places.iter().any(|place| place.is_frame) { Vec::new() } else { urls },
            places,
            names: names::find(&prose),
            literals: names::literals(&prose),
            wording: Wording::new(&prose, is_short),
            is_short,
            text,
        }
    }

    /// The question that stands on a line of its own, before or after a long paste.
    pub(crate) fn question_beside_paste(&self) -> Option<Self> {
        const ABOUT_CODE: [Cue; 6] =
            [Cue::Definition, Cue::Callers, Cue::Impact, Cue::Importers, Cue::Tests, Cue::CallPath];
        let ends = [self.text.lines().next(), self.text.lines().next_back()];
        let lines = ends.into_iter().flatten().filter(|line| !self.is_short && line.contains('?'));
        lines.map(Self::new).find(|Self { wording, .. }| {
            wording.is_lookup && ABOUT_CODE.into_iter().any(|cue| wording.has(cue))
        })
    }

    /// The first line.
    pub(crate) fn title(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }
}

/// The part worth reading, without HTML comments, terminal colours or control characters.
fn clean(raw: &str) -> String {
    let kept = if raw.len() > HEAD_BYTES + TAIL_BYTES {
        let head = &raw[..raw.floor_char_boundary(HEAD_BYTES)];
        [head, "\n", &raw[raw.ceil_char_boundary(raw.len() - TAIL_BYTES)..]].concat()
    } else {
        raw.to_owned()
    };
    let plain = remove(&remove(&kept, "<!--", "-->"), "\x1b[", "m").replace(['‘', '’'], "'");
    let is_kept = |c: &char| (!c.is_control() && *c != '\u{feff}') || matches!(c, '\n' | '\t');
    plain.chars().filter(is_kept).collect::<String>().trim().to_owned()
}

fn remove(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some((before, inside)) = text.split_once(open)
        && let Some((_, after)) = inside.split_once(close)
    {
        kept.push_str(before);
        text = after;
    }
    kept + text
}

fn space_scripts(text: &str) -> String {
    let (mut spaced, mut previous) = (String::with_capacity(text.len()), ' ');
    for c in text.chars() {
        if (is_unspaced(previous) && c.is_ascii_graphic())
            || (previous.is_ascii_graphic() && is_unspaced(c))
        {
            spaced.push(' ');
        }
        spaced.push(c);
        previous = c;
    }
    spaced
}

#[cfg(test)]
mod tests;
