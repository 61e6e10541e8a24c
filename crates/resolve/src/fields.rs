//! Every field of a type, and the type that is declared for a place.
//!
//! Inference elsewhere may guess, as a member that it finds is worth following. These answers say
//! what a type lacks, so whatever is not certain leaves them open.

use itertools::Itertools;
use sextant_facts::{
    CallId, Expr, Flags, Key, Kind, Literal, Mapping, Node, Origin, Role, SymbolId,
};
use sextant_index::File;

use super::definition::SourceFile;
use super::library::Family;
use super::meaning::{Meaning, Space};
use super::semantics::Extension;
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Resolver};

/// How many types one answer may visit. Bases can form a cycle.
const MAX_VISITED: u32 = 400;
/// An intersection of unions has a case for each choice of their cases.
const MAX_CASES: usize = 64;

/// The members of a type's instances, or of one case of a union.
#[derive(Clone, Debug, Default)]
pub struct Fields<'s> {
    /// The type, then the others that its members come from.
    pub holders: Vec<Definition<'s>>,
    /// Each name once.
    pub known: Vec<Field<'s>>,
    /// There may be more.
    pub is_open: bool,
}

/// One of [`Fields`].
#[derive(Clone, Copy, Debug)]
pub struct Field<'s> {
    /// Its name.
    pub name: &'s str,
    /// None for a key of a map, and where the cases of a union each declare it.
    pub definition: Option<Definition<'s>>,
    /// A literal must give it.
    pub is_required: bool,
}

impl<'s> Field<'s> {
    /// The field that a member is.
    pub fn of(member: Definition<'s>) -> Self {
        let is_required = !member.has(Flags::OPTIONAL);
        Self { name: member.name(), definition: Some(member), is_required }
    }
}

impl<'s> Fields<'s> {
    fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    /// The field of this name.
    pub fn get(&self, name: &str) -> Option<&Field<'s>> {
        self.known.iter().find(|it| it.name == name)
    }

    /// Whether it surely has no field of this name.
    pub fn lacks(&self, name: &str) -> bool {
        !self.is_open && self.get(name).is_none()
    }

    /// The declaration by whose name people know the type: itself, or the alias, constant or field
    /// whose type it is.
    pub fn named_by(&self) -> Option<Definition<'s>> {
        let owner = *self.holders.first()?;
        if !owner.name().is_empty() {
            return Some(owner);
        }
        let is_named = |id: SymbolId| !owner.facts[owner.facts[id].name].is_empty();
        owner.facts.innermost(owner.symbol().at, is_named).map(|id| Definition { id, ..owner })
    }

    fn with(mut self, other: &Self) -> Self {
        for &field in &other.known {
            match self.known.iter_mut().find(|it| it.name == field.name) {
                Some(own) => own.is_required |= field.is_required,
                None => self.known.push(field),
            }
        }
        self.holders.extend(&other.holders);
        self.is_open |= other.is_open;
        self
    }

    fn require(&mut self, is_required: impl Fn(&Field<'s>) -> bool) {
        self.known.iter_mut().for_each(|it| it.is_required = is_required(it));
    }
}

impl<'s> Resolver<'s> {
    /// Whether a compiler checks the types in a file, as far as the project's settings tell.
    pub fn is_type_checked(&self, file: &'s File) -> bool {
        self.source(file).rules().is_type_checked(self, file)
    }

