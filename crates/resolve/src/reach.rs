//! The uses that may run a definition although their name leads to another: calls through a base
//! here, and those of `constructions` and `aliases`.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Flags, Kind, Origin, ReceiverForm, Role};
use smallvec::SmallVec;

use super::meaning::Space;
use super::semantics::Conformance;
use super::value::Value;
use super::walk::Walk;
use super::{Confidence, Definition, Resolver, Use};

/// How many heirs of a type are followed. Each costs a search.
const MAX_HOSTS: usize = 32;
/// The heirs of a type whose name is in more files than this are not searched for mixed-in members.
const MAX_MIXIN_USERS: usize = 60;
/// Of more namesakes than this, none is followed into its heirs.
pub(crate) const MAX_FOLLOWED: usize = 8;

/// How a use reaches a definition that its name does not lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via<'s> {
    /// It uses this member of a base class, interface or trait, which the definition replaces.
    Base(Definition<'s>),
    /// It makes an instance of this type, which runs the definition.
    Construction(Definition<'s>),
    /// It uses this member or variable, which was given the definition.
    Alias(Definition<'s>),
    /// It calls a method that a generator writes for this field, which is the definition.
    Accessor(Definition<'s>),
}

impl<'s> Via<'s> {
    /// The word for it in output.
    pub fn label(self) -> &'static str {
        match self {
            Self::Base(_) => "base",
            Self::Construction(_) => "construction",
            Self::Alias(_) => "alias",
            Self::Accessor(_) => "accessor",
        }
    }

    /// What the use names.
    pub fn named(self) -> Definition<'s> {
        let (Self::Base(named)
        | Self::Construction(named)
        | Self::Alias(named)
        | Self::Accessor(named)) = self;
        named
    }
}

type Types<'s> = SmallVec<[Definition<'s>; 2]>;

impl<'s> Resolver<'s> {
    /// Every use that may run or read one of the definitions: those of [`Self::uses_of_any`], and
    /// those that reach it in some other way, which have a [`Use::via`].
    pub fn uses_reaching(&self, definitions: &[Definition<'s>]) -> Vec<Use<'s>> {
        let (mut uses, rivals) = self.search(definitions, true);
        let direct = uses.len();
        uses.extend(self.through_bases(definitions, &rivals));
        uses.extend(self.through_aliases(&uses));
        uses.extend(self.constructions(definitions));
        if uses.len() > direct { Use::tidy(uses) } else { uses }
    }

    /// The uses of a base's member on a value that may be of a type with one of the `wanted`.
    fn through_bases(&self, wanted: &[Definition<'s>], rivals: &[Use<'s>]) -> Vec<Use<'s>> {
        let can_replace = |it: &&Definition<'s>| it.owner().is_some() && !it.is_constructor();
        let wanted = wanted.iter().filter(can_replace).copied().collect_vec();
        let is_replaceable = |used: &&Use<'s>| {
            !wanted.is_empty()
                && !matches!(used.role(), Role::Key | Role::Import)
                && used.target.symbol().is_definition()
                && used.target.owner().is_some_and(|it| it.kind() != Kind::Impl)
        };
        let typed: Vec<_> = (rivals.par_iter().filter(is_replaceable))
            .map_init(|| Walk::new(self), |walk, used| (used, walk.receivers(used)))
            .collect();
        let questions =
            typed.iter().flat_map(|(used, all)| all.iter().map(|&of| (used.target, of)));
        let questions = questions.unique().collect_vec();
        if questions.is_empty() {
            return Vec::new();
        }
        let follows_heirs = wanted.len() <= MAX_FOLLOWED;
        let answer = |&member: &Definition<'s>| {
            let (hosts, replaced) = (self.hosts(member, follows_heirs), self.overridden(member));
            let mut walk = Walk::new(self);
            let reached = questions.iter().filter(|&&(declared, receiver)| {
                let mut hosts = hosts.iter();
                hosts.any(|&host| walk.stands_for(host, receiver))
                    && walk.replaces(member, declared, &replaced)
            });
            reached.map(|&question| (question, member)).collect_vec()
        };
        let answers: Vec<_> = wanted.par_iter().flat_map_iter(answer).collect();
        let answers: FxHashMap<_, _> = answers.into_iter().rev().collect();
        let found = typed.into_iter().filter_map(|(used, receivers)| {
            let target = receivers.iter().find_map(|&of| answers.get(&(used.target, of)))?;
            Some(used.leading_to(*target, Via::Base(used.target), Confidence::Likely))
        });
        found.collect()
    }

    /// The types whose instances have this very member. One that inherits it may stand for more
    /// than its owner does, as a class with a mixin does.
    fn hosts(&self, member: Definition<'s>, follows_heirs: bool) -> Vec<Definition<'s>> {
        let Some(own) = Walk::new(self).type_with(member) else { return Vec::new() };
        let is_followed = follows_heirs
            && member.semantics().conformance != Conformance::PerBlock
            && self.snapshot.files_using(own.name()).len() <= MAX_MIXIN_USERS;
        self.inheritors(own, member, if is_followed { MAX_HOSTS } else { 0 })
    }

    /// A type, and up to `limit` of its heirs that do not replace one of its members.
    pub(crate) fn inheritors(
        &self,
        of: Definition<'s>,
        member: Definition<'s>,
        limit: usize,
    ) -> Vec<Definition<'s>> {
        let keeps_it = |heir: Definition<'s>| {
            Walk::new(self).held_members(heir, member.name()).iter().any(|it| it.is_same(member))
        };
        let heirs = self.descendants(vec![of], limit, keeps_it).into_iter();
        std::iter::once(of).chain(heirs.map(|it| it.definition)).collect()
    }
}

