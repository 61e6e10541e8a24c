//! Chooses among overloads: by the number of arguments, and then by their types.

use itertools::Itertools;
use sextant_facts::{Call, CallId, Expr, Flags, Kind, Node, Primitive, ReceiverForm, Reference};
use smallvec::SmallVec;

use super::arrangement::Arrangement;
use super::{FUNCTION, Overloading, Query, RECEIVING, Reached};
use crate::Definition;
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::rules::Fit;
use crate::value::{Bindings, Value};
use crate::walk::{Question, Walk};

/// More overloads than this that all fit are not compared with each other.
const MAX_COMPARED: usize = 64;

/// An argument, as overloads see it.
#[derive(Clone)]
enum Argument<'s> {
    Value(Value<'s>),
    Borrowed(Value<'s>),
    /// A closure that takes from the first number of arguments to the second, or a function's name.
    Function(usize, usize),
}

/// An overload that may take the call.
struct Candidate<'s> {
    function: Definition<'s>,
    /// For each argument, the type that is wanted and whether it is given.
    wanted: SmallVec<[(Value<'s>, Fit); 4]>,
    /// One that surely fits rules out those of later stages.
    stage: usize,
    /// Between two that want the same types, the lesser wins.
    drawbacks: [bool; 3],
}

impl Candidate<'_> {
    fn fit(&self) -> Fit {
        self.wanted.iter().map(|it| it.1).min().unwrap_or(Fit::Surely)
    }
}

impl<'s> Walk<'_, 's> {
    /// The function that a call means, of several namesakes.
    pub(super) fn choose_overload(
        &mut self,
        query: Query<'s>,
        call: &'s Call,
        functions: &[Definition<'s>],
        receiver: Option<&Value<'s>>,
    ) -> Reached<'s> {
        let on = |meaning| Reached { receiver: receiver.cloned(), ..Reached::from(meaning) };
        let any_of = |all: &[Definition<'s>]| match all {
            [one] => Meaning::Found(*one),
            _ => Meaning::OneOf(all.into()),
        };
        let mut arranged = self.arranged(query, call, functions, false);
        if arranged.is_empty() {
            return Reached { is_misfit: true, ..on(any_of(functions)) };
        }
        let may_have_rival = receiver.is_some_and(|receiver| {
            let instance = receiver.as_instance();
            match self.has_unseen(query.language, instance, query.name) {
                Some(has) => has,
                None if self.inherits_only_interfaces(query, instance) => false,
                None => {
                    (query.language.is_common_member)(query.name)
                        || functions
                            .iter()
                            .any(|&it| it.has(Flags::OVERRIDE) && self.overridden(it).is_empty())
                }
            }
        });
        let counted: Definitions<'s> = arranged.iter().map(|it| it.0).collect();
        // The code is taken to compile, so the one function that there is needs no proof.
        let is_hiding = query.language.overloading == Overloading::Phased
            && receiver.is_some()
            && !may_have_rival;
        if is_hiding && let [only] = counted[..] {
            return on(Meaning::Found(only));
        }
        let arguments = self.arguments(query, call, None);
        let mut candidates: Vec<_> = (arranged.drain(..))
            .filter_map(|(function, places)| {
                self.candidate(query, function, &places, &arguments, receiver, false)
            })
            .collect();
        if candidates.is_empty() {
            return Reached { is_misfit: true, ..on(any_of(&counted)) };
        }
        let (meaning, fit) = self.best(query, &mut candidates, &arguments);
        // An override of the library's method is the likeliest of the library's overloads.
        let is_certain =
            fit == Fit::Surely || !may_have_rival || self.has_no_rival(query, &meaning);
        on(meaning).doubted_if(!is_certain)
    }

    /// Whether an instance is of a class that has to define whatever its library's bases declare.
    fn inherits_only_interfaces(&mut self, query: Query<'s>, instance: &Value<'s>) -> bool {
        matches!(instance, Value::Object(of, _) | Value::Generic(of) if !of.has(Flags::ABSTRACT))
            && self.extends_no_library(query, instance)
    }

    /// Whether an instance is of a class whose bases from a library are known to be interfaces.
    pub(super) fn extends_no_library(&mut self, query: Query<'s>, instance: &Value<'s>) -> bool {
        let (Value::Object(of, _) | Value::Generic(of)) = *instance else { return false };
        let has_own_superclass = |walk: &mut Self, class: Definition<'s>| {
            !class.has(Flags::EXTENDS | Flags::IMPLICIT)
                || matches!(walk.written_bases(class).first(), Some(Value::Object(..)))
        };
        query.language.overloading == Overloading::Phased
            && of.kind() == Kind::Class
            && self.lineage(instance).iter().all(|it| match it {
                Value::Object(class, _) => {
                    class.kind() != Kind::Class || has_own_superclass(self, *class)
                }
                _ => true,
            })
    }

    /// Those of the functions that `Cart::add` may mean, going by the type that is wanted of it.
    pub(super) fn referable(
        &mut self,
        query: Query<'s>,
        functions: &[Definition<'s>],
        receiver: Option<&Value<'s>>,
    ) -> Definitions<'s> {
        let (source, language, own) = (query.source, query.language, Expr::Reference(query.id));
        let wanted = self.remember_value(Question::Expression(source, own), |walk| {
            let mut calls = source.facts.calls.iter().enumerate();
            let place = calls.find_map(|(index, call)| {
                Some((
                    CallId::new(index),
                    source.facts[call.arguments].iter().position(|it| *it == own)?,
                ))
            });
            place
                .map(|(call, at)| walk.nominal_expected(source, language, call, at))
                .unwrap_or_default()
        });
        let Some(parts) = self.function_type(language, &wanted) else { return functions.into() };
        let is_on_type = matches!(receiver, Some(Value::Type(of)) if !matches!(**of, Value::Object(of, _) if of.has(Flags::SINGLETON)));
        // None if it takes a varying number of arguments.
        let mut fit = |function: Definition<'s>| {
            let parameters: Definitions<'s> = function.children_of_kind(Kind::Parameter).collect();
            // Taken from its type, a method is passed its receiver first.
            let first = usize::from(is_on_type && !function.has(Flags::STATIC));
            let Some(passed) = parts.get(first..parts.len() - 1) else { return Some(Fit::No) };
            let suits = |(given, &parameter): (&Value<'s>, &Definition<'s>)| {
                let declared = self.declared_type(parameter, function, receiver);
                self.converts(language, given, &declared)
            };
            let is_fixed = !parameters.iter().any(|it| it.has(Flags::VARIADIC | Flags::OPTIONAL));
            is_fixed.then(|| match parameters.len() == passed.len() {
                true => passed.iter().zip(&parameters).map(suits).min().unwrap_or(Fit::Surely),
                false => Fit::No,
            })
        };
        let fits = functions.iter().map(|&it| (it, fit(it))).collect_vec();
        let is_settled = fits.iter().any(|it| it.1 == Some(Fit::Surely));
        let meant = fits.iter().filter(|it| it.1.map_or(!is_settled, |fit| fit != Fit::No));
        let meant: Definitions<'s> = meant.map(|it| it.0).collect();
        if meant.is_empty() { functions.into() } else { meant }
    }

    /// Whether the only namesake that a library can have is the one that this overrides.
    fn has_no_rival(&self, query: Query<'s>, meaning: &Meaning<'s>) -> bool {
        query.source.rules().is_universal_member(query.name)
            && meaning.definitions().iter().all(|it| it.has(Flags::OVERRIDE))
    }

    /// The same for extensions; none if none of them can apply.
    pub(super) fn pick_extension(
        &mut self,
        query: Query<'s>,
        extensions: &[Definition<'s>],
        receiver: &Value<'s>,
    ) -> Option<Reached<'s>> {
        let mut extensions: Definitions<'s> = extensions.into();
        extensions.retain(|it| {
            let suits = match (query.space, it.kind().is_callable()) {
                (Space::Call, true) | (Space::Any | Space::Value, false) => true,
                (Space::Call, false) => self.is_called_value(query, *it),
                (_, is_callable) => is_callable && query.names_functions(),
            };
            suits && self.can_reach(query, *it)
        });
        let call = query.call.filter(|_| extensions.iter().any(|it| it.kind().is_callable()));
        // Some are members of a type, and not of its instances. A library's name may be either.
        let is_on_type = matches!(receiver, Value::Type(_));
        let has_static_ones = query.language.overloading == Overloading::ByConversion;
        if has_static_ones && !matches!(receiver, Value::Foreign(_)) {
            let is_static = |it: Definition<'s>| it.has(Flags::RECEIVER) && it.has(Flags::STATIC);
            extensions.retain(|it| it.children().any(is_static) == is_on_type);
        }
        let receiver = match receiver {
            Value::Type(instance) if query.is_function_reference() || has_static_ones => instance,
            _ => receiver,
        };
        let (arranged, arguments) = match call {
            Some(call) => {
                let arranged = self.arranged(query, call, &extensions, true);
                let arguments = if arranged.is_empty() {
                    SmallVec::new()
                } else {
                    self.arguments(query, call, Some(receiver))
                };
                (arranged, arguments)
            }
            None => {
                let alone = |&it: &Definition<'s>| {
                    let parameters = it.children_of_kind(Kind::Parameter).take(1).collect();
                    (it, Arrangement { parameters, uses_defaults: false, is_variadic: false })
                };
                (
                    extensions.iter().map(alone).collect(),
                    [Argument::Value(receiver.clone())].into_iter().collect(),
                )
            }
        };
        let mut candidates: Vec<_> = (arranged.iter())
            .filter_map(|(function, places)| {
                self.candidate(query, *function, places, &arguments, None, true)
            })
            .collect();
        let applies =
            candidates.iter().any(|it| it.wanted.first().is_some_and(|it| it.1 == Fit::Surely));
        // A library has no reason to give one of its own types a rare name that the project uses too.
        let is_rare = !(query.language.is_common_member)(query.name);
        let is_certain =
            applies || (is_rare && !candidates.iter().any(|it| wraps_namesake(it.function)));
        // A method that is only named is less likely than a property of a library's type.
        let is_named = call.is_none()
            && !query.is_function_reference()
            && extensions.iter().any(|it| it.kind().is_callable());
        let is_certain = is_certain && (!is_named || matches!(receiver, Value::Object(..)));
        (!candidates.is_empty()).then(|| {
            Reached::on(receiver, self.best(query, &mut candidates, &arguments).0)
                .doubted_if(!is_certain)
        })
    }

    /// Whether a call could be of this function, whatever its receiver is.
    pub(super) fn may_take(
        &mut self,
        query: Query<'s>,
        call: &'s Call,
        function: Definition<'s>,
    ) -> bool {
        let is_extended = function.has(Flags::EXTENSION);
        let Some((_, places)) = self.arranged(query, call, &[function], is_extended).pop() else {
            return false;
        };
        let arguments = self.arguments(query, call, is_extended.then_some(&Value::Unknown));
        self.candidate(query, function, &places, &arguments, None, is_extended).is_some()
    }

    /// Whether a call could be of a value, going by its function type if it has one.
    pub(super) fn value_may_take(&mut self, query: Query<'s>, value: &Value<'s>) -> bool {
        let (mut wanted, receiver) = match value {
            // A delegate may have defaults, or take any number of arguments.
            _ if query.language.overloading == Overloading::ByConversion => return true,
            Value::Signature(parts) => (parts.to_vec(), None),
            Value::Library(.., RECEIVING) => (value.item(1).parts().to_vec(), Some(value.item(0))),
            _ => return true,
        };
        let (Some(call), Some(_)) = (query.call, wanted.pop()) else { return true };
        let arguments = self.arguments(query, call, None);
        // Its receiver may be passed first.
        if arguments.len() > wanted.len() {
            wanted.splice(..0, receiver);
        }
        call.keywords.iter().all(|&it| query.source.facts[it].is_empty())
            && arguments.len() == wanted.len()
            && arguments.iter().zip(&wanted).all(|(it, to)| self.suits(query, it, to) != Fit::No)
    }

    /// Whether a call could be of one of a type's constructors.
    pub(super) fn may_construct(
        &mut self,
        query: Query<'s>,
        call: &'s Call,
        of: Definition<'s>,
    ) -> bool {
        let constructors = self.constructors(of);
        match constructors[..] {
            [] => call.arguments.len == 0,
            _ => constructors
                .iter()
                .any(|&it| self.can_reach(query, it) && self.may_take(query, call, it)),
        }
    }

    /// The constructors that are written for a type.
    pub(super) fn constructors(&mut self, of: Definition<'s>) -> Definitions<'s> {
        self.parts(of)
            .flat_map(Definition::children)
            .filter(|it| it.has(Flags::CONSTRUCTOR))
            .collect()
    }

    fn arguments(
        &mut self,
        query: Query<'s>,
        call: &Call,
        receiver: Option<&Value<'s>>,
    ) -> SmallVec<[Argument<'s>; 4]> {
        let (source, facts) = (query.source, query.source.facts);
        let mut arguments: SmallVec<_> =
            receiver.map(|it| Argument::Value(it.clone())).into_iter().collect();
        for index in 0..usize::from(call.positional) + call.keywords.len() {
            let expr = facts[call.arguments].get(index).copied().unwrap_or_default();
            arguments.push(match facts.without_arguments(expr) {
                _ if call.has_spread => Argument::Value(Value::Unknown),
                Expr::Symbol(id) if facts[id].kind.is_callable() => {
                    let parameters = || source.definition(id).children_of_kind(Kind::Parameter);
                    let required = parameters()
                        .filter(|it| !it.has(Flags::OPTIONAL | Flags::VARIADIC))
                        .count();
                    let is_open = parameters().any(|it| it.has(Flags::VARIADIC));
                    Argument::Function(
                        required,
                        if is_open { usize::MAX } else { parameters().count() },
                    )
                }
                Expr::Reference(id)
                    if matches!(facts[id].receiver, ReceiverForm::Path | ReceiverForm::New) =>
                {
                    Argument::Function(0, usize::MAX)
                }
                Expr::Node(id) if let Node::Borrowed(inner) = facts[id] => {
                    Argument::Borrowed(self.evaluate(source, inner))
                }
                _ => match self.evaluate(source, expr) {
                    Value::Function(..) => Argument::Function(0, usize::MAX),
                    value => Argument::Value(value),
                },
            });
        }
        arguments
    }

    /// None if some argument surely does not suit.
    fn candidate(
        &mut self,
        query: Query<'s>,
        function: Definition<'s>,
        places: &Arrangement<'s>,
        arguments: &[Argument<'s>],
        receiver: Option<&Value<'s>>,
        is_extended: bool,
    ) -> Option<Candidate<'s>> {
        let is_rest = |it: &&Definition<'s>| it.has(Flags::VARIADIC);
        let is_named = |parameter: &Definition<'s>| {
            let mut keywords = query.call.into_iter().flat_map(|it| &it.keywords);
            keywords.any(|&it| query.source.facts[it] == *parameter.name())
        };
        let may_pass_array =
            places.parameters.iter().filter(is_rest).exactly_one().is_ok_and(|it| {
                query.language.overloading != Overloading::BySpecificity || is_named(it)
            });
        let (mut wanted, mut is_packed, mut is_boxed) =
            (SmallVec::new(), places.is_variadic, false);
        for (index, (&parameter, argument)) in places.parameters.iter().zip(arguments).enumerate() {
            let is_lent = matches!(argument, Argument::Borrowed(_));
            if is_lent != parameter.has(Flags::BY_REFERENCE) && !(is_extended && index == 0) {
                return None;
            }
            let mut declared = self.declared_type(parameter, function, receiver);
            let mut fit = match parameter.has(Flags::VARIADIC) && !may_pass_array {
                true => Fit::No,
                false => self.suits(query, argument, &declared),
            };
            if parameter.has(Flags::VARIADIC) {
                is_packed = fit == Fit::No;
                let item = declared.item(0);
                match (fit, self.suits(query, argument, &item)) {
                    (Fit::No, packed) => (declared, fit) = (item, packed),
                    (Fit::Maybe, Fit::Maybe | Fit::Surely) => declared = Value::Unknown,
                    _ => {}
                }
            }
            if fit == Fit::No {
                return None;
            }
            is_boxed |=
                matches!(argument, Argument::Value(given) if needs_boxing(given, &declared));
            wanted.push((declared, fit));
        }
        let stage = match query.language.overloading {
            Overloading::Phased if is_packed => 2,
            Overloading::Phased => usize::from(is_boxed),
            Overloading::ByConversion => receiver.map_or(0, |it| self.distance(it, function)),
            Overloading::BySpecificity => 0,
        };
        let is_generic = !self.type_parameters(function).is_empty();
        Some(Candidate {
            function,
            wanted,
            stage,
            drawbacks: [is_generic, is_packed, places.uses_defaults],
        })
    }

    /// How far up from a receiver a method is first declared.
    fn distance(&mut self, receiver: &Value<'s>, method: Definition<'s>) -> usize {
        let first = if method.has(Flags::OVERRIDE) {
            self.overridden(method).into_iter().find(|it| !it.has(Flags::OVERRIDE))
        } else {
            Some(method)
        };
        let Some(owner) = first.and_then(Definition::owner) else { return usize::MAX };
        let lineage = self.lineage(receiver.as_instance());
        // The interfaces that a type inherits are no further away than each other.
        let is_owner = |it: &Value<'s>| matches!(it, Value::Object(it, _) if it.is_same(owner));
        match lineage.iter().position(is_owner) {
            Some(1..) if owner.kind() == Kind::Interface => usize::MAX,
            position => position.unwrap_or_default(),
        }
    }

    fn suits(&mut self, query: Query<'s>, argument: &Argument<'s>, wanted: &Value<'s>) -> Fit {
        let language = query.language;
        match argument {
            Argument::Value(Value::Generic(parameter))
                if wanted != &Value::Generic(*parameter) && is_in_scope(query, *parameter) =>
            {
                match self.bounds(*parameter) {
                    Value::Unknown => self.converts(language, &Primitive::Object.into(), wanted),
                    bounds => bounds
                        .alternatives()
                        .iter()
                        .map(|it| self.converts(language, it, wanted))
                        .max()
                        .unwrap_or_default(),
                }
            }
            Argument::Value(given) => self.converts(language, given, wanted),
            Argument::Borrowed(_) if wanted.is_generic() => Fit::Surely,
            Argument::Borrowed(given) => self.same_type(language, given, wanted),
            Argument::Function(least, most) => match (self.function_type(language, wanted), wanted)
            {
                (Some(parts), _) if !(*least..=*most).contains(&(parts.len() - 1)) => Fit::No,
                (Some(_), _) if *most == usize::MAX => Fit::Maybe,
                (Some(_), _) => Fit::Surely,
                (None, Value::Library(.., name)) if !name.is_empty() => {
                    (language.converts)(FUNCTION, name)
                }
                (None, Value::Object(of, _))
                    if of.kind() != Kind::Interface
                        || language.overloading == Overloading::ByConversion =>
                {
                    Fit::No
                }
                (None, _) => Fit::Maybe,
            },
        }
    }

    /// The candidate that wins, or those that may, and how well the winner is known to fit.
    fn best(
        &mut self,
        query: Query<'s>,
        candidates: &mut Vec<Candidate<'s>>,
        arguments: &[Argument<'s>],
    ) -> (Meaning<'s>, Fit) {
        // An argument that all of them want alike cannot tell them apart.
        let is_telling = |index: usize| {
            candidates.iter().any(|it| {
                it.wanted[index].0 != candidates[0].wanted[index].0
                    || it.wanted[index].0 == Value::Unknown
            })
        };
        let count = candidates.iter().map(|it| it.wanted.len()).min().unwrap_or_default();
        let telling: SmallVec<[usize; 4]> = (0..count).filter(|&it| is_telling(it)).collect();
        let is_sure =
            |it: &Candidate<'s>| telling.iter().all(|&index| it.wanted[index].1 == Fit::Surely);
        if let Some(stage) = candidates.iter().filter(|it| is_sure(it)).map(|it| it.stage).min() {
            candidates.retain(|it| it.stage <= stage);
        }
        let mut standing = Vec::new();
        for other in candidates.iter() {
            let mut rivals = candidates.iter().take(MAX_COMPARED).filter(|it| {
                it.function != other.function && it.stage <= other.stage && is_sure(it)
            });
            if !rivals.any(|it| self.beats(query, it, other, &telling, arguments)) {
                standing.push(other);
            }
        }
        match standing[..] {
            [one] => (Meaning::Found(one.function), one.fit()),
            [] => (Meaning::OneOf(candidates.iter().map(|it| it.function).collect()), Fit::Maybe),
            _ => (Meaning::OneOf(standing.iter().map(|it| it.function).collect()), Fit::Maybe),
        }
    }

    /// Whether `one` is surely chosen over `other`, should both fit.
    fn beats(
        &mut self,
        query: Query<'s>,
        one: &Candidate<'s>,
        other: &Candidate<'s>,
        telling: &[usize],
        arguments: &[Argument<'s>],
    ) -> bool {
        let language = query.language;
        let (mut is_better, mut is_more_specific) = (false, false);
        for &index in telling {
            let given = match &arguments[index] {
                Argument::Value(given) | Argument::Borrowed(given) => given.clone(),
                Argument::Function(..) => Value::Unknown,
            };
            let written = [one, other].map(|it| &it.wanted[index].0);
            let [ours, theirs] = [one, other].map(|it| {
                // Its type parameters are whatever it is given.
                let (wanted, mut bindings) = (&it.wanted[index].0, Bindings::new());
                if language.overloading == Overloading::ByConversion && wanted.is_generic() {
                    self.learn(language, wanted, &given, &mut bindings);
                    bindings.retain(|(parameter, _)| parameter.parent() == Some(it.function));
                }
                match wanted {
                    Value::Generic(parameter)
                        if language.overloading == Overloading::ByConversion
                            && parameter.parent() == Some(it.function) =>
                    {
                        given.clone()
                    }
                    _ => wanted.bind(&bindings),
                }
            });
            if self.same_type(language, &ours, &theirs) == Fit::Surely {
                let [is_bare, is_rival_bare] = written.map(|it| matches!(it, Value::Generic(_)));
                is_more_specific |= is_rival_bare && !is_bare;
                continue;
            }
            let is_exact =
                |walk: &mut Self, wanted| walk.same_type(language, &given, wanted) == Fit::Surely;
            let is_narrower = |walk: &mut Self, a, b| walk.converts(language, a, b) == Fit::Surely;
            if is_exact(self, &theirs)
                || !(is_exact(self, &ours) || is_narrower(self, &ours, &theirs))
            {
                return false;
            }
            is_better |= is_exact(self, &ours) || !is_narrower(self, &theirs, &ours);
        }
        is_better
            || one.drawbacks < other.drawbacks
            || (one.drawbacks == other.drawbacks && is_more_specific)
    }
}

/// Whether an extension calls a member of its own name, which its receiver then probably has.
pub(super) fn wraps_namesake(extension: Definition<'_>) -> bool {
    let (facts, symbol) = (extension.facts, extension.symbol());
    let is_namesake = |it: &&Reference| it.name == symbol.name && it.receiver.is_dotted();
    facts.references.iter().filter(is_namesake).any(|it| symbol.span.contains(it.at))
}

fn is_in_scope(query: Query<'_>, parameter: Definition<'_>) -> bool {
    let holds_use = |it: Definition<'_>| it.symbol().span.contains(query.used.at);
    parameter.kind() == Kind::TypeParameter
        && parameter.file == query.source.file
        && parameter.parent().is_some_and(holds_use)
}

fn needs_boxing(given: &Value<'_>, wanted: &Value<'_>) -> bool {
    let is_known = |it: &Value<'_>| match it {
        Value::Library(.., name) => !name.is_empty(),
        it => matches!(it, Value::Object(..) | Value::Generic(_)),
    };
    is_known(given) && is_known(wanted) && given.is_unboxed() != wanted.is_unboxed()
}
