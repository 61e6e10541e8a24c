//! The tree as an agent's prompt found it, as the baseline.
//!
//! Only files that the agent's tools changed are compared. What anyone else does to such a file is
//! merged into its baseline, so the difference that remains is the agent's own.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::SystemTime;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use sextant_index::{Index, Root};
use sextant_syntax::dialect_of;
use ts_rs::TS;

use super::arrivals::{Author, Position, authors, was_saved_during};
use super::ledger::{Content, Ledger, Step, is_same, texts};
use super::{Baseline, is_read};
use crate::{Error, Report, Rule, TurnReport, check, diff, with_whole_index};

/// Follows one session's turns. Keep it from one to the next: it holds texts that git does not.
#[derive(Default)]
pub struct Turn {
    has_begun: bool,
    ledger: Ledger,
    touched: BTreeMap<String, Touched>,
    /// Where git stood when tools began to run; none while none is running.
    running_since: Option<Position>,
    /// The errors of the last fix request.
    requested: Vec<String>,
}

/// A file that the agent changed in this turn.
struct Touched {
    /// What it would hold if the agent had not.
    baseline: Option<Content>,
    /// What it held earlier in the turn, each with its baseline then. A file that comes back, as
    /// after `git stash pop`, takes that baseline again.
    history: Vec<(Option<Content>, Option<Content>)>,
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
    /// Starts a turn, with the tree as it is now for its baseline.
    pub fn begin(&mut self, index: &Index) -> Result<(), Error> {
        self.touched.clear();
        self.requested.clear();
        self.running_since = None;
        self.has_begun = false;
        self.ledger.advance(index)?;
        self.has_begun = true;
        Ok(())
    }

    /// Notes that a tool that can write is about to run.
    pub fn tools_started(&mut self, index: &Index) -> Result<(), Error> {
        self.catch_up(index, None)?;
        self.running_since = Some(Position::read(index.root()));
        Ok(())
    }

    /// Notes that a dialog kept the tools waiting. They may be running again by now.
    pub fn dialog_closed(&mut self, index: &Index, open: Range<SystemTime>) -> Result<(), Error> {
        self.catch_up(index, Some(&open))
    }

    /// Notes that no such tool is running any more.
    pub fn tools_finished(&mut self, index: &Index) -> Result<(), Error> {
        let caught_up = self.catch_up(index, None);
        self.running_since = None;
        caught_up
    }

    /// Checks what the turn has changed so far. The baseline stays, for the rounds of fixes.
    pub fn verify(
        &mut self,
        index: &Index,
        disabled_rules: &[String],
    ) -> Result<TurnReport, Error> {
        let rules = Rule::all_but(disabled_rules)?;
        let baseline = self.baseline(index)?;
        let report = if baseline.old_texts.is_empty() {
            Report::unchecked(index.root(), baseline.skipped)
        } else {
            with_whole_index(index, |snapshot| check(snapshot, baseline.clone(), &rules))?
        };
        let errors = report
            .errors()
            .map(|e| format!("{}\0{}\0{}", e.path, e.message, e.source))
            .collect_vec();
        let is_fresh = !errors.is_empty() && errors != self.requested;
        self.requested = errors;
        Ok(TurnReport { fix_request: is_fresh.then(|| report.fix_request(index.root())), report })
    }

    /// The files that the turn has changed so far, with their changed lines.
    pub fn changes(&mut self, index: &Index) -> Result<Vec<ChangedFile>, Error> {
        let old_texts = self.baseline(index)?.old_texts;
        let contents = old_texts.iter().map(|(path, _)| self.ledger.content(path));
        let contents = contents.map(|content| content.unwrap_or(&Content::Opaque)).collect_vec();
        let changed = |((path, old), new): (&(String, Option<String>), Option<String>)| {
            let hunks = new.map(|new| diff::hunks(old.as_deref().unwrap_or_default(), &new));
            let lines = hunks.into_iter().flatten().map(|hunk| {
                let end = hunk.after.end.max(1);
                LineRange { start: end.min(hunk.after.start + 1), end }
            });
            let is_deleted = self.ledger.content(path).is_none();
            ChangedFile { path: path.clone(), is_deleted, lines: lines.collect() }
        };
        Ok(old_texts.iter().zip(texts(index.root(), &contents)).map(changed).collect())
    }

    fn baseline(&mut self, index: &Index) -> Result<Baseline, Error> {
        if !self.has_begun {
            return Err(Error::NoBaseline);
        }
        if self.running_since.is_some() || !self.touched.is_empty() {
            self.tools_finished(index)?;
        }
        let mut baseline = Baseline::default();
        let mut existing = Vec::new();
        for (path, touched) in &self.touched {
            let now = self.ledger.content(path);
            match &touched.baseline {
                old if is_same(old.as_ref(), now) => {}
                None => baseline.old_texts.push((path.clone(), None)),
                Some(Content::Opaque) if now.is_none() && !is_read(dialect_of(path)) => {
                    baseline.old_texts.push((path.clone(), Some(String::new())));
                }
                Some(old) => existing.push((path, old)),
            }
        }
        let old_texts = texts(index.root(), &existing.iter().map(|(_, old)| *old).collect_vec());
        for ((path, _), text) in existing.into_iter().zip(old_texts) {
            match text {
                Some(_) => baseline.old_texts.push((path.clone(), text)),
                None => baseline.add_unknown(path),
            }
        }
        Ok(baseline)
    }

    fn catch_up(&mut self, index: &Index, dialog: Option<&Range<SystemTime>>) -> Result<(), Error> {
        let steps = self.ledger.advance(index)?;
        let authors = match &self.running_since {
            Some(start) if !steps.is_empty() => authors(index.root(), start, &steps),
            _ => steps.iter().map(|_| Author::Other).collect(),
        };
        for (step, author) in steps.into_iter().zip(authors) {
            let is_users =
                dialog.is_some_and(|open| was_saved_during(index.root(), &step.path, open));
            self.record(index.root(), step, if is_users { Author::Other } else { author });
        }
        Ok(())
    }

    fn record(&mut self, root: &Root, Step { path, before, after }: Step, author: Author) {
        if matches!(author, Author::Other) && !self.touched.contains_key(&path) {
            return;
        }
        let Touched { baseline, history } = self
            .touched
            .entry(path)
            .or_insert_with(|| Touched { baseline: before.clone(), history: Vec::new() });
        history.push((before.clone(), baseline.clone()));
        let earlier = history.iter().rfind(|(held, _)| is_same(held.as_ref(), after.as_ref()));
        *baseline = match (author, earlier) {
            (Author::Agent, _) => return,
            (_, Some((_, baseline_then))) => baseline_then.clone(),
            (Author::Other, None) => rebased(root, baseline.as_ref(), before.as_ref(), after),
            (Author::AgentAfter(arrived), None) => {
                rebased(root, baseline.as_ref(), before.as_ref(), arrived)
            }
        };
    }
}

/// `baseline` with the change from `before` to `after` made to it too.
fn rebased(
    root: &Root,
    baseline: Option<&Content>,
    before: Option<&Content>,
    after: Option<Content>,
) -> Option<Content> {
    if let (Some(baseline), Some(before), Some(after)) = (baseline, before, &after)
        && baseline.id() != before.id()
        && let [Some(ancestor), Some(ours), Some(theirs)] =
            texts(root, &[before, baseline, after]).as_slice()
    {
        return Some(Content::of(&diff::merge(ancestor, ours, theirs)));
    }
    after
}
