//! Who uses a definition, and so what a change to it would break.

use itertools::Itertools;
use sextant_facts::{Flags, Role};
use sextant_index::File;
use sextant_resolve::{Conventions, Definition, Dependent, Use};
use sextant_syntax::counted;

use super::{Job, definition, heirs};
use crate::Procedure;
use crate::anchors::Subject;
use crate::draft::{Draft, Row};
use crate::paths::Part;

/// Uses that were not asked for are not worth resolving in more files than this.
pub(crate) const MAX_FILES_UNASKED: usize = 30;
const MAX_DEPENDENTS: usize = 60;

pub(super) fn write<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    subject: &Subject<'s>,
    procedure: Procedure,
    room: usize,
) {
    // Asked what implements it, the other uses matter less.
    let room = if heirs::write(job, draft, subject) { room / 4 } else { room };
    if room == 0 {
        return;
    }
    let is_asked = matches!(procedure, Procedure::Callers | Procedure::Impact);
    let name = subject.best().name();
    if !is_asked && is_run_by_others(subject.best()) {
        return;
    }
    let holders = job.snapshot.files_using(name).len();
    if !is_asked && holders > MAX_FILES_UNASKED {
        let target = definition::target(draft, subject.best());
        return draft.note(&format!(
            "The name {name} is used in {holders} files: `refs {target}` lists the uses"
        ));
    }
    let distinct = definition::distinct(subject);
    if (2..=definition::MAX_QUOTED).contains(&distinct.len()) && is_asked {
        for one in distinct.iter().unique_by(|one| (one.file, one.qualified_name())) {
            let twins = subject.definitions.iter().copied().filter(|other| {
                other.file == one.file && other.qualified_name() == one.qualified_name()
            });
            let label = format!("{} from {}", one.qualified_name(), draft.path(one.file.path()));
            list(
                job,
                draft,
                &twins.collect_vec(),
                &label,
                is_asked,
                room * 4 / (distinct.len() * 3),
            );
        }
    } else {
        let label =
            if distinct.len() == 1 { subject.best().qualified_name() } else { name.to_owned() };
        list(job, draft, &subject.definitions, &label, is_asked, room);
    }
    if procedure == Procedure::Impact {
        further(job, draft, subject.best());
    }
}

/// Whether a test runner or the language calls it, so that its name need stand nowhere.
pub(crate) fn is_run_by_others(definition: Definition<'_>) -> bool {
    definition.is_test()
        || Conventions::of(definition.file.language()).is_run_unnamed(definition.name())
}

fn list<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    definitions: &[Definition<'s>],
    label: &str,
    is_asked: bool,
    room: usize,
) {
    let mut uses = job.resolver.uses_reaching(definitions);
    let unseen = job.resolver.unseen(definitions, &uses);
    uses.dedup_by_key(|used| (used.file, used.line()));
    let (imports, mut uses): (Vec<_>, Vec<_>) =
        uses.into_iter().partition(|used| used.role() == Role::Import);
    uses.sort_by_cached_key(|used| (used.is_test(), !used.is_exact(), Part::of(used.file)));
    let target = if definitions.iter().map(|one| one.file).all_equal() {
        definition::target(draft, definitions[0])
    } else {
        definitions[0].name().to_owned()
    };
    let rest = format!("`refs {target}`");
    if uses.is_empty() && imports.is_empty() && unseen.is_empty() {
        return draft.note(&format!("No uses of {label} found, and nothing else holds its name"));
    }
    let why = unseen.callers.iter().map(|(_, why)| why).chain(&unseen.gap).next();
    if let Some(why) = why.filter(|_| is_asked || uses.is_empty()) {
        draft.note(&format!("{label} may be used where its name is not written: {why}"));
    }
    let (tests, likely) = (
        uses.iter().filter(|used| used.is_test()).count(),
        uses.iter().filter(|used| !used.is_exact() && used.via.is_none()).count(),
    );
    let mut title = format!("{} of {label}", counted(uses.len(), "use"));
    title.extend((tests > 0).then(|| format!(", {tests} in tests")));
    title
        .extend((likely > 0).then_some(" (likely: the name fits, the receiver's type is unknown)"));
    draft.rows(&title, &uses.iter().map(row).collect_vec(), &rest, room);
    if is_asked || uses.is_empty() {
        let rows = imports
            .iter()
            .sorted_by_cached_key(|used| Part::of(used.file))
            .map(|used| Row::new(used.file, used.line()));
        draft.rows(
            &format!("{label} is imported or re-exported at"),
            &rows.collect_vec(),
            &rest,
            room / 6 + 100,
        );
        let rows = unseen.mentions.iter().map(|it| Row::new(it.file, it.line)).collect_vec();
        let title = format!("Other lines that hold the name of {label}, and may use it");
        draft.rows(&title, &rows, &rest, room / 4 + 100);
    }
}

