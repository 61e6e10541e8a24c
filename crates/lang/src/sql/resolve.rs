//! One namespace for all of a project's schemas.

use sextant_facts::{Import, Kind, Origin, Reference, Role, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{Located, Meaning, Semantics, SourceFile, Space, Walk};
use sextant_resolve::{Conventions, Definition, Frameworks, Resolver};

use crate::by_name::{PLAIN_CONVENTIONS, REOPENED, Spelling, lookup};

static CONVENTIONS: Conventions = Conventions {
    ignores_case: true,
    frameworks: &Frameworks {
        caller: |_| Some("a database holds it, for whatever program connects"),
        ..Frameworks::NONE
    },
    ..PLAIN_CONVENTIONS
};

impl Spelling for super::Sql {
    fn semantics(&self) -> &'static Semantics {
        &REOPENED
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn locate<'s>(&self, _: &Resolver<'s>, _: SourceFile<'s>, _: &Import) -> Located<'s> {
        Located::Unknown
    }

    fn import_names<'s>(&self, _: &Resolver<'s>, _: &'s File) -> Vec<String> {
        Vec::new()
    }

    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        _: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let mut found = lookup::top_level(walk.resolver, from, name, Space::Any);
        found.retain(|it| match space {
            Space::Call => it.kind() == Kind::Function,
            Space::Type => it.kind() == Kind::Type,
            _ => true,
        });
        Meaning::of_namesakes(found)
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        one.kind() == other.kind() && lookup::have_one_path(one, other)
    }

    /// A table whose columns are all listed lacks any other. One that a query makes, or that has
    /// been renamed, has those of some other table.
    fn may_mean<'s>(
        &self,
        _: &Resolver<'s>,
        _: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        let is_column = candidate.kind() == Kind::Field;
        Some(match meaning {
            Meaning::OneOf(options) => options.contains(&candidate),
            Meaning::Absent(table) if is_column => table.children().next().is_none(),
            _ if is_column => used.role == Role::Read,
            _ => matches!(used.origin, Origin::Member(_)) && candidate.kind() != Kind::Table,
        })
    }
}
