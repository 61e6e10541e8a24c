//! Lexical scopes.

use bitcode::{Decode, Encode};

use crate::{Facts, Flags, MentionKind, ScopeId, SymbolId};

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
    /// The names that it may hold unseen, if it is open.
    pub gains: Gains,
}

/// Which names a macro may add to a scope. Each case takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Gains {
    /// Those that the macro is given, and those made from the name of a decorated item in the
    /// scope, as `CartBuilder` is from `Cart`.
    Spelled,
    /// Any name that starts with a capital.
    Types,
    /// Any name.
    Any,
}

impl Facts {
    /// Whether a scope may hold this name, though we cannot see it there.
    pub fn may_gain(&self, scope: ScopeId, name: &str) -> bool {
        let fold = |name: &str| name.to_lowercase().replace('_', "");
        let is_made_from_item = || {
            let folded = fold(name);
            let decorated = self.symbols.iter().filter(|it| it.flags.contains(Flags::DECORATED));
            decorated
                .filter(|it| it.scope == scope)
                .any(|it| folded.contains(&fold(&self[it.name])))
        };
        let Scope { is_open, gains, .. } = self[scope];
        is_open
            && (gains == Gains::Any
                || (gains == Gains::Types && name.starts_with(char::is_uppercase))
                || self.has_mention(MentionKind::MacroInput, name)
                || is_made_from_item())
    }
}

impl Scope {
    /// One that is not open.
    pub fn new(kind: ScopeKind, parent: Option<ScopeId>, owner: Option<SymbolId>) -> Self {
        Self {
            kind,
            parent,
            owner,
            is_open: false,
            gains_only_attributes: false,
            gains: Gains::Any,
        }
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
