//! What a condition or an assignment tells of an expression, for as long as it holds.

use sextant_facts::Expr;
use smallvec::SmallVec;

/// Past this many at once, the oldest are not looked at, so that a lookup stays cheap.
const MAX_CONSULTED: usize = 32;

/// Expressions, by their text, each with the value that it is known to have.
pub type Known<'t> = SmallVec<[(&'t str, Expr); 2]>;

/// What follows from each outcome of a condition.
#[derive(Default)]
pub struct Outcomes<'t> {
    /// What is known where it holds.
    pub if_true: Known<'t>,
    /// What is known where it does not.
    pub if_false: Known<'t>,
}

impl<'t> Outcomes<'t> {
    /// A condition under which `text` has this value.
    pub fn when_true(text: &'t str, value: Expr) -> Self {
        Self { if_true: [(text, value)].into_iter().collect(), if_false: Known::new() }
    }

    /// The outcomes of the opposite condition, if `is_wanted`.
    pub fn negated_if(self, is_wanted: bool) -> Self {
        if is_wanted { Self { if_true: self.if_false, if_false: self.if_true } } else { self }
    }
}

/// A stack of what is known. Whoever adds to it takes a [`Self::depth`] first, and unwinds to it.
#[derive(Default)]
pub struct Narrowings<'t>(Vec<(&'t str, Expr)>);

impl<'t> Narrowings<'t> {
    /// A point to unwind to.
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Drops what was learnt since `depth`.
    pub fn unwind(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    /// Takes these as known from here on.
    pub fn assume(&mut self, known: &[(&'t str, Expr)]) {
        self.0.extend(known);
    }

    /// Hides what is known of a name that an inner scope declares again, and of its members.
    pub fn shadow(&mut self, name: &'t str) {
        for at in self.0.len().saturating_sub(MAX_CONSULTED)..self.0.len() {
            let text = self.0[at].0;
            let is_rooted =
                text.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('.'));
            if is_rooted && self.apply(text, Expr::Unknown) != Expr::Unknown {
                self.0.push((text, Expr::Unknown));
            }
        }
    }

    /// Forgets, for good, what was known of something that is assigned anew.
    pub fn forget(&mut self, text: &str) {
        self.0
            .iter_mut()
            .rev()
            .take(MAX_CONSULTED)
            .filter(|it| it.0 == text)
            .for_each(|it| it.1 = Expr::Unknown);
    }

    /// The value known for `text`, or else the `declared` one.
    #[inline]
    pub fn apply(&self, text: &str, declared: Expr) -> Expr {
        let newest = self.0.iter().rev().take(MAX_CONSULTED).find(|it| it.0 == text);
        newest.map(|it| it.1).filter(|&known| known != Expr::Unknown).unwrap_or(declared)
    }
}

/// An extractor that keeps [`Narrowings`].
pub trait Narrows<'t> {
    /// What it knows at this point of its walk.
    fn narrowings(&mut self) -> &mut Narrowings<'t>;

    /// Walks code that runs only where something is known.
    fn assuming<T>(&mut self, known: &Known<'t>, walk: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.narrowings().depth();
        self.narrowings().assume(known);
        let result = walk(self);
        self.narrowings().unwind(depth);
        result
    }
}
