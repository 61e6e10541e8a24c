//! Plans a rename or a move. It writes nothing.
//!
//! A plan is drafted from exact references, laid over the tree, and checked there: every name must
//! mean what it did, and verify must find no new error. What is not certain is listed, never guessed.

mod draft;
pub mod language;
mod moving;
mod plan;
mod rename;
mod words;

use sextant_index::Index;
use sextant_resolve::Resolver;
use sextant_verify::Planned;

pub use plan::{Edit, Line, MAX_QUOTED, Plan, Refusal};

use draft::Draft;

/// A change that keeps what the code means. Paths are the index's.
#[derive(Clone, Debug)]
pub enum Refactoring {
    /// Gives a definition and its uses another name.
    Rename {
        /// As for `def`.
        target: String,
        /// The new name.
        name: String,
        /// Uses that are only likely are changed too.
        takes_likely: bool,
    },
    /// Moves a file or folder, and mends the imports of it and in it.
    Move {
        /// Where it is.
        from: String,
        /// Its whole new path.
        to: String,
    },
}

/// The checked plan for a refactoring. It neither reads nor changes a withheld file. Unless it
/// `quotes_changes`, the lines of its edits have no text.
pub fn plan(
    index: &Index,
    refactoring: &Refactoring,
    disabled_rules: &[String],
    quotes_changes: bool,
) -> Result<Plan, Refusal> {
    drafting(index, |mut draft| {
        match refactoring {
            Refactoring::Rename { target, name, takes_likely } => {
                let renaming =
                    rename::Renaming::of_target(&mut draft, target, name, *takes_likely)?;
                draft.check(renaming.planned(), disabled_rules, |draft, after| {
                    renaming.check(draft, after)
                })
            }
            Refactoring::Move { from, to } => {
                let snapshot = draft.snapshot();
                if snapshot.file(from).is_none() && snapshot.folder(from).is_none() {
                    return Err(Refusal::new(format!(
                        "`{}` is ignored, empty or a link, so imports of it are not known; \
                         `file move` only moves",
                        snapshot.root().display(from)
                    )));
                }
                let moving = moving::Moving::draft(&mut draft, from, to)?;
                let names = moving.names.iter().map(String::as_str).collect::<Vec<_>>();
                draft.check(Planned::Move { names: &names }, disabled_rules, |draft, after| {
                    moving.check(draft, after)
                })
            }
        }?;
        draft.into_plan(quotes_changes)
    })
}

/// What a move would mend, unchecked. For one that is about to be made without that.
pub fn plan_unchecked_move(index: &Index, from: &str, to: &str) -> Result<Plan, Refusal> {
    drafting(index, |mut draft| {
        moving::Moving::draft(&mut draft, from, to)?;
        draft.into_plan(false)
    })
}

fn drafting(
    index: &Index,
    work: impl Fn(Draft<'_, '_>) -> Result<Plan, Refusal> + Sync,
) -> Result<Plan, Refusal> {
    let planned = sextant_verify::with_whole_index(index, |whole| {
        if whole.is_partial() {
            return Err(Refusal::new("the index is unfinished; try again"));
        }
        whole.quotable(|snapshot, _| work(Draft::new(&Resolver::new(snapshot))))
    });
    planned.map_err(Refusal::new)?
}
