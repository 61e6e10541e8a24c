//! "Review my changes": what a change touches, what it broke, and the callers that it leaves alone.
//!
//! It may be about the staging area or a commit, so it drafts from a view of its own.

mod callers;
mod choice;
mod code;
mod pieces;
mod request;

use std::cmp::Reverse;

use itertools::Itertools;
use sextant_index::comparison::{Between, Comparison, FileDiff, Remark, Tip};
use sextant_index::git::Git;
use sextant_index::{Root, Snapshot};
use sextant_syntax::counted;

use self::choice::{Choice, Fork, short};
use self::request::{Request, Scope};
use crate::draft::{Draft, Memory};
use crate::quotes::quoted_files;
use crate::{CompileRequest, CompileResponse, DEFAULT_BUDGET, Procedure, RankedFile, own_words};

/// Each list may take one part in this many of the room that is left. The code has the rest.
const FILES_SHARE: usize = 8;
const COMMITS_SHARE: usize = 14;
const FINDINGS_SHARE: usize = 5;
/// Any list may take this much, which holds a few lines.
const MIN_LIST_BYTES: usize = 400;

/// No list has room for more files.
const MAX_NAMED: usize = 200;

/// The context for a prompt that asks for a review; none for any other. `compare` is verify's.
pub fn review<'i, E: ToString>(
    snapshot: &Snapshot<'i>,
    request: &CompileRequest,
    compare: impl Fn(&Between) -> Result<Comparison<'i>, E>,
) -> Option<CompileResponse> {
    let root = snapshot.root();
    let git = root.git().filter(|_| root.withheld().reason_for_all().is_none())?;
    let prompt = own_words(&request.prompt);
    let asked = snapshot.quotable(|snapshot, _| Request::read(snapshot, prompt))?;
    let mut notes = Vec::new();
    for choice in Choice::all(git, &asked.scope) {
        match compare(&choice.between) {
            Ok(comparison) if comparison.files.is_empty() => notes.push(choice.absence),
            Ok(comparison) => {
                let review = Review { git, prompt, asked: &asked, choice, comparison: &comparison };
                return review.is_about_its_paths().then(|| {
                    respond(snapshot, &comparison.now, request, &notes, |now, draft| {
                        review.write(now, draft)
                    })
                });
            }
            Err(error) => {
                notes.push(format!("{}: {}", choice.title, error.to_string()));
                break;
            }
        }
    }
    (!notes.is_empty()).then(|| respond(snapshot, snapshot, request, &notes, |_, _| ()))
}

/// The draft is of `view`.
fn respond(
    disk: &Snapshot<'_>,
    view: &Snapshot<'_>,
    request: &CompileRequest,
    notes: &[String],
    write: impl for<'s> FnOnce(&'s Snapshot<'s>, &mut Draft<'s>),
) -> CompileResponse {
    view.quotable(|snapshot, withheld| {
        let memory = Memory::new(snapshot, request.seen.as_deref().unwrap_or_default());
        let budget = request.budget.unwrap_or(DEFAULT_BUDGET);
        let mut draft = Draft::new(snapshot, withheld, budget, memory);
        notes.iter().for_each(|note| draft.note(note));
        write(snapshot, &mut draft);
        let (text, explains) = (draft.text(), request.explain == Some(true));
        let paths = draft.shown.iter().map(|file| file.path().to_owned());
        let shown = paths.filter(|path| text.contains(&draft.path(path))).collect_vec();
        let why = explains.then(|| "part of the change, or a user of it".to_owned());
        let ranked = |path: &String| RankedFile { path: path.clone(), why: why.clone() };
        // A host takes these lines for the disk's, so they are compared with that.
        let quoted = disk.quotable(|disk, _| {
            let files = shown.iter().filter_map(|path| disk.file(path)).collect_vec();
            quoted_files(disk, &files, &text)
        });
        let size = text.chars().count();
        CompileResponse {
            inject: !text.is_empty(),
            procedure: Procedure::Review,
            files: shown.iter().take(crate::RANKED_FILES).map(ranked).collect(),
            shown,
            quoted,
            sources: draft.sources(&text),
            keys: draft.memory.keys,
            partial: snapshot.is_partial(),
            explanation: explains
                .then(|| format!("procedure: Review, {size} of {budget} characters")),
            measures: None,
            text,
        }
    })
}

struct Review<'a, 'i> {
    git: Git<'a>,
    prompt: &'a str,
    asked: &'a Request,
    choice: Choice,
    comparison: &'a Comparison<'i>,
}

impl Review<'_, '_> {
    /// "My changes to `tax.py`", where that has none, are better met with the file.
    fn is_about_its_paths(&self) -> bool {
        self.asked.paths.is_empty() || self.comparison.files.iter().any(|it| self.singles_out(it))
    }

