//! Follows an agent's turns: what it changed, what that broke, and what to tell whom.
//!
//! A host reports four moments: a prompt, the start and the end of a tool call, and the stop. After
//! a round of calls it may ask which uses those left behind.

mod baselines;
mod blame;
mod claims;
mod evidence;
mod head;
mod ledger;
mod parked;
mod programs;
mod repository;
mod rounds;
mod saved;
mod shelf;
pub(crate) mod shell;
mod spelling;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use bitcode::{Decode, Encode};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use sextant_index::{Index, Root};
use ts_rs::TS;

pub use self::claims::ToolCall;
pub use self::rounds::Reaction;

use self::baselines::{Baselines, Without};
use self::blame::{Author, Blame, Calls};
use self::claims::Claims;
use self::ledger::{Ledger, Step};
use self::repository::Position;
use self::rounds::Rounds;
use self::saved::Saved;
use crate::checkers::{self, Checkers, Sides};
use crate::report::Told;
use crate::{
    Coverage, Error, Finding, Report, Rule, Severity, StrandedUses, check, diff, with_whole_index,
};

/// Files are stamped from a clock that ticks this coarsely, and so lags.
const STAMP_LAG: Duration = Duration::from_millis(16);
/// A change to this many files is cheap enough to save after each call, against a kill. A larger one
/// is saved when it is checked, and when the process ends.
const SAVED_AT_EACH_CALL: usize = 32;
/// A change to more files than this is too costly to check after each call, and waits for the stop.
const CHECKED_AT_EACH_CALL: usize = 200;

/// Follows one session. Keep it from one turn to the next: it holds texts that git does not.
#[derive(Default, Encode, Decode)]
pub struct Turn {
    has_begun: bool,
    ledger: Ledger,
    blame: Blame,
    baselines: Baselines,
    rounds: Rounds,
    /// The calls since the last look at the tree, and the ids of those that are still running.
    calls: Option<Calls>,
    running: BTreeSet<String>,
    /// The agent may have changed something since the last check.
    is_unchecked: bool,
    /// The last check left a file out, or found an error whose author is not known.
    is_in_doubt: bool,
    /// The files that the agent may have changed since the user last heard which were checked.
    unreported: BTreeSet<String>,
    /// The files that the agent has changed since the last look for uses that it left behind.
    just_changed: FxHashSet<String>,
    told: Told,
    /// Where unfinished work is kept between processes.
    #[bitcode(skip)]
    file: Option<PathBuf>,
}

/// The outcome of a check of an agent's turn.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct TurnReport {
    /// What was found. Only what the agent is shown to have done is an error.
    #[serde(flatten)]
    pub report: Report,
    /// What to do about it.
    #[serde(flatten)]
    pub reaction: Reaction,
    /// Once a turn that changed files is over: the coverage of those that are still changed.
    pub changed: Option<Vec<Coverage>>,
}

/// A file that the turn changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    /// Its path from the root.
    pub path: String,
    /// Whether it is gone.
    pub is_deleted: bool,
    /// The lines written. A removal counts as the line before it.
    pub lines: Vec<LineRange>,
}

/// A run of lines, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct LineRange {
    /// The first.
    pub start: u32,
    /// The last.
    pub end: u32,
}

impl Turn {
    /// Meets a prompt. The tree as it is now becomes the baseline, unless earlier work is unchecked
    /// or left errors. `file` is where such work outlasts this process.
    pub fn begin(
        &mut self,
        index: &Index,
        is_queued: bool,
        file: Option<PathBuf>,
    ) -> Result<(), Error> {
        self.has_begun = false;
        if !self.is_open() {
            self.forget();
        }
        self.finish_calls(index)?;
        if self.file != file {
            self.file = file;
            self.resume(index.root());
        }
        self.rounds.begin(is_queued);
        self.has_begun = true;
        Ok(())
    }

    /// What earlier prompts left broken, as a message that goes with this one. It costs no round.
    pub fn remind(
        &mut self,
        index: &Index,
        disabled_rules: &[String],
        checkers: Option<&dyn Checkers>,
    ) -> Result<Option<TurnReport>, Error> {
        if !self.is_open() {
            return Ok(None);
        }
        let known = (!self.is_unchecked).then(|| self.rounds.errors().clone());
        let TurnReport { report, mut reaction, changed } =
            self.check(index, disabled_rules, checkers, false)?;
        // A prompt waits for no checker, so what only one could tell is left for the next stop.
        match &known {
            _ if !report.awaits_checkers() => {}
            Some(known) => self.rounds.keep(known),
            None => self.is_unchecked = true,
        }
        // What has broken since a check of all the agent's work is someone else's doing.
        if let Some(known) = known {
            self.rounds.excuse_all_but(&known);
        }
        // What may be someone else's work is mentioned once.
        self.baselines.drop_doubt();
        self.is_in_doubt = false;
        reaction.message = report.reminder(index.root());
        if report.awaits_checkers() {
            self.save(index.root());
        }
        if !self.is_open() {
            self.forget();
        }
        Ok(Some(TurnReport { report, reaction, changed }))
    }

