//! The uses that may run a definition although their name leads to another: calls through a base,
//! the making of an instance, and members that only pass a function on.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{CallId, Expr, Flags, Kind, MarkKind, Node, Origin, ReferenceId, Role};
use smallvec::SmallVec;

use super::calls::takes;
use super::meaning::Space;
use super::semantics::Conformance;
use super::value::Value;
use super::walk::Walk;
use super::{Confidence, Definition, Resolver, Use};

/// How often a function may be passed on under its own name.
const MAX_FORWARDS: usize = 6;
/// How many heirs of a type are followed. Each costs a search.
const MAX_HOSTS: usize = 32;
const MAX_CONSTRUCTED: usize = 200;
/// The heirs of a type whose name is in more files than this are not searched for mixed-in members.
const MAX_MIXIN_USERS: usize = 60;
/// Of more namesakes than this, none is followed into its heirs.
const MAX_FOLLOWED: usize = 8;

/// How a use reaches a definition that its name does not lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via<'s> {
    /// It uses this member of a base class, interface or trait, which the definition replaces.
    Base(Definition<'s>),
    /// It makes an instance of this type, which runs the definition.
    Construction(Definition<'s>),
    /// It uses this member or variable, which was given the definition.
    Alias(Definition<'s>),
}

impl<'s> Via<'s> {
    /// The word for it in output.
    pub fn label(self) -> &'static str {
        match self {
            Self::Base(_) => "base",
            Self::Construction(_) => "construction",
            Self::Alias(_) => "alias",
        }
    }

    /// What the use names.
    pub fn named(self) -> Definition<'s> {
        let (Self::Base(named) | Self::Construction(named) | Self::Alias(named)) = self;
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
        uses.extend(self.through_aliases(definitions, &rivals));
        uses.extend(self.through_bases(definitions, &rivals));
        // Where its class is wanted too, those uses are listed already.
        let is_alone =
            |it: &&Definition<'s>| it.owner().is_none_or(|it| !definitions.contains(&it));
        let constructors = definitions.iter().filter(|it| it.is_constructor()).filter(is_alone);
        let constructors = constructors.collect_vec();
        let limit = if constructors.len() > MAX_FOLLOWED { 0 } else { MAX_CONSTRUCTED };
        uses.par_extend(constructors.into_par_iter().flat_map(|&it| self.constructions(it, limit)));
        if uses.len() > direct { Use::tidy(uses) } else { uses }
    }

    /// The uses of `close` in `{ close }`, and of what is taken out of that object again.
    fn through_aliases(&self, wanted: &[Definition<'s>], rivals: &[Use<'s>]) -> Vec<Use<'s>> {
        let (mut walk, mut known) = (Walk::new(self), FxHashMap::default());
        let mut origin = |alias: Definition<'s>| {
            let mut step = |it: &Definition<'s>| {
                walk.reference(it.source(), it.forwarded()?).definitions().first().copied()
            };
            let chain = std::iter::successors(step(&alias), step).take(MAX_FORWARDS);
            let mut functions = chain.filter(|it| it.kind().is_callable() || it.holds_function());
            functions.find_map(|it| wanted.iter().copied().find(|one| one.is_same(it)))
        };
        let aliased = rivals.iter().filter(|used| used.target.forwarded().is_some());
        let found = aliased.filter_map(|used| {
            let target = (*known.entry(used.target).or_insert_with(|| origin(used.target)))?;
            Some(used.leading_to(target, Via::Alias(used.target), Confidence::Likely))
        });
        found.collect()
    }

    /// The uses of a base's member on a value that may be of a type with one of the `wanted`.
    fn through_bases(&self, wanted: &[Definition<'s>], rivals: &[Use<'s>]) -> Vec<Use<'s>> {
        let can_replace = |it: &&Definition<'s>| {
            it.owner().is_some() && !it.is_constructor() && !it.has(Flags::PRIVATE)
        };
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
    fn inheritors(
        &self,
        of: Definition<'s>,
        member: Definition<'s>,
        limit: usize,
    ) -> Vec<Definition<'s>> {
        let keeps_it = |heir: Definition<'s>| {
            let found = Walk::new(self).in_type(heir, member.name(), Space::Any);
            found.definitions().iter().any(|it| it.is_same(member))
        };
        let heirs = self.descendants(vec![of], limit, keeps_it).into_iter();
        std::iter::once(of).chain(heirs.map(|it| it.definition)).collect()
    }

    /// The places that run a constructor, in its own type's name or in that of up to `limit` heirs.
    fn constructions(&self, constructor: Definition<'s>, limit: usize) -> Vec<Use<'s>> {
        let Some(own) = Walk::new(self).type_with(constructor) else { return Vec::new() };
        let is_inherited = constructor.semantics().constructor == Some(constructor.name());
        let classes = self.inheritors(own, constructor, if is_inherited { limit } else { 0 });
        let mut named = self.uses_of_any(&classes);
        named.extend(classes.iter().flat_map(|&class| own_constructions(class)));
        let has_rivals = constructor.owner().is_some_and(|owner| {
            owner.children().any(|it| it.is_constructor() && !it.is_same(constructor))
        });
        let construction = |used: Use<'s>| {
            let (site, call) = construction(used)?;
            let confidence = match call {
                Some(call) if has_rivals => self.picks(used, call, constructor)?,
                None if has_rivals => Confidence::Likely,
                _ => Confidence::Exact,
            };
            let via = Via::Construction(used.target);
            Some(site.leading_to(constructor, via, confidence.max(used.confidence)))
        };
        named.into_par_iter().filter_map(construction).collect()
    }

    /// How sure it is that a call runs one constructor of several; none if it does not.
    fn picks(&self, used: Use<'s>, call: CallId, wanted: Definition<'s>) -> Option<Confidence> {
        match self.callee(used.file, call).filter(|it| it.function.is_constructor()) {
            Some(callee) => callee.function.is_same(wanted).then_some(Confidence::Exact),
            None => takes(wanted, &used.facts[call]).then_some(Confidence::Likely),
        }
    }
}

