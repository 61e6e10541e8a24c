//! Looks names up in scopes and modules, through imports, re-exports and globs.

use sextant_facts::{
    Expr, Flags, Glob, Kind, Language, Origin, ReferenceId, Role, Scope, ScopeId, ScopeKind,
    SymbolId,
};
use smallvec::SmallVec;

use super::definition::SourceFile;
use super::meaning::{Meaning, Space};
use super::semantics::Extension;
use super::value::Value;
use super::walk::{Question, Walk};
use super::{Definition, Module, rules};

/// How many bindings of one name are searched for the import that they stand in for.
const MAX_FALLBACKS: usize = 4;

impl<'s> Walk<'_, 's> {
    /// What a use of a name refers to, with imports followed to their end.
    pub(crate) fn reference(&mut self, source: SourceFile<'s>, id: ReferenceId) -> Meaning<'s> {
        self.reference_as(source, id, Space::of(source.facts[id].role))
    }

    fn reference_as(
        &mut self,
        source: SourceFile<'s>,
        id: ReferenceId,
        space: Space,
    ) -> Meaning<'s> {
        if let Some(language) = source.semantics().nominal {
            return self.nominal_reference(source, language, id);
        }
        let used = &source.facts[id];
        let name = &source.facts[used.name];
        match used.origin {
            _ if used.role == Role::Injected => {
                (source.rules().conventions().frameworks.provider)(self, source, used.at, name)
            }
            // A framework has its own ways to find what the file does not import.
            Origin::Free(scope) if used.role == Role::Quoted => {
                self.free(source, scope, name, space).unproven()
            }
            Origin::Bound(symbol) => self.bound(source.definition(symbol), space),
            Origin::Free(scope) => self.free(source, scope, name, space),
            Origin::Member(base) => {
                let receiver = self.evaluate(source, base);
                match self.member(source, &receiver, name, space) {
                    // In a literal of a named map type, what looks like a field is a value.
                    Meaning::Absent(_)
                        if source.semantics().literal_keys_may_be_values
                            && used.role == Role::Write
                            && self.structure(&receiver).is_some() =>
                    {
                        self.free(source, ScopeId::FILE, name, space).unproven()
                    }
                    meaning => meaning,
                }
            }
        }
    }

    fn bound(&mut self, binding: Definition<'s>, space: Space) -> Meaning<'s> {
        let import = binding.history().take(MAX_FALLBACKS).find(|it| it.kind() == Kind::Import);
        match import {
            Some(import) if import == binding => {}
            // In `try: from a import b` and `except ImportError: b = None`, the import is meant.
            Some(import) if binding.has(Flags::CONDITIONAL) && import.has(Flags::CONDITIONAL) => {
                if binding.symbol().value == Expr::Nothing && !binding.kind().is_callable() {
                    return self.follow(import, space);
                }
            }
            _ => return Meaning::Found(binding),
        }
        let meaning = self.follow(binding, space);
        if binding.symbol().previous.is_none() {
            return meaning;
        }
        // Imports of one name may bring different kinds of thing, or serve different builds.
        let all: SmallVec<[_; 4]> = binding.bindings().collect();
        self.choose(&all, space).or(|| meaning)
    }

    /// What an import stands for. It is never `Missing`: that is the fault of the import alone.
    pub(crate) fn follow(&mut self, binding: Definition<'s>, space: Space) -> Meaning<'s> {
        if binding.kind() != Kind::Import {
            return Meaning::Found(binding);
        }
        self.remember_meaning(Question::Followed(binding, space), Meaning::Unknown, |walk| {
            let source = binding.source();
            match binding.symbol().value {
                Expr::Reference(id) => walk.reference_as(source, id, space).unproven(),
                Expr::Symbol(id) => walk.follow(source.definition(id), space),
                Expr::Module(id) => {
                    let specifier = &source.facts[source.facts[id].specifier];

                    Meaning::from_located(walk.resolver.locate(source, id), specifier).unproven()
                }
                _ => Meaning::Found(binding),
            }
        })
    }

    /// What the bindings of one name in one module amount to.
    pub fn choose(&mut self, bindings: &[Definition<'s>], space: Space) -> Meaning<'s> {
        let mut found = SmallVec::<[Definition<'s>; 2]>::new();
        let mut otherwise = Meaning::Missing;
        for &binding in bindings.iter().rev() {
            let meaning = self.follow(binding, space);
            for &definition in meaning.definitions() {
                let is_shadowed = !binding.semantics().has_separate_types
                    && !found
                        .iter()
                        .all(|it| it.has(Flags::CONDITIONAL) || binding.has(Flags::CONDITIONAL));
                if !is_shadowed && !found.iter().any(|it| it.is_same(definition)) {
                    found.push(definition);
                }
            }
            if meaning.definitions().is_empty() {
                otherwise = otherwise.or(|| meaning);
            }
        }
        let fits =
            |it: &Definition<'_>| !it.semantics().has_separate_types || space.admits(it.kind());
        if found.iter().any(fits) {
            found.retain(|it| fits(it));
        } else if !otherwise.is_missing() {
            return otherwise;
        }
        Meaning::all(&found)
    }

    /// A bare name that its file does not bind.
    fn free(
        &mut self,
        source: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let facts = source.facts;
        let matters = |id: ScopeId| {
            let Scope { kind, is_open, .. } = facts[id];
            kind == ScopeKind::Module || is_open || facts.globs.iter().any(|glob| glob.scope == id)
        };
        let sees_members = source.semantics().members_are_in_scope;
        let is_type_body =
            |id: ScopeId| facts[id].owner.is_some_and(|it| facts[it].kind.has_members());
        // Uses share an answer if nothing between them and this scope could change it.
        let scope = facts
            .scope_chain(scope)
            .find(|&id| matters(id) || (sees_members && is_type_body(id)))
            .unwrap_or(ScopeId::FILE);
        self.remember_meaning(
            Question::Free(source, scope, name, space),
            Meaning::Unknown,
            |walk| {
                let mut meaning = Meaning::Missing;
                let mut is_open = !source.is_whole();
                for id in facts.scope_chain(scope) {
                    // The extractor leaves a name free if a glob on the way may hide its binding.
                    if id != scope
                        && facts[id].kind == ScopeKind::Module
                        && meaning.definitions().is_empty()
                    {
                        let is_in_reach = |it: &Definition<'_>| {
                            it.symbol().scope == id && !it.has(Flags::UNSCOPED | Flags::SEQUENTIAL)
                        };
                        let bindings: SmallVec<[_; 2]> =
                            source.named(name).filter(is_in_reach).collect();
                        if !bindings.is_empty() && !source.rules().glob_may_shadow(name) {
                            return walk.choose(&bindings, space);
                        }
                    }
                    meaning = meaning
                        .or(|| walk.in_globs(source, id, name, space, |glob| glob.is_visible));
                    is_open |= facts.may_gain(id, name);
                    if facts[id].kind == ScopeKind::Module {
                        break;
                    }
                }
                if !matches!(meaning, Meaning::Missing | Meaning::Unknown) {
                    return meaning;
                }
                match source.rules().global(walk, source, scope, name, space) {
                    Meaning::Missing if is_open => Meaning::Unknown,
                    Meaning::Missing => meaning,
                    global => global,
                }
            },
        )
    }

    /// A member of a module.
    pub fn in_module(
        &mut self,
        from: Option<Language>,
        module: Module<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        self.remember_meaning(
            Question::InModule(from, module, name, space),
            Meaning::Missing,
            |walk| {
                let language = match module {
                    Module::File(file) => file.language(),
                    Module::Folder(_) => from,
                };
                let rules = rules::of(language);
                match rules.installed().filter(|_| module.is_library()) {
                    Some(installed) => installed.export(walk, module, name, space),
                    None => rules.export(walk, module, name, space),
                }
            },
        )
    }

    /// What the top of a file or an inline module binds, or takes from a glob.
    pub fn in_scope(
        &mut self,
        source: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        self.remember_meaning(
            Question::InScope(source, scope, name, space),
            Meaning::Missing,
            |walk| {
                let rules = source.rules();
                let bindings: SmallVec<[_; 4]> = source
                    .named(name)
                    .filter(|it| {
                        it.symbol().scope == scope
                            && it.kind() != Kind::Impl
                            && rules.is_offered(*it)
                    })
                    .collect();
                let own = walk.choose(&bindings, space);
                let is_misfit = own
                    .definitions()
                    .iter()
                    .any(|it| it.semantics().has_separate_types && !space.admits(it.kind()));
                if !own.is_missing() && !is_misfit {
                    return own;
                }
                let sees_private = rules.semantics().private_globs_are_passed_on;
                match walk
                    .in_globs(source, scope, name, space, |glob| glob.is_exported || sees_private)
                {
                    Meaning::Missing | Meaning::Unknown if is_misfit => own,
                    Meaning::Missing if !source.is_whole() || may_gain(source, scope, name) => {
                        Meaning::Unknown
                    }
                    globbed => globbed,
                }
            },
        )
    }

    fn in_globs(
        &mut self,
        source: SourceFile<'s>,
        scope: ScopeId,
        name: &'s str,
        space: Space,
        applies: impl Fn(&Glob) -> bool,
    ) -> Meaning<'s> {
        let mut meaning = Meaning::Missing;
        // A list of exports may be computed, so a name that is not on it is still the last resort.
        let mut unlisted = None;
        for glob in
            source.facts.globs.iter().rev().filter(|glob| glob.scope == scope && applies(glob))
        {
            meaning = meaning.or(|| {
                let found = self.in_glob(source, glob, name, space);
                if matches!(found, Meaning::Unknown)
                    && let Value::Module(Module::File(file)) = self.evaluate(source, glob.source)
                    && only_answers_for(self.resolver.source(file), name)
                {
                    return Meaning::Missing;
                }
                if !found.definitions().is_empty()
                    && let Value::Module(Module::File(file)) = self.evaluate(source, glob.source)
                    && !source.rules().is_listed(self.resolver.source(file), name)
                {
                    unlisted.get_or_insert(found);
                    return Meaning::Missing;
                }
                found
            });
        }
        meaning.or(|| unlisted.unwrap_or(Meaning::Missing))
    }

    fn in_glob(
        &mut self,
        source: SourceFile<'s>,
        glob: &Glob,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let meaning = match self.evaluate(source, glob.source) {
            module @ (Value::Module(_) | Value::Namespace(_) | Value::Either(_)) => {
                self.member(source, &module, name, space)
            }
            Value::Type(of) => match *of {
                Value::Object(of, _) if of.kind() == Kind::Enum => {
                    of.members(name).next().map_or(Meaning::Missing, Meaning::Found)
                }
                _ => Meaning::Unknown,
            },
            _ => Meaning::Unknown,
        };
        match meaning {
            Meaning::Found(it) if source.rules().glob_omits(source, glob, it) => Meaning::Unknown,
            meaning => meaning,
        }
    }
}

/// Whether a scope may have names that are not written in it. What merges into a library's block is
/// looked for only once a name is missing there, unless the block exports some value as a whole.
fn may_gain(source: SourceFile<'_>, scope: ScopeId, name: &str) -> bool {
    let only_merges = |block: SymbolId| {
        source.file.is_library()
            && source.semantics().extension == Extension::ByMerging
            && !(source.facts.is_commonjs && source.definition(block).has(Flags::UNSCOPED))
    };
    source.facts.may_gain(scope, name) && !source.facts[scope].owner.is_some_and(only_merges)
}

/// Whether a module could have a name only by answering for it when asked, which a glob does not do.
fn only_answers_for(module: SourceFile<'_>, name: &str) -> bool {
    let facts = module.facts;
    module.is_whole()
        && facts[ScopeId::FILE].gains_only_attributes
        && facts.globs.is_empty()
        && facts.names.find(name).is_none()
        && facts.mentions_of(name).next().is_none()
        && !module.rules().is_listed(module, name)
        && facts.references.iter().any(|it| it.role == Role::Tentative)
}
