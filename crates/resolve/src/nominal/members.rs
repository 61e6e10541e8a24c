//! Finds the member of a value or a type, and tells which of several namesakes a use means.

use itertools::Itertools;
use sextant_facts::{Flags, Kind, Origin, ReceiverForm, ScopeKind};

use super::bridge::is_of_kin;
use super::{BUILDER, Generated, Nominal, Overloading, Query, Reached};
use crate::library::{Family, Foreign};
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::rules::Fit;
use crate::value::Value;
use crate::walk::{Question, Walk};
use crate::{Definition, Module};

impl Query<'_> {
    /// Whether, though it is no call, it may mean a method.
    pub(super) fn names_functions(self) -> bool {
        self.is_function_reference() || !self.source.semantics().fields_and_methods_are_apart
    }
}

impl<'s> Walk<'_, 's> {
    /// What the query's name is on a receiver: a member, or else an extension.
    pub(super) fn on_receiver(
        &mut self,
        query: Query<'s>,
        receiver: &Value<'s>,
        tries_extensions: bool,
    ) -> Reached<'s> {
        let own = match receiver {
            Value::Unknown | Value::Nothing => return Reached::on(receiver, Meaning::Unknown),
            Value::Either(options) => return self.on_either(query, options, tries_extensions),
            Value::Library(.., BUILDER) => return self.on_builder(query, receiver),
            Value::Module(Module::File(file)) => {
                return self.on_file_class(query, self.resolver.source(file));
            }
            Value::Module(_) => return Reached::default(),
            Value::Foreign(owner) => {
                Meaning::External(Some(Foreign { module: owner.name, name: query.name })).into()
            }
            _ => self.own_member(query, receiver),
        };
        // Where a method is only named, the type that is wanted of it may pick an extension.
        let is_group = query.space == Space::Value
            && query.language.overloading == Overloading::ByConversion
            && own.candidates().iter().any(|it| it.kind().is_callable());
        if is_group
            && tries_extensions
            && let Some(rival) = self.extension(query, receiver)
        {
            let all = own.candidates().iter().chain(rival.candidates()).copied();
            return Reached::on(receiver, Meaning::OneOf(all.collect()));
        }
        if own.is_settled() || !tries_extensions {
            return own;
        }
        let Some(extension) = self.extension(query, receiver) else {
            // The standard library extends every type.
            let is_lent = query.language.has_implicit_receivers
                && matches!(own.meaning, Meaning::Absent(_))
                && (query.source.library().method)(Family::Other, query.name).is_some();
            return if is_lent { Reached::on(receiver, Meaning::External(None)) } else { own };
        };
        let may_be_member =
            match self.has_unseen(query.language, receiver.as_instance(), query.name) {
                Some(has) => has,
                None => {
                    (query.language.is_common_member)(query.name)
                        || extension
                            .candidates()
                            .iter()
                            .any(|it| super::overloads::wraps_namesake(*it))
                }
            };
        extension.doubted_if(may_be_member)
    }

    /// The declared type is what the options have in common, so a member is certain only if they agree.
    fn on_either(
        &mut self,
        query: Query<'s>,
        options: &[Value<'s>],
        tries_extensions: bool,
    ) -> Reached<'s> {
        let mut all: Vec<_> =
            options.iter().map(|it| self.on_receiver(query, it, tries_extensions)).collect();
        let found: Definitions<'s> =
            all.iter().flat_map(Reached::candidates).copied().unique().collect();
        if all.iter().all(|it| matches!(it.meaning, Meaning::External(_))) {
            Reached::on(&Value::Either(options.into()), Meaning::External(None))
        } else if found.is_empty() {
            Reached::on(&Value::Unknown, Meaning::Unknown)
        } else if all.iter().all(|it| it.meaning.definitions() == &found[..]) {
            all.swap_remove(0)
        } else {
            Meaning::OneOf(found[..].into()).into()
        }
    }

    fn own_member(&mut self, query: Query<'s>, receiver: &Value<'s>) -> Reached<'s> {
        let (language, name, instance) = (query.language, query.name, receiver.as_instance());
        let holders = self.holders(instance);
        let Some(&first) = holders.first() else {
            let is_unknown = matches!(instance, Value::Generic(_))
                && self.lineage(instance).contains(&Value::Unknown);
            return Reached::on(
                receiver,
                if is_unknown { Meaning::Unknown } else { Meaning::External(None) },
            );
        };
        // A type's own nested types may be named among its bases, and must be found without them.
        if query.space == Space::Type {
            let nested = first.members(name).filter(|it| it.kind().is_type() && is_member(*it));
            if let Some(reached) = self.pick(query, &nested.collect_vec(), Some(receiver)) {
                return reached;
            }
        }
        let mut members = self.members_of(instance, name);
        // An extension is a plain member only where its receiver is passed as an argument.
        members.retain(|it| {
            !it.has(Flags::EXTENSION)
                || it.has(Flags::STATIC)
                || query.space == Space::Any
                || is_of_kin(query, *it)
        });
        let picked = self.pick_across(query, &members, Some(receiver));
        if let Some(reached) = picked.clone().filter(Reached::is_settled) {
            return reached;
        }
        let sees_statics =
            matches!(receiver, Value::Type(_)) || !matches!(query.used.origin, Origin::Member(_));
        for ancestor in self.lineage(instance) {
            let Value::Object(of, _) = ancestor else { continue };
            let Some(own) = of.semantics().nominal else { continue };
            if let Some(reached) = self.across_bridge(query, of, receiver) {
                return reached;
            }
            match (own.generated)(query.source, of, name, query.space) {
                Some(Generated::For(member)) => {
                    return Reached::on(receiver, Meaning::Found(member));
                }
                Some(Generated::Giving(value)) => {
                    return Reached {
                        given: Some(value),
                        ..Reached::on(receiver, Meaning::External(None))
                    };
                }
                None => {}
            }
            if sees_statics
                && own.has_implicit_receivers
                && let Some(companion) = companion(of).filter(|it| *it != first)
            {
                let (holder, members) =
                    (Value::object(companion), self.members_of(&Value::object(companion), name));
                if let Some(reached) =
                    (self.pick_across(query, &members, Some(&holder)).filter(Reached::is_settled))
                        .or_else(|| self.across_bridge(query, companion, &holder))
                {
                    return reached;
                }
            }
        }
        match picked {
            Some(_) if self.may_be_unseen(query, instance) != Some(false) => {
                Reached::on(receiver, Meaning::External(None))
            }
            Some(misfit) => misfit,
            None if query.source.rules().is_universal_member(name) => {
                Reached::on(receiver, Meaning::External(None))
            }
            None => match (members.first(), instance) {
                // It is there, though out of reach.
                (Some(&hidden), _)
                    if !self.can_reach(query, hidden)
                        && matches!(query.used.origin, Origin::Member(_))
                        && self.has_unseen(language, instance, name) == Some(false) =>
                {
                    Reached { is_misfit: true, ..Reached::on(receiver, Meaning::Found(hidden)) }
                }
                // A parameter that was not inferred may stand for a type with more members.
                (_, Value::Generic(it)) if it.kind() == Kind::TypeParameter => {
                    Reached::on(receiver, Meaning::Unknown)
                }
                _ => Reached::on(receiver, Meaning::Absent(first)),
            },
        }
    }

    /// The project's types whose members an instance has, less their ancestors.
    fn holders(&mut self, instance: &Value<'s>) -> Definitions<'s> {
        let direct = match instance {
            Value::Object(of, _) => return Definitions::from_slice(&[*of]),
            Value::Generic(of) if of.kind() != Kind::TypeParameter => {
                return Definitions::from_slice(&[*of]);
            }
            Value::Generic(parameter) => self.bounds(*parameter).alternatives().to_vec(),
            Value::Super(class) => self.bases(*class),
            _ => Vec::new(),
        };
        direct
            .iter()
            .filter_map(|it| if let Value::Object(of, _) = it { Some(*of) } else { None })
            .collect()
    }

    /// The members of one name that an instance has, nearest first, less those that are overridden.
    pub(crate) fn members_of(&mut self, instance: &Value<'s>, name: &'s str) -> Definitions<'s> {
        let mut found = Definitions::new();
        for of in self.holders(instance) {
            let members =
                self.remember_meaning(Question::Namesakes(of, name), Meaning::Missing, |walk| {
                    let mut kept = Definitions::new();
                    for member in walk.namesakes(of, name) {
                        walk.keep_unless_overridden(of, &mut kept, member);
                    }
                    Meaning::all(&kept)
                });
            if found.is_empty() {
                found.extend_from_slice(members.definitions());
                continue;
            }
            for &member in members.definitions() {
                self.keep_unless_overridden(of, &mut found, member);
            }
        }
        found
    }

    /// Of two interfaces' methods that one would implement, that with the narrower result counts.
    fn keep_unless_overridden(
        &mut self,
        of: Definition<'s>,
        kept: &mut Definitions<'s>,
        member: Definition<'s>,
    ) {
        let Some(earlier) =
            kept.iter_mut().find(|it| self.overrides_in(of, **it, member) != Fit::No)
        else {
            return kept.push(member);
        };
        if earlier.has(Flags::ABSTRACT)
            && member.has(Flags::ABSTRACT)
            && member.kind().is_callable()
            && let (Value::Object(wide, _), Value::Object(narrow, _)) =
                (self.result(*earlier), self.result(member))
            && !narrow.is_same(wide)
            && self.derives(narrow, wide)
        {
            *earlier = member;
        }
    }

    /// Every member of one name in a type and its ancestors, nearest first.
    pub(super) fn namesakes(&mut self, of: Definition<'s>, name: &str) -> Vec<Definition<'s>> {
        let ancestors = self.ancestors(of);
        let ancestors = ancestors
            .iter()
            .filter_map(|it| if let Value::Object(it, _) = it { Some(*it) } else { None });
        let mut found = Vec::new();
        for holder in std::iter::once(of).chain(ancestors) {
            found.extend(
                self.parts(holder).flat_map(|it| it.members(name)).filter(|it| is_member(*it)),
            );
        }
        found
    }

    /// Whether a value has a member of this name that no declaration in the project shows; none if
    /// it may.
    pub(crate) fn has_unseen(
        &mut self,
        language: &Nominal,
        instance: &Value<'s>,
        name: &str,
    ) -> Option<bool> {
        let lineage = self.lineage(instance);
        self.any_has_unseen(language, lineage, name)
    }

    /// The same for a use. A bare name is no extension, which an interface may bring to a class.
    pub(super) fn may_be_unseen(&mut self, query: Query<'s>, instance: &Value<'s>) -> Option<bool> {
        let is_in_class = !matches!(query.used.origin, Origin::Member(_))
            && matches!(instance, Value::Object(of, _) | Value::Generic(of) if of.kind() != Kind::Interface);
        let is_own_field = is_in_class
            && query.space == Space::Value
            && query.name.starts_with(char::is_lowercase)
            && !query.is_function_reference()
            && self.extends_no_library(query, instance);
        let lends_none = |of| is_in_class && (query.language.lends_no_members)(of, is_own_field);
        let lends = |it: &Value<'s>| !matches!(it, Value::Library(.., of) if lends_none(of));
        let lineage = self.lineage(instance);
        self.any_has_unseen(query.language, lineage.into_iter().filter(lends), query.name)
    }

    fn any_has_unseen(
        &mut self,
        language: &Nominal,
        holders: impl IntoIterator<Item = Value<'s>>,
        name: &str,
    ) -> Option<bool> {
        let mut has = (language.has_member)("Object", name);
        for holder in holders {
            let here = match holder {
                Value::Object(of, _) => (!self.may_gain(of, name)).then_some(false),
                Value::Library(.., BUILDER) => self.has_unseen(language, &holder.item(0), name),
                Value::Library(.., of) => (language.has_member)(of, name),
                _ => None,
            };
            has = match (has, here) {
                (Some(true), _) | (_, Some(true)) => Some(true),
                _ => has.and(here),
            };
        }
        has
    }

    /// Which of these namesakes the query means; none if it can mean none of their kinds.
    pub(super) fn pick(
        &mut self,
        query: Query<'s>,
        namesakes: &[Definition<'s>],
        receiver: Option<&Value<'s>>,
    ) -> Option<Reached<'s>> {
        let (mut types, mut functions, mut values) =
            <(Definitions<'s>, Definitions<'s>, Definitions<'s>)>::default();
        for &it in namesakes {
            match it.kind() {
                _ if !self.can_reach(query, it) => {}
                kind if kind.is_type() => types.push(it),
                kind if kind.is_callable() => functions.push(it),
                Kind::Field if query.used.receiver == ReceiverForm::Pattern => {}
                _ => values.push(it),
            }
        }
        if functions.len() > 1 && query.is_function_reference() {
            functions = self.referable(query, &functions, receiver);
        }
        let on = |meaning| Reached { receiver: receiver.cloned(), ..Reached::from(meaning) };
        let a_value = |values: &[Definition<'s>]| match values {
            [_, _, ..] if receiver.is_none() => Some(on(nearest(query, values))),
            _ => values.first().map(|&it| on(Meaning::Found(it))),
        };
        let a_function = || match functions[..] {
            [] => None,
            [one] => Some(on(Meaning::Found(one))),
            _ => Some(on(Meaning::OneOf(functions[..].into()))),
        };
        match query.space {
            Space::Type => self.pick_type(query, types, receiver.is_some()).map(Reached::from),
            Space::Call => {
                let chosen = match query.call.filter(|_| !functions.is_empty()) {
                    Some(call) => Some(self.choose_overload(query, call, &functions, receiver)),
                    None => a_function(),
                };
                if chosen.as_ref().is_some_and(Reached::is_settled) {
                    let constructs =
                        |it: &Definition<'s>| matches!(it.kind(), Kind::Class | Kind::Struct);
                    let may_construct = query.language.calls_types
                        && types.iter().any(|it| {
                            constructs(it)
                                && query
                                    .call
                                    .is_some_and(|call| self.may_construct(query, call, *it))
                        });
                    return Some(match chosen? {
                        chosen if may_construct => on(Meaning::OneOf(
                            chosen.candidates().iter().chain(&types).copied().collect(),
                        )),
                        chosen => chosen,
                    });
                }
                values.retain(|it| self.is_called_value(query, *it));
                types.retain(|_| query.language.calls_types);
                self.pick_type(query, types, receiver.is_some())
                    .map(Reached::from)
                    .or_else(|| a_value(&values))
                    .or(chosen)
            }
            Space::Any => {
                let named = self.pick_type(query, types.clone(), receiver.is_some());
                let is_alone = functions.is_empty() && values.is_empty();
                let is_one_type = types
                    .iter()
                    .map(|it| it.children_of_kind(Kind::TypeParameter).count())
                    .all_equal();
                if is_alone && is_one_type {
                    return named.map(Reached::from);
                }
                Some(on(Meaning::all(&[&types[..], &functions, &values].concat())))
            }
            _ if query.is_function_reference() => a_function()
                .or_else(|| a_value(&values))
                .or_else(|| self.pick_type(query, types, receiver.is_some()).map(Reached::from)),
            _ => a_value(&values)
                .filter(|_| query.used.type_arguments == 0)
                .or_else(|| a_function().filter(|_| query.names_functions()))
                .or_else(|| self.pick_type(query, types, receiver.is_some()).map(Reached::from)),
        }
    }

    fn pick_type(
        &mut self,
        query: Query<'s>,
        mut types: Definitions<'s>,
        are_members: bool,
    ) -> Option<Meaning<'s>> {
        if query.language.overloading == Overloading::ByConversion && query.space != Space::Any {
            let written = usize::from(query.used.type_arguments);
            // An alias has its arguments already.
            types
                .retain(|it| it.name() != query.name || self.type_parameters(*it).len() == written);
        }
        // Every use of a partial type means the same part.
        let mut types: Definitions<'s> =
            types.into_iter().filter_map(|it| self.parts(it).min()).collect();
        types.truncate(if are_members { 1 } else { usize::MAX });
        types.sort_unstable();
        types.dedup();
        (!types.is_empty()).then(|| nearest(query, &types))
    }

    /// Whether a call may mean a field: it holds a function, or has an accessor of its own name.
    pub(super) fn is_called_value(&mut self, query: Query<'s>, field: Definition<'s>) -> bool {
        if !query.language.calls_values {
            return has_accessor(field);
        }
        let value = self.value(field);
        has_accessor(field)
            || (!self.is_no_function(query.language, &value) && self.value_may_take(query, &value))
            || self.has_call_operator(query, &value)
    }

    /// Whether the place of a use lets it mean a definition.
    pub(super) fn can_reach(&mut self, query: Query<'s>, definition: Definition<'s>) -> bool {
        let (source, facts) = (query.source, query.source.facts);
        if !definition.has(Flags::PRIVATE) {
            return definition.rules().can_reach(self.resolver, source, definition);
        }
        let outermost = std::iter::successors(definition.owner(), |it| it.owner()).last();
        let Some(outermost) = outermost.filter(|it| !it.has(Flags::LOCAL)) else {
            return definition.file == source.file;
        };
        let is_around = |part: Definition<'s>| {
            part.file == source.file && facts[part.id].span.contains(query.used.at)
        };
        (query.space == Space::Any && definition.file == source.file)
            || self.parts(outermost).any(is_around)
    }
}

