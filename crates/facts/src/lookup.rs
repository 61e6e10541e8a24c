//! Finds symbols by name and by place. Most files are scanned; a large one, as generated files
//! are, is sorted when it is first asked, so that a question for each of its names stays cheap.

use std::ops::Range;
use std::sync::OnceLock;

use crate::{CallId, Expr, Facts, Flags, NameId, Origin, Reference, ReferenceId, Symbol, SymbolId};

/// A table with more rows than this is worth sorting.
pub(crate) const MAX_SCANNED: usize = 2000;

/// What is worked out from finished facts on demand. It is neither stored nor compared.
#[derive(Clone, Debug, Default)]
pub(crate) struct Derived<T>(pub(crate) OnceLock<T>);

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A large file's symbols in other orders. The symbols must not change after the first lookup.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Orders {
    by_name: Derived<Vec<SymbolId>>,
    by_start: Derived<Vec<Interval>>,
    by_callee: Derived<Vec<Option<CallId>>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Interval {
    symbol: usize,
    /// The last interval before this one that may not have ended where this one starts.
    outer: Option<usize>,
}

impl Facts {
    /// The symbols called `name`, of any kind and in any scope.
    pub fn symbols_named(&self, name: &str) -> impl Iterator<Item = (SymbolId, &Symbol)> + use<'_> {
        self.namesakes(self.names.find(name), 0..self.symbols.len())
    }

    /// The symbols of one name whose indexes lie `within` a range, in order.
    pub fn namesakes(
        &self,
        name: Option<NameId>,
        within: Range<usize>,
    ) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        let (sorted, scanned) = match name {
            None => (&[][..], 0..0),
            Some(_) if within.len() <= MAX_SCANNED => (&[][..], within),
            Some(name) => (self.sorted_namesakes(name, within), 0..0),
        };
        let scanned = scanned.filter(move |&index| Some(self.symbols[index].name) == name);
        sorted.iter().copied().chain(scanned.map(SymbolId::new)).map(|id| (id, &self[id]))
    }

    /// The symbols called `name` directly inside `parent`.
    pub fn children_named(&self, parent: SymbolId, name: &str) -> impl Iterator<Item = SymbolId> {
        let within = parent.index() + 1..self[parent].descendants_end as usize;
        // A few children are compared sooner than the name is found among the file's.
        let (sorted, scanned) = match within.len() {
            ..=MAX_SCANNED => (None, within),
            _ => (self.names.find(name).map(|name| self.sorted_namesakes(name, within)), 0..0),
        };
        let all = sorted.unwrap_or_default().iter().copied().chain(scanned.map(SymbolId::new));
        all.filter(move |&id| self[id].parent == Some(parent) && self[self[id].name] == *name)
    }

    /// The symbols whose text holds `offset`, in no particular order.
    pub fn symbols_around(&self, offset: u32) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        let (intervals, scanned) = match self.symbols.len() {
            count @ ..=MAX_SCANNED => (&[][..], 0..count),
            _ => (self.orders.by_start.0.get_or_init(|| self.intervals()).as_slice(), 0..0),
        };
        let started = intervals.partition_point(|it| self.symbols[it.symbol].span.start <= offset);
        std::iter::successors(started.checked_sub(1), |&interval| intervals[interval].outer)
            .map(|interval| intervals[interval].symbol)
            .chain(scanned)
            .map(|index| (SymbolId::new(index), &self.symbols[index]))
            .filter(move |(_, symbol)| symbol.span.contains(offset))
    }

    /// The smallest symbol around `offset` that `is_wanted`.
    pub fn innermost(&self, offset: u32, is_wanted: impl Fn(SymbolId) -> bool) -> Option<SymbolId> {
        let around = self.symbols_around(offset).map(|(id, _)| id);
        around.filter(|&id| is_wanted(id)).min_by_key(|&id| (self[id].span.len(), id))
    }

    /// The innermost named function, type or module variable whose text holds `offset`.
    pub fn enclosing(&self, offset: u32) -> Option<SymbolId> {
        self.innermost(offset, |id| {
            self[id].is_definition() && !self[id].flags.contains(Flags::ASSIGNED_MEMBER)
        })
    }

    /// The member that is taken from a reference, which is recorded straight after it.
    pub fn member_after(&self, base: ReferenceId) -> Option<(ReferenceId, &Reference)> {
        let next = self.references.get(base.index() + 1)?;
        (next.origin == Origin::Member(Expr::Reference(base)))
            .then(|| (ReferenceId::new(base.index() + 1), next))
    }

    /// The call of which a reference is the callee.
    pub fn call_of(&self, callee: ReferenceId) -> Option<CallId> {
        let calls = self.orders.by_callee.0.get_or_init(|| {
            let mut calls = vec![None; self.references.len()];
            for (index, call) in self.calls.iter().enumerate() {
                if let Expr::Reference(id) = self.without_arguments(call.callee) {
                    calls[id.index()] = Some(CallId::new(index));
                }
            }
            calls
        });
        calls[callee.index()]
    }

    fn sorted_namesakes(&self, name: NameId, within: Range<usize>) -> &[SymbolId] {
        let sorted = self.orders.by_name.0.get_or_init(|| {
            let mut ids: Vec<_> = self.symbols().map(|(id, _)| id).collect();
            ids.sort_by_key(|&id| self[id].name);
            ids
        });
        let position =
            |index| sorted.partition_point(|&id| (self[id].name, id.index()) < (name, index));
        &sorted[position(within.start)..position(within.end)]
    }

    fn intervals(&self) -> Vec<Interval> {
        let span = |interval: &Interval| self.symbols[interval.symbol].span;
        let mut intervals: Vec<_> =
            (0..self.symbols.len()).map(|symbol| Interval { symbol, outer: None }).collect();
        intervals.sort_by_key(|interval| span(interval).start);
        for index in 1..intervals.len() {
            let start = span(&intervals[index]).start;
            intervals[index].outer =
                std::iter::successors(Some(index - 1), |&it| intervals[it].outer)
                    .find(|&it| span(&intervals[it]).end > start);
        }
        intervals
    }
}
