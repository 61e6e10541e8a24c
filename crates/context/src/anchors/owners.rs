//! The type that a task adds a field to: `Order`, in "add a paid flag to orders".

use itertools::Itertools;

use super::symbols::is_prominent;
use super::{Anchors, World, spelling};

const FIELDS: &str = "field*|flag|flags|column*|attribute*|property|properties";

impl<'s> Anchors<'s> {
    pub(super) fn add_owner(&mut self, world: World<'_, 's>) {
        let wording = &world.prompt.wording;
        if !self.subjects.is_empty() || !wording.says(FIELDS) || !wording.says("add|new|give|needs")
        {
            return;
        }
        let words =
            wording.words().filter(|word| !matches!(*word, "the" | "a" | "each" | "every" | "our"));
        let words = words.collect_vec();
        let starts = words.iter().positions(|word| matches!(*word, "to" | "on" | "for" | "give"));
        let runs =
            starts.flat_map(|at| [2, 1].map(|length| words.get(at + 1..=at + length))).flatten();
        let names = runs.flat_map(|run| spelling::singulars(&spelling::joined(run)[2]));
        let mut found = names.map(|name| {
            let named = world.resolver.named(&name).into_iter();
            named.filter(|it| it.kind().is_type() && is_prominent(it)).collect_vec()
        });
        if let Some(found) = found.find(|found| !found.is_empty()) {
            self.add_subject(world, found);
        }
    }
}
