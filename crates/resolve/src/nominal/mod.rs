//! Resolution for languages of packages, classes and overloads, in which every value has a
//! declared type. Their extractors bind only locals, and every other name is found here.

mod arrangement;
mod bridge;
mod builders;
pub(crate) mod builds;
mod calls;
mod conversions;
mod locals;
mod members;
mod offers;
mod overloads;
mod overrides;
mod packages;
mod refusals;
mod scopes;
mod values;

use sextant_facts::{
    Call, Expr, Flags, Kind, Node, Origin, Primitive, ReceiverForm, Reference, ReferenceId, Role,
};

use crate::Definition;
use crate::definition::SourceFile;
use crate::library::{Foreign, Shape};
use crate::meaning::{Meaning, Space};
use crate::rules::Fit;
use crate::value::Value;
use crate::walk::Walk;

pub use bridge::Bridge;
pub(crate) use packages::{Packages, are_parts};

/// The name that an array goes by, as a library's type.
pub const ARRAY: &str = "[]";
/// The name that a closure or a function's name goes by, where it is converted to a library's type.
pub const FUNCTION: &str = "()";
/// A generated type that has a member for each field of its argument.
const BUILDER: &str = "{}";
/// A primitive type, its argument, that admits null too.
const NULLABLE: &str = "?";
/// A function type, its second argument, whose body has the first as its receiver.
const RECEIVING: &str = ".()";

/// What one such language adds to its [`Semantics`](crate::language::Semantics).
///
/// A library's type is known by its last name alone, and a primitive by [`Primitive::name`].
pub struct Nominal {
    /// How one of several overloads that fit is chosen.
    pub overloading: Overloading,
    /// Code in `A.B` sees the members of `A`, and may leave `A` out of a qualified name.
    pub packages_nest: bool,
    /// A field or property that holds a function can be called.
    pub calls_values: bool,
    /// A type is constructed by calling its name.
    pub calls_types: bool,
    /// A closure may have a receiver, and an extension applies to a receiver that is not written.
    pub has_implicit_receivers: bool,
    /// What the name of a decorator may leave off: `Attribute`.
    pub decorator_suffix: Option<&'static str>,

    /// Which of its files see each other, and which libraries they have.
    pub builds: &'static dyn builds::Builds,
    /// How it and the other language of its family see each other. Only one of the two says.
    pub bridge: Option<&'static Bridge>,
    /// The library's type of what `Cart.class` gives.
    pub class_object: &'static str,
    /// Whether every file has this name without an import.
    pub is_builtin: fn(&str) -> bool,
    /// Whether an import of all of a library's package may bring this name.
    pub may_be_in_package: fn(&str, Space) -> bool,

