//! Swift's modules, in which every file sees the others, and its extensions.

use sextant_facts::{Flags, Import, Kind, Reference, ScopeId};
use sextant_index::File;
use sextant_resolve::language::{Located, Meaning, Semantics, SourceFile, Space, Walk};
use sextant_resolve::{Conventions, Definition, Frameworks, Module, Resolver};

use crate::by_name::{PLAIN_CONVENTIONS, REOPENED, Spelling, guesses, lookup, nearest};

static SEMANTICS: Semantics = Semantics { constructor: Some("init"), ..REOPENED };

static CONVENTIONS: Conventions = Conventions {
    relative_qualifiers: &["self", "Self", "super"],
    is_called_implicitly: |name| matches!(name, "init" | "deinit" | "subscript" | "callAsFunction"),
    main_functions: &["main"],
    frameworks: &Frameworks {
        is_inert: |name| {
            matches!(
                name,
                "available"
                    | "discardableResult"
                    | "inlinable"
                    | "inline"
                    | "usableFromInline"
                    | "MainActor"
                    | "Sendable"
                    | "ViewBuilder"
            )
        },
        ..Frameworks::NONE
    },
    ..PLAIN_CONVENTIONS
};

impl Spelling for super::Swift {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    /// An import names a whole target, and no file.
    fn locate<'s>(&self, _: &Resolver<'s>, _: SourceFile<'s>, _: &Import) -> Located<'s> {
        Located::Unknown
    }

    fn import_names<'s>(&self, _: &Resolver<'s>, _: &'s File) -> Vec<String> {
        Vec::new()
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let Module::Folder(folder) = module else { return Meaning::Unknown };
        let is_inside = |it: &Definition<'_>| {
            it.file.path().strip_prefix(folder.path()).is_some_and(|it| it.starts_with('/'))
        };
        let named = walk.resolver.all_named(Some(sextant_facts::Language::Swift), name);
        let top_level =
            named.iter().copied().filter(|it| it.parent().is_none() && lookup::is_in(space, *it));
        Meaning::of_namesakes(top_level.filter(is_inside).collect())
    }

    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let resolver = walk.resolver;
        if let Some(member) = lookup::in_holders(walk, from, scope, name, space) {
            return member;
        }
        let mut found = lookup::top_level(resolver, from, name, space);
        // A file's own type hides any other, and its module's hides those that it imports.
        if found.iter().any(|it| it.kind() != Kind::Function) {
            let own = found.iter().map(|it| it.file).find(|&it| it == from.file);
            if let Some(home) = own.or_else(|| nearest(from.file, found.iter().map(|it| it.file))) {
                found.retain(|it| it.file == home);
            }
        }
        match found.is_empty() {
            true => target(resolver, from, name)
                .unwrap_or_else(|| lookup::unfound(resolver, from, name)),
            false => Meaning::of_namesakes(found),
        }
    }

    /// Overloads are not told apart, in whichever extensions they are.
    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        let (ours, theirs) = (one.parent(), other.parent());
        let is_extension =
            |it: Option<Definition<'_>>| it.is_some_and(|it| it.kind() == Kind::Impl);
        let is_shared = |it: Definition<'_>| it.kind() == Kind::Function && it.has(Flags::EXPORTED);
        let has_one_home = match (ours, theirs) {
            (None, None) => one.file == other.file || (is_shared(one) && is_shared(other)),
            _ if is_extension(ours) || is_extension(theirs) => {
                ours.map(Definition::name) == theirs.map(Definition::name)
            }
            _ => ours == theirs,
        };
        has_one_home
            && one.kind() == other.kind()
            && one.has(Flags::STATIC) == other.has(Flags::STATIC)
    }

    fn extending_files<'s>(&self, resolver: &Resolver<'s>, of: Definition<'s>) -> Vec<&'s File> {
        resolver.snapshot.files_using(of.name())
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        // An extension may make a library's type conform to a protocol of the project's.
        let is_of_protocol = candidate.owner().is_some_and(|owner| {
            let extended = lookup::extended(resolver, owner);
            owner.kind() == Kind::Impl && extended.is_some_and(|it| it.kind() == Kind::Interface)
        });
        match meaning {
            _ if guesses::is_stranger(from, used, candidate) => Some(false),
            Meaning::External(_) if is_of_protocol && used.receiver.is_dotted() => Some(true),
            _ => guesses::by_type(resolver, from, used, meaning, candidate, false),
        }
    }
}

/// The folder of a module that the file imports, where `name` stands before one of its types.
fn target<'s>(resolver: &Resolver<'s>, from: SourceFile<'s>, name: &str) -> Option<Meaning<'s>> {
    let is_imported = from.facts.imports.iter().any(|it| from.facts[it.specifier] == *name);
    if !is_imported && !from.file.folder().split('/').any(|it| it == name) {
        return None;
    }
    let mut folders = resolver.snapshot.tree().top().all_folders();
    let folder = folders.find(|it| it.path().rsplit('/').next() == Some(name));
    // Its folder may have another name.
    Some(folder.map_or(Meaning::Unknown, |it| Meaning::Module(Module::Folder(it))))
}
