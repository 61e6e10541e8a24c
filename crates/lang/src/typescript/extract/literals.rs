//! Objects, arrays and closures, which take their types from the place where they stand.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{
    Demand, Expr, Flags, Key, Kind, Literal, LiteralForm, MarkKind, Node, Role, ScopeId, Span,
    Spelling,
};

use super::functions::Callable;
use super::{Extractor, span};
use sextant_syntax::builder::{Narrows, Word};

/// A literal with more parts than this is a table of data.
const MAX_PARTS: usize = 32;
/// A module's table of routes or settings is longer, and is still read by name.
const MAX_NAMED_PARTS: usize = 200;

/// What a literal or an element is given.
#[derive(Default)]
pub(super) struct Given {
    pub(super) keys: Vec<Key>,
    pub(super) spreads: Vec<Expr>,
}

impl Given {
    pub(super) fn add(&mut self, Word { name, at }: Word, value: Option<&StringLiteral<'_>>) {
        self.keys.push(Key { name, at, text: value.map(|it| Spelling::of(&it.value)) });
    }
}

/// Whether an expression's meaning depends on the value that is wanted in its place.
pub(super) fn takes_context(it: &Expression<'_>) -> bool {
    match it {
        Expression::ObjectExpression(_) => true,
        Expression::ArrayExpression(array) => array
            .elements
            .first()
            .and_then(ArrayExpressionElement::as_expression)
            .is_some_and(takes_context),
        Expression::ConditionalExpression(choice) => {
            takes_context(&choice.consequent) || takes_context(&choice.alternate)
        }
        _ => it.is_function(),
    }
}

/// One `any` among the items of an array, or the branches of a choice, makes the whole `any`.
fn is_never_any(it: &Expression<'_>) -> bool {
    match it {
        Expression::ObjectExpression(object) => !object.properties.iter().any(|it| it.is_spread()),
        Expression::ConditionalExpression(it) => {
            is_never_any(&it.consequent) && is_never_any(&it.alternate)
        }
        Expression::ArrayExpression(_) => true,
        _ => it.is_literal() || it.is_undefined() || it.is_function(),
    }
}

impl<'a> Extractor<'a> {
    /// Like [`Self::evaluate`], for an expression that stands where a value like `wanted` should.
    pub(super) fn evaluate_for(
        &mut self,
        it: &Expression<'a>,
        wanted: Expr,
        is_needed: bool,
    ) -> Expr {
        match it {
            Expression::ObjectExpression(object) => self.object(object, wanted, is_needed),
            Expression::ArrayExpression(array) => {
                let wanted = if takes_context(it) {
                    self.b.derive(wanted, Node::Element)
                } else {
                    Expr::Unknown
                };
                let is_plain =
                    |it: &ArrayExpressionElement<'_>| it.as_expression().is_some_and(is_never_any);
                let wanted = if array.elements.len() == 1 || array.elements.iter().all(is_plain) {
                    wanted
                } else {
                    self.loosely(wanted)
                };
                self.array(array, wanted, is_needed && array.elements.len() <= MAX_PARTS)
            }
            Expression::ConditionalExpression(choice) => {
                self.branch(it);
                let wanted = if is_never_any(it) || !takes_context(it) {
                    wanted
                } else {
                    self.loosely(wanted)
                };
                let test = self.condition(&choice.test);
                let first = self.assuming(&test.if_true, |this| {
                    this.evaluate_for(&choice.consequent, wanted, is_needed)
                });
                let second = self.assuming(&test.if_false, |this| {
                    this.evaluate_for(&choice.alternate, wanted, is_needed)
                });
                if is_needed { self.b.either(first, second) } else { Expr::Unknown }
            }
            _ => match Callable::of(it) {
                Some(callable) => {
                    Expr::Symbol(self.closure(&Callable { wanted, ..callable }, span(it)))
                }
                None => self.evaluate(it, is_needed),
            },
        }
    }

    fn array(&mut self, it: &ArrayExpression<'a>, wanted: Expr, is_needed: bool) -> Expr {
        let (mut item, mut is_partial) = (Expr::Nothing, false);
        for (index, element) in it.elements.iter().enumerate() {
            // The rows of a table are alike, so the first tells most.
            let is_later_row =
                index > 0 && matches!(element, ArrayExpressionElement::ObjectExpression(_));
            let is_needed = is_needed && !is_later_row;
            is_partial |= is_later_row;
            let value = match element {
                ArrayExpressionElement::Elision(_) => continue,
                ArrayExpressionElement::SpreadElement(rest) => {
                    let items = self.demanded(Demand::Consumed, &rest.argument, is_needed);
                    if is_needed { self.b.derive(items, Node::Element) } else { items }
                }
                _ => self.evaluate_for(element.to_expression(), wanted, is_needed),
            };
            if is_needed {
                item = self.b.either(item, value);
            }
        }
        if !is_needed || matches!(item, Expr::Unknown | Expr::Builtin) {
            Expr::Builtin
        } else {
            let item = if is_partial { self.loosely(item) } else { item };
            self.b.sequence_of(item)
        }
    }

