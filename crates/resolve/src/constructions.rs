//! The places that run a constructor, which name its class or nothing at all.

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::{
    Call, CallId, Expr, Flags, Kind, Node, Origin, ReceiverForm, ReferenceId, Role,
};

use super::calls::takes;
use super::definition::SourceFile;
use super::reach::MAX_FOLLOWED;
use super::walk::Walk;
use super::{Confidence, Definition, Resolver, Use, Via};

/// How many heirs of a class are followed. Each costs a search.
const MAX_HEIRS: usize = 200;

/// A place that makes an instance, and its call if that is recorded.
type Site<'s> = (Use<'s>, Option<CallId>);

impl<'s> Resolver<'s> {
    /// The places that run those of the `wanted` that are constructors.
    pub(crate) fn constructions(&self, wanted: &[Definition<'s>]) -> Vec<Use<'s>> {
        let runs = |it: &&Definition<'s>| it.is_constructor() || it.is_allocator();
        // Where its class is wanted too, those uses are listed already.
        let is_alone = |it: &&Definition<'s>| it.owner().is_none_or(|it| !wanted.contains(&it));
        let all = wanted.iter().filter(runs).filter(is_alone).collect_vec();
        let limit = if all.len() > MAX_FOLLOWED { 0 } else { MAX_HEIRS };
        all.into_par_iter().flat_map(|&it| self.runs_of(it, limit)).collect()
    }

    /// Those in the name of a constructor's own type, and of up to `limit` heirs that keep it.
    fn runs_of(&self, constructor: Definition<'s>, limit: usize) -> Vec<Use<'s>> {
        let Some(own) = Walk::new(self).type_with(constructor) else { return Vec::new() };
        let semantics = constructor.semantics();
        let is_inherited = constructor.is_allocator()
            || (semantics.constructor == Some(constructor.name()) && semantics.nominal.is_none());
        let classes = self.inheritors(own, constructor, if is_inherited { limit } else { 0 });
        let named = self.uses_of_any(&classes);
        let mut sites = named.iter().flat_map(|&used| named_sites(used)).collect_vec();
        sites.extend(classes.iter().flat_map(|&class| own_sites(class)));
        let mut others = constructor.owner().into_iter().flat_map(Definition::children);
        let has_rivals = !constructor.is_allocator()
            && others.any(|it| it.is_constructor() && !it.is_same(constructor));
        let run = |site: Use<'s>, confidence: Confidence| {
            site.leading_to(
                constructor,
                Via::Construction(site.target),
                confidence.max(site.confidence),
            )
        };
        let found = sites.into_par_iter().filter_map(|(site, call)| {
            Some(run(
                site,
                match call {
                    Some(call) if has_rivals => self.picks(site, call, constructor)?,
                    None if has_rivals => Confidence::Likely,
                    _ => Confidence::Exact,
                },
            ))
        });
        let mut found: Vec<_> = found.collect();
        // Whoever is handed a class that the product never calls may do so: `Depends(Pager)`.
        if found.iter().all(|it| it.is_test()) {
            found.extend(
                named
                    .into_iter()
                    .filter(|&it| is_handed_over(it))
                    .map(|it| run(it, Confidence::Likely)),
            );
        }
        found
    }

    /// How sure it is that a call runs one constructor of several; none if it does not.
    fn picks(&self, site: Use<'s>, call: CallId, wanted: Definition<'s>) -> Option<Confidence> {
        match self.callee(site.file, call).filter(|it| it.function.is_constructor()) {
            Some(callee) => callee.function.is_same(wanted).then_some(Confidence::Exact),
            None => takes(wanted, &site.facts[call]).then_some(Confidence::Likely),
        }
    }
}

impl Definition<'_> {
    /// Whether it is run to set up an instance of its type.
    pub fn is_constructor(self) -> bool {
        let semantics = self.semantics();
        let is_named_so = |owner: Self| {
            semantics.constructor == Some(self.name())
                || (!semantics.is_deep && owner.name() == self.name())
        };
        self.has(Flags::CONSTRUCTOR)
            || (self.kind() == Kind::Method && self.owner().is_some_and(is_named_so))
    }

    fn is_allocator(self) -> bool {
        self.kind() == Kind::Method && self.semantics().allocator == Some(self.name())
    }
}

/// Where a use of a class's name leads to an instance of it.
fn named_sites(used: Use<'_>) -> Vec<Site<'_>> {
    let (facts, call) = (used.facts, used.facts.call_of(used.reference));
    match used.role() {
        Role::Call | Role::Decorator => vec![(used, call)],
        // An anonymous class is made where it is declared.
        Role::Inherit if call.is_some() => vec![(used, call)],
        // The name of a base stands for each `super(..)` in its heir.
        Role::Inherit => {
            let calls = facts.calls.iter().enumerate().filter(|(_, call)| {
                matches!(call.callee, Expr::Node(id) if matches!(facts[id], Node::Super(_)))
                    && facts.called(call) == Some(used.reference)
            });
            let site = |(index, call): (_, &Call)| {
                let word = keywords(used.source(), call.callee).next();
                (word.map_or(used, |id| used.moved_to(facts[id].at)), Some(CallId::new(index)))
            };
            calls.map(site).collect()
        }
        _ => Vec::from_iter(factory_site(used)),
    }
}

/// The `new` of `Kettle.new`.
fn factory_site(used: Use<'_>) -> Option<Site<'_>> {
    let factory = used.source().rules().conventions().frameworks.factory?;
    let (id, at) = member_after(used)?;
    (used.facts[used.facts[id].name] == *factory)
        .then(|| (used.moved_to(at), used.facts.call_of(id)))
}

/// The member that is taken from a use, and where that is written. It is recorded next.
fn member_after(used: Use<'_>) -> Option<(ReferenceId, u32)> {
    let id = ReferenceId::new(used.reference.index() + 1);
    let member = used.facts.references.get(id.index())?;
    (member.origin == Origin::Member(Expr::Reference(used.reference))).then_some((id, member.at))
}

/// Whether a class is used as a value, and not only on the way to a member.
fn is_handed_over(used: Use<'_>) -> bool {
    matches!(used.role(), Role::Read | Role::Quoted) && member_after(used).is_none()
}

/// The calls by which a class's own methods run a constructor: `cls(..)`, `this(..)`.
fn own_sites(class: Definition<'_>) -> impl Iterator<Item = Site<'_>> {
    let (facts, own) = (class.facts, Expr::Symbol(class.id));
    let site = move |id| Use::new(class.source(), id, class, Confidence::Exact);
    let holds_class =
        move |id| class.source().definition(id).has(Flags::RECEIVER) && facts[id].value == own;
    let named = facts.references().filter(move |(_, used)| {
        used.role == Role::Call && matches!(used.origin, Origin::Bound(id) if holds_class(id))
    });
    let calls = facts.calls.iter().positions(move |call| call.callee == own).map(CallId::new);
    // An enumeration's cases are such calls too, with no word of their own.
    let chained =
        keywords(class.source(), own).zip(calls).filter(move |_| class.kind() != Kind::Enum);
    let named = named.map(move |(id, _)| (site(id), facts.call_of(id)));
    named.chain(chained.map(move |(id, call)| (site(id), Some(call))))
}

/// Each `this` or `super` by which one constructor runs another of `callee`, in order.
fn keywords(source: SourceFile<'_>, callee: Expr) -> impl Iterator<Item = ReferenceId> {
    let words = source.facts.references().filter(move |(_, it)| {
        (it.receiver, it.role, it.origin)
            == (ReceiverForm::New, Role::Tentative, Origin::Member(callee))
    });
    words.map(|(id, _)| id)
}
