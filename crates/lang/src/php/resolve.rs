//! PHP's namespaces. A full name is a specifier, with dots for its backslashes.

use itertools::Itertools;
use sextant_facts::{
    Expr, Facts, Flags, Import, ImportKind, Kind, Language, Node, Origin, ReceiverForm, Reference,
    Role, ScopeId, SymbolId,
};
use sextant_index::{File, Folder};
use sextant_resolve::language::{
    Located, Meaning, Semantics, SourceFile, Space, Value, Walk, file_names,
};
use sextant_resolve::{Conventions, Definition, Frameworks, Module, Resolver};

use super::autoload;
use crate::by_name::{PLAIN_CONVENTIONS, SPELLED, Spelling, by_path, lookup, nearest};

static SEMANTICS: Semantics = Semantics {
    members_are_in_scope: false,
    fields_and_methods_are_apart: true,
    constructor: Some("__construct"),
    ..SPELLED
};

static CONVENTIONS: Conventions = Conventions {
    relative_qualifiers: &["self", "this", "static", "parent"],
    ignores_case: true,
    is_called_implicitly: |name| name.starts_with("__"),
    main_functions: &["main"],
    frameworks: &Frameworks { reflects_on_state: true, caller, ..Frameworks::NONE },
    ..PLAIN_CONVENTIONS
};

/// Why a framework may run a method that no code names.
fn caller(method: Definition<'_>) -> Option<&'static str> {
    let is_accessor = |name: &str| name.starts_with("scope") || name.ends_with("Attribute");
    let owner = method.owner().filter(|_| method.kind() == Kind::Method)?;
    match method.name() {
        _ if owner.name().ends_with("Controller") && method.has(Flags::EXPORTED) => {
            Some("a router may call a controller's method")
        }
        _ if method.has(Flags::EXPORTED) && is_in_framework_folder(method.file) => {
            Some("a framework calls the methods of the classes in this folder")
        }
        "handle" if method.has(Flags::EXPORTED) => Some("a queue or a dispatcher may call it"),
        name if is_accessor(name) => {
            Some("a model's scopes and accessors are used under other names")
        }
        _ => None,
    }
}

fn is_in_framework_folder(file: &File) -> bool {
    file.folder().split('/').any(|it| {
        matches!(it, "Policies" | "Observers" | "Listeners" | "EventListener" | "Middleware")
    })
}

/// The namespace, as it is written, in which the children of `parent` lie.
pub(super) fn namespace_around(facts: &Facts, parent: Option<SymbolId>) -> &str {
    let mut around = std::iter::successors(parent, |&it| facts[it].parent);
    let module = around.find(|&it| facts[it].kind == Kind::Module).map(|it| facts[it].name);
    module.or(facts.package).map_or("", |name| &facts[name])
}

pub(super) fn namespace_of<'s>(definition: Definition<'s>) -> &'s str {
    namespace_around(definition.facts, definition.symbol().parent)
}

/// Whether it is a class, function or constant of some namespace.
pub(super) fn is_global(definition: Definition<'_>) -> bool {
    definition.symbol().is_definition()
        && definition.owner().is_none()
        && definition.kind() != Kind::Module
}

/// The names of a namespace, innermost first. They are the same in any case.
fn steps(namespace: &str) -> impl Iterator<Item = String> {
    namespace.rsplit(['\\', '.']).filter(|it| !it.is_empty()).map(str::to_ascii_lowercase)
}

pub(super) fn is_same_namespace(one: &str, other: &str) -> bool {
    one == other || steps(one).eq(steps(other))
}

/// What bears a name in the namespaces that pass.
fn declared<'s>(
    resolver: &Resolver<'s>,
    name: &'s str,
    passes: impl Fn(&str) -> bool,
) -> Vec<Definition<'s>> {
    let named = resolver.all_named(Some(Language::Php), name);
    named.iter().copied().filter(|&it| is_global(it) && passes(namespace_of(it))).collect()
}

/// Several programs in one tree may each have a class of one name.
fn home<'s>(from: &File, found: &[Definition<'s>]) -> Option<&'s File> {
    nearest(from, found.iter().map(|it| it.file).dedup())
}

/// Constants are written in capitals alone, and functions start without one.
pub(super) fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

fn is_called_as_function(from: SourceFile<'_>, name: &str) -> bool {
    let is_plain_call = |it: &Reference| it.role == Role::Call && it.receiver == ReceiverForm::None;
    from.facts.references.iter().any(|it| is_plain_call(it) && from.facts[it.name] == *name)
}

/// The folder of one of the project's own namespaces, if it certainly cannot supply a class.
fn lacking_folder<'s>(resolver: &Resolver<'s>, namespace: &str, class: &str) -> Option<&'s Folder> {
    autoload::folder_of(resolver, namespace).filter(|it| !autoload::may_load(resolver, it, class))
}

