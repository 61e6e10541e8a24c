//! Finds a bare name, or an extension, from the types around a use out to its file's imports.

use sextant_facts::{Flags, Kind, Origin, ReceiverForm, Role, ScopeId, SymbolId};
use smallvec::SmallVec;

use super::bridge::is_of_kin;
use super::members::companion;
use super::packages::{outward, package_at};
use super::{Overloading, Query, RECEIVING, Reached};
use crate::Definition;
use crate::definition::SourceFile;
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::value::Value;
use crate::walk::{Question, Walk};

/// One place to look. What is found there hides what lies further out.
#[derive(Clone, Copy)]
pub(super) enum Level<'s> {
    /// The members of a type around the use.
    Type(Definition<'s>),
    /// The types that it declares itself. What it inherits is not known in its own header.
    Header(Definition<'s>),
    /// The members of the receiver of a function or closure, if it has one.
    Receiver(Definition<'s>),
    /// The extensions that are declared in a block.
    Block(ScopeId),
    Package(&'s str),
    /// The names that a scope imports one by one.
    Imports(ScopeId),
    /// Those that it imports wholesale.
    Globs(ScopeId),
}

impl<'s> Walk<'_, 's> {
    pub(super) fn bare(&mut self, query: Query<'s>, scope: ScopeId) -> Reached<'s> {
        let (source, facts) = (query.source, query.source.facts);
        let is_body = |&id: &ScopeId| opener(source, id).is_some_and(|it| it.kind().has_members());
        let body = facts.scope_chain(scope).find(is_body).unwrap_or(ScopeId::FILE);
        let is_in_header = opener(source, body).is_some_and(|it| in_header(query, it));
        let reached = if query.space == Space::Type && !is_in_header {
            // The uses of a type's name in one body share an answer.
            let question = Question::TypeName(source, body, query.name, query.used.type_arguments);
            self.remember_meaning(question, Meaning::Unknown, |walk| {
                walk.in_levels(query, body).meaning
            })
            .into()
        } else {
            self.in_levels(Query { is_in_header, ..query }, scope)
        };
        match reached.meaning {
            Meaning::Missing if may_be_package(query) => Meaning::builtin(query.name).into(),
            Meaning::Found(field) if field.kind() == Kind::Field && query.space == Space::Value => {
                self.type_behind(query, field).unwrap_or(reached)
            }
            _ => reached,
        }
    }

    fn in_levels(&mut self, query: Query<'s>, scope: ScopeId) -> Reached<'s> {
        let mut held = None;
        let reached = self.past_values(query, scope, &mut held);
        match held {
            Some(held) => self.function_or_value(query, reached, held),
            None => reached,
        }
    }

    /// `held` is given the first value that a call goes past.
    fn past_values(
        &mut self,
        query: Query<'s>,
        scope: ScopeId,
        held: &mut Option<Reached<'s>>,
    ) -> Reached<'s> {
        let (language, name) = (query.language, query.name);
        let (mut misfit, mut unseen) = (None, None::<Reached<'s>>);
        let mut may_be_hidden = false;
        for level in self.levels(query, scope) {
            if matches!(level, Level::Package(outer) if self.names_package_in(query, outer)) {
                return Meaning::builtin(name).into();
            }
            let reached = if let Some(receiver) = self.receiver_at(query, level) {
                self.on_receiver(query, &receiver, language.has_implicit_receivers)
            } else {
                let (mut offer, is_import) =
                    (self.offer(query, level), matches!(level, Level::Imports(_)));
                offer.definitions.retain(|it| {
                    query.space == Space::Any || !it.has(Flags::EXTENSION) || is_of_kin(query, *it)
                });
                match (self.pick_across(query, &offer.definitions, None), offer.unseen) {
                    (Some(reached), None) => reached,
                    (Some(reached), Some(_)) if !reached.is_misfit => reached.doubted_if(is_import),
                    (_, Some(imported)) if is_import => return imported.into(),
                    (_, Some(meaning)) => meaning.into(),
                    (None, None) => continue,
                }
            };
            if let Meaning::Found(of) = reached.meaning
                && let Some(hidden) = unseen.as_ref().filter(|it| it.receiver.is_some())
                && of.kind().is_type()
                && !self.is_used_as_type(query, of)
            {
                // It is a property that a library's base has, as `User` is in a controller.
                return hidden.clone();
            }
            // Where a nested class has no outer instance, such a member is one that it inherits.
            if let Some(inherited) = unseen.as_ref().filter(|it| it.receiver.is_some())
                && language.overloading == Overloading::ByConversion
                && reached.receiver.is_some()
                && reached.candidates().first().is_some_and(|it| {
                    matches!(it.kind(), Kind::Field | Kind::Method) && !it.has(Flags::STATIC)
                })
            {
                return inherited.clone();
            }
            if let Meaning::Found(value) = reached.meaning
                && self.may_be_inert(query, value)
            {
                held.get_or_insert(reached);
                continue;
            }
            if reached.is_settled() {
                return reached.doubted_if(may_be_hidden);
            }
            if reached.is_misfit {
                if language.overloading == Overloading::Phased && reached.receiver.is_some() {
                    return unseen.unwrap_or(reached);
                }
                misfit.get_or_insert(reached);
                continue;
            }
            let is_possible = match (&reached.meaning, &reached.receiver) {
                (_, None) => Some(true),
                (_, Some(receiver)) => match self.may_be_unseen(query, receiver) {
                    Some(true)
                        if query.space == Space::Call
                            || (query.space != Space::Type && language.calls_values) =>
                    {
                        return Reached::on(receiver, Meaning::External(None));
                    }
                    // It may be a field, or only a method of that name.
                    Some(true) if query.space == Space::Value => {
                        may_be_hidden = true;
                        Some(true)
                    }
                    None => {
                        may_be_hidden |=
                            query.space == Space::Call && (language.is_common_member)(name);
                        None
                    }
                    Some(false) if matches!(reached.meaning, Meaning::External(_)) => None,
                    has => has,
                },
            };
            if is_possible != Some(false) {
                let is_unknown = matches!(reached.meaning, Meaning::Unknown)
                    || matches!(reached.meaning, Meaning::Absent(of) if self.ancestors(of).contains(&Value::Unknown));
                match reached.meaning {
                    _ if is_unknown => unseen = Some(Reached::default()),
                    Meaning::Absent(_) => {
                        _ = unseen
                            .get_or_insert(Reached { meaning: Meaning::builtin(name), ..reached })
                    }
                    _ => _ = unseen.get_or_insert(reached),
                }
            }
        }
        if (language.is_builtin)(name) && (query.space != Space::Call || language.calls_types) {
            return Meaning::builtin(name).into();
        }
        unseen.or(misfit).unwrap_or_else(|| {
            let files = self.resolver.package_files(
                query.source.file.family(),
                package_at(self.resolver, query.source, scope),
            );
            let is_whole = query.source.is_whole()
                && (!(language.may_be_in_package)(name, query.space)
                    || may_be_package(query)
                    || files.iter().all(|it| self.resolver.source(it).is_whole()));
            if is_whole { Meaning::Missing.into() } else { Reached::default() }
        })
    }

    /// The extension that a use on `receiver` means, if any is in scope and may apply.
    pub(super) fn extension(
        &mut self,
        query: Query<'s>,
        receiver: &Value<'s>,
    ) -> Option<Reached<'s>> {
        let (source, facts) = (query.source, query.source.facts);
        let has_any = |it: SourceFile<'s>| {
            it.named(query.name).any(|it| it.kind() == Kind::Import || it.has(Flags::EXTENSION))
        };
        // An import's path is needed to find extensions, and is never one.
        if query.space == Space::Type
            || query.used.role == Role::Import
            || (self.resolver.defining(query.name).is_empty() && !has_any(source))
        {
            return None;
        }
        let scope = match query.used.origin {
            Origin::Free(scope) => scope,
            _ => {
                let has_body =
                    |id: SymbolId| facts[id].kind.is_callable() || facts[id].kind.has_members();
                let around = facts.innermost(query.used.at, has_body);
                around.and_then(|it| source.definition(it).body()).unwrap_or(ScopeId::FILE)
            }
        };
        let mut undecided = Definitions::new();
        for level in self.levels(query, scope) {
            let mut found = match self.receiver_at(query, level) {
                Some(holder) => self.members_in_sight(&holder, query.name),
                None => self.offer(query, level).definitions,
            };
            // A value whose function type has a receiver is called like an extension.
            let is_held = |it: &&Definition<'s>| {
                query.space == Space::Call
                    && !it.kind().is_callable()
                    && matches!(self.value(**it), Value::Library(.., RECEIVING))
            };
            if matches!(query.used.origin, Origin::Member(_)) {
                undecided.extend(found.iter().filter(is_held).copied());
            }
            found.retain(|it| it.has(Flags::EXTENSION) && !is_of_kin(query, *it));
            let Some(reached) = self.pick_extension(query, &found, receiver) else { continue };
            match reached.meaning {
                Meaning::Found(_) if undecided.is_empty() => return Some(reached),
                _ => undecided.extend(reached.candidates().iter().copied()),
            }
        }
        (!undecided.is_empty()).then(|| Reached::on(receiver, Meaning::OneOf(undecided[..].into())))
    }

    /// The members of an implicit receiver, and of the companions of its types.
    fn members_in_sight(&mut self, holder: &Value<'s>, name: &'s str) -> Definitions<'s> {
        let mut found = self.members_of(holder, name);
        for ancestor in self.lineage(holder) {
            if let Value::Object(of, _) = ancestor
                && let Some(companion) = companion(of)
            {
                found.extend(self.members_of(&Value::object(companion), name));
            }
        }
        found
    }

    /// The innermost receiver in a scope.
    pub(super) fn this(&mut self, source: SourceFile<'s>, scope: ScopeId) -> Value<'s> {
        for owner in source.facts.scope_chain(scope).filter_map(|it| opener(source, it)) {
            if owner.kind().is_type() {
                return own_instance(owner);
            }
            if let Some(receiver) = self.receiver_of(owner) {
                return receiver;
            }
        }
        Value::Unknown
    }

    fn levels(&mut self, query: Query<'s>, scope: ScopeId) -> SmallVec<[Level<'s>; 12]> {
        let (source, language) = (query.source, query.language);
        let mut levels = SmallVec::new();
        for id in source.facts.scope_chain(scope) {
            match opener(source, id) {
                Some(of) if of.kind().is_type() && in_header(query, of) => {
                    levels.push(Level::Header(of));
                }
                Some(of) if of.kind().is_type() => levels.push(Level::Type(of)),
                Some(module) if module.kind() == Kind::Module => {
                    let mut packages = outward(self.resolver.package_of(module));
                    levels.extend(packages.next().map(Level::Package));
                    levels.extend([Level::Imports(id), Level::Globs(id)]);
                    let implied = packages.take(module.name().matches('.').count());
                    levels.extend(implied.map(Level::Package));
                }
                _ if id == ScopeId::FILE => {
                    let packages = outward(source.package().unwrap_or_default());
                    // Where packages nest, a file's imports stand outside them all.
                    let (around, own) =
                        if language.packages_nest { (usize::MAX, 0) } else { (0, 1) };
                    levels.extend(packages.clone().take(around).map(Level::Package));
                    levels.push(Level::Imports(id));
                    levels.extend(packages.take(own).map(Level::Package));
                    levels.push(Level::Globs(id));
                }
                function if language.has_implicit_receivers && query.space != Space::Type => {
                    levels.extend(function.map(Level::Receiver));
                    levels.push(Level::Block(id));
                }
                _ => {}
            }
        }
        levels
    }

    fn receiver_at(&mut self, query: Query<'s>, level: Level<'s>) -> Option<Value<'s>> {
        match level {
            Level::Type(of) if query.space == Space::Type => Some(Value::object(of)),
            Level::Type(of) => Some(own_instance(of)),
            Level::Receiver(function) => self.receiver_of(function),
            _ => None,
        }
    }

    /// The receiver that the body of a function or closure has without naming it.
    fn receiver_of(&mut self, function: Definition<'s>) -> Option<Value<'s>> {
        if function.has(Flags::EXTENSION) {
            let receiver = function.children().find(|it| it.has(Flags::RECEIVER))?;
            return Some(self.value(receiver));
        }
        if !function.has(Flags::IMPLICIT) || function.kind() != Kind::Function {
            return None;
        }
        let &wanted = function.facts[function.symbol().bases].first()?;
        let receivers = self.evaluate(function.source(), wanted).map(|it| match it {
            Value::Library(.., RECEIVING) => it.item(0),
            Value::Unknown => Value::Unknown,
            _ => Value::Nothing,
        });
        (receivers != Value::Nothing).then_some(receivers)
    }

    /// Whether a name stands where it can mean this type, and not only a value.
    fn is_used_as_type(&mut self, query: Query<'s>, of: Definition<'s>) -> bool {
        let (facts, instance) = (query.source.facts, Value::object(of));
        let is_static = |it: &Definition<'_>| it.has(Flags::STATIC) || it.kind().is_type();
        query.space != Space::Value
            || !query.language.packages_nest
            || query.used.receiver == ReceiverForm::Pattern
            || query.used.type_arguments > 0
            || of.has(Flags::STATIC)
            || of.kind() == Kind::Enum
            || query.steps().next().is_some_and(|(_, step)| {
                step.role.is_tentative()
                    || self.members_of(&instance, &facts[step.name]).iter().any(is_static)
            })
    }

    /// In `Color.Red`, a property that bears the name of its type means the type.
    pub(super) fn type_behind(
        &mut self,
        query: Query<'s>,
        field: Definition<'s>,
    ) -> Option<Reached<'s>> {
        let (_, step) = query.steps().next()?;
        if !query.name.starts_with(char::is_uppercase) {
            return None;
        }
        match self.value(field) {
            Value::Object(of, _) if of.name() == query.name => {
                let members = self.members_of(&Value::object(of), &query.source.facts[step.name]);
                let is_static = |it: &Definition<'_>| it.has(Flags::STATIC) || it.kind().is_type();
                (!members.is_empty() && members.iter().all(is_static))
                    .then(|| Meaning::Found(of).into())
            }
            Value::Library(.., name) if name == query.name => {
                Some(Meaning::OneOf([field].into()).into())
            }
            _ => None,
        }
    }
}

