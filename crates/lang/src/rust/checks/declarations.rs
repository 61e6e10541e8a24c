//! How far a declaration can be taken at its word, given macros and `cfg`.

use sextant_facts::{Flags, Reference};
use sextant_resolve::Definition;
use sextant_verify::view::{FileFacts, TreeFacts};

use super::names::varies_by_build;

/// Whether no macro may rewrite an item: neither an attribute on it, nor a macro around it.
pub(super) fn is_as_written(item: Definition<'_>) -> bool {
    item.source().is_whole() && !item.has(Flags::DECORATED | Flags::IMPLICIT)
}

/// Whether no macro in an item's body may add to its members.
pub(super) fn is_complete(item: Definition<'_>) -> bool {
    item.body().is_some_and(|body| !item.facts[body].is_open)
}

/// Whether some builds that have what is around an item lack the item itself.
pub(super) fn has_cfg(item: Definition<'_>) -> bool {
    let (facts, symbol) = (item.facts, item.symbol());
    facts.decorators_of(symbol).iter().any(|it| facts[it.name] == *"cfg")
}

/// Whether `name`, which leads to `item`, can lead to no twin of it in another build.
pub(super) fn is_meant_in_every_build<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    name: &'s Reference,
    item: Definition<'s>,
) -> bool {
    let has_rival = |source: FileFacts<'_>| {
        let mut namesakes = source.facts.symbols_named(item.name()).map(|(_, it)| it);
        namesakes.any(|it| it.previous.is_some() && it.flags.contains(Flags::CONDITIONAL))
    };
    // Each system's module has its own version, and a `use` under `cfg` picks one.
    let is_sibling = |twin: &sextant_index::File| {
        twin != item.file && item.file != file.file && twin.folder() == item.file.folder()
    };
    !has_rival(file)
        && !has_rival(item.into())
        && !varies_by_build(tree, file, name)
        && !(is_picked_by_cfg(tree, item) && tree.has_twin(item, is_sibling))
}

/// Whether a `mod` under `cfg` may bring in an item's file.
fn is_picked_by_cfg<'s>(tree: TreeFacts<'_, 's>, item: Definition<'s>) -> bool {
    let modules = tree.named(item.file.name().trim_end_matches(".rs"));
    modules.is_empty() || modules.iter().any(|it| it.has(Flags::CONDITIONAL))
}
