//! The checkers of one user of a project, from turn to turn.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::thread;
use std::time::Instant;

use itertools::Itertools;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sextant_index::{Index, Root, Tree};
use sextant_syntax::counted;
use sextant_verify::checkers::{Checked, CheckerRun, Checkers, Difference, Outcome};

use crate::checker::Checker;
use crate::consent::{Consent, Invocation};
use crate::job::{Done, Job};
use crate::repeats::{ShellResult, ShellRun};
use crate::site::Patience;
use crate::store::Store;
use crate::tools;

/// Most checkers use several cores themselves.
const MAX_AT_ONCE: usize = 3;
/// A checker that misses this many deadlines in a row is not tried again in the session.
const MAX_TIMEOUTS: u8 = 2;
const SHELL_RUNS_KEPT: usize = 8;

/// What a check may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Run each checker that the change concerns.
    Afresh,
    /// Run those whose result for these very inputs is not known.
    AsNeeded,
    /// Run none, and give the results that are known.
    Recall,
}

/// What happens during a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    /// What is running now. It is empty at the end.
    Running(Vec<String>),
    /// Why a checker's word is missing or unsure.
    Notice(String),
}

/// How a check reaches whoever waits for it.
#[derive(Clone, Copy)]
pub struct Host<'h> {
    /// When every checker is killed.
    pub deadline: Instant,
    /// Whether the user has given up.
    pub is_interrupted: &'h (dyn Fn() -> bool + Sync),
    /// Told from any thread.
    pub listener: &'h (dyn Fn(News) + Sync),
}

/// Remembers what the model ran, and which checkers are too slow.
#[derive(Default)]
pub struct Session {
    /// Shell commands to run in place of the checkers that would be found.
    commands: Vec<String>,
    cache: Option<PathBuf>,
    started: Mutex<HashMap<String, (String, Tree)>>,
    shell_runs: Mutex<Vec<ShellRun>>,
    /// How many deadlines each has missed in a row, and whether one was in this prompt.
    timeouts: Mutex<BTreeMap<Invocation, (u8, bool)>>,
}

/// What a [`Session`] knows of slow checkers.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeouts(Vec<(Invocation, (u8, bool))>);

impl Session {
    /// With `commands`, no checker is looked for.
    pub fn new(commands: Vec<String>, cache: Option<PathBuf>) -> Self {
        Self { commands, cache, ..Self::default() }
    }

    /// The installed checkers of the project, each with whether a change to `paths` concerns it.
    pub fn installed(&self, root: &Root, tree: &Tree, paths: &[String]) -> Vec<(Invocation, bool)> {
        let all = tools::detect(root.path(), tree, &self.commands);
        let is_due = |it: &Checker| paths.iter().any(|path| it.tool.concerns(path));
        all.iter()
            .filter(|it| it.program.is_some())
            .map(|it| (it.invocation(), is_due(it)))
            .collect()
    }

    /// Which checkers have missed deadlines, for a session that goes on in another process.
    pub fn timeouts(&self) -> Timeouts {
        Timeouts(self.timeouts.lock().clone().into_iter().collect())
    }

    /// Takes up what [`Self::timeouts`] gave.
    pub fn resume(&self, Timeouts(all): Timeouts) {
        *self.timeouts.lock() = all.into_iter().collect();
    }

    /// Meets a prompt.
    pub fn begin(&self) {
        self.started.lock().clear();
        self.timeouts.lock().values_mut().for_each(|it| it.1 = false);
    }

    /// Notes that the model's shell is about to run `script`.
    pub fn shell_started(&self, index: &Index, id: &str, script: &str) {
        if let Ok(tree) = index.listing() {
            self.started.lock().insert(id.to_owned(), (script.to_owned(), tree));
        }
    }

    /// Notes the end of any call, with its `result` if it was the shell's.
    pub fn call_finished(&self, root: &Root, id: &str, result: Option<ShellResult>) {
        if let Some(((script, tree), result)) = self.started.lock().remove(id).zip(result) {
            let folder = root.working_path();
            let mut runs = self.shell_runs.lock();
            if runs.len() == SHELL_RUNS_KEPT {
                runs.remove(0);
            }
            runs.push(ShellRun { script, folder, tree, result });
        }
    }

    /// The checkers for one check. With no `consent` to consult, all may run.
    pub fn round<'r>(
        &'r self,
        index: &'r Index,
        consent: Option<&'r Consent>,
        effort: Effort,
        host: Host<'r>,
    ) -> Round<'r> {
        Round { session: self, index, consent, effort, host }
    }
}

/// The checkers, as one check is to run them.
pub struct Round<'r> {
    session: &'r Session,
    consent: Option<&'r Consent>,
    host: Host<'r>,
    pub(crate) index: &'r Index,
    pub(crate) effort: Effort,
}

