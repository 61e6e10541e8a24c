//! Ordinary words that turn out to name a definition or a file.

use itertools::Itertools;
use sextant_index::File;

use super::symbols::is_prominent;
use super::{Anchors, World, spelling};
use crate::classify::SURVEYS;
use crate::paths::{Finder, Part, is_within};
use crate::prompt::{Cue, Name, Strength};

/// How many words of one prompt are looked up.
const MAX_TRIED: usize = 12;
/// How many words a name may be spelled out in.
const MAX_PARTS: usize = 5;

impl<'s> Anchors<'s> {
    /// `topic` is the prompt's words, less those that only say what to do.
    pub(super) fn add_words(&mut self, world: World<'_, 's>, names: &[&Name], topic: &[&str]) {
        let wording = &world.prompt.wording;
        if self.is_empty() && world.prompt.literals.is_empty() {
            self.add_spelled_out(world, topic);
        }
        // "When to flush" asks about a decision, which is seldom made in `flush` itself.
        if !wording.says("when to|whether to") {
            self.add_plain_words(world, names, topic);
        }
        self.add_changed_word(world, names, topic);
        self.add_owner(world);
        let asks_for_changes = wording.has(Cue::History)
            && wording.says("lately|recent*|chang*|touch*|modif*|edit*|commit*");
        if self.is_empty() && asks_for_changes && topic.len() <= 3 {
            let mut things = topic.iter().filter(|word| wording.says(&format!("the {word}")));
            let file = |word: &&str| with_stem(world, word).into_iter().exactly_one().ok();
            self.files.extend(things.find_map(file));
        }
    }

    /// Takes "who calls shipping fee" for `shipping_fee`, if the prompt is about nothing else.
    fn add_spelled_out(&mut self, world: World<'_, 's>, topic: &[&str]) {
        let wording = &world.prompt.wording;
        let asks = [Cue::Definition, Cue::Callers, Cue::Impact, Cue::Tests];
        // No list tells another language's small talk from its topic.
        let spare = if wording.is_foreign { 2 } else { 0 };
        if !(1..=MAX_PARTS + spare).contains(&topic.len())
            || wording.says("^ define")
            || !asks.into_iter().any(|cue| wording.has(cue))
        {
            return;
        }
        let words = wording.words().collect_vec();
        let runs = (2..=MAX_PARTS).rev().flat_map(|length| words.windows(length));
        let runs = runs.filter(|run| {
            let others = topic.iter().filter(|word| !run.contains(word)).count();
            others <= spare && others < topic.len() && !run.contains(&"_")
        });
        let mut candidates = runs.take(MAX_TRIED * 2).map(|run| {
            let named =
                spelling::joined(run).into_iter().flat_map(|name| world.resolver.named(&name));
            // "The system prompt" describes a thing, which a type may be and a getter is not.
            let is_description = run.len() == 2 && wording.says(&format!("the {}", run.join(" ")));
            let fitting = named.filter(|one| one.kind().is_type() || !is_description);
            fitting.filter(is_prominent).collect_vec()
        });
        if let Some(found) = candidates.find(|found| !found.is_empty()) {
            self.add_subject(world, found);
        }
    }

    /// Most words are defined somewhere, so one counts only where the prompt has little else.
    fn add_plain_words(&mut self, world: World<'_, 's>, names: &[&Name], topic: &[&str]) {
        let wording = &world.prompt.wording;
        let wants_two = wording.says("_ to|to _") && wording.is_lookup
            || wording.has(Cue::CallPath)
            || wording.has(Cue::Compare);
        let wants_a_name = wording.says("caller*|call site*|calls|called|calling|usages|references|defined|definition|declared|signature|renam*|blast radius");
        let is_asking =
            wording.is_lookup || wording.is_foreign || wants_a_name || wording.has(Cue::Edit);
        // "Any dead code?" is a survey, even where something is called `dead`.
        let unspent = wording.topic(&SURVEYS.map(|(cue, _)| cue));
        let may_be_name = wants_a_name || wording.says("what does|how does");
        let is_topical = |name: &&&Name| {
            let word = name.text.to_lowercase();
            (topic.contains(&&*word) && (may_be_name || unspent.contains(&&*word)))
                || (wants_a_name && topic.is_empty() && !wording.has(Cue::Pronoun))
        };
        for name in names
            .iter()
            .filter(|name| name.strength < Strength::Code)
            .filter(is_topical)
            .take(MAX_TRIED)
        {
            let lacks_subject = self.subjects.len() < if wants_two { 2 } else { 1 };
            if !lacks_subject || !is_asking || !self.literals.is_empty() || !self.frames.is_empty()
            {
                return;
            }
            let mut found = world.resolver.named(&name.text);
            found.retain(|definition| {
                is_prominent(definition)
                    && (self.files.is_empty() || self.files.contains(&definition.file))
            });
            let is_alone = topic.len() <= if wants_two { 2 } else { 1 };
            let is_renamed =
                wording.says(&format!("rename {0} to|renaming {0} to", name.text.to_lowercase()));
            if is_alone
                || is_renamed
                || (wants_a_name && topic.len() <= 3)
                || (!self.files.is_empty() && topic.len() <= 3)
                || wording.is_foreign && topic.len() <= 4
            {
                let is_found = self.add_subject(world, found);
                if !is_found
                    && is_alone
                    && self.files.is_empty()
                    && self.subjects.is_empty()
                    && wording.is_lookup
                    && !wording.says("how|why|whether")
                {
                    self.add_lone_word(world, name, wants_a_name);
                }
            }
        }
    }

    /// The one word of a question may be a file's stem, a folder, or a slip of the fingers.
    fn add_lone_word(&mut self, world: World<'_, 's>, name: &Name, wants_a_name: bool) {
        let files = with_stem(world, &name.text);
        if let Some(folder) = Finder::new(world.snapshot)
            .folder(&name.text)
            .filter(|folder| files.iter().all(|file| is_within(file, folder.path())))
        {
            self.folders.push(folder);
        } else if files.len() == 1 {
            self.files.extend(files);
        } else if (wants_a_name || name.strength > Strength::Word)
            && !spelling::may_be_written(world.snapshot, &name.text)
        {
            self.add_correction(world, name);
        }
    }
}

/// The files that a word most likely stands for.
fn with_stem<'s>(world: World<'_, 's>, word: &str) -> Vec<&'s File> {
    let mut files = Finder::new(world.snapshot).with_stem(word);
    files
        .retain(|file| Part::of(file) == Part::Product || world.prompt.wording.has(Cue::Documents));
    files.into_iter().min_set_by_key(|file| {
        (world.distance(file), file.folder().matches('/').count(), !file.folder().is_empty())
    })
}
