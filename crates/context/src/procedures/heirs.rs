//! What implements an interface, extends a class or overrides a method.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, Role};
use sextant_resolve::Definition;
use sextant_syntax::counted;

use super::{Job, definition};
use crate::anchors::Subject;
use crate::draft::{Draft, Row};
use crate::paths::Part;

const ASKING: &str = "\
    implements|implement _|implemented|implementing|implementation*|implementor*|implementer*|\
    impls|subclass*|subtype*|inherit*|extends|extend _|derive*|satisf*|conform*|overrid*|\
    what,which,who&implement,extend|implementa*|implément*|implementier*|реализ*|наслед*|实现|實現|\
    继承|実装|継承|구현";
/// Each costs a search for its own heirs.
const MAX_FOLLOWED: usize = 200;
const MAX_NAMESAKES: usize = 8;
const ROOM: usize = 2400;

/// Lists them if the prompt asks. Returns whether there were any.
pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, subject: &Subject<'s>) -> bool {
    if !job.prompt.wording.says(ASKING) {
        return false;
    }
    // Of several things with the name, those that something implements are meant.
    let all = definition::distinct(subject).into_iter().chain(subject.rivals.iter().copied());
    let all = all.filter(|it| it.kind().is_type() || it.kind().is_callable());
    let found = all.take(MAX_NAMESAKES).map(|it| (it, heirs(job, it)));
    let found = found.filter(|(_, rows)| !rows.is_empty()).collect_vec();
    for (base, rows) in &found {
        let target = definition::target(draft, *base);
        let count = counted(rows.len(), "implementation");
        let title = format!("{count} of {} ({target})", definition::title(*base));
        draft.rows(&title, rows, &format!("`refs {target}`"), (ROOM / found.len()).max(ROOM / 4));
    }
    !found.is_empty()
}

fn heirs<'s>(job: &Job<'_, 's>, base: Definition<'s>) -> Vec<Row<'s>> {
    let resolver = job.resolver;
    if base.kind().is_callable() {
        return in_order(resolver.overrides(base).into_iter().map(|it| (it, String::new())));
    }
    let mut found = vec![(base, String::new())];
    for next in 0..MAX_FOLLOWED {
        let Some(&(parent, _)) = found.get(next) else { break };
        let through = if next == 0 { String::new() } else { format!("through {}", parent.name()) };
        for heir in resolver.subtypes(parent) {
            if found.iter().all(|&(known, _)| known != heir) {
                found.push((heir, through.clone()));
            }
        }
    }
    let fitting = resolver.conformers(base).into_iter().map(|it| (it, "has its methods".into()));
    let values = values(job, base).into_iter().map(|it| (it, "is or returns one".into()));
    let is_contract = base.kind() == Kind::Interface;
    let all = found.into_iter().chain(fitting).chain(values.filter(|_| is_contract));
    in_order(all.unique_by(|&(heir, _)| heir).skip(1))
}

/// Where an object literal can implement an interface, no type need do so: a constant is declared
/// to be one, or a function to return one.
fn values<'s>(job: &Job<'_, 's>, interface: Definition<'s>) -> Vec<Definition<'s>> {
    let uses = job.resolver.uses(interface).into_iter().filter(|it| it.role() == Role::Type);
    let declared = uses.filter_map(|used| {
        let holder = used.enclosing().filter(|it| it.parent().is_none() && !it.kind().is_type())?;
        let (facts, symbol) = (holder.facts, holder.symbol());
        let is_typed = facts.without_arguments(symbol.value) == Expr::Reference(used.reference);
        let has_literal = || {
            facts.references.iter().any(|it| it.role == Role::Key && symbol.span.contains(it.at))
        };
        (is_typed && holder.has(Flags::ANNOTATED) && has_literal()).then_some(holder)
    });
    declared.collect()
}

/// The product's first, and those in tests last.
fn in_order<'s>(heirs: impl Iterator<Item = (Definition<'s>, String)>) -> Vec<Row<'s>> {
    let sorted = heirs.sorted_by_cached_key(|&(it, _)| (it.is_test(), Part::of(it.file), it));
    let row = |(heir, how): (Definition<'s>, String)| {
        let mut row = definition::row(heir);
        if !how.is_empty() {
            row.remark = format!("{} ({how})", row.remark).trim_start().to_owned();
        }
        row
    };
    sorted.map(row).collect()
}
