//! The checkers on real projects, with the real `tsc` and `cargo`.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod cargo;
mod commands;
mod detection;
mod typescript;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sextant_checkers::{Effort, Host, News, Session};
use sextant_fixture::Project;
use sextant_verify::{Error, Level, Report, Severity, checkers};

struct Checked {
    report: Report,
    notices: Vec<String>,
    /// How many runs were for the present, and how many for the baseline.
    runs: (usize, usize),
}

impl Checked {
    fn findings(&self) -> Vec<String> {
        let mark = |severity| if severity == Severity::Error { "" } else { "?" };
        let findings = self.report.findings.iter();
        findings
            .map(|it| format!("{}:{} {}{}", it.path, it.line, it.rule, mark(it.severity)))
            .collect()
    }

    fn typed(&self) -> Vec<&str> {
        let typed = self.report.coverage.iter().filter(|it| it.level == Level::Types);
        typed.map(|it| &*it.path).collect()
    }
}

struct Setup<'s> {
    effort: Effort,
    is_staged: bool,
    patience: Duration,
    is_interrupted: &'s (dyn Fn() -> bool + Sync),
}

const USUAL: Setup<'static> = Setup {
    effort: Effort::Afresh,
    is_staged: false,
    patience: Duration::from_secs(600),
    is_interrupted: &|| false,
};

fn session(project: &Project, commands: &[&str]) -> Session {
    Session::new(commands.iter().map(|it| it.to_string()).collect(), Some(project.beside("cache")))
}

fn check_with(project: &Project, session: &Session, setup: Setup<'_>) -> Result<Checked, Error> {
    let (notices, started) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let listener = |news| match news {
        News::Notice(notice) => notices.lock().push(notice),
        News::Running(running) => started.lock().extend(running),
    };
    let Setup { effort, is_staged, patience, is_interrupted } = setup;
    let host = Host { deadline: Instant::now() + patience, is_interrupted, listener: &listener };
    let round = session.round(&project.index, None, effort, host);
    let report = checkers::verify(&project.index, None, is_staged, &[], Some(&round))?;
    let mut started = started.into_inner();
    started.sort();
    started.dedup();
    let for_baseline = started.iter().filter(|it| it.contains("old errors")).count();
    Ok(Checked {
        report,
        notices: notices.into_inner(),
        runs: (started.len() - for_baseline, for_baseline),
    })
}

fn check(project: &Project) -> Checked {
    check_with(project, &session(project, &[]), USUAL).unwrap()
}

fn replace(project: &Project, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.path().join(path)).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    project.write(path, text.replacen(old, new, 1));
}

fn link(project: &Project, path: &str, target: impl AsRef<Path>) {
    let place = project.path().join(path);
    fs::create_dir_all(place.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, place).unwrap();
}

/// Every file under `folder` with its bytes, but for git's own and what links lead to.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let of = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    entries.filter(|it| !it.is_symlink() && !it.ends_with(".git")).flat_map(of).collect()
}
