//! The types that fit an interface by having its methods, whether or not they name it.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Flags, Kind, Node, Span};

use super::calls::arity;
use super::meaning::Space;
use super::semantics::Conformance;
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Resolver};

/// Each costs a search for the types that embed it or inherit from it.
const MAX_PARTIAL_FITS: usize = 40;
/// The same, where types meet interfaces in no other way.
const MAX_EMBEDDERS: usize = 1000;

impl<'s> Resolver<'s> {
    /// The types that have every method of an interface, in order. None where that is not enough
    /// to implement it, or where it has no methods.
    pub fn conformers(&self, interface: Definition<'s>) -> Vec<Definition<'s>> {
        let mut walk = Walk::new(self);
        let wanted = walk.required_members(interface);
        let methods = wanted.iter().filter(|it| it.is_invocable());
        let namesakes = methods.map(|it| self.all_named(it.file.language(), it.name()));
        let Some(rarest) = namesakes.min_by_key(|all| all.len()) else { return Vec::new() };
        let is_concrete = |it: &Definition<'s>| {
            it.kind().is_type() && it.kind() != Kind::Interface && !it.has(Flags::IMPLICIT)
        };
        let owners = rarest.iter().filter_map(|it| walk.extended(it.owner()?).or(it.owner()));
        let owners = owners.filter(|it| is_concrete(it) && *it != interface).unique().collect_vec();
        let fits = |of: &Definition<'s>| {
            let mut walk = Walk::new(self);
            wanted.iter().all(|&member| walk.supplies(*of, member) == Some(true))
        };
        let (mut found, partial): (Vec<_>, Vec<_>) = owners.into_par_iter().partition(fits);
        let bases = found.iter().chain(&partial).copied().collect();
        let limit = match interface.semantics().conformance {
            Conformance::Structural => MAX_EMBEDDERS,
            _ => MAX_PARTIAL_FITS,
        };
        let heirs = self.descendants(bases, limit, |_| true);
        found.extend(heirs.into_iter().map(|it| it.definition).filter(is_concrete).filter(fits));
        found.into_iter().sorted().dedup().collect()
    }

    /// Whether one member could be used in the place of another of its name.
    pub(crate) fn can_serve_as(&self, method: Definition<'s>, declared: Definition<'s>) -> bool {
        let (ours, theirs, semantics) = (arity(method), arity(declared), declared.semantics());
        if !(method.kind().is_callable() && declared.kind().is_callable()) {
            return semantics.is_duck_typed;
        }
        if semantics.is_duck_typed {
            return ours.start() <= theirs.end();
        }
        let is_generic = declared
            .owner()
            .is_some_and(|owner| owner.children_of_kind(Kind::TypeParameter).next().is_some());
        ours == theirs && (is_generic || self.spell_same_types(method, declared))
    }

    /// Built-in types leave no facts, so signatures are compared by their words. One side may have
    /// more, as in a comment or the name of a result.
    fn spell_same_types(&self, method: Definition<'s>, declared: Definition<'s>) -> bool {
        let words = |it: Definition<'s>| {
            let signature = Span::new(it.symbol().at, it.symbol().header_end);
            let signature = signature.of(self.snapshot.text(it.file).unwrap_or_default());
            let paths = signature.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
            let names = paths.filter_map(|path| path.rsplit('.').next());
            let is_type = |name: &&str| !name.is_empty() && *name != "_";
            let mut words = names.filter(is_type).collect_vec();
            // A parameter may bear the name of a type, which then stands there twice.
            for parameter in it.children() {
                if let Some(at) = words.iter().position(|&word| word == parameter.name()) {
                    words.remove(at);
                }
            }
            words.into_iter().collect::<FxHashSet<_>>()
        };
        let (own, wanted) = (words(method), words(declared));
        own.is_subset(&wanted) || wanted.is_subset(&own)
    }
}

impl Definition<'_> {
    /// Whether it is a method, or a field that is declared to hold a function.
    pub(crate) fn is_invocable(self) -> bool {
        let node = |expr| if let Expr::Node(id) = expr { Some(self.facts[id]) } else { None };
        match (self.kind(), node(self.symbol().value)) {
            (Kind::Field, Some(Node::Instance(of))) => {
                matches!(node(of), Some(Node::Signature(..)))
            }
            (kind, _) => kind == Kind::Method,
        }
    }
}

impl<'s> Walk<'_, 's> {
    /// Whether a type meets an interface by its members, given those that a library may supply.
    pub(crate) fn may_conform(&mut self, of: Definition<'s>, interface: Definition<'s>) -> bool {
        let wanted = self.required_members(interface);
        let embeds_library = of.semantics().conformance == Conformance::Structural
            && self.ancestors(of).iter().any(|it| !matches!(it, Value::Object(..)));
        !wanted.is_empty()
            && wanted.iter().all(|&it| self.supplies(of, it).unwrap_or(embeds_library))
    }

    /// Whether a type's member of the same name fits the `wanted` one; none if it has none in sight.
    fn supplies(&mut self, of: Definition<'s>, wanted: Definition<'s>) -> Option<bool> {
        let own = self.in_type(of, wanted.name(), Space::Call);
        let fits = |&it: &Definition<'s>| self.resolver.can_serve_as(it, wanted);
        Some(own.definitions()).filter(|it| !it.is_empty()).map(|all| all.iter().any(fits))
    }

    /// What a type must have to meet an interface without naming it: its members, and those of the
    /// interfaces that it extends or embeds. None if that is not enough, or none can be called.
    pub(crate) fn required_members(&mut self, of: Definition<'s>) -> Vec<Definition<'s>> {
        let members = self.demanded_members(of);
        if members.iter().any(|it| it.is_invocable()) { members } else { Vec::new() }
    }

    /// Whether a type has each member that an interface requires, going by names, and that is more
    /// than one field.
    pub(crate) fn has_shape(&mut self, of: Definition<'s>, interface: Definition<'s>) -> bool {
        let wanted = self.demanded_members(interface);
        (wanted.len() > 1 || wanted.iter().any(|it| it.is_invocable()))
            && wanted
                .iter()
                .all(|it| !self.in_type(of, it.name(), Space::Any).definitions().is_empty())
    }

    fn demanded_members(&mut self, of: Definition<'s>) -> Vec<Definition<'s>> {
        let is_met_by_shape = match of.semantics().conformance {
            Conformance::Mixed { marker: Some(marker) } => {
                of.facts[of.symbol().bases].iter().any(|&base| {
                    let base = self.evaluate(of.source(), of.facts.without_arguments(base));
                    matches!(base, Value::Foreign(it) if it.name == marker)
                })
            }
            Conformance::Mixed { .. } | Conformance::Structural => of.kind() == Kind::Interface,
            Conformance::Inherited | Conformance::PerBlock => false,
        };
        if !is_met_by_shape {
            return Vec::new();
        }
        let lineage = self.lineage(&Value::object(of));
        let holders = lineage.iter().filter_map(|it| match it {
            Value::Object(holder, _) => Some(*holder),
            _ => None,
        });
        let is_required = |it: &Definition<'s>| {
            matches!(it.kind(), Kind::Method | Kind::Field)
                && !it.has(Flags::OPTIONAL | Flags::IMPLICIT)
                && !it.is_constructor()
        };
        let members = holders.flat_map(Definition::children).filter(is_required);
        members.unique_by(|it| it.name()).collect()
    }
}
