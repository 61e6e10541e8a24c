//! Gathers the family again under its new name. It must be written in just the same places: one
//! more is a clash or a capture, and one fewer is hidden by something else of that name.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Kind, Origin};
use sextant_index::File;
use sextant_resolve::{Definition, Resolver, Via, is_nominal};

use super::family::Family;
use super::spots::{Form, Spot};
use super::{Renaming, target};
use crate::Refusal;
use crate::language::{self, Draft};

/// How often each line means the family. A rename keeps every line's number.
type Counts<'s> = FxHashMap<(&'s File, u32), i32>;

impl<'s> Renaming<'s> {
    pub(crate) fn check(&self, draft: &Draft<'_, 's>, after: &Resolver<'_>) -> Result<(), Refusal> {
        let (before, new) = (draft.resolver, &self.name);
        let home = after.snapshot.file(&draft.moves.after(self.root.file.path()));
        let root = home.and_then(|it| after.source(it).symbols().nth(self.root.id.index()));
        let is_alias = self.root.name() != self.family.name;
        let Some(root) = root.filter(|it| is_alias || it.name() == new) else {
            return Err(Refusal::new(format!("`{new}` would not be read as its name")));
        };
        let renamed = Family::gather(after, root, after.keep(new));
        let place = |file: &File, at: u32| {
            let old = before.snapshot.file(&draft.moves.before(file.path()))?;
            Some((old, after.snapshot.facts(file).lines.line_of(at)))
        };
        let refuse = |reason: String, lines: Vec<(&'s File, u32)>| {
            let at = |(file, line): (&'s File, u32)| {
                Some((file, before.snapshot.facts(file).lines.span(line)?.start, String::new()))
            };
            Err(draft.refusal(reason, lines.into_iter().sorted().filter_map(at)))
        };

        let mut balance = Counts::default();
        let own = |file: &'s File, at| (file, before.snapshot.facts(file).lines.line_of(at));
        let aliased = self.family.uses.iter().filter(|it| it.is_exact() && it.name() == new);
        let mut allowed = aliased.map(|it| own(it.file, it.at())).counts();
        for (file, at) in meant(before, &self.family) {
            *balance.entry(own(file, at)).or_default() -= 1;
        }
        for (file, at) in meant(after, &renamed) {
            place(file, at).into_iter().for_each(|it| *balance.entry(it).or_default() += 1);
        }
        // An alias that was the new name already, or a guess that was taken, may come to be exact.
        for used in self.family.uses.iter().filter(|it| self.takes_likely && !it.is_exact()) {
            *allowed.entry(own(used.file, used.at())).or_default() += 1;
        }
        let aliases = self.family.spots.keys().flat_map(|&it| before.source(it).named(new));
        for alias in aliases.filter(|it| it.kind() == Kind::Import) {
            if before.followed(alias).iter().any(|it| self.family.members.contains(it)) {
                *allowed.entry(own(alias.file, alias.symbol().at)).or_default() += 1;
            }
        }
        let gained =
            balance.iter().filter(|&(it, &count)| count > *allowed.get(it).unwrap_or(&0) as i32);
        let gained = gained.map(|(&line, _)| line).collect_vec();
        let lost = balance.iter().filter(|(_, count)| **count < 0).map(|(&it, _)| it).collect_vec();

        let at_name = |it: Definition<'_>| place(it.file, it.symbol().at);
        let mut clashes = renamed.definitions().filter_map(at_name).collect_vec();
        clashes.retain(|it| gained.contains(it));
        let known = self.family.rival_imports().into_iter().map(|it| own(it.file, it.symbol().at));
        let rivals = renamed.rival_imports().into_iter().chain(imports_beside(after, &renamed));
        let known = known.collect_vec();
        clashes.extend(rivals.filter_map(at_name).filter(|it| !known.contains(it)));
        if !clashes.is_empty() {
            return refuse(format!("`{new}` would clash with what is declared here"), clashes);
        }
        if !lost.is_empty() {
            let reason = format!("`{new}` would be shadowed or out of reach in these places");
            return refuse(reason, lost);
        }
        if !gained.is_empty() {
            let reason = format!("`{new}` means something else here, which it would shadow");
            return refuse(reason, gained);
        }
        match target::claim(after.snapshot, &renamed) {
            Some((_, why)) => Err(Refusal::new(format!("`{new}` is taken: {why}"))),
            None => Ok(()),
        }
    }
}

/// Each place that certainly means a member, and is allowed to use it.
fn meant<'s>(resolver: &Resolver<'s>, family: &Family<'s>) -> Vec<(&'s File, u32)> {
    let is_meant = |spot: &&Spot<'s>| {
        let text = resolver.snapshot.whole_text(spot.file).unwrap_or_default();
        let can_reach = spot.readings.iter().all(|reading| {
            let is_bare = matches!(reading.form, Form::Use(id, _)
                if matches!(resolver.snapshot.facts(spot.file)[id].origin, Origin::Free(_)));
            let is_brought = |it: Definition<'s>| {
                (!is_bare || it.file == spot.file)
                    || language::of(it.file.language()).is_none_or(|of| (of.comes_with_glob)(it))
            };
            matches!(reading.form, Form::Binding(_))
                || !family.holds(reading)
                || reading
                    .meant
                    .iter()
                    .any(|&it| resolver.can_reach(spot.file, it) && is_brought(it))
        });
        family.meant_at(spot, false) != (false, false)
            && spot.spells(text, family.name)
            && can_reach
    };
    let spots = family.spots.values().flatten().filter(is_meant).map(|it| (it.file, it.at));
    let derived = family.derived_uses();
    let derived = derived.filter(|it| it.is_exact() || matches!(it.via, Some(Via::Accessor(_))));
    spots.chain(derived.map(|it| (it.file, it.at()))).collect()
}

/// Where a module is made of several files, a top-level name clashes with an import in any of them.
fn imports_beside<'s>(resolver: &Resolver<'s>, family: &Family<'s>) -> Vec<Definition<'s>> {
    let is_shared = |it: &Definition<'s>| {
        it.parent().is_none() && !is_nominal(it.file) && resolver.shares_module(it.file)
    };
    let folders = family.definitions().filter(is_shared).map(|it| it.file.folder()).unique();
    let files = folders.filter_map(|it| resolver.snapshot.folder(it)).flat_map(|it| it.files());
    let namesakes = files.flat_map(|it| resolver.source(it).named(family.name));
    namesakes.filter(|it| it.kind() == Kind::Import).collect()
}
