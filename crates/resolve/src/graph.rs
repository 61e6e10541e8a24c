//! Walks from definition to definition: what a function calls, and what depends on it.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Kind, Role};

use super::meaning::Space;
use super::walk::Walk;
use super::{Confidence, Definition, Resolver, Use, Via};

/// A call of unknown receiver is followed only if at most this many methods fit it.
const MAX_GUESSES: usize = 3;
/// A search for a call path gives up after this many functions.
const MAX_VISITED: usize = 4000;
/// A search for tests gives up after this many definitions.
const MAX_EXPANDED: usize = 200;

/// A call, and where it leads.
#[derive(Clone, Copy, Debug)]
pub struct Hop<'s> {
    /// The call, or the place where the function is passed as a value.
    pub site: Use<'s>,
    /// The function, or the type that is constructed.
    pub callee: Definition<'s>,
}

/// A definition that uses another, directly or not.
#[derive(Clone, Copy, Debug)]
pub struct Dependent<'s> {
    /// The function, type or variable that depends. A test written as a closure has no name.
    pub definition: Definition<'s>,
    /// Its use of the next definition on the way.
    pub site: Use<'s>,
    /// How many uses away it is; 1 for a direct one.
    pub depth: u32,
}

impl<'s> Resolver<'s> {
    /// What a function calls or passes on, each once, in order of first use.
    pub fn callees(&self, function: Definition<'s>) -> Vec<Hop<'s>> {
        let (source, span) = (function.source(), function.symbol().span);
        let mut walk = Walk::new(self);
        let mut hops = Vec::new();
        for (reference, used) in
            source.facts.references().filter(|(_, used)| span.contains(used.at))
        {
            let is_call = matches!(used.role, Role::Call | Role::Macro | Role::Decorator);
            if !is_call && !matches!(used.role, Role::Read | Role::Tentative | Role::Injected) {
                continue;
            }
            let meaning = walk.reference(source, reference);
            let (mut callees, mut confidence) = (meaning.definitions().to_vec(), Confidence::Exact);
            if callees.is_empty() && is_call {
                callees =
                    walk.possible(source, reference, &meaning).take(MAX_GUESSES + 1).collect();
                callees.truncate(if callees.len() > MAX_GUESSES { 0 } else { MAX_GUESSES });
                confidence = Confidence::Likely;
            }
            let runs = |it: &Definition<'_>| {
                it.kind().is_callable()
                    || (is_call && (it.kind().is_type() || it.kind() == Kind::Macro))
            };
            let hop =
                |callee| Hop { site: Use::new(source, reference, callee, confidence), callee };
            hops.extend(callees.into_iter().filter(runs).map(hop));
        }
        hops.sort_by_key(|hop| (hop.site.confidence, hop.site.at()));
        let mut seen = FxHashSet::default();
        hops.retain(|hop| seen.insert(hop.callee));
        hops.sort_by_key(|hop| hop.site.at());
        hops
    }

