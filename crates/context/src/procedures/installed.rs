//! What a question names that the project only uses: its definition in the installed library.

use itertools::Itertools;
use sextant_resolve::{Definition, Resolver};

use super::{Job, definition};
use crate::draft::Draft;
use crate::prompt::Strength;
use crate::source::{documented_start, lines_of};

const MAX_NAMES: usize = 4;
const MAX_QUOTED: usize = 2;
const MAX_LINES: usize = 40;
const ROOM: usize = 2400;

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let is_own = |name: &str| job.anchors.subjects.iter().any(|it| it.best().name() == name);
    let names =
        job.prompt.names.iter().filter(|it| it.strength == Strength::Code && !is_own(it.last()));
    let resolver = Resolver::with_libraries(job.snapshot);
    let found = names
        .take(MAX_NAMES)
        .filter_map(|name| resolver.in_libraries(&name.text).into_iter().next());
    for found in found.unique().take(MAX_QUOTED) {
        let place = format!("{}:{}", draft.path(found.file.path()), found.line());
        let title = format!("{place} {}, from an installed library", definition::title(found));
        let lines = shown_lines(job, found)
            .map(|line| format!("{line}\t{}", draft.source_line(found.file, line)));
        draft.lines(&title, &lines.collect_vec(), "read the file", ROOM);
    }
}

/// A function from its comment on; of a type, the line of each member that is offered.
fn shown_lines(job: &Job<'_, '_>, found: Definition<'_>) -> impl Iterator<Item = u32> + use<> {
    let (facts, text) = (found.facts, job.snapshot.text(found.file).unwrap_or_default());
    let lines = if found.kind().is_type() && found.children().next().is_some() {
        let members = found.children().filter(|it| !it.name().starts_with('_'));
        [found].into_iter().chain(members).map(Definition::line).dedup().collect_vec()
    } else {
        let whole = lines_of(facts, found.symbol().span);
        let comment = facts.lines.line_of(documented_start(facts, text, found.id));
        (comment.max(whole.start().saturating_sub(MAX_LINES as u32 / 3))..=*whole.end())
            .take(MAX_LINES)
            .collect()
    };
    lines.into_iter()
}
