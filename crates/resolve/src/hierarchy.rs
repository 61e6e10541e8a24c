//! Which types stand in for which, and which methods override which.

use rayon::prelude::*;
use sextant_facts::{Kind, Reference, Role, ScopeKind};

use super::calls::{allocates, arity};
use super::definition::SourceFile;
use super::meaning::{Meaning, Space};
use super::semantics::{Conformance, Extension};
use super::value::Value;
use super::walk::{Question, Walk};
use super::{Definition, Resolver};

impl<'s> Resolver<'s> {
    /// The members of base classes, interfaces and traits that a member overrides or implements.
    pub fn overridden(&self, member: Definition<'s>) -> Vec<Definition<'s>> {
        let mut walk = Walk::new(self);
        if member.semantics().nominal.is_some() {
            return walk.overridden(member);
        }
        let Some(of) = member.owner().and_then(|owner| walk.declaring(owner)) else {
            return Vec::new();
        };
        let conformance = member.semantics().conformance;
        if conformance == Conformance::Structural {
            return self
                .rivals(member)
                .filter(|&other| walk.stands_in_for(member, other))
                .collect();
        }
        let holders = match member
            .owner()
            .filter(|owner| owner.kind() == Kind::Impl && conformance == Conformance::PerBlock)
        {
            Some(block) => walk.written_bases(block),
            None => walk.ancestors(of).to_vec(),
        };
        let declared = |holder| match holder {
            Value::Object(holder, _) => holder.members(member.name()).next(),
            _ => None,
        };
        holders.into_iter().filter_map(declared).collect()
    }

    /// The members that override or implement this one.
    pub fn overrides(&self, member: Definition<'s>) -> Vec<Definition<'s>> {
        if member.owner().is_none_or(|owner| owner.kind() == Kind::Impl) {
            return Vec::new();
        }
        let mut walk = Walk::new(self);
        let overrides = |&other: &Definition<'s>| match member.semantics().conformance {
            Conformance::Structural => walk.stands_in_for(other, member),
            _ => self.overridden(other).iter().any(|it| it.is_same(member)),
        };
        self.rivals(member).filter(overrides).collect()
    }

    /// The types that name this one as a base, embed it or implement it, in order.
    pub fn subtypes(&self, of: Definition<'s>) -> Vec<Definition<'s>> {
        let heirs = self
            .uses(of)
            .into_par_iter()
            .filter(|used| used.role() == Role::Inherit)
            .filter_map(|used| Walk::new(self).heir_by(used.source(), used.reference));
        let mut heirs: Vec<_> = heirs.collect();
        heirs.sort();
        heirs.dedup();
        heirs
    }

    /// Whether a type may get a method of this name from an ancestor, without our seeing it there.
    pub fn may_inherit_unseen(&self, of: Definition<'s>, name: &str) -> bool {
        let mut walk = Walk::new(self);
        let lineage = walk.lineage(&Value::object(of));
        !lineage.iter().skip(1).all(|holder| walk.hides_nothing(holder, &lineage, name, false))
    }

    /// Whether a class, or an ancestor in the project, makes its own instances.
    pub fn has_allocator(&self, class: Definition<'s>) -> bool {
        let lineage = Walk::new(self).lineage(&Value::object(class));
        lineage.iter().any(|it| matches!(it, Value::Object(it, _) if allocates(*it)))
    }

    /// The other members of the same name.
    fn rivals(&self, member: Definition<'s>) -> impl Iterator<Item = Definition<'s>> {
        let all = self.all_named(member.file.language(), member.name());
        (0..all.len())
            .map(move |index| all[index])
            .filter(move |it| it.owner().is_some() && !it.is_same(member))
    }
}

impl<'s> Walk<'_, 's> {
    /// The type that an owner of members is or extends; an `impl` for a library type stands for itself.
    fn declaring(&mut self, owner: Definition<'s>) -> Option<Definition<'s>> {
        self.extended(owner).or(Some(owner))
    }

    /// Structural typing: a type implements every interface whose methods it has.
    fn stands_in_for(&mut self, method: Definition<'s>, declared: Definition<'s>) -> bool {
        let interface = declared.owner().filter(|it| it.kind() == Kind::Interface);
        let of =
            method.owner().filter(|it| it.kind() == Kind::Impl).and_then(|it| self.extended(it));
        let (Some(interface), Some(of)) = (interface, of) else { return false };
        interface.children_of_kind(Kind::Method).all(|wanted| {
            self.in_type(of, wanted.name(), Space::Call)
                .definitions()
                .iter()
                .any(|&it| arity(it) == arity(wanted))
        })
    }

    /// Whether a value declared as `receiver`, which lacks some member, may have it from `owner`.
    pub(crate) fn may_supply(&mut self, receiver: Definition<'s>, owner: Definition<'s>) -> bool {
        let ancestors = self.ancestors(receiver);
        if !receiver.semantics().is_duck_typed {
            return self.extends_library(owner) || ancestors.contains(&Value::Unknown);
        }
        // It may be a subclass, a narrowed union or one of several mixins. A library base is the
        // better explanation where there is one.
        let has_library_base = ancestors.iter().any(|it| matches!(it, Value::Library(..)));
        !has_library_base || self.derives(owner, receiver)
    }

    /// Whether this trait or `impl` gives members to types that the project does not define.
    pub(crate) fn extends_library(&mut self, owner: Definition<'s>) -> bool {
        match owner.kind() {
            Kind::Impl => self.extended(owner).is_none(),
            Kind::Trait => !self.blanket_impls(owner).is_missing(),
            _ => false,
        }
    }

    fn blanket_impls(&mut self, of: Definition<'s>) -> Meaning<'s> {
        self.remember_meaning(Question::Extensions(of), Meaning::Missing, |walk| {
            let files = walk
                .resolver
                .snapshot
                .files_using(of.name())
                .into_iter()
                .filter(|it| it.language() == of.file.language());
            let blocks: Vec<_> = files
                .flat_map(|file| walk.resolver.source(file).symbols())
                .filter(|it| it.kind() == Kind::Impl)
                .collect();
            let is_for_it = |walk: &mut Self, block| {
                walk.written_bases(block)
                    .iter()
                    .any(|it| matches!(it, Value::Object(it, _) if *it == of))
            };
            let found: Vec<_> = blocks
                .into_iter()
                .filter(|&it| is_for_it(walk, it) && walk.extended(it).is_none())
                .collect();
            Meaning::all(&found)
        })
    }

    /// Whether nothing that we can't see could give `receiver` a member that its types lack.
    pub(crate) fn lacks(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        used: &Reference,
    ) -> bool {
        let name = &source.facts[used.name];
        let is_field = used.role == Role::Write
            || (used.role == Role::Read && !matches!(receiver, Value::Type(_)));
        self.lacks_member(source, receiver.as_instance(), name, is_field)
    }

    /// The same, for an instance and a name that need not be written anywhere.
    pub(crate) fn lacks_member(
        &mut self,
        source: SourceFile<'s>,
        receiver: &Value<'s>,
        name: &'s str,
        is_field: bool,
    ) -> bool {
        let is_parameter = matches!(receiver, Value::Generic(it) if matches!(it.kind(), Kind::TypeParameter | Kind::Type));
        if is_parameter
            || matches!(receiver, Value::Either(_))
            || source.rules().is_universal_member(name)
        {
            return false;
        }
        if let Some(language) = source.semantics().nominal {
            return self.has_unseen(language, receiver, name) == Some(false);
        }
        let lineage = self.lineage(receiver);
        if !lineage.iter().all(|holder| self.hides_nothing(holder, &lineage, name, is_field)) {
            return false;
        }
        let rivals = self.resolver.all_named(source.file.language(), name);
        source.semantics().is_duck_typed
            || !rivals.iter().filter_map(|it| it.owner()).any(|owner| self.extends_library(owner))
    }

    /// Whether one of the types in a lineage can have no such member that we do not see.
    fn hides_nothing(
        &mut self,
        holder: &Value<'s>,
        lineage: &[Value<'s>],
        name: &str,
        is_field: bool,
    ) -> bool {
        match *holder {
            Value::Object(of, _) => {
                of.shows_all_members()
                    && !self.may_be_extended_unseen(of)
                    && self.extensions(of).definitions().iter().all(|it| it.shows_all_members())
            }
            Value::Library(..) => self.library_adds_nothing(lineage, name, is_field),
            _ => false,
        }
    }

    /// Whether the library's types in a lineage cannot supply a member.
    fn library_adds_nothing(&mut self, lineage: &[Value<'s>], name: &str, is_field: bool) -> bool {
        let Some(&Value::Object(of, _)) = lineage.first() else { return false };
        !of.rules().library_may_supply(self, of, name, is_field)
    }

    /// Whether a file that could add members to a type is broken, or has parts that a macro writes.
    fn may_be_extended_unseen(&self, of: Definition<'s>) -> bool {
        let has_blocks = of.semantics().extension == Extension::ByBlocks;
        let is_open = |it: SourceFile<'_>| {
            it.facts.scopes.iter().any(|it| it.is_open && it.kind == ScopeKind::Module)
        };
        let files = of.rules().extending_files(self.resolver, of).into_iter();
        files
            .map(|file| self.resolver.source(file))
            .any(|it| !it.is_whole() || (has_blocks && is_open(it)))
    }
}
