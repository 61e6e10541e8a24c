//! How far a declaration can be taken at its word, given macros and `cfg`.

use sextant_facts::{Flags, Kind, MarkKind, Reference};
use sextant_resolve::Definition;
use sextant_verify::view::{FileFacts, TreeFacts};

use super::names::varies_by_build;

/// Whether no macro may rewrite an item: neither an attribute on it, nor a macro around it.
pub(super) fn is_as_written(item: Definition<'_>) -> bool {
    let rewriters = || item.facts.decorators_of(item.symbol()).iter().filter(|it| it.may_rewrite);
    // A derive only adds to its item. Whatever is among a macro's arguments counts as conditional.
    let is_only_derived = || {
        !item.has(Flags::CONDITIONAL)
            && rewriters().next().is_some()
            && rewriters().all(|it| item.facts[it.name] == *"derive")
    };
    item.source().is_whole()
        && !item.has(Flags::IMPLICIT)
        && (!item.has(Flags::DECORATED) || is_only_derived())
}

/// Whether a macro in an item's body may give it a member of this name.
pub(super) fn may_gain(item: Definition<'_>, name: &str) -> bool {
    item.body().is_none_or(|body| item.facts.may_gain(body, name))
}

/// Whether some builds that have what is around an item lack the item itself.
pub(super) fn has_cfg(item: Definition<'_>) -> bool {
    item.has(Flags::CONDITIONAL)
        && item.facts.marked(MarkKind::ConditionalCode).any(|it| it == item.symbol().span)
}

/// Whether `name`, which leads to `item` or to a member of it, does so in every build.
pub(super) fn is_meant_in_every_build<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    name: &'s Reference,
    item: Definition<'s>,
) -> bool {
    !may_have_twin(tree, file, item) && !varies_by_build(tree, file, name)
}

/// Whether some build of `file` may get another item in this one's place.
pub(super) fn may_have_twin<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    item: Definition<'s>,
) -> bool {
    let has_rival = |source: FileFacts<'_>| {
        let all =
            || source.facts.symbols_named(item.name()).filter(|(_, it)| it.kind != Kind::Impl);
        all().count() > 1 && all().any(|(_, it)| it.flags.contains(Flags::CONDITIONAL))
    };
    let is_optional = |it: Definition<'_>| {
        it.kind() == Kind::Module && it.has(Flags::CONDITIONAL) && !it.has(Flags::TEST)
    };
    // The modules that hold the item, and not the file that uses it.
    let is_in_optional_module = || {
        let names =
            item.file.path().trim_end_matches(".rs").rsplit('/').take_while(|it| *it != "src");
        let own = names.filter(|name| !file.file.folder().split('/').any(|it| it == *name));
        own.flat_map(|it| tree.named(it)).any(is_optional)
    };
    let has_twin = || tree.has_twin(item, |it| it.language() == item.file.language());
    has_rival(file)
        || (item.file != file.file
            && (has_rival(item.into())
                || item.parent().is_some_and(is_optional)
                || ((item.has(Flags::CONDITIONAL) || is_in_optional_module()) && has_twin())))
}
