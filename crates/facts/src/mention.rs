//! Names that a file spells where they are neither defined nor used: in a string, a comment or
//! a macro's tokens.

use bitcode::{Decode, Encode};

use crate::Facts;

/// One spelling of a word. Only its hash is kept, so that strings do not slow the search of
/// [`Names`](crate::Names). Two words may collide: a mention can raise a doubt, but prove nothing.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Mention {
    hash: u32,
    /// Where it is written.
    pub at: u32,
    /// What it says of the word.
    pub kind: MentionKind,
}

/// How a [`Mention`] spells its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum MentionKind {
    /// As a whole string, which reflection may turn into a name: `"total"`.
    Quoted,
    /// As a member that the code asks for by name: `hasattr(x, "total")`, `"total" in x`.
    Probed,
    /// As a member that may be undefined: `if (x.total)`, `x.total?.()`.
    Optional,
    /// As the last name of a value whose type may be narrower from here on: `this.cart instanceof Gift`.
    Narrowed,
    /// As declared in a way that binds nothing here: `/* global gtag */`, `fn total` in a macro's tokens.
    Declared,
    /// As a member that a framework gives to objects made elsewhere: `related_name="books"`.
    Attached,
    /// Among the tokens of a macro that defines no name but those that it is given.
    MacroInput,
    /// In the condition of a build: `#[cfg(kani)]`.
    Condition,
    /// As the name of a file whose text may be pasted in: `include!("table.rs")`.
    Included,
    /// As an instruction to some tool: `//go:generate`, `/* eslint-env */`.
    Directive,
}

impl Mention {
    /// A mention of `word` at this offset.
    pub fn new(kind: MentionKind, word: &str, at: u32) -> Self {
        Self { hash: hash(word), at, kind }
    }
}

impl Facts {
    /// The mentions of `word`, of any kind, in no particular order.
    pub fn mentions_of(&self, word: &str) -> impl Iterator<Item = &Mention> + use<'_> {
        let hash = hash(word);
        self.mentions.iter().filter(move |mention| mention.hash == hash)
    }

    /// Whether the file mentions `word` in this way.
    pub fn has_mention(&self, kind: MentionKind, word: &str) -> bool {
        self.mentions_of(word).any(|mention| mention.kind == kind)
    }
}

/// FNV-1a, which is the same on every platform, as stored facts must be.
fn hash(word: &str) -> u32 {
    word.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
