//! Ruby's constants, whose classes and modules any file may reopen.

use sextant_facts::{
    Dialect, Flags, Import, ImportKind, Kind, Language, ReceiverForm, Reference, Role, ScopeId,
};
use sextant_index::File;
use sextant_resolve::language::{Located, Meaning, Semantics, SourceFile, Space, Walk, file_names};
use sextant_resolve::{Conventions, Definition, Frameworks, Module, Resolver};

use crate::by_name::{PLAIN_CONVENTIONS, REOPENED, Spelling, by_path, guesses, lookup};
use crate::test_paths;

static SEMANTICS: Semantics = Semantics { constructor: Some("initialize"), ..REOPENED };

static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| {
        test_paths::is_usual(path) || (path.ends_with(".rb") && test_paths::is_under(path, "spec"))
    },
    relative_qualifiers: &["self"],
    is_called_implicitly: |name| {
        !name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            || matches!(
                name,
                "method_missing"
                    | "respond_to_missing?"
                    | "to_s"
                    | "inspect"
                    | "each"
                    | "hash"
                    | "eql?"
                    | "included"
                    | "extended"
                    | "inherited"
            )
    },
    main_functions: &["main"],
    frameworks: &Frameworks { factory: Some("new"), caller, ..Frameworks::NONE },
    ..PLAIN_CONVENTIONS
};

/// Why a framework may run a method that no code names.
fn caller(method: Definition<'_>) -> Option<&'static str> {
    let owner = method.owner().filter(|_| method.kind() == Kind::Method)?;
    match method.name() {
        _ if owner.name().ends_with("Controller") => {
            Some("a router may call a controller's method")
        }
        "perform" => Some("a queue calls a job's `perform`"),
        _ => None,
    }
}

impl Spelling for super::Ruby {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let specifier = &from.facts[import.specifier];
        let found = match specifier.strip_prefix('#') {
            Some(path) => controller(resolver, from.file, path).map(Located::Found),
            None => {
                let path = format!("{}.rb", specifier.trim_end_matches(".rb"));
                let file = by_path(resolver, from.file, &path, import.kind, false);
                file.map(|it| Located::Module(Module::File(it)))
            }
        };
        found.unwrap_or(Located::Unknown)
    }

    fn import_names<'s>(&self, _: &Resolver<'s>, file: &'s File) -> Vec<String> {
        file_names(file, &[])
    }

    /// A constant is in a module around it, among the ancestors of the innermost, or at the top.
    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let resolver = walk.resolver;
        if resolver.all_named(Some(Language::Ruby), name).is_empty() {
            return implied_module(resolver, name)
                .map_or_else(|| lookup::unfound(resolver, from, name), Meaning::Found);
        }
        let mut holders = lookup::holders(walk, from, scope);
        holders.retain(|it| !it.has(Flags::IMPLICIT));
        let is_real =
            |meaning: &Meaning<'s>| meaning.definitions().iter().all(|it| !it.has(Flags::IMPLICIT));
        let lexical = holders.iter().find_map(|&it| walk.declared(it, name, space).filter(is_real));
        // What is mixed in has to be found before the ancestors are known.
        let innermost = holders.first().filter(|_| space != Space::Type);
        lexical.or_else(|| lookup::in_holder(walk, *innermost?, name, space)).unwrap_or_else(|| {
            match lookup::top_level(resolver, from, name, Space::Any).as_slice() {
                [] => implied_module(resolver, name).map_or(Meaning::Unknown, Meaning::Found),
                // A method at the top may be one of a block's, which has a `self` of its own.
                [method, ..] if method.kind() == Kind::Function => Meaning::of_namesakes(
                    from.named(name).filter(|it| it.parent().is_none()).collect(),
                ),
                found => Meaning::of_namesakes(found.to_vec()),
            }
        })
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        one.has(Flags::STATIC) == other.has(Flags::STATIC)
            && (one.file == other.file || one.kind() != Kind::Function)
            && lookup::have_one_path(one, other)
    }

    fn extending_files<'s>(&self, resolver: &Resolver<'s>, of: Definition<'s>) -> Vec<&'s File> {
        resolver.snapshot.files_defining(of.name())
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        let (owner, is_bare) = (candidate.owner(), used.receiver == ReceiverForm::None);
        let is_mixin =
            owner.is_some_and(|it| it.kind() == Kind::Module) && !candidate.has(Flags::STATIC);
        let is_universal =
            owner.is_some_and(|it| matches!(it.name(), "Object" | "Kernel" | "Module" | "Class"));
        match meaning {
            _ if candidate.has(Flags::LOCAL) && candidate.file != from.file => Some(false),
            Meaning::OneOf(options) => Some(options.contains(&candidate)),
            _ if is_universal => Some(true),
            // A template is run by a class that it does not name.
            _ if from.file.dialect() == Dialect::Ruby
                && guesses::is_stranger(from, used, candidate) =>
            {
                Some(false)
            }
            Meaning::Unknown => {
                Some(is_bare || candidate.parent().is_some() || used.role == Role::Tentative)
            }
            // A module may be mixed in from afar, and knows nothing of the classes that take it.
            Meaning::Absent(of)
                if is_mixin || (is_bare && (of.kind() == Kind::Module || owner.is_none())) =>
            {
                Some(true)
            }
            Meaning::Absent(of) if lookup::is_open(resolver, *of) => Some(true),
            _ => None,
        }
    }
}

/// A module that only the names of its classes speak of, as Rails makes one for each folder.
fn implied_module<'s>(resolver: &Resolver<'s>, name: &'s str) -> Option<Definition<'s>> {
    // The file of `Admin::Users` lies in a folder `admin`, so no others need be read.
    let is_its_folder = |folder: &str| folder.replace('_', "").eq_ignore_ascii_case(name);
    let users =
        name.starts_with(char::is_uppercase).then(|| resolver.snapshot.files_using(name))?;
    let mut users = users.into_iter().filter(|it| it.folder().split('/').any(is_its_folder));
    users.find_map(|file| {
        resolver
            .source(file)
            .named(name)
            .find(|it| it.kind() == Kind::Module && it.parent().is_none())
    })
}

/// The class that a route means by `admin/users`. That of a single resource is named in the plural.
fn controller<'s>(resolver: &Resolver<'s>, from: &File, path: &str) -> Option<Definition<'s>> {
    let find = |plural| {
        by_path(
            resolver,
            from,
            &format!("app/controllers/{path}{plural}_controller.rb"),
            ImportKind::File,
            false,
        )
    };
    let mut classes = resolver.source(["", "s", "es"].into_iter().find_map(find)?).symbols();
    classes.find(|it| it.kind() == Kind::Class && it.name().ends_with("Controller"))
}
