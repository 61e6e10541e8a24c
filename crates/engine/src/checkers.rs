//! The project's own checkers: whether they may run, and how a host hears of them.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sextant_checkers::{Consent, Effort, Host, Invocation, News, Session};
use sextant_index::{Index, Root, folders};
use sextant_syntax::printable;
use sextant_verify::checkers::Checkers;
use ts_rs::TS;

use crate::settings::Settings;
use crate::{Error, Event, Project};

/// The command line sets no deadline of its own.
const UNHURRIED: Duration = Duration::from_secs(24 * 60 * 60);
/// Checkers are stopped this long before the host's deadline, so that the other findings arrive.
const MARGIN: Duration = Duration::from_millis(1500);

/// Whether the project's checkers run in a host's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckersSetting {
    Ask,
    On,
    Off,
}

/// Which checkers to list.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ListCheckers {
    /// Take each as due, and not only those that the agent's changes concern.
    pub all: bool,
    /// Ask about those too that the user has answered for.
    pub again: bool,
}

/// The project's installed checkers.
#[derive(Debug, Default, Serialize, TS)]
pub struct CheckerList {
    /// A line for each command, with what the user has said of it.
    pub lines: Vec<String>,
    /// What to ask the user, before one that is due may run.
    pub question: Option<ConsentQuestion>,
    /// For the model, where it must run those that are due itself.
    pub advice: Option<String>,
}

impl fmt::Display for CheckerList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lines.is_empty() {
            return f.write_str("No checker was found, or the `checkers` setting is \"off\".");
        }
        f.write_str(&self.lines.join("\n"))?;
        if self.question.is_some() {
            f.write_str(
                "\n\n`sextant checkers --allow` lets them run after each turn: on this machine, outside \
                 any sandbox or permission rule, with any build script that the agent has just written.",
            )?;
        }
        Ok(())
    }
}

/// The question that a host puts once for each project.
#[derive(Debug, Serialize, TS)]
pub struct ConsentQuestion {
    /// One line.
    pub title: String,
    /// The commands, and what it means to run them.
    pub text: String,
    /// What the answer is about.
    pub checkers: Vec<Invocation>,
}

pub(crate) struct ProjectCheckers {
    pub(crate) session: Session,
    setting: CheckersSetting,
    /// Answers that could not be saved, which hold for this process.
    unsaved: Mutex<Option<Consent>>,
    /// The interruptions that have arrived, and have yet to come up in the order of requests.
    interruptions: AtomicUsize,
}

/// Who wants the checkers to run.
pub(crate) enum Asker {
    /// The user typed `--checkers`, which is consent.
    CommandLine,
    /// A host, which waits this many milliseconds.
    Host(Effort, u32),
    /// Nobody has, or the host's shell is off or is not this machine's.
    Nobody,
}

impl Asker {
    pub(crate) fn host(has_shell: bool, effort: Effort, timeout_ms: u32) -> Self {
        if has_shell { Self::Host(effort, timeout_ms) } else { Self::Nobody }
    }
}

impl ProjectCheckers {
    pub(crate) fn new(settings: &Settings) -> Self {
        let session = Session::new(settings.check_commands.clone(), folders::cache());
        let (unsaved, interruptions) = Default::default();
        Self { session, setting: settings.checkers, unsaved, interruptions }
    }

    /// Whether any may run in a host's turn.
    pub(crate) fn are_allowed(&self, root: &Root) -> bool {
        self.setting == CheckersSetting::On
            || self.setting == CheckersSetting::Ask && self.consent(root).allows_any()
    }

    pub(crate) fn interrupt(&self) {
        self.interruptions.fetch_add(1, Ordering::SeqCst);
    }

    pub(crate) fn resume(&self) {
        _ = self
            .interruptions
            .try_update(Ordering::SeqCst, Ordering::SeqCst, |it| it.checked_sub(1));
    }

    /// Read each time, since another session may have asked.
    fn consent(&self, root: &Root) -> Consent {
        let unsaved = self.unsaved.lock().clone();
        unsaved.unwrap_or_else(|| Consent::read(folders::state().as_deref(), root))
    }

