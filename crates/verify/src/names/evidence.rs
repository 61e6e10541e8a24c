//! What speaks against a use, and what may still excuse it.

use sextant_facts::{Flags, Kind, ScopeId, ScopeKind};
use sextant_resolve::{Definition, Fields, Resolution};

use super::{Candidate, Dangling, Outcome, Removal, Slip, Was};

/// What speaks against a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It may become an error.
    Proof(Proof),
    /// It may become a warning at most.
    Suspicion(Suspicion),
}

/// A reason to look twice at a use whose lookup has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// The change removed or reshaped something of this name.
    Disturbed,
    /// No scope binds the name, but something out of sight may: a page's script, a macro, a host.
    Unbound,
    /// The member is gone from its class, but a base from a library may have one too.
    LibraryBase,
}

/// An argument that a use fails. The constructors are all the arguments that there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    argument: &'static str,
}

const ABSENT_FIELD: &str = "its type has a fixed set of members, and this is not among them";

impl Proof {
    /// The resolver searched every place where the name could be declared.
    pub fn lookup(_: sextant_resolve::Proof<'_>) -> Self {
        Self { argument: "every place that could declare it was searched" }
    }

    /// No case of the receiver's type has the member. The caller has ruled out that the value is
    /// of another type, or is given more members.
    pub fn absent_field(cases: &[Fields<'_>], name: &str) -> Option<Self> {
        let holds = !cases.is_empty() && cases.iter().all(|it| it.lacks(name));
        holds.then_some(Self { argument: ABSENT_FIELD })
    }

    /// Whether it is [`Self::absent_field`], which leaves nothing about the receiver in doubt.
    pub(crate) fn settles_receiver(self) -> bool {
        self.argument == ABSENT_FIELD
    }

    /// The use ends at an item that the language does not let it reach.
    pub fn private_item<'s>(used: &Candidate<'_, 's>, item: Definition<'s>) -> Option<Self> {
        let is_shut_in = item.file == used.source.file
            && !item.has(Flags::EXPORTED)
            && item.facts[item.symbol().scope].kind == ScopeKind::Module
            && item.parent().is_some_and(|it| !it.symbol().span.contains(used.reference().at));
        let argument = "it is private to another module";
        (is_shut_in || !used.tree.can_reach(used.source.file, item)).then_some(Self { argument })
    }

    /// No scope binds a bare name, and none that it sees can gain one. The resolver holds back for
    /// a scope that may gain attributes, as through `__getattr__`, but those are not bare names.
    pub fn open_to_attributes_only(used: &Candidate<'_, '_>) -> Option<Self> {
        let (facts, innermost) = (used.source.facts, used.free_scope()?);
        let is_seen = |&id: &ScopeId| id == innermost || facts[id].kind != ScopeKind::Class;
        let is_closed = |id: ScopeId| !facts[id].is_open || facts[id].gains_only_attributes;
        let holds = facts.scope_chain(innermost).filter(is_seen).all(is_closed)
            && !used.sees_glob()
            && !facts.has_syntax_errors;
        holds.then_some(Self { argument: "its scopes may gain attributes, but no bare names" })
    }

    /// No scope binds a bare name, the compiler demands a declaration of each global, and neither
    /// the project nor what is installed has one.
    pub fn undeclared_global(used: &Dangling<'_, '_>) -> Option<Self> {
        let holds = used.is_unbound()
            && used.checks.sees_every_global(used)
            && used.checks.rule_out_global(used).is_ok();
        holds.then_some(Self { argument: "no declaration makes it a global" })
    }

    /// The use looks in a namespace, and no block of that name in the project declares the member.
    /// The resolver holds back because such blocks merge.
    pub fn undeclared_in_namespace(used: &Candidate<'_, '_>) -> Option<Self> {
        let Resolution::Found(base) = used.base()? else { return None };
        let is_in_block =
            |it: &Definition<'_>| it.parent().is_some_and(|it| it.name() == base.name());
        let holds = base.source().named(base.name()).any(|it| it.kind() == Kind::Module)
            && base.source().is_whole()
            && !used.tree.is_partial()
            && !base.source().named(used.name()).any(|it| is_in_block(&it))
            && !used.tree.named(used.name()).iter().any(is_in_block);
        holds.then_some(Self { argument: "no block of its namespace declares it" })
    }

    /// The file bound the name itself until this change, so it counted on nothing else for it.
    pub fn lost_binding(used: &Dangling<'_, '_>) -> Option<Self> {
        let argument = "the change removed its binding";
        matches!(used.was, Was::Binding(_)).then_some(Self { argument })
    }

    /// The use resolved to a definition that the change renamed, moved or deleted. The caller has
    /// ruled out whatever could stand in for it.
    pub fn lost_definition(removal: &Removal<'_>) -> Self {
        let argument = match removal.outcome {
            Outcome::Renamed(_) => "the code that it meant now has another name",
            _ => "the code that it meant is gone from there, and nothing stands in",
        };
        Self { argument }
    }

    /// No scope binds a bare name, and elsewhere in the project it is `binding`, which must be imported.
    pub fn missing_import(used: &Dangling<'_, '_>, binding: Definition<'_>) -> Option<Self> {
        let argument = "the project has this name only by import";
        (binding.name() == used.name() && !used.is_member()).then_some(Self { argument })
    }

    /// No scope binds a bare name, and it is a slip for `meant`, which is in scope.
    pub fn misspelled_binding(used: &Dangling<'_, '_>, meant: &str) -> Option<Self> {
        let holds = used.is_unbound()
            && Slip::between(used.name(), meant).is_some()
            && used.tree.names_near(used.source.file, used.id).contains(&meant);
        holds.then_some(Self { argument: "it misspells a name in scope" })
    }

    /// The argument in words, for the log.
    pub fn argument(self) -> &'static str {
        self.argument
    }
}

impl From<Proof> for Evidence {
    fn from(proof: Proof) -> Self {
        Self::Proof(proof)
    }
}

impl From<Suspicion> for Evidence {
    fn from(suspicion: Suspicion) -> Self {
        Self::Suspicion(suspicion)
    }
}

/// Why a use may work after all. It drops the finding, and goes to the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt(pub &'static str);

/// Raises a doubt if `condition` holds.
pub fn doubt_if(condition: bool, reason: &'static str) -> Result<(), Doubt> {
    if condition { Err(Doubt(reason)) } else { Ok(()) }
}
