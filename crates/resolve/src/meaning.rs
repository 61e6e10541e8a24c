//! The outcome of looking a name up, in more detail than callers get.

use std::sync::Arc;

use sextant_facts::{Kind, Role};

use super::library::Foreign;
use super::{Definition, Module};

/// Where an import's specifier leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Located<'s> {
    /// To a module that is declared inside a file.
    Found(Definition<'s>),
    /// To a file or folder of the project.
    Module(Module<'s>),
    /// Out of the project.
    External,
    /// Nowhere: every path that it could stand for was tried, and no build could supply one. The
    /// resolver makes a [`crate::Proof`] of this, so any doubt must be `Unknown`.
    Missing,
    /// We can't tell.
    Unknown,
}

/// What a lookup of a name came to.
#[derive(Clone, Debug, Default)]
pub enum Meaning<'s> {
    /// This definition.
    Found(Definition<'s>),
    /// Each of these: the members of a union, or a type and a value imported under one name.
    All(Arc<[Definition<'s>]>),
    /// One of these, but which takes a type checker: two traits' methods of one name. If
    /// there is only one, a library's member may hide it.
    OneOf(Arc<[Definition<'s>]>),
    /// A module of the project.
    Module(Module<'s>),
    /// Something outside the project, with its name unless it is a member of a library's value.
    External(Option<Foreign<'s>>),
    /// Not a member of this type, nor of those of its ancestors that the project defines.
    Absent(Definition<'s>),
    /// Every place where it could be declared was searched.
    Missing,
    /// We can't tell.
    #[default]
    Unknown,
}

impl<'s> Meaning<'s> {
    /// Something that the language itself provides, such as `print`.
    pub fn builtin(name: &'s str) -> Self {
        Self::External(Some(Foreign::builtin(name)))
    }

    /// Each of these definitions, or `Missing` if there are none.
    pub fn all(definitions: &[Definition<'s>]) -> Self {
        match definitions {
            [] => Self::Missing,
            [one] => Self::Found(*one),
            several => Self::All(several.into()),
        }
    }

    /// What it certainly refers to.
    pub fn definitions(&self) -> &[Definition<'s>] {
        match self {
            Self::Found(one) => std::slice::from_ref(one),
            Self::All(several) => several,
            _ => &[],
        }
    }

    /// Whether it is `Missing`.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// For a lookup that can find things, but whose failure proves nothing.
    pub fn unproven(self) -> Self {
        if self.is_missing() { Self::Unknown } else { self }
    }

    /// Whichever of two places to look has more to say; the first if both have the name.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        let rank = |meaning: &Self| match meaning {
            Self::Missing => 0,
            Self::External(_) | Self::Absent(_) => 1,
            Self::Unknown => 2,
            _ => 3,
        };
        if rank(&self) == 3 {
            return self;
        }
        let other = other();
        if rank(&other) > rank(&self) { other } else { self }
    }

    /// The module to which `specifier` led.
    pub fn from_located(located: Located<'s>, specifier: &'s str) -> Self {
        match located {
            Located::Found(definition) => Self::Found(definition),
            Located::Module(module) => Self::Module(module),
            Located::External => Self::External(Some(Foreign::module(specifier))),
            Located::Missing => Self::Missing,
            Located::Unknown => Self::Unknown,
        }
    }
}

/// Which of the things that share a name a use can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Any of them, as for an import.
    Any,
    /// A type or a module.
    Type,
    /// A macro.
    Macro,
    /// A value that is read or written.
    Value,
    /// A value that is called.
    Call,
    /// A member read from or called on a type, rather than an instance.
    Static,
}

impl Space {
    /// The space in which a use looks.
    pub fn of(role: Role) -> Self {
        match role {
            Role::Read | Role::Write | Role::Key => Self::Value,
            Role::Call => Self::Call,
            Role::Type | Role::Qualifier | Role::Inherit => Self::Type,
            Role::Macro => Self::Macro,
            Role::Decorator | Role::Import | Role::Tentative | Role::Quoted | Role::Injected => {
                Self::Any
            }
        }
    }

    /// Whether a definition of this kind is in it.
    pub fn admits(self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::Any, _) | (_, Kind::Import) => true,
            (Self::Macro, _) | (_, Kind::Macro) => self == Self::Macro && kind == Kind::Macro,
            (Self::Type, _) => kind.is_type() || matches!(kind, Kind::Module | Kind::Variant),
            _ => !matches!(kind, Kind::Interface | Kind::Trait | Kind::Type | Kind::Module),
        }
    }
}
