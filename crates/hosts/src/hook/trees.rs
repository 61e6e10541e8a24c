//! Which tree a folder belongs to, and the engine's client for each.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sextant_engine::{BeginTurn, Client, Error, Event, Life, Options, Request, Root};
use sextant_index::spelling::canonical;
use sextant_syntax::printable;

use super::Hook;
use super::session::Folder;
use crate::Host;

/// The share of a deadline that goes to parsing a new tree. Hashing takes as much again, and a
/// baseline needs time too.
const PARSING_SHARE: u32 = 6;
const MAX_PARSING: Duration = Duration::from_millis(1500);

pub(super) struct Trees {
    host: Host,
    /// The agent's folder.
    working: PathBuf,
    /// The roots in which the session has turns.
    known: Vec<PathBuf>,
    options: Options,
    warnings: Arc<Mutex<Vec<String>>>,
    /// The tree that is being worked on, with its lock.
    current: Option<(Arc<Client>, Option<File>)>,
}

impl Trees {
    pub(super) fn new(
        host: Host,
        working: PathBuf,
        known: Vec<PathBuf>,
        timeout: Duration,
    ) -> Self {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = warnings.clone();
        let options = Options {
            life: Life::Hook((timeout / PARSING_SHARE).min(MAX_PARSING)),
            is_explicit: false,
            listener: Arc::new(move |event| {
                if let Event::Warning { message } = event {
                    heard.lock().push(message);
                }
            }),
        };
        Self { host, working, known, options, warnings, current: None }
    }

    /// The tree of the agent's folder, unless that is no project.
    pub(super) fn home(&self) -> Option<Root> {
        let root = self.known_around(&self.working).or_else(|| Root::find(&self.working).ok());
        root.filter(|it| !it.is_home_or_top())
    }

    /// The tree in which a call acts on `path`. Beyond the agent's own, only a repository counts.
    pub(super) fn around(&self, path: &Path) -> Option<Root> {
        let folder = path.ancestors().find(|it| it.is_dir())?;
        let other = || Root::find(folder).ok().filter(|it| it.git().is_some() || it.uses_jj());
        let root =
            self.home().and_then(|it| it.enter(folder)).or_else(|| self.known_around(folder));
        root.or_else(other).filter(|it| !it.is_home_or_top())
    }

    /// A `cd` into a submodule or an ignored folder, or in a project without git, stays in the same tree.
    fn known_around(&self, folder: &Path) -> Option<Root> {
        let entered = self.known.iter().filter_map(|it| Root::find(it).ok()?.enter(folder));
        entered.max_by_key(|it| it.path().as_os_str().len())
    }

    /// None if the tree is gone, as a subagent's worktree may be. Its lock is taken before its files
    /// are looked at, so that no turn is shown an older tree than it has seen.
    pub(super) fn client(
        &mut self,
        path: &Path,
        session: Option<&Folder>,
    ) -> Result<Option<Arc<Client>>, Error> {
        self.current.take_if(|(client, _)| client.root().path() != path);
        if self.current.is_none()
            && let Some(root) = Root::find(path).ok().filter(|it| it.path() == path)
        {
            let lock = session.and_then(|it| it.lock_tree(path).ok());
            let client =
                Client::at(root.enter(&self.working).unwrap_or(root), self.options.clone());
            client.handle(self.host.guards(client.root(), &self.working))?;
            self.current = Some((client.into(), lock));
        }
        Ok(self.current.as_ref().map(|(client, _)| client.clone()))
    }

    /// A message about `root`, which says where its paths start unless that is the agent's folder.
    pub(super) fn placed(&self, root: &Root, message: &str) -> String {
        let folder = root.working_path();
        if canonical(&self.working).is_ok_and(|it| it == folder) {
            return message.trim_end().to_owned();
        }
        let folder = folder.to_string_lossy();
        format!("{}\n\nThese paths start at {}.", message.trim_end(), printable(&folder))
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }
}

impl Hook<'_> {
    /// Runs `work` on an agent's turn in one tree, if that is still there.
    pub(super) fn in_turn<T>(
        &mut self,
        agent: &str,
        root: &Path,
        work: impl FnOnce(&Client) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let file = self.folder.as_ref().map_err(Error::clone)?.turn(agent, root);
        let worked = self.aside(|trees, session| {
            let client = trees.client(root, session)?;
            client.map(|it| it.with_parked_turn(&file, || work(&it))).transpose()
        });
        let Some((answer, is_open)) = worked? else { return Ok(None) };
        self.memory.agents.entry(agent.to_owned()).or_default().roots.insert(root.into(), is_open);
        Ok(Some(answer))
    }
}

/// Takes a baseline where no prompt has: for a subagent, or in a tree that the agent has just entered.
pub(super) fn begin_if_new(client: &Client) -> Result<(), Error> {
    if !client.has_turn() {
        client.handle(Request::BeginTurn(BeginTurn::default()))?;
    }
    Ok(())
}
