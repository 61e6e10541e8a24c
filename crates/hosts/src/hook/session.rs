//! What the hooks of one session remember between them, in a folder of the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use sextant_engine::HOOK_SESSIONS;
use sextant_index::{disk, folders};
use sextant_verify::Turn;

use super::conversation::Conversation;

/// The id that stands for the agent with which the user talks.
pub(super) const MAIN: &str = "";
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);
const LONGEST_THOUGHT: Duration = Duration::from_secs(60);
const MEMORY: &str = "session.json";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    /// The main agent, and the subagents that have not finished.
    pub(super) agents: BTreeMap<String, Agent>,
    /// The host says when a round of calls is over.
    pub(super) reports_rounds: bool,
    /// The faults that the user has heard of.
    pub(super) warned: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Agent {
    pub(super) conversation: Conversation,
    /// The folder from which the paths in a message to it must open.
    pub(super) folder: Option<PathBuf>,
    pub(super) turn_id: Option<String>,
    pub(super) last_heard: Option<SystemTime>,
    /// The fix requests since its prompt, over all its trees.
    pub(super) requests: u8,
    /// The trees in which it has a turn, each with whether work there is unchecked or left errors.
    pub(super) roots: BTreeMap<PathBuf, bool>,
    /// Those in which a call has ended since the last look for uses left behind.
    pub(super) just_changed: BTreeSet<PathBuf>,
    pub(super) calls: BTreeMap<String, Running>,
}

/// A call whose end has not been reported.
#[derive(Serialize, Deserialize)]
pub(super) struct Running {
    pub(super) roots: Vec<PathBuf>,
    pub(super) since: SystemTime,
    pub(super) is_edit: bool,
    /// Its end was reported after all, to a hook that then ran out of time.
    pub(super) has_run: bool,
}

impl Agent {
    pub(super) fn has_unchecked_work_in(&self, root: &Path) -> bool {
        self.roots.get(root) == Some(&true)
            || self.calls.values().any(|call| call.roots.iter().any(|it| it == root))
    }

    /// A subagent that is interrupted or closed never says so.
    pub(super) fn seems_at_work(&self) -> bool {
        self.last_heard.is_some_and(|at| at.elapsed().unwrap_or_default() < LONGEST_THOUGHT)
    }
}

/// A session's folder. Hooks run side by side, so its memory and each of its trees have a lock.
/// Nobody waits for a tree while holding the memory's, or another tree's.
pub(super) struct Folder {
    path: PathBuf,
    lock: File,
}

impl Folder {
    pub(super) fn open(session_id: &str) -> io::Result<Self> {
        let all = folders::cache().ok_or(io::ErrorKind::NotFound)?.join(HOOK_SESSIONS);
        let path = all.join(folders::name_for(session_id.as_ref()));
        if !path.exists() {
            let is_old = |it: &PathBuf| {
                let written = it.metadata().and_then(|it| it.modified());
                written.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT_FOR))
            };
            disk::children(&all).filter(is_old).for_each(|it| _ = fs::remove_dir_all(it));
            folders::create_private(&path)?;
        }
        Ok(Self { lock: File::create(path.join("lock"))?, path })
    }

    /// The memory, which no other hook reads until it is put back.
    pub(super) fn take(&self) -> Memory {
        _ = self.lock.lock();
        let bytes = fs::read(self.path.join(MEMORY)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub(super) fn put_back(&self, memory: &Memory) {
        let file = self.path.join(MEMORY);
        _ = serde_json::to_vec(memory).map(|bytes| folders::write_private(&file, &bytes));
        _ = self.lock.unlock();
    }

    /// Keeps other hooks from the turns in one tree, while the result lives.
    pub(super) fn lock_tree(&self, root: &Path) -> io::Result<File> {
        let lock = File::create(self.path.join(folders::name_for(root)).with_extension("lock"))?;
        lock.lock().map(|()| lock)
    }

    /// Where an agent's turn in one tree is parked.
    pub(super) fn turn(&self, agent: &str, root: &Path) -> PathBuf {
        self.path.join(format!("{}{}", folders::name_for(root), folders::name_for(agent.as_ref())))
    }

    /// Ends the agent's turns in the trees for which `is_over`, given whether work there is open.
    pub(super) fn end_turns(
        &self,
        id: &str,
        agent: &mut Agent,
        is_over: impl Fn(&Path, bool) -> bool,
    ) {
        let over = agent.roots.extract_if(.., |root, is_open| is_over(root, *is_open));
        over.for_each(|(root, _)| Turn::discard(&self.turn(id, &root)));
    }
}
