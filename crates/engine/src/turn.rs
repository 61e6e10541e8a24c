//! The moments of an agent's turn, as a host reports them.

use serde::{Deserialize, Serialize};
use sextant_context::{CompileRequest, CompileResponse};
use sextant_index::{Index, folders};
use sextant_verify::checkers::{self, Checkers};
use sextant_verify::{Error as VerifyError, Reaction, Report, StrandedUses, Turn, TurnReport};
use ts_rs::TS;

use crate::cache::UNFINISHED_TURNS;
use crate::settings::{AnalysisBackend, Settings};
use crate::{Error, RoamVerdict, roam};

/// Roam is stopped this long before the host's deadline, so that word of it still arrives.
const RELAY_MS: u32 = 250;

/// A prompt that wants its context.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    /// The prompt and its conversation. Its budget can only lower that of the settings.
    #[serde(flatten)]
    pub request: CompileRequest,
    /// How long the host waits.
    pub timeout_ms: u32,
}

/// The agent has stopped.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stop {
    /// Whether the turn can be sent back.
    pub may_ask: bool,
    /// The agent's shell is on, and is this machine's. If not, no checker runs.
    #[serde(default)]
    pub has_shell: bool,
    /// How long the host waits.
    pub timeout_ms: u32,
}

/// What a host shows and does after a check of a turn.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// What was found.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The working folder's path from the root, for showing paths as the agent's tools take them.
    pub working_folder: String,
}

impl Verdict {
    fn new(index: &Index, outcome: Outcome) -> Self {
        Self { outcome, working_folder: index.root().working_folder().to_owned() }
    }
}

/// The user asks for a check.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct CheckNow {
    /// A git revision to compare with. With none, the turn's baseline, or `HEAD` if the agent has
    /// changed nothing since that.
    pub base: Option<String>,
    /// The agent's shell is on, and is this machine's. If not, no checker runs.
    pub has_shell: bool,
    /// How long the host waits.
    pub timeout_ms: u32,
}

/// A check that someone asked for. It asks the model for nothing.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    /// What was found.
    #[serde(flatten)]
    pub report: Report,
    /// The revision that it compared with; none for the turn's baseline.
    pub base: Option<String>,
    /// The working folder's path from the root.
    pub working_folder: String,
}

/// What the backend of the settings makes of a turn.
#[derive(Debug, Serialize, TS)]
#[serde(untagged)]
pub enum Outcome {
    /// Our own check's.
    Embedded(TurnReport),
    /// Roam's.
    Roam(RoamVerdict),
}

impl Outcome {
    /// What the host is to do.
    pub fn reaction(&self) -> &Reaction {
        let (Self::Embedded(TurnReport { reaction, .. })
        | Self::Roam(RoamVerdict { reaction, .. })) = self;
        reaction
    }

    /// The findings, for people.
    pub fn text(&self) -> &str {
        let (Self::Embedded(TurnReport { report: Report { text, .. }, .. })
        | Self::Roam(RoamVerdict { text, .. })) = self;
        text
    }
}

/// A prompt has arrived.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct BeginTurn {
    /// The conversation's id, by which a later process finds the work that this one leaves.
    pub session: Option<String>,
    /// The prompt came during a run.
    pub is_queued: bool,
    /// Answer with what earlier prompts left broken.
    pub remind: bool,
    /// The agent's shell is on, and is this machine's. If not, no checker runs.
    pub has_shell: bool,
}

pub(crate) fn context(
    index: &Index,
    settings: &Settings,
    Prompt { request, timeout_ms }: Prompt,
) -> Result<CompileResponse, Error> {
    let budget = settings.context_budget.min(request.budget.unwrap_or(usize::MAX));
    if settings.analysis_backend == AnalysisBackend::Roam {
        return roam::compile(index.root(), &request.prompt, budget, for_roam(timeout_ms));
    }
    let request = CompileRequest { budget: Some(budget), ..request };
    crate::compile::compile(index, settings, &request)
}

pub(crate) fn begin(
    turn: &mut Turn,
    index: &Index,
    settings: &Settings,
    checkers: Option<&dyn Checkers>,
    BeginTurn { session, is_queued, remind, .. }: BeginTurn,
) -> Result<Option<Verdict>, Error> {
    let file = session.zip(folders::cache()).map(|(session, cache)| {
        cache.join(UNFINISHED_TURNS).join(folders::name_for(&index.root().path().join(session)))
    });
    turn.begin(index, is_queued, file)?;
    // Roam takes too long to hold up a prompt.
    if !remind || settings.analysis_backend == AnalysisBackend::Roam {
        return Ok(None);
    }
    let left = turn.remind(index, &settings.disabled_rules, checkers)?;
    Ok(left.map(|report| Verdict::new(index, Outcome::Embedded(report))))
}

pub(crate) fn stranded_uses(
    turn: &mut Turn,
    index: &Index,
    settings: &Settings,
) -> Result<Option<StrandedUses>, Error> {
    if settings.analysis_backend == AnalysisBackend::Roam {
        return Ok(None);
    }
    Ok(turn.stranded_uses(index, &settings.disabled_rules)?)
}

pub(crate) fn check_now(
    turn: &mut Turn,
    index: &Index,
    settings: &Settings,
    checkers: Option<&dyn Checkers>,
    CheckNow { base, .. }: CheckNow,
) -> Result<Checked, Error> {
    let (root, disabled) = (index.root(), &settings.disabled_rules);
    let own = match base.is_none().then(|| turn.check_now(index, disabled, checkers)) {
        None | Some(Err(VerifyError::NoBaseline)) => None,
        Some(report) => Some(report?).filter(|it| it.changed_files > 0 || root.git().is_none()),
    };
    let base = own.is_none().then(|| base.unwrap_or_else(|| "HEAD".to_owned()));
    let report = own
        .map_or_else(|| checkers::verify(index, base.as_deref(), false, disabled, checkers), Ok)?;
    Ok(Checked { report, base, working_folder: root.working_folder().to_owned() })
}

pub(crate) fn stop(
    turn: &mut Turn,
    index: &Index,
    settings: &Settings,
    checkers: Option<&dyn Checkers>,
    Stop { may_ask, timeout_ms, .. }: Stop,
) -> Result<Option<Verdict>, Error> {
    let outcome = match settings.analysis_backend {
        AnalysisBackend::Embedded => {
            turn.stop(index, &settings.disabled_rules, checkers, may_ask)?.map(Outcome::Embedded)
        }
        AnalysisBackend::Roam => {
            roam::verify(turn, index, for_roam(timeout_ms), may_ask)?.map(Outcome::Roam)
        }
    };
    Ok(outcome.map(|outcome| Verdict::new(index, outcome)))
}

fn for_roam(timeout_ms: u32) -> u32 {
    timeout_ms.saturating_sub(RELAY_MS).max(timeout_ms / 2)
}
