//! What names refer to, worked out when asked, from the facts of the few files involved.
//!
//! Scopes, members and inference are written once, over language-neutral facts. What differs
//! between languages is behind [`language::Rules`].

mod aliases;
mod callers;
mod calls;
mod components;
mod conformers;
mod constructions;
mod containers;
mod conventions;
mod definition;
mod fields;
mod files;
mod frameworks;
mod graph;
mod heirs;
mod hierarchy;
mod infer;
mod installed;
mod keys;
pub mod language;
mod library;
mod lineage;
mod meaning;
mod members;
mod mentions;
mod names;
mod nominal;
mod paths;
mod promotion;
mod proof;
mod reach;
mod reopened;
mod rules;
mod semantics;
mod target;
mod ties;
mod types;
mod unseen;
mod uses;
mod value;
mod walk;
mod words;

use std::sync::Arc;

use sextant_facts::{Flags, ImportId, Kind, Language, Origin, ReferenceId, Role, SymbolId};

pub use calls::Callee;
pub use components::component_name;
pub use conventions::{
    Conventions, EntryCode, EntryPoint, FrameForm, Manifest, is_record, is_test_path,
};
pub use definition::{Definition, Module};
pub use fields::{Field, Fields};
pub use files::Dependency;
pub use frameworks::Frameworks;
pub use graph::{Dependent, Hop};
pub use heirs::{Descent, Heir};
pub use keys::Keyed;
pub use mentions::{Medium, Mention, Mentions};
pub use proof::{Proof, Searched};
pub use reach::Via;
pub use target::TargetError;
pub use ties::Ties;
pub use unseen::Unseen;
pub use uses::{Confidence, Use};

use definition::SourceFile;
use meaning::{Located, Meaning, Space};
use sextant_index::{File, Snapshot};
use value::Value;
use walk::{Answer, Memo, Question, Walk};

/// What a name or an import refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution<'s> {
    /// A symbol of the project. Imports are followed to what they bring in.
    Found(Definition<'s>),
    /// A module of the project.
    Module(Module<'s>),
    /// Something built in, or from another project.
    External,
    /// Nothing: every place where it could be declared was looked at.
    Missing(Proof<'s>),
    /// We can't tell.
    Unknown,
}

impl<'s> Resolution<'s> {
    /// The evidence that it refers to nothing, if there is any.
    pub fn proof(self) -> Option<Proof<'s>> {
        match self {
            Self::Missing(proof) => Some(proof),
            _ => None,
        }
    }
}

/// Whether a file's names are resolved through scopes, imports and types, rather than by spelling.
pub fn is_deep(file: &File) -> bool {
    rules::of(file.language()).semantics().is_deep
}

/// Whether the top-level names of its language belong to packages or namespaces, and not to files.
pub fn has_namespaces(file: &File) -> bool {
    is_nominal(file) || !is_deep(file)
}

/// Whether a file's names are found by package, and its overloads told apart by their types.
pub fn is_nominal(file: &File) -> bool {
    rules::of(file.language()).semantics().nominal.is_some()
}

/// The method that calling a class runs, in a file's language.
pub fn constructor_name(file: &File) -> Option<&'static str> {
    rules::of(file.language()).semantics().constructor
}

/// Answers questions about one snapshot, and remembers what it has worked out. It costs nothing
/// to make, and threads may share it.
pub struct Resolver<'s> {
    /// The tree that it answers about.
    pub snapshot: &'s Snapshot<'s>,
    reads_libraries: bool,
    answers: Memo<Question<'s>, Answer<'s>>,
    located: Memo<(SourceFile<'s>, ImportId), Located<'s>>,
    parents: Memo<&'s File, Option<Definition<'s>>>,
    named: Memo<(Option<Language>, &'s str), Arc<[Definition<'s>]>>,
    packages: nominal::Packages<'s>,
}

