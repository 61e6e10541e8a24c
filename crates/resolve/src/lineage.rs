//! What a type inherits from, and the type arguments that pass along the way.

use std::sync::Arc;

use sextant_facts::{Expr, Flags, Kind, Node};

use super::Definition;
use super::definition::SourceFile;
use super::library::{Family, Foreign};
use super::meaning::Space;
use super::members::Definitions;
use super::value::{Bindings, Value, Values, bound};
use super::walk::{Question, Walk};

/// Real hierarchies have a few dozen at most.
pub(crate) const MAX_ANCESTORS: usize = 128;

impl<'s> Walk<'_, 's> {
    /// Instances of everything that a type inherits from, in the order they are searched.
    pub(crate) fn ancestors(&mut self, of: Definition<'s>) -> Values<'s> {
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
    pub fn lineage(&mut self, value: &Value<'s>) -> Vec<Value<'s>> {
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

    pub(crate) fn bases(&mut self, of: Definition<'s>) -> Vec<Value<'s>> {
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
        if let Some(name) = of.semantics().nominal.and_then(|it| (it.implied_base)(of)) {
            bases.push(Value::plain().named(name));
        }
        for &extension in self.extensions(of).definitions() {
            for base in self.written_bases(extension) {
                bases.push(match base {
                    // A library trait is generic over its associated types: `Item`, `Target`.
                    Value::Library(family, ..)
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
    pub fn written_bases(&mut self, of: Definition<'s>) -> Vec<Value<'s>> {
        let mut bases = Vec::new();
        for &base in &of.facts[of.symbol().bases] {
            let head = self.evaluate(of.source(), of.facts.without_arguments(base));
            let family = match head {
                Value::Foreign(base) => (of.source().library().family)(base),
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

    /// The library's types that a type and its ancestors name as bases, less the markers. None if
    /// some base is neither one of those nor the project's.
    pub fn library_bases(&mut self, of: Definition<'s>) -> Option<Vec<Foreign<'s>>> {
        let mut found = Vec::new();
        for heir in self.lineage(&Value::object(of)) {
            let Value::Object(heir, _) = heir else { continue };
            for &base in &heir.facts[heir.symbol().bases] {
                match self.evaluate(heir.source(), heir.facts.without_arguments(base)) {
                    Value::Foreign(base) => found.push(base),
                    Value::Type(base) if matches!(*base, Value::Object(..)) => {}
                    _ => return None,
                }
            }
        }
        found.retain(|&base| (of.rules().library().family)(base) != Family::Marker);
        Some(found)
    }

    /// What is known of an instance of a type parameter.
    pub(crate) fn bounds(&mut self, parameter: Definition<'s>) -> Value<'s> {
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

    pub(crate) fn type_parameters(&mut self, of: Definition<'s>) -> Definitions<'s> {
        // An anonymous type is generic over the parameters of the declaration that it is written in.
        let borrows_them = |it: &Definition<'s>| {
            it.kind() == Kind::Variant || (it.kind() == Kind::Interface && it.has(Flags::IMPLICIT))
        };
        let mut around = std::iter::successors(Some(of), |it| it.parent());
        let of = around.find(|it| !borrows_them(it)).unwrap_or(of);
        let mut parameters: Definitions<'s> =
            of.children().take_while(|it| it.kind() == Kind::TypeParameter).collect();
        if !parameters.is_empty() || !of.semantics().has_type_variables {
            return parameters;
        }
        // A class that declares none is generic over the type variables that its bases mention.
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

    pub(crate) fn bind_arguments(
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
    pub(crate) fn specialise(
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
        source: SourceFile<'s>,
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
    pub(crate) fn derives(&mut self, of: Definition<'s>, ancestor: Definition<'s>) -> bool {
        let is_it =
            |it: Definition<'s>| it == ancestor || (it.has(Flags::PARTIAL) && it.is_same(ancestor));
        is_it(of)
            || self.ancestors(of).iter().any(|it| matches!(it, Value::Object(it, _) if is_it(*it)))
    }
}

fn is_same_type<'s>(a: &Value<'s>, b: &Value<'s>) -> bool {
    match (a, b) {
        (Value::Object(a, _), Value::Object(b, _)) => a == b,
        _ => a == b,
    }
}
