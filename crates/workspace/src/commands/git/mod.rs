//! `git`: read-only reports, limited to the roots, that run none of the repository's programs.

mod filtered;
mod index_copy;
mod patch;
mod programs;
mod review;

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use sextant_index::Root;
use sextant_index::git::{Git, GitError, ScratchObjects};

use self::filtered::{Filtered, Verdict};
use self::index_copy::IndexCopy;
use self::programs::Programs;
pub(super) use self::review::whole_changes;
use super::refusal;
use crate::args::Args;
use crate::contents::MAX_BYTES;
use crate::embedded::{Context, Output};
use crate::failure::{Cannot, Result, fail, failure};
use crate::guard::{Guard, whole};
use crate::language::tools::GIT;
use crate::markdown::Page;
use crate::roots::Place;

const MAX_NAMES_LISTED: usize = 40;

const NOT_COMPARED: &str = "Not compared (content filters are not run)";

const DIFF_FLAGS: [&str; 9] = [
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--relative",
    "--find-renames",
    "--submodule=short",
    // Looking inside a submodule would run the filters of its own configuration.
    "--ignore-submodules=dirty",
    "--stat=200",
    "--stat-graph-width=10",
];

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>, ignored: &[String]) -> Result<Output> {
    if args.is_on("artifacts")? {
        return Err(refusal::needs_app("`git --artifacts`", "`git diff > FILE` saves a diff"));
    }
    let op = args.keyword("op", &["status", "diff", "log", "show", "blame"])?;
    // `git commit` parses as a status, which must not pass for a commit that succeeded.
    if let Some(word) = ignored.first().filter(|word| op == "status" && !word.starts_with('-')) {
        fail!("`git` only reports, and does not take `{word}` there; usage: {}", GIT.usage);
    }
    let mut page = Page::new(&format!("Git {op}"));
    with_reporter(cx, args, matches!(op, "status" | "diff"), |reporter| match op {
        "status" => reporter.status(&mut page),
        "diff" => reporter.diff(&mut page),
        "log" => reporter.log(&mut page),
        "show" => reporter.show(&mut page),
        _ => reporter.blame(&mut page),
    })?;
    Ok(page.finish().into())
}

fn with_reporter<T>(
    cx: &Context<'_>,
    args: Args<'_>,
    needs_index: bool,
    report: impl FnOnce(&mut Reporter<'_>) -> Result<T>,
) -> Result<T> {
    let paths = args.paths()?;
    let places: Vec<_> = paths.iter().map(|path| cx.roots.resolve(path)).try_collect()?;
    let folder = cx.roots.path(places.first().map_or(0, |place| place.root));
    let root = Root::find(folder)?;
    let git =
        root.git().ok_or_else(|| failure!("{} is not in a git repository", folder.display()))?;
    let git = git.until(cx.options.deadline).printing_at_most(MAX_BYTES as usize);
    let index = needs_index
        .then(|| IndexCopy::new(&git.repository.git_dir, cx.site.git_cache.as_deref()))
        .transpose()
        .cannot("copy", "git's index")?;
    let (programs, top) = (Programs::configured(git)?, root.path());
    let objects = ScratchObjects::new(git.repository).cannot("make", "a folder for git")?;
    let mut reporter =
        Reporter { guard: cx.guard, git, top, folder, places, programs, objects, index, args };
    if reporter.index.as_ref().is_some_and(|index| !index.was_cached()) {
        reporter.refresh_index()?;
    }
    let made = report(&mut reporter)?;
    if let Some(index) = &mut reporter.index {
        index.keep();
    }
    Ok(made)
}

/// Whether one of the sides of a diff is the working tree.
fn reads_disk(sides: &[String]) -> bool {
    !sides.iter().any(|side| side == "--cached" || side.contains(".."))
}

struct Reporter<'a> {
    guard: &'a Guard<'a>,
    git: Git<'a>,
    top: &'a Path,
    folder: &'a Path,
    places: Vec<Place>,
    programs: Programs,
    objects: ScratchObjects,
    /// For the reports that look at the working tree.
    index: Option<IndexCopy>,
    args: Args<'a>,
}

fn add_block(page: &mut Page, language: &str, text: &str) {
    if !text.trim().is_empty() {
        page.line("").code(language, text.trim_matches('\n'));
    }
}

fn add_names<'a>(page: &mut Page, label: &str, names: impl Iterator<Item = &'a str>) {
    let mut names = names.take(MAX_NAMES_LISTED + 1).collect_vec();
    if let Some(one_too_many) = names.get_mut(MAX_NAMES_LISTED) {
        *one_too_many = "…";
    }
    if !names.is_empty() {
        page.field(label, names.join(", "));
    }
}

