//! Calls and lambdas.

use sextant_facts::{Call, Expr, Flags, Kind, Node, Primitive, Role};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Kt};

/// The standard functions that return only if their first argument is true.
const ASSERTIONS: &[&str] = &["require", "check", "assertTrue"];

impl<'t> Walker<'t> {
    pub(super) fn call(&mut self, node: Ast<'_>) -> Expr {
        let Some(function) = node.first() else { return Expr::Unknown };
        let callee = self.expression_as(function, Role::Call);
        let named = if function.kind() == Kt::Generic { function.first() } else { Some(function) };
        let name =
            named.and_then(|it| it.field("name").or(Some(it).filter(|it| it.kind() == Kt::Name)));
        self.call_of(callee, node, name.map_or("", |name| self.spelling(name)))
    }

    /// Records a call with the arguments in `node`. Its lambdas go by `label`.
    pub(super) fn call_of(&mut self, callee: Expr, node: Ast<'_>, label: &'t str) -> Expr {
        let (mut values, mut keywords) = (SmallVec::<[Expr; 8]>::new(), Vec::new());
        let (mut keys, mut positional, mut has_spread) = (SmallVec::<[_; 4]>::new(), 0, false);
        let mut proven = None;
        for argument in node.child(Kt::Arguments).into_iter().flat_map(Ast::children) {
            let name = argument.field("name").filter(|_| argument.kind() == Kt::Named);
            let written = if name.is_some() { argument.field("value") } else { Some(argument) };
            has_spread |= written.is_some_and(|it| it.kind() == Kt::Spread);
            let value = match written {
                Some(test) if values.is_empty() && is_test(test) && ASSERTIONS.contains(&label) => {
                    proven = Some(self.condition(test, None).if_true);
                    Expr::Primitive(Primitive::Bool)
                }
                Some(written) => self.argument(written, label),
                None => Expr::Unknown,
            };
            values.push(value);
            if let Some(name) = name {
                keys.push(self.word(name));
                keywords.extend(keys.last().map(|key| key.name));
            } else {
                // A name may be followed by a position only if it is in its own.
                positional = values.len() as u16;
                keywords.clear();
            }
        }
        if let Some(lambda) = node.field("lambda") {
            values.push(self.argument(lambda, label));
            keywords.push(self.out.name(""));
        }
        let (arguments, keywords) = (self.out.list(&values), keywords.into());
        let call = self.out.call(Call { callee, positional, arguments, keywords, has_spread });
        for key in keys {
            self.out.member(call, key, Role::Key);
        }
        proven.inspect(|known| self.assume(known, node));
        call
    }

    pub(super) fn infix_call(&mut self, node: Ast<'_>) -> Expr {
        let mut parts = node.children();
        let (Some(left), Some(name)) = (parts.next(), parts.next()) else { return Expr::Unknown };
        let (receiver, word) = (self.expression(left), self.word(name));
        let callee = self.out.member(receiver, word, Role::Call);
        let right = parts.next().map_or(Expr::Unknown, |it| self.argument(it, self.spelling(name)));
        let (arguments, keywords) = (self.out.list(&[right]), [].into());
        self.out.call(Call { callee, positional: 1, arguments, keywords, has_spread: false })
    }

    /// An expression which, if it is a lambda, goes by `label` unless it has one of its own.
    pub(super) fn argument(&mut self, node: Ast<'_>, label: &'t str) -> Expr {
        match node.kind() {
            Kt::Lambda => self.lambda(node, label),
            Kt::Labelled | Kt::Annotated => {
                self.annotations(node);
                let label = node.child(Kt::Label).map_or(label, |own| self.spelling(own));
                let inner = node
                    .children()
                    .last()
                    .filter(|it| !matches!(it.kind(), Kt::Label | Kt::Annotation));
                inner.map_or(Expr::Unknown, |inner| self.argument(inner, label))
            }
            _ => self.expression(node),
        }
    }

    fn lambda(&mut self, node: Ast<'_>, label: &'t str) -> Expr {
        let symbol = self.anonymous(node, Kind::Function, Flags::empty());
        let mut last = Expr::Unknown;
        let returned = self.in_frame(label, symbol, |walker| {
            match node.child(Kt::Parameters) {
                Some(list) => list.children().for_each(|parameter| {
                    walker.annotations(parameter);
                    walker.bind(parameter, Kind::Parameter, Expr::Unknown);
                }),
                None => walker.implicit_parameter(node),
            }
            last = walker.statements(node);
        });
        self.out.facts[symbol].value = self.out.either(last, returned);
        Expr::Symbol(symbol)
    }

    /// If the lambda turns out to take nothing, `it` is that of a lambda further out: its base.
    fn implicit_parameter(&mut self, lambda: Ast<'_>) {
        let word = self.out.word("it", lambda.start());
        let outer = self.locals.named(word.name).next().map(Expr::Symbol);
        let outer = outer.map(|outer| self.narrowings.apply("it", outer));
        let flags = Flags::IMPLICIT | Flags::OPTIONAL;
        let symbol = self.out.define(word, Kind::Parameter, lambda.span(), flags);
        self.out.facts[symbol].bases = self.out.list(outer.as_slice());
        self.reveal("it", symbol);
    }

    /// Tells a lambda, or one that a branch gives, what is wanted in its place.
    pub(super) fn expect(&mut self, value: Expr, wanted: Expr) {
        match value {
            Expr::Node(id) if let Node::Either(first, second) = self.out.facts[id] => {
                self.expect(first, wanted);
                self.expect(second, wanted);
            }
            _ => self.out.expect(value, wanted),
        }
    }
}

fn is_test(node: Ast<'_>) -> bool {
    matches!(node.kind(), Kt::Is | Kt::And)
}
