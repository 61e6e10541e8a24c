//! Says who made each change. Nothing records which process wrote a file, so a change is the
//! agent's only where one of its calls accounts for it, line by line.

use std::hash::BuildHasher;

use bitcode::{Decode, Encode};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sextant_index::Root;

use super::claims::{self, Claims};
use super::evidence::Evidence;
use super::ledger::{Content, Ledger, Step, is_same};
use super::repository::{Activity, NestedCheckouts, Position};
use crate::diff::{self, Replacement};

/// In order of how surely it is the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(super) enum Author {
    Agent,
    /// It happened while a call ran that might have done it.
    Unknown,
    /// The user, another session, or whoever wrote what git brought in.
    Other,
}

/// The calls that ran between two looks at the tree.
#[derive(Encode, Decode)]
pub(super) struct Calls {
    pub(super) start: Position,
    pub(super) claims: Vec<(String, Claims)>,
}

impl Calls {
    fn all(&self) -> impl Iterator<Item = &Claims> {
        self.claims.iter().map(|(_, claims)| claims)
    }

    fn evidence(&self, step: &Step) -> Option<Evidence<'_>> {
        claims::evidence(self.all(), step)
    }

    /// The words of the commands that have version control fill the tree, if there are any.
    fn revisions(&self) -> Option<Vec<&str>> {
        let mut lists = self.all().filter_map(|claims| claims.revisions.as_ref()).peekable();
        lists.peek().is_some().then(|| lists.flatten().map(String::as_str).collect())
    }
}

/// Remembers the agent's edits, to know them when git takes them away and brings them back.
#[derive(Default, Encode, Decode)]
pub(super) struct Blame {
    edits: FxHashMap<String, FxHashSet<u64>>,
}

impl Blame {
    /// Cuts the steps that were made while `calls` ran into parts with one author each, in order.
    pub(super) fn assign(
        &mut self,
        root: &Root,
        ledger: &Ledger,
        calls: &Calls,
        mut steps: Vec<Step>,
    ) -> Vec<(Author, Step)> {
        let (may_write, revisions) = (calls.all().any(Claims::may_write), calls.revisions());
        let uses_git = revisions.is_some();
        let needs_no_reading =
            |step: &mut Step| !(may_write || (uses_git && self.edits.contains_key(&step.path)));
        let plain = steps.extract_if(.., needs_no_reading);
        let mut parts = plain.map(|step| (Author::Other, step)).collect_vec();
        ledger.sources(root).keep_texts(&mut steps);

        let mut activity = Activity::default();
        if may_write && (uses_git || !steps.is_empty()) {
            let revisions = revisions.as_deref().filter(|_| !steps.is_empty());
            activity = Activity::since(root, &calls.start, revisions);
        }
        if uses_git {
            self.note_stored_edits(root, ledger, calls, &activity, &steps);
        }
        let files = steps.iter().map(|step| (&*step.path, text_of(&step.before))).collect_vec();
        let arrivals = activity.arrivals(root, &files);
        let mut nested = NestedCheckouts::default();
        for (step, arrivals) in steps.into_iter().zip(arrivals) {
            let evidence = calls.evidence(&step);
            let arrived = match evidence.as_ref().filter(|it| it.names_the_file()) {
                None if may_write && nested.hold(root, &step) => Some(step.after.clone()),
                None => nearest(&step, arrivals),
                // A commit by jj looks like a checkout of the same text.
                Some(named) => nearest(&step, arrivals).filter(|arrived| {
                    let is_all = is_same(arrived.as_ref(), step.after.as_ref());
                    uses_git
                        && !(is_all && named.shows_all(&replacements(&step).unwrap_or_default()))
                }),
            };
            let (by_git, rest) = match arrived {
                Some(arrived) => step.through(arrived),
                None => (None, Some(step)),
            };
            let others = if may_write { Author::Unknown } else { Author::Other };
            parts.extend(
                by_git.into_iter().flat_map(|it| self.split(it, None, uses_git, Author::Other)),
            );
            parts.extend(
                rest.into_iter().flat_map(|it| self.split(it, evidence.as_ref(), uses_git, others)),
            );
        }
        parts
    }

