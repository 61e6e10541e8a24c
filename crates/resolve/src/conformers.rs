//! The types that fit an interface by having its methods, whether or not they name it.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind, Span};

use super::calls::arity;
use super::meaning::Space;
use super::semantics::Conformance;
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Resolver};

/// Each costs a search for the types that embed it or inherit from it.
const MAX_PARTIAL_FITS: usize = 40;

impl<'s> Resolver<'s> {
    /// The types that have every method of an interface, in order. None where that is not enough
    /// to implement it, or where it has no methods.
    pub fn conformers(&self, interface: Definition<'s>) -> Vec<Definition<'s>> {
        let mut walk = Walk::new(self);
        let wanted = walk.required_methods(interface);
        let namesakes = wanted.iter().map(|it| self.all_named(it.file.language(), it.name()));
        let Some(rarest) = namesakes.min_by_key(|all| all.len()) else { return Vec::new() };
        let is_concrete = |it: &Definition<'s>| {
            it.kind().is_type() && it.kind() != Kind::Interface && !it.has(Flags::IMPLICIT)
        };
        let owners = rarest.iter().filter_map(|it| walk.extended(it.owner()?).or(it.owner()));
        let owners = owners.filter(|it| is_concrete(it) && *it != interface).unique().collect_vec();
        let fits = |of: &Definition<'s>| {
            let mut walk = Walk::new(self);
            wanted.iter().all(|&method| {
                let own = walk.in_type(*of, method.name(), Space::Call);
                own.definitions().iter().any(|&it| self.can_serve_as(it, method))
            })
        };
        let (mut found, partial): (Vec<_>, Vec<_>) = owners.into_par_iter().partition(fits);
        let bases = found.iter().chain(&partial).take(MAX_PARTIAL_FITS).collect_vec();
        let heirs: Vec<_> = bases.into_par_iter().flat_map(|&it| self.subtypes(it)).collect();
        found.extend(heirs.into_iter().filter(is_concrete).filter(fits));
        found.into_iter().sorted().dedup().collect()
    }

    fn can_serve_as(&self, method: Definition<'s>, declared: Definition<'s>) -> bool {
        let (ours, theirs) = (arity(method), arity(declared));
        if declared.semantics().conformance != Conformance::Structural {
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

impl<'s> Walk<'_, 's> {
    /// Its own, and those of the interfaces that it extends or embeds.
    fn required_methods(&mut self, of: Definition<'s>) -> Vec<Definition<'s>> {
        let semantics = of.semantics();
        // A class is made an interface by a base that brings no members, such as `Protocol`.
        let is_marked = semantics.is_duck_typed
            && self.written_bases(of).len() < of.facts[of.symbol().bases].len();
        if !semantics.is_deep
            || semantics.conformance == Conformance::PerBlock
            || !(of.kind() == Kind::Interface || is_marked)
        {
            return Vec::new();
        }
        let lineage = self.lineage(&Value::object(of));
        let holders = lineage.iter().filter_map(|it| match it {
            Value::Object(holder, _) => Some(*holder),
            _ => None,
        });
        let methods = holders.flat_map(|holder| holder.children_of_kind(Kind::Method));
        let is_required = |it: &Definition<'s>| {
            !it.has(Flags::OPTIONAL) && semantics.constructor != Some(it.name())
        };
        methods.filter(is_required).unique_by(|it| it.name()).collect()
    }
}
