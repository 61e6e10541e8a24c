//! What an expression evaluates to, as far as finding its members needs.

use std::sync::Arc;

use sextant_facts::Flags;
use smallvec::SmallVec;

use super::library::{Family, Foreign};
use super::{Definition, Module};

/// A union wider than this is cut short and marked as incomplete.
const MAX_ALTERNATIVES: usize = 48;
/// Type arguments nested deeper than this are forgotten, which keeps values from growing without end.
const MAX_NESTING: usize = 6;

pub(crate) type Values<'s> = Arc<[Value<'s>]>;

/// Type parameters, and what each stands for.
pub(crate) type Bindings<'s> = SmallVec<[(Definition<'s>, Value<'s>); 4]>;

/// What an expression evaluates to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'s> {
    /// It may be anything.
    #[default]
    Unknown,
    /// `None`, `null`, `nil`.
    Nothing,
    /// One particular string.
    Text(&'s str),
    /// A module, type or function from outside the project.
    Foreign(Foreign<'s>),
    /// A module of the project.
    Module(Module<'s>),
    /// A module declared inside a file.
    Namespace(Definition<'s>),
    /// The type of which this is an instance.
    Type(Arc<Self>),
    /// An instance of a type of the project, with its type arguments.
    Object(Definition<'s>, Values<'s>),
    /// An instance of a type from outside the project, with its type arguments. Its name is
    /// empty unless overloads may be told apart by it.
    Library(Family, Values<'s>, &'s str),
    /// An instance of a type parameter. For a class or trait, of whichever type is its `Self`.
    Generic(Definition<'s>),
    /// An instance of a class, seen as its bases.
    Super(Definition<'s>),
    /// A function of the project, and what it was taken from.
    Function(Definition<'s>, Option<Arc<Self>>),
    /// A member that a library gives this value.
    LibraryMember(Arc<Self>, &'s str),
    /// Some function: its parameters, then its result.
    Signature(Values<'s>),
    /// Several values, by position.
    Tuple(Values<'s>),
    /// Any one of these.
    Either(Values<'s>),
}

impl<'s> Value<'s> {
    /// A value that has nothing to do with the project.
    pub fn plain() -> Self {
        Self::Library(Family::Other, Values::default(), "")
    }

    /// An instance of a type of the project, whatever its type arguments.
    pub fn object(definition: Definition<'s>) -> Self {
        Self::Object(definition, Values::default())
    }

    pub(crate) fn library<const N: usize>(family: Family, items: [Self; N]) -> Self {
        Self::Library(family, items.into(), "")
    }

    /// One of several values, flattened, and without repeats or nothings.
    pub(crate) fn either(options: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = SmallVec::<[Self; 4]>::new();
        for option in options {
            for one in option.alternatives() {
                let one = if kept.len() < MAX_ALTERNATIVES { one } else { &Self::Unknown };
                if *one != Self::Nothing && !kept.contains(one) {
                    kept.push(one.clone());
                }
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Nothing),
            _ => Self::Either(kept.into_iter().collect()),
        }
    }

    pub(crate) fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(options) => options,
            one => std::slice::from_ref(one),
        }
    }

    /// Applies `step` to each alternative.
    pub(crate) fn map(&self, mut step: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Either(options) => Self::either(options.iter().map(step)),
            one => step(one),
        }
    }

    /// A type argument, or a part of a tuple.
    pub fn item(&self, index: usize) -> Self {
        self.parts().get(index).cloned().unwrap_or_default()
    }

    /// The type of this value.
    pub(crate) fn into_type(self) -> Self {
        match self {
            Self::Unknown | Self::Nothing => self,
            _ => Self::Type(Arc::new(self)),
        }
    }

    /// The instance, if this is a type; otherwise itself.
    pub fn as_instance(&self) -> &Self {
        match self {
            Self::Type(instance) => instance,
            other => other,
        }
    }

    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Object(_, parts)
            | Self::Library(_, parts, _)
            | Self::Signature(parts)
            | Self::Tuple(parts)
            | Self::Either(parts) => parts,
            Self::Type(one) | Self::LibraryMember(one, _) | Self::Function(_, Some(one)) => {
                std::slice::from_ref(one)
            }
            _ => &[],
        }
    }

    pub(crate) fn any(&self, passes: &impl Fn(&Self) -> bool) -> bool {
        passes(self) || self.parts().iter().any(|part| part.any(passes))
    }

    pub(crate) fn any_unknown(&self) -> bool {
        self.any(&|part| *part == Self::Unknown)
    }

    pub(crate) fn is_generic(&self) -> bool {
        self.any(&|part| matches!(part, Self::Generic(_)))
    }

    /// Whether no value of the project can come out of it.
    pub(crate) fn is_plain(&self) -> bool {
        !self.any(&|part| match part {
            Self::Library(family, items, _) => *family != Family::Other && items.is_empty(),
            Self::Nothing
            | Self::Text(_)
            | Self::Foreign(_)
            | Self::LibraryMember(..)
            | Self::Type(_) => false,
            Self::Tuple(_) | Self::Either(_) | Self::Signature(_) => false,
            _ => true,
        })
    }

    /// Replaces each type parameter for which `meaning` has a value.
    pub(crate) fn substitute(
        &self,
        meaning: &mut impl FnMut(Definition<'s>) -> Option<Self>,
    ) -> Self {
        match self {
            Self::Generic(parameter) => meaning(*parameter).unwrap_or_else(|| self.clone()),
            _ if self.is_generic() => self.rebuild(|part| part.substitute(meaning)),
            _ => self.clone(),
        }
    }

    pub(crate) fn bind(&self, bindings: &Bindings<'s>) -> Self {
        self.substitute(&mut |parameter| bound(bindings, parameter))
    }

    /// The same value, less whatever is nested too deeply to matter.
    pub(crate) fn pruned(self) -> Self {
        if self.is_deeper_than(MAX_NESTING) { self.cut(MAX_NESTING / 2) } else { self }
    }

    fn is_deeper_than(&self, depth: usize) -> bool {
        self.parts().iter().any(|part| depth == 0 || part.is_deeper_than(depth - 1))
    }

    fn cut(&self, depth: usize) -> Self {
        self.rebuild(|part| if depth == 0 { Self::Unknown } else { part.cut(depth - 1) })
    }

    fn rebuild(&self, mut step: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Object(of, parts) => Self::Object(*of, parts.iter().map(step).collect()),
            Self::Library(of, parts, name) => {
                Self::Library(*of, parts.iter().map(step).collect(), name)
            }
            Self::Signature(parts) => Self::Signature(parts.iter().map(step).collect()),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(step).collect()),
            Self::Either(_) => self.map(step),
            Self::Type(instance) => step(instance).into_type(),
            Self::LibraryMember(of, name) => Self::LibraryMember(Arc::new(step(of)), name),
            Self::Function(function, Some(of)) => {
                Self::Function(*function, Some(Arc::new(step(of))))
            }
            _ => self.clone(),
        }
    }

    /// Learns the type parameters in this declared value from the `actual` one given for it.
    pub(crate) fn learn(&self, actual: &Self, bindings: &mut Bindings<'s>) {
        match (self, actual) {
            (_, Self::Unknown | Self::Nothing) => {}
            (Self::Generic(parameter), _) if bound(bindings, *parameter).is_some() => {}
            (Self::Generic(parameter), _) => bindings.push((*parameter, actual.clone())),
            (Self::Either(options), _) => {
                // `T | Promise<T>` given a promise learns from the second.
                let (bare, shaped): (Vec<_>, Vec<_>) =
                    options.iter().partition(|option| matches!(option, Self::Generic(_)));
                shaped.into_iter().chain(bare).for_each(|option| option.learn(actual, bindings));
            }
            (Self::Object(ours, _), Self::Object(theirs, _))
                if ours != theirs && !(ours.has(Flags::PARTIAL) && ours.is_same(*theirs)) => {}
            (Self::Library(ours, ..), Self::Library(theirs, ..)) if ours != theirs => {}
            (Self::Signature(ours), Self::Signature(theirs)) => {
                if let (Some(ours), Some(theirs)) = (ours.last(), theirs.last()) {
                    ours.learn(theirs, bindings);
                }
            }
            _ if std::mem::discriminant(self) == std::mem::discriminant(actual) => {
                let pairs = self.parts().iter().zip(actual.parts());
                pairs.for_each(|(ours, theirs)| ours.learn(theirs, bindings));
            }
            _ => {}
        }
    }
}

pub(crate) fn bound<'s>(bindings: &Bindings<'s>, parameter: Definition<'s>) -> Option<Value<'s>> {
    bindings.iter().find(|(known, _)| *known == parameter).map(|(_, value)| value.clone())
}
