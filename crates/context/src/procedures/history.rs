//! The commits that changed a file, a definition or the repository, and the files that change together.

use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;
use sextant_index::tree::join;
use sextant_index::{File, History, Root};
use sextant_resolve::Definition;

use super::{Job, definition};
use crate::anchors::committed;
use crate::draft::{Draft, clip};
use crate::prompt::Cue;
use crate::source::lines_of;

const COMMITS: &str = "--max-count=6";
const FORMAT: &str = "--format=%x01%h %ad %an: %s%x02%b%x02";

/// A path, in the repository that keeps its history. That may be a clone or a submodule in ours.
struct Place<'p> {
    keeper: Root,
    /// That repository's folder, from our root.
    top: &'p str,
    /// From that folder.
    path: &'p str,
    /// How to start git for it in the working folder, and how to name the path then.
    git: String,
    typed: String,
}

impl<'p> Place<'p> {
    fn of(job: &Job<'_, '_>, draft: &Draft<'_>, whole: &'p str) -> Self {
        let (keeper, path) = job.snapshot.root().keeper_of(whole);
        let top = whole[..whole.len() - path.len()].trim_end_matches('/');
        let path = if path.is_empty() { "." } else { path };
        let (git, typed) = match top {
            "" => ("git".to_owned(), draft.path(whole)),
            _ => (format!("git -C {}", draft.path(top)), path.to_owned()),
        };
        Self { keeper, top, path, git, typed }
    }
}

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let anchors = &job.anchors;
    for subject in anchors.subjects.iter().take(2) {
        of_definition(job, draft, subject.best());
        definition::quote(job, draft, subject.best(), 700);
        if job.has(Cue::CoChange) {
            companions(job, draft, subject.best().file, true);
        }
    }
    for spot in anchors.spots.iter().take(2) {
        // Git has no lines to follow where it holds an LFS pointer.
        if committed(job.snapshot, spot.file).is_some() {
            of_lines(job, draft, spot.file, spot.line, spot.line, &format!("line {}", spot.line));
        } else {
            of_file(job, draft, spot.file);
        }
    }
    for &file in anchors.files.iter().take(3) {
        of_file(job, draft, file);
        companions(job, draft, file, false);
    }
    for folder in anchors.folders.iter().take(2) {
        let (place, title) =
            (Place::of(job, draft, folder.path()), draft.path(folder.path()) + "/");
        let rest = format!("`{} log -- {}`", place.git, place.typed);
        log(job, draft, &place, &title, &["--name-only", "--", place.path], &rest);
    }
    if anchors.subjects.is_empty()
        && anchors.spots.is_empty()
        && anchors.files.is_empty()
        && anchors.folders.is_empty()
    {
        let place = Place::of(job, draft, "");
        log(job, draft, &place, "the repository", &["--name-only"], "`git log`");
    }
}

pub(super) fn of_file<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, file: &'s File) {
    let (path, place) = (draft.name(file), Place::of(job, draft, file.path()));
    let rest = format!("`{} log -- {}`", place.git, place.typed);
    log(job, draft, &place, &path, &["--", place.path], &rest);
    if committed(job.snapshot, file)
        .is_some_and(|(old, _)| job.snapshot.text(file).is_some_and(|text| text != old))
    {
        draft.note(&format!("{path} also has changes that are not committed"));
    }
}

fn of_definition<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, subject: Definition<'s>) {
    // Git counts lines as the last commit has them.
    let name = subject.qualified_name();
    let lines = committed(job.snapshot, subject.file).and_then(|(_, facts)| {
        let twins =
            facts.symbols_named(subject.name()).filter(|&(id, _)| facts.qualified_name(id) == name);
        twins
            .map(|(_, symbol)| lines_of(&facts, symbol.span))
            .min_by_key(|lines| lines.start().abs_diff(subject.line()))
    });
    match lines {
        Some(lines) => of_lines(job, draft, subject.file, *lines.start(), *lines.end(), &name),
        None => of_file(job, draft, subject.file),
    }
}

