//! The definitions that must change their name together, and every place that writes it.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Flags, Kind, ReferenceId};
use sextant_index::File;
use sextant_resolve::{Definition, Resolver, Ties, Use, Via, is_nominal};

use super::spots::{self, Form, Reading, Spot};
use crate::language;

pub(super) struct Family<'s> {
    /// The spelling that changes: that of the members, or an alias of theirs.
    pub(super) name: &'s str,
    pub(super) members: FxHashSet<Definition<'s>>,
    /// Every spot of the name in the files that may hold a use, whatever it means.
    pub(super) spots: BTreeMap<&'s File, Vec<Spot<'s>>>,
    /// The uses under any spelling, the likely ones too.
    pub(super) uses: Vec<Use<'s>>,
    /// Other members that may stand in for one, by their shape alone.
    pub(super) lookalikes: Vec<Definition<'s>>,
    /// Each member whose name a library fixes, with a clause that says how.
    pub(super) claims: Vec<(Definition<'s>, String)>,
    likely: FxHashMap<(&'s File, ReferenceId), Use<'s>>,
}

impl<'s> Family<'s> {
    pub(super) fn gather(resolver: &Resolver<'s>, root: Definition<'s>, name: &'s str) -> Self {
        let (members, spots, uses, lookalikes, claims, likely) = Default::default();
        let mut family = Self { name, members, spots, uses, lookalikes, claims, likely };
        if name == root.name() {
            family.grow(resolver, root);
        } else {
            family.members.insert(root);
            family.read(resolver, root);
        }
        family.uses = resolver.uses_of_any(&family.members.iter().copied().collect_vec());
        let unsettled = family.uses.iter().filter(|it| !it.is_exact());
        family.likely = unsettled.map(|&it| ((it.file, it.reference), it)).collect();
        family
    }

    /// The members that are called by the name.
    pub(super) fn definitions(&self) -> impl Iterator<Item = Definition<'s>> {
        self.members.iter().copied().filter(|it| it.name() == self.name)
    }

    /// Whether only the function around them can name the members.
    pub(super) fn is_local(&self) -> bool {
        self.members.iter().all(|&it| is_private(it))
    }

    /// The uses that spell a name which a compiler makes from a member's.
    pub(super) fn derived_uses(&self) -> impl Iterator<Item = Use<'s>> {
        let spellings = self.definitions().flat_map(|it| [it.spellings(), it.kin_spellings()]);
        let spellings: FxHashSet<_> = spellings.flatten().filter(|it| it != self.name).collect();
        self.uses.iter().copied().filter(move |it| spellings.contains(it.name()))
    }

    /// Whether the key and the value of a spot mean a member. If it is no shorthand, they agree.
    pub(super) fn meant_at(&self, spot: &Spot<'s>, takes_likely: bool) -> (bool, bool) {
        let is_meant = |reading: &&Reading<'s>| {
            let guess = self.likely_use(spot, reading);
            self.holds(reading)
                || guess.is_some_and(|it| takes_likely || matches!(it.via, Some(Via::Accessor(_))))
        };
        let sides = spot.readings.iter().filter(is_meant).map(|it| it.is_key).collect_vec();
        let is_whole = spot.shorthand.is_none() && !sides.is_empty();
        (is_whole || sides.contains(&true), is_whole || sides.contains(&false))
    }

    pub(super) fn likely_use(&self, spot: &Spot<'s>, reading: &Reading<'s>) -> Option<&Use<'s>> {
        let Form::Use(id, _) = reading.form else { return None };
        self.likely.get(&(spot.file, id))
    }

    pub(super) fn holds(&self, reading: &Reading<'s>) -> bool {
        reading.meant.iter().any(|it| self.members.contains(it))
    }

    /// The imports of something else that bind the name in the same scope as a member, or its import.
    pub(super) fn rival_imports(&self) -> Vec<Definition<'s>> {
        let readings = self.spots.values().flatten().flat_map(|it| &it.readings);
        let bindings = readings.filter_map(|it| match it.form {
            Form::Binding(binding) => Some((binding, self.holds(it))),
            _ => None,
        });
        let (ours, others): (Vec<_>, Vec<_>) = bindings.partition(|&(_, is_ours)| is_ours);
        let scopes: FxHashSet<_> = (ours.iter().filter(|(it, _)| it.owner().is_none()))
            .map(|(it, _)| (it.file, it.symbol().scope, is_unscoped(*it)))
            .collect();
        let imports = others.into_iter().map(|(it, _)| it).filter(|it| it.kind() == Kind::Import);
        imports
            .filter(|it| scopes.contains(&(it.file, it.symbol().scope, is_unscoped(*it))))
            .collect()
    }

    fn grow(&mut self, resolver: &Resolver<'s>, root: Definition<'s>) {
        let mut ties = Ties::new(resolver);
        let mut waiting = vec![root];
        loop {
            let known = self.members.len();
            while let Some(member) = waiting.pop() {
                if member.name() == self.name && self.members.insert(member) {
                    waiting.extend(ties.of(member));
                    waiting.extend(twins(resolver, member));
                    waiting.extend(parameters(&mut ties, member));
                    self.read(resolver, member);
                }
            }
            if self.members.len() == known {
                break;
            }
            waiting.extend(self.spots.values().flatten().flat_map(|it| self.joined_at(it)));
            waiting.extend(ties.through_heirs(&self.members));
        }
        self.lookalikes = ties.by_shape(&self.members);
        let claim = |&it: &Definition<'s>| Some((it, ties.library_claim(it)?));
        self.claims = self.members.par_iter().filter_map(claim).collect();
        self.claims.sort_unstable();
    }

    /// Finds the spots in the files that could name a member.
    fn read(&mut self, resolver: &Resolver<'s>, member: Definition<'s>) {
        let (snapshot, name) = (resolver.snapshot, self.name);
        let has_keywords = matches!(member.kind(), Kind::Parameter | Kind::Field | Kind::Method);
        let mut files = vec![member.file];
        let is_first = self.members.iter().filter(|&&it| !is_private(it)).at_most_one().is_ok();
        if !is_private(member) && is_first {
            files.extend(
                snapshot.files_using(name).into_iter().chain(snapshot.files_defining(name)),
            );
            files.extend(snapshot.files_spelling(name));
        }
        // A query's keyword may hold the name within a longer word.
        let owner = member.owner().filter(|it| has_keywords && !it.name().is_empty());
        files.extend(
            owner
                .filter(|it| takes_keywords(*it))
                .into_iter()
                .flat_map(|it| snapshot.files_using(it.name())),
        );
        files.retain(|it| it.family() == member.file.family() && !self.spots.contains_key(it));
        let files = files.into_iter().unique().collect_vec().into_par_iter();
        let found = files.map(|file| (file, spots::find(resolver, file, name, has_keywords)));
        self.spots.extend(found.collect::<Vec<_>>());
    }

    /// What else a spot means, where one word cannot be given two names.
    fn joined_at(&self, spot: &Spot<'s>) -> Vec<Definition<'s>> {
        let ours = spot.readings.iter().filter(|it| self.holds(it)).collect_vec();
        let is_joined = |it: &&Reading<'s>| {
            ours.iter().any(|own| spot.shorthand.is_none() || own.is_key == it.is_key)
        };
        let mut joined = Vec::new();
        for reading in spot.readings.iter().filter(is_joined) {
            joined.extend(reading.meant.iter().filter(|it| !self.members.contains(it)));
            // What an import binds may be bound otherwise too, as a fallback is.
            if let Form::Binding(import) = reading.form
                && import.kind() == Kind::Import
            {
                let is_rival = |it: &Definition<'s>| {
                    it.kind() != Kind::Import && is_unscoped(*it) == is_unscoped(import)
                };
                joined.extend(import.bindings().filter(is_rival).filter(|it| it.is_same(import)));
            }
        }
        joined
    }
}

