//! Names and quotations in a prompt.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_syntax::terms;

use super::lexicon;

const MAX_LITERALS: usize = 8;
const MAX_LITERAL_BYTES: usize = 200;

/// A word that could name something in the code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    /// With its qualifiers, joined by dots: `lines::locate` is `lines.locate`.
    pub(crate) text: String,
    pub(crate) strength: Strength,
}

/// How plainly a word is meant as code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// An ordinary word.
    Word,
    /// An ordinary word with a capital, in the middle of a sentence.
    Capitalised,
    /// An ordinary word beside one such as "function" or "class".
    Labelled,
    /// Spelled as no word is, in backticks, or followed by brackets.
    Code,
}

impl Name {
    /// The name without its qualifiers.
    pub(crate) fn last(&self) -> &str {
        self.text.rsplit('.').next().unwrap_or(&self.text)
    }
}

pub(super) fn find(text: &str) -> Vec<Name> {
    let mut chains: Vec<std::ops::Range<usize>> = Vec::new();
    for range in terms::identifiers(text) {
        match chains.last_mut() {
            Some(chain)
                if matches!(
                    &text[chain.end..range.start],
                    "." | "::" | "#" | ".#" | "->" | ")."
                ) =>
            {
                chain.end = range.end
            }
            _ => chains.push(range),
        }
    }
    let mut names: Vec<Name> = Vec::new();
    let mut positions = FxHashMap::default();
    for (index, chain) in chains.iter().enumerate() {
        let is_label = |other: Option<&std::ops::Range<usize>>| {
            other.is_some_and(|other| {
                let is_adjacent = other.end + 1 == chain.start || chain.end + 1 == other.start;
                is_adjacent && lexicon::is_kind(&text[other.clone()])
            })
        };
        let (before, written, after) =
            (&text[..chain.start], &text[chain.clone()], &text[chain.end..]);
        let is_labelled =
            is_label(chains.get(index + 1)) || is_label(chains.get(index.wrapping_sub(1)));
        let name = terms::identifiers(written).map(|part| &written[part]).join(".");
        let Some(strength) = strength(before, &name, after, is_labelled) else { continue };
        let position = *positions.entry(name.clone()).or_insert(names.len());
        match names.get_mut(position) {
            Some(known) => known.strength = known.strength.max(strength),
            None => names.push(Name { text: name, strength }),
        }
    }
    names
}

fn strength(before: &str, name: &str, after: &str, is_labelled: bool) -> Option<Strength> {
    let is_quoted =
        ['`', '"', '\''].iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote));
    let is_called = after.starts_with('(')
        && !after.starts_with("(s)")
        && !after
            .split_once(')')
            .is_some_and(|(_, rest)| before.is_empty() && rest.starts_with(':'));
    let has_hump = name
        .chars()
        .tuple_windows()
        .any(|(a, b): (char, char)| !a.is_uppercase() && b.is_uppercase());
    let has_acronym = terms::parts(name).nth(1).is_some() && !name.ends_with('s');
    let is_hash = before.ends_with(char::is_numeric)
        || (name.len() > 6
            && name.contains(char::is_numeric)
            && name.bytes().all(|byte| byte.is_ascii_hexdigit()));
    if is_hash || (lexicon::is_brand(name) && !is_quoted) {
        None
    } else if is_quoted || is_called || has_hump || has_acronym || name.contains(['_', '.']) {
        Some(Strength::Code)
    } else if lexicon::is_filler(&name.to_lowercase()) || after.starts_with("'t") {
        None
    } else if is_labelled && !lexicon::is_kind(name) {
        Some(Strength::Labelled)
    } else {
        let starts_sentence =
            before.trim_end_matches(' ').chars().next_back().is_none_or(|c| ".!?:\n".contains(c));
        let is_capitalised = name.starts_with(char::is_uppercase) && !starts_sentence;
        Some(if is_capitalised { Strength::Capitalised } else { Strength::Word })
    }
}

/// Quotations, `--options` and the messages of pasted errors.
pub(super) fn literals(text: &str) -> Vec<String> {
    let messages = text.lines().filter_map(message);
    let quoted = text.lines().flat_map(quotations);
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    let is_header = |word: &str| {
        word.contains('-') && word.split('-').all(|part| part.starts_with(char::is_uppercase))
    };
    let options = words.filter(|word| {
        word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
            || is_header(word)
    });
    let all = messages.chain(quoted).chain(options).map(str::trim);
    let fits = |text: &&str| {
        (3..=MAX_LITERAL_BYTES).contains(&text.len()) && text.contains(char::is_alphabetic)
    };
    all.filter(fits).unique().take(MAX_LITERALS).map(str::to_owned).collect()
}

/// What follows `ValueError: `, `panic: ` and the like.
fn message(line: &str) -> Option<&str> {
    let is_label = |label: &str| {
        let label = label.to_ascii_lowercase();
        ["error", "exception", "warning", "panic", "fatal", "message", "says"]
            .iter()
            .any(|end| label.ends_with(end))
    };
    let (at, _) = line.match_indices(": ").take(3).find(|&(at, _)| is_label(&line[..at]))?;
    Some(&line[at + 2..]).filter(|message| message.split(' ').nth(2).is_some())
}

fn quotations(line: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (offset, open) =
                line[at..].char_indices().find(|&(_, c)| "\"'`“„«「".contains(c))?;
            // In a script without spaces, a quotation touches the words around it.
            let is_letter = |c: char| c.is_alphanumeric() && !super::is_unspaced(c);
            let is_apostrophe = line[..at + offset].ends_with(is_letter);
            at += offset + open.len_utf8();
            let rest = &line[at..line.floor_char_boundary(at + MAX_LITERAL_BYTES + 4)];
            let closes = |&(end, c): &(usize, char)| {
                let is_mate = if open.is_ascii() { c == open } else { "”“»」".contains(c) };
                is_mate && !rest[end + c.len_utf8()..].starts_with(is_letter)
            };
            if !is_apostrophe && let Some((end, close)) = rest.char_indices().find(closes) {
                at += end + close.len_utf8();
                return Some(&rest[..end]);
            }
        }
    })
}