    /// Gives the agent what the `evidence` accounts for and, if it `uses_git`, its earlier edits
    /// that have come back. The rest goes to `others`.
    fn split(
        &mut self,
        step: Step,
        evidence: Option<&Evidence<'_>>,
        uses_git: bool,
        others: Author,
    ) -> Vec<(Author, Step)> {
        let known = self.edits.get(&step.path).filter(|_| uses_git);
        let all = (evidence.is_some() || known.is_some()).then(|| replacements(&step)).flatten();
        let Some(all) = all.filter(|all| !all.is_empty()) else {
            let is_named = evidence.is_some_and(Evidence::names_the_file);
            return vec![(if is_named { Author::Agent } else { others }, step)];
        };
        let is_known = |it: &Replacement| known.is_some_and(|known| known.contains(&key(it)));
        let verdicts = evidence.map_or(vec![false; all.len()], |it| it.accounts_for(&all));
        let own = all.iter().zip(verdicts).filter(|(it, is_claimed)| *is_claimed || is_known(it));
        let own = own.map(|(it, _)| it).collect_vec();
        self.note(&step.path, own.iter().copied());
        let between = match own.len() {
            0 => return vec![(others, step)],
            count if count == all.len() => return vec![(Author::Agent, step)],
            _ => Content::of(&diff::apply(text_of(&step.before).unwrap_or_default(), own)),
        };
        let (first, second) = step.through(Some(between));
        first
            .map(|it| (Author::Agent, it))
            .into_iter()
            .chain(second.map(|it| (others, it)))
            .collect()
    }

    fn note<'r>(&mut self, path: &str, own: impl Iterator<Item = &'r Replacement>) {
        let keys = own.map(key).collect_vec();
        if !keys.is_empty() {
            self.edits.entry(path.to_owned()).or_default().extend(keys);
        }
    }

    /// Notes the edits that never showed in the tree, as in `sed -i .. && git stash`.
    fn note_stored_edits(
        &mut self,
        root: &Root,
        ledger: &Ledger,
        calls: &Calls,
        activity: &Activity,
        steps: &[Step],
    ) {
        let changed: FxHashMap<_, _> = steps.iter().map(|it| (&*it.path, &it.before)).collect();
        let step = |(path, text): (String, Option<String>)| {
            let before =
                changed.get(&*path).map_or_else(|| ledger.content(&path), |it| (*it).clone());
            Step { before, after: text.as_deref().map(Content::of), path }
        };
        let mut stored = activity.stored(root).into_iter().map(step).collect_vec();
        ledger.sources(root).keep_texts(&mut stored);
        for step in &stored {
            if let Some((evidence, all)) = calls.evidence(step).zip(replacements(step)) {
                let verdicts = all.iter().zip(evidence.accounts_for(&all));
                self.note(&step.path, verdicts.filter_map(|(it, is_own)| is_own.then_some(it)));
            }
        }
    }
}

fn replacements(step: &Step) -> Option<Vec<Replacement>> {
    step.texts().map(|(before, after)| diff::replacements(before, after))
}

fn key(replacement: &Replacement) -> u64 {
    FxBuildHasher.hash_one((&replacement.removed, &replacement.added))
}

fn text_of(content: &Option<Content>) -> Option<&str> {
    content.as_ref()?.kept()
}

/// Of the texts that git may have left, the one nearest to the step's end, if nearer than its start.
fn nearest(step: &Step, arrivals: Vec<Option<String>>) -> Option<Option<Content>> {
    let (before, after) = step.texts().filter(|_| !arrivals.is_empty())?;
    if arrivals.iter().any(|text| text.as_deref() == text_of(&step.after)) {
        return Some(step.after.clone());
    }
    // In lines and, where those tie, in bytes.
    let distance = |text: &str| {
        let lines = diff::hunks(text, after).into_iter().map(|it| it.before.len() + it.after.len());
        let mut surplus = [0_i64; 256];
        text.bytes().for_each(|byte| surplus[usize::from(byte)] += 1);
        after.bytes().for_each(|byte| surplus[usize::from(byte)] -= 1);
        (lines.sum::<usize>(), surplus.iter().map(|count| count.abs()).sum::<i64>())
    };
    let distances =
        arrivals.into_iter().map(|it| (distance(it.as_deref().unwrap_or_default()), it));
    let (left, text) = distances.min_by_key(|(left, _)| *left)?;
    let arrived = if left.0 == 0 { step.after.clone() } else { text.as_deref().map(Content::of) };
    (left < distance(before) && !is_same(arrived.as_ref(), step.before.as_ref())).then_some(arrived)
}
