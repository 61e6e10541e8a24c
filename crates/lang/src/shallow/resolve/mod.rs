//! What the table-driven languages add to resolution by name.

mod conventions;
mod imports;

use sextant_facts::{Dialect, Expr, Import, Kind, Language, Origin, Role};
use sextant_index::File;
use sextant_resolve::language::{Located, SourceFile};
use sextant_resolve::{Conventions, Definition, Resolver};

use crate::by_name::Spelling;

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

    fn fits(
        &self,
        dialect: Dialect,
        role: Role,
        as_member: bool,
        candidate: Definition<'_>,
    ) -> bool {
        match dialect {
            Dialect::Php => candidate.owner().is_some() == as_member,
            Dialect::Lua => as_member || candidate.owner().is_none(),
            Dialect::Java => candidate.kind() != Kind::Field || role != Role::Call,
            _ => true,
        }
    }

    fn is_shared(&self, definition: Definition<'_>, as_member: bool) -> bool {
        match definition.file.dialect() {
            // A trait is copied into the classes that use it.
            Dialect::Php => definition.owner().is_some_and(|owner| owner.kind() == Kind::Trait),
            // A local function may be put in the table that its module returns.
            Dialect::Lua => as_member,
            _ => false,
        }
    }

    fn is_foreign<'s>(&self, resolver: &Resolver<'s>, from: SourceFile<'s>, base: Expr) -> bool {
        let Expr::Reference(base) = base else { return false };
        let (used, language) = (&from.facts[base], from.file.language());
        let name = &from.facts[used.name];
        // The others can add members to a library's types.
        matches!(language, Some(Language::Java | Language::Php | Language::Elixir))
            && matches!(used.origin, Origin::Free(_))
            && name.starts_with(char::is_uppercase)
            && resolver.all_named(language, name).is_empty()
    }
}