    /// Notes a call of a tool that may write, just before it runs.
    pub fn tool_started(&mut self, index: &Index, call: &ToolCall) -> Result<(), Error> {
        if self.running.is_empty() {
            self.catch_up(index, None)?;
        }
        self.tool_running(index.root(), call);
        let claims = self.calls.iter().flat_map(|calls| calls.claims.last());
        self.ledger.keep(index.root(), claims.flat_map(|(_, claims)| claims.paths()));
        Ok(())
    }

    /// Notes a call that may have written already, if its start went unseen.
    pub fn tool_running(&mut self, root: &Root, call: &ToolCall) {
        if !self.running.insert(call.id.clone()) {
            return;
        }
        let claims = Claims::of(call, root, &|path| self.ledger.is_committed(path));
        let start = || Calls { start: Position::read(root), claims: Vec::new() };
        self.calls.get_or_insert_with(start).claims.push((call.id.clone(), claims));
    }

    /// Accounts for the calls that are over, while others run on.
    pub fn look_between_calls(&mut self, index: &Index) -> Result<(), Error> {
        self.catch_up(index, None)?;
        if let Some(calls) = &mut self.calls {
            calls.start = Position::read(index.root());
            calls.claims.retain(|(id, _)| self.running.contains(id));
        }
        Ok(())
    }

    /// Ends a call of which it is not known whether it ran, nor until when. What has changed since
    /// it began is at most in doubt.
    pub fn tool_lost(&mut self, index: &Index, id: &str) -> Result<(), Error> {
        let all = self.calls.iter_mut().flat_map(|calls| &mut calls.claims);
        all.filter(|(call, _)| call == id).for_each(|(_, claims)| claims.cast_doubt());
        self.tool_finished(index, id, true)
    }

    /// Notes that a dialog kept the tools waiting. They may be running again by now.
    pub fn dialog_closed(&mut self, index: &Index, open: Range<SystemTime>) -> Result<(), Error> {
        self.catch_up(index, Some(&open))
    }

    /// Notes the end of a call. One that was refused, or an edit that failed, never `ran`, and accounts for nothing.
    pub fn tool_finished(&mut self, index: &Index, id: &str, ran: bool) -> Result<(), Error> {
        if let Some(calls) = self.calls.as_mut().filter(|_| !ran) {
            calls.claims.retain(|(call, _)| call != id);
        }
        if self.running.remove(id) && self.running.is_empty() {
            self.finish_calls(index)?;
            if self.is_unchecked && self.baselines.len() <= SAVED_AT_EACH_CALL {
                self.save(index.root());
            }
        }
        Ok(())
    }

    /// Meets the end of the agent's work; none if there is nothing new to check. The baseline stays,
    /// for the rounds of fixes. Unless it `may_ask`, only the user is told.
    pub fn stop(
        &mut self,
        index: &Index,
        disabled_rules: &[String],
        checkers: Option<&dyn Checkers>,
        may_ask: bool,
    ) -> Result<Option<TurnReport>, Error> {
        self.is_due(index)?
            .then(|| self.check(index, disabled_rules, checkers, may_ask))
            .transpose()
    }

    /// The uses that the agent's edits have left behind, less those that it has heard of. Ask once
    /// a round of calls is over, as one call may mend what another broke. It waits for no index.
    pub fn stranded_uses(
        &mut self,
        index: &Index,
        disabled_rules: &[String],
    ) -> Result<Option<StrandedUses>, Error> {
        let is_indexing = || index.status().pending > CHECKED_AT_EACH_CALL;
        if self.just_changed.is_empty() || is_indexing() {
            return Ok(None);
        }
        let just_changed = std::mem::take(&mut self.just_changed);
        let (root, mut rules) = (index.root(), Rule::all_but(disabled_rules)?);
        rules.retain(|rule| rule.finds_stranded_uses());
        let baseline = self.baselines.baseline(root, &self.ledger, Without::Own);
        if !(1..=CHECKED_AT_EACH_CALL).contains(&baseline.old_texts.len()) {
            return Ok(None);
        }
        let report = index.query(|snapshot| {
            (!snapshot.is_partial()).then(|| check(snapshot, baseline.clone(), &rules))
        })?;
        Ok(report.and_then(|report| self.told.news(&report, root, &just_changed)))
    }

