//! What a task adds something to: `Order` in "add a paid flag to orders", and `login` in "add a
//! delay to login".

use itertools::Itertools;
use sextant_resolve::Definition;

use super::symbols::is_prominent;
use super::{Anchors, World, spelling};

const FIELDS: &str = "field*|flag|flags|column*|attribute*|property|properties";

impl<'s> Anchors<'s> {
    pub(super) fn add_owner(&mut self, world: World<'_, 's>) {
        let wording = &world.prompt.wording;
        let is_field = wording.says(FIELDS) && wording.says("add|new|give|needs");
        if !self.subjects.is_empty() || !(is_field || wording.says("^ add")) {
            return;
        }
        let words =
            wording.words().filter(|word| !matches!(*word, "the" | "a" | "each" | "every" | "our"));
        let words = words.collect_vec();
        let starts = words.iter().positions(|word| matches!(*word, "to" | "on" | "for" | "give"));
        let runs = starts.flat_map(|at| [2, 1].map(|length| at + 1..at + 1 + length));
        let runs = runs.filter_map(|run| Some((words.get(run.clone())?, run.end == words.len())));
        let mut found = runs.flat_map(|(run, is_last)| {
            let spellings = spelling::joined(run);
            // In "to the login page", the word only describes what is meant.
            let (names, is_meant): (_, fn(&Definition<'s>) -> bool) = match is_field {
                true => (spelling::singulars(&spellings[2]), |it| it.kind().is_type()),
                false if is_last => {
                    (spellings.into(), |it| it.kind().is_callable() && it.parent().is_none())
                }
                false => (Vec::new(), |_| false),
            };
            names.into_iter().map(move |name| {
                let named = world.resolver.named(&name).into_iter();
                named.filter(|it| is_meant(it) && is_prominent(it)).collect_vec()
            })
        });
        if let Some(found) = found.find(|found| !found.is_empty()) {
            self.add_subject(world, found);
        }
    }
}
