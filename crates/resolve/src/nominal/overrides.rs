//! Which members override which, going by the types of their parameters.

use sextant_facts::{Flags, Kind, Primitive};

use super::members::{has_accessor, is_member};
use super::{Nominal, Overloading};
use crate::rules::Fit;
use crate::value::Value;
use crate::walk::Walk;
use crate::{Definition, Resolver};

impl<'s> Resolver<'s> {
    /// The members of a type or of its ancestors that may serve as `demanded`, an ancestor's. None
    /// if something out of sight may.
    pub fn implementations(
        &self,
        of: Definition<'s>,
        demanded: Definition<'s>,
    ) -> Option<Vec<Definition<'s>>> {
        let (mut walk, language, name) =
            (Walk::new(self), of.semantics().nominal?, demanded.name());
        let mut found = Vec::new();
        for holder in walk.lineage(&Value::object(of)) {
            let Value::Object(holder, _) = holder else { continue };
            for member in walk.parts(holder).flat_map(|it| it.members(name)) {
                let is_accessor = has_accessor(member) && parameters(demanded).next().is_none();
                if is_accessor || walk.overrides_in(of, member, demanded) != Fit::No {
                    found.push(member);
                }
            }
        }
        let has_body = found.iter().any(|it| !it.has(Flags::ABSTRACT));
        (has_body || walk.has_unseen(language, &Value::object(of), name) == Some(false))
            .then_some(found)
    }

    /// Whether a member surely overrides nothing.
    pub fn overrides_nothing(&self, member: Definition<'s>) -> bool {
        let (Some(language), Some(owner)) = (member.semantics().nominal, member.owner()) else {
            return false;
        };
        let (mut walk, name) = (Walk::new(self), member.name());
        !member.rules().is_universal_member(name)
            && walk.overridden(member).is_empty()
            && walk.bases(owner).iter().all(|it| walk.has_unseen(language, it, name) == Some(false))
            && walk.parts(owner).all(|it| it.source().is_whole())
    }
}

impl<'s> Walk<'_, 's> {
    /// The members of a type's ancestors that one of its own overrides, nearest first.
    pub(crate) fn overridden(&mut self, member: Definition<'s>) -> Vec<Definition<'s>> {
        let is_virtual = |it: Definition<'s>| {
            !it.has(Flags::PRIVATE | Flags::CONSTRUCTOR)
                && (it.kind() == Kind::Method || it.has(Flags::PROPERTY))
        };
        let is_explicit = member.has(Flags::UNSCOPED) && member.symbol().bases.len > 0;
        let Some(owner) = member.owner().filter(|_| is_explicit || is_virtual(member)) else {
            return Vec::new();
        };
        let mut found = self.namesakes(owner, member.name());
        found.retain(|&base| {
            let is_inherited = base.owner().is_some_and(|it| !it.is_same(owner));
            let is_hidden_only = member.has(Flags::STATIC) && !base.has(Flags::ABSTRACT);
            let is_accessor = has_accessor(member)
                && base.kind() == Kind::Method
                && parameters(base).next().is_none();
            is_inherited
                && is_virtual(base)
                && is_member(base)
                && !is_hidden_only
                && (is_accessor || self.overrides_in(owner, member, base) != Fit::No)
        });
        found
    }

    /// Whether `member` takes the place of its namesake `base`, in a type that has both.
    pub(crate) fn overrides_in(
        &mut self,
        of: Definition<'s>,
        member: Definition<'s>,
        base: Definition<'s>,
    ) -> Fit {
        let Some(language) = member.semantics().nominal else { return Fit::No };
        if member == base {
            return Fit::Surely;
        }
        let count = |it: Definition<'s>, kind| it.children_of_kind(kind).count();
        let are_siblings =
            member.owner().zip(base.owner()).is_some_and(|(ours, theirs)| ours.is_same(theirs));
        let tells_by_type_parameters = language.overloading == Overloading::ByConversion;
        if (are_siblings && !(member.has(Flags::PARTIAL) && base.has(Flags::PARTIAL)))
            || member.kind().is_callable() != base.kind().is_callable()
            || member.kind().is_type() != base.kind().is_type()
            || (!member.kind().is_type()
                && count(member, Kind::Parameter) != count(base, Kind::Parameter))
            || (tells_by_type_parameters
                && count(member, Kind::TypeParameter) != count(base, Kind::TypeParameter))
            || (member.has(Flags::PRIVATE) && !member.has(Flags::UNSCOPED) && !are_siblings)
        {
            return Fit::No;
        }
        if member.kind().is_type() {
            return Fit::Surely;
        }
        let instance = self.bounds(of);
        let mut fit = Fit::Surely;
        for (ours, theirs) in parameters(member).zip(parameters(base)) {
            if ours.has(Flags::BY_REFERENCE) != theirs.has(Flags::BY_REFERENCE) {
                return Fit::No;
            }
            let [ours, theirs] = [(ours, member), (theirs, base)]
                .map(|(it, function)| self.declared_type(it, function, Some(&instance)));
            let is_translated = member.file.language() != base.file.language();
            fit = fit.min(match self.same_erasure(language, &ours, &theirs) {
                Fit::No if lacks_argument(of, &theirs) || lacks_argument(of, &ours) => Fit::Maybe,
                // Each language has its own names for the library's types.
                Fit::No
                    if is_translated
                        && member.has(Flags::OVERRIDE)
                        && [&ours, &theirs].iter().all(|it| !matches!(it, Value::Object(..)))
                        && self.is_only_match(base) =>
                {
                    Fit::Maybe
                }
                fit => fit,
            });
        }
        fit
    }

    /// Whether a method has no overload beside it that takes as many arguments.
    fn is_only_match(&self, method: Definition<'s>) -> bool {
        method.bindings().filter(|&it| parameters(it).count() == parameters(method).count()).count()
            == 1
    }

    /// Whether two parameters are of one type, once type parameters are replaced by their bounds
    /// where the language does that.
    fn same_erasure(&mut self, language: &Nominal, one: &Value<'s>, other: &Value<'s>) -> Fit {
        let fit = self.same_type(language, one, other);
        if fit != Fit::No || language.overloading != Overloading::Phased {
            return fit;
        }
        let [one, other] = [one, other].map(|it| {
            it.substitute(&mut |parameter| match self.bounds(parameter) {
                Value::Unknown if parameter.symbol().bases.len == 0 => {
                    Some(Primitive::Object.into())
                }
                bounds => bounds.alternatives().first().cloned(),
            })
        });
        self.same_type(language, &one, &other)
    }
}

/// Whether a type, as seen from inside `of`, still holds a type parameter of one of its bases. The
/// argument for that is inferred, or could not be resolved.
fn lacks_argument<'s>(of: Definition<'s>, seen: &Value<'s>) -> bool {
    let is_around = |holder: Definition<'s>| {
        std::iter::successors(Some(of), |it| it.parent()).any(|it| it.is_same(holder))
    };
    match seen {
        Value::Generic(it) => it.parent().is_some_and(|it| it.kind().is_type() && !is_around(it)),
        _ => seen.parts().iter().any(|it| lacks_argument(of, it)),
    }
}

fn parameters(function: Definition<'_>) -> impl Iterator<Item = Definition<'_>> {
    function.children_of_kind(Kind::Parameter)
}
