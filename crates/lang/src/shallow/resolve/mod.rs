//! What the table-driven languages add to resolution by name.

mod conventions;
mod imports;

use sextant_facts::{Dialect, Expr, Import, Language, Origin, Reference, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{Located, Meaning, SourceFile, Space, Walk};
use sextant_resolve::{Conventions, Definition, Resolver};

use crate::by_name::{Spelling, guesses};

impl Spelling for super::Shallow {
    fn conventions(&self) -> &'static Conventions {
        &conventions::CONVENTIONS
    }

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        imports::locate(resolver, from, import)
    }

    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
        imports::import_names(resolver, file)
    }

    /// The type in the neighbouring file of that name and package.
    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        _: ScopeId,
        name: &'s str,
        _: Space,
    ) -> Meaning<'s> {
        neighbour(walk.resolver, from, name).map_or(Meaning::Unknown, Meaning::Found)
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        let base = guesses::base_of(used);
        let (is_lua, as_member) = (from.file.dialect() == Dialect::Lua, base.is_some());
        // A local function may be put in the table that its module returns.
        let fits = guesses::by_spelling(from, used, meaning, candidate, is_lua && as_member)
            && (!is_lua || as_member || candidate.owner().is_none());
        Some(
            fits && (candidate.kind().has_members()
                || !base.is_some_and(|it| is_foreign(resolver, from, it))),
        )
    }
}

fn neighbour<'s>(
    resolver: &Resolver<'s>,
    from: SourceFile<'s>,
    name: &str,
) -> Option<Definition<'s>> {
    let extension = from.file.name().rsplit('.').next().unwrap_or_default();
    let folder = resolver.snapshot.folder(from.file.folder())?;
    let neighbour = resolver.source(folder.file(&format!("{name}.{extension}"))?);
    let found = neighbour.named(name).find(|it| it.kind().is_type() && it.parent().is_none());
    found.filter(|_| neighbour.package() == from.package())
}

/// Whether `base` names a library's module, to which the project cannot add: `Enum` in `Enum.map`.
fn is_foreign<'s>(resolver: &Resolver<'s>, from: SourceFile<'s>, base: Expr) -> bool {
    let Expr::Reference(base) = base else { return false };
    let (used, language) = (&from.facts[base], from.file.language());
    let name = &from.facts[used.name];
    language == Some(Language::Elixir)
        && matches!(used.origin, Origin::Free(_))
        && name.starts_with(char::is_uppercase)
        && resolver.all_named(language, name).is_empty()
}
