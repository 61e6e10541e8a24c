//! What `unmet-interface` asks.

use sextant_facts::Span;
use sextant_resolve::Definition;

use crate::analysis::faults::Wanted;
use crate::view::{FileFacts, TreeFacts};

/// A place where a type has to meet an interface.
#[derive(Clone, Copy)]
pub struct Obligation<'s> {
    /// The type, or the block that implements the interface for it.
    pub implementer: Definition<'s>,
    /// The interface, trait or abstract class.
    pub interface: Definition<'s>,
    /// Where the compiler would complain: the declaration that names the interface, or a use of
    /// the type as one.
    pub span: Span,
}

/// What an implementer has for one member of its interface.
#[derive(Clone, Copy)]
pub enum Supply<'s> {
    /// This member, and no other.
    Member(Definition<'s>),
    /// Certainly nothing, and it may not go without.
    Lacking,
    /// It need not have one, or may have one that is out of sight.
    Excused,
}

/// How a language's types meet its interfaces.
pub trait InterfaceChecks: Sync {
    /// Whether a type can demand members of others.
    fn is_interface(&self, of: Definition<'_>) -> bool;

    /// Whether a value must meet an interface wherever it is passed as one, though neither the
    /// place nor its type names that interface.
    fn is_met_by_use(&self) -> bool;

    /// A file's obligations, of those whose code `is_wanted`. Each must be certain.
    fn obligations<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        is_wanted: Wanted<'_>,
    ) -> Vec<Obligation<'s>>;

    /// The members of the interface, inherited ones too, that the implementer answers for.
    fn demands<'s>(&self, tree: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>>;

    /// What the implementer has for one of those.
    fn supply<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        of: Obligation<'s>,
        demanded: Definition<'s>,
    ) -> Supply<'s>;

    /// Why `member` certainly cannot serve as `demanded`, as in "takes 2 parameters, not 1".
    fn misfit<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        member: Definition<'s>,
        demanded: Definition<'s>,
    ) -> Option<String>;

    /// The implementer's members that must be the interface's, and certainly are not.
    fn strays<'s>(&self, tree: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>>;
}