    /// Notes that the model has read this report, so that it is not told the same after an edit.
    pub fn note_told(&mut self, report: &Report) {
        self.told.add(report);
    }

    /// Whether it has a baseline.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Whether a call is under way that this turn was told of.
    pub fn is_in_call(&self) -> bool {
        self.has_begun && !self.running.is_empty()
    }

    /// Checks the agent's work so far, new or not, in the middle of a call too. It has no bearing on
    /// what the stop will do.
    pub fn check_now(
        &mut self,
        index: &Index,
        disabled_rules: &[String],
        checkers: Option<&dyn Checkers>,
    ) -> Result<Report, Error> {
        if !self.has_begun {
            return Err(Error::NoBaseline);
        }
        self.catch_up(index, None)?;
        self.report(index, disabled_rules, checkers)
    }

    /// The files that the agent has changed, as far as the calls that are over tell.
    pub fn changed_paths(&self) -> Vec<String> {
        self.baselines.own_steps(&self.ledger).into_iter().map(|step| step.path).collect()
    }

    /// For another checker, in place of [`Self::stop`]: the agent's changes, with their lines.
    pub fn changes(&mut self, index: &Index) -> Result<Option<Vec<ChangedFile>>, Error> {
        if !self.is_due(index)? {
            return Ok(None);
        }
        let mut steps = self.baselines.own_steps(&self.ledger);
        self.ledger.sources(index.root()).keep_texts(&mut steps);
        let changed = |step: &Step| {
            let texts = step.texts().filter(|_| step.after.is_some());
            let hunks = texts.map(|(before, after)| diff::hunks(before, after));
            let lines = hunks.into_iter().flatten().map(|hunk| {
                let end = hunk.after.end.max(1);
                LineRange { start: end.min(hunk.after.start + 1), end }
            });
            let is_deleted = step.after.is_none();
            ChangedFile { path: step.path.clone(), is_deleted, lines: lines.collect() }
        };
        Ok(Some(steps.iter().map(changed).collect()))
    }

    /// What to do about a check's findings, each known by a key. `request` writes the message for
    /// the model, given the errors to leave out of it.
    pub fn react(
        &mut self,
        errors: BTreeSet<String>,
        warnings: Vec<String>,
        may_ask: bool,
        request: impl FnOnce(&BTreeSet<String>) -> String,
    ) -> Reaction {
        self.is_unchecked = false;
        self.rounds.react(errors, warnings, may_ask, request)
    }

    /// After [`Self::react`]: the files that the turn changed, unless it goes on or changed none.
    pub fn take_changed(&mut self) -> Option<BTreeSet<String>> {
        let is_due = !self.rounds.is_awaiting_fix && !self.unreported.is_empty();
        is_due.then(|| std::mem::take(&mut self.unreported))
    }

    /// Leaves unfinished work for the session's next process.
    pub fn suspend(&mut self, index: &Index) {
        if self.has_begun && (self.calls.is_none() || self.finish_calls(index).is_ok()) {
            self.save(index.root());
        }
    }

    /// Whether some of the agent's work is unchecked, or left errors.
    pub fn is_open(&self) -> bool {
        self.is_unchecked || self.is_in_doubt || !self.rounds.errors().is_empty()
    }

    fn forget(&mut self) {
        (self.baselines, self.rounds, self.told) = Default::default();
        (self.unreported, self.just_changed) = Default::default();
    }

    fn is_due(&mut self, index: &Index) -> Result<bool, Error> {
        if !self.has_begun {
            return Err(Error::NoBaseline);
        }
        if self.calls.is_some() || self.baselines.len() > 0 {
            self.finish_calls(index)?;
        }
        // A request that the model passed over is checked too, so that the user hears what is left.
        Ok(self.is_unchecked || self.rounds.is_awaiting_fix)
    }

