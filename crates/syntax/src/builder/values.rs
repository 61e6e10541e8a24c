//! Values that take more than one node to write, or that later code fills in.

use sextant_facts::{Demand, Expr, Facts, Flags, Kind, Node, Origin, Symbol, SymbolId};

use super::Builder;

impl Builder<'_> {
    /// A built-in sequence that holds `item`, which is nothing if it starts empty.
    pub fn sequence_of(&mut self, item: Expr) -> Expr {
        if let (Expr::Nothing, Some(empty)) = (item, self.empty_sequence) {
            return empty;
        }
        let item_type =
            if item == Expr::Nothing { Expr::Unknown } else { self.derive(item, Node::TypeOf) };
        let sequence = self.node(Node::Sequence(item_type));
        let value = self.node(Node::Instance(sequence));
        if item == Expr::Nothing {
            self.empty_sequence = Some(value);
        }
        value
    }

    /// One of two values.
    pub fn either(&mut self, first: Expr, second: Expr) -> Expr {
        match (first, second) {
            (Expr::Nothing, other) | (other, Expr::Nothing) => other,
            _ if first == second => first,
            _ => self.node(Node::Either(first, second)),
        }
    }

    /// Types the bare parameters of `value`, if it is a closure, from the function value that is
    /// wanted in its place.
    pub fn expect(&mut self, value: Expr, wanted: Expr) {
        let Expr::Symbol(closure) = value else { return };
        if !self.facts[closure].kind.is_callable() {
            return;
        }
        if self.binds_only_locals {
            // The wanted type may give the closure a receiver.
            self.facts[closure].bases = self.list(&[wanted]);
        }
        let mut position = 0_u8;
        for id in (closure.index() + 1..self.facts.symbols.len()).map(SymbolId::new) {
            let symbol = self.facts[id];
            if symbol.at >= self.facts[closure].span.end {
                break;
            }
            if symbol.kind == Kind::Parameter && symbol.parent == Some(closure) {
                if symbol.value == Expr::Unknown && !symbol.flags.contains(Flags::ANNOTATED) {
                    self.facts[id].value = self.derive(wanted, |it| Node::Passed(it, position));
                }
                position = position.saturating_add(1);
            }
        }
    }

    /// Notes that `target` is given `value`, in case it is a variable that was declared empty.
    pub fn assign(&mut self, target: Expr, value: Expr) {
        if let Expr::Reference(id) = target {
            self.assigned.push((id, value));
        }
    }

    /// Notes what is done with `value`, if it is a call or a variable that starts as one.
    pub fn demand(&mut self, demand: Demand, value: Expr) {
        let is_result = match value {
            Expr::Call(_) => demand != Demand::Awaited,
            Expr::Reference(id) if let Origin::Free(scope) = self.facts[id].origin => {
                let mut scopes = self.facts.scope_chain(scope);
                let variable = scopes.find_map(|it| self.bound_in(it, self.facts[id].name));
                variable.is_some_and(|it| matches!(self.facts[it].value, Expr::Call(_)))
            }
            _ => false,
        };
        if is_result {
            self.facts.demands.push((demand, value));
        }
    }

    pub(super) fn fill_empty_variables(&mut self) {
        let mut assigned = std::mem::take(&mut self.assigned);
        assigned.retain(|&(id, _)| {
            matches!(self.facts[id].origin, Origin::Bound(symbol) if self.facts[symbol].kind == Kind::Variable && self.facts[symbol].value == Expr::Nothing)
        });
        for (id, value) in assigned {
            if let Origin::Bound(symbol) = self.facts[id].origin {
                let so_far = self.facts[symbol].value;
                self.facts[symbol].value = self.either(so_far, value);
            }
        }
    }

    /// A local variable holds a function if it is given a closure, or if it is called and was made
    /// from one: `debounce(() => save())`.
    pub(super) fn mark_held_functions(&mut self) {
        let facts = &mut self.facts;
        let closure = |facts: &Facts, value| match value {
            Expr::Symbol(id) => Some(facts[id]).filter(|it| it.kind == Kind::Function),
            _ => None,
        };
        let mut wrappers = Vec::new();
        for id in (0..facts.symbols.len()).map(SymbolId::new) {
            let Symbol { kind, flags, value, span, .. } = facts[id];
            if !matches!(kind, Kind::Variable | Kind::Constant) || !flags.contains(Flags::LOCAL) {
                continue;
            }
            match value {
                Expr::Call(call) => {
                    let first = facts[facts[call].arguments].first();
                    let wrapped = first.and_then(|&it| closure(facts, it));
                    // One that only picks a member finds a function, and defines none.
                    let defines = wrapped.is_some_and(|it| !matches!(it.value, Expr::Reference(_)));
                    wrappers.extend(defines.then_some(id));
                }
                _ if closure(facts, value).is_some_and(|it| it.at > span.start) => {
                    facts[id].flags |= Flags::FINDABLE;
                }
                _ => {}
            }
        }
        for call in 0..if wrappers.is_empty() { 0 } else { facts.calls.len() } {
            if let Expr::Reference(callee) = facts.calls[call].callee
                && let Origin::Bound(id) = facts[callee].origin
                && wrappers.binary_search(&id).is_ok()
            {
                facts[id].flags |= Flags::FINDABLE;
            }
        }
    }

    /// A variable that starts as `[]` holds what is first added to it.
    pub(super) fn fill_empty_sequences(&mut self) {
        let Some(empty) = self.empty_sequence else { return };
        for index in 0..self.facts.calls.len() {
            let (facts, call) = (&self.facts, &self.facts.calls[index]);
            if let (Expr::Reference(method), &[item]) = (call.callee, &facts[call.arguments])
                && let Origin::Member(Expr::Reference(base)) = facts[method].origin
                && let Origin::Bound(variable) = facts[base].origin
                && facts[variable].value == empty
                && matches!(&facts[facts[method].name], "push" | "push_back" | "append")
            {
                let others = if self.has_mixed_sequences { Expr::Unknown } else { Expr::Nothing };
                let item = self.either(item, others);
                self.facts[variable].value = self.sequence_of(item);
            }
        }
    }
}