/// Where a use of a class's name makes an instance of it, and the call that does.
fn construction(used: Use<'_>) -> Option<(Use<'_>, Option<CallId>)> {
    let facts = used.facts;
    match used.role() {
        Role::Call | Role::Decorator => Some((used, facts.call_of(used.reference))),
        // The name of a base stands for each `super(..)` in its heir.
        Role::Inherit => {
            let is_its = |call| facts.called(call) == Some(used.reference);
            let call = facts.calls.iter().position(is_its).map(CallId::new)?;
            let Expr::Node(callee) = facts[call].callee else { return None };
            let Node::Super(heir) = facts[callee] else { return None };
            let mut words = facts.marked(MarkKind::SuperCall).map(|word| word.start);
            let is_its =
                |&at: &u32| facts.innermost(at, |it| facts[it].kind.is_type()) == Some(heir);
            Some((used.moved_to(words.find(is_its).unwrap_or(used.at())), Some(call)))
        }
        _ => {
            let factory = used.source().rules().conventions().frameworks.factory?;
            let base = Origin::Member(Expr::Reference(used.reference));
            let mut later = facts.references().skip(used.reference.index());
            let (id, member) = later.find(|(_, it)| it.origin == base)?;
            (facts[member.name] == *factory).then(|| (used.moved_to(member.at), facts.call_of(id)))
        }
    }
}

/// The calls by which a class's own methods make an instance without naming it: `cls(..)`.
fn own_constructions(class: Definition<'_>) -> impl Iterator<Item = Use<'_>> {
    let facts = class.facts;
    let holds_class = move |id| {
        let binding = class.source().definition(id);
        binding.has(Flags::RECEIVER) && binding.symbol().value == Expr::Symbol(class.id)
    };
    let calls = facts.references().filter(move |(_, used)| {
        used.role == Role::Call && matches!(used.origin, Origin::Bound(id) if holds_class(id))
    });
    calls.map(move |(id, _)| Use::new(class.source(), id, class, Confidence::Exact))
}

impl Definition<'_> {
    /// Whether it is run to make an instance of its type.
    pub fn is_constructor(self) -> bool {
        let semantics = self.semantics();
        let is_named_so = |owner: Self| {
            semantics.constructor == Some(self.name())
                || (!semantics.is_deep && owner.name() == self.name())
        };
        self.has(Flags::CONSTRUCTOR)
            || (self.kind() == Kind::Method && self.owner().is_some_and(is_named_so))
    }

    /// Whether it is a local variable that stands for a function, as a hook's handler does.
    pub fn holds_function(self) -> bool {
        self.has(Flags::FINDABLE) && self.kind() != Kind::Import
    }

    /// The use of a namesake whose value it takes, as `close` does in `{ close }`.
    pub(crate) fn forwarded(self) -> Option<ReferenceId> {
        let Expr::Reference(value) = self.symbol().value else { return None };
        let holds = matches!(self.kind(), Kind::Field | Kind::Variable | Kind::Constant);
        (holds && self.facts[value].name == self.symbol().name).then_some(value)
    }
}

impl<'s> Walk<'_, 's> {
    /// The type that a member belongs to, or the block that gives it to a library's type.
    pub(crate) fn type_with(&mut self, member: Definition<'s>) -> Option<Definition<'s>> {
        member.owner().map(|owner| self.extended(owner).unwrap_or(owner))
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
        let mut found = Types::new();
        for value in self.evaluate(source, base).alternatives() {
            let declared = match (value, value.as_instance()) {
                (_, Value::Generic(parameter)) => self.bounds(*parameter),
                // `Base.run(self)` runs the base's own, and `Trait::run(value)` that of the value.
                (Value::Type(_), Value::Object(of, _)) if of.kind() == Kind::Class => continue,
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
            || (!self.derives(own, base) && self.resolver.can_serve_as(member, declared))
    }
}