    /// An object that holds functions, or values that someone reads, is an anonymous type.
    fn object(&mut self, it: &ObjectExpression<'a>, wanted: Expr, is_needed: bool) -> Expr {
        let is_constant = self.is_typed && self.frame.scope == ScopeId::FILE;
        let limit = if is_constant { MAX_NAMED_PARTS } else { MAX_PARTS };
        let is_needed = is_needed && it.properties.len() <= limit;
        let is_type = it.properties.iter().any(|property| match property.as_property() {
            Some(property) => {
                property.value.is_function()
                    || (is_needed && (self.is_typed || !property.value.is_literal()))
            }
            None => is_needed,
        });
        if !is_type {
            self.properties(it, wanted, false);
            return Expr::Unknown;
        }
        let mut bases = Vec::new();
        let symbol = self.anonymous(Kind::Struct, span(it), |this| {
            bases = this.properties(it, wanted, is_needed)
        });
        // An unknown base stands for the members that were not kept, or that any code may add.
        if wanted != Expr::Unknown {
            bases.push(wanted);
        }
        if !(is_needed && self.is_typed) {
            bases.push(Expr::Unknown);
        }
        bases.iter_mut().for_each(|base| *base = self.b.derive(*base, Node::TypeOf));
        self.b.facts[symbol].bases = self.b.list(&bases);
        self.instance(Expr::Symbol(symbol))
    }

    /// Walks the properties of an object, and gives the values that it spreads if it `is_needed`.
    fn properties(
        &mut self,
        it: &ObjectExpression<'a>,
        wanted: Expr,
        is_needed: bool,
    ) -> Vec<Expr> {
        let is_checked = self.is_typed
            && !matches!(wanted, Expr::Unknown | Expr::Builtin)
            && it.properties.len() <= MAX_NAMED_PARTS;
        let last_spread = it.properties.iter().rposition(ObjectPropertyKind::is_spread);
        let mut given = Given::default();
        for (index, property) in it.properties.iter().enumerate() {
            let property = match property {
                ObjectPropertyKind::ObjectProperty(property) => property,
                ObjectPropertyKind::SpreadProperty(rest) => {
                    given.spreads.push(self.evaluate(&rest.argument, is_needed || is_checked));
                    continue;
                }
            };
            if property.shorthand {
                self.b.mark(MarkKind::Shorthand, span(&property.key));
            }
            let is_named = wanted != Expr::Unknown || is_needed || property.value.is_function();
            let word = if is_named {
                self.key(&property.key)
            } else {
                self.visit_property_key(&property.key);
                None
            };
            match word {
                Some(word) if is_checked => given.add(word, string(&property.value)),
                None if is_needed || is_checked => given.spreads.push(Expr::Unknown),
                _ => {}
            }
            let wanted = match word {
                Some(word) if wanted != Expr::Unknown => self.b.member(wanted, word, Role::Key),
                _ => Expr::Unknown,
            };
            if let Some(callable) = Callable::of(&property.value) {
                let mut flags = Flags::UNSCOPED;
                flags.set(Flags::PROPERTY, property.kind.is_accessor());
                flags.set(Flags::OVERLOAD, property.kind == PropertyKind::Set);
                self.method(word, span(&**property), flags, &Callable { wanted, ..callable }, None);
            } else {
                let value = self.evaluate_for(&property.value, wanted, is_needed);
                let may_be_replaced = is_needed && last_spread.is_some_and(|last| index < last);
                let value = if may_be_replaced { self.loosely(value) } else { value };
                self.field(
                    word.filter(|_| is_needed),
                    span(&**property),
                    Flags::UNSCOPED | Flags::IMPLICIT,
                    value,
                );
            }
        }
        let spreads = if is_needed { given.spreads.clone() } else { Vec::new() };
        if is_checked {
            let brace = Span::new(it.span.start, it.span.start + 1);
            self.literal(LiteralForm::Value, brace, it.span.end, wanted, given);
        }
        spreads
    }

    /// Records a literal from its `head` to `end`. The compiler reports only one of a literal's
    /// faults, so a waiver on any of its lines covers them all.
    pub(super) fn literal(
        &mut self,
        form: LiteralForm,
        head: Span,
        end: u32,
        wanted: Expr,
        given: Given,
    ) {
        let next = self.waivers.partition_point(|line| line.end < head.start);
        if self.waivers.get(next).is_none_or(|line| line.start >= end) {
            let (keys, spreads) = (given.keys.into(), self.b.list(&given.spreads));
            self.b.facts.literals.push(Literal {
                form,
                head,
                wanted,
                keys,
                positional: 0,
                spreads,
            });
        }
    }
}

pub(super) fn string<'n, 'a>(it: &'n Expression<'a>) -> Option<&'n StringLiteral<'a>> {
    if let Expression::StringLiteral(text) = it { Some(text) } else { None }
}