impl Spelling for super::Php {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    /// A specifier that starts with a dot is only the end of a full name. A class that is missing
    /// leads to the folder that would have to hold it.
    fn locate<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        import: &Import,
    ) -> Located<'s> {
        let specifier = &from.facts[import.specifier];
        let found = if import.kind == ImportKind::File {
            by_path(resolver, from.file, specifier, import.kind, false)
        } else {
            let (wanted, name) = specifier.rsplit_once('.').unwrap_or(("", specifier));
            let found = declared(resolver, name, |namespace| match specifier.starts_with('.') {
                true => steps(namespace).take(steps(wanted).count()).eq(steps(wanted)),
                false => is_same_namespace(namespace, wanted),
            });
            if found.is_empty() && !resolver.snapshot.is_partial() {
                let is_class = import.kind != ImportKind::Dynamic && is_class_name(name);
                let folder = lacking_folder(resolver, wanted, name).filter(|_| is_class);
                return folder.map_or(Located::External, |it| Located::Module(Module::Folder(it)));
            }
            home(from.file, &found)
        };
        found.map_or(Located::Unknown, |file| Located::Module(Module::File(file)))
    }

    fn import_names<'s>(&self, resolver: &Resolver<'s>, file: &'s File) -> Vec<String> {
        let globals = resolver.source(file).symbols().filter(|&it| is_global(it));
        globals.map(|it| it.name().to_owned()).chain(file_names(file, &[])).collect()
    }

    fn export<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        module: Module<'s>,
        name: &'s str,
        _: Space,
    ) -> Meaning<'s> {
        let Module::File(file) = module else { return Meaning::Missing };
        let named = walk.resolver.source(file).named(name);
        Meaning::of_namesakes(named.filter(|&it| is_global(it)).collect())
    }

    /// A function or constant that its namespace lacks is the global one. A class never is.
    fn global<'s>(
        &self,
        walk: &mut Walk<'_, 's>,
        from: SourceFile<'s>,
        _: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let resolver = walk.resolver;
        let modules = from.symbols().filter(|it| it.kind() == Kind::Module).map(Definition::name);
        let namespaces = modules.chain([from.package().unwrap_or_default()]).collect_vec();
        let mut found = declared(resolver, name, |it| {
            namespaces.iter().any(|ours| is_same_namespace(it, ours))
        });
        if found.is_empty() && space != Space::Type {
            found = declared(resolver, name, str::is_empty);
            found.retain(|it| !it.kind().is_type());
        }
        match home(from.file, &found) {
            Some(file) => found.retain(|it| it.file == file),
            // A doc comment may name a type without importing it.
            None if found.is_empty() && space != Space::Any && !resolver.snapshot.is_partial() => {
                let is_class = space != Space::Value
                    && is_class_name(name)
                    && !is_called_as_function(from, name);
                let is_missing = is_class
                    && namespaces.len() == 1
                    && lacking_folder(resolver, namespaces[0], name).is_some();
                return if is_missing { Meaning::Missing } else { Meaning::builtin(name) };
            }
            None => {}
        }
        Meaning::of_namesakes(found)
    }

    fn is_redeclaration(&self, one: Definition<'_>, other: Definition<'_>) -> bool {
        one.kind() == other.kind()
    }

    /// An enumeration has methods that nobody declares.
    fn is_universal_member(&self, name: &str) -> bool {
        name.starts_with("__") || matches!(name, "cases" | "from" | "tryFrom" | "name" | "value")
    }

    fn may_mean<'s>(
        &self,
        resolver: &Resolver<'s>,
        from: SourceFile<'s>,
        used: &Reference,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> Option<bool> {
        let is_member =
            matches!(used.origin, Origin::Member(base) if !is_namespace(from.facts, base));
        let owner = candidate.owner();
        let is_method = candidate.kind() == Kind::Method;
        // A trait is copied into the classes that use it.
        let is_visible = candidate.file == from.file
            || candidate.has(Flags::EXPORTED)
            || owner.is_some_and(|it| it.kind() == Kind::Trait)
            || from.facts.symbols.iter().any(|it| it.kind == Kind::Trait);
        // Eloquent reads a relation, which is a method, as a property.
        let fits = match used.role {
            Role::Call | Role::Quoted if is_member => is_method,
            Role::Write => !is_method,
            _ => {
                !is_method
                    || owner.is_some_and(|it| it.has(Flags::EXTENDS) || it.kind() == Kind::Trait)
            }
        };
        match meaning {
            _ if is_member != owner.is_some() || !is_visible || !fits => Some(false),
            Meaning::Absent(of) if lookup::is_open(resolver, *of) => Some(true),
            Meaning::Absent(of) if is_method && used.role == Role::Read => {
                let is_its =
                    |it: &Value<'s>| matches!(*it, Value::Object(it, _) if Some(it) == owner);
                Some(owner == Some(*of) || resolver.ancestors_of(*of).iter().any(is_its))
            }
            Meaning::Unknown => Some(true),
            Meaning::OneOf(options) => Some(options.contains(&candidate)),
            _ => None,
        }
    }
}

/// Whether what stands before a name is its namespace.
pub(super) fn is_namespace(facts: &Facts, base: Expr) -> bool {
    matches!(base, Expr::Module(_))
        || matches!(base, Expr::Node(id) if matches!(facts[id], Node::Named(_)))
}
