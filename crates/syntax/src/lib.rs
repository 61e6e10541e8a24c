//! Turns one file's text into facts. Nothing here touches the disk or knows of another file.
//!
//! Each language supplies an [`Extractor`], written with the [`builder`].

pub mod builder;
mod dialect;
mod extractor;
mod limits;
mod sniff;
mod splice;
pub mod terms;
mod text;
mod wide;
mod wording;

use sextant_facts::{Dialect, Facts, Span, Terms};

pub use dialect::dialect_of;
pub use extractor::{Extractor, Extractors, extractor_version, register};
pub use sniff::{dialect_in, may_be_script, of_script};
pub use splice::Splice;
pub use text::{decode, printable, without_outputs};
pub use wide::Utf16;
pub use wording::{counted, join_signature, pascal_case};

/// The stack that a thread needs to call [`analyze`] or [`syntax_errors`] on any input.
pub const STACK_BYTES: usize = 64 << 20;

/// What [`analyze`] finds in a file.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Its definitions, imports and references.
    pub facts: Facts,
    /// The words and names by which it is found.
    pub terms: Terms,
}

/// Something that the language's own compiler would reject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Where the parser noticed.
    pub span: Span,
    /// What it says.
    pub message: String,
}

/// Extracts everything that the index keeps of a file. Broken source is ordinary input.
pub fn analyze(dialect: Dialect, text: &str) -> Analysis {
    let facts = facts_of(dialect, text);
    let terms = terms::collect(&without_outputs(text, &facts), &facts);
    Analysis { facts, terms }
}

/// The facts alone, for a file that is not to be found by its words.
pub fn facts_of(dialect: Dialect, text: &str) -> Facts {
    limits::guarded(dialect, text, || extractor::extract(dialect, text))
        .unwrap_or_else(|why| extractor::unparsed(text, why))
}

/// The syntax errors of a source file, in order. This looks harder than [`analyze`] does, so it
/// is for the few files that changed.
pub fn syntax_errors(dialect: Dialect, text: &str) -> Vec<SyntaxError> {
    limits::guarded(dialect, text, || extractor::syntax_errors(dialect, text)).unwrap_or_default()
}