    /// The fields of a value, for each case of its type. There is at least one case.
    pub fn fields(&self, file: &'s File, value: Expr) -> Vec<Fields<'s>> {
        let mut walk = Walk::new(self);
        let value = walk.evaluate(self.source(file), value);
        Survey::new(&mut walk, false).cases(&value)
    }

    /// The same for an instance of a type.
    pub fn fields_of(&self, of: Definition<'s>) -> Vec<Fields<'s>> {
        let mut walk = Walk::new(self);
        let value = walk.value(of).map(|it| it.as_instance().clone());
        Survey::new(&mut walk, false).cases(&value)
    }

    /// The strings that a field is declared to be one of, if it can be nothing else.
    pub fn choices(&self, field: Definition<'s>) -> Option<Vec<&'s str>> {
        let is_declared = field.kind() == Kind::Field && field.has(Flags::ANNOTATED);
        is_declared.then(|| texts(&Walk::new(self).value(field)))?
    }

    /// The fields of the type that is declared where a literal stands, less the cases that the
    /// literal's strings rule out.
    pub fn wanted_fields(&self, file: &'s File, literal: &Literal) -> Vec<Fields<'s>> {
        let (source, mut walk) = (self.source(file), Walk::new(self));
        let wanted = walk.declared_for(source, literal.wanted);
        let mut cases = Survey::new(&mut walk, true).cases(&wanted);
        let admits = |case: &Fields<'s>, key: &Key| {
            let field = case.get(&source.facts[key.name]).and_then(|it| it.definition);
            field.and_then(|it| self.choices(it)).is_none_or(|all| key.may_be_among(&all))
        };
        for key in &literal.keys {
            if cases.len() > 1 && key.text.is_some() {
                let fitting = cases.iter().filter(|case| admits(case, key));
                let fitting = fitting.cloned().collect_vec();
                if !fitting.is_empty() {
                    cases = fitting;
                }
            }
        }
        cases
    }
}

struct Survey<'w, 'r, 's> {
    walk: &'w mut Walk<'r, 's>,
    /// The value is a literal, so it is no function or string, and a map's keys are its fields.
    is_literal: bool,
    visited: u32,
}

impl<'w, 'r, 's> Survey<'w, 'r, 's> {
    fn new(walk: &'w mut Walk<'r, 's>, is_literal: bool) -> Self {
        Self { walk, is_literal, visited: 0 }
    }

    fn cases(&mut self, value: &Value<'s>) -> Vec<Fields<'s>> {
        let mut cases = Vec::new();
        for option in value.alternatives() {
            self.visited += 1;
            match option {
                _ if self.visited > MAX_VISITED => cases.push(Fields::open()),
                Value::Object(of, arguments) => cases.extend(self.of_type(*of, arguments)),
                Value::Generic(this) if this.kind() == Kind::Class => {
                    cases.extend(self.of_type(*this, &[]))
                }
                Value::Text(_) | Value::Signature(_) if self.is_literal => {}
                Value::Tuple(parts) if self.is_literal && parts.is_empty() => {
                    cases.push(Fields::default())
                }
                Value::Library(Family::Map, ..)
                    if self.is_literal
                        && let Some(keys) = texts(&option.item(0)) =>
                {
                    let field = |name| Field { name, definition: None, is_required: true };
                    let known = keys.into_iter().map(field).collect();
                    cases.push(Fields { known, ..Fields::default() });
                }
                _ => cases.push(Fields::open()),
            }
        }
        if (1..=MAX_CASES).contains(&cases.len()) { cases } else { vec![Fields::open()] }
    }

    fn of_type(&mut self, of: Definition<'s>, arguments: &[Value<'s>]) -> Vec<Fields<'s>> {
        let mut holders = vec![of];
        holders.extend(self.walk.extensions(of).definitions());
        let is_field = |it: &Definition<'s>| {
            matches!(it.kind(), Kind::Field | Kind::Method)
                && !it.has(Flags::STATIC)
                && !it.name().is_empty()
                && of.semantics().constructor != Some(it.name())
        };
        let members = holders.iter().flat_map(|it| it.children()).filter(is_field);
        let known = members.unique_by(|it| it.name()).map(Field::of).collect();
        // What can be called has the members of a function too.
        let is_callable = |it: &Definition<'s>| it.members("").any(|it| it.kind() == Kind::Method);
        let is_open = self.walk.resolver.snapshot.is_partial()
            || holders.iter().any(is_callable)
            || !holders.iter().all(|it| it.kind() == Kind::Module || it.shows_all_members());
        // What a class only implements gives it nothing, so a library's interface hides no member.
        let only_implements = |index: usize| {
            of.kind() == Kind::Class
                && of.semantics().extension == Extension::ByMerging
                && (index > 0 || !of.has(Flags::EXTENDS))
        };
        let is_merged = holders.len() > 1;
        let mut cases = vec![Fields { holders, known, is_open }];
        let bindings = self.walk.bind_arguments(of, arguments);
        for (index, base) in self.walk.bases(of).into_iter().enumerate() {
            if !is_merged && only_implements(index) && !matches!(base, Value::Object(..)) {
                continue;
            }
            let inherited = self.cases(&base.bind(&bindings));
            if cases.len() * inherited.len() > MAX_CASES {
                return vec![Fields::open()];
            }
            let pairs = cases.into_iter().cartesian_product(&inherited);
            cases = pairs.map(|(own, inherited)| own.with(inherited)).collect();
        }
        match of.symbol().value {
            Expr::Node(id) if let Node::Mapped(mapping, keys) = of.facts[id] => {
                let keys = self.walk.instance_of(of.source(), keys).bind(&bindings);
                mapped(cases, mapping, texts(&keys))
            }
            _ => cases,
        }
    }
}