impl<'s> Resolver<'s> {
    /// A resolver that knows nothing yet.
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        let (answers, located, parents, named, packages) = Default::default();
        Self { snapshot, reads_libraries: false, answers, located, parents, named, packages }
    }

    /// One for which installed libraries are code like the project's, and are not `External`.
    /// It is for following single names, as no search by name covers them.
    pub fn with_libraries(snapshot: &'s Snapshot<'s>) -> Self {
        Self { reads_libraries: true, ..Self::new(snapshot) }
    }

    /// A handle on one of a file's symbols.
    pub fn definition(&self, file: &'s File, id: SymbolId) -> Definition<'s> {
        self.source(file).definition(id)
    }

    /// What a use of a name refers to.
    ///
    /// Where an import fails, only the import is `Missing`; the uses of its name are `Unknown`.
    /// A member is `Missing` if its receiver's type and all of that type's ancestors lack it. In
    /// a duck-typed language, a subclass or an assignment elsewhere may still supply it.
    pub fn reference(&self, file: &'s File, id: ReferenceId) -> Resolution<'s> {
        let source = self.source(file);
        let used = &source.facts[id];
        let mut walk = Walk::new(self);
        let may_add_members = source.rules().assignment_adds_members(file.dialect());
        let searched = match walk.reference(source, id) {
            Meaning::Found(definition) => return Resolution::Found(definition),
            Meaning::All(several) => return Resolution::Found(several[0]),
            Meaning::Module(module) => return Resolution::Module(module),
            Meaning::External(_) => return Resolution::External,
            Meaning::OneOf(_) | Meaning::Unknown => None,
            Meaning::Missing => match used.origin {
                Origin::Free(scope) => Some(Searched::Scope(file, scope)),
                Origin::Member(base) => match walk.evaluate(source, base).alternatives().first() {
                    Some(Value::Module(module)) => Some(Searched::Module(*module)),
                    Some(Value::Namespace(module)) => Some(Searched::InlineModule(*module)),
                    _ => None,
                },
                Origin::Bound(_) => None,
            },
            Meaning::Absent(of) => match used.origin {
                Origin::Member(base) if used.role != Role::Write || !may_add_members => {
                    let receiver = walk.evaluate(source, base);
                    walk.lacks(source, &receiver, used).then_some(Searched::Type(of))
                }
                _ => None,
            },
        };
        // What a macro's body means is settled where the macro is called.
        let is_in_macro =
            || source.facts.symbols_around(used.at).any(|(_, it)| it.kind == Kind::Macro);
        let is_proven = |&searched: &Searched<'s>| {
            !is_in_macro()
                && !matches!(used.role, Role::Tentative | Role::Quoted | Role::Injected | Role::Key)
                && !self.snapshot.is_partial()
                && !walk.library_may_add(source, used, searched)
        };
        searched.filter(is_proven).map(Proof::new).map_or(Resolution::Unknown, Resolution::Missing)
    }

    /// Each definition that a use certainly refers to. A member of a union has several.
    pub fn referents(&self, file: &'s File, id: ReferenceId) -> Vec<Definition<'s>> {
        Walk::new(self).reference(self.source(file), id).definitions().to_vec()
    }

    /// The definitions that an import brings in, or any other binding itself.
    pub fn followed(&self, binding: Definition<'s>) -> Vec<Definition<'s>> {
        Walk::new(self).follow(binding, Space::Any).definitions().to_vec()
    }

    /// The one type of the project on which a member is looked up, whether or not it is found there.
    pub fn receiver(&self, file: &'s File, id: ReferenceId) -> Option<Definition<'s>> {
        let source = self.source(file);
        let Origin::Member(base) = source.facts[id].origin else { return None };
        match *Walk::new(self).evaluate(source, base).as_instance() {
            Value::Object(of, _) => Some(of),
            Value::Generic(of) if !matches!(of.kind(), Kind::TypeParameter | Kind::Type) => {
                Some(of)
            }
            _ => None,
        }
    }

    /// Whether the language lets code in `file` use a definition at all.
    pub fn can_reach(&self, file: &'s File, definition: Definition<'s>) -> bool {
        definition.rules().can_reach(self, self.source(file), definition)
    }

    /// Whether a file is only a part of its module, and so is imported together with the others.
    pub fn shares_module(&self, file: &'s File) -> bool {
        let source = self.source(file);
        source.rules().shared_module(source).is_some()
    }

    /// The module that an import names.
    pub fn import(&self, file: &'s File, id: ImportId) -> Resolution<'s> {
        match self.locate(self.source(file), id) {
            Located::Found(module) => Resolution::Found(module),
            Located::Module(module) => Resolution::Module(module),
            Located::External => Resolution::External,
            Located::Missing => Resolution::Missing(Proof::new(Searched::ImportPaths(file))),
            Located::Unknown => Resolution::Unknown,
        }
    }

    /// The names that do exist where a use looks for its own, sorted, for suggesting a near miss.
    pub fn names_near(&self, file: &'s File, id: ReferenceId) -> Vec<&'s str> {
        let source = self.source(file);
        let mut walk = Walk::new(self);
        let top_level = |file| self.source(file).symbols().filter(|it| it.parent().is_none());
        let mut near: Vec<Definition<'s>> = Vec::new();
        match source.facts[id].origin {
            Origin::Bound(symbol) => near.push(source.definition(symbol)),
            Origin::Free(scope) => {
                let chain: Vec<_> = source.facts.scope_chain(scope).collect();
                let is_visible = |it: &Definition<'_>| {
                    chain.contains(&it.symbol().scope) && !it.has(Flags::UNSCOPED)
                };
                near.extend(source.symbols().filter(is_visible));
                if let Some(key) = source.rules().shared_module(source) {
                    let parts = source.rules().files_sharing(self, key).into_iter();
                    near.extend(parts.flat_map(top_level).filter(|it| it.kind() != Kind::Import));
                }
            }
            Origin::Member(base) => {
                let receiver = walk.evaluate(source, base);
                for holder in walk.lineage(receiver.as_instance()) {
                    match holder {
                        Value::Module(Module::File(file)) => {
                            near.extend(walk.files_behind(file).into_iter().flat_map(top_level))
                        }
                        Value::Module(Module::Folder(folder)) => {
                            near.extend(folder.files().flat_map(top_level))
                        }
                        Value::Namespace(of) | Value::Object(of, _) => {
                            near.extend(of.children());
                            near.extend(
                                walk.extensions(of)
                                    .definitions()
                                    .iter()
                                    .flat_map(|it| it.children()),
                            );
                        }
                        _ => {}
                    }
                }
            }
        }
        let mut names: Vec<_> =
            near.into_iter().map(Definition::name).filter(|it| !it.is_empty()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// A file with its facts.
    pub fn source(&self, file: &'s File) -> SourceFile<'s> {
        SourceFile { file, facts: self.snapshot.facts(file) }
    }

    /// Where an import leads, as a language's hooks need it. Clients ask [`Self::import`].
    pub fn locate(&self, source: SourceFile<'s>, id: ImportId) -> Located<'s> {
        self.located.get_or((source, id), || self.locate_anywhere(source, &source.facts[id]))
    }

    /// For a language whose files form a tree of modules, the declaration that brings a file in.
    /// What `find` answers is remembered.
    pub fn parent_module(
        &self,
        file: &'s File,
        find: impl FnOnce() -> Option<Definition<'s>>,
    ) -> Option<Definition<'s>> {
        self.parents.get_or(file, find)
    }

    /// Every definition called `name` in a language and its family, in order.
    pub fn all_named(&self, language: Option<Language>, name: &'s str) -> Arc<[Definition<'s>]> {
        self.named.get_or((language, name), || {
            let files = self
                .snapshot
                .files_defining(name)
                .into_iter()
                .filter(|it| it.family() == language.map(Language::family));
            files
                .flat_map(|file| self.source(file).named(name))
                .filter(|it| it.symbol().is_definition())
                .collect()
        })
    }
}
