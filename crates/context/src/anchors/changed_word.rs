//! "What breaks if checksum changes": the one word that is to change names something.

use itertools::Itertools;
use sextant_facts::Flags;

use super::{Anchors, World, spelling};
use crate::prompt::Name;

const HARM: &str = "break*|impact*|affect*|blast radius|ripple|fallout|safe to|safely";
/// The starts of the words that say what happens to it, or what sort of thing it is.
const CHANGES: [&str; 13] = [
    "chang",
    "modif",
    "alter",
    "edit",
    "touch",
    "remov",
    "delet",
    "drop",
    "renam",
    "away",
    "column",
    "attribute",
    "setting",
];

impl<'s> Anchors<'s> {
    /// Here a field will do, which elsewhere is too slight for a plain word to mean. So will a
    /// column or a key, which no code defines.
    pub(super) fn add_changed_word(
        &mut self,
        world: World<'_, 's>,
        names: &[&Name],
        topic: &[&str],
    ) {
        let is_change = |word: &&&str| CHANGES.iter().any(|start| word.starts_with(start));
        let Ok(word) = topic.iter().filter(|word| !is_change(word)).exactly_one() else { return };
        let name = names.iter().find(|name| name.text.eq_ignore_ascii_case(word));
        let Some(name) = name.filter(|_| self.is_empty() && world.prompt.wording.says(HARM)) else {
            return;
        };
        // Some languages capitalise what they export, and people do not.
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        let spellings = [name.text.clone(), first.to_uppercase() + rest];
        let found = spellings.iter().unique().flat_map(|it| world.resolver.named(it));
        let found = found.filter(|it| !it.has(Flags::LOCAL) && !it.is_test()).collect();
        if !self.add_subject(world, found) && spelling::may_be_written(world.snapshot, &name.text) {
            self.literals.push(name.text.clone());
        }
    }
}
