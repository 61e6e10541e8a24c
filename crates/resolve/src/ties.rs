//! Which definitions must bear one name: overloads and parts, overrides and what they override.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Expr, Flags, Kind, Node, Origin};

use super::callers::foreign_base;
use super::rules::Fit;
use super::semantics::Conformance;
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Descent, Resolver};

/// How many heirs of a type are searched for one that has a rival member from another base.
const MAX_HEIRS: usize = 2000;

/// The ties among the members of each name that it has been asked about.
pub struct Ties<'r, 's> {
    resolver: &'r Resolver<'s>,
    names: FxHashSet<&'s str>,
    members: Vec<Definition<'s>>,
    /// Each with those that it overrides, or that override it.
    neighbours: FxHashMap<Definition<'s>, Vec<Definition<'s>>>,
}

impl<'r, 's> Ties<'r, 's> {
    /// One that knows none yet.
    pub fn new(resolver: &'r Resolver<'s>) -> Self {
        let (names, members, neighbours) = Default::default();
        Self { resolver, names, members, neighbours }
    }

    fn learn(&mut self, of: Definition<'s>) {
        let resolver = self.resolver;
        let namesakes = resolver.all_named(of.file.language(), of.name());
        let members = namesakes.iter().copied();
        let members = members.filter(|it| it.owner().is_some() && !it.is_constructor());
        let members = members.collect_vec();
        let replaced = |&it: &Definition<'s>| {
            let others = match it.semantics().conformance {
                Conformance::Structural => resolver.standing_in(it, &members),
                _ => resolver.overridden(it),
            };
            others.into_iter().flat_map(move |other| [(it, other), (other, it)])
        };
        let pairs: Vec<_> = members.par_iter().flat_map_iter(replaced).collect();
        for (one, other) in pairs {
            self.neighbours.entry(one).or_default().push(other);
        }
        self.members.extend(members);
    }

    /// What declares the same thing as a definition, overrides it, or is overridden by it.
    pub fn of(&mut self, definition: Definition<'s>) -> Vec<Definition<'s>> {
        if definition.owner().is_some() && self.names.insert(definition.name()) {
            self.learn(definition);
        }
        let is_shared = !definition.has(Flags::LOCAL) && definition.symbol().is_definition();
        let everywhere = is_shared
            .then(|| self.resolver.all_named(definition.file.language(), definition.name()));
        let namesakes = definition.bindings().chain(everywhere.iter().flat_map(|it| it.to_vec()));
        let mut tied = namesakes.filter(|it| it.is_same(definition)).collect_vec();
        // Each alternative of one pattern binds the same variables.
        let place = |it: Definition<'s>| (it.kind(), it.symbol().scope, it.symbol().span);
        let beside = definition.source().named(definition.name());
        tied.extend(
            beside.filter(|&it| it.kind() == Kind::Variable && place(it) == place(definition)),
        );
        tied.extend(self.neighbours.get(&definition).into_iter().flatten());
        // A constructor or a destructor bears the name of its type.
        let is_named_for_it = |it: &Definition<'s>| {
            it.semantics().nominal.is_some() && it.has(Flags::CONSTRUCTOR | Flags::UNSCOPED)
        };
        tied.extend(definition.members(definition.name()).filter(is_named_for_it));
        tied.extend(definition.owner().filter(|_| definition.has(Flags::CONSTRUCTOR)));
        tied
    }

    /// The members that meet one of these in a type which inherits both, as a mixin's do.
    pub fn through_heirs(&self, tied: &FxHashSet<Definition<'s>>) -> Vec<Definition<'s>> {
        let is_inherited = |it: &Definition<'s>| {
            let conformance = it.semantics().conformance;
            matches!(conformance, Conformance::Inherited | Conformance::Mixed { .. })
                && !it.has(Flags::PRIVATE)
        };
        let (ours, rivals): (Vec<_>, Vec<_>) =
            self.members.iter().copied().filter(is_inherited).partition(|it| tied.contains(it));
        if ours.is_empty() || rivals.is_empty() {
            return Vec::new();
        }
        let owners = ours.iter().filter_map(|it| it.owner()).filter(|it| !it.name().is_empty());
        let heirs = self.resolver.descendants(owners.unique().collect(), MAX_HEIRS, |_| true);
        let joins =
            heirs.into_iter().map(|it| it.definition).filter(|it| it.symbol().bases.len > 1);
        let (mut walk, mut found) = (Walk::new(self.resolver), Vec::new());
        for heir in joins {
            let mut held = |all: &[Definition<'s>]| {
                let has =
                    |it: &&Definition<'s>| it.owner().is_some_and(|it| walk.derives(heir, it));
                all.iter().filter(has).copied().collect_vec()
            };
            for (own, rival) in held(&ours).into_iter().cartesian_product(held(&rivals)) {
                if own.semantics().nominal.is_none()
                    || (own.kind().is_callable() && walk.overrides_in(heir, own, rival) != Fit::No)
                {
                    found.push(rival);
                }
            }
        }
        found
    }

    /// The other members that could stand in for one of these, or the reverse, by shape alone.
    pub fn by_shape(&self, tied: &FxHashSet<Definition<'s>>) -> Vec<Definition<'s>> {
        if self.members.iter().map(|it| tied.contains(it)).all_equal() {
            return Vec::new();
        }
        let is_met_by_shape = |it: &&Definition<'s>| {
            matches!(it.semantics().conformance, Conformance::Mixed { .. })
                && it
                    .owner()
                    .is_some_and(|it| !Walk::new(self.resolver).required_members(it).is_empty())
        };
        let others = |&declared: &Definition<'s>| {
            let heirs = self.resolver.heirs(declared, MAX_HEIRS).into_iter();
            let heirs = heirs.filter(|it| it.descent == Descent::ByShape).map(|it| it.definition);
            heirs.filter_map(move |it| match (tied.contains(&declared), tied.contains(&it)) {
                (true, false) => Some(it),
                (false, true) => Some(declared),
                _ => None,
            })
        };
        // Neither of two interfaces is the other's heir, though a value of one may pass for the other.
        let is_alike = |it: &&Definition<'s>| {
            let mut walk = Walk::new(self.resolver);
            let Some(other) = it.owner().filter(|it| it.kind() == Kind::Interface) else {
                return false;
            };
            let mut owners = tied.iter().filter_map(|it| it.owner());
            matches!(it.semantics().conformance, Conformance::Mixed { .. })
                && !tied.contains(it)
                && owners.any(|own| walk.has_shape(own, other) || walk.has_shape(other, own))
        };
        let by_heirs = self.members.par_iter().filter(is_met_by_shape).flat_map_iter(others);
        by_heirs.chain(self.members.par_iter().filter(is_alike).copied()).collect()
    }

    /// How a library fixes the name of a member, as a clause.
    pub fn library_claim(&self, member: Definition<'s>) -> Option<String> {
        let (owner, mut walk) = (member.owner()?, Walk::new(self.resolver));
        let (name, semantics) = (member.name(), member.semantics());
        let of_base = |base: &str| format!("it implements or overrides a member of `{base}`");
        if member.has(Flags::PRIVATE | Flags::CONSTRUCTOR) || owner.is_literal_type() {
            return None;
        }
        let is_alone = || self.resolver.overridden(member).is_empty();
        if semantics.conformance == Conformance::PerBlock {
            let is_block = owner.kind() == Kind::Impl;
            return foreign_base(&mut walk, owner).filter(|_| is_block && is_alone()).map(of_base);
        }
        if member.has(Flags::OVERRIDE) && member.kind() != Kind::Field && is_alone() {
            return Some("it overrides a member of a library's type".to_owned());
        }
        if semantics.conformance == Conformance::Structural {
            return None;
        }
        let base = foreign_base(&mut walk, owner)?;
        let is_claimed = match semantics.nominal {
            Some(language) => {
                member.kind() != Kind::Field
                    && !member.has(Flags::STATIC)
                    && !member.rules().is_universal_member(name)
                    && walk.has_unseen(language, &Value::object(owner), name) == Some(true)
            }
            None => {
                let deeper = Resolver::with_libraries(self.resolver.snapshot);
                (calls_its_base(member) && is_alone())
                    || deeper.overridden(member).iter().any(|it| it.file.is_library())
            }
        };
        is_claimed.then(|| of_base(base))
    }
}

/// Whether a member uses the one of its own name in its bases.
fn calls_its_base(member: Definition<'_>) -> bool {
    let (facts, symbol) = (member.facts, member.symbol());
    facts.references.iter().any(|it| {
        (it.name == symbol.name && symbol.span.contains(it.at))
            && matches!(it.origin, Origin::Member(Expr::Node(base)) if matches!(facts[base], Node::Super(_)))
    })
}

impl<'s> Resolver<'s> {
    /// Where shape is all that counts: what can be used as an interface's method, among its namesakes.
    fn standing_in(
        &self,
        declared: Definition<'s>,
        namesakes: &[Definition<'s>],
    ) -> Vec<Definition<'s>> {
        let interface_of =
            |it: Definition<'s>| it.owner().filter(|it| it.kind() == Kind::Interface);
        let Some(interface) = interface_of(declared) else { return Vec::new() };
        let mut walk = Walk::new(self);
        let wider = namesakes.iter().copied().filter(|&it| {
            it != declared && interface_of(it).is_some_and(|it| walk.may_conform(it, interface))
        });
        wider.chain(self.heirs(declared, MAX_HEIRS).into_iter().map(|it| it.definition)).collect()
    }
}