impl<'s> Walk<'_, 's> {
    /// The type that a member belongs to, or the block that gives it to a library's type.
    pub(crate) fn type_with(&mut self, member: Definition<'s>) -> Option<Definition<'s>> {
        member.owner().map(|owner| self.extended(owner).unwrap_or(owner))
    }

    /// The members of one name that a type's instances have, its own or inherited.
    pub(crate) fn held_members(
        &mut self,
        of: Definition<'s>,
        name: &'s str,
    ) -> Vec<Definition<'s>> {
        match of.semantics().nominal {
            Some(_) => self.members_of(&Value::object(of), name).to_vec(),
            None => self.in_type(of, name, Space::Any).definitions().to_vec(),
        }
    }

    /// The declared types of the value on which a member is used, where that may be of a subtype.
    fn receivers(&mut self, used: &Use<'s>) -> Types<'s> {
        let (source, owner) = (used.source(), used.target.owner());
        let Origin::Member(base) = used.facts[used.reference].origin else {
            let around = used.facts.innermost(used.at(), |id| used.facts[id].kind.is_type());
            let around = around.map(|id| source.definition(id));
            let around = around.filter(|&it| owner.is_some_and(|owner| self.derives(it, owner)));
            let has_receiver = source.semantics().members_are_in_scope;
            return around.or(owner).filter(|_| has_receiver).into_iter().collect();
        };
        // `Base::run` as a value is run on whatever it is given.
        let is_unbound =
            used.role() == Role::Read && used.facts[used.reference].receiver == ReceiverForm::Path;
        let mut found = Types::new();
        for value in self.evaluate(source, base).alternatives() {
            let declared = match (value, value.as_instance()) {
                (_, Value::Generic(parameter)) => self.bounds(*parameter),
                // `Base.run(self)` runs the base's own, and `Trait::run(value)` that of the value.
                (Value::Type(_), Value::Object(of, _))
                    if of.kind() == Kind::Class && !is_unbound =>
                {
                    continue;
                }
                (_, instance) => instance.clone(),
            };
            found.extend(declared.alternatives().iter().filter_map(|it| match it {
                // A type that embeds an interface passes the call on to it.
                Value::Object(of, _) if of.semantics().promotes_by_depth => {
                    if of.kind() == Kind::Interface { Some(*of) } else { owner }
                }
                Value::Object(of, _) => Some(*of),
                _ => None,
            }));
        }
        found
    }

    /// Whether an instance of `host` may stand where `declared` is wanted.
    fn stands_for(&mut self, host: Definition<'s>, declared: Definition<'s>) -> bool {
        // To embed a type is not to be one.
        let inherits = host.semantics().conformance != Conformance::Structural;
        (inherits && self.derives(host, declared)) || self.may_conform(host, declared)
    }

    /// Whether `member` runs in place of `declared` in a type that has both. It is known to replace
    /// the `replaced`, and no other member of its own ancestors.
    fn replaces(
        &mut self,
        member: Definition<'s>,
        declared: Definition<'s>,
        replaced: &[Definition<'s>],
    ) -> bool {
        let (Some(own), Some(base)) = (self.type_with(member), declared.owner()) else {
            return false;
        };
        replaced.iter().any(|it| it.is_same(declared))
            || (!member.has(Flags::PRIVATE)
                && !self.derives(own, base)
                && self.resolver.can_serve_as(member, declared))
    }
}
