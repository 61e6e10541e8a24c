//! Places of interest that are neither definitions nor uses.

use std::fmt;

use bitcode::{Decode, Encode};

use crate::Span;

/// A stretch of text of some kind.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Mark {
    /// What is there.
    pub kind: MarkKind,
    /// Where it is.
    pub span: Span,
}

/// What a [`Mark`] marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum MarkKind {
    /// A comment, with its delimiters.
    Comment,
    /// A Python docstring.
    Docstring,
    /// Any other string literal that runs over several lines.
    MultilineString,
    /// A decision point, as cyclomatic complexity counts them.
    Branch,
    /// A handler that catches every error and does nothing.
    SwallowedError,
    /// An `assert` statement. Assertions that are calls or macros show as references.
    Assertion,
    /// Code that only some builds compile: an item under `cfg`, a file with a build tag.
    ConditionalCode,
    /// A test of a type, with the block that it leads to and that does not fall through:
    /// `if isinstance(x, Cart): return`.
    TypeExit,
    /// The word `super`, where it calls the base class's constructor.
    SuperCall,
    /// A name directly among the arguments of a macro that may rewrite them.
    MacroArgument,
    /// Code that no compiler checks, and that may never run here or is expected to fail: under a
    /// version test or `except AttributeError`, in `assertRaises` or a test marked `xfail`.
    Guarded,
    /// The type of a raw pointer, which has methods of its own.
    RawPointer,
    /// A variable that is read as it is written: `n += 1`, `n++`.
    Updated,
    /// A name that is both a key and its value, with any sign or modifier: the `total` of `{ total }`.
    Shorthand,
    /// What a tool wrote between the cells of a notebook, such as their outputs. It is neither
    /// ranked nor quoted.
    Output,
}

/// Why a file in a language that we parse was not parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Unparsed {
    /// Brackets or operators nest past the limit.
    TooDeep,
    /// The parser ran past its deadline.
    TooSlow,
    /// The parser gave up, or panicked.
    Failed,
}

impl fmt::Display for Unparsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooDeep => "nested too deeply to parse",
            Self::TooSlow => "took too long to parse",
            Self::Failed => "the parser failed on it",
        })
    }
}