fn is_unscoped(binding: Definition<'_>) -> bool {
    binding.has(Flags::UNSCOPED)
}

/// Whether no other file can name it.
fn is_private(member: Definition<'_>) -> bool {
    let may_be_passed =
        member.kind() == Kind::Parameter && (is_nominal(member.file) || takes_keywords(member));
    !member.symbol().is_definition() && member.owner().is_none() && !may_be_passed
}

fn takes_keywords(definition: Definition<'_>) -> bool {
    language::of(definition.file.language()).is_some_and(|it| it.shares_parameter_names)
}

/// Its declarations in a stub, or the code behind one.
fn twins<'s>(resolver: &Resolver<'s>, member: Definition<'s>) -> Vec<Definition<'s>> {
    let paths = language::of(member.file.language()).map(|it| it.twins(member.file.path()));
    let files = paths.iter().flatten().filter_map(|it| resolver.snapshot.file(it));
    let lineage = |it: Definition<'s>| {
        std::iter::successors(it.parent(), |it| it.parent()).map(Definition::name)
    };
    let namesakes = files.flat_map(|it| resolver.source(it).named(member.name()));
    namesakes.filter(|&it| it.kind() != Kind::Import && lineage(it).eq(lineage(member))).collect()
}

/// For a parameter, those of the same name in the overloads and overrides of its function.
fn parameters<'s>(ties: &mut Ties<'_, 's>, member: Definition<'s>) -> Vec<Definition<'s>> {
    let is_shared = member.kind() == Kind::Parameter && takes_keywords(member);
    let function = member.parent().filter(|it| is_shared && !it.name().is_empty());
    let mut functions = Vec::from_iter(function);
    let mut seen: FxHashSet<_> = functions.iter().copied().collect();
    while let Some(next) = functions.pop() {
        functions.extend(ties.of(next).into_iter().filter(|&it| seen.insert(it)));
    }
    let namesakes = seen.into_iter().flat_map(|it| it.members(member.name()));
    namesakes.filter(|it| it.kind() == Kind::Parameter && !it.has(Flags::RECEIVER)).collect()
}
