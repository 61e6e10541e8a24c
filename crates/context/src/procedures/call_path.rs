//! The shortest chain of calls from one function to another.

use itertools::Itertools;

use super::{Job, definition};
use crate::draft::{Draft, count};
use crate::prompt::Cue;

/// Returns whether there is a chain between the first and the last subject.
pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, is_asked: bool) -> bool {
    let [first, .., last] = job.anchors.subjects.as_slice() else { return false };
    let (from, to) = (&first.definitions, &last.definitions);
    let is_worth_trying = is_asked
        || (job.prompt.wording.is_lookup
            && !job.has(Cue::Compare)
            && first.best().kind().is_callable()
            && last.best().kind().is_callable());
    if !is_worth_trying {
        return false;
    }
    let path = job.resolver.call_path(from, to).or_else(|| job.resolver.call_path(to, from));
    let Some(hops) = path.filter(|hops| !hops.is_empty()) else {
        if is_asked {
            let (from, to) = (first.best().qualified_name(), last.best().qualified_name());
            draft.note(&format!("No chain of direct calls joins {from} and {to}; callbacks and dynamic dispatch are not followed"));
            for subject in [first, last] {
                definition::write(job, draft, subject, 1200);
                super::uses::write(job, draft, subject, crate::Procedure::Definition, 700);
            }
        }
        return false;
    };
    let holder = hops[0].site.enclosing();
    let mut holders = std::iter::successors(holder, |holder| holder.parent());
    let start = holders
        .find(|holder| {
            holder.kind().is_callable() && (from.contains(holder) || to.contains(holder))
        })
        .or(holder)
        .unwrap_or(first.best());
    let stops = std::iter::once(start).chain(hops.iter().map(|hop| hop.callee)).collect_vec();
    let mut lines = Vec::new();
    for (index, stop) in stops.iter().enumerate() {
        let source = draft.source_line(stop.file, stop.line());
        lines.push(format!("{}:{}: {}", draft.name(stop.file), stop.line(), source.trim()));
        if let Some(hop) = hops.get(index) {
            let doubt = if hop.site.is_exact() { "" } else { " (likely)" };
            let source = draft.source_line(hop.site.file, hop.site.line());
            lines.push(format!("  calls on line {}{doubt}: {}", hop.site.line(), source.trim()));
        }
    }
    let chain = stops.iter().map(|stop| stop.qualified_name()).join(" -> ");
    draft.lines(
        &format!("Shortest call path, {}: {chain}", count(hops.len(), "call")),
        &lines,
        "",
        4000,
    );
    true
}
