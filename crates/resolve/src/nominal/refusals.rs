//! Proves that a call passes an argument of a type that no overload takes.
//!
//! Choosing among overloads may rest on a guess. A proof rests only on types that are written.

use sextant_facts::{Call, Expr, Flags, Kind, Node, Primitive};

use super::{ARRAY, FUNCTION, Nominal, Query};
use crate::Definition;
use crate::definition::SourceFile;
use crate::meaning::Meaning;
use crate::rules::Fit;
use crate::value::Value;
use crate::walk::Walk;

impl<'s> Walk<'_, 's> {
    /// A parameter that refuses its argument, if each function that takes so many arguments has one.
    pub(super) fn refused_by_all(
        &mut self,
        query: Query<'s>,
        call: &'s Call,
        functions: &[Definition<'s>],
    ) -> Option<Definition<'s>> {
        let (source, language) = (query.source, query.language);
        let arguments = &source.facts[call.arguments];
        let mut first = None;
        for (_, places) in self.arranged(query, call, functions, false) {
            let mut pairs = places.parameters.into_iter().zip(arguments);
            let (parameter, _) = pairs.find(|&(parameter, &argument)| {
                !parameter.has(Flags::VARIADIC)
                    && self.refuses(source, language, parameter, argument)
            })?;
            first.get_or_insert(parameter);
        }
        first.filter(|_| !call.has_spread)
    }

    fn refuses(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        parameter: Definition<'s>,
        argument: Expr,
    ) -> bool {
        let given = self.written_type(source, language, argument).erased();
        let wanted = self.value(parameter).erased();
        let is_comparable = match (&given, &wanted) {
            // A compiler adds interfaces of its library to records and enumerations.
            (Value::Object(..), Value::Library(..)) => wanted.primitive().is_some(),
            // An attribute lets a type stand for an interpolated string.
            (Value::Library(..), Value::Object(of, _)) => {
                given.primitive() != Some(Primitive::String)
                    || of.facts.decorators_of(of.symbol()).is_empty()
            }
            (Value::Library(_, ours, ARRAY), Value::Library(_, theirs, ARRAY)) => {
                ours.iter().chain(theirs.iter()).all(Value::is_unboxed)
            }
            _ => true,
        };
        is_comparable
            && self.is_fully_known(language, &given)
            && self.is_fully_known(language, &wanted)
            && self.converts(language, &given, &wanted) == Fit::No
    }

    /// Whether all that a type converts to and from is in sight.
    fn is_fully_known(&mut self, language: &Nominal, of: &Value<'s>) -> bool {
        self.lineage(of).iter().all(|it| match it {
            Value::Object(of, _) => !self.may_gain(*of, of.name()),
            Value::Library(.., name) => {
                (language.converts)(FUNCTION, name) == Fit::No
                    && it.primitive() != Some(Primitive::Object)
            }
            _ => false,
        })
    }

    /// The type of a literal, a cast or a new object, or that which a name is declared with.
    fn written_type(
        &mut self,
        source: SourceFile<'s>,
        language: &'static Nominal,
        expr: Expr,
    ) -> Value<'s> {
        let facts = source.facts;
        let (name, is_called) = match expr {
            Expr::Primitive(_) => return self.evaluate(source, expr),
            Expr::Node(id)
                if let Node::Instance(of) = facts[id]
                    && matches!(facts.without_arguments(of), Expr::Reference(_)) =>
            {
                return self.evaluate(source, expr);
            }
            Expr::Reference(id) => (Some(id), false),
            Expr::Call(id) => (facts.called(&facts[id]), true),
            _ => (None, false),
        };
        let meaning = name.map(|id| self.nominal_reference(source, language, id));
        let Some(Meaning::Found(named)) = meaning else { return Value::Unknown };
        match named.kind() {
            _ if named.has(Flags::CONDITIONAL) => Value::Unknown,
            Kind::Variant => self.evaluate(source, expr),
            Kind::Variable if !named.has(Flags::ANNOTATED) && !is_called => {
                let initial = named.symbol().value;
                self.deeper(|walk| walk.written_type(named.source(), language, initial))
            }
            kind if kind.is_type()
                || kind.is_callable() != is_called
                || !named.has(Flags::ANNOTATED) =>
            {
                Value::Unknown
            }
            _ if is_called => self.result(named),
            _ => self.value(named),
        }
    }
}