    /// Lends `check` the checkers that may run, if any may.
    pub(crate) fn lend<T>(
        &self,
        project: &Project,
        asker: Asker,
        check: impl FnOnce(Option<&dyn Checkers>) -> T,
    ) -> T {
        let (effort, patience, consent) = match (asker, self.setting) {
            (Asker::CommandLine, _) => (Effort::Afresh, UNHURRIED, None),
            (Asker::Nobody, _) | (_, CheckersSetting::Off) => return check(None),
            (Asker::Host(effort, timeout_ms), setting) => {
                let timeout = Duration::from_millis(timeout_ms.into());
                let consent =
                    (setting == CheckersSetting::Ask).then(|| self.consent(project.index.root()));
                (effort, timeout.saturating_sub(MARGIN).max(timeout / 2), consent)
            }
        };
        if consent.as_ref().is_some_and(|it| !it.allows_any()) {
            return check(None);
        }
        // They take seconds, and must know if the files change meanwhile.
        project.index.set_scans_once(false);
        let host = Host {
            deadline: Instant::now() + patience,
            is_interrupted: &|| self.interruptions.load(Ordering::SeqCst) > 0,
            listener: &|news| match news {
                News::Running(running) => (project.listener)(Event::Checking { running }),
                News::Notice(message) => project.warn(message),
            },
        };
        check(Some(&self.session.round(&project.index, consent.as_ref(), effort, host)))
    }

    /// `changed` holds the paths of the agent's changes.
    pub(crate) fn list(
        &self,
        index: &Index,
        changed: &[String],
        ListCheckers { all, again }: ListCheckers,
    ) -> Result<CheckerList, Error> {
        if self.setting == CheckersSetting::Off || !all && changed.is_empty() {
            return Ok(CheckerList::default());
        }
        let (root, consent) = (index.root(), self.consent(index.root()));
        let installed = self.session.installed(root, &index.listing()?, changed);
        let answer = |it: &Invocation| {
            if self.setting == CheckersSetting::On { Some(true) } else { consent.answer(it) }
        };
        let those = |is_wanted: &dyn Fn(Option<bool>, bool) -> bool| -> Vec<_> {
            let wanted =
                installed.iter().filter(|(it, is_due)| is_wanted(answer(it), *is_due || all));
            wanted.map(|it| it.0.clone()).collect()
        };
        let labels = [(Some(true), ""), (Some(false), "refused: "), (None, "not asked yet: ")];
        let lines = labels.into_iter().flat_map(|(wanted, label)| {
            let lines = Invocation::list(&those(&|answer, _| answer == wanted), root);
            lines.into_iter().map(move |line| format!("{label}{line}"))
        });
        let is_open = |answer: Option<bool>| {
            answer.is_none() || again && self.setting == CheckersSetting::Ask
        };
        let must_ask = !those(&|answer, is_due| is_due && is_open(answer)).is_empty();
        let due = Invocation::list(&those(&|answer, is_due| is_due && answer != Some(false)), root);
        Ok(CheckerList {
            lines: lines.collect(),
            question: must_ask.then(|| question(those(&|answer, _| is_open(answer)), root)),
            advice: (!due.is_empty()).then(|| {
                format!(
                    "[sextant-verify] The project's own checkers do not run by themselves in this \
                     session. Before you finish, run these if you have a shell, or else name them \
                     to the user:\n  {}",
                    due.join("\n  ")
                )
            }),
        })
    }

    /// Lists them all, with `is_allowed` as the user's answer for each if there is one.
    pub(crate) fn consent_to_all(
        &self,
        project: &Project,
        is_allowed: Option<bool>,
    ) -> Result<CheckerList, Error> {
        let list = |again| self.list(&project.index, &[], ListCheckers { all: true, again });
        if let Some(is_allowed) = is_allowed {
            if self.setting != CheckersSetting::Ask {
                return Err(Error::new("the `checkers` setting decides for every project")
                    .with_hint(Some("set it to \"ask\" to answer for each")));
            }
            if let Some(question) = list(true)?.question {
                self.answer(project, &question.checkers, is_allowed);
            }
        }
        list(false)
    }

    pub(crate) fn answer(&self, project: &Project, asked: &[Invocation], is_allowed: bool) {
        let mut consent = self.consent(project.index.root());
        consent.record(asked, is_allowed);
        let saved = consent.save(folders::state().as_deref());
        if let Err(error) = &saved {
            project.warn(format!(
                "the answer holds only for this session, as it cannot be saved: {error}"
            ));
        }
        *self.unsaved.lock() = saved.is_err().then_some(consent);
    }
}

fn question(checkers: Vec<Invocation>, root: &Root) -> ConsentQuestion {
    let text = format!(
        "\n  {}\n\nThey run on this machine, outside any permission hook, and can run the project's \
         code, such as a build script that the agent has just written. Only new errors are reported. \
         The answer is kept for {}.",
        Invocation::list(&checkers, root).join("\n  "),
        printable(&root.path().to_string_lossy()),
    );
    let title = "Let Sextant run this project's checkers after each turn?".into();
    ConsentQuestion { title, text, checkers }
}