    fn singles_out(&self, diff: &FileDiff) -> bool {
        let path = format!("/{}/", diff.path);
        let mut written = self.asked.paths.iter().map(|it| it.trim_start_matches(['.', '/']));
        written.any(|written| path.contains(&format!("/{written}/")))
    }

    fn write<'s>(&self, now: &'s Snapshot<'s>, draft: &mut Draft<'s>) {
        let (root, Choice { between, title, .. }) = (now.root(), &self.choice);
        // A withheld file is known by name alone, so not even its size may decide its place.
        let (withheld, mut open): (Vec<_>, Vec<_>) =
            self.comparison.files.iter().partition(|diff| is_withheld(root, diff));
        open.sort_by_cached_key(|diff| {
            let (added, removed) = line_counts(diff);
            let part = code::part_of(now, diff);
            (!self.singles_out(diff), added + removed == 0, part, Reverse(added + removed))
        });
        let (added, removed) = open
            .iter()
            .map(|diff| line_counts(diff))
            .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let mut lines = open.iter().map(|diff| summary(now, draft, diff)).collect_vec();
        for file in open.iter().take(MAX_NAMED).filter_map(|diff| now.file(&diff.path)) {
            draft.name(file);
        }
        lines.extend(withheld.iter().map(|diff| format!("{} (withheld)", draft.path(&diff.path))));
        let title = format!("{title}: {}, +{added} -{removed}", counted(lines.len(), "file"));
        draft.lines(&title, &lines, &self.choice.command(), share(draft, FILES_SHARE));

        if between.base.as_deref() != Some("HEAD") {
            let commits = self.choice.log(self.git);
            if !commits.is_empty() {
                draft.lines("Its commits, newest first", &commits, "", share(draft, COMMITS_SHARE));
            }
        } else if self.asked.scope == Scope::Latest
            && let Some(fork) = Fork::of(self.git, "HEAD")
        {
            draft.note(&fork.reminder());
        }
        self.findings(draft);
        let state = match &between.tip {
            Tip::Disk => String::new(),
            Tip::Staged => " and files are as staged, whatever is on disk".to_owned(),
            Tip::Commit(it) => format!(" and files are as in {}, whatever is on disk", short(it)),
        };
        if added + removed > 0 {
            draft.note(&format!("Below, `-` marks a removed line{state}"));
        }
        let is_wanted = |diff: &FileDiff| self.singles_out(diff);
        code::write(now, draft, &open, self.prompt, &is_wanted, &self.choice.command());
    }

    fn findings(&self, draft: &mut Draft<'_>) {
        let command = match &self.choice.between {
            Between { tip: Tip::Staged, .. } => "`sextant verify --staged`".to_owned(),
            Between { tip: Tip::Disk, base: Some(base) } => {
                format!("`sextant verify --base {}`", short(base))
            }
            _ => String::new(),
        };
        match &self.comparison.findings {
            Ok(findings) if findings.is_empty() => {
                draft.note("Verify has no findings. It does not check types or behaviour");
            }
            Ok(findings) => {
                let line = |Remark { path, line, text }: &Remark| {
                    format!("{}:{line} {text}", draft.path(path))
                };
                let lines = findings.iter().map(line).collect_vec();
                let title = format!("Verify has {}", counted(lines.len(), "finding"));
                draft.lines(&title, &lines, &command, share(draft, FINDINGS_SHARE));
            }
            Err(why) if command.is_empty() => draft.note(&format!("Not verified: {why}")),
            Err(why) => draft.note(&format!("Not verified: {why}. Try {command}")),
        }
    }
}

fn share(draft: &Draft<'_>, parts: usize) -> usize {
    draft.wanting((draft.free() / parts).max(MIN_LIST_BYTES))
}

fn is_withheld(root: &Root, diff: &FileDiff) -> bool {
    diff.old_path.iter().chain([&diff.path]).any(|path| root.withholds(path))
}

/// The lines added, and those removed.
fn line_counts(diff: &FileDiff) -> (usize, usize) {
    let hunks = || diff.hunks.iter().flatten();
    (hunks().map(|it| it.after.len()).sum(), hunks().map(|it| it.before.len()).sum())
}

/// "shop/tax.py +3 -1".
fn summary(now: &Snapshot<'_>, draft: &Draft<'_>, diff: &FileDiff) -> String {
    let (file, (added, removed)) = (now.file(&diff.path), line_counts(diff));
    let path = draft.path(&diff.path);
    let counts = match diff.hunks {
        Some(_) => format!("+{added} -{removed}"),
        None => "(not compared by line)".to_owned(),
    };
    match &diff.old_path {
        None => format!("{path} {counts} (new)"),
        Some(old) if *old != diff.path => format!("{path} {counts} (was {})", draft.path(old)),
        Some(_) if file.is_none() && diff.hunks.is_some() => format!("{path} {counts} (deleted)"),
        Some(_) => format!("{path} {counts}"),
    }
}
