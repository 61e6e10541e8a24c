//! Lexical scopes.

use bitcode::{Decode, Encode};

use crate::{ScopeId, SymbolId};

/// A region in which names are bound.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Scope {
    /// How lookups treat it.
    pub kind: ScopeKind,
    /// The scope around it; none for the file's.
    pub parent: Option<ScopeId>,
    /// The symbol whose body it is, or is part of.
    pub owner: Option<SymbolId>,
    /// It may hold names that we cannot see: made by a macro, `__getattr__`, `eval` or the like.
    pub is_open: bool,
    /// It is open to attributes alone, as through `__getattr__`, and to no bare name.
    pub gains_only_attributes: bool,
}

impl Scope {
    /// One that is not open.
    pub fn new(kind: ScopeKind, parent: Option<ScopeId>, owner: Option<SymbolId>) -> Self {
        Self { kind, parent, owner, is_open: false, gains_only_attributes: false }
    }
}

/// How a [`Scope`] takes part in lookups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum ScopeKind {
    /// A file, or a Rust inline module. A lookup does not go past it.
    Module,
    /// A Python class body, whose names are not visible from the scopes nested in it.
    Class,
    /// A function or closure. What it holds is local, and runs later than the code around it.
    Function,
    /// Anything else.
    Block,
}
