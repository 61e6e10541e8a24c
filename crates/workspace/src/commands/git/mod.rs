//! `git`: read-only reports, limited to the roots, that run none of the repository's programs.

mod index_copy;

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use itertools::Itertools;
use sextant_index::Root;
use sextant_index::git::Git;

use self::index_copy::IndexCopy;
use super::refusal;
use crate::args::Args;
use crate::contents::MAX_BYTES;
use crate::embedded::{Context, Output};
use crate::failure::{Cannot, Result, fail, failure};
use crate::language::tools::GIT;
use crate::markdown::Page;
use crate::roots::Place;

const MAX_UNTRACKED_LISTED: usize = 40;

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
    let paths = args.paths()?;
    let places: Vec<_> = paths.iter().map(|path| cx.roots.resolve(path)).try_collect()?;
    let folder = cx.roots.path(places.first().map_or(0, |place| place.root));
    let root = Root::find(folder)?;
    let git =
        root.git().ok_or_else(|| failure!("{} is not in a git repository", folder.display()))?;
    let index = matches!(op, "status" | "diff")
        .then(|| IndexCopy::new(&git.repository.git_dir, cx.site.git_cache.as_deref()))
        .transpose()
        .cannot("copy", "git's index")?;
    let filters = filters(git)?;
    let reporter = Reporter { git, top: root.path(), folder, places, filters, index, args };
    if reporter.index.as_ref().is_some_and(|index| !index.was_cached()) {
        reporter.refresh_index()?;
    }

    let mut page = Page::new(&format!("Git {op}"));
    match op {
        "status" => reporter.status(&mut page)?,
        "diff" => reporter.diff(&mut page)?,
        "log" => reporter.log(&mut page)?,
        "show" => reporter.show(&mut page)?,
        _ => reporter.blame(&mut page)?,
    }
    if let Some(index) = reporter.index {
        index.keep();
    }
    Ok(page.finish().into())
}

/// The names of the configured content filters. No flag turns them off, so each is blanked.
fn filters(git: Git<'_>) -> Result<Vec<String>> {
    let listing =
        git.run(&["config", "--list", "--name-only", "-z"]).cannot("run", "git config")?;
    let keys = String::from_utf8_lossy(&listing);
    let names = keys.split('\0').filter_map(|key| key.strip_prefix("filter.")?.rsplit_once('.'));
    let names = names.map(|(name, _)| name.to_owned()).unique().collect_vec();
    if let Some(name) = names.iter().find(|name| name.contains(['=', '\u{fffd}'])) {
        fail!("git's configuration has a filter named {name:?}, which cannot be switched off");
    }
    Ok(names)
}

struct Reporter<'a> {
    git: Git<'a>,
    top: &'a Path,
    folder: &'a Path,
    places: Vec<Place>,
    filters: Vec<String>,
    /// For the reports that look at the working tree.
    index: Option<IndexCopy>,
    args: Args<'a>,
}

fn add_block(page: &mut Page, language: &str, text: &str) {
    if !text.trim().is_empty() {
        page.line("").code(language, text.trim_matches('\n'));
    }
}

