//! What a name is: its code, and the other definitions that share the name.

use itertools::Itertools;
use sextant_facts::{Flags, Kind};
use sextant_resolve::Definition;
use sextant_syntax::counted;

use super::Job;
use crate::anchors::Subject;
use crate::draft::{Draft, Excerpt, Row};

/// With more equally likely definitions than this, a list serves better than their code.
pub(super) const MAX_QUOTED: usize = 3;

pub(super) fn write<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    subject: &Subject<'s>,
    room: usize,
) {
    if room == 0 {
        return;
    }
    let distinct = distinct(subject);
    let quoted = if distinct.len() > MAX_QUOTED { 1 } else { distinct.len() };
    for &definition in &distinct[..quoted] {
        quote(job, draft, definition, (room * 2 / (distinct.len().min(MAX_QUOTED) + 1)).max(400));
        if room > 1000 && quoted == 1 {
            methods_elsewhere(job, draft, definition);
        }
    }
    let others =
        distinct[quoted..].iter().chain(&subject.rivals).map(|&other| row(other)).collect_vec();
    let name = subject.best().name();
    let title = format!("{} of {name}", counted(others.len(), "other definition"));
    draft.rows(
        &title,
        &others,
        &format!("`def {name}`"),
        if distinct.len() > quoted { 1600 } else { 500 },
    );
}

/// The subject's definitions, counting the signatures of one function once.
pub(super) fn distinct<'s>(subject: &Subject<'s>) -> Vec<Definition<'s>> {
    let is_extra = |definition: &Definition<'_>| {
        definition.symbol().flags.contains(Flags::OVERLOAD) || !definition.kind().is_callable()
    };
    let identity = |definition: &Definition<'s>| (definition.file, definition.qualified_name());
    let all = &subject.definitions;
    let is_repeat = |index: usize| {
        is_extra(&all[index])
            && all[..index].iter().any(|earlier| identity(earlier) == identity(&all[index]))
    };
    (0..all.len()).filter(|&index| !is_repeat(index)).map(|index| all[index]).collect()
}

pub(crate) fn quote<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    definition: Definition<'s>,
    room: usize,
) {
    draft.code(
        &title(definition),
        &Excerpt::definition(job.snapshot, definition.file, definition.id),
        room,
    );
}

/// "method Cart.total".
pub(super) fn title(definition: Definition<'_>) -> String {
    format!("{} {}", definition.kind().label(), definition.qualified_name())
}

/// The line of a definition, with its owner if it has one.
pub(crate) fn row(definition: Definition<'_>) -> Row<'_> {
    Row::within(
        definition.file,
        definition.line(),
        definition
            .parent()
            .map(|it| if it.has_own_name() { it.name().to_owned() } else { it.title() }),
    )
}

/// The target of a command that means this very definition.
pub(crate) fn target(draft: &Draft<'_>, definition: Definition<'_>) -> String {
    let target = format!("{}:{}", draft.path(definition.file.path()), definition.line());
    if target.contains(' ') { format!("\"{target}\"") } else { target }
}

/// In Go and Rust a type's methods stand outside it.
fn methods_elsewhere<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, definition: Definition<'s>) {
    let facts = job.snapshot.facts(definition.file);
    let blocks = facts
        .symbols_named(definition.name())
        .filter(|(_, symbol)| definition.kind().is_type() && symbol.kind == Kind::Impl);
    let methods = blocks
        .flat_map(|(block, _)| facts.children(block))
        .filter(|(_, member)| member.kind.is_callable());
    let mut methods = methods
        .map(|(_, method)| format!("{}:{}", &facts[method.name], facts.lines.line_of(method.at)))
        .peekable();
    if methods.peek().is_some() {
        let lines = methods.chunks(8).into_iter().map(|mut names| names.join(" ")).collect_vec();
        draft.lines(
            &format!("Methods of {} in that file, with their lines", definition.name()),
            &lines,
            "",
            900,
        );
    }
}
