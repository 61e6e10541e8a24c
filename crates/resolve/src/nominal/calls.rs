//! What a call returns, what it wants of each argument, and which function it binds to.

use itertools::Itertools;
use sextant_facts::{Call, CallId, Expr, Flags, Kind, Node, ReceiverForm, Role};

use super::members::has_accessor;
use super::{Nominal, Query, RECEIVING, Reached};
use crate::definition::SourceFile;
use crate::library::{Family, Shape};
use crate::meaning::{Meaning, Space};
use crate::value::{Bindings, Value, Values};
use crate::walk::Walk;
use crate::{Callee, Definition};

/// A call, with the name by which it reaches its function.
#[derive(Clone, Copy)]
struct Site<'s> {
    query: Query<'s>,
    call: &'s Call,
}

impl<'s> Site<'s> {
    /// `this(..)` has no name, and borrows some reference of its file for a place to look from.
    fn new(source: SourceFile<'s>, language: &'static Nominal, call: &'s Call) -> Option<Self> {
        let facts = source.facts;
        let id = facts.called(call).or_else(|| {
            let Expr::Symbol(class) = call.callee else { return None };
            facts.references().find(|(_, it)| facts[class].span.contains(it.at)).map(|it| it.0)
        })?;
        Some(Self { query: Query { call: Some(call), ..Query::new(source, language, id) }, call })
    }

    /// Whether an argument is a closure or a function's name, which depends on what is wanted of it.
    fn is_function(self, argument: Expr) -> bool {
        match argument {
            Expr::Reference(id) => self.query.source.facts[id].receiver == ReceiverForm::Path,
            _ => matches!(argument, Expr::Symbol(_)),
        }
    }

    fn arguments(self) -> &'s [Expr] {
        &self.query.source.facts[self.call.arguments]
    }
}

