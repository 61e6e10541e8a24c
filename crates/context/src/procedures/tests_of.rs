//! The tests of a definition, a file or a folder.

use std::cmp::Reverse;

use itertools::Itertools;
use sextant_facts::{Flags, Role};
use sextant_index::{File, Folder};
use sextant_resolve::{Use, is_test_path};
use sextant_syntax::counted;

use super::uses::MAX_FILES_UNASKED;
use super::{Job, definition, uses};
use crate::anchors::Subject;
use crate::draft::{Draft, Excerpt, Row};
use crate::paths::{Finder, stem};
use crate::prompt::Cue;

const MAX_INDIRECT: usize = 12;

pub(super) fn subject<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    subject: &Subject<'s>,
    is_asked: bool,
    room: usize,
) {
    let (best, name) = (subject.best(), subject.best().qualified_name());
    if best.is_test()
        || (!is_asked && job.snapshot.files_using(best.name()).len() > MAX_FILES_UNASKED)
    {
        return;
    }
    let mut direct = job.resolver.uses_reaching(&subject.definitions);
    direct.retain(|used| used.is_test() && used.role() != Role::Import);
    let is_namesake = |name: &str| {
        name.to_lowercase().replace('_', "").contains(&best.name().to_lowercase().replace('_', ""))
    };
    let nearest = direct.iter().min_by_key(|used| {
        (!used.is_exact(), !used.enclosing().is_some_and(|test| is_namesake(test.name())))
    });
    if let Some(nearest) = nearest {
        if is_asked {
            let firsts = direct.iter().unique_by(|used| {
                (used.file, used.enclosing().map_or(used.line(), |test| test.line()))
            });
            let rows = firsts.map(row).collect_vec();
            let rest = format!("`refs {}`", definition::target(draft, best));
            draft.rows(
                &format!("Tests use {name} in {}", counted(rows.len(), "place")),
                &rows,
                &rest,
                room,
            );
        }
        if job.has(Cue::Edit) {
            let holder = nearest.enclosing().map(|test| test.id);
            draft.code(
                "the nearest test",
                &Excerpt::around(nearest.facts, nearest.file, nearest.line(), holder),
                750,
            );
        }
    } else if is_asked {
        let reaching = job.resolver.tests_reaching(best, MAX_INDIRECT);
        let rows = reaching.iter().map(|test| row(&test.site)).collect_vec();
        if rows.is_empty() {
            draft.note(&format!(
                "No test uses {name}, directly or through calls that can be followed"
            ));
        }
        draft.rows(
            &format!("No test uses {name} directly; these reach it through other calls"),
            &rows,
            "",
            room,
        );
        file(job, draft, best.file, 500);
    } else {
        file(job, draft, best.file, 300);
    }
}

/// A use in a test, with the line at which that test starts.
fn row<'s>(used: &Use<'s>) -> Row<'s> {
    let mut row = uses::row(used);
    let start = used.enclosing().map(|test| test.line()).filter(|&line| line != row.line);
    row.remark.extend(start.map(|line| format!(" (line {line})")));
    row
}

/// Tests in the file itself, in the file named after it, and in those that import it.
pub(super) fn file<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, file: &'s File, room: usize) {
    let (finder, name) = (Finder::new(job.snapshot), stem(file.name()));
    let spellings = [
        "test_{}", "{}_test", "{}.test", "{}.spec", "{}_spec", "{}Test", "{}Tests", "{}_tests",
        "{}",
    ];
    let namesakes =
        spellings.iter().flat_map(|spelling| finder.with_stem(&spelling.replace("{}", name)));
    let is_kin = |other: &&File| *other != file && other.language() == file.language();
    let rivals = finder.with_stem(name).into_iter().filter(is_kin);
    let rivals = rivals.filter(|other| !is_test_path(other.path())).collect_vec();
    let namesakes = namesakes.filter(is_kin).filter(|other| is_test_path(other.path()));
    let namesakes = namesakes.filter(|test| is_named_after(job, test, file, &rivals));
    let namesakes = namesakes.max_set_by_key(|test| nearness(test, file));
    let is_asked = job.has(Cue::Tests) && room > 500;
    let users = if is_asked { users(job, file) } else { Vec::new() };
    let users = users.into_iter().filter(|other| is_test_path(other.path()));
    let homes = std::iter::once(file).chain(namesakes.into_iter().take(3)).chain(users).unique();
    let title = format!("Tests of {}", draft.path(file.path()));
    if !list(job, draft, &title, homes.collect(), room) && is_asked {
        draft.note(&format!("No test is named after {} or uses it", draft.path(file.path())));
    }
}

