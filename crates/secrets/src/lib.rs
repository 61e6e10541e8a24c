//! The one redactor: nothing that Sextant sends unasked may hold a secret.
//!
//! A value is a secret by its own shape (`shapes`), or by the name that owns it. The `readers` find
//! each value's owner in the file's structure, `names` says what a name claims of its value, `values`
//! says what a value looks like, and `judge` weighs the two.
//!
//! Each function takes the path of the file that the text came from, since a name decides how a
//! file is read; pass an empty path for a message. Nothing here is compiled or built on first use.

mod files;
mod formats;
mod judge;
mod names;
mod readers;
mod redactor;
mod shapes;
mod values;
mod words;

use std::borrow::Cow;

use sextant_facts::Span;

pub use files::{SECRET_FILES, is_secret_file};
pub use redactor::Redactor;
pub use words::head;

/// What stands where a secret was.
pub const MASK: &str = "[redacted]";

/// What a model must be told wherever it is shown a mask.
pub const MASK_NOTE: &str =
    "[redacted] hides a secret and is not the file's text: never write it to a file.";

/// A stretch of text that must not be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Secret {
    /// The value alone, without its key or quotes.
    pub span: Span,
    /// Why it is taken for a secret.
    pub kind: SecretKind,
}

/// Why some text is taken for a secret, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SecretKind {
    /// The body of a PEM or PGP private key.
    PrivateKey,
    /// A token of a well-known shape.
    Token,
    /// The password in a URL.
    UrlPassword,
    /// A literal under a secret's name that looks generated.
    GeneratedValue,
    /// Any other literal in a secret's place. Tests and examples are full of these.
    PlainValue,
    /// A value in a file for which [`is_secret_file`] holds.
    FileValue,
}

impl SecretKind {
    /// The words for it in a message.
    pub fn label(self) -> &'static str {
        match self {
            Self::PrivateKey => "a private key",
            Self::Token => "an access token",
            Self::UrlPassword => "a password in a URL",
            Self::GeneratedValue | Self::PlainValue => "a hard-coded credential",
            Self::FileValue => "a value in a secrets file",
        }
    }
}

/// The secrets in a file's text, in order and without overlap.
pub fn find(path: &str, text: &str) -> Vec<Secret> {
    Redactor::new(path, text).secrets((0..text.len()).into()).collect()
}

/// `text` with its secrets masked. Every line keeps its number.
pub fn redact<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    redact_excerpt(path, text, (0..text.len()).into())
}

/// The part of a file's `text` that `excerpt` covers, masked as it is within the whole file. For
/// several excerpts of one file, keep a [`Redactor`].
pub fn redact_excerpt<'t>(path: &str, text: &'t str, excerpt: Span) -> Cow<'t, str> {
    Redactor::new(path, text).excerpt(excerpt)
}