    fn report(
        &self,
        index: &Index,
        disabled_rules: &[String],
        checkers: Option<&dyn Checkers>,
    ) -> Result<Report, Error> {
        let own = || self.own_report(index, disabled_rules);
        let Some(checkers) = checkers else { return own() };
        let baseline = self.baselines.baseline(index.root(), &self.ledger, Without::Own);
        if baseline.old_texts.is_empty() {
            return own();
        }
        checkers::beside(own, index, &Sides::Disk(&baseline), checkers)
    }

    fn own_report(&self, index: &Index, disabled_rules: &[String]) -> Result<Report, Error> {
        let (root, rules) = (index.root(), Rule::all_but(disabled_rules)?);
        let against = |without| {
            let baseline = self.baselines.baseline(root, &self.ledger, without);
            if baseline.old_texts.is_empty() {
                return Ok(Report::unchecked(root, baseline.skipped, &baseline.opaque));
            }
            with_whole_index(index, |snapshot| check(snapshot, baseline.clone(), &rules))
        };
        let mut report = against(Without::Own)?;
        if self.baselines.has_doubt() {
            report = report.with_doubtful(against(Without::Possible)?, root);
        }
        Ok(report)
    }

    fn check(
        &mut self,
        index: &Index,
        disabled_rules: &[String],
        checkers: Option<&dyn Checkers>,
        may_ask: bool,
    ) -> Result<TurnReport, Error> {
        let (root, report) = (index.root(), self.report(index, disabled_rules, checkers)?);
        self.note_told(&report);
        let warnings = report.findings.iter().filter(|it| it.severity == Severity::Warning);
        let notes =
            warnings.map(Finding::key).chain(report.skipped.iter().map(|it| it.path.clone()));
        let errors = report.errors().map(Finding::key).collect();
        let request = |standing: &_| report.fix_request(root, standing);
        let reaction = self.react(errors, notes.collect(), may_ask, request);
        self.is_in_doubt = report.doubtful().next().is_some() || !report.skipped.is_empty();
        self.save(root);
        let changed = self.take_changed().map(|paths| {
            report.coverage.iter().filter(|it| paths.contains(&it.path)).cloned().collect()
        });
        Ok(TurnReport { report, reaction, changed })
    }

    fn finish_calls(&mut self, index: &Index) -> Result<(), Error> {
        let caught_up = self.catch_up(index, None);
        self.calls = None;
        self.running.clear();
        caught_up
    }

    fn catch_up(&mut self, index: &Index, dialog: Option<&Range<SystemTime>>) -> Result<(), Error> {
        let root = index.root();
        let (mut users, steps): (Vec<_>, Vec<_>) = (self.ledger.advance(index)?.into_iter())
            .partition(|step| dialog.is_some_and(|open| was_saved_during(root, &step.path, open)));
        let parts = match &self.calls {
            Some(calls) => self.blame.assign(root, &self.ledger, calls, steps),
            None => {
                users.extend(steps);
                Vec::new()
            }
        };
        let sources = self.ledger.sources(root);
        for step in users {
            if self.baselines.has(&step.path) {
                self.baselines.record(sources, Author::Other, step);
            }
        }
        for (author, step) in parts {
            let path = step.path.clone();
            if self.baselines.record(sources, author, step) {
                self.is_unchecked = true;
                self.unreported.insert(path.clone());
                self.just_changed.insert(path);
            }
        }
        Ok(())
    }

    fn save(&self, root: &Root) {
        let Some(file) = &self.file else { return };
        // The work is still known to this process, and the user has been told of any error.
        _ = match self.is_open() {
            true => {
                let steps = self.baselines.own_steps(&self.ledger);
                Saved::new(self.ledger.sources(root), steps, self.rounds.left_standing())
                    .write(file)
            }
            false => fs::remove_file(file),
        };
    }

    fn resume(&mut self, root: &Root) {
        let Some(saved) = self.file.as_deref().and_then(Saved::read) else { return };
        let sources = self.ledger.sources(root);
        for step in saved.steps() {
            let now = self.ledger.content(&step.path);
            let since = Step { path: step.path.clone(), before: step.after.clone(), after: now };
            self.baselines.record(sources, Author::Agent, step);
            self.baselines.record(sources, Author::Other, since);
        }
        self.rounds.resume(saved.standing);
        self.is_unchecked = true;
    }
}

/// Whether a file was last written in this period. A deleted one is dated by its folder.
fn was_saved_during(root: &Root, path: &str, period: &Range<SystemTime>) -> bool {
    let path = root.path().join(path);
    let written = path.ancestors().find_map(|it| it.metadata().ok()?.modified().ok());
    written.is_some_and(|at| period.start <= at && at + STAMP_LAG < period.end)
}
