//! Renames and moves in Rust.

mod declarations;
mod paths;
mod tree;
mod written;

use sextant_facts::Kind;
use sextant_index::File;
use sextant_refactor::Refusal;
use sextant_refactor::language::{Draft, Refactors};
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
    moves_with: tree::moves_with,
    mend_imports,
    is_manifest: |name| name == "Cargo.toml",
    path_keys: &["path", "members", "default-members", "exclude"],
    ..PLAIN
};

fn mend_imports<'s>(draft: &mut Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    let crates = tree::Crate::all(draft, files)?;
    for &file in files {
        let (source, found) = (draft.resolver.source(file), written::read(draft.text(file)));
        paths::mend_files(draft, source, &found);
        crates.iter().for_each(|tree| paths::Mender::run(draft, tree, source, &found));
    }
    for tree in &crates {
        tree.uprooted.iter().for_each(|it| declarations::mend(draft, tree, it));
    }
    for file in draft.edited().collect::<Vec<_>>() {
        draft.keep_sorted(file, |line| sort_key(line, "use "));
        draft.keep_sorted(file, |line| sort_key(line, "mod "));
    }
    Ok(())
}

/// How rustfmt orders the declarations of one kind, near enough to tell whether it has been at work.
fn sort_key(line: &str, keyword: &str) -> Option<Vec<(u8, String)>> {
    let (visibility, path) = line.trim().strip_suffix(';')?.split_once(keyword)?;
    let rank = |segment: &str| match segment {
        "self" => 0,
        "super" => 1,
        "crate" => 2,
        _ if segment.starts_with(['*', '{']) => 4,
        _ => 3,
    };
    let segments = path.split("::").map(|it| (rank(it), it.to_owned()));
    (visibility.is_empty() || visibility.starts_with("pub")).then(|| segments.collect())
}
