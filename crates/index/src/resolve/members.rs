//! Finds the member of a value: in its type, in blocks that extend the type, then in its ancestors.

use std::sync::Arc;

use sextant_facts::{Expr, Flags, Kind, Node};
use smallvec::SmallVec;

use super::Definition;
use super::definition::Source;
use super::library::Family;
use super::meaning::{Meaning, Space};
use super::value::{Bindings, Value, Values, bound};
use super::walk::{Question, Walk};

/// Real hierarchies have a few dozen at most.
const MAX_ANCESTORS: usize = 128;

type Definitions<'s> = SmallVec<[Definition<'s>; 2]>;

impl<'s> Walk<'_, 's> {
    /// The member `name` of `receiver`, as used in `source`.
    pub(super) fn member(
        &mut self,
        source: Source<'s>,
        receiver: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let library = source.rules().library;
        match receiver {
            Value::Unknown | Value::Nothing => Meaning::Unknown,
            Value::Module(module) => self.in_module(source.file.language(), *module, name, space),
            Value::Namespace(module) => match module.body() {
                Some(body) => self.in_scope(module.source(), body, name, space),
                None => Meaning::Unknown,
            },
            Value::Type(instance) => {
                let space = if space == Space::Type { space } else { Space::Static };
                self.member(source, instance, name, space)
            }
            Value::Object(of, _) => self.in_type(*of, name, space),
            Value::Generic(parameter) => {
                let bounds = self.bounds(*parameter);
                self.deeper(|walk| walk.member(source, &bounds, name, space))
            }
            Value::Super(class) => {
                let ancestors = self.ancestors(*class);
                // What `super()` reaches depends on the subclass, so absence proves nothing.
                match self.among(&ancestors, name, space) {
                    Some(found) => found,
                    None if ancestors.iter().any(|it| matches!(it, Value::Library(..))) => {
                        Meaning::External(name)
                    }
                    None => Meaning::Unknown,
                }
            }
            Value::Either(options) => self.in_union(source, options, name, space),
            Value::LibraryMember(of, field)
                if !of.is_plain() || (library.is_untyped_field)(field) =>
            {
                Meaning::Unknown
            }
            Value::Function(function, _) if function.has(Flags::DECORATED) => Meaning::Unknown,
            // Another library's `Protocol` or `Task` is not the standard one.
            Value::Foreign(module)
                if !(library.is_standard)(module)
                    && !matches!((library.family)(name), Family::Other | Family::Unknown) =>
            {
                Meaning::External("Other")
            }
            _ => Meaning::External(name),
        }
    }

    fn in_union(
        &mut self,
        source: Source<'s>,
        options: &[Value<'s>],
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let mut found = Definitions::new();
        let mut otherwise = Meaning::Missing;
        for option in options {
            let meaning = self.member(source, option, name, space);
            for definition in meaning.definitions() {
                if !found.contains(definition) {
                    found.push(*definition);
                }
            }
            otherwise = otherwise.or(|| meaning);
        }
        if found.is_empty() { otherwise } else { Meaning::all(&found) }
    }

    pub(super) fn in_type(
        &mut self,
        of: Definition<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        self.remember_meaning(Question::Member(of, name, space), Meaning::Unknown, |walk| {
            let own = walk.declared(of, name, space);
            if own.as_ref().is_some_and(|own| !is_only_assigned(own)) {
                return own.unwrap_or_default();
            }
            // `self.x = 1` declares nothing new if a base has an `x`.
            let ancestors = walk.ancestors(of);
            walk.among(&ancestors, name, space).or(own).unwrap_or(Meaning::Absent(of))
        })
    }

    fn among(
        &mut self,
        ancestors: &[Value<'s>],
        name: &'s str,
        space: Space,
    ) -> Option<Meaning<'s>> {
        let mut assigned = None;
        for ancestor in ancestors {
            let Value::Object(ancestor, _) = ancestor else { continue };
            match self.declared(*ancestor, name, space) {
                Some(found) if is_only_assigned(&found) => assigned = Some(found),
                Some(found) => return Some(found),
                None => {}
            }
        }
        assigned
    }

    /// A member that a type has without inheriting it.
    pub(super) fn declared(
        &mut self,
        of: Definition<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Meaning<'s>> {
        if let Some(member) = best_member(of, name, space).filter(|_| of.kind() != Kind::Function) {
            return Some(self.follow(member, space));
        }
        let (mut inherent, mut from_traits) = (Definitions::new(), Definitions::new());
        for &extension in self.extensions(of).definitions() {
            let is_for_trait = extension.kind() == Kind::Impl && extension.symbol().bases.len > 0;
            let members = if is_for_trait { &mut from_traits } else { &mut inherent };
            members.extend(best_member(extension, name, space));
        }
        match (inherent.len(), from_traits.len()) {
            (0, 0) => None,
            (0, 1) => Some(Meaning::Found(from_traits[0])),
            (0, _) => Some(Meaning::OneOf(from_traits.as_slice().into())),
            _ => Some(Meaning::all(&inherent)),
        }
    }

    /// The other declarations that add members to a type: `impl` blocks, methods with it as their
    /// receiver, and interfaces merged with it.
    pub(super) fn extensions(&mut self, of: Definition<'s>) -> Meaning<'s> {
        if of.name().is_empty() || matches!(of.kind(), Kind::Variant | Kind::Trait) {
            return Meaning::Missing;
        }
        let Some(homes) = of.rules().extending_files else { return Meaning::Missing };
        self.remember_meaning(Question::Extensions(of), Meaning::Missing, |walk| {
            let mut found = Vec::new();
            for file in homes(walk.resolver, of) {
                for other in walk.resolver.named_in(walk.resolver.source(file), of.name()) {
                    let extends = match other.kind() {
                        Kind::Impl => walk.extended(other).is_some_and(|it| it.is_same(of)),
                        Kind::Interface | Kind::Class | Kind::Module => {
                            other != of
                                && other.file == of.file
                                && other.symbol().scope == of.symbol().scope
                                && of.rules().is_dynamic
                        }
                        _ => false,
                    };
                    found.extend(extends.then_some(other));
                }
            }
            Meaning::all(&found)
        })
    }

    /// The project's type behind the owner of a member.
    pub(super) fn extended(&mut self, owner: Definition<'s>) -> Option<Definition<'s>> {
        if owner.kind() != Kind::Impl {
            return Some(owner);
        }
        // Its arguments may name members of the type itself, so they are left alone.
        match self
            .evaluate(owner.source(), owner.facts.without_arguments(owner.symbol().value))
            .as_instance()
        {
            Value::Object(of, _) | Value::Function(of, _) => Some(*of),
            _ => None,
        }
    }

    /// Instances of everything that a type inherits from, in the order they are searched.
    pub(super) fn ancestors(&mut self, of: Definition<'s>) -> Values<'s> {
        let ancestors = self.remember_value(Question::Ancestors(of), |walk| {
            let mut all: Vec<Value<'s>> = Vec::new();
            for base in walk.bases(of) {
                let line = walk.lineage(&base);
                // A shared ancestor comes after every type that inherits from it.
                all.retain(|known| !line.iter().any(|it| is_same_type(it, known)));
                all.extend(line);
            }
            all.truncate(MAX_ANCESTORS);
            Value::Tuple(all.into())
        });
        match ancestors {
            Value::Tuple(ancestors) => ancestors,
            unknown => Arc::new([unknown]),
        }
    }

    /// A value, then its ancestors with its type arguments filled in.
    pub(super) fn lineage(&mut self, value: &Value<'s>) -> Vec<Value<'s>> {
        match value {
            Value::Object(of, arguments) => {
                let bindings = self.bind_arguments(*of, arguments);
                let ancestors = self.ancestors(*of);
                std::iter::once(value.clone())
                    .chain(ancestors.iter().map(|it| it.bind(&bindings)))
                    .collect()
            }
            Value::Generic(parameter) => {
                let bounds = self.bounds(*parameter);
                self.deeper(|walk| walk.lineage(&bounds))
            }
            Value::Super(class) => self.ancestors(*class).to_vec(),
            Value::Either(options) => options.iter().flat_map(|it| self.lineage(it)).collect(),
            other => vec![other.clone()],
        }
    }

    fn bases(&mut self, of: Definition<'s>) -> Vec<Value<'s>> {
        let symbol = of.symbol();
        let mut bases = self.written_bases(of);
        match symbol.kind {
            Kind::Function => bases.push(Value::Unknown),
            Kind::Variant => bases.extend(of.parent().map(|parent| self.bounds(parent))),
            Kind::Type if symbol.value != Expr::Unknown => {
                bases.push(self.instance_of(of.source(), symbol.value))
            }
            _ => {}
        }
        for &extension in self.extensions(of).definitions() {
            for base in self.written_bases(extension) {
                bases.push(match base {
                    // A library trait is generic over its associated types: `Item`, `Target`.
                    Value::Library(family, _)
                        if family != Family::Other && extension.kind() == Kind::Impl =>
                    {
                        let types = extension.children_of_kind(Kind::Type);
                        family.apply(
                            types
                                .map(|it| self.instance_of(it.source(), it.symbol().value))
                                .collect(),
                        )
                    }
                    base => base,
                });
            }
        }
        bases
    }

    /// The bases as written, less the library's markers that bring no members of their own.
    pub(super) fn written_bases(&mut self, of: Definition<'s>) -> Vec<Value<'s>> {
        let mut bases = Vec::new();
        for &base in &of.facts[of.symbol().bases] {
            let head = self.evaluate(of.source(), of.facts.without_arguments(base));
            let family = match head {
                Value::Foreign(name) => (of.rules().library.family)(name),
                _ => Family::Other,
            };
            match family {
                Family::Marker => {}
                Family::Wrapper if of.kind() == Kind::Impl => {
                    bases.push(Value::library(family, []))
                }
                _ => bases.push(self.instance_of(of.source(), base)),
            }
        }
        bases
    }

    /// What is known of an instance of a type parameter.
    pub(super) fn bounds(&mut self, parameter: Definition<'s>) -> Value<'s> {
        if !matches!(parameter.kind(), Kind::TypeParameter | Kind::Type) {
            let own = self.type_parameters(parameter).into_iter().map(Value::Generic);
            return Value::Object(parameter, own.collect());
        }
        self.remember_value(Question::Ancestors(parameter), |walk| {
            let bounds = walk.written_bases(parameter);
            // A bound on another parameter is replaced by that one's, so that cycles end here.
            let direct = bounds.iter().map(|bound| {
                bound.map(|one| match one {
                    Value::Generic(other) => walk.bounds(*other),
                    one => one.clone(),
                })
            });
            match Value::either(direct) {
                Value::Nothing => Value::Unknown,
                bounds => bounds,
            }
        })
    }

    pub(super) fn type_parameters(&mut self, of: Definition<'s>) -> Definitions<'s> {
        let of = of.parent().filter(|_| of.kind() == Kind::Variant).unwrap_or(of);
        let mut parameters: Definitions<'s> =
            of.children().take_while(|it| it.kind() == Kind::TypeParameter).collect();
        if !parameters.is_empty() || of.rules().has_separate_types {
            return parameters;
        }
        // A Python class is generic over the type variables that its bases mention.
        for &base in &of.facts[of.symbol().bases] {
            let Expr::Node(node) = base else { continue };
            let Node::Apply(_, arguments) = of.facts[node] else { continue };
            for &argument in &of.facts[arguments] {
                match self.instance_of(of.source(), argument) {
                    Value::Generic(it)
                        if it.has(Flags::TYPE_VARIABLE) && !parameters.contains(&it) =>
                    {
                        parameters.push(it)
                    }
                    _ => {}
                }
            }
        }
        parameters
    }

    pub(super) fn bind_arguments(
        &mut self,
        of: Definition<'s>,
        arguments: &[Value<'s>],
    ) -> Bindings<'s> {
        if arguments.is_empty() {
            return Bindings::new();
        }
        let pairs = self.type_parameters(of).into_iter().zip(arguments.iter().cloned());
        pairs.filter(|(_, argument)| *argument != Value::Unknown).collect()
    }

    /// `declared`, which is written inside `member`, as it is for this receiver.
    pub(super) fn specialise(
        &mut self,
        declared: Value<'s>,
        member: Definition<'s>,
        receiver: &Value<'s>,
    ) -> Value<'s> {
        let Some(owner) = member.owner().filter(|_| declared.is_generic()) else { return declared };
        let receiver = receiver.as_instance();
        let mut bindings = Bindings::new();
        let pattern = match owner.kind() {
            Kind::Impl => self.instance_of(owner.source(), Expr::Symbol(owner.id)),
            _ => {
                let this = if let Value::Super(class) = receiver {
                    Value::Generic(*class)
                } else {
                    receiver.clone()
                };
                bindings.push((owner, this));
                Value::Object(
                    owner,
                    self.type_parameters(owner).into_iter().map(Value::Generic).collect(),
                )
            }
        };
        for ancestor in self.lineage(receiver) {
            pattern.learn(&ancestor, &mut bindings);
        }
        declared.substitute(&mut |parameter| {
            let is_associated = parameter.kind() == Kind::Type && parameter.parent() == Some(owner);
            match self.member_if(is_associated, member.source(), receiver, parameter.name()) {
                Some(actual) if actual != parameter => {
                    Some(self.value(actual).as_instance().clone())
                }
                _ => bound(&bindings, parameter),
            }
        })
    }

    fn member_if(
        &mut self,
        is_wanted: bool,
        source: Source<'s>,
        receiver: &Value<'s>,
        name: &'s str,
    ) -> Option<Definition<'s>> {
        is_wanted
            .then(|| self.member(source, receiver, name, Space::Type))?
            .definitions()
            .first()
            .copied()
    }

    /// Whether `of` is `ancestor`, or inherits from it.
    pub(super) fn derives(&mut self, of: Definition<'s>, ancestor: Definition<'s>) -> bool {
        of == ancestor
            || self
                .ancestors(of)
                .iter()
                .any(|it| matches!(it, Value::Object(it, _) if *it == ancestor))
    }
}

/// Of the members of one name, the declaration that a use in `space` means.
fn best_member<'s>(of: Definition<'s>, name: &str, space: Space) -> Option<Definition<'s>> {
    let rules = of.rules();
    let fits = |member: &Definition<'_>| match (space, member.kind()) {
        (Space::Call | Space::Static, Kind::Field) | (Space::Value, Kind::Method)
            if rules.fields_are_apart =>
        {
            false
        }
        (Space::Call | Space::Value, Kind::Method | Kind::Field) => {
            !(rules.has_separate_types && member.has(Flags::STATIC))
        }
        _ => true,
    };
    of.members(name).filter(fits).min_by_key(|member| {
        let is_misplaced = member.has(Flags::STATIC) != (space == Space::Static);
        (member.has(Flags::ASSIGNED_MEMBER), is_misplaced)
    })
}

fn is_only_assigned(meaning: &Meaning<'_>) -> bool {
    matches!(meaning, Meaning::Found(member) if member.has(Flags::ASSIGNED_MEMBER))
}

fn is_same_type<'s>(a: &Value<'s>, b: &Value<'s>) -> bool {
    match (a, b) {
        (Value::Object(a, _), Value::Object(b, _)) => a == b,
        _ => a == b,
    }
}
