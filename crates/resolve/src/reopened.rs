//! Types and namespaces that are made of declarations in any number of files.

use itertools::Itertools;
use sextant_facts::{Flags, Kind};

use super::Definition;
use super::meaning::{Meaning, Space};
use super::semantics::Extension;
use super::walk::Walk;

impl Definition<'_> {
    /// Whether its language lets any file add to a type or a namespace.
    #[inline]
    pub(crate) fn is_reopened(self) -> bool {
        self.semantics().extension == Extension::Reopened
    }
}

impl<'s> Meaning<'s> {
    /// What the definitions that a name may mean amount to: one thing, or a choice that we cannot make.
    pub fn of_namesakes(mut found: Vec<Definition<'s>>) -> Self {
        // A bare declaration ties together the bodies that different builds give it.
        found.sort_by_key(|it| !it.has(Flags::OVERLOAD));
        match found.as_slice() {
            [] => Self::Unknown,
            [first, rest @ ..] if !rest.iter().all(|it| it.is_same(*first)) => {
                Self::OneOf(found.into())
            }
            [first, ..] if first.kind().has_members() => Self::Found(*first),
            _ => Self::all(&found),
        }
    }
}

impl<'s> Walk<'_, 's> {
    /// A member that any declaration of a type or namespace gives it. The search starts from the
    /// member's name, as a namespace may have thousands of parts.
    pub(crate) fn in_parts(
        &mut self,
        of: Definition<'s>,
        name: &'s str,
        space: Space,
    ) -> Option<Meaning<'s>> {
        let is_meant = |it: &Definition<'s>| it.kind() != Kind::Impl && it.kind() != Kind::Import;
        let mut found = of.members(name).filter(is_meant).collect_vec();
        // Overloads, the body of what is only declared here, and a type's twin may be elsewhere.
        let may_have_more = |it: &Definition<'s>| {
            it.kind().is_callable()
                || it.has(Flags::IMPLICIT)
                || (of.kind() == Kind::Module && it.kind().is_type())
        };
        if found.first().is_none_or(may_have_more) {
            for &member in self.resolver.all_named(of.file.language(), name).iter() {
                let Some(part) = member.parent().filter(|&it| it != of && it.name() == of.name())
                else {
                    continue;
                };
                let is_seen = member.has(Flags::EXPORTED)
                    || part.kind() != Kind::Module
                    || member.file == of.file;
                if is_seen && self.extended(part).is_some_and(|it| it.is_same(of)) {
                    found.push(member);
                }
            }
        }
        let is_placed = |it: &Definition<'s>| it.has(Flags::STATIC) == (space == Space::Static);
        if found.iter().any(is_placed) {
            found.retain(is_placed);
        }
        // What a field is given in each of its class's methods is gathered from the first of them.
        found.dedup_by(|later, first| later.has(Flags::ASSIGNED_MEMBER) && later.is_same(*first));
        (!found.is_empty()).then(|| Meaning::of_namesakes(found))
    }
}