impl<'s> Walk<'_, 's> {
    pub(crate) fn nominal_call(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: CallId,
    ) -> Value<'s> {
        let call = &source.facts[id];
        let Some(site) = Site::new(source, language, call) else {
            let callee = self.evaluate(source, call.callee);
            return self
                .function_type(language, &callee)
                .and_then(|mut it| it.pop())
                .unwrap_or_default();
        };
        let callees = self.called(site);
        // Overloads that cannot be told apart may still agree on their result.
        let results = callees.iter().map(|it| self.deeper(|walk| walk.returned(site, it)));
        results.collect_vec().into_iter().all_equal_value().unwrap_or_default()
    }

    /// What the callee of a call wants as the argument at `position`.
    pub(crate) fn nominal_expected(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: CallId,
        position: usize,
    ) -> Value<'s> {
        let Some(site) = Site::new(source, language, &source.facts[id]) else {
            return Value::Unknown;
        };
        let mut callees = self.called(site);
        if let [Value::Type(instance)] = &callees[..] {
            let reached = self.constructor_for(site, instance);
            callees = functions(&reached);
        }
        let wanted = callees.iter().map(|callee| match callee {
            Value::Function(function, receiver) => {
                let is_extended = is_extended(*function, receiver.as_deref());
                let places = self.arrange(site.query, site.call, *function, is_extended);
                let Some(parameter) = places
                    .and_then(|it| it.parameters.get(position + usize::from(is_extended)).copied())
                else {
                    return Value::Unknown;
                };
                let declared = self.declared_type(parameter, *function, receiver.as_deref());
                let declared =
                    if parameter.has(Flags::VARIADIC) { declared.item(0) } else { declared };
                self.inferred(site, callee, declared, position)
            }
            Value::LibraryMember(receiver, name) => self.wanted_by_library(site, receiver, name),
            Value::Foreign(function) => {
                self.wanted_by_library(site, &Value::Unknown, function.name)
            }
            _ => self
                .function_type(language, callee)
                .and_then(|it| it.into_iter().nth(position))
                .unwrap_or_default(),
        });
        match Value::either(wanted.collect_vec()) {
            Value::Nothing => Value::Unknown,
            wanted => wanted,
        }
    }

    /// The function that a call runs or, if none takes its arguments, the one that comes closest.
    pub(crate) fn nominal_callee(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: CallId,
    ) -> Option<Callee<'s>> {
        let site = Site::new(source, language, &source.facts[id])?;
        let mut reached = self.look_up(site.query);
        if let Expr::Symbol(class) = site.call.callee {
            reached.meaning = Meaning::Found(source.definition(class));
        }
        if let Meaning::Found(of) = reached.meaning
            && of.kind().is_type()
        {
            let instance = Value::object(of);
            reached = self.constructor_for(site, &instance);
            let is_implied = of.kind() == Kind::Struct && site.call.arguments.len == 0;
            if !reached.is_settled() && (is_implied || self.may_gain(of, of.name())) {
                return None;
            }
            if reached.candidates().is_empty() {
                return (of.kind() == Kind::Class)
                    .then_some(Callee { function: of, is_bound: true });
            }
        }
        let (functions, given) = (reached.candidates(), site.arguments().len());
        let function = match reached.meaning {
            Meaning::Found(function) if !reached.is_misfit => function,
            _ if !reached.is_misfit
                || !self.arranged(site.query, site.call, functions, false).is_empty() =>
            {
                return None;
            }
            _ => *functions
                .iter()
                .min_by_key(|it| it.children_of_kind(Kind::Parameter).count().abs_diff(given))?,
        };
        let is_bound = is_extended(function, reached.receiver.as_ref());
        function.kind().is_callable().then_some(Callee { function, is_bound })
    }

    /// A parameter that refuses the type of its argument, if no overload takes the call.
    pub(crate) fn nominal_refusal(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        id: CallId,
    ) -> Option<Definition<'s>> {
        let call = &source.facts[id];
        let name = source.facts.called(call)?;
        let query = Query { call: Some(call), ..Query::new(source, language, name) };
        let reached = self.look_up(query);
        let functions = match reached.meaning {
            Meaning::Found(of) if of.kind().is_type() && !self.may_gain(of, of.name()) => {
                self.constructors(of)
            }
            _ => reached.candidates().into(),
        };
        // Where only one overload takes so many arguments, it is found without a look at them.
        let is_weighed = matches!(reached.meaning, Meaning::Found(_)) || reached.is_misfit;
        let is_plain = |it: &Definition<'s>| it.kind().is_callable() && !it.has(Flags::EXTENSION);
        if !is_weighed || !functions.iter().all(is_plain) {
            return None;
        }
        let parameter = self.refused_by_all(query, call, &functions)?;
        let receiver = reached.receiver.filter(|_| query.space == Space::Call);
        let is_closed =
            receiver.is_none_or(|it| self.may_be_unseen(query, it.as_instance()) == Some(false));
        is_closed.then_some(parameter)
    }

    /// The parameter that a named argument means, or the property that it declares.
    pub(super) fn keyword(&mut self, query: Query<'s>, call: &'s Call) -> Meaning<'s> {
        let Some(site) = Site::new(query.source, query.language, call) else {
            return Meaning::Unknown;
        };
        let mut callees = self.called(site);
        if let [Value::Type(instance)] = &callees[..] {
            callees = functions(&self.constructor_for(site, instance));
        }
        let named = callees.iter().filter_map(|callee| {
            let function = match callee {
                Value::Function(function, _) => function,
                // A generated copy of a record takes its fields.
                Value::Signature(parts) if let [Value::Object(of, _)] = &parts[..] => {
                    return of.members(query.name).find(|it| it.kind() == Kind::Field);
                }
                _ => return None,
            };
            let parameter = function.members(query.name).find(|it| it.kind() == Kind::Parameter)?;
            let is_twin = |it: &Definition<'s>| {
                it.kind() == Kind::Field && it.symbol().at == parameter.symbol().at
            };
            function.owner().and_then(|it| it.members(query.name).find(is_twin)).or(Some(parameter))
        });
        match (&named.collect_vec()[..], &callees[..]) {
            ([one], [_]) => Meaning::Found(*one),
            ([], [Value::Foreign(_)]) => Meaning::External(None),
            ([], _) => Meaning::Unknown,
            (several, _) => Meaning::OneOf(several.into()),
        }
    }

    /// What a call may call: each overload that cannot be ruled out, or one value.
    fn called(&mut self, site: Site<'s>) -> Vec<Value<'s>> {
        let (query, facts) = (site.query, site.query.source.facts);
        let value = match site.call.callee {
            Expr::Node(id) if let Node::Super(class) = facts[id] => self
                .bases(query.source.definition(class))
                .into_iter()
                .next()
                .unwrap_or_default()
                .into_type(),
            Expr::Symbol(class) => self.bounds(query.source.definition(class)).into_type(),
            callee if query.space == Space::Type => {
                self.instance_of(query.source, callee).into_type()
            }
            callee => {
                let reached = self.look_up(query);
                match reached.candidates() {
                    _ if let Some(given) = &reached.given => {
                        Value::Signature([given.clone()].into())
                    }
                    [field] if is_accessed(query, *field) => {
                        // A setter that returns anything returns its receiver.
                        let value = if site.arguments().is_empty() {
                            self.value_reached(query, &reached)
                        } else {
                            reached.receiver.clone().unwrap_or_default()
                        };
                        Value::Signature([value].into())
                    }
                    [of] if of.kind().is_type() && !of.has(Flags::SINGLETON) => {
                        self.evaluate(query.source, callee)
                    }
                    // The library's own method is as likely as an extension that is in doubt.
                    [first, ..]
                        if let (
                            Meaning::OneOf(_),
                            Some(of @ (Value::Library(..) | Value::Foreign(_))),
                        ) = (&reached.meaning, &reached.receiver)
                            && first.has(Flags::EXTENSION)
                            && (query.language.is_common_member)(query.name) =>
                    {
                        Value::LibraryMember(of.clone().into(), query.name)
                    }
                    // So it is where the receiver's type is one of several.
                    [first, ..]
                        if reached.receiver.is_none()
                            && matches!(reached.meaning, Meaning::OneOf(_))
                            && first.has(Flags::EXTENSION)
                            && (query.language.is_common_member)(query.name) =>
                    {
                        Value::Unknown
                    }
                    all if !all.is_empty() && all.iter().all(|it| it.kind().is_callable()) => {
                        return functions(&reached);
                    }
                    _ => self.value_reached(query, &reached),
                }
            }
        };
        vec![value]
    }

    fn constructor_for(&mut self, site: Site<'s>, instance: &Value<'s>) -> Reached<'s> {
        let Value::Object(of, _) = *instance else { return Reached::default() };
        let mut constructors = self.constructors(of);
        if constructors.iter().any(|&it| self.can_reach(site.query, it)) {
            constructors.retain(|it| self.can_reach(site.query, *it));
        }
        if constructors.is_empty() {
            return Reached::default();
        }
        // No constructor is inherited, so the lookup is of a name that no base can have.
        let query = Query { name: "", ..site.query };
        self.choose_overload(query, site.call, &constructors, Some(instance))
    }

    fn returned(&mut self, site: Site<'s>, callee: &Value<'s>) -> Value<'s> {
        let (source, language) = (site.query.source, site.query.language);
        match callee {
            Value::Type(instance) => match &**instance {
                Value::Object(of, arguments)
                    if arguments.is_empty() && !self.type_parameters(*of).is_empty() =>
                {
                    let own = self.bounds(*of);
                    let [constructor] = &functions(&self.constructor_for(site, instance))[..]
                    else {
                        return (**instance).clone();
                    };
                    let is_own = |it: Definition<'s>| it.parent() == Some(*of);
                    self.inferred(site, constructor, own, usize::MAX)
                        .substitute(&mut |it| is_own(it).then_some(Value::Unknown))
                }
                instance => instance.clone(),
            },
            Value::Function(function, receiver) => {
                let mut result = self.result(*function);
                if let Some(receiver) = receiver {
                    result = self.specialise(result, *function, receiver);
                }
                self.inferred(site, callee, result, usize::MAX)
            }
            Value::Foreign(function) => match (source.library().function)(*function) {
                Some(shape) => self.shaped(site, shape, &Value::Unknown),
                None if language.calls_types && function.name.starts_with(char::is_uppercase) => {
                    self.instance_of(source, site.call.callee)
                }
                None => self.opaque(site),
            },
            Value::LibraryMember(receiver, name) => {
                let is_invoked = source.library().call.contains(name);
                match self.function_type(language, receiver).filter(|_| is_invoked) {
                    Some(mut parts) => parts.pop().unwrap_or_default(),
                    None => match self.library_shape(source, receiver, name) {
                        Some((shape, of)) => self.shaped(site, shape, &of),
                        None if receiver.is_plain() => self.opaque(site),
                        None => Value::Unknown,
                    },
                }
            }
            _ => match self
                .function_type(language, callee)
                .filter(|_| !matches!(callee, Value::Object(..)))
            {
                Some(mut parts) => parts.pop().unwrap_or_default(),
                None => self.through(source, callee, source.library().call).unwrap_or_default(),
            },
        }
    }

    /// A shape's value. Type arguments that are written tell more than it does.
    fn shaped(&mut self, site: Site<'s>, shape: Shape, receiver: &Value<'s>) -> Value<'s> {
        let (source, written) = (site.query.source, self.type_arguments(site));
        if let (Some(family), [wanted]) =
            ((source.library().returns_type_argument)(site.query.name), &written[..])
        {
            return family.apply([wanted.clone()].into());
        }
        // A method's name, passed as a function, looks like any other value.
        let hides_functions = matches!(shape, Shape::ByClosures(_))
            && !source.semantics().fields_and_methods_are_apart
            && !site.arguments().iter().all(|&it| site.is_function(it));
        match self.shape(source, shape, receiver, site.arguments()) {
            _ if hides_functions => Value::Unknown,
            Value::Library(family, items, name)
                if matches!(receiver, Value::Unknown)
                    && !written.is_empty()
                    && written.len() == items.len() =>
            {
                Value::Library(family, written, name)
            }
            value => value,
        }
    }

    /// What a library's function gives that no table knows: nothing of the project's, unless it is
    /// given something of it.
    fn opaque(&mut self, site: Site<'s>) -> Value<'s> {
        let (source, written) = (site.query.source, self.type_arguments(site));
        if let (Some(family), [wanted]) =
            ((source.library().returns_type_argument)(site.query.name), &written[..])
        {
            return family.apply([wanted.clone()].into());
        }
        let is_plain = written.iter().all(Value::is_plain)
            && site.arguments().iter().all(|&it| self.evaluate(source, it).is_plain());
        if is_plain { Value::plain() } else { Value::Unknown }
    }

    fn wanted_by_library(&mut self, site: Site<'s>, receiver: &Value<'s>, name: &str) -> Value<'s> {
        let (source, library) = (site.query.source, site.query.source.library());
        // The closure itself must not be asked, for it is waiting on this answer.
        let earlier = site.arguments().split(|&it| site.is_function(it)).next().unwrap_or_default();
        if let Some(shape) = (site.query.language.gives_receiver)(name) {
            let parts = [
                self.shape(source, shape, receiver, earlier),
                Value::Signature([Value::Unknown].into()),
            ];
            return Value::Library(Family::Other, parts.into(), RECEIVING);
        }
        let (passed, of) = match self.structure(receiver) {
            Some(structure @ Value::Library(family, ..)) if (library.stores)(family, name) => {
                return structure.parts().last().cloned().unwrap_or_default();
            }
            Some(structure @ Value::Library(family, ..))
                if !(library.passes)(family, name).is_empty() =>
            {
                ((library.passes)(family, name), structure)
            }
            _ => ((library.passes)(Family::Other, name), receiver.clone()),
        };
        // A closure with more parameters is for an overload that the tables do not describe.
        let takes_more = |it: &Expr| matches!(*it, Expr::Symbol(id) if source.definition(id).children_of_kind(Kind::Parameter).count() > passed.len());
        if passed.is_empty() || site.arguments().iter().any(takes_more) {
            return Value::Unknown;
        }
        let passed = passed.iter().map(|&shape| self.shape(source, shape, &of, earlier));
        Value::Signature(passed.chain([Value::Unknown]).collect())
    }

    fn type_arguments(&mut self, site: Site<'s>) -> Values<'s> {
        let (source, used) = (site.query.source, site.query.used);
        match site.call.callee {
            Expr::Node(id)
                if let Node::Apply(_, written) = source.facts[id]
                    && used.role == Role::Call
                    && used.receiver != ReceiverForm::New =>
            {
                self.instances_of(source, written)
            }
            _ => Values::default(),
        }
    }

    /// `declared`, with the callee's type parameters filled in from the call. Closures from the
    /// position `asking` on are left out, as they wait on the answer.
    fn inferred(
        &mut self,
        site: Site<'s>,
        callee: &Value<'s>,
        declared: Value<'s>,
        asking: usize,
    ) -> Value<'s> {
        let (Value::Function(function, receiver), true) = (callee, declared.is_generic()) else {
            return declared;
        };
        let (source, function, receiver) = (site.query.source, *function, receiver.as_deref());
        let generic =
            function.owner().filter(|_| function.has(Flags::CONSTRUCTOR)).unwrap_or(function);
        if self.type_parameters(generic).is_empty() {
            return declared;
        }
        let written = self.type_arguments(site);
        let mut bindings = self.bind_arguments(generic, &written);
        let extended = receiver.filter(|_| is_extended(function, receiver));
        let places = self.arrange(site.query, site.call, function, extended.is_some());
        let mut parameters = places.map(|it| it.parameters).unwrap_or_default().into_iter();
        if let Some((given, parameter)) = extended.and_then(|it| Some((it, parameters.next()?))) {
            let wanted = self.value(parameter);
            self.learn(site.query.language, &wanted, given, &mut bindings);
        }
        for (index, (parameter, &argument)) in parameters.zip(site.arguments()).enumerate() {
            let mut wanted = self.declared_type(parameter, function, receiver);
            let waits = index == asking || (index > asking && site.is_function(argument));
            if wanted.is_generic() && !waits {
                let given = self.evaluate(source, argument);
                if parameter.has(Flags::VARIADIC)
                    && !matches!(given, Value::Library(.., super::ARRAY))
                {
                    wanted = wanted.item(0);
                }
                self.learn(site.query.language, &wanted, &given, &mut bindings);
            }
        }
        bindings.retain(|(parameter, _)| parameter.parent() == Some(generic));
        declared.bind(&bindings)
    }

    /// Learns the type parameters in `wanted` from the value that is given for it.
    pub(super) fn learn(
        &mut self,
        language: &Nominal,
        wanted: &Value<'s>,
        given: &Value<'s>,
        bindings: &mut Bindings<'s>,
    ) {
        match (wanted, given) {
            (_, Value::Foreign(_) | Value::Library(.., ""))
                if !matches!(wanted, Value::Generic(_)) => {}
            (_, Value::Function(..) | Value::Type(_))
                if let Some(parts) = self.function_type(language, wanted) =>
            {
                let result = match given {
                    Value::Function(function, _) => self.result(*function),
                    _ => given.as_instance().clone(),
                };
                parts.last().into_iter().for_each(|it| it.learn(&result, bindings));
            }
            (Value::Generic(_), _) => wanted.learn(given, bindings),
            _ => {
                let is_comparable = |it: &&Value<'s>| match (wanted, it) {
                    (Value::Library(Family::Other, _, ours), Value::Library(.., theirs)) => {
                        ours == theirs
                    }
                    _ => true,
                };
                self.lineage(given)
                    .iter()
                    .filter(is_comparable)
                    .for_each(|it| wanted.learn(it, bindings));
            }
        }
    }
}

/// Whether a call that has reached a field is one of its getter or setter.
fn is_accessed(query: Query<'_>, field: Definition<'_>) -> bool {
    has_accessor(field)
        || (field.kind() == Kind::Field
            && (field.name() != query.name || !query.language.calls_values))
}

fn functions<'s>(reached: &Reached<'s>) -> Vec<Value<'s>> {
    let receiver = reached.receiver.clone().map(std::sync::Arc::new);
    reached.candidates().iter().map(|&it| Value::Function(it, receiver.clone())).collect()
}

/// Whether a function is used as a member of its first parameter, and not of the type that holds it.
pub(super) fn is_extended(function: Definition<'_>, receiver: Option<&Value<'_>>) -> bool {
    let is_holder = |it: &Value<'_>| match (it.as_instance(), function.owner()) {
        (Value::Object(of, _) | Value::Generic(of), Some(owner)) => {
            function.has(Flags::STATIC) && of.is_same(owner)
        }
        _ => false,
    };
    function.has(Flags::EXTENSION) && receiver.is_some_and(|it| !is_holder(it))
}