/// Whether a child of a type is something that a name can reach.
pub(super) fn is_member(child: Definition<'_>) -> bool {
    !matches!(child.kind(), Kind::Parameter | Kind::Variable | Kind::Import)
        && !child.has(Flags::CONSTRUCTOR | Flags::UNSCOPED)
        && child.facts[child.symbol().scope].kind != ScopeKind::Function
}

/// Whether a field is read by calling its name, as a record's component is.
pub(super) fn has_accessor(field: Definition<'_>) -> bool {
    field.has(Flags::PROPERTY) && field.semantics().nominal.is_some_and(|it| !it.calls_values)
}

pub(super) fn companion(of: Definition<'_>) -> Option<Definition<'_>> {
    of.children().find(|it| it.has(Flags::COMPANION))
}

/// Of twins in several modules or source sets, the one whose path is most like the user's.
fn nearest<'s>(query: Query<'s>, twins: &[Definition<'s>]) -> Meaning<'s> {
    let shared = |it: &&Definition<'s>| {
        let steps = query.source.file.path().split('/').zip(it.file.path().split('/'));
        steps.take_while(|(ours, theirs)| ours == theirs).count()
    };
    let are_twins = || twins.iter().map(|it| it.facts.package_parts(Some(it.id))).all_equal();
    match twins {
        [one] => Meaning::Found(*one),
        _ => match twins.iter().max_set_by_key(shared)[..] {
            [one] if query.language.builds.prefers_nearest() && are_twins() => Meaning::Found(*one),
            _ => Meaning::OneOf(twins.into()),
        },
    }
}
