//! The analysis under `removed-name`, `missing-name` and `undefined-name`.
//!
//! It finds the uses that a change left [`Dangling`], each with its [`Evidence`]. A rule then looks
//! for a [`Doubt`], and reports an error only if it holds a [`Proof`]. All of it sees the change
//! through [`crate::view`], and so never reads source text.

pub mod classes;
pub(crate) mod dangling;
mod earlier;
mod evidence;
pub mod members;
mod removal;
pub(crate) mod review;
mod slip;
pub(crate) mod stranded;

use sextant_facts::{Expr, Facts, Origin, Reference, ScopeId};

pub use dangling::{Candidate, Dangling};
pub use earlier::Was;
pub use evidence::{Doubt, Evidence, Proof, Suspicion, doubt_if};
pub use removal::{Outcome, Removal};
pub use slip::Slip;

/// The last name, or the specifier, by which an expression names something.
pub fn spelling(facts: &Facts, expr: Expr) -> &str {
    match facts.without_arguments(expr) {
        Expr::Module(import) => &facts[facts[import].specifier],
        Expr::Reference(used) => &facts[facts[used].name],
        _ => "",
    }
}

/// The `tax` of `tax.rate`; empty if no name stands before the use.
pub fn base_name<'f>(facts: &'f Facts, used: &Reference) -> &'f str {
    match used.origin {
        Origin::Member(base @ (Expr::Reference(_) | Expr::Module(_))) => spelling(facts, base),
        _ => "",
    }
}

/// Whether an import of every name reaches into `scope`.
pub fn sees_glob(facts: &Facts, scope: ScopeId) -> bool {
    facts.scope_chain(scope).any(|around| facts.globs.iter().any(|glob| glob.scope == around))
}

fn is_member(used: &Reference) -> bool {
    matches!(used.origin, Origin::Member(_))
}
