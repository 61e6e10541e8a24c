//! Decides what follows a check: a request to the model, a word to the user, or nothing.

use std::collections::BTreeSet;

use bitcode::{Decode, Encode};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

const MAX_ROUNDS: u8 = 3;

/// What the host is to do with the findings.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reaction {
    /// A message for the model. At a stop it sends the turn back; at a prompt it goes with that.
    pub message: Option<String>,
    /// Which of the prompt's fix requests the message is, from 1; 0 if it is none.
    pub round: u8,
    /// How many fix requests a prompt may draw.
    pub max_rounds: u8,
    /// Whether the user should see the findings.
    pub is_shown: bool,
}

/// What the model and the user have been told. Findings are known by keys that ignore their lines.
#[derive(Default, Encode, Decode)]
pub(super) struct Rounds {
    count: u8,
    /// The errors of the last check.
    errors: BTreeSet<String>,
    /// The errors of the last fix request of this prompt.
    requested: BTreeSet<String>,
    /// Errors that an earlier prompt's rounds left. They may be meant, and cost no more rounds.
    standing: BTreeSet<String>,
    /// The warnings and skipped files that the user has seen.
    seen: BTreeSet<String>,
    pub(super) is_awaiting_fix: bool,
}

impl Rounds {
    /// A prompt that arrives during a run allows more rounds, and forgives nothing.
    pub(super) fn begin(&mut self, is_queued: bool) {
        self.count = 0;
        if !is_queued {
            self.standing = self.left_standing();
            self.requested.clear();
            self.is_awaiting_fix = false;
        }
    }

    pub(super) fn resume(&mut self, standing: BTreeSet<String>) {
        *self = Self { errors: standing.clone(), standing, ..Self::default() };
    }

    /// The errors that the model has had its chance to fix.
    pub(super) fn left_standing(&self) -> BTreeSet<String> {
        let had_chance = !self.requested.is_empty() && !self.is_awaiting_fix;
        self.errors.iter().filter(|it| had_chance || self.standing.contains(*it)).cloned().collect()
    }

    pub(super) fn errors(&self) -> &BTreeSet<String> {
        &self.errors
    }

    /// Takes `errors` to be there still, though the last check could not tell.
    pub(super) fn keep(&mut self, errors: &BTreeSet<String>) {
        self.errors.extend(errors.iter().cloned());
    }

    /// Lets the errors that are not among `known` stand.
    pub(super) fn excuse_all_but(&mut self, known: &BTreeSet<String>) {
        self.standing.extend(self.errors.difference(known).cloned());
    }

    /// `request` writes the message, given the errors that are to be left out of it.
    pub(super) fn react(
        &mut self,
        errors: BTreeSet<String>,
        notes: impl IntoIterator<Item = String>,
        may_ask: bool,
        request: impl FnOnce(&BTreeSet<String>) -> String,
    ) -> Reaction {
        let known = self.seen.len();
        self.seen.extend(notes);
        let due: BTreeSet<_> = errors.difference(&self.standing).cloned().collect();
        let is_shown = !errors.is_empty() || self.seen.len() > known;
        self.errors = errors;
        self.is_awaiting_fix =
            may_ask && !due.is_empty() && due != self.requested && self.count < MAX_ROUNDS;
        if !may_ask {
            self.requested.clear();
        }
        if !self.is_awaiting_fix {
            return Reaction { message: None, round: 0, max_rounds: MAX_ROUNDS, is_shown };
        }
        self.count += 1;
        self.requested = due;
        let message = Some(request(&self.standing));
        Reaction { message, round: self.count, max_rounds: MAX_ROUNDS, is_shown }
    }
}
