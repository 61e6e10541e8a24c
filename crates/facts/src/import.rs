//! The modules that a file names.
//!
//! What an import binds is a [`crate::Kind::Import`] symbol whose value leads here:
//! `from a import b as c` is the symbol `c`, whose value is the member `b` of the module `a`.

use bitcode::{Decode, Encode};

use crate::{Expr, NameId, ScopeId, Span};

/// A module specifier.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Import {
    /// As written, without quotes: `..models.base`, `./util.js`, `net/http`, `crate`.
    pub specifier: NameId,
    /// How to read the specifier.
    pub kind: ImportKind,
    /// Where the specifier is written.
    pub span: Span,
    /// The scope it is written in.
    pub scope: ScopeId,
    /// The code copes with its absence: under `try`, a version test or `cfg`.
    pub is_optional: bool,
}

/// How to read the specifier of an [`Import`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum ImportKind {
    /// The language's ordinary import.
    Static,
    /// One that only the type checker sees: `import type`, under `TYPE_CHECKING`.
    TypeOnly,
    /// One made by a call: `require`, `import()`.
    Dynamic,
    /// Rust's `mod name;`, whose file lies beneath the declaring module's.
    Child,
    /// A file named outright: `#[path = "..."]`, `#include "..."`, `source`.
    File,
    /// One that holds for every file of its project: `global using`.
    Global,
}

/// An import of every name: `from a import *`, `use a::*`, `export * from "a"`, `import . "a"`.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Glob {
    /// The module or enumeration that the names come from.
    pub source: Expr,
    /// The scope that they enter.
    pub scope: ScopeId,
    /// Code in that scope can use them as bare names.
    pub is_visible: bool,
    /// Other modules can import them from this one.
    pub is_exported: bool,
}