    /// The fewest calls that lead from any of `from` to any of `to`. A call of a base method
    /// leads to its overrides too, as a `likely` hop. A type stands for its methods.
    pub fn call_path(
        &self,
        from: &[Definition<'s>],
        to: &[Definition<'s>],
    ) -> Option<Vec<Hop<'s>>> {
        let is_goal = |it: Definition<'s>| {
            let owner = it.owner().and_then(|owner| Walk::new(self).extended(owner));
            to.iter().any(|&goal| goal.is_same(it) || Some(goal) == owner)
        };
        let mut frontier = from.to_vec();
        for &start in from {
            frontier.extend(Walk::new(self).extensions(start).definitions());
        }
        let mut reached: FxHashMap<_, Option<(Definition<'s>, Hop<'s>)>> =
            frontier.iter().map(|&it| (it, None)).collect();
        while !frontier.is_empty() && reached.len() < MAX_VISITED {
            let step = |&caller: &Definition<'s>| {
                self.dispatched(caller, from.contains(&caller))
                    .into_iter()
                    .map(move |hop| (caller, hop))
            };
            let mut hops: Vec<_> = frontier.par_iter().flat_map_iter(step).collect();
            hops.sort_by_key(|(_, hop)| hop.site.confidence);
            if let Some(&last) = hops.iter().find(|(_, hop)| is_goal(hop.callee)) {
                let mut path: Vec<_> =
                    std::iter::successors(Some(last), |(caller, _)| reached[caller])
                        .map(|(_, hop)| hop)
                        .collect();
                path.reverse();
                return Some(path);
            }
            frontier.clear();
            for (caller, hop) in hops {
                if let Entry::Vacant(entry) = reached.entry(hop.callee) {
                    entry.insert(Some((caller, hop)));
                    frontier.push(hop.callee);
                }
            }
        }
        None
    }

    /// The callees, with the overrides that each call may reach instead.
    fn dispatched(&self, caller: Definition<'s>, is_start: bool) -> Vec<Hop<'s>> {
        let mut hops =
            match caller.semantics().constructor.filter(|_| caller.kind().is_type() && !is_start) {
                Some(name) => Walk::new(self)
                    .in_type(caller, name, Space::Call)
                    .definitions()
                    .iter()
                    .flat_map(|&it| self.callees(it))
                    .collect(),
                None => self.callees(caller),
            };
        for Hop { site, callee } in hops.clone() {
            let via = Via::Base(callee);
            let hop =
                |callee| Hop { site: site.leading_to(callee, via, Confidence::Likely), callee };
            hops.extend(self.overrides(callee).into_iter().filter(|it| !it.is_test()).map(hop));
        }
        hops
    }

    /// Up to `limit` definitions that use this one, or use those that do, nearest first.
    pub fn dependents(&self, definition: Definition<'s>, limit: usize) -> Vec<Dependent<'s>> {
        self.climb(definition, limit, usize::MAX, |_| true)
    }

    /// Up to `limit` tests that use a definition, directly or through other code, nearest first.
    pub fn tests_reaching(&self, definition: Definition<'s>, limit: usize) -> Vec<Dependent<'s>> {
        self.climb(definition, limit, MAX_EXPANDED, |it| {
            it.is_test_case() && it.kind().is_callable()
        })
    }

    fn climb(
        &self,
        start: Definition<'s>,
        limit: usize,
        mut budget: usize,
        keeps: impl Fn(Definition<'s>) -> bool,
    ) -> Vec<Dependent<'s>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::from_iter([start]));
        let mut waiting = VecDeque::from([(start, 1)]);
        while let Some((used, depth)) =
            waiting.pop_front().filter(|_| found.len() < limit && budget > 0)
        {
            budget -= 1;
            let mut sites = self.uses_of_any(&self.entrances(used));
            // A guess is worth showing, but not worth building on: common names would reach everything.
            let is_distinctive = self.snapshot.files_defining(used.name()).len() <= MAX_GUESSES;
            sites.retain(|site| {
                site.role() != Role::Import && (site.is_exact() || is_distinctive || depth == 1)
            });
            sites.sort_by_key(|site| site.confidence);
            for site in sites {
                let test = site.test_case().filter(|it| it.kind().is_callable());
                let Some(definition) =
                    test.or_else(|| site.enclosing()).filter(|&it| seen.insert(it))
                else {
                    continue;
                };
                found.extend(keeps(definition).then_some(Dependent { definition, site, depth }));
                if found.len() == limit {
                    break;
                }
                if test.is_none() && (site.is_exact() || is_distinctive) {
                    waiting.push_back((definition, depth + 1));
                }
            }
        }
        found
    }

    /// The definitions whose use may run this one: itself, what it overrides, a constructor's class.
    fn entrances(&self, definition: Definition<'s>) -> Vec<Definition<'s>> {
        match definition.owner() {
            Some(class) if definition.is_constructor() => vec![class],
            _ => self.overridden(definition).into_iter().chain([definition]).collect(),
        }
    }
}
