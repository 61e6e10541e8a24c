//! Finds the member of a value: in its type, in blocks that extend the type, then in its ancestors.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, Origin};
use smallvec::SmallVec;

use super::Definition;
use super::definition::SourceFile;
use super::library::Family;
use super::lineage::MAX_ANCESTORS;
use super::meaning::{Meaning, Space};
use super::semantics::Extension;
use super::value::{Value, bound};
use super::walk::{Question, Walk};

pub(crate) type Definitions<'s> = SmallVec<[Definition<'s>; 2]>;

impl<'s> Walk<'_, 's> {
    /// The member `name` of `receiver`, as used in `source`.
    pub fn member(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        match receiver {
            Value::Unknown | Value::Nothing => Meaning::Unknown,
            Value::Module(module) => self.in_module(source.file.language(), *module, name, space),
            // A library's block stands in for a default export that it lacks.
            Value::Namespace(module)
                if module.file.is_library()
                    && module.semantics().called_export == Some(name)
                    && module.members(name).next().is_none() =>
            {
                Meaning::Found(*module)
            }
            Value::Namespace(module) if module.is_reopened() => self.in_type(
                *module,
                name,
                if space == Space::Type { space } else { Space::Static },
            ),
            Value::Namespace(module) => match module.body() {
                Some(body) => self.in_scope(module.source(), body, name, space),
                None => Meaning::Unknown,
            },
            Value::Type(instance) => {
                let space = if space == Space::Type { space } else { Space::Static };
                self.member(source, instance, name, space)
            }
            Value::Object(of, _) => match self.in_type(*of, name, space) {
                absent @ Meaning::Absent(_) if of.semantics().extension == Extension::ByMerging => {
                    self.in_type_arguments(receiver, name, space).unwrap_or(absent)
                }
                meaning => meaning,
            },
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
                        Meaning::External(None)
                    }
                    None => Meaning::Unknown,
                }
            }
            // With so little inferred, the part that is known must not pass for the whole.
            Value::Either(options)
                if !source.semantics().is_deep && options.contains(&Value::Unknown) =>
            {
                Meaning::Unknown
            }
            Value::Either(options) => self.in_union(source, options, name, space),
            Value::LibraryMember(of, field)
                if !of.is_plain() || (source.library().is_untyped_field)(field) =>
            {
                Meaning::Unknown
            }
            Value::Function(function, _) if function.has(Flags::DECORATED) => Meaning::Unknown,
            Value::Library(Family::Other, items, _)
                if let [inner @ Value::Object(..)] = &**items =>
            {
                self.in_wrapper(source, inner, name, space)
            }
            Value::Foreign(owner) => Meaning::External(Some(owner.member(name))),
            _ => Meaning::External(None),
        }
    }

    fn in_union(
        &mut self,
        source: SourceFile<'s>,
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

    /// A member of a type, its own or inherited.
    pub fn in_type(&mut self, of: Definition<'s>, name: &'s str, space: Space) -> Meaning<'s> {
        self.remember_meaning(Question::Member(of, name, space), Meaning::Unknown, |walk| {
            let own = walk.declared(of, name, space);
            if own.as_ref().is_some_and(|own| !is_only_assigned(own)) {
                return own.unwrap_or_default();
            }
            if of.semantics().promotes_by_depth {
                return walk.promoted(of, name, space);
            }
            // `self.x = 1` declares nothing new if a base has an `x`.
            let ancestors = walk.ancestors(of);
            walk.among(&ancestors, name, space).or(own).unwrap_or(Meaning::Absent(of))
        })
    }

    /// A member that a type has from one of its arguments, as `T & { id: string }` has those of `T`.
    fn in_type_arguments(
        &mut self,
        receiver: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Meaning<'s>> {
        let mut holders = self.lineage(receiver);
        for next in 0..MAX_ANCESTORS {
            let Value::Object(of, arguments) = holders.get(next)?.clone() else { continue };
            let bindings = self.bind_arguments(of, &arguments);
            for &base in &of.facts[of.symbol().bases] {
                if let Expr::Reference(id) = base
                    && let Origin::Bound(id) = of.facts[id].origin
                    && let Some(argument) = bound(&bindings, of.source().definition(id))
                {
                    let inherited = self.lineage(&argument);
                    if let Some(found) = self.among(&inherited, name, space) {
                        return Some(found);
                    }
                    holders.extend(inherited);
                }
            }
        }
        None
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
    pub fn declared(
        &mut self,
        of: Definition<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Meaning<'s>> {
        if of.is_reopened() {
            return self.in_parts(of, name, space);
        }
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
    pub fn extensions(&mut self, of: Definition<'s>) -> Meaning<'s> {
        if of.name().is_empty() || matches!(of.kind(), Kind::Variant | Kind::Trait) {
            return Meaning::Missing;
        }
        let extension = of.semantics().extension;
        match extension {
            Extension::Closed => return Meaning::Missing,
            Extension::ByParts => return self.other_parts(of),
            _ => {}
        }
        self.remember_meaning(Question::Extensions(of), Meaning::Missing, |walk| {
            let mut found = Vec::new();
            for file in of.rules().extending_files(walk.resolver, of) {
                let source = walk.resolver.source(file);
                for other in names_for(source, of).flat_map(|name| source.named(name)) {
                    let extends = match other.kind() {
                        Kind::Impl => walk.extended(other).is_some_and(|it| {
                            it.is_same(of) || (it.file == file && is_alias(it, of))
                        }),
                        Kind::Class | Kind::Module if extension == Extension::Reopened => {
                            other != of && other.is_same(of)
                        }
                        Kind::Interface | Kind::Class | Kind::Module => {
                            other != of
                                && other.file == of.file
                                && other.symbol().scope == of.symbol().scope
                                && extension == Extension::ByMerging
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
    pub fn extended(&mut self, owner: Definition<'s>) -> Option<Definition<'s>> {
        if owner.kind() != Kind::Impl {
            return Some(owner);
        }
        // Its arguments may name members of the type itself, so they are left alone.
        let named =
            self.evaluate(owner.source(), owner.facts.without_arguments(owner.symbol().value));
        // A type that is declared for each of several builds has the members in all of them.
        let is_twins = |all: &[Value<'s>]| {
            let types = all.iter().map(|it| {
                if let Value::Object(of, _) = it.as_instance() { Some(*of) } else { None }
            });
            types.tuple_windows().all(|(a, b)| a.zip(b).is_some_and(|(a, b)| a.is_same(b)))
        };
        match Some(named.alternatives()).filter(|it| is_twins(it))?.first()?.as_instance() {
            Value::Object(of, _) | Value::Function(of, _) => Some(*of),
            Value::Namespace(of) if of.is_reopened() => Some(*of),
            _ => None,
        }
    }
}

/// A type's name, and the others that a file gives it.
fn names_for<'s>(source: SourceFile<'s>, of: Definition<'s>) -> impl Iterator<Item = &'s str> {
    let symbols = source.facts.names.find(of.name()).map(|_| source.symbols());
    let aliases = symbols.into_iter().flatten().filter(move |&it| is_alias(it, of));
    std::iter::once(of.name()).chain(aliases.map(|alias| alias.name()))
}

/// Whether a type or an import is written as another name for `of`.
fn is_alias(it: Definition<'_>, of: Definition<'_>) -> bool {
    let is_new_type = || it.semantics().type_declarations_are_distinct && !it.has(Flags::ANNOTATED);
    matches!(it.kind(), Kind::Type | Kind::Import)
        && !is_new_type()
        && matches!(it.facts.without_arguments(it.symbol().value),
            Expr::Reference(target) if it.facts[it.facts[target].name] == *of.name())
        && it.name() != of.name()
}

/// Of the members of one name, the declaration that a use in `space` means.
fn best_member<'s>(of: Definition<'s>, name: &str, space: Space) -> Option<Definition<'s>> {
    let semantics = of.semantics();
    let fits = |member: &Definition<'_>| match (space, member.kind()) {
        (Space::Call | Space::Static, Kind::Field) | (Space::Value, Kind::Method)
            if semantics.fields_and_methods_are_apart =>
        {
            false
        }
        (Space::Call | Space::Value, Kind::Method | Kind::Field) => {
            !(semantics.statics_need_their_type && member.has(Flags::STATIC))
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
