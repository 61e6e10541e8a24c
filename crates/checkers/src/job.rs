//! One checker's part in one check: its errors now, less its errors at the baseline.

use std::sync::OnceLock;

use itertools::Itertools;
use sextant_index::tree::split;
use sextant_secrets::redact;
use sextant_syntax::{counted, printable};
use sextant_verify::checkers::{Difference, Fault, Outcome};

use crate::checker::Checker;
use crate::compare::{Lines, Unmatched};
use crate::copy::TreeCopy;
use crate::diagnostic::{Diagnostic, Reading};
use crate::inputs::{Inputs, Texts};
use crate::repeats::{Repeat, ShellRun};
use crate::session::{Effort, Round};
use crate::site::{Failure, Site};
use crate::store::{Results, Store};
use crate::{paths, upgrades};

/// More errors than this that may be old are only counted, but for those on the change's lines.
const MAX_LISTED_DOUBTS: usize = 10;
/// For each line of what a checker that failed has said.
const MAX_LINE_BYTES: usize = 200;

pub(crate) struct Job<'j> {
    pub(crate) round: &'j Round<'j>,
    pub(crate) checker: &'j Checker,
    pub(crate) difference: &'j Difference,
    pub(crate) store: &'j Store,
    /// Shared by the checkers of a family.
    pub(crate) inputs: &'j OnceLock<Inputs>,
    pub(crate) shell_runs: &'j [ShellRun],
    /// Hears whether a run is for the baseline.
    pub(crate) on_start: &'j (dyn Fn(bool) + Sync),
}

pub(crate) struct Done {
    pub(crate) outcome: Outcome,
    pub(crate) faults: Vec<Fault>,
    pub(crate) covered: Vec<String>,
    pub(crate) notice: Option<String>,
}

impl Done {
    pub(crate) fn without_result(outcome: Outcome, notice: Option<String>) -> Self {
        Self { outcome, faults: Vec::new(), covered: Vec::new(), notice }
    }
}