fn mapped<'s>(
    mut cases: Vec<Fields<'s>>,
    mapping: Mapping,
    keys: Option<Vec<&'s str>>,
) -> Vec<Fields<'s>> {
    if matches!(mapping, Mapping::Partial | Mapping::Required) {
        cases.iter_mut().for_each(|case| case.require(|_| mapping == Mapping::Required));
        return cases;
    }
    // These two take a union as a whole, and not case by case.
    let mut whole = cases.iter().fold(Fields::default(), Fields::with);
    whole.require(|field| {
        keys.is_some()
            && cases.iter().all(|case| case.get(field.name).is_some_and(|it| it.is_required))
    });
    if cases.len() > 1 {
        whole.known.iter_mut().for_each(|it| it.definition = None);
    }
    match (mapping, keys) {
        (Mapping::Pick, Some(keys)) => {
            let unseen = |name| Field { name, definition: None, is_required: false };
            let picked = keys.into_iter().map(|it| whole.get(it).copied().unwrap_or(unseen(it)));
            whole.known = picked.collect();
            whole.is_open = false;
        }
        // With an index signature, `Omit` forgets every other field.
        _ if whole.is_open => whole.require(|_| false),
        (_, Some(keys)) => whole.known.retain(|it| !keys.contains(&it.name)),
        (_, None) => {}
    }
    vec![whole]
}

/// The strings that a value may be, if it can be nothing else.
fn texts<'s>(value: &Value<'s>) -> Option<Vec<&'s str>> {
    let text = |it: &Value<'s>| if let Value::Text(text) = it { Some(*text) } else { None };
    value.alternatives().iter().map(text).collect()
}

