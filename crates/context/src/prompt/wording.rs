//! What a prompt's phrasing hints at. It picks a procedure, and never rules a prompt out.

use itertools::Itertools;

use super::cues::{ASKING, Cue, EXAMPLES, LEAD_INS, PHRASES};
use super::lexicon;

/// The phrasing of a prompt.
#[derive(Debug)]
pub(crate) struct Wording {
    /// Lower-case words with a space on both sides, and `^` before each sentence.
    words: String,
    pub(crate) cues: Vec<Cue>,
    /// It asks to be told or shown something, and for no change.
    pub(crate) is_lookup: bool,
    /// Much of it is not English, so words that the code lacks say nothing against a match.
    pub(crate) is_foreign: bool,
}

impl Wording {
    /// Of a long prompt, only the first and last lines say what is wanted.
    pub(super) fn new(prose: &str, is_short: bool) -> Self {
        let mut lines = prose.lines().filter(|line| !line.trim().is_empty());
        let asked = if is_short {
            lines.join("\n")
        } else {
            lines.next().into_iter().chain(lines.next_back()).join("\n")
        };
        let words = normalise(&asked[..asked.floor_char_boundary(1000)]);
        let hinted = PHRASES.iter().filter(|(_, phrases)| says(&words, phrases));
        let cues: Vec<_> = hinted.map(|&(cue, _)| cue).collect();
        // "When it is empty, hide it" opens as a question does.
        let is_clause = says(&words, "^ when|^ whenever|^ while")
            && !says(
                &words,
                "when is|when are|when was|when were|when do|when does|when did|^ what|^ how|^ where|^ why|^ who",
            );
        let asks = says(&words, ASKING) && !is_clause;
        let is_question = asks || asked.contains(['?', '？', '¿']);
        let is_request =
            cues.contains(&Cue::Edit) && !(asks && says(&words, "should|shouldn t|needs to"));
        let is_foreign = words.contains(|c: char| !c.is_ascii())
            || says(&words, "wo|wie|wird|donde|onde|dove|est|que|el|der");
        Self { is_lookup: is_short && is_question && !is_request, is_foreign, words, cues }
    }

    pub(crate) fn has(&self, cue: Cue) -> bool {
        self.cues.contains(&cue)
    }

    /// Whether it holds one of these `|`-separated phrases.
    pub(crate) fn says(&self, phrases: &str) -> bool {
        says(&self.words, phrases)
    }

    /// Its words, with `^` before each sentence.
    pub(crate) fn sentences(&self) -> impl Iterator<Item = &str> {
        self.words.split_whitespace().dedup()
    }

    /// The words for what it gives as an example to follow: X in "the same as we do for X".
    pub(crate) fn example(&self) -> Vec<&str> {
        let starts =
            EXAMPLES.iter().filter_map(|phrase| Some(self.words.find(phrase)? + phrase.len()));
        let rest = starts.min().map_or("", |start| &self.words[start..]);
        let words =
            rest.split(' ').skip_while(|&word| word == "^").take_while(|&word| word != "^").take(8);
        words.filter(|word| word.len() > 1 && !lexicon::is_small_talk(word)).take(3).collect()
    }

    /// Its words in lower case, with `_` for each that is spelled like code.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.words.split_whitespace().filter(|&word| word != "^")
    }

    /// The words that give the prompt a topic: neither small talk nor part of one of `cues`.
    pub(crate) fn topic(&self, cues: &[Cue]) -> Vec<&str> {
        let phrases = PHRASES
            .iter()
            .filter(|(cue, _)| cues.contains(cue))
            .flat_map(|(_, list)| list.split('|'));
        let spent: Vec<_> = phrases
            .filter(|phrase| says(&self.words, phrase))
            .flat_map(|phrase| phrase.split([' ', '&', ',']))
            .collect();
        let is_spent = |word: &str| {
            spent.iter().any(|cue| {
                cue.strip_suffix('*').map_or(*cue == word, |start| word.starts_with(start))
            })
        };
        let words = self.words().filter(|word| word.len() > 1 && !lexicon::is_small_talk(word));
        words.filter(|word| !is_spent(word) && !lexicon::is_kind(word)).unique().collect()
    }
}

fn normalise(text: &str) -> String {
    let mut words = String::from(" ^ ");
    let mut is_opening = true;
    for token in text.split_inclusive(char::is_whitespace) {
        let core = token.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
        let has_hump = core
            .chars()
            .tuple_windows()
            .any(|(a, b): (char, char)| a.is_lowercase() && b.is_uppercase());
        let is_code = core.contains(['_', '/', '.', ':'])
            || token.contains('`')
            || token.contains("()")
            || has_hump;
        let core = if matches!(token.trim(), "->" | "=>" | "→") { "to" } else { core };
        let plain =
            if is_code && !lexicon::is_brand(core) { "_".to_owned() } else { core.to_lowercase() };
        for word in
            plain.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
        {
            words.extend([word, " "]);
            // "Could you please fix" starts with "fix" as much as with "could".
            is_opening &= LEAD_INS.contains(&word);
            if is_opening {
                words.push_str("^ ");
            }
        }
        if token.ends_with('\n') || token.trim_end().ends_with(['.', '?', '!', ',', ':', ';']) {
            words.push_str("^ ");
            is_opening = true;
        }
    }
    words
}

fn says(words: &str, phrases: &str) -> bool {
    let unmarked = words.replace("^ ", "");
    let holds = |phrase: &str| {
        let words = if phrase.starts_with('^') { words } else { &unmarked };
        let (text, is_open) =
            phrase.strip_suffix('*').map_or((phrase, false), |start| (start, true));
        let is_whole = |at: usize| {
            words[..at].ends_with(' ') && (is_open || words[at + text.len()..].starts_with(' '))
        };
        words.contains(text)
            && (text.starts_with(super::is_unspaced)
                || words.match_indices(text).any(|(at, _)| is_whole(at)))
    };
    phrases.split('|').any(|phrase| phrase.split('&').all(|choices| choices.split(',').any(holds)))
}