/// The symbol whose outermost scope this is.
fn opener(source: SourceFile<'_>, scope: ScopeId) -> Option<Definition<'_>> {
    let scope = &source.facts[scope];
    let is_outermost = source.facts[scope.parent?].owner != scope.owner;
    scope.owner.filter(|_| is_outermost).map(|it| source.definition(it))
}

/// Whether a use names a type before the body of `of` starts.
fn in_header(query: Query<'_>, of: Definition<'_>) -> bool {
    query.space == Space::Type && of.kind().is_type() && query.used.at < of.symbol().header_end
}

/// What `this` is inside a type.
pub(super) fn own_instance(of: Definition<'_>) -> Value<'_> {
    if of.has(Flags::IMPLICIT) { Value::object(of) } else { Value::Generic(of) }
}

/// Whether a name may start a qualified one: a type's name follows it in a chain of members.
fn may_be_package(query: Query<'_>) -> bool {
    let facts = query.source.facts;
    let mut steps = query.steps().map(|(_, it)| it).peekable();
    let is_first_called =
        steps.peek().is_some_and(|it| it.role == Role::Call && it.receiver.is_dotted());
    let has_capital = query.name.starts_with(char::is_uppercase);
    (query.language.packages_nest || !has_capital)
        && !is_first_called
        && steps.any(|it| facts[it.name].starts_with(char::is_uppercase))
}