impl<'s> Walk<'_, 's> {
    /// A value of the type that is declared for a place. Unknown where that type is inferred, and
    /// so would adapt to whatever stands there.
    fn declared_for(&mut self, source: SourceFile<'s>, place: Expr) -> Value<'s> {
        let facts = source.facts;
        let declared = self.deeper(|walk| match place {
            Expr::Reference(id)
                if let (Role::Key, Origin::Member(whole)) = (facts[id].role, facts[id].origin) =>
            {
                let name = &facts[facts[id].name];
                walk.declared_for(source, whole).map(|it| walk.declared_member(source, it, name))
            }
            Expr::Node(id) => match facts[id] {
                Node::Expected(call, position) => walk.declared_argument(source, call, position),
                Node::Element(of) => {
                    walk.declared_for(source, of).map(|it| walk.element(source, it))
                }
                Node::Awaited(of) => walk.declared_for(source, of).awaited(),
                Node::Returned(_) => Value::Unknown,
                _ => walk.evaluate(source, place),
            },
            _ => walk.evaluate(source, place),
        });
        declared.map(|it| match it {
            Value::Generic(_) => Value::Unknown,
            Value::Object(of, _) if of.is_literal_type() => Value::Unknown,
            _ => it.clone(),
        })
    }

    fn declared_member(
        &mut self,
        source: SourceFile<'s>,
        of: &Value<'s>,
        name: &'s str,
    ) -> Value<'s> {
        match (of, self.member(source, of, name, Space::Value)) {
            (Value::Library(Family::Map, ..), _) => of.item(1),
            (_, Meaning::Found(_)) => self.member_value(source, of, name, Space::Value),
            _ if Survey::new(self, true).cases(of).iter().all(|it| it.lacks(name)) => {
                Value::Nothing
            }
            _ => Value::Unknown,
        }
    }

    fn declared_argument(&mut self, source: SourceFile<'s>, id: CallId, position: u8) -> Value<'s> {
        let (call, position) = (&source.facts[id], usize::from(position));
        if call.has_spread {
            return Value::Unknown;
        }
        self.callees(source, call).map(|callee| match callee {
            Value::LibraryMember(..) if position + 1 == usize::from(call.positional) => {
                self.expected(source, id, position)
            }
            Value::Type(instance) if let Value::Object(class, _) = **instance => {
                let name = class.semantics().constructor.unwrap_or_default();
                match self.in_type(class, name, Space::Call) {
                    Meaning::Found(it) if it.bindings().count() == 1 => {
                        self.parameter(callee, position)
                    }
                    _ => Value::Unknown,
                }
            }
            _ => self.as_declared(callee).map(|it| self.parameter(it, position)),
        })
    }

    /// A function as its callers see it: as the type that is written for it, if there is one.
    fn as_declared(&mut self, function: &Value<'s>) -> Value<'s> {
        match function {
            Value::Function(it, _) if it.symbol().bases.len > 0 => {
                Value::either(self.written_bases(*it))
            }
            _ => function.clone(),
        }
    }

    /// What an element of a component must be given. An empty tuple stands for nothing at all.
    pub(crate) fn props(
        &mut self,
        source: SourceFile<'s>,
        component: &Value<'s>,
        member: &'s str,
    ) -> Value<'s> {
        self.as_declared(component).map(|component| match component {
            Value::Function(function, _)
                if function.bindings().filter(|it| it.kind().is_callable()).count() <= 1
                    && function.rules().checks_arity(function.file.dialect()) =>
            {
                match function.children_of_kind(Kind::Parameter).next() {
                    None => Value::Tuple([].into()),
                    Some(it) if it.has(Flags::OPTIONAL) => Value::Unknown,
                    Some(_) => self.parameter(component, 0),
                }
            }
            Value::Signature(_) => self.parameter(component, 0),
            Value::Type(instance) => self.member_value(source, instance, member, Space::Value),
            _ => Value::Unknown,
        })
    }

    /// The value of a member that several parts of an intersection may declare, each in its own way.
    pub(crate) fn in_every_part(
        &mut self,
        receiver: &Value<'s>,
        member: Definition<'s>,
    ) -> Value<'s> {
        let first = self.taken_from(receiver, member);
        let &Value::Object(of, _) = receiver else { return first };
        if member.parent() == Some(of) || member.kind() != Kind::Field {
            return first;
        }
        let ancestors = self.ancestors(of);
        let is_composed = |it: Definition<'_>| it.name().is_empty() && it.symbol().bases.len > 0;
        if !is_composed(of)
            && !ancestors.iter().any(|it| matches!(it, Value::Object(it, _) if is_composed(*it)))
        {
            return first;
        }
        let mut all = vec![first];
        for ancestor in ancestors.iter() {
            match ancestor {
                Value::Object(holder, _) => {
                    let other = holder.members(member.name()).next().filter(|&it| it != member);
                    all.extend(other.map(|it| self.taken_from(receiver, it)));
                }
                _ => all.push(Value::Unknown),
            }
        }
        Value::either(all)
    }
}
