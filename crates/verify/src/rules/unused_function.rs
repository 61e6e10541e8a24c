//! `unused-function`: the change removes a function's last use, or adds a private one with none.
//!
//! A warning, and only when no code, template or setting holds the name. Tests, entry points and
//! decorated functions are called from outside, and pass.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind, Origin, Symbol};
use sextant_resolve::Medium;

use super::Found;
use crate::analysis::{Review, name_span};
use crate::change::Source;
use crate::checks;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    if change.edits.iter().any(|edit| !edit.parses()) {
        return;
    }
    let is_unused = |source: Source<'_>, name: &str| {
        !source.facts.references.iter().any(|used| source.facts[used.name] == *name)
            && change.now.snapshot.files_using(name).is_empty()
            && change.now.resolver.mentions(name, &[], Medium::Code).lines.is_empty()
    };
    let mut dropped = FxHashSet::default();
    for edit in review.parsed_edits().filter(|edit| checks::of(edit.new.file).names().is_some()) {
        let facts = edit.new.facts;
        for function in
            facts.symbols.iter().filter(|s| may_be_dead(edit.new, s) && edit.wrote(s.at))
        {
            let name = &facts[function.name];
            let is_private = checks::of(edit.new.file).is_private_function(name, function.flags);
            let is_new = || edit.old.is_some_and(|old| old.facts.names.find(name).is_none());
            if is_private && is_new() && is_unused(edit.new, name) {
                found.warning(
                    edit.new,
                    name_span(facts, function),
                    format!("nothing uses the new function `{name}`"),
                );
            }
        }
        let Some(old) = edit.old else { continue };
        let is_removed = |offset| {
            let index = old.line_of(offset) - 1;
            edit.hunks
                .get(edit.hunks.partition_point(|hunk| hunk.before.end <= index))
                .is_some_and(|hunk| hunk.before.contains(&index))
        };
        let is_local = |origin| matches!(origin, Origin::Bound(id) if old.facts[id].flags.contains(Flags::LOCAL));
        let removed = old
            .facts
            .references()
            .filter(|(_, used)| !is_local(used.origin) && is_removed(used.at));
        for (id, used) in removed.unique_by(|(_, used)| used.name) {
            if is_unused(edit.new, &old.facts[used.name])
                && let Some(was) = change.before.definition(old.file, id)
            {
                dropped.insert((was.file.path(), was.name()));
            }
        }
    }
    for (path, name) in dropped {
        let Some(source) = change.now.snapshot.file(path).and_then(|file| change.now.source(file))
        else {
            continue;
        };
        if let Some((_, function)) =
            source.facts.symbols_named(name).find(|(_, s)| may_be_dead(source, s))
        {
            found.warning(
                source,
                name_span(source.facts, function),
                format!("the change removed the last use of `{name}`"),
            );
        }
    }
}

fn may_be_dead(source: Source<'_>, symbol: &Symbol) -> bool {
    let excused =
        Flags::IMPLICIT | Flags::DECORATED | Flags::TEST | Flags::OVERLOAD | Flags::UNSCOPED;
    let name = &source.facts[symbol.name];
    symbol.kind == Kind::Function
        && !symbol.flags.intersects(excused)
        && name != "_"
        && !checks::of(source.file).is_called_implicitly(name)
        // A component's template, and other scripts, use names that we do not see.
        && !source.facts[symbol.scope].is_open
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_function_left_without_a_use_is_reported() {
        check_change(
            "
=== tax.py
def rate(): ...
#^ warning unused-function: last use of `rate`
def never_used(): ...
=== bill.py (before)
from tax import rate
=== bill.py (after)
def _helper(): ...
#^ warning unused-function: new function
def public(): ...
def _nightly(): ...
=== jobs.yml
run: _nightly
",
        );
    }
}
