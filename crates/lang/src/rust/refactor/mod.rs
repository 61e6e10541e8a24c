//! Renames and moves in Rust.

use sextant_facts::Kind;
use sextant_refactor::language::Refactors;
use sextant_resolve::language::Words;

use crate::naming::{self, PLAIN};

static KEYWORDS: Words = Words::new(
    "_ Self abstract as async await become box break const continue crate do dyn else enum extern \
     false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
     return self static struct super trait true try type typeof unsafe unsized use virtual where \
     while yield",
);

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name: |_, name| naming::refusal(name, &KEYWORDS),
    fixes_name: |it, header| {
        let is_main = it.name() == "main" && it.parent().is_none() && it.kind() == Kind::Function;
        let is_linked = it.kind() == Kind::Function && header.contains("no_mangle");
        is_main || is_linked || it.name() == "self"
    },
    binding_modifiers: &["ref mut ", "ref ", "mut ", ""],
    is_manifest: |name| name == "Cargo.toml",
    path_keys: &["path", "members", "default-members", "exclude"],
    ..PLAIN
};
