//! What speaks against a use, and what may still excuse it.

use sextant_resolve::Definition;

use super::{Candidate, Dangling, Outcome, Removal, Was};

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

impl Proof {
    /// The resolver searched every place where the name could be declared.
    pub fn lookup(_: sextant_resolve::Proof<'_>) -> Self {
        Self { argument: "every place that could declare it was searched" }
    }

    /// The use ends at an item that the language does not let its file reach.
    pub fn private_item<'s>(used: &Candidate<'_, 's>, item: Definition<'s>) -> Option<Self> {
        let argument = "it is private to another module";
        (!used.tree.can_reach(used.source.file, item)).then_some(Self { argument })
    }

    /// No scope binds a bare name. The resolver held back only for a scope that may gain
    /// attributes, as through `__getattr__`, and an attribute is never a bare name.
    pub fn open_to_attributes_only(used: &Candidate<'_, '_>) -> Option<Self> {
        let argument = "its scopes may gain attributes, but no bare names";
        used.free_scope().map(|_| Self { argument })
    }

    /// No scope binds a bare name, the compiler demands a declaration of each global, and neither
    /// the project nor what is installed has one.
    pub fn undeclared_global(used: &Dangling<'_, '_>) -> Option<Self> {
        used.free_scope().map(|_| Self { argument: "no declaration makes it a global" })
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

    /// No scope binds a bare name, nothing declares it a global, and it is a slip for `meant`,
    /// which is in scope.
    pub fn misspelled_binding(used: &Dangling<'_, '_>, meant: &str) -> Option<Self> {
        let is_in_scope = used.tree.names_near(used.source.file, used.id).contains(&meant);
        is_in_scope.then_some(Self { argument: "it misspells a name in scope" })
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