/// Whether a test that bears the name of `file` means it, and not one of its `rivals`.
fn is_named_after<'s>(job: &Job<'_, 's>, test: &'s File, file: &'s File, rivals: &[&File]) -> bool {
    // Where a folder is one module, its tests lie in it.
    if test.folder() == file.folder() || job.resolver.shares_module(file) {
        return test.folder() == file.folder();
    }
    let imported = job.resolver.imports(test).into_iter().map(|edge| edge.to).collect_vec();
    let is_meant =
        |rival: &&File| imported.contains(rival) || nearness(test, rival) > nearness(test, file);
    imported.contains(&file) || !rivals.iter().any(is_meant)
}

/// How many folders' names two paths share, and whether they share the folder itself.
fn nearness(test: &File, file: &File) -> (usize, bool) {
    let shared = test.folder().split('/').filter(|part| file.folder().split('/').contains(part));
    (shared.count(), test.folder() == file.folder())
}

/// The files that import `file`. If it is only a part of its module, an import says too little,
/// and its neighbours need none: then they are those that use what it defines, most uses first.
fn users<'s>(job: &Job<'_, 's>, file: &'s File) -> Vec<&'s File> {
    if !job.resolver.shares_module(file) {
        return job.resolver.importers(file).into_iter().map(|edge| edge.from).collect();
    }
    let counts = uses::of_definitions_in(job, file).into_iter().counts_by(|used| used.file);
    let order =
        |&(user, uses): &(&'s File, usize)| (user.folder() != file.folder(), Reverse(uses), user);
    counts.into_iter().sorted_by_key(order).map(|(user, _)| user).collect()
}

pub(super) fn folder<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, folder: &'s Folder) {
    let source =
        folder.all_files().filter(|file| file.dialect().is_source()).take(200).collect_vec();
    let importers =
        source.iter().take(40).flat_map(|file| job.resolver.importers(file)).map(|edge| edge.from);
    let homes =
        source.iter().copied().chain(importers.filter(|file| is_test_path(file.path()))).unique();
    let title = format!("Tests of {}/", draft.path(folder.path()));
    list(job, draft, &title, homes.collect(), 2500);
}

/// Lists the files among `homes` that hold tests: with each test if they are few.
fn list<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    title: &str,
    homes: Vec<&'s File>,
    room: usize,
) -> bool {
    let tests_in = |file: &'s File| {
        let facts = job.snapshot.facts(file);
        let tests = facts.symbols.iter().filter(|symbol| {
            symbol.kind.is_callable()
                && symbol.flags.contains(Flags::TEST)
                && symbol.is_definition()
        });
        (file, tests.map(|test| Row::new(file, facts.lines.line_of(test.at))).collect_vec())
    };
    let found = homes
        .into_iter()
        .map(tests_in)
        .filter(|(file, tests)| !tests.is_empty() || is_test_path(file.path()))
        .collect_vec();
    if let [(_, tests)] = found.as_slice()
        && room > 1000
        && !tests.is_empty()
    {
        draft.rows(title, tests, "", room);
        return true;
    }
    let mut summary = |(file, tests): &(&'s File, Vec<Row<'s>>)| match tests.first() {
        Some(first) => {
            format!("{}:{} ({})", draft.name(file), first.line, counted(tests.len(), "test"))
        }
        None => draft.name(file),
    };
    let lines = found.iter().map(&mut summary).collect_vec();
    if !lines.is_empty() {
        draft.lines(title, &lines, "", room / 2 + 200);
    }
    if let Some((_, tests)) = found.first().filter(|_| room > 1000) {
        draft.rows("The tests in the first of those", tests, "", room / 2);
    }
    !found.is_empty()
}
