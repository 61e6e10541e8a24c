//! `doctor`: what works here, what does not, and the remedy.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use sextant_index::{Index, Options, folders};
use sextant_syntax::printable;
use sextant_workspace::{REPOPROMPT_PROGRAMS, find_program};
use ts_rs::TS;

use crate::project::NO_WATCH_VARIABLE;
use crate::{Error, VERSION, roam};

/// The state of each part.
#[derive(Debug, Serialize, TS)]
pub struct Diagnosis {
    /// One for each part.
    pub checks: Vec<Check>,
}

/// The state of one part.
#[derive(Debug, Serialize, TS)]
pub struct Check {
    /// The part.
    pub name: &'static str,
    /// What was found.
    pub detail: String,
    /// What to do about it; null if nothing is wrong.
    pub remedy: Option<String>,
}

impl Check {
    /// Nothing is wrong.
    pub fn fine(name: &'static str, detail: impl fmt::Display) -> Self {
        Self { name, detail: printable(&detail.to_string()).into_owned(), remedy: None }
    }

    /// Something is.
    pub fn fault(name: &'static str, detail: impl fmt::Display, remedy: &str) -> Self {
        Self { remedy: Some(remedy.to_owned()), ..Self::fine(name, detail) }
    }
}

pub(crate) fn diagnose(index: &Index) -> Diagnosis {
    let program = std::env::current_exe().unwrap_or_default();
    let mut checks = vec![Check::fine("engine", format!("{VERSION}, {}", program.display()))];
    match index.query(|snapshot| snapshot.skipped().len()).map_err(Error::from) {
        Ok(skipped) => checks.extend([contents(index, skipped), cache(index), watcher(index)]),
        Err(Error { message, hint }) => {
            checks.push(Check::fault(
                "index",
                message,
                &hint.unwrap_or_else(|| "check the folder".into()),
            ));
        }
    }
    checks.extend([
        git(index),
        state_folder(),
        optional_program("RepoPrompt", REPOPROMPT_PROGRAMS),
        optional_program("roam", &[roam::PROGRAM]),
    ]);
    Diagnosis { checks }
}

fn contents(index: &Index, skipped: usize) -> Check {
    let status = index.status();
    let (root, totals) = (index.root().path().display(), status.totals);
    let rest = match (status.pending, skipped) {
        (0, 0) => String::new(),
        (0, skipped) => format!("; {skipped} skipped, which `sextant index` lists"),
        (pending, _) => format!("; {pending} files to go"),
    };
    Check::fine(
        "index",
        format!("{root}: {} files, {} symbols{rest}", totals.files, totals.symbols),
    )
}

fn cache(index: &Index) -> Check {
    match index.status().store {
        Some(path) => Check::fine("cache", path.display()),
        None => Check::fault(
            "cache",
            "cannot be written, so each start indexes everything again",
            "free some disk space, or set SEXTANT_CACHE_DIR to a folder that you can write to",
        ),
    }
}

fn watcher(index: &Index) -> Check {
    // A single command does not watch, so try it out as a server would.
    let would_watch = || {
        let options = Options { cache: None, watch: true, is_explicit: true, ..Options::default() };
        let trial = Index::new(index.root().clone(), options);
        trial.listing().is_ok() && trial.status().is_watching
    };
    if !crate::project::may_watch() {
        Check::fine(
            "watcher",
            format!("switched off by {NO_WATCH_VARIABLE}; each request scans the tree"),
        )
    } else if index.status().is_watching || would_watch() {
        Check::fine("watcher", "inotify")
    } else if cfg!(target_os = "linux") {
        Check::fault(
            "watcher",
            "unavailable, so each request scans the tree",
            "on a local disk, raise fs.inotify.max_user_watches and max_user_instances with sysctl",
        )
    } else {
        Check::fine("watcher", "not used on this system; each request scans the tree")
    }
}

fn git(index: &Index) -> Check {
    let Some(git) = index.root().git() else {
        let detail =
            "no repository, so `sextant verify` has no baseline and prompts get no history";
        return Check::fault(
            "git",
            detail,
            "run `git init` and commit; in Pi, verify works without",
        );
    };
    match git.run(&["rev-parse", "--git-dir"]) {
        Ok(_) => Check::fine("git", git.repository.git_dir.display()),
        Err(error) => Check::fault("git", error, "install git, or mend what it reports"),
    }
}

fn state_folder() -> Check {
    // It is made on first use, so judge the nearest folder that exists.
    let is_usable = |folder: &Path| {
        let existing = folder.ancestors().find(|ancestor| ancestor.exists());
        existing.is_some_and(|folder| tempfile::tempfile_in(folder).is_ok())
    };
    match folders::state().filter(|folder| is_usable(folder)) {
        Some(folder) => Check::fine("state", folder.display()),
        None => Check::fault(
            "state",
            "cannot be written, so selections are not saved and deletes are refused",
            "set SEXTANT_STATE_DIR to a folder that you can write to",
        ),
    }
}

fn optional_program(name: &'static str, programs: &[&str]) -> Check {
    match find_program(programs) {
        Some(path) => Check::fine(name, path.display()),
        None => Check::fine(name, "not installed; optional, as the embedded backend does its work"),
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Check { name, detail, remedy } in &self.checks {
            writeln!(f, "{} {name:<11} {detail}", if remedy.is_some() { '✗' } else { '✓' })?;
            remedy.iter().try_for_each(|remedy| writeln!(f, "  {:<11} remedy: {remedy}", ""))?;
        }
        Ok(())
    }
}