    /// The name by which the tables below know a library's type: `int` for `Int32`. It is empty
    /// for a type that is only a namesake of one that they know.
    pub canonical: for<'s> fn(Foreign<'s>) -> &'s str,
    /// Whether a value of one of the library's types can be passed as another.
    pub converts: fn(&str, &str) -> Fit,
    /// The parameters and then the result of a library's function type, given its type arguments.
    pub function_type: for<'s> fn(&str, &[Value<'s>]) -> Option<Vec<Value<'s>>>,
    /// The receiver that a library's function of this name gives to its closure.
    pub gives_receiver: fn(&str) -> Option<Shape>,
    /// Whether a library's type has a member of this name; none if the type is not known. For an
    /// import of all its members, the type has its qualified name.
    pub has_member: fn(&str, &str) -> Option<bool>,
    /// Whether a library's type is an interface whose members a class does not inherit.
    /// The flag says that it is known to be an interface, and that a plain field is wanted.
    pub lends_no_members: fn(&str, bool) -> bool,
    /// Whether many of the libraries' types have a member of this name.
    pub is_common_member: fn(&str) -> bool,
    /// The library's type from which a type derives without saying so.
    pub implied_base: fn(Definition<'_>) -> Option<&'static str>,

    /// A member that a compiler or a generator gives to a type of this language, as used in a file.
    pub generated: for<'s> fn(SourceFile<'s>, Definition<'s>, &str, Space) -> Option<Generated<'s>>,
    /// The other names under which a definition is used, as `total` is by `getTotal`.
    pub spellings: fn(Definition<'_>) -> Vec<String>,
    /// Whether a generator may give a type this member. A constructor bears the type's name.
    pub may_gain: fn(Definition<'_>, &str) -> bool,
}

/// How one of several overloads that fit is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overloading {
    /// The most specific of those that need no boxing, then no packing of arguments. The nearest
    /// type that has the name hides all others.
    Phased,
    /// Among those of the most derived type, the one to which the arguments convert best.
    ByConversion,
    /// The most specific. An override keeps the defaults of what it overrides.
    BySpecificity,
}

/// A member that nobody wrote.
pub enum Generated<'s> {
    /// It stands for this definition, as a getter does for its field.
    For(Definition<'s>),
    /// It gives this value, when read or called.
    Giving(Value<'s>),
}

impl Definition<'_> {
    /// The other names under which a compiler or a generator lets it be used.
    pub fn spellings(self) -> Vec<String> {
        let Some(language) = self.semantics().nominal else { return Vec::new() };
        let mut all = (language.spellings)(self);
        let short = language.decorator_suffix.and_then(|it| self.name().strip_suffix(it));
        all.extend(short.filter(|it| self.kind().is_type() && !it.is_empty()).map(str::to_owned));
        all
    }
}

/// A use of a name that is being looked up.
#[derive(Clone, Copy)]
struct Query<'s> {
    source: SourceFile<'s>,
    language: &'static Nominal,
    id: ReferenceId,
    used: &'s Reference,
    name: &'s str,
    space: Space,
    call: Option<&'s Call>,
    /// It names a type in the header of another.
    is_in_header: bool,
}

impl<'s> Query<'s> {
    fn new(source: SourceFile<'s>, language: &'static Nominal, id: ReferenceId) -> Self {
        let (facts, used) = (source.facts, &source.facts[id]);
        let space = match used.role {
            _ if used.receiver == ReceiverForm::New => Space::Type,
            Role::Decorator => Space::Type,
            Role::Key => Space::Any,
            role => Space::of(role),
        };
        let call = (space == Space::Call).then(|| facts.call_of(id)).flatten();
        let (name, call) = (&facts[used.name], call.map(|it| &facts[it]));
        Self { source, language, id, used, name, space, call, is_in_header: false }
    }

    /// Whether it names a function without calling it: `Cart::total`.
    fn is_function_reference(self) -> bool {
        self.used.receiver == ReceiverForm::Path
    }

    /// The uses that follow it in a chain of members.
    fn steps(self) -> impl Iterator<Item = (ReferenceId, &'s Reference)> {
        let facts = self.source.facts;
        std::iter::successors(facts.member_after(self.id), |&(id, _)| facts.member_after(id))
    }
}

/// Where a lookup ended.
#[derive(Clone, Default)]
struct Reached<'s> {
    meaning: Meaning<'s>,
    /// What it is a member of, which need not be written.
    receiver: Option<Value<'s>>,
    /// The value of a member that nobody wrote.
    given: Option<Value<'s>>,
    /// The name was found, but nothing of that name suits the call.
    is_misfit: bool,
}

impl<'s> Reached<'s> {
    fn on(receiver: &Value<'s>, meaning: Meaning<'s>) -> Self {
        Self { receiver: Some(receiver.clone()), ..meaning.into() }
    }

    /// The definitions that it is, or may be.
    fn candidates(&self) -> &[Definition<'s>] {
        match &self.meaning {
            Meaning::OneOf(options) => options,
            meaning => meaning.definitions(),
        }
    }

    fn is_settled(&self) -> bool {
        !self.is_misfit && (self.given.is_some() || !self.candidates().is_empty())
    }

    /// The same, if something out of sight may be meant instead.
    fn doubted_if(mut self, is_in_doubt: bool) -> Self {
        if is_in_doubt && !self.meaning.definitions().is_empty() {
            self.meaning = Meaning::OneOf(self.meaning.definitions().into());
        }
        self
    }
}

impl<'s> From<Meaning<'s>> for Reached<'s> {
    fn from(meaning: Meaning<'s>) -> Self {
        Self { meaning, ..Self::default() }
    }
}

