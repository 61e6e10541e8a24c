//! Checks a refactoring before it is made. What it can break is known, so nothing else is looked at.

use sextant_index::Snapshot;

use crate::change::{Change, Source};
use crate::{Error, Finding, Rule, Severity, rules};

/// All that a planned change does.
#[derive(Clone, Copy, Debug)]
pub enum Planned<'a> {
    /// It changes one name into another.
    Rename {
        /// The old name, and the new.
        names: [&'a str; 2],
        /// It is a member's or a parameter's, and so is part of what a call or a type must fit.
        is_part_of_shape: bool,
    },
    /// It moves files, and mends the paths that lead to them.
    Move {
        /// Those that the files offer or go by.
        names: &'a [&'a str],
    },
}

impl Planned<'_> {
    fn can_break(self, rule: Rule) -> bool {
        use Rule::*;
        match (rule, self) {
            (Syntax | RemovedName | MissingName | UndefinedName | DuplicateDefinition, _) => true,
            (
                CallMismatch | LiteralMismatch | UnmetInterface,
                Self::Rename { is_part_of_shape, .. },
            ) => is_part_of_shape,
            (BrokenConfig | MissingModule | UnusedImport | UnmetInterface, Self::Move { .. }) => {
                true
            }
            _ => false,
        }
    }
}

/// The errors that a change would bring in. `paths` are those that differ.
pub fn errors_between<'s>(
    [before, after]: [&'s Snapshot<'s>; 2],
    paths: &[String],
    planned: Planned<'s>,
    disabled_rules: &[String],
) -> Result<Vec<Finding>, Error> {
    let mut rules = Rule::all_but(disabled_rules)?;
    rules.retain(|&it| planned.can_break(it));
    let mut change = Change::new(crate::whole(after)?, before, paths);
    change.only_names = Some(match planned {
        Planned::Rename { names, .. } => names.to_vec(),
        Planned::Move { names } => names.to_vec(),
    });
    if let Planned::Rename { names, .. } = planned {
        // A name that a file did not hold cannot be declared twice there, or be out of place.
        let is_fresh = |old: Source<'_>| old.facts.names.find(names[1]).is_none();
        change
            .edits
            .iter()
            .filter(|it| it.parses() && it.old.is_some_and(is_fresh))
            .for_each(|it| it.take_as_sound());
    }
    let mut issues = rules::run(&change, &rules);
    issues.retain(|it| it.severity == Severity::Error);
    Ok(Finding::all(&change, issues))
}