impl Round<'_> {
    pub(crate) fn patience(&self) -> Patience<'_> {
        Patience { deadline: self.host.deadline, is_interrupted: self.host.is_interrupted }
    }

    /// One that is not installed was not asked about, and is missed where others are allowed.
    fn is_allowed(&self, checker: &Checker) -> bool {
        self.consent.is_none_or(|consent| match checker.program {
            Some(_) => consent.answer(&checker.invocation()) == Some(true),
            None => consent.allows_any(),
        })
    }

    fn run_all(&self, due: &[Checker], difference: &Difference, store: &Store) -> Vec<Done> {
        let inputs: HashMap<_, _> =
            due.iter().map(|it| (it.family.name, OnceLock::new())).collect();
        let shell_runs = self.session.shell_runs.lock();
        let running = Mutex::new(BTreeMap::new());
        let show = |at: usize, title: Option<String>| {
            let mut running = running.lock();
            if running.remove(&at) != title {
                running.extend(title.map(|title| (at, title)));
                (self.host.listener)(News::Running(running.values().cloned().collect()));
            }
        };
        let run = |(at, checker): (usize, &Checker)| {
            let on_start = |is_baseline: bool| {
                show(
                    at,
                    Some(checker.title() + if is_baseline { " (for its old errors)" } else { "" }),
                );
            };
            let (inputs, shell_runs) = (&inputs[checker.family.name], &shell_runs[..]);
            let job = Job {
                round: self,
                checker,
                difference,
                store,
                inputs,
                shell_runs,
                on_start: &on_start,
            };
            let done = self.unless_too_slow(checker, || job.run());
            show(at, None);
            (at, done)
        };
        let waiting = Mutex::new(due.iter().enumerate());
        let work = || std::iter::from_fn(|| waiting.lock().next()).map(run).collect_vec();
        let all = thread::scope(|scope| {
            let others = (1..due.len().min(MAX_AT_ONCE)).map(|_| scope.spawn(work)).collect_vec();
            let mut all = work();
            for other in others {
                all.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            all
        });
        all.into_iter().sorted_by_key(|it| it.0).map(|it| it.1).collect()
    }

    /// A checker that hangs costs a prompt one deadline, and a session two.
    fn unless_too_slow(&self, checker: &Checker, run: impl FnOnce() -> Done) -> Done {
        let (timeouts, key) = (&self.session.timeouts, checker.invocation());
        let (count, is_recent) = timeouts.lock().get(&key).copied().unwrap_or_default();
        if self.effort != Effort::Afresh && (is_recent || count >= MAX_TIMEOUTS) {
            return Done::without_result(Outcome::TimedOut, None);
        }
        let mut done = run();
        match done.outcome {
            Outcome::TimedOut => {
                timeouts.lock().insert(key, (count.saturating_add(1), true));
                if let Some(notice) = done.notice.as_mut().filter(|_| count + 1 == MAX_TIMEOUTS) {
                    *notice += ", again. It now runs only for `/sextant verify`";
                }
            }
            Outcome::Ran => _ = timeouts.lock().remove(&key),
            _ => {}
        }
        done
    }
}

/// A tool that is missing or broken in many packages is one notice.
fn notices(due: &[Checker], all: &[Done]) -> Vec<String> {
    let noticed = due.iter().zip(all).filter(|(_, done)| done.notice.is_some());
    let is_out = |done: &Done| matches!(done.outcome, Outcome::Missing | Outcome::Failed);
    let (out, others): (Vec<_>, Vec<_>) = noticed.partition(|(_, done)| is_out(done));
    let for_all = |(checker, done): &(&Checker, &Done)| {
        let notice = done.notice.as_ref()?;
        Some(match out.iter().filter(|it| it.0.name == checker.name).count() - 1 {
            0 => notice.clone(),
            more => format!("{notice}. The same holds in {}", counted(more, "more package")),
        })
    };
    let once = out.iter().unique_by(|it| &it.0.name).filter_map(for_all);
    once.chain(others.iter().filter_map(|it| it.1.notice.clone())).unique().collect()
}

impl Checkers for Round<'_> {
    fn check(&self, difference: &Difference) -> Checked {
        let root = self.index.root();
        let mut due = tools::detect(root.path(), &difference.disk, &self.session.commands);
        due.retain(|it| {
            self.is_allowed(it) && difference.paths().any(|path| it.tool.concerns(path))
        });
        let mut checked = Checked::default();
        if due.is_empty() {
            return checked;
        }
        let all = match Store::open(self.session.cache.as_deref(), root) {
            Ok(store) => self.run_all(&due, difference, &store),
            Err(error) => {
                let notice = format!("the checkers have no folder to work in: {error}");
                due.iter()
                    .map(|_| Done::without_result(Outcome::Failed, Some(notice.clone())))
                    .collect()
            }
        };
        for notice in notices(&due, &all) {
            (self.host.listener)(News::Notice(notice));
        }
        for (checker, Done { outcome, faults, covered, .. }) in due.into_iter().zip(all) {
            let Checker { name, folder, command, .. } = checker;
            checked.runs.push(CheckerRun { name, folder, command, outcome });
            checked.faults.extend(faults);
            checked.covered.extend(covered);
        }
        checked.is_interrupted = (self.host.is_interrupted)();
        checked
    }
}
