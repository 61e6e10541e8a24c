//! What implements an interface, extends a class or overrides a method.

use itertools::Itertools;
use sextant_facts::{Expr, Kind, Node};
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
    let found = all.take(MAX_NAMESAKES).map(|it| (it, heirs(job, it), values(job, it)));
    let found = found.filter(|(_, heirs, values)| heirs.len() + values.len() > 0).collect_vec();
    let room = (ROOM / found.len().max(1)).max(ROOM / 4);
    for (base, heirs, values) in &found {
        let (target, name) = (definition::target(draft, *base), definition::title(*base));
        let (count, rest) = (counted(heirs.len(), "implementation"), format!("`refs {target}`"));
        draft.rows(
            &format!("{count} of {name} ({target})"),
            heirs,
            &format!("`impls {target}`"),
            room,
        );
        let title = format!("Declared to be, or to return, the {name} ({target})");
        draft.rows(&title, values, &rest, if heirs.is_empty() { room } else { room / 3 });
    }
    !found.is_empty()
}

fn heirs<'s>(job: &Job<'_, 's>, base: Definition<'s>) -> Vec<Row<'s>> {
    let heirs = job.resolver.heirs(base, MAX_FOLLOWED).into_iter();
    let heirs = heirs.filter(|it| !it.definition.is_literal_type());
    in_order(heirs.map(|heir| (heir.definition, heir.note().unwrap_or_default())))
}

/// An object literal implements an interface with no type of its own. All that shows is a constant
/// that is declared to be one, or a function to return one.
fn values<'s>(job: &Job<'_, 's>, base: Definition<'s>) -> Vec<Row<'s>> {
    let uses = if base.kind() == Kind::Interface { job.resolver.uses(base) } else { Vec::new() };
    in_order(uses.into_iter().filter_map(|used| {
        let holder = used.enclosing().filter(|it| it.parent().is_none() && !it.kind().is_type())?;
        let Expr::Node(value) = holder.symbol().value else { return None };
        let Node::Instance(declared) = holder.facts[value] else { return None };
        let declared = holder.facts.without_arguments(declared);
        (declared == Expr::Reference(used.reference)).then(|| (holder, String::new()))
    }))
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