impl Reporter<'_> {
    fn command(&self) -> Command {
        let mut command = self.git.command();
        command.arg("-C").arg(self.folder).env("GIT_WORK_TREE", self.top);
        command.args(["-c", "color.status=false"]);
        if let Some(index) = &self.index {
            command.env("GIT_INDEX_FILE", index.path());
            // Without the first, a binary file that was only touched counts as changed. Without the
            // second, half of the copy would be written under `.git`.
            command.args(["-c", "diff.autoRefreshIndex=true", "-c", "core.splitIndex=false"]);
        }
        let settings = ["clean=", "smudge=", "process=", "required=false"];
        for (name, setting) in self.filters.iter().cartesian_product(settings) {
            command.arg("-c").arg(format!("filter.{name}.{setting}"));
        }
        command
    }

    fn refresh_index(&self) -> Result<()> {
        let mut command = self.command();
        command.args(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
        output_of(command).map(drop)
    }

    /// What git prints for `args`, about the chosen paths or else the whole root.
    fn about_paths(&self, args: &[&str]) -> Result<String> {
        let mut command = self.command();
        command.args(args).arg("--").args(self.places.iter().map(|place| &place.real));
        if self.places.is_empty() && self.folder != self.top {
            command.arg(".");
        }
        output_of(command)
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

    fn status(&self, page: &mut Page) -> Result<()> {
        let flags = ["status", "--short", "--branch", "--ignore-submodules=dirty"];
        let report = self.about_paths(&flags)?;
        let (branch, changes) = report.split_once('\n').unwrap_or((&report, ""));
        page.field("Branch", branch.trim_start_matches("## "));
        page.field("Changed", changes.lines().count());
        add_block(page, "text", changes);
        Ok(())
    }

    /// The arguments that tell `git diff` what to compare.
    fn sides(&self, compare: &str) -> Result<Vec<String>> {
        let empty_tree = || {
            let mut command = self.command();
            command.args(["hash-object", "-t", "tree", "--stdin"]);
            output_of(command).map(|id| id.trim().to_owned())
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
    fn changes(&self, page: &mut Page, command: &[&str]) -> Result<()> {
        let detail = self.args.keyword("detail", &["patches", "summary", "files", "full"])?;
        let context = format!("--unified={}", self.args.count("context_lines")?.unwrap_or(3));
        let mut args = [command, &DIFF_FLAGS].concat();
        args.extend(matches!(detail, "patches" | "full").then_some(context.as_str()));
        let report = self.about_paths(&args)?;
        let (totals, patch) = report.split_at(report.find("\ndiff --git ").unwrap_or(report.len()));
        let (files, summary) = totals.trim_end().rsplit_once('\n').unwrap_or(("", "none"));
        page.field("Changes", summary.trim());
        add_block(page, "text", if detail == "files" { files } else { "" });
        add_block(page, "diff", patch);
        Ok(())
    }

    fn diff(&self, page: &mut Page) -> Result<()> {
        let compare = self.args.text("compare")?.unwrap_or_else(|| "uncommitted".to_owned());
        let sides = self.sides(&compare)?;
        let command = ["diff"].into_iter().chain(sides.iter().map(String::as_str)).collect_vec();
        page.field("Compare", &compare);
        if compare == "uncommitted" {
            self.untracked(page)?;
        }
        self.changes(page, &command)
    }

    fn untracked(&self, page: &mut Page) -> Result<()> {
        let listing = self.about_paths(&["ls-files", "--others", "--exclude-standard"])?;
        if !listing.is_empty() {
            let more = listing.lines().nth(MAX_UNTRACKED_LISTED).map(|_| "…");
            let names = listing.lines().take(MAX_UNTRACKED_LISTED).chain(more);
            page.field("Untracked", names.format(", "));
        }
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
        add_block(page, "text", &output_of(command)?);
        self.changes(page.line(""), &["show", "--format=", "-m", "--first-parent", &commit])
    }

    fn blame(&self, page: &mut Page) -> Result<()> {
        let [place] = self.places.as_slice() else { fail!("blame takes one file: git blame PATH") };
        let mut args = vec!["blame".to_owned(), "--no-textconv".into(), "--date=short".into()];
        if let Some(lines) = self.args.text("lines")? {
            let (first, last) = lines.split_once(['-', ',']).unwrap_or((&lines, &lines));
            let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse::<u32>()) else {
                fail!("`lines` must be FIRST-LAST, not {lines:?}");
            };
            args.push(format!("-L{first},{last}"));
        }
        if self.args.has("ref") {
            args.push(self.chosen_commit()?);
        }
        page.path("Path", place);
        add_block(page, "text", &self.about_paths(&args.iter().map(String::as_str).collect_vec())?);
        Ok(())
    }
}

fn output_of(mut command: Command) -> Result<String> {
    let mut complaints = tempfile::tempfile().cannot("run", "git")?;
    command.stdout(Stdio::piped()).stderr(complaints.try_clone().cannot("run", "git")?);
    let mut child = command.spawn().cannot("run", "git")?;
    let mut printed = Vec::new();
    // Closing the pipe at the limit ends git, however much more it had to say.
    let read = child.stdout.take().map(|pipe| pipe.take(MAX_BYTES).read_to_end(&mut printed));
    let status = child.wait().cannot("run", "git")?;
    if read.transpose().cannot("read from", "git")? == Some(MAX_BYTES as usize) {
        fail!("git printed more than {} MiB; name fewer paths", MAX_BYTES >> 20);
    }
    if !status.success() {
        _ = std::io::Seek::rewind(&mut complaints);
        fail!("git failed: {}", std::io::read_to_string(complaints).unwrap_or_default().trim());
    }
    Ok(String::from_utf8_lossy(&printed).into_owned())
}