impl<'s> Walk<'_, 's> {
    /// What a use refers to.
    pub(crate) fn nominal_reference(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: ReferenceId,
    ) -> Meaning<'s> {
        self.look_up(Query::new(source, language, id)).meaning
    }

    fn look_up(&mut self, query: Query<'s>) -> Reached<'s> {
        if let (Role::Decorator, Some(suffix)) = (query.used.role, query.language.decorator_suffix)
        {
            let name = self.resolver.keep(&format!("{}{suffix}", query.name));
            let reached = self.look_up_name(Query { name, ..query });
            if reached.is_settled() {
                return reached;
            }
        }
        self.look_up_name(query)
    }

    fn look_up_name(&mut self, query: Query<'s>) -> Reached<'s> {
        let (source, facts) = (query.source, query.source.facts);
        match query.used.origin {
            Origin::Bound(id) => self.local(query, source.definition(id)),
            Origin::Free(scope) => self.bare(query, scope),
            Origin::Member(Expr::Module(import)) => self.imported(query, &facts[import]).into(),
            Origin::Member(Expr::Call(call)) if query.used.role == Role::Key => {
                self.keyword(query, &facts[call]).into()
            }
            Origin::Member(Expr::Node(id)) if let Node::Label(subject, scope) = facts[id] => {
                let subject = self.evaluate(source, subject);
                let reached = match &subject {
                    Value::Library(.., name) if is_constant_type(query.language, name) => {
                        self.bare(query, scope)
                    }
                    _ => self.on_receiver(query, &subject, false),
                };
                let is_absent = matches!(reached.meaning, Meaning::Missing | Meaning::Absent(_));
                if is_absent { Reached::default() } else { reached }
            }
            Origin::Member(base) => {
                let receiver = self.evaluate(source, base);
                if matches!(receiver, Value::Unknown | Value::Foreign(_))
                    && let Some(reached) = self.qualified(query, base)
                {
                    return reached;
                }
                self.on_receiver(query, &receiver, true)
            }
        }
    }

    /// Whether nothing rules out that a use which resolved only to `meaning` refers to `candidate`.
    pub(crate) fn nominal_may_mean(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: ReferenceId,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> bool {
        let query = Query::new(source, language, id);
        match meaning {
            Meaning::OneOf(options) => return options.iter().any(|it| it.is_same(candidate)),
            Meaning::Unknown => {}
            Meaning::Absent(of) if self.ancestors(*of).contains(&Value::Unknown) => {}
            _ => return false,
        }
        let is_member = candidate.owner().is_some()
            || (candidate.has(Flags::EXTENSION) && !bridge::is_of_kin(query, candidate));
        let is_in_reach = match query.used.origin {
            Origin::Member(_) => is_member || matches!(query.space, Space::Type | Space::Any),
            Origin::Free(_) => true,
            Origin::Bound(_) => false,
        };
        let suits_use = match (query.space, candidate.kind()) {
            _ if candidate.has(Flags::CONSTRUCTOR | Flags::UNSCOPED) => false,
            (Space::Any, _) => true,
            (Space::Type, kind) => kind.is_type(),
            (Space::Call, kind) if kind.is_callable() => {
                query.call.is_none_or(|call| self.may_take(query, call, candidate))
            }
            (Space::Call, kind) if kind.is_type() => language.calls_types,
            (Space::Call, _) if candidate.name() != query.name => true,
            (Space::Call, _) => self.is_called_value(query, candidate),
            (_, kind) if kind.is_callable() => {
                query.names_functions() || candidate.name() != query.name
            }
            (_, kind) => kind != Kind::Module,
        };
        is_in_reach
            && suits_use
            && (!candidate.has(Flags::LOCAL) || candidate.file == source.file)
            && self.can_reach(query, candidate)
            && language.sees(self.resolver, source.file, candidate.file)
    }
}

/// Whether a `case` on a value of this type names a constant, and no case of an enumeration.
fn is_constant_type(language: &Nominal, name: &str) -> bool {
    Primitive::named(name).is_some() || (language.converts)(name, "long") == Fit::Surely
}