fn of_lines<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    file: &'s File,
    first: u32,
    last: u32,
    name: &str,
) {
    let (path, place) = (draft.name(file), Place::of(job, draft, file.path()));
    let range = format!("-L{first},{last}:{}", place.path);
    let rest = format!("`{} log -L{first},{last}:{}`", place.git, place.typed);
    log(job, draft, &place, &format!("{name} in {path}"), &["--no-patch", &range], &rest);
}

fn log(
    job: &Job<'_, '_>,
    draft: &mut Draft<'_>,
    place: &Place<'_>,
    subject: &str,
    selection: &[&str],
    rest: &str,
) {
    let Some(git) = place.keeper.git() else {
        return draft.note(if job.snapshot.root().uses_jj() {
            "This is a jj workspace without git: `jj log` has its history"
        } else {
            "This is not a git repository, so it has no history"
        });
    };
    let options = [
        "log",
        COMMITS,
        FORMAT,
        "--date=short",
        "--no-ext-diff",
        "--no-textconv",
        "--no-renames",
        "--no-notes",
    ];
    // A path that seldom changes makes git walk the whole history, and a prompt may name several.
    let deadline = (Instant::now() + History::PATIENCE).min(job.started + 2 * History::PATIENCE);
    let (output, is_whole) = git.run_until(&[&options, selection].concat(), "", deadline);
    let mut lines = Vec::new();
    for (index, entry) in output.split('\x01').skip(1).enumerate() {
        let Some((header, body, paths)) = entry.splitn(3, '\x02').collect_tuple() else { continue };
        lines.push(header.to_owned());
        // The newest commits come with their reasons.
        let is_trailer = |line: &&str| {
            line.split_once(": ").is_some_and(|(key, _)| key.to_lowercase().ends_with("-by"))
        };
        // Before the lines are joined and cut, which would hide what owns a value.
        let body = draft.masked(body);
        let reason = body
            .lines()
            .filter(|line| !is_trailer(line))
            .flat_map(str::split_whitespace)
            .take(120)
            .join(" ");
        lines
            .extend((index < 2 && !reason.is_empty()).then(|| format!("  {}", clip(&reason, 300))));
        let paths = paths
            .lines()
            .filter(|path| !path.is_empty() && selection.contains(&"--name-only"))
            .collect_vec();
        let more =
            if paths.len() > 3 { format!(" and {} more", paths.len() - 3) } else { String::new() };
        let named = paths.iter().take(3).map(|path| draft.path(&join(place.top, path))).join(", ");
        lines.extend((!paths.is_empty()).then(|| format!("  in {named}{more}")));
    }
    let title = match (lines.is_empty(), is_whole) {
        (true, true) => format!("No commit of this repository has changed {subject}"),
        (true, false) => format!("Git gave no history of {subject}: try {rest}"),
        (false, _) => format!("Latest commits to {subject} (older ones: {rest})"),
    };
    draft.lines(&title, &lines, "", 2200);
}

/// The files that tend to change with `file`. Unless asked for, only those that seldom fail to.
pub(super) fn companions<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    file: &'s File,
    is_asked: bool,
) {
    let place = Place::of(job, draft, file.path());
    let history = match place.keeper.git().filter(|_| !place.top.is_empty()) {
        // Nothing is stored of a nested repository, so reading it is worth the wait only if asked.
        Some(git) if is_asked => Arc::new(History::read(git)),
        Some(_) => return,
        None => job.snapshot.history(),
    };
    let (commits, companions) = history.companions(place.path);
    let is_habit = |together: usize| {
        if is_asked {
            together > 1 || commits < 4
        } else {
            together >= 3 && together * 3 >= commits
        }
    };
    let present = companions
        .into_iter()
        .map(|(path, together)| (join(place.top, path), together))
        .filter(|(path, together)| is_habit(*together) && job.snapshot.file(path).is_some());
    let lines = present
        .take(if is_asked { 12 } else { 3 })
        .map(|(path, together)| format!("{} ({together} of {commits})", draft.path(&path)))
        .collect_vec();
    let path = draft.name(file);
    if !lines.is_empty() {
        draft.lines(
            &format!(
                "Changed in the same commits as {path}, among the last {}",
                history.commits.len()
            ),
            &lines,
            "",
            1200,
        );
    } else if is_asked {
        draft.note(&format!(
            "No file has a habit of changing with {path} in the last {} commits",
            history.commits.len()
        ));
    }
}
