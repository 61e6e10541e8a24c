//! Writes the new name at one spot. A shorthand whose two halves part is written out, and a pair
//! whose halves come to agree is made a shorthand, so that a rename can be taken back.

use sextant_facts::{Facts, Flags, Kind, NameId, Origin, Role, Span};
use sextant_index::File;

use super::spots::{Form, Spot};
use crate::language::{self, Draft, Refactors};
use crate::words::span_of;

/// `sides` says whether its key and its value change.
pub(super) fn rename<'s>(
    draft: &mut Draft<'_, 's>,
    file: &'s File,
    spot: &Spot<'s>,
    sides: (bool, bool),
    old: &str,
    new: &str,
) {
    let (text, word) = (draft.text(file), span_of(spot.at, old));
    let Some(language) = language::of(file.language()) else { return };
    if !spot.spells(text, old) {
        // A constructor need not repeat its type's name.
        let is_implied = |form| matches!(form, Form::Binding(it) if it.has(Flags::CONSTRUCTOR));
        if !spot.readings.iter().any(|it| is_implied(it.form)) {
            draft.doubt(file, spot.at, "use, in another spelling");
        }
        return;
    }
    match (spot.shorthand, sides) {
        (Some(whole), (key, value)) if key != value => {
            let around = [Span::new(whole.start, word.start), Span::new(word.end, whole.end)];
            let [key, value] = [key, value].map(|changes| if changes { new } else { old });
            draft.replace(
                file,
                whole,
                (language.write_out)(around.map(|it| it.of(text)), key, value),
            );
        }
        _ => {
            let pair = Pair { language, facts: draft.snapshot().facts(file), text, word, new };
            let (span, text) = pair.shortened(spot).unwrap_or((word, new.to_owned()));
            draft.replace(file, span, text);
        }
    }
}

/// A word that is renamed, which may be one half of `key: value` or `name as alias`.
struct Pair<'a> {
    language: &'static Refactors,
    facts: &'a Facts,
    text: &'a str,
    word: Span,
    new: &'a str,
}

impl Pair<'_> {
    /// The whole pair and its short form, if its other half is the new name already.
    fn shortened(&self, spot: &Spot<'_>) -> Option<(Span, String)> {
        let Self { text, word, new, .. } = *self;
        let (before, after) = (&text[..word.start as usize], &text[word.end as usize..]);
        let is_import =
            spot.readings.iter().any(|it| matches!(it.form, Form::Use(_, Role::Import)));
        if is_import && after.strip_prefix(" as ").is_some_and(|it| it.starts_with(new)) {
            let alias = span_of(word.end + " as ".len() as u32, new);
            return self.is_variable(alias).then(|| (Span::new(word.start, alias.end), new.into()));
        }
        let modifiers = self.language.binding_modifiers.iter();
        modifiers.filter(|_| spot.shorthand.is_none()).find_map(|modifier| {
            let between = format!(": {modifier}");
            let (key, value) = match after.strip_prefix(&between) {
                Some(_) => (word, span_of(word.end + between.len() as u32, new)),
                None => {
                    let start = before.strip_suffix(&between)?.strip_suffix(new)?.len();
                    (span_of(start as u32, new), word)
                }
            };
            let is_property = text[..key.start as usize].trim_end().ends_with(['{', ','])
                && text.get(value.end as usize..)?.trim_start().starts_with([',', '}', '=']);
            let agrees = [key, value].iter().all(|&it| it == word || it.of(text) == new);
            (is_property && agrees && self.is_variable(value))
                .then(|| (Span::new(key.start, value.end), [modifier, new].concat()))
        })
    }

    /// Whether a word is bound here, or read as a bare name.
    fn is_variable(&self, word: Span) -> bool {
        let facts = self.facts;
        let is_here = |at, name: NameId| at == word.start && facts[name].len() as u32 == word.len();
        facts.symbols.iter().any(|it| is_here(it.at, it.name) && it.kind != Kind::TypeParameter)
            || facts.references.iter().any(|it| {
                is_here(it.at, it.name)
                    && matches!(it.role, Role::Read | Role::Write)
                    && !matches!(it.origin, Origin::Member(_))
            })
    }
}