impl Reporter<'_> {
    fn command(&self) -> Command {
        self.command_in(self.folder)
    }

    fn command_in(&self, folder: &Path) -> Command {
        let mut command = self.git.command();
        command.arg("-C").arg(folder).env("GIT_WORK_TREE", self.top);
        command.args(["-c", "color.status=false"]);
        if let Some(index) = &self.index {
            command.env("GIT_INDEX_FILE", index.path());
            // Without the first, a binary file that was only touched counts as changed. Without the
            // second, half of the copy would be written under `.git`.
            command.args(["-c", "diff.autoRefreshIndex=true", "-c", "core.splitIndex=false"]);
        }
        self.programs.switch_off(&mut command);
        self.objects.catch(&mut command);
        command
    }

    fn refresh_index(&self) -> Result<()> {
        let mut command = self.command();
        command.args(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
        self.output_of(command).map(drop)
    }

    /// What git prints for `args`, about the chosen paths or else the whole root.
    fn about_paths(&self, args: &[&str]) -> Result<String> {
        self.output_of(self.command_about_paths(args))
    }

    fn command_about_paths(&self, args: &[&str]) -> Command {
        let mut command = self.command();
        command.args(args).arg("--").args(self.places.iter().map(|place| &place.real));
        if self.places.is_empty() && self.folder != self.top {
            command.arg(".");
        }
        command
    }

    fn commit(&self, revision: &str) -> Result<String> {
        let revision = if revision.is_empty() { "HEAD" } else { revision };
        let id = self.git.commit(revision).cannot("look up", revision)?;
        id.ok_or_else(|| failure!("{revision:?} names no commit"))
    }

    /// One commit, or a range of them.
    fn commits(&self, text: &str) -> Result<String> {
        match ["...", ".."].iter().find_map(|dots| Some((dots, text.split_once(dots)?))) {
            Some((dots, (from, to))) => Ok(self.commit(from)? + dots + &self.commit(to)?),
            None => self.commit(text),
        }
    }

    fn chosen_commit(&self) -> Result<String> {
        self.commit(&self.args.text("ref")?.unwrap_or_default())
    }

    /// Names the filtered files that got `verdict`.
    fn add_filtered(&self, page: &mut Page, files: &[Filtered], verdict: Verdict, label: &str) {
        let named = files.iter().filter(|file| file.verdict == verdict);
        let shown = named.map(|file| file.shown_from(self.folder, self.top)).collect_vec();
        add_names(page, label, shown.iter().map(String::as_str));
    }

    fn status(&mut self, page: &mut Page) -> Result<()> {
        let filtered = self.filtered_files()?;
        self.pass_over(filtered.iter().filter(|file| file.verdict != Verdict::Changed))?;
        let flags = ["status", "--short", "--branch", "--ignore-submodules=dirty"];
        let report = self.about_paths(&flags)?;
        let (branch, changes) = report.split_once('\n').unwrap_or((&report, ""));
        page.field("Branch", branch.trim_start_matches("## "));
        page.field("Changed", changes.lines().count());
        self.add_filtered(page, &filtered, Verdict::NotCompared, NOT_COMPARED);
        add_block(page, "text", changes);
        Ok(())
    }

    /// The arguments that tell `git diff` what to compare.
    fn sides(&self, compare: &str) -> Result<Vec<String>> {
        let empty_tree = || {
            let mut command = self.command();
            command.args(["hash-object", "-t", "tree", "--stdin"]);
            self.output_of(command).map(|id| id.trim().to_owned())
        };
        let side = match (compare, compare.split_once(':')) {
            ("unstaged", _) => return Ok(Vec::new()),
            ("staged", _) => "--cached".to_owned(),
            ("uncommitted", _) => self.commit("HEAD").or_else(|_| empty_tree())?,
            (_, Some(("back", count))) => self.commit(&format!("HEAD~{count}"))?,
            (_, Some(("uncommitted", base))) => self.commit(base)?,
            (_, Some(("staged", base))) => return Ok(vec!["--cached".into(), self.commit(base)?]),
            (_, Some(("mergebase", base))) => {
                return Ok(vec!["--merge-base".into(), self.commit(base)?]);
            }
            _ => self.commits(compare)?,
        };
        Ok(vec![side])
    }

    /// Adds the changes that `command` reports, in the detail asked for.
    fn changes(&self, page: &mut Page, label: &str, command: &[&str]) -> Result<()> {
        let detail = self.args.keyword("detail", &["patches", "summary", "files", "full"])?;
        let context = format!("--unified={}", self.args.count("context_lines")?.unwrap_or(3));
        let report = match detail {
            "patches" | "full" => self.patch(command, &[&DIFF_FLAGS[..], &[&context]].concat())?,
            _ => self.about_paths(&[command, &DIFF_FLAGS].concat())?,
        };
        let (totals, patch) = report.split_at(report.find("\ndiff --git ").unwrap_or(report.len()));
        let (files, summary) = totals.trim_end().rsplit_once('\n').unwrap_or(("", "none"));
        page.field(label, summary.trim());
        add_block(page, "text", if detail == "files" { files } else { "" });
        add_block(page, "diff", patch);
        Ok(())
    }

    fn diff(&mut self, page: &mut Page) -> Result<()> {
        let compare = self.args.text("compare")?.unwrap_or_else(|| "uncommitted".to_owned());
        let sides = self.sides(&compare)?;
        let command = ["diff"].into_iter().chain(sides.iter().map(String::as_str)).collect_vec();
        page.field("Compare", &compare);
        if compare == "uncommitted" {
            self.untracked(page)?;
        }
        // Git would set each file's contents against the pointer, or whatever else it stores.
        let filtered = if reads_disk(&sides) { self.filtered_files()? } else { Vec::new() };
        self.pass_over(filtered.iter())?;
        self.add_filtered(page, &filtered, Verdict::Changed, "Changed LFS files");
        self.add_filtered(page, &filtered, Verdict::NotCompared, NOT_COMPARED);
        let is_all = filtered.iter().all(|file| file.verdict == Verdict::Same);
        self.changes(page, if is_all { "Changes" } else { "Other changes" }, &command)
    }

    fn untracked(&self, page: &mut Page) -> Result<()> {
        let listing = self.about_paths(&["ls-files", "--others", "--exclude-standard"])?;
        add_names(page, "Untracked", listing.lines());
        Ok(())
    }

    fn log(&self, page: &mut Page) -> Result<()> {
        let count = format!("--max-count={}", self.args.count("count")?.unwrap_or(10));
        let commit = self.commits(&self.args.text("ref")?.unwrap_or_default())?;
        let log = self.about_paths(&["log", &count, "--format=%h %as %an: %s", &commit])?;
        page.field("Commits", log.lines().count());
        add_block(page, "text", &log);
        Ok(())
    }

    fn show(&self, page: &mut Page) -> Result<()> {
        let commit = self.chosen_commit()?;
        let mut command = self.command();
        command.args(["log", "--max-count=1", "--format=%H%n%an, %as%n%n%B", &commit]);
        add_block(page, "text", &self.output_of(command)?);
        let command = ["show", "--format=", "--diff-merges=first-parent", &commit];
        self.changes(page.line(""), "Changes", &command)
    }

    fn blame(&self, page: &mut Page) -> Result<()> {
        let [place] = self.places.as_slice() else { fail!("blame takes one file: git blame PATH") };
        self.guard.admit(place, &whole())?;
        let mut args = vec!["blame".to_owned(), "--no-textconv".into(), "--date=short".into()];
        if let Some(lines) = self.args.text("lines")? {
            let (first, last) = lines.split_once(['-', ',']).unwrap_or((&lines, &lines));
            let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse::<u32>()) else {
                fail!("`lines` must be FIRST-LAST, not {lines:?}");
            };
            args.push(format!("-L{first},{last}"));
        }
        page.path("Path", place);
        if self.args.has("ref") {
            args.push(self.chosen_commit()?);
        } else if self.is_filtered(&place.real)? {
            page.field(NOT_COMPARED, "the file on disk; these are the lines that HEAD stores");
            args.push(self.commit("HEAD")?);
        }
        add_block(page, "text", &self.about_paths(&args.iter().map(String::as_str).collect_vec())?);
        Ok(())
    }

    fn output_of(&self, command: Command) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes_of(command, &[])?).into_owned())
    }

    /// What `command` prints when it reads `paths`, each ended by a NUL.
    fn output_for<'p>(
        &self,
        command: Command,
        paths: impl Iterator<Item = &'p [u8]>,
    ) -> Result<Vec<u8>> {
        self.bytes_of(command, &paths.flat_map(|path| [path, b"\0"]).collect_vec().concat())
    }

    fn bytes_of(&self, mut command: Command, input: &[u8]) -> Result<Vec<u8>> {
        self.git.output(&mut command, input).map_err(|error| match error {
            GitError::Overflowed => {
                failure!("git printed more than {} MiB; name fewer paths", MAX_BYTES >> 20)
            }
            GitError::Unavailable(cause) => failure!("cannot run `git`: {cause}"),
            error => failure!("{error}"),
        })
    }
}
