//! The values of a function's variables, for extractors that make no symbols of them.
//!
//! A use of a variable is replaced by what it holds at that point, so that nothing of it is stored.

use rustc_hash::FxHashMap;
use sextant_facts::{Call, Expr, Facts, List, Node, Origin};
use sextant_syntax::builder::Builder;

/// The resolver remembers the result of a call, but goes through other steps at each use. So a
/// value that is built on itself again and again must not hold many.
const MAX_STEPS: usize = 32;

#[derive(Default)]
pub(crate) struct Locals<'t> {
    values: FxHashMap<&'t str, Expr>,
    /// Each assignment, with what the variable held before.
    changes: Vec<(&'t str, Option<Expr>)>,
}

/// A point in a function, to which its variables can be brought back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Checkpoint(usize);

impl<'t> Locals<'t> {
    #[inline]
    pub(crate) fn get(&self, name: &str) -> Option<Expr> {
        self.values.get(name).copied()
    }

    #[inline]
    pub(crate) fn set(&mut self, name: &'t str, value: Expr) {
        self.changes.push((name, self.values.insert(name, value)));
    }

    #[inline]
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.changes.len())
    }

    /// The variables that have been declared or assigned since.
    pub(crate) fn assigned_since(&self, Checkpoint(count): Checkpoint) -> Vec<&'t str> {
        self.changes.iter().skip(count).map(|&(name, _)| name).collect()
    }

    /// Ends a scope: what was declared in it is gone, and what it hid is back.
    pub(crate) fn restore(&mut self, Checkpoint(count): Checkpoint) {
        for (name, before) in self.changes.drain(count.min(self.changes.len())..).rev() {
            match before {
                Some(value) => self.values.insert(name, value),
                None => self.values.remove(name),
            };
        }
    }

    /// Ends code that may not have run: each variable may still hold what it did before.
    pub(crate) fn merge(&mut self, Checkpoint(count): Checkpoint, out: &mut Builder<'_>) {
        for &(name, before) in self.changes.get(count..).unwrap_or_default() {
            if let (Some(before), Some(value)) = (before, self.values.get_mut(name)) {
                *value = one_of(out, before, *value);
            }
        }
    }
}

/// One of two values. It is unknown if either is, as the other would pass for certain.
pub(crate) fn one_of(out: &mut Builder<'_>, first: Expr, second: Expr) -> Expr {
    let mut steps = MAX_STEPS;
    let is_known = [first, second].iter().all(|&it| it != Expr::Unknown)
        && [first, second].iter().all(|&it| is_short(&out.facts, it, &mut steps));
    match second {
        _ if !is_known => Expr::Unknown,
        Expr::Node(id) if matches!(out.facts[id], Node::Either(it, _) if it == first) => second,
        _ => out.either(first, second),
    }
}

fn is_short(facts: &Facts, value: Expr, steps: &mut usize) -> bool {
    let Some(left) = steps.checked_sub(1) else { return false };
    *steps = left;
    match value {
        Expr::Reference(id) if let Origin::Member(base) = facts[id].origin => {
            is_short(facts, base, steps)
        }
        Expr::Node(id) => match facts[id] {
            Node::Either(one, other) => {
                is_short(facts, one, steps) && is_short(facts, other, steps)
            }
            Node::Instance(of)
            | Node::Index(of)
            | Node::Element(of)
            | Node::Sequence(of)
            | Node::TypeOf(of) => is_short(facts, of, steps),
            _ => true,
        },
        _ => true,
    }
}

/// The result of a call whose arguments were not followed.
pub(crate) fn result_of(out: &mut Builder<'_>, callee: Expr) -> Expr {
    if callee == Expr::Unknown {
        return callee;
    }
    let (arguments, keywords) = (List::default(), Box::default());
    out.call(Call { callee, positional: 0, arguments, keywords, has_spread: true })
}