/// A use, with the definition that it stands in.
pub(crate) fn row<'s>(used: &Use<'s>) -> Row<'s> {
    let mut row = Row::within(
        used.file,
        used.line(),
        used.enclosing()
            .filter(|holder| holder.line() != used.line())
            .map(|holder| holder.qualified_name()),
    );
    if let Some(note) = used.note() {
        row.remark = format!("{} ({note})", row.remark).trim_start().to_owned();
    }
    row
}

/// What must change in step with a definition, and what depends on it at a remove.
fn further<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, subject: Definition<'s>) {
    let name = subject.qualified_name();
    let kin = job
        .resolver
        .overridden(subject)
        .into_iter()
        .chain(job.resolver.overrides(subject))
        .map(definition::row);
    draft.rows(
        &format!("Methods that {name} overrides, or is overridden by"),
        &kin.collect_vec(),
        &format!("`def {}`", subject.name()),
        800,
    );
    let dependents = job.resolver.dependents(subject, MAX_DEPENDENTS);
    let (tests, code): (Vec<&Dependent<'_>>, Vec<_>) = dependents
        .iter()
        .filter(|found| found.depth > 1)
        .partition(|found| found.definition.is_test());
    if !tests.is_empty() || !code.is_empty() {
        let floor = if dependents.len() >= MAX_DEPENDENTS { "at least " } else { "" };
        // A count that stopped early must not say that there are no tests.
        let counts = [(code.len(), "definition"), (tests.len(), "test")]
            .into_iter()
            .filter(|&(number, _)| number > 0 || floor.is_empty())
            .map(|(number, noun)| counted(number, noun))
            .join(" and ");
        let title = format!("Through those, {floor}{counts} depend on {name}");
        let nearest = code.iter().take(6).map(|found| found.definition.qualified_name()).join(", ");
        let files = tests
            .iter()
            .map(|found| found.definition.file)
            .unique()
            .take(4)
            .map(|file| draft.path(file.path()))
            .join(", ");
        let lines = [("Nearest: ", nearest), ("Tests in: ", files)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty());
        draft.lines(
            &title,
            &lines.map(|(label, list)| label.to_owned() + &list).collect_vec(),
            "",
            700,
        );
    }
}

/// The uses, in other files, of what a file defines at its top level.
pub(super) fn of_definitions_in<'s>(job: &Job<'_, 's>, file: &'s File) -> Vec<Use<'s>> {
    let facts = job.snapshot.facts(file);
    let offered = facts.outline().into_iter().map(|(id, _)| id).filter(|&id| {
        let symbol = &facts[id];
        symbol.is_definition()
            && !symbol.flags.contains(Flags::TEST)
            && job.snapshot.files_using(&facts[symbol.name]).len() <= MAX_FILES_UNASKED * 2
    });
    let definitions = offered.take(80).map(|id| job.resolver.definition(file, id)).collect_vec();
    let mut uses = job.resolver.uses_of_any(&definitions);
    uses.retain(|used| used.file != file && used.role() != Role::Import && used.is_exact());
    uses
}

pub(super) fn of_file<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, file: &'s File, room: usize) {
    let mut uses = of_definitions_in(job, file);
    uses.sort_by_cached_key(|used| (Part::of(used.file), used.file, used.at()));
    uses.dedup_by_key(|used| (used.file, used.line()));
    let title = format!("Uses of what {} defines", draft.path(file.path()));
    draft.rows(&title, &uses.iter().map(row).collect_vec(), "`refs NAME`", room);
}