impl Job<'_> {
    pub(crate) fn run(&self) -> Done {
        let (checker, results) = (self.checker, self.store.results(self.checker));
        let (now, outcome) = match self.present(&results) {
            Ok(Some(present)) => present,
            Ok(None) => return Done::without_result(Outcome::Pending, None),
            Err(failure) => {
                return self.broken(&results, &failure).unwrap_or_else(|| self.failed(&failure));
            }
        };
        let covered = self.difference.files.iter().map(|it| &it.diff.path);
        let holds = |unit: &str, path: &str| checker.tool.holds(unit, path);
        let obstacle = |path: &str| now.obstacle_to(path, holds);
        let (covered, unreached): (Vec<_>, Vec<_>) = covered
            .filter(|it| checker.tool.covers(it) && !now.leaves_out(it, holds))
            .cloned()
            .partition(|it| obstacle(it).is_none());
        let mut done = Done { outcome, faults: Vec::new(), covered, notice: None };
        if now.errors().next().is_none() {
            return done;
        }

        let before = match self.state(&results, &self.difference.before, true, true) {
            Ok(None) | Err(Failure::Interrupted) => {
                return Done::without_result(Outcome::Pending, None);
            }
            Ok(Some((before, _))) => Ok(before),
            Err(failure) => Err(failure),
        };
        let lines = Lines::of(self.difference);
        let Unmatched { new, mut maybe_old } = lines.compare(before.as_ref().ok(), &now);
        let suspects = upgrades::suspects(&now, self.difference, self.round.index.root().path());
        let suspects = suspects.filter(|it| !new.contains(it) && !maybe_old.contains(it));
        maybe_old.extend(suspects.collect::<Vec<_>>());
        let is_listed = |it: &&&Diagnostic| {
            lines.wrote(it) || before.is_ok() && maybe_old.len() <= MAX_LISTED_DOUBTS
        };
        done.faults.extend(new.iter().map(|it| self.fault(it, true)));
        done.faults.extend(maybe_old.iter().filter(is_listed).map(|it| self.fault(it, false)));
        let (title, doubts) = (checker.title(), counted(maybe_old.len(), "error"));
        done.notice = match &before {
            Err(failure) if !maybe_old.is_empty() => {
                let why = self.reason(failure);
                Some(format!("{title} has {doubts} that may be old: for the baseline, it {why}"))
            }
            Ok(_) if !maybe_old.iter().all(|it| is_listed(&it)) => Some(format!(
                "{title} has {doubts} that may be old: the baseline could not show them"
            )),
            _ if new.is_empty() => unreached.iter().find_map(|it| obstacle(it)).map(|it| {
                let place = printable(&self.round.index.root().display(&it.path)).into_owned();
                format!(
                    "{title} may not have reached the change: it stops at an older error in {place}"
                )
            }),
            _ => None,
        };
        if !maybe_old.is_empty() && before.is_err() {
            done.covered.clear();
        }
        if before.is_err_and(|it| it == Failure::TimedOut) {
            done.outcome = Outcome::TimedOut;
        }
        done
    }

    /// A refusal of what the checker took at the baseline is an error of the change. It goes to the
    /// file that it names, or else to a manifest.
    fn broken(&self, results: &Results, failure: &Failure) -> Option<Done> {
        let Failure::Refused(said) = failure else { return None };
        let tool = &self.checker.tool;
        let files = self.difference.files.iter().filter(|it| !it.new_text.is_empty());
        let suspect = files.map(|it| &it.diff).filter(|it| tool.concerns(&it.path));
        let suspect =
            suspect.min_by_key(|it| (!said.contains(split(&it.path).1), tool.covers(&it.path)))?;
        self.state(results, &self.difference.before, true, true).ok()??;
        let first = suspect.hunks.iter().flatten().next();
        let error = Diagnostic {
            path: suspect.path.clone(),
            line: first.map_or(0, |it| it.after.start) + 1,
            message: format!(
                "with this change, `{}` {}",
                self.checker.command,
                self.reason(failure)
            ),
            ..Diagnostic::default()
        };
        let faults = vec![self.fault(&error, true)];
        Some(Done { faults, ..Done::without_result(Outcome::Ran, None) })
    }

    fn present(&self, results: &Results) -> Result<Option<(Reading, Outcome)>, Failure> {
        let root = self.round.index.root().path();
        let is_current = |it: &&ShellRun| self.difference.disk.changes_since(&it.tree).is_empty();
        let may_reuse = self.round.effort != Effort::Afresh;
        let runs = self.shell_runs.iter().rev().filter(|_| may_reuse).filter(is_current);
        let repeated = runs.filter_map(|it| it.shows(self.checker, root)).find_map(|it| match it {
            Repeat::Passed => Some(Reading::default()),
            Repeat::Failed(output) => {
                let reading = self.checker.tool.read(output, &self.site(root, "now"));
                reading.filter(|it| it.errors().next().is_some())
            }
        });
        match repeated {
            Some(reading) => Ok(Some((reading, Outcome::Reused))),
            None => self.state(results, &self.difference.now, may_reuse, false),
        }
    }

    /// What the checker finds with `texts` in place of the disk's; none if only a run could tell,
    /// and there is to be none.
    fn state(
        &self,
        results: &Results,
        texts: &Texts,
        may_reuse: bool,
        is_baseline: bool,
    ) -> Result<Option<(Reading, Outcome)>, Failure> {
        let (Self { checker, round, store, .. }, tree) = (self, &self.difference.disk);
        let (root, family) = (round.index.root(), checker.family);
        let inputs =
            self.inputs.get_or_init(|| Inputs::survey(root.path(), tree, family, &store.folder));
        let fingerprint = inputs.fingerprint(family, texts);
        // Once someone has saved a file, the fingerprint no longer says what the checker saw.
        let is_steady = || {
            let changes = round.index.listing().map(|now| now.changes_since(tree));
            changes.is_ok_and(|all| !all.iter().any(|it| (family.reads)(it.path())))
        };
        if may_reuse && let Some(reading) = results.get(fingerprint).filter(|_| is_steady()) {
            return Ok(Some((reading, Outcome::Reused)));
        }
        if round.effort == Effort::Recall {
            return Ok(None);
        }
        (self.on_start)(is_baseline);
        let reading = if texts.is_empty() && !checker.tool.emits() {
            checker.tool.run(&self.site(root.path(), "now"))?
        } else {
            let (home, entries) = (store.folder.join(family.name), inputs.with(texts));
            let copy = TreeCopy::make(&home, root, tree, family, &entries, round.patience())?;
            match copy.top.join(&checker.folder).is_dir() {
                true => checker.tool.run(&self.site(&copy.top, "copy"))?,
                false if self.has_moved() => return Err(Failure::Moved),
                false => Reading::default(),
            }
        };
        if is_steady() {
            results.put(fingerprint, &reading);
        }
        Ok(Some((reading, Outcome::Ran)))
    }

    /// Whether the change brought files to the checker's folder from another.
    fn has_moved(&self) -> bool {
        let mut diffs = self.difference.files.iter().map(|it| &it.diff);
        diffs.any(|it| it.old_path.is_some() && paths::is_within(&it.path, &self.checker.folder))
    }

    fn site<'s>(&'s self, top: &'s std::path::Path, purpose: &str) -> Site<'s> {
        Site {
            checker: self.checker,
            root: self.round.index.root().path(),
            tree: &self.difference.disk,
            top,
            scratch: self.store.folder_of(self.checker, purpose),
            patience: self.round.patience(),
        }
    }

    fn fault(&self, error: &Diagnostic, is_new: bool) -> Fault {
        let Diagnostic { path, line, column, code, message, help, .. } = error.clone();
        let name = &self.checker.name;
        let rule = if code.is_empty() { name.clone() } else { format!("{name}/{code}") };
        Fault { rule, path, line, column, message, help, is_new }
    }

    fn failed(&self, failure: &Failure) -> Done {
        let outcome = match failure {
            Failure::Interrupted => return Done::without_result(Outcome::Pending, None),
            Failure::Missing => Outcome::Missing,
            Failure::Crashed(_) | Failure::Refused(_) | Failure::Moved => Outcome::Failed,
            Failure::TimedOut => Outcome::TimedOut,
        };
        let notice =
            format!("{} checked nothing: it {}", self.checker.title(), self.reason(failure));
        Done::without_result(outcome, Some(notice))
    }

    fn reason(&self, failure: &Failure) -> String {
        match failure {
            Failure::Missing => "is not installed".into(),
            Failure::Moved => "was in another folder".into(),
            Failure::TimedOut | Failure::Interrupted => {
                "did not finish within verifyTimeoutMs".into()
            }
            // What it said may quote any file.
            Failure::Crashed(_) | Failure::Refused(_)
                if !self.round.index.root().withheld().is_empty() =>
            {
                "failed".into()
            }
            Failure::Crashed(said) | Failure::Refused(said) => {
                let clipped = |line: &str| {
                    let (shown, rest) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES));
                    format!("{}{}", printable(shown), if rest.is_empty() { "" } else { "..." })
                };
                format!("failed ({})", redact("", said).lines().map(clipped).join(" "))
            }
        }
    }
}
